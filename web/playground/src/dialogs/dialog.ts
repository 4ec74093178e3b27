// A modal dialog, which Escape, its button or a click outside closes.
import { iconButton } from '../controls.ts';
import { el, type Child } from '../dom.ts';

export function showDialog(
  title: string,
  className: string,
  ...content: Child[]
): HTMLDialogElement {
  const close = iconButton('close', 'Close', () => dialog.close());
  const dialog: HTMLDialogElement = el(
    'dialog',
    { class: className, ariaLabel: title },
    el('header', {}, el('h2', {}, title), close),
    el('div', { class: 'content' }, ...content),
  );

  // The dialog's children cover it, so only its backdrop can be the target.
  dialog.onpointerdown = ({ target }) => {
    if (target === dialog && dialog.ariaBusy !== 'true') dialog.close();
  };
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
