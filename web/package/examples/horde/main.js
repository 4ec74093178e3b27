// Starts the engine, and runs the page: the menu, the frame loop and the score.
import { createMote } from 'mote-engine';
import { Screen } from './draw.js';
import { Game, STEP } from './game.js';
import { createStick } from './input.js';

/** @type {(selector: string) => HTMLElement} */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const canvas = /** @type {HTMLCanvasElement} */ (find('canvas'));
const menu = /** @type {HTMLDialogElement} */ (find('dialog'));

const mote = await createMote({ gpu: false });
const sparks = await mote.load(new URL('sparks.yaml', import.meta.url));
const screen = new Screen(canvas, mote);
const readStick = createStick(canvas);
let game = await Game.create(mote, sparks);

function show() {
  screen.draw(game);
  find('#score').textContent = String(game.score);
  find('#count').textContent = String(game.horde.count);
  find('#health').setAttribute('value', String(Math.max(game.health, 0)));
  find('#blast').style.setProperty('--charge', String(game.charge));
}

async function play() {
  const next = await Game.create(mote, sparks);
  game.dispose();
  game = next;

  let simulated = await new Promise(requestAnimationFrame);
  while (game.health > 0) {
    // After a long frame the game slows down, and does not try to catch up.
    const now = await new Promise(requestAnimationFrame);
    for (simulated = Math.max(simulated, now - 100); simulated < now; simulated += 1000 * STEP)
      game.step(readStick());
    show();
  }

  find('h1').textContent = `You took ${game.score} with you`;
  menu.showModal();
}

function blast() {
  if (!menu.open) game.blast();
}

find('#blast').addEventListener('pointerdown', blast);
addEventListener('keydown', ({ code }) => code === 'Space' && blast());
addEventListener('resize', show);
menu.addEventListener('close', play);
show();
menu.showModal();
