// A compiled scene.
import {
  mote_effect_info,
  mote_live_parameter,
  mote_scalar_type,
  mote_system_info,
} from './generated/c.ts';
import { Listener } from './listener.ts';
import { Resource } from './resource.ts';
import { Sim, type SimOptions } from './sim.ts';
import type { Column } from './types.ts';
import { array, text } from './wasm/layout.ts';

export interface SystemInfo {
  readonly name: string;

  /** The most particles alive at once. */
  readonly capacity: number;

  /** The scene sets no bound, so a sim takes more room as particles are born. */
  readonly grows: boolean;
  readonly substeps: number;

  /** `id`, `P.x` and so on. */
  readonly columns: readonly string[];
  readonly columnTypes: readonly ('float' | 'int' | 'uint' | 'bool')[];
}

/** A parameter that {@link Sim.set} can change. */
export interface LiveParameter {
  readonly name: string;

  /** A GLSL type, or color. */
  readonly type: string;

  /** Of components, such as 3 for a vec3. */
  readonly count: number;
  readonly unit: string;
  readonly help: string;

  /** Infinite where there is no limit. */
  readonly min: number;
  readonly max: number;

  /** The OSC address and the MIDI control that the scene gives it; else '' and -1. */
  readonly osc: string;
  readonly midi: number;
}

const ARRAYS = { float: Float32Array, int: Int32Array, uint: Uint32Array, bool: Uint32Array };

/** A compiled scene, which never changes. Any number of sims can run it. */
export class Effect extends Resource {
  /** Fixed steps a second. */
  readonly stepRate: number;

  /** The scene's suggested running time. */
  readonly seconds: number;
  readonly systems: readonly SystemInfo[];
  readonly parameters: readonly LiveParameter[];

  /** The path of the scene's sound file, or ''. */
  readonly audio: string;

  /** The paths of the files that the scene read. */
  readonly files: readonly string[];

  /** @internal */
  constructor(mote: Resource, pointer: number, files: string[]) {
    const { c, heap } = mote.engine;
    super('effect', mote.engine, [mote], pointer, c.mote_effect_destroy);

    const info = mote_effect_info.read(heap, c.mote_effect_describe(pointer));
    this.stepRate = info.stepRate;
    this.seconds = info.seconds;
    this.audio = info.audio;
    this.files = files;
    this.parameters = heap.list(mote_live_parameter, (i) => c.mote_effect_parameter(pointer, i));
    this.systems = heap
      .list(mote_system_info, (i) => c.mote_effect_system(pointer, i))
      .map(({ name, capacity, grows, substeps, columnCount, columns, columnTypes }) => ({
        name,
        capacity,
        grows,
        substeps,
        columns: array(text, columnCount).read(heap, columns),
        columnTypes: array(mote_scalar_type, columnCount).read(heap, columnTypes),
      }));
  }

  /** Starts a sim at time 0. It runs on the CPU, unless you give a `backend`. */
  createSim(options: SimOptions = {}): Sim {
    return new Sim(this, options);
  }

  /** For a scene with `audio: live`. */
  createListener(sampleRate: number): Listener {
    return new Listener(this, sampleRate);
  }

  /**
   * The engine's own errors suggest the name that was meant.
   * @internal
   */
  findSystem(name: string | undefined): number {
    const { c, heap } = this.engine;
    return this.engine.call((error) =>
      c.mote_effect_find_system(this.pointer, heap.text(name, 'the system'), error),
    );
  }

  /** @internal */
  arrayOf(
    system: string | undefined,
    column: string,
  ): new (buffer: ArrayBuffer, at: number, length: number) => Column {
    const { c, heap } = this.engine;
    const index = this.findSystem(system);
    const found = this.engine.call((error) =>
      c.mote_effect_find_column(this.pointer, index, heap.text(column, 'the column'), error),
    );
    return ARRAYS[this.systems[index]?.columnTypes[found] ?? 'float'];
  }

  /** @internal */
  findParameter(name: string): number {
    const { c, heap } = this.engine;
    return this.engine.call((error) =>
      c.mote_effect_find_parameter(this.pointer, heap.text(name, 'the parameter'), error),
    );
  }
}
