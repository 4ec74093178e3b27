// Crowds in Node, against what geometry says.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createMote, MoteError } from 'mote-engine';
import { assertNear } from './support/near.js';

const mote = await createMote({ threads: 1 });
const small = (options) =>
  mote.createCrowd({ map: { width: 20, height: 10 }, capacity: 8, ...options });

// The seconds until the first arrival.
function walk(crowd) {
  for (let step = 1; step <= 1200; step++) {
    crowd.step(1 / 60);
    if (crowd.arrivals.length > 0) return step / 60;
  }
  return Infinity;
}

test("an agent walks at its group's speed to its group's goal, and leaves by an exit", async () => {
  const crowd = await small({ speed: 2, groups: [{ speed: 5 }, { radius: 0.3 }] });
  crowd.setGoals([
    { position: [1, 5], group: 0 },
    { position: [15, 5], radius: 1, group: 1, exit: true },
  ]);
  const agent = crowd.add({ position: [4, 5], velocity: [2, 0], group: 1 });

  assertNear(walk(crowd), 10 / 2, 0.3);
  assert.deepEqual(crowd.arrivals, [{ agent, goal: 1 }]);
  assert.deepEqual([crowd.count, crowd.get(agent), crowd.remove(agent)], [0, null, false]);
});

test('a rollback restores orders and attributes', async () => {
  const crowd = await small({ attributeCount: 2 });
  const [doomed, scout] = [2, 4].map((y) => crowd.add({ position: [2, y] }));
  crowd.agents.attributes[1].set([10, 20]);
  crowd.order([scout], { kind: 'go', position: [15, 5] });
  const snapshot = crowd.save();
  const before = crowd.hash();

  const hashes = [0, 1].map(() => {
    crowd.remove(doomed);
    assert.deepEqual([...crowd.agents.attributes[1]], [20]);
    crowd.agents.attributes[1][0] -= 5;
    assertNear(walk(crowd), 13 / 4, 0.7);
    const after = crowd.hash();
    crowd.restore(snapshot);
    assert.equal(crowd.hash(), before);
    return after;
  });
  assert.equal(hashes[0], hashes[1]);
  assert.notEqual(hashes[0], before);
  const other = await small();
  assert.throws(() => other.restore(snapshot), /another crowd/);
});

test('an order takes an agent by its waypoints, and is reported when carried out', async () => {
  const crowd = await small({ speed: 2, anticipation: 1 });
  const agent = crowd.add({ position: [2, 5] });
  crowd.order([agent], { kind: 'go', waypoints: [[9, 5]], position: [4, 5] });

  // It turns a cell before the waypoint: 10 m, and up to a second to start, turn and stop.
  assertNear(walk(crowd), 5.5, 0.5);
  assert.deepEqual(crowd.arrivals, [{ agent, goal: -1 }]);
  assert.throws(() => crowd.order([agent], { kind: 'go', position: [99, 5] }), MoteError);
});

test('costs are read row by row, and a wall blocks until it is opened', async () => {
  const costs = Array.from({ length: 200 }, (_, i) => (i % 20 === 10 ? 0 : i < 20 ? 3 : 1));
  for (const values of [costs, Float32Array.from(costs), Uint8Array.from(costs)]) {
    const crowd = await small({ map: { width: 20, height: 10, costs: values }, cell: 2 });
    const costAt = (x, y) => crowd.probe([x, y]).cost;
    assert.deepEqual([costAt(1, 1), costAt(1, 3), costAt(21, 9), costAt(-1, 3)], [3, 1, 0, 0]);

    crowd.setGoals([{ position: [35, 11], radius: 0.5 }]);
    crowd.plan();
    assert.equal(crowd.probe([5, 11]).distance, Infinity);

    crowd.setCost([10, 4, 1, 3], 1);
    crowd.plan();
    assert.equal(crowd.isPlanning, false);
    assertNear(crowd.probe([5, 11]).distance, 30, 2);
    assertNear(crowd.probe([5, 11]).heading, [1, 0], 0.05);
  }
});

test('set keeps what it does not name, push divides by mass, and the views show both', async () => {
  const crowd = await small({ groups: [{}, {}] });
  const first = crowd.add({ position: [1, 2] });
  const second = crowd.add({ position: [3, 4], speed: 1.5, mass: 4, group: 1 });
  crowd.set(second, { position: [5, 6] });
  crowd.push(second, [8, -4]);

  const state = { position: [5, 6], velocity: [2, -1], speed: 1.5, mass: 4, group: 1 };
  assert.deepEqual(crowd.get(second), { ...state, team: 0, radius: 0 });
  const { count, attributes, ...columns } = crowd.agents;
  assert.deepEqual([count, attributes], [2, []]);
  assert.deepEqual(
    Object.values(columns).map((column) => [...column]),
    [
      [first, second],
      [1, 5],
      [2, 6],
      [0, 2],
      [0, -1],
      [0, 1],
      [0, 0],
      [Math.fround(0.2), Math.fround(0.2)],
    ],
  );

  assert.equal(crowd.remove(first), true);
  assert.deepEqual([...crowd.agents.handles], [second]);
  assert.notEqual(crowd.add({ position: [-5, 2] }), first);
  assert.equal(crowd.relocated, 1);
});

test('the queries find agents and walls', async () => {
  const crowd = await small({ radius: 0.25 });
  const [a, b] = [2, 5, 9].map((x) => crowd.add({ position: [x, 5] }));
  crowd.setCost([0, 8, 20, 1], 0);

  assert.deepEqual(new Set(crowd.within([3, 5], 2.5)), new Set([a, b]));
  assert.deepEqual(crowd.within([15, 5], 1), []);
  assert.equal(crowd.nearest([3, 5]), a);
  assert.equal(crowd.nearest([3, 5], { except: a }), b);
  assert.equal(crowd.nearest([3, 5], { reach: 0.5 }), null);

  const shot = crowd.raycast([2, 5], [19, 5], { except: a });
  assert.equal(shot.agent, b);
  assertNear([...shot.point, shot.distance], [4.75, 5, 2.75]);
  const missed = crowd.raycast([15.5, 5], [15.5, 9.5]);
  assert.equal(missed.agent, null);
  assertNear(missed.distance, 3, 1e-3);
  assert.equal(crowd.raycast([12, 1], [18, 1]), null);
});

test('misuse of a crowd throws', async () => {
  await assert.rejects(small({ sped: 1 }), /no option "sped"/);
  await assert.rejects(small({ groups: [{ mass: 1 }] }), /no option "mass"/);
  await assert.rejects(small({ groups: [] }), MoteError);
  await assert.rejects(small({ map: { width: 2 } }), /height must be a whole number/);
  await assert.rejects(small({ map: { width: 2, height: 2, costs: [1] } }), /costs must be 4/);
  await assert.rejects(small({ map: { width: 1, height: 1, costs: ['#'] } }), /costs\[0\]/);

  const crowd = await small({ capacity: 1 });
  const agent = crowd.add({ position: [1, 1] });
  assert.throws(() => crowd.add({ position: [1, 1] }), MoteError);
  assert.throws(() => crowd.add({ x: 1 }), /no option "x"/);
  assert.throws(() => crowd.get(0), /a handle/);
  assert.throws(() => crowd.step(), /seconds must be a number/);
  assert.throws(() => crowd.step(16), MoteError);
  assert.throws(() => crowd.setGoals([{ radius: 1 }]), /position must be an array of 2/);
  assert.throws(() => crowd.setGoals([{ position: [99, 1] }]), MoteError);
  assert.throws(() => crowd.setCost([0.5, 0, 1, 1], 0), /cells\[0\] must be a whole number/);
  assert.throws(() => crowd.probe([1, 1], 1), /group must be from 0 to 0/);

  crowd.remove(agent);
  assert.throws(() => crowd.set(agent, { mass: 2 }), MoteError);
  assert.throws(() => crowd.push(agent, [1, 0]), MoteError);
  crowd.dispose();
  assert.throws(() => crowd.agents, /disposed of/);
  assert.throws(() => crowd.step(0.1), /disposed of/);
});

test("a sim's crowd takes orders, and answers queries by team", async () => {
  const effect = await mote.load(`mote: 1
systems:
  - name: army
    capacity: 11
    attributes: {team: int}
    emit: [box: {position: [4, 5, 0], size: [6, 6, 0], count: 10, team: 'int(id % 2u)'}]
    crowd: {map: {size: [20, 10]}}
`);
  const sim = effect.createSim();
  const crowd = sim.crowd();
  const odd = crowd.find([0, 0], 99, { teams: [1] });
  assert.deepEqual(odd.map(Number).sort(), [10, 2, 4, 6, 8]);

  const giant = crowd.add({ position: [1, 9], team: 5, radius: 0.5 });
  assert.equal(crowd.get(giant).team, 5);
  assert.equal(crowd.raycast([0.1, 9], [19, 9], { teams: [5] }).agent, giant);
  assert.equal(crowd.raycast([0.1, 9], [19, 9], { teams: [] }), null);

  crowd.order(odd, { kind: 'go', position: [16, 5] });
  sim.seek(6);
  assert.equal(crowd.arrivals.length, 5);
  for (const agent of odd) assertNear(sim.column('army', 'P.x')[crowd.indexOf(agent)], 16, 1.5);
  assert.throws(() => crowd.step(1 / 60), /step the sim/);

  effect.dispose();
  assert.ok(crowd.isDisposed);
});

test('the first crowd fetches its code, which threads that were already working then run', async () => {
  const lean = await createMote({ threads: 1, solversWasm: 'missing.wasm' });
  const rain =
    'mote: 1\nsystems: [{name: a, emit: [box: {position: [60, 60, 0], size: [99, 99, 0], count: 20000}]';
  const horde = `${rain}, crowd: {map: {size: [120, 120]}, contacts: true}}]`;
  (await lean.load(`${rain}}]`)).createSim().step(2);
  await assert.rejects(lean.load(horde), /no file at .*missing\.wasm/);
  const rope = 'mote: 1\nsystems: [{name: a, emit: [rope], update: [constraints]}]';
  await assert.rejects(lean.load(rope), /no file at .*missing\.wasm/);
  await assert.rejects(lean.createCrowd(), /no file at .*missing\.wasm/);

  const hashes = [];
  for (const threads of [1, 3]) {
    const engine = await createMote({ threads });
    const earlier = (await engine.load(`${rain}}]`)).createSim();
    earlier.step(30);
    const sim = (await engine.load(horde)).createSim();
    sim.step(60);
    earlier.step(30);
    hashes.push([earlier.hash(), sim.hash()]);
    engine.dispose();
  }
  assert.deepEqual(hashes[1], hashes[0]);
});
