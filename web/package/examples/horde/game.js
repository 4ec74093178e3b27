// The rules. The crowd does all the pathfinding, the jostling, the aiming and the knockback.
/** @import { Agent, Crowd, Effect, Mote, Vec2 } from 'mote-engine' */

export const STEP = 1 / 60;
export const SIDE = 64; // of the map, in metres
export const BLAST_RADIUS = 8;

/** Each is a column, a row, a width and a height. @type {[number, number, number, number][]} */
export const WALLS = [];
for (const [x, y, width, height] of /** @type {typeof WALLS} */ ([
  [22, 24, 7, 1],
  [22, 25, 1, 4],
  [10, 10, 6, 6],
  [23, 13, 2, 6],
  [9, 23, 7, 2],
  [29, 6, 3, 2],
]))
  for (const column of [x, SIDE - x - width])
    for (const row of [y, SIDE - y - height]) WALLS.push([column, row, width, height]);

// The crowd's groups: runners and brutes.
export const RUNNER = { radius: 0.3, speed: 3.2, mass: 1, hits: 1 };
export const BRUTE = { radius: 0.7, speed: 2.2, mass: 5, hits: 8 };

const CAPACITY = 3000;
const PLAYER_SPEED = 7;
const RANGE = 14;
const RECHARGE_SECONDS = 4;

// Even in a corner, agents come within reach faster than the gun kills them.
const BITE_REACH = 1.3;
const STEPS_PER_SHOT = 4;

export class Game {
  /** @type {Vec2} */
  player = [SIDE / 2, SIDE / 2];
  aim = 0; // an angle
  health = 1;
  charge = 1; // of the blast
  score = 0;
  steps = 0;
  isBitten = false;

  /** The latest shots and blasts. @type {{ from: Vec2, to: Vec2 | null, step: number }[]} */
  flashes = [];

  /** @type {Map<Agent, number>} */
  #hitsLeft = new Map();
  #owed = 400; // agents

  /** @param {Mote} mote @param {Effect} sparks */
  static async create(mote, sparks) {
    const horde = await mote.createCrowd({
      map: { width: SIDE, height: SIDE },
      capacity: CAPACITY,
      groups: [RUNNER, BRUTE].map(({ radius }) => ({ radius })),
      contacts: true,
      congestion: 2, // so that they come round both sides of a wall
    });
    for (const wall of WALLS) horde.setCost(wall, 0);
    return new Game(horde, sparks);
  }

  /** @param {Crowd} horde @param {Effect} sparks */
  constructor(horde, sparks) {
    this.sparks = sparks.createSim();
    this.horde = horde;
    this.#spawn();
  }

  /** @param {Vec2} stick */
  step(stick) {
    this.steps++;
    this.charge = Math.min(this.charge + STEP / RECHARGE_SECONDS, 1);
    this.flashes = this.flashes.filter(({ step }) => this.steps - step < 30);
    this.#owed += STEP * (16 + 0.5 * this.steps * STEP);
    this.#spawn();
    this.#walk(stick);

    this.horde.setGoals([{ position: this.player, radius: 0.4 }]);
    this.horde.step(STEP);
    this.sparks.advance(STEP);
    if (this.steps % STEPS_PER_SHOT === 0) this.#shoot();

    const bites = this.horde.within(this.player, BITE_REACH).length;
    this.isBitten = bites > 0;
    this.health = Math.min(this.health + STEP * (0.02 - 0.12 * bites), 1);
  }

  blast() {
    if (this.charge < 1) return;
    this.charge = 0;
    this.flashes.push({ from: this.player, to: null, step: this.steps });

    for (const agent of this.horde.within(this.player, BLAST_RADIUS)) {
      const { angle, distance } = this.#bearing(agent);
      this.horde.push(agent, [30 * Math.cos(angle), 30 * Math.sin(angle)]);
      if (distance < BLAST_RADIUS / 2) this.#wound(agent);
    }
  }

  dispose() {
    this.horde.dispose();
    this.sparks.dispose();
  }

  // They come in from the map's edges, but never next to the player.
  #spawn() {
    for (; this.#owed >= 1; this.#owed--) {
      const [along, edge] = [SIDE * Math.random(), Math.random() < 0.5 ? 1 : SIDE - 1];
      const [x, y] = Math.random() < 0.5 ? [along, edge] : [edge, along];
      const isNear = Math.hypot(x - this.player[0], y - this.player[1]) < RANGE;
      if (isNear || this.horde.count === CAPACITY) continue;

      const group = Math.random() < 0.04 ? 1 : 0;
      const { speed, mass, hits } = group ? BRUTE : RUNNER;
      const state = { group, mass, speed: speed * (0.8 + 0.5 * Math.random()) };
      this.#hitsLeft.set(this.horde.add({ ...state, position: [x, y] }), hits);
    }
  }

  // One axis at a time, so that the player slides along walls.
  /** @param {Vec2} stick */
  #walk(stick) {
    for (const axis of /** @type {const} */ ([0, 1])) {
      /** @type {Vec2} */
      const next = [...this.player];
      next[axis] += PLAYER_SPEED * STEP * stick[axis];
      const isFree = [-0.4, 0.4].every((x) =>
        [-0.4, 0.4].every((y) => this.horde.probe([next[0] + x, next[1] + y]).cost > 0),
      );
      if (isFree) this.player = next;
    }
  }

  #shoot() {
    const target = this.horde.nearest(this.player, { reach: RANGE });
    if (target === null) return;

    this.aim = this.#bearing(target).angle;
    const angle = this.aim + 0.08 * (Math.random() - 0.5);
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    /** @type {Vec2} */
    const end = [this.player[0] + RANGE * dx, this.player[1] + RANGE * dy];
    const hit = this.horde.raycast(this.player, end);
    this.flashes.push({ from: this.player, to: hit?.point ?? end, step: this.steps });
    if (!hit?.agent) return;

    this.horde.push(hit.agent, [8 * dx, 8 * dy]);
    this.#wound(hit.agent);
  }

  /** @param {Agent} agent */
  #wound(agent) {
    const [x, y] = this.horde.get(agent)?.position ?? this.player;
    const hitsLeft = (this.#hitsLeft.get(agent) ?? 0) - 1;
    this.sparks.spawn('sparks', hitsLeft > 0 ? 4 : 14, { 'P.x': x, 'P.y': y });
    this.#hitsLeft.set(agent, hitsLeft);
    if (hitsLeft > 0) return;

    this.#hitsLeft.delete(agent);
    this.horde.remove(agent);
    this.score++;
  }

  /** @param {Agent} agent */
  #bearing(agent) {
    const [x, y] = this.horde.get(agent)?.position ?? this.player;
    const [dx, dy] = [x - this.player[0], y - this.player[1]];
    return { angle: Math.atan2(dy, dx), distance: Math.hypot(dx, dy) };
  }
}
