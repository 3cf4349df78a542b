// What the inspector shows of a part, and how it changes that. A part is never changed in place.

import type { ChainOptions } from 'tassel';

/** How a number is offered. */
export interface Scale {
  readonly label: string;
  readonly unit?: string;
  /** Explains it to those who hover. */
  readonly help?: string;
  /** The slider's ends. */
  readonly range: readonly [number, number];
  /** What may be typed, if that is more. */
  readonly bounds?: readonly [number, number];
  readonly step: number;
}

interface Access<Part, Value> {
  /** It gives `undefined` where the part has no use for the field, which hides it. */
  read(part: Part): Value | undefined;
  write(part: Part, value: Value): Part;
  /** It is seldom needed, and is folded away. */
  readonly isRare?: boolean;
}

export interface NumberField<Part> extends Access<Part, number>, Scale {
  /** Says what the one number leaves out. */
  remark?(part: Part): string;
}

export interface ChoiceField<Part> extends Access<Part, string> {
  readonly label: string;
  readonly choices: readonly (readonly [value: string, label: string])[];
}

export interface SwitchField<Part> extends Access<Part, boolean> {
  readonly label: string;
}

export type Field<Part> = NumberField<Part> | ChoiceField<Part> | SwitchField<Part>;

export const DEGREES = 180 / Math.PI;
export const SHARE = { range: [0, 1], step: 0.01 } as const;
export const ANGLE = { unit: '°', range: [0, 180], step: 1 } as const;
export const BONE_RADIUS = { label: 'Radius', unit: 'm', range: [0, 0.1], bounds: [0, 1000], step: 0.001 } as const;

/** The options that springs and PhysBones share. */
export function optionFields<Chain extends { options: ChainOptions }>(): Field<Chain>[] {
  const option = <Key extends keyof ChainOptions>(key: Key): Access<Chain, ChainOptions[Key]> => ({
    isRare: true,
    read: (chain) => chain.options[key],
    write: (chain, value) => ({ ...chain, options: { ...chain.options, [key]: value } }),
  });
  return [
    { label: 'Weight', help: 'From the animation alone to the simulation alone', ...SHARE, ...option('weight') },
    { label: 'Wind response', range: [0, 3], bounds: [0, 100], step: 0.01, ...option('windResponse') },
    { label: 'Sweep fast motion', ...option('continuous') },
    { label: 'Enabled', ...option('enabled') },
  ];
}
