// What all the controls share: the stage, the open avatar, and the clips that it may play.

import { builtInDance, type Clip } from 'tassel';
import { type ClipGroup, liveliestFirst } from './clips.js';
import { Editor } from './editor.js';
import { causeOf } from './errors.js';
import type { Model } from './files/model.js';
import { Exhibit, type ViewOptions } from './view/exhibit.js';
import type { Stage } from './view/stage.js';

export class App {
  readonly options: ViewOptions = { isPaused: false, showsColliders: false, wind: 0 };
  readonly #dance: Clip = { ...builtInDance(), name: 'Built-in dance' };
  readonly #listeners: (() => void)[] = [];
  /** Clips that were opened on their own. They outlast the avatar. */
  #opened: readonly ClipGroup[] = [];
  #exhibit: Exhibit;

  constructor(
    readonly stage: Stage,
    first: Model,
  ) {
    this.#exhibit = this.#present(first);
    this.editor.play(this.#dance);
  }

  get exhibit(): Exhibit {
    return this.#exhibit;
  }

  get editor(): Editor {
    return this.#exhibit.editor;
  }

  get clipGroups(): ClipGroup[] {
    const { model, description } = this.editor;
    const isHumanoid = description.humanoid.hips !== undefined;
    const groups = [{ title: 'tassel', clips: isHumanoid ? [this.#dance] : [] }, model, ...this.#opened];
    return groups.filter(({ clips }) => clips.length > 0);
  }

  /** Calls `listener` now, and after each change of the avatar, its tuning, its clip or what is chosen. */
  watch(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  /** Puts a model in the place of the open one, and returns its warnings. If this throws, the old one stays. */
  openAvatar(model: Model): string[] {
    const old = this.#exhibit;
    const lastClip = old.editor.simulation.clip;
    this.#exhibit = this.#present(model);
    old.dispose();

    const kept = this.#opened.flatMap(({ clips }) => clips).filter((clip) => clip === lastClip);
    const dance = model.description.humanoid.hips === undefined ? [] : [this.#dance];
    const own = liveliestFirst(model.clips).slice(0, 1);
    const warnings = [...model.warnings, ...this.editor.simulation.avatar.rig.warnings];
    for (const clip of [...kept, ...own, ...dance]) {
      try {
        return [...warnings, ...this.editor.play(clip)];
      } catch (error) {
        warnings.push(`A clip does not fit this avatar, and is not played: ${causeOf(error)}`);
      }
    }
    this.#changed();
    return warnings;
  }

  /** Plays one of a file's clips and offers the others. If it does not fit the avatar this throws, and adds none. */
  openClips({ title, clips }: ClipGroup): readonly string[] {
    const [first] = liveliestFirst(clips);
    if (!first) throw new Error('it has no clips');
    let warnings: readonly string[];
    try {
      warnings = this.editor.play(first);
    } catch (cause) {
      throw new Error(`its clips do not fit this avatar: ${causeOf(cause)}`, { cause });
    }
    this.#opened = [...this.#opened.filter((group) => group.title !== title), { title, clips }];
    this.#changed();
    return warnings;
  }

  #present(model: Model): Exhibit {
    const exhibit = new Exhibit(new Editor(model), this.stage, this.options);
    exhibit.editor.onChange = () => this.#changed();
    this.stage.present(exhibit);
    return exhibit;
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
    this.stage.requestFrame();
  }
}
