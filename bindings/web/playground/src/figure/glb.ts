import { Box3 } from 'three';
import { packGlb } from './container.js';
import type { Skeleton, Weights } from './skeleton.js';
import type { Surface } from './surface.js';

const UNSIGNED_SHORT = 5123;
const FLOAT = 5126;
const ARRAY_BUFFER = 34962;
const ELEMENT_ARRAY_BUFFER = 34963;
const COMPONENTS = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 } as const;

/** A glTF's one buffer, with a view for each accessor. */
class Accessors {
  readonly accessors: object[] = [];
  readonly bufferViews: object[] = [];
  readonly parts: (Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer>)[] = [];
  byteLength = 0;

  add(data: Accessors['parts'][number], type: keyof typeof COMPONENTS, target?: number, bounds?: object): number {
    const bufferView = this.bufferViews.length;
    const componentType = data instanceof Float32Array ? FLOAT : UNSIGNED_SHORT;
    this.bufferViews.push({ buffer: 0, byteOffset: this.byteLength, byteLength: data.byteLength, target });
    this.accessors.push({ bufferView, componentType, type, count: data.length / COMPONENTS[type], ...bounds });
    this.parts.push(data);
    this.byteLength += data.byteLength;
    return bufferView;
  }
}

/** Each node once, and padded to four with zeros, as glTF asks. */
function fourWeights(weights: Weights): Weights {
  const shares = new Map<number, number>();
  for (const [node, share] of weights) if (share > 0) shares.set(node, (shares.get(node) ?? 0) + share);
  const used = [...shares];
  return [0, 1, 2, 3].map((slot) => used[slot] ?? [0, 0]);
}

/**
 * The skeleton's nodes in their own order, and then one with all the surfaces as one skinned primitive.
 * three.js's exporter would number the nodes anew.
 */
export function writeGlb(skeleton: Skeleton, surfaces: readonly Surface[]): Promise<Uint8Array> {
  const vertices: Surface['vertices'] = [];
  const triangles: number[] = [];
  for (const surface of surfaces) {
    triangles.push(...surface.triangles.map((corner) => corner + vertices.length));
    vertices.push(...surface.vertices);
  }
  const positions = new Float32Array(vertices.flatMap(({ position }) => position.toArray()));
  const { min, max } = new Box3().setFromArray(positions);
  const weights = vertices.flatMap((vertex) => fourWeights(vertex.weights));

  const data = new Accessors();
  const attributes = {
    POSITION: data.add(positions, 'VEC3', ARRAY_BUFFER, { min: min.toArray(), max: max.toArray() }),
    NORMAL: data.add(new Float32Array(vertices.flatMap(({ normal }) => normal.toArray())), 'VEC3', ARRAY_BUFFER),
    COLOR_0: data.add(new Float32Array(vertices.flatMap(({ color }) => color.toArray())), 'VEC3', ARRAY_BUFFER),
    JOINTS_0: data.add(new Uint16Array(weights.map(([node]) => node)), 'VEC4', ARRAY_BUFFER),
    WEIGHTS_0: data.add(new Float32Array(weights.map(([, share]) => share)), 'VEC4', ARRAY_BUFFER),
  };
  const inverses = skeleton.matrices.flatMap((matrix) => matrix.clone().invert().elements);
  const inverseBindMatrices = data.add(new Float32Array(inverses), 'MAT4');
  // The indices come last, as their length alone may not be a multiple of four bytes.
  const indices = data.add(new Uint16Array(triangles), 'SCALAR', ELEMENT_ARRAY_BUFFER);

  const joints = [...skeleton.nodes.keys()];
  const childrenOf = (parent: number | null): number[] =>
    joints.filter((node) => skeleton.nodes[node]!.parent === parent);
  const nodes = skeleton.nodes.map(({ name, rest }, node) => {
    const children = childrenOf(node);
    return { name, ...rest, children: children.length > 0 ? children : undefined };
  });
  const json = {
    asset: { version: '2.0', generator: 'tassel playground' },
    scene: 0,
    scenes: [{ nodes: [...childrenOf(null), nodes.length] }],
    nodes: [...nodes, { name: 'Figure', mesh: 0, skin: 0 }],
    skins: [{ joints, inverseBindMatrices }],
    meshes: [{ name: 'Figure', primitives: [{ attributes, indices, material: 0 }] }],
    materials: [
      { name: 'Figure', doubleSided: true, pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0.85 } },
    ],
    accessors: data.accessors,
    bufferViews: data.bufferViews,
    buffers: [{ byteLength: data.byteLength }],
  };
  return packGlb(json, new Blob(data.parts));
}
