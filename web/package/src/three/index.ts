// mote-engine/three: loads an effect as an object, with the shading that its renderer needs.
import { REVISION } from 'three';
import { checkOptions } from '../error.ts';
import {
  createMote,
  type Effect,
  type LoadOptions,
  type Mote,
  type SceneSource,
} from '../index.ts';
import { expect } from '../wasm/layout.ts';
import { glsl } from './glsl.ts';
import { Particles, PARTICLES_OPTIONS, type ParticlesOptions, type Renderer } from './particles.ts';
import type { Shading } from './shading.ts';
import { Shared } from './shared.ts';

export type { Particles, ParticlesOptions };

const FIRST_REVISION_FOR_NODES = 184;

// Those who use only WebGLRenderer never fetch three/webgpu.
async function shadingFor(renderer: Renderer): Promise<Shading> {
  if ('isWebGLRenderer' in Object(renderer)) return glsl;

  const isKnown = 'isWebGPURenderer' in Object(renderer);
  expect(isKnown, 'renderer', 'a WebGLRenderer or a WebGPURenderer', renderer);
  if (parseInt(REVISION) < FIRST_REVISION_FOR_NODES)
    throw new Error(`WebGPURenderer needs three.js r${FIRST_REVISION_FOR_NODES}, not r${REVISION}`);
  return (await import('./nodes.ts')).nodes;
}

let engine: Promise<Mote> | undefined;

// A download that failed is tried again by the next call.
function sharedEngine(): Promise<Mote> {
  return (engine ??= createMote({ gpu: false }).catch((error: unknown) => {
    engine = undefined;
    throw error;
  }));
}

const isEffect = (source: unknown): source is Effect => 'createSim' in Object(source);

/**
 * A running effect for a `WebGLRenderer` or a `WebGPURenderer`, from a scene's text or `URL`, or
 * from an effect of your own. A scene's effect lasts until its last object is disposed of.
 */
export async function loadParticles(
  renderer: Renderer,
  source: SceneSource | Effect,
  options: LoadOptions & ParticlesOptions = {},
): Promise<Particles> {
  const shading = await shadingFor(renderer);
  if (isEffect(source)) return new Particles(shading, renderer, source, options);

  checkOptions(options, [...PARTICLES_OPTIONS, 'name', 'files', 'baseUrl', 'folder', 'settings']);
  const { name, files, baseUrl, folder, settings, ...own } = options;
  const mote = await sharedEngine();
  const effect = await mote.load(source, { name, files, baseUrl, folder, settings });
  try {
    const particles = new Particles(shading, renderer, effect, own);
    Shared.giveEffect(effect);
    return particles;
  } catch (error) {
    effect.dispose();
    throw error;
  }
}
