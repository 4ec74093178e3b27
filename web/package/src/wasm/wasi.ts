// The little of WASI that the file parsers call: they look for debugging switches, and seed their
// hash tables.
import type { Heap } from './heap.ts';

export function wasiImports(heap: Heap): Record<string, (...values: number[]) => number> {
  return {
    environ_sizes_get(count, size) {
      for (const at of [count, size]) heap.view.setUint32(at, 0);
      return 0;
    },
    clock_time_get(_clock, _precision, time) {
      heap.view.setBigUint64(time, BigInt(Date.now()) * 1_000_000n, true);
      return 0;
    },
  };
}
