// Compiles the crates to WebAssembly.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

export const PACKAGE = resolve(import.meta.dirname, '..');
export const REPOSITORY = resolve(PACKAGE, '../..');

const TARGET = 'wasm32-unknown-unknown';
const targetFolder = resolve(PACKAGE, process.env['CARGO_TARGET_DIR'] ?? 'target');

export async function run(command: string, args: string[], env: NodeJS.ProcessEnv = process.env): Promise<void> {
  const child = spawn(command, args, { cwd: PACKAGE, env, stdio: 'inherit' });
  await once(child, 'exit');
  if (child.exitCode !== 0) throw new Error(`${command} ${args.join(' ')} failed`);
}

function output(command: string, args: string[], env: NodeJS.ProcessEnv = process.env): string {
  return execFileSync(command, args, {
    cwd: PACKAGE,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  }).trim();
}

/** The environment of a cargo that builds for WebAssembly. A Rust that lacks the target is given it. */
function cargoEnvironment(): NodeJS.ProcessEnv {
  if (existsSync(output('rustc', ['--print', 'target-libdir', '--target', TARGET]))) return process.env;
  const folder = output('bash', [join(REPOSITORY, '.ci/cross-toolchain'), TARGET]);
  return { ...process.env, PATH: folder + delimiter + (process.env['PATH'] ?? '') };
}

/** Keeps this machine's folders out of the modules. The last flag that matches a path counts. */
function remappings(env: NodeJS.ProcessEnv): string[] {
  const folders = {
    tassel: REPOSITORY,
    cargo: env['CARGO_HOME'] ?? join(homedir(), '.cargo'),
    rust: output('rustc', ['--print', 'sysroot'], env),
  };
  return Object.entries(folders).map(([name, folder]) => `--remap-path-prefix=${folder}=${name}`);
}

/**
 * Compiles these crates in one run, and returns where each one's module is. `springsOnly` trims the solver, as
 * `model/src/build.rs` describes, in a folder of its own so that the two builds do not undo each other.
 */
export async function compile(crates: string[], { springsOnly = false } = {}): Promise<(crate: string) => string> {
  const env = cargoEnvironment();
  // Cargo lets these replace a configuration's flags, and with them SIMD and the trimming.
  const overriding = ['RUSTFLAGS', 'CARGO_ENCODED_RUSTFLAGS'];
  const own = Object.fromEntries(Object.entries(env).filter(([name]) => !overriding.includes(name)));
  const flags = [...remappings(env), ...(springsOnly ? ['--cfg=tassel_springs_only'] : [])];
  const folder = springsOnly ? join(targetFolder, 'springs-only') : targetFolder;
  const packages = crates.map((crate) => `--package=tassel-web-${crate}`);
  const config = `--config=target.${TARGET}.rustflags=${JSON.stringify(flags)}`;
  await run(
    'cargo',
    ['build', '--locked', '--release', '--target', TARGET, '--target-dir', folder, config, ...packages],
    own,
  );
  return (crate) => join(folder, TARGET, 'release', `tassel_web_${crate.replaceAll('-', '_')}.wasm`);
}

/** Writes `name`.js, its types and `name`_bg.wasm into `folder`. */
export async function bind(compiled: string, folder: string, name: string): Promise<void> {
  const args = ['run', '--locked', '--quiet', '--package', 'tassel-web-bindgen', '--', compiled, folder, name];
  await run('cargo', args, cargoEnvironment());
}
