// Tells the module about a layout.
import type { Object3D } from 'three';
import type { RigBuilder } from './engine.js';
import type { FileFacts } from './file.js';
import type { Layout, LayoutNode } from './layout.js';
import * as rows from './rows.js';

const IDENTITY = Float32Array.of(0, 0, 0, 0, 0, 0, 1, 1, 1, 1);

/**
 * Each object as it was when first seen. Radii and forces go by its scale then, and sheets are found in that pose, so
 * neither depends on the moment at which a joint is added.
 */
export class Rests {
  private readonly transforms = new WeakMap<Object3D, Float32Array>();

  of(object: Object3D, isOutside = false): Float32Array {
    let rest = this.transforms.get(object);
    if (!rest) {
      rest = new Float32Array(rows.TRANSFORM_ROW);
      if (isOutside) object.updateWorldMatrix(true, false);
      if (isOutside) rows.writeMatrix(rest, 0, object.matrixWorld);
      else rows.writeBody(rest, 0, object);
      this.transforms.set(object, rest);
    }
    return rest;
  }
}

function restOf({ object, role }: LayoutNode, layout: Layout, rests: Rests): Float32Array {
  if (role === 'root') return IDENTITY;
  const rest = rests.of(object, role === 'outside').slice();
  // A chain that is posed as it rests is quicker to solve.
  if (role === 'joint' || role === 'tail') object.position.toArray(rest);
  if (role === 'joint') rows.restRotation(layout.jointOf.get(object)!).toArray(rest, 3);
  return rest;
}

export function describe(builder: RigBuilder, layout: Layout, rests: Rests, facts: FileFacts | undefined): void {
  for (const node of layout.nodes) builder.addNode(node.object.name, node.parent, restOf(node, layout, rests));

  const shape = new Float32Array(rows.SHAPE_ROW);
  for (const [collider, node] of layout.colliders) {
    rows.writeShape(shape, 0, collider.shape as rows.ShapeFields, 1);
    builder.addCollider(node, shape);
  }

  const numbers = new Map([...layout.colliders.keys()].map((collider, index) => [collider, index]));
  const settings = new Float32Array(rows.JOINT_ROW);
  for (const { joints, tail, colliders, center } of layout.chains) {
    const first = joints[0]!.bone;
    builder.addSpring(
      facts?.names.get(first) ?? first.name,
      Uint32Array.from(colliders.flatMap((collider) => numbers.get(collider) ?? [])),
      center ? layout.nodeOf(center) : undefined,
      Float32Array.from(tail ? [] : joints.at(-1)!.initialLocalChildPosition),
    );
    for (const joint of joints) {
      rows.writeJoint(settings, 0, joint.settings, 1);
      builder.addJoint(layout.nodeOf(joint.bone), settings);
      const limit = facts?.limits.get(joint.bone);
      if (limit) builder.limitJoint(limit.kind, limit.angle, limit.yaw, limit.rotation);
    }
    if (tail) builder.addTail(layout.nodeOf(tail));
  }

  if ('findSheets' in builder) {
    facts?.humanBones.forEach((bone, name) => builder.setHumanBone(name, layout.nodeOf(bone)));
    builder.findSheets();
  }
}
