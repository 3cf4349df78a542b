// All that undo takes back: an avatar's dynamics, and the world's settings from a setup file.

import { type Collider, type Description, findSheets, type Settings, type Sheet, type SheetReport } from 'tassel';
import type { Reasons } from 'tassel/files';

export interface Tuning {
  /** What is downloaded. */
  readonly description: Description;
  /** The same before its live edits. Tunings that share it share a rig. */
  readonly unedited: Description;
  readonly settings: Partial<Settings>;
  readonly reasons: Reasons;
  /** What comes back when sheets are turned on again. */
  readonly shelved?: { readonly sheets: Sheet[]; readonly colliders: Collider[] };
}

const NO_REASONS: Reasons = { heading: [], colliders: {}, physBones: {}, springs: {}, sheets: {} };

export function tuningOf(description: Description, settings: Partial<Settings> = {}, reasons = NO_REASONS): Tuning {
  return { description, unedited: description, settings, reasons };
}

/** Shelves the sheets, and with them the last colliders, as far as only sheets use those. */
export function withoutSheets({ description, settings, reasons }: Tuning): Tuning {
  const { sheets, springs, physBones } = description;
  const ofSheets = new Set(sheets.flatMap((sheet) => sheet.colliders));
  const ofChains = new Set([...springs, ...physBones].flatMap((chain) => chain.colliders));
  const isNeeded = ({ global }: Collider, index: number): boolean =>
    !ofSheets.has(index) || ofChains.has(index) || global.wearer || global.others;
  const kept = description.colliders.findLastIndex(isNeeded) + 1;
  const left = { ...description, sheets: [], colliders: description.colliders.slice(0, kept) };
  return { ...tuningOf(left, settings, reasons), shelved: { sheets, colliders: description.colliders.slice(kept) } };
}

/** Brings the shelved sheets back, or else looks for some and reports on that. */
export function withSheets({ description, settings, reasons, shelved }: Tuning): {
  tuning: Tuning;
  report?: SheetReport;
} {
  if (shelved) {
    const colliders = [...description.colliders, ...shelved.colliders];
    return { tuning: tuningOf({ ...description, sheets: shelved.sheets, colliders }, settings, reasons) };
  }
  const found = findSheets(description);
  return { tuning: tuningOf(found.description, settings, reasons), report: found.report };
}
