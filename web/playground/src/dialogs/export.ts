// The dialog that exports a picture, a video or a web page.
import { el, type Child } from '../dom.ts';
import { reframe } from '../engine/lens.ts';
import type { Size } from '../engine/protocol.ts';
import { messageOf } from '../errors.ts';
import { download, fileNameOf } from '../export/download.ts';
import { icon, type IconName } from '../icons.ts';
import type { Player } from '../stage/player.ts';
import type { Scene } from '../work/scene.ts';
import { showDialog } from './dialog.ts';

const SIZES = [
  '640 × 360',
  '1280 × 720',
  '1920 × 1080',
  '3840 × 2160',
  '1080 × 1080',
  '1080 × 1920',
];
const MAX_SECONDS = 120;

interface Job {
  scene: Scene;
  signal: AbortSignal;
  onProgress: (done: number, frames: number) => void;
}

interface Format {
  icon: IconName;
  title: string;
  about: string;
  action: string;
  fields: Child[];
  make(job: Job): Promise<{ blob: Blob; extension: string }>;
}

const field = (label: string, control: HTMLElement): HTMLElement =>
  el('label', {}, el('span', {}, label), Object.assign(control, { ariaLabel: label }));

function choice(options: string[], chosen: string): HTMLSelectElement {
  return el(
    'select',
    {},
    ...options.map((text) => el('option', { selected: text === chosen }, text)),
  );
}

function sizeOf(select: HTMLSelectElement): Size {
  const [width = 1, height = 1] = select.value.split('×').map(Number);
  return { width, height };
}

function pictureFormat(player: Player): Format {
  const { width, height } = player.screen.sharpSize;
  const size = choice([...new Set([`${width} × ${height}`, ...SIZES])], '1920 × 1080');
  return {
    icon: 'image',
    title: 'Picture',
    about: 'This moment, from this view.',
    action: 'Export PNG',
    fields: [field('Size', size)],
    async make() {
      const picture = await player.picture(sizeOf(size));
      const canvas = new OffscreenCanvas(picture.width, picture.height);
      canvas.getContext('2d')?.drawImage(picture, 0, 0);
      picture.close();
      return { blob: await canvas.convertToBlob({ type: 'image/png' }), extension: 'png' };
    },
  };
}

function videoFormat({ runner, screen, userCamera }: Player): Format {
  const size = choice(SIZES, '1280 × 720');
  const rate = choice(['24', '30', '60'], '30');
  const value = String(Math.min(runner.info?.seconds ?? 5, MAX_SECONDS));
  const limits = { min: '0.1', max: String(MAX_SECONDS), step: 'any', required: true };
  const seconds = el('input', { type: 'number', value, ...limits });
  return {
    icon: 'video',
    title: 'Video',
    about: 'Rendered from the start, frame by frame, so it is smooth on any machine.',
    action: 'Export video',
    fields: [field('Size', size), field('Seconds', seconds), field('Frame rate', rate)],
    async make({ scene, signal, onProgress }) {
      const { createVideo } = await import('../export/video.ts');
      return createVideo({
        source: scene,
        backend: runner.backend,
        camera: userCamera && reframe(userCamera, screen.sharpSize, sizeOf(size)),
        size: sizeOf(size),
        seconds: seconds.valueAsNumber,
        framesPerSecond: Number(rate.value),
        signal,
        onProgress,
      });
    },
  };
}

const pageFormat = ({ userCamera }: Player): Format => ({
  icon: 'code',
  title: 'Web page',
  about:
    'One HTML file that plays the effect, with the engine inside. Open it, host it, or show it in an <iframe>.',
  action: 'Export page',
  fields: [],
  async make({ scene }) {
    const { createPage } = await import('../export/page.ts');
    return { blob: await createPage(scene, userCamera), extension: 'html' };
  },
});

/** Exports the version of the scene that the picture shows. */
export function showExport(player: Player, name: string): HTMLDialogElement {
  const { source, isBehind } = player.runner;
  if (!source) throw new Error('There is nothing to export until the scene runs.');

  const scene = { ...source, name };
  const formats = el('fieldset');
  const progress = el('progress', { ariaLabel: 'Progress' });
  const message = el('span', { role: 'status' });
  const cancel = el('button', {}, 'Cancel');
  const footer = el('div', { class: 'row', hidden: true }, progress, message, cancel);

  function showState(state: 'busy' | 'done' | 'error', text: string): void {
    const isBusy = state === 'busy';
    dialog.ariaBusy = String(isBusy);
    formats.disabled = isBusy;
    progress.hidden = cancel.hidden = !isBusy;
    footer.hidden = false;
    message.className = state;
    message.textContent = text;
  }

  async function run(format: Format, button: HTMLElement): Promise<void> {
    const job = new AbortController();
    const { signal } = job;
    cancel.onclick = () => job.abort();
    dialog.addEventListener('close', () => job.abort(), { signal });
    progress.removeAttribute('value');
    showState('busy', 'Working…');
    cancel.focus();

    const onProgress = (done: number, frames: number): void => {
      progress.value = done / frames;
      message.textContent = `Frame ${done + 1} of ${frames}`;
    };
    try {
      const { blob, extension } = await format.make({ scene, signal, onProgress });
      signal.throwIfAborted();
      download(fileNameOf(scene, extension), blob);
      showState('done', `Exported ${fileNameOf(scene, extension)}`);
    } catch (error) {
      if (signal.aborted) showState('done', 'Cancelled');
      else showState('error', `The export failed: ${messageOf(error)}`);
    }
    button.focus();
  }

  for (const format of [pictureFormat(player), videoFormat(player), pageFormat(player)]) {
    const button = el('button', {}, icon('download'), format.action);
    const form = el(
      'form',
      { ariaLabel: format.title },
      el('h3', {}, icon(format.icon), format.title),
      el('p', {}, format.about),
      el('div', { class: 'row' }, ...format.fields, button),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      void run(format, button);
    };
    formats.append(form);
  }

  const behind = 'These export the last version of the scene that worked.';
  const warning = isBehind && el('p', { class: 'warning' }, icon('alert'), behind);
  const dialog = showDialog('Export', 'export', warning, formats, footer);
  return dialog;
}
