// Works out what each of the visitor's files is for, and opens it.

import type { App } from '../app.js';
import { causeIn } from '../errors.js';
import { tuningOf } from '../tuning/tuning.js';
import { counted } from '../ui/dom.js';
import { type Model, readModel } from './model.js';
import { callParsers } from './parsers.js';
import { readText } from './text.js';

export type Role = 'avatar' | 'clip' | 'setup';

export interface Outcome {
  /** What was opened, in words. */
  readonly opened: string[];
  readonly warnings: string[];
  readonly errors: string[];
}

/** A file with so many clips is a library of them, and its mesh only a mannequin. */
const LIBRARY_SIZE = 20;

/** Only a glTF or a GLB can be either an avatar or a clip. */
function roleByName({ name }: File): Role | undefined {
  // Some editors add an ending of their own.
  if (/\.toml(\.txt)?$/i.test(name)) return 'setup';
  if (/\.vrma$/i.test(name)) return 'clip';
  return /\.vrm$/i.test(name) ? 'avatar' : undefined;
}

function looksLikeClip({ clips, meshes, description }: Model): boolean {
  const hasNoMesh = meshes.isEmpty && meshes.fault === undefined;
  return description.springs.length === 0 && clips.length >= (hasNoMesh ? 1 : LIBRARY_SIZE);
}

/** Of several files, the avatar is a VRM, or else one with a mesh and the fewest clips. */
function pickAvatar(models: ReadonlyMap<File, Model>): File | undefined {
  const rank = ([file, model]: [File, Model]): number => (roleByName(file) === 'avatar' ? -1 : model.clips.length);
  const candidates = [...models].filter(
    ([file, model]) => (roleByName(file) ?? (looksLikeClip(model) ? 'clip' : 'avatar')) === 'avatar',
  );
  return candidates.toSorted((a, b) => rank(a) - rank(b))[0]?.[0];
}

async function openSetup({ editor }: App, file: File): Promise<string[]> {
  // As on the command line, it adds to what the model's own file has, so opening it again after a change works.
  const setup = await callParsers('parseSetup', await readText(file), editor.model.description, file.name);
  editor.retune(tuningOf(setup.description, setup.settings));
  if (!editor.chosen) editor.chooseLongestChain();
  return [...setup.warnings, ...editor.simulation.avatar.rig.warnings];
}

/** Opens an avatar first, then clips, then setups. A file that fails does not stop the others. */
export async function openFiles(app: App, files: readonly File[], role?: Role): Promise<Outcome> {
  const outcome: Outcome = { opened: [], warnings: [], errors: [] };
  const open = async (file: File, what: string, action: () => readonly string[] | Promise<string[]>): Promise<void> => {
    try {
      outcome.warnings.push(...(await action()));
      outcome.opened.push(what);
    } catch (error) {
      outcome.errors.push(causeIn(file.name, error));
    }
  };

  const isSetup = (file: File): boolean =>
    role === 'setup' ? !/\.(vrma?|glb|gltf)$/i.test(file.name) : roleByName(file) === 'setup';
  const setups = files.filter(isSetup);
  const models = new Map<File, Model>();
  for (const file of files.filter((each) => !setups.includes(each))) {
    await readModel(file).then(
      (model) => models.set(file, model),
      (error: unknown) => outcome.errors.push(causeIn(file.name, error)),
    );
  }

  const unlessClip = [...models.keys()].find((file) => role === 'avatar' && roleByName(file) !== 'clip');
  const avatar = role === 'clip' ? undefined : (pickAvatar(models) ?? unlessClip);
  if (avatar) await open(avatar, avatar.name, () => app.openAvatar(models.get(avatar)!));
  for (const [file, model] of models) {
    if (file === avatar) continue;
    await open(file, `${counted(model.clips.length, 'clip')} of ${file.name}`, () => {
      if (avatar && model.clips.length === 0) throw new Error('it has no clips, and one avatar is open at a time');
      return [...model.warnings, ...app.openClips(model)];
    });
  }
  for (const file of setups) await open(file, file.name, () => openSetup(app, file));
  return outcome;
}
