// A blank page in Chromium, on which the package is `engine`.
import assert from 'node:assert/strict';
import { after, afterEach, before } from 'node:test';
import { launch, serve } from './browser.js';
import { root } from './native.js';

// Returns a function that runs a function in the page. Any error that the page logs fails the test.
export function useEnginePage({ webgpu = false, isolated = false, deviceScaleFactor = 1 } = {}) {
  const complaints = [];
  let browser, server;

  const inPage = (work, argument) => inPage.page.evaluate(work, argument);
  before(async () => {
    [browser, server] = await Promise.all([launch({ webgpu }), serve(root, { isolated })]);
    const page = (inPage.page = await browser.newPage({ deviceScaleFactor }));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (line) => line.type() === 'error' && complaints.push(line.text()));

    await page.goto(`${server.url}web/tests/support/blank.html`);
    await page.evaluate(async () => {
      globalThis.engine = await import('/web/package/dist/mote.js');
      globalThis.pixelsOf = (canvas) => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        return [...copy.getImageData(0, 0, canvas.width, canvas.height).data];
      };
    });
  });
  afterEach(() => assert.deepEqual(complaints.splice(0), []));
  after(() => Promise.all([browser.close(), server.close()]));
  return inPage;
}
