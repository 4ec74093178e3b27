// Prints the time from a first visit to the second picture, when the scene is seen to move.
import { fileURLToPath } from 'node:url';
import { launch, serve } from '../../tests/support/browser.js';

const VISITS = 7;

function notePictures() {
  const { prototype } = ImageBitmapRenderingContext;
  const show = prototype.transferFromImageBitmap;
  const times = [];
  window.secondPicture = new Promise((resolve) => {
    prototype.transferFromImageBitmap = function (picture) {
      if (picture && times.push(performance.now()) === 2) resolve(times[1]);
      show.call(this, picture);
    };
  });
}

const folder = fileURLToPath(new URL('../dist', import.meta.url));
const [browser, server] = await Promise.all([launch(), serve(folder, { isolated: true })]);
try {
  const times = [];
  for (let i = 0; i < VISITS; i++) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await page.addInitScript(notePictures);
    await page.goto(server.url);
    times.push(Math.round(await page.evaluate(() => window.secondPicture)));
    await page.close();
  }
  times.sort((a, b) => a - b);
  console.log(`median ${times[VISITS >> 1]} ms, of ${times.join(', ')}`);
} finally {
  await Promise.all([browser.close(), server.close()]);
}
