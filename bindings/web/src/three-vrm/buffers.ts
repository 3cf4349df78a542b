import type { Heap, SpringSolver } from './engine.js';

/** Where a solver's own buffers start in its module's memory, in words. */
export interface Buffers {
  readonly heap: Heap;
  readonly pose: number;
  readonly joints: number;
  readonly shapes: number;
  readonly changes: number;
}

export function buffersOf(solver: SpringSolver, heap: Heap): Buffers {
  const words = solver.addresses().map((bytes) => bytes >>> 2);
  return { heap, pose: words[0]!, joints: words[1]!, shapes: words[2]!, changes: words[3]! };
}
