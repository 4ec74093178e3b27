// Makes the renderer's textures, and fills them.
import type { gpu_texels, gpu_texture } from '../generated/c.ts';
import type { Heap } from '../wasm/heap.ts';
import type { ValueOf } from '../wasm/layout.ts';
import type { Commands, Range } from './commands.ts';
import { Handles, TextureUsage } from './device.ts';

type Shape = ValueOf<typeof gpu_texture>;

const FORMATS = {
  rgba8: ['rgba8unorm', 4],
  rgba16f: ['rgba16float', 8],
  rgba32f: ['rgba32float', 16],
  r32f: ['r32float', 4],
  depth: ['depth32float', 4],
} as const;
const ROW_ALIGNMENT = 256;

export class Textures extends Handles<{ texture: GPUTexture; view: GPUTextureView }> {
  constructor(private readonly commands: Commands) {
    super();
  }

  create({ width, height, format, samples, layers, levels }: Shape): number {
    const texture = this.commands.device.createTexture({
      usage:
        TextureUsage.TEXTURE_BINDING |
        (layers > 0 ? 0 : TextureUsage.RENDER_ATTACHMENT) |
        (samples > 0 ? 0 : TextureUsage.COPY_SRC | TextureUsage.COPY_DST),
      size: [width, height, layers || 1],
      format: FORMATS[format][0],
      mipLevelCount: levels || 1,
      sampleCount: samples || 1,
    });
    const view = texture.createView({ dimension: layers > 0 ? '2d-array' : '2d' });
    return this.add({ texture, view });
  }

  delete({ handle, isBorrowed }: Shape): void {
    if (handle && !isBorrowed) this.commands.retire(this.take(handle).texture);
  }

  // A write to the queue goes ahead of all commands that are not yet submitted.
  upload(to: Shape, from: ValueOf<typeof gpu_texels>, heap: Heap): void {
    const [texelBytes, layers] = [FORMATS[to.format][1], to.layers || 1];
    const texels = (layers * from.height - 1) * from.stride + from.width;
    this.commands.submit();
    this.commands.device.queue.writeTexture(
      { texture: this.get(to.handle).texture, mipLevel: from.level },
      heap.bytes(from.bytes, texels * texelBytes),
      { bytesPerRow: from.stride * texelBytes, rowsPerImage: from.height },
      [from.width, from.height, layers],
    );
  }

  copyTo(to: Shape, firstRow: number, from: Range): void {
    const [rows, size] = this.#rowsIn(from, to);
    const place = { texture: this.get(to.handle).texture, origin: [0, firstRow] };
    this.commands.encoder.copyBufferToTexture(rows, place, size);
  }

  copyFrom(to: Range, from: Shape): void {
    const [rows, size] = this.#rowsIn(to, from);
    this.commands.encoder.copyTextureToBuffer(
      { texture: this.get(from.handle).texture },
      rows,
      size,
    );
  }

  // As many whole rows of a texture as the range holds.
  #rowsIn(range: Range, { width, format }: Shape): [GPUTexelCopyBufferInfo, GPUExtent3D] {
    const bytesPerRow = Math.ceil((width * FORMATS[format][1]) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const buffer = this.commands.buffers.get(range.buffer);
    return [
      { buffer, offset: range.offset, bytesPerRow },
      [width, Math.floor(range.size / bytesPerRow)],
    ];
  }
}
