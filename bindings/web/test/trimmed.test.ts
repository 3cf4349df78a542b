// The drop-in's module is built without most of the solver. What it keeps must move as it does in the whole one.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as whole from '../dist/generated/solver.js';
import * as trimmed from '../dist/generated/springs.js';

type Module = Pick<typeof trimmed, 'RigBuilder' | 'SpringSolver'>;

/** The kinds of change, of shape and of limit, and the places of settings, as `crates/spring-solver` numbers them. */
const [NODE, SPRING, COLLIDER] = [0, 1, 2];
const [SPHERE, CAPSULE, PLANE] = [0, 1, 2];
const [TICK_RATE, SMOOTHING, WIND, GUST_STRENGTH, CONTACT_SLOP, CONTACT_PASSES] = [0, 3, 9, 10, 14, 16];

const [HIPS, HEAD] = [0, 1];
const STRAND_NODES = 4;
const FRAME_SECONDS = [1 / 60, 1 / 144, 1 / 25, 1 / 60, 1 / 90];
const FRAMES = 700;
const STILL_FROM = 300;

function transform(translation: number[], turn = 0, scale = [1, 1, 1]): number[] {
  return [...translation, Math.sin(turn), 0, 0, Math.cos(turn), ...scale];
}

function nodeOf(strand: number, depth: number): number {
  return 2 + strand * STRAND_NODES + depth;
}

/** Strands round a head, with every kind of limit and shape, a centre, an end, a skipped node and a swinging collider. */
function rig({ RigBuilder }: Module, strands: number): trimmed.RigBuilder {
  const builder = new RigBuilder();
  builder.addNode('hips', undefined, transform([0, 1, 0]));
  builder.addNode('head', HIPS, transform([0, 0.5, 0]));
  builder.addCollider(HEAD, [SPHERE, 0, 0.09, 0, -0.05, 0, 0, 0, 0]);
  builder.addCollider(HIPS, [CAPSULE, 0, 0.08, 0, 0, 0, 0, 0.4, 0]);
  builder.addCollider(HIPS, [PLANE, 0, 0, 0, 0.24, 0, 0, 1, 0]);
  builder.addCollider(HEAD, [SPHERE, 1, 0.3, 0, 0, 0, 0, 0, 0]);
  builder.addCollider(nodeOf(0, 1), [SPHERE, 0, 0.06, 0, 0, 0, 0, 0, 0]);
  for (let strand = 0; strand < strands; strand++) {
    const root = [0.1 * Math.cos(strand), 0, 0.1 * Math.sin(strand)];
    const colliders = strand === 0 ? [0, 1] : [0, 1, 2, 3, 4];
    builder.addSpring(`strand ${String(strand)}`, colliders, strand === 1 ? HIPS : undefined, [0, -0.03, 0]);
    for (let depth = 0; depth < STRAND_NODES; depth++) {
      const parent = depth === 0 ? HEAD : nodeOf(strand, depth - 1);
      builder.addNode(`${String(strand)}.${String(depth)}`, parent, transform(depth === 0 ? root : [0, -0.08, 0]));
      if (strand === 2 && depth === 1) continue;
      builder.addJoint(nodeOf(strand, depth), [0.8, 0.5, 0.2, 0, -1, 0, 0.02]);
      if (strand >= 3) builder.limitJoint(strand % 3, 0.4, 0.2, [0, 0, 0, 1]);
    }
  }
  return builder;
}

/** The bits of every joint's rotation and matrix on every frame. */
function play(module: Module, memory: WebAssembly.Memory): Uint32Array[] {
  const solver = new module.SpringSolver();
  const frames = [];
  let strands = 6;
  const wear = (): { placement: number; bones: number; count: number } => {
    solver.wear(rig(module, strands));
    const nodes = solver.swingingNodes();
    return { placement: solver.orderBody([]), bones: solver.orderBones(nodes), count: nodes.length };
  };
  let worn = wear();
  for (let frame = 0; frame < FRAMES; frame++) {
    if (frame === 60) solver.configure([WIND, 1, 0, 0.5, GUST_STRENGTH, 0.7, 0, 0, CONTACT_SLOP, 0.002, 0, 0]);
    if (frame === 90) solver.configure([TICK_RATE, 75, 0, 0, SMOOTHING, 2, 0, 0, CONTACT_PASSES, 2, 0, 0]);
    if (frame === 180) {
      strands = 19;
      worn = wear();
    }
    if (frame === STILL_FROM) solver.configure([WIND, 0, 0, 0, GUST_STRENGTH, 0, 0, 0]);

    const [pose = 0, joints = 0, shapes = 0, changes = 0] = solver.addresses();
    const changed: number[] = [];
    const change = (kind: number, index: number, table: number, rows: number[]): void => {
      new Float32Array(memory.buffer, table + 4 * index * rows.length).set(rows);
      changed.push((index << 2) | kind);
    };
    const beat = Math.sin(Math.min(frame, STILL_FROM) / 7);
    new Float64Array(memory.buffer, worn.placement).set(
      transform([0.2 * beat + (frame > 220 ? 50 : 0), 0, 0], 0.1 * beat),
    );
    const scale = frame < 120 || frame > 240 ? [1, 1, 1] : [frame < 150 ? 1.3 : -1, 0.8, 1];
    change(NODE, HEAD, pose, transform([0, 0.5, 0], 0.3 * beat, scale));
    if (frame === 30) change(NODE, nodeOf(4, 2), pose, transform([0.01, -0.1, 0]));
    if (frame === 40) change(COLLIDER, 1, shapes, [CAPSULE, 0, 0.1, 0, 0, 0.02, 0, 0.4, 0]);
    if (frame % 50 === 20 && frame < STILL_FROM) {
      const row = [1 + beat, 0.6, 0.4, 0, -1, 0.2, 0.03];
      change(SPRING, 0, joints, [...row, ...row, ...row, ...row]);
    }
    new Uint32Array(memory.buffer, changes).set(changed);

    const isTaken = solver.step(FRAME_SECONDS[frame % FRAME_SECONDS.length] ?? 0, changed.length);
    assert.ok(isTaken, solver.refusal());
    frames.push(new Uint32Array(memory.buffer, worn.bones, 20 * worn.count).slice());
  }
  solver.free();
  return frames;
}

function bytesOf(name: string): BufferSource {
  return readFileSync(new URL(`../dist/generated/${name}_bg.wasm`, import.meta.url));
}

void test("the drop-in's trimmed solver gives the same bits as the whole one", () => {
  const ofTrimmed = play(trimmed, trimmed.initSync({ module: bytesOf('springs') }).memory);
  const ofWhole = play(whole, whole.initSync({ module: bytesOf('solver') }).memory);
  ofWhole.forEach((bits, frame) => {
    assert.deepEqual(ofTrimmed[frame], bits, `frame ${String(frame)}`);
  });
  assert.ok(new Set(ofWhole.map(String)).size > 0.9 * STILL_FROM, 'the strands swing');
});
