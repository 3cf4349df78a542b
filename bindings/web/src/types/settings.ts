// What is chosen for a world, and for the things in it. All of it can change while the world runs.
import type { Shape, Vector3 } from './geometry.js';

/** What a jump does to chains: they keep their shape and velocity, or return to rest. */
export type Teleport = 'keep' | 'reset';

/** docs/settings.md has their ranges and defaults. */
export interface Settings {
  tickRate: number;
  substeps: number;
  /** The most that a frame simulates, in sixtieths of a second. */
  maxCatchUp: number;
  smoothing: 'none' | 'interpolate' | 'extrapolate';
  sleep: boolean;
  sleepSpeed: number;
  sleepTime: number;
  teleportDistance: number;
  teleport: Teleport;
  /** In the world's axes, and the units of a spring's `gravityPower`. */
  wind: Vector3;
  gustStrength: number;
  gustFrequency: number;
  gustSeed: number;
  contactCorrection: number;
  contactSlop: number;
  maxContactPush: number;
  contactPasses: number;
  contactEvents: boolean;
  contactPoints: boolean;
  eventCapacity: number;
  maxWorldColliders: number;
  maxNeighbours: number;
  maxHandReach: number;
}

/** Two things touch if each one's `group` has a bit of the other's `mask`. Default all 32 bits. */
export interface Filter {
  group: number;
  mask: number;
}

export interface AvatarOptions {
  /** Give a player's number, so that results do not depend on the order of spawning. Default a count of spawns. */
  key: number | bigint | null;
  filter: Filter;
  sleep: boolean;
  /** Which skinning matrices each step makes. Default `off`. */
  skinning: 'off' | 'current' | 'withPrevious';
  /** A budget takes it to be so many times nearer than it is. At 0 it is paused. Default 1. */
  priority: number;
  /** Whether a budget leaves its level of detail alone. Default false. */
  keepsDetail: boolean;
}

/** How much work an avatar gets. */
export interface Detail {
  /** It runs one long tick for every so many of the world's, 1 to 8. */
  stride: number;
  colliders: boolean;
  paused: boolean;
}

export interface DetailBudget {
  /** The most joints in an average tick. With a `frameRate`, the most that avatars' `frameCost` may add up to. */
  joints: number;
  /** Each such distance from the viewer adds one to the stride. Default 10. */
  fullDistance: number;
  /** Farther avatars lose their colliders. Default 20. */
  colliderDistance: number;
  /** Farther avatars are paused. Default 80. */
  pauseDistance: number;
  frameRate: number | null;
  /** A level changes only once a distance is past its threshold by this share, 0 to 0.5. Default 0. */
  hysteresis: number;
}

/** A floor, a prop or any other collider that is no avatar's. */
export interface WorldColliderOptions {
  shape: Shape;
  inside: boolean;
  bonesAsSpheres: boolean;
  filter: Filter;
  /** Orders colliders at equal distances. Default 0. */
  key: number | bigint;
  enabled: boolean;
}

/** Each is false by default. */
export interface GrabOptions {
  /** It has the wearer's own permissions, instead of others'. */
  asWearer?: boolean;
  /** It keeps no offset to the point that it holds. */
  snapping?: boolean;
  /** Its hold does not give. A spring is always held so. */
  firm?: boolean;
}

/** Red, green, blue and alpha, from 0 to 255. */
export type Color = [number, number, number, number];

/** What debug lines show. All but `skeleton` are on by default. */
export interface DebugStyle {
  /** The bones that swing. */
  bones: boolean;
  /** The bones that do not. */
  skeleton: boolean;
  radii: boolean;
  limits: boolean;
  colliders: boolean;
  /** `null`, the default, shows them with the colliders. */
  hands: boolean | null;
  sheets: boolean;
  awakeColor: Color;
  asleepColor: Color;
  animatedColor: Color;
  staticColor: Color;
}
