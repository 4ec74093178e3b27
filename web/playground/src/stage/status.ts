// Says on the picture why it is not the newest scene, running: busy, stopped or broken.
import { setText } from '../controls.ts';
import { el } from '../dom.ts';
import type { Player } from './player.ts';

interface Status {
  kind: 'busy' | 'stopped' | 'error';
  text: string;
  action?: 'Stop' | 'Run it' | 'Show';
}

function statusOf(player: Player): Status | null {
  const { runner } = player;
  if (runner.isBusy) return { kind: 'busy', text: 'Working on the scene…', action: 'Stop' };
  if (player.isSeekingSlowly)
    return { kind: 'busy', text: `Simulating up to ${player.goal.toFixed(2)} s…`, action: 'Stop' };

  if (runner.stopReason !== null) {
    const shown = runner.isBehind ? ' This is the last version that worked.' : '';
    const text = `The scene is stopped. ${runner.stopReason}${shown}`;
    return { kind: 'stopped', text, action: 'Run it' };
  }

  if (runner.problems.some(({ severity }) => severity === 'error')) {
    const text = runner.isBehind
      ? 'Showing the last version that worked'
      : 'The scene has an error';
    return { kind: 'error', text, action: 'Show' };
  }
  return player.hasPicture ? null : { kind: 'busy', text: 'Starting…' };
}

export function createStatus(player: Player, showError: () => void): HTMLElement {
  const actions = { Stop: () => player.stop(), 'Run it': () => player.retry(), Show: showError };
  const text = el('span');
  const button = el('button');
  const box = el('div', { class: 'status glass' }, el('i'), text, button);

  player.observe(() => {
    const status = statusOf(player);
    box.hidden = !status;
    if (!status) return;

    box.dataset.kind = status.kind;
    box.classList.toggle('alone', !player.hasPicture);
    setText(text, status.text);
    setText(button, status.action ?? '');
    button.hidden = !status.action;
    button.onclick = status.action ? actions[status.action] : null;
  });
  return el('div', { role: 'status' }, box);
}
