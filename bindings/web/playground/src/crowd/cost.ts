/** Even, so that each side goes first as often as the other. */
const FRAMES_IN_BLOCK = 10;
const BLOCKS_KEPT = 11;

/**
 * What a frame has cost lately: the median of the means of blocks of frames.
 *
 * The means see through a coarse clock, and count the frames with a tick and those without alike. The median leaves out
 * the pauses that were not this work's doing.
 */
export class RecentCost {
  readonly #means: number[] = [];
  #sum = 0;
  #frames = 0;

  add(milliseconds: number): void {
    this.#sum += milliseconds;
    this.#frames++;
    if (this.#frames < FRAMES_IN_BLOCK) return;
    this.#means.push(this.#sum / this.#frames);
    if (this.#means.length > BLOCKS_KEPT) this.#means.shift();
    this.#sum = 0;
    this.#frames = 0;
  }

  /** Until a block is full it is the mean so far, and before any frame 0. */
  get milliseconds(): number {
    if (this.#means.length === 0) return this.#sum / Math.max(this.#frames, 1);
    const sorted = this.#means.toSorted((a, b) => a - b);
    return sorted[Math.floor((sorted.length - 1) / 2)]!;
  }
}
