const MAGIC = 0x46546c67;
const VERSION = 2;
const HEADER_BYTES = 12;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

/** Wraps a glTF's JSON and its buffer as a GLB. */
export async function packGlb(json: object, binary: Blob): Promise<Uint8Array> {
  const chunks = new Blob([
    chunk(JSON_CHUNK, new Blob([JSON.stringify(json)]), ' '),
    chunk(BINARY_CHUNK, binary, '\0'),
  ]);
  const file = new Blob([Uint32Array.of(MAGIC, VERSION, HEADER_BYTES + chunks.size), chunks]);
  return new Uint8Array(await file.arrayBuffer());
}

function chunk(type: number, content: Blob, filler: string): Blob {
  const padding = filler.repeat(-content.size & 3);
  return new Blob([Uint32Array.of(content.size + padding.length, type), content, padding]);
}
