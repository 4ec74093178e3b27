// Vectors, in metres and with y up.

export type Vec2 = [x: number, y: number];
export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];

/** One 32-bit value for each particle. */
export type Column = Float32Array | Int32Array | Uint32Array;

/** `'auto'` is WebGPU if there is a real GPU, and else the CPU. `'gpu'` takes a software one too. */
export type Backend = 'cpu' | 'gpu' | 'auto';
