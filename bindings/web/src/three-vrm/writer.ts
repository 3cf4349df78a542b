// Gives the joints' bones the rotations that a step has made.
import type { Object3D } from 'three';
import { MATRIX_OFFSET } from './adopt.js';
import type { Buffers } from './buffers.js';
import type { Hooks } from './hooks.js';
import type { Layout } from './layout.js';
import { TRANSFORM_ROW } from './rows.js';
import { placeIn } from './watched.js';

export class Writer {
  /** For each bone whose numbers are in `numbers`, its node and its place there. */
  private readonly adopted: Uint32Array;
  /** The bones of joints that were added later. */
  private readonly plain: { bone: Object3D; node: number }[] = [];
  /** three.js renews the world matrices below an object that asks for it. */
  private readonly tops: Object3D[];
  private readonly writes = { count: 0 };

  constructor(
    layout: Layout,
    private readonly buffers: Buffers,
    private readonly numbers: Float64Array,
    hooks: Hooks,
  ) {
    const adopted: number[] = [];
    for (const bone of layout.jointOf.keys()) {
      const node = layout.nodeOf(bone);
      const place = placeIn(numbers, bone.quaternion);
      if (place < 0 || !ArrayBuffer.isView(bone.matrix.elements)) this.plain.push({ bone, node });
      else {
        adopted.push(node, place);
        hooks.deferAngles(bone, this.writes);
      }
    }
    this.adopted = Uint32Array.from(adopted);
    this.tops = layout.nodes.filter(({ role }) => role === 'root' || role === 'outside').map(({ object }) => object);
  }

  write(): void {
    const { plain, tops } = this;
    const { heap, rotations } = this.buffers;
    const { floats } = heap.refresh();
    this.writeAdopted(floats);
    for (let i = 0; i < plain.length; i++) {
      const { bone, node } = plain[i]!;
      bone.quaternion.fromArray(floats, rotations + 4 * node);
      bone.updateMatrix();
    }
    for (let i = 0; i < tops.length; i++) tops[i]!.matrixWorldNeedsUpdate = true;
    this.writes.count++;
  }

  /**
   * three-vrm turns off a joint's `matrixAutoUpdate`, so its matrix is written too. Not by `updateMatrix`: once that has
   * met an adopted bone, V8 runs it more slowly for every object.
   */
  private writeAdopted(floats: Float32Array): void {
    const { adopted, numbers } = this;
    const { pose, rotations } = this.buffers;
    for (let i = 0; i < adopted.length; i += 2) {
      const node = adopted[i]!;
      const place = adopted[i + 1]!;
      const x = (numbers[place] = floats[rotations + 4 * node]!);
      const y = (numbers[place + 1] = floats[rotations + 4 * node + 1]!);
      const z = (numbers[place + 2] = floats[rotations + 4 * node + 2]!);
      const w = (numbers[place + 3] = floats[rotations + 4 * node + 3]!);

      const row = pose + TRANSFORM_ROW * node;
      const width = floats[row + 7]!;
      const height = floats[row + 8]!;
      const depth = floats[row + 9]!;
      const matrix = place + MATRIX_OFFSET;
      numbers[matrix] = (1 - 2 * (y * y + z * z)) * width;
      numbers[matrix + 1] = 2 * (x * y + w * z) * width;
      numbers[matrix + 2] = 2 * (x * z - w * y) * width;
      numbers[matrix + 4] = 2 * (x * y - w * z) * height;
      numbers[matrix + 5] = (1 - 2 * (x * x + z * z)) * height;
      numbers[matrix + 6] = 2 * (y * z + w * x) * height;
      numbers[matrix + 8] = 2 * (x * z + w * y) * depth;
      numbers[matrix + 9] = 2 * (y * z - w * x) * depth;
      numbers[matrix + 10] = (1 - 2 * (x * x + y * y)) * depth;
      numbers[matrix + 12] = floats[row]!;
      numbers[matrix + 13] = floats[row + 1]!;
      numbers[matrix + 14] = floats[row + 2]!;
    }
  }
}
