import { Animation, asAnimator } from './animation.js';
import { asBytes, checkFinite, checkIndex, refuse, writeNumbers, writePlacement } from './arguments.js';
import { AvatarFrame } from './avatar-frame.js';
import type { Exchange } from './exchange.js';
import { Grab } from './grab.js';
import { coreOfRig, type Rig } from './rig.js';
import type { PhysBone, Spring } from './types/chains.js';
import type { Collider, Hand, Twist } from './types/description.js';
import type { Placement, Vector3 } from './types/geometry.js';
import type { AnimationSource, AvatarOptionsInput, ColliderInput, PhysBoneInput, SpringInput } from './types/input.js';
import type { DebugLines, PhysBoneParameters } from './types/results.js';
import type { AvatarOptions, DebugStyle, Detail, GrabOptions, Teleport } from './types/settings.js';

/** What takes hold of a bone: a point in the world, or the palm of an avatar of the same world. */
export type Grabber = ArrayLike<number> | { avatar: Avatar; hand: Hand };

/** One wearer of a rig. It stays in its world until it is despawned. */
export class Avatar extends AvatarFrame {
  /** What events know it by. */
  get id(): bigint {
    return this.link.id;
  }

  get rig(): Rig {
    return this.link.rig;
  }

  get options(): AvatarOptions {
    return this.link.core.options(this.id) as AvatarOptions;
  }

  get detail(): Detail {
    return this.link.core.detail(this.id) as Detail;
  }

  get weight(): number {
    return this.link.core.weight(this.id);
  }

  /** Changes the options that are given. */
  configure(options: AvatarOptionsInput): void {
    this.link.core.configureAvatar(this.id, options);
    this.link.refit();
  }

  /** Changes the fields that are given. */
  setDetail(detail: Partial<Detail>): void {
    this.link.core.setDetail(this.id, detail);
  }

  /** What it costs in an average frame as it runs now, in the unit of a budget that has a `frameRate`. */
  frameCost(frameRate: number): number {
    return this.link.core.frameCost(this.id, checkFinite('frameRate', frameRate));
  }

  /**
   * Has the world play this over `pose`, from time zero, and returns its warnings. A crowd should share one
   * `Animation`, as anything else is compiled on each call.
   */
  setAnimation(source: Animation | AnimationSource | null): readonly string[] {
    const core = this.link.core;
    if (source === null) core.stopAnimation(this.id);
    else if (source instanceof Animation) core.playAnimation(this.id, source.owned.core);
    else return core.playAnimator(this.id, asAnimator(source));
    return source?.warnings ?? [];
  }

  /** Changes the fields that are given, for this avatar alone. A list, such as `joints`, is replaced whole. */
  editSpring(index: number, changes: SpringInput): void {
    this.link.core.editSpring(this.id, checkIndex('spring', index), changes);
  }

  editPhysBone(index: number, changes: Partial<PhysBoneInput>): void {
    this.link.core.editPhysBone(this.id, checkIndex('physBone', index), changes);
    this.link.refit();
  }

  editCollider(index: number, changes: Partial<ColliderInput>): void {
    this.link.core.editCollider(this.id, checkIndex('collider', index), changes);
  }

  editTwist(index: number, changes: Partial<Twist>): void {
    this.link.core.editTwist(this.id, checkIndex('twist', index), changes);
    this.link.refit();
  }

  /** The rig's spring, with this avatar's edits and its weight for the chain. */
  editedSpring(index: number): Spring {
    return this.link.core.editedSpring(this.id, checkIndex('spring', index)) as Spring;
  }

  editedPhysBone(index: number): PhysBone {
    return this.link.core.editedPhysBone(this.id, checkIndex('physBone', index)) as PhysBone;
  }

  editedCollider(index: number): Collider {
    return this.link.core.editedCollider(this.id, checkIndex('collider', index)) as Collider;
  }

  editedTwist(index: number): Twist {
    return this.link.core.editedTwist(this.id, checkIndex('twist', index)) as Twist;
  }

  /** Gives it another rig. What stays keeps its pose, motion and edits. Grabs and the animation end. */
  swapRig(rig: Rig): void {
    this.link.send();
    this.link.core.swapRig(this.id, coreOfRig(rig));
    this.link.rig = rig;
    this.link.reload();
  }

  /** Moves it without its chains feeling the move. The default is to what `placement` now holds. */
  teleport(placement: Placement = this.placement, chains: Teleport = 'keep'): void {
    writePlacement(placement, this.link.exchange.doubles);
    this.link.core.teleport(this.id, chains);
    writePlacement(placement, this.placement);
  }

  /** Says that the next pose does not continue the last one. Chains are carried along, and keep their shape. */
  cut(): void {
    this.link.core.cut(this.id);
  }

  /** Puts its chains at rest in the next step. */
  reset(): void {
    this.link.core.reset(this.id);
  }

  /** Has the next step run so many ticks, up to 3600, so that its chains have settled. */
  warmUp(ticks: number): void {
    this.link.core.warmUp(this.id, checkIndex('ticks', ticks));
  }

  wake(): void {
    this.link.core.wake(this.id);
  }

  /**
   * Grabs a node's origin from any distance. Returns `null` if its chain is disabled or does not allow this grabber.
   * It throws if neither a PhysBone nor a spring that allows grabbing swings the node.
   */
  grab(node: number, grabber: Grabber, options: GrabOptions = {}): Grab | null {
    const { core, exchange } = this.link;
    this.link.send();
    const id = core.grabNode(this.id, checkIndex('node', node), sendGrabber(exchange, grabber), options);
    return id === undefined ? null : new Grab(exchange, id);
  }

  /** Lets a posed PhysBone swing again, or by default all of them. */
  releasePoses(physBone?: number): void {
    this.link.core.releasePoses(this.id, physBone === undefined ? undefined : checkIndex('physBone', physBone));
  }

  /** The five parameters of each PhysBone that has a `parameter` name. This and the next two need a step first. */
  parameters(): PhysBoneParameters[] {
    return this.link.core.parameters(this.id) as PhysBoneParameters[];
  }

  /** The lowest and highest corner of a box in the world that holds every node and tail. */
  bounds(): [low: Vector3, high: Vector3] {
    return this.link.core.bounds(this.id) as [Vector3, Vector3];
  }

  debugLines(style: Partial<DebugStyle> = {}): DebugLines {
    return this.link.core.avatarLines(this.id, style) as DebugLines;
  }

  /** Its part of a world's snapshot. */
  snapshot(): Uint8Array {
    this.link.send();
    return this.link.core.snapshotAvatar(this.id);
  }

  /** Takes the state of an avatar of any world that had the same rig and animation. */
  restore(snapshot: ArrayBuffer | ArrayBufferView): void {
    this.link.core.restoreAvatar(this.id, asBytes('snapshot', snapshot));
    this.link.reload();
  }

  despawn(): void {
    this.link.core.despawn(this.id);
    this.link.isSpawned = false;
    this.link.exchange.hasDespawned = true;
  }
}

/**
 * Puts a point into the exchange and returns `null`, or returns a palm as the module reads it.
 * @internal
 */
export function sendGrabber(exchange: Exchange, grabber: Grabber): { avatar: bigint; hand: Hand } | null {
  if ('length' in grabber) {
    writeNumbers('point', grabber, 3, exchange.doubles);
    return null;
  }
  const { avatar, hand } = grabber;
  if (!(avatar instanceof Avatar) || avatar.link.exchange !== exchange) {
    refuse('grabber.avatar', 'an avatar of the same world', avatar);
  }
  avatar.link.send();
  return { avatar: avatar.id, hand };
}
