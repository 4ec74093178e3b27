// The package on Chromium's WebGPU, against its own results on the CPU.
/* global engine, pixelsOf */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { useEnginePage } from './support/engine-page.js';
import { root, scenesIn, shrunk, SPARKS } from './support/native.js';

const inPage = useEnginePage({ webgpu: true });

test('a software GPU is used only when asked for', async () => {
  const found = await inPage(async (scene) => {
    const mote = (globalThis.mote = await engine.createMote());
    const effect = await mote.load(scene);
    const backends = [undefined, 'auto', 'gpu'].map(
      (backend) => effect.createSim({ backend }).backend,
    );
    return [mote.threads, mote.gpu.isSoftware, ...backends];
  }, SPARKS);
  assert.deepEqual(found, [1, true, 'cpu', 'cpu', 'gpu']);
});

const meanDifference = (a, b) => a.reduce((sum, x, i) => sum + Math.abs(x - b[i]), 0) / a.length;

// The software driver takes seconds to compile each scene, and the C tests run all their shaders.
// These two use every call that the engine makes of the browser.
const examples = scenesIn('examples').filter(
  (path) => process.env.ALL_EXAMPLES ?? /chase|fire\./.test(path),
);

for (const path of examples)
  test(`${path} runs and draws as on the CPU`, async () => {
    const scene = shrunk(readFileSync(join(root, path), 'utf8'));

    // These three show nothing until their particles have flown a while.
    const steps = /fireworks|rain|tornado/.test(path) ? 150 : 5;
    const [cpu, gpu] = await inPage(
      async ([scene, steps]) => {
        const effect = await globalThis.mote.load(scene, { settings: ['prewarm=0'] });
        const seconds = steps / effect.stepRate;
        const results = ['cpu', 'gpu'].map((backend) => {
          const sim = effect.createSim({ backend });
          const view = sim.createView(new OffscreenCanvas(96, 54), { seconds, still: true });
          sim.seek(seconds);
          view.draw(sim);
          const pixels = pixelsOf(view.canvas);
          const heights = effect.systems.flatMap(({ name }) => [
            ...sim.column(name, 'P.y').toSorted(),
          ]);
          return { renderer: view.renderer, pixels, heights };
        });
        effect.dispose();
        return results;
      },
      [scene, steps],
    );

    assert.deepEqual([gpu.renderer, gpu.heights.length], ['gpu', cpu.heights.length]);
    assert.ok(meanDifference(cpu.heights, gpu.heights) < 1e-3);

    // The pictures are ten times as like each other as like the background alone.
    const background = cpu.pixels.map((_, i) => cpu.pixels[i % 4]);
    const [error, whole] = [gpu.pixels, background].map((other) =>
      meanDifference(cpu.pixels, other),
    );
    assert.ok(error < whole / 10, `${error} of ${whole}`);
  });

test('all bits of a large column come back, whether waited for or requested', async () => {
  const scene =
    'mote: 1\nsystems: [{name: a, attributes: {bits: uint}, emit: [point: {count: 400001}]}]';
  const wrong = await inPage(async (scene) => {
    const effect = await globalThis.mote.load(scene);
    const sim = effect.createSim({ backend: 'gpu' });
    const expected = Uint32Array.from({ length: 400001 }, (_, i) => Math.imul(i, 0x9e3779b9));
    sim.editColumn('a', 'bits').set(expected);
    sim.step();

    const requested = (await sim.request({ columns: ['bits'] })).column('a', 'bits');
    const counts = [sim.column('a', 'bits'), requested].map(
      (column) => expected.filter((word, i) => word !== column[i]).length,
    );
    effect.dispose();
    return counts;
  }, scene);
  assert.deepEqual(wrong, [0, 0]);
});

test('a request has the state of its moment, and a snapshot moves to the CPU', async () => {
  const found = await inPage(async (scene) => {
    const effect = await globalThis.mote.load(scene);
    const [sim, onCpu] = [effect.createSim({ backend: 'gpu' }), effect.createSim()];
    sim.profile();
    sim.step(10);
    const early = sim.request();
    sim.spawn('sparks', 2, { 'P.x': [3, 4] });
    sim.step(25);
    const late = await sim.request({ events: true });
    onCpu.restore(sim.save());

    const cancelled = sim.request().catch(({ message }) => message);
    const isTimed = sim.costs().some(({ seconds }) => seconds > 0);
    sim.dispose();
    const counts = [(await early).count(), late.count(), onCpu.count()];
    return [counts, late.events().map(({ kind }) => kind), isTimed, await cancelled];
  }, SPARKS);
  assert.deepEqual(found, [[10, 32, 32], ['death'], true, 'this sim has been disposed of']);
});

test('when a shared device is lost, its sims throw and the CPU goes on', async () => {
  const found = await inPage(async (scene) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const mote = await engine.createMote({ gpu: device });
    const effect = await mote.load(scene);
    const sim = effect.createSim({ backend: 'gpu' });
    sim.step(3);
    const pending = sim.request();
    device.destroy();

    const attempt = async (work) => work();
    const uses = [() => sim.column('sparks', 'P.x'), () => pending, () => sim.step()];
    uses.push(() => effect.createSim({ backend: 'gpu' }));
    const messages = await Promise.all(uses.map((use) => attempt(use).catch((e) => e.message)));
    const onCpu = effect.createSim({ backend: 'auto' });
    onCpu.step(3);
    const result = [messages, mote.gpu, onCpu.count()];
    mote.dispose();
    return result;
  }, SPARKS);
  for (const message of found[0]) assert.match(message, /WebGPU/);
  assert.deepEqual(found.slice(1), [null, 3]);
});

test('a browser that adds noise to canvases gets no GPU sims', async () => {
  const message = await inPage(async (scene) => {
    const { prototype } = OffscreenCanvasRenderingContext2D;
    const { getImageData } = prototype;
    prototype.getImageData = function (...area) {
      const picture = getImageData.apply(this, area);
      picture.data[4000] ^= 1;
      return picture;
    };
    const effect = await (await engine.createMote()).load(scene);
    try {
      effect.createSim({ backend: 'gpu' });
    } catch (error) {
      return error.message;
    } finally {
      prototype.getImageData = getImageData;
    }
  }, SPARKS);
  assert.match(message, /privacy setting/);
});
