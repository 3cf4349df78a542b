// The toolbar below the avatar, and the pointer and keys on the view itself.

import type { App } from '../app.js';
import { listenToKeys } from '../view/keys.js';
import { listenToPointer } from '../view/pointer.js';
import { button, byId, fillTrack } from './dom.js';

export function connectViewControls(app: App): void {
  const { stage, options } = app;
  const toggle = (id: string, key: 'isPaused' | 'showsColliders'): HTMLButtonElement => {
    const control = button(id, () => {
      options[key] = !options[key];
      control.ariaPressed = `${options[key]}`;
      stage.requestFrame();
    });
    return control;
  };
  const pause = toggle('pause', 'isPaused');
  toggle('colliders', 'showsColliders');
  button('reframe', () => stage.reframe());

  const wind = byId('wind', HTMLInputElement);
  wind.addEventListener('input', () => {
    options.wind = wind.valueAsNumber;
    app.exhibit.applyWind();
    fillTrack(wind);
    stage.requestFrame();
  });

  listenToPointer(stage);
  listenToKeys(stage, () => pause.click());
}
