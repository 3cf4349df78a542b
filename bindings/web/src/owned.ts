// Something in the module's memory that one object owns. wasm-bindgen frees it too once that object is collected.

export class Owned<Core extends { free(): void }> {
  #core: Core | undefined;

  constructor(
    private readonly kind: string,
    core: Core,
  ) {
    this.#core = core;
  }

  get core(): Core {
    if (this.#core === undefined) throw new Error(`the ${this.kind} has been disposed of`);
    return this.#core;
  }

  get isDisposed(): boolean {
    return this.#core === undefined;
  }

  dispose(): void {
    this.#core?.free();
    this.#core = undefined;
  }
}
