// Numbers the objects that a manager's joints depend on.
import type { VRMSpringBoneCollider, VRMSpringBoneJoint } from '@pixiv/three-vrm';
import { Matrix4, type Object3D } from 'three';
import { type Chain, findChains, isBelow } from './chains.js';
import type { Body } from './file.js';
import { asObject, SHAPE_KINDS } from './rows.js';
import { isWatched } from './watched.js';

export interface LayoutNode {
  readonly object: Object3D;
  readonly parent: number | undefined;
  /**
   * The root gives the placement. The body is read on every frame, and so is what lies outside the root. A joint's
   * rotation is never read, and of a tail only the position counts.
   */
  role: 'root' | 'body' | 'outside' | 'joint' | 'tail';
}

const IDENTITY = new Matrix4();

function topOf(object: Object3D): Object3D {
  let top = object;
  while (top.parent) top = top.parent;
  return top;
}

export class Layout {
  readonly chains: Chain[];
  readonly nodes: LayoutNode[] = [];
  /** Each with the node that carries it. */
  readonly colliders = new Map<VRMSpringBoneCollider, number>();
  readonly jointOf = new Map<Object3D, VRMSpringBoneJoint>();
  readonly warnings: string[] = [];
  readonly root: Object3D;
  private readonly indices = new Map<Object3D, number>();

  /** `scene` is the root, unless the joints have been taken out of it. Sheets need the `body` too. */
  constructor(
    readonly joints: ReadonlySet<VRMSpringBoneJoint>,
    scene: Object3D,
    body?: Body,
  ) {
    const all = [...joints].filter((joint) => joint.bone.parent);
    const stays = all.length === 0 || all.some((joint) => isBelow(joint.bone, scene));
    this.root = stays ? scene : topOf(all[0]!.bone);
    this.add(this.root, undefined, 'root');

    this.chains = findChains(all);
    for (const joint of this.chains.flatMap((chain) => chain.joints)) this.jointOf.set(joint.bone, joint);
    for (const bone of this.jointOf.keys()) this.include(bone);
    // The order in which they were made is the file's, in which a sheet meets them.
    const colliders = [...this.chains.flatMap((chain) => chain.colliders), ...(body?.colliders ?? [])];
    for (const collider of [...new Set(colliders)].sort((a, b) => a.id - b.id)) this.includeCollider(collider);
    for (const { center } of this.chains) if (center) this.include(center);
    for (const bone of body?.humanBones.values() ?? []) this.include(bone);
    // Last, so that a tail which anything else needs has that role.
    for (const { tail } of this.chains) {
      if (tail && !this.indices.has(tail)) this.add(tail, this.include(tail.parent!), 'tail');
    }
  }

  nodeOf(object: Object3D): number {
    return this.indices.get(object)!;
  }

  roleOf(object: Object3D): LayoutNode['role'] | undefined {
    return this.nodes[this.indices.get(object) ?? -1]?.role;
  }

  private add(object: Object3D, parent: number | undefined, role: LayoutNode['role']): number {
    this.indices.set(object, this.nodes.length);
    return this.nodes.push({ object, parent, role }) - 1;
  }

  private isUnderJoint(object: Object3D): boolean {
    let above: Object3D | null = object;
    while (above && !this.jointOf.has(above)) above = above.parent;
    return above !== null;
  }

  /** Adds an object with its ancestors, and gives its node. */
  private include(object: Object3D): number {
    const missing: Object3D[] = [];
    let above = object;
    while (!this.indices.has(above)) {
      const isInside = isBelow(above, this.root) || this.isUnderJoint(above);
      if (!isInside || !above.parent) this.add(above, 0, 'outside');
      else {
        missing.push(above);
        above = above.parent;
      }
    }
    for (const below of missing.reverse()) {
      this.add(below, this.nodeOf(below.parent!), this.jointOf.has(below) ? 'joint' : 'body');
    }
    return this.nodeOf(object);
  }

  private includeCollider(collider: VRMSpringBoneCollider): void {
    if (!SHAPE_KINDS.includes(collider.shape.type)) {
      this.warnings.push(
        `the collider on "${collider.parent?.name ?? ''}" is left out: it is a ${collider.shape.type}`,
      );
      return;
    }
    const object = asObject(collider);
    if (object.matrixAutoUpdate) object.updateMatrix();
    // A loaded collider sits just on its bone, so it needs no node of its own until it is moved.
    const isOnBone = object.matrixAutoUpdate && object.matrix.equals(IDENTITY) && isBelow(object, this.root);
    this.colliders.set(collider, this.include(isOnBone && isWatched(object.position) ? object.parent! : object));
  }
}
