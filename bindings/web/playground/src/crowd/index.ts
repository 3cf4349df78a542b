import { VRMSpringBoneLoaderPlugin } from '@pixiv/three-vrm';
import { init, TasselSpringBonePlugin } from 'tassel/three-vrm';
import { type Box3, Group, type Object3D } from 'three';
import { Layout } from './layout.js';
import { Model } from './model.js';
import { Side, type SideOptions } from './side.js';

const MAX_COUNT = 100;
/** How long loading may keep the page from drawing, in milliseconds. */
const SLICE = 20;

const TASSEL: SideOptions = { name: 'tassel', color: '#5a4bd6', hand: -1, Springs: TasselSpringBonePlugin };
const THREE_VRM: SideOptions = { name: 'three-vrm', color: '#565b70', hand: 1, Springs: VRMSpringBoneLoaderPlugin };

/** Two groups of one VRM that dance alike: the drop-in steps the left one's springs, and three-vrm the right one's. */
export class Crowd {
  readonly object: Object3D = new Group();
  /** The room that both groups and their signs take, for a camera to frame. */
  readonly bounds: Box3;
  readonly #model: Model;
  readonly #tassel: Side;
  readonly #threeVrm: Side;
  readonly #order: Side[];

  /** Makes `count` avatars a side. If it fails or is aborted, it frees what it had made. */
  static async create(
    vrm: Uint8Array,
    count: number,
    onProgress?: (share: number) => void,
    signal?: AbortSignal,
  ): Promise<Crowd> {
    if (!Number.isInteger(count) || count < 1 || count > MAX_COUNT) {
      throw new RangeError(`A crowd has from 1 to ${MAX_COUNT} avatars a side, not ${count}.`);
    }
    await init();
    signal?.throwIfAborted();
    const crowd = new Crowd(await Model.load(vrm), count);
    try {
      await crowd.#fill(count, onProgress, signal);
    } catch (error) {
      crowd.dispose();
      throw error;
    }
    return crowd;
  }

  private constructor(model: Model, count: number) {
    const layout = new Layout(model.bounds, count);
    this.#model = model;
    this.#tassel = new Side(model, layout, TASSEL);
    this.#threeVrm = new Side(model, layout, THREE_VRM);
    this.#order = [this.#tassel, this.#threeVrm];
    this.object.add(this.#tassel.object, this.#threeVrm.object);
    this.bounds = layout.bounds(-1).union(layout.bounds(1)).expandByObject(this.object);
  }

  /** The spring joints on one side. */
  get joints(): number {
    return this.#threeVrm.joints;
  }

  /** The milliseconds a frame that each side's spring managers have lately taken, without the clip and the drawing. */
  get costs(): { tassel: number; threeVrm: number } {
    return { tassel: this.#tassel.cost.milliseconds, threeVrm: this.#threeVrm.cost.milliseconds };
  }

  /** Moves on by the time since the last frame. A paused frame, of 0 seconds, is not counted. */
  update(seconds: number): void {
    if (!(seconds > 0)) return;
    this.#model.update(seconds);
    // The sides take turns to go first, so that neither always finds the caches as the drawing left them.
    for (const side of this.#order.reverse()) side.update(seconds);
  }

  dispose(): void {
    this.object.removeFromParent();
    for (const side of this.#order) side.dispose();
    this.#model.dispose();
  }

  async #fill(count: number, onProgress?: (share: number) => void, signal?: AbortSignal): Promise<void> {
    let sliceStart = -Infinity;
    for (let made = 1; made <= count; made++) {
      if (performance.now() - sliceStart > SLICE) {
        await new Promise((resume) => setTimeout(resume));
        sliceStart = performance.now();
      }
      for (const side of this.#order) await side.addDancer();
      onProgress?.(made / count);
      signal?.throwIfAborted();
    }
    this.#model.update(0);
  }
}
