// What a VRM says about its springs that three-vrm's loader does not keep.
import { VRMSpringBoneCollider } from '@pixiv/three-vrm';
import type { Object3D } from 'three';

export interface JointLimit {
  /** Cone, hinge or spherical. */
  readonly kind: number;
  readonly angle: number;
  readonly yaw: number;
  readonly rotation: Float32Array;
}

/** What sheets are fitted to. */
export interface Body {
  /** By their VRM names, without the fingers and the face. */
  readonly humanBones: Map<string, Object3D>;
  /** Those that no spring lists too. */
  readonly colliders: VRMSpringBoneCollider[];
}

export interface FileFacts extends Body {
  readonly limits: Map<Object3D, JointLimit>;
  /** Springs' names, by their first bones. */
  readonly names: Map<Object3D, string>;
  readonly warnings: string[];
}

const LIMIT_KINDS = ['cone', 'hinge', 'spherical'];
const SMALL_BONES = /Thumb|Index|Middle|Ring|Little|Eye|jaw/;

function get(json: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], json);
}

function list(json: unknown, ...keys: string[]): unknown[] {
  const value = get(json, ...keys);
  return Array.isArray(value) ? value : [];
}

function readLimit(json: unknown, warn: (text: string) => void): JointLimit | undefined {
  const name = LIMIT_KINDS.find((kind) => get(json, 'limit', kind));
  if (!name) {
    warn('its limit is not a cone, a hinge or spherical, and is left out');
    return undefined;
  }
  const body = get(json, 'limit', name);
  const angle = (key: string, most: number): number => {
    const value = get(body, key);
    if (typeof value === 'number') return Math.min(Math.max(value, 0), most);
    warn(`its limit has no ${key}, and leaves it free`);
    return most;
  };
  const rotation = Float32Array.from(list(body, 'rotation'), Number);
  const turns = rotation.length === 4 && rotation.every(Number.isFinite) && rotation.some((part) => part !== 0);
  if (!turns && rotation.length > 0) warn("its limit's rotation is no quaternion, and is left out");
  return {
    kind: LIMIT_KINDS.indexOf(name),
    angle: angle(name === 'spherical' ? 'pitch' : 'angle', Math.PI),
    yaw: name === 'spherical' ? angle('yaw', Math.PI / 2) : 0,
    rotation: turns ? rotation : Float32Array.of(0, 0, 0, 1),
  };
}

export function readFileFacts(json: unknown, nodes: readonly Object3D[]): FileFacts {
  const colliders = nodes
    .flatMap((node): unknown[] => node.children)
    .filter((child) => child instanceof VRMSpringBoneCollider);
  const facts: FileFacts = { limits: new Map(), names: new Map(), humanBones: new Map(), colliders, warnings: [] };
  const extensions = get(json, 'extensions');
  const nodeAt = (index: unknown): Object3D | undefined => (typeof index === 'number' ? nodes[index] : undefined);
  const addName = (index: unknown, name: unknown): void => {
    const node = nodeAt(index);
    if (node && typeof name === 'string') facts.names.set(node, name);
  };
  const addHumanBone = (name: unknown, bone: unknown): void => {
    const node = nodeAt(get(bone, 'node'));
    if (node && typeof name === 'string' && !SMALL_BONES.test(name)) facts.humanBones.set(name, node);
  };

  for (const group of list(extensions, 'VRM', 'secondaryAnimation', 'boneGroups')) {
    for (const bone of list(group, 'bones')) addName(bone, get(group, 'comment'));
  }
  for (const bone of list(extensions, 'VRM', 'humanoid', 'humanBones')) addHumanBone(get(bone, 'bone'), bone);
  for (const [name, bone] of Object.entries(get(extensions, 'VRMC_vrm', 'humanoid', 'humanBones') ?? {})) {
    addHumanBone(name, bone);
  }

  list(extensions, 'VRMC_springBone', 'springs').forEach((spring, springIndex) => {
    const joints = list(spring, 'joints');
    addName(get(joints[0], 'node'), get(spring, 'name'));
    joints.slice(0, -1).forEach((joint, index) => {
      const node = nodeAt(get(joint, 'node'));
      const extension = get(joint, 'extensions', 'VRMC_springBone_limit');
      if (!node || !extension) return;
      const place = `VRMC_springBone.springs[${springIndex}].joints[${index}]`;
      const limit = readLimit(extension, (text) => facts.warnings.push(`${place}: ${text}`));
      if (limit) facts.limits.set(node, limit);
    });
  });
  return facts;
}
