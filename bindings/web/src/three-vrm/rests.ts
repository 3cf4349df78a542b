import type { Object3D } from 'three';
import { isUsable } from './faults.js';
import { TRANSFORM_ROW, writeBody, writeMatrix } from './rows.js';

export const IDENTITY_ROW = Float32Array.of(0, 0, 0, 0, 0, 0, 1, 1, 1, 1);
const SCALE = 7;

function present(object: Object3D, isOutside: boolean): Float32Array {
  const row = new Float32Array(TRANSFORM_ROW);
  if (isOutside) object.updateWorldMatrix(true, false);
  if (isOutside) writeMatrix(row, 0, object.matrixWorld);
  else writeBody(row, 0, object);
  return row;
}

/**
 * Each object as it was when first seen. Radii and forces go by its scale then, and sheets are found in that pose, so
 * neither depends on the moment at which a joint is added.
 */
export class Rests {
  private readonly rows = new WeakMap<Object3D, Float32Array>();
  private haveScale = new WeakSet<Object3D>();

  /** Has each object take its scale again. */
  forgetScales(): void {
    this.haveScale = new WeakSet();
  }

  of(object: Object3D, isOutside: boolean): Float32Array {
    const now = present(object, isOutside);
    if (!isUsable(now, 0, TRANSFORM_ROW)) return (this.rows.get(object) ?? IDENTITY_ROW).slice();
    const rest = this.rows.get(object) ?? now;
    if (!this.haveScale.has(object)) rest.set(now.subarray(SCALE), SCALE);
    this.rows.set(object, rest);
    this.haveScale.add(object);
    return rest.slice();
  }
}
