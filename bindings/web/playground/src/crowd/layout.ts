import { Box3, Vector3 } from 'three';

/** −1 is the left as seen from the front, and 1 the right. */
export type Hand = -1 | 1;

/** The gap between the two groups, as a share of one group's width. */
const AISLE = 0.2;

/** Two grids that mirror each other across an aisle at x = 0, centred on the origin and standing on y = 0. */
export class Layout {
  readonly #spacing: number;
  readonly #columns: number;
  readonly #rows: number;
  readonly #height: number;
  /** The middle of the underside of the model's bounds. */
  readonly #foot: Vector3;

  constructor(model: Box3, count: number) {
    const size = model.getSize(new Vector3());
    this.#spacing = Math.max(size.x, size.y, size.z) || 1;
    this.#columns = Math.ceil(Math.sqrt(count));
    this.#rows = Math.ceil(count / this.#columns);
    this.#height = size.y;
    this.#foot = model.getCenter(new Vector3()).setY(model.isEmpty() ? 0 : model.min.y);
  }

  /** Where a copy's origin goes. The grids fill from the front, and from the aisle. */
  place(hand: Hand, index: number): Vector3 {
    const across = (AISLE / 2) * this.#columns + (index % this.#columns) + 0.5;
    const forward = (this.#rows - 1) / 2 - Math.floor(index / this.#columns);
    return new Vector3(hand * across, 0, forward).multiplyScalar(this.#spacing).sub(this.#foot);
  }

  /** The room that one group takes. */
  bounds(hand: Hand): Box3 {
    const corner = (across: number, up: number, forward: number): Vector3 =>
      new Vector3(hand * across * this.#spacing, up, forward * this.#spacing);
    return new Box3().setFromPoints([
      corner((AISLE / 2) * this.#columns, 0, this.#rows / 2),
      corner((AISLE / 2) * this.#columns + this.#columns, this.#height, -this.#rows / 2),
    ]);
  }
}
