// The clips that an avatar is offered, and the one that it starts with.

import { type Clip, clipDuration } from 'tassel';

export interface ClipGroup {
  readonly title: string;
  readonly clips: readonly Clip[];
}

/** Libraries of clips often begin with a pose, which would look as if nothing worked. */
export function liveliestFirst(clips: readonly Clip[]): Clip[] {
  const isPose = (clip: Clip): number => Number(clipDuration(clip) < 0.5 || /pose/i.test(clip.name));
  return clips.toSorted((a, b) => isPose(a) - isPose(b));
}

export function clipLabel(clip: Clip, index: number): string {
  return clip.name === '' ? `Clip ${index + 1}` : clip.name;
}
