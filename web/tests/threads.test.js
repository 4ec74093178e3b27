// The package's workers. Results are the same without them, so no other test would miss them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { createMote } from 'mote-engine';

const WORKERS = 2;

// Wakes the workers once all of them sleep on one of these words, and returns its index.
async function findSleepers(words, first, end) {
  for (let attempt = 0; attempt < 200; attempt++) {
    await setTimeout(100);
    for (let i = first; i < end; i++) if (Atomics.notify(words, i) === WORKERS) return i;
  }
  assert.fail('the workers are not waiting for tasks');
}

test('workers go back to waiting for tasks, as do those that take over for a crowd', async () => {
  const mote = await createMote({ threads: 1 + WORKERS });
  const scene = 'mote: 1\nsystems: [{name: a, emit: [box: {count: 200000}], forces: [gravity]}]';
  const words = new Int32Array(mote.engine.heap.memory.buffer);
  const queue = await findSleepers(words, 0, 2 ** 19); // the stack and the static data

  const sim = (await mote.load(scene)).createSim();
  for (const hasCrowd of [false, false, true, true]) {
    if (hasCrowd) await mote.createCrowd({ map: { width: 4, height: 4 } });
    sim.step(5);
    await findSleepers(words, queue, queue + 1);
  }
  mote.dispose();
});
