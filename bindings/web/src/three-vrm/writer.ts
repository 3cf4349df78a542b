// Gives the joints' bones what a step has made. three-vrm turns off their `matrixAutoUpdate`, so they get matrices too.
import type { Object3D } from 'three';
import { isBelow } from './chains.js';
import type { Heap, SpringSolver } from './engine.js';
import type { Hooks } from './hooks.js';
import type { Layout } from './layout.js';
import { BONE_ROW } from './rows.js';
import { placeIn } from './watched.js';

/** Rows that follow each other both in the module and in `outputs`. */
interface Run {
  readonly from: number;
  readonly to: number;
  length: number;
  view: Float32Array;
  readonly next: Run | undefined;
}

export class Writer {
  /** How often it has written. */
  count = 0;
  private readonly firstRun: Run | undefined;
  /** The bones of joints that were added later. Their rows come last. */
  private readonly plain: Object3D[];
  private readonly firstPlain: number;
  /** three.js renews all world matrices below it while it has `matrixAutoUpdate`. Otherwise each bone must ask for that. */
  private readonly root: Object3D;
  private readonly bones: Object3D[];
  /** Whether any joint is plain, or outside the root. A look at an empty array is a cache miss too. */
  private readonly hasStrays: boolean;

  constructor(
    layout: Layout,
    solver: SpringSolver,
    private readonly heap: Heap,
    private readonly outputs: Float32Array,
    hooks: Hooks,
  ) {
    const bones = Array.from(solver.swingingNodes(), (node) => layout.nodes[node]!.object);
    const place = (bone: Object3D): number =>
      ArrayBuffer.isView(bone.matrix.elements) ? placeIn(outputs, bone.quaternion) : -1;
    const adopted = bones.filter((bone) => place(bone) >= 0).sort((a, b) => place(a) - place(b));
    this.plain = bones.filter((bone) => place(bone) < 0);

    let from = solver.orderBones(Uint32Array.from([...adopted, ...this.plain], (bone) => layout.nodeOf(bone))) >>> 2;
    for (const bone of adopted) {
      const last = this.firstRun;
      if (last && last.to + last.length === place(bone)) last.length += BONE_ROW;
      else this.firstRun = { from, to: place(bone), length: BONE_ROW, view: new Float32Array(), next: last };
      from += BONE_ROW;
      hooks.deferAngles(bone, this);
    }
    this.firstPlain = from;
    this.root = layout.root;
    this.bones = bones;
    this.hasStrays = this.plain.length > 0 || bones.some((bone) => !isBelow(bone, layout.root));
  }

  write(): void {
    const { floats } = this.heap.refresh();
    for (let run = this.firstRun; run; run = run.next) {
      if (run.view.length === 0) run.view = floats.subarray(run.from, run.from + run.length);
      this.outputs.set(run.view, run.to);
    }
    this.count++;
    if (this.hasStrays || !this.root.matrixAutoUpdate) this.writeStrays(floats);
  }

  private writeStrays(floats: Float32Array): void {
    const { plain, bones } = this;
    for (let i = 0; i < plain.length; i++) {
      plain[i]!.quaternion.fromArray(floats, this.firstPlain + i * BONE_ROW);
      plain[i]!.updateMatrix();
    }
    for (let i = 0; i < bones.length; i++) bones[i]!.matrixWorldNeedsUpdate = true;
  }
}
