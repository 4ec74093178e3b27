// What the gradient editor and the curve editor share: stops to select, drag, add and remove.
import { el } from '../dom.ts';
import { field } from '../scene/fields.ts';
import type { Value } from '../scene/value.ts';
import { tagged } from './color.ts';
import { numberBox } from './entry.ts';
import { clamp, snap } from './numbers.ts';
import { combine, drag, iconButton, keyed, live } from './parts.ts';
import type { Binding, Part, Slot } from './parts.ts';
import { readRamp, writeRamp, type Ramp, type Stop } from './ramp.ts';
import './stops.css';

/** What a gradient and a curve each do in their own way. Heights are shares of the plot's. */
export interface RampKind {
  name: 'gradient' | 'curve';
  noun: string;
  isValue: (value: Value) => boolean;
  picture: Element;
  draw(ramp: Ramp, isDragging: boolean): void;
  drawHandle(handle: HTMLElement, value: Value): void;
  /** The value of a new stop. Without a height, it leaves the ramp as it looks. */
  valueAt(ramp: Ramp, t: number, height?: number): Value;
  raise(value: Value, height: number): Value;
  /** The controls of the selected stop's value. */
  controls(value: Binding, ramp: () => Ramp, write: (ramp: Ramp) => void): Part[];
}

const POSITION = field('position', 'float', { min: 0, max: 1 });
const NO_STOP: Stop = { t: 0, value: 0 };
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

// A sideways drag this short, in pixels, is a slip in a drag up or down.
const SLIP = 6;

/** The ramp with one stop changed. A stop cannot pass its neighbours. */
function moved(ramp: Ramp, index: number, change: Partial<Stop>): Ramp {
  const { stops } = ramp;
  const stop = { ...NO_STOP, ...stops[index], ...change };
  if (change.t !== undefined)
    stop.t = clamp(stop.t, stops[index - 1]?.t ?? 0, stops[index + 1]?.t ?? 1);
  return { ...ramp, stops: stops.with(index, stop) };
}

export function stopsEditor(kind: RampKind, binding: Binding): Part {
  const ramp = (): Ramp =>
    readRamp(binding.get(), kind.isValue) ?? { stops: [NO_STOP], isEven: true, isStraight: false };
  const write = (changed: Ramp): void => binding.set(writeRamp(changed));
  const stopAt = (index: number): Stop => ramp().stops[index] ?? NO_STOP;
  let selected = 0;
  let isDragging = false;

  function focusStop(index: number): void {
    selected = index;
    refresh();
    (handles.element.children[selected] as HTMLElement).focus({ preventScroll: true });
  }

  function add(t: number, height?: number): void {
    const old = ramp();
    const index = old.stops.findLastIndex((stop) => stop.t <= t) + 1;
    write({
      ...old,
      stops: old.stops.toSpliced(index, 0, { t, value: kind.valueAt(old, t, height) }),
    });
    focusStop(index);
  }

  function addBeside(): void {
    const { stops } = ramp();
    const { t } = stopAt(selected);
    const other = (stops[selected + 1] ?? stops[selected - 1])?.t ?? (t < 0.5 ? 1 : 0);
    add(snap((t + other) / 2, 0.001));
  }

  function remove(): void {
    const [old, index] = [ramp(), selected];
    if (old.stops.length < 2) return;
    write({ ...old, stops: old.stops.toSpliced(index, 1) });
    focusStop(Math.max(index - 1, 0));
  }

  function startDrag(press: PointerEvent, index: number): void {
    if (press.button !== 0) return;

    focusStop(index);
    isDragging = true;
    const [old, { t, value }] = [ramp(), stopAt(index)];
    const { width, height } = handles.element.getBoundingClientRect();
    const move = (x: number, y: number): void => {
      const stays = kind.name === 'curve' && Math.abs(x) < SLIP;
      const to = {
        t: stays ? t : snap(t + x / width, 0.01),
        value: kind.raise(value, -y / height),
      };
      write(moved(old, index, to));
    };
    drag(press, move, () => {
      isDragging = false;
      refresh();
    });
  }

  function onKey(event: KeyboardEvent, index: number): void {
    const [x, y] = ARROWS[event.key] ?? [];
    const { t, value } = stopAt(index);
    const step = event.shiftKey ? 0.1 : 0.01;
    if (x) write(moved(ramp(), index, { t: snap(t + x * step, 0.01) }));
    else if (y) write(moved(ramp(), index, { value: kind.raise(value, y * step) }));
    else if (event.key === 'Delete' || event.key === 'Backspace') remove();
    else if (event.key === 'Insert' || event.key === '+') addBeside();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function handle(index: number): Part {
    const element = el('div', {
      class: 'stop',
      tabIndex: 0,
      role: 'slider',
      'aria-label': `${binding.label} ${kind.noun} ${index + 1}`,
      'aria-valuemax': 1,
      onfocus: () => index !== selected && focusStop(index),
      onpointerdown: (press) => startDrag(press, index),
      onkeydown: (event) => onKey(event, index),
    });
    return live(element, () => {
      const { t, value } = stopAt(index);
      element.ariaValueNow = String(t);
      element.ariaValueText = `${JSON.stringify(value)} at ${snap(t, 0.001)}`;
      element.classList.toggle('selected', index === selected);
      element.style.left = `${clamp(t, 0, 1) * 100}%`;
      kind.drawHandle(element, value);
    });
  }

  const handles = keyed(el('div', { class: 'stops' }), () =>
    ramp().stops.map((_, index): Slot => [String(index), () => handle(index)]),
  );
  handles.element.onclick = ({ target, clientX, clientY }) => {
    const { left, bottom, width, height } = handles.element.getBoundingClientRect();
    const t = snap(clamp((clientX - left) / width, 0, 1), 0.01);
    if (target === handles.element) add(t, (bottom - clientY) / height);
  };

  const label = `${binding.label} ${kind.noun}`;
  const position: Binding = {
    label: `${label} position`,
    get: () => snap(stopAt(selected).t, 0.001),
    set: (t) => typeof t === 'number' && write(moved(ramp(), selected, { t })),
  };
  const value: Binding = {
    label: `${label} value`,
    get: () => stopAt(selected).value,
    set: (to) => kind.isValue(to) && write(moved(ramp(), selected, { value: to })),
  };

  const whole = combine(
    el('div', { class: `ramp ${kind.name}` }),
    combine(el('div', { class: 'plot' }), kind.picture, handles),
    combine(
      el('div', { class: 'stop-tools' }),
      tagged('t', 'Position', numberBox(POSITION, position)),
      ...kind.controls(value, ramp, write),
      iconButton('plus', `Add a ${kind.noun}`, addBeside),
      live(iconButton('trash', `Remove the ${kind.noun}`, remove), (button) => {
        button.disabled = ramp().stops.length < 2;
      }),
    ),
  );

  function refresh(): void {
    selected = Math.min(selected, ramp().stops.length - 1);
    kind.draw(ramp(), isDragging);
    whole.refresh();
  }
  return { element: whole.element, refresh };
}
