// The list of an avatar's chains and colliders.

import type { Description } from 'tassel';
import type { App } from '../app.js';
import { isSamePart, KIND_NAMES, type PartId, partLabels } from '../tuning/parts.js';
import { byId, element } from './dom.js';

const LISTS = ['springs', 'physBones', 'colliders'] as const;

export function connectPartList(app: App): void {
  const box = byId('parts', HTMLSelectElement);
  let listed: Description | undefined;
  // One for each option.
  let parts: PartId[] = [];

  const fill = (description: Description): void => {
    const lists = LISTS.filter((list) => description[list].length > 0);
    const groups = lists.map((list) =>
      element(
        'optgroup',
        { label: `${KIND_NAMES[list]}s` },
        ...partLabels(description, list).map((label) => new Option(label)),
      ),
    );
    box.replaceChildren(...groups);
    box.hidden = lists.length === 0;
    parts = lists.flatMap((list) => description[list].map((_, index) => ({ list, index })));
    listed = description;
  };

  app.watch(() => {
    const { tuning, chosen } = app.editor;
    if (tuning.unedited !== listed) fill(tuning.unedited);
    const position = parts.findIndex((part) => isSamePart(part, chosen));
    if (box.selectedIndex !== position) box.selectedIndex = position;
  });
  for (const turning of ['focusin', 'pointerenter']) {
    byId('tune', HTMLElement).addEventListener(turning, () => {
      if (!app.editor.marksChosen) app.editor.choose(app.editor.chosen);
    });
  }
  box.addEventListener('change', () => app.editor.choose(parts[box.selectedIndex]));
}
