import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { bind, compile, REPOSITORY } from '../scripts/cargo.js';
import { FULL_MODULES, optimise } from '../scripts/modules.js';

/** What `crates/pinned-hash` exports. */
interface Runs {
  initSync(options: { module: BufferSource }): unknown;
  instructionSet(): string;
  hashOfLongRun(): string;
  hashOfSheets(): string;
}

const folder = mkdtempSync(join(tmpdir(), 'tassel-pinned-hash-'));
let runs: Runs;

before(async () => {
  // Beside the shipped modules its dependencies get the same features, so it links the very solver that they do.
  const compiled = await compile([...FULL_MODULES, 'pinned-hash']);
  await bind(compiled('pinned-hash'), folder, 'runs');
  const module = join(folder, 'runs_bg.wasm');
  await optimise(module);
  runs = (await import(pathToFileURL(join(folder, 'runs.js')).href)) as Runs;
  runs.initSync({ module: readFileSync(module) });
});

after(() => {
  rmSync(folder, { recursive: true });
});

function pinned(fixture: string): string {
  return readFileSync(join(REPOSITORY, 'tests/fixtures', fixture), 'utf8').trim();
}

void test('the solver runs on WebAssembly SIMD', () => {
  assert.equal(runs.instructionSet(), 'WebAssembly SIMD');
});

void test('a long run has the pinned hash in WebAssembly', () => {
  assert.equal(runs.hashOfLongRun().trim(), pinned('long_run.hash'));
});

void test('sheets have the pinned hash in WebAssembly', () => {
  assert.equal(runs.hashOfSheets().trim(), pinned('sheets.hash'));
});
