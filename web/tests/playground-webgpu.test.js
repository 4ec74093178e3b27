// The playground with WebGPU, and with threads.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { dot, heightOf } from './support/playground-scenes.js';
import { assertNear, brightPart, linkTo, usePlayground } from './support/playground.js';

const visit = usePlayground({ webgpu: true, isolated: true });

test('a scene moves to the GPU and back, and a link starts on the CPU', async (t) => {
  const playground = await visit(t, linkTo(dot({ speed: 1 })));
  const { page } = playground;
  const runsOn = (name) => page.getByRole('button', { name, pressed: true }).waitFor();
  async function assertDisc(hue, height, pixels) {
    const disc = brightPart(pixels ?? (await playground.pixels()));
    assert.equal(disc.hue, hue);
    assertNear(heightOf(disc), height, 0.03);
  }

  await playground.pauseAt(0.5);
  await runsOn('CPU');
  await playground.press('GPU');
  await runsOn('GPU');
  await assertDisc('red', 0.5);
  await page.locator('.statistics summary').click();
  await page.getByRole('row', { name: /^Draw on GPU/ }).waitFor();
  await page.getByRole('row', { name: 'dot 1' }).waitFor();
  await page.locator('.statistics summary').click();

  await playground.write(dot({ speed: 2, color: '#00ff00' }));
  await assertDisc('green', 1);
  await playground.press('Play');
  await playground.playsPast(0.55);
  await playground.pauseAt(0.25);
  await assertDisc('green', 0.5);
  await playground.drag([0.5, 0.5], [0.5, 0.75]);
  await assertDisc('green', 0.5 * Math.cos(0.875));
  await playground.press('Reset view');

  await playground.button('Export').click();
  await page.getByRole('form', { name: 'Picture' }).getByLabel('Size').selectOption('640 × 360');
  await assertDisc('green', 0.5, PNG.sync.read((await playground.download('Export PNG')).bytes));
  await page.keyboard.press('Escape');

  await playground.button('Share').click();
  await page.goto(await page.getByRole('textbox', { name: 'Link' }).inputValue());
  await page.keyboard.press('Escape');
  await page.getByText('From a link').waitFor();
  await playground.pauseAt(0.25);
  await runsOn('CPU');

  await playground.press('GPU');
  await playground.press('Step forward');
  await playground.press('CPU');
  await runsOn('CPU');
  await assertDisc('green', 0.5 + 2 / 60);

  await playground.reload();
  await playground.pauseAt(0.5);
  await assertDisc('green', 1);
});
