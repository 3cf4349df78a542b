// The visitor's hold on a bone, by the pointer, the keys or the Tug button.

import type { Grab } from 'tassel';
import { Vector3 } from 'three';
import type { Editor } from '../editor.js';
import type { Bone } from '../simulation.js';
import { isSamePart } from '../tuning/parts.js';

/** Near a bone's tail, yet plainly not on the next bone. */
const HOLD_AT = 0.9;
const TUG_SECONDS = 0.45;
/** How long a paused avatar's chains go on after they were let go. */
const AFTERMATH_SECONDS = 2.5;

export class Hand {
  #hold: { readonly grab: Grab; readonly start: Vector3 } | undefined;
  #tug: { readonly offset: Vector3; seconds: number } | undefined;
  #aftermath = 0;

  constructor(private readonly editor: Editor) {}

  get isHolding(): boolean {
    return this.#hold?.grab.isHeld ?? false;
  }

  /** Whether chains must move for its sake, even in a pause. */
  get isAtWork(): boolean {
    return this.isHolding || this.#aftermath > 0;
  }

  /** The bones of the chosen chain, from its root. */
  get chosenBones(): Bone[] {
    return this.editor.simulation.bones.filter(({ chain }) => isSamePart(chain, this.editor.chosen));
  }

  take(bone: Bone): void {
    this.release();
    const [head, tail] = this.editor.body.segmentOf(bone);
    const start = head.lerp(tail, HOLD_AT);
    const grab = this.editor.simulation.grab(bone, start.toArray());
    if (grab) this.#hold = { grab, start };
    this.editor.choose(bone.chain);
  }

  /** Moves the hold to so far from where it began. */
  pull(offset: Vector3): void {
    if (this.isHolding) this.#hold!.grab.move(...this.#hold!.start.clone().add(offset).toArray());
  }

  /** Draws the chosen chain's tip aside, as seen from `eye`, and lets go. */
  tug(eye: Vector3): void {
    const bones = this.chosenBones;
    if (bones.length === 0) return;
    const [root] = this.editor.body.segmentOf(bones[0]!);
    const [, tip] = this.editor.body.segmentOf(bones.at(-1)!);
    const along = tip.sub(root);
    const aside = new Vector3().crossVectors(along, eye.clone().sub(root)).setLength(along.length());
    // Away from the body, which would be in the way.
    if (aside.dot(root.sub(this.editor.body.bounds.getCenter(new Vector3()))) < 0) aside.negate();
    this.take(bones.at(-1)!);
    this.#tug = { offset: aside.addScaledVector(along, -0.6), seconds: 0 };
  }

  release(): void {
    if (this.isHolding) {
      this.#hold!.grab.release();
      this.#aftermath = AFTERMATH_SECONDS;
    }
    this.#hold = this.#tug = undefined;
  }

  step(seconds: number): void {
    this.#aftermath -= seconds;
    if (!this.#tug) return;
    this.#tug.seconds += seconds;
    const progress = Math.min((1.5 * this.#tug.seconds) / TUG_SECONDS, 1);
    this.pull(this.#tug.offset.clone().multiplyScalar(progress));
    if (this.#tug.seconds > TUG_SECONDS) this.release();
  }
}
