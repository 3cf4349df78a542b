// What changes the tuning as a whole: undo and redo, sheets, and the suggested setup.

import type { SheetReport } from 'tassel';
import type { App } from '../app.js';
import type { Editor } from '../editor.js';
import { callParsers } from '../files/parsers.js';
import { nodeName, partLabels } from '../tuning/parts.js';
import { tuningOf, withoutSheets, withSheets } from '../tuning/tuning.js';
import { button, byId, counted } from './dom.js';
import { clearMessage, showNotice } from './messages.js';
import { attempt, runTask } from './tasks.js';

function connectHistory(app: App): void {
  const travel = (way: 'undo' | 'redo'): void =>
    attempt(() => {
      clearMessage();
      app.editor.travel(way);
    });
  const undo = button('undo', () => travel('undo'));
  const redo = button('redo', () => travel('redo'));
  undo.title = 'Undo';
  redo.title = 'Redo';
  // A button that is really disabled would lose the focus with the last step.
  app.watch(() => {
    undo.ariaDisabled = `${!app.editor.history.canUndo}`;
    redo.ariaDisabled = `${!app.editor.history.canRedo}`;
  });
  addEventListener('keydown', (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y')) return;
    // The crowd hides the tuning, which is not to change unseen.
    if (!undo.checkVisibility()) return;
    event.preventDefault();
    // A number that is still being typed becomes the step that is taken back.
    if (event.target instanceof HTMLInputElement && event.target.type === 'number') {
      event.target.blur();
      event.target.focus();
    }
    travel(key === 'y' || event.shiftKey ? 'redo' : 'undo');
  });
}

function explainSheets({ description }: Editor, { found, passedOver, notes }: SheetReport): void {
  const strands = (nodes: number[]): string => nodes.map((node) => nodeName(description, node)).join(', ');
  const lines = [
    ...found.map((sheet) => [`${description.sheets[sheet.sheet]!.name}: ${sheet.reason}`, ...sheet.notes].join('; ')),
    ...notes,
    ...passedOver.map((group) => `Passed over ${strands(group.strands)}: ${group.reason}`),
  ];
  const text =
    found.length > 0
      ? `Found ${counted(found.length, 'sheet')}.`
      : 'No skirt, coat or cape was found among its chains.';
  showNotice(text, { lines, noun: 'reason' });
}

function connectSheets(app: App): void {
  const box = byId('sheets', HTMLInputElement);
  const show = (): void => void (box.checked = app.editor.description.sheets.length > 0);
  app.watch(show);
  box.addEventListener('change', () => {
    attempt(() => {
      const { editor } = app;
      clearMessage();
      if (!box.checked) {
        editor.retune(withoutSheets(editor.tuning));
        return;
      }
      const { tuning, report } = withSheets(editor.tuning);
      if (tuning.description.sheets.length > 0) editor.retune(tuning);
      if (report) explainSheets(editor, report);
    });
    show();
  });
}

async function takeSuggestion(editor: Editor): Promise<void> {
  const before = editor.tuning;
  const { description, reasons } = await callParsers(
    'suggest',
    editor.model.bytes,
    editor.model.fileName,
    before.description,
  );
  // What was tuned in the meantime is not to be lost.
  if (editor.tuning !== before) return takeSuggestion(editor);

  const nouns = { physBones: 'chain', colliders: 'collider', sheets: 'sheet' } as const;
  const added: string[] = [];
  const namesByReason = new Map<string, string[]>();
  const allReasons = { ...before.reasons, heading: reasons.heading };
  for (const list of ['physBones', 'colliders', 'sheets'] as const) {
    const count = description[list].length - before.description[list].length;
    if (count > 0) added.push(counted(count, nouns[list]));
    allReasons[list] = { ...before.reasons[list], ...reasons[list] };
    const labels = list === 'sheets' ? description.sheets.map(({ name }) => name) : partLabels(description, list);
    for (const [index, reason] of Object.entries(reasons[list])) {
      namesByReason.set(reason, [...(namesByReason.get(reason) ?? []), labels[Number(index)]!]);
    }
  }
  const lines = [...[...namesByReason].map(([reason, names]) => `${names.join(', ')}: ${reason}`), ...reasons.heading];
  if (added.length === 0) {
    showNotice('There is nothing to add to this avatar.', { lines, noun: 'reason' });
    return;
  }

  editor.retune(tuningOf(description, before.settings, allReasons));
  if (!editor.chosen) editor.chooseLongestChain();
  showNotice(`Added ${new Intl.ListFormat('en-GB').format(added)}. Undo takes that back.`, { lines, noun: 'reason' });
}

export function connectTuningControls(app: App): void {
  connectHistory(app);
  connectSheets(app);
  button('suggest', () =>
    runTask('Looking for what could swing…', app.editor.model.fileName, () => takeSuggestion(app.editor)),
  );
}
