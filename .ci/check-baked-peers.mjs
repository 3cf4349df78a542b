// What other programs make of a file that tassel wrote: Khronos's validator, and three-vrm.
// check-baked copies this beside the packages that it imports.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import validator from 'gltf-validator';
import { AnimationMixer, LoopOnce, Texture } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const TICK = 1 / 60;

/** How often each error occurs. */
async function errors(file) {
  const externalResourceFunction = async (uri) => readFileSync(join(dirname(file), decodeURIComponent(uri)));
  const { issues } = await validator.validateBytes(readFileSync(file), { maxIssues: 0, externalResourceFunction });
  const counts = {};
  for (const { code } of issues.messages.filter(({ severity }) => severity === 0)) counts[code] = (counts[code] ?? 0) + 1;
  return counts;
}

/** The kinds of error that `written` has more of than `source`, which may be of another format, or undefined. */
export async function newErrors(source, written) {
  const before = /\.(gltf|glb|vrma?)$/.test(source) ? await errors(source) : {};
  const after = await errors(written);
  return Object.keys(after).filter((code) => after[code] > (before[code] ?? 0));
}

/** A GLB, as all of three-vrm's plugins load it. `userData.vrm` is its avatar, if it is one. */
export function load(file) {
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
  // Node.js cannot decode images.
  loader.register(() => ({ name: 'blank_textures', loadTexture: async () => new Texture() }));
  return loader.parseAsync(Uint8Array.from(readFileSync(file)).buffer, '');
}

/** Every node's position in the frames 0 to `last`, as the file's first clip plays. */
export async function trace(file, last) {
  const { scene, animations, parser, userData } = await load(file);
  const nodes = await parser.getDependencies('node');
  const springs = userData.vrmSpringBoneManager;
  // three-vrm measures a bone against its child's place in the frame before, so a moving bone grows. The
  // specification keeps the length.
  for (const joint of springs.joints) {
    const update = joint.update.bind(joint);
    joint.update = (seconds) => {
      joint.child.matrixWorld.multiplyMatrices(joint.bone.matrixWorld, joint.child.matrix);
      update(seconds);
    };
  }
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
  const positions = [];
  for (let frame = 0; frame <= last; frame++) {
    mixer.update(frame > 0 ? TICK : 0);
    scene.updateMatrixWorld(true);
    // Colliders are brought up to date by this call alone.
    scene.traverse((object) => object.updateWorldMatrix(false, false));
    if (frame > 0) springs.update(TICK);
    else springs.reset();
    scene.updateMatrixWorld(true);
    positions.push(...nodes.map((node) => node.matrixWorld.elements.slice(12, 15)));
  }
  return positions;
}
