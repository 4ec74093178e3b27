// A short message over the picture. A new one replaces the last.
import { iconButton, part } from './controls.ts';
import { el } from './dom.ts';
import { messageOf } from './errors.ts';

// Milliseconds.
const LIFE = 6000;
const LIFE_WITH_ACTION = 20_000;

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

export function notify(text: string, action?: { label: string; run: () => void }): void {
  const notice = show(
    'notice glass',
    text,
    action && el('button', { onclick: action.run }, action.label),
  );
  setTimeout(() => notice.remove(), action ? LIFE_WITH_ACTION : LIFE);
}

/** An error stays until it is dismissed. */
export function notifyError(error: unknown): void {
  show('notice glass error', messageOf(error));
}

export function clearNotices(): void {
  region.replaceChildren();
}
