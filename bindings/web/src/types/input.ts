// The types on their way in, where a field that has a default may be left out.
import type { ChainOptions, Permission, PhysBone, Spring, SpringJoint } from './chains.js';
import type { Animator, Clip, Layer, Mask, Playable, Track } from './clips.js';
import type { Collider, Constraint, Description, Sheet, SkeletonNode, Twist } from './description.js';
import type { Transform } from './geometry.js';
import type { AvatarOptions, DetailBudget, Filter, WorldColliderOptions } from './settings.js';

/** `T` with only the fields `Needed` required, and with the looser types of `Looser`. */
type Loose<T, Needed extends keyof T = never, Looser = unknown> = Pick<T, Needed> &
  Partial<Omit<T, keyof Looser>> &
  Partial<Looser>;

type PermissionInput = boolean | Partial<Permission>;

interface ChainInput {
  options: Partial<ChainOptions>;
  allowCollision: PermissionInput;
  allowGrabbing: PermissionInput;
}

export type SpringInput = Loose<Spring, never, ChainInput & { joints: Loose<SpringJoint, 'node'>[] }>;
export type PhysBoneInput = Loose<PhysBone, 'root', ChainInput & { allowPosing: PermissionInput }>;
export type ColliderInput = Loose<Collider, 'node' | 'shape', { global: PermissionInput }>;

export type DescriptionInput = Loose<
  Description,
  never,
  {
    nodes: Loose<SkeletonNode, never, { rest: Partial<Transform> }>[];
    colliders: ColliderInput[];
    springs: SpringInput[];
    physBones: PhysBoneInput[];
    constraints: Loose<Constraint, 'node' | 'source' | 'kind'>[];
    twists: Loose<Twist, 'root' | 'end'>[];
    sheets: Loose<Sheet, 'strands'>[];
  }
>;

export interface ClipInput extends Partial<Pick<Clip, 'name'>> {
  skeleton: DescriptionInput;
  tracks: Loose<Track, 'node' | 'property' | 'times' | 'values'>[];
}

export type LayerInput = Loose<Layer, never, { clip: ClipInput; mask: Partial<Mask> | null }> & { clip: ClipInput };

export type AnimatorInput = Loose<
  Animator,
  never,
  { layers: LayerInput[]; ikPose: ClipInput | null; playableWeights: Partial<Record<Playable, number>> }
>;

/** What can be played: one clip, a list of layers, or layers with their playables' weights. */
export type AnimationSource = ClipInput | LayerInput[] | AnimatorInput;

export type AvatarOptionsInput = Loose<AvatarOptions, never, { filter: Partial<Filter> }>;
export type WorldColliderInput = Loose<WorldColliderOptions, 'shape', { filter: Partial<Filter> }>;
export type DetailBudgetInput = Loose<DetailBudget, 'joints'>;
