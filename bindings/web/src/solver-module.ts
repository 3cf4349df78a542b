import instantiate from './generated/solver.js';
import { WasmModule } from './wasm.js';

export const solverModule = new WasmModule(
  'tassel',
  instantiate,
  () => new URL('./generated/solver_bg.wasm', import.meta.url),
);
