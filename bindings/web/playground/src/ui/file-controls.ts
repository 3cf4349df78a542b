// Files on their way in, by a drop or a button, and on their way out.

import type { Description } from 'tassel';
import type { Exported } from 'tassel/files';
import type { App } from '../app.js';
import { openFiles, type Role } from '../files/open.js';
import { callParsers } from '../files/parsers.js';
import { DEGREES } from '../tuning/field.js';
import { partLabels } from '../tuning/parts.js';
import { button, byId, element } from './dom.js';
import { showError, showNotice, warnings } from './messages.js';
import { runTask } from './tasks.js';

const LIST = new Intl.ListFormat('en-GB');

function open(app: App, files: File[], role?: Role): void {
  if (files.length === 0) return;
  const names = LIST.format(files.map(({ name }) => name));
  runTask(`Opening ${names}…`, names, async () => {
    const outcome = await openFiles(app, files, role);
    const listed = warnings([...new Set(outcome.warnings)]);
    const opened = outcome.opened.length > 0 ? [`Opened ${LIST.format(outcome.opened)}.`] : [];
    if (outcome.errors.length > 0) {
      showError([...outcome.errors, ...opened].join('\n'), listed);
      return;
    }
    const advice =
      app.editor.simulation.bones.length === 0 ? ['Nothing on this avatar swings yet: try “Suggest a setup”.'] : [];
    showNotice([...opened, ...advice].join(' '), listed);
  });
}

function listenToDrops(app: App): void {
  const overlay = byId('drop', HTMLElement);
  const clipZone = byId('drop-clip', HTMLElement);
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;
  addEventListener('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    overlay.hidden = false;
    for (const zone of overlay.children)
      zone.classList.toggle('over', (zone === clipZone) === (event.target === clipZone));
  });
  overlay.addEventListener('dragleave', (event) => {
    if (event.relatedTarget === null) overlay.hidden = true;
  });
  addEventListener('drop', (event) => {
    overlay.hidden = true;
    if (!hasFiles(event)) return;
    event.preventDefault();
    open(app, [...event.dataTransfer!.files], event.target === clipZone ? 'clip' : undefined);
  });
}

function offerChooser(app: App, id: string, accept: string, role?: Role): void {
  const input = element('input', { type: 'file', id: `${id}-file`, accept, multiple: true, hidden: true });
  input.addEventListener('change', () => {
    open(app, [...(input.files ?? [])], role);
    // Choosing the same file again is then a change too.
    input.value = '';
  });
  button(id, () => input.click()).after(input);
}

function save(content: BlobPart, name: string): void {
  const href = URL.createObjectURL(new Blob([content]));
  element('a', { href, download: name }).click();
  // A browser may read it only once the visitor has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 300_000);
}

/** Runs `write` on a click, with the name that its file is to have. */
function offerDownload(app: App, id: string, ending: string, write: (name: string) => Promise<void>): void {
  button(id, () => {
    const { fileName } = app.editor.model;
    runTask(`Writing ${ending === '.toml' ? 'the setup' : 'the VRM'}…`, fileName, () =>
      write(app.editor.model.fileName.replace(/(-tuned)?\.\w+$/, '') + ending),
    );
  });
}

function describeFit({ fitted }: Exported, description: Description): string {
  const sorted = fitted.toSorted((a, b) => a.angle - b.angle);
  const worst = sorted.at(-1);
  if (!worst) return '';
  const [middle, most] = [sorted[sorted.length >> 1]!, worst].map(({ angle }) => `${(angle * DEGREES).toFixed(1)}°`);
  const name = partLabels(description, 'physBones')[worst.physBone]!;
  return ` Its PhysBones became springs, which stray from them by a median of ${middle!} RMS, and most on ${name}, by ${most!}.`;
}

export function connectFileControls(app: App): void {
  listenToDrops(app);
  offerChooser(app, 'open-avatar', '.vrm,.glb,.gltf', 'avatar');
  offerChooser(app, 'open-clip', '.vrma,.glb,.gltf,.vrm', 'clip');
  offerChooser(app, 'open-setup', '.toml,.txt', 'setup');

  offerDownload(app, 'download-setup', '.toml', async (name) => {
    const { description, reasons, settings } = app.editor.tuning;
    save(await callParsers('printSetup', description, reasons), name);
    const lost =
      Object.keys(settings).length > 0
        ? ['It holds the chains, colliders and sheets. Copy any other section from the setup that you opened.']
        : [];
    showNotice(`Saved ${name}.`, warnings(lost, true));
  });

  offerDownload(app, 'download-vrm', '-tuned.vrm', async (name) => {
    const { model, description } = app.editor;
    const exported = await callParsers('exportVrm', model.bytes, model.fileName, description);
    save(exported.bytes, name);
    const fit = describeFit(exported, description);
    showNotice(`Saved ${name}.${fit}`, warnings([...exported.losses, ...exported.warnings], true));
  });
}
