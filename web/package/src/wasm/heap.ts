// Reads and writes the module's memory, and lends it for the arguments of a call.
import { MoteError } from '../error.ts';
import type { Exports } from '../generated/c.ts';
import { expect, type Layout } from './layout.ts';

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function toBytes(
  data: string | ArrayBufferLike | ArrayBufferView,
  name: string,
): Uint8Array {
  if (typeof data === 'string') return encoder.encode(data);
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

  expect(typeof (data as ArrayBuffer | null)?.byteLength === 'number', name, 'text or bytes', data);
  return new Uint8Array(data);
}

export class Heap {
  #view: DataView;
  #lent: number[] = [];

  // The memory is a shared one even with no threads, since growing that leaves its views valid.
  constructor(
    readonly memory: WebAssembly.Memory,
    private readonly c: Exports,
  ) {
    this.#view = new DataView(memory.buffer);
  }

  get view(): DataView {
    const { buffer } = this.memory;
    return buffer === this.#view.buffer ? this.#view : (this.#view = new DataView(buffer));
  }

  bytes(at: number, length: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, at, length);
  }

  readText(at: number): string {
    const rest = new Uint8Array(this.memory.buffer, at);
    return at === 0 ? '' : decoder.decode(rest.slice(0, rest.indexOf(0)));
  }

  // Reads what `next` points at for 0, 1, 2 and so on, until it gives NULL.
  list<T>(layout: Layout<T, never>, next: (index: number) => number): T[] {
    const values: T[] = [];
    for (let at; (at = next(values.length));) values.push(layout.read(this, at));
    return values;
  }

  // The caller frees it.
  allocate(size: number): number {
    const at = size < 2 ** 31 ? this.c.malloc(Math.max(size, 1)) : 0;
    if (at === 0) throw new MoteError({ status: 'memory', message: 'out of memory' });
    return at;
  }

  // What the methods below lend lasts until `work` ends.
  scope<T>(work: () => T): T {
    const mark = this.#lent.length;
    try {
      return work();
    } finally {
      for (const at of this.#lent.splice(mark)) this.c.free(at);
    }
  }

  zeros(size: number): number {
    const at = this.allocate(size);
    this.#lent.push(at);
    this.bytes(at, size).fill(0);
    return at;
  }

  // A zero byte follows the copy.
  copy(data: ArrayBufferView): number {
    const at = this.zeros(data.byteLength + 1);
    this.bytes(at, data.byteLength).set(toBytes(data, 'the data'));
    return at;
  }

  // Undefined becomes NULL.
  text(value: string | undefined, name: string): number {
    if (value === undefined) return 0;
    expect(typeof value === 'string' && !value.includes('\0'), name, 'text', value);
    return this.copy(encoder.encode(value));
  }

  put<T>(layout: Layout<unknown, T>, value: T, name: string): number {
    const at = this.zeros(layout.size);
    layout.write(this, at, value, name);
    return at;
  }

  // A descriptor, with the defaults of its C initialiser under `fields`.
  describe<T>(
    layout: Layout<unknown, T>,
    initialise: (at: number, size: number) => void,
    fields: T,
  ): number {
    const at = this.zeros(layout.size);
    initialise(at, layout.size);
    layout.write(this, at, fields, 'the options');
    return at;
  }
}
