// One avatar in a world of its own, kept in step with its tuning.

import {
  Animation,
  type Avatar,
  type Clip,
  type Description,
  type Grab,
  Rig,
  type Settings,
  type Vector3,
  World,
} from 'tassel';
import { isSamePart, type PartId, partOfChain } from './tuning/parts.js';
import type { Tuning } from './tuning/tuning.js';

/** A bone that swings: from its node to a tail in that node's space. */
export interface Bone {
  readonly node: number;
  readonly tail: Vector3;
  readonly chain: PartId;
}

const SETTLING_TICKS = 60;
const GUSTS = { gustStrength: 0.7, gustFrequency: 0.8 };

/** Only the copy that is simulated gets this permission, so no download has it. */
function grabbable<Chain extends object>(chain: Chain): Chain {
  return { ...chain, allowGrabbing: { wearer: true, others: true } };
}

function compile(description: Description): Rig {
  const { springs, physBones } = description;
  return new Rig({ ...description, springs: springs.map(grabbable), physBones: physBones.map(grabbable) });
}

function bonesOf(rig: Rig): Bone[] {
  const chains = new Map(rig.chains.flatMap((chain) => chain.nodes.map((node) => [node, partOfChain(chain)] as const)));
  return rig.joints().flatMap(({ node, tail }) => (chains.has(node) ? [{ node, tail, chain: chains.get(node)! }] : []));
}

/** Whether a clip ends as it starts. If not, chains are carried across the jump instead of being whipped by it. */
function endsMeet({ tracks }: Clip): boolean {
  return tracks.every(({ values, interpolation, property }) => {
    const slope = interpolation === 'cubic' ? 4 : 0;
    const last = values.length - 4 - slope;
    const gap = (sign: number): number =>
      Math.hypot(...[0, 1, 2, 3].map((i) => values[slope + i]! - sign * values[last + i]!));
    return gap(1) < 0.05 || (property === 'rotation' && gap(-1) < 0.05);
  });
}

export class Simulation {
  readonly avatar: Avatar;
  /** Every node's local transform, as it is to be shown. */
  readonly pose: Float32Array;
  bones: readonly Bone[];

  readonly #world: World;
  readonly #defaults: Settings;
  #tuning: Tuning;
  #wind: Vector3 = [0, 0, 0];
  #playing: { readonly clip: Clip; readonly duration: number; readonly loops: boolean; time: number } | undefined;

  constructor(tuning: Tuning) {
    const rig = compile(tuning.description);
    this.#tuning = tuning;
    this.#world = new World();
    this.#defaults = this.#world.settings;
    this.avatar = this.#world.spawn(rig);
    this.avatar.warmUp(SETTLING_TICKS);
    this.pose = this.avatar.pose.slice();
    this.bones = bonesOf(rig);
  }

  get clip(): Clip | undefined {
    return this.#playing?.clip;
  }

  get isMoving(): boolean {
    return (this.#playing?.duration ?? 0) > 0 || (this.bones.length > 0 && !this.avatar.isAsleep);
  }

  /** Loops a clip, and returns its warnings. If it does not fit the avatar this throws, and the old one goes on. */
  play(clip: Clip | undefined): readonly string[] {
    const animation = clip ? new Animation(this.avatar.rig, clip) : null;
    const warnings = this.avatar.setAnimation(animation);
    this.#playing = clip && { clip, duration: animation!.durations[0]!, loops: endsMeet(clip), time: 0 };
    animation?.dispose();
    this.avatar.cut();
    return warnings;
  }

  /** Takes on another tuning without a break in the motion. */
  retune(tuning: Tuning): void {
    const old = this.#tuning;
    if (tuning.unedited === old.unedited) this.#edit(old.description, tuning.description);
    else this.#swapRig(tuning);
    this.#tuning = tuning;
    if (tuning.settings !== old.settings) this.#configure();
  }

  /** It adds to the wind of a setup file. */
  setWind(wind: Vector3): void {
    this.#wind = wind;
    this.#configure();
  }

  /** Moves the chains on, and the clip too unless it is held. */
  step(seconds: number, holdsClip = false): void {
    const playing = this.#playing;
    if (playing && playing.duration > 0) {
      const time = playing.time + (holdsClip ? 0 : seconds);
      if (time >= playing.duration && !playing.loops) this.avatar.cut();
      playing.time = time % playing.duration;
      this.avatar.setLayerTime(0, playing.time);
    }
    this.#world.step(seconds);
    this.avatar.copyPose(this.pose);
  }

  /** Takes hold of a bone at a point on it. A disabled chain gives nothing. */
  grab(bone: Bone, point: Vector3): Grab | null {
    const nearest = this.#world.grabNearest(point, 1000, { firm: true });
    const chain = nearest && this.avatar.rig.chainOf(nearest.node);
    if (chain && isSamePart(partOfChain(chain), bone.chain)) return nearest;
    // A thicker neighbour was nearer.
    nearest?.release();
    return this.avatar.grab(bone.node, point, { firm: true });
  }

  dispose(): void {
    this.avatar.rig.dispose();
    this.#world.dispose();
  }

  #edit(from: Description, to: Description): void {
    for (const [index, spring] of to.springs.entries()) {
      if (spring !== from.springs[index]) this.avatar.editSpring(index, grabbable(spring));
    }
    for (const [index, physBone] of to.physBones.entries()) {
      if (physBone !== from.physBones[index]) this.avatar.editPhysBone(index, grabbable(physBone));
    }
    for (const [index, collider] of to.colliders.entries()) {
      if (collider !== from.colliders[index]) this.avatar.editCollider(index, collider);
    }
  }

  #swapRig({ unedited, description }: Tuning): void {
    const old = this.avatar.rig;
    const rig = compile(unedited);
    let animation: Animation | null = null;
    try {
      if (this.#playing) animation = new Animation(rig, this.#playing.clip);
      // Edits would outlast the swap, and hide the new rig's numbers.
      this.#edit(this.#tuning.description, this.#tuning.unedited);
      this.avatar.swapRig(rig);
      this.avatar.setAnimation(animation);
    } finally {
      animation?.dispose();
      (this.avatar.rig === rig ? old : rig).dispose();
    }
    this.#edit(unedited, description);
    this.bones = bonesOf(rig);
  }

  #configure(): void {
    const settings = { ...this.#defaults, ...this.#tuning.settings };
    const wind = settings.wind.map((part, axis) => part + this.#wind[axis]!) as Vector3;
    this.#world.configure({ ...settings, wind, ...(Math.hypot(...this.#wind) > 0 && GUSTS) });
  }
}
