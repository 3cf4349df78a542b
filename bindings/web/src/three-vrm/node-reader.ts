// Brings a node's transform to the module.
import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import type { BodyReader } from './body-reader.js';
import type { Buffers } from './buffers.js';
import { type Changes, item, NODE } from './changes.js';
import type { Layout } from './layout.js';
import * as rows from './rows.js';
import { claim } from './watched.js';

const matrix = new Matrix4();
const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();

export class NodeReader {
  constructor(
    private readonly layout: Layout,
    private readonly buffers: Buffers,
    private readonly body: BodyReader,
    private readonly changes: Changes,
  ) {
    for (let node = 1; node < layout.nodes.length; node++) changes.mark(item(NODE, node));
  }

  /** Says whether the node's next change will be seen without another look at it. */
  readNode(node: number): boolean {
    const { object, role } = this.layout.nodes[node]!;
    const { floats } = this.buffers.heap;
    const at = this.buffers.pose + node * rows.TRANSFORM_ROW;
    if (role === 'outside') {
      object.updateWorldMatrix(true, false);
      rows.writeMatrix(floats, at, matrix.copy(this.layout.root.matrixWorld).invert().multiply(object.matrixWorld));
      return false;
    }
    const own = item(NODE, node);
    if (role === 'joint') this.readJoint(floats, at, object);
    else {
      rows.writeBody(floats, at, object);
      if (!object.matrixAutoUpdate) return false;
      if (this.body.reads(object)) return true;
      if (!claim(object.quaternion, this.changes, own) && role === 'body') return false;
    }
    return claim(object.position, this.changes, own) && claim(object.scale, this.changes, own);
  }

  private readJoint(floats: Float32Array, at: number, bone: Object3D): void {
    rotation.copy(rows.restRotation(this.layout.jointOf.get(bone)!));
    rows.writeTransform(floats, at, bone.position, rotation, bone.scale);
    // A step writes no matrix for a bone of no length. `updateMatrix` would, but once that has met an adopted joint, V8
    // runs it more slowly for every object.
    const { elements } = matrix.compose(position.fromArray(floats, at), rotation, scale.fromArray(floats, at + 7));
    for (let i = 0; i < elements.length; i++) bone.matrix.elements[i] = elements[i]!;
  }
}
