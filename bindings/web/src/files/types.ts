import type { Clip } from '../types/clips.js';
import type { Description, SheetReport } from '../types/description.js';
import type { ClipInput } from '../types/input.js';
import type { Settings } from '../types/settings.js';

export type FileBytes = ArrayBuffer | ArrayBufferView;

export interface LoadOptions {
  /** Ignores a bone map that the file has, and detects one. Default false. */
  detect?: boolean;
}

/** What a file holds. */
export interface Asset {
  /** This covers GLB, VRM and VRMA. */
  format: 'gltf';
  /** Its nodes are in the file's order. */
  description: Description;
  clips: Clip[];
  /** The nodes at the top of the file's scene. */
  topNodes: number[];
  /** What was odd or left out. */
  warnings: string[];
}

/** A model with a setup file applied. */
export interface Setup {
  description: Description;
  /** The settings that were given, with the keys of `[world]` replaced. */
  settings: Settings;
  /** How it came by its sheets. */
  sheets: SheetReport;
  warnings: string[];
}

/** Comments for a setup file, by the index in the description's list of the same name. */
export interface Reasons {
  /** Paragraphs for the top of the file. */
  heading: string[];
  colliders: Record<number, string>;
  physBones: Record<number, string>;
  springs: Record<number, string>;
  sheets: Record<number, string>;
}

export interface Suggestion {
  /** The model's own dynamics, and after them the proposals. */
  description: Description;
  /** The reason for each proposal. The heading says what was passed over. */
  reasons: Reasons;
}

export interface ExportOptions {
  /** It is played on the model, and written as the file's first clip. */
  clip?: ClipInput | null;
  /** Keeps the feet of a retargeted `clip` on the floor, where its source's are. Default false. */
  plantFeet?: boolean;
  /** The model's name. The default is the one that it has, or the file's. */
  name?: string | null;
  /** For a model that names none. */
  authors?: string[];
}

export interface Exported {
  /** A VRM 1.0 file. */
  bytes: Uint8Array<ArrayBuffer>;
  /** What was changed, made up or left out on the way. */
  warnings: string[];
  /** What the description has and VRM cannot hold. */
  losses: string[];
  /** Each spring that was fitted to a PhysBone, with the RMS angle between the two, in radians. */
  fitted: { spring: number; physBone: number; angle: number }[];
}
