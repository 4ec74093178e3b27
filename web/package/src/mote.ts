// Starts the engine, and creates what needs no scene.
import { listOperators, type OperatorInfo } from './catalog.ts';
import { Colliders, type CollidersOptions } from './colliders.ts';
import type { CrowdOptions } from './crowd-types.ts';
import { Crowd } from './crowd.ts';
import type { Effect } from './effect.ts';
import { checkOptions, type MoteError } from './error.ts';
import { Gpu } from './gpu/gpu.ts';
import { type LoadOptions, loadEffect, type SceneSource } from './load.ts';
import { Noise, type NoiseOptions } from './noise.ts';
import { Resource } from './resource.ts';
import { Engine, LEAST_MEMORY, MOST_MEMORY } from './wasm/engine.ts';
import { expect } from './wasm/layout.ts';
import { compile, solversUrl, engineUrl, gpuUrl, readersUrl } from './wasm/module.ts';
import { canShareMemory, usualThreads } from './wasm/workers.ts';

export interface MoteOptions {
  /**
   * The most threads to use, counting the caller's; by default one for each core, up to 8. A page
   * that is not cross-origin isolated has one. Results do not depend on it.
   */
  threads?: number;

  /** `false` leaves WebGPU alone, and a device of your own is shared. */
  gpu?: boolean | GPUDevice;

  /** In bytes; 2 GiB by default, and at most. A call that needs more throws. */
  maxMemory?: number;

  /** Where mote.wasm is, if not beside the script; or its bytes, or its module. */
  wasm?: URL | string | BufferSource | WebAssembly.Module;

  /** The same for mote.readers.wasm, which is fetched when a scene first reads a data file. */
  readersWasm?: URL | string | BufferSource | WebAssembly.Module;

  /** The same for mote.solvers.wasm, which is fetched for the first crowd, rope or cloth. */
  solversWasm?: URL | string | BufferSource | WebAssembly.Module;

  /** The same for mote.gpu.wasm, which is fetched if there is WebGPU. */
  gpuWasm?: URL | string | BufferSource | WebAssembly.Module;

  /** Told that a system is full, and so on. By default, warnings go to the console. */
  onWarning?: (warning: MoteError) => void;
}

/** @internal */
export const MOTE_OPTIONS = [
  'threads',
  'gpu',
  'maxMemory',
  'wasm',
  'readersWasm',
  'solversWasm',
  'gpuWasm',
  'onWarning',
] as const;

export interface GpuInfo {
  readonly name: string;

  /** The "GPU" is a program on the CPU, and much slower than mote's own code for it. */
  readonly isSoftware: boolean;
}

/** The engine. One serves any number of effects. */
export class Mote extends Resource {
  /** @internal */
  constructor(engine: Engine) {
    super('mote', engine, [], engine.context, () => engine.close());
  }

  get threads(): number {
    return this.engine.c.mote_context_threads(this.pointer);
  }

  /** Null if there is no WebGPU, or it has failed. */
  get gpu(): GpuInfo | null {
    return this.engine.gpu?.info ?? null;
  }

  /** Checks and compiles a scene: its text, its bytes, or a `URL` to fetch it from. */
  load(scene: SceneSource, options: LoadOptions = {}): Promise<Effect> {
    return loadEffect(this, scene, options);
  }

  /** An empty crowd, for a game that adds, queries and draws the agents itself. */
  async createCrowd(options: CrowdOptions = {}): Promise<Crowd> {
    await this.engine.loadPart('solvers');
    return Crowd.create(this, options);
  }

  /** An empty set of colliders, for the sim option `colliders`. */
  createColliders(options: CollidersOptions = {}): Colliders {
    return new Colliders(this, options);
  }

  /** 2D Perlin noise, unless the options say otherwise. */
  createNoise(options: NoiseOptions = {}): Noise {
    return new Noise(this, options);
  }

  /** The built-in operators, in alphabetical order. */
  operators(): OperatorInfo[] {
    return listOperators(this);
  }
}

export async function createMote(options: MoteOptions = {}): Promise<Mote> {
  checkOptions(options, MOTE_OPTIONS);
  const { threads = usualThreads(), maxMemory = MOST_MEMORY, gpu = true } = options;
  const { onWarning = (warning: MoteError): void => console.warn(`mote: ${warning.message}`) } =
    options;
  expect(Number.isInteger(threads) && threads > 0, 'threads', 'a whole number above 0', threads);
  expect(typeof onWarning === 'function', 'onWarning', 'a function', onWarning);

  const fits = maxMemory >= LEAST_MEMORY && maxMemory <= MOST_MEMORY;
  expect(fits, 'maxMemory', 'from 4 MiB to 2 GiB, in bytes', maxMemory);

  const { wasm = engineUrl(), readersWasm, solversWasm, gpuWasm = gpuUrl() } = options;
  const [module, device] = await Promise.all([compile(wasm), Gpu.find(gpu, gpuWasm)]);
  const parts = {
    readers: () => readersWasm ?? readersUrl(),
    solvers: () => solversWasm ?? solversUrl(),
  };
  const settings = { threads: canShareMemory() ? threads : 1, maxMemory, onWarning, parts };
  return new Mote(await Engine.create(module, device, settings));
}
