// Follows live sound, for a scene that has `audio: live`.
import type { Effect } from './effect.ts';
import { Resource } from './resource.ts';
import type { Sim } from './sim.ts';
import { array, expect, f32 } from './wasm/layout.ts';

export class Listener extends Resource {
  /** The names of the scene's parameters that follow the sound. */
  readonly parameters: readonly string[];

  /** @internal */
  constructor(
    private readonly effect: Effect,
    readonly sampleRate: number,
  ) {
    const { engine } = effect;
    const { c } = engine;
    const pointer = engine.call((error) =>
      c.mote_listener_create(effect.pointer, sampleRate, error),
    );
    super('listener', engine, [effect], pointer, c.mote_listener_destroy);
    this.parameters = effect.parameters
      .filter((_, handle) => c.mote_listener_value(pointer, handle) !== 0)
      .map(({ name }) => name);
  }

  /** Takes one channel's samples since the last call, and sets those parameters of `sim`. */
  hear(samples: Float32Array, sim: Sim): void {
    const { c, heap } = this.engine;
    expect(samples instanceof Float32Array, 'samples', 'a Float32Array', samples);
    heap.scope(() => c.mote_listener_hear(this.pointer, heap.copy(samples), samples.length));
    this.effect.parameters.forEach(({ name, count }, handle) => {
      const levels = c.mote_listener_value(this.pointer, handle);
      if (levels !== 0) sim.set(name, array(f32, count).read(heap, levels));
    });
  }
}
