// A dropped sound, the microphone and MIDI each move a dot. The devices are the page's own mocks.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { assertNear, brightPart, linkTo, usePlayground } from './support/playground.js';

const visit = usePlayground();

// The picture is 4 m high, and the dot is as many metres above its middle as the parameters say.
const SCENE = `mote: 1
audio: tone.flac
parameters:
  bass: {audio: [20, 150]}
  lift: {value: 0, min: -1, max: 0, midi: 21}
systems:
  - name: dot
    emit: [point: {count: 1}]
    update: [kernel: {code: "void main() { P.y = bass + lift; }"}]
    draw: [sprites: {size: 0.3, color: "#ffffff"}]
camera: {projection: orthographic, height: 4, position: [0, 0, 5], target: [0, 0, 0]}
render: {exposure: 8, bloom: 0}
`;

function mockDevices() {
  navigator.mediaDevices.getUserMedia = async () => {
    const context = new AudioContext();
    const tone = new OscillatorNode(context, { frequency: 80 });
    const output = context.createMediaStreamDestination();
    tone.connect(output);
    tone.start();
    return output.stream;
  };
  window.knobs = {};
  navigator.requestMIDIAccess = async () => ({ inputs: [window.knobs] });
}

test('sound and MIDI', async (t) => {
  const tone = 'aevalsrc=0.5*sin(2*PI*80*t):d=1';
  const flac = execFileSync('ffmpeg', `-v error -f lavfi -i ${tone} -f flac -`.split(' '));
  const playground = await visit(t, linkTo(SCENE));
  const { page } = playground;
  const height = async () => 2 - 4 * brightPart(await playground.pixels()).y;
  await page.evaluate(mockDevices);

  await playground.drop({ 'tone.flac': flac }, 'Added tone.flac');
  await playground.pauseAt(0.5);
  assertNear(await height(), 0.5, 0.05);

  await playground.press('Listen to MIDI');
  await page.evaluate(() => window.knobs.onmidimessage({ data: [0xb3, 21, 0] }));
  await playground.press('Step forward');
  assertNear(await height(), -0.5, 0.05);

  await page.evaluate(() => window.knobs.onmidimessage({ data: [0xb3, 21, 127] }));
  await playground.press('Listen to the microphone');
  await playground.press('Play');
  const deadline = Date.now() + 120_000;
  while (Math.abs((await height()) - 1) > 0.1) assert.ok(Date.now() < deadline);

  await playground.drop({ 'song.flac': flac }, '# A sound');
  assert.equal(await page.locator('#problems').textContent(), '');
  assert.equal(
    await playground.button('Listen to the microphone').getAttribute('aria-pressed'),
    'false',
  );
});
