// What the keys do while the view has the focus.

import { Spherical, Vector3 } from 'three';
import { Exhibit } from './exhibit.js';
import type { Stage } from './stage.js';

const ARROWS: Partial<Record<string, Vector3>> = {
  ArrowLeft: new Vector3(-1, 0, 0),
  ArrowRight: new Vector3(1, 0, 0),
  ArrowUp: new Vector3(0, 1, 0),
  ArrowDown: new Vector3(0, -1, 0),
};
const STEPS: typeof ARROWS = {
  KeyW: ARROWS.ArrowUp,
  KeyA: ARROWS.ArrowLeft,
  KeyS: ARROWS.ArrowDown,
  KeyD: ARROWS.ArrowRight,
};
const ZOOMS: Partial<Record<string, number>> = { '+': 1 / 1.15, '=': 1 / 1.15, '-': 1.15 };
/** For each press: in radians, and as a share of the model's size. */
const TURN = 0.15;
const NUDGE = 0.03;

export function listenToKeys(stage: Stage, togglePause: () => void): void {
  const { canvas, camera, controls } = stage;
  const pulled = new Vector3();
  const exhibit = (): Exhibit | undefined => (stage.subject instanceof Exhibit ? stage.subject : undefined);

  const orbit = ({ x, y }: Vector3, zoom: number): void => {
    const place = new Spherical().setFromVector3(camera.position.clone().sub(controls.target));
    place.set(place.radius * zoom, place.phi - TURN * y, place.theta + TURN * x).makeSafe();
    camera.position.setFromSpherical(place).add(controls.target);
    controls.dispatchEvent({ type: 'start' });
  };
  const pan = (arrow: Vector3): void => {
    const offset = arrow
      .clone()
      .applyQuaternion(camera.quaternion)
      .multiplyScalar(controls.getDistance() / 80);
    camera.position.add(offset);
    controls.target.add(offset);
    controls.dispatchEvent({ type: 'start' });
  };
  const pull = (arrow: Vector3): void => {
    const shown = exhibit();
    const tip = shown?.hand.chosenBones.at(-1);
    if (!shown || !tip) return;
    if (!shown.hand.isHolding) {
      shown.hand.take(tip);
      pulled.setScalar(0);
    }
    shown.hand.pull(
      pulled.addScaledVector(arrow.clone().applyQuaternion(camera.quaternion), NUDGE * shown.editor.body.size),
    );
  };

  canvas.addEventListener('keydown', (event) => {
    // Those are the browser's.
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const zoom = ZOOMS[event.key];
    const step = STEPS[event.code];
    if (arrow && event.shiftKey) pull(arrow);
    else if (arrow) orbit(arrow, 1);
    else if (zoom) orbit(new Vector3(), zoom);
    else if (step) pan(step);
    else if (event.key === ' ') togglePause();
    else if (event.key === 'Home') stage.reframe();
    else if (event.key === 'Escape') exhibit()?.editor.choose(undefined);
    else return;
    event.preventDefault();
    controls.update();
    stage.requestFrame();
  });
  canvas.addEventListener('keyup', (event) => {
    if (event.key === 'Shift') exhibit()?.hand.release();
  });
  canvas.addEventListener('blur', () => exhibit()?.hand.release());
}
