// The tarball, installed outside the checkout: in Node, through vite, in a worker and by script tag.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build, createServer } from 'vite';
import { launch, serve } from './support/browser.js';
import { nativeHash, root, SPARKS, temporaryFolder } from './support/native.js';

const folder = temporaryFolder();
const installed = join(folder, 'node_modules/mote-engine');
const run = (program, ...words) => execFileSync(program, words, { cwd: folder }).toString().trim();
const write = (name, text) => writeFileSync(join(folder, name), text);
const downloadOf = (name) =>
  gzipSync(readFileSync(join(installed, 'dist', name)), { level: 9 }).length;

write('package.json', '{"type": "module"}');
write('sparks.yaml', SPARKS);
const tarball = run('npm', 'pack', '--silent', join(root, 'web/package'));
run('npm', 'install', '--silent', '--offline', '--no-audit', tarball);

const expected = nativeHash(join(folder, 'sparks.yaml'), 90);
const DOT = 'mote: 1\nsystems: [{name: dot, emit: [points: {file: dot.csv}]}]';

// The first scene needs the readers.
const HASH = `
  const mote = await createMote();
  await mote.load(${JSON.stringify(DOT)}, { files: { 'dot.csv': 'x,y,z\\n1,2,3' } });
  const sim = (await mote.load(${JSON.stringify(SPARKS)})).createSim();
  sim.step(90);
  const hash = sim.hash();`;

// To have a GPU, a page must also find the shaders.
const HASH_WITH_GPU = `${HASH} if (!mote.gpu) throw new Error('there is no GPU');`;
const IMPORT = "import { createMote } from 'mote-engine';";

const browser = await launch({ webgpu: true });
after(() => browser.close());

// A page reports by its title, unless it fails first.
async function titleOf(url) {
  const page = await browser.newPage();
  const failure = page.waitForEvent('pageerror', { timeout: 0 }).then(String, String);
  await page.goto(url);
  const title = await Promise.race([
    failure,
    page.waitForFunction('document.title').then(() => page.title()),
  ]);
  await page.close();
  return title;
}

test('it runs in Node, which then exits by itself', () => {
  write('main.js', `${IMPORT} ${HASH} console.log(hash);`);
  assert.equal(run('node', 'main.js'), expected);
});

test('it has no install script, no dependency, and a download under 600 KB', () => {
  const manifest = JSON.parse(readFileSync(join(installed, 'package.json')));
  assert.deepEqual([Object.keys(manifest.scripts), manifest.dependencies], [['build'], undefined]);

  const sizes = ['mote.wasm', 'mote.js', 'three.js'].map(downloadOf);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 600_000, String(sizes));
});

test('each part that is fetched only when needed is under 100 KB', () => {
  for (const name of ['mote.shaders.js', 'mote.gpu.wasm', 'mote.readers.wasm', 'mote.solvers.wasm'])
    assert.ok(downloadOf(name) < 100_000, name);
});

test('its types pass a strict check, and catch a mistake', () => {
  const mistake = "// @ts-expect-error\nsim.step('many');";
  write('typed.ts', `${IMPORT} ${HASH}\nconst text: string = hash;\n${mistake}\n`);
  const tsc = join(root, 'web/node_modules/.bin/tsc');
  assert.equal(run(tsc, '--strict', '--noEmit', '--module', 'nodenext', 'typed.ts'), '');
});

test('it runs through vite, built or not, in a page and in a worker', async (t) => {
  write('index.html', '<script type="module" src="page.js"></script>');
  write('worker.js', `${IMPORT} (async () => { ${HASH_WITH_GPU} postMessage(hash); })();`);
  write(
    'page.js',
    `${IMPORT} ${HASH_WITH_GPU}
    const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => (document.title = hash + data);`,
  );

  const config = { root: folder, configFile: false, logLevel: 'silent' };
  const development = await createServer({ ...config, server: { host: '127.0.0.1', port: 0 } });
  t.after(() => development.close());
  await development.listen();
  assert.equal(await titleOf(development.resolvedUrls.local[0]), expected + expected);

  await build(config);
  const built = await serve(join(folder, 'dist'), { isolated: true });
  t.after(built.close);
  assert.equal(await titleOf(built.url), expected + expected);
});

test('it runs from a plain script tag', async (t) => {
  write(
    'plain.html',
    `<script src="node_modules/mote-engine/dist/mote.global.js"></script>
    <script>(async ({ createMote }) => { ${HASH_WITH_GPU} document.title = hash; })(MoteEngine);</script>`,
  );
  const server = await serve(folder);
  t.after(server.close);
  assert.equal(await titleOf(`${server.url}plain.html`), expected);
});
