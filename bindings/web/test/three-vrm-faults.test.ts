// A number that no solver could run is reported once, by its place, and the avatar goes on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { VRMSpringBoneCollider, VRMSpringBoneColliderShapeSphere } from '@pixiv/three-vrm';
import { type Avatar, CLOSE, DANCER, editedGlb, EXACT, gap, load, tasselOf, trace } from './three-vrm-support.js';

const STIFFNESSES: Record<string, (avatar: Avatar, stiffness: number) => void> = {
  'in place': ({ joints }, stiffness) => (joints[1]!.settings.stiffness = stiffness),
  'in new settings': ({ joints }, stiffness) => (joints[1]!.settings = { ...joints[1]!.settings, stiffness }),
};

for (const [name, set] of Object.entries(STIFFNESSES)) {
  test(`a NaN ${name} throws once and counts as 0, through a reset and a new rig`, async () => {
    const run = async (stiffness: number): Promise<ReturnType<typeof trace>> =>
      trace(await load(DANCER, EXACT), 40, (avatar, frame) => {
        const { manager, joints } = avatar;
        if (frame === 10) set(avatar, stiffness);
        if (frame === 10 && Number.isNaN(stiffness))
          assert.throws(() => manager.update(0), /"fringe0_1": its stiffness/);
        if (frame === 20) manager.reset();
        if (frame === 30) manager.deleteJoint(joints.at(-1)!);
      });
    assert.equal(gap(await run(NaN), await run(0)), 0);
  });
}

test('a collider whose place is not known at first does no lasting harm', async () => {
  const ball = new VRMSpringBoneCollider(new VRMSpringBoneColliderShapeSphere({ radius: 0.1 }));
  const frames = trace(await load(DANCER, EXACT), 200, ({ joints }, frame) => {
    if (frame === 5) joints[0]!.colliderGroups.push({ colliders: [ball] });
    ball.position.x = frame === 5 ? NaN : 10;
  });
  assert.ok(gap(frames.slice(-1), trace(await load(DANCER, EXACT), 200).slice(-1)) < 0.01);
});

interface Json {
  nodes: { rotation?: number[] }[];
  extensions: { VRMC_springBone: { colliders: object[]; springs: { joints: { node: number }[] }[] } };
}

test('a file with a plane that has no normal and a quaternion of zeros loads, as in three-vrm', async (context) => {
  context.mock.method(console, 'warn', () => undefined);
  const odd = (rotation: number[]): ArrayBuffer =>
    editedGlb(DANCER, ({ nodes, extensions: { VRMC_springBone: springs } }: Json) => {
      const plane = { specVersion: '1.0', shape: { plane: { normal: [0, 0, 0] } } };
      Object.assign(springs.colliders[0]!, { extensions: { VRMC_springBone_extended_collider: plane } });
      nodes[springs.springs[0]!.joints[0]!.node]!.rotation = rotation;
    });
  const avatar = await load(odd([0, 0, 0, 0]), EXACT);
  assert.match(tasselOf(avatar).warnings.join(), /collider on ".+": its normal is zero/);
  assert.ok(gap(trace(avatar, 60), trace(await load(odd([0, 0, 0, 1]), null), 60)) < CLOSE);
});
