// A mesh that is drawn once for each of mote's records, and grows its buffers as they come.
import {
  BufferAttribute,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  type InterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  Mesh,
  Sphere,
  StreamDrawUsage,
} from 'three';

// The attributes in a record.
export type Fields = Record<string, [offset: number, size: number]>;

export interface Stream {
  fields: Fields;
  stride: number;
  values: Float32Array | Int32Array;
}

// The shaders find a quad's corner from its number, which saves one of WebGPU's eight buffers.
const QUAD = [0, 2, 1, 1, 2, 3];

// The values are copied, since three.js uploads them later, and mote's go stale.
export function refill(buffer: InterleavedBuffer, values: Stream['values']): void {
  buffer.array.set(values);
  buffer.clearUpdateRanges();
  buffer.addUpdateRange(0, values.length);
  buffer.needsUpdate = true;
}

export class Instances extends Mesh<InstancedBufferGeometry, Material> {
  readonly #index: BufferAttribute;
  readonly #vertices: [InterleavedBuffer, Fields][];
  #buffers: InterleavedBuffer[] = [];
  #room = 0;

  constructor(
    material: Material,
    indices?: Uint32Array,
    vertices: [InterleavedBuffer, Fields][] = [],
  ) {
    super(new InstancedBufferGeometry(), material);
    this.#index = new BufferAttribute(new Uint32Array(indices ?? QUAD), 1);
    this.#vertices = vertices;
    this.visible = false;
    this.frustumCulled = false;
  }

  // The streams must have the same layouts in every call.
  fill(count: number, streams: Stream[]): void {
    this.visible = count > 0;
    if (count === 0) return;

    if (count > this.#room) this.#grow(Math.ceil(1.5 * count), streams);
    this.geometry.instanceCount = count;
    streams.forEach(({ values }, i) => refill(this.#buffers[i] as InterleavedBuffer, values));
  }

  // The triangles are made on the GPU, so a ray can hit none of them.
  override raycast(): void {}

  // three.js cannot resize a buffer.
  #grow(room: number, streams: Stream[]): void {
    const added = streams.map(({ fields, stride, values }): [InterleavedBuffer, Fields] => {
      const array = new (values instanceof Int32Array ? Int32Array : Float32Array)(room * stride);
      return [new InstancedInterleavedBuffer(array, stride).setUsage(StreamDrawUsage), fields];
    });

    this.geometry.dispose();
    this.geometry = new InstancedBufferGeometry().setIndex(this.#index);
    this.geometry.boundingSphere = new Sphere();
    for (const [buffer, fields] of [...this.#vertices, ...added])
      for (const [name, [offset, size]] of Object.entries(fields))
        this.geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, size, offset));

    this.#buffers = added.map(([buffer]) => buffer);
    this.#room = room;
  }
}
