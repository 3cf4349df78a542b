// A frame: poses and clips go in, and driven nodes and matrices come out.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Animation, builtInAvatar, builtInDance, clipDuration, findSheets, init, Rig, World } from 'tassel';
import { addHumanoidTwists, findSheetColliders, tPoseFromClip, type Avatar, type Vector3 } from 'tassel';
import * as files from 'tassel/files';
import { assertNear, distance, EXACT, ponytail, position, run, testdata, TICK, TIP, walk } from './world-support.js';

await Promise.all([init(), files.init()]);

const shown = (avatar: Avatar): Float32Array => avatar.copyPose(new Float32Array(10 * avatar.rig.nodeCount));

function assertDrivenIsShown(avatar: Avatar): void {
  const pose = shown(avatar);
  const expected = Array.from(avatar.drivenNodes).flatMap((node) => [...pose.subarray(10 * node, 10 * node + 10)]);
  assert.deepEqual([...avatar.driven], expected);
}

test('the dancer moves within half a millimetre of three-vrm', (context) => {
  const { description, clips } = files.load(testdata('synthetic/dancer.vrm'), 'dancer.vrm');
  const lines = testdata('measured/dancer_three_vrm.csv').toString().trim().split('\n').slice(1);
  const rows = lines.map((line) => line.split(',').map(Number));
  const world = new World(EXACT);
  const avatar = world.spawn(new Rig(description));
  avatar.setAnimation(clips[0]!);
  const errors: number[] = [];
  for (let frame = 0; frame <= 240; frame++) {
    avatar.setLayerTime(0, frame * TICK);
    world.step(frame === 0 ? 0 : TICK);
    const measured = rows.filter((row) => row[0] === frame);
    errors.push(...measured.map((row) => distance(position(avatar, row[1]!), row.slice(2))));
  }
  context.diagnostic(`the worst of ${errors.length} positions is ${1000 * Math.max(...errors)} mm off`);
  assert.equal(errors.length, rows.length);
  assert.ok(Math.max(...errors) < 0.0005);
});

test('a pose that is written moves as the clip that it came from', () => {
  const rig = new Rig(builtInAvatar());
  const world = new World(EXACT);
  const [player, source, copy] = [0, 1, 2].map(() => world.spawn(rig)) as [Avatar, Avatar, Avatar];
  const dance = new Animation(rig, builtInDance());
  const poser = new World(EXACT);
  const animated = poser.spawn(new Rig({ ...rig.description, springs: [] }));
  animated.setAnimation(builtInDance());
  player.setAnimation(dance);
  run(world, 60, (frame) => {
    [player, animated].forEach((avatar) => avatar.setLayerTime(0, frame * TICK));
    poser.step(TICK);
    animated.copyPose(copy.pose);
  });
  const tip = rig.description.nodes.findIndex((node) => node.name === 'Tail6');
  assertNear(position(copy, tip), position(player, tip), 1e-4);
  assert.ok(distance(position(source, tip), position(player, tip)) > 0.02);
  assert.deepEqual(dance.durations, [clipDuration(builtInDance())]);
});

test('arrays that were taken before the first step stay alive when memory grows', () => {
  const world = new World(EXACT);
  const avatar = world.spawn(new Rig(ponytail('spring')));
  const { pose, placement, driven, drivenNodes } = avatar;
  assert.deepEqual([...drivenNodes], [1, 2, 3]);
  assert.deepEqual(driven, pose.slice(10, 40));
  world.step(0);
  const large = new Rig(builtInAvatar());
  const ballast = Array.from({ length: 500 }, () => world.spawn(large));
  ballast.forEach((other) => other.despawn());
  pose[1] = 2;
  run(world, 10, () => (placement[0]! += 0.02));
  assert.ok(driven[5]! < -0.05, 'the hair trails behind');
  assertNear(position(avatar, 0), [0.2, 2, 0], 1e-6);
  assert.equal(avatar.driven, driven);
  assertDrivenIsShown(avatar);
});

test('an avatar whose arrays do not change falls asleep, and a write wakes it', () => {
  const world = new World();
  const avatar = world.spawn(new Rig(ponytail('spring')));
  const pose = avatar.pose;
  run(world, 60);
  assert.ok(avatar.isAsleep);
  assert.deepEqual([world.statistics.frame, world.statistics.awakeAvatars], [60, 0]);
  pose[0] = 0.1;
  run(world, 1);
  assert.ok(!avatar.isAsleep);
});

test('skinning matrices are the nodes in the space of the avatar, followed by those of the last frame', () => {
  const world = new World(EXACT);
  const avatar = world.spawn(new Rig(ponytail('spring')));
  assert.equal(avatar.skinningMatrices.length, 0);
  avatar.configure({ skinning: 'withPrevious' });
  const matrices = avatar.skinningMatrices;
  walk(world, 10);
  const last = matrices.slice(0, 60);
  walk(world, 1);
  const at = 12 * TIP;
  assertNear([matrices[at + 3]! + 0.22, matrices[at + 7]!, matrices[at + 11]!], position(avatar, TIP), 1e-5);
  assert.deepEqual(matrices.slice(60), last);
  assert.notDeepEqual(matrices.slice(0, 60), last);
});

test('an edit changes one avatar, and only the fields that it names', () => {
  const rig = new Rig(ponytail('physBone'));
  const world = new World(EXACT);
  const [edited, other] = [world.spawn(rig), world.spawn(rig)];
  edited.editPhysBone(0, { immobile: 1, options: { windResponse: 2 } });
  walk(world, 10);
  assertNear(position(edited, TIP), [0.2, 1.3, 0], 1e-4);
  assert.ok(position(other, TIP)[0] < 0.18);
  const original = rig.description.physBones[0]!;
  const options = { ...original.options, windResponse: 2 };
  assert.deepEqual(edited.editedPhysBone(0), { ...original, immobile: 1, options });
  assert.deepEqual(other.editedPhysBone(0), original);
});

test('springs, colliders and twists can be edited', () => {
  const description = builtInAvatar();
  const { nodes, humanoid } = description;
  const hand = nodes[humanoid.leftHand!]!;
  const half = hand.rest.translation.map((part) => part / 2) as Vector3;
  hand.rest.translation = half;
  hand.parent = nodes.push({ ...hand, name: 'forearm twist', rest: { ...hand.rest, translation: half } }) - 1;
  const avatar = new World().spawn(new Rig(addHumanoidTwists(description)));
  avatar.editSpring(1, { joints: avatar.editedSpring(1).joints.map((joint) => ({ ...joint, drag: 0.123 })) });
  avatar.editCollider(2, { shape: { kind: 'sphere', center: [0, 0, 0], radius: 0.3 } });
  avatar.editTwist(0, { dispersal: { kind: 'weighted', position: 0.25 } });
  assert.equal(avatar.editedSpring(1).joints[0]!.drag, 0.123);
  assert.deepEqual(avatar.editedCollider(2).shape, { kind: 'sphere', center: [0, 0, 0], radius: 0.3 });
  assert.deepEqual(avatar.editedTwist(0).dispersal, { kind: 'weighted', position: 0.25 });
});

for (const frames of [0, 5]) {
  test(`the driven nodes follow an edit that changes them, after ${frames} steps`, () => {
    const world = new World(EXACT);
    const avatar = world.spawn(new Rig(ponytail('physBone')));
    assert.equal(avatar.driven.length, 30);
    walk(world, frames);
    avatar.editPhysBone(0, { maxStretch: 1, stretchMotion: 1 });
    assert.deepEqual([...avatar.drivenNodes], [1, 2, 3, 4]);
    walk(world, 5);
    assertDrivenIsShown(avatar);
  });
}

test('weights fade chains, layers and playables', () => {
  const rig = new Rig(builtInAvatar());
  const world = new World(EXACT);
  const [resting, ...faded] = [0, 1, 2].map(() => world.spawn(rig)) as [Avatar, Avatar, Avatar];
  faded.forEach((avatar) => avatar.setAnimation([{ clip: builtInDance(), playable: 'action' }]));
  faded[0].setPlayableWeight('action', 1);
  faded[1].setPlayableWeight('action', 1);
  faded[1].setLayerWeight(0, 0);
  resting.setWeight(0);
  rig.chains.forEach((chain) => faded[1].setChainWeight(chain, 0));
  walk(world, 20);
  const change = (avatar: Avatar): number => Math.max(...shown(avatar).map((at, i) => Math.abs(at - avatar.pose[i]!)));
  assert.ok(change(resting) < 1e-6 && change(faded[1]) < 1e-6 && change(faded[0]) > 0.1);
  assert.deepEqual([resting.weight, faded[1].editedSpring(0).options.weight], [0, 0]);
});

test('teleports, cuts, carriers and resets move an avatar without a swing', () => {
  const world = new World(EXACT);
  const rig = new Rig(ponytail('spring'));
  const [moved, ...still] = [0, 1, 2, 3, 4].map(() => world.spawn(rig)) as [Avatar, ...Avatar[]];
  still[0]!.setCarrier({});
  run(world, 2);
  world.avatars.forEach((avatar) => (avatar.placement[0] = 1));
  still[0]!.setCarrier({ translation: [1, 0, 0] });
  still[1]!.teleport();
  still[2]!.cut();
  still[3]!.reset();
  run(world, 1);
  still.forEach((avatar) => assertNear(position(avatar, TIP), [1, 1.3, 0], 1e-4));
  assert.ok(position(moved, TIP)[0] < 0.9);
});

test('a swapped rig keeps the pose, and gets arrays of its own size', () => {
  const world = new World(EXACT);
  const short = ponytail('spring');
  const avatar = world.spawn(new Rig(short));
  walk(world, 10);
  avatar.pose[1] = 1.5;
  const long = new Rig({ ...short, nodes: [{ name: 'new' }, ...short.nodes!.slice(0, 1)], springs: [] });
  assert.equal(avatar.driven.length, 30);
  avatar.swapRig(long);
  assert.deepEqual([avatar.rig, avatar.pose.length, avatar.pose[11], avatar.driven.length], [long, 20, 1.5, 0]);
  walk(world, 1);
  assertNear(position(avatar, 1), [0.22, 1.5, 0], 1e-6);
});

test('a late pose is shown without a step', () => {
  const world = new World(EXACT);
  const avatar = world.spawn(new Rig(ponytail('spring')), {}, { skinning: 'current' });
  const matrices = avatar.skinningMatrices;
  world.showLatePoses([avatar]);
  run(world, 1);
  avatar.pose[0] = 0.5;
  world.showLatePoses([avatar]);
  assert.equal(matrices[12 * TIP + 3], 0.5);
});

test('a budget spends less on far avatars', () => {
  const world = new World();
  const rig = new Rig(builtInAvatar());
  const avatars = [1, 25, 100].map((x) => world.spawn(rig, { translation: [x, 0, 0] }));
  world.chooseDetail([0, 0, 0], { joints: 10_000 });
  assert.deepEqual(avatars[0]!.detail, { stride: 1, colliders: true, paused: false });
  assert.deepEqual(avatars[1]!.detail, { stride: 3, colliders: false, paused: false });
  assert.ok(avatars[2]!.detail.paused);
  const full = avatars[0]!.frameCost(60);
  avatars[0]!.setDetail({ stride: 4 });
  assert.ok(avatars[0]!.frameCost(60) < full);
});

test('wind is a setting that leaves the others alone', () => {
  const world = new World(EXACT);
  const avatar = world.spawn(new Rig(ponytail('spring')));
  world.configure({ wind: [1, 0, 0] });
  avatar.warmUp(120);
  run(world, 1);
  assert.ok(position(avatar, TIP)[0] > 0.1);
  assert.deepEqual(world.settings, { ...new World(EXACT).settings, wind: [1, 0, 0] });
});

test('a skirt is found as a sheet, whose links are drawn', () => {
  const { description, report } = findSheets(builtInAvatar());
  assert.equal(report.found.length, 1);
  const strands = (sheets: typeof description.sheets): number[] => sheets[0]!.strands.toSorted((a, b) => a - b);
  assert.deepEqual(strands(description.sheets), strands(builtInAvatar({ sheets: true }).sheets));
  const bare = { ...description, sheets: [{ strands: description.sheets[0]!.strands }] };
  assert.ok(findSheetColliders(bare, 0).description.sheets[0]!.colliders.length >= 2);
  const world = new World();
  const avatar = world.spawn(new Rig(description));
  world.step(0);
  const { positions, colors } = avatar.debugLines({ awakeColor: [1, 2, 3, 4] });
  assert.ok(positions.length > avatar.debugLines({ sheets: false }).positions.length);
  assert.equal(positions.length / 3, colors.length / 4);
  assert.ok(colors.includes(3));
});

test('a rig tells of its chains, joints and hands', () => {
  const rig = new Rig(ponytail('physBone'));
  assert.deepEqual(rig.chains, [{ kind: 'physBone', index: 0, name: 'Hair', nodes: [1, 2, 3] }]);
  assert.deepEqual([rig.chainOf(0), rig.chainOf(TIP)], [null, rig.chains[0]]);
  assert.deepEqual(rig.joints()[0], { node: 1, tail: [0, -0.1, 0] });
  assert.deepEqual([rig.nodeCount, rig.cost.joints, rig.warnings], [5, 3, []]);
  const humanoid = builtInAvatar();
  assert.equal(new Rig(humanoid).handColliders()[0]!.node, humanoid.humanoid.leftHand);
  assert.equal(tPoseFromClip(humanoid, builtInDance()).length, humanoid.nodes.length);
});
