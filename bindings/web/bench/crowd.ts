// One side of the comparison: a crowd on tassel's manager or on three-vrm's. It runs in Node.js and in a browser.
import { VRMSpringBoneLoaderPlugin, type VRMSpringBoneManager } from '@pixiv/three-vrm';
import { TasselSpringBonePlugin } from 'tassel/three-vrm';
import { AnimationMixer, Scene } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

export interface Cast {
  file: number[];
  count: number;
  solver: 'tassel' | 'three-vrm';
  /** No two avatars share a compiled rig, as if each were another model. */
  areDistinct: boolean;
}

export interface Turn {
  frames: number;
  /** The world matrices are not renewed, which leaves more in the caches. */
  isUndrawn?: boolean;
  /** Every joint's gravity is changed before each frame. */
  hasWind?: boolean;
  /** The wind's own loop and the renderer's `updateMatrixWorld` are timed too. */
  timesAll?: boolean;
}

const TICK = 1 / 60;

const scene = new Scene();
const mixers: AnimationMixer[] = [];
const managers: VRMSpringBoneManager[] = [];
let frame = 0;

export async function load({ file, count, solver, areDistinct }: Cast): Promise<void> {
  const Plugin = solver === 'tassel' ? TasselSpringBonePlugin : VRMSpringBoneLoaderPlugin;
  const loader = new GLTFLoader().register((parser) => new Plugin(parser));
  // Node.js cannot decode images.
  loader.register(() => ({ name: 'no_textures', loadTexture: () => Promise.resolve(null as never) }));
  loader.register((parser) => ({
    name: 'distinct',
    beforeRoot() {
      if (areDistinct)
        for (const node of (parser.json as { nodes: { name?: string }[] }).nodes)
          node.name = `${node.name ?? ''}_${managers.length}`;
      return null;
    },
  }));
  const { buffer } = Uint8Array.from(file);
  for (let i = 0; i < count; i++) {
    const gltf = await loader.parseAsync(buffer, '');
    const manager = gltf.userData['vrmSpringBoneManager'] as VRMSpringBoneManager | null;
    if (!manager || !gltf.animations[0]) throw new Error('the file needs springs and a clip');
    const mixer = new AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations[0]).play();
    mixer.update(i * 0.37);
    scene.add(gltf.scene.translateX(i % 10).translateZ(Math.floor(i / 10)));
    gltf.scene.updateMatrixWorld(true);
    manager.reset();
    mixers.push(mixer);
    managers.push(manager);
  }
}

function blow(): void {
  const [sideways, power] = [Math.sin(frame / 20), 0.4 + 0.3 * Math.sin(frame / 7)];
  for (const manager of managers) {
    for (const { settings } of manager.joints) {
      settings.gravityDir.set(sideways, -1, 0);
      settings.gravityPower = power;
    }
  }
}

/** The median nanoseconds for each joint. Every frame also plays the clips and renews the matrices, as a page's does. */
export function time({ frames, isUndrawn, hasWind, timesAll }: Turn): number {
  const times = Array.from({ length: frames }, () => {
    frame++;
    for (const mixer of mixers) mixer.update(TICK);
    const posed = performance.now();
    if (hasWind) blow();
    const blown = performance.now();
    for (const manager of managers) manager.update(TICK);
    const updated = performance.now();
    if (!isUndrawn) scene.updateMatrixWorld();
    return timesAll ? performance.now() - posed : updated - blown;
  });
  return (1e6 * times.sort((a, b) => a - b)[frames >> 1]!) / (managers.length * managers[0]!.joints.size);
}
