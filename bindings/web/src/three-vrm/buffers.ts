import type { Heap, SpringSolver } from './engine.js';

/** Where a solver's buffers start in its module's memory, in items of each one's type. */
export interface Buffers {
  readonly heap: Heap;
  readonly placement: number;
  readonly pose: number;
  readonly joints: number;
  readonly shapes: number;
  readonly changes: number;
  readonly rotations: number;
}

export function buffersOf(solver: SpringSolver, heap: Heap): Buffers {
  const bytes = solver.addresses();
  const word = (buffer: number): number => bytes[buffer]! >>> 2;
  return {
    heap,
    placement: bytes[0]! >>> 3,
    pose: word(1),
    joints: word(2),
    shapes: word(3),
    changes: word(4),
    rotations: word(5),
  };
}
