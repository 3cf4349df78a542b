import {
  VRMNodeConstraintLoaderPlugin,
  type VRMNodeConstraintManager,
  type VRMSpringBoneLoaderPlugin,
  type VRMSpringBoneManager,
} from '@pixiv/three-vrm';
import { TasselSpringBoneManager } from 'tassel/three-vrm';
import { AnimationMixer, Color, Group, Matrix4, type Object3D, SkeletonHelper } from 'three';
import { type GLTF, GLTFLoader, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { nodesOf } from '../files/gltf.js';
import type { Model } from './model.js';

export type SpringPlugin = new (parser: GLTFParser) => VRMSpringBoneLoaderPlugin;

/** A model without a clip turns to and fro, by this angle and in this many seconds, so that its springs have work. */
const SWAY_ANGLE = 0.9;
const SWAY_PERIOD = 2.5;
const BONE_COLOR = new Color('#858090');

/** One copy of a model, with nodes and springs of its own. */
export class Dancer {
  readonly object = new Group();
  /** A model without springs has none. */
  readonly springs: VRMSpringBoneManager | null;
  readonly #constraints: VRMNodeConstraintManager | null;
  readonly #mixer: AnimationMixer | undefined;
  readonly #toDispose: { dispose(): void }[];
  #time: number;

  /** `phase` is the share of the clip at which it starts. */
  static async load(model: Model, Springs: SpringPlugin, phase: number): Promise<Dancer> {
    const loader = new GLTFLoader()
      .register((parser) => new Springs(parser))
      .register((parser) => new VRMNodeConstraintLoaderPlugin(parser));
    const gltf = await loader.parseAsync(model.skeletonJson, '');
    return new Dancer(model, gltf, await nodesOf(gltf), phase);
  }

  private constructor(model: Model, gltf: GLTF, nodes: Object3D[], phase: number) {
    this.springs = gltf.userData.vrmSpringBoneManager as VRMSpringBoneManager | null;
    this.#constraints = gltf.userData.vrmNodeConstraintManager as VRMNodeConstraintManager | null;
    this.#toDispose = model.hasMeshes ? model.dress(nodes) : [drawBones(gltf.scene)];
    this.#time = phase * SWAY_PERIOD;
    gltf.scene.rotation.y = model.turn;
    this.object.add(gltf.scene);
    if (model.clip && model.clip.duration > 0) {
      this.#mixer = new AnimationMixer(gltf.scene);
      this.#mixer.clipAction(model.clip).play().time = phase * model.clip.duration;
    }
  }

  /** Starts the springs from where it stands now. One step is taken, so that no timed frame pays for setting up. */
  settle(): void {
    this.pose(0);
    this.object.updateWorldMatrix(true, true);
    this.springs?.reset();
    this.springs?.update(1 / 60);
  }

  /** All of a frame that comes before the springs. */
  pose(seconds: number): void {
    this.#time += seconds;
    if (this.#mixer) this.#mixer.update(seconds);
    else this.object.rotation.y = SWAY_ANGLE * Math.sin((2 * Math.PI * this.#time) / SWAY_PERIOD);
    this.#constraints?.update();
  }

  dispose(): void {
    if (this.springs instanceof TasselSpringBoneManager) this.springs.dispose();
    for (const part of this.#toDispose) part.dispose();
  }
}

function drawBones(root: Object3D): SkeletonHelper {
  const lines = new SkeletonHelper(root).setColors(BONE_COLOR, BONE_COLOR);
  // It expects to hang from the scene, and would otherwise apply the root's matrix a second time.
  lines.matrix = new Matrix4();
  lines.frustumCulled = false;
  root.add(lines);
  return lines;
}
