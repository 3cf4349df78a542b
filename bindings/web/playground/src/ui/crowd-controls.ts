// The Crowd tab: copies of the open avatar, and what they cost in tassel and in three-vrm.

import type { Clip } from 'tassel';
import type { App } from '../app.js';
import type { Crowd } from '../crowd/index.js';
import { causeIn } from '../errors.js';
import { callParsers } from '../files/parsers.js';
import type { Tuning } from '../tuning/tuning.js';
import { byId, counted } from './dom.js';
import { showError } from './messages.js';
import { numberRow } from './rows.js';

const FIRST_SIZE = 16;
/** Seconds between readings, which could not be read if each frame had one. */
const READING_PERIOD = 0.4;
/** In a longer frame tassel would run several ticks to three-vrm's one step, and the two would not do the same work. */
const LONGEST_STEP = 1 / 60;

/** The open avatar as a VRM that three-vrm can play. */
interface Source {
  readonly tuning: Tuning;
  readonly clip: Clip | undefined;
  readonly vrm: Promise<{ bytes: Uint8Array }>;
}

function showCosts(costs: Crowd['costs'] | undefined, verdict: string): void {
  const longest = costs ? Math.max(costs.tassel, costs.threeVrm) : 0;
  for (const [id, cost] of [
    ['tassel', costs?.tassel],
    ['three-vrm', costs?.threeVrm],
  ] as const) {
    byId(`${id}-cost`, HTMLElement).textContent = cost?.toFixed(cost < 10 ? 2 : 1) ?? '–';
    byId(`${id}-gauge`, HTMLElement).style.setProperty('--filled', `${cost ? (100 * cost) / longest : 0}%`);
  }
  byId('crowd-verdict', HTMLElement).textContent = verdict;
}

function verdictOn({ costs, joints }: Crowd): string {
  if (joints === 0) return 'Nothing on this avatar swings, so there is nothing to time.';
  if (costs.tassel === 0 || costs.threeVrm === 0) return 'Too quick for this browser’s clock: try a larger crowd.';
  return `On ${counted(joints, 'joint')} a side, tassel is ${(costs.threeVrm / costs.tassel).toFixed(1)} times as fast.`;
}

export class CrowdControls {
  #isOpen = false;
  #size = FIRST_SIZE;
  #source: Source | undefined;
  #crowd: Crowd | undefined;
  #making: AbortController | undefined;

  constructor(private readonly app: App) {
    const row = numberRow({ label: 'Avatars a side', range: [1, 100], step: 1 }, (value, final) => {
      row.show(Math.round(value));
      if (!final || Math.round(value) === this.#size) return;
      this.#size = Math.round(value);
      void this.#make();
    });
    row.show(this.#size);
    byId('crowd-size', HTMLElement).append(row.element);
    app.watch(() => {
      if (this.#isOpen && !this.#isCurrent()) void this.#make();
    });
  }

  setOpen(isOpen: boolean): void {
    if (isOpen === this.#isOpen) return;
    this.#isOpen = isOpen;
    if (isOpen) void this.#make();
    else this.#clear();
  }

  #isCurrent(): boolean {
    const { tuning, simulation } = this.app.editor;
    return this.#source?.tuning === tuning && this.#source.clip === simulation.clip;
  }

  #clear(): void {
    const { stage, exhibit } = this.app;
    this.#making?.abort();
    if (stage.subject !== exhibit) stage.present(exhibit);
    this.#crowd?.dispose();
    this.#crowd = undefined;
  }

  async #make(): Promise<void> {
    this.#making?.abort();
    const { signal } = (this.#making = new AbortController());
    const { model, tuning, simulation } = this.app.editor;
    if (!this.#isCurrent()) {
      const { clip } = simulation;
      this.#source = {
        tuning,
        clip,
        vrm: callParsers('exportVrm', model.bytes, model.fileName, tuning.description, { clip: clip ?? null }),
      };
    }
    const report = (share: number): void => {
      if (!signal.aborted) showCosts(undefined, `Making the crowd… ${Math.round(100 * share)}%`);
    };
    report(0);
    try {
      const [{ Crowd }, { bytes }] = await Promise.all([import('../crowd/index.js'), this.#source!.vrm]);
      this.#present(await Crowd.create(bytes, this.#size, report, signal));
    } catch (error) {
      if (signal.aborted) return;
      this.#clear();
      showCosts(undefined, '');
      showError(`No crowd could be made. ${causeIn(model.fileName, model.meshes.fault ?? error)}`);
    }
  }

  #present(crowd: Crowd): void {
    const { stage, options } = this.app;
    let sinceReading = 0;
    const advance = (seconds: number): boolean => {
      if (options.isPaused) return false;
      crowd.update(Math.min(seconds, LONGEST_STEP));
      sinceReading += seconds;
      if (sinceReading > READING_PERIOD && !this.#making) {
        sinceReading = 0;
        showCosts(crowd.costs, verdictOn(crowd));
      }
      return true;
    };
    stage.present({ object: crowd.object, bounds: crowd.bounds, facing: 0, isCrowd: true, advance });
    this.#crowd?.dispose();
    this.#crowd = crowd;
    this.#making = undefined;
    showCosts(undefined, options.isPaused ? 'Nothing is timed in a pause.' : 'Measuring…');
  }
}
