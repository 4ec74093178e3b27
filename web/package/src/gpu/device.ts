// Finds a WebGPU device, and names what TypeScript's own declarations of WebGPU leave out.

export const BufferUsage = {
  MAP_READ: 0x1,
  COPY_SRC: 0x4,
  COPY_DST: 0x8,
  INDEX: 0x10,
  VERTEX: 0x20,
  UNIFORM: 0x40,
  STORAGE: 0x80,
  INDIRECT: 0x100,
  QUERY_RESOLVE: 0x200,
};
export const TextureUsage = {
  COPY_SRC: 0x1,
  COPY_DST: 0x2,
  TEXTURE_BINDING: 0x4,
  RENDER_ATTACHMENT: 0x10,
};
export const Stage = { VERTEX: 0x1, FRAGMENT: 0x2, COMPUTE: 0x4 };
export const MAP_READ = 0x1;

const FEATURES = ['float32-blendable', 'timestamp-query'] as const;
const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxTextureDimension2D',
  'maxTextureArrayLayers',
] as const;

// It gets all that the adapter allows. Null if there is none.
export async function requestDevice(): Promise<GPUDevice | null> {
  const gpu = (globalThis as { navigator?: Partial<Navigator> }).navigator?.gpu;
  const adapter = await gpu?.requestAdapter({ powerPreference: 'high-performance' });
  const device = adapter?.requestDevice({
    requiredFeatures: FEATURES.filter((name) => adapter.features.has(name)),
    requiredLimits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
  });
  return (await device?.catch(() => null)) ?? null;
}

// The numbers by which C knows JavaScript's objects. None is 0.
export class Handles<T> {
  readonly #items = new Map<number, T>();
  #last = 0;

  add(item: T): number {
    this.#items.set(++this.#last, item);
    return this.#last;
  }

  get(handle: number): T {
    const item = this.#items.get(handle);
    if (item === undefined) throw new Error(`there is no GPU object ${handle}`);
    return item;
  }

  take(handle: number): T {
    const item = this.get(handle);
    this.#items.delete(handle);
    return item;
  }
}
