// An avatar in three-vrm that plays its file's first clip.
import { VRMSpringBoneLoaderPlugin } from '@pixiv/three-vrm-springbone';
import { AnimationMixer } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

export const TICK = 1 / 60;

/**
 * @typedef {object} Avatar
 * @property {import('three').Object3D} scene
 * @property {import('three').Object3D[]} nodes in the file's order
 * @property {AnimationMixer} mixer
 * @property {import('three').AnimationAction} action
 * @property {import('@pixiv/three-vrm-springbone').VRMSpringBoneManager} springs
 */

/**
 * @param {Uint8Array} file
 * @param {number} seconds where in its clip the avatar starts, with its chains at rest
 * @returns {Promise<Avatar>}
 */
export async function spawn(file, seconds) {
  const loader = new GLTFLoader();
  loader.register((parser) => new VRMSpringBoneLoaderPlugin(parser));
  const { scene, animations, parser, userData } = await loader.parseAsync(Uint8Array.from(file).buffer, '');
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).play();
  mixer.setTime(seconds);
  scene.updateMatrixWorld(true);
  const springs = userData.vrmSpringBoneManager;
  springs.reset();
  return { scene, nodes: await parser.getDependencies('node'), mixer, action, springs };
}
