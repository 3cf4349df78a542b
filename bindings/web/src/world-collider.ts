import { writePlacement } from './arguments.js';
import { halves, type Exchange } from './exchange.js';
import type { Placement } from './types/geometry.js';
import type { WorldColliderInput } from './types/input.js';

/** A floor, a prop or any other collider that is no avatar's. It stays in its world until it is removed. */
export class WorldCollider {
  /** What events know it by. */
  readonly id: bigint;
  readonly #exchange: Exchange;
  readonly #low: number;
  readonly #high: number;

  /** @internal */
  constructor(exchange: Exchange, id: bigint) {
    this.id = id;
    this.#exchange = exchange;
    [this.#low, this.#high] = halves(id);
  }

  /** Moves it over the next step. */
  move(placement: Placement): void {
    writePlacement(placement, this.#exchange.doubles);
    this.#exchange.check(this.#exchange.core.moveCollider(this.#low, this.#high));
  }

  /** Changes the fields that are given. */
  edit(changes: Partial<WorldColliderInput>): void {
    this.#exchange.core.editWorldCollider(this.id, changes);
  }

  remove(): void {
    this.#exchange.core.removeCollider(this.id);
  }
}
