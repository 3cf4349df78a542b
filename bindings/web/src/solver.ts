// The solver's generated bindings, which may be called only once it has loaded.
import * as bindings from './generated/solver.js';
import { solverModule } from './solver-module.js';

export function solver(): typeof bindings {
  // eslint-disable-next-line @typescript-eslint/no-unused-expressions -- It throws before `init`.
  solverModule.exports;
  return bindings;
}
