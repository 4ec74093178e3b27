// A browser's WebGPU as the engine's device: when it is opened, chosen, and given up.
import { MoteError } from '../error.ts';
import { mote_gl_desc } from '../generated/c.ts';
import type { GpuInfo } from '../mote.ts';
import type { Backend } from '../types.ts';
import type { Engine } from '../wasm/engine.ts';
import { toBytes } from '../wasm/heap.ts';
import { expect } from '../wasm/layout.ts';
import { compile, type WasmSource } from '../wasm/module.ts';
import { Commands } from './commands.ts';
import { requestDevice } from './device.ts';
import { createImports, type Parts } from './imports.ts';
import { Reads } from './reads.ts';
import { Textures } from './textures.ts';

type Import = (...values: unknown[]) => unknown;

// The shaders are an eighth of the engine, so a page with no use for them does not fetch them.
async function fetchShaders(): Promise<Record<string, string>> {
  try {
    return (await import('../generated/shaders.ts')).default;
  } catch (error) {
    const message = `cannot load mote.shaders.js: ${(error as Error).message}`;
    throw new MoteError({ status: 'system', message });
  }
}

export class Gpu {
  failure: string | undefined;
  #engine: Engine | undefined;
  #parts: Parts | undefined;
  #gl = 0;

  static async find(wanted: boolean | GPUDevice, wasm: WasmSource): Promise<Gpu | null> {
    const isValid = typeof wanted === 'boolean' || (wanted as Partial<GPUDevice> | null)?.queue;
    expect(Boolean(isValid), 'gpu', 'true, false or a GPUDevice', wanted);

    const device = wanted === true ? await requestDevice() : wanted;
    if (!device) return null;

    const [module, shaders] = await Promise.all([compile(wasm), fetchShaders()]);
    return new Gpu(device, wanted === true, module, shaders);
  }

  private constructor(
    readonly device: GPUDevice,
    private readonly isOwn: boolean,
    readonly module: WebAssembly.Module,
    private readonly shaders: Record<string, string>,
  ) {
    void device.lost.then(({ message }) => this.#fail(`the device was lost: ${message}`));
  }

  get info(): GpuInfo | null {
    // Not every browser tells.
    const info = (this.device as { adapterInfo?: Partial<GPUAdapterInfo> }).adapterInfo ?? {};
    const name = info.description || [info.vendor, info.architecture].join(' ').trim();
    return this.failure === undefined
      ? { name, isSoftware: info.isFallbackAdapter ?? false }
      : null;
  }

  // Returns the mote_gl, or 0 after a failure. Until this is called, no shader is compiled.
  open(engine: Engine): number {
    if (!this.#engine) {
      this.#engine = engine;
      this.#guard(() => this.#start(engine))();
    }
    return this.failure === undefined ? this.#gl : 0;
  }

  close(): void {
    this.#engine?.c.mote_gl_destroy(this.#gl);
    this.#gl = 0;
    if (this.isOwn) this.device.destroy();
  }

  async readsArrived(): Promise<void> {
    await this.#parts?.reads.arrived;
  }

  // Lends C a handle of a canvas's texture.
  withTarget<T>(texture: GPUTexture, draw: (handle: number) => T): T {
    const { textures, commands } = this.#parts as Parts;
    const view = texture.createView();
    const handle = textures.add({ texture, view });

    // A transparent picture is blended over what is there.
    const colorAttachments = [{ view, loadOp: 'clear', storeOp: 'store' } as const];
    commands.encoder.beginRenderPass({ colorAttachments }).end();
    try {
      return draw(handle);
    } finally {
      textures.take(handle);
    }
  }

  #start(engine: Engine): void {
    const { c, heap } = engine;
    const commands = new Commands(this.device);
    this.#parts = { commands, reads: new Reads(commands), textures: new Textures(commands) };
    if (!this.#parts.reads.blocking.isExact())
      throw new Error('this browser changes what is read from a canvas, as a privacy setting may');

    const imports = createImports(heap, this.#parts, (cause) => this.#fail(cause));
    for (const [name, work] of Object.entries(imports))
      engine.imports[name] = this.#guard(work as Import, name.endsWith('timestamp') ? 0n : 1);

    const files = Object.entries(this.shaders);
    const bytes = toBytes(`${files.flat().join('\0')}\0`, 'the shaders');
    const texts = heap.allocate(bytes.length);
    heap.bytes(texts, bytes.length).set(bytes);
    engine.call((error) => c.mote_web_set_shaders(texts, files.length, error));

    this.#gl = engine.call((error) => {
      const desc = heap.describe(mote_gl_desc, c.mote_gl_desc_init, { api: 'webgpu' });
      return c.mote_gl_create(engine.context, desc, error);
    });
  }

  // An exception must not pass through C. It fails the device, and C goes on with `fallback`.
  #guard(work: Import, fallback?: unknown): Import {
    return (...values) => {
      try {
        return work(...values);
      } catch (error) {
        this.#fail((error as Error).message);
        return fallback;
      }
    };
  }

  #fail(cause: string): void {
    this.failure ??= cause;
    if (!this.#engine || !this.#gl) return;

    const { c, heap } = this.#engine;
    heap.scope(() => c.mote_web_fail_gpu(this.#gl, heap.text(cause, 'the cause')));
  }
}

// Returns the mote_gl that an option asks for, or 0 for the CPU.
export function chooseGpu(engine: Engine, wanted: Backend, option: string): number {
  expect(['cpu', 'gpu', 'auto'].includes(wanted), option, 'cpu, gpu or auto', wanted);
  const { gpu } = engine;
  if (wanted === 'cpu' || (wanted === 'auto' && gpu?.info?.isSoftware !== false)) return 0;

  const gl = gpu?.open(engine) ?? 0;
  if (gl || wanted === 'auto') return gl;

  const message = gpu ? `WebGPU cannot be used: ${gpu.failure ?? ''}` : 'there is no WebGPU here';
  throw new MoteError({ status: 'system', message });
}
