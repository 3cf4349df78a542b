// Slow work that the visitor has asked for, done in the order of asking.

import { causeIn } from '../errors.js';
import { byId } from './dom.js';
import { keepUnread, showError, showProgress } from './messages.js';

const panel = byId('panel', HTMLElement);
let queue = Promise.resolve();
let waiting = 0;

/** Says `doing` until `task` says something else. If it fails, the message names `file`. */
export function runTask(doing: string, file: string, task: () => Promise<void>): void {
  const isBehindAnother = waiting++ > 0;
  panel.ariaBusy = 'true';
  queue = queue.then(async () => {
    keepUnread(isBehindAnother);
    showProgress(doing);
    try {
      await task();
    } catch (error) {
      showError(causeIn(file, error));
    }
    keepUnread(false);
    panel.ariaBusy = `${--waiting > 0}`;
  });
}

/** Does something at once, and shows why if it is refused. */
export function attempt(action: () => void): void {
  try {
    action();
  } catch (error) {
    showError(error);
  }
}
