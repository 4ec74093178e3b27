// A slider with a box to type in. Where a value has no limits, the slider's range follows the value.
import { el } from '../dom.ts';
import type { Field } from '../scene/fields.ts';
import { numberBox } from './entry.ts';
import { clamp, rangeAround } from './numbers.ts';
import { combine, live, type Binding, type Part } from './parts.ts';

export function slider(field: Field, binding: Binding, start: number): Part {
  const input = el('input', { type: 'range', 'aria-label': binding.label });
  const current = (): number => Number(binding.get() ?? start);
  let range = rangeAround(field, current());
  let shown = current();

  function show(): void {
    // A value that came from elsewhere may be off the slider, or lost at one end of it.
    const value = current();
    const isLost = value !== 0 && Math.abs(value) < range.high / 50;
    if (value !== shown && (value < range.low || value > range.high || isLost))
      range = rangeAround(field, value);

    const { low, high, step } = range;
    shown = value;
    Object.assign(input, { min: low, max: high, step, value, ariaValueText: String(value) });

    const share = (at: number): string => `${clamp((at - low) / (high - low), 0, 1) * 100}%`;
    input.style.setProperty('--from', share(Math.min(value, 0)));
    input.style.setProperty('--to', share(Math.max(value, 0)));
  }

  input.oninput = () => {
    shown = input.valueAsNumber;
    binding.set(shown);
  };

  // Letting go at an end makes room to go further.
  input.onchange = () => {
    if (shown >= range.high || shown <= range.low) range = rangeAround(field, shown);
    show();
  };
  return combine(
    el('div', { class: 'slider' }),
    live(input, show),
    numberBox(field, binding, start),
  );
}
