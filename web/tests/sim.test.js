// Sims in Node: their state, their parameters, and what misuse does.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createMote, MoteError, pointUnder } from 'mote-engine';
import { native, nativeHash, root, SPARKS, temporaryFolder } from './support/native.js';

const mote = await createMote({ threads: 1 });
const effect = await mote.load(SPARKS);
const fountain = readFileSync(join(root, 'examples/fountain.yaml'), 'utf8');

function assertNear(actual, expected, tolerance = 1e-5) {
  assert.equal(actual.length, expected.length);
  actual.forEach((value, i) => assert.ok(Math.abs(value - expected[i]) <= tolerance, `${actual}`));
}

test('the first calls give the native hash, on any number of threads', async () => {
  const expected = nativeHash('examples/fountain.yaml', 90);
  for (const threads of [1, 3]) {
    const own = await createMote({ threads });
    const sim = (await own.load(fountain)).createSim();
    sim.step(90);
    assert.equal(own.threads, threads);
    assert.equal(sim.hash(), expected);
    assert.ok(sim.column('sparks', 'P.y') instanceof Float32Array);
    own.dispose();
  }
});

test('a column is a view, which outlasts the growth of memory', async () => {
  const sim = effect.createSim();
  sim.step(10);
  const view = sim.column('sparks', 'P.y');
  (await mote.load(fountain, { settings: ['sparks.capacity=2000000'] }))
    .createSim()
    .effect.dispose();

  sim.editColumn('sparks', 'P.y').fill(7);
  assert.deepEqual([...view], Array(10).fill(7));
  assert.deepEqual(sim.column(undefined, 'id'), Uint32Array.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
});

test('a parameter changes the motion', () => {
  const sim = effect.createSim();
  sim.set('lift', 6);
  sim.spawn('sparks', 1);
  sim.step(15);
  assert.deepEqual(sim.get('lift'), [6]);
  assertNear(sim.column('sparks', 'vel.y').slice(0, 1), [6 * 0.25]);
});

test('a sim that moves spawns along its way, and one that teleports does not', () => {
  const [moved, jumped] = [effect.createSim(), effect.createSim()];
  moved.move([10, 0, 0]);
  jumped.teleport([10, 0, 0]);
  for (const sim of [moved, jumped]) sim.advance(1 / 6);

  assert.ok(moved.bounds().min[0] < 1.5 && moved.bounds().max[0] > 8.5);
  assert.deepEqual(jumped.bounds(), { min: [10, 0, 0], max: [10, 0, 0] });
  jumped.shiftOrigin([4, 0, 0]);
  assert.deepEqual(jumped.bounds().min, [6, 0, 0]);
});

test('spawned particles have their values, and their deaths are events', async () => {
  const sim = effect.createSim();
  sim.setEmitting(false);
  assert.equal(sim.bounds(), null);
  sim.spawn('sparks', 3, { 'P.x': [1, 2, 3], 'P.z': 5 });
  const copy = await sim.request({ columns: ['P.x'] });

  const events = [];
  while (!sim.isOver) {
    sim.step();
    events.push(...sim.events());
  }
  assert.deepEqual(
    events.map(({ kind, position }) => [kind, ...position]).sort(),
    [1, 2, 3].map((x) => ['death', x, 0, 5]),
  );
  assert.deepEqual([copy.count(), ...copy.column('sparks', 'P.x')], [3, 1, 2, 3]);
  assert.throws(() => copy.events(), /did not ask for events/);
  assert.equal(sim.totals().births, 3);
});

test('snapshots pass both ways between the package and the program', async () => {
  const folder = temporaryFolder();
  const [theirs, ours] = [join(folder, 'theirs.snap'), join(folder, 'ours.snap')];
  const path = 'examples/fireworks.yaml';
  const loaded = await mote.load(readFileSync(join(root, path)));
  native('run', path, '--steps', 20, '--checkpoint', theirs);

  const sim = loaded.createSim();
  sim.restore(readFileSync(theirs));
  sim.step(10);
  writeFileSync(ours, sim.save());
  assert.equal(sim.hash(), nativeHash(path, 30));
  assert.equal(nativeHash(path, 40, '--resume', ours), nativeHash(path, 40));

  assert.throws(() => sim.restore(sim.save().subarray(0, 100)), MoteError);
  assert.equal(sim.hash(), nativeHash(path, 30));
});

test('a new version of a scene inherits the particles', async () => {
  const earlier = effect.createSim();
  earlier.step(12);
  const later = (await mote.load(SPARKS.replace('lift: 0', 'lift: 1'))).createSim();
  assert.equal(later.inherit(earlier), 1);
  assert.deepEqual([later.count(), later.time], [12, 0.2]);
});

test('profiling times each pass', async () => {
  const sim = (await mote.load(fountain)).createSim();
  sim.profile();
  sim.step(5);
  const pass = sim.costs().find(({ kind }) => kind === 'pass');
  assert.match(pass.name, /gravity/);
  assert.ok(pass.seconds > 0);
});

test('a warning arrives after the call, so its handler may throw', async () => {
  const own = await createMote({
    threads: 1,
    onWarning(warning) {
      throw warning;
    },
  });
  const sim = (await own.load(SPARKS)).createSim();
  assert.throws(() => sim.spawn('sparks', 1001), { status: 'ok', line: 4 });
  assert.deepEqual([sim.count(), sim.totals().dropped], [1000, 1]);
});

test('memory past the limit is an error, after which the engine goes on', async () => {
  const small = await createMote({ threads: 1, maxMemory: 16 << 20 });
  const huge = await small.load(SPARKS, { settings: ['sparks.capacity=5000000'] });
  assert.throws(() => huge.createSim(), { status: 'memory' });

  // Nor does anything leak: each round takes over a megabyte.
  for (let round = 0; round < 50; round++) {
    const loaded = await small.load(SPARKS, { settings: ['sparks.capacity=40000'] });
    loaded.createSim().step();
    loaded.dispose();
  }
});

test('misuse throws, and names the cause', async () => {
  const sim = effect.createSim();
  const before = sim.hash();
  const foreign = (await (await createMote({ threads: 1 })).load(SPARKS)).createSim();
  const cases = [
    [() => sim.column('spark', 'P.y'), /did you mean "sparks"/],
    [() => sim.column('sparks', 'P.w'), /P\.w/],
    [() => sim.column('sparks'), /column/],
    [() => sim.editColumn('sparks', 'id'), /id/],
    [() => sim.count(3), /the system must be text/],
    [() => sim.set('lifts', 1), /did you mean "lift"/],
    [() => sim.set('lift', [1, 2]), /lift/],
    [() => sim.set('lift', '1'), /must be a number, not "1"/],
    [() => sim.set('lift', NaN), /finite/],
    [() => sim.step(0.016), /steps must be a whole number/],
    [() => sim.advance(), /seconds must be a number/],
    [() => sim.advance(-1), MoteError],
    [() => sim.move({ x: 1, y: 2, z: 3 }), /position must be an array of 3/],
    [() => sim.spawn('sparks', 2, { 'P.x': [1] }), /P\.x must be an array of 2/],
    [() => sim.inherit(foreign), /same mote/],
    [() => sim.inherit(effect), /same mote/],
    [() => sim.createView(null), /canvas/],
    [() => effect.createSim({ sed: 1 }), /no option "sed"/],
    [() => effect.createSim({ seed: 1.5 }), /seed must be a whole number/],
    [() => effect.createSim({ backend: 'webgl' }), /cpu, gpu or auto/],
    [() => effect.createSim({ backend: 'gpu' }), /no WebGPU/],
  ];
  for (const [misuse, message] of cases) assert.throws(misuse, message);

  assert.equal(sim.hash(), before);
  assert.equal(effect.createSim({ backend: 'auto' }).backend, 'cpu');
  await assert.rejects(createMote({ threads: 0 }), /threads must be/);
  await assert.rejects(sim.request({ columns: ['P.w'] }), /P\.w/);
});

test('disposing of a parent ends its children, and then every use throws', async () => {
  const own = await createMote({ threads: 2 });
  const loaded = await own.load(SPARKS);
  const sim = loaded.createSim();
  own.dispose();
  own.dispose();

  const uses = [
    () => sim.step(0),
    () => sim.time,
    () => sim.hash(),
    () => sim.column('sparks', 'P.x'),
    () => sim.set('lift', 1),
    () => sim.finish(),
    () => sim.costs(),
    () => loaded.createSim(),
    () => own.operators(),
  ];
  for (const use of uses) assert.throws(use, /has been disposed of/);
  await assert.rejects(own.load(SPARKS), /has been disposed of/);
  await assert.rejects(sim.request(), /has been disposed of/);
});

test('the catalogue has the operators that the program lists', () => {
  const schema = JSON.parse(native('schema')).definitions;
  const listed = Object.keys(schema).filter((name) => name.startsWith('operator_'));
  const operators = mote.operators();
  assert.deepEqual(
    operators.map(({ name }) => `operator_${name}`),
    listed,
  );
  for (const { name, help, parameters } of operators) {
    const { description, properties } = schema[`operator_${name}`];
    assert.equal(help, description);
    for (const parameter of parameters) {
      assert.ok(properties[parameter.name].description.startsWith(parameter.help));
      assert.ok(properties[parameter.name].description.endsWith(parameter.defaultValue));
    }
  }
});

test('the point under the pointer', () => {
  const lens = { position: [0, 0, 10], target: [0, 0, 0], up: [0, 1, 0], fov: 90, height: 4 };
  const perspective = { ...lens, projection: 'perspective' };
  assertNear(pointUnder(perspective, 2, 1, 0, [0, 0]), [20, 10]);
  assertNear(pointUnder(perspective, 2, 1, 0, [0, 0, 5]), [10, 5, 5]);
  assertNear(pointUnder({ ...lens, projection: 'orthographic' }, 2, 0, 1, [0, 0]), [-4, -2]);
  assert.equal(pointUnder(perspective, 2, 1, 0, [0, 0, 11]), null);
});
