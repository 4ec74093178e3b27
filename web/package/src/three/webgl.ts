// mote-engine/three: effects for three.js's WebGLRenderer.
import type { WebGLRenderer } from 'three';
import type { Effect, SceneSource } from '../index.ts';
import { glsl } from './glsl.ts';
import { type LoadParticlesOptions, loadWith } from './load.ts';
import { BaseParticles, type ParticlesOptions } from './particles.ts';

export type { LoadParticlesOptions, ParticlesOptions };

/** A running effect, to add to a scene or to any object in it. */
export class Particles extends BaseParticles {
  constructor(renderer: WebGLRenderer, effect: Effect, options: ParticlesOptions = {}) {
    if (!('isWebGLRenderer' in Object(renderer)))
      throw new TypeError(
        'renderer must be a WebGLRenderer; for a WebGPURenderer, import mote-engine/three/webgpu',
      );
    super(glsl, renderer, effect, options);
  }
}

/** Loads a scene from its text or its `URL`. The effect lasts until its last object is disposed of. */
export function loadParticles(
  renderer: WebGLRenderer,
  scene: SceneSource,
  options: LoadParticlesOptions = {},
): Promise<Particles> {
  return loadWith((effect, own) => new Particles(renderer, effect, own), scene, options);
}
