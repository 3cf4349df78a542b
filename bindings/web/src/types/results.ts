// What rigs and worlds report.
import type { Vector3 } from './geometry.js';

/** A rig's size, and what an avatar costs. */
export interface RigCost {
  nodes: number;
  /** Unbranched runs of joints. */
  chains: number;
  /** Bones that swing. */
  joints: number;
  colliders: number;
  rows: number;
  colliderTests: number;
  skinMatrices: number;
  constraints: number;
  twistBones: number;
  handReach: number;
  /** An estimate of a frame, in ordinary joints. */
  work: number;
  bytesPerAvatar: number;
}

/** What a joint touches. An `index` counts a description's colliders, or for a hand the rig's `handColliders`. */
export type Touched =
  | { kind: 'own'; index: number }
  | { kind: 'world'; collider: bigint }
  | { kind: 'hand' | 'global'; avatar: bigint; index: number };

/** Only with the setting `contactEvents`. */
export interface Contact {
  kind: 'contact';
  phase: 'began' | 'persisted' | 'ended';
  avatar: bigint;
  node: number;
  collider: Touched;
  /** In the world. Only with `contactPoints`, and not once it has ended. */
  point: Vector3 | null;
}

/** It names avatars, grabs and world colliders by their `id`. */
export type WorldEvent =
  | Contact
  | { kind: 'grabBegan'; grab: bigint; avatar: bigint; node: number }
  | { kind: 'grabEnded'; grab: bigint; avatar: bigint }
  | { kind: 'poseRefused'; avatar: bigint; node: number };

/** The counts of one step. */
export interface Statistics {
  frame: number;
  avatars: number;
  awakeAvatars: number;
  /** Those on the slower path: their chains are animated, or lie under an uneven or negative scale. */
  flexibleAvatars: number;
  ticksRun: number;
  ticksDropped: number;
  avatarTicks: number;
  crowdedAvatars: number;
  eventsDropped: number;
}

export interface PhysBoneParameters {
  physBone: number;
  name: string;
  isGrabbed: boolean;
  isPosed: boolean;
  /** 1 is 180°. */
  angle: number;
  stretch: number;
  squish: number;
}

/** Two vertices for each line. */
export interface DebugLines {
  /** Three numbers for each vertex, in the world. */
  positions: Float32Array;
  /** Red, green, blue and alpha for each vertex. */
  colors: Uint8Array;
}
