// Small glTF files for the page's tests.

const asset = { version: '2.0' };

function dataUri(numbers: number[]): string {
  return `data:application/octet-stream;base64,${Buffer.from(new Float32Array(numbers).buffer).toString('base64')}`;
}

/** A chain of `a` to `d` that hangs straight down, and beside it the node `tiny`, whose scale is a half. */
export const PENDULUM = [
  'pendulum.gltf',
  JSON.stringify({
    asset,
    nodes: [
      { name: 'top', translation: [0, 1, 0], children: [1, 5] },
      { name: 'a', children: [2] },
      { name: 'b', translation: [0, -0.3, 0], children: [3] },
      { name: 'c', translation: [0, -0.3, 0], children: [4] },
      { name: 'd', translation: [0, -0.3, 0] },
      { name: 'tiny', scale: [0.5, 0.5, 0.5] },
    ],
  }),
] as const;

/** Clips of these names, each of which takes a second to turn a node: the first about X, and the next about Z. */
export function clipsFor(node: string, ...names: string[]): string {
  const keys = [0, 1, ...[0, 0, 0, 1, 0.6, 0, 0, 0.8], ...[0, 0, 0, 1, 0, 0, 0.6, 0.8]];
  const rotations = (byteOffset: number): object => ({
    bufferView: 0,
    byteOffset,
    componentType: 5126,
    count: 2,
    type: 'VEC4',
  });
  return JSON.stringify({
    asset,
    nodes: [{ name: node }],
    buffers: [{ byteLength: 4 * keys.length, uri: dataUri(keys) }],
    bufferViews: [{ buffer: 0, byteLength: 4 * keys.length }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 2, type: 'SCALAR', min: [0], max: [1] },
      rotations(8),
      rotations(40),
    ],
    animations: names.map((name, index) => ({
      name,
      samplers: [{ input: 0, output: 1 + index }],
      channels: [{ sampler: 0, target: { node: 0, path: 'rotation' } }],
    })),
  });
}

const MESHOPT = 'EXT_meshopt_compression';
const PACKED_CORNERS = 'oAAAATwAAAD//wE8AAAAfn0AAAEMAAAA/wEMAAAAfgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA==';

/** The `triangle` of one metre, with its corners as meshoptimizer encodes them. */
export function compressedTriangle(): string {
  const byteLength = Buffer.from(PACKED_CORNERS, 'base64').length;
  const view = { buffer: 0, byteLength, byteStride: 12, count: 3, mode: 'ATTRIBUTES' };
  return JSON.stringify({
    ...(JSON.parse(triangle(1, 'flag.png')) as object),
    extensionsUsed: [MESHOPT],
    extensionsRequired: [MESHOPT],
    buffers: [
      { byteLength, uri: `data:application/octet-stream;base64,${PACKED_CORNERS}` },
      { byteLength: 36, extensions: { [MESHOPT]: { fallback: true } } },
    ],
    bufferViews: [{ buffer: 1, byteLength: 36, byteStride: 12, extensions: { [MESHOPT]: view } }],
  });
}

/** A textured triangle, `size` metres tall. Its image, and its vertices if `buffer` is given, are at these addresses. */
export function triangle(size: number, image: string, buffer?: string): string {
  const corners = [0, 0, 0, size, 0, 0, 0, size, 0];
  return JSON.stringify({
    asset,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [
      { pbrMetallicRoughness: { baseColorTexture: { index: 0 }, baseColorFactor: [1, 0, 0, 1], metallicFactor: 0 } },
    ],
    textures: [{ source: 0 }],
    images: [{ uri: image }],
    buffers: [{ byteLength: 36, uri: buffer ?? dataUri(corners) }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [size, size, 0] }],
  });
}

/** A `clipsFor` whose node also has a mesh that needs Draco. */
export function dracoWithClip(): string {
  const draco = 'KHR_draco_mesh_compression';
  return JSON.stringify({
    ...(JSON.parse(clipsFor('a', 'Nod')) as object),
    extensionsUsed: [draco],
    extensionsRequired: [draco],
    nodes: [{ name: 'a', mesh: 0 }],
    meshes: [{ primitives: [{ attributes: {}, extensions: { [draco]: { bufferView: 0, attributes: {} } } }] }],
  });
}

/** The `triangle`, with corners that are weighted to joints far beyond its skin's only one. */
export function damagedSkin(): string {
  const whole = JSON.parse(triangle(1, 'flag.png')) as { accessors: object[] };
  const bytes = { bufferView: 0, byteOffset: 12, componentType: 5121, count: 3, type: 'VEC4' };
  return JSON.stringify({
    ...whole,
    nodes: [{ mesh: 0, skin: 0 }, {}],
    skins: [{ joints: [1] }],
    accessors: [...whole.accessors, bytes, { ...bytes, normalized: true }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 } }] }],
  });
}
