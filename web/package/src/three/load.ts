// Loads a scene for an object, on an engine that the page's objects share.
import { checkOptions } from '../error.ts';
import {
  createMote,
  type Effect,
  type LoadOptions,
  type Mote,
  type SceneSource,
} from '../index.ts';
import type { ParticlesOptions } from './particles.ts';
import { Shared } from './shared.ts';

/** For `colliders` or a `backend`, create a mote and load the effect yourself. */
export type LoadParticlesOptions = LoadOptions & Omit<ParticlesOptions, 'colliders' | 'backend'>;

const OWN_OPTIONS = [
  'autoAdvance',
  'unitsPerMetre',
  'seed',
  'interpolate',
  'maxCatchUpSeconds',
] as const;

let engine: Promise<Mote> | undefined;

/** @internal */
export async function loadWith<T>(
  create: (effect: Effect, options: ParticlesOptions) => T,
  scene: SceneSource,
  options: LoadParticlesOptions,
): Promise<T> {
  checkOptions(options, [...OWN_OPTIONS, 'name', 'files', 'baseUrl', 'folder', 'settings']);
  const { name, files, baseUrl, folder, settings, ...own } = options;

  // A download that failed is tried again by the next call.
  engine ??= createMote({ gpu: false }).catch((error: unknown) => {
    engine = undefined;
    throw error;
  });

  const effect = await (await engine).load(scene, { name, files, baseUrl, folder, settings });
  try {
    const particles = create(effect, own);
    Shared.giveEffect(effect);
    return particles;
  } catch (error) {
    effect.dispose();
    throw error;
  }
}
