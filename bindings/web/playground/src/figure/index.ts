import type { Description } from 'tassel';
import { body } from './body.js';
import { clothes } from './clothes.js';
import { fur } from './fur.js';
import { writeGlb } from './glb.js';
import { hair } from './hair.js';
import { head } from './head.js';
import { Skeleton } from './skeleton.js';

/**
 * Gives `builtInAvatar`, of any seed, a mesh: a fox in a pleated skirt. The GLB has the description's nodes in their
 * order, then one for the mesh, and no dynamics.
 */
export async function builtInFigure(description: Description): Promise<Uint8Array> {
  const skeleton = new Skeleton(description.nodes);
  const surfaces = [body, head, hair, fur, clothes].flatMap((part) => part(skeleton));
  return await writeGlb(skeleton, surfaces);
}
