// Brings the avatar's placement and its nodes' transforms to the module.
import { Matrix4, type Object3D, type Quaternion } from 'three';
import type { Buffers } from './buffers.js';
import { type Changes, item, NODE } from './changes.js';
import type { Layout } from './layout.js';
import * as rows from './rows.js';
import { claim } from './watched.js';

const relative = new Matrix4();

export class PoseReader {
  private readonly body: Object3D[];
  private readonly bodyRotations: Quaternion[];
  private readonly bodyNodes: Uint32Array;

  constructor(
    private readonly layout: Layout,
    private readonly buffers: Buffers,
    private readonly changes: Changes,
  ) {
    this.body = layout.nodes.filter(({ role }) => role === 'body').map(({ object }) => object);
    this.bodyRotations = this.body.map((object) => object.quaternion);
    this.bodyNodes = Uint32Array.from(this.body, (object) => layout.nodeOf(object));
    for (let node = 1; node < layout.nodes.length; node++) changes.mark(item(NODE, node));
  }

  /** Gives the root's world matrix. */
  readPlacement(): Matrix4 {
    const { root } = this.layout;
    root.updateWorldMatrix(true, false);
    rows.writeMatrix(this.buffers.heap.doubles, this.buffers.placement, root.matrixWorld);
    return root.matrixWorld;
  }

  /** The body turns on nearly every frame, so its rotations are read without their telling. */
  readBody(): void {
    const { body, bodyRotations, bodyNodes } = this;
    const { heap, pose } = this.buffers;
    const { floats } = heap;
    for (let i = 0; i < bodyNodes.length; i++) {
      rows.writeRotation(floats, pose + bodyNodes[i]! * rows.TRANSFORM_ROW + 3, bodyRotations[i]!);
      if (!body[i]!.matrixAutoUpdate) this.changes.mark(item(NODE, bodyNodes[i]!));
    }
  }

  /** Says whether the node will tell of its next change. */
  readNode(node: number): boolean {
    const { object, role } = this.layout.nodes[node]!;
    const { floats } = this.buffers.heap;
    const at = this.buffers.pose + node * rows.TRANSFORM_ROW;
    if (role === 'outside') {
      object.updateWorldMatrix(true, false);
      rows.writeMatrix(floats, at, relative.copy(this.layout.root.matrixWorld).invert().multiply(object.matrixWorld));
      return false;
    }
    if (role === 'joint') {
      const rotation = rows.restRotation(this.layout.jointOf.get(object)!);
      rows.writeTransform(floats, at, object.position, rotation, object.scale);
    } else {
      rows.writeBody(floats, at, object);
      if (!object.matrixAutoUpdate) return false;
    }
    const own = item(NODE, node);
    return claim(object.position, this.changes, own) && claim(object.scale, this.changes, own);
  }
}
