// A drop-in for three-vrm's spring solver.
export { init } from './engine.js';
export { TasselSpringBoneManager, type TasselSpringBoneManagerOptions } from './manager.js';
export { TasselSpringBonePlugin, type TasselSpringBonePluginOptions } from './plugin.js';
export type { SpringSettings } from './settings.js';
export type { WasmSource } from '../wasm.js';
