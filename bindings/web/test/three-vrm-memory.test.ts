// What the drop-in allocates, and that it gives it back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { VRMSpringBoneCollider, VRMSpringBoneColliderShapeSphere } from '@pixiv/three-vrm';
import { springEngine } from '../dist/three-vrm/engine.js';
import { DANCER, EXACT, gap, load, tasselOf, TICK, trace } from './three-vrm-support.js';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc') as () => void;

const moduleBytes = (): number => springEngine().heap.refresh().floats.byteLength;

test('avatars that are thrown away are freed, though a collider of theirs lives on', async () => {
  const shared = { colliders: [new VRMSpringBoneCollider(new VRMSpringBoneColliderShapeSphere({ radius: 0.1 }))] };
  const visit = async (): Promise<void> => {
    const crowd = await Promise.all(Array.from({ length: 10 }, () => load(DANCER, {})));
    for (const { joints, manager } of crowd) {
      joints[0]!.colliderGroups.push(shared);
      joints[0]!.settings.stiffness = Math.random();
      manager.update(TICK);
    }
  };
  const sizes: number[] = [];
  for (let round = 0; round < 6; round++) {
    await visit();
    await setTimeout();
    collect();
    await setTimeout(10);
    sizes.push(moduleBytes());
  }
  // Ten of them take over a megabyte.
  assert.ok(sizes[5]! - sizes[1]! < 500_000, sizes.join());
});

test('dispose frees at once, and leaves the bones as they are', async () => {
  const kept: unknown[] = [];
  const sizes: number[] = [];
  for (let i = 0; i < 40; i++) {
    const avatar = await load(DANCER, EXACT);
    const last = trace(avatar, 3).slice(-1);
    tasselOf(avatar).dispose();
    avatar.mixer.timeScale = 0;
    assert.equal(gap(trace(avatar, 1).slice(-1), last), 0);
    kept.push(avatar);
    sizes.push(moduleBytes());
  }
  assert.equal(sizes[39], sizes[1]);
});

test('an avatar goes on while others grow the memory', async () => {
  const [alone, crowded] = [await load(DANCER, EXACT), await load(DANCER, EXACT)];
  const expected = [trace(alone, 10), trace(alone, 10)].flat();
  const first = trace(crowded, 10);
  const before = moduleBytes();
  const others: unknown[] = [];
  while (moduleBytes() === before) others.push(await load(DANCER, {}));
  assert.equal(gap([first, trace(crowded, 10)].flat(), expected), 0);
});

test('a steady frame makes no garbage, in wind too', async () => {
  const { manager, joints, scene } = await load(DANCER, EXACT);
  const settings = joints.map((joint) => joint.settings);
  const litter: unknown[] = [];
  const run = (frames: number, litters: boolean): void => {
    for (let frame = 0; frame < frames; frame++) {
      // Whole numbers, since V8 may box a fraction on its way from here to a setter.
      scene.position.x = frame % 2;
      for (let i = 0; i < settings.length; i += 9) settings[i]!.gravityPower = frame % 3;
      manager.update(TICK);
      if (litters) litter[0] = { frame };
    }
  };
  const youngBytes = (): number =>
    getHeapSpaceStatistics().find((space) => space.space_name === 'new_space')!.space_used_size;
  const bytesForEachFrame = (litters: boolean): number => {
    collect();
    const before = youngBytes();
    run(2000, litters);
    return (youngBytes() - before) / 2000;
  };
  // Until V8 has optimised the code, on another thread, it boxes numbers.
  const tries: number[] = [];
  do {
    await setTimeout(50);
    tries.push(bytesForEachFrame(false));
  } while (tries.length < 40 && !(tries.at(-1)! >= 0 && tries.at(-1)! < 8));
  assert.ok(tries.length < 40, `${tries.join()} bytes a frame`);
  assert.ok(bytesForEachFrame(true) >= 16, 'the check sees garbage');
});
