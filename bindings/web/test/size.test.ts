import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import ts from 'typescript';
import { PACKAGE, REPOSITORY } from '../scripts/cargo.js';
import { MODULES } from '../scripts/modules.js';

const MOST_BYTES = 250_000;
const DIST = join(PACKAGE, 'dist');

/** A script, and all of the package's that it imports statically. */
function scriptsFrom(entry: string): Set<string> {
  const scripts = new Set([entry]);
  for (const script of scripts) {
    const { statements } = ts.createSourceFile(script, readFileSync(script, 'utf8'), ts.ScriptTarget.Latest);
    for (const statement of statements) {
      const from =
        (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) && statement.moduleSpecifier;
      if (from && ts.isStringLiteral(from) && from.text.startsWith('.')) scripts.add(join(dirname(script), from.text));
    }
  }
  return scripts;
}

function gzipped(files: Iterable<string>): number {
  return [...files].reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
}

void test('the drop-in for three-vrm downloads at most 250 KB, gzipped', (context) => {
  const scripts = scriptsFrom(join(DIST, 'three-vrm/index.js'));
  assert.ok(scripts.has(join(DIST, 'generated/springs.js')), 'the imports lead to its own module');
  assert.ok(!scripts.has(join(DIST, 'generated/solver.js')), 'the whole solver is loaded only on demand');
  const script = gzipped(scripts);
  const module = gzipped([join(DIST, 'generated/springs_bg.wasm')]);
  context.diagnostic(`${String(module)} bytes of WebAssembly and ${String(script)} of JavaScript`);
  assert.ok(module + script <= MOST_BYTES, `it is ${String(module + script)} bytes`);
});

void test('no module names a folder of the machine that built it', () => {
  for (const name of MODULES) {
    const module = readFileSync(join(DIST, `generated/${name}_bg.wasm`));
    for (const folder of [join(REPOSITORY, 'solver-core'), join(REPOSITORY, 'model'), join(homedir(), '.cargo')]) {
      assert.ok(!module.includes(folder + sep), `${name} names ${folder}`);
    }
  }
});
