// Loads one of the package's WebAssembly modules.

/** Where a module comes from, if not from beside the package's own files: its address, its bytes, or itself. */
export type WasmSource = string | URL | Response | Promise<Response> | BufferSource | WebAssembly.Module;

interface NodeGlobals {
  process?: { getBuiltinModule?: (name: 'node:fs/promises') => { readFile: (url: URL) => Promise<BufferSource> } };
}

// Node.js cannot fetch a file. Bundlers do not follow `getBuiltinModule`, as they would an import.
async function fetchable(source: WasmSource): Promise<WasmSource> {
  const files = (globalThis as NodeGlobals).process?.getBuiltinModule?.('node:fs/promises');
  return files && source instanceof URL && source.protocol === 'file:' ? files.readFile(source) : source;
}

export class WasmModule<Exports> {
  #loading: Promise<void> | undefined;
  #exports: Exports | undefined;

  /** `entry` is what users import its `init` from. */
  constructor(
    private readonly entry: string,
    private readonly instantiate: (options: { module_or_path: WasmSource }) => Promise<Exports>,
    private readonly ownSource: () => URL,
  ) {}

  /** Loads it once, however often it is called. After a failure it may be called again. */
  load(source?: WasmSource): Promise<void> {
    this.#loading ??= this.#load(source ?? this.ownSource()).catch((cause: unknown) => {
      this.#loading = undefined;
      throw new Error(`${this.entry}: its WebAssembly module did not load: ${String(cause)}`, { cause });
    });
    return this.#loading;
  }

  get exports(): Exports {
    if (this.#exports === undefined) throw new Error(`${this.entry}: call \`await init()\` first`);
    return this.#exports;
  }

  async #load(source: WasmSource): Promise<void> {
    this.#exports = await this.instantiate({ module_or_path: await fetchable(source) });
  }
}
