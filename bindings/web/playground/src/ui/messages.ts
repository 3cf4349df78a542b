// The one message that floats over the view. Screen readers speak it as it comes.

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
  const dismiss = element('button', { className: 'icon', ariaLabel: 'Dismiss', onclick: clearMessage }, '✕');
  const lists = details.filter(({ lines }) => lines.length > 0).map(list);
  clearMessage();
  region.append(element('div', { className }, element('div', {}, element('p', {}, text), ...lists), dismiss));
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
