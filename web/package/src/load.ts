// Loads a scene, with its files from memory or from URLs.
import { Assets } from './assets.ts';
import { Effect } from './effect.ts';
import { checkOptions } from './error.ts';
import { mote_scene_desc } from './generated/c.ts';
import type { Resource } from './resource.ts';
import { toBytes } from './wasm/heap.ts';
import { LAZY_PARTS } from './wasm/engine.ts';
import { array, expect, text } from './wasm/layout.ts';
import { requireUrl, toUrl } from './wasm/module.ts';

export type SceneSource = string | BufferSource | URL;

export interface LoadOptions {
  /** The scene's file name, for errors. */
  name?: string;

  /** Files that the scene names, by their paths from its folder. */
  files?: Record<string, string | BufferSource>;

  /**
   * Where to fetch the other files from: the scene's folder, ending in a slash. It defaults to the
   * folder of a scene that is a `URL`. Without one, nothing is fetched.
   */
  baseUrl?: URL | string;

  /** A scene reads only inside its own folder, and inside this one, such as `'..'`. */
  folder?: string;

  /** Overrides, as `mote run --set` takes them: `['sparks.drag.rate=2']`. */
  settings?: readonly string[];
}

/** @internal */
export const LOAD_OPTIONS = ['name', 'files', 'baseUrl', 'folder', 'settings'] as const;

const UNFINISHED = -2;

// UNFINISHED if it met an asset that is still to come. Its errors and warnings then do not count.
function tryToLoad(
  mote: Resource,
  name: string,
  { folder, settings = [] }: LoadOptions,
  assets: Assets,
): number {
  const { engine } = mote;
  const { c, heap } = engine;
  return engine.call((error) => {
    const desc = heap.describe(mote_scene_desc, c.mote_scene_desc_init, {
      settings: heap.put(array(text, settings.length), settings, 'settings'),
      settingCount: settings.length,
      folder,
    });

    // Until a part is there, a call into it returns false, as if it had failed.
    const imports: Record<string, unknown> = { ...assets.imports(heap) };
    for (const part of LAZY_PARTS)
      imports[`missing_${part}`] = (): void => void assets.pending.push(engine.loadPart(part));
    Object.assign(engine.imports, imports);
    const effect = c.mote_effect_load(mote.pointer, heap.text(name, 'name'), desc, error);
    for (const key of Object.keys(imports)) engine.imports[key] = undefined;
    if (assets.pending.length === 0) return effect;

    c.mote_effect_destroy(effect);
    engine.warnings = [];
    return UNFINISHED;
  });
}

/** @internal */
export async function loadEffect(
  mote: Resource,
  scene: SceneSource,
  options: LoadOptions,
): Promise<Effect> {
  checkOptions(options, LOAD_OPTIONS);
  expect(Array.isArray(options.settings ?? []), 'settings', 'an array', options.settings);

  // A blob: or data: URL has neither a name nor a folder.
  const place = scene instanceof URL && scene.pathname.startsWith('/') ? scene : undefined;
  const path = options.name ?? decodeURIComponent(place?.pathname ?? '');
  const name = /[^/\\]+$/.exec(path)?.[0] ?? 'scene.yaml';
  const assets = new Assets(options.baseUrl === undefined ? place : toUrl(options.baseUrl));
  for (const [file, data] of Object.entries(options.files ?? {}))
    assets.add(file, toBytes(data, `the file "${file}"`));
  assets.add(name, scene instanceof URL ? await requireUrl(scene) : toBytes(scene, 'the scene'));

  // The engine reads files as it meets them, and cannot wait. So it starts again after each wait.
  let effect;
  while ((effect = tryToLoad(mote, name, options, assets)) === UNFINISHED)
    await Promise.all(assets.pending.splice(0));

  assets.used.delete(name);
  return new Effect(mote, effect, [...assets.used]);
}
