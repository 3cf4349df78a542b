// Times a dancing crowd in three-vrm, as `tassel bench` does: node three_vrm.mjs FILE AVATARS
import { readFile } from 'node:fs/promises';
import { performance } from 'node:perf_hooks';
import { argv, stdout } from 'node:process';

import { TICK, spawn } from './three_vrm_avatar.mjs';

const PHASE = 0.37;
const WARM_UP = 20;
const TIMED = 40;

const file = await readFile(argv[2]);
const crowd = await Promise.all(Array.from({ length: Number(argv[3]) }, (_, index) => spawn(file, index * PHASE)));
const joints = crowd.reduce((sum, { springs }) => sum + springs.joints.size, 0);
const milliseconds = Array.from({ length: WARM_UP + TIMED }, () => {
  crowd.forEach(({ mixer }) => mixer.update(TICK));
  const start = performance.now();
  crowd.forEach(({ springs }) => springs.update(TICK));
  return performance.now() - start;
});
const median = milliseconds.slice(WARM_UP).sort((a, b) => a - b)[TIMED / 2];
stdout.write(`${JSON.stringify({ ns_per_joint: (median * 1e6) / joints })}\n`);
