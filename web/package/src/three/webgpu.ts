// mote-engine/three/webgpu: effects for three.js's WebGPURenderer.
import { REVISION, type WebGPURenderer } from 'three/webgpu';
import type { Effect, SceneSource } from '../index.ts';
import { nodes } from './nodes.ts';
import { type LoadParticlesOptions, loadWith } from './load.ts';
import { BaseParticles, type ParticlesOptions } from './particles.ts';

export type { LoadParticlesOptions, ParticlesOptions };

/** A running effect, to add to a scene or to any object in it. */
export class Particles extends BaseParticles {
  constructor(renderer: WebGPURenderer, effect: Effect, options: ParticlesOptions = {}) {
    if (!('isWebGPURenderer' in Object(renderer)))
      throw new TypeError(
        'renderer must be a WebGPURenderer; for a WebGLRenderer, import mote-engine/three',
      );
    if (parseInt(REVISION) < 184)
      throw new Error(`WebGPURenderer must be from three.js r184 or later, not r${REVISION}`);
    super(nodes, renderer, effect, options);
  }
}

/** Loads a scene from its text or its `URL`. The effect lasts until its last object is disposed of. */
export function loadParticles(
  renderer: WebGPURenderer,
  scene: SceneSource,
  options: LoadParticlesOptions = {},
): Promise<Particles> {
  return loadWith((effect, own) => new Particles(renderer, effect, own), scene, options);
}
