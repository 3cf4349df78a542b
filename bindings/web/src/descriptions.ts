// Makes descriptions and clips. None of these changes its arguments.
import { checkIndex } from './arguments.js';
import { solver } from './solver.js';
import type { Clip } from './types/clips.js';
import type { Description, FoundSheet, SheetReport } from './types/description.js';
import type { Transform } from './types/geometry.js';
import type { ClipInput, DescriptionInput } from './types/input.js';

export interface BuiltInOptions {
  /** Picks the number, length and settings of the chains. Default 0. */
  seed?: number;
  /** Default `springs`. */
  chains?: 'springs' | 'physBones';
  /** Whether its skirt is a sheet. Default false. */
  sheets?: boolean;
}

/** A humanoid 1.65 m tall, in a T-pose facing +Z, with hair, a skirt, a tail and colliders. It has no mesh. */
export function builtInAvatar(options: BuiltInOptions = {}): Description {
  return solver().builtInAvatar(options) as Description;
}

/** A looping dance for any humanoid. */
export function builtInDance(): Clip {
  return solver().builtInDance() as Clip;
}

/** The time of a clip's last key, in seconds. */
export function clipDuration(clip: ClipInput): number {
  return clip.tracks.reduce((duration, track) => Math.max(duration, track.times.at(-1) ?? 0), 0);
}

/** The description with a sheet for each skirt, coat and cape among its chains. A second call adds nothing. */
export function findSheets(description: DescriptionInput): { description: Description; report: SheetReport } {
  return solver().findSheets(description) as ReturnType<typeof findSheets>;
}

/** The description with colliders for a sheet whose strands you chose. */
export function findSheetColliders(
  description: DescriptionInput,
  sheet: number,
): { description: Description; found: FoundSheet } {
  return solver().findSheetColliders(description, checkIndex('sheet', sheet)) as ReturnType<typeof findSheetColliders>;
}

/** The description with a twist chain or a roll constraint for each twist bone of its forearms and thighs. */
export function addHumanoidTwists(description: DescriptionInput): Description {
  return solver().addHumanoidTwists(description) as Description;
}

/** The first frame of `clip` on this skeleton, as a description's `tPose` takes it. */
export function tPoseFromClip(description: DescriptionInput, clip: ClipInput): Transform[] {
  return solver().tPoseFromClip(description, clip) as Transform[];
}
