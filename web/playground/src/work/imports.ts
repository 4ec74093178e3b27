// Decides what dropped or picked files do: open a scene, complete the open one, or start a new one.
import { parseDocument, visit, type Scalar } from 'yaml';
import { isScene, isShader, readAsset, starterFor, textOf, type Asset } from './file-kinds.ts';
import { extensionOf, isOutside, MAX_NAME_LENGTH, stemOf, type Scene } from './scene.ts';
import { mapScene } from './starters.ts';

const MAX_BYTES = 256 * 2 ** 20;
const TOO_LARGE = 'The playground takes up to 256 MB of files at once.';
const COMPANIONS = ['mtl', 'bin', 'tsj', 'tj', 'json', 'glsl'];

export type Import =
  /** `asMap` is the other use of an image. */
  | { kind: 'open'; scene: Scene; asMap?: Scene }
  /** `shaders` are those that the scene does not name yet. */
  | { kind: 'add'; text: string; files: Scene['files']; shaders: string[] };

async function unzip(archive: File): Promise<[string, Blob][]> {
  const { unzipSync } = await import('fflate');
  let bytes = 0;
  const entries = unzipSync(new Uint8Array(await archive.arrayBuffer()), {
    filter({ name, originalSize }) {
      if ((bytes += originalSize) > MAX_BYTES) throw new Error(TOO_LARGE);
      return !/\/$|(^|\/)\./.test(name);
    },
  });
  return Object.entries(entries).map(([name, data]) => [name, new Blob([data.slice()])]);
}

async function readAssets(files: File[]): Promise<Asset[]> {
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_BYTES) throw new Error(TOO_LARGE);

  const assets: Asset[] = [];
  for (const file of files) {
    const entries =
      extensionOf(file.name) === 'zip' ? await unzip(file) : [[file.name, file] as const];
    for (const [name, blob] of entries) assets.push(await readAsset(name, blob));
  }
  return assets;
}

const keyOf = (path: string): string => path.replace(/[/\\]+/g, '/').replace(/^\.\//, '');

/** Where `text` names a file. A browser does not tell a dropped file's folder. */
function mentions(text: string, name: string): Scalar<string>[] {
  // As on Windows and macOS, case and the way that accents or Hangul are composed do not count.
  const fold = (path: string): string => `/${keyOf(path).normalize().toLowerCase()}`;
  const found: Scalar<string>[] = [];
  visit(parseDocument(text), {
    Scalar(_, node) {
      if (typeof node.value === 'string' && fold(node.value).endsWith(fold(name)))
        found.push(node as Scalar<string>);
    },
  });

  const exact = found.find(({ value }) => keyOf(value) === name) ?? found[0];
  return found.filter(({ value }) => value === exact?.value);
}

function attach(scene: Scene, assets: Asset[]): Scene {
  let { text } = scene;
  const files = { ...scene.files };
  for (const { originalName, name, blob } of assets) {
    const places = mentions(text, originalName);
    const named = places[0]?.value;
    const path = named && name === originalName && !isOutside(named) ? named : name;
    for (const { range } of places.reverse())
      if (range && path !== named)
        text = text.slice(0, range[0]) + JSON.stringify(path) + text.slice(range[1]);
    files[keyOf(path)] = blob;
  }
  return { ...scene, text, files };
}

function sceneOf(path: string, text: string, assets: Asset[]): Scene {
  const name = stemOf(path).slice(0, MAX_NAME_LENGTH);
  return attach({ name, text, files: {}, isTrusted: true }, assets);
}

async function openScene(scene: Asset, assets: Asset[]): Promise<Import> {
  // In an archive, paths count from the scene's folder.
  const folder = scene.name.replace(/[^/]*$/, '');
  const within = (path: string): string =>
    path.startsWith(folder) ? path.slice(folder.length) : path;
  const others = assets
    .filter((asset) => asset !== scene)
    .map((asset) => ({
      ...asset,
      name: within(asset.name),
      originalName: within(asset.originalName),
    }));
  const text = await textOf(scene.blob, { fatal: true }).catch(() => {
    throw new Error(`${scene.name} is not UTF-8 or UTF-16 text.`);
  });
  return { kind: 'open', scene: sceneOf(scene.name, text, others) };
}

/** `currentScene` is asked late, since the visitor may edit or leave while the files are read. */
export async function importFiles(files: File[], currentScene: () => Scene): Promise<Import> {
  const assets = await readAssets(files);
  for (const asset of assets) if (await isScene(asset)) return openScene(asset, assets);

  const current = currentScene();
  const isWanted = assets.some(
    ({ originalName, name }) =>
      Object.hasOwn(current.files, name) || mentions(current.text, originalName).length > 0,
  );

  if (!isWanted) {
    // An image that comes with a mesh or a map is only its texture.
    for (const asset of assets.toSorted((a, b) => Number(!!a.size) - Number(!!b.size))) {
      const starter = await starterFor(asset);
      if (!starter) continue;

      const { name, size } = asset;
      const asMap = size && sceneOf(name, mapScene(name, size), assets);
      return { kind: 'open', scene: sceneOf(name, starter, assets), asMap };
    }

    const unknown = assets.find(({ name }) => !COMPANIONS.includes(extensionOf(name)));
    if (unknown)
      throw new Error(`${unknown.name} is not a scene, mesh, image, sound, point cloud or map.`);
  }

  const { text, files: all } = attach(current, assets);
  const shaders = isWanted ? [] : assets.filter(isShader).map(({ name }) => name);
  return { kind: 'add', text, files: all, shaders };
}
