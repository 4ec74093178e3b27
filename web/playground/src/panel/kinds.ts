// Changes a value from one kind to another: a constant, a random range, keyframes or an expression.
import { isHexColor, type Field } from '../scene/fields.ts';
import { parseValue } from '../scene/tree.ts';
import { isMap, isSame, keysOf, valueAt, type Value } from '../scene/value.ts';
import { isColor, toLinear } from './colors.ts';
import { clamp, rangeAround, snap } from './numbers.ts';

export type Kind = 'constant' | Field['kinds'][number];

export function sizeOf({ type }: Field): number {
  return Number(/^[iu]?vec(\d)$/.exec(type)?.[1] ?? 0);
}

/** A constant to begin with, where the scene gives none. */
export function startOf(field: Field): Value {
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
  const value = parseValue(expression.replace(/^vec\d\(([-\d.,e\s]+,[-\d.e\s]+)\)$/, '[$1]'));
  return typeof value === 'string' || isMap(value) ? undefined : value;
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
