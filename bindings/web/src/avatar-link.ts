// One avatar's typed arrays, and their copying to and from its world. An array costs nothing until it is asked for.
import { halves, type Exchange } from './exchange.js';
import type { WorldCore } from './generated/solver.js';
import type { Rig } from './rig.js';

/** Translation, rotation and scale. */
export const TRANSFORM = 10;

/** Users hold these arrays, so one is replaced only if its length must change. */
function resized(array: Float32Array | undefined, length: number): Float32Array {
  return array?.length === length ? array : new Float32Array(length);
}

export class AvatarLink {
  readonly low: number;
  readonly high: number;
  readonly placement = new Float64Array(TRANSFORM);
  /** After a rollback its id may go to another avatar, so the id alone does not tell. */
  isSpawned = true;
  #pose: Float32Array | undefined;
  #drivenNodes: Uint32Array | undefined;
  #driven: Float32Array | undefined;
  #skinning: Float32Array | undefined;

  constructor(
    readonly exchange: Exchange,
    readonly id: bigint,
    public rig: Rig,
  ) {
    [this.low, this.high] = halves(id);
    this.placement.set(this.core.placement(id));
  }

  get core(): WorldCore {
    const core = this.exchange.core;
    if (!this.isSpawned) throw new Error('the avatar is no longer in its world');
    return core;
  }

  get pose(): Float32Array {
    return (this.#pose ??= this.core.inputPose(this.id));
  }

  get drivenNodes(): Uint32Array {
    return (this.#drivenNodes ??= this.core.drivenNodes(this.id));
  }

  get driven(): Float32Array {
    return this.#driven ?? this.#fitDriven();
  }

  get skinning(): Float32Array {
    return this.#skinning ?? this.#fitSkinning();
  }

  sendPlacement(): void {
    this.exchange.doubles.set(this.placement);
    if (!this.core.takePlacement(this.low, this.high)) throw new Error(`avatar ${this.id}: ${this.core.takeFault()}`);
  }

  send(): void {
    this.sendPlacement();
    if (this.#pose === undefined) return;
    this.exchange.floats(this.#pose.length).set(this.#pose);
    this.exchange.check(this.core.takePose(this.low, this.high, this.#pose.length));
  }

  receive(): void {
    if (this.#driven !== undefined) this.#receiveDriven(this.#driven);
    if (this.#skinning !== undefined && this.#skinning.length > 0) this.#receiveSkinning(this.#skinning);
  }

  /** An avatar that has had no step with these results on has none to show. */
  showLatePose(): void {
    this.send();
    this.exchange.check(this.core.showLatePose(this.low, this.high));
    if (this.#driven !== undefined && this.core.hasResults(this.low, this.high)) this.#receiveDriven(this.#driven);
    if (this.#skinning !== undefined && this.core.hasSkinning(this.low, this.high))
      this.#receiveSkinning(this.#skinning);
  }

  /** Takes the world's input, after a call that has changed it there. */
  reload(): void {
    this.placement.set(this.core.placement(this.id));
    if (this.#pose !== undefined) {
      const pose = this.core.inputPose(this.id);
      this.#pose = resized(this.#pose, pose.length);
      this.#pose.set(pose);
    }
    this.refit();
  }

  /** Sizes the results again, after a call that may have changed what they hold. */
  refit(): void {
    if (this.#drivenNodes !== undefined) {
      const nodes = this.core.drivenNodes(this.id);
      if (nodes.length === this.#drivenNodes.length) this.#drivenNodes.set(nodes);
      else this.#drivenNodes = nodes;
    }
    if (this.#driven !== undefined) this.#fitDriven();
    if (this.#skinning !== undefined) this.#fitSkinning();
  }

  #fitDriven(): Float32Array {
    const driven = (this.#driven = resized(this.#driven, this.drivenNodes.length * TRANSFORM));
    if (this.core.hasResults(this.low, this.high)) {
      this.#receiveDriven(driven);
    } else {
      const pose = this.#pose ?? this.core.inputPose(this.id);
      const local = (node: number): Float32Array => pose.subarray(node * TRANSFORM, (node + 1) * TRANSFORM);
      this.drivenNodes.forEach((node, index) => driven.set(local(node), index * TRANSFORM));
    }
    return driven;
  }

  #fitSkinning(): Float32Array {
    const skinning = (this.#skinning = resized(this.#skinning, this.core.skinningLength(this.id)));
    if (this.core.hasSkinning(this.low, this.high)) this.#receiveSkinning(skinning);
    return skinning;
  }

  #receiveDriven(driven: Float32Array): void {
    this.exchange.floats(driven.length);
    this.exchange.check(this.core.giveDriven(this.low, this.high, driven.length));
    driven.set(this.exchange.floats(driven.length));
  }

  #receiveSkinning(skinning: Float32Array): void {
    this.exchange.floats(skinning.length);
    this.exchange.check(this.core.giveSkinning(this.low, this.high, skinning.length));
    skinning.set(this.exchange.floats(skinning.length));
  }
}
