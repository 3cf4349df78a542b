// Makes the exported fox smaller, as it is kept in the repository.

import { packGlb } from '../../playground/src/figure/container.js';

const UNSIGNED_BYTE = 5121;
const UNSIGNED_SHORT = 5123;

/** The parts of a glTF that are changed here. */
interface Json {
  accessors: { bufferView: number; count: number }[];
  animations: [{ samplers: { input: number; output: number }[] }];
  buffers: [{ byteLength: number }];
  bufferViews: { byteOffset?: number; byteLength: number }[];
  extensions: { VRMC_vrm: { meta: object } };
  meshes: [{ primitives: [{ attributes: { JOINTS_0: number; WEIGHTS_0: number } }] }];
}

/** A GLB in which each accessor has a view of its own. */
export class Glb {
  readonly json: Json;
  readonly #views: ArrayBuffer[];

  constructor(bytes: Uint8Array<ArrayBuffer>) {
    const jsonEnd = 20 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true);
    this.json = JSON.parse(new TextDecoder().decode(bytes.subarray(20, jsonEnd))) as Json;
    const binary = bytes.subarray(jsonEnd + 8);
    this.#views = this.json.bufferViews.map(
      ({ byteOffset = 0, byteLength }) => binary.slice(byteOffset, byteOffset + byteLength).buffer,
    );
  }

  /** Stores joints in one byte and weights in two. */
  narrowSkin(): void {
    const { JOINTS_0, WEIGHTS_0 } = this.json.meshes[0].primitives[0].attributes;
    this.#rewrite(JOINTS_0, { componentType: UNSIGNED_BYTE }, (view) => Uint8Array.from(new Uint16Array(view)));
    this.#rewrite(WEIGHTS_0, { componentType: UNSIGNED_SHORT, normalized: true }, (view) =>
      Uint16Array.from(new Float32Array(view), (weight) => Math.round(weight * 0xffff)),
    );
  }

  /** An export has 60 keys a second, and the dance only 30. */
  halveKeys(): void {
    const accessors = this.json.animations[0].samplers.flatMap(({ input, output }) => [input, output]);
    for (const accessor of new Set(accessors)) {
      const { count } = this.json.accessors[accessor]!;
      this.#rewrite(accessor, { count: Math.ceil(count / 2) }, (view) =>
        new Float32Array(view).filter((_, index, { length }) => Math.floor(index / (length / count)) % 2 === 0),
      );
    }
  }

  pack(): Promise<Uint8Array> {
    let binary = new Blob();
    for (const [index, view] of this.#views.entries()) {
      Object.assign(this.json.bufferViews[index]!, { byteOffset: binary.size, byteLength: view.byteLength });
      binary = new Blob([binary, view, new Uint8Array(-view.byteLength & 3)]);
    }
    this.json.buffers[0].byteLength = binary.size;
    return packGlb(this.json, binary);
  }

  #rewrite(accessor: number, changes: object, convert: (view: ArrayBuffer) => { buffer: ArrayBuffer }): void {
    const { bufferView } = Object.assign(this.json.accessors[accessor]!, changes);
    this.#views[bufferView] = convert(this.#views[bufferView]!).buffer;
  }
}
