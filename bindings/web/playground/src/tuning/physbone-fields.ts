// A PhysBone's numbers. An edit leaves a number's curve as it is.

import type { Curved, PhysBone } from 'tassel';
import { ANGLE, BONE_RADIUS, DEGREES, type Field, type NumberField, optionFields, SHARE } from './field.js';

type CurvedKey = { [Key in keyof PhysBone]: Curved extends PhysBone[Key] ? Key : never }[keyof PhysBone];

function curved(
  key: CurvedKey,
  counts: (bone: PhysBone) => boolean = () => true,
  unit = 1,
): Pick<NumberField<PhysBone>, 'read' | 'write' | 'remark'> {
  return {
    read(bone) {
      const number = bone[key];
      return counts(bone) ? unit * (typeof number === 'number' ? number : number.value) : undefined;
    },
    write(bone, typed) {
      const number = bone[key];
      const value = typed / unit;
      return { ...bone, [key]: typeof number === 'number' ? value : { ...number, value } };
    },
    remark: (bone) => (typeof bone[key] === 'number' ? '' : 'Times its curve, which is kept'),
  };
}

const isAdvanced = (bone: PhysBone): boolean => bone.integration === 'advanced';

export const PHYSBONE_FIELDS: Field<PhysBone>[] = [
  { label: 'Pull', help: 'How fast it returns to rest', ...SHARE, ...curved('pull') },
  {
    label: 'Spring',
    help: 'The share of velocity that it keeps',
    ...SHARE,
    ...curved('spring', (bone) => !isAdvanced(bone)),
  },
  { label: 'Momentum', help: 'The share of velocity that it keeps', ...SHARE, ...curved('momentum', isAdvanced) },
  { label: 'Stiffness', help: 'How much it holds its last direction', ...SHARE, ...curved('stiffness', isAdvanced) },
  { label: 'Gravity', ...SHARE, range: [-1, 1], ...curved('gravity') },
  { label: 'Gravity falloff', help: 'The share of gravity lost at rest', ...SHARE, ...curved('gravityFalloff') },
  { label: 'Immobile', help: 'The share of motion that adds no inertia', ...SHARE, ...curved('immobile') },
  { ...BONE_RADIUS, help: 'How far it stays from colliders', ...curved('radius') },
  {
    label: 'Limit',
    choices: [
      ['none', 'None'],
      ['angle', 'Angle'],
      ['hinge', 'Hinge'],
      ['polar', 'Polar'],
    ],
    read: (bone) => bone.limitType,
    write: (bone: PhysBone, kind: string) => ({ ...bone, limitType: kind as PhysBone['limitType'] }),
  },
  { label: 'Angle', ...ANGLE, ...curved('maxAngleX', (bone) => bone.limitType !== 'none', DEGREES) },
  { label: 'Yaw', ...ANGLE, range: [0, 90], ...curved('maxAngleZ', (bone) => bone.limitType === 'polar', DEGREES) },
  {
    label: 'Integration',
    isRare: true,
    choices: [
      ['simplified', 'Simplified'],
      ['advanced', 'Advanced'],
    ],
    read: (bone) => bone.integration,
    write: (bone: PhysBone, kind: string) => ({ ...bone, integration: kind as PhysBone['integration'] }),
  },
  { label: 'Max stretch', isRare: true, ...SHARE, bounds: [0, 100], ...curved('maxStretch') },
  { label: 'Max squish', isRare: true, ...SHARE, ...curved('maxSquish') },
  { label: 'Stretch motion', isRare: true, ...SHARE, ...curved('stretchMotion') },
  ...optionFields<PhysBone>(),
];
