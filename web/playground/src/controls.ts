// The buttons that the playground's bars and dialogs share.
import { el } from './dom.ts';
import { icon, type IconName } from './icons.ts';

export function iconButton(name: IconName, label: string, onclick: () => void): HTMLButtonElement {
  const props = { class: 'quiet square', title: label, ariaLabel: label, onclick };
  return el('button', { type: 'button', ...props }, icon(name));
}

/** In the top bar of a narrow window, only the icon shows. */
export function labelledButton(
  name: IconName,
  label: string,
  onclick: () => void,
  className = '',
): HTMLButtonElement {
  const props = { class: className, ariaLabel: label, onclick };
  return el('button', { type: 'button', ...props }, icon(name), el('span', {}, label));
}

/** Leaves the page alone if nothing has changed, since most text is set on every frame. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element: HTMLElement, name: string, value: string | boolean): void {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

export function part(selector: string): HTMLElement {
  const element = document.querySelector<HTMLElement>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}
