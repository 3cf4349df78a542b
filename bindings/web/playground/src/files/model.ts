// A file that was opened, as tassel and three.js each have read it.

import { builtInAvatar, type Clip, type Description, type SkeletonNode } from 'tassel';
import { builtInFigure } from '../figure/index.js';
import { type Meshes, readMeshes } from './meshes.js';
import { callParsers } from './parsers.js';
import { readText } from './text.js';

export interface Model {
  readonly title: string;
  readonly fileName: string;
  readonly bytes: Uint8Array;
  readonly description: Description;
  readonly clips: readonly Clip[];
  readonly meshes: Meshes;
  readonly warnings: readonly string[];
}

/** Formats that the command line reads and the page does not. */
const OTHER_FORMATS = /\.(fbx|blend|prefab|unity|unitypackage|anim|bvh)$/i;
const GLTF_START = /^(glTF|\s*\{)/;

export async function readModel(file: File): Promise<Model> {
  const other = OTHER_FORMATS.exec(file.name);
  if (other)
    throw new Error(`the page reads VRM, VRMA, GLB and glTF, not ${other[1]!.toUpperCase()}; save it as a GLB`);
  if (file.size === 0) throw new Error('the file is empty');
  if (!GLTF_START.test(await readText(file.slice(0, 1024))))
    throw new Error('it is not a VRM, a VRMA, a GLB or a glTF');

  const bytes = new Uint8Array(await file.arrayBuffer());
  const { description, clips, warnings } = await callParsers('load', bytes, file.name);
  if (description.nodes.length === 0) throw new Error('it has no nodes, so there is nothing to show');
  const meshes = await readMeshes(bytes);
  const names = { title: file.name, fileName: file.name };
  return { ...names, bytes, description, clips, meshes, warnings: [...warnings, ...meshes.warnings] };
}

export async function builtInModel(): Promise<Model> {
  const description = builtInAvatar({ sheets: true });
  const bytes = await builtInFigure(description);
  const meshes = await readMeshes(bytes);
  // An export needs the description to have all of the file's nodes, and the last of those carries the mesh.
  for (const { name } of meshes.nodes.slice(description.nodes.length)) {
    const rest: SkeletonNode['rest'] = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
    description.nodes.push({ name, parent: null, rest, siblingRank: 0, editorOnly: false });
  }
  return { title: 'Built-in avatar', fileName: 'built-in.glb', bytes, description, clips: [], meshes, warnings: [] };
}
