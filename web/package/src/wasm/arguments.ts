// Checks the numbers that go to C outside a struct, since WebAssembly would convert anything.
import type { Heap } from './heap.ts';
import { array, expect, f32, type Layout, u32 } from './layout.ts';

// Returns `value`, or throws as a struct's field of this layout would.
export function checked<T>(heap: Heap, layout: Layout<unknown, T>, value: T, name: string): T {
  heap.scope(() => heap.put(layout, value, name));
  return value;
}

// Lends a copy of `length` numbers. A typed array of the right kind is copied in one go.
export function copyNumbers(
  heap: Heap,
  Values: typeof Float32Array | typeof Uint32Array,
  values: ArrayLike<number>,
  name: string,
  length: number,
): number {
  const found = (values as ArrayLike<number> | null)?.length;
  expect(found === length, `the length of ${name}`, String(length), found);
  return values instanceof Values
    ? heap.copy(values)
    : heap.put(array(Values === Float32Array ? f32 : u32, length), values, name);
}
