// Tells the module about a layout.
import type { RigBuilder } from './engine.js';
import { type Faults, isUsable } from './faults.js';
import type { FileFacts } from './file.js';
import type { Layout, LayoutNode } from './layout.js';
import { IDENTITY_ROW, type Rests } from './rests.js';
import * as rows from './rows.js';

function restOf({ object, role }: LayoutNode, layout: Layout, rests: Rests): Float32Array {
  // The radius of a collider outside the avatar is in the world's metres, whatever its scale.
  if (role === 'root' || (role === 'outside' && 'shape' in object)) return IDENTITY_ROW;
  const rest = rests.of(object, role === 'outside');
  const posed = rest.slice();
  // A chain that is posed as it rests is quicker to solve.
  if (role === 'joint' || role === 'tail') object.position.toArray(posed);
  if (role === 'joint') rows.restRotation(layout.jointOf.get(object)!).toArray(posed, 3);
  return isUsable(posed, 0, rows.TRANSFORM_ROW) ? posed : rest;
}

export function describe(
  builder: RigBuilder,
  layout: Layout,
  rests: Rests,
  faults: Faults,
  facts: FileFacts | undefined,
): void {
  for (const node of layout.nodes) builder.addNode(node.object.name, node.parent, restOf(node, layout, rests));

  const shape = new Float32Array(rows.SHAPE_ROW);
  for (const [collider, node] of layout.colliders) {
    rows.writeShape(shape, 0, collider.shape as rows.ShapeFields, 1);
    faults.mendShape(shape, 0, collider);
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
      faults.mendJoint(settings, 0, joint);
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
