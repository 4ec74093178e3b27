// The visitor's scenes, in IndexedDB. Each has three records, so that an edit rewrites only the
// text: `scene:ID`, `files:ID` and `thumbnail:ID`.
import { createStore, delMany, get, getMany, promisifyRequest, set } from 'idb-keyval';
import type { Scene } from './scene.ts';

const VERSION = 1;
const store = createStore('mote-playground', 'scenes');

export interface SceneRecord extends Omit<Scene, 'files'> {
  version: number;
  id: string;
  /** Counts the saves, so that a tab can tell that another has saved meanwhile. */
  revision: number;
  savedAt: number;
}

export interface Saved {
  id: string;
  revision: number;
  scene: Scene;
}

function newId(): string {
  const words = crypto.getRandomValues(new Uint32Array(2));
  return Array.from(words, (word) => word.toString(36)).join('');
}

/** Saves over `earlier`. If another tab has changed or deleted that, this saves a new scene. */
export function saveScene(scene: Scene, earlier: Saved | null): Promise<Saved> {
  return store('readwrite', async (records) => {
    const found = earlier && (await promisifyRequest<unknown>(records.get(`scene:${earlier.id}`)));
    const base = (found as SceneRecord | null)?.revision === earlier?.revision ? earlier : null;
    const id = base?.id ?? newId();
    const revision = (base?.revision ?? 0) + 1;

    const { files, ...rest } = scene;
    const record: SceneRecord = { ...rest, version: VERSION, id, revision, savedAt: Date.now() };
    records.put(record, `scene:${id}`);
    if (files !== base?.scene.files) records.put(files, `files:${id}`);
    await promisifyRequest(records.transaction);
    return { id, revision, scene };
  });
}

export async function loadScene(id: string): Promise<Saved | null> {
  const found = await getMany<unknown>([`scene:${id}`, `files:${id}`], store);
  const [record, files] = found as [SceneRecord | undefined, Scene['files']];
  if (!record) return null;
  if (record.version > VERSION) throw new Error('A later version of the playground saved it.');

  const { name, text, isTrusted, revision } = record;
  return { id, revision, scene: { name, text, isTrusted, files } };
}

/** The newest first. */
export async function listScenes(): Promise<SceneRecord[]> {
  const range = IDBKeyRange.bound('scene:', 'scene;');
  const records = await store('readonly', (all) => promisifyRequest(all.getAll(range)));
  return (records as SceneRecord[]).sort((a, b) => b.savedAt - a.savedAt);
}

export function deleteScene(id: string): Promise<void> {
  return delMany([`scene:${id}`, `files:${id}`, `thumbnail:${id}`], store);
}

export function saveThumbnail(id: string, image: Blob): Promise<void> {
  return set(`thumbnail:${id}`, image, store);
}

export function loadThumbnail(id: string): Promise<Blob | undefined> {
  return get<Blob>(`thumbnail:${id}`, store);
}
