// The pieces that the panel is built from. A part is made once and then refreshed from the text, so
// the focus, the scroll position and a drag all outlast an edit.
import { el, type Child } from '../dom.ts';
import { icon, type IconName } from '../icons.ts';
import type { Field } from '../scene/fields.ts';
import type { Scene } from '../scene/scene.ts';
import type { Path, Value } from '../scene/value.ts';

export interface Part {
  element: HTMLElement;
  refresh(): void;
}

/** What a control edits. It is undefined where mote chooses the value. */
export interface Binding<Type = Value> {
  label: string;
  get(): Type | undefined;
  set(value: Type): void;
}

export interface PlacedProblem {
  severity: 'error' | 'warning';
  message: string;
  path: Path;
}

/** What all the parts of a panel share. */
export interface Editing {
  scene(): Scene;
  edit(change: (scene: Scene) => Scene): void;
  problems(): PlacedProblem[];
  /** The folds that the user has opened or closed, by name. */
  folds: Map<string, boolean>;
  /** The help to show while the pointer or the focus is within an element. */
  help: WeakMap<Element, Field>;
}

// The engine's limit on a map's keys and on a ramp's stops. Any more would only stall the page.
const MAX_PARTS = 1024;

// In a scene of more values than this, every fold starts closed.
const MAX_OPEN_SIZE = 500;

export type Slot = [key: string, create: () => Part];

/** Keeps an element's children in step with a list. A child lives while its key is listed. */
export function keyed(element: HTMLElement, slots: () => Slot[]): Part {
  let parts = new Map<string, Part>();
  return {
    element,
    refresh() {
      const earlier = parts;
      const listed = slots().slice(0, MAX_PARTS);
      parts = new Map(listed.map(([key, create]) => [key, earlier.get(key) ?? create()]));
      for (const [key, part] of earlier) if (!parts.has(key)) part.element.remove();

      [...parts.values()].forEach((part, i) => {
        const present = element.children.item(i);
        if (present !== part.element) element.insertBefore(part.element, present);
        part.refresh();
      });
    },
  };
}

export function combine(element: HTMLElement, ...children: (Part | Node | false)[]): Part {
  const parts = children.filter((child) => child && 'refresh' in child);
  for (const child of children)
    if (child) element.append('refresh' in child ? child.element : child);
  return { element, refresh: () => parts.forEach((part) => part.refresh()) };
}

export function live<Type extends HTMLElement>(
  element: Type,
  update: (element: Type) => void,
): Part {
  return { element, refresh: () => update(element) };
}

export function iconButton(name: IconName, label: string, onclick: () => void): HTMLButtonElement {
  const props = { class: 'quiet tool', title: label, 'aria-label': label, onclick };
  return el('button', props, icon(name));
}

export function textButton(name: IconName, text: Child, onclick: () => void): HTMLButtonElement {
  return el('button', { class: 'quiet link', onclick }, icon(name), text);
}

/** A heading that opens and closes its body. A closed body costs nothing. */
export function fold(
  editing: Editing,
  options: { class: string; name: () => string; isOpen: boolean; title: Part; tools?: Part[] },
  createBody: () => Part,
): Part {
  let isOpen = options.isOpen && editing.scene().size <= MAX_OPEN_SIZE;
  let body: Part | undefined;
  const toggle = el('button', { class: 'fold-toggle' }, icon('chevron'), options.title.element);
  const header = combine(el('div', { class: 'fold-header' }), toggle, ...(options.tools ?? []));

  function refresh(): void {
    isOpen = editing.folds.get(options.name()) ?? isOpen;
    toggle.ariaExpanded = String(isOpen);
    options.title.refresh();
    header.refresh();
    if (isOpen && !body) {
      body = createBody();
      element.appendChild(body.element).classList.add('fold-body');
    }
    if (body) body.element.hidden = !isOpen;
    if (isOpen) body?.refresh();
  }

  toggle.onclick = () => {
    editing.folds.set(options.name(), !isOpen);
    refresh();
  };
  const element = el('div', { class: `fold ${options.class}` }, header.element);
  return { element, refresh };
}

/** Follows the pointer from a press until it lets go. `move` gets its travel in pixels. */
export function drag(
  press: PointerEvent,
  move: (x: number, y: number) => void,
  end?: () => void,
): void {
  const target = press.currentTarget as HTMLElement;
  const dragging = new AbortController();
  let hasMoved = false;

  const follow = (event: PointerEvent): void => {
    const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
    hasMoved ||= Math.hypot(x, y) > 3;
    if (hasMoved && event.pointerId === press.pointerId) move(x, y);
  };
  const finish = (): void => {
    dragging.abort();
    end?.();
  };
  target.setPointerCapture(press.pointerId);
  target.addEventListener('pointermove', follow, { signal: dragging.signal });
  target.addEventListener('lostpointercapture', finish, { signal: dragging.signal });
}
