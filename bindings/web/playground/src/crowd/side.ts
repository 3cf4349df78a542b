import { Group } from 'three';
import { RecentCost } from './cost.js';
import { Dancer, type SpringPlugin } from './dancer.js';
import type { Hand, Layout } from './layout.js';
import type { Model } from './model.js';
import { Sign } from './sign.js';

/** Its multiples spread evenly over a clip, however many there are. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

export interface SideOptions {
  name: string;
  color: string;
  hand: Hand;
  Springs: SpringPlugin;
}

/** The group that one solver steps. */
export class Side {
  readonly object = new Group();
  readonly cost = new RecentCost();
  readonly #dancers: Dancer[] = [];
  readonly #sign: Sign;

  constructor(
    private readonly model: Model,
    private readonly layout: Layout,
    private readonly options: SideOptions,
  ) {
    this.#sign = new Sign(options.name, options.color, layout.bounds(options.hand));
    this.object.name = options.name;
    this.object.add(this.#sign);
  }

  get joints(): number {
    return this.#dancers.reduce((sum, { springs }) => sum + (springs?.joints.size ?? 0), 0);
  }

  async addDancer(): Promise<void> {
    const index = this.#dancers.length;
    const dancer = await Dancer.load(this.model, this.options.Springs, (index * GOLDEN_RATIO) % 1);
    this.#dancers.push(dancer);
    dancer.object.position.copy(this.layout.place(this.options.hand, index));
    this.object.add(dancer.object);
    dancer.settle();
  }

  /** Poses every dancer, and then times all their springs at once, as one dancer is too quick for a browser's clock. */
  update(seconds: number): void {
    for (const dancer of this.#dancers) dancer.pose(seconds);
    const start = performance.now();
    for (const dancer of this.#dancers) dancer.springs?.update(seconds);
    this.cost.add(performance.now() - start);
  }

  dispose(): void {
    for (const dancer of this.#dancers.splice(0)) dancer.dispose();
    this.#sign.dispose();
    this.object.clear();
  }
}
