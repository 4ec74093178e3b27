// Noise in Node, against the native program and calculus.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createMote, MoteError } from 'mote-engine';
import { native, temporaryFolder } from './support/native.js';
import { assertNear } from './support/near.js';

const mote = await createMote({ threads: 1 });
const csv = join(temporaryFolder(), 'noise.csv');

test("a grid, a batch and single samples have the native program's bits", () => {
  for (const [options, words] of [
    [{}, 'perlin'],
    [{ kind: 'value', zeroToOne: true, period: [2, 1] }, 'value --zero-to-one --tile'],
    [
      { kind: 'simplex', seed: 3, octaves: 3, gain: 0.7 },
      'simplex --seed 3 --octaves 3 --gain 0.7',
    ],
    [{ kind: 'cell-edge', warp: 0.5, ridged: true }, 'cell-edge --warp 0.5 --ridged'],
  ]) {
    native('noise', ...words.split(' '), '--size', '8x4', '--cells', 2, '--x', 0.125, '-o', csv);
    const expected = Float32Array.from(readFileSync(csv, 'utf8').trim().split(/[,\n]/));
    const x = expected.map((_, i) => 0.125 + (i % 8) / 4);
    const y = [...expected].map((_, i) => Math.floor(i / 8) / 4);

    const noise = mote.createNoise(options);
    const grid = noise.fill({ counts: [8, 4], origin: [0.125, 0], step: [0.25, 0.25] });
    assertNear(grid, expected, 0);
    assertNear(noise.batch(x, y), expected, 0);
    assertNear(
      y.map((_, i) => noise.sample(x[i], y[i])),
      expected,
      0,
    );
  }
});

test('the gradient follows the value, one output after another', () => {
  const options = { kind: 'simplex', dimensions: 3, frequency: 0.5 };
  const plain = mote.createNoise(options);
  const sloped = mote.createNoise({ ...options, gradient: true });
  const point = [0.3, 1.7, -2.2];
  const shifted = (axis, by) => plain.sample(...point.with(axis, point[axis] + by));
  const slopes = [0, 1, 2].map((axis) => (shifted(axis, 0.005) - shifted(axis, -0.005)) / 0.01);

  assert.equal(sloped.outputs, 4);
  assertNear(sloped.sampleVector(...point), [plain.sample(...point), ...slopes], 1e-3);
  const pair = sloped.batch(...point.map((value) => [9, value]));
  assertNear(
    pair.filter((_, i) => i % 2),
    sloped.sampleVector(...point),
    0,
  );
});

test('misuse of noise throws', () => {
  assert.throws(() => mote.createNoise({ kind: 'pink' }), /kind must be one of value, perlin/);
  assert.throws(() => mote.createNoise({ octave: 2 }), /no option "octave"/);
  assert.throws(() => mote.createNoise({ kind: 'curl', dimensions: 1 }), MoteError);
  assert.throws(() => mote.createNoise({ period: [4] }), /period must be an array of 2/);
  assert.throws(() => mote.createNoise({ kind: 'curl' }).sample(1, 2), /sampleVector/);

  const noise = mote.createNoise();
  assert.throws(() => noise.sample(1, 2, 3), /an array of 2/);
  assert.throws(() => noise.batch([1, 2], [1]), /length of axis must be 2/);
  assert.throws(() => noise.fill({ counts: [2, 2] }), /step must be/);
  assert.throws(() => noise.fill({ counts: [-1, 2], step: [1, 1] }), /counts must be/);
  assert.throws(() => noise.fill({ counts: [65536, 65536], step: [1, 1] }), { status: 'memory' });
  noise.dispose();
  assert.throws(() => noise.sample(1, 2), /disposed of/);
});
