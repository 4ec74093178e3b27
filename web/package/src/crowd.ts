// Agents that find their way over a map, by their handles: a crowd that stands alone, or a sim's.
import type {
  Agent,
  Agents,
  AgentState,
  Arrival,
  CrowdHit,
  CrowdOptions,
  CrowdQuery,
  CrowdSample,
  Goal,
  Order,
} from './crowd-types.ts';
import { checkOptions } from './error.ts';
import {
  mote_agent_desc,
  mote_arrival,
  mote_crowd_desc,
  mote_crowd_group,
  mote_crowd_hit,
  mote_crowd_query,
  mote_crowd_sample,
  mote_crowd_view,
  mote_goal,
  mote_order,
} from './generated/c.ts';
import { Resource } from './resource.ts';
import type { Vec2 } from './types.ts';
import { checked, copyNumbers } from './wasm/arguments.ts';
import { toBytes } from './wasm/heap.ts';
import { array, expect, f32, i32, u32, u64, vec2 } from './wasm/layout.ts';

const OPTIONS = [
  'map',
  'cell',
  'capacity',
  'speed',
  'radius',
  'groups',
  'maxDensity',
  'acceleration',
  'congestion',
  'pedestrians',
  'contacts',
  'routeBudget',
  'iterations',
  'anticipation',
  'attributeCount',
] as const;

const AGENT_KEYS = ['position', 'velocity', 'speed', 'mass', 'group', 'team', 'radius'] as const;

function teamBits(teams: readonly number[] | undefined): number {
  if (teams === undefined) return 0xffffffff;
  const exist = Array.isArray(teams) && teams.every((team) => team === (team & 31));
  expect(exist, 'teams', 'an array of whole numbers from 0 to 31', teams);
  return teams.reduce((bits: number, team: number) => (bits | (1 << team)) >>> 0, 0);
}

function describeCrowd({ engine: { c, heap } }: Resource, options: CrowdOptions): number {
  const { map, groups = [{}], ...fields } = options;
  const desc = heap.describe(mote_crowd_desc, c.mote_crowd_desc_init, fields);
  const { speed, radius } = mote_crowd_desc.read(heap, desc);

  expect(Array.isArray(groups), 'groups', 'an array', groups);
  const filled = groups.map((group) => {
    checkOptions(group, ['speed', 'radius']);
    return { speed: group.speed ?? speed, radius: group.radius ?? radius };
  });
  const listed = heap.put(array(mote_crowd_group, groups.length), filled, 'groups');
  mote_crowd_desc.write(heap, desc, { groups: listed, groupCount: groups.length }, 'groups');
  if (map === undefined) return desc;

  checkOptions(map, ['width', 'height', 'costs']);
  const width = checked(heap, i32, map.width, "the map's width");
  const height = checked(heap, i32, map.height, "the map's height");
  const costs =
    map.costs === undefined
      ? 0
      : copyNumbers(heap, Float32Array, map.costs, 'costs', width * height);
  mote_crowd_desc.write(heap, desc, { map: { width, height, costs } }, 'map');
  return desc;
}

/** A crowd moves in the x-y plane, in metres and seconds. */
export class Crowd extends Resource {
  readonly #attributeCount: number;

  /** @internal */
  constructor(parent: Resource, pointer: number, attributeCount = 0) {
    super('crowd', parent.engine, [parent], pointer, parent.engine.c.mote_crowd_destroy);
    this.#attributeCount = attributeCount;
  }

  /** @internal */
  static create(mote: Resource, options: CrowdOptions): Crowd {
    checkOptions(options, OPTIONS);
    const { engine } = mote;
    const pointer = engine.call((error) =>
      engine.c.mote_crowd_create(mote.pointer, describeCrowd(mote, options), error),
    );
    return new Crowd(mote, pointer, options.attributeCount);
  }

  get count(): number {
    return this.#look().count;
  }

  /**
   * Views of the crowd's own memory. A step, an add or a remove reorders the rows and changes their
   * number, so ask again after each, and write only to the `attributes`.
   */
  get agents(): Agents {
    const { count, agents, x, y, vx, vy, groups, teams, radii, attributes } = this.#look();
    const { heap } = this.engine;
    const { buffer } = heap.memory;
    return {
      count,
      handles: new BigUint64Array(buffer, agents, count),
      x: new Float32Array(buffer, x, count),
      y: new Float32Array(buffer, y, count),
      vx: new Float32Array(buffer, vx, count),
      vy: new Float32Array(buffer, vy, count),
      groups: new Int32Array(buffer, groups, count),
      teams: new Int32Array(buffer, teams, count),
      radii: new Float32Array(buffer, radii, count),
      attributes: array(u32, this.#attributeCount)
        .read(heap, attributes)
        .map((at) => new Float32Array(buffer, at, count)),
    };
  }

  /** Those of the last step. An agent must move a cell away from a goal to arrive again. */
  get arrivals(): Arrival[] {
    const { arrivals, arrivalCount, arrivalStride } = this.#look();
    return array(mote_arrival, arrivalCount, arrivalStride).read(this.engine.heap, arrivals);
  }

  /** Some routes are still being rebuilt, and agents follow the old ones. */
  get isPlanning(): boolean {
    return this.#look().planning;
  }

  /** How many times an agent was moved out of a wall, or back onto the map. */
  get relocated(): number {
    return Number(this.#look().relocated);
  }

  /** Advances by `seconds`, at most 1. Use the same value in every step. Not for a sim's crowd. */
  step(seconds: number): void {
    const { c, heap } = this.engine;
    this.engine.call((error) =>
      c.mote_crowd_step(this.pointer, checked(heap, f32, seconds, 'seconds'), error),
    );
  }

  /** Replaces all goals. Each agent heads for the cheapest to reach of its group's. */
  setGoals(goals: readonly Goal[]): void {
    const { c, heap } = this.engine;
    expect(Array.isArray(goals), 'goals', 'an array', goals);
    this.engine.call((error) => {
      const first = heap.zeros(goals.length * mote_goal.size);
      goals.forEach((goal, i) => {
        checkOptions(goal, ['position', 'extent', 'radius', 'group', 'exit']);
        const at = first + i * mote_goal.size;
        c.mote_goal_init(at, mote_goal.size);
        mote_goal.write(heap, at, goal, 'the goal');
        checked(heap, vec2, goal.position, 'position');
      });
      return c.mote_crowd_set_goals(this.pointer, first, goals.length, error);
    });
  }

  /** Sets the cost of a rectangle of cells: 0 builds a wall, and 1 opens it. */
  setCost(cells: [column: number, row: number, width: number, height: number], cost: number): void {
    const { c, heap } = this.engine;
    this.engine.call((error) => {
      checked(heap, array(i32, 4), cells, 'cells');
      return c.mote_crowd_set_cost(this.pointer, ...cells, checked(heap, f32, cost, 'cost'), error);
    });
  }

  /** Finishes rebuilding all routes now. The first step does this too. */
  plan(): void {
    this.engine.call(() => this.engine.c.mote_crowd_plan(this.pointer));
  }

  /** Throws if the crowd is full. */
  add(state: Partial<AgentState>): Agent {
    checkOptions(state, AGENT_KEYS);
    const { c } = this.engine;
    return this.engine.call((error) => c.mote_crowd_add(this.pointer, this.#agent(state), error));
  }

  /** False if the agent is not in the crowd. */
  remove(agent: Agent): boolean {
    const { c } = this.engine;
    return this.engine.call(() => c.mote_crowd_remove(this.pointer, this.#handle(agent))) !== 0;
  }

  /** Null if the agent is not in the crowd. */
  get(agent: Agent): AgentState | null {
    const { c, heap } = this.engine;
    return this.engine.call(() => {
      const at = this.#agent({});
      if (!c.mote_crowd_get(this.pointer, this.#handle(agent), at)) return null;
      const { position, velocity, speed, mass, group, team, radius } = mote_agent_desc.read(
        heap,
        at,
      );
      return { position, velocity, speed, mass, group, team, radius };
    });
  }

  /** Changes what `changes` gives, and keeps the rest. */
  set(agent: Agent, changes: Partial<AgentState>): void {
    checkOptions(changes, AGENT_KEYS);
    const { c, heap } = this.engine;
    this.engine.call((error) => {
      const at = this.#agent(this.get(agent) ?? {});
      mote_agent_desc.write(heap, at, changes, 'the changes');
      return c.mote_crowd_set(this.pointer, agent, at, error);
    });
  }

  /** Knockback: adds impulse / mass to the agent's velocity. */
  push(agent: Agent, impulse: Vec2): void {
    const { c, heap } = this.engine;
    this.engine.call((error) =>
      c.mote_crowd_push(
        this.pointer,
        this.#handle(agent),
        heap.put(vec2, impulse, 'impulse'),
        error,
      ),
    );
  }

  /** Gives an order to a selection, whose agents then ignore their groups' goals. */
  order(agents: Iterable<Agent>, order: Order): void {
    checkOptions(order, ['kind', 'position', 'waypoints', 'spacing', 'velocity']);
    const { c, heap } = this.engine;
    const handles = [...agents].map((agent) => this.#handle(agent));
    const { waypoints = [], ...fields } = order;
    this.engine.call((error) => {
      if (order.kind === 'go') checked(heap, vec2, order.position, 'position');
      const desc = heap.describe(mote_order, c.mote_order_init, {
        ...fields,
        waypoints: heap.put(array(vec2, waypoints.length), waypoints, 'waypoints'),
        waypointCount: waypoints.length,
      });
      const listed = heap.put(array(u64, handles.length), handles, 'agents');
      return c.mote_crowd_order(this.pointer, listed, handles.length, desc, error);
    });
  }

  /** The agent's row in {@link Crowd.agents}, and in a sim's columns; -1 if it is not there. */
  indexOf(agent: Agent): number {
    return this.engine.c.mote_crowd_index(this.pointer, this.#handle(agent));
  }

  /** The nearest `count` agents that match, nearest first. */
  find(point: Vec2, count: number, query: CrowdQuery = {}): Agent[] {
    checkOptions(query, ['radius', 'teams', 'except', 'inSight']);
    const { c, heap } = this.engine;
    return this.engine.call(() => {
      const fields = { ...query, position: point, teams: teamBits(query.teams) };
      const desc = heap.describe(mote_crowd_query, c.mote_crowd_query_init, fields);
      const room = Math.max(Math.min(checked(heap, i32, count, 'count'), this.count), 0);
      const found = heap.zeros(room * u64.size);
      const length = c.mote_crowd_find(this.pointer, desc, found, room);
      return [...new BigUint64Array(heap.memory.buffer, found, length)];
    });
  }

  /** The agents whose centres are within `radius`. */
  within(centre: Vec2, radius: number): Agent[] {
    const { c, heap } = this.engine;
    return this.engine.call(() => {
      const query = [this.pointer, heap.put(vec2, centre, 'centre')] as const;
      const count = c.mote_crowd_within(...query, checked(heap, f32, radius, 'radius'), 0, 0);
      const found = heap.zeros(count * u64.size);
      c.mote_crowd_within(...query, radius, found, count);
      return [...new BigUint64Array(heap.memory.buffer, found, count)];
    });
  }

  /** Null if no agent's centre is within `reach`, which has no limit by default. */
  nearest(point: Vec2, options: { reach?: number; except?: Agent } = {}): Agent | null {
    checkOptions(options, ['reach', 'except']);
    const { c, heap } = this.engine;
    const { reach = Infinity, except = 0n } = options;
    const found = this.engine.call(() =>
      c.mote_crowd_nearest(
        this.pointer,
        heap.put(vec2, point, 'point'),
        checked(heap, f32, reach, 'reach'),
        this.#handle(except),
      ),
    );
    return found || null;
  }

  /** The first wall or agent on a segment; null if there is none. `teams: []` tests walls alone. */
  raycast(
    from: Vec2,
    to: Vec2,
    options: Pick<CrowdQuery, 'except' | 'teams'> = {},
  ): CrowdHit | null {
    checkOptions(options, ['except', 'teams']);
    const { c, heap } = this.engine;
    return this.engine.call(() => {
      const ends = [heap.put(vec2, from, 'from'), heap.put(vec2, to, 'to')] as const;
      const except = this.#handle(options.except ?? 0n);
      const at = heap.zeros(mote_crowd_hit.size);
      const teams = teamBits(options.teams);
      if (!c.mote_crowd_raycast_teams(this.pointer, ...ends, teams, except, at)) return null;
      const hit = mote_crowd_hit.read(heap, at);
      return { ...hit, agent: hit.agent || null };
    });
  }

  /** The terrain, the crowding and one group's route at a point. */
  probe(point: Vec2, group = 0): CrowdSample {
    const { c, heap } = this.engine;
    const { groupCount } = this.#look();
    const exists = Number.isInteger(group) && group >= 0 && group < groupCount;
    expect(exists, 'group', `from 0 to ${groupCount - 1}`, group);
    return this.engine.call(() => {
      const at = heap.zeros(mote_crowd_sample.size);
      c.mote_crowd_probe(at, this.pointer, heap.put(vec2, point, 'point'), group);
      return mote_crowd_sample.read(heap, at);
    });
  }

  /** Of all that a snapshot holds, to tell whether two players' crowds have diverged. */
  hash(): string {
    const hash = this.engine.call(() => this.engine.c.mote_crowd_hash(this.pointer));
    return BigInt.asUintN(64, hash).toString(16).padStart(16, '0');
  }

  /** A snapshot of the terrain, goals, agents and orders; for a sim's crowd, of the whole sim. */
  save(): Uint8Array<ArrayBuffer> {
    const { c, heap } = this.engine;
    const room = c.mote_crowd_snapshot_size(this.pointer) >>> 0;
    return heap.scope(() => {
      const at = heap.zeros(room);
      const size = this.engine.call((error) => c.mote_crowd_save(this.pointer, at, room, error));
      return heap.bytes(at, size).slice();
    });
  }

  /** Continues exactly from a snapshot. If that is damaged or another crowd's, nothing changes. */
  restore(snapshot: BufferSource): void {
    const { c, heap } = this.engine;
    const bytes = toBytes(snapshot, 'the snapshot');
    this.engine.call((error) =>
      c.mote_crowd_restore(this.pointer, heap.copy(bytes), bytes.length, error),
    );
  }

  #look(): ReturnType<typeof mote_crowd_view.read> {
    return mote_crowd_view.read(this.engine.heap, this.engine.c.mote_crowd_look(this.pointer));
  }

  #agent(state: Partial<AgentState>): number {
    return this.engine.heap.describe(mote_agent_desc, this.engine.c.mote_agent_desc_init, state);
  }

  #handle(agent: Agent): Agent {
    expect(typeof agent === 'bigint', 'an agent', 'a handle from add()', agent);
    return agent;
  }
}
