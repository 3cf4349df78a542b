import { Animation } from './animation.js';
import { asBytes, checkFinite, refuse, writeNumbers, writePlacement } from './arguments.js';
import { Avatar, sendGrabber, type Grabber } from './avatar.js';
import { AvatarLink } from './avatar-link.js';
import { Checkpoint } from './checkpoint.js';
import { Exchange } from './exchange.js';
import type { CheckpointCore } from './generated/solver.js';
import { Grab } from './grab.js';
import { coreOfRig, Rig } from './rig.js';
import { solver } from './solver.js';
import type { Placement } from './types/geometry.js';
import type { AvatarOptionsInput, DetailBudgetInput, WorldColliderInput } from './types/input.js';
import type { DebugLines, Statistics, WorldEvent } from './types/results.js';
import type { DebugStyle, GrabOptions, Settings } from './types/settings.js';
import { WorldCollider } from './world-collider.js';

const NO_EVENTS: readonly WorldEvent[] = Object.freeze([]);

/** A crowd of avatars, the colliders around them, and a clock. */
export class World {
  readonly #exchange: Exchange;
  /** It is replaced and never changed, so users and checkpoints may keep it. */
  #avatars: readonly Avatar[] = [];
  #events: readonly WorldEvent[] | undefined = NO_EVENTS;

  constructor(settings: Partial<Settings> = {}) {
    this.#exchange = new Exchange(new (solver().WorldCore)(settings));
  }

  /** A copy. To change them, call `configure`. */
  get settings(): Settings {
    return this.#exchange.core.settings() as Settings;
  }

  get avatars(): readonly Avatar[] {
    if (this.#exchange.hasDespawned) this.#dropDespawned();
    return this.#avatars;
  }

  /** What happened in the last step, and between it and the one before. */
  get events(): readonly WorldEvent[] {
    const core = this.#exchange.core;
    return (this.#events ??= core.hasEvents() ? (core.events() as WorldEvent[]) : NO_EVENTS);
  }

  /** The counts of the last step. They are zero before the first. */
  get statistics(): Statistics {
    return this.#exchange.core.statistics() as Statistics;
  }

  /** Changes the settings that are given, and wakes every avatar. */
  configure(settings: Partial<Settings>): void {
    this.#exchange.core.configure(settings);
  }

  /** Adds an avatar in its rest pose. Its chains start at rest, on the pose that it has at the next step. */
  spawn(rig: Rig, placement: Placement = {}, options: AvatarOptionsInput = {}): Avatar {
    writePlacement(placement, this.#exchange.doubles);
    const id = this.#exchange.core.spawn(coreOfRig(rig), options);
    const avatar = new Avatar(new AvatarLink(this.#exchange, id, rig));
    this.#avatars = [...this.avatars, avatar];
    return avatar;
  }

  addCollider(collider: WorldColliderInput, placement: Placement = {}): WorldCollider {
    writePlacement(placement, this.#exchange.doubles);
    return new WorldCollider(this.#exchange, this.#exchange.core.addCollider(collider));
  }

  /**
   * Takes in every avatar's `placement` and `pose`, advances, and fills their results. Pass the frame's real length:
   * the world runs fixed ticks, and smooths between them. Zero or less advances nothing, and gives first results.
   */
  step(seconds: number): void {
    checkFinite('seconds', seconds);
    this.#send();
    this.#exchange.doubles[0] = seconds;
    this.#advance();
  }

  /** Shows the poses that were written for these avatars after the step, with the chains as the step left them. */
  showLatePoses(avatars: readonly Avatar[]): void {
    for (let index = 0; index < avatars.length; index++) {
      const avatar = avatars[index]!;
      if (!this.avatars.includes(avatar)) refuse(`avatars[${index}]`, 'an avatar of this world', avatar);
      avatar.link.showLatePose();
    }
  }

  /** Grabs the nearest allowed bone of any avatar whose surface is within `reach` metres, if there is one. */
  grabNearest(grabber: Grabber, reach: number, options: GrabOptions = {}): Grab | null {
    checkFinite('reach', reach);
    this.#send();
    const id = this.#exchange.core.grabNearest(reach, sendGrabber(this.#exchange, grabber), options);
    return id === undefined ? null : new Grab(this.#exchange, id);
  }

  /** Sets every avatar's level of detail by its distance from `viewer`, within the budget. */
  chooseDetail(viewer: ArrayLike<number>, budget: DetailBudgetInput): void {
    for (const avatar of this.avatars) avatar.link.sendPlacement();
    writeNumbers('viewer', viewer, 3, this.#exchange.doubles);
    this.#exchange.core.chooseDetail(budget);
  }

  /** The lines of the world's own colliders. It needs a step first. */
  debugLines(style: Partial<DebugStyle> = {}): DebugLines {
    return this.#exchange.core.worldLines(style) as DebugLines;
  }

  /** Saves all that later steps read, in place of what the checkpoint held. */
  saveCheckpoint(checkpoint: Checkpoint): void {
    this.#send();
    this.#exchange.core.saveCheckpoint(coreOfCheckpoint(checkpoint));
    const avatars = (checkpoint.avatars = this.avatars);
    checkpoint.rigs.length = avatars.length;
    for (let index = 0; index < avatars.length; index++) checkpoint.rigs[index] = avatars[index]!.rig;
  }

  /** Goes back. The same calls then give the same bits as before. Results come with the next step. */
  restoreCheckpoint(checkpoint: Checkpoint): void {
    this.#exchange.core.restoreCheckpoint(coreOfCheckpoint(checkpoint));
    this.#relink(checkpoint.avatars, checkpoint.rigs);
  }

  /** Its settings, clock, colliders and avatars, without their rigs and animations. Any tassel can restore it. */
  snapshot(): Uint8Array {
    this.#send();
    return this.#exchange.core.snapshot();
  }

  /** Goes back to a snapshot. Give the rigs and animations that it needs and that no avatar here has now. */
  restore(snapshot: ArrayBuffer | ArrayBufferView, assets: readonly (Rig | Animation)[] = []): void {
    const bytes = asBytes('snapshot', snapshot);
    const library = new (solver().Library)();
    try {
      for (const asset of assets) {
        if (asset instanceof Animation) library.addAnimation(asset.owned.core);
        else library.addRig(coreOfRig(asset));
      }
      this.#exchange.core.restore(bytes, library);
    } finally {
      library.free();
    }
    const rigs = assets.filter((asset) => asset instanceof Rig);
    this.#relink(this.avatars, rigs);
  }

  /** Frees it and all that is in it now, instead of when it is collected. */
  dispose(): void {
    this.#exchange.dispose();
    this.#avatars = [];
  }

  #dropDespawned(): void {
    this.#avatars = this.#avatars.filter((avatar) => avatar.link.isSpawned);
    this.#exchange.hasDespawned = false;
  }

  #send(): void {
    const avatars = this.avatars;
    for (let index = 0; index < avatars.length; index++) avatars[index]!.link.send();
  }

  #advance(): void {
    this.#exchange.check(this.#exchange.core.step());
    this.#events = undefined;
    for (let index = 0; index < this.#avatars.length; index++) this.#avatars[index]!.link.receive();
  }

  /** Matches the objects to the avatars that a restore has left, using the `known` ones where it can. */
  #relink(known: readonly Avatar[], givenRigs: readonly Rig[]): void {
    const core = this.#exchange.core;
    const byId = new Map(known.map((avatar) => [avatar.id, avatar]));
    const rigs = new Set([...known.map((avatar) => avatar.rig), ...givenRigs]);
    for (const avatar of this.#avatars) avatar.link.isSpawned = false;
    this.#avatars = Array.from(core.avatars(), (id) => {
      const isWorn = (rig: Rig): boolean => !rig.owned.isDisposed && core.wears(id, rig.owned.core);
      const last = byId.get(id);
      const rig = last && isWorn(last.rig) ? last.rig : ([...rigs].find(isWorn) ?? new Rig(core.rig(id)));
      rigs.add(rig);
      const avatar = last ?? new Avatar(new AvatarLink(this.#exchange, id, rig));
      avatar.link.isSpawned = true;
      avatar.link.rig = rig;
      avatar.link.reload();
      return avatar;
    });
    this.#events = NO_EVENTS;
  }
}

function coreOfCheckpoint(checkpoint: Checkpoint): CheckpointCore {
  return checkpoint instanceof Checkpoint ? checkpoint.owned.core : refuse('checkpoint', 'a Checkpoint', checkpoint);
}
