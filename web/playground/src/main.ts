// Builds the page. The engine starts first, and the editor waits until the picture moves.
import { iconButton, labelledButton, part, setAttribute, setText } from './controls.ts';
import { showExport } from './dialogs/export.ts';
import { showGallery } from './dialogs/gallery.ts';
import { showShare } from './dialogs/share.ts';
import { el } from './dom.ts';
import { messageOf } from './errors.ts';
import { downloadScene } from './export/download.ts';
import { listenForFiles } from './file-input.ts';
import { notifyError } from './notices.ts';
import { listenForShortcuts, showHelp, type Shortcut } from './shortcuts.ts';
import { Sidebar } from './sidebar.ts';
import { listenForGestures } from './stage/gestures.ts';
import { Player } from './stage/player.ts';
import { playSound } from './stage/speaker.ts';
import { createStatistics } from './stage/statistics.ts';
import { createStatus } from './stage/status.ts';
import { createTransport } from './stage/transport.ts';
import { fragmentOf } from './work/address.ts';
import { BLANK_SCENE } from './work/examples.ts';
import { MAX_NAME_LENGTH } from './work/scene.ts';
import { Workspace } from './workspace.ts';

const player = new Player(part('#picture') as HTMLCanvasElement);
const sidebar = new Sidebar();
const workspace = new Workspace(player, sidebar);
const pickFiles = listenForFiles((files) => void workspace.importFiles(files).catch(notifyError));

/** The picture stands still behind a dialog. */
function dialogCommand(show: () => HTMLDialogElement | Promise<HTMLDialogElement>): () => void {
  let isShown = false;
  async function run(): Promise<void> {
    const dialog = await show();
    await new Promise((resolve) => dialog.addEventListener('close', resolve));
  }

  return () => {
    if (isShown) return;
    isShown = true;
    const release = player.hold();
    void run()
      .catch(notifyError)
      .finally(() => {
        isShown = false;
        release();
      });
  };
}

const commands = {
  gallery: dialogCommand(async () => {
    await workspace.updateThumbnail();
    return showGallery(() => workspace.create(BLANK_SCENE));
  }),
  share: dialogCommand(() => showShare(workspace.scene)),
  export: dialogCommand(() => showExport(player, workspace.scene.name)),
  help: dialogCommand(() => showHelp(shortcuts)),
  save: () => void downloadScene(workspace.scene).catch(notifyError),
};

const aSecond = (): number => player.runner.info?.stepRate ?? 1;
const shortcuts: Shortcut[] = [
  { key: 'Space', help: 'Pause or play', run: () => player.setPlaying(!player.isPlaying) },
  { key: '.', help: 'A step forward', run: () => player.step(1) },
  { key: ',', help: 'A step back', run: () => player.step(-1) },
  { key: '>', help: 'A second forward', run: () => player.step(aSecond()) },
  { key: '<', help: 'A second back', run: () => player.step(-aSecond()) },
  { key: 'R', help: 'Restart', run: () => player.restart() },
  { key: 'L', help: 'Loop', run: () => player.setLooping(!player.loops) },
  { key: 'C', help: 'Back to the scene’s camera', run: () => player.setCamera(null) },
  { key: 'G', help: 'Gallery', run: commands.gallery },
  { key: 'E', help: 'Hide or show the editor', run: () => sidebar.toggle() },
  { key: 'Ctrl Enter', help: 'Restart, also from the editor', run: () => player.restart() },
  { key: 'Ctrl O', help: 'Open files', run: pickFiles },
  { key: 'Ctrl S', help: 'Save to a file', run: commands.save },
  { key: '?', help: 'This list', run: commands.help },
];

function buildBar(): void {
  const name = el('input', { class: 'name', ariaLabel: 'Scene name', spellcheck: false });
  name.maxLength = MAX_NAME_LENGTH;
  name.oninput = () => workspace.rename(name.value.trim() || BLANK_SCENE.name);
  const state = el('span', { class: 'saved' });

  workspace.addEventListener('change', () => {
    const { scene, saved, failure, isUnsaved } = workspace.draft;
    if (document.activeElement !== name) name.value = scene.name;
    document.title = `${scene.name} · mote playground`;
    const origin = location.hash.startsWith(fragmentOf('scene', '')) ? 'From a link' : 'Example';
    setText(
      state,
      failure ? 'Not saved' : saved ? 'Saved in this browser' : isUnsaved ? '' : origin,
    );
    state.classList.toggle('error', Boolean(failure));
  });

  const help = iconButton('help', 'Keys and gestures', commands.help);
  help.classList.add('roomy');
  part('#bar').append(
    labelledButton('gallery', 'Gallery', commands.gallery),
    el('div', { class: 'title' }, name, state),
    help,
    labelledButton('open', 'Open', pickFiles, 'quiet'),
    labelledButton('save', 'Save', commands.save, 'quiet'),
    labelledButton('download', 'Export', commands.export, 'quiet'),
    labelledButton('link', 'Share', commands.share, 'primary'),
  );
}

function buildStage(): void {
  const showError = (): void => {
    const error = player.runner.problems.find(({ severity }) => severity === 'error');
    if (error) sidebar.reveal(error);
  };
  const resetView = labelledButton(
    'camera',
    'Reset view',
    () => player.setCamera(null),
    'quiet glass',
  );
  const toggle = iconButton('sidebar', 'Hide or show the editor', () => sidebar.toggle());
  toggle.classList.add('glass');
  const hint = el('p', { class: 'hint' });

  part('#viewport').append(
    createStatistics(player),
    el('div', { class: 'corner' }, resetView, toggle),
    hint,
    createStatus(player, showError),
  );
  part('#transport').append(
    ...createTransport(player, (backend) => workspace.chooseBackend(backend)),
  );
  listenForGestures(player);
  playSound(player);
  player.screen.canvas.addEventListener('pointerdown', () => hint.remove());

  player.observe(() => {
    resetView.hidden = !player.userCamera;
    hint.hidden = !player.hasPicture;
    setText(hint, player.runner.info?.hasMouse ? 'Drag to play with it' : 'Drag to orbit');
  });
}

function followPlayer(): void {
  const { runner } = player;
  const stage = part('#stage');
  const showIfBusy = (): void => {
    const isBusy = !player.isSettled || workspace.isTyping || workspace.draft.isUnsaved;
    setAttribute(stage, 'aria-busy', isBusy);
  };
  workspace.addEventListener('change', showIfBusy);

  let shownProblems = runner.problems;
  let hasEditor = false;
  player.observe(() => {
    showIfBusy();
    if (runner.problems !== shownProblems) sidebar.showProblems((shownProblems = runner.problems));

    const isDue = player.time > 0 || player.isIdle || runner.isBusy;

    if (hasEditor || !runner.machine || !isDue) return;
    hasEditor = true;
    workspace.startEditor(runner.machine.operators).catch(notifyError);
  });
}

buildBar();
buildStage();
listenForShortcuts(shortcuts);
await workspace.followAddress();
followPlayer();
player.run().catch((error: unknown) => {
  part('.status').remove();
  notifyError(`The engine could not start in this browser: ${messageOf(error)}`);
});
