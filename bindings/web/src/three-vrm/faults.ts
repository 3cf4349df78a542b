// Numbers that no solver could run. Each is replaced, so that the avatar goes on, and is reported once.
import type { VRMSpringBoneCollider, VRMSpringBoneJoint } from '@pixiv/three-vrm';
import { JOINT_ROW, NO_SHAPE, SHAPE_KINDS, SHAPE_ROW } from './rows.js';

const LARGEST = 1e9;
const JOINT_FIELDS = ['stiffness', 'dragForce', 'gravityPower', 'gravityDir', 'gravityDir', 'gravityDir', 'hitRadius'];
const PLANE = SHAPE_KINDS.indexOf('plane');

export function isUsable(row: Float32Array, at: number, length: number): boolean {
  for (let i = at; i < at + length; i++) if (!(Math.abs(row[i]!) <= LARGEST)) return false;
  return true;
}

export class Faults {
  private readonly reported = new Set<string>();
  private pending: string[] = [];

  report(fault: string): void {
    if (!this.reported.has(fault)) this.pending.push(fault);
    this.reported.add(fault);
  }

  /** Those that were reported since the last call. */
  take(): readonly string[] | undefined {
    const { pending } = this;
    if (pending.length === 0) return undefined;
    this.pending = [];
    return pending;
  }

  mendJoint(row: Float32Array, at: number, joint: VRMSpringBoneJoint): void {
    for (let i = 0; i < JOINT_ROW; i++) {
      if (isUsable(row, at + i, 1)) continue;
      this.report(`the joint "${joint.bone.name}": its ${JOINT_FIELDS[i]!} is not a finite number, and counts as 0`);
      row[at + i] = 0;
    }
  }

  mendShape(row: Float32Array, at: number, collider: VRMSpringBoneCollider): void {
    const lacksNormal =
      row[at] === PLANE && Math.abs(row[at + 6]!) + Math.abs(row[at + 7]!) + Math.abs(row[at + 8]!) < 1e-5;
    if (isUsable(row, at, SHAPE_ROW) && !lacksNormal) return;
    const cause = lacksNormal ? 'its normal is zero' : 'one of its numbers is not finite';
    this.report(`the collider on "${collider.parent?.name ?? ''}": ${cause}, so it touches nothing`);
    row.fill(0, at, at + SHAPE_ROW)[at] = NO_SHAPE;
  }
}
