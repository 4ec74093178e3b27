// Reads a buffer without returning to the event loop, as the C API's calls that wait must.
//
// WebGPU maps buffers only asynchronously. But copying its canvas into a 2D one and reading that
// does wait. So this draws the bytes as pixels: three to each, since alpha does not survive.
import type { Commands } from './commands.ts';
import { BufferUsage } from './device.ts';

const WIDTH = 1024;
const MOST_BYTES = 3 * WIDTH * 512; // in one picture

const SHADER = `
@group(0) @binding(0) var<storage> words: array<u32>;

fn byte(index: u32) -> f32 {
  return f32(extractBits(words[index / 4], 8 * (index % 4), 8)) / 255;
}

@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i % 2) * 4 - 1, f32(i / 2) * 4 - 1, 0, 1);
}

@fragment fn pixel(@builtin(position) at: vec4f) -> @location(0) vec4f {
  let first = 3 * (u32(at.y) * ${WIDTH} + u32(at.x));
  return vec4f(byte(first), byte(first + 1), byte(first + 2), 1);
}`;

export class BlockingReader {
  readonly #source = new OffscreenCanvas(WIDTH, 1).getContext('webgpu') as GPUCanvasContext;
  readonly #copy = new OffscreenCanvas(WIDTH, 1).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  readonly #pipeline: GPURenderPipeline;

  // The blue of a spare last row, which differs from read to read. A lost device draws nothing, and
  // says so only later.
  #mark = 0;

  constructor(private readonly commands: Commands) {
    const { device } = commands;
    const format = navigator.gpu.getPreferredCanvasFormat();
    const module = device.createShaderModule({ code: SHADER });
    this.#source.configure({ device, format, alphaMode: 'opaque' });
    this.#pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    });
  }

  // Some browsers add noise to a canvas that is read, against fingerprinting.
  isExact(): boolean {
    const pattern = Uint8Array.from({ length: 3 * WIDTH * 16 }, (_, i) => (i * 7) ^ (i >> 8));
    const buffer = this.commands.createBuffer(pattern.length, BufferUsage.STORAGE);
    const read = new Uint8Array(pattern.length);
    this.commands.device.queue.writeBuffer(buffer, 0, pattern);
    this.read(buffer, read);
    buffer.destroy();
    return read.every((byte, i) => byte === pattern[i]);
  }

  read(buffer: GPUBuffer, to: Uint8Array): void {
    for (let offset = 0; offset < to.length; offset += MOST_BYTES) {
      const part = to.subarray(offset, offset + MOST_BYTES);
      const pixels = this.#draw({ buffer, offset, size: part.length });
      if (pixels.at(-2) !== this.#mark) throw new Error('the device was lost');

      for (let i = 0, from = 0; i < part.length; i++, from += from % 4 === 2 ? 2 : 1)
        part[i] = pixels[from] as number;
    }
  }

  #draw(resource: Required<GPUBufferBinding>): Uint8ClampedArray {
    const { commands } = this;
    const height = Math.ceil(resource.size / (3 * WIDTH)) + 1;
    this.#mark = (this.#mark % 255) + 1;
    for (const { canvas } of [this.#source, this.#copy]) canvas.height = height;

    const view = this.#source.getCurrentTexture().createView();
    const layout = this.#pipeline.getBindGroupLayout(0);
    const pass = commands.encoder.beginRenderPass({
      colorAttachments: [
        { view, clearValue: [0, 0, this.#mark / 255, 1], loadOp: 'clear', storeOp: 'store' },
      ],
    });
    pass.setScissorRect(0, 0, WIDTH, height - 1);
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(
      0,
      commands.device.createBindGroup({ layout, entries: [{ binding: 0, resource }] }),
    );
    pass.draw(3);
    pass.end();
    commands.submit();

    this.#copy.drawImage(this.#source.canvas, 0, 0);
    return this.#copy.getImageData(0, 0, WIDTH, height).data;
  }
}
