// Vectors, quaternions and joint settings that keep their numbers in one array, and tell when they are written.
//
// three.js scatters a bone's numbers over the heap, and fetching them takes several times as long as the joint's tick.
// So the plugin swaps those objects for these, before anyone holds them.
//
// Their fields are their own accessors, so that spreading and JSON work. They are new objects, all of one shape:
// giving accessors to a plain Vector3 would slow every Vector3 in the program.
import type { VRMSpringBoneJointSettings } from '@pixiv/three-vrm';
import { Quaternion, Vector3 } from 'three';
import { Changes } from './changes.js';

export type Numbers = Float32Array | Float64Array;

export interface Watched {
  readonly _numbers: Numbers;
  readonly _at: number;
  _changes: Changes;
  _item: number;
}

interface WatchedSettings extends Watched {
  _gravityDir: Vector3;
}

const UNCLAIMED = new Changes(0, 0, 0);
UNCLAIMED.isStale = true;

function slot(offset: number): PropertyDescriptor & ThisType<Watched> {
  return {
    enumerable: true,
    configurable: true,
    get(): number {
      return this._numbers[this._at + offset]!;
    },
    set(value: number): void {
      this._numbers[this._at + offset] = value;
      this._changes.mark(this._item);
    },
  };
}

const GRAVITY_DIR: PropertyDescriptor & ThisType<WatchedSettings> = {
  enumerable: true,
  configurable: true,
  get(): Vector3 {
    return this._gravityDir;
  },
  set(value: Vector3): void {
    if (value !== this._gravityDir) this._changes.markReplaced(this._item);
    this._gravityDir = value;
  },
};

const VECTOR = { x: slot(0), y: slot(1), z: slot(2) };
const QUATERNION = { _x: slot(0), _y: slot(1), _z: slot(2), _w: slot(3) };
/** These lie as a row of `rows.ts` does. */
const SETTINGS = {
  hitRadius: slot(6),
  stiffness: slot(0),
  gravityPower: slot(2),
  gravityDir: GRAVITY_DIR,
  dragForce: slot(1),
};
export const GRAVITY_DIR_OFFSET = 3;

function view(prototype: object, fields: PropertyDescriptorMap, numbers: Numbers, at: number): object {
  const object = Object.create(prototype, {
    _numbers: { value: numbers },
    _at: { value: at },
    _changes: { value: UNCLAIMED, writable: true },
    _item: { value: 0, writable: true },
  }) as object;
  return Object.defineProperties(object, fields);
}

export function watchedVector(vector: Vector3, numbers: Numbers, at: number): Vector3 {
  vector.toArray(numbers, at);
  return view(Vector3.prototype, VECTOR, numbers, at) as Vector3;
}

export function watchedQuaternion(quaternion: Quaternion, numbers: Numbers, at: number): Quaternion {
  quaternion.toArray(numbers, at);
  return Object.assign(view(Quaternion.prototype, QUATERNION, numbers, at) as Quaternion, { isQuaternion: true });
}

export function watchedSettings(
  settings: VRMSpringBoneJointSettings,
  numbers: Numbers,
  at: number,
): VRMSpringBoneJointSettings {
  const gravityDir = watchedVector(settings.gravityDir, numbers, at + GRAVITY_DIR_OFFSET);
  const watched = view(Object.prototype, SETTINGS, numbers, at);
  Object.defineProperty(watched, '_gravityDir', { value: gravityDir, writable: true });
  return Object.assign(watched, settings, { gravityDir });
}

export function isWatched(object: object): object is Watched {
  return '_changes' in object;
}

/** Where its numbers are in `numbers`, or −1 if they are elsewhere. */
export function placeIn(numbers: Numbers, object: object): number {
  return isWatched(object) && object._numbers === numbers ? object._at : -1;
}

/** Has `object` mark `item` when it is written. False if it is a plain one, or already marks something else. */
export function claim(object: object, changes: Changes, item: number): boolean {
  if (!isWatched(object)) return false;
  if (!object._changes.isStale) return object._changes === changes && object._item === item;
  object._changes = changes;
  object._item = item;
  return true;
}
