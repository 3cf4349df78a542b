// three-vrm knows only single joints. tassel solves unbranched chains of them.
import type { VRMSpringBoneCollider, VRMSpringBoneJoint } from '@pixiv/three-vrm';
import type { Object3D } from 'three';

export interface Chain {
  readonly joints: VRMSpringBoneJoint[];
  /** What the last joint aims at. Without it, that joint aims at its `initialLocalChildPosition`. */
  readonly tail: Object3D | null;
  readonly colliders: VRMSpringBoneCollider[];
  readonly center: Object3D | null;
}

export function isBelow(object: Object3D | null, ancestor: Object3D): boolean {
  let above = object?.parent;
  while (above && above !== ancestor) above = above.parent;
  return above === ancestor;
}

function collidersOf(joint: VRMSpringBoneJoint): VRMSpringBoneCollider[] {
  return joint.colliderGroups.flatMap((group) => group.colliders);
}

function haveSameSurroundings(a: VRMSpringBoneJoint, b: VRMSpringBoneJoint): boolean {
  if (a.center !== b.center) return false;
  if (a.colliderGroups === b.colliderGroups) return true;
  const [first, second] = [collidersOf(a), collidersOf(b)];
  return first.length === second.length && first.every((collider, index) => collider === second[index]);
}

export function findChains(joints: Iterable<VRMSpringBoneJoint>): Chain[] {
  // Of several joints on one bone, three-vrm shows the last.
  const ofBone = new Map<Object3D | null, VRMSpringBoneJoint>();
  for (const joint of joints) {
    // Its loader makes joints of the colliders on a VRM 0.x chain too. They have no length.
    if (joint.child || joint.initialLocalChildPosition.lengthSq() > 0) ofBone.set(joint.bone, joint);
  }

  const next = new Map<VRMSpringBoneJoint, VRMSpringBoneJoint>();
  const continuing = new Set<VRMSpringBoneJoint>();
  for (const joint of ofBone.values()) {
    const below = ofBone.get(joint.child);
    if (below && !continuing.has(below) && isBelow(below.bone, joint.bone) && haveSameSurroundings(joint, below)) {
      next.set(joint, below);
      continuing.add(below);
    }
  }

  const firsts = [...ofBone.values()].filter((joint) => !continuing.has(joint));
  return firsts.map((first) => {
    const joints = [first];
    for (let joint = next.get(first); joint; joint = next.get(joint)) joints.push(joint);
    const { bone, child } = joints.at(-1)!;
    return { joints, tail: isBelow(child, bone) ? child : null, colliders: collidersOf(first), center: first.center };
  });
}
