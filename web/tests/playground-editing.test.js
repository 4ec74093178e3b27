// Editing and playing in the playground, without WebGPU or threads.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { dot, heightOf } from './support/playground-scenes.js';
import { assertNear, brightPart, linkTo, usePlayground } from './support/playground.js';

const visit = usePlayground();
const seen = async (playground) => brightPart(await playground.pixels());

test('a newcomer sees an example move, and can pick any other by keyboard', async (t) => {
  const playground = await visit(t, '');
  const { page } = playground;
  const first = await playground.pixels();
  await playground.playsPast((await playground.time()) + 0.05);
  await page.keyboard.press('g');
  assert.ok(brightPart(first).share > 0.01);
  assert.notDeepEqual((await playground.pixels()).data, first.data);
  assert.ok(await playground.button('GPU').isDisabled());

  const examples = readdirSync(new URL('../../examples', import.meta.url));
  const images = page.getByRole('list', { name: 'Examples' }).locator('img');
  await images.first().waitFor();
  await images.evaluateAll((all) => Promise.all(all.map((image) => image.decode())));
  assert.equal(await images.count(), examples.filter((name) => name.endsWith('.yaml')).length);

  await page.getByRole('link', { name: 'Noise walker' }).press('Enter');
  await page.locator('#editor').getByText('A walker whose').waitFor();
  assert.equal(await page.getByLabel('Scene name').inputValue(), 'Noise walker');
});

// These share a page, since loading one is most of a test's time.
test('editing and playing', async (t) => {
  const playground = await visit(t, linkTo(dot()));
  const { page } = playground;

  await t.test(
    'an edit keeps the particles, and a broken one leaves the last good scene running',
    async () => {
      await playground.open(dot({ y: 1 }));
      await playground.playsPast(0.2);

      // The disc keeps the place and colour of its birth, but is drawn at the new size.
      const before = await seen(playground);
      await playground.write(dot({ y: -1, color: '#00ff00', size: 1 }));
      const after = await seen(playground);
      assert.equal(after.hue, 'red');
      assertNear(heightOf(after), 1, 0.03);
      assertNear(after.share / before.share, 4, 0.3);

      await playground.write(dot().replace('point:', 'poynt:'));
      assert.match(await page.locator('#problems').textContent(), /Line 5 .*poynt/);
      await page.getByText('Showing the last version that worked').waitFor();
      await playground.playsPast((await playground.time()) + 0.1);
      assert.deepEqual(await seen(playground), after);

      await playground.press('Restart');
      assert.equal((await seen(playground)).hue, 'green');

      // This one compiles, and fails in its first step.
      const loop =
        '\n    update: [kernel: {code: "void main() { while (P.z < 1.0) P.z *= 0.5; }"}]';
      await playground.write(`${dot({ more: loop })}\nmax_iterations: 100`);
      assert.match(await page.locator('#problems').textContent(), /max_iterations/);
      await playground.playsPast((await playground.time()) + 0.1);

      // When its last particle has died, a scene starts again.
      await playground.write(`${dot().replace('count: 1', 'count: 1, life: 0.1')}\nseconds: 0.2`);
      assert.equal(await page.locator('#problems').textContent(), '');
      await playground.playsPast(0.15);
      await page.waitForFunction(
        () => parseFloat(document.querySelector('#transport .time').textContent) < 0.15,
      );
    },
  );

  await t.test('time can be scrubbed and stepped, and edits show while paused', async () => {
    await playground.open(`${dot({ y: -1, speed: 0.5 })}\nprewarm: 1`);
    const assertHeight = async (y) => assertNear(heightOf(await seen(playground)), y, 0.02);

    // This edit skips the prewarming, which going back must make up for.
    await playground.write(`${dot({ y: -1, speed: 0.5, size: 0.6 })}\nprewarm: 1`);
    await playground.pauseAt(4);
    await assertHeight(1.5);
    await playground.pauseAt(1);
    await assertHeight(0);

    await page.locator('#picture').press('>');
    await playground.press('Step forward');
    assert.equal(await playground.time(), 2.02);
    await playground.press('Step back');
    await assertHeight(0.5);

    await playground.write(dot({ y: -1, speed: 1 }));
    assert.equal(await playground.time(), 2);
    await assertHeight(1);

    await playground.showTab('Controls');
    const slider = page.getByRole('slider', { name: /speed$/ }).first();
    await slider.scrollIntoViewIfNeeded();
    const box = await slider.boundingBox();
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width / 5, box.y + box.height / 2, { steps: 3 });
    await page.mouse.up();
    await playground.settled();
    const speed = Number(/speed: ([-\d.]+)/.exec(await playground.text())[1]);
    assert.ok(speed < 0.9);
    await assertHeight(-1 + 2 * speed);

    await page.locator('.statistics summary').click();
    await page.getByRole('row', { name: 'dot 1' }).waitFor();
    await page.getByRole('row', { name: /^Step on CPU/ }).waitFor();
    await page.locator('.statistics summary').click();
  });

  await t.test('a control keeps the automatic camera, but never overrides the text', async () => {
    const scene = `mote: 1
systems:
  - name: ring
    emit: [ring: {radius: 1, count: 100, steps: 100, direction: [0, 0, 1]}]
    draw: [sprites: {size: 0.05, shape: disc}]`;
    await playground.open(scene);
    await playground.pauseAt(0);
    await playground.showTab('Controls');
    async function enter(name, value) {
      const box = page.locator(`#panel input[aria-label$="${name}"]:not([type=range])`);
      await box.fill(value);
      await box.press('Enter');
      await playground.settled();
    }
    async function width() {
      const { data, width } = await playground.pixels();
      const columns = [];
      for (let i = 0; i < data.length; i += 4) if (data[i + 2] > 128) columns.push((i / 4) % width);
      return Math.max(...columns) - Math.min(...columns);
    }

    const whole = await width();
    await enter('radius', '0.5');
    assertNear((await width()) / whole, 1.05 / 2.05, 0.03);
    await enter('size', '0.2');
    assertNear((await width()) / whole, 1.2 / 2.05, 0.03);
    await playground.press('Restart');
    assert.ok((await width()) / whole > 0.9);
  });

  await t.test('a drag orbits, or moves the scene’s mouse', async () => {
    await playground.open(dot({ y: 1.5 }));
    await playground.pauseAt(0);

    // A quarter of the picture's height turns the camera by 0.875 radians.
    await playground.drag([0.5, 0.5], [0.5, 0.75]);
    assertNear(heightOf(await seen(playground)), 1.5 * Math.cos(0.875), 0.03);
    await playground.press('Reset view');
    assertNear(heightOf(await seen(playground)), 1.5, 0.03);

    await page.locator('#picture').press('Shift+ArrowDown');
    await playground.settled();
    assertNear(heightOf(await seen(playground)), 1.5 - 0.16, 0.03);

    const follow = '\n    update: [kernel: {code: "void main() { P = mouse; }"}]';
    await playground.write(`${dot({ more: follow })}\nparameters: {mouse: [0, 0, 0]}`);
    await playground.drag([0.5, 0.5], [0.2, 0.7]);
    await playground.press('Step forward');
    const { x, y } = await seen(playground);
    assertNear(x, 0.2, 0.01);
    assertNear(y, 0.7, 0.01);
  });
});

test('everything fits a phone', async (t) => {
  const viewport = { width: 360, height: 640 };
  const playground = await visit(t, linkTo(dot()), { viewport, isMobile: true, hasTouch: true });
  const { page } = playground;
  await playground.button('Pause').tap();

  const boxes = await page
    .locator('#picture, #panel, :is(#bar, #transport) :is(button, input):visible')
    .evaluateAll((all) => all.map((element) => element.getBoundingClientRect().toJSON()));
  assert.ok(boxes.length > 12);
  for (const box of boxes) {
    assert.ok(box.left >= 0 && box.right <= viewport.width && box.bottom <= viewport.height);
    assert.ok(box.width >= 24 && box.height >= 24);
  }
  assert.equal((await page.locator('#picture').boundingBox()).width, viewport.width);
  assert.equal((await seen(playground)).hue, 'red');

  // A picture of 4:3 would show x from -2.7 to 2.7, by either camera, and so must this narrow one.
  const flat = dot({ size: 0.3 }).replace('[0, 0, 0], speed', '[2.4, 0, 0], speed');
  await playground.open(flat);
  await playground.pauseAt(0);
  await playground.press('Hide or show the editor');
  await page.waitForFunction(() => {
    const { width, height } = document.querySelector('#picture');
    return height > 1.3 * width;
  });
  await playground.settled();
  assertNear((await seen(playground)).x, 0.95, 0.02);
  await page.evaluate(
    (hash) => (location.hash = hash),
    linkTo(flat.replace('projection: orthographic, height: 4', 'fov: 43.6'), { name: 'Deep' }),
  );
  await page.waitForFunction(() => document.title.startsWith('Deep'));
  await playground.settled();
  assertNear((await seen(playground)).x, 0.95, 0.02);
});
