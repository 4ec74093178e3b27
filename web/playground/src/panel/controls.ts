// Picks the control for a value, by its declaration and by how the scene writes it.
import { el } from '../dom.ts';
import { isHexColor, type Field } from '../scene/fields.ts';
import { itemsOf, valueAt, type Value } from '../scene/value.ts';
import { colorControl, tagged } from './color.ts';
import { isColor } from './colors.ts';
import { curveEditor } from './curve.ts';
import { codeBox, expressionBox, numberBox, readValue, textBox } from './entry.ts';
import { gradientEditor } from './gradient.ts';
import { kindOf, sizeOf, startOf } from './kinds.ts';
import { combine, keyed, live, type Binding, type Part } from './parts.ts';
import { readRamp } from './ramp.ts';
import { Track, slider } from './slider.ts';
import './controls.css';

function vector(field: Field, binding: Binding): Part {
  const start = itemsOf(startOf(field));
  const components = (): Value[] => itemsOf(binding.get() ?? start);
  const scale = (): number => Math.max(...components().map((item) => Math.abs(Number(item)) || 0));

  const boxes = Array.from({ length: sizeOf(field) }, (_, i) => {
    const axis = 'xyzw'.charAt(i);
    const component: Binding = {
      label: `${binding.label} ${axis}`,
      get: () => valueAt(binding.get(), [i]),
      set: (value) => binding.set(components().with(i, value)),
    };
    const box = numberBox(field, component, Number(start[i]), scale);
    return tagged(field.name === 'range' ? '' : axis, '', box);
  });

  const element = el('div', { class: 'vector' });
  const whole = combine(element, ...boxes);
  return live(element, () => {
    const varies = components().some((item) => typeof item !== 'number');
    element.classList.toggle('stacked', varies);
    whole.refresh();
  });
}

function between(field: Field, binding: Binding): Part {
  const numbers = (): number[] =>
    itemsOf(valueAt(binding.get(), ['between'])).map((end) => Number(end) || 0);
  const track = new Track(field, numbers);
  const ends = ['from', 'to'].map((name, i) =>
    control(
      field,
      {
        label: `${binding.label} ${name}`,
        get: () => valueAt(binding.get(), ['between', i]),
        set: (value) =>
          binding.set({ between: itemsOf(valueAt(binding.get(), ['between'])).with(i, value) }),
      },
      track,
    ),
  );
  return combine(el('div', { class: 'between' }), ...ends);
}

function choice(field: Field, binding: Binding): Part {
  const options = field.choices.map((name) => el('option', {}, name));
  const select = el('select', { class: 'box', 'aria-label': binding.label }, ...options);
  select.onchange = () => binding.set(select.value);
  return live(select, () => {
    select.selectedIndex = field.choices.findIndex((name) => name === binding.get());
  });
}

function toggle(field: Field, binding: Binding): Part {
  const input = el('input', { type: 'checkbox', role: 'switch', 'aria-label': binding.label });
  input.onchange = () => binding.set(input.checked);
  return live(input, () => {
    input.checked = binding.get() === true;
    input.indeterminate = (binding.get() ?? field.defaultValue) === undefined;
  });
}

const CONTROLS = {
  between,
  choice,
  toggle,
  vector,
  slider: (field, binding, track) => slider(field, binding, Number(startOf(field)), track),
  color: (field, binding) => colorControl(binding, field.isOpaque),
  gradient: (_, binding) => gradientEditor(binding),
  curve: (_, binding) => curveEditor(binding),
  word: (field, binding) => textBox(binding, field.type === 'name' ? readValue : (text) => text),
  lines: (_, binding) => codeBox(binding),
  text: (_, binding) => expressionBox(binding),
} satisfies Record<string, (field: Field, binding: Binding, track?: Track) => Part>;

// Whatever a special control cannot show is edited as text, so that nothing is ever lost.
function controlName(field: Field, value: Value | undefined): keyof typeof CONTROLS {
  const { type } = field;
  const isUnset = value === undefined;
  const isText = typeof value === 'string';

  if (kindOf(value) === 'between' && itemsOf(valueAt(value, ['between'])).length === 2)
    return 'between';
  if (type === 'code' || (isText && value.includes('\n'))) return 'lines';
  if (/^(name|text|file)$/.test(type) && (isUnset || isText)) return 'word';
  if (isHexColor(value) || (type === 'color' && (isUnset || isColor(value)))) return 'color';
  if (/^(float|u?int)$/.test(type) && (isUnset || typeof value === 'number')) return 'slider';
  if (sizeOf(field) > 0 && (isUnset || itemsOf(value).length === sizeOf(field))) return 'vector';
  if (type === 'bool' && (isUnset || typeof value === 'boolean')) return 'toggle';
  if (type === 'choice' && (isUnset || isText)) return 'choice';
  if (type === 'gradient' && readRamp(value, isColor)) return 'gradient';
  if (type === 'curve' && readRamp(value, (item) => typeof item === 'number')) return 'curve';
  return 'text';
}

export function control(field: Field, binding: Binding, track?: Track): Part {
  return keyed(el('div', { class: 'control' }), () => {
    const name = controlName(field, binding.get());
    return [[name, () => CONTROLS[name](field, binding, track)]];
  });
}
