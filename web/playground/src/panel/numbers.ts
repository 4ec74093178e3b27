// The arithmetic of sliders: round figures, and ranges for values that have no limits.
import type { Field } from '../scene/fields.ts';

export interface Range {
  low: number;
  high: number;
  step: number;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** To a multiple of `step`, without the noise of binary fractions. */
export function snap(value: number, step: number): number {
  return +(Math.round(value / step) * step).toPrecision(12);
}

/** The least of 1, 2 and 5 times a power of ten that is at least `value`. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return snap(([1, 2, 5].find((factor) => factor * power >= value * 0.9999) ?? 10) * power, power);
}

function stepFor({ type }: Field, span: number): number {
  const step = +(10 ** Math.floor(Math.log10(span / 100))).toPrecision(1);
  return /^(u?int|[iu]vec\d)$/.test(type) ? Math.max(step, 1) : step;
}

/** A range with room on both sides of `value`, within the field's limits. */
export function rangeAround(field: Field, value: number): Range {
  const usual = field.reach ?? (field.unit.startsWith('degrees') ? 180 : 2);
  const isWhole = stepFor(field, 1) === 1;
  const isBounded = field.max - field.min <= 360;
  const reach = value === 0 ? usual : roundUp(Math.abs(value) * 2);
  const span = isBounded ? field.max - field.min : Math.max(reach, isWhole ? 10 : 1e-30);
  const step = stepFor(field, span);

  const low = Math.max(field.min, value > 0 && !isBounded ? 0 : -span);
  const high = isBounded ? field.max : Math.min(field.max, span);

  // A limit such as "above 0" comes as the least float, which would be a useless end for a slider.
  const lowest = low > 0 ? Math.max(snap(Math.ceil(low / step) * step, step), step) : low;
  return { low: lowest, high, step };
}

/** `value`, moved by a number of small steps. They suit `scale`, the size of its neighbours. */
export function nudge(field: Field, value: number, steps: number, scale: number): number {
  const least = field.unit.startsWith('degrees') ? 100 : field.max === 1 ? 1 : 0;
  const step = stepFor(field, Math.max(scale, least) || 1);
  return clamp(
    snap(value + steps * step, step),
    field.min > 0 ? Math.max(field.min, step) : field.min,
    field.max,
  );
}
