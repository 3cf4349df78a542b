// Units are metres, seconds and radians, in glTF's axes: right-handed, with Y up.

export type Vector3 = [x: number, y: number, z: number];
export type Quaternion = [x: number, y: number, z: number, w: number];
export type MatrixRow = [number, number, number, number];

/** Scale, then rotation, then translation. In a typed array it is ten numbers, in the order of these fields. */
export interface Transform {
  translation: Vector3;
  rotation: Quaternion;
  scale: Vector3;
}

/** Where something stands in the world: ten numbers, or a transform whose missing parts are the identity's. */
export type Placement = ArrayLike<number> | Partial<Transform>;

/** Points and normals are local to what carries the shape. */
export type Shape =
  | { kind: 'sphere'; center: Vector3; radius: number }
  | { kind: 'capsule'; start: Vector3; end: Vector3; radius: number }
  | { kind: 'taperedCapsule'; start: Vector3; end: Vector3; startRadius: number; endRadius: number }
  | { kind: 'plane'; point: Vector3; normal: Vector3 };

export type Axis = 'positiveX' | 'negativeX' | 'positiveY' | 'negativeY' | 'positiveZ' | 'negativeZ';
