// Bakes each model, and fails if Khronos's validator finds errors in the result that the model did not have.
// Usage: node check-baked.mjs TASSEL [MODEL...]. It writes into its own folder, which check-baked makes.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

import { newErrors } from './check-baked-peers.mjs';

const [tassel, ...models] = process.argv.slice(2);
const baked = fileURLToPath(new URL('baked.glb', import.meta.url));

// No model stands for the built-in avatar.
for (const model of [undefined, ...models]) {
  execFileSync(tassel, ['bake', ...(model ? [model] : []), '-o', baked, '--frames', '30'], { stdio: 'pipe' });
  const added = await newErrors(model, baked);
  console.log(`${model ?? 'the built-in avatar'}: ${added.join(', ') || 'no new errors'}`);
  if (added.length > 0) process.exitCode = 1;
}
