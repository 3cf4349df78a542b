// The settings of a world that bear on one avatar's springs.
import type { Settings } from '../types/settings.js';

export type SpringSettings = Pick<Settings, keyof typeof KINDS>;

type Kind = 'a number' | 'a whole number' | 'three numbers' | readonly unknown[];

/** In the order in which the module takes them. A list holds the choices. */
const KINDS = {
  tickRate: 'a number',
  substeps: 'a whole number',
  maxCatchUp: 'a whole number',
  smoothing: ['none', 'interpolate', 'extrapolate'],
  sleep: [false, true],
  sleepSpeed: 'a number',
  sleepTime: 'a number',
  teleportDistance: 'a number',
  teleport: ['keep', 'reset'],
  wind: 'three numbers',
  gustStrength: 'a number',
  gustFrequency: 'a number',
  gustSeed: 'a whole number',
  contactCorrection: 'a number',
  contactSlop: 'a number',
  maxContactPush: 'a number',
  contactPasses: 'a whole number',
} satisfies Partial<Record<keyof Settings, Kind>>;
const NAMES = Object.keys(KINDS);

function isNumber(value: unknown): value is number {
  return typeof value === 'number' && !Number.isNaN(value);
}

function numbersOf(kind: Kind, value: unknown): number[] | undefined {
  if (typeof kind !== 'string') return kind.includes(value) ? [kind.indexOf(value)] : undefined;
  if (kind === 'three numbers') {
    return Array.isArray(value) && value.length === 3 && value.every(isNumber) ? value : undefined;
  }
  return isNumber(value) && (kind === 'a number' || value === value >>> 0) ? [value] : undefined;
}

/** Four numbers for each setting that is given: its place in `KINDS`, and its value. */
export function settingRows(settings: Partial<SpringSettings>): Float64Array {
  const given = Object.entries<unknown>(settings).filter(([, value]) => value !== undefined);
  const rows = new Float64Array(4 * given.length);
  given.forEach(([name, value], row) => {
    const index = NAMES.indexOf(name);
    if (index < 0) throw new Error(`settings.${name}: there is no such setting; there are ${NAMES.join(', ')}`);
    const kind = KINDS[name as keyof SpringSettings];
    const numbers = numbersOf(kind, value);
    const expected = typeof kind === 'string' ? kind : `one of ${kind.join(', ')}`;
    if (!numbers) throw new Error(`settings.${name}: expected ${expected}, not ${String(value)}`);
    rows.set([index, ...numbers], 4 * row);
  });
  return rows;
}
