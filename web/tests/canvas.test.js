// The package in Chromium without WebGPU: every example, its pictures, and `play`.
/* global engine, pixelsOf */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { useEnginePage } from './support/engine-page.js';
import {
  hasText,
  native,
  nativeHash,
  root,
  scenesIn,
  shrunk,
  temporaryFolder,
} from './support/native.js';
import { assertNear } from './support/near.js';

const inPage = useEnginePage({ isolated: true, deviceScaleFactor: 2 });
const folder = temporaryFolder();

test('an isolated page has threads, and this one no GPU', async () => {
  const found = await inPage(async () => {
    globalThis.mote = await engine.createMote({ threads: 2 });
    return [globalThis.mote.threads, globalThis.mote.gpu];
  });
  assert.deepEqual(found, [2, null]);
  while (inPage.page.workers().length === 0) await inPage.page.waitForEvent('worker');
});

const read = (path) => readFileSync(join(root, path), 'utf8');

for (const path of scenesIn('examples').filter((path) => !hasText(read(path))))
  test(`${path} has the native hash, and the native pixels`, async () => {
    // The page draws a single frame, which has no trails, and a canvas rounds translucent colours.
    const whole = read(path)
      .replace(/trails: [\d.]+/, 'trails: 0')
      .replace('background: transparent', 'background: "#000000"');

    // Grids and loops over neighbours take by far the longest.
    const scene = /grid: \{cells|neighbours\(/.test(whole) ? shrunk(whole) : whole;
    const copy = join(folder, 'example.yaml');
    writeFileSync(copy, scene);

    const [hash, pixels] = await inPage(async (scene) => {
      const effect = await globalThis.mote.load(scene);
      const sim = effect.createSim();
      const view = sim.createView(new OffscreenCanvas(96, 54), {
        still: true,
        seconds: 6 / effect.stepRate,
      });
      sim.step(6);
      view.draw(sim);
      const result = [sim.hash(), pixelsOf(view.canvas)];
      effect.dispose();
      return result;
    }, scene);

    const picture = join(folder, 'native.png');
    assert.equal(hash, nativeHash(copy, 6, '--size', '96x54', '-o', picture));
    assert.ok(PNG.sync.read(readFileSync(picture)).data.equals(Buffer.from(pixels)));
  });

test("the browser's decoder reads a JPEG as the program does", async () => {
  const scene = 'mote: 1\nsystems: [{name: a, emit: [image: {file: flag.jpg, count: 500}]}]';
  writeFileSync(join(folder, 'a.yaml'), scene);
  writeFileSync(join(folder, 'flag.jpg'), readFileSync(join(root, 'docs/images/flag.jpg')));

  const [hash, fault] = await inPage(async (scene) => {
    const effect = await globalThis.mote.load(scene, { baseUrl: '/docs/images/' });
    const files = { 'flag.jpg': Uint8Array.of(0xff, 0xd8, 0xff, 0) };
    return [effect.createSim().hash(), await globalThis.mote.load(scene, { files }).catch(String)];
  }, scene);
  assert.equal(hash, native('run', join(folder, 'a.yaml'), '--steps', 0, '--hash'));
  assert.match(fault, /scene.yaml:2:.*flag.jpg: this JPEG cannot be read/);
});

// In DejaVu Sans, the capital I is a rectangle of 202 x 1,493 in an em of 2,048.
test('the browser sets text in an installed font and from a file', async () => {
  const file = [...readFileSync('/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf')];
  const [named, loaded, fault] = await inPage(async (file) => {
    const files = { 'sans.ttf': Uint8Array.from(file) };
    const measure = async (font) => {
      const scene = `mote: 1\nsystems: [{name: a, emit: [text: {string: I, font: ${font}, count: 9000}]}]`;
      const sim = (await globalThis.mote.load(scene, { files })).createSim();
      return ['P.x', 'P.y'].map((name) => 2 * 2048 * Math.max(...sim.column('a', name)));
    };
    const fault = await measure('Nonesuch').catch(String);
    return [await measure('DejaVu Sans'), await measure('sans.ttf'), fault];
  }, file);

  for (const [width, height] of [named, loaded])
    assert.ok(Math.abs(width - 202) < 15 && Math.abs(height - 1493) < 15, `${width} x ${height}`);
  assert.match(fault, /scene.yaml:2:.*"Nonesuch" is not installed/);
});

const DOT = `mote: 1
parameters: {mouse: [0, 0], mouse_down: 0}
systems:
  - name: dot
    emit: [point: {count: 1, color: "#00ff00"}]
    update: [kernel: {code: "void main() { P = vec3(mouse, 0.0); }"}]
    draw: [sprites: {size: 1, shape: square, blend: alpha}]
camera: {projection: orthographic, position: [0, 0, 5], target: [0, 0, 0], height: 10}
render: {exposure: 1, bloom: 0, background: transparent}
`;

test('play fills a canvas at the size it has, and follows the pointer', async () => {
  await inPage(async (scene) => {
    const canvas = document.body.appendChild(document.createElement('canvas'));
    globalThis.player = await engine.play(canvas, scene, { threads: 1 });
  }, DOT);

  // The canvas is 300 x 150, so a metre is 15 CSS pixels.
  const showsDotAt = ([x, y]) => {
    const { canvas } = globalThis.player.view;
    const at = (x, y) => canvas.getContext('2d').getImageData(2 * x, 2 * y, 1, 1).data;
    return at(x, y)[1] > 150 && at(x, y)[3] === 255 && at(x + 20, y)[3] === 0;
  };
  await inPage.page.waitForFunction(showsDotAt, [150, 75]);
  await inPage.page.mouse.click(60, 30);
  await inPage.page.waitForFunction(showsDotAt, [60, 30]);

  const sizes = await inPage(async () => {
    const { player } = globalThis;
    player.dispose();
    for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
    const { width, height, clientWidth, clientHeight } = player.view.canvas;
    return [width, height, clientWidth, clientHeight];
  });
  assert.deepEqual(sizes, [600, 300, 300, 150]);
});

test("the browser's fonts give a text its letters", async () => {
  const scene = `mote: 1
systems: [{name: a, emit: [text: {string: "I    I", size: 2, count: 400}]}]`;
  const [x, y] = await inPage(async (scene) => {
    const sim = (await globalThis.mote.load(scene)).createSim();
    return ['P.x', 'P.y'].map((name) => [...sim.column('a', name)]);
  }, scene);

  // Two upright bars, as tall as capitals, with nothing between them.
  assertNear(Math.max(...y) - Math.min(...y), 1.4, 0.2);
  assert.ok(x.every((value) => Math.abs(value) > 0.8));
  assertNear(x.filter((value) => value > 0).length, 200, 50);
});
