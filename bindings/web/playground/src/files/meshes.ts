// Reads what is to be drawn of a glTF, a GLB or a VRM. tassel reads, and moves, all the rest.

import { type MToonMaterial, VRMLoaderPlugin } from '@pixiv/three-vrm';
import { Light, LoadingManager, Mesh, type Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { type GLTF, GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { causeOf } from '../errors.js';

export interface Meshes {
  /** The file's nodes, in its order. There are none if it could not be read. */
  readonly nodes: readonly Object3D[];
  readonly toonMaterials: readonly MToonMaterial[];
  readonly isEmpty: boolean;
  readonly warnings: readonly string[];
}

interface GltfJson {
  readonly scene?: number;
  readonly scenes?: readonly { readonly nodes?: readonly number[] }[];
  readonly images?: readonly { readonly uri?: string }[];
  readonly textures?: readonly { readonly source?: number }[];
}

/** Leaves out three-vrm's humanoid, springs and constraints, so that nothing but tassel moves a bone. */
class MaterialsPlugin extends VRMLoaderPlugin {
  override afterRoot(gltf: GLTF): Promise<void> {
    return this.mtoonMaterialPlugin.afterRoot(gltf);
  }
}

function isLink(uri: string): boolean {
  return !/^(data|blob):/i.test(uri);
}

function withoutLinkedImages(parser: GLTFParser, warnings: Set<string>): GLTFLoaderPlugin {
  const { images, textures } = parser.json as GltfJson;
  return {
    name: 'withoutLinkedImages',
    loadTexture(index) {
      const uri = images?.[textures?.[index]?.source ?? -1]?.uri;
      if (uri === undefined || !isLink(uri)) return null;
      warnings.add(`The image "${uri}" is not in the file, and the page fetches nothing, so it is not shown.`);
      // The loader goes on without a texture that resolves to null, though its types do not say so.
      return Promise.resolve(null as never);
    },
  };
}

async function parse(bytes: Uint8Array): Promise<Meshes> {
  const warnings = new Set<string>();
  const manager = new LoadingManager().setURLModifier((uri) => {
    if (isLink(uri)) throw new Error(`"${uri}" is not in the file, and the page fetches nothing; save it as one GLB`);
    return uri;
  });
  const gltf = await new GLTFLoader(manager)
    .setMeshoptDecoder(MeshoptDecoder)
    .register((parser) => new MaterialsPlugin(parser))
    .register((parser) => withoutLinkedImages(parser, warnings))
    .parseAsync(bytes.slice().buffer, '');

  const nodes = (await gltf.parser.getDependencies('node')) as Object3D[];
  const json = gltf.parser.json as GltfJson;
  const shownTops = json.scenes?.[json.scene ?? 0]?.nodes;
  const all = new Set(nodes);
  let meshCount = 0;
  for (const [index, node] of nodes.entries()) {
    if (node.parent && all.has(node.parent)) continue;
    node.visible = shownTops?.includes(index) ?? true;
    node.traverseVisible((object) => {
      if (object instanceof Light) object.intensity = 0;
      if (!(object instanceof Mesh)) return;
      meshCount++;
      object.castShadow = true;
      // A skinned mesh leaves the bounds that it had at rest.
      object.frustumCulled = false;
    });
  }
  const toonMaterials = (gltf.userData.vrmMToonMaterials ?? []) as MToonMaterial[];
  return { nodes, toonMaterials, isEmpty: meshCount === 0, warnings: [...warnings] };
}

/** A file whose meshes cannot be read, as with Draco, gives none and a warning. Its bones can still be tuned. */
export async function readMeshes(bytes: Uint8Array): Promise<Meshes> {
  try {
    return await parse(bytes);
  } catch (error) {
    const warning = `Only its bones are shown, since its meshes cannot be read here: ${causeOf(error)}`;
    return { nodes: [], toonMaterials: [], isEmpty: true, warnings: [warning] };
  }
}
