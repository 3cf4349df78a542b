// Loads one file for tassel and for three-vrm, moves the two alike, and measures how far apart they get.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type VRM, VRMLoaderPlugin, type VRMSpringBoneJoint, type VRMSpringBoneManager } from '@pixiv/three-vrm';
import { TasselSpringBoneManager, TasselSpringBonePlugin, type TasselSpringBonePluginOptions } from 'tassel/three-vrm';
import { AnimationMixer, type Group, LoopOnce, type Object3D, Scene, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

export const TICK = 1 / 60;
/** Half a millimetre. */
export const CLOSE = 5e-4;
export const EXACT: TasselSpringBonePluginOptions = { settings: { smoothing: 'none', sleep: false } };

export const testdata = (path: string): string => join(import.meta.dirname, '../../../testdata', path);
export const DANCER = testdata('synthetic/dancer.vrm');

export function bytesOf(path: string): ArrayBuffer {
  return new Uint8Array(readFileSync(path)).buffer;
}

export interface Avatar {
  vrm: VRM;
  stage: Scene;
  scene: Group;
  nodes: Object3D[];
  manager: VRMSpringBoneManager;
  joints: VRMSpringBoneJoint[];
  mixer: AnimationMixer;
}

/** three-vrm measures a bone to where its child was a frame ago, so that moving bones grow. The specification's do not. */
export function keepLength(joint: VRMSpringBoneJoint): void {
  const swing = joint.update.bind(joint);
  joint.update = (delta) => {
    const { bone, child } = joint;
    child?.matrixWorld.copy(bone.matrixWorld).multiply(child.matrix);
    swing(delta);
  };
}

/** With `null` for options it has three-vrm's own solver. */
export async function load(file: string | ArrayBuffer, options: TasselSpringBonePluginOptions | null): Promise<Avatar> {
  const loader = new GLTFLoader().register(
    (parser) =>
      new VRMLoaderPlugin(parser, options ? { springBonePlugin: new TasselSpringBonePlugin(parser, options) } : {}),
  );
  // Node.js cannot decode images.
  loader.register(() => ({ name: 'no_textures', loadTexture: () => Promise.resolve(null as never) }));
  const gltf = await loader.parseAsync(typeof file === 'string' ? bytesOf(file) : file, '');
  const { vrm, vrmSpringBoneManager: manager } = gltf.userData as {
    vrm: VRM;
    vrmSpringBoneManager: VRMSpringBoneManager;
  };
  if (!options) manager.joints.forEach(keepLength);
  const mixer = new AnimationMixer(gltf.scene);
  if (gltf.animations[0]) mixer.clipAction(gltf.animations[0]).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
  const nodes = (await gltf.parser.getDependencies('node')) as Object3D[];
  const stage = new Scene().add(gltf.scene);
  return {
    vrm,
    stage,
    scene: gltf.scene,
    nodes,
    manager,
    joints: [...((manager as VRMSpringBoneManager | null)?.joints ?? [])],
    mixer,
  };
}

export type Act = (avatar: Avatar, frame: number) => void;

/** Every node's place in the world on each frame. Frame 0 is a reset, and `act` comes before each frame's update. */
export function trace(avatar: Avatar, frames: number, act?: Act): Vector3[][] {
  const { stage, nodes, manager, mixer } = avatar;
  return Array.from({ length: frames + 1 }, (_, frame) => {
    mixer.update(frame === 0 ? 0 : TICK);
    act?.(avatar, frame);
    // three-vrm renews a collider's matrix only here, and only those of the avatar by itself.
    stage.updateMatrixWorld(true);
    stage.traverse((object) => object.updateWorldMatrix(false, false));
    if (frame === 0) manager.reset();
    else manager.update(TICK);
    // As a renderer does: without force.
    stage.updateMatrixWorld();
    return nodes.map((node) => new Vector3().setFromMatrixPosition(node.matrixWorld));
  });
}

/** The largest distance between two traces. It is NaN if either has one. */
export function gap(first: Vector3[][], second: Vector3[][]): number {
  return Math.max(...first.map((nodes, frame) => Math.max(...nodes.map((at, i) => at.distanceTo(second[frame]![i]!)))));
}

/** How far tassel is from three-vrm, and from itself without `act`. */
export async function compare(
  file: string | ArrayBuffer,
  act: Act,
  { frames = 60, options = EXACT } = {},
): Promise<{ error: number; effect: number }> {
  const ours = trace(await load(file, options), frames, act);
  const theirs = trace(await load(file, null), frames, act);
  return { error: gap(ours, theirs), effect: gap(ours, trace(await load(file, options), frames)) };
}

export function tasselOf({ manager }: Avatar): TasselSpringBoneManager {
  assert.ok(manager instanceof TasselSpringBoneManager);
  return manager;
}

/** Bends, turns and bobs a humanoid that has no clip. */
export const sway: Act = ({ vrm, scene }, frame) => {
  const time = frame * TICK;
  scene.position.set(0.2 * Math.sin(3 * time), 0.05 * Math.sin(9 * time), 0.5 * time);
  vrm.humanoid.getNormalizedBoneNode('spine')?.rotation.set(0.3 * Math.sin(4 * time), 0.5 * Math.sin(2 * time), 0);
  vrm.humanoid.getNormalizedBoneNode('head')?.rotation.set(0, 0.6 * Math.sin(5 * time), 0.2 * Math.sin(7 * time));
  vrm.humanoid.update();
};

/** A GLB whose JSON has been changed. */
export function editedGlb(path: string, edit: (json: never) => void): ArrayBuffer {
  const bytes = readFileSync(path);
  const end = 20 + bytes.readUInt32LE(12);
  const json: unknown = JSON.parse(bytes.toString('utf8', 20, end));
  edit(json as never);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  const edited = Buffer.concat([bytes.subarray(0, 20), padded, bytes.subarray(end)]);
  edited.writeUInt32LE(edited.length, 8);
  edited.writeUInt32LE(padded.length, 12);
  return new Uint8Array(edited).buffer;
}
