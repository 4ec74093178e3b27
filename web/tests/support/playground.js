// Drives the built playground as a visitor would. scripts/build-web builds it.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { launch, serve } from './browser.js';

const PLAYGROUND = fileURLToPath(new URL('../../playground', import.meta.url));
const TIMEOUT = 120_000;

// The fragment of a version 1 link, made without the playground's own code.
export function linkTo(text, { name = 'Test', files = {} } = {}) {
  return `#scene=1.${deflateSync(JSON.stringify({ name, text, files })).toString('base64url')}`;
}

// Starts a browser and a server for the calling file. The site is served from a subfolder.
// Returns visit(t, fragment, options), which gives a Playground in a fresh profile. The test fails
// if its pages throw, or ask for anything outside the site.
export function usePlayground({ webgpu = false, isolated = false } = {}) {
  let browser, server;
  before(async () => {
    [browser, server] = await Promise.all([launch({ webgpu }), serve(PLAYGROUND, { isolated })]);
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  return async function visit(t, fragment, { waits = true, ...options } = {}) {
    const url = `${server.url}dist/`;
    const context = await browser.newContext({
      viewport: { width: 780, height: 400 },
      reducedMotion: 'reduce',
      ...options,
    });
    const faults = [];
    context.setDefaultTimeout(TIMEOUT);
    context.on('weberror', (error) => faults.push(error.error().stack));
    context.on('request', (request) => {
      const path = request.url().replace(/#.*/, '');
      const isOwn = path === url || path.startsWith(`${url}assets/`);
      if (!isOwn && !/^(blob|data|file):/.test(path)) faults.push(`asked for ${path}`);
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });

    const playground = new Playground(await context.newPage(), url);
    await playground.page.goto(url + fragment);
    if (waits) await playground.settled();
    return playground;
  };
}

export class Playground {
  constructor(page, url) {
    this.page = page;
    this.url = url;
  }

  // Another tab of the same profile.
  async newTab(fragment) {
    const tab = new Playground(await this.page.context().newPage(), this.url);
    await tab.page.goto(this.url + fragment);
    await tab.settled();
    return tab;
  }

  // Waits until the editor is there, all edits are saved and loaded, and the picture shows them.
  async settled() {
    await this.page.locator('.cm-content').waitFor({ state: 'attached' });
    await this.page.locator('#stage[aria-busy=false]').waitFor();
  }

  // Follows a link to a scene, without loading the page again.
  async open(text, options) {
    await this.page.evaluate(
      async (hash) => {
        const name = document.querySelector('#bar .name');
        name.value = '';
        location.hash = hash;
        while (!name.value) await new Promise(requestAnimationFrame);
      },
      linkTo(text, options),
    );
    await this.showTab('Code');
    await this.settled();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  async press(name) {
    await this.button(name).click();
    await this.settled();
  }

  // 'Code' or 'Controls'.
  async showTab(name) {
    await this.page.getByRole('tab', { name }).click();
  }

  // The editor draws only the lines in view, so this is for short scenes.
  async text() {
    return (await this.page.locator('.cm-line').allTextContents()).join('\n');
  }

  // Replaces the whole text in the editor.
  async write(text, { waits = true } = {}) {
    await this.page.locator('.cm-content').focus();
    await this.page.keyboard.press('Control+a');
    await this.page.keyboard.insertText(text);
    if (waits) await this.settled();
  }

  async time() {
    return parseFloat(await this.page.locator('#transport .time').textContent());
  }

  async playsPast(seconds) {
    await this.page.waitForFunction(
      (wanted) => parseFloat(document.querySelector('#transport .time').textContent) > wanted,
      seconds,
    );
  }

  // Pauses, and scrubs to `seconds`.
  async pauseAt(seconds) {
    if (await this.button('Pause').count()) await this.press('Pause');
    await this.page.getByRole('slider', { name: 'Time', exact: true }).fill(String(seconds));
    await this.settled();
  }

  // Drags between two places on the picture, each [x, y] from 0 to 1.
  async drag(from, to, options) {
    const { mouse } = this.page;
    const box = await this.page.locator('#picture').boundingBox();
    const place = ([x, y]) => [box.x + x * box.width, box.y + y * box.height];
    await mouse.move(...place(from));
    await mouse.down(options);
    await mouse.move(...place(to), { steps: 2 });
    await mouse.up(options);
    await this.settled();
  }

  // Drops { name: text or bytes } on the page, and waits for the visible result `expected`.
  async drop(files, expected) {
    const entries = Object.entries(files).map(([name, data]) => [name, [...Buffer.from(data)]]);
    const dataTransfer = await this.page.evaluateHandle((all) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of all) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, entries);
    await this.page.dispatchEvent('#picture', 'drop', { dataTransfer });
    await this.page.getByText(expected).first().waitFor();
    await this.settled();
  }

  // Presses a button, and returns the { name, path, bytes } that it downloads.
  async download(button) {
    const [file] = await Promise.all([
      this.page.waitForEvent('download'),
      this.button(button).click(),
    ]);
    const path = await file.path();
    return { name: file.suggestedFilename(), path, bytes: await readFile(path) };
  }

  // The picture's own pixels, without what floats on it: { width, height, data } as RGBA.
  async pixels() {
    const url = await this.page.locator('#picture').evaluate((canvas) => canvas.toDataURL());
    return PNG.sync.read(Buffer.from(url.split(',')[1], 'base64'));
  }
}

// Of the bright pixels: their share of the picture, their centre from 0 to 1, and the strongest of
// 'red', 'green' and 'blue'.
export function brightPart({ width, height, data }) {
  const sums = { red: 0, green: 0, blue: 0 };
  let [count, x, y] = [0, 0, 0];
  for (let i = 0; i < width * height; i++) {
    const [red, green, blue] = [data[4 * i], data[4 * i + 1], data[4 * i + 2]];
    if (Math.max(red, green, blue) < 128) continue;
    count++;
    x += ((i % width) + 0.5) / width;
    y += (Math.floor(i / width) + 0.5) / height;
    sums.red += red;
    sums.green += green;
    sums.blue += blue;
  }
  const hue = count ? Object.keys(sums).sort((a, b) => sums[b] - sums[a])[0] : null;
  return { share: count / (width * height), x: x / count, y: y / count, hue };
}

export function assertNear(actual, expected, tolerance) {
  assert.ok(
    Math.abs(actual - expected) <= tolerance,
    `${actual} is not ${expected} ± ${tolerance}`,
  );
}
