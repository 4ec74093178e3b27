// A colour's controls: a picker, its hexadecimal digits, its opacity and its brightness.
import { el } from '../dom.ts';
import { field, isHexColor } from '../scene/fields.ts';
import { brightnessOf, fromLinear, toHex, toLinear, type Linear } from './colors.ts';
import { numberBox, textBox } from './entry.ts';
import { combine, live, type Binding, type Part } from './parts.ts';

const OPACITY = field('opacity', 'float', { min: 0, max: 1 });
const BRIGHTNESS = field('brightness', 'float', { min: 1 });

export function tagged(tag: string, title: string, box: Part): Part {
  return combine(el('span', { class: 'tagged', title, 'data-tag': tag }), box);
}

function readHex(typed: string): string | Error {
  const digits = typed.trim().replace(/^#/, '');
  const color = '#' + (digits.length === 3 ? digits.replace(/./g, '$&$&') : digits);
  if (typed.trim() === 'transparent') return 'transparent';
  return isHexColor(color) ? color : new Error('Write a colour as #RRGGBB or #RRGGBBAA.');
}

export function colorControl(binding: Binding, isOpaque = false): Part {
  const color = (): Linear => toLinear(binding.get());
  const rgb = (): string => toHex(color()).slice(0, 7);
  const opacity = (): number => color()[3] ?? 1;

  function setHex(hex: string): void {
    const given = toLinear(hex);
    const scaled = given.slice(0, 3).map((c) => c * brightnessOf(color()));
    binding.set(fromLinear([...scaled, hex.length > 7 ? (given[3] ?? 1) : opacity()]));
  }

  const picker = el('input', { type: 'color', 'aria-label': binding.label });
  picker.oninput = () => setHex(picker.value);
  const swatch = live(el('span', { class: 'swatch' }, picker), ({ style }) => {
    picker.value = rgb();
    style.setProperty('--solid', rgb());
    style.setProperty('--color', toHex(color()));
  });

  const digits = textBox(
    {
      label: `${binding.label} in hexadecimal`,
      get: rgb,
      set: (value) => (isHexColor(value) ? setHex(value) : binding.set(value)),
    },
    readHex,
  );

  const factor = (name: string, get: () => number, apply: (to: number) => Linear): Binding => ({
    label: `${binding.label} ${name}`,
    get: () => +get().toFixed(2),
    set(value) {
      if (typeof value === 'number') binding.set(fromLinear(apply(value)));
    },
  });
  const alpha = factor('opacity', opacity, (to) => color().with(3, to));
  const brightness = factor(
    'brightness',
    () => brightnessOf(color()),
    (to) => color().map((c, i) => (i < 3 ? (c * to) / brightnessOf(color()) : c)),
  );

  return combine(
    el('div', { class: 'color' }),
    swatch,
    digits,
    !isOpaque && tagged('α', 'Opacity', numberBox(OPACITY, alpha)),
    tagged('×', 'Brightness', numberBox(BRIGHTNESS, brightness)),
  );
}
