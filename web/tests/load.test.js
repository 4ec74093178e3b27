// Loading in Node: scenes as people save them, their files, and their errors.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createMote } from 'mote-engine';
import { nativeHash, root, scenesIn, SPARKS } from './support/native.js';

const warnings = [];
const mote = await createMote({ onWarning: ({ reason }) => warnings.push(reason) });

async function hashOf(scene, options, steps = 3) {
  const effect = await mote.load(scene, options);
  const sim = effect.createSim();
  sim.step(steps);
  const hash = sim.hash();
  effect.dispose();
  return hash;
}

const naming = (operator, file) =>
  `mote: 1\nsystems:\n  - name: a\n    emit:\n      - ${operator}: {file: ${JSON.stringify(file)}}\n`;

const CLOUD = 'x,y,z\n1,2,3\n';
const requests = [];
const server = createServer(({ url }, response) => {
  requests.push(url);
  const files = { '/fx/a%20b.yaml': naming('points', 'data/50% #1.csv'), '/up.csv': CLOUD };
  files['/fx/data/50%25%20%231.csv'] = CLOUD;
  if (url === '/fx/page.csv') response.setHeader('content-type', 'text/html');
  else response.statusCode = url === '/fx/broken.csv' ? 500 : url in files ? 200 : 404;
  response.end(files[url] ?? '<!doctype html>');
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
after(() => server.close());
const baseUrl = `http://127.0.0.1:${server.address().port}/fx/`;

for (const path of [...scenesIn('tests/platforms/scenes'), ...scenesIn('tests/faults/scenes')])
  test(`${path} has the native hash, unless it needs a browser`, async () => {
    const hash = hashOf(pathToFileURL(join(root, path)));
    if (path.endsWith('/text.yaml')) await assert.rejects(hash, /only a browser has fonts/);
    else assert.equal(await hash, nativeHash(path, 3));
  });

test('the readers are fetched by the first scene that needs them, and again after a failure', async () => {
  const lean = await createMote({ threads: 1, readersWasm: `${baseUrl}readers.wasm` });
  const asked = () => requests.filter((url) => url === '/fx/readers.wasm').length;
  (await lean.load(SPARKS)).createSim().step(3);
  assert.equal(asked(), 0);

  for (const attempt of [1, 2]) {
    const loading = lean.load(naming('points', 'a.csv'), { files: { 'a.csv': CLOUD } });
    await assert.rejects(loading, /no file at .*readers\.wasm/);
    assert.equal(asked(), attempt);
  }
  requests.length = 0;
  lean.dispose();
});

test('a scene gives the same however it was saved', async () => {
  const text = `# 불꽃 🎇\n${SPARKS}`;
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  const expected = await hashOf(SPARKS);
  const variants = [
    `\ufeff${text}`,
    text.replaceAll('\n', '\r\n'),
    utf16,
    Buffer.from(utf16).swap16(),
  ];
  for (const variant of variants) assert.equal(await hashOf(variant), expected);

  const named = `${SPARKS}    "\\ud83c\\udf87불": 1`;
  const json = '{"mote": 1, "\\ud83c\\udf87불": 1}';
  await assert.rejects(mote.load(json), /🎇불/);
  await assert.rejects(mote.load(Buffer.from(named.replace(/".*불"/, '🎇불'), 'utf16le')), /🎇불/);
});

test('bytes that are no text are refused at their place', async () => {
  const faults = [[0xe9], [0xc0, 0x80], [0xed, 0xa0, 0x80], [0xf4, 0x90, 0x80, 0x80], [0]];
  const scenes = faults.map((bytes) =>
    Buffer.concat([Buffer.from('mote: 1\n# é'), Buffer.from(bytes)]),
  );
  scenes.push(
    Buffer.from('mote: 1\n# é\ud83c', 'utf16le'),
    Buffer.from('mote: 1\n# é\udf87!', 'utf16le'),
  );
  for (const scene of scenes)
    await assert.rejects(mote.load(scene), { reason: /not text in UTF-8/, line: 2, column: 4 });
});

test('an error has its file, line and column, also inside GLSL', async () => {
  await assert.rejects(mote.load(SPARKS.replace('lift, 0', 'loft, 0'), { name: 'fx/a.yaml' }), {
    name: 'MoteError',
    status: 'input',
    message: /^a\.yaml:10:44: .*did you mean "lift"/,
    file: 'a.yaml',
    line: 10,
    column: 44,
  });
  const files = { 'cloud.csv': 'x,y\n1,2\n3,oops\n' };
  await assert.rejects(mote.load(naming('points', 'cloud.csv'), { files }), {
    file: 'cloud.csv',
    line: 3,
  });
});

test('files come from memory, or from beside the scene', async () => {
  const scene = naming('points', 'data/50% #1.csv');
  const expected = await hashOf(scene, { files: { './data/50% #1.csv': CLOUD } });
  assert.equal(await hashOf(new URL('a b.yaml', baseUrl)), expected);
  assert.deepEqual((await mote.load(scene, { baseUrl })).files, ['data/50% #1.csv']);
});

test('a file that cannot be had is named', async () => {
  const load = (file) => mote.load(naming('points', file), { baseUrl });
  await assert.rejects(load('missing.csv'), { reason: /missing\.csv.*no such file/, line: 5 });
  await assert.rejects(load('page.csv'), /page\.csv.*no such file/);
  await assert.rejects(load('broken.csv'), /broken\.csv.*answered 500/);
  await assert.rejects(mote.load(new URL('none.yaml', baseUrl)), /no file at .*none\.yaml/);
});

test('a scene fetches nothing outside its folder, and with no folder nothing', async () => {
  requests.length = 0;
  await assert.rejects(mote.load(naming('points', `${baseUrl}a.csv`)));
  for (const file of ['../up.csv', '/up.csv', 'data/../../up.csv', '..\\up.csv'])
    await assert.rejects(mote.load(naming('points', file), { baseUrl }), /outside the scene's/);
  assert.deepEqual(requests, []);

  await assert.rejects(mote.load(naming('points', '%2e%2e/up.csv'), { baseUrl }));
  await mote.load(naming('points', '../up.csv'), { baseUrl, folder: '..' });
  assert.deepEqual(requests, ['/fx/%252e%252e/up.csv', '/up.csv']);
});

test('a warning comes once, however often loading had to wait', async () => {
  const scene = `${naming('points', 'odd.csv')}      - points: {name: b, file: "data/50% #1.csv"}\n`;
  warnings.length = 0;
  await mote.load(scene, { baseUrl, files: { 'odd.csv': `x,y,${'z'.repeat(70)}\n1,2,3\n` } });
  assert.equal(
    warnings.filter((reason) => /becomes the attribute/.test(reason)).length,
    1,
    String(warnings),
  );
});

test('a damaged PNG is an error, as often as it is tried', async () => {
  const whole = readFileSync(join(root, 'tests/faults/scenes/hills.png'));
  const scene = naming('image', 'a.png').replace('}', ', count: 9}');
  const expected = await hashOf(scene, { files: { 'a.png': whole } });
  for (let i = 0; i < 200; i++)
    await assert.rejects(
      mote.load(scene, { files: { 'a.png': whole.subarray(0, -20) } }),
      /damaged/,
    );
  assert.equal(await hashOf(scene, { files: { 'a.png': whole } }), expected);
});

test('formats that are left out say so', async () => {
  const files = { 'a.jpg': readFileSync(join(root, 'docs/images/flag.jpg')), 'a.fbx': '' };
  await assert.rejects(mote.load(naming('image', 'a.jpg'), { files }), /only a browser/);
  await assert.rejects(mote.load(naming('mesh', 'a.fbx'), { files }), /built without/);
});
