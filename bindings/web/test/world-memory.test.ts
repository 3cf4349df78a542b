// Frames leave no garbage, and what is thrown away is freed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';

// The young generation is too large to be collected during a count, and V8 optimises without waiting for a thread.
const FLAGS = ['--expose-gc', '--min-semi-space-size=64', '--no-concurrent-recompilation', '--import=tsx'];

function bytes(task: string): number {
  const script = join(import.meta.dirname, 'world-memory.child.ts');
  return parseFloat(execFileSync(process.execPath, [...FLAGS, script, task], { encoding: 'utf8' }));
}

test('a steady frame leaves no garbage', (context) => {
  const [frame, control] = [bytes('frame'), bytes('control')];
  context.diagnostic(`${frame} bytes in a frame, and ${control} in the control`);
  assert.ok(Math.abs(frame) < 1, 'the smallest object has 12 bytes');
  assert.ok(control > 32);
});

test('rigs, animations, worlds and checkpoints are freed when disposed of, and when collected', () => {
  const kept = bytes('keep');
  assert.ok(kept > 10e6);
  assert.ok(bytes('dispose') < kept / 10);
  assert.ok(bytes('drop') < kept / 10);
});
