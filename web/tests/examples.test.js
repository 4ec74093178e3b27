// The package's examples, as static pages in Chromium, one animation frame at a time.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { createMote } from 'mote-engine';
import { PNG } from 'pngjs';
import { Game } from '../package/examples/horde/game.js';
import { launch, serve } from './support/browser.js';
import { root } from './support/native.js';
import { assertNear } from './support/near.js';

let browser, server;
before(async () => ([browser, server] = await Promise.all([launch(), serve(join(root, 'web'))])));
after(() => Promise.all([browser.close(), server.close()]));

// runFrames(n) gives the page n frames of 50 ms, and returns the last one's picture.
function takeOverFrames() {
  let [now, wake] = [0];
  const waiting = [];
  performance.now = () => now;
  globalThis.requestAnimationFrame = (callback) => {
    wake?.();
    return waiting.push(callback);
  };

  const nextRequest = () => waiting.length || new Promise((resolve) => (wake = resolve));
  globalThis.runFrames = async (count) => {
    for (let i = 0; i < count; i++) {
      await nextRequest();
      now += 50;
      for (const callback of waiting.splice(0)) callback(now);
    }
    await nextRequest();
    return document.querySelector('canvas').toDataURL();
  };
}

async function visit(t, name) {
  const page = await browser.newPage({ viewport: { width: 300, height: 200 }, hasTouch: true });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => line.type() === 'error' && faults.push(line.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });

  await page.addInitScript(takeOverFrames);
  await page.goto(`${server.url}package/examples/`);
  await page.goto(await page.getByText(name, { exact: true }).evaluate((s) => s.parentNode.href));
  return page;
}

async function runFrames(page, count) {
  const url = await page.evaluate((n) => globalThis.runFrames(n), count);
  return PNG.sync.read(Buffer.from(url.split(',')[1], 'base64'));
}

// The places of the pixels that pass.
function find({ width, data }, passes) {
  const places = [];
  for (let i = 0; i < data.length / 4; i++)
    if (passes(...data.subarray(4 * i, 4 * i + 3))) places.push([i % width, Math.floor(i / width)]);
  return places;
}

const timeout = 120_000;

test('the canvas example shows a bright ring', { timeout }, async (t) => {
  const picture = await runFrames(await visit(t, 'Canvas'), 2);
  const radii = find(picture, (_, green) => green > 220).map(([x, y]) =>
    Math.hypot(x - 150, y - 100),
  );
  assert.ok(radii.length > 200, `${radii.length} bright pixels`);

  const metre = 100 / (6 * Math.tan((17.5 * Math.PI) / 180));
  assertNear(radii.sort((a, b) => a - b)[radii.length >> 1], metre, 3);
});

test('in the three.js example, a stone hides the left of the fire', { timeout }, async (t) => {
  const picture = await runFrames(await visit(t, 'three.js'), 2);
  const flames = find(picture, (red, green, blue) => red > 240 && green > 200 && blue < red - 20);
  const low = flames.filter(([, y]) => y > 100);
  assert.ok(low.filter(([x]) => x >= 150).length > 60, `${low.length} pixels of flame`);
  assert.deepEqual(
    low.filter(([x]) => x < 145),
    [],
  );
  assert.ok(find(picture, (red, _, blue) => blue > 200 && red < blue - 20).length > 20, 'the wisp');
});

test('in the horde game, keys and two fingers walk and blast alike', { timeout }, async (t) => {
  // The horde is still out of sight, so only the player decides the pictures.
  async function play(walk, blast) {
    const page = await visit(t, 'Horde');
    await page.getByRole('button', { name: 'Play' }).tap();
    const start = await runFrames(page, 2);
    await walk(page);
    const walked = await runFrames(page, 4);
    assert.ok(!start.data.equals(walked.data));

    await blast(page);
    const ring = find(await runFrames(page, 2), (_, green, blue) => blue > 200 && green > 180);
    assert.ok(ring.length > 300, `${ring.length} pixels of the blast`);
    return walked.data;
  }

  // The fingers stay down. It waits until the page has had the pointer `event`.
  let session;
  async function touch(page, type, event, ...fingers) {
    session ??= await page.context().newCDPSession(page);
    const listen = (name) => ({ had: new Promise((resolve) => addEventListener(name, resolve)) });
    const listener = await page.evaluateHandle(listen, event);
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    await session.send('Input.dispatchTouchEvent', { type, touchPoints });
    await listener.evaluate(({ had }) => had.then(() => true));
  }

  const byKeys = await play(
    (page) => page.keyboard.down('KeyW'),
    (page) => page.keyboard.press('Space'),
  );
  const byTouch = await play(
    async (page) => {
      await touch(page, 'touchStart', 'pointerdown', [60, 150]);
      await touch(page, 'touchMove', 'pointermove', [60, 70]);
    },
    (page) => touch(page, 'touchStart', 'pointerdown', [60, 70], [236, 136]),
  );
  assert.ok(byKeys.equals(byTouch));
});

test('in the horde game, walls stop the player, who scores and is overrun', async () => {
  const mote = await createMote({ threads: 1 });
  const sparks = readFileSync(join(root, 'web/package/examples/horde/sparks.yaml'));
  const game = await Game.create(mote, await mote.load(sparks));

  for (let i = 0; i < 150; i++) game.step([0.8, -0.6]);
  assertNear(game.player, [41 - 0.4, 25 + 0.4], 0.12);

  while (game.health > 0 && game.steps < 60 * 120) game.step([0, 0]);
  assert.ok(game.health <= 0 && game.score > 20, `health ${game.health}, score ${game.score}`);
});
