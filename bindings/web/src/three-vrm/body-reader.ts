// Brings the placement and the adopted body to the module. They move on nearly every frame, so they need not tell.
import { Matrix4, type Object3D } from 'three';
import type { Adopted } from './adopt.js';
import { type Changes, item, NODE } from './changes.js';
import type { Heap, SpringSolver } from './engine.js';
import type { Layout } from './layout.js';
import { TRANSFORM_ROW, writeMatrix } from './rows.js';
import { placeIn } from './watched.js';

const IDENTITY = new Matrix4();

export class BodyReader {
  private readonly rows: Float64Array;
  /** Where the module takes the placement, and after it `rows`. */
  private readonly at: number;
  private readonly root: Object3D;
  /** Whether the first row is the root's, and nothing else needs the root's world matrix. */
  private readonly hasRootRow: boolean;
  private readonly objects: Object3D[];
  private turn = 0;

  constructor(
    private readonly layout: Layout,
    solver: SpringSolver,
    private readonly heap: Heap,
    { inputs, body }: Adopted,
    private readonly changes: Changes,
    needsRootMatrix: boolean,
  ) {
    const nodes = new Uint32Array(body.length / TRANSFORM_ROW);
    const rowOf = (object: Object3D): number => placeIn(inputs, object.position) / TRANSFORM_ROW;
    const all = layout.nodes.filter(({ role }) => role === 'body').map(({ object }) => object);
    this.objects = all.filter((object) => rowOf(object) in nodes);
    for (const object of this.objects) nodes[rowOf(object)] = layout.nodeOf(object);
    this.rows = body;
    this.at = solver.orderBody(nodes) >>> 3;
    this.root = layout.root;
    this.hasRootRow = rowOf(this.root) === 0 && !needsRootMatrix;
  }

  reads(object: Object3D): boolean {
    return this.objects.includes(object);
  }

  read(): void {
    const { root, at, objects } = this;
    const { doubles } = this.heap;
    doubles.set(this.rows, at + TRANSFORM_ROW);

    const { parent } = root;
    parent?.updateWorldMatrix(true, false);
    if (this.hasRootRow && root.matrixAutoUpdate && (!parent || parent.matrixWorld.equals(IDENTITY))) {
      for (let i = at; i < at + TRANSFORM_ROW; i++) doubles[i] = doubles[i + TRANSFORM_ROW]!;
    } else {
      root.matrixWorldNeedsUpdate = true;
      root.updateWorldMatrix(false, false);
      writeMatrix(doubles, at, root.matrixWorld);
    }

    // Nothing tells when a matrix is taken over, and a look at each object would cost a tenth of the frame.
    if (objects.length === 0) return;
    const object = objects[(this.turn = (this.turn + 1) % objects.length)]!;
    if (!object.matrixAutoUpdate) this.changes.mark(item(NODE, this.layout.nodeOf(object)));
  }
}
