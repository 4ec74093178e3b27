// A running effect.
import { Colliders } from './colliders.ts';
import { Crowd } from './crowd.ts';
import { Drawing, type DrawingOptions } from './drawing.ts';
import type { Effect } from './effect.ts';
import { checkOptions } from './error.ts';
import {
  mote_aabb3,
  mote_cost,
  mote_points,
  mote_sim_desc,
  mote_spawn_column,
} from './generated/c.ts';
import { chooseGpu } from './gpu/gpu.ts';
import { type ParticleEvent, readEvents, readTotals, type Totals } from './particles.ts';
import { type Readback, requestReadback, type RequestOptions } from './readback.ts';
import { Resource } from './resource.ts';
import type { Backend, Column, Quat, Vec3 } from './types.ts';
import { type Canvas, View, type ViewOptions } from './view.ts';
import { toBytes } from './wasm/heap.ts';
import { array, expect, f32, f64, i32, u32, vec3, vec4 } from './wasm/layout.ts';

export interface SimOptions {
  /** `'cpu'` by default, where results have the same bits on every machine. */
  backend?: Backend;

  /** In place of the scene's. */
  seed?: number;

  /** Blend what is drawn between steps. */
  interpolate?: boolean;
  position?: Vec3;
  rotation?: Quat;

  /** The most time that one {@link Sim.advance} simulates; 0.25 by default. */
  maxCatchUpSeconds?: number;

  /** They stop the particles of each system that has `collide_world`. */
  colliders?: Colliders;
}

/** @internal */
export const SIM_OPTIONS = [
  'backend',
  'seed',
  'interpolate',
  'position',
  'rotation',
  'maxCatchUpSeconds',
  'colliders',
] as const;

/** The time that one part of the step has taken since {@link Sim.profile}. */
export interface Cost {
  system: string;
  kind: 'births' | 'solver' | 'pass' | 'deaths';
  name: string;
  seconds: number;
}

const NO_ROTATION: Quat = [0, 0, 0, 1];

function checkNumber(value: number, name: string): number {
  expect(typeof value === 'number', name, 'a number', value);
  return value;
}

function checkCount(value: number, name: string): void {
  expect(value === (value | 0) && value >= 0, name, 'a whole number from 0 up', value);
}

/**
 * A running effect. A `system` argument is a system's name, which may be undefined if there is only
 * one. On a GPU, whatever reads particles waits for it, except {@link Sim.request}.
 */
export class Sim extends Resource {
  readonly effect: Effect;
  readonly backend: 'cpu' | 'gpu';

  readonly #crowds = new Map<number, Crowd>(); // by pointer

  /** @internal */
  constructor(effect: Effect, options: SimOptions) {
    checkOptions(options, SIM_OPTIONS);
    const { engine } = effect;
    const { c, heap } = engine;
    const { backend = 'cpu', colliders: set, ...rest } = options;
    const colliders = set === undefined ? 0 : effect.pointerOf(set, Colliders, 'colliders');
    const gl = chooseGpu(engine, backend, 'backend');
    const pointer = engine.call((error) => {
      const desc = heap.describe(mote_sim_desc, c.mote_sim_desc_init, { ...rest, colliders });
      return gl
        ? c.mote_gl_sim_create(gl, effect.pointer, desc, error)
        : c.mote_sim_create(effect.pointer, desc, error);
    });

    super('sim', engine, set ? [effect, set] : [effect], pointer, c.mote_sim_destroy);
    this.effect = effect;
    this.backend = gl ? 'gpu' : 'cpu';
  }

  /** In seconds; always a whole number of steps. */
  get time(): number {
    return this.engine.c.mote_sim_time(this.pointer);
  }

  /** Runs fixed steps, each of 1 / `stepRate` seconds. */
  step(steps = 1): void {
    checkCount(steps, 'steps');
    this.checkAlive();
    for (let i = 0; i < steps; i++) this.#call(this.engine.c.mote_sim_step);
  }

  /** For a game loop: adds a frame's time, and runs the whole steps that are now due. */
  advance(seconds: number): void {
    this.#call(this.engine.c.mote_sim_advance, () => [checkNumber(seconds, 'seconds')]);
  }

  /** Steps forward until `time`, however long that takes. */
  seek(time: number): void {
    this.#call(this.engine.c.mote_sim_seek, () => [checkNumber(time, 'time')]);
  }

  /** Waits for the GPU, and throws any error that its steps met. */
  finish(): void {
    this.checkAlive();
    if (this.backend === 'gpu') this.#call(this.engine.c.mote_gl_sim_finish);
  }

  /** Of all state, as `mote run --hash` prints it. */
  hash(): string {
    const hash = this.#read(() => this.engine.c.mote_sim_hash(this.pointer));
    return BigInt.asUintN(64, hash).toString(16).padStart(16, '0');
  }

  /** There are no particles, and no more will come. */
  get isOver(): boolean {
    return this.#read(() => this.engine.c.mote_sim_is_over(this.pointer)) !== 0;
  }

  /** The number of particles. */
  count(system?: string): number {
    const { c, heap } = this.engine;
    return this.backend === 'gpu'
      ? this.#call(c.mote_gl_sim_count, () => [heap.text(system, 'the system')])
      : mote_points.read(heap, this.#points(system)).count;
  }

  /**
   * A view of a column, such as `P.y`, in the sim's own memory. It goes stale at the next call
   * that changes the sim, such as a step, so ask again in each frame, or `slice()` it. Do not
   * write to it: see {@link Sim.editColumn}.
   */
  column(system: string | undefined, name: string): Column {
    return this.#column(system, name, this.engine.c.mote_sim_column);
  }

  /** As {@link Sim.column}, for drawing: `P` is in world space, and `interpolate` applies. */
  displayColumn(system: string | undefined, name: string): Column {
    return this.#column(system, name, this.engine.c.mote_sim_display_column);
  }

  /** As {@link Sim.column}, and you may write to it until it goes stale. */
  editColumn(system: string | undefined, name: string): Column {
    return this.#column(system, name, this.engine.c.mote_sim_edit_column);
  }

  /**
   * The handles, orders and queries of a system that has `crowd:`, in a sim on the CPU. It lasts as
   * long as the sim. An agent's handle is 1 + its particle's id.
   */
  crowd(system?: string): Crowd {
    const { c, heap } = this.engine;
    const pointer = this.#call(c.mote_sim_crowd, () => [heap.text(system, 'the system')]);
    const known = this.#crowds.get(pointer);
    const crowd = known && !known.isDisposed ? known : new Crowd(this, pointer);
    this.#crowds.set(pointer, crowd);
    return crowd;
  }

  /** The events of the latest step or advance, of the kinds that the system's `events` lists. */
  events(system?: string): ParticleEvent[] {
    return readEvents(this.engine.heap, this.#points(system));
  }

  totals(system?: string): Totals {
    return readTotals(this.engine.heap, this.#points(system));
  }

  /** The box round one system's particles, or round all. Null if there are none. */
  bounds(system?: string): { min: Vec3; max: Vec3 } | null {
    const { c, heap } = this.engine;
    return heap.scope(() => {
      const at = heap.zeros(mote_aabb3.size);
      this.#call(c.mote_sim_bounds, () => [heap.text(system, 'the system'), at]);
      const box = mote_aabb3.read(heap, at);
      return box.min[0] > box.max[0] ? null : box;
    });
  }

  /** Copies counts, events or columns as they are now, and makes nothing wait for a GPU. */
  request(options: RequestOptions = {}): Promise<Readback> {
    return requestReadback(this, options);
  }

  /** Sets `system.operator.parameter`, or a name in the scene's `parameters`. Colours are linear. */
  set(parameter: string, value: number | boolean | ArrayLike<number>): void {
    const { c, heap } = this.engine;
    const handle = this.effect.findParameter(parameter);
    const values =
      typeof value === 'object' ? value : [typeof value === 'boolean' ? +value : value];
    this.#call(c.mote_sim_set_doubles, () => [
      handle,
      heap.put(array(f64, values.length), values, parameter),
      values.length,
    ]);
  }

  /** A parameter's components. */
  get(parameter: string): number[] {
    const { c, heap } = this.engine;
    const handle = this.effect.findParameter(parameter);
    const count = this.effect.parameters[handle]?.count ?? 0;
    return heap.scope(() => {
      const at = heap.zeros(count * f64.size);
      this.#call(c.mote_sim_get_doubles, () => [handle, at, count]);
      return array(f64, count).read(heap, at);
    });
  }

  /** The sim travels to this pose during its next step or advance, and spawns along the way. */
  move(position: Vec3, rotation = NO_ROTATION): void {
    this.#call(this.engine.c.mote_sim_move, () => this.#pose(position, rotation));
  }

  /** Moves the sim at once: nothing spawns along the way. */
  teleport(position: Vec3, rotation = NO_ROTATION): void {
    this.#call(this.engine.c.mote_sim_teleport, () => this.#pose(position, rotation));
  }

  /** For `inherit_velocity`. With null, as at first, it is worked out from the moves. */
  setVelocity(velocity: Vec3 | null): void {
    const { c, heap } = this.engine;
    this.#call(c.mote_sim_set_velocity, () => [
      velocity ? heap.put(vec3, velocity, 'velocity') : 0,
    ]);
  }

  /** For a floating origin: subtracts `origin` from all that is in world space. */
  shiftOrigin(origin: Vec3): void {
    const { c, heap } = this.engine;
    this.#call(c.mote_sim_shift_origin, () => [heap.put(vec3, origin, 'origin')]);
  }

  /** Stops or resumes the emitters. The particles live on. */
  setEmitting(emitting: boolean): void {
    expect(typeof emitting === 'boolean', 'emitting', 'true or false', emitting);
    this.#call(this.engine.c.mote_sim_set_emitting, () => [+emitting]);
  }

  /**
   * Spawns particles now, from the system's first emitter. `columns` then overwrite their values,
   * with one number for all, or one for each: `{ 'P.x': [1, 2, 3], 'vel.y': 5 }`.
   */
  spawn(
    system: string | undefined,
    count: number,
    columns: Record<string, number | ArrayLike<number>> = {},
  ): void {
    const { c, heap } = this.engine;
    checkCount(count, 'count');
    const describe = ([name, value]: [string, number | ArrayLike<number>]): object => {
      const Values = this.effect.arrayOf(system, name);
      const scalar = Values === Float32Array ? f32 : Values === Int32Array ? i32 : u32;
      return typeof value === 'object'
        ? { name, values: heap.put(array(scalar, count), value, name), stride: scalar.size }
        : { name, values: heap.put(scalar, value, name) };
    };

    const entries = Object.entries(columns);
    this.#call(c.mote_sim_spawn, () => [
      heap.text(system, 'the system'),
      count,
      heap.put(array(mote_spawn_column, entries.length), entries.map(describe), 'columns'),
      entries.length,
    ]);
  }

  /** A snapshot of the whole state, in the same format as the C library's. */
  save(): Uint8Array<ArrayBuffer> {
    const { c, heap } = this.engine;
    const room = this.#read(() => c.mote_sim_snapshot_size(this.pointer)) >>> 0;
    return heap.scope(() => {
      const at = heap.zeros(room);
      const size = this.#call(c.mote_sim_save, () => [at, room]);
      return heap.bytes(at, size).slice();
    });
  }

  /** Continues from a snapshot of the same effect. If that is damaged, nothing changes. */
  restore(snapshot: BufferSource): void {
    const bytes = toBytes(snapshot, 'the snapshot');
    this.#call(this.engine.c.mote_sim_restore, () => [this.engine.heap.copy(bytes), bytes.length]);
  }

  /**
   * Hot reload: takes over the particles of a sim of another version of the scene, before this one
   * has stepped. Returns the number of systems that could keep theirs.
   */
  inherit(earlier: Sim): number {
    const source = this.pointerOf(earlier, Sim, 'the earlier sim');
    return this.#call(this.engine.c.mote_sim_inherit, () => [source]);
  }

  /** Starts to time the parts of each step, from 0; or with `false`, stops. */
  profile(on = true): void {
    const { c } = this.engine;
    this.#call(c.mote_sim_profile, () => [on ? c.mote_web_clock() : 0]);
  }

  /** On a GPU without timestamp queries, the times stay 0. */
  costs(): Cost[] {
    const { c, heap } = this.engine;
    return heap.list(mote_cost, (i) => c.mote_sim_cost(this.pointer, i));
  }

  /** Prepares to draw on a canvas, and fits whatever camera, sizes and exposure the scene omits. */
  createView(canvas: Canvas, options: ViewOptions = {}): View {
    return new View(this, canvas, options);
  }

  /** Prepares geometry for your own renderer, and fits what the scene omits, as a view does. */
  createDrawing(options: DrawingOptions = {}): Drawing {
    return new Drawing(this, options);
  }

  // Calls a C function whose first argument is the sim, and whose last is the error.
  #call(target: (...values: number[]) => number, middle: () => number[] = () => []): number {
    return this.engine.call((error) => target(this.pointer, ...middle(), error));
  }

  // C's getters cannot fail, and show an empty sim if its GPU has.
  #read<T>(get: () => T): T {
    const value = this.engine.call(get);
    this.finish();
    return value;
  }

  #pose(position: Vec3, rotation: Quat): number[] {
    const { heap } = this.engine;
    return [heap.put(vec3, position, 'position'), heap.put(vec4, rotation, 'rotation')];
  }

  #points(system: string | undefined): number {
    const { c, heap } = this.engine;
    const at = this.#read(() => c.mote_sim_points(this.pointer, heap.text(system, 'the system')));
    if (at === 0) this.effect.findSystem(system);
    return at;
  }

  #column(system: string | undefined, name: string, get: (...values: number[]) => number): Column {
    const { heap } = this.engine;
    const { count } = mote_points.read(heap, this.#points(system));
    const Values = this.effect.arrayOf(system, name);
    const at = this.#call(get, () => [heap.text(system, 'the system'), heap.text(name, 'name')]);
    return new Values(heap.memory.buffer, at, count);
  }
}
