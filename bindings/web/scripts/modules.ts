// Builds the WebAssembly modules, with their JavaScript and types.
import { execFileSync } from 'node:child_process';
import { delimiter, join, resolve } from 'node:path';

export const PACKAGE = resolve(import.meta.dirname, '..');
export const MODULES = ['springs', 'solver', 'files'];

const TARGET = 'wasm32-unknown-unknown';
const targetFolder = resolve(PACKAGE, process.env['CARGO_TARGET_DIR'] ?? 'target');

export function run(command: string, args: string[], env: NodeJS.ProcessEnv = process.env): void {
  execFileSync(command, args, { cwd: PACKAGE, env, stdio: 'inherit' });
}

/** The environment of a cargo that builds for WebAssembly. */
function cargoEnvironment(): NodeJS.ProcessEnv {
  const script = join(PACKAGE, '../../.ci/cross-toolchain');
  const folder = execFileSync('bash', [script, TARGET], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  return { ...process.env, PATH: folder.trim() + delimiter + (process.env['PATH'] ?? '') };
}

export function buildModule(name: string, folder: string, { shrink }: { shrink: boolean }): void {
  const env = cargoEnvironment();
  run('cargo', ['build', '--release', '--target', TARGET, '--package', `tassel-web-${name}`], env);
  const compiled = join(targetFolder, TARGET, 'release', `tassel_web_${name}.wasm`);
  run('cargo', ['run', '--quiet', '--package', 'tassel-web-bindgen', '--', compiled, folder, name], env);
  if (!shrink) return;
  const module = join(folder, `${name}_bg.wasm`);
  run(process.execPath, [join(PACKAGE, 'node_modules/binaryen/bin/wasm-opt'), '-Os', module, '-o', module]);
}
