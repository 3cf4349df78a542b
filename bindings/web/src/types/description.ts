// An avatar as its author made it. Nodes and colliders are known by their index.
import type { CurveKey, Permission, PhysBone, Spring } from './chains.js';
import type { Axis, MatrixRow, Quaternion, Shape, Transform } from './geometry.js';

export interface Description {
  /** The skeleton, in any order. */
  nodes: SkeletonNode[];
  colliders: Collider[];
  springs: Spring[];
  physBones: PhysBone[];
  constraints: Constraint[];
  twists: Twist[];
  /** The node of each humanoid bone. It is empty if this is no humanoid. */
  humanoid: Partial<Record<HumanBone, number>>;
  /** Each node's local transform in a T-pose, where the computed T-pose is not wanted. */
  tPose: Transform[] | null;
  /** Colliders that touch and grab chains. `null` sizes them from the humanoid's hands. */
  hands: HandCollider[] | null;
  /** The joints of all skins, one skin after another. Skinning matrices come in this order. */
  skinJoints: SkinJoint[];
  sheets: Sheet[];
}

export interface SkeletonNode {
  /** May be empty, and need not be unique. */
  name: string;
  parent: number | null;
  /** The local transform at rest. */
  rest: Transform;
  /** Orders the node among its siblings; equal ranks go by index. */
  siblingRank: number;
  /** No chain swings it or its descendants, or aims at them. Default false. */
  editorOnly: boolean;
}

export interface Collider {
  name: string;
  node: number;
  shape: Shape;
  /** Keeps bones inside a sphere or capsule instead of outside. Default false. */
  inside: boolean;
  /** Tests only a PhysBone's tail, not the whole bone. Default false. */
  bonesAsSpheres: boolean;
  enabled: boolean;
  /** Whose PhysBones it pushes as a hand does, without their listing it. Default nobody's. */
  global: Permission;
  editorOnly: boolean;
}

export type Hand = 'left' | 'right';

/** A palm or finger. The first of each hand is its palm, which grabs. */
export interface HandCollider {
  hand: Hand;
  node: number;
  shape: Shape;
}

/** A VRM node constraint: `node` turns after `source`. */
export interface Constraint {
  node: number;
  source: number;
  kind: { kind: 'rotation' } | { kind: 'roll'; axis: Axis } | { kind: 'aim'; axis: Axis };
  weight: number;
}

export type Dispersal =
  | { kind: 'even' }
  | { kind: 'weighted'; position: number }
  | { kind: 'custom'; amounts: number[] }
  | { kind: 'curve'; curve: CurveKey[] };

/** Spreads the twist of the bone `end` over the bones from `root` on. */
export interface Twist {
  root: number;
  end: number;
  extendEnd: boolean;
  endDirection: Axis | null;
  dispersal: Dispersal;
  /** The rotation that counts as no twist. `null` is the rest rotation. */
  twistFrom: Quaternion | null;
  mutableAxes: boolean;
  followThrough: boolean;
  enabled: boolean;
}

export interface SkinJoint {
  node: number;
  /** From the mesh's space to the node's. */
  inverseBind: [MatrixRow, MatrixRow, MatrixRow];
}

/** A row of strands that acts as one surface, and keeps the legs behind it. */
export interface Sheet {
  name: string;
  /** The first node of each strand, in their order along the waist. */
  strands: number[];
  /** Whether the last strand joins the first, as in a skirt. Default true. */
  closed: boolean;
  /** The spheres and capsules that it keeps inside. */
  colliders: number[];
  /** How hard neighbours pull together once they are taut, from 0 to 1. Default 0.5. */
  link: number;
  /** How much farther apart than at rest they may be before that, as a share. Default 0.1. */
  slack: number;
  /** How far it stays from its colliders. Default 0.03. */
  thickness: number;
  /** From 0 to 1. Default 0.5. */
  friction: number;
}

/** How a sheet got its strands and colliders. The texts are for people, and may change. */
export interface FoundSheet {
  sheet: number;
  reason: string;
  addedColliders: number[];
  notes: string[];
}

export interface SheetReport {
  found: FoundSheet[];
  /** The first nodes of strands that are in no sheet, grouped by the reason. */
  passedOver: { strands: number[]; reason: string }[];
  /** What held the whole search back, such as a missing bone map. */
  notes: string[];
}

type Limb = 'Eye' | 'UpperLeg' | 'LowerLeg' | 'Foot' | 'Toes' | 'Shoulder' | 'UpperArm' | 'LowerArm' | 'Hand';
type Thumb = `Thumb${'Metacarpal' | 'Proximal' | 'Distal'}`;
type Finger = `${'Index' | 'Middle' | 'Ring' | 'Little'}${'Proximal' | 'Intermediate' | 'Distal'}`;
type Trunk = 'hips' | 'spine' | 'chest' | 'upperChest' | 'neck' | 'head' | 'jaw';

/** The names of VRM 1.0. */
export type HumanBone = Trunk | `${Hand}${Limb | Thumb | Finger}`;
