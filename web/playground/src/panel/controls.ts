// Picks the control for a value, by its declaration and by how the scene writes it.
import { el } from '../dom.ts';
import { isHexColor, type Field } from '../scene/fields.ts';
import { isSame, itemsOf, keysOf, valueAt, type Value } from '../scene/value.ts';
import { colorControl, tagged } from './color.ts';
import { isColor, toLinear } from './colors.ts';
import { curveEditor } from './curve.ts';
import { codeBox, numberBox, readValue, textBox } from './entry.ts';
import { gradientEditor } from './gradient.ts';
import { clamp, rangeAround, snap } from './numbers.ts';
import { combine, keyed, live, type Binding, type Part } from './parts.ts';
import { readRamp } from './ramp.ts';
import { slider } from './slider.ts';
import './controls.css';

export type Kind = 'constant' | Field['kinds'][number];

function sizeOf({ type }: Field): number {
  return Number(/^[iu]?vec(\d)$/.exec(type)?.[1] ?? 0);
}

/** A constant to begin with, where the scene gives none. */
function startOf(field: Field): Value {
  const zero = field.type === 'color' ? '#ffffff' : field.type === 'bool' ? false : undefined;
  const vector = sizeOf(field) > 0 ? Array<number>(sizeOf(field)).fill(0) : undefined;
  return field.defaultValue ?? field.start ?? zero ?? vector ?? clamp(1, field.min, field.max);
}

export function kindOf(value: Value | undefined): Kind {
  if (typeof value === 'string' && !isHexColor(value)) return 'expression';
  return (['between', 'keys'] as const).find((key) => isSame(keysOf(value), [key])) ?? 'constant';
}

function expressionOf(field: Field, value: Value): string {
  if (typeof value === 'number') return Number.isInteger(value) ? value.toFixed(1) : String(value);
  if (field.type === 'color' && isColor(value)) value = toLinear(value).map((c) => snap(c, 0.001));
  if (!Array.isArray(value)) return typeof value === 'string' ? value : JSON.stringify(value);

  const parts = value.map((item) => expressionOf(field, valueAt(item, ['between', 0]) ?? item));
  return `vec${value.length}(${parts.join(', ')})`;
}

// The constant that an expression such as "vec3(0.0, 1.0, 0.0)" spells out, if it does.
function constantOf(expression: string): Value | undefined {
  const value = readValue(expression.replace(/^vec\d\(([-\d.,e\s]+,[-\d.e\s]+)\)$/, '[$1]'));
  return value instanceof Error || typeof value === 'string' ? undefined : value;
}

/** The nearest value of another kind. */
export function convert(field: Field, value: Value | undefined, kind: Kind): Value {
  const plain = kindOf(value) === 'expression' ? constantOf(value as string) : value;
  const first =
    valueAt(value, ['between', 0]) ?? valueAt(value, ['keys', 0, 1]) ?? plain ?? startOf(field);
  if (kind === 'constant') return first;
  if (kind === 'expression') return expressionOf(field, first);

  // Neither a range nor a keyframe can hold a vector whose components vary.
  const isMixed = Array.isArray(first) && first.some((item) => typeof item !== 'number');
  const from = isMixed ? startOf(field) : first;
  if (kind === 'keys') return { keys: [0, 1].map((time) => [time, from]) };
  if (typeof from !== 'number') return { between: [from, from] };

  const { high, step } = rangeAround(field, from);
  return { between: [from, Math.min(snap(from + high / 5, step), high)] };
}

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
  const ends = ['from', 'to'].map((name, i) =>
    control(field, {
      label: `${binding.label} ${name}`,
      get: () => valueAt(binding.get(), ['between', i]),
      set: (value) =>
        binding.set({ between: itemsOf(valueAt(binding.get(), ['between'])).with(i, value) }),
    }),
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
  slider: (field, binding) => slider(field, binding, Number(startOf(field))),
  color: (field, binding) => colorControl(binding, field.isOpaque),
  gradient: (_, binding) => gradientEditor(binding),
  curve: (_, binding) => curveEditor(binding),
  word: (field, binding) => textBox(binding, field.type === 'name' ? readValue : (text) => text),
  lines: (_, binding) => codeBox(binding, (text) => text),
  text: (_, binding) => codeBox(binding, readValue),
} satisfies Record<string, (field: Field, binding: Binding) => Part>;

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

export function control(field: Field, binding: Binding): Part {
  return keyed(el('div', { class: 'control' }), () => {
    const name = controlName(field, binding.get());
    return [[name, () => CONTROLS[name](field, binding)]];
  });
}
