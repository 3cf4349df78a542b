// The avatar that is open: its tuning, with the way back, and what is chosen of it.

import type { Clip, Description } from 'tassel';
import type { Model } from './files/model.js';
import { Simulation } from './simulation.js';
import { History } from './tuning/history.js';
import type { PartId, PartList } from './tuning/parts.js';
import type { Tapers } from './tuning/spring-fields.js';
import { type Tuning, tuningOf } from './tuning/tuning.js';
import { Body } from './view/body.js';

export type Part<List extends PartList> = Description[List][number];

export class Editor {
  readonly body: Body;
  readonly simulation: Simulation;
  readonly history: History<Tuning>;
  readonly tapers: Tapers = new Map();
  onChange: () => void = () => undefined;
  /** What the page chose by itself is not marked in the view until the visitor turns to it. */
  marksChosen = false;
  #chosen: PartId | undefined;

  constructor(readonly model: Model) {
    this.history = new History(tuningOf(model.description));
    this.simulation = new Simulation(this.tuning);
    this.body = new Body(model, this.simulation.bones);
    this.chooseLongestChain();
  }

  get tuning(): Tuning {
    return this.history.current;
  }

  get description(): Description {
    return this.tuning.description;
  }

  get chosen(): PartId | undefined {
    return this.#chosen;
  }

  choose(part: PartId | undefined): void {
    this.#chosen = part;
    this.marksChosen = true;
    this.onChange();
  }

  chooseLongestChain(): void {
    const lengths = new Map<string, number>();
    let longest = 0;
    for (const { chain, tail } of this.simulation.bones) {
      const key = `${chain.list} ${chain.index}`;
      const length = (lengths.get(key) ?? 0) + Math.hypot(...tail);
      lengths.set(key, length);
      if (length > longest) this.#chosen = chain;
      longest = Math.max(longest, length);
    }
    this.onChange();
  }

  play(clip: Clip | undefined): readonly string[] {
    try {
      return this.simulation.play(clip);
    } finally {
      this.onChange();
    }
  }

  /** A step that undo takes back. A tuning that tassel refuses throws, and is no step. */
  retune(tuning: Tuning, final = true): void {
    try {
      this.simulation.retune(tuning);
      this.history.push(tuning, final);
    } finally {
      this.#changed();
    }
  }

  /** Changes numbers of some entries of one list. */
  edit<List extends PartList>(
    list: List,
    indices: readonly number[],
    change: (part: Part<List>) => Part<List>,
    final: boolean,
  ): void {
    const parts: Part<List>[] = [...this.description[list]];
    for (const index of indices) parts[index] = change(parts[index]!);
    this.retune({ ...this.tuning, description: { ...this.description, [list]: parts } }, final);
  }

  /** Undoes or redoes a step, if there is one. */
  travel(way: 'undo' | 'redo'): void {
    this.history[way]();
    try {
      this.simulation.retune(this.tuning);
    } catch (error) {
      // The clip that plays may need a bone map that the other tuning lacks.
      this.history[way === 'undo' ? 'redo' : 'undo']();
      throw error;
    }
    this.#changed();
  }

  dispose(): void {
    this.simulation.dispose();
    this.body.dispose();
  }

  #changed(): void {
    if (this.#chosen && this.#chosen.index >= this.description[this.#chosen.list].length) this.#chosen = undefined;
    this.onChange();
  }
}
