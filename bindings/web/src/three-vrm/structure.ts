// Notices what takes a new rig: moved colliders, other centres, parents or rest rotations.
import { type Changes, STRUCTURE } from './changes.js';
import type { Hooks } from './hooks.js';
import type { Layout } from './layout.js';
import { asObject, restRotation } from './rows.js';
import { claim } from './watched.js';

export function watchStructure(layout: Layout, changes: Changes, hooks: Hooks): void {
  const changed = changes.marker(STRUCTURE);
  for (const joint of layout.joints) {
    hooks.onAssign(joint, '_center', changed);
    hooks.onTurn(restRotation(joint), changed);
    if (!joint.bone.parent) hooks.onReparent(joint.bone, changed);
  }
  for (const { object, role } of layout.nodes) {
    if (role !== 'root' && role !== 'outside') hooks.onReparent(object, changed);
  }
  for (const [collider, node] of layout.colliders) {
    const object = asObject(collider);
    if (layout.nodes[node]!.object === object) continue;
    for (const part of [object.position, object.quaternion, object.scale]) claim(part, changes, STRUCTURE);
    hooks.onReparent(object, changed);
  }
}
