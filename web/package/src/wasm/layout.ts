// How C's types lie in wasm32's memory. generated/c.ts builds mote's structs from these.
import type { Heap } from './heap.ts';

export interface Layout<Value, Input = Value> {
  readonly size: number;
  readonly align: number;
  read(heap: Heap, at: number): Value;

  // A value of the wrong kind throws a TypeError, which calls it `name`.
  write(heap: Heap, at: number, value: Input, name: string): void;
}

export type ValueOf<L> = L extends { read(heap: Heap, at: number): infer Value } ? Value : never;
type InputOf<L> = L extends Layout<unknown, infer Input> ? Input : never;

export function expect(isValid: boolean, name: string, kind: string, value: unknown): void {
  const shown = typeof value === 'string' ? `"${value}"` : String(value);
  if (!isValid) throw new TypeError(`${name} must be ${kind}, not ${shown}`);
}

function scalar<T>(
  size: number,
  kind: string,
  accepts: (value: T) => boolean,
  get: (view: DataView, at: number) => T,
  set: (view: DataView, at: number, value: T) => void,
): Layout<T> {
  return {
    size,
    align: size,
    read: (heap, at) => get(heap.view, at),
    write(heap, at, value, name) {
      expect(accepts(value), name, kind, value);
      set(heap.view, at, value);
    },
  };
}

const isNumber = (value: unknown): boolean => typeof value === 'number';

export const bool = scalar<boolean>(
  1,
  'true or false',
  (value) => typeof value === 'boolean',
  (view, at) => view.getUint8(at) !== 0,
  (view, at, value) => view.setUint8(at, Number(value)),
);
export const i32 = scalar<number>(
  4,
  'a whole number of 32 bits',
  (value) => value === (value | 0),
  (view, at) => view.getInt32(at, true),
  (view, at, value) => view.setInt32(at, value, true),
);
export const u32 = scalar<number>(
  4,
  'a whole number from 0 to 4294967295',
  (value) => value === value >>> 0,
  (view, at) => view.getUint32(at, true),
  (view, at, value) => view.setUint32(at, value, true),
);
export const i64 = scalar<number>(
  8,
  'a whole number',
  Number.isSafeInteger,
  (view, at) => Number(view.getBigInt64(at, true)),
  (view, at, value) => view.setBigInt64(at, BigInt(value), true),
);
export const u64 = scalar<bigint>(
  8,
  'a bigint',
  (value) => typeof value === 'bigint',
  (view, at) => view.getBigUint64(at, true),
  (view, at, value) => view.setBigUint64(at, value, true),
);
export const f32 = scalar<number>(
  4,
  'a number',
  isNumber,
  (view, at) => view.getFloat32(at, true),
  (view, at, value) => view.setFloat32(at, value, true),
);
export const f64 = scalar<number>(
  8,
  'a number',
  isNumber,
  (view, at) => view.getFloat64(at, true),
  (view, at, value) => view.setFloat64(at, value, true),
);

// A `const char *`. NULL reads as an empty string.
export const text: Layout<string> = {
  ...u32,
  read: (heap, at) => heap.readText(u32.read(heap, at)),
  write: (heap, at, value, name) => u32.write(heap, at, heap.text(value, name), name),
};

// A `char[length]`, which only C writes.
export function chars(length: number): Layout<string, never> {
  return { size: length, align: 1, read: (heap, at) => heap.readText(at), write: () => undefined };
}

export function choice<const Name extends string>(names: readonly Name[]): Layout<Name> {
  return {
    ...i32,
    read: (heap, at) => names[i32.read(heap, at)] as Name,
    write(heap, at, value, name) {
      expect(names.includes(value), name, `one of ${names.join(', ')}`, value);
      i32.write(heap, at, names.indexOf(value), name);
    },
  };
}

export function array<Value, Input>(
  element: Layout<Value, Input>,
  length: number,
  stride = element.size,
): Layout<Value[], ArrayLike<Input>> {
  return {
    size: stride * length,
    align: element.align,
    read: (heap, at) => Array.from({ length }, (_, i) => element.read(heap, at + i * stride)),
    write(heap, at, values: ArrayLike<Input> | null, name) {
      expect(values?.length === length, name, `an array of ${length}`, values);
      Array.from(values ?? []).forEach((value, i) => {
        element.write(heap, at + i * stride, value, `${name}[${i}]`);
      });
    },
  };
}

export const vec2 = array(f32, 2) as Layout<[number, number], ArrayLike<number>>;
export const vec3 = array(f32, 3) as Layout<[number, number, number], ArrayLike<number>>;
export const vec4 = array(f32, 4) as Layout<[number, number, number, number], ArrayLike<number>>;

type Fields = Record<string, Layout<unknown, never>>;

// Writing leaves alone the fields that are missing or undefined.
export interface Struct<F extends Fields> extends Layout<
  { [Key in keyof F]: ValueOf<F[Key]> },
  { [Key in keyof F]?: InputOf<F[Key]> | undefined }
> {
  readonly offsets: Record<keyof F, number>;
}

export function struct<F extends Fields>(fields: F): Struct<F> {
  const roundUp = (size: number, align: number): number => Math.ceil(size / align) * align;
  let end = 0;
  const placed = Object.entries(fields).map(([key, layout]) => {
    const offset = roundUp(end, layout.align);
    end = offset + layout.size;
    return { key, layout, offset };
  });
  const align = Math.max(...placed.map(({ layout }) => layout.align));

  return {
    size: roundUp(end, align),
    align,
    offsets: Object.fromEntries(placed.map(({ key, offset }) => [key, offset])) as never,
    read(heap, at) {
      const value: Record<string, unknown> = {};
      for (const { key, layout, offset } of placed) value[key] = layout.read(heap, at + offset);
      return value as never;
    },
    write(heap, at, value) {
      for (const { key, layout, offset } of placed)
        if (value[key] !== undefined) layout.write(heap, at + offset, value[key] as never, key);
    },
  };
}
