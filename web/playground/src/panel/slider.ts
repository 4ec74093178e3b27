// A slider with a box to type in. Where a value has no limits, the range follows the value.
import { el } from '../dom.ts';
import type { Field } from '../scene/fields.ts';
import { numberBox } from './entry.ts';
import { clamp, rangeAround, type Range } from './numbers.ts';
import { combine, live, type Binding, type Part } from './parts.ts';

/** The range of a slider, or of the two that show the ends of a random range. */
export class Track {
  private fitted?: Range;
  readonly sliders = new Map<string, () => void>();

  /** While a slider is in use, its range must hold still. */
  isHeld = false;

  constructor(
    private readonly field: Field,
    private readonly values: () => number[],
  ) {}

  get range(): Range {
    const values = this.values();
    const most = Math.max(...values.map(Math.abs));
    const suits = ({ low, high }: Range): boolean =>
      values.every((value) => low <= value && value <= high) && (most === 0 || most > high / 50);

    if (!this.fitted || (!this.isHeld && !suits(this.fitted)))
      this.fitted = rangeAround(this.field, Math.min(...values) < 0 ? -most : most);
    return this.fitted;
  }

  /** Letting go at an end makes room to go further. */
  release(value: number): void {
    const { low, high } = this.range;
    if (value >= high || (value <= low && low !== 0)) this.fitted = undefined;
    this.isHeld = false;
    for (const show of this.sliders.values()) show();
  }
}

export function slider(field: Field, binding: Binding, start: number, shared?: Track): Part {
  const input = el('input', { type: 'range', 'aria-label': binding.label });
  const current = (): number => Number(binding.get() ?? start);
  const track = shared ?? new Track(field, () => [current()]);

  function show(): void {
    const [value, { low, high, step }] = [current(), track.range];
    Object.assign(input, { min: low, max: high, step, value, ariaValueText: String(value) });

    const share = (at: number): string => `${clamp((at - low) / (high - low), 0, 1) * 100}%`;
    input.style.setProperty('--from', share(Math.min(value, 0)));
    input.style.setProperty('--to', share(Math.max(value, 0)));
  }

  track.sliders.set(binding.label, show);

  // A slider jumps to a finger at once, though the finger may only be scrolling the panel.
  let touch: PointerEvent | undefined;
  input.onpointerdown = (press) => (touch = press.pointerType === 'touch' ? press : undefined);
  input.onkeydown = input.onclick = () => (touch = undefined);
  input.onpointermove = ({ clientX, clientY }) => {
    if (touch && Math.abs(clientX - touch.clientX) > Math.abs(clientY - touch.clientY) + 3)
      touch = undefined;
  };

  input.oninput = () => {
    track.isHeld = !touch;
    if (touch) show();
    else binding.set(input.valueAsNumber);
  };

  // Not at each change, or a key that is held down would double the range without end.
  input.onpointerup =
    input.onkeyup =
    input.onblur =
      () => {
        if (track.isHeld) track.release(current());
      };
  return combine(
    el('div', { class: 'slider' }),
    live(input, show),
    numberBox(field, binding, start),
  );
}
