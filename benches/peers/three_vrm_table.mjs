// Prints testdata/measured/dancer_three_vrm.csv: where three-vrm puts each node of dancer.vrm in some of its frames.
// With --as-shipped it prints instead how far the tails are from there when their bones' lengths are not kept.
import { readFile } from 'node:fs/promises';
import { stdout } from 'node:process';
import { URL } from 'node:url';
import { parseArgs } from 'node:util';

import { LoopOnce, Vector3 } from 'three';

import { TICK, spawn } from './three_vrm_avatar.mjs';

const LAST_FRAME = 240;

/**
 * three-vrm takes a bone's length from its child's world matrix, which is a frame old, so a moving bone grows. The VRM
 * specification keeps the length. Renewing that matrix before each joint's update does so too.
 *
 * @param {import('@pixiv/three-vrm-springbone').VRMSpringBoneJoint} joint
 */
function keepLength(joint) {
  const { bone, child, update } = joint;
  joint.update = (seconds) => {
    child?.matrixWorld.multiplyMatrices(bone.matrixWorld, child.matrix);
    update.call(joint, seconds);
  };
}

/**
 * @param {(joint: import('@pixiv/three-vrm-springbone').VRMSpringBoneJoint) => void} prepare
 * @returns {Promise<{frames: Vector3[][], tails: number[]}>} each node's position in the world in each frame, and the
 *   nodes that end a swinging bone
 */
async function dance(prepare) {
  const file = await readFile(new URL('../../testdata/synthetic/dancer.vrm', import.meta.url));
  const { scene, nodes, mixer, action, springs } = await spawn(file, 0);
  springs.joints.forEach(prepare);
  // The last frame is the clip's end, and not its start again.
  action.setLoop(LoopOnce, 1).clampWhenFinished = true;
  const frames = Array.from({ length: LAST_FRAME + 1 }, (_, frame) => {
    if (frame > 0) {
      mixer.update(TICK);
      scene.updateMatrixWorld(true);
      springs.update(TICK);
    }
    scene.updateMatrixWorld(true);
    return nodes.map((node) => new Vector3().setFromMatrixPosition(node.matrixWorld));
  });
  const children = new Set([...springs.joints].map(({ child }) => child));
  return { frames, tails: [...nodes.keys()].filter((node) => children.has(nodes[node])) };
}

const { values } = parseArgs({ options: { 'as-shipped': { type: 'boolean' } } });
const { frames, tails } = await dance(keepLength);
if (values['as-shipped']) {
  const shipped = (await dance(() => {})).frames;
  const distances = frames.flatMap((kept, frame) => tails.map((node) => kept[node].distanceTo(shipped[frame][node])));
  distances.sort((a, b) => a - b);
  for (const percentile of [50, 90, 99, 100]) {
    const metres = distances[Math.floor(((distances.length - 1) * percentile) / 100)];
    stdout.write(`percentile ${percentile}: ${(1000 * metres).toFixed(1)} mm\n`);
  }
} else {
  stdout.write('frame,node,x,y,z\n');
  frames.forEach((positions, frame) => {
    if (frame > 3 && frame % 10 !== 0) return;
    positions.forEach((position, node) => {
      stdout.write(`${frame},${node},${position.toArray().map((part) => part.toFixed(6))}\n`);
    });
  });
}
