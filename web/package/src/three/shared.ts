// What all the objects of one effect share: its drawing, whose creation may run the scene, and its
// textures.
import {
  DataArrayTexture,
  DataUtils,
  HalfFloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
} from 'three';
import type { Drawing, Effect, Sim, Texture } from '../index.ts';

const ofEffect = new WeakMap<Effect, Shared>();

// Halves, since not every GPU can filter floats.
function toArrayTexture({ texels, width, height, frames }: Texture): DataArrayTexture {
  const halves = Uint16Array.from(texels, (value) => DataUtils.toHalfFloat(value));
  const texture = new DataArrayTexture(halves, width, height, frames);
  texture.type = HalfFloatType;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}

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
    this.textures = this.drawing.update(sim, 1).textures.map(toArrayTexture);
    ofEffect.set(sim.effect, this);
  }

  // The drawing lasts as long as the effect, so that a game's next explosion need not wait for it.
  release(): void {
    if (--this.#users > 0) return;
    for (const texture of this.textures) texture.dispose();
    if (this.ownsEffect) this.#effect.dispose();
  }
}
