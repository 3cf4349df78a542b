// Callbacks on objects that belong to three.js and three-vrm, which can all be taken off again.
import { Euler, type Object3D, type Quaternion } from 'three';

type Callback = () => void;

/** How a quaternion and its Euler angles keep each other up to date. */
interface Turning {
  readonly _onChangeCallback: Callback;
  _onChange(callback: Callback): void;
}

export function turning(rotation: Quaternion | Euler): Turning {
  return rotation as unknown as Turning;
}

export class Hooks {
  private readonly undo: Callback[] = [];

  /** When a field is assigned, or read. Only for objects that no hot code shares a class with: it makes them slow to read. */
  onAssign(object: object, key: string, callback: Callback, onRead?: Callback): boolean {
    const field = Object.getOwnPropertyDescriptor(object, key);
    if (!field?.writable) return false;
    let value: unknown = field.value;
    const set = (next: unknown): void => {
      if (next === value) return;
      value = next;
      callback();
    };
    const get = (): unknown => {
      onRead?.();
      return value;
    };
    Object.defineProperty(object, key, { get, set });
    this.undo.push(() => Object.defineProperty(object, key, { ...field, value }));
    return true;
  }

  onReparent(object: Object3D, callback: Callback): void {
    for (const event of ['added', 'removed'] as const) {
      object.addEventListener(event, callback);
      this.undo.push(() => object.removeEventListener(event, callback));
    }
  }

  onTurn(object: Quaternion, callback: Callback): void {
    const rotation = turning(object);
    const earlier = rotation._onChangeCallback;
    const both = (): void => {
      earlier();
      callback();
    };
    rotation._onChange(both);
    this.undo.push(() => rotation._onChangeCallback === both && rotation._onChange(earlier));
  }

  /**
   * Has `bone.rotation` work out its angles when they are read, if `writes.count` has changed since. three.js does that
   * on every write of the quaternion, which takes longer than the joint's tick.
   */
  deferAngles({ rotation, quaternion }: Object3D, writes: { readonly count: number }): void {
    const keys = ['x', 'y', 'z'] as const;
    if (!Object.getOwnPropertyDescriptor(rotation, '_x')?.writable) return;
    const angles = new Euler().copy(rotation);
    let seen = writes.count;
    const current = (): Euler => {
      if (seen !== writes.count) angles.setFromQuaternion(quaternion, rotation.order);
      seen = writes.count;
      return angles;
    };
    for (const key of keys) {
      Object.defineProperty(rotation, `_${key}`, {
        get: () => current()[key],
        set: (value: number) => (current()[key] = value),
      });
    }
    this.undo.push(() => {
      for (const key of keys) Object.defineProperty(rotation, `_${key}`, { value: current()[key], writable: true });
    });
  }

  release(): void {
    while (this.undo.length > 0) this.undo.pop()?.();
  }
}
