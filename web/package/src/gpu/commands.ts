// Gathers WebGPU's commands in one encoder, and submits them. Arguments and small uploads gather in
// a ring, which goes with them.
import { BufferUsage, Handles } from './device.ts';

export const ARGUMENT_BYTES = 1024; // GPU_MAX_ARGUMENTS
const RING_BYTES = 256 << 10;
const RING_ALIGNMENT = 256;

// A mote_gl_range.
export interface Range {
  buffer: number;
  offset: number;
  size: number;
}

export class Commands {
  readonly buffers = new Handles<GPUBuffer>();
  readonly ring: GPUBuffer;
  readonly #ringBytes = new Uint8Array(RING_BYTES);
  #ringUsed = 0;
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  #retired: { destroy(): void }[] = [];

  constructor(readonly device: GPUDevice) {
    this.ring = this.createBuffer(RING_BYTES, BufferUsage.UNIFORM | BufferUsage.COPY_SRC);
  }

  createBuffer(size: number, usage: number): GPUBuffer {
    return this.device.createBuffer({ size, usage: usage | BufferUsage.COPY_DST });
  }

  // It has no pass open.
  get encoder(): GPUCommandEncoder {
    this.#pass?.end();
    this.#pass = undefined;
    return (this.#encoder ??= this.device.createCommandEncoder());
  }

  get pass(): GPUComputePassEncoder {
    return (this.#pass ??= this.encoder.beginComputePass());
  }

  // Returns their offset in the ring. It may submit, so call it before the two above.
  stage(bytes: Uint8Array): number {
    if (this.#ringUsed + Math.max(bytes.length, ARGUMENT_BYTES) > RING_BYTES) this.submit();

    const offset = this.#ringUsed;
    this.#ringBytes.set(bytes, offset);
    this.#ringUsed += Math.ceil(bytes.length / RING_ALIGNMENT) * RING_ALIGNMENT;
    return offset;
  }

  // A write to the queue goes ahead of all commands that are not yet submitted.
  upload(to: Range, bytes: Uint8Array): void {
    const buffer = this.buffers.get(to.buffer);
    if (to.size <= RING_BYTES / 4) {
      const offset = this.stage(bytes);
      this.encoder.copyBufferToBuffer(this.ring, offset, buffer, to.offset, to.size);
      return;
    }

    this.submit();
    this.device.queue.writeBuffer(buffer, to.offset, bytes);
  }

  copy(to: GPUBuffer, offset: number, from: Range): void {
    this.encoder.copyBufferToBuffer(
      this.buffers.get(from.buffer),
      from.offset,
      to,
      offset,
      from.size,
    );
  }

  // Frees it once the commands that may use it have been submitted.
  retire(resource: { destroy(): void }): void {
    if (this.#encoder) this.#retired.push(resource);
    else resource.destroy();
  }

  submit(): void {
    if (!this.#encoder) return;

    const { queue } = this.device;
    queue.writeBuffer(this.ring, 0, this.#ringBytes, 0, this.#ringUsed);
    queue.submit([this.encoder.finish()]);
    this.#encoder = undefined;
    this.#ringUsed = 0;
    for (const resource of this.#retired.splice(0)) resource.destroy();
  }
}
