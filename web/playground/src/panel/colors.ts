// Converts a scene's colours: sRGB "#RRGGBBAA", or a list in linear light that may exceed 1.
import { isHexColor } from '../scene/fields.ts';
import { isNumbers, type Value } from '../scene/value.ts';
import { clamp } from './numbers.ts';

/** Red, green and blue in linear light, and alpha. */
export type Linear = number[];

const decode = (c: number): number => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
const encode = (c: number): number => (c <= 0.0031308 ? c * 12.92 : 1.055 * c ** (1 / 2.4) - 0.055);

export function isColor(value: Value | undefined): value is string | number[] {
  return isHexColor(value) || (isNumbers(value) && (value.length === 3 || value.length === 4));
}

export function toLinear(color: Value | undefined): Linear {
  if (isNumbers(color)) return [0, 1, 2, 3].map((i) => color[i] ?? 1);

  const digits = isHexColor(color) ? color.slice(1).padEnd(8, 'f') : 'ffffffff';
  const bytes = [0, 2, 4, 6].map((at) => parseInt(digits.slice(at, at + 2), 16) / 255);
  return bytes.map((byte, i) => (i < 3 ? decode(byte) : byte));
}

/** How many times brighter than the brightest hexadecimal colour of its hue; at least 1. */
export function brightnessOf(color: Linear): number {
  return Math.max(1, ...color.slice(0, 3));
}

export function toHex(color: Linear): string {
  const shares = color.map((c, i) => (i < 3 ? encode(c / brightnessOf(color)) : c));
  const bytes = shares.map((share) => Math.round(clamp(share, 0, 1) * 255));
  if (bytes[3] === 255) bytes.pop();
  return '#' + bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Hexadecimal, unless the colour is too bright for that. */
export function fromLinear(color: Linear): Value {
  if (brightnessOf(color) <= 1) return toHex(color);
  return color.slice(0, color[3] === 1 ? 3 : 4).map((c) => +c.toPrecision(4));
}
