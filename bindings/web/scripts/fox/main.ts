// Writes the Godot demo's fox.vrm: the playground's figure, with its springs and the built-in dance.
// After `npm run build`: npx tsx scripts/fox/main.ts

import { writeFile } from 'node:fs/promises';
import { builtInAvatar, builtInDance, init } from 'tassel';
import * as files from 'tassel/files';
import { builtInFigure } from '../../playground/src/figure/index.js';
import { Glb } from './glb.js';

/** Long enough to reach the floor. */
const TAIL_SCALE = 1.6;

await Promise.all([init(), files.init()]);

const avatar = builtInAvatar();
for (const { name, rest } of avatar.nodes) {
  const [x, y, z] = rest.translation;
  if (/^Tail[1-9]/.test(name)) rest.translation = [x * TAIL_SCALE, y * TAIL_SCALE, z * TAIL_SCALE];
}
const figure = await builtInFigure(avatar);

// The figure has one more node, for its mesh. The tail is left to fox.toml, as VRM cannot hold a PhysBone.
const { nodes } = files.load(figure, 'fox.glb').description;
const springs = avatar.springs.filter(({ name }) => name !== 'Tail');
// Godot's importer loops a clip with this suffix, and takes the suffix off.
const clip = { ...builtInDance(), name: 'dance-loop' };
const options = { clip, name: 'Fox', authors: ['tassel'] };
const fox = new Glb(files.exportVrm(figure, 'fox.glb', { ...avatar, nodes, springs }, options).bytes);

// An export gives the strictest licence to a model without one, and this one has the project's.
Object.assign(fox.json.extensions.VRMC_vrm.meta, {
  avatarPermission: 'everyone',
  commercialUsage: 'corporation',
  allowRedistribution: true,
  modification: 'allowModificationRedistribution',
});
fox.narrowSkin();
fox.halveKeys();
await writeFile(new URL('../../../godot/demo/fox.vrm', import.meta.url), await fox.pack());
