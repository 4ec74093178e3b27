// The keyboard's shortcuts, and the dialog that lists them with the mouse's gestures.
import { showDialog } from './dialogs/dialog.ts';
import { el } from './dom.ts';

export interface Shortcut {
  /** As KeyboardEvent.key, after "Ctrl " for Control or Command. */
  key: string;
  help: string;
  run: () => void;
}

const GESTURES = [
  ['Drag', 'Orbit, or move the scene’s mouse if it has one'],
  ['Right drag', 'Orbit'],
  ['Shift drag', 'Pan'],
  ['Wheel, pinch', 'Zoom'],
  ['Arrows', 'Orbit; with Shift, pan'],
  ['+ −', 'Zoom'],
] as const;

const TAKES_TEXT = 'input:not([type=range]), textarea, select, [contenteditable]';
const TAKES_SPACE = 'button, summary, a';

export function listenForShortcuts(shortcuts: Shortcut[]): void {
  function handle(event: KeyboardEvent): void {
    const { key, target } = event;
    if (!(target instanceof Element) || event.altKey || target.closest('dialog')) return;

    const hasControl = event.ctrlKey || event.metaKey;
    const name = `${hasControl ? 'Ctrl ' : ''}${key === ' ' ? 'Space' : key}`.toLowerCase();
    const shortcut = shortcuts.find((each) => each.key.toLowerCase() === name);
    const isTaken = target.closest(TAKES_TEXT) ?? (key === ' ' && target.closest(TAKES_SPACE));
    if (!shortcut || (isTaken && !hasControl)) return;

    event.preventDefault();
    event.stopPropagation();
    shortcut.run();
  }

  // Before the editor, which has its own use for Ctrl Enter.
  addEventListener('keydown', handle, { capture: true });
}

export function showHelp(shortcuts: Shortcut[]): HTMLDialogElement {
  const list = (title: string, rows: readonly (readonly [string, string])[]): HTMLElement => {
    const terms = rows.flatMap(([key, help]) => [
      el('dt', {}, el('kbd', {}, key)),
      el('dd', {}, help),
    ]);
    return el('section', {}, el('h3', {}, title), el('dl', {}, ...terms));
  };
  const keys = shortcuts.map(({ key, help }) => [key, help] as const);
  return showDialog(
    'Keys and gestures',
    'help',
    list('Unless you are typing', keys),
    list('On the picture', GESTURES),
  );
}
