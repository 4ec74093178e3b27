// Answers the calls of native/gpu.h, by reading their structs and passing them on.
import {
  gpu_dispatch,
  gpu_readback,
  gpu_shader,
  gpu_texels,
  gpu_texture,
  type Imports,
  mote_gl_range,
  webgpu_limits,
} from '../generated/c.ts';
import type { Heap } from '../wasm/heap.ts';
import { array, u32 } from '../wasm/layout.ts';
import type { Commands, Range } from './commands.ts';
import { Compute } from './compute.ts';
import { BufferUsage } from './device.ts';
import { Draws } from './draws.ts';
import type { Reads } from './reads.ts';
import { Shader } from './shader.ts';
import type { Textures } from './textures.ts';
import { Timer } from './timer.ts';

export type GpuImports = { [Name in keyof Imports as Name & `webgpu_${string}`]: Imports[Name] };

export interface Parts {
  commands: Commands;
  reads: Reads;
  textures: Textures;
}

const ANY_USE =
  BufferUsage.STORAGE |
  BufferUsage.COPY_SRC |
  BufferUsage.VERTEX |
  BufferUsage.INDEX |
  BufferUsage.INDIRECT;

// Errors are caught from the start of the outermost scope to its end, and reach `fail` later.
export function createImports(
  heap: Heap,
  { commands, reads, textures }: Parts,
  fail: (cause: string) => void,
): GpuImports {
  const { device, buffers } = commands;
  const timer = new Timer(commands, reads);
  const draws = new Draws(commands, textures, heap);
  const range = (at: number): Range => mote_gl_range.read(heap, at);
  const filters = ['validation', 'out-of-memory', 'internal'] as const;
  let compute: Compute;
  let depth = 0;

  return {
    webgpu_open(transferWgsl, limits) {
      const most = device.limits;
      compute = new Compute(commands, heap.readText(transferWgsl));
      const values = {
        buffers: most.maxStorageBuffersPerShaderStage,
        bufferBytes: Math.min(most.maxStorageBufferBindingSize, most.maxBufferSize),
        textureSide: most.maxTextureDimension2D,
        textureLayers: most.maxTextureArrayLayers,
      };
      webgpu_limits.write(heap, limits, values, 'limits');
    },
    webgpu_close: () => commands.retire(commands.ring),
    webgpu_enter() {
      if (depth++ === 0) for (const filter of filters) device.pushErrorScope(filter);
      return 1;
    },
    webgpu_leave() {
      if (--depth > 0) return;

      timer.closeBatch();
      commands.submit();
      for (const scope of filters.map(() => device.popErrorScope()))
        scope.then((error) => error && fail(error.message), String);
    },

    webgpu_create_buffer: (_gl, bytes) => buffers.add(commands.createBuffer(bytes >>> 0, ANY_USE)),
    webgpu_delete_buffer: (_gl, buffer) => commands.retire(buffers.take(buffer)),
    webgpu_upload: (_gl, to, from) => commands.upload(range(to), heap.bytes(from, range(to).size)),
    webgpu_fill(_gl, at, word) {
      const to = range(at);
      if (word !== 0) compute.transfer(to, true, word);
      else commands.encoder.clearBuffer(buffers.get(to.buffer), to.offset, to.size);
    },
    webgpu_copy(_gl, toAt, fromAt) {
      const [to, from] = [range(toAt), range(fromAt)];
      if (to.buffer === from.buffer) compute.transfer(to, false, from.offset / 4);
      else commands.copy(buffers.get(to.buffer), to.offset, { ...from, size: to.size });
    },
    webgpu_request: (from) =>
      reads.request(range(from).size, (to) => commands.copy(to, 0, range(from))),
    webgpu_collect(_gl, readback, to, waits) {
      const { buffer, size } = gpu_readback.read(heap, readback);
      return Number(reads.collect(buffer, to ? heap.bytes(to, size) : null, waits !== 0));
    },

    webgpu_compile: (wgsl, banks) =>
      compute.programs.add(compute.compile(heap.readText(wgsl), banks)),
    webgpu_delete_program: (_gl, program) => compute.programs.take(program),
    webgpu_dispatch(at, banks, bankCount) {
      const work = gpu_dispatch.read(heap, at);
      const args = heap.bytes(work.arguments, 4 * work.argumentWords);
      compute.dispatch(work, args, array(u32, bankCount).read(heap, banks));
    },

    webgpu_timestamp: () => BigInt(timer.stamp()),
    webgpu_timestamp_is_ready: (stamp) => Number(timer.isReady(Number(stamp))),
    webgpu_read_timestamp: (stamp) => timer.take(Number(stamp)),

    webgpu_blends_floats: () => Number(device.features.has('float32-blendable')),
    webgpu_create_texture(_gl, at) {
      gpu_texture.write(
        heap,
        at,
        { handle: textures.create(gpu_texture.read(heap, at)) },
        'texture',
      );
      return 1;
    },
    webgpu_delete_texture: (_gl, at) => textures.delete(gpu_texture.read(heap, at)),
    webgpu_upload_texels(_gl, to, from) {
      textures.upload(gpu_texture.read(heap, to), gpu_texels.read(heap, from), heap);
    },
    webgpu_copy_to_texture(_gl, to, firstRow, from) {
      textures.copyTo(gpu_texture.read(heap, to), firstRow, range(from));
    },
    webgpu_copy_from_texture(_gl, to, from) {
      textures.copyFrom(range(to), gpu_texture.read(heap, from));
    },

    webgpu_compile_stages(at, vertex, fragment) {
      const stages = [heap.readText(vertex), heap.readText(fragment)] as const;
      return draws.shaders.add(new Shader(device, gpu_shader.read(heap, at), ...stages));
    },
    webgpu_delete_shader: (at) => draws.shaders.take(draws.handleOf(at)),
    webgpu_draw: (_gl, draw, command) => draws.draw(draw, range(command)),
  };
}
