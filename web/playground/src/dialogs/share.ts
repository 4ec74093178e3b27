// The dialog with a link that holds the scene.
import { labelledButton } from '../controls.ts';
import { el } from '../dom.ts';
import { icon } from '../icons.ts';
import { fragmentOf } from '../work/address.ts';
import { encodeLink } from '../work/link.ts';
import type { Scene } from '../work/scene.ts';
import { showDialog } from './dialog.ts';

export async function showShare(scene: Scene): Promise<HTMLDialogElement> {
  const { code, leftOut } = await encodeLink(scene);
  const value = new URL(fragmentOf('scene', code), location.href).href;
  const field = el('input', { value, readOnly: true, ariaLabel: 'Link' });
  field.onfocus = () => field.select();

  async function copyLink(): Promise<void> {
    try {
      await navigator.clipboard.writeText(value);
      copy.replaceChildren(icon('check'), 'Copied');
      copy.ariaLabel = 'Copied';
    } catch {
      // The clipboard needs https, and permission. The selected text can still be copied by hand.
      field.focus();
    }
  }
  const copy = labelledButton('copy', 'Copy', () => void copyLink(), 'primary');
  copy.autofocus = true;

  const holdsFiles = leftOut.length === 0 && Object.keys(scene.files).length > 0;
  const held = holdsFiles ? 'the scene and its files' : 'the scene';
  const missing = `The link is without ${leftOut.join(', ')}, which would make it too long. Send the archive from Save, or export a web page.`;
  return showDialog(
    'Share',
    'share',
    el(
      'p',
      {},
      `The link itself holds ${held}. Nothing is uploaded, and later edits need a new link.`,
    ),
    el('div', { class: 'row' }, field, copy),
    leftOut.length > 0 && el('p', { class: 'warning' }, icon('alert'), missing),
  );
}
