// Brings the joints' settings and the colliders' shapes to the module.
import type { VRMSpringBoneCollider } from '@pixiv/three-vrm';
import type { Matrix4 } from 'three';
import type { Buffers } from './buffers.js';
import { type Changes, item, SHAPE, SPRING } from './changes.js';
import { type Faults, isUsable } from './faults.js';
import type { Hooks } from './hooks.js';
import type { Layout } from './layout.js';
import * as rows from './rows.js';
import { claim, GRAVITY_DIR_OFFSET, placeIn } from './watched.js';

const SHAPE_FIELDS = ['radius', 'inside', 'offset', 'tail', 'normal'];

/** The solver multiplies forces and radii by the scale, which this undoes. */
function metresUnder(matrix: Matrix4): number {
  const scale = matrix.getMaxScaleOnAxis();
  return scale > 1e-6 ? Math.fround(1 / scale) : 1;
}

export class SettingsReader {
  private readonly colliders: VRMSpringBoneCollider[];
  private readonly shapes: rows.ShapeFields[];
  /** For each shape, whether it is no part of the avatar, and so not scaled with it. */
  private readonly areOutside: boolean[];
  /** For each spring, its first row of joints and the end of those that swing. */
  private readonly spans: Uint32Array;
  /** For each row of joints, where its settings were last found in `inputs`. */
  private readonly places: Int32Array;
  /** The springs and shapes that have a field which cannot tell when it is assigned. */
  private readonly unhooked = new Set<number>();
  private metres = 1;

  constructor(
    private readonly layout: Layout,
    private readonly buffers: Buffers,
    private readonly inputs: Float64Array,
    private readonly changes: Changes,
    private readonly faults: Faults,
    hooks: Hooks,
  ) {
    const hook = (object: object, key: string, item: number): void => {
      if (!hooks.onAssign(object, key, changes.marker(item))) this.unhooked.add(item);
    };
    this.spans = new Uint32Array(2 * layout.chains.length);
    let row = 0;
    layout.chains.forEach(({ joints, tail }, spring) => {
      this.spans.set([row, row + joints.length], 2 * spring);
      row += joints.length + (tail ? 1 : 0);
      for (const joint of joints) hook(joint, 'settings', item(SPRING, spring));
    });
    this.places = new Int32Array(row);

    this.colliders = [...layout.colliders.keys()];
    this.shapes = this.colliders.map((collider) => collider.shape as rows.ShapeFields);
    this.areOutside = [...layout.colliders.values()].map((node) => layout.nodes[node]!.role === 'outside');
    this.shapes.forEach((shape, index) => {
      for (const key of SHAPE_FIELDS) if (key in shape) hook(shape, key, item(SHAPE, index));
    });
    this.markAll();
  }

  /** Has the settings count as the world's metres. */
  followScale(): void {
    const metres = metresUnder(this.layout.root.matrixWorld);
    if (metres !== this.metres) this.markAll();
    this.metres = metres;
  }

  /** Says whether the spring will tell of its next change. */
  readSpring(spring: number): boolean {
    const { changes, inputs, places, metres } = this;
    const { heap, joints } = this.buffers;
    const own = item(SPRING, spring);
    const first = this.spans[2 * spring]!;
    const end = this.spans[2 * spring + 1]!;
    if (!changes.wasReplaced(own)) {
      for (let row = first; row < end; row++) {
        rows.copyJoint(heap.floats, joints + row * rows.JOINT_ROW, inputs, places[row]!, metres);
      }
      if (isUsable(heap.floats, joints + first * rows.JOINT_ROW, (end - first) * rows.JOINT_ROW)) return true;
    }

    const chain = this.layout.chains[spring]!;
    let tells = !this.unhooked.has(own);
    for (let row = first; row < end; row++) {
      const joint = chain.joints[row - first]!;
      const { settings } = joint;
      rows.writeJoint(heap.floats, joints + row * rows.JOINT_ROW, settings, metres);
      this.faults.mendJoint(heap.floats, joints + row * rows.JOINT_ROW, joint);
      const place = (places[row] = placeIn(inputs, settings));
      tells &&= place >= 0 && placeIn(inputs, settings.gravityDir) === place + GRAVITY_DIR_OFFSET;
      tells &&= claim(settings, changes, own) && claim(settings.gravityDir, changes, own);
    }
    return tells;
  }

  /** Says whether the shape will tell of its next change. */
  readShape(index: number): boolean {
    const { heap, shapes } = this.buffers;
    const shape = this.shapes[index]!;
    const collider = this.colliders[index]!;
    const isOutside = this.areOutside[index]!;
    const at = shapes + index * rows.SHAPE_ROW;
    if (isOutside) collider.updateWorldMatrix(true, false);
    rows.writeShape(heap.floats, at, shape, isOutside ? metresUnder(collider.matrixWorld) : this.metres);
    this.faults.mendShape(heap.floats, at, collider);
    if (isOutside) return false;
    const own = item(SHAPE, index);
    const other = shape.tail ?? shape.normal ?? shape.offset;
    return !this.unhooked.has(own) && claim(shape.offset, this.changes, own) && claim(other, this.changes, own);
  }

  private markAll(): void {
    this.layout.chains.forEach((_, spring) => this.changes.markReplaced(item(SPRING, spring)));
    this.shapes.forEach((_, index) => this.changes.markReplaced(item(SHAPE, index)));
  }
}
