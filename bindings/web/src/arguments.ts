// WebAssembly turns any argument into the number that it wants, so a wrong one is caught here first.
import type { Placement, Transform } from './types/geometry.js';

const IDENTITY: Transform = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };

export function refuse(place: string, expected: string, value: unknown): never {
  throw new Error(`${place}: expected ${expected}, not ${typeof value === 'string' ? `"${value}"` : String(value)}`);
}

export function checkIndex(place: string, value: number): number {
  return typeof value === 'number' && value >>> 0 === value ? value : refuse(place, 'a whole number from 0', value);
}

export function checkFinite(place: string, value: number): number {
  return Number.isFinite(value) ? value : refuse(place, 'a finite number', value);
}

export function checkLength(place: string, numbers: ArrayLike<number> | null | undefined, length: number): void {
  if (numbers?.length !== length) refuse(place, `${length} numbers`, numbers?.length ?? numbers);
}

/** A `Uint8Array` over the same memory. */
export function asBytes(place: string, bytes: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : refuse(place, 'an ArrayBuffer or a view of one', bytes);
}

export function writeNumbers(place: string, from: ArrayLike<number>, count: number, to: Float64Array, at = 0): void {
  checkLength(place, from, count);
  for (let index = 0; index < count; index++) {
    if (!Number.isFinite(from[index])) refuse(place, 'finite numbers', from[index]);
    to[at + index] = from[index]!;
  }
}

/** Writes the first ten numbers of `to`. */
export function writePlacement(placement: Placement, to: Float64Array): void {
  if ('length' in placement) {
    writeNumbers('placement', placement, 10, to);
    return;
  }
  for (const key in placement) {
    if (!(key in IDENTITY)) refuse('placement', 'translation, rotation or scale', key);
  }
  writeNumbers('placement.translation', placement.translation ?? IDENTITY.translation, 3, to);
  writeNumbers('placement.rotation', placement.rotation ?? IDENTITY.rotation, 4, to, 3);
  writeNumbers('placement.scale', placement.scale ?? IDENTITY.scale, 3, to, 7);
}
