// The playground's editor and panel, in Chromium.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { linkTo, usePlayground } from './support/playground.js';

const visit = usePlayground();

const SCENE = `mote: 1
systems:
  - name: <b>dust</b>
    emit: [point: {count: 9, life: 2}]
    forces: [curl: {strength: "sin(time)"}, drag: {rate: 1}] # air
    update:
      - size_over_life: {curve: [0, 1, 0]}
      - color_over_life: {gradient: ["#ff0000", "#0000ff"]}
    draw: [sprites: {size: 0.1}]
camera: {position: [0, 0, 5], target: [0, 0, 0]}
render: {exposure: 1}`;

async function open(t, tab, options) {
  const playground = await visit(t, linkTo(SCENE), {
    viewport: { width: 780, height: 560 },
    ...options,
  });
  await playground.press('Pause');
  await playground.showTab(tab);
  return playground;
}

// A point of an element, as shares of its width and height.
async function pointOf(locator, x = 0.5, y = 0.5) {
  await locator.scrollIntoViewIfNeeded();
  const box = await locator.boundingBox();
  return [box.x + x * box.width, box.y + y * box.height];
}

async function drag({ mouse }, from, to) {
  await mouse.move(...from);
  await mouse.down();
  await mouse.move(...to, { steps: 3 });
  await mouse.up();
}

const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

test('the editor', async (t) => {
  const playground = await open(t, 'Code');
  const { page } = playground;
  const { keyboard } = page;
  const offered = (name) =>
    page.locator('.cm-tooltip-autocomplete [aria-selected]', { hasText: name });

  // The list ignores keys for a moment after it opens, so this clicks.
  async function complete(typed, name) {
    await keyboard.type(typed);
    await offered(name).click();
  }

  await t.test('highlights GLSL, and explains its names and the keys', async () => {
    assert.equal(await page.locator('.cm-content .token-function').textContent(), 'sin');
    await page.locator('.cm-content').getByText('count').hover();
    await page.locator('.cm-tooltip', { hasText: 'Particles in a burst' }).waitFor();
    await page.locator('.cm-content').getByText('time').hover();
    await page.locator('.cm-tooltip', { hasText: 'The time in seconds' }).waitFor();
  });

  await t.test('completes an operator, its parameter, a choice and GLSL', async () => {
    await page.locator('.cm-line', { hasText: 'update:' }).click();
    await keyboard.press('End');
    await keyboard.press('Enter');
    await complete('- collide_pl', 'collide_plane');
    await complete('resp', 'response');
    await complete('ki', 'kill');
    await complete(', bounce: "psc', 'pscale');
    await keyboard.press('End');
    await keyboard.type('\n#');
    assert.match(
      await playground.text(),
      /update:\n {6}- collide_plane: \{response: kill, bounce: "pscale"\}\n {6}#\n/,
    );
  });

  await t.test("keeps a kernel's lines inside its block", async () => {
    const start = 'mote: 1\nsystems:\n- name: a\n  emit: [point: {count: 1}]\n  init:\n  - kernel:';
    await playground.write(start);
    await keyboard.insertText('\n      code: |');
    await keyboard.type('\nf() {\n1;\n2;');
    const lines = (await playground.text()).split('\n').slice(-4);
    assert.deepEqual(
      lines,
      ['f() {', '    1;', '    2;', '}'].map((line) => ' '.repeat(8) + line),
    );
  });

  await t.test("marks the engine's error at its place, counted in characters", async () => {
    await playground.write('mote: 1\nsystems: [{name: 🎆🎆, emit: [point: {cuont: 1}]}]');
    assert.equal(await page.locator('.cm-lintRange-error').textContent(), 'cuont');
    assert.match(await page.locator('.cm-problem').textContent(), /count/);
  });

  await t.test('lets the keyboard leave', async () => {
    await keyboard.press('Escape');
    await keyboard.press('Tab');
    assert.equal(await hasFocus(page.locator('.cm-content')), false);
  });

  await t.test('has a panel that waits while the text is broken', async () => {
    await playground.write('mote: 1\nsystems: [{name: a');
    await playground.showTab('Controls');
    await page.getByText('cannot read the text at line 2').waitFor();
    await playground.press('Undo');
    await page.locator('[data-key=cuont] .error').waitFor();
  });
});

test('the panel', async (t) => {
  const playground = await open(t, 'Controls', { hasTouch: true });
  const { page } = playground;
  const { keyboard } = page;
  const slider = (name) => page.getByRole('slider', { name, exact: true });

  // Each of `steps` gestures must be one step of the history.
  function check(name, steps, act) {
    return t.test(name, async () => {
      await act();
      for (let i = 0; i < steps; i++) {
        assert.notEqual(await playground.text(), SCENE);
        await keyboard.press('Control+z');
      }
      assert.equal(await playground.text(), SCENE);
    });
  }
  const expect = async (from, to) => assert.equal(await playground.text(), SCENE.replace(from, to));

  await check('drags a slider, and keeps the focus on it', 1, async () => {
    assert.equal(await page.locator('.section .heading').first().textContent(), '<b>dust</b>');
    await drag(page, await pointOf(slider('rate')), await pointOf(slider('rate'), 1));
    await expect('rate: 1', 'rate: 2');
    assert.ok(await hasFocus(slider('rate')));
  });

  await check('takes a typed value, and makes it a range', 2, async () => {
    const box = page.getByRole('textbox', { name: 'life', exact: true });
    await box.fill('0,5');
    await box.press('Enter');
    await expect('', '');
    await box.fill('0.5');
    await box.press('Enter');
    await page.getByLabel('Kind of life').focus();
    await keyboard.press('ArrowDown');
    await expect('life: 2', 'life: {between: [0.5, 0.7]}');
  });

  await check("drags, adds and removes a gradient's stops", 3, async () => {
    const bar = page.locator('.gradient .stops');
    await drag(page, await pointOf(bar, 0), await pointOf(bar, 0.5));
    await expect('"#ff0000", "#0000ff"', '[0.5, "#ff0000"], [1, "#0000ff"]');
    await keyboard.press('Insert');
    await expect('"#ff0000", "#0000ff"', '[0.5, "#ff0000"], [0.75, "#bc00bc"], [1, "#0000ff"]');
    await keyboard.press('Tab');
    await keyboard.press('Delete');
    await expect('"#ff0000", "#0000ff"', '[0.5, "#ff0000"], [0.75, "#bc00bc"]');
  });

  await check("moves a curve's point by pointer and by key", 2, async () => {
    const plot = page.locator('.curve .stops');
    await drag(page, await pointOf(plot, 0.5, 0), await pointOf(plot, 0.5, 0.25));
    await expect('[0, 1, 0]', '[0, 0.75, 0]');
    await keyboard.press('Shift+ArrowLeft');
    await expect('[0, 1, 0]', '[[0, 0], [0.4, 0.75], [1, 0]]');
  });

  await check('adds an operator by keyboard, reaches a default, and removes it', 2, async () => {
    await playground.button('Add to forces').press('Enter');
    await keyboard.type('whirls');
    await keyboard.press('Enter');
    await expect('{rate: 1}', '{rate: 1}, vortex');

    await page
      .getByRole('group', { name: 'vortex' })
      .getByRole('button', { name: 'more' })
      .press('Enter');
    await page.getByRole('textbox', { name: 'lift' }).press('ArrowUp');
    await expect('{rate: 1}', '{rate: 1}, vortex: {lift: 0.01}');
    await playground.button('Remove vortex').press('Enter');
    await expect('', '');
    await keyboard.press('Control+z');
    await keyboard.press('Control+Shift+z');
    await expect('', '');
    await keyboard.press('Control+z');
  });

  await check('follows a finger that slides, and not one that scrolls', 1, async () => {
    const session = await page.context().newCDPSession(page);
    async function swipe([x, y], [right, down]) {
      const send = (type, ...touchPoints) =>
        session.send('Input.dispatchTouchEvent', { type, touchPoints });
      await send('touchStart', { x, y });
      for (const i of [1, 2, 3]) await send('touchMove', { x: x + i * right, y: y + i * down });
      await send('touchEnd');
    }

    await swipe(await pointOf(slider('rate')), [-30, 0]);
    await expect('rate: 1', 'rate: 0');
    await swipe(await pointOf(slider('rate'), 0.8), [0, 15]);
    await expect('rate: 1', 'rate: 0');
    await slider('rate').focus();
  });

  await check('keeps what is being typed when the page is about to close', 1, async () => {
    await page.getByRole('textbox', { name: 'life', exact: true }).fill('3');
    const isLeft = () => dispatchEvent(new Event('beforeunload', { cancelable: true }));
    assert.equal(await page.evaluate(isLeft), false);
    await expect('life: 2', 'life: 3');
    await slider('rate').focus();
  });

  await t.test('keeps a mute through a reload', async () => {
    await playground.press('Mute curl');
    assert.match(await playground.text(), /\[ #~ curl/);
    await playground.reload();
    await playground.showTab('Controls');
    await page.getByRole('button', { name: 'Mute curl', pressed: true }).click();
    await expect('', '');
  });
});
