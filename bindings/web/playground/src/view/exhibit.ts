// One open avatar on the stage, from frame to frame.

import { Group, MathUtils, Vector3 } from 'three';
import type { Editor } from '../editor.js';
import { Hand } from './hand.js';
import { Marks } from './marks.js';
import type { Stage, Subject } from './stage.js';

/** Where the wind blows to, for a model that faces +Z: across it and into its face. */
const DOWNWIND = new Vector3(-0.8, 0, -0.6);
/** How far the hips may go before the camera follows, as a share of the model's size. */
const LEASH = 0.3;

export interface ViewOptions {
  isPaused: boolean;
  showsColliders: boolean;
  wind: number;
}

export class Exhibit implements Subject {
  readonly object = new Group();
  readonly hand: Hand;
  readonly marks: Marks;
  readonly isCrowd = false;

  constructor(
    readonly editor: Editor,
    private readonly stage: Stage,
    private readonly options: Readonly<ViewOptions>,
  ) {
    this.hand = new Hand(editor);
    this.marks = new Marks(editor);
    this.object.add(editor.body.object, this.marks);
    this.applyWind();
  }

  get bounds(): Subject['bounds'] {
    return this.editor.body.bounds;
  }

  get facing(): number {
    return this.editor.body.facing;
  }

  applyWind(): void {
    const wind = DOWNWIND.clone().applyAxisAngle(Group.DEFAULT_UP, this.facing).multiplyScalar(this.options.wind);
    this.editor.simulation.setWind(wind.toArray());
  }

  advance(seconds: number): boolean {
    const { simulation, body } = this.editor;
    const { isPaused, showsColliders } = this.options;
    const elapsed = isPaused && !this.hand.isAtWork ? 0 : seconds;
    this.hand.step(elapsed);
    simulation.step(elapsed, isPaused);
    body.show(simulation.pose, simulation.bones, elapsed);
    this.#followHips();

    const { camera, canvas, controls } = this.stage;
    const viewHeight = 2 * controls.getDistance() * Math.tan(MathUtils.degToRad(camera.fov / 2));
    this.marks.show(showsColliders, viewHeight / Math.max(canvas.clientHeight, 500));
    return this.hand.isAtWork || (!isPaused && simulation.isMoving);
  }

  dispose(): void {
    this.object.removeFromParent();
    this.marks.dispose();
    this.editor.dispose();
  }

  #followHips(): void {
    const { body, description } = this.editor;
    if (description.humanoid.hips === undefined) return;
    const away = body.positionOf(description.humanoid.hips).sub(this.bounds.getCenter(new Vector3())).setY(0);
    const excess = away.length() - LEASH * body.size;
    if (excess > 0) this.stage.follow(away.setLength(excess));
  }
}
