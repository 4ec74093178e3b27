// The playground keeps its visitor's work, shares it in links, and distrusts the links of others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { strFromU8, unzipSync } from 'fflate';
import { dot, ENDLESS } from './support/playground-scenes.js';
import { brightPart, linkTo, usePlayground } from './support/playground.js';

const visit = usePlayground();
const hueOf = async (playground) => brightPart(await playground.pixels()).hue;
const [GREEN, BLUE] = [dot({ color: '#00ff00' }), dot({ color: '#0000ff' })];

const follow = ({ page }, fragment) => page.evaluate((hash) => (location.hash = hash), fragment);

test('work survives a reload, a link and a second tab', async (t) => {
  const playground = await visit(t, linkTo(dot()));
  const { page } = playground;
  await playground.write(GREEN);
  await playground.reload();
  await playground.press('Pause');
  assert.equal(await playground.text(), GREEN);
  assert.equal(await hueOf(playground), 'green');

  // With no address, a tab opens the latest work. Both tabs then edit it.
  const tab = await playground.newTab('');
  assert.equal(await tab.text(), GREEN);
  await tab.page.getByLabel('Scene name').fill('Second');
  await tab.write(dot({ size: 2 }));
  await tab.page.close();
  await playground.write(BLUE, { waits: false });
  await page.getByText('your edits go to a copy').waitFor();
  await playground.settled();

  await playground.button('Share').click();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await page.keyboard.press('Escape');
  await follow(playground, new URL(link).hash);
  await page.getByText('From a link').waitFor();
  await playground.settled();
  assert.equal(await playground.text(), BLUE);
  assert.equal(await hueOf(playground), 'blue');

  await playground.button('Gallery').click();
  const own = page.getByRole('list', { name: 'Your scenes' }).locator('a strong');
  await own.first().waitFor();
  assert.deepEqual(await own.allTextContents(), ['Test', 'Second']);
  await own.last().click();
  await page.locator('#editor').getByText('size: 2,').waitFor();
});

test('a scene stored in version 1 opens, and a failed save is told', async (t) => {
  const playground = await visit(t, linkTo(dot()));
  const { page } = playground;
  await page.evaluate(async (text) => {
    const request = indexedDB.open('mote-playground');
    request.onupgradeneeded = () => request.result.createObjectStore('scenes');
    await new Promise((resolve) => (request.onsuccess = resolve));
    const store = request.result.transaction('scenes', 'readwrite').objectStore('scenes');
    const fields = { name: 'Old', text, isTrusted: true, revision: 3, savedAt: 1e12 };
    store.put({ version: 1, id: 'old', ...fields }, 'scene:old');
    store.put({ 'note.txt': new Blob(['kept']) }, 'files:old');
    await new Promise((resolve) => (store.transaction.oncomplete = resolve));
    location.hash = '#saved=old';
  }, GREEN);
  await page.getByText('note.txt').waitFor();
  await playground.settled();
  assert.equal(await hueOf(playground), 'green');

  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('The disk is full', 'QuotaExceededError');
    };
  });
  await playground.write(BLUE, { waits: false });
  await page.getByText('could not save your changes: The disk is full').waitFor();
  const archive = unzipSync((await playground.download('Save')).bytes);
  assert.deepEqual(
    Object.values(archive).map((bytes) => strFromU8(bytes)),
    [BLUE, 'kept'],
  );
});

test('a link’s text stays text, it fetches nothing, and it builds a small page', async (t) => {
  const markup = '<img src=x onerror="document.title=1">';
  const scene = (file) =>
    `# ${markup}\nmote: 1\nsystems: [{name: a, emit: [mesh: {count: 1, file: '${file}'}]}]`;
  const playground = await visit(
    t,
    linkTo(scene(`${markup}.obj`), { name: markup, files: { [markup]: '' } }),
  );
  const { page } = playground;
  assert.ok((await page.locator('#problems').textContent()).includes(markup));
  assert.equal(await page.title(), `${markup} · mote playground`);
  assert.equal(await page.locator('img[src=x]').count(), 0);

  // The visit fails if the page asks its server for this.
  await follow(playground, linkTo(scene(`${playground.url}bait.obj`)));
  await page.locator('#problems').getByText('bait.obj').waitFor();

  const huge = dot().replace('count: 1,', 'count: 900000000,');
  await follow(playground, linkTo(huge));
  await page.locator('#problems').getByText('memory').waitFor();

  // Many operators, deep nesting, and aliases that stand for 27,000 values.
  const thirty = (value) => `{${Array.from({ length: 30 }, (_, i) => `k${i}: ${value}`)}}`;
  for (const [text, isDeclined] of [
    [dot({ more: `\n    forces: [${'curl, '.repeat(400)}unknown]` }), false],
    [`systems: [${'{name: a, emit: [point]}, '.repeat(200)}]`, false],
    [`systems:\n${'- '.repeat(49_000)}`, true],
    [`a: &a ${thirty(1)}\nb: &b ${thirty('*a')}\nparameters: ${thirty('*b')}`, true],
  ]) {
    await playground.open(text);
    assert.ok((await page.locator('#panel *').count()) < 12_000);
    assert.equal(await page.locator('.unreadable:not([hidden])').count(), Number(isDeclined));
  }

  await playground.write(dot());
  await playground.press('Pause');
  for (const [fragment, message] of [
    [linkTo(' '.repeat(2e7)), 'too large'],
    [linkTo(dot()).slice(0, -9), 'damaged'],
    [linkTo(dot()).replace('=1.', '=2.'), 'later version'],
    [linkTo(dot(), { files: { '../up': '' } }), 'damaged'],
  ]) {
    await follow(playground, fragment);
    await page.locator('.notice').getByText(message).waitFor();
    assert.equal(await playground.text(), dot());
  }
});

test('an endless scene can be stopped, and stays stopped after a reload', async (t) => {
  const playground = await visit(t, linkTo(GREEN));
  const { page } = playground;
  await playground.pauseAt(1);
  await playground.write(ENDLESS, { waits: false });
  await page.getByText('Working on the scene').waitFor();
  await playground.button('Stop').click();
  await page.getByText('This is the last version that worked').waitFor();
  await playground.press('Play');
  await playground.playsPast(0.1);
  assert.equal(await hueOf(playground), 'green');

  await playground.reload();
  await page.getByText('It did not finish the last time').waitFor();

  // Run again, it is stopped for the visitor, or gives way to an edit.
  await page.clock.install();
  await playground.button('Run it').click();
  await page.getByText('Working on the scene').waitFor();
  await page.clock.runFor(20_000);
  await page.getByText('It gave no picture in 20 s').waitFor();
  await playground.button('Run it').click();
  await page.getByText('Working on the scene').waitFor();
  await playground.write(BLUE, { waits: false });
  await page.clock.runFor(3200);
  await playground.settled();
  assert.equal(await hueOf(playground), 'blue');
});
