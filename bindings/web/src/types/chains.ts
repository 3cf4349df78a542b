// VRM springs and PhysBones. Nodes and colliders are known by their index in the description.
import type { Quaternion, Vector3 } from './geometry.js';

/** Whose hands may do something. On the way in, `true` is everyone's and `false` nobody's. */
export interface Permission {
  wearer: boolean;
  others: boolean;
}

export interface ChainOptions {
  /** Default true. */
  enabled: boolean;
  /** From 0, the animation alone, to 1, the simulation alone. Default 1. */
  weight: number;
  /** Sweeps tails and colliders, so that fast ones cannot pass through each other. Default false. */
  continuous: boolean;
  /** Multiplies the wind. Default 1. */
  windResponse: number;
  /** Whether the world's own colliders touch it. Default true. */
  worldCollision: boolean;
}

/** The directions that a bone may take, measured from +Y of its limit's frame. */
export type Limit =
  | { kind: 'none' }
  | { kind: 'cone'; angle: number }
  | { kind: 'hinge'; angle: number }
  | { kind: 'spherical'; pitch: number; yaw: number };

/** Its settings move the bone from this node to the next joint's. */
export interface SpringJoint {
  node: number;
  /** In metres a second. Default 1. */
  stiffness: number;
  /** The share of velocity lost in a sixtieth of a second. Default 0.5. */
  drag: number;
  /** In metres a second. Default 0. */
  gravityPower: number;
  /** In the world. Default down. */
  gravityDirection: Vector3;
  /** The radius of the tail. Default 0. */
  hitRadius: number;
  limit: Limit;
  limitRotation: Quaternion;
}

/** A VRM spring: an unbranched chain of joints. */
export interface Spring {
  name: string;
  /** From root to tip. The last is only a tail, unless `end` is set. */
  joints: SpringJoint[];
  /** A tail for the last joint, local to its node. */
  end: Vector3 | null;
  colliders: number[];
  /** A node whose motion adds no inertia. */
  center: number | null;
  options: ChainOptions;
  /** Whose hands push it. Default nobody's. */
  allowCollision: Permission;
  /** Who may hold it. Default nobody. */
  allowGrabbing: Permission;
}

/** A key of a cubic Hermite curve. An infinite slope makes a step. */
export interface CurveKey {
  /** From 0 at the root to 1 at the tip. */
  position: number;
  value: number;
  inSlope: number;
  outSlope: number;
}

/** A number, or one that a curve multiplies along its chain. */
export type Curved = number | { value: number; curve: CurveKey[] };

/** A PhysBone component: its root and all descendants swing. */
export interface PhysBone {
  name: string;
  root: number;
  /** Nodes left out, with their descendants. */
  ignored: number[];
  ignoreOtherPhysBones: boolean;
  /** A tail for each leaf, local to it. At zero, the default, a leaf is only a tail. */
  endpoint: Vector3;
  multiChild: 'ignore' | 'first' | 'average';
  version: '1.0' | '1.1';
  /** `simplified` uses `pull` and `spring`; `advanced` uses `pull`, `momentum` and `stiffness`. */
  integration: 'simplified' | 'advanced';
  /** This and the next three are from 0 to 1. Default 0.2. */
  pull: Curved;
  spring: Curved;
  momentum: Curved;
  stiffness: Curved;
  /** From −1, up, to 1, down. Default 0. */
  gravity: Curved;
  gravityFalloff: Curved;
  /** The share of motion that adds no inertia. Default 0. */
  immobile: Curved;
  immobileType: 'allMotion' | 'world';
  limitType: 'none' | 'angle' | 'hinge' | 'polar';
  /** In radians. Default π/4. */
  maxAngleX: Curved;
  maxAngleZ: Curved;
  /** Turns the limit's frame about X, then Y, then Z. */
  limitRotation: [Curved, Curved, Curved];
  radius: Curved;
  colliders: number[];
  /** This and the next two are everyone's by default. */
  allowCollision: Permission;
  allowGrabbing: Permission;
  allowPosing: Permission;
  /** At 1 a grabbed bone reaches the hand in one tick; at 0 `pull` brings it. Default 0.5. */
  grabMovement: Curved;
  snapToHand: boolean;
  maxStretch: Curved;
  maxSquish: Curved;
  stretchMotion: Curved;
  /** The name of its five parameters. At empty, the default, none are computed. */
  parameter: string;
  /** Whether its bones' input rotations count, instead of their rest rotations. Default false. */
  isAnimated: boolean;
  resetWhenDisabled: boolean;
  options: ChainOptions;
  /** An upload would strip it, so it counts for nothing. Default false. */
  editorOnly: boolean;
}

/** One of a description's `springs` or `physBones`. */
export interface ChainId {
  kind: 'spring' | 'physBone';
  index: number;
}

export interface Chain extends ChainId {
  name: string;
  /** The nodes that it swings, parents first. */
  nodes: number[];
}
