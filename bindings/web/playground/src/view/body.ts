// A model's nodes and meshes in the scene, posed by tassel.

import { VRMUtils } from '@pixiv/three-vrm';
import type { Description } from 'tassel';
import { Box3, Group, Mesh, MeshLambertMaterial, Object3D, Vector3 } from 'three';
import type { Model } from '../files/model.js';
import type { Bone } from '../simulation.js';
import { type Segment, Sticks } from './sticks.js';

export class Body {
  readonly object = new Group();
  /** One for each node of the description. */
  readonly nodes: readonly Object3D[];
  /** This and the next three are for the model at rest. */
  readonly bounds = new Box3();
  readonly size: number;
  readonly scales: readonly Vector3[];
  /** The side to see it from, as a turn about Y from +Z. A VRM 0.x has a half turn. */
  readonly facing: number;

  readonly #model: Model;
  /** What a model without a mesh shows. */
  readonly #skeleton: { readonly fixed: Sticks; readonly swinging: Sticks } | undefined;

  constructor(model: Model, bones: readonly Bone[]) {
    const { description, meshes } = model;
    this.#model = model;
    this.nodes = description.nodes.map((_, index) => meshes.nodes[index] ?? new Object3D());
    for (const [index, { parent, rest }] of description.nodes.entries()) {
      (parent === null ? this.object : this.nodes[parent]!).add(this.nodes[index]!);
      this.#place(index, [...rest.translation, ...rest.rotation, ...rest.scale], 0);
    }
    this.object.updateMatrixWorld();
    this.scales = this.nodes.map((node) => node.getWorldScale(new Vector3()));
    this.size = this.#measure(bones);
    this.facing = this.#findFacing(description);

    if (meshes.isEmpty) {
      const sticks = (color: number): Sticks => new Sticks(this.nodes.length, new MeshLambertMaterial({ color }));
      this.#skeleton = { fixed: sticks(0xa5a1ad), swinging: sticks(0xdf8a4c) };
      this.object.add(this.#skeleton.fixed, this.#skeleton.swinging);
    }
  }

  /** `pose` has ten numbers for each node. */
  show(pose: Float32Array, bones: readonly Bone[], seconds: number): void {
    for (let node = 0; node < this.nodes.length; node++) this.#place(node, pose, 10 * node);
    this.object.updateMatrixWorld();
    for (const material of this.#model.meshes.toonMaterials) material.update(seconds);
    if (!this.#skeleton) return;
    const radius = this.size / 220;
    this.#skeleton.fixed.show(this.#fixedSegments(bones), radius, 1.5 * radius);
    this.#skeleton.swinging.show(
      bones.map((bone) => this.segmentOf(bone)),
      0.8 * radius,
      1.3 * radius,
    );
  }

  positionOf(node: number): Vector3 {
    return new Vector3().setFromMatrixPosition(this.nodes[node]!.matrixWorld);
  }

  segmentOf({ node, tail }: Bone): Segment {
    return [this.positionOf(node), new Vector3(...tail).applyMatrix4(this.nodes[node]!.matrixWorld)];
  }

  dispose(): void {
    this.object.removeFromParent();
    this.#skeleton?.fixed.dispose();
    this.#skeleton?.swinging.dispose();
    VRMUtils.deepDispose(this.object);
  }

  #place(node: number, numbers: ArrayLike<number>, offset: number): void {
    const { position, quaternion, scale } = this.nodes[node]!;
    position.fromArray(numbers, offset);
    quaternion.fromArray(numbers, offset + 3);
    scale.fromArray(numbers, offset + 7);
  }

  #fixedSegments(bones: readonly Bone[]): Segment[] {
    const { nodes, humanoid } = this.#model.description;
    const swinging = new Set(bones.map(({ node }) => node));
    // What holds up a humanoid's hips is no part of its body.
    const aboveHips = new Set<number>();
    for (let node = nodes[humanoid.hips ?? -1]?.parent ?? null; node !== null; node = nodes[node]!.parent)
      aboveHips.add(node);
    return nodes.flatMap(({ parent }, node): Segment[] =>
      parent === null || swinging.has(parent) || aboveHips.has(parent)
        ? []
        : [[this.positionOf(parent), this.positionOf(node)]],
    );
  }

  #findFacing({ humanoid: { leftUpperLeg, rightUpperLeg } }: Description): number {
    if (leftUpperLeg === undefined || rightUpperLeg === undefined) {
      // A creature that is longer than it is wide shows best from the side.
      const { x, z } = this.bounds.getSize(new Vector3());
      return z > 1.5 * x ? 1 : 0;
    }
    const left = this.positionOf(leftUpperLeg).sub(this.positionOf(rightUpperLeg));
    return Math.atan2(-left.z, left.x);
  }

  /** Fills `bounds`, and returns their longest side. */
  #measure(bones: readonly Bone[]): number {
    this.object.traverseVisible((object) => {
      if (object instanceof Mesh) this.bounds.expandByObject(object);
    });
    if (this.bounds.isEmpty()) for (const node of this.nodes.keys()) this.bounds.expandByPoint(this.positionOf(node));
    for (const point of bones.flatMap((bone) => this.segmentOf(bone))) this.bounds.expandByPoint(point);

    const size = Math.max(...this.bounds.getSize(new Vector3()).toArray());
    if (size > 0 && size < Infinity) return size;
    this.bounds.setFromCenterAndSize(this.positionOf(0), new Vector3(1, 1, 1));
    return 1;
  }
}
