// Has three.js load a glTF, a GLB or a VRM for its looks alone, and without fetching what it links.

import { type MToonMaterial, VRMLoaderPlugin } from '@pixiv/three-vrm';
import { LoadingManager, type Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { type GLTF, GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { decodeText } from './text.js';

interface Images {
  readonly images?: readonly { readonly uri?: string }[];
  readonly textures?: readonly { readonly source?: number }[];
}

/** Leaves out three-vrm's humanoid, springs and constraints, so that none of them moves a bone. */
class MaterialsPlugin extends VRMLoaderPlugin {
  override afterRoot(gltf: GLTF): Promise<void> {
    return this.mtoonMaterialPlugin.afterRoot(gltf);
  }
}

function isLink(uri: string): boolean {
  return !/^(data|blob):/i.test(uri);
}

function withoutLinkedImages(parser: GLTFParser, warnings: Set<string>): GLTFLoaderPlugin {
  const { images, textures } = parser.json as Images;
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

/** `prepare` may change the file's JSON before anything is made of it. */
export async function loadGltf(
  bytes: Uint8Array,
  prepare?: (json: unknown) => void,
): Promise<{ gltf: GLTF; warnings: string[] }> {
  const warnings = new Set<string>();
  const manager = new LoadingManager().setURLModifier((uri) => {
    if (isLink(uri)) throw new Error(`"${uri}" is not in the file, and the page fetches nothing; save it as one GLB`);
    return uri;
  });
  // A buffer that fails ends the load, so only an image's failure is left to tell.
  manager.onError = () => warnings.add('An image in the file cannot be decoded, so it is not shown.');
  const isBinary = decodeText(bytes.subarray(0, 4)) === 'glTF';
  const gltf = await new GLTFLoader(manager)
    .setMeshoptDecoder(MeshoptDecoder)
    .register((parser) => {
      prepare?.(parser.json);
      return new MaterialsPlugin(parser);
    })
    .register((parser) => withoutLinkedImages(parser, warnings))
    .parseAsync(isBinary ? new Uint8Array(bytes).buffer : decodeText(bytes), '');
  return { gltf, warnings: [...warnings] };
}

/** The file's nodes, in its order. */
export function nodesOf(gltf: GLTF): Promise<Object3D[]> {
  return gltf.parser.getDependencies('node') as Promise<Object3D[]>;
}

export function toonMaterialsOf(gltf: GLTF): MToonMaterial[] {
  return (gltf.userData.vrmMToonMaterials ?? []) as MToonMaterial[];
}
