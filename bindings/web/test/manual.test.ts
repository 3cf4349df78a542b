// Runs the manual's code.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { REPOSITORY, testdata } from './world-support.js';

for (const page of ['docs/web.md', 'bindings/web/README.md']) {
  test(`the code of ${page} runs, and its assertions hold`, async (context) => {
    const blocks = [...readFileSync(join(REPOSITORY, page), 'utf8').matchAll(/^```js\n([^]*?)^```/gm)];
    // The drop-in's lines need a loader around them, and have tests of their own.
    const programs = blocks.map(([, code]) => code!).filter((code) => !code.includes('tassel/three-vrm'));
    const assertion = context.mock.method(console, 'assert', () => undefined);
    context.mock.method(globalThis, 'fetch', () => new Response(new Uint8Array(testdata('synthetic/dancer.vrm'))));
    assert.ok(programs.length > 0);
    for (const code of programs) {
      assertion.mock.resetCalls();
      const resolved = code.replace(/from '(tassel.*)'/g, (_, entry: string) => `from '${import.meta.resolve(entry)}'`);
      await import(`data:text/javascript,${encodeURIComponent(resolved)}`);
      const outcomes = assertion.mock.calls.map((call) => call.arguments);
      assert.deepEqual(outcomes, [[true]], code);
    }
  });
}
