// What the tests of `tassel` and `tassel/files` share.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Avatar, DescriptionInput, Settings, Vector3, World } from 'tassel';
import { CORPUS } from './corpus.js';

export const REPOSITORY = resolve(import.meta.dirname, '../../..');
export const TICK = 1 / 60;
export const EXACT: Partial<Settings> = { smoothing: 'none', sleep: false };

export function testdata(path: string): Buffer {
  return readFileSync(join(REPOSITORY, 'testdata', path));
}

function modelsIn(root: string, folders: string[]): string[] {
  const paths = folders.map((folder) => join(root, folder)).filter((folder) => existsSync(folder));
  const files = paths.flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)));
  return files.filter((file) => /\.(vrma?|glb|gltf)$/.test(file));
}

export const OWN_MODELS = modelsIn(join(REPOSITORY, 'testdata'), ['synthetic']);
export const CORPUS_MODELS = modelsIn(CORPUS, ['vrm', 'rigs']);

/** A head at a height of 1.6 m, and three bones of 0.1 m that hang from it. Nodes 1 to 3 swing. */
export function ponytail(kind: 'spring' | 'physBone'): DescriptionInput {
  const links = [0, 1, 2, 3].map((parent) => ({
    name: `hair${parent}`,
    parent,
    rest: { translation: [0, parent === 0 ? 0 : -0.1, 0] as Vector3 },
  }));
  const nodes = [{ name: 'head', rest: { translation: [0, 1.6, 0] as Vector3 } }, ...links];
  const joints = [1, 2, 3, 4].map((node) => ({ node, hitRadius: 0.01 }));
  return kind === 'spring'
    ? { nodes, springs: [{ name: 'Hair', joints, allowGrabbing: true }] }
    : { nodes, physBones: [{ name: 'Hair', root: 1, radius: 0.01, parameter: 'Hair' }] };
}

export const TIP = 4;
export const TIP_AT_REST: Vector3 = [0, 1.3, 0];

export function position(avatar: Avatar, node: number): Vector3 {
  const matrix = avatar.nodeMatrix(node);
  return [matrix[3]!, matrix[7]!, matrix[11]!];
}

export function distance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Math.hypot(a[0]! - b[0]!, a[1]! - b[1]!, a[2]! - b[2]!);
}

export function assertNear(actual: Vector3, expected: Vector3, metres: number): void {
  assert.ok(distance(actual, expected) <= metres, `${String(actual)} is not within ${metres} of ${String(expected)}`);
}

export function run(world: World, frames: number, beforeEach?: (frame: number) => void): void {
  for (let frame = 0; frame < frames; frame++) {
    beforeEach?.(frame);
    world.step(TICK);
  }
}

/** Moves every avatar along X, so that its chains trail behind. */
export function walk(world: World, frames: number): void {
  run(world, frames, () => world.avatars.forEach((avatar) => (avatar.placement[0]! += 0.02)));
}
