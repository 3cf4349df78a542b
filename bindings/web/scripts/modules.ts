// Builds the WebAssembly modules, with their JavaScript and types.
import { join } from 'node:path';
import { bind, compile, PACKAGE, run } from './cargo.js';

/** These share one build of the whole solver. The drop-in's module, `springs`, has a trimmed one. */
export const FULL_MODULES = ['solver', 'files'];
export const MODULES = ['springs', ...FULL_MODULES];

const WASM_OPT = join(PACKAGE, 'node_modules/binaryen/bin/wasm-opt');

/** Runs wasm-opt on a module, in place. It uses only the features that the module already does. */
export async function optimise(module: string): Promise<void> {
  // Inlining the kernels into their one caller makes a function that V8 compiles late, and a fifth slower.
  const flags = ['-Os', '--one-caller-inline-max-function-size=0', '--strip-producers'];
  await run(process.execPath, [WASM_OPT, ...flags, module, '-o', module]);
}

export async function buildModules(names: string[], folder: string, { shrink }: { shrink: boolean }): Promise<void> {
  const build = async (springsOnly: boolean): Promise<void> => {
    const crates = names.filter((name) => (name === 'springs') === springsOnly);
    if (crates.length === 0) return;
    const compiled = await compile(crates, { springsOnly });
    for (const name of crates) await bind(compiled(name), folder, name);
    if (shrink) await Promise.all(crates.map((name) => optimise(join(folder, `${name}_bg.wasm`))));
  };
  // Each has long stretches on one core.
  await Promise.all([build(true), build(false)]);
}
