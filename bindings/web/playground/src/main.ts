// Starts the page, with the built-in avatar dancing.

import { init } from 'tassel';
import { App } from './app.js';
import { builtInModel } from './files/model.js';
import { connectAvatarControls } from './ui/avatar-controls.js';
import { CrowdControls } from './ui/crowd-controls.js';
import { byId } from './ui/dom.js';
import { connectFileControls } from './ui/file-controls.js';
import { Inspector } from './ui/inspector.js';
import { showError } from './ui/messages.js';
import { connectPartList } from './ui/part-list.js';
import { connectTabs } from './ui/tabs.js';
import { connectTuningControls } from './ui/tuning-controls.js';
import { connectViewControls } from './ui/view-controls.js';
import { Stage } from './view/stage.js';

async function start(): Promise<void> {
  const stage = new Stage(byId('view', HTMLCanvasElement));
  await init();
  const app = new App(stage, await builtInModel());

  connectAvatarControls(app);
  connectFileControls(app);
  connectViewControls(app);
  connectTuningControls(app);
  connectPartList(app);
  const inspector = new Inspector(app);
  app.watch(() => inspector.show());
  const crowd = new CrowdControls(app);
  connectTabs(['tune-tab', 'crowd-tab'], (id) => {
    document.body.classList.toggle('crowded', id === 'crowd-tab');
    crowd.setOpen(id === 'crowd-tab');
  });
  for (const id of ['panel', 'toolbar']) byId(id, HTMLElement).inert = false;
}

addEventListener('error', (event) => showError(event.message));
start().catch((error: unknown) => {
  byId('avatar-name', HTMLElement).textContent = 'The page could not start';
  showError(error);
});
