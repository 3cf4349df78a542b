// Carries a frame's numbers to a world and back, without garbage.
//
// A view of the module's memory dies when that memory grows, so users never get one: their arrays are copied through
// these. Ask for a view again after each call into the module.
import type { WorldCore } from './generated/solver.js';
import { Owned } from './owned.js';
import { solverModule } from './solver-module.js';

const DOUBLES = 12;

export class Exchange extends Owned<WorldCore> {
  /** Tells the world that its list of avatars is out of date. */
  hasDespawned = false;
  #doubles = new Float64Array(0);
  /** A view for each length, since making one on demand would be garbage. */
  readonly #floats = new Map<number, Float32Array>();
  #floatsAddress = 0;

  constructor(core: WorldCore) {
    super('world', core);
  }

  /** Room for a placement, a matrix or a few arguments. */
  get doubles(): Float64Array {
    if (this.#doubles.length === 0) {
      this.#doubles = new Float64Array(solverModule.exports.memory.buffer, this.core.doublesAddress(), DOUBLES);
    }
    return this.#doubles;
  }

  floats(length: number): Float32Array {
    const known = this.#floats.get(length);
    if (known?.length === length) return known;
    const address = this.core.reserveFloats(length);
    if (address !== this.#floatsAddress) this.#floats.clear();
    this.#floatsAddress = address;
    const view = new Float32Array(solverModule.exports.memory.buffer, address, length);
    this.#floats.set(length, view);
    return view;
  }

  /** A frame's calls return only whether they worked, because wasm-bindgen makes an array for a `Result`. */
  check(worked: boolean): void {
    if (!worked) throw new Error(this.core.takeFault());
  }

  override dispose(): void {
    super.dispose();
    // The memory is no longer ours to write.
    this.#doubles = new Float64Array(0);
    this.#floats.clear();
  }
}

/** The halves of an id, as small integers, which a call passes without garbage. */
export function halves(id: bigint): [low: number, high: number] {
  return [Number(BigInt.asIntN(32, id)), Number(BigInt.asIntN(32, id >> 32n))];
}
