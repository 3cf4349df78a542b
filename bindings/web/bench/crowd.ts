// Times the drop-in against three-vrm's manager. It runs in Node.js and in a browser.
import { VRMSpringBoneLoaderPlugin, type VRMSpringBoneManager } from '@pixiv/three-vrm';
import { TasselSpringBonePlugin } from 'tassel/three-vrm';
import { AnimationMixer, Scene } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

export interface Row {
  measure: string;
  /** Median nanoseconds for each joint and frame. */
  tassel: number;
  threeVrm: number;
  /** The median of the turns' ratios. */
  ratio: number;
}

interface Crowd {
  scene: Scene;
  mixers: AnimationMixer[];
  managers: VRMSpringBoneManager[];
  frame: number;
}

const TICK = 1 / 60;
const WARM_UP_TURNS = 4;
const TURNS = 15;

async function loadCrowd(file: ArrayBuffer, count: number, Plugin: typeof VRMSpringBoneLoaderPlugin): Promise<Crowd> {
  const crowd: Crowd = { scene: new Scene(), mixers: [], managers: [], frame: 0 };
  const loader = new GLTFLoader().register((parser) => new Plugin(parser));
  // Node.js cannot decode images.
  loader.register(() => ({ name: 'no_textures', loadTexture: () => Promise.resolve(null as never) }));
  for (let i = 0; i < count; i++) {
    const gltf = await loader.parseAsync(file, '');
    const manager = gltf.userData['vrmSpringBoneManager'] as VRMSpringBoneManager | null;
    if (!manager || !gltf.animations[0]) throw new Error('the file needs springs and a clip');
    gltf.scene.position.set(i % 10, 0, Math.floor(i / 10));
    const mixer = new AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations[0]).play();
    mixer.update(i * 0.37);
    crowd.scene.add(gltf.scene);
    gltf.scene.updateMatrixWorld(true);
    manager.reset();
    crowd.mixers.push(mixer);
    crowd.managers.push(manager);
  }
  return crowd;
}

function blow({ managers, frame }: Crowd): void {
  for (const manager of managers) {
    for (const { settings } of manager.joints) {
      settings.gravityDir.set(Math.sin(frame / 20), -1, 0).normalize();
      settings.gravityPower = 0.4 + 0.3 * Math.sin(frame / 7);
    }
  }
}

interface Measure {
  name: string;
  /** How many frames one side runs before the other has its turn. */
  frames: number;
  hasWind?: boolean;
  timesMatrices?: boolean;
}

const MEASURES: Measure[] = [
  { name: '`update`', frames: 8 },
  { name: '`update`, with the caches emptied by the other side before each frame', frames: 1 },
  { name: "`update` and the renderer's `updateMatrixWorld`", frames: 8, timesMatrices: true },
  { name: "`update`, with every joint's gravity changed before it", frames: 8, hasWind: true },
];

/** Milliseconds for each frame of a turn. Every frame also plays the clips and renews the matrices, as a page's does. */
function timeTurn(crowd: Crowd, { frames, hasWind, timesMatrices }: Measure): number {
  let spent = 0;
  for (let i = 0; i < frames; i++, crowd.frame++) {
    for (const mixer of crowd.mixers) mixer.update(TICK);
    if (hasWind) blow(crowd);
    const start = performance.now();
    for (const manager of crowd.managers) manager.update(TICK);
    const updated = performance.now();
    crowd.scene.updateMatrixWorld();
    spent += (timesMatrices ? performance.now() : updated) - start;
  }
  return spent / frames;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export async function compare(file: ArrayBuffer, count: number): Promise<Row[]> {
  const ours = await loadCrowd(file, count, TasselSpringBonePlugin);
  const theirs = await loadCrowd(file, count, VRMSpringBoneLoaderPlugin);
  const nanoseconds = 1e6 / (count * ours.managers[0]!.joints.size);
  return MEASURES.map((measure) => {
    const turns = Array.from({ length: WARM_UP_TURNS + TURNS }, () => ({
      tassel: timeTurn(ours, measure),
      threeVrm: timeTurn(theirs, measure),
    })).slice(WARM_UP_TURNS);
    return {
      measure: measure.name,
      tassel: median(turns.map((turn) => turn.tassel)) * nanoseconds,
      threeVrm: median(turns.map((turn) => turn.threeVrm)) * nanoseconds,
      ratio: median(turns.map((turn) => turn.threeVrm / turn.tassel)),
    };
  });
}
