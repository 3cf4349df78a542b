import { checkFinite } from './arguments.js';
import { halves, type Exchange } from './exchange.js';

/** A hold on a bone. It also ends when another takes the chain over, or an edit forbids it. */
export class Grab {
  /** What events know it by. */
  readonly id: bigint;
  /** The `id` of the avatar that it holds. */
  readonly avatarId: bigint;
  /** The joint whose bone it holds. */
  readonly node: number;
  readonly #exchange: Exchange;
  readonly #low: number;
  readonly #high: number;

  /** @internal */
  constructor(exchange: Exchange, id: bigint) {
    this.id = id;
    this.#exchange = exchange;
    [this.#low, this.#high] = halves(id);
    const held = exchange.core.grabbed(id) as { avatar: bigint; node: number };
    this.avatarId = held.avatar;
    this.node = held.node;
  }

  /** Once this is false, the methods throw. */
  get isHeld(): boolean {
    return !this.#exchange.isDisposed && this.#exchange.core.isHeld(this.#low, this.#high);
  }

  /** Moves the point that holds it, in the world, over the next step. */
  move(x: number, y: number, z: number): void {
    const doubles = this.#exchange.doubles;
    doubles[0] = checkFinite('x', x);
    doubles[1] = checkFinite('y', y);
    doubles[2] = checkFinite('z', z);
    this.#sendMove();
  }

  /** Lets go, so that the chain swings home. */
  release(): void {
    this.#exchange.core.release(this.id);
  }

  /** Lets go, and leaves a PhysBone in its shape. Returns false, and only lets go, if it may not be posed. */
  releasePosed(): boolean {
    return this.#exchange.core.releasePosed(this.id);
  }

  #sendMove(): void {
    this.#exchange.check(this.#exchange.core.moveGrab(this.#low, this.#high));
  }
}
