// Read-backs, which either arrive by themselves or are waited for.
import { BlockingReader } from './blocking-reader.ts';
import type { Commands } from './commands.ts';
import { BufferUsage, Handles, MAP_READ } from './device.ts';

interface Read {
  // The words as they were at the request. A buffer that can be mapped cannot be drawn from.
  held: GPUBuffer;
  mapped?: GPUBuffer;
  isCollected?: true;
}

export class Reads {
  readonly blocking: BlockingReader;

  // When the latest request has arrived, or was dropped.
  arrived: Promise<unknown> = Promise.resolve();

  readonly #reads = new Handles<Read>();

  constructor(private readonly commands: Commands) {
    this.blocking = new BlockingReader(commands);
  }

  // `fill` queues the copy into the buffer that it is given.
  request(size: number, fill: (to: GPUBuffer) => void): number {
    const usage = BufferUsage.STORAGE | BufferUsage.COPY_SRC | BufferUsage.QUERY_RESOLVE;
    const read: Read = { held: this.commands.createBuffer(size, usage) };
    fill(read.held);

    const mapping = Promise.resolve().then(() => this.#map(read));
    this.arrived = Promise.allSettled([this.arrived, mapping]).then(() => undefined);
    return this.#reads.add(read);
  }

  // As mote_gpu_collect.
  collect(handle: number, to: Uint8Array | null, waits: boolean): boolean {
    const read = this.#reads.get(handle);
    if (to && read.mapped?.mapState === 'unmapped') throw new Error('the device was lost');

    if (read.mapped?.mapState === 'mapped') to?.set(new Uint8Array(read.mapped.getMappedRange()));
    else if (to && waits) this.blocking.read(read.held, to);
    else if (to) return false;

    this.#reads.take(handle).isCollected = true;
    this.commands.retire(read.held);
    read.mapped?.destroy();
    return true;
  }

  // This runs after the C call has returned, by when most reads that wait are over.
  async #map(read: Read): Promise<void> {
    if (read.isCollected) return;

    const { commands } = this;
    read.mapped = commands.createBuffer(read.held.size, BufferUsage.MAP_READ);
    commands.encoder.copyBufferToBuffer(read.held, 0, read.mapped, 0, read.held.size);
    commands.submit();
    await read.mapped.mapAsync(MAP_READ);
  }
}
