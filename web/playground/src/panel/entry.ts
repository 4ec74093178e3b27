// Boxes to type in: a line, a number that can also be dragged, and code.
import { highlightCode } from '@lezer/highlight';
import { el } from '../dom.ts';
import { glslLanguage } from '../editor/glsl.ts';
import { highlighter } from '../editor/language.ts';
import type { Field } from '../scene/fields.ts';
import { parseValue } from '../scene/tree.ts';
import { flowText, type Value } from '../scene/value.ts';
import { nudge } from './numbers.ts';
import { drag, live, type Binding, type Part } from './parts.ts';

const TYPING_PAUSE = 500; // milliseconds

type Box = HTMLInputElement | HTMLTextAreaElement;

/** Turns typed text into a value, or into an Error that says why it is none. */
type Reader = (text: string) => Value | Error;

/** A number, a list or a map as YAML has it, and anything else as an expression. */
export function readValue(typed: string): Value | Error {
  const text = typed.trim();
  if (text === '') return new Error('Type a value, or press Escape to keep the old one.');

  // GLSL would take "0,5" for an expression whose value is 5.
  if (/^[-+]?[\d.]*(,[\d.]+)+$/.test(text))
    return new Error('Write a number with a point and no commas, or a list in [brackets].');

  const value = parseValue(text);
  if (/^[[{"]/.test(text))
    return value ?? new Error('This is not valid YAML. Is a bracket left open?');
  return typeof value === 'number' || typeof value === 'boolean' ? value : text;
}

function textOf(value: Value | undefined): string {
  return typeof value === 'string' ? value : value === undefined ? '' : flowText(value);
}

/** The text is written to the scene on Enter or on leaving, and Escape takes it back. */
function connect(box: Box, binding: Binding, read: Reader, redraw?: () => void): Part {
  function show(): void {
    const text = textOf(binding.get());
    if (box.dataset.typing === undefined && box.value !== text) box.value = text;
    redraw?.();
  }

  function finish(isKept: boolean): void {
    const value = isKept && box.dataset.typing !== undefined ? read(box.value) : undefined;
    box.setCustomValidity(value instanceof Error ? value.message : '');
    if (value instanceof Error) {
      if (document.activeElement === box) box.reportValidity();
      return;
    }

    delete box.dataset.typing;
    if (value !== undefined) binding.set(value);
    show();
  }

  Object.assign(box, { ariaLabel: binding.label, spellcheck: false, autocapitalize: 'off' });
  box.autocomplete = 'off';
  box.onblur = () => finish(true);
  box.oninput = () => {
    box.dataset.typing = '';
    box.setCustomValidity('');
    redraw?.();
  };
  box.onkeydown = (event) => {
    const isDone = event.key === 'Enter' && !event.isComposing;
    if (!isDone && (event.key !== 'Escape' || box.dataset.typing === undefined)) return;

    event.preventDefault();
    event.stopPropagation();
    finish(isDone);
  };
  return live(box, show);
}

export function textBox(binding: Binding, read: Reader = (text) => text): Part {
  return connect(el('input', { class: 'box' }), binding, read);
}

/** Dragging sideways changes the number, as do the up and down keys. Shift takes larger steps. */
export function numberBox(field: Field, binding: Binding, start = 0, scale?: () => number): Part {
  const box = el('input', { class: 'box number', placeholder: 'auto', enterKeyHint: 'done' });
  const part = connect(box, binding, readValue);
  const current = (): Value => binding.get() ?? start;

  box.addEventListener('keydown', (event) => {
    const value = current();
    const direction = event.key === 'ArrowUp' ? 1 : event.key === 'ArrowDown' ? -1 : 0;
    if (direction === 0 || typeof value !== 'number' || box.dataset.typing !== undefined) return;

    event.preventDefault();
    binding.set(
      nudge(field, value, direction * (event.shiftKey ? 10 : 1), scale?.() ?? Math.abs(value)),
    );
  });

  let wasDragged = false;
  box.onpointerdown = (press) => {
    const value = current();
    wasDragged = false;
    if (document.activeElement === box || typeof value !== 'number' || press.button !== 0) return;

    // The box takes the focus only if this turns out to be a click.
    press.preventDefault();
    box.closest<HTMLElement>('.scene-panel')?.focus({ preventScroll: true });
    const size = scale?.() ?? Math.abs(value);
    drag(press, (x, y) => {
      wasDragged ||= Math.abs(x) > Math.abs(y);
      if (wasDragged) binding.set(nudge(field, value, x * (press.shiftKey ? 10 : 1), size));
    });
  };
  box.onclick = () => {
    if (wasDragged || document.activeElement === box) return;
    box.focus();
    box.select();
  };
  return part;
}

/** A text area that is clear, over a highlighted copy of its text that also gives it its size. */
function highlighted(): { box: HTMLTextAreaElement; element: HTMLElement; redraw: () => void } {
  const box = el('textarea', { rows: 1 });
  const copy = el('pre', { 'aria-hidden': true });
  const put = (token: string, kind: string): void =>
    copy.append(el('span', { class: kind }, token));

  function redraw(): void {
    const text = box.value + '\n';
    if (copy.textContent === text) return;

    copy.replaceChildren();
    highlightCode(text, glslLanguage.parser.parse(text), highlighter, put, () => copy.append('\n'));
  }
  return { box, redraw, element: el('div', { class: 'code-box' }, el('div', {}, copy, box)) };
}

export function expressionBox(binding: Binding): Part {
  const { box, element, redraw } = highlighted();
  return { ...connect(box, binding, readValue, redraw), element };
}

/** Enter starts a line here, so the text is written to the scene at each pause in the typing. */
export function codeBox(binding: Binding): Part {
  const { box, element, redraw } = highlighted();
  const get = (): string => textOf(binding.get()).replace(/\n$/, '');
  const part = connect(box, { ...binding, get }, (text) => text, redraw);
  let timer = 0;

  box.onkeydown = null;
  box.addEventListener('blur', () => clearTimeout(timer));
  box.addEventListener('input', () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => box.isConnected && binding.set(box.value), TYPING_PAUSE);
  });
  element.classList.add('lines');
  return { ...part, element };
}
