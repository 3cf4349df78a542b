// Moves the numbers of a freshly loaded avatar's joints and colliders, and of the bones above them, into two arrays.
import type { VRMSpringBoneManager } from '@pixiv/three-vrm';
import type { Matrix4Tuple, Object3D, Vector3 } from 'three';
import { turning } from './hooks.js';
import { asObject, BONE_ROW, JOINT_ROW, type ShapeFields, TRANSFORM_ROW } from './rows.js';
import { type Numbers, watchedQuaternion, watchedSettings, watchedVector } from './watched.js';

export interface Adopted {
  /** The joints' quaternions and matrices, in rows as the module writes them. */
  readonly outputs: Float32Array;
  /** All else. Settings and transforms lie in rows as the module reads them. */
  readonly inputs: Float64Array;
  /** The start of `inputs`, with the transforms of the scene and of the bones above the joints and colliders. */
  readonly body: Float64Array;
}

export const NOTHING_ADOPTED: Adopted = {
  outputs: new Float32Array(),
  inputs: new Float64Array(),
  body: new Float64Array(),
};

// Exporters put a matrix's elements straight into JSON.
function toJSON(this: Float32Array): number[] {
  return [...this];
}

function adoptQuaternion(object: Object3D, numbers: Numbers, at: number): void {
  const quaternion = watchedQuaternion(object.quaternion, numbers, at);
  const { rotation } = object;
  turning(quaternion)._onChange(() => rotation.setFromQuaternion(quaternion, undefined, false));
  turning(rotation)._onChange(() => quaternion.setFromEuler(rotation, false));
  Object.defineProperty(object, 'quaternion', { value: quaternion });
}

function adoptMatrix({ matrix }: Object3D, elements: Float32Array): void {
  elements.set(matrix.elements);
  matrix.elements = Object.defineProperty(elements, 'toJSON', { value: toJSON }) as unknown as Matrix4Tuple;
}

export function adopt({ joints, colliders }: VRMSpringBoneManager, scene: Object3D): Adopted {
  const bones = new Set([...joints].map((joint) => joint.bone));
  const ends = [...bones, ...[...joints].flatMap((joint) => joint.child ?? []), ...colliders.map(asObject)];
  const ancestors = new Set([scene]);
  for (const end of ends) {
    for (let above = end.parent; above && !ancestors.has(above); above = above.parent) {
      if (!bones.has(above)) ancestors.add(above);
    }
  }
  const objects = new Set([...ancestors, ...ends]);

  const outputs = new Float32Array(bones.size * BONE_ROW);
  const inputs = new Float64Array(objects.size * TRANSFORM_ROW + joints.size * JOINT_ROW + colliders.length * 6);
  let used = 0;
  const take = (length: number): number => (used += length) - length;
  const vector = (plain: Vector3): Vector3 => watchedVector(plain, inputs, take(3));

  [...bones].forEach((bone, row) => {
    adoptQuaternion(bone, outputs, row * BONE_ROW);
    adoptMatrix(bone, outputs.subarray(row * BONE_ROW + 4, (row + 1) * BONE_ROW));
  });
  for (const object of objects) {
    Object.defineProperty(object, 'position', { value: vector(object.position) });
    if (!bones.has(object)) adoptQuaternion(object, inputs, take(4));
    Object.defineProperty(object, 'scale', { value: vector(object.scale) });
  }
  for (const joint of joints) joint.settings = watchedSettings(joint.settings, inputs, take(JOINT_ROW));
  for (const collider of colliders) {
    const shape = collider.shape as ShapeFields;
    for (const key of ['offset', 'tail', 'normal'] as const) if (shape[key]) shape[key] = vector(shape[key]);
  }
  return { outputs, inputs, body: inputs.subarray(0, ancestors.size * TRANSFORM_ROW) };
}
