// Seeded noise, as one sample, a batch or a grid.
import { checkOptions } from './error.ts';
import { mote_noise_desc, mote_noise_grid } from './generated/c.ts';
import { Resource } from './resource.ts';
import { copyNumbers } from './wasm/arguments.ts';
import { array, expect, f32, u32 } from './wasm/layout.ts';

export interface NoiseOptions {
  /** `'perlin'` by default. The last four work only in 2 or 3 dimensions. */
  kind?: 'value' | 'perlin' | 'simplex' | 'cellular' | 'cell-edge' | 'cell-value' | 'curl';

  /** From 1 to 4; 2 by default. */
  dimensions?: number;
  seed?: number;

  /** Multiplies the coordinates. At 1, features are about one unit across. */
  frequency?: number;

  /** Up to 16 layers, each `lacunarity` times as fine as the last and `gain` times as strong. */
  octaves?: number;
  lacunarity?: number;
  gain?: number;

  /** First displaces each point by up to this many cells. */
  warp?: number;

  /** For each axis, the number of cells after which it repeats, or 0 for never. */
  period?: readonly number[];

  /** Makes sharp crests. */
  ridged?: boolean;

  /** Maps -1..1 to 0..1. */
  zeroToOne?: boolean;

  /** Also outputs the derivative along each axis. */
  gradient?: boolean;
}

/** Each list has a number for each axis. Along one, sample i is at origin + i × step. */
export interface NoiseGrid {
  counts: readonly number[];

  /** 0 by default. */
  origin?: readonly number[];
  step: readonly number[];
}

const OPTIONS = [
  'kind',
  'dimensions',
  'seed',
  'frequency',
  'octaves',
  'lacunarity',
  'gain',
  'warp',
  'period',
  'ridged',
  'zeroToOne',
  'gradient',
] as const;

// C's lists always have four axes.
function padAxes(values: readonly number[], dimensions: number, name: string): number[] {
  const fits = (values as readonly number[] | undefined)?.length === dimensions;
  expect(fits, name, `an array of ${dimensions}`, values);
  return [...values, 0, 0, 0, 0].slice(0, 4);
}

/** Gives the same bits as a scene's noise, and as the C library's, on every machine. */
export class Noise extends Resource {
  readonly dimensions: number;

  /** Numbers for each point: the value and then any derivatives, or a curl's components. */
  readonly outputs: number;

  /** @internal */
  constructor(mote: Resource, options: NoiseOptions) {
    checkOptions(options, OPTIONS);
    const { engine } = mote;
    const { c, heap } = engine;
    const { dimensions = 2, period, ...fields } = options;
    let [desc, outputs] = [0, 0];
    engine.call((error) => {
      const lent = heap.describe(mote_noise_desc, c.mote_noise_desc_init, {
        ...fields,
        dimensions,
        period: period === undefined ? period : padAxes(period, dimensions, 'period'),
      });

      outputs = mote.pointer && c.mote_noise_outputs(lent, error);
      desc = outputs && heap.allocate(mote_noise_desc.size);
      if (desc) heap.bytes(desc, mote_noise_desc.size).set(heap.bytes(lent, mote_noise_desc.size));
      return desc;
    });

    super('noise', engine, [mote], desc, c.free);
    this.dimensions = dimensions;
    this.outputs = outputs;
  }

  /** The value at a point. For more than a few, a batch or a grid is many times faster. */
  sample(...point: number[]): number {
    if (this.outputs > 1) throw new TypeError('this noise has several outputs: use sampleVector');
    return this.sampleVector(...point)[0] ?? 0;
  }

  /** All the outputs at a point. */
  sampleVector(...point: number[]): number[] {
    const { c, heap } = this.engine;
    const outputs = this.#compute(1, (out, error) => {
      const at = heap.put(array(f32, this.dimensions), point, 'the point');
      return c.mote_noise_sample(this.pointer, at, out, error);
    });
    return [...outputs];
  }

  /** Takes an array for each axis. Output k of point i is at k × the number of points + i. */
  batch(...coordinates: ArrayLike<number>[]): Float32Array<ArrayBuffer> {
    const { c, heap } = this.engine;
    const { length } = coordinates;
    expect(length === this.dimensions, 'the number of arrays', String(this.dimensions), length);
    const count = coordinates[0]?.length ?? 0;
    return this.#compute(count, (out, error) => {
      const axes = coordinates.map((axis) => copyNumbers(heap, Float32Array, axis, 'axis', count));
      const at = heap.put(array(u32, length), axes, 'the arrays');
      return c.mote_noise_batch(this.pointer, at, count, out, error);
    });
  }

  /** Samples a grid, with x varying fastest. The outputs are laid out as a batch's are. */
  fill(grid: NoiseGrid): Float32Array<ArrayBuffer> {
    checkOptions(grid, ['counts', 'origin', 'step']);
    const { c, heap } = this.engine;
    const fields = {
      counts: padAxes(grid.counts, this.dimensions, 'counts'),
      origin: grid.origin && padAxes(grid.origin, this.dimensions, 'origin'),
      step: padAxes(grid.step, this.dimensions, 'step'),
    };
    const areWhole = grid.counts.every((count) => Number.isInteger(count) && count >= 0);
    expect(areWhole, 'counts', 'whole numbers from 0 up', grid.counts);

    const count = grid.counts.reduce((product, side) => product * side);
    return this.#compute(count, (out, error) =>
      c.mote_noise_fill(this.pointer, heap.put(mote_noise_grid, fields, 'the grid'), out, error),
    );
  }

  #compute(count: number, work: (out: number, error: number) => number): Float32Array<ArrayBuffer> {
    const { heap } = this.engine;
    return heap.scope(() => {
      const out = heap.zeros(count * this.outputs * f32.size);
      this.engine.call((error) => work(out, error));
      return new Float32Array(heap.memory.buffer, out, count * this.outputs).slice();
    });
  }
}
