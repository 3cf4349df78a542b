// Moves the numbers of a freshly loaded avatar's joints and colliders into one array.
import type { VRMSpringBoneManager } from '@pixiv/three-vrm';
import type { Matrix4Tuple, Object3D, Vector3 } from 'three';
import { turning } from './hooks.js';
import { asObject, JOINT_ROW, type ShapeFields } from './rows.js';
import { watchedQuaternion, watchedSettings, watchedVector } from './watched.js';

/** A bone has its quaternion, and then its matrix. */
export const MATRIX_OFFSET = 4;
const BONE = MATRIX_OFFSET + 16;
const VECTOR = 3;

// Exporters put a matrix's elements straight into JSON.
function toJSON(this: Float64Array): number[] {
  return [...this];
}

function adoptBone(bone: Object3D, numbers: Float64Array, at: number): void {
  const quaternion = watchedQuaternion(bone.quaternion, numbers, at);
  const { rotation } = bone;
  turning(quaternion)._onChange(() => rotation.setFromQuaternion(quaternion, undefined, false));
  turning(rotation)._onChange(() => quaternion.setFromEuler(rotation, false));
  Object.defineProperty(bone, 'quaternion', { value: quaternion });

  const elements = numbers.subarray(at + MATRIX_OFFSET, at + BONE);
  elements.set(bone.matrix.elements);
  bone.matrix.elements = Object.defineProperty(elements, 'toJSON', { value: toJSON }) as unknown as Matrix4Tuple;
}

/** `scene` and what is above it stay as they are. */
export function adopt({ joints, colliders }: VRMSpringBoneManager, scene: Object3D): Float64Array {
  const bones = new Set([...joints].map((joint) => joint.bone));
  const objects = new Set<Object3D>();
  for (const lowest of [...bones, ...[...joints].map((joint) => joint.child), ...colliders.map(asObject)]) {
    for (let object = lowest; object && object !== scene && !objects.has(object); object = object.parent) {
      objects.add(object);
    }
  }

  const size = bones.size * BONE + joints.size * JOINT_ROW + 2 * VECTOR * (objects.size + colliders.length);
  const numbers = new Float64Array(size);
  let used = 0;
  const take = (length: number): number => (used += length) - length;
  const vector = (plain: Vector3): Vector3 => watchedVector(plain, numbers, take(VECTOR));

  for (const bone of bones) adoptBone(bone, numbers, take(BONE));
  for (const joint of joints) joint.settings = watchedSettings(joint.settings, numbers, take(JOINT_ROW));
  for (const object of objects) {
    for (const key of ['position', 'scale'] as const)
      Object.defineProperty(object, key, { value: vector(object[key]) });
  }
  for (const collider of colliders) {
    const shape = collider.shape as ShapeFields;
    for (const key of ['offset', 'tail', 'normal'] as const) if (shape[key]) shape[key] = vector(shape[key]);
  }
  return numbers;
}
