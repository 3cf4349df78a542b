// Exports each model, and fails if the result has new errors, if three-vrm does not load it, or if it swings otherwise
// there than here.
// Usage: node check-baked-exports.mjs TASSEL [MODEL...], from the project's top. It writes into its own folder.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

import { load, newErrors, trace } from './check-baked-peers.mjs';

const FRAMES = 240;
const MOST_DISTANCE = 0.0005;
const DANCER = 'testdata/synthetic/dancer.vrm';
const CLIP = ['--clip', 'testdata/motions/dance.glb'];

const [tassel, ...models] = process.argv.slice(2);
const scratch = (name) => fileURLToPath(new URL(name, import.meta.url));
const run = (...words) => execFileSync(tassel, words, { stdio: 'pipe', maxBuffer: 1 << 28 }).toString();
const loadAvatar = async (file) => (await load(file)).userData.vrm;
const exported = scratch('exported.vrm');

function documentOf(glb) {
  const bytes = readFileSync(glb);
  return JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
}

function report(name, faults, success) {
  console.log(`${name}: ${faults.join(', ') || success}`);
  if (faults.length > 0) process.exitCode = 1;
}

async function checkLoading(model, ...flags) {
  run('export', model, ...flags, '-o', exported);
  const faults = await newErrors(model, exported);
  if (documentOf(exported).buffers?.some(({ uri }) => uri)) {
    // The corpus lacks the mesh that it links, without which three.js loads nothing.
    return report(`${model} as a VRM`, model.endsWith('.gltf') ? faults : ['it links a buffer'], 'no new errors');
  }
  const avatar = await loadAvatar(exported);
  const bones = Object.keys(JSON.parse(run('inspect', model, '--json')).humanoid).length;
  if (Object.keys(avatar?.humanoid.humanBones ?? {}).length !== bones) faults.push('three-vrm has other bones');
  if (avatar) {
    if (avatar.meta.metaVersion !== '1' || !avatar.meta.name || !avatar.meta.authors[0]) faults.push('it lacks meta');
    const at = (bone) => avatar.humanoid.getRawBoneNode(bone).matrixWorld.elements.slice(12, 15);
    const arm = at('leftHand').map((part, axis) => part - at('leftUpperArm')[axis]);
    if (!(arm[0] > 0.98 * Math.hypot(...arm))) faults.push('its left arm is not along +X');
  }
  const expressions = (loaded) => loaded?.expressionManager?.expressions.map(({ name, binds }) => name + binds.length);
  const before = model.endsWith('.vrm') ? expressions(await loadAvatar(model)) : undefined;
  if (before && `${before.sort()}` !== `${expressions(avatar)?.sort()}`) faults.push('its expressions differ');
  report(`${model} as a VRM`, faults, `no new errors, and ${bones} humanoid bones in three-vrm`);
}

async function checkSwing(model, ...flags) {
  await checkLoading(model, ...flags);
  const rows = run('trace', exported, '--frames', `${FRAMES}`).trim().split('\n').slice(1);
  const theirs = await trace(exported, FRAMES);
  const distance = (row, index) => Math.hypot(...row.split(',').slice(-7, -4).map((x, axis) => x - theirs[index][axis]));
  const farthest = rows.map(distance).reduce((a, b) => Math.max(a, b));
  const { joints } = JSON.parse(run('inspect', exported, '--json'));
  const figure = `${joints} joints swing within ${(1000 * farthest).toFixed(4)} mm of three-vrm's`;
  report(`${model} as a VRM`, joints > 0 && farthest <= MOST_DISTANCE ? [] : [`it fails: ${figure}`], figure);
}

// The dancer as a plain glTF with no clip, in centimetres under an armature of scale 0.01, facing +X.
function writeBareDancer(file) {
  const { asset, scenes, nodes } = documentOf(DANCER);
  for (const node of nodes) node.translation = node.translation?.map((part) => 100 * part);
  Object.assign(nodes[scenes[0].nodes[0]], { scale: [0.01, 0.01, 0.01], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] });
  writeFileSync(file, JSON.stringify({ asset, scenes, nodes }));
}

for (const model of models.filter((model) => /\.(gltf|glb|vrm)$/.test(model))) {
  if (model.endsWith('godette_v0.vrm')) await checkSwing(model, ...CLIP);
  else if (model === DANCER) await checkSwing(model);
  else await checkLoading(model);
}
writeBareDancer(scratch('bare.gltf'));
await checkSwing(scratch('bare.gltf'), '--setup', '.ci/check-baked.toml', ...CLIP);
