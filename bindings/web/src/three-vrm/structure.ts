// Notices what takes a new rig: other colliders, centres, parents or rest rotations.
import type { VRMSpringBoneJoint } from '@pixiv/three-vrm';
import { type Changes, STRUCTURE } from './changes.js';
import type { Hooks } from './hooks.js';
import type { Layout } from './layout.js';
import { asObject, restRotation } from './rows.js';
import { claim } from './watched.js';

/** Arrays cannot tell when they change, so these are compared on each frame. Joints mostly share them. */
export class ColliderLists {
  private readonly lists: unknown[][];
  /** Each list's length, and then its items. */
  private readonly contents: unknown[];

  constructor(joints: Iterable<VRMSpringBoneJoint>) {
    const groupLists = new Set([...joints].map((joint) => joint.colliderGroups));
    const colliderLists = new Set([...groupLists].flatMap((groups) => groups.map((group) => group.colliders)));
    this.lists = [...groupLists, ...colliderLists];
    this.contents = this.lists.flatMap((list) => [list.length, ...list]);
  }

  haveChanged(): boolean {
    const { lists, contents } = this;
    let at = 0;
    for (let i = 0; i < lists.length; i++) {
      const list = lists[i]!;
      if (list.length !== contents[at++]) return true;
      for (let j = 0; j < list.length; j++) if (list[j] !== contents[at++]) return true;
    }
    return false;
  }
}

export function watchStructure(layout: Layout, changes: Changes, hooks: Hooks): void {
  const changed = changes.marker(STRUCTURE);
  for (const joint of layout.joints) {
    hooks.onAssign(joint, 'colliderGroups', changed);
    hooks.onAssign(joint, '_center', changed);
    hooks.onTurn(restRotation(joint), changed);
    if (!joint.bone.parent) hooks.onReparent(joint.bone, changed);
    for (const group of joint.colliderGroups) hooks.onAssign(group, 'colliders', changed);
  }
  for (const { object, role } of layout.nodes) {
    if (role !== 'root') hooks.onReparent(object, changed);
  }
  for (const [collider, node] of layout.colliders) {
    const object = asObject(collider);
    if (layout.nodes[node]!.object === object) continue;
    claim(object.position, changes, STRUCTURE);
    claim(object.scale, changes, STRUCTURE);
    hooks.onTurn(object.quaternion, changed);
    hooks.onTurn(object.rotation, changed);
    hooks.onReparent(object, changed);
  }
}
