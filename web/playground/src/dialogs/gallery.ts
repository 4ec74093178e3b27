// The gallery: the visitor's own scenes, and the examples.
import { iconButton } from '../controls.ts';
import { el } from '../dom.ts';
import { icon } from '../icons.ts';
import { fragmentOf } from '../work/address.ts';
import { EXAMPLES } from '../work/examples.ts';
import { descriptionOf } from '../work/scene.ts';
import { deleteScene, listScenes, loadThumbnail, type SceneRecord } from '../work/store.ts';
import { showDialog } from './dialog.ts';

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function tile(href: string, name: string, about: string, thumbnail?: string): HTMLElement {
  const link = el(
    'a',
    { class: 'tile', href, title: about, ariaCurrent: href === location.hash ? 'page' : undefined },
    el('div', {}, thumbnail ? el('img', { src: thumbnail, alt: '' }) : icon('image')),
    el('strong', {}, name),
    el('span', {}, about),
  );
  return el('li', {}, link);
}

function ownTile({ id, name, savedAt }: SceneRecord, thumbnail?: string): HTMLElement {
  const item = tile(fragmentOf('saved', id), name, DATE.format(savedAt), thumbnail);
  const remove = iconButton('trash', `Delete ${name}`, () => {
    if (confirm(`Delete “${name}” from this browser? This cannot be undone.`))
      void deleteScene(id).then(() => item.remove());
  });
  item.append(remove);
  return item;
}

export async function showGallery(onNew: () => void): Promise<HTMLDialogElement> {
  const records = await listScenes().catch(() => []);
  const images = await Promise.all(records.map(({ id }) => loadThumbnail(id)));
  const urls = images.map((image) => image && URL.createObjectURL(image));

  const blank = el(
    'button',
    { class: 'tile', onclick: onNew },
    el('div', {}, icon('plus')),
    el('strong', {}, 'New scene'),
    el('span', {}, 'Start from a few sparks, or drop in a mesh, image, sound, cloud or map.'),
  );
  const own = records.map((record, index) => ownTile(record, urls[index]));
  const examples = EXAMPLES.map(({ id, scene, thumbnail }) =>
    tile(fragmentOf('example', id), scene.name, descriptionOf(scene.text), thumbnail),
  );

  const hasOwn = own.length > 0;
  const dialog = showDialog(
    'Gallery',
    'gallery',
    hasOwn && el('h3', {}, 'Your scenes'),
    hasOwn && el('ul', { ariaLabel: 'Your scenes' }, ...own, el('li', {}, blank)),
    hasOwn && el('h3', {}, 'Examples'),
    el('ul', { ariaLabel: 'Examples' }, ...examples, !hasOwn && el('li', {}, blank)),
  );
  dialog.querySelector<HTMLElement>('[aria-current]')?.focus();
  dialog.onclick = ({ target }) => {
    if (target instanceof Element && target.closest('.tile')) dialog.close();
  };
  dialog.addEventListener('close', () => {
    for (const url of urls) if (url) URL.revokeObjectURL(url);
  });
  return dialog;
}
