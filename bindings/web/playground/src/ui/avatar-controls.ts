// The head of the panel: what is open, and the clip that it plays.

import type { Clip } from 'tassel';
import type { App } from '../app.js';
import { clipLabel } from '../clips.js';
import { byId, counted, element } from './dom.js';
import { clearMessage, showNotice, warnings } from './messages.js';
import { attempt } from './tasks.js';

function showSummary({ editor }: App): void {
  const { springs, physBones, colliders, sheets } = editor.description;
  const counts = [
    counted(springs.length + physBones.length, 'chain'),
    counted(editor.simulation.bones.length, 'joint'),
    counted(colliders.length, 'collider'),
    ...(sheets.length > 0 ? [counted(sheets.length, 'sheet')] : []),
  ];
  const name = byId('avatar-name', HTMLElement);
  name.textContent = name.title = editor.model.title;
  byId('avatar-counts', HTMLElement).textContent = counts.join(' · ');
}

export function connectAvatarControls(app: App): void {
  const menu = byId('clip', HTMLSelectElement);
  // One for each option.
  let offered: (Clip | undefined)[] = [];

  app.watch(() => {
    showSummary(app);
    const groups = app.clipGroups;
    const clips = [undefined, ...groups.flatMap((group) => group.clips)];
    if (clips.length !== offered.length || clips.some((clip, index) => clip !== offered[index])) {
      const lists = groups.map(({ title, clips }) =>
        element('optgroup', { label: title }, ...clips.map((clip, index) => new Option(clipLabel(clip, index)))),
      );
      menu.replaceChildren(new Option('Nothing: stand still'), ...lists);
      offered = clips;
    }
    menu.selectedIndex = offered.indexOf(app.editor.simulation.clip);
  });

  menu.addEventListener('change', () =>
    attempt(() => {
      const lines = app.editor.play(offered[menu.selectedIndex]);
      if (lines.length > 0) showNotice(`Playing ${menu.value}.`, warnings(lines));
      else clearMessage();
    }),
  );
}
