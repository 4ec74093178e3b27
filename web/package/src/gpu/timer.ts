// Timestamps by the GPU's own clock. Without that feature, all are 0.
import type { Commands } from './commands.ts';
import { Handles } from './device.ts';
import type { Reads } from './reads.ts';

const BATCH_SIZE = 256;

// The stamps of a batch are read back together.
interface Batch {
  count: number;
  read?: number;
  times?: BigUint64Array;
}

export class Timer {
  readonly #queries: GPUQuerySet | undefined;
  readonly #stamps = new Handles<{ batch: Batch; index: number }>();
  #open: Batch = { count: 0 };
  #latest = 0n;

  constructor(
    private readonly commands: Commands,
    private readonly reads: Reads,
  ) {
    const { device } = commands;
    if (device.features.has('timestamp-query'))
      this.#queries = device.createQuerySet({ type: 'timestamp', count: BATCH_SIZE });
  }

  stamp(): number {
    if (this.#open.count === BATCH_SIZE) this.closeBatch();

    const [querySet, index] = [this.#queries, this.#open.count++];
    if (querySet) {
      const timestampWrites = { querySet, endOfPassWriteIndex: index };
      this.commands.encoder.beginComputePass({ timestampWrites }).end();
    }
    return this.#stamps.add({ batch: this.#open, index });
  }

  closeBatch(): void {
    const [queries, batch] = [this.#queries, this.#open];
    if (batch.count === 0) return;

    this.#open = { count: 0 };
    if (queries)
      batch.read = this.reads.request(8 * batch.count, (to) => {
        this.commands.encoder.resolveQuerySet(queries, 0, batch.count, to, 0);
      });
  }

  isReady(stamp: number, waits = false): boolean {
    const { batch } = this.#stamps.get(stamp);
    if (batch === this.#open && waits) this.closeBatch();
    if (batch === this.#open) return false;
    if (batch.read === undefined || batch.times) return true;

    const times = new BigUint64Array(batch.count);
    if (this.reads.collect(batch.read, new Uint8Array(times.buffer), waits)) batch.times = times;
    return batch.times !== undefined;
  }

  // In nanoseconds. WebGPU does not promise that they rise.
  take(stamp: number): bigint {
    this.isReady(stamp, true);
    const { batch, index } = this.#stamps.take(stamp);
    const time = batch.times?.[index] ?? 0n;
    return (this.#latest = time > this.#latest ? time : this.#latest);
  }
}
