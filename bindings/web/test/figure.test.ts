// The playground's mesh for the built-in avatar.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { builtInAvatar, type Description, init } from 'tassel';
import { init as initFiles, load } from 'tassel/files';
import { Line3, type Object3D, SkinnedMesh, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { builtInFigure } from '../playground/src/figure/index.js';

await Promise.all([init(), initFiles()]);

const SEEDS = [0, 1, 2, 3, 4, 5, 6, 7];

interface Vertex {
  position: Vector3;
  normal: Vector3;
  weights: Map<number, number>;
}

async function readFigure(avatar: Description): Promise<{ nodes: Object3D[]; mesh: SkinnedMesh; vertices: Vertex[] }> {
  const gltf = await new GLTFLoader().parseAsync((await builtInFigure(avatar)).slice().buffer, '');
  const nodes = (await gltf.parser.getDependencies('node')) as Object3D[];
  const mesh = nodes.at(-1) as SkinnedMesh;
  assert.ok(mesh instanceof SkinnedMesh);
  gltf.scene.updateMatrixWorld();
  const { position, normal, skinIndex, skinWeight } = mesh.geometry.attributes;
  const vertices = Array.from({ length: position!.count }, (_, index) => {
    const slots = [0, 1, 2, 3].filter((slot) => skinWeight!.getComponent(index, slot) > 0);
    return {
      position: new Vector3().fromBufferAttribute(position!, index),
      normal: new Vector3().fromBufferAttribute(normal!, index),
      weights: new Map(
        slots.map((slot) => [skinIndex!.getComponent(index, slot), skinWeight!.getComponent(index, slot)]),
      ),
    };
  });
  return { nodes, mesh, vertices };
}

test("the file has the avatar's nodes in their order, and is found to be the same humanoid", async () => {
  const avatar = builtInAvatar();
  const { description, warnings } = load(await builtInFigure(avatar), 'figure.glb');
  // As JSON, which has no negative zero.
  const essentials = ({ nodes }: Description): string[] =>
    nodes.map(({ name, parent, rest }) => JSON.stringify([name, parent, rest]));
  assert.deepEqual(warnings, []);
  assert.deepEqual(essentials(description).slice(0, -1), essentials(avatar));
  assert.deepEqual(description.humanoid, avatar.humanoid);
});

test('every seed gets one small mesh, bound at rest, that each of its swinging bones moves', async () => {
  for (const seed of SEEDS) {
    const avatar = builtInAvatar({ seed });
    const { mesh, vertices } = await readFigure(avatar);
    assert.ok(mesh.geometry.index!.count / 3 < 8000, `seed ${seed} has too many triangles`);
    for (const [index, { position, normal }] of vertices.entries()) {
      assert.ok(mesh.getVertexPosition(index, new Vector3()).distanceTo(position) < 1e-5);
      assert.ok(Math.abs(normal.length() - 1) < 1e-5);
    }
    const used = new Set(vertices.flatMap(({ weights }) => [...weights.keys()]));
    const unused = avatar.springs.flatMap(({ joints }) => joints.slice(0, -1)).filter(({ node }) => !used.has(node));
    assert.deepEqual(unused, [], `seed ${seed}`);
  }
});

test('the legs lie inside their colliders, as far down as a skirt can reach', async () => {
  const avatar = builtInAvatar();
  const { nodes, vertices } = await readFigure(avatar);
  const legs = avatar.colliders.filter(({ name }) => name.endsWith('Leg'));
  const capsules = legs.map(({ node, shape }) => {
    assert.equal(shape.kind, 'capsule');
    const [start, end] = [shape.start, shape.end].map((point) => nodes[node]!.localToWorld(new Vector3(...point)));
    return { axis: new Line3(start, end), radius: shape.radius };
  });
  const onLegs = vertices.filter(
    ({ position, weights }) => position.y > 0.3 && legs.some(({ node }) => weights.has(node)),
  );
  assert.ok(onLegs.length > 100);
  for (const { position } of onLegs) {
    const covers = ({ axis, radius }: (typeof capsules)[number]): boolean =>
      axis.closestPointToPoint(position, true, new Vector3()).distanceTo(position) < radius;
    assert.ok(capsules.some(covers), `${String(position.toArray())} sticks out`);
  }
});

test('another skeleton is refused, with the node that it lacks', async () => {
  const avatar = builtInAvatar();
  avatar.nodes.find(({ name }) => name === 'leftHand')!.name = 'paw';
  await assert.rejects(builtInFigure(avatar), /no node "leftHand"/);
});
