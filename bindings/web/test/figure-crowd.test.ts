// The playground's two groups of dancers.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { builtInAvatar, builtInDance, init } from 'tassel';
import { exportVrm, init as initFiles, load } from 'tassel/files';
import { TasselSpringBoneManager } from 'tassel/three-vrm';
import { VRMSpringBoneManager } from '@pixiv/three-vrm';
import { type Object3D, SkeletonHelper, SkinnedMesh, Vector3 } from 'three';
import { RecentCost } from '../playground/src/crowd/cost.js';
import { Crowd } from '../playground/src/crowd/index.js';
import { packGlb } from '../playground/src/figure/container.js';
import { builtInFigure } from '../playground/src/figure/index.js';
import { triangle } from './playground-models.js';

// Node has no canvas for the signs to be drawn on.
class BlankCanvas {
  getContext(): object {
    return new Proxy({}, { get: () => () => undefined });
  }
}
Object.assign(globalThis, { OffscreenCanvas: BlankCanvas });

await Promise.all([init(), initFiles()]);
const avatar = builtInAvatar();
const figure = await builtInFigure(avatar);
const { nodes } = load(figure, 'figure.glb').description;
const dancing = exportVrm(figure, 'figure.glb', { ...avatar, nodes }, { clip: builtInDance() }).bytes;

function play(crowd: Crowd, frames: number): void {
  for (let frame = 0; frame < frames; frame++) crowd.update(1 / 60);
  crowd.object.updateMatrixWorld();
}

/** Each dancer's copy of a node, on one side. */
function copiesOf(crowd: Crowd, side: string, name: string): Object3D[] {
  const node = avatar.nodes.findIndex((candidate) => candidate.name === name);
  return crowd.object.getObjectByName(side)!.getObjectsByProperty('name', `node-${node}`);
}

function meshesOf(crowd: Crowd): SkinnedMesh[] {
  return crowd.object
    .getObjectsByProperty('type', 'SkinnedMesh')
    .filter((mesh): mesh is SkinnedMesh => mesh instanceof SkinnedMesh);
}

test('the sides dance in step on either hand, each dancer at its own phase and with its springs swinging', async () => {
  const shares: number[] = [];
  const crowd = await Crowd.create(dancing, 4, (share) => shares.push(share));
  play(crowd, 30);
  assert.deepEqual(shares, [0.25, 0.5, 0.75, 1]);
  assert.equal(crowd.joints, 4 * avatar.springs.reduce((sum, { joints }) => sum + joints.length - 1, 0));

  const turns = (side: string): string[] =>
    copiesOf(crowd, side, 'head').map((head) => String(head.quaternion.toArray()));
  assert.deepEqual(turns('tassel'), turns('three-vrm'));
  assert.equal(new Set(turns('tassel')).size, 4);
  for (const [side, sign] of [
    ['tassel', -1],
    ['three-vrm', 1],
  ] as const) {
    for (const tail of copiesOf(crowd, side, 'Tail1')) {
      const place = tail.getWorldPosition(new Vector3());
      assert.equal(Math.sign(place.x), sign);
      assert.ok(crowd.bounds.containsPoint(place));
      assert.ok(Math.abs(tail.quaternion.w) < 0.99999, `a tail of ${side} is still`);
    }
  }
  crowd.dispose();
});

test("each side's cost is the time in its own managers, and the sides take turns to go first", async (t) => {
  const crowd = await Crowd.create(dancing, 2);
  let clock = 0;
  let order = '';
  const taking = (milliseconds: number, mark: string) => (): void => {
    clock += milliseconds;
    order += mark;
  };
  t.mock.method(performance, 'now', () => clock);
  t.mock.method(TasselSpringBoneManager.prototype, 'update', taking(1, 't'));
  t.mock.method(VRMSpringBoneManager.prototype, 'update', taking(7, 'v'));
  play(crowd, 2);
  crowd.update(0);
  assert.deepEqual(crowd.costs, { tassel: 2, threeVrm: 14 });
  assert.equal(order, 'vvttttvv');
  crowd.dispose();
});

test('a cost counts the frames that a coarse clock misses, and neither a pause nor the distant past', () => {
  const cost = new RecentCost();
  for (let frame = 0; frame < 500; frame++) cost.add(9);
  for (let frame = 0; frame < 200; frame++) cost.add(frame === 190 ? 300 : Number(frame % 5 === 0));
  assert.equal(cost.milliseconds, 0.2);
});

test('the dancers share one geometry and material, and each bends it with its own bones', async () => {
  const crowd = await Crowd.create(dancing, 3);
  play(crowd, 5);
  const meshes = meshesOf(crowd);
  assert.equal(meshes.length, 6);
  assert.equal(new Set(meshes.flatMap(({ geometry, material }) => [geometry, material])).size, 2);
  const heads = ['tassel', 'three-vrm'].flatMap((side) => copiesOf(crowd, side, 'head'));
  for (const [index, mesh] of meshes.entries()) {
    mesh.computeBoundingBox();
    const box = mesh.boundingBox!.clone().applyMatrix4(mesh.matrixWorld);
    assert.ok(box.containsPoint(heads[index]!.getWorldPosition(new Vector3())));
    assert.ok(box.getSize(new Vector3()).length() < 2.6);
  }
  crowd.dispose();
});

test('disposing frees the solvers, the skeletons and the geometry', async (t) => {
  const crowd = await Crowd.create(dancing, 2);
  const meshes = meshesOf(crowd);
  const solvers = t.mock.method(TasselSpringBoneManager.prototype, 'dispose');
  const others = [meshes[0]!.geometry, ...meshes.map(({ skeleton }) => skeleton)].map((part) =>
    t.mock.method(part, 'dispose'),
  );
  crowd.dispose();
  assert.equal(solvers.mock.callCount(), 2);
  assert.deepEqual(
    others.map(({ mock }) => mock.callCount()),
    [1, 1, 1, 1, 1],
  );
});

test('an abort stops the loading, and frees what was made', async (t) => {
  const solvers = t.mock.method(TasselSpringBoneManager.prototype, 'dispose');
  const controller = new AbortController();
  await assert.rejects(
    Crowd.create(dancing, 50, () => controller.abort(), controller.signal),
    { name: 'AbortError' },
  );
  assert.equal(solvers.mock.callCount(), 1);
});

test('a model without springs or a clip turns to and fro', async () => {
  const crowd = await Crowd.create(figure, 1);
  const [hand] = copiesOf(crowd, 'tassel', 'leftHand');
  const before = hand!.getWorldPosition(new Vector3());
  play(crowd, 20);
  assert.equal(crowd.joints, 0);
  assert.ok(hand!.getWorldPosition(new Vector3()).distanceTo(before) > 0.1);
  crowd.dispose();
});

test('a model without a mesh shows its bones', async () => {
  const crowd = await Crowd.create(readFileSync(new URL('../../../testdata/synthetic/dancer.vrm', import.meta.url)), 1);
  const helpers = crowd.object
    .getObjectsByProperty('type', 'SkeletonHelper')
    .filter((lines) => lines instanceof SkeletonHelper);
  assert.deepEqual(
    helpers.map(({ bones }) => bones.length),
    [211, 211],
  );
  crowd.dispose();
});

test('a count out of range and a buffer in another file are refused by name', async () => {
  for (const count of [0, 1.5, 101, NaN]) await assert.rejects(Crowd.create(dancing, count), /from 1 to 100/);
  const linked = await packGlb(JSON.parse(triangle(1, 'skin.png', 'body.bin')) as object, new Blob([]));
  await assert.rejects(Crowd.create(linked, 1), /"body.bin" is not in the file/);
});
