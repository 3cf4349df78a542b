// Times a dancing crowd in three-vrm, as `tassel bench` does: node three_vrm.mjs FILE AVATARS
import { readFile } from 'node:fs/promises';
import { performance } from 'node:perf_hooks';
import { argv, stdout } from 'node:process';

import { VRMSpringBoneLoaderPlugin } from '@pixiv/three-vrm-springbone';
import { AnimationMixer } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const TICK = 1 / 60;
const PHASE = 0.37;
const WARM_UP = 20;
const TIMED = 40;

/** @typedef {import('@pixiv/three-vrm-springbone').VRMSpringBoneManager} Springs */

/**
 * @param {Uint8Array} file
 * @param {number} seconds where in its first clip the avatar starts
 * @returns {Promise<{mixer: AnimationMixer, springs: Springs}>}
 */
async function spawn(file, seconds) {
  const loader = new GLTFLoader();
  loader.register((parser) => new VRMSpringBoneLoaderPlugin(parser));
  const { scene, animations, userData } = await loader.parseAsync(Uint8Array.from(file).buffer, '');
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  mixer.setTime(seconds);
  scene.updateMatrixWorld(true);
  /** @type {Springs} */
  const springs = userData.vrmSpringBoneManager;
  springs.reset();
  return { mixer, springs };
}

const file = await readFile(argv[2]);
const crowd = await Promise.all(Array.from({ length: Number(argv[3]) }, (_, index) => spawn(file, index * PHASE)));
const joints = crowd.reduce((sum, { springs }) => sum + springs.joints.size, 0);
const milliseconds = Array.from({ length: WARM_UP + TIMED }, () => {
  crowd.forEach(({ mixer }) => mixer.update(TICK));
  const start = performance.now();
  crowd.forEach(({ springs }) => springs.update(TICK));
  return performance.now() - start;
});
const median = milliseconds.slice(WARM_UP).sort((a, b) => a - b)[TIMED / 2];
stdout.write(`${JSON.stringify({ ns_per_joint: (median * 1e6) / joints })}\n`);
