// The readout on the picture: particles and frame rate, which opens to the time of each pass.
import { setText } from '../controls.ts';
import { el } from '../dom.ts';
import { icon } from '../icons.ts';
import type { Player, Stats } from './player.ts';

const SLOW_MOTION = 0.8;

const whole = (count: number): string => count.toLocaleString('en');
const milliseconds = (seconds: number): string => `${(seconds * 1000).toFixed(2)} ms`;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function headline({ systems, framesPerSecond, speed }: Stats): string {
  const count = sum(systems.map((system) => system.count));
  const parts = [`${whole(count)} particle${count === 1 ? '' : 's'}`];
  if (framesPerSecond > 0) parts.push(`${Math.ceil(framesPerSecond)} fps`);
  if (framesPerSecond > 0 && speed > 0 && speed < SLOW_MOTION)
    parts.push(`${speed.toPrecision(1)}× speed`);
  return parts.join(' · ');
}

function row(kind: string, name: string, value: string, share = 0): HTMLElement {
  const heading = el('th', { scope: 'row', title: name }, name);
  const element = el('tr', { class: kind }, heading, el('td', {}, value));
  element.style.setProperty('--share', String(share));
  return element;
}

function rows(player: Player, { systems, drawSeconds }: Stats): HTMLElement[] {
  const { info } = player.runner;
  const { width, height } = player.screen.canvas;
  const step = sum(systems.flatMap(({ passes }) => passes.map((pass) => pass.seconds)));

  // Not every GPU has timers.
  const isTimed = step > 0;
  return [
    row('total', `Step on ${info?.backend.toUpperCase()}`, isTimed ? milliseconds(step) : '–'),
    row(
      'total',
      `Draw on ${info?.renderer.toUpperCase()}, ${width} × ${height}`,
      milliseconds(drawSeconds),
    ),
    ...systems.flatMap(({ name, count, passes }) => [
      row('system', name, whole(count)),
      ...passes.map((pass) =>
        isTimed
          ? row('pass', pass.name, milliseconds(pass.seconds), pass.seconds / step)
          : row('pass', pass.name, '–'),
      ),
    ]),
  ];
}

export function createStatistics(player: Player): HTMLDetailsElement {
  const summary = el('span');
  const table = el('table');
  const details = el(
    'details',
    { class: 'statistics glass' },
    el('summary', { title: 'Counts and times by pass' }, summary, icon('chevron')),
    el('div', {}, table),
  );

  let shown: Stats | null = null;
  function update(): void {
    shown = player.stats;
    if (!shown) return;
    setText(summary, headline(shown));
    if (details.open && player.runner.info) table.replaceChildren(...rows(player, shown));
  }

  details.ontoggle = update;
  player.observe(() => {
    details.hidden = !player.stats;
    if (player.stats !== shown) update();
  });
  return details;
}
