// Nothing is lost between Rust's types and JavaScript's objects.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { builtInAvatar, builtInDance, init, Rig, World, type Description, type PhysBone } from 'tassel';
import * as files from 'tassel/files';
import { CORPUS_MODELS, OWN_MODELS, REPOSITORY } from './world-support.js';

await Promise.all([init(), files.init()]);

function rustIn(...folders: string[]): string {
  const paths = folders.flatMap((folder) =>
    readdirSync(join(REPOSITORY, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  const texts = paths
    .filter((path) => path.endsWith('.rs'))
    .map((path) => readFileSync(join(REPOSITORY, path), 'utf8'));
  return texts.join('\n').replace(/^ *\/\/.*\n/gm, '');
}

test('every field and variant of a converted Rust type is listed in its conversion', () => {
  const conversions = rustIn('bindings/web/crates/plain/src');
  const library = rustIn('model/src', 'solver-core/src/host', 'src');
  const leftOut = ['command_capacity', 'command_growth'];
  const listed = /^ {4}([A-Z]\w+) (?:= .* => )?\{(?:.*\}$|\n[^]*?^ {4}\})/gm;
  const byHand = /^impl Plain for ([A-Z]\w+) \{\n[^]*?^\}/gm;
  const entries = [...conversions.matchAll(listed), ...conversions.matchAll(byHand)];
  const ours = entries.filter(([, name]) => !['BoneMap', 'Floats', 'JsValue', 'String'].includes(name!));
  assert.ok(ours.length >= 45, `only ${ours.length} conversions were found`);
  for (const [conversion, name] of ours) {
    const definitions = [...library.matchAll(new RegExp(`^pub (?:struct|enum) ${name!} \\{\\n([^]*?)^\\}`, 'gm'))];
    const members = definitions.map(([, body]) => [...body!.matchAll(/^ {4}(?:pub (\w+):|([A-Z]\w*))/gm)]);
    const isListed = (member: string): boolean =>
      leftOut.includes(member) || new RegExp(`\\b${member}\\b`).test(conversion);
    const missing = members.map((all) => all.map((match) => match[1] ?? match[2]!).filter((each) => !isListed(each)));
    // Private modules have other types with some of these names.
    assert.ok(
      missing.some((some, index) => some.length === 0 && members[index]!.length > 0),
      `${name!} lacks ${missing.join(' or ')}`,
    );
  }
});

// Its type has every field, so this also holds the declarations to what the module gives.
const options = { enabled: false, weight: 0.5, continuous: true, windResponse: 2, worldCollision: false };
const curve = [
  { position: 0, value: 1, inSlope: 0.5, outSlope: Infinity },
  { position: 1, value: 0.25, inSlope: -1, outSlope: 0 },
];
const physBone: PhysBone = {
  ...{ name: '尾', root: 4, ignored: [6], ignoreOtherPhysBones: true, endpoint: [0, 0.1, 0], multiChild: 'average' },
  ...{ version: '1.0', integration: 'advanced', pull: { value: 0.11, curve }, spring: 0.12, momentum: 0.13 },
  ...{ stiffness: 0.14, gravity: -0.15, gravityFalloff: 0.16, immobile: 0.17, immobileType: 'world' },
  ...{ limitType: 'polar', maxAngleX: 0.18, maxAngleZ: 0.19, limitRotation: [0.21, { value: 0.22, curve }, 0.23] },
  ...{ radius: 0.024, colliders: [1], grabMovement: 0.25, snapToHand: true, maxStretch: 0.26, maxSquish: 0.27 },
  ...{ stretchMotion: 0.28, parameter: 'Tail', isAnimated: true, resetWhenDisabled: true, options, editorOnly: true },
  allowCollision: { wearer: true, others: false },
  allowGrabbing: { wearer: false, others: true },
  allowPosing: { wearer: false, others: false },
};

test('a description in which no field has its default comes back as it went in', () => {
  const rest: Description['nodes'][0]['rest'] = {
    translation: [0.1, -0, 1e-20],
    rotation: [0, 0.6, 0, 0.8],
    scale: [2, 2, 2],
  };
  const parents = [null, 0, 1, 2, 0, 4, 5, 0];
  const nodes = parents.map((parent, node) => ({
    name: `n${node}`,
    parent,
    rest,
    siblingRank: 3,
    editorOnly: node === 6,
  }));
  const joint = { stiffness: 2, drag: 0.3, gravityPower: 0.4, hitRadius: 0.02 };
  const flags = { node: 0, inside: true, bonesAsSpheres: true, enabled: false, editorOnly: true };
  const global = { wearer: true, others: false };
  const description: Description = {
    nodes,
    colliders: [
      { ...flags, global, name: 'a', shape: { kind: 'capsule', start: [1, 2, 3], end: [4, 5, 6], radius: 0.7 } },
      { ...flags, global, name: 'b', shape: { kind: 'plane', point: [1, 2, 3], normal: [0, 0, 1] } },
      {
        ...{ ...flags, global, name: 'c' },
        shape: { kind: 'taperedCapsule', start: [1, 2, 3], end: [4, 5, 6], startRadius: 0.7, endRadius: 0.8 },
      },
    ],
    springs: [
      {
        ...{ name: 'Hair', end: [0, 1, 0], colliders: [0], center: 0, options },
        ...{ allowCollision: global, allowGrabbing: { wearer: false, others: true } },
        joints: [
          { kind: 'cone', angle: 0.5 } as const,
          { kind: 'hinge', angle: 0.6 } as const,
          { kind: 'spherical', pitch: 0.7, yaw: 0.8 } as const,
        ].map((limit, at) => ({
          ...joint,
          node: at + 1,
          gravityDirection: [1, 0, 0],
          limit,
          limitRotation: rest.rotation,
        })),
      },
    ],
    physBones: [physBone],
    constraints: [{ node: 7, source: 4, kind: { kind: 'aim', axis: 'negativeZ' }, weight: 0.5 }],
    twists: [
      {
        ...{ root: 4, end: 6, extendEnd: true, endDirection: 'positiveX', twistFrom: rest.rotation },
        ...{
          dispersal: { kind: 'custom', amounts: [0.1, 0.9] },
          mutableAxes: false,
          followThrough: true,
          enabled: false,
        },
      },
    ],
    humanoid: { hips: 0, leftThumbMetacarpal: 7 },
    tPose: parents.map(() => rest),
    hands: [{ hand: 'right', node: 7, shape: { kind: 'sphere', center: [1, 2, 3], radius: 0.1 } }],
    skinJoints: [
      {
        node: 1,
        inverseBind: [
          [1, 2, 3, 4],
          [5, 6, 7, 8],
          [9, 10, 11, 12],
        ],
      },
    ],
    sheets: [
      {
        name: 'Cape',
        strands: [1, 4],
        closed: false,
        colliders: [],
        link: 0.1,
        slack: 0.2,
        thickness: 0.3,
        friction: 0.4,
      },
    ],
  };
  const back = files.parseSetup('', structuredClone(description)).description;
  // The shortest decimal is sought to fifteen places.
  assert.equal(Math.fround(back.nodes[0]!.rest.translation[2]), Math.fround(1e-20));
  rest.translation[2] = back.nodes[0]!.rest.translation[2];
  assert.deepEqual(back, description);
});

test('fields that are left out have their defaults', () => {
  const { springs, physBones } = new Rig({
    nodes: [{}, { parent: 0 }],
    springs: [{ joints: [{ node: 0 }], allowGrabbing: true }],
    physBones: [{ root: 1, pull: undefined }],
  }).description;
  assert.deepEqual([springs[0]!.joints[0]!.drag, springs[0]!.center, physBones[0]!.pull], [0.5, null, 0.2]);
  assert.deepEqual(springs[0]!.allowGrabbing, { wearer: true, others: true });
});

test('a key keeps all of its 64 bits', () => {
  const world = new World();
  for (const key of [7, 2n ** 64n - 1n]) assert.equal(world.spawn(new Rig({}), {}, { key }).options.key, key);
});

test('a clip is plain data, with its keys in typed arrays', () => {
  const dance = builtInDance();
  assert.deepEqual(structuredClone(dance), dance);
  for (const { times, values } of dance.tracks) {
    assert.ok(times instanceof Float32Array && values instanceof Float32Array && values.length === 4 * times.length);
  }
});

function assertSurvives(description: Description, name: string): void {
  assert.deepEqual(new Rig(structuredClone(description)).description, description, name);
  const text = files.printSetup(description);
  assert.equal(files.printSetup(files.parseSetup(text, description).description), text, name);
}

function assertFilesSurvive(paths: string[]): void {
  for (const path of paths) assertSurvives(files.load(readFileSync(path), path).description, path);
}

test('our avatars pass through both modules unchanged', () => {
  assertSurvives(builtInAvatar({ seed: 3, chains: 'physBones', sheets: true }), 'built in');
  assertFilesSurvive(OWN_MODELS);
});

test("others' avatars pass through both modules unchanged", { skip: CORPUS_MODELS.length === 0 && 'no corpus' }, () => {
  assertFilesSurvive(CORPUS_MODELS);
});
