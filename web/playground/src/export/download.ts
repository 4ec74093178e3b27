// Hands a file to the browser to save.
import { el } from '../dom.ts';
import type { Scene } from '../work/scene.ts';

const URL_LIFE = 60_000; // milliseconds

export function fileNameOf(scene: Scene, extension: string): string {
  const words = scene.name.toLowerCase().match(/[\p{L}\p{M}\p{N}_-]+/gu) ?? ['scene'];
  return `${words.join('_')}.${extension}`;
}

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  el('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE);
}

/** As YAML, or as a zip archive if the scene has files. */
export async function downloadScene(scene: Scene): Promise<void> {
  const name = fileNameOf(scene, 'yaml');
  const yaml = new Blob([scene.text], { type: 'application/yaml' });
  if (Object.keys(scene.files).length === 0) {
    download(name, yaml);
    return;
  }

  const files = Object.entries(scene.files).filter(([path]) => path !== name);
  const { zipSync } = await import('fflate');
  const entries = [[name, yaml] as const, ...files].map(
    async ([path, blob]) => [path, new Uint8Array(await blob.arrayBuffer())] as const,
  );
  const archive = zipSync(Object.fromEntries(await Promise.all(entries)), { level: 1 });
  download(fileNameOf(scene, 'zip'), new Blob([archive.slice()], { type: 'application/zip' }));
}
