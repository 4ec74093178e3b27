// Takes the manual's picture of the built playground again.
import { fileURLToPath } from 'node:url';
import { launch, serve } from '../../tests/support/browser.js';
import { Playground } from '../../tests/support/playground.js';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const [browser, server] = await Promise.all([launch(), serve(pathOf('../dist'))]);
try {
  const viewport = { width: 1280, height: 720 };
  const page = await browser.newPage({
    viewport,
    deviceScaleFactor: 1.25,
    reducedMotion: 'reduce',
  });
  const playground = new Playground(page, server.url);
  await page.goto(`${server.url}#example=lure`);
  await playground.settled();
  await playground.pauseAt(6.8);
  await page.mouse.move(0, 0);
  await page.evaluate(() => document.activeElement.blur());
  await page.screenshot({ path: pathOf('../../../docs/images/playground.jpg'), quality: 88 });
} finally {
  await Promise.all([browser.close(), server.close()]);
}
