// The entry `tassel/files`: the parsers and writers, in a module of their own.
import { asBytes } from '../arguments.js';
import instantiate, * as bindings from '../generated/files.js';
import type { DescriptionInput } from '../types/input.js';
import type { Settings } from '../types/settings.js';
import { WasmModule, type WasmSource } from '../wasm.js';
import type { Asset, Exported, ExportOptions, FileBytes, LoadOptions, Reasons, Setup, Suggestion } from './types.js';

export type * from './types.js';

const filesModule = new WasmModule(
  'tassel/files',
  instantiate,
  () => new URL('../generated/files_bg.wasm', import.meta.url),
);

function files(): typeof bindings {
  // eslint-disable-next-line @typescript-eslint/no-unused-expressions -- It throws before `init`.
  filesModule.exports;
  return bindings;
}

/** Loads the parsers. Wait for it before any other call. It does not load the solver. */
export function init(source?: WasmSource): Promise<void> {
  return filesModule.load(source);
}

/** Reads a glTF, GLB, VRM or VRMA, without the files that it links. `name` stands for it in messages. */
export function load(bytes: FileBytes, name: string, options: LoadOptions = {}): Asset {
  return files().load(asBytes('bytes', bytes), name, options) as Asset;
}

/** Applies the text of a setup file to a description, and to settings. */
export function parseSetup(
  text: string,
  description: DescriptionInput,
  name = 'setup.toml',
  settings: Partial<Settings> = {},
): Setup {
  // TOML refuses a lone carriage return, which the command line takes as the end of a line.
  const lines = typeof text === 'string' ? text.replace(/\r\n?/g, '\n') : text;
  return files().parseSetup(lines, description, name, settings) as Setup;
}

/** A description's colliders, chains and sheets as a setup file that gives the same motion, to the bit. */
export function printSetup(description: DescriptionInput, reasons: Partial<Reasons> = {}): string {
  return files().printSetup(description, reasons);
}

/** Proposes the chains, colliders and sheets that a model lacks. `description` defaults to the file's own. */
export function suggest(bytes: FileBytes, name: string, description?: DescriptionInput): Suggestion {
  return files().suggest(asBytes('bytes', bytes), name, description) as Suggestion;
}

/** The file as a VRM 1.0 with these dynamics. Fitting springs to PhysBones can take seconds, so use a worker. */
export function exportVrm(
  bytes: FileBytes,
  name: string,
  description: DescriptionInput,
  options: ExportOptions = {},
): Exported {
  return files().exportVrm(asBytes('bytes', bytes), name, description, options) as Exported;
}
