// A gradient or a curve as a list of stops, and its values between them as the engine finds them.
import { isMap, type Value } from '../scene/value.ts';
import { fromLinear, toLinear, type Linear } from './colors.ts';

export interface Stop {
  t: number;
  value: Value;
}

export interface Ramp {
  stops: Stop[];
  /** Whether the scene lists the values alone, evenly spaced. */
  isEven: boolean;
  /** Whether a curve is written as `{keys: ...}`, and so has straight lines. */
  isStraight: boolean;
}

const evenTime = (index: number, count: number): number => index / Math.max(count - 1, 1);

/** Undefined unless the value is a ramp, all of whose values are of the wanted kind. */
export function readRamp(
  given: Value | undefined,
  isWanted: (value: Value) => boolean,
): Ramp | undefined {
  const list = isMap(given) ? given.keys : given;
  if (!Array.isArray(list) || list.length === 0) return undefined;

  const isEven = !Array.isArray(list[0]) || list[0].length !== 2;
  const stops = list.flatMap((item, i) => {
    const [t, value] = isEven ? [evenTime(i, list.length), item] : Array.isArray(item) ? item : [];
    return typeof t === 'number' && value !== undefined && isWanted(value) ? [{ t, value }] : [];
  });
  return stops.length === list.length ? { stops, isEven, isStraight: isMap(given) } : undefined;
}

export function writeRamp({ stops, isEven, isStraight }: Ramp): Value {
  const staysEven =
    isEven && stops.every(({ t }, i) => Math.abs(t - evenTime(i, stops.length)) < 1e-3);
  const list = stops.map(({ t, value }) => (staysEven ? value : [+t.toFixed(3), value]));
  return isStraight ? { keys: list } : list;
}

// The span that holds t, as the index of its end and how far along it t is.
function spanAt(stops: Stop[], t: number): { end: number; from: Stop; to: Stop; along: number } {
  const end = stops.findLastIndex((stop) => stop.t <= t) + 1;
  const from = stops[end - 1] ?? stops[end] ?? { t, value: 0 };
  const to = stops[end] ?? from;
  return { end, from, to, along: to.t > from.t ? (t - from.t) / (to.t - from.t) : 0 };
}

export function colorAt({ stops }: Ramp, t: number): Linear {
  const { from, to, along } = spanAt(stops, t);
  const ends = toLinear(to.value);
  return toLinear(from.value).map((c, i) => c + ((ends[i] ?? c) - c) * along);
}

export function newColor(ramp: Ramp, t: number): Value {
  return fromLinear(colorAt(ramp, t));
}

interface Slope {
  width: number; // 0 at a jump, and beyond the ends
  rise: number; // for each unit of width
}

function slopeTo(stops: Stop[], end: number): Slope {
  const [from, to] = [stops[end - 1], stops[end]];
  if (!from || !to || to.t <= from.t) return { width: 0, rise: 0 };
  return { width: to.t - from.t, rise: (Number(to.value) - Number(from.value)) / (to.t - from.t) };
}

// Fritsch and Butland's monotone cubic, as in src/effect/parse/smooth_curve.c.
function tangent(own: Slope, near: Slope, far: Slope): number {
  if (near.width > 0) {
    const [a, b] = [2 * near.width + own.width, near.width + 2 * own.width];
    return own.rise * near.rise > 0 ? (a + b) / (a / own.rise + b / near.rise) : 0;
  }
  if (far.width === 0) return own.rise;

  const guess = own.rise + ((own.rise - far.rise) * own.width) / (own.width + far.width);
  const most = 3 * Math.abs(own.rise);
  return guess * own.rise <= 0 ? 0 : Math.sign(guess) * Math.min(Math.abs(guess), most);
}

export function curveAt({ stops, isStraight }: Ramp, t: number): number {
  const { end, from, to, along } = spanAt(stops, t);
  const straight = Number(from.value) * (1 - along) + Number(to.value) * along;
  if (isStraight) return straight;

  const [before, own, after] = [
    slopeTo(stops, end - 1),
    slopeTo(stops, end),
    slopeTo(stops, end + 1),
  ];
  const startBend = (tangent(own, before, after) - own.rise) * (1 - along);
  const endBend = (tangent(own, after, before) - own.rise) * along;
  return straight + (startBend - endBend) * own.width * along * (1 - along);
}
