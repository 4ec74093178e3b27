// Compares numbers, or lists of them, to within a tolerance.
import assert from 'node:assert/strict';

export function assertNear(actual, expected, tolerance = 1e-5) {
  const [found, wanted] = [actual, expected].map((n) => (typeof n === 'number' ? [n] : [...n]));
  const isNear = found.every((value, i) => Math.abs(value - wanted[i]) <= tolerance);
  assert.ok(found.length === wanted.length && isNear, `${found} is not ${wanted} ± ${tolerance}`);
}
