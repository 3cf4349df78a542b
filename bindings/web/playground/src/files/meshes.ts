// Reads what is to be drawn of a glTF, a GLB or a VRM. tassel reads, and moves, all the rest.

import type { MToonMaterial } from '@pixiv/three-vrm';
import { Light, Mesh, type Object3D, SkinnedMesh } from 'three';
import { causeOf } from '../errors.js';
import { loadGltf, nodesOf, toonMaterialsOf } from './gltf.js';

export interface Meshes {
  /** The file's nodes, in its order. There are none if it could not be read. */
  readonly nodes: readonly Object3D[];
  readonly toonMaterials: readonly MToonMaterial[];
  readonly isEmpty: boolean;
  /** Why they could not be read. */
  readonly fault?: string;
  readonly warnings: readonly string[];
}

interface GltfJson {
  readonly scene?: number;
  readonly scenes?: readonly { readonly nodes?: readonly number[] }[];
}

/** The renderer would do this for the first frame, where a damaged skin would stop all drawing. */
function skinOnce(mesh: SkinnedMesh): void {
  try {
    mesh.computeBoundingSphere();
  } catch (cause) {
    throw new Error('a mesh is weighted to a joint that its skin lacks', { cause });
  }
}

async function parse(bytes: Uint8Array): Promise<Meshes> {
  const { gltf, warnings } = await loadGltf(bytes);
  const nodes = await nodesOf(gltf);
  const json = gltf.parser.json as GltfJson;
  const shownTops = json.scenes?.[json.scene ?? 0]?.nodes;
  const all = new Set(nodes);
  let meshCount = 0;
  const tops = [...nodes.entries()].filter(([, { parent }]) => !parent || !all.has(parent));
  for (const [, node] of tops) node.updateMatrixWorld();
  for (const [index, node] of tops) {
    node.visible = shownTops?.includes(index) ?? true;
    node.traverseVisible((object) => {
      if (object instanceof Light) object.intensity = 0;
      if (!(object instanceof Mesh)) return;
      meshCount++;
      object.castShadow = true;
      // A skinned mesh leaves the bounds that it had at rest.
      object.frustumCulled = false;
      if (object instanceof SkinnedMesh) skinOnce(object as SkinnedMesh);
    });
  }
  return { nodes, toonMaterials: toonMaterialsOf(gltf), isEmpty: meshCount === 0, warnings };
}

/** A file whose meshes cannot be read, as with Draco, gives none and a warning. Its bones can still be tuned. */
export async function readMeshes(bytes: Uint8Array): Promise<Meshes> {
  try {
    return await parse(bytes);
  } catch (error) {
    const fault = `its meshes cannot be read here: ${causeOf(error)}`;
    return {
      nodes: [],
      toonMaterials: [],
      isEmpty: true,
      fault,
      warnings: [`Only its bones are shown, since ${fault}`],
    };
  }
}
