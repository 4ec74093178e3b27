// The bar under the picture: play, step, scrub, loop, and the choice of CPU or GPU.
import { iconButton, setAttribute, setText } from '../controls.ts';
import { el } from '../dom.ts';
import { icon } from '../icons.ts';
import { createInputButtons } from './inputs.ts';
import type { Player } from './player.ts';

/** The scene's `seconds`, doubled as often as it takes to hold all that was played. */
function lengthOf(player: Player): number {
  const seconds = Math.max(player.runner.info?.seconds ?? 5, 0.1);
  if (player.loops) return seconds;
  return seconds * 2 ** Math.max(Math.ceil(Math.log2(player.furthest / seconds) - 1e-6), 0);
}

function createPlayButton(player: Player): HTMLElement {
  const button = iconButton('pause', 'Pause', () => player.setPlaying(!player.isPlaying));
  button.classList.add('play');
  player.observe(() => {
    const label = player.isPlaying ? 'Pause' : 'Play';
    if (button.ariaLabel === label) return;
    button.title = button.ariaLabel = label;
    button.replaceChildren(icon(player.isPlaying ? 'pause' : 'play'));
  });
  return button;
}

function createScrubber(player: Player): HTMLElement {
  const input = el('input', { type: 'range', class: 'scrubber', ariaLabel: 'Time', step: 'any' });
  input.oninput = () => player.seek(input.valueAsNumber);
  input.onpointerdown = () => {
    const release = player.hold();
    const drag = new AbortController();
    drag.signal.onabort = release;
    for (const type of ['pointerup', 'pointercancel'])
      addEventListener(type, () => drag.abort(), { signal: drag.signal });
  };
  input.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    player.step(direction * (event.shiftKey ? (player.runner.info?.stepRate ?? 1) : 1));
  };

  player.observe(() => {
    const length = lengthOf(player);
    setAttribute(input, 'max', String(length));
    input.valueAsNumber = player.goal;
    input.style.setProperty('--done', String(Math.min(player.time, player.goal) / length));
  });
  return input;
}

function createBackendSwitch(
  player: Player,
  choose: (backend: 'cpu' | 'gpu') => void,
): HTMLElement {
  const [cpu, gpu] = (['cpu', 'gpu'] as const).map((backend) =>
    el('button', { onclick: () => choose(backend) }, backend.toUpperCase()),
  ) as [HTMLButtonElement, HTMLButtonElement];

  player.observe(() => {
    const { info, machine } = player.runner;
    const threads = machine?.threads ?? 1;
    const name = machine?.gpu && `Simulate with WebGPU, on ${machine.gpu.name || 'the GPU'}`;
    setAttribute(cpu, 'aria-pressed', info?.backend === 'cpu');
    setAttribute(cpu, 'title', `Simulate on ${threads} CPU thread${threads > 1 ? 's' : ''}`);
    setAttribute(gpu, 'aria-pressed', info?.backend === 'gpu');
    setAttribute(gpu, 'title', name ?? 'This browser has no WebGPU');
    gpu.disabled = !machine?.gpu;
  });
  return el('div', { class: 'segments', role: 'group', ariaLabel: 'Simulate on' }, cpu, gpu);
}

export function createTransport(
  player: Player,
  chooseBackend: (backend: 'cpu' | 'gpu') => void,
): HTMLElement[] {
  const time = el('span', { class: 'time' });
  const loop = iconButton('loop', 'Loop', () => player.setLooping(!player.loops));
  const back = iconButton('step-back', 'Step back', () => player.step(-1));
  for (const extra of [loop, back]) extra.classList.add('roomy');
  player.observe(() => {
    setText(time, `${player.goal.toFixed(2)} s`);
    setAttribute(loop, 'aria-pressed', player.loops);
  });

  return [
    iconButton('reset', 'Restart', () => player.restart()),
    back,
    createPlayButton(player),
    iconButton('step-forward', 'Step forward', () => player.step(1)),
    createScrubber(player),
    time,
    loop,
    ...createInputButtons(player),
    createBackendSwitch(player, chooseBackend),
  ];
}
