// Geometry for a program's own renderer, in Node, at the offsets that its types promise.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createMote, MoteError } from 'mote-engine';
import { Vector3 } from 'three';
import { assertNear } from './support/near.js';

const mote = await createMote({ threads: 1 });
const effect = await mote.load(`mote: 1
systems:
  - name: dot
    emit: [point: {position: [1, 2, 3], count: 2, speed: 0, pscale: 3}]
    draw: [sprites: {size: 0.5, color: [1, 0.5, 0]}]
  - name: card
    emit: [point: {position: [-1, 0, 0], count: 1, speed: 0}]
    draw: [sprites: {size: 2, shape: disc, color: [0, 1, 0]}]
  - name: cube
    emit: [point: {position: [0, -2, 0], count: 1, speed: 0}]
    draw: [meshes: {size: 0.25, color: [0, 0, 1]}]
  - name: rope
    emit: [rope: {count: 3, from: [0, 0, 0], to: [2, 0, 0]}]
    draw: [lines: {width: 0.125}]
camera: {position: [0, 0, 10], target: [0, 0, 0]}
render: {exposure: 2, background: transparent, light: {from: [0, 2, 0]}}
`);

// Of a closed mesh whose triangles are anticlockwise.
function volumeOf({ vertices: { values, stride }, indices }) {
  let volume = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((k) =>
      new Vector3().fromArray(values, indices[i + k] * stride),
    );
    volume += a.dot(b.cross(c)) / 6;
  }
  return volume;
}

test('dots, cards and solids are where the scene puts them', () => {
  const sim = effect.createSim();
  const frame = sim.createDrawing({ dots: true }).update(sim, 4000);
  assert.deepEqual([frame.exposure, frame.background[3], frame.light.from], [2, 0, [0, 1, 0]]);
  assert.deepEqual(frame.camera.position, [0, 0, 10]);

  const [{ columns, ...dots }] = frame.dots;
  assert.deepEqual(dots, { system: 'dot', count: 2, size: 0.5, color: [1, 0.5, 0] });
  assertNear(
    Object.values(columns).map((column) => column[1]),
    [1, 2, 3, 3],
  );

  const { count, stride, values } = frame.cards;
  assert.deepEqual([count, values.length], [1, stride]);
  assertNear(values.slice(0, 12), [-2, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0], 0.01);
  assertNear(values.slice(12, 16), [0, 0, 0, 1], 0.01);
  assertNear([new Int32Array(values.slice().buffer)[24], values[25], values[26]], [0, 0, 1]);

  const [{ texels, width, height }] = frame.textures;
  assert.equal(texels.length, 4 * width * height);
  assertNear(texels.reduce((sum, value) => sum + value) / texels.length, Math.PI / 4, 0.05);

  const [cube, rope] = frame.solids;
  assert.deepEqual([cube.isClosed, cube.lineWidth], [true, 0]);
  assertNear(volumeOf(cube), 1);
  assertNear(cube.instances.values.slice(0, 11), [0, -2, 0, 0.25, 0, 0, 0, 1, 0, 0, 1]);
  assert.deepEqual([[...rope.indices], rope.lineWidth, rope.deforms], [[0, 1, 1, 2], 0.125, true]);
  assertNear(
    [0, 1, 2].map((i) => rope.vertices.values[i * rope.vertices.stride]),
    [0, 1, 2],
  );
});

test("a drawing serves the effect's other sims, for any camera and any of its systems", () => {
  const first = effect.createSim();
  const drawing = first.createDrawing({ systems: ['dot'] });
  first.dispose();

  const sim = effect.createSim({ position: [0, 10, 0] });
  const camera = { position: [20, 12, 3], target: [0, 12, 3] };
  const { cards, dots, solids } = drawing.update(sim, 4000, camera);
  assert.deepEqual([cards.count, dots, solids], [2, [], []]);
  assertNear(cards.values.slice(0, 3), [1, 12, 3 + 0.75 * Math.sqrt(3)], 0.01);
});

test('misuse of a drawing throws', async () => {
  const sim = effect.createSim();
  assert.throws(() => sim.createDrawing({ dot: true }), /no option "dot"/);
  assert.throws(() => sim.createDrawing({ systems: ['dit'] }), MoteError);

  const drawing = sim.createDrawing();
  const stranger = await mote.load('{mote: 1, systems: [{name: a, emit: [point: {count: 1}]}]}');
  assert.throws(() => drawing.update(stranger.createSim(), 100), /another effect/);
  assert.throws(() => drawing.update(sim), /height must be/);
  assert.throws(() => drawing.update(sim, 100, { eye: [0, 0, 0] }), /no option "eye"/);
  drawing.dispose();
  assert.throws(() => drawing.update(sim, 100), /disposed of/);
});
