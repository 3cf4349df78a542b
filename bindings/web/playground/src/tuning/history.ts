/** The states that undo and redo go through. They are never changed in place, so they share what is alike. */
export class History<State> {
  readonly #states: State[];
  #position = 0;
  #isDragging = false;

  constructor(first: State) {
    this.#states = [first];
  }

  get current(): State {
    return this.#states[this.#position]!;
  }

  get canUndo(): boolean {
    return this.#position > 0;
  }

  get canRedo(): boolean {
    return this.#position < this.#states.length - 1;
  }

  /** All states of one drag, up to its final one, make a single step. */
  push(state: State, final: boolean): void {
    if (!this.#isDragging) this.#position++;
    this.#states.splice(this.#position, Infinity, state);
    this.#isDragging = !final;
  }

  undo(): void {
    this.#isDragging = false;
    if (this.canUndo) this.#position--;
  }

  redo(): void {
    this.#isDragging = false;
    if (this.canRedo) this.#position++;
  }
}
