// What all the objects of one effect share: its drawing, whose creation may run the scene, and the
// textures that never change.
import type { DataArrayTexture } from 'three';
import type { Drawing, Effect, Sim } from '../index.ts';
import { createFixedTextures } from './textures.ts';

const ofEffect = new WeakMap<Effect, Shared>();

export class Shared {
  readonly drawing: Drawing;
  readonly textures: DataArrayTexture[];
  ownsEffect = false;

  readonly #effect: Effect;
  #users = 0;

  static take(sim: Sim): Shared {
    const shared = ofEffect.get(sim.effect) ?? new Shared(sim);
    shared.#users++;
    return shared;
  }

  static giveEffect(effect: Effect): void {
    (ofEffect.get(effect) as Shared).ownsEffect = true;
  }

  private constructor(sim: Sim) {
    this.#effect = sim.effect;
    this.drawing = sim.createDrawing({ dots: true });
    this.textures = createFixedTextures(this.drawing.update(sim, 1));
    ofEffect.set(sim.effect, this);
  }

  // The drawing lasts as long as the effect, so that a game's next explosion need not wait for it.
  release(): void {
    if (--this.#users > 0) return;
    for (const texture of this.textures) texture.dispose();
    if (this.ownsEffect) this.#effect.dispose();
  }
}
