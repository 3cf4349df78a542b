import { VRMUtils } from '@pixiv/three-vrm';
import { AnimationClip, Box3, Mesh, type Object3D, Skeleton, SkinnedMesh, Texture, Vector3 } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { loadGltf, nodesOf, toonMaterialsOf } from '../files/gltf.js';

/** The parts of a glTF's JSON that are read or changed here. */
interface Json {
  asset: object;
  scene?: number;
  scenes?: object[];
  nodes?: { name?: string; mesh?: number; skin?: number; extensions?: Record<string, unknown> }[];
  extensionsUsed?: string[];
  extensions?: Record<string, unknown>;
}

function prepare(json: Json): void {
  // A clip finds its nodes by name, and a file's own names may be missing or repeated.
  json.nodes?.forEach((node, index) => (node.name = `node-${index}`));
  json.scenes = [json.scenes?.[json.scene ?? 0] ?? {}];
  json.scene = 0;
}

/** What all the copies of a VRM share. It is decoded once, and never drawn itself. */
export class Model {
  /** A glTF of the nodes, springs and constraints alone, which is quick to load for each copy. */
  readonly skeletonJson: string;
  /** The first clip, as far as it moves nodes. */
  readonly clip: AnimationClip | undefined;
  /** At rest, and facing +Z. */
  readonly bounds = new Box3();
  /** The turn about the vertical that makes it face +Z. A VRM 0.x faces the other way. */
  readonly turn: number;
  readonly #gltf: GLTF;
  readonly #indices: Map<Object3D, number>;
  readonly #meshes: { mesh: Mesh; node: number }[] = [];

  static async load(vrm: Uint8Array): Promise<Model> {
    const { gltf } = await loadGltf(vrm, (json) => prepare(json as Json));
    return new Model(gltf, await nodesOf(gltf));
  }

  private constructor(gltf: GLTF, nodes: Object3D[]) {
    const json = gltf.parser.json as Json;
    this.#gltf = gltf;
    this.#indices = new Map(nodes.map((node, index) => [node, index]));
    this.skeletonJson = withoutMeshes(json);
    this.clip = gltf.animations[0] && withoutMorphs(gltf.animations[0]);
    this.turn = json.extensions?.VRM && !json.extensions.VRMC_vrm ? Math.PI : 0;

    VRMUtils.combineSkeletons(gltf.scene);
    gltf.scene.rotation.y = this.turn;
    gltf.scene.updateMatrixWorld();
    gltf.scene.traverse((object) => {
      if (object instanceof Mesh) this.#meshes.push({ mesh: object as Mesh, node: this.#nodeAbove(object) });
      // This skins every vertex. Copies take the result along, so none of them has to.
      if (object instanceof SkinnedMesh) object.computeBoundingSphere();
    });
    this.bounds.setFromObject(gltf.scene);
    if (!this.hasMeshes) this.bounds.setFromPoints(nodes.map((node) => node.getWorldPosition(new Vector3())));
  }

  get hasMeshes(): boolean {
    return this.#meshes.length > 0;
  }

  /** Hangs the shared meshes on a copy's nodes, and returns the skeletons that it made for them. */
  dress(nodes: readonly Object3D[]): Skeleton[] {
    const skeletons = new Map<Skeleton, Skeleton>();
    const skeletonFor = (shared: Skeleton): Skeleton => {
      const bones = shared.bones.map((bone) => nodes[this.#indices.get(bone)!] as typeof bone);
      if (!skeletons.has(shared)) skeletons.set(shared, new Skeleton(bones, shared.boneInverses));
      return skeletons.get(shared)!;
    };
    for (const { mesh, node } of this.#meshes) {
      const copy = mesh.clone(false);
      // A node with one primitive is loaded as that mesh, whose name and transform the copy's node already has.
      copy.name = '';
      copy.matrix.identity().decompose(copy.position, copy.quaternion, copy.scale);
      // A clip carries a skinned mesh out of its bounds at rest.
      copy.frustumCulled = false;
      if (copy instanceof SkinnedMesh) copy.skeleton = skeletonFor(copy.skeleton);
      nodes[node]!.add(copy);
    }
    return [...skeletons.values()];
  }

  /** MToon sets its uniforms and scrolls its textures here. */
  update(seconds: number): void {
    for (const material of toonMaterialsOf(this.#gltf)) material.update(seconds);
  }

  dispose(): void {
    VRMUtils.deepDispose(this.#gltf.scene);
    // A decoded image is otherwise held until it is collected.
    for (const loaded of this.#gltf.parser.associations.keys()) {
      if (loaded instanceof Texture && loaded.image instanceof ImageBitmap) loaded.image.close();
    }
  }

  #nodeAbove(object: Object3D): number {
    return this.#indices.get(object) ?? this.#nodeAbove(object.parent!);
  }
}

function withoutMeshes({ asset, scene, scenes, nodes = [], extensionsUsed = [], extensions }: Json): string {
  const bare = nodes.map((node) => ({
    ...node,
    mesh: undefined,
    skin: undefined,
    camera: undefined,
    extensions: { VRMC_node_constraint: node.extensions?.VRMC_node_constraint },
  }));
  return JSON.stringify({
    asset,
    scene,
    scenes,
    nodes: bare,
    // No node uses this skin. It has them all loaded as bones, which can be drawn where there is no mesh.
    skins: [{ joints: [...nodes.keys()] }],
    extensionsUsed: extensionsUsed.filter((name) => name.startsWith('VRM')),
    extensions,
  });
}

function withoutMorphs({ name, duration, tracks }: AnimationClip): AnimationClip {
  const moves = tracks.filter((track) => !track.name.endsWith('.morphTargetInfluences'));
  return new AnimationClip(name, duration, moves);
}
