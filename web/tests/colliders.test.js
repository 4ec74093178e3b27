// A program's own colliders in Node: where a falling particle comes to rest on them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createMote, MoteError } from 'mote-engine';
import { assertNear } from './support/near.js';

const mote = await createMote({ threads: 1 });
const effect = await mote.load(`mote: 1
systems:
  - name: drop
    emit: [point: {position: [0, 4, 0], count: 1, speed: 0}]
    forces: [gravity]
    update: [collide_world: {bounce: 0, layers: 1}]
`);

const QUARTER_TURN = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
const heightOf = (sim) => sim.column('drop', 'P.y')[0];

function drop(colliders) {
  const sim = effect.createSim({ colliders });
  sim.seek(1.5);
  return sim;
}

test('each shape stops a particle at its surface', () => {
  for (const [options, height] of [
    [{ shape: 'plane', position: [0, -1, 0] }, -1],
    [{ shape: 'sphere', radius: 2 }, 2],
    [{ shape: 'sphere', radius: 5, container: true }, -5],
    [{ shape: 'capsule', radius: 0.25, height: 3 }, 1.75],
    [{ shape: 'box', size: [3, 1, 1], rotation: QUARTER_TURN }, 1.5],
  ]) {
    const colliders = mote.createColliders();
    colliders.add(options);
    assertNear(heightOf(drop(colliders)), height, 0.01);
  }
});

test('a mesh stops a particle, and a collider of another layer does not', () => {
  const colliders = mote.createColliders({ maxColliders: 2, maxTriangles: 1 });
  const mesh = colliders.addMesh(new Float32Array([-1, 1, -1, 1, 1, -1, 0, 1, 1]), [0, 1, 2]);
  const id = colliders.add({ shape: 'mesh', mesh, scale: 2 });
  colliders.add({ shape: 'plane', position: [0, 3, 0], layers: 2 });
  assertNear(heightOf(drop(colliders)), 2, 0.01);

  assert.throws(() => colliders.removeMesh(mesh), MoteError);
  colliders.remove(id);
  colliders.removeMesh(mesh);
  assert.ok(heightOf(drop(colliders)) < -5);
});

test('a move pushes particles and keeps the rotation, and a teleport pushes none', () => {
  const colliders = mote.createColliders();
  const id = colliders.add({ shape: 'box', size: [2, 1, 1], rotation: QUARTER_TURN });
  const pushed = drop(colliders);
  colliders.move(id, [0, 5, 0]);
  pushed.step();
  assert.ok(heightOf(pushed) > 5.99);

  colliders.teleport(id, [0, 0, 0]);
  const passed = drop(colliders);
  colliders.teleport(id, [0, 50, 0]);
  passed.step();
  assertNear(heightOf(passed), 1, 0.01);

  colliders.shiftOrigin([1, 2, 3]);
  const { position, rotation } = colliders.pose(id);
  assertNear([...position, ...rotation], [-1, 48, -3, ...QUARTER_TURN]);
});

test('a set outlives its sims, and misuse throws', async () => {
  const colliders = mote.createColliders();
  assert.throws(() => mote.createColliders({ most: 1 }), /no option "most"/);
  assert.throws(() => colliders.add({}), /shape must be one of plane/);
  assert.throws(() => colliders.add({ shape: 'box', radius: 1 }), /no option "radius"/);
  assert.throws(() => colliders.add({ shape: 'box', size: 1 }), /size must be an array of 3/);
  assert.throws(() => colliders.addMesh([0, 0], [0, 0, 0]), /a multiple of 3/);
  assert.throws(() => colliders.addMesh([0, 0, 0], [0, 1, 2]), MoteError);
  assert.throws(() => colliders.move(7, [0, 0, 0]), MoteError);

  const other = await createMote({ threads: 1 });
  assert.throws(() => drop(other.createColliders()), /same mote/);
  assert.throws(() => drop(effect), /same mote/);

  const sim = drop(colliders);
  colliders.dispose();
  assert.deepEqual([sim.isDisposed, effect.isDisposed], [true, false]);
  assert.throws(() => drop(colliders), /disposed of/);
  assert.throws(() => colliders.add({ shape: 'box' }), /disposed of/);
});
