// One HTML file that plays a scene. It holds the engine, the scene and its files, and needs no server.
import type { Camera } from 'mote-engine';
import engineScript from 'mote-engine/global?raw';
import gpuUrl from 'mote-engine/mote.gpu.wasm?url';
import readersUrl from 'mote-engine/mote.readers.wasm?url';
import solversUrl from 'mote-engine/mote.solvers.wasm?url';
import wasmUrl from 'mote-engine/mote.wasm?url';
import { filesToBase64, toBase64 } from '../work/base64.ts';
import type { Scene } from '../work/scene.ts';

const PLAYER = `
const { name, text, options, camera, files, wasm, readers, solvers, gpu } = JSON.parse(document.getElementById('scene').text);
const bytes = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
document.title = name;
MoteEngine.play(document.querySelector('canvas'), text, {
  ...options,
  wasm: bytes(wasm),
  readersWasm: bytes(readers),
  solversWasm: bytes(solvers),
  gpuWasm: bytes(gpu),
  files: Object.fromEntries(Object.entries(files).map(([path, data]) => [path, bytes(data)])),
}).then(
  (player) => (player.camera = camera ?? undefined),
  (error) => (document.body.textContent = error.message),
);
`;

async function fetchBase64(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the engine did not download (${response.status})`);
  return toBase64(await response.blob());
}

export async function createPage(scene: Scene, camera: Camera | null): Promise<Blob> {
  const data = {
    name: scene.name,
    text: scene.text,
    options: scene.isTrusted ? {} : { gpu: false },
    camera,
    files: await filesToBase64(scene.files),
    wasm: await fetchBase64(wasmUrl),
    readers: await fetchBase64(readersUrl),
    solvers: await fetchBase64(solversUrl),
    gpu: await fetchBase64(gpuUrl),
  };

  // With no "<" in it, nothing in the data can end its element.
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  const script = engineScript.replace(/<(?=\/?script|!--)/gi, '\\x3c');
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>mote</title>
<style>
html, body, canvas { display: block; width: 100%; height: 100%; margin: 0; color: #888 }
canvas { touch-action: none }
</style>
<canvas></canvas>
<script type="application/json" id="scene">${json}</script>
<script>${script}</script>
<script>{${PLAYER}}</script>
</html>
`;
  return new Blob([html], { type: 'text/html' });
}
