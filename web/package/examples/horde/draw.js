// Draws the game on a 2D canvas, straight from the crowd's and the sparks' arrays.
/** @import { Mote } from 'mote-engine' */
/** @import { Game } from './game.js' */
import { paintCreature, paintGround } from './art.js';
import { BLAST_RADIUS, BRUTE, RUNNER, SIDE } from './game.js';

const VIEW = 36; // metres across a square of the window's area
const STRIDES = [-1, 0, 1, 0];

export class Screen {
  #pen;
  #ground;
  #runner = STRIDES.map((stride) => paintCreature('#c2364d', '#ff7a6b', '#fff2b0', stride));
  #brute = STRIDES.map((stride) => paintCreature('#6b38b8', '#b183ff', '#d8ff6a', stride));
  #hero = paintCreature('#38c4ec', '#ffffff', '#0a3040', 0);

  /** @param {HTMLCanvasElement} canvas @param {Mote} mote */
  constructor(canvas, mote) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.#ground = paintGround(mote);
  }

  /** @param {Game} game */
  draw(game) {
    const pen = this.#pen;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(innerWidth * ratio), Math.round(innerHeight * ratio)];
    if (pen.canvas.width !== width || pen.canvas.height !== height)
      Object.assign(pen.canvas, { width, height });

    const scale = Math.sqrt(width * height) / VIEW;
    const [x, y] = game.player;
    pen.reset();
    pen.setTransform(scale, 0, 0, scale, width / 2 - x * scale, height / 2 - y * scale);
    pen.drawImage(this.#ground, 0, 0, SIDE, SIDE);
    this.#drawHorde(game);

    const gloom = pen.createRadialGradient(x, y, 0, x, y, VIEW);
    gloom.addColorStop(0, '#7fdcff28');
    gloom.addColorStop(0.25, '#05070b00');
    gloom.addColorStop(1, game.isBitten ? '#80000fe0' : '#05070bf0');
    pen.fillStyle = gloom;
    pen.fillRect(x - 2 * VIEW, y - 2 * VIEW, 4 * VIEW, 4 * VIEW);

    this.#stamp(this.#hero, x, y, game.aim, 0.5);
    pen.globalCompositeOperation = 'lighter';
    pen.lineCap = 'round';
    this.#drawSparks(game);
    this.#drawFlashes(game);
  }

  /** @param {Game} game */
  #drawHorde({ horde, steps }) {
    const { count, x, y, vx, vy, groups } = horde.agents;
    for (let i = 0; i < count; i++) {
      const [left = 0, top = 0] = [x[i], y[i]];
      const [frames, { radius }] = groups[i] ? [this.#brute, BRUTE] : [this.#runner, RUNNER];
      const frame = frames[Math.floor(steps / 8 + left + top) % frames.length];
      if (frame) this.#stamp(frame, left, top, Math.atan2(vy[i] ?? 0, vx[i] ?? 0), radius);
    }
  }

  /** @param {Game} game */
  #drawSparks({ sparks }) {
    const pen = this.#pen;
    const columns = ['P.x', 'P.y', 'vel.x', 'vel.y'].map((name) => sparks.column('sparks', name));
    pen.beginPath();
    for (let i = sparks.count() - 1; i >= 0; i--) {
      const [x = 0, y = 0, vx = 0, vy = 0] = columns.map((column) => column[i]);
      pen.moveTo(x, y);
      pen.lineTo(x - 0.05 * vx, y - 0.05 * vy);
    }
    Object.assign(pen, { strokeStyle: '#ff9440', lineWidth: 0.08 });
    pen.stroke();
  }

  /** @param {Game} game */
  #drawFlashes({ flashes, steps }) {
    const pen = this.#pen;
    for (const { from, to, step } of flashes) {
      const left = Math.max(1 - (steps - step) / (to ? 8 : 24), 0);
      pen.beginPath();
      if (to) for (const end of [from, to]) pen.lineTo(...end);
      else pen.arc(...from, BLAST_RADIUS * (1 - left ** 3), 0, 2 * Math.PI);

      pen.globalAlpha = left;
      pen.strokeStyle = to ? '#ffe9a8' : '#5fe3ff';
      pen.lineWidth = to ? 0.09 : left;
      pen.stroke();
    }
  }

  /** @param {ImageBitmap} image @param {number} x @param {number} y @param {number} angle @param {number} radius */
  #stamp(image, x, y, angle, radius) {
    const pen = this.#pen;
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    pen.drawImage(image, -2 * radius, -2 * radius, 4 * radius, 4 * radius);
    pen.restore();
  }
}
