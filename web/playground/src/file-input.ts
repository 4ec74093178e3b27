// The ways in for files: dropping them anywhere on the page, and the browser's file picker.
import { el } from './dom.ts';
import { icon } from './icons.ts';

/** Returns the function that shows the picker. */
export function listenForFiles(receive: (files: File[]) => void): () => void {
  const picker = el('input', { type: 'file', multiple: true, hidden: true });
  picker.onchange = () => {
    if (picker.files?.length) receive([...picker.files]);
    picker.value = '';
  };

  const overlay = el(
    'div',
    { class: 'drop', hidden: true },
    icon('download'),
    el('strong', {}, 'Drop to open'),
    el('span', {}, 'A scene, mesh, image, sound, point cloud or map'),
  );
  overlay.ondragleave = () => (overlay.hidden = true);
  document.body.append(picker, overlay);

  // Before the editor, which would insert a dropped file's text.
  for (const type of ['dragenter', 'dragover', 'drop'] as const) {
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();

      document.querySelector<HTMLDialogElement>('dialog:not([aria-busy=true])')?.close();
      overlay.hidden = type === 'drop';
      if (type === 'drop') receive([...event.dataTransfer.files]);
    };
    addEventListener(type, handle, { capture: true });
  }
  return () => picker.click();
}
