import { CylinderGeometry, Group, InstancedMesh, type Material, Object3D, SphereGeometry, Vector3 } from 'three';

export type Segment = readonly [head: Vector3, tail: Vector3];

const UP = new Vector3(0, 1, 0);
const placed = new Object3D();

/** Draws bones as rods with a bead at each end. */
export class Sticks extends Group {
  readonly #rods: InstancedMesh;
  readonly #beads: InstancedMesh;

  constructor(
    capacity: number,
    private readonly material: Material,
  ) {
    super();
    this.#rods = new InstancedMesh(new CylinderGeometry(1, 1, 1, 8, 1, true).translate(0, 0.5, 0), material, capacity);
    this.#beads = new InstancedMesh(new SphereGeometry(1, 12, 8), material, 2 * capacity);
    for (const mesh of [this.#rods, this.#beads]) {
      mesh.count = 0;
      mesh.frustumCulled = false;
      // What is drawn over the body is a mark, and not a thing.
      mesh.castShadow = material.depthTest;
      this.add(mesh);
    }
  }

  show(segments: readonly Segment[], rodRadius: number, beadRadius: number): void {
    for (const [index, [head, tail]] of segments.entries()) {
      const along = tail.clone().sub(head);
      placed.position.copy(head);
      placed.scale.set(rodRadius, Math.max(along.length(), rodRadius / 10), rodRadius);
      placed.quaternion.setFromUnitVectors(UP, along.lengthSq() > 0 ? along.normalize() : UP);
      placed.updateMatrix();
      this.#rods.setMatrixAt(index, placed.matrix);
      placed.matrix.makeScale(beadRadius, beadRadius, beadRadius);
      this.#beads.setMatrixAt(2 * index, placed.matrix.setPosition(head));
      this.#beads.setMatrixAt(2 * index + 1, placed.matrix.setPosition(tail));
    }
    this.#rods.count = segments.length;
    this.#beads.count = 2 * segments.length;
    this.#rods.instanceMatrix.needsUpdate = this.#beads.instanceMatrix.needsUpdate = true;
  }

  override dispose(): void {
    for (const mesh of [this.#rods, this.#beads]) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
    this.material.dispose();
  }
}
