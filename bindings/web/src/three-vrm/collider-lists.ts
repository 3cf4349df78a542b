// Notices a change in the lists of a joint's collider groups, or of a group's colliders, and a collider's new shape.
import type { VRMSpringBoneCollider, VRMSpringBoneColliderGroup, VRMSpringBoneJoint } from '@pixiv/three-vrm';
import type { Hooks } from './hooks.js';

/** Nobody can change the loader's lists before getting them from a joint. */
export interface Exposure {
  isExposed: boolean;
}

/** An array cannot tell when it changes, so exposed ones are compared on each frame. */
export class ColliderLists {
  private readonly groupLists: VRMSpringBoneColliderGroup[][];
  private readonly groups: VRMSpringBoneColliderGroup[];
  private readonly colliders: VRMSpringBoneCollider[];
  private readonly shapes: unknown[];
  /** Each list's length, and then its items. */
  private readonly contents: unknown[];

  /** `replaced` is called when a joint is given another list. */
  constructor(joints: ReadonlySet<VRMSpringBoneJoint>, exposure: Exposure, hooks: Hooks, replaced: () => void) {
    this.groupLists = [...new Set([...joints].map((joint) => joint.colliderGroups))];
    this.groups = [...new Set(this.groupLists.flat())];
    this.colliders = [...new Set(this.groups.flatMap((group) => group.colliders))];
    this.shapes = this.colliders.map((collider) => collider.shape);
    const lists: unknown[][] = [...this.groupLists, ...this.groups.map((group) => group.colliders)];
    this.contents = lists.flatMap((list) => [list.length, ...list]);

    const expose = (): void => {
      exposure.isExposed = true;
    };
    const exposeReplacement = (): void => {
      expose();
      replaced();
    };
    for (const joint of joints) hooks.onAssign(joint, 'colliderGroups', exposeReplacement, expose);
  }

  haveChanged(): boolean {
    const { groupLists, groups, colliders, shapes } = this;
    for (let i = 0; i < colliders.length; i++) if (colliders[i]!.shape !== shapes[i]) return true;
    let at = 0;
    for (let i = 0; i < groupLists.length && at >= 0; i++) at = this.skip(groupLists[i]!, at);
    for (let i = 0; i < groups.length && at >= 0; i++) at = this.skip(groups[i]!.colliders, at);
    return at < 0;
  }

  /** Where the next list starts in `contents`, or −1 if this one is not as it was. */
  private skip(list: readonly unknown[], at: number): number {
    const { contents } = this;
    if (list.length !== contents[at]) return -1;
    for (let i = 0; i < list.length; i++) if (list[i] !== contents[at + 1 + i]) return -1;
    return at + 1 + list.length;
  }
}
