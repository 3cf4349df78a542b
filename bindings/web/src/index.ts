// The entry `tassel`: rigs and worlds.
import { solverModule } from './solver-module.js';
import type { WasmSource } from './wasm.js';

export { Animation } from './animation.js';
export type { Avatar, Grabber } from './avatar.js';
export { Checkpoint } from './checkpoint.js';
export * from './descriptions.js';
export type { Grab } from './grab.js';
export { Rig } from './rig.js';
export type * from './types/chains.js';
export type * from './types/clips.js';
export type * from './types/description.js';
export type * from './types/geometry.js';
export type * from './types/input.js';
export type * from './types/results.js';
export type * from './types/settings.js';
export type { WasmSource } from './wasm.js';
export { World } from './world.js';
export type { WorldCollider } from './world-collider.js';

/** Loads the solver. Wait for it before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return solverModule.load(source);
}
