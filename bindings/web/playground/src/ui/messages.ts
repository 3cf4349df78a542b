// The messages that float over the view. Screen readers speak them as they come.

import { causeOf } from '../errors.js';
import { byId, counted, element } from './dom.js';

const alerts = byId('alerts', HTMLElement);
const notices = byId('notices', HTMLElement);

/** A list below a message. */
export interface Details {
  readonly lines: readonly string[];
  /** What one line is, such as a warning. */
  readonly noun: string;
  readonly open?: boolean;
}

let keepsUnread = false;

/** While this is on, errors and lists stay beside the next message, which comes too soon for them to have been read. */
export function keepUnread(keeps: boolean): void {
  keepsUnread = keeps;
}

export function clearMessage(): void {
  alerts.replaceChildren();
  notices.replaceChildren();
}

function list({ lines, noun, open = false }: Details): HTMLElement {
  const items = element('ul');
  for (const line of lines) items.append(element('li', {}, line));
  return element('details', { open }, element('summary', {}, counted(lines.length, noun)), items);
}

function show(region: HTMLElement, className: string, text: string, details: Details[]): void {
  const dismiss = element('button', { className: 'icon', ariaLabel: 'Dismiss', onclick: () => message.remove() }, '✕');
  const lists = details.filter(({ lines }) => lines.length > 0).map(list);
  const message = element('div', { className }, element('div', {}, element('p', {}, text), ...lists), dismiss);
  if (keepsUnread) for (const old of notices.querySelectorAll('.message:not(:has(details))')) old.remove();
  else clearMessage();
  region.append(message);
}

export function showProgress(text: string): void {
  show(notices, 'message', text, []);
}

/** One without details leaves by itself. */
export function showNotice(text: string, ...details: Details[]): void {
  show(notices, details.some(({ lines }) => lines.length > 0) ? 'message' : 'message passing', text, details);
}

export function showError(error: unknown, ...details: Details[]): void {
  show(alerts, 'message error', causeOf(error), details);
}

export function warnings(lines: readonly string[], open = false): Details {
  return { lines, noun: 'warning', open };
}
