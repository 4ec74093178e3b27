// Turns sims into vertex and instance data, for a program's own renderer.
import { type Camera, putCamera } from './camera.ts';
import { checkOptions } from './error.ts';
import { mote_drawing_desc } from './generated/c.ts';
import { type Geometry, viewGeometry } from './geometry.ts';
import { Resource } from './resource.ts';
import { Sim } from './sim.ts';
import { checked } from './wasm/arguments.ts';
import { array, expect, i32, text } from './wasm/layout.ts';

export interface DrawingOptions {
  /** Give plain sprites as `dots`, which are cheaper than cards but need a shader of their own. */
  dots?: boolean;

  /** The picture's width over its height, for an automatic camera; 16 / 9 by default. */
  aspect?: number;

  /** The automatic camera, sizes and exposure are fitted to this much of the run. */
  seconds?: number;

  /** Fit them only to the moment at `seconds`, for a single picture. */
  still?: boolean;

  /** The systems to draw; by default, all. */
  systems?: readonly string[];
}

/** Builds the geometry of an effect's sims, as its scene says. It lasts as long as the effect. */
export class Drawing extends Resource {
  /** @internal */
  constructor(sim: Sim, options: DrawingOptions) {
    checkOptions(options, ['dots', 'aspect', 'seconds', 'still', 'systems']);
    const { engine } = sim;
    const { c, heap } = engine;
    const { systems = [], ...fields } = options;
    expect(Array.isArray(systems), 'systems', 'an array', systems);
    const pointer = engine.call((error) => {
      const desc = heap.describe(mote_drawing_desc, c.mote_drawing_desc_init, {
        ...fields,
        systems: heap.put(array(text, systems.length), systems, 'systems'),
        systemCount: systems.length,
      });
      return c.mote_drawing_create(sim.pointer, desc, error);
    });
    super('drawing', engine, [sim.effect], pointer, c.mote_drawing_destroy);
  }

  /**
   * The geometry of any sim of the effect, for a viewport `height` pixels high, and for the scene's
   * camera unless you give one. Its arrays go stale at the next update, and the dots' columns when
   * the sim next steps. A sim on a GPU is waited for, and read back.
   */
  update(sim: Sim, height: number, camera?: Partial<Camera>): Geometry {
    const { engine } = this;
    const frame = engine.call((error) =>
      engine.c.mote_drawing_update(
        this.pointer,
        this.pointerOf(sim, Sim, 'the sim'),
        putCamera(engine, camera),
        checked(engine.heap, i32, height, 'height'),
        error,
      ),
    );
    sim.finish();
    return viewGeometry(sim, frame);
  }
}
