// Builds the package into dist/. Modules' names build only those, `--no-wasm` none, and `--quick` leaves out wasm-opt.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PACKAGE, REPOSITORY, run } from './cargo.js';
import { buildModules, MODULES } from './modules.js';

const { values: flags, positionals: named } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: 'boolean' }, 'no-wasm': { type: 'boolean' } },
});
const generated = join(PACKAGE, 'src/generated');

if (!flags['no-wasm']) await buildModules(named.length > 0 ? named : MODULES, generated, { shrink: !flags.quick });
cpSync(generated, join(PACKAGE, 'dist/generated'), { recursive: true });
for (const licence of ['LICENSE-APACHE', 'LICENSE-MIT']) cpSync(join(REPOSITORY, licence), join(PACKAGE, licence));
await run(process.execPath, [join(PACKAGE, 'node_modules/typescript/bin/tsc'), '--project', 'src']);
