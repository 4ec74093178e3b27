// The JavaScript of the manual's page, run from top to bottom as one module in Chromium.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { useEnginePage } from './support/engine-page.js';
import { root } from './support/native.js';

const inPage = useEnginePage();

test('docs/javascript.md runs as written', async () => {
  const page = readFileSync(join(root, 'docs/javascript.md'), 'utf8');
  const blocks = [...page.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  const results = 'player.dispose(); export default [copy.count(), count, heights.length];';
  await inPage.page.route('**/examples/manual.js', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: blocks.join('\n') + results }),
  );

  const imports = { 'mote-engine': '/web/package/dist/mote.js' };
  await inPage.page.addScriptTag({ type: 'importmap', content: JSON.stringify({ imports }) });
  const found = await inPage(async () => {
    document.body.append(document.createElement('canvas'));
    return (await import('/examples/manual.js')).default;
  });
  assert.deepEqual(found, [Math.floor(2000 / 60), 1, 512 * 512]);
});
