// Keyed animation, and the layers that mix it.
import type { Description } from './description.js';

export interface Track {
  /** A node of the clip's own skeleton. */
  node: number;
  property: 'translation' | 'rotation' | 'scale';
  /** Default `linear`. */
  interpolation: 'step' | 'linear' | 'cubic';
  /** In seconds, rising. */
  times: Float32Array;
  /** Four numbers for each time, of which a vector leaves the last at 0. A cubic key has a slope before and after. */
  values: Float32Array;
}

export interface Clip {
  name: string;
  /** What its tracks refer to. A clip of another skeleton is retargeted, or matched by names. */
  skeleton: Description;
  tracks: Track[];
}

/** A group of layers with one weight. They apply in this order. */
export type Playable = 'base' | 'additive' | 'gesture' | 'action' | 'sitting' | 'fx';

export type BodyPart = 'root' | 'body' | 'head' | `${'left' | 'right'}${'Leg' | 'Arm' | 'Fingers'}`;

export interface Mask {
  /** The parts that a layer may move. Default all. */
  body: BodyPart[];
  /** The names or paths of nodes that it may not. */
  disabled: string[];
}

export interface Layer {
  clip: Clip;
  /** Default `base`. */
  playable: Playable;
  /** `null`, the default, retargets unless the clip's skeleton is the avatar's own. */
  retarget: boolean | null;
  blend: 'override' | 'additive';
  /** The weight that each avatar starts with. Default 1. */
  weight: number;
  writeDefaults: boolean;
  mask: Mask | null;
  /** Whether retargeting keeps feet on the floor where the clip's are. Default false. */
  plantFeet: boolean;
}

export interface Animator {
  layers: Layer[];
  /** A clip whose first frame bends knees and elbows the way that they should go. */
  ikPose: Clip | null;
  /** The weights that each avatar starts with. Default 0 for `action` and `sitting`, and 1 for the others. */
  playableWeights: Record<Playable, number>;
}
