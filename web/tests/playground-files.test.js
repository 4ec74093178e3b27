// Files go into the playground, and pictures, videos and pages come out.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { dot, heightOf } from './support/playground-scenes.js';
import { assertNear, brightPart, linkTo, usePlayground } from './support/playground.js';

const visit = usePlayground();
const TETRAHEDRON = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n';
const FROM_FILE = dot({ speed: 1 }).replace('point: {count: 1,', 'points: {file: data/seed.csv,');

// These share a page, since loading one is most of a test's time.
test('files and exports', async (t) => {
  const playground = await visit(t, linkTo(dot()));
  const { page } = playground;

  await t.test('a dropped mesh, image, cloud or map starts a scene that shows it', async () => {
    const webp = await page.evaluate(async () => {
      const context = new OffscreenCanvas(8, 8).getContext('2d');
      context.fillStyle = '#00ff00';
      context.fillRect(0, 0, 8, 8);
      const blob = await context.canvas.convertToBlob({ type: 'image/webp' });
      return [...new Uint8Array(await blob.arrayBuffer())];
    });

    for (const [name, data, heading, hue] of [
      ['my shape.obj', TETRAHEDRON, 'A mesh', 'red'],
      ['leaf.webp', webp, 'An image', 'green'],
      ['scan.csv', 'x,y,z,r,g,b\n0,0,0,0,0,255\n1,1,0,0,0,255\n', 'A point cloud', 'blue'],
      ['hall.map', 'type octile\nheight 2\nwidth 3\nmap\n..@\n...\n', 'A crowd', 'red'],
    ]) {
      await playground.drop({ [name]: data }, `# ${heading}`);
      await playground.pauseAt(heading === 'A crowd' ? 0.5 : 0);
      assert.equal(await page.locator('#problems').textContent(), '', name);
      assert.equal(brightPart(await playground.pixels()).hue, hue, name);
    }
    await playground.drop({ 'notes.docx': 'text' }, 'notes.docx is not a scene');
  });

  await t.test(
    'a scene’s files go with it: through a reload, a link and a saved archive',
    async () => {
      await playground.open(FROM_FILE.replace('speed: 1', 'speed: 0'));
      async function assertShown() {
        await playground.settled();
        assertNear(heightOf(brightPart(await playground.pixels())), 1, 0.03);
      }

      assert.match(await page.locator('#problems').textContent(), /seed\.csv/);
      await playground.drop({ 'seed.csv': 'x,y\n0,1\n' }, 'Added seed.csv');
      await playground.reload();
      await assertShown();

      const archive = await playground.download('Save');
      assert.equal(archive.name, 'test.zip');
      await playground.button('Share').click();
      const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
      await page.keyboard.press('Escape');
      await page.goto(link);
      await page.getByText('From a link').waitFor();
      await assertShown();

      await playground.press('Remove data/seed.csv');
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        playground.button('Open').click(),
      ]);
      await chooser.setFiles({
        name: archive.name,
        mimeType: 'application/zip',
        buffer: archive.bytes,
      });
      await playground.button('Remove data/seed.csv').waitFor();
      await assertShown();

      const digits = Array.from({ length: 20000 }, (_, i) => Math.sin(i).toFixed(6)).join('\n');
      await playground.drop({ 'large.bin': digits }, 'Added large.bin');
      await playground.button('Share').click();
      await page.getByText('The link is without data/seed.csv, large.bin').waitFor();
      await page.keyboard.press('Escape');
    },
  );

  await t.test('a file is found however its scene and its disk spell the path', async () => {
    for (const path of ['내 자료/씨앗 1.csv', 'C:\\자료\\씨앗 1.csv']) {
      await playground.open(FROM_FILE.replace('data/seed.csv', JSON.stringify(path)));
      await page.locator('#problems').getByText('drop the file on this page').waitFor();
      await playground.drop({ ['씨앗 1.CSV'.normalize('NFD')]: 'x,y\n0,1\n' }, 'Added');
      assert.equal(await page.locator('#problems').textContent(), '');
    }
  });

  await t.test('a scene exports as a picture, a video and a page', async () => {
    const name = '</script><b>x';
    const files = { 'data/seed.csv': btoa('x,y\n0,0\n') };
    await playground.open(`# </script><!--<script>\n${FROM_FILE}`, { name, files });
    await playground.pauseAt(1.5);
    await playground.button('Export').click();
    const choose = (form, label) => page.getByRole('form', { name: form }).getByLabel(label);

    await choose('Picture', 'Size').selectOption('640 × 360');
    const picture = PNG.sync.read((await playground.download('Export PNG')).bytes);
    assert.deepEqual([picture.width, picture.height], [640, 360]);
    assertNear(heightOf(brightPart(picture)), 1.5, 0.01);

    // A narrower picture still shows the whole width.
    const shown = await playground.pixels();
    await choose('Picture', 'Size').selectOption('1080 × 1080');
    const square = brightPart(PNG.sync.read((await playground.download('Export PNG')).bytes));
    assertNear(heightOf(square), (1.5 * shown.height) / shown.width, 0.01);

    await choose('Video', 'Size').selectOption('640 × 360');
    await choose('Video', 'Seconds').fill('100');
    await playground.button('Export video').click();
    await page.getByText(/Frame \d+ of 3000/).waitFor();
    await playground.button('Cancel').click();
    await page.getByText('Cancelled').waitFor();

    // ffmpeg decodes it. Frame n shows the time n / rate, at which the disc is that high.
    async function exportVideo(count, rate) {
      await choose('Video', 'Seconds').fill(String(count / rate));
      const video = await playground.download('Export video');
      const output = ['-f', 'rawvideo', '-pix_fmt', 'rgba', '-'];
      const frames = execFileSync('ffmpeg', ['-v', 'error', '-i', video.path, ...output], {
        maxBuffer: 1e8,
      });
      const frameSize = 640 * 360 * 4;
      assert.equal(frames.length / frameSize, count);
      for (let n = 1; n <= count; n++) {
        const data = frames.subarray((n - 1) * frameSize);
        const disc = brightPart({ width: 640, height: 360, data });
        assert.equal(disc.hue, 'red');
        assertNear(heightOf(disc), n / rate, 0.012);
      }
      return video.name;
    }
    await exportVideo(9, 30);

    // As in a browser with no H.264. The encoders' answers are remembered, so the rate differs.
    await page.evaluate(() => {
      const ask = VideoEncoder.isConfigSupported.bind(VideoEncoder);
      VideoEncoder.isConfigSupported = async (config) =>
        config.codec.startsWith('avc') ? { supported: false } : ask(config);
    });
    await choose('Video', 'Frame rate').selectOption('24');
    assert.match(await exportVideo(3, 24), /\.webm$/);

    await page.keyboard.press('Escape');
    await playground.write(`# </script><!--<script>\n${FROM_FILE.replace('speed: 1', 'speed: 0')}`);

    // The page keeps the view, in which the disc is a quarter of the way down.
    await playground.drag([0.5, 0.5], [0.5, 0.25], { button: 'middle' });
    await playground.button('Export').click();
    const html = await playground.download('Export page');
    await writeFile(`${html.path}.html`, html.bytes);
    await page.goto(pathToFileURL(`${html.path}.html`).href);
    await page.waitForFunction(() => {
      const canvas = document.querySelector('canvas');
      const copy = new OffscreenCanvas(1, 1).getContext('2d');
      copy.drawImage(canvas, -canvas.width >> 1, -canvas.height >> 2);
      const [red, green] = copy.getImageData(0, 0, 1, 1).data;
      return red > 128 && green < 100;
    });
    assert.equal(await page.title(), name);
    assert.equal(await page.locator('body').innerText(), '');
  });
});
