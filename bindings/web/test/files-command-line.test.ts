// What passes through JavaScript's objects is what the command line has. TASSEL_CLI names a build of that.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { init, load, printSetup, suggest } from 'tassel/files';
import { CORPUS_MODELS, OWN_MODELS, REPOSITORY } from './world-support.js';

await init();

function commandLine(...words: string[]): string {
  const built = process.env['TASSEL_CLI'];
  const all = built ? words : ['run', '--release', '--quiet', '--', ...words];
  return execFileSync(built ?? 'cargo', all, { cwd: REPOSITORY, encoding: 'utf8', stdio: 'pipe' });
}

/** The command line adds a heading. */
const fromVersion = (setup: string): string => setup.slice(setup.search(/^version = /m));

function assertSameSetups(paths: string[]): void {
  for (const path of paths) {
    const bytes = readFileSync(path);
    const own = printSetup(load(bytes, path).description);
    assert.equal(fromVersion(own), fromVersion(commandLine('setup', path)), path);
    const { description, reasons } = suggest(bytes, path);
    const suggested = printSetup(description, reasons);
    assert.equal(fromVersion(suggested), fromVersion(commandLine('setup', path, '--suggest')), path);
    assert.match(fromVersion(own), /^version = 2\n/);
  }
}

test("our avatars' setups and suggestions are the command line's", () => assertSameSetups(OWN_MODELS));

const skip = CORPUS_MODELS.length === 0 && 'no corpus';
test("others' avatars' setups and suggestions are the command line's", { skip }, () => assertSameSetups(CORPUS_MODELS));
