// A wrong call throws an error that says what is wrong, and changes nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Animation, builtInAvatar, builtInDance, Checkpoint, init, Rig, World } from 'tassel';
import { load } from 'tassel/files';
import { EXACT, ponytail, run, TIP, walk } from './world-support.js';

/** What TypeScript would refuse, and JavaScript passes. */
const wrong = (value: unknown): never => value as never;

test('calls before init say so', async () => {
  for (const call of [() => new World(), () => new Rig({}), () => new Checkpoint(), builtInAvatar, builtInDance]) {
    assert.throws(call, /tassel: call `await init\(\)` first/);
  }
  assert.throws(() => load(new Uint8Array(), 'a.vrm'), /tassel\/files: call `await init\(\)` first/);
  await init();
});

test('a damaged description is refused with the path to its fault', () => {
  const nodes = [{}];
  const cycle: Record<string, unknown> = {};
  cycle['nodes'] = [cycle];
  const cases: [unknown, RegExp][] = [
    [undefined, /^description: expected an object, not undefined$/],
    [{ springs: [{}, {}, { joints: [{ node: 0, drag: '1' }] }] }, /^springs\[2]\.joints\[0]\.drag: expected a number/],
    [{ springs: [{ joints: [{ node: 0, dragForce: 1 }] }] }, /^springs\[0]\.joints\[0]\.dragForce: unknown key.*drag,/],
    [{ springs: [{ joints: [{}] }] }, /^springs\[0]\.joints\[0]\.node: it is required$/],
    [{ nodes: [{ parent: -1 }] }, /^nodes\[0]\.parent: expected a whole number/],
    [{ nodes: [{ parent: 0.5 }] }, /^nodes\[0]\.parent: expected a whole number/],
    [{ nodes: [{ rest: { scale: [1, 1] } }] }, /^nodes\[0]\.rest\.scale: expected 3 items, not 2$/],
    [{ nodes: [{ rest: { scale: [1, NaN, 1] } }] }, /^nodes\[0]\.rest\.scale\[1]: expected a number, not NaN$/],
    [{ nodes: new Array(2 ** 31) }, /^nodes\[0]: expected an object/],
    [{ colliders: [{ node: 0, shape: { kind: 'box' } }] }, /^colliders\[0]\.shape\.kind: expected one of sphere/],
    [{ colliders: [{ node: 0, shape: { kind: 'sphere', radius: 1 } }] }, /^colliders\[0]\.shape\.center: expected/],
    [{ physBones: [{ root: 0, limitType: 'cone' }] }, /^physBones\[0]\.limitType: expected one of none, angle/],
    [{ humanoid: { tail: 0 } }, /^humanoid\.tail: VRM 1.0 has no such/],
    [cycle, /^nodes\[0]\.nodes: unknown key/],
    [{ nodes, physBones: [{ root: 7 }] }, /PhysBone 0.*7/],
    [{ nodes: [{ parent: 0 }] }, /node 0/],
    [{ nodes, physBones: [{ root: 0, pull: 1e300 }] }, /PhysBone 0.*finite/],
  ];
  for (const [description, message] of cases) {
    assert.throws(() => new Rig(wrong(description)), { name: 'Error', message });
  }
});

test('wrong calls leave the motion as it is without them', () => {
  const rig = new Rig(ponytail('physBone'));
  const [world, untouched] = [new World(EXACT), new World(EXACT)];
  const [avatar, twin] = [world.spawn(rig), untouched.spawn(rig)];
  const gone = world.spawn(rig);
  const grab = gone.grab(TIP, [0, 0, 0])!;
  gone.despawn();
  const collider = world.addCollider({ shape: { kind: 'plane', point: [0, 0, 0], normal: [0, 1, 0] } });
  const removed = world.addCollider({ shape: { kind: 'sphere', center: [0, 0, 0], radius: 1 } });
  removed.remove();
  const disposed = new Rig({});
  disposed.dispose();
  const track = { node: 0, property: 'scale', times: Float32Array.of(0), values: Float32Array.of(1, 1, 1) } as const;
  const throwing = {
    get pull(): number {
      world.step(1);
      return 1;
    },
  };
  assert.throws(() => avatar.copyPose(new Float32Array(50)), /step the world/);
  [world, untouched].forEach((each) => walk(each, 5));

  const cases: [() => unknown, RegExp][] = [
    [() => world.step(NaN), /^seconds: expected a finite number, not NaN$/],
    [() => world.step(wrong(undefined)), /^seconds:/],
    [() => world.configure({ wind: [9, 0, 0], tickRate: 0 }), /^tickRate: 0 is outside the range 1 to 1000$/],
    [() => world.configure(wrong({ wind: [9, 0, 0], tick_rate: 1 })), /^tick_rate: unknown key/],
    [() => world.spawn(wrong({})), /^rig: expected a Rig/],
    [() => world.spawn(disposed), /^the rig has been disposed of$/],
    [() => world.spawn(rig, [1, 2, 3]), /^placement: expected 10 numbers, not 3$/],
    [() => world.spawn(rig, wrong({ position: [1, 2, 3] })), /^placement: expected translation.*"position"/],
    [() => world.spawn(rig, wrong({ x: 1, y: 2, z: 3, length: () => 1 })), /^placement: expected 10 numbers/],
    [() => world.spawn(rig, { rotation: [0, 0, 0, 0] }), /^placement:/],
    [() => world.spawn(rig, {}, { priority: -1 }), /^priority:/],
    [() => world.grabNearest([0, NaN, 0], 1), /^point: expected finite numbers/],
    [() => world.grabNearest({ avatar: twin, hand: 'left' }, 1), /^grabber.avatar: expected an avatar of the same/],
    [() => world.grabNearest({ avatar, hand: 'left' }, 1), /hand/],
    [() => world.showLatePoses([twin]), /^avatars\[0]: expected an avatar of this world/],
    [() => world.chooseDetail([0, 0, 0], wrong({})), /^joints: it is required$/],
    [() => world.restore(wrong('text')), /^snapshot: expected an ArrayBuffer/],
    [() => world.restoreCheckpoint(new Checkpoint()), /checkpoint/],
    [() => avatar.editPhysBone(0, { gravity: 1, pull: wrong('much') }), /^pull: expected a number, not "much"$/],
    [() => avatar.editPhysBone(0, { gravity: 1, root: 2 }), /root/],
    [() => avatar.editPhysBone(0, throwing), /^pull: reading it threw an exception$/],
    [() => avatar.editPhysBone(-1, {}), /^physBone: expected a whole number from 0, not -1$/],
    [() => avatar.editPhysBone(0.5, {}), /^physBone: expected a whole number/],
    [() => avatar.editPhysBone(2 ** 32, {}), /^physBone: expected a whole number/],
    [() => avatar.editSpring(0, {}), /spring/],
    [() => avatar.nodeMatrix(5), /node/],
    [() => avatar.copyPose(new Float32Array(49)), /^out: expected 50 numbers, not 49$/],
    [() => avatar.setLayerTime(0, 1), /layer/],
    [() => avatar.setWeight(2), /weight/],
    [() => avatar.setChainWeight({ kind: 'spring', index: 0 }, 1), /spring/],
    [() => avatar.setPlayableWeight(wrong('face'), 1), /^playable: expected one of base/],
    [() => avatar.setDetail({ stride: 9 }), /^stride:/],
    [
      () => avatar.setAnimation({ skeleton: {}, tracks: [track] }),
      /^layers\[0]\.clip\.tracks\[0]\.values: expected four/,
    ],
    [() => avatar.setAnimation(new Animation(new Rig(builtInAvatar()), builtInDance())), /another rig/],
    [() => avatar.teleport({ translation: [5, 0, 0] }, wrong('drop')), /^chains: expected one of keep, reset/],
    [() => avatar.grab(0, [0, 0, 0]), /swing/],
    [() => gone.reset(), /^the avatar is no longer in its world$/],
    [() => gone.despawn(), /^the avatar is no longer in its world$/],
    [() => grab.move(0, 0, 0), /stale id: the grab/],
    [() => removed.move({}), /stale id: the collider/],
    [() => collider.edit({ inside: true, enabled: wrong(1) }), /^enabled: expected true or false, not 1$/],
  ];
  for (const [call, message] of cases) assert.throws(call, { name: 'Error', message }, String(call));

  [world, untouched].forEach((each) => walk(each, 5));
  assert.deepEqual([avatar.placement, avatar.driven], [twin.placement, twin.driven]);
  assert.equal(world.avatars.length, 1);
});

test('a pose that is not finite is an event, and such a placement an error', () => {
  const world = new World();
  const avatar = world.spawn(new Rig(ponytail('spring')));
  walk(world, 3);
  avatar.pose[20] = NaN;
  walk(world, 1);
  assert.deepEqual(world.events, [{ kind: 'poseRefused', avatar: avatar.id, node: 2 }]);
  assert.ok(avatar.driven.every(Number.isFinite));
  avatar.pose[20] = 0;
  avatar.placement[0] = Infinity;
  assert.throws(() => run(world, 1), new RegExp(`avatar ${avatar.id}: placement:`));
  avatar.placement[0] = 0;
  run(world, 1);
  assert.deepEqual(world.events, []);
});

test('all that was in a disposed world says so', () => {
  const world = new World();
  const avatar = world.spawn(new Rig(ponytail('spring')));
  const grab = avatar.grab(TIP, [0, 0, 0])!;
  world.dispose();
  world.dispose();
  for (const call of [() => world.step(0), () => avatar.setWeight(1), () => grab.move(0, 0, 0), () => world.events]) {
    assert.throws(call, /the world has been disposed of/);
  }
  assert.ok(!grab.isHeld);
});
