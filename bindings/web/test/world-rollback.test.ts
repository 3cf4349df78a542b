// Checkpoints and snapshots, and the objects that users hold across them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Animation, builtInAvatar, builtInDance, Checkpoint, init, Rig, World } from 'tassel';
import { ponytail, run, walk } from './world-support.js';

await init();

test('a checkpoint brings back the input, the avatars and the same motion', () => {
  const world = new World();
  const rig = new Rig(ponytail('spring'));
  const avatar = world.spawn(rig);
  const { pose, driven } = avatar;
  walk(world, 10);
  const checkpoint = new Checkpoint();
  world.saveCheckpoint(checkpoint);
  walk(world, 5);
  const expected = driven.slice();
  pose[0] = 1;
  avatar.swapRig(new Rig(ponytail('physBone')));
  avatar.despawn();
  const later = world.spawn(rig);
  world.restoreCheckpoint(checkpoint);
  assert.ok(world.avatars.length === 1 && world.avatars[0] === avatar && avatar.rig === rig);
  assert.equal(pose[0], 0);
  walk(world, 5);
  assert.deepEqual(driven, expected);
  assert.throws(() => later.reset(), /no longer in its world/);
});

test('an avatar that a rollback removed does not steer the one that gets its id', () => {
  const world = new World();
  const rig = new Rig(ponytail('spring'));
  const checkpoint = new Checkpoint();
  world.saveCheckpoint(checkpoint);
  const gone = world.spawn(rig);
  world.restoreCheckpoint(checkpoint);
  assert.equal(world.spawn(rig).id, gone.id);
  assert.throws(() => gone.setWeight(0), /no longer in its world/);
});

test('a snapshot goes on in another world, which is given its rig and animation', () => {
  const rig = new Rig(builtInAvatar({ chains: 'physBones' }));
  const dance = new Animation(rig, builtInDance());
  const [first, second] = [new World({ tickRate: 90 }), new World()];
  first.spawn(rig).setAnimation(dance);
  walk(first, 10);
  const snapshot = first.snapshot();
  assert.throws(() => second.restore(snapshot), /snapshot refused/);
  assert.throws(() => second.restore(snapshot.subarray(0, 100), [rig, dance]), /snapshot refused/);
  second.restore(snapshot, [rig, dance]);
  [first, second].forEach((world) => walk(world, 10));
  assert.equal(second.avatars[0]!.rig, rig);
  assert.deepEqual(second.avatars[0]!.driven, first.avatars[0]!.driven);
  assert.equal(second.settings.tickRate, 90);
});

test('a restore goes on with a rig that has been disposed of', () => {
  const world = new World();
  const rig = new Rig(ponytail('spring'));
  const avatar = world.spawn(rig);
  rig.dispose();
  world.restore(world.snapshot());
  assert.equal(avatar.rig.description.springs[0]!.name, 'Hair');
});

test("one avatar takes another's state", () => {
  const world = new World();
  const rig = new Rig(ponytail('spring'));
  const source = world.spawn(rig);
  walk(world, 10);
  const twin = world.spawn(rig);
  twin.restore(source.snapshot());
  run(world, 3);
  assert.deepEqual([twin.placement, twin.driven], [source.placement, source.driven]);
});
