// Bakes each model, and fails if Khronos's validator finds errors in the result that the model did not have.
// Usage: node check-baked.mjs FOLDER TASSEL [MODEL...], where FOLDER has `npm install gltf-validator` in it.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';

const [folder, tassel, ...models] = process.argv.slice(2);
const validator = createRequire(resolve(folder) + '/')('gltf-validator');
const baked = join(folder, 'baked.glb');

// How often each error occurs.
async function errors(file) {
  const externalResourceFunction = async (uri) => readFileSync(join(dirname(file), decodeURIComponent(uri)));
  const { issues } = await validator.validateBytes(readFileSync(file), { maxIssues: 0, externalResourceFunction });
  const counts = {};
  for (const { code } of issues.messages.filter(({ severity }) => severity === 0)) counts[code] = (counts[code] ?? 0) + 1;
  return counts;
}

// No model stands for the built-in avatar.
for (const model of [undefined, ...models]) {
  execFileSync(tassel, ['bake', ...(model ? [model] : []), '-o', baked, '--frames', '30'], { stdio: 'pipe' });
  const before = /\.(gltf|glb|vrma?)$/.test(model) ? await errors(model) : {};
  const added = Object.entries(await errors(baked)).filter(([code, count]) => count > (before[code] ?? 0));
  console.log(`${model ?? 'the built-in avatar'}: ${added.map(([code]) => code).join(', ') || 'no new errors'}`);
  if (added.length > 0) process.exitCode = 1;
}
