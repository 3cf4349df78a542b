// Whatever people do to three-vrm's joints while it runs must do the same here, from the same frame on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { VRMSpringBoneCollider, VRMSpringBoneJoint, VRMSpringBoneManager } from '@pixiv/three-vrm';
import { VRMSpringBoneColliderShapePlane, VRMSpringBoneColliderShapeSphere } from '@pixiv/three-vrm';
import { init, type SpringSettings, TasselSpringBoneManager } from 'tassel/three-vrm';
import { AnimationMixer, Euler, Group, Object3D, Scene, Vector3 } from 'three';
import type { Act, Avatar } from './three-vrm-support.js';
import { CLOSE, compare, DANCER, EXACT, gap, keepLength, load, tasselOf, TICK, trace } from './three-vrm-support.js';

const at = (when: number, act: (avatar: Avatar) => void): Act => {
  return (avatar, frame) => {
    if (frame === when) act(avatar);
  };
};

const spheres = ({ manager }: Avatar): VRMSpringBoneColliderShapeSphere[] =>
  manager.colliders
    .map((collider) => collider.shape)
    .filter((shape) => shape instanceof VRMSpringBoneColliderShapeSphere);

function addCollider(parent: Object3D, shape: VRMSpringBoneCollider['shape']): VRMSpringBoneCollider {
  const collider = new VRMSpringBoneCollider(shape);
  parent.add(collider as unknown as Object3D);
  return collider;
}

const floor = (height: number): VRMSpringBoneColliderShapePlane =>
  new VRMSpringBoneColliderShapePlane({ offset: new Vector3(0, height, 0), normal: new Vector3(0, 1, 0) });

const wind = new Vector3();

const CHANGES: Record<string, Act> = {
  'wind that is written into the settings on every frame': ({ joints }, frame) => {
    for (const { settings } of joints) {
      settings.gravityDir.set(Math.sin(frame / 9), -1, 0).normalize();
      settings.gravityPower = 0.5 + 0.3 * Math.sin(frame / 5);
    }
  },
  'one vector that all joints share as their wind': ({ joints }, frame) => {
    wind.set(Math.sin(frame / 9), 0, 1);
    if (frame === 5)
      for (const { settings } of joints) Object.assign(settings, { gravityDir: wind, gravityPower: 0.5 });
  },
  'settings that are replaced, and then changed': ({ joints }, frame) => {
    if (frame === 5) for (const joint of joints) joint.settings = { ...joint.settings, dragForce: 0.7 };
    if (frame === 20) for (const joint of joints) joint.settings.stiffness *= 3;
  },
  "one joint's settings that others share": ({ joints }, frame) => {
    if (frame === 5) for (const joint of joints) joint.settings = joints[0]!.settings;
    if (frame === 20) joints[0]!.settings.stiffness = 4;
  },
  'a hit radius': at(10, ({ joints }) => joints.forEach((joint) => (joint.settings.hitRadius += 0.02))),
  "a collider's radius": at(10, (avatar) => spheres(avatar).forEach((shape) => (shape.radius += 0.03))),
  "a collider's offset": at(10, (avatar) => spheres(avatar).forEach((shape) => (shape.offset.z -= 0.04))),
  'a collider that is moved': ({ manager }, frame) => {
    if (frame > 10) for (const collider of manager.colliders) collider.position.z = -0.001 * frame;
  },
  'collider groups that are taken away': at(10, ({ joints }) => joints.forEach((joint) => (joint.colliderGroups = []))),
  'a collider that is put into a group': at(10, ({ manager, scene }) => {
    const collider = addCollider(scene, floor(0.7));
    for (const group of manager.colliderGroups) group.colliders.push(collider);
  }),
  'a moving collider outside the avatar': ({ joints, stage, scene }, frame) => {
    scene.position.x = 0.002 * frame;
    if (frame === 10) {
      const ball = addCollider(stage, new VRMSpringBoneColliderShapeSphere({ radius: 0.2 }));
      ball.name = 'ball';
      for (const groups of new Set(joints.map((joint) => joint.colliderGroups))) groups.push({ colliders: [ball] });
    }
    stage.getObjectByName('ball')?.position.set(0, 1.2, -0.6 + 0.005 * frame);
  },
  'a collider outside the avatar that pops in': ({ joints, stage }, frame) => {
    if (frame === 10) {
      const ball = addCollider(stage, new VRMSpringBoneColliderShapeSphere({ radius: 0.2 }));
      Object.assign(ball, { name: 'ball' }).position.set(0, 1.2, -0.3);
      for (const groups of new Set(joints.map((joint) => joint.colliderGroups))) groups.push({ colliders: [ball] });
    }
    stage.getObjectByName('ball')?.scale.setScalar(Math.min(1, 0.01 + 0.1 * (frame - 10)));
  },
  'a shape that is replaced': at(10, ({ manager }) => Object.assign(manager.colliders[0]!, { shape: floor(-0.1) })),
  'a scale that is taken as the rest': at(0, ({ manager, joints, stage }) => {
    joints[0]!.bone.parent!.scale.setScalar(1.3);
    stage.updateMatrixWorld(true);
    manager.setInitState();
  }),
  'a centre': ({ joints, scene }, frame) => {
    if (frame === 0) for (const joint of joints) joint.center = scene;
    scene.position.z = 0.02 * frame;
  },
  'a body whose matrices are written by hand': ({ joints }, frame) => {
    const head = joints[0]!.bone.parent!;
    head.matrixAutoUpdate = frame > 40;
    if (head.matrixAutoUpdate) return;
    head.matrix.makeRotationZ(0.01 * frame).setPosition(head.position);
  },
  'a reset': at(30, ({ manager, stage }) => {
    stage.updateMatrixWorld(true);
    manager.reset();
  }),
  'a new rest pose': at(0, ({ manager, joints }) => {
    for (const { bone } of joints) bone.rotation.x += 0.1;
    manager.setInitState();
  }),
  "one joint's new rest pose": at(0, ({ joints }) => {
    joints[0]!.bone.rotateZ(0.5).updateMatrix();
    joints[0]!.setInitState();
  }),
  'the deletion of the last joints': at(20, ({ manager, joints }) =>
    joints
      .filter(({ bone }) => !joints.some((joint) => joint.bone.parent === bone))
      .forEach((joint) => manager.deleteJoint(joint)),
  ),
  'a joint that is added': at(0, ({ manager, vrm }) => {
    const bone = (name: 'leftIndexProximal' | 'leftIndexIntermediate'): Object3D => vrm.humanoid.getRawBoneNode(name)!;
    const joint = new VRMSpringBoneJoint(bone('leftIndexProximal'), bone('leftIndexIntermediate'), { stiffness: 0.1 });
    keepLength(joint);
    manager.addJoint(joint);
    manager.setInitState();
  }),
};

for (const [name, act] of Object.entries(CHANGES)) {
  test(`${name} acts as in three-vrm`, async () => {
    const { error, effect } = await compare(DANCER, act);
    assert.ok(error < CLOSE, `it is ${error} m from three-vrm`);
    assert.ok(effect > 0.005, `it moved nothing by more than ${effect} m`);
  });
}

test('a manager that is made by hand moves as three-vrm does', async () => {
  await init();
  const strand = (manager: VRMSpringBoneManager): Avatar => {
    const stage = new Scene();
    const scene = new Group();
    const nodes = [new Object3D(), new Object3D(), new Object3D()];
    nodes.reduce<Object3D>((parent, node) => (parent.add(node.translateY(-0.1)), node), scene);
    stage.add(scene);
    const joints = nodes.map(
      (node, index) => new VRMSpringBoneJoint(node, nodes[index + 1] ?? null, { stiffness: 0.3 }),
    );
    joints.forEach(keepLength);
    joints.forEach((joint) => manager.addJoint(joint));
    manager.setInitState();
    return { stage, scene, nodes, joints, manager, mixer: new AnimationMixer(scene) } as Avatar;
  };
  const shake: Act = ({ scene, joints }, frame) => {
    scene.position.x = 0.2 * Math.sin(frame / 6);
    joints[0]!.settings.gravityPower = frame / 100;
  };
  const ours = trace(strand(new TasselSpringBoneManager(EXACT)), 60, shake);
  assert.ok(gap(ours, trace(strand(new VRMSpringBoneManager()), 60, shake)) < CLOSE);
  assert.ok(ours.some(([root, , tip]) => Math.abs(root!.x - tip!.x) > 0.02));
});

// three-vrm aims such a bone from where its head used to be, unless it is given a new rest pose.
test('a joint that is moved along its bone needs no new rest pose', async () => {
  const lengthen = ({ joints }: Avatar): void => void joints[1]!.bone.position.multiplyScalar(1.5);
  const theirs = await load(DANCER, null);
  lengthen(theirs);
  theirs.manager.setInitState();
  const ours = trace(await load(DANCER, EXACT), 60, at(0, lengthen));
  assert.ok(gap(ours, trace(theirs, 60)) < CLOSE);
  assert.ok(gap(ours, trace(await load(DANCER, EXACT), 60)) > 0.01);
});

test('a bone whose matrix is taken over while it runs is soon followed', async () => {
  const tilt: Act = ({ joints }, frame) => {
    const head = joints[0]!.bone.parent!;
    head.matrixAutoUpdate = frame < 10;
    if (frame >= 10) head.matrix.makeRotationZ(1).setPosition(head.position);
  };
  const ours = trace(await load(DANCER, EXACT), 400, tilt);
  assert.ok(gap(ours.slice(-1), trace(await load(DANCER, null), 400, tilt).slice(-1)) < CLOSE);
});

test('the rest of a chain stays where it is when its first joint is deleted', async () => {
  const avatar = await load(DANCER, EXACT);
  avatar.mixer.stopAllAction();
  for (const { settings } of avatar.joints) Object.assign(settings, { gravityPower: 1 }).gravityDir.set(1, 0, 0);
  const frames = trace(
    avatar,
    305,
    at(301, ({ manager, joints }) => manager.deleteJoint(joints[0]!)),
  );
  assert.ok(gap([frames[0]!], [frames[300]!]) > 0.05);
  for (const frame of frames.slice(301))
    assert.ok(gap([frame], [frames[300]!]) < CLOSE, `${gap([frame], [frames[300]!])} m`);
});

test('the renderer sees the chains move in a tree whose matrices are all written by hand', async () => {
  const { stage, manager, joints, scene } = await load(DANCER, EXACT);
  stage.updateMatrixWorld();
  stage.traverse((object) => (object.matrixAutoUpdate = false));
  for (const { settings } of joints) Object.assign(settings, { gravityPower: 1 }).gravityDir.set(1, 0, 0);
  for (let frame = 0; frame < 10; frame++) manager.update(TICK);
  joints[0]!.bone.getWorldPosition(new Vector3());
  stage.updateMatrixWorld();
  const drawn = joints.map(({ bone }) => bone.matrixWorld.clone());
  scene.updateMatrixWorld(true);
  assert.deepEqual(
    drawn,
    joints.map(({ bone }) => bone.matrixWorld),
  );
});

test('a chain that is hung from another bone follows that one', async () => {
  const avatar = await load(DANCER, EXACT);
  const rehang = at(0, ({ joints, vrm }) => vrm.humanoid.getRawBoneNode('leftHand')!.add(joints[0]!.bone));
  assert.ok(gap(trace(avatar, 60, rehang), trace(await load(DANCER, null), 60, rehang)) < CLOSE);
});

test("after an update, a bone's quaternion, angles and matrix agree", async () => {
  const { manager, joints, mixer } = await load(DANCER, {});
  for (let frame = 0; frame < 20; frame++) {
    mixer.update(TICK);
    manager.update(TICK);
    for (const { bone } of joints) {
      assert.deepEqual(bone.rotation.toArray(), new Euler().setFromQuaternion(bone.quaternion).toArray());
      const composed = bone.matrix.clone().compose(bone.position, bone.quaternion, bone.scale);
      assert.ok(composed.elements.every((number, index) => Math.abs(number - bone.matrix.elements[index]!) < 1e-6));
    }
  }
  assert.ok(joints.some(({ bone }) => Math.abs(bone.rotation.z) > 0.1));
});

test('a sleeper wakes when its settings change, and the wind can be set', async () => {
  const changes: ((avatar: Avatar) => void)[] = [
    ({ joints }) =>
      joints.forEach(({ settings }) => Object.assign(settings, { gravityPower: 1 }).gravityDir.set(1, 0, 0)),
    (avatar) => tasselOf(avatar).configure({ wind: [1, 0, 0] }),
  ];
  for (const change of changes) {
    const avatar = await load(DANCER, {});
    avatar.mixer.stopAllAction();
    const frames = trace(avatar, 330, at(300, change));
    assert.equal(gap([frames[290]!], [frames[299]!]), 0);
    assert.ok(gap([frames[299]!], [frames[330]!]) > 0.05);
  }
});

test('every setting reaches the solver', async () => {
  const others = {
    ...{ tickRate: 30, substeps: 2, maxCatchUp: 1, smoothing: 'extrapolate', teleportDistance: 0.1, teleport: 'reset' },
    ...{ wind: [0, 0, 1], gustStrength: 2, gustFrequency: 3, gustSeed: 9, contactCorrection: 0.3, contactSlop: 0.02 },
    ...{ maxContactPush: 0.001, contactPasses: 4 },
  } as const;
  const stirred: Partial<SpringSettings> = { wind: [0.2, 0, 0], gustStrength: 1 };
  const run = async (settings: object, isStill = false): Promise<string> => {
    const { manager, mixer, scene, joints } = await load(DANCER, {
      settings: { ...(isStill ? {} : stirred), ...settings },
    });
    for (let frame = 0; frame < 60; frame++) {
      if (!isStill) mixer.update(0.04);
      if (!isStill) scene.position.x += frame === 55 ? 4 : frame === 50 ? 0.5 : 0;
      manager.update(0.04);
    }
    return JSON.stringify(joints.map(({ bone }) => bone.quaternion));
  };
  const results = [await run({})];
  for (const [name, value] of Object.entries(others)) results.push(await run({ [name]: value }));
  for (const settings of [{}, { sleep: false }, { sleepSpeed: 1e-9 }, { sleepTime: 0 }]) {
    results.push(await run(settings, true));
  }
  // An avatar that never sleeps is the same for either reason.
  assert.ok(new Set(results).size >= results.length - 1, `${new Set(results).size} of ${results.length} differ`);
  assert.equal(results.at(-3), results.at(-2));
});
