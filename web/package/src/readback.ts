// Copies of a sim's state, which a GPU sends without making anything wait.
import { checkOptions } from './error.ts';
import { mote_gl_readback_desc, mote_points } from './generated/c.ts';
import { type ParticleEvent, readEvents } from './particles.ts';
import { Resource } from './resource.ts';
import type { Sim } from './sim.ts';
import type { Column } from './types.ts';
import { array, text } from './wasm/layout.ts';

/** What to read besides the counts, which always come. */
export interface RequestOptions {
  /** Whose events and columns to read; by default, every system's. */
  system?: string;
  events?: boolean;
  columns?: readonly string[];
}

interface SystemCopy {
  count: number;
  events?: ParticleEvent[];
  columns: Map<string, Column>;
}

/** A sim as it was at a request. It is plain data, and needs no disposing of. */
export class Readback {
  readonly #sim: Sim;
  readonly #systems: SystemCopy[];

  /** @internal */
  constructor(
    sim: Sim,
    systems: SystemCopy[],
    readonly isOver: boolean,
  ) {
    this.#sim = sim;
    this.#systems = systems;
  }

  count(system?: string): number {
    return this.#find(system, 'the count', (copy) => copy.count);
  }

  events(system?: string): ParticleEvent[] {
    return this.#find(system, 'events', (copy) => copy.events);
  }

  column(system: string | undefined, name: string): Column {
    return this.#find(system, `the column "${name}"`, (copy) => copy.columns.get(name));
  }

  #find<T>(system: string | undefined, what: string, pick: (copy: SystemCopy) => T | undefined): T {
    const copy = this.#systems[this.#sim.effect.findSystem(system)];
    const found = copy && pick(copy);
    if (found === undefined) throw new TypeError(`the request did not ask for ${what}`);
    return found;
  }
}

// A CPU sim and a GPU's read-back have the same two getters.
function copySystems(
  { effect, engine: { heap } }: Sim,
  options: RequestOptions,
  source: number,
  getPoints: (source: number, system: number) => number,
  getColumn: (source: number, system: number, column: number) => number,
): SystemCopy[] {
  return heap.scope(() =>
    effect.systems.map(({ name, columns }) => {
      const system = heap.text(name, 'the system');
      const points = getPoints(source, system);
      const copy: SystemCopy = { count: mote_points.read(heap, points).count, columns: new Map() };
      if ((options.system ?? name) !== name) return copy;

      if (options.events) copy.events = readEvents(heap, points);
      for (const column of options.columns?.filter((wanted) => columns.includes(wanted)) ?? []) {
        const at = getColumn(source, system, heap.text(column, 'the column'));
        const Values = effect.arrayOf(name, column);
        copy.columns.set(column, new Values(heap.memory.buffer, at, copy.count).slice());
      }
      return copy;
    }),
  );
}

// As a child of its sim, a read-back is cancelled when that is disposed of.
class Pending extends Resource {}

const PENDING = 0;
const READY = 1;

/** @internal */
export async function requestReadback(sim: Sim, options: RequestOptions): Promise<Readback> {
  checkOptions(options, ['system', 'events', 'columns']);
  const { engine, effect } = sim;
  const { c, heap } = engine;
  const { system, events, columns = [] } = options;
  if (system !== undefined) effect.findSystem(system);
  for (const column of columns) {
    const owner = effect.systems.find((info) => info.columns.includes(column)) ?? effect.systems[0];
    effect.arrayOf(system ?? owner?.name, column);
  }

  if (sim.backend === 'cpu') {
    const systems = copySystems(sim, options, sim.pointer, c.mote_sim_points, c.mote_sim_column);
    return new Readback(sim, systems, sim.isOver);
  }

  const started = engine.call((error) => {
    const desc = heap.describe(mote_gl_readback_desc, c.mote_gl_readback_desc_init, {
      system,
      events,
      columns: heap.put(array(text, columns.length), columns, 'columns'),
      columnCount: columns.length,
    });
    return c.mote_gl_sim_request(sim.pointer, desc, error);
  });

  const pending = new Pending('sim', engine, [sim], started, c.mote_gl_readback_destroy);
  const poll = (error: number): number => {
    const progress = c.mote_gl_readback_poll(pending.pointer, error);
    return progress === READY || progress === PENDING ? progress : -1;
  };
  try {
    do await engine.gpu?.readsArrived();
    while (engine.call(poll) === PENDING);

    const { mote_gl_readback_points: getPoints, mote_gl_readback_column: getColumn } = c;
    const systems = copySystems(sim, options, started, getPoints, getColumn);
    return new Readback(sim, systems, c.mote_gl_readback_is_over(started) !== 0);
  } finally {
    pending.dispose();
  }
}
