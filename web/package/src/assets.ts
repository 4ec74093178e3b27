// The files of one scene, which may take a fetch or a decoding before the engine can have them.
import { host_picture, type Imports } from './generated/c.ts';
import { drawText } from './lettering.ts';
import type { Heap } from './wasm/heap.ts';
import { readUrl } from './wasm/module.ts';

// Upright, and with its values as they are stored.
async function decode(bytes: Uint8Array<ArrayBuffer>): Promise<ImageData> {
  if (!('createImageBitmap' in globalThis))
    throw new Error('only a browser has a decoder; use a PNG here');
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: 'none' });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: true,
  });
  if (!context) throw new Error('it is too large');
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, width, height);
}

export class Assets {
  // What the last attempt to load had to do without.
  readonly pending: Promise<unknown>[] = [];
  readonly used = new Set<string>();

  // One that is missing, or still to come, is undefined.
  readonly #files = new Map<string, Uint8Array | undefined>();

  // In the order in which each attempt meets them. A string says why there is none.
  readonly #pictures: (ImageData | string)[] = [];

  constructor(private readonly base: URL | undefined) {}

  add(path: string, bytes: Uint8Array | undefined): void {
    this.#files.set(path.replace(/^\.\//, ''), bytes);
  }

  // For one attempt.
  imports(heap: Heap): Pick<Imports, 'host_read_file' | 'host_decode_picture' | 'host_draw_text'> {
    let pictures = 0;
    const supply = (to: number, make: () => Promise<ImageData>): void => {
      const index = pictures++;
      const found = this.#pictures[index] ?? '';
      if (found === '' && this.pending.length === 0) {
        const making = make().catch((error: unknown) => (error as Error).message);
        this.pending.push(making.then((picture) => (this.#pictures[index] = picture)));
      }
      lend(heap, found, to);
    };

    return {
      host_read_file: (_user, path, to, room) => {
        const file = this.#find(heap.readText(path));
        if (file) heap.bytes(to, room).set(file.subarray(0, room));
        return BigInt(file?.length ?? -1);
      },
      host_decode_picture: (bytes, size, to) =>
        supply(to, () => decode(heap.bytes(bytes, size).slice())),
      host_draw_text: (text, font, bytes, size, em, lineHeight, align, to) =>
        supply(to, () => {
          const file = bytes ? heap.bytes(bytes, size).slice() : undefined;
          const names = { text: heap.readText(text), font: heap.readText(font) };
          return drawText({ ...names, file, em, lineHeight, align });
        }),
    };
  }

  // Each part of the path is escaped, so that no name can be taken for another host or a query.
  #find(path: string): Uint8Array | undefined {
    if (this.base && !this.#files.has(path)) {
      const url = new URL(`./${path.split('/').map(encodeURIComponent).join('/')}`, this.base);
      this.add(path, undefined);
      this.pending.push(readUrl(url).then((bytes) => this.add(path, bytes)));
    }

    const file = this.#files.get(path);
    if (file) this.used.add(path);
    return file;
  }
}

// This runs inside C, through which nothing may be thrown.
function lend(heap: Heap, picture: ImageData | string, to: number): void {
  try {
    if (typeof picture === 'string') throw new Error(picture);
    const { width, height, data } = picture;
    host_picture.write(heap, to, { width, height, pixels: heap.copy(data) }, 'the picture');
  } catch (error) {
    host_picture.write(heap, to, { fault: (error as Error).message }, 'the picture');
  }
}
