// A short message over the picture. A new one replaces the last.
import { iconButton, part } from './controls.ts';
import { el } from './dom.ts';
import { messageOf } from './errors.ts';

const LIFE = 6000; // milliseconds

const region = el('div', { class: 'notices', role: 'status' });
part('#viewport').append(region);

function show(className: string, text: string, button?: HTMLElement): HTMLElement {
  const dismiss = iconButton('close', 'Dismiss', () => notice.remove());
  const notice: HTMLElement = el(
    'div',
    { class: className },
    el('span', {}, text),
    button,
    dismiss,
  );
  region.replaceChildren(notice);
  return notice;
}

/** A notice with an action stays until it is used or dismissed. */
export function notify(text: string, action?: { label: string; run: () => void }): void {
  const notice = show(
    'notice glass',
    text,
    action && el('button', { onclick: action.run }, action.label),
  );
  if (!action) setTimeout(() => notice.remove(), LIFE);
}

export function notifyError(error: unknown): void {
  show('notice glass error', messageOf(error));
}

export function clearNotices(): void {
  region.replaceChildren();
}
