// A spring has numbers for each joint. One field stands for them all, and keeps their taper.

import type { Limit, Spring, SpringJoint } from 'tassel';
import {
  ANGLE,
  BONE_RADIUS,
  type ChoiceField,
  DEGREES,
  type Field,
  type NumberField,
  optionFields,
  SHARE,
} from './field.js';

/** The last joint is only a tail, unless the spring has an end. */
export function swingingJoints({ joints, end }: Spring): SpringJoint[] {
  return end === null ? joints.slice(0, -1) : joints;
}

/** The joint that the fields stand for, counted from the root, or all of them. */
export interface JointChoice {
  joint: number | 'all';
}

/** By field and spring, the numbers from before they were all taken to zero, whose taper would else be lost. */
export type Tapers = Map<string, number[]>;

type JointAccess = Pick<NumberField<SpringJoint>, 'read' | 'write'>;

const peakOf = (values: number[]): number => values.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a), 0);
const rounded = (value: number): number => Number(value.toPrecision(3));

function chosenJoints(spring: Spring, { joint }: JointChoice): SpringJoint[] {
  return swingingJoints(spring).filter((_, index) => joint === 'all' || joint === index);
}

/** With all joints chosen, one that is only a tail changes as the one before it does, so that they still print as one. */
function mapChosen(
  spring: Spring,
  choice: JointChoice,
  change: (joint: SpringJoint, nth: number) => SpringJoint,
): Spring {
  const last = swingingJoints(spring).length - 1;
  const joints = spring.joints.map((joint, index) => {
    if (choice.joint === 'all') return change(joint, Math.min(index, last));
    return index === choice.joint ? change(joint, 0) : joint;
  });
  return { ...spring, joints };
}

/** It shows the largest of the chosen joints' numbers, and scales them all. */
function tapered(
  key: string,
  access: JointAccess,
  choice: JointChoice,
  tapers: Tapers,
): Pick<NumberField<Spring>, 'read' | 'write' | 'remark'> {
  const valuesOf = (spring: Spring): (number | undefined)[] => chosenJoints(spring, choice).map(access.read);
  const inUse = (spring: Spring): number[] => valuesOf(spring).filter((value) => value !== undefined);
  return {
    read: (spring) => (inUse(spring).length > 0 ? peakOf(inUse(spring)) : undefined),
    remark(spring) {
      const values = inUse(spring).map(rounded);
      return new Set(values).size > 1 ? `By joint: ${values.join(', ')}` : '';
    },
    write(spring, value) {
      const id = `${key} ${choice.joint} ${spring.joints.map(({ node }) => node).join()}`;
      const values = valuesOf(spring).map((each) => each ?? 0);
      if (peakOf(values) !== 0) tapers.set(id, values);
      const taper = tapers.get(id) ?? values.map(() => 1);
      const peak = peakOf(taper);
      return mapChosen(spring, choice, (joint, nth) => access.write(joint, value * ((taper[nth] ?? peak) / peak)));
    },
  };
}

function plain(key: 'stiffness' | 'drag' | 'gravityPower' | 'hitRadius'): JointAccess {
  return { read: (joint) => joint[key], write: (joint, value) => ({ ...joint, [key]: value }) };
}

function angleOf(limit: Limit): number | undefined {
  if (limit.kind === 'none') return undefined;
  return limit.kind === 'spherical' ? limit.pitch : limit.angle;
}

function limitOf(kind: string, angle: number, old: Limit): Limit {
  if (kind === 'cone' || kind === 'hinge') return { kind, angle };
  if (kind !== 'spherical') return { kind: 'none' };
  return { kind, pitch: angle, yaw: old.kind === 'spherical' ? old.yaw : Math.PI / 4 };
}

const LIMIT_ANGLE: JointAccess = {
  read: ({ limit }) => (limit.kind === 'none' ? undefined : angleOf(limit)! * DEGREES),
  write: (joint, angle) => ({ ...joint, limit: limitOf(joint.limit.kind, angle / DEGREES, joint.limit) }),
};

const LIMIT_YAW: JointAccess = {
  read: ({ limit }) => (limit.kind === 'spherical' ? limit.yaw * DEGREES : undefined),
  write: (joint, yaw) =>
    joint.limit.kind === 'spherical' ? { ...joint, limit: { ...joint.limit, yaw: yaw / DEGREES } } : joint,
};

function limitKind(choice: JointChoice): ChoiceField<Spring> {
  return {
    label: 'Limit',
    choices: [
      ['none', 'None'],
      ['cone', 'Cone'],
      ['hinge', 'Hinge'],
      ['spherical', 'Spherical'],
    ],
    read: (spring) => [...new Set(chosenJoints(spring, choice).map(({ limit }) => limit.kind))].join(),
    write: (spring, kind) =>
      mapChosen(spring, choice, (joint) => ({
        ...joint,
        limit: limitOf(kind, angleOf(joint.limit) ?? Math.PI / 4, joint.limit),
      })),
  };
}

export function springFields(choice: JointChoice, tapers: Tapers): Field<Spring>[] {
  const number = (key: Parameters<typeof plain>[0]): ReturnType<typeof tapered> =>
    tapered(key, plain(key), choice, tapers);
  return [
    {
      label: 'Stiffness',
      help: 'The pull towards the rest direction',
      range: [0, 5],
      bounds: [0, 1000],
      step: 0.01,
      ...number('stiffness'),
    },
    { label: 'Drag', help: 'The share of velocity lost in a sixtieth of a second', ...SHARE, ...number('drag') },
    { label: 'Gravity', range: [0, 2], bounds: [-1000, 1000], step: 0.01, ...number('gravityPower') },
    { ...BONE_RADIUS, help: 'How far its tails stay from colliders', ...number('hitRadius') },
    limitKind(choice),
    { label: 'Angle', ...ANGLE, ...tapered('angle', LIMIT_ANGLE, choice, tapers) },
    { label: 'Yaw', ...ANGLE, range: [0, 90], ...tapered('yaw', LIMIT_YAW, choice, tapers) },
    ...optionFields<Spring>(),
  ];
}
