// Builds the WebAssembly modules, with their JavaScript and types.
import { join } from 'node:path';
import { bind, compile, PACKAGE, run } from './cargo.js';

/** These share one build of the whole solver. The drop-in's module, `springs`, has a trimmed one. */
export const FULL_MODULES = ['solver', 'files'];
export const MODULES = ['springs', ...FULL_MODULES];

const WASM_OPT = join(PACKAGE, 'node_modules/binaryen/bin/wasm-opt');

/** Runs wasm-opt on a module, in place. It uses only the features that the module already does. */
export async function optimise(module: string): Promise<void> {
  await run(process.execPath, [WASM_OPT, '-Os', '--strip-producers', module, '-o', module]);
}

export async function buildModules(names: string[], folder: string, { shrink }: { shrink: boolean }): Promise<void> {
  // wasm-opt works on one module while cargo goes on with the next.
  const shrinking: Promise<void>[] = [];
  for (const springsOnly of [true, false]) {
    const crates = names.filter((name) => (name === 'springs') === springsOnly);
    if (crates.length === 0) continue;
    const compiled = await compile(crates, { springsOnly });
    for (const name of crates) {
      await bind(compiled(name), folder, name);
      if (shrink) shrinking.push(optimise(join(folder, `${name}_bg.wasm`)));
    }
  }
  await Promise.all(shrinking);
}
