// The page's address says which scene is open: `#example=NAME`, `#saved=ID` or `#scene=CODE`. So a
// reload, the back button and each tab all keep their own.
import { EXAMPLES, FIRST_EXAMPLE } from './examples.ts';
import { decodeLink } from './link.ts';
import type { Scene } from './scene.ts';
import { listScenes, loadScene, type Saved } from './store.ts';

type Kind = 'example' | 'saved' | 'scene';

export interface Found {
  scene: Scene;
  saved: Saved | null;
}

export const fragmentOf = (kind: Kind, value: string): string => `#${kind}=${value}`;

/** The scene that the visitor changed last, or for a newcomer the first example. */
export async function homeFragment(): Promise<string> {
  const [newest] = await listScenes().catch(() => []);
  return newest ? fragmentOf('saved', newest.id) : fragmentOf('example', FIRST_EXAMPLE);
}

export async function findScene(fragment: string): Promise<Found> {
  const [, kind, value = ''] = /^#(\w+)=(.*)/.exec(fragment) ?? [];
  if (kind === 'scene') return { scene: await decodeLink(value), saved: null };

  if (kind === 'saved') {
    const saved = await loadScene(value);
    if (saved) return { scene: saved.scene, saved };
    throw new Error('That scene is not saved in this browser. Its author can send it with Share.');
  }

  const example = EXAMPLES.find(({ id }) => kind === 'example' && id === value);
  if (!example) throw new Error('The address names no scene.');
  return { scene: example.scene, saved: null };
}
