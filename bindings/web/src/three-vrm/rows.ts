// Writes three.js's objects as the rows of numbers that the module reads. `rows.rs` is the other side.
import type {
  VRMSpringBoneCollider,
  VRMSpringBoneColliderShape,
  VRMSpringBoneJoint,
  VRMSpringBoneJointSettings,
} from '@pixiv/three-vrm';
import { type Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import type { Numbers } from './watched.js';

export const TRANSFORM_ROW = 10;
export const JOINT_ROW = 7;
/** What the module writes for a joint: its quaternion, and its matrix. */
export const BONE_ROW = 20;
export const SHAPE_ROW = 9;
export const SHAPE_KINDS = ['sphere', 'capsule', 'plane'];
/** The kind of a collider that touches nothing. */
export const NO_SHAPE = SHAPE_KINDS.length;

/** The fields of three-vrm's three shapes. */
export interface ShapeFields extends VRMSpringBoneColliderShape {
  offset: Vector3;
  radius?: number;
  inside?: boolean;
  tail?: Vector3;
  normal?: Vector3;
}

/** three-vrm's types give it an `updateWorldMatrix` that newer versions of three.js's types refuse. */
export function asObject(collider: VRMSpringBoneCollider): Object3D {
  return collider as unknown as Object3D;
}

const position = new Vector3();
const quaternion = new Quaternion();
const scale = new Vector3();

// three.js's `toArray` meets so many kinds of array that V8 boxes each number on its way.
function writeVector(row: Numbers, at: number, vector: Vector3): void {
  row[at] = vector.x;
  row[at + 1] = vector.y;
  row[at + 2] = vector.z;
}

function writeRotation(row: Numbers, at: number, rotation: Quaternion): void {
  row[at] = rotation.x;
  row[at + 1] = rotation.y;
  row[at + 2] = rotation.z;
  row[at + 3] = rotation.w;
}

export function writeTransform(
  row: Numbers,
  at: number,
  position: Vector3,
  rotation: Quaternion,
  scale: Vector3,
): void {
  writeVector(row, at, position);
  writeRotation(row, at + 3, rotation);
  writeVector(row, at + 7, scale);
}

export function writeMatrix(row: Numbers, at: number, matrix: Matrix4): void {
  matrix.decompose(position, quaternion, scale);
  // A hidden avatar has a scale of zero, and so no rotation.
  if (Number.isNaN(quaternion.w)) quaternion.identity();
  writeTransform(row, at, position, quaternion, scale);
}

export function writeBody(row: Float32Array, at: number, object: Object3D): void {
  if (object.matrixAutoUpdate) writeTransform(row, at, object.position, object.quaternion, object.scale);
  else writeMatrix(row, at, object.matrix);
}

/** three-vrm has no getter for the rotation that `setInitState` takes. */
export function restRotation(joint: VRMSpringBoneJoint): Quaternion {
  return (joint as unknown as { _initialLocalRotation: Quaternion })._initialLocalRotation;
}

/** `metres` is the model's metres in a unit of the settings. */
export function writeJoint(row: Float32Array, at: number, settings: VRMSpringBoneJointSettings, metres: number): void {
  row[at] = settings.stiffness * metres;
  row[at + 1] = settings.dragForce;
  row[at + 2] = settings.gravityPower * metres;
  writeVector(row, at + 3, settings.gravityDir);
  row[at + 6] = settings.hitRadius * metres;
}

/** The same from watched settings, whose numbers lie as a row. */
export function copyJoint(row: Float32Array, at: number, numbers: Float64Array, from: number, metres: number): void {
  row[at] = numbers[from]! * metres;
  row[at + 1] = numbers[from + 1]!;
  row[at + 2] = numbers[from + 2]! * metres;
  row[at + 3] = numbers[from + 3]!;
  row[at + 4] = numbers[from + 4]!;
  row[at + 5] = numbers[from + 5]!;
  row[at + 6] = numbers[from + 6]! * metres;
}

export function writeShape(row: Float32Array, at: number, shape: ShapeFields, metres: number): void {
  row[at] = SHAPE_KINDS.indexOf(shape.type);
  row[at + 1] = shape.inside ? 1 : 0;
  row[at + 2] = (shape.radius ?? 0) * metres;
  writeVector(row, at + 3, shape.offset);
  writeVector(row, at + 6, shape.tail ?? shape.normal ?? shape.offset);
}
