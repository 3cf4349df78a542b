// Times the drop-in against three-vrm's manager: npm run bench -- [FILE] [--avatars N] [--distinct] [--only node|chromium]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Turn } from './crowd.js';
import { type Host, inChromium, inNode } from './sides.js';

const WARM_UP_TURNS = 3;
const TURNS = 15;
const MEASURES: [string, Turn][] = [
  ['`update`, with only the clips between frames', { frames: 9, isUndrawn: true }],
  ['`update`', { frames: 9 }],
  ['`update` and `updateMatrixWorld`', { frames: 9, timesAll: true }],
  ['`update`, in wind', { frames: 9, hasWind: true }],
  ['The wind, `update` and `updateMatrixWorld`', { frames: 9, hasWind: true, timesAll: true }],
];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    avatars: { type: 'string', default: '100' },
    only: { type: 'string' },
    distinct: { type: 'boolean', default: false },
  },
});
const file = [...readFileSync(positionals[0] ?? join(import.meta.dirname, '../../../testdata/synthetic/dancer.vrm'))];
const count = Number(flags.avatars);

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

async function report(host: Host): Promise<void> {
  const ours = await host.start({ file, count, areDistinct: flags.distinct, solver: 'tassel' });
  const theirs = await host.start({ file, count, areDistinct: flags.distinct, solver: 'three-vrm' });
  console.log(`\n| ${host.name}: ns for each joint | tassel | three-vrm | Ratio |\n| --- | --- | --- | --- |`);
  for (const [name, turn] of MEASURES) {
    const turns: [number, number][] = [];
    for (let i = 0; i < WARM_UP_TURNS + TURNS; i++) turns.push([await ours(turn), await theirs(turn)]);
    const of = (figure: (turn: [number, number]) => number): number => median(turns.slice(WARM_UP_TURNS).map(figure));
    const figures = [of(([a]) => a).toFixed(0), of(([, b]) => b).toFixed(0), of(([a, b]) => b / a).toFixed(1)];
    console.log(`| ${[name, ...figures].join(' | ')} |`);
  }
  await host.close();
}

if (flags.only !== 'chromium') await report(inNode());
if (flags.only !== 'node') await report(await inChromium());
