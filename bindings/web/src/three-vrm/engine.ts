// The WebAssembly module that solves the springs: the drop-in's own small one, or for sheets the whole solver.
import type * as whole from '../generated/solver.js';
import instantiate, * as springs from '../generated/springs.js';
import { WasmModule, type WasmSource } from '../wasm.js';

export type RigBuilder = springs.RigBuilder | whole.RigBuilder;
export type SpringSolver = Omit<springs.SpringSolver, 'wear'> & { wear(builder: RigBuilder): string };

/** Views of all of a module's memory. */
export class Heap {
  floats = new Float32Array();
  doubles = new Float64Array();
  words = new Uint32Array();

  constructor(private readonly memory: WebAssembly.Memory) {}

  /** Any call into the module may grow its memory, which empties the old views. */
  refresh(): this {
    if (this.floats.length === 0) {
      this.floats = new Float32Array(this.memory.buffer);
      this.doubles = new Float64Array(this.memory.buffer);
      this.words = new Uint32Array(this.memory.buffer);
    }
    return this;
  }
}

export interface Engine {
  readonly RigBuilder: new () => RigBuilder;
  readonly SpringSolver: new () => SpringSolver;
  readonly heap: Heap;
}

const springsModule = new WasmModule(
  'tassel/three-vrm',
  async (options): Promise<Engine> => {
    const heap = new Heap((await instantiate(options)).memory);
    return { RigBuilder: springs.RigBuilder, SpringSolver: springs.SpringSolver, heap };
  },
  () => new URL('../generated/springs_bg.wasm', import.meta.url),
);

/** Loads the solver, from beside the package's files or from `source`. Later calls wait for the first. */
export function init(source?: WasmSource): Promise<void> {
  return springsModule.load(source);
}

export function springEngine(): Engine {
  return springsModule.exports;
}

export async function loadSheetEngine(): Promise<Engine> {
  const [{ solverModule }, whole] = await Promise.all([
    import('../solver-module.js'),
    import('../generated/solver.js'),
  ]);
  await solverModule.load();
  return {
    RigBuilder: whole.RigBuilder,
    SpringSolver: whole.SpringSolver,
    heap: new Heap(solverModule.exports.memory),
  };
}
