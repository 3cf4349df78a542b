// Reading, suggesting and exporting, on bytes in memory.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { builtInDance, clipDuration, init as initSolver, type Description } from 'tassel';
import { exportVrm, init, load, parseSetup, printSetup, suggest } from 'tassel/files';
import { fromCorpus } from './corpus.js';
import { testdata } from './world-support.js';

await Promise.all([init(), initSolver()]);

const DANCER = testdata('synthetic/dancer.vrm');
const dancer = (): Description => load(DANCER, 'dancer.vrm').description;
const text = (content: string): Uint8Array => new TextEncoder().encode(content);

test('a VRM gives its nodes, springs, bone map and clips', () => {
  const { format, description, clips, topNodes, warnings } = load(new Uint8Array(DANCER).buffer, 'dancer.vrm');
  const { nodes, springs, colliders, humanoid } = description;
  assert.deepEqual([format, nodes.length, springs.length, colliders.length], ['gltf', 211, 30, 17]);
  assert.deepEqual([topNodes, warnings, humanoid.hips, clips.map(clipDuration)], [[0], [], 1, [4]]);
  assert.deepEqual(load(DANCER, 'dancer.vrm', { detect: true }).description.humanoid.head, humanoid.head);
});

test("a file's faults are warnings where it can still be used", () => {
  assert.match(load(testdata('faults/dangling_group.vrm'), 'dangling.vrm').warnings.join(), /group/i);
});

test('a file that cannot be read is an error with its name and the cause', () => {
  const cases: [Uint8Array, RegExp][] = [
    [new Uint8Array(), /^bad\.vrm: the file is empty$/],
    [DANCER.subarray(0, 5000), /^bad\.vrm: .*truncated/],
    [text('<html>'), /^bad\.vrm: this is a web page/],
    [testdata('faults/ears.fbx'), /^bad\.vrm: FBX files are not read on the web: save the model as a GLB or a VRM$/],
    [testdata('faults/ears.prefab'), /^bad\.vrm: Unity files are not read on the web/],
    [text('BLENDER-v400'), /^bad\.vrm: Blender files are not read on the web/],
    [Uint8Array.of(0x1f, 0x8b, 8), /^bad\.vrm: Blender files and Unity packages are not read on the web/],
  ];
  for (const [bytes, message] of cases) {
    assert.throws(() => load(bytes, 'bad.vrm'), { name: 'Error', message });
    assert.throws(() => suggest(bytes, 'bad.vrm'), { name: 'Error', message });
    assert.throws(() => exportVrm(bytes, 'bad.vrm', {}), { name: 'Error', message });
  }
});

test('a glTF whose data is in another file gets a warning that names that file', () => {
  const linking = {
    asset: { version: '2.0' },
    buffers: [{ uri: 'body.bin', byteLength: 64 }],
    bufferViews: [{ buffer: 0, byteLength: 64 }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 1, type: 'MAT4' }],
    skins: [{ joints: [0], inverseBindMatrices: 0 }],
    nodes: [{}],
  };
  assert.match(load(text(JSON.stringify(linking)), 'a.gltf').warnings[0]!, /"body\.bin" is a separate file/);
});

test('a description of another file is refused', () => {
  const other = load(testdata('faults/skeleton.glb'), 'skeleton.glb').description;
  assert.throws(() => suggest(DANCER, 'dancer.vrm', other), /dancer\.vrm: .*another file/);
  assert.throws(() => exportVrm(DANCER, 'dancer.vrm', other), /dancer\.vrm: .*another file/);
});

test('a setup adds to the description and the settings, and tells what it leaves out', () => {
  const root = dancer().nodes[dancer().springs[0]!.joints[0]!.node]!.name;
  const setup = `\uFEFFversion = 2\nreplace = true\n[world]\ntick_rate = 90\n[[physbone]]\nroot_transform = "${root}"
    max_angle_x = 90\nlimit_type = "angle"\n[[cue]]\nat = 1\naction = "release"`;
  const { description, settings, warnings } = parseSetup(setup, dancer(), 'mine.toml', { sleep: false });
  assert.deepEqual([description.springs, settings.tickRate, settings.sleep], [[], 90, false]);
  assert.equal(Math.fround(description.physBones[0]!.maxAngleX as number), Math.fround(Math.PI / 2));
  assert.deepEqual(warnings, ['mine.toml: [[cue]] is left out; only the command line plays cues']);
  assert.throws(() => parseSetup('\n[[physbone]]\npul = 1', dancer(), 'mine.toml'), /mine\.toml: line 3.*pul/);
  assert.throws(() => parseSetup('[[layer]]\nclip = "walk.glb"', dancer()), /setup\.toml: line 2.*walk\.glb/);
});

test('a suggestion finds the loose parts, and its reasons are printed', () => {
  const { description, reasons } = suggest(DANCER, 'dancer.vrm', { ...dancer(), springs: [], colliders: [] });
  assert.ok(description.physBones.length > 0 && description.colliders.length > 0);
  const comments = printSetup(description, reasons).replace(/\n# /g, ' ');
  assert.ok(comments.includes(reasons.physBones[0]!) && comments.includes(reasons.colliders[0]!));
  assert.deepEqual(suggest(DANCER, 'dancer.vrm').description.springs, dancer().springs);
});

function assertExportsAnEditedNumber(bytes: Uint8Array): void {
  const { description } = load(bytes, 'avatar.vrm');
  const joint = description.springs[0]!.joints[0]!;
  joint.stiffness = 1.2345;
  const exported = exportVrm(bytes, 'avatar.vrm', description, { name: 'Stiff' });
  const { springs } = load(exported.bytes, 'exported.vrm').description;
  assert.equal(springs.flatMap((spring) => spring.joints).find(({ node }) => node === joint.node)!.stiffness, 1.2345);
  assert.ok(Buffer.from(exported.bytes).includes('"name":"Stiff"'));
  assert.deepEqual(exported.fitted, []);
}

test('an edited number is exported exactly', () => assertExportsAnEditedNumber(DANCER));

const [godette, needsGodette] = fromCorpus('vrm/godette_v0.vrm');
test('an edited number of a VRM 0.x is exported exactly', needsGodette, () => {
  assertExportsAnEditedNumber(readFileSync(godette));
});

test('an export holds the clip, and lists what VRM cannot hold', () => {
  const description = dancer();
  description.springs[0]!.options.continuous = true;
  const clip = { ...builtInDance(), name: 'Ours' };
  const { bytes, losses } = exportVrm(DANCER, 'dancer.vrm', description, { clip, plantFeet: true });
  assert.equal(load(bytes, 'exported.vrm').clips[0]!.name, 'Ours');
  assert.match(losses.join(), /continuous|sweep/);
});

test('a worker fits springs to a PhysBone, and steps a world', async () => {
  const description = dancer();
  const root = description.springs[0]!.joints[0]!.node;
  const workerData = {
    entries: [import.meta.resolve('tassel'), import.meta.resolve('tassel/files')],
    bytes: DANCER,
    description: { ...description, springs: [], physBones: [{ root }] },
  };
  const code = `
    const { parentPort, workerData: { entries, bytes, description } } = require('node:worker_threads');
    Promise.all(entries.map((entry) => import(entry))).then(async ([tassel, files]) => {
      await Promise.all([tassel.init(), files.init()]);
      const exported = files.exportVrm(bytes, 'dancer.vrm', description);
      const world = new tassel.World();
      const avatar = world.spawn(new tassel.Rig(files.load(exported.bytes, 'exported.vrm').description));
      world.step(1 / 60);
      parentPort.postMessage([exported.fitted, avatar.drivenNodes]);
    });`;
  const worker = new Worker(code, { eval: true, workerData, execArgv: [] });
  const [[fitted, driven]] = (await once(worker, 'message')) as [[{ spring: number; angle: number }[], Uint32Array]];
  assert.ok(fitted.length === 1 && fitted[0]!.angle > 0 && fitted[0]!.angle < 0.2);
  assert.ok(driven.includes(root));
});
