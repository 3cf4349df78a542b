// The drop-in on whole files, as loaders and clips use it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { VRMSpringBoneJoint, VRMSpringBoneManager, VRMUtils } from '@pixiv/three-vrm';
import { createVRMAnimationClip, type VRMAnimation, VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import * as tassel from 'tassel';
import * as files from 'tassel/files';
import { TasselSpringBoneManager } from 'tassel/three-vrm';
import { Group, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import type { Act } from './three-vrm-support.js';
import { fromCorpus } from './corpus.js';
import { bytesOf, CLOSE, compare, DANCER, editedGlb, EXACT, gap, load, sway } from './three-vrm-support.js';
import { tasselOf, testdata, TICK, trace } from './three-vrm-support.js';

const [GODETTE, needsGodette] = fromCorpus('vrm/godette_v0.vrm');
const [VRMA, needsVrma] = fromCorpus('clips/homunculus_grabbed.vrma');

interface SpringJson {
  extensions: { VRMC_springBone: { springs: { center?: number; joints: Record<string, unknown>[] }[] } };
}

test('the dancer moves as three-vrm was measured to', async () => {
  const frames = trace(await load(DANCER, EXACT), 240);
  const rows = readFileSync(testdata('measured/dancer_three_vrm.csv'), 'utf8').trim().split('\n').slice(1);
  const errors = rows.map((row) => {
    const [frame, node, ...position] = row.split(',').map(Number);
    return frames[frame!]![node!]!.distanceTo(new Vector3().fromArray(position));
  });
  assert.ok(errors.length > 1000 && Math.max(...errors) < CLOSE, `${Math.max(...errors)} m`);
});

test("the manager and its joints are three-vrm's own classes", async () => {
  const { vrm, manager, joints } = await load(DANCER, {});
  const theirs = (await load(DANCER, null)).manager;
  assert.equal(vrm.springBoneManager, manager);
  assert.ok(manager instanceof TasselSpringBoneManager && manager instanceof VRMSpringBoneManager);
  assert.ok(joints.every((joint) => joint instanceof VRMSpringBoneJoint));
  // The solver writes its results over a joint's quaternion and matrix, so those have its precision.
  const inSinglePrecision = (_: string, value: unknown): unknown =>
    typeof value === 'number' ? Math.fround(value) : value;
  const contents = ({ joints, colliders, colliderGroups }: VRMSpringBoneManager): string =>
    JSON.stringify(
      [
        [...joints].map(({ bone, settings }) => [
          bone.name,
          bone.position,
          bone.quaternion,
          bone.matrix,
          { ...settings },
        ]),
        colliders.map((collider) => collider.shape),
        colliderGroups.map((group) => group.name),
      ],
      inSinglePrecision,
    );
  assert.equal(contents(manager), contents(theirs));
});

test('a VRM 0.x that is turned round and has its skeletons combined moves as in three-vrm', needsGodette, async () => {
  const act: Act = (avatar, frame) => {
    if (frame === 0) VRMUtils.rotateVRM0(avatar.vrm);
    if (frame === 0) VRMUtils.combineSkeletons(avatar.scene);
    sway(avatar, frame);
  };
  const { error } = await compare(GODETTE, act, { frames: 180 });
  assert.ok(error < CLOSE, `${error} m`);
  const rigid = await load(GODETTE, EXACT);
  rigid.joints.forEach((joint) => rigid.manager.deleteJoint(joint));
  assert.ok(gap(trace(rigid, 60, act), trace(await load(GODETTE, EXACT), 60, act)) > 0.02, 'her hair swings');
});

test('a VRMA clip moves it as in three-vrm', { skip: needsGodette.skip || needsVrma.skip }, async () => {
  const loader = new GLTFLoader().register((parser) => new VRMAnimationLoaderPlugin(parser));
  const { vrmAnimations } = (await loader.parseAsync(bytesOf(VRMA), '')).userData as { vrmAnimations: VRMAnimation[] };
  const { error, effect } = await compare(GODETTE, ({ vrm, mixer }, frame) => {
    if (frame === 0) mixer.clipAction(createVRMAnimationClip(vrmAnimations[0]!, vrm)).play();
    if (frame === 0) mixer.update(0);
    vrm.humanoid.update();
  });
  assert.ok(error < CLOSE && effect > 0.05, `${error} m, of ${effect} m`);
});

test('a scaled, turned or mirrored avatar swings through the same angles', async () => {
  const plain = trace(await load(DANCER, EXACT), 60);
  for (const scale of [0.01, 10, -2]) {
    const avatar = await load(DANCER, EXACT);
    const holder = new Group().add(avatar.scene);
    holder.scale.set(scale, Math.abs(scale), Math.abs(scale));
    holder.rotation.y = 1;
    holder.position.set(3, 1, -2);
    avatar.stage.add(holder);
    const local = trace(avatar, 60).map((nodes) => nodes.map((at) => holder.worldToLocal(at)));
    assert.ok(gap(local, plain) < CLOSE, `${gap(local, plain)} m at a scale of ${scale}`);
  }
});

test("a giant's walk is no teleport", async () => {
  const walk = async (scale: number): Promise<Vector3[][]> => {
    const frames = trace(await load(DANCER, EXACT), 40, ({ scene }, frame) => {
      scene.scale.setScalar(scale);
      scene.position.z = 2 * scale * frame * TICK;
    });
    return frames.map((nodes) => nodes.map((at) => at.divideScalar(scale)));
  };
  assert.ok(gap(await walk(100), await walk(1)) < CLOSE);
});

test('in world units, a scaled avatar moves as in three-vrm', async () => {
  const grow: Act = ({ scene }) => scene.scale.setScalar(2);
  const { error } = await compare(DANCER, grow, { options: { ...EXACT, units: 'world' } });
  assert.ok(error < CLOSE, `${error} m`);
  assert.ok((await compare(DANCER, grow)).error > 0.02);
});

test('an avatar that was hidden by a scale of zero swings again', async () => {
  const avatar = await load(DANCER, EXACT);
  const shown = trace(avatar, 200, ({ scene }, frame) => scene.scale.setScalar(frame > 5 && frame < 10 ? 0 : 1));
  assert.ok(gap(shown.slice(-1), trace(await load(DANCER, EXACT), 200).slice(-1)) < 0.01);
});

test("a file's centres act as in three-vrm", async () => {
  const centred = editedGlb(DANCER, (json: SpringJson) => {
    for (const spring of json.extensions.VRMC_springBone.springs) spring.center = 1;
  });
  const ours = trace(await load(centred, EXACT), 60);
  assert.ok(gap(ours, trace(await load(centred, null), 60)) < CLOSE);
  assert.ok(gap(ours, trace(await load(DANCER, EXACT), 60)) > 0.02);
});

/** Every node's local rotation after a second of the file's clip, in a `World`. */
async function rotationsInWorld(path: string, hasSheets: boolean): Promise<number[][]> {
  await Promise.all([tassel.init(), files.init()]);
  const { description, clips } = files.load(readFileSync(path), path);
  const world = new tassel.World(EXACT.settings);
  const avatar = world.spawn(new tassel.Rig(hasSheets ? tassel.findSheets(description).description : description));
  avatar.setAnimation(clips[0]!);
  for (let frame = 0; frame <= 60; frame++) {
    avatar.setLayerTime(0, frame * TICK);
    world.step(frame === 0 ? 0 : TICK);
  }
  const pose = new Float32Array(10 * description.nodes.length);
  avatar.copyPose(pose);
  return description.nodes.map((_, node) => [...pose.subarray(10 * node + 3, 10 * node + 7)]);
}

for (const [name, path, findSheets] of [
  ["a file's limits", testdata('synthetic/dancer_limits.vrm'), false],
  ['sheets', DANCER, true],
] as const) {
  test(`${name} act as they do when tassel reads the file`, async () => {
    const avatar = await load(path, { ...EXACT, findSheets });
    const frames = trace(avatar, 60);
    const expected = await rotationsInWorld(path, findSheets);
    const angles = avatar.nodes.map(({ quaternion }, node) => {
      return quaternion.clone().normalize().angleTo(quaternion.clone().fromArray(expected[node]!).normalize());
    });
    assert.ok(Math.max(...angles) < 0.002, `${Math.max(...angles)} radians`);
    assert.ok(gap(frames, trace(await load(DANCER, EXACT), 60)) > 0.01);
  });
}

test('what is left out of a file gets a warning that names its place', async (context) => {
  const warn = context.mock.method(console, 'warn', () => undefined);
  const odd = editedGlb(DANCER, (json: SpringJson) => {
    json.extensions.VRMC_springBone.springs[2]!.joints[1]!['extensions'] = { VRMC_springBone_limit: { limit: {} } };
  });
  const { warnings } = tasselOf(await load(odd, {}));
  assert.match(warnings.join(), /springs\[2\]\.joints\[1\]: its limit is not a cone/);
  assert.match(String(warn.mock.calls[0]?.arguments[0]), /^tassel: .*springs\[2\]/);
});

test('a file without springs has no manager, as in three-vrm', async () => {
  const { manager } = await load(testdata('faults/skeleton.glb'), {});
  assert.equal(manager, null);
});

test('a wrong option is refused by name', async () => {
  const refusals = [
    [{ settings: { smothing: 'none' } }, /settings\.smothing: there is no such setting/],
    [{ settings: { smoothing: 'off' } }, /settings\.smoothing: expected one of none, interpolate, extrapolate/],
    [{ settings: { substeps: 1.5 } }, /settings\.substeps: expected a whole number/],
    [{ settings: { tickRate: 0 } }, /tick_rate/],
    [{ units: 'feet' }, /units: expected model or world/],
  ] as const;
  for (const [options, message] of refusals) await assert.rejects(load(DANCER, options as never), message);
});
