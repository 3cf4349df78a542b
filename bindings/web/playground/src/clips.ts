// The clips that an avatar is offered, and the one that it starts with.

import { type Clip, clipDuration } from 'tassel';

export interface ClipGroup {
  readonly title: string;
  readonly clips: readonly Clip[];
}

/** Libraries of clips often begin with a pose, which would look as if nothing worked. */
export function liveliestFirst(clips: readonly Clip[]): Clip[] {
  const liveliness = (clip: Clip): number => {
    if (clipDuration(clip) < 0.5 || /pose/i.test(clip.name)) return 0;
    return /dance/i.test(clip.name) ? 2 : 1;
  };
  return clips.toSorted((a, b) => liveliness(b) - liveliness(a));
}

export function clipLabel(clip: Clip, index: number): string {
  return clip.name === '' ? `Clip ${index + 1}` : clip.name;
}
