// Draws, in a render pass for each.
import { gpu_draw, gpu_shader, gpu_texture } from '../generated/c.ts';
import type { Heap } from '../wasm/heap.ts';
import { u32, type ValueOf } from '../wasm/layout.ts';
import { ARGUMENT_BYTES, type Commands, type Range } from './commands.ts';
import { Handles } from './device.ts';
import { FIRST_TEXTURE_BINDING, type Shader } from './shader.ts';
import type { Textures } from './textures.ts';

type Draw = ValueOf<typeof gpu_draw>;

export class Draws {
  readonly shaders = new Handles<Shader>();
  readonly #sampler: GPUSampler;

  constructor(
    private readonly commands: Commands,
    private readonly textures: Textures,
    private readonly heap: Heap,
  ) {
    const filter = 'linear';
    const filters = { magFilter: filter, minFilter: filter, mipmapFilter: filter } as const;
    this.#sampler = commands.device.createSampler(filters);
  }

  // Of the gpu_shader at an address.
  handleOf(shader: number): number {
    return u32.read(this.heap, shader + gpu_shader.offsets.state);
  }

  // If `command` has a buffer, the counts are there.
  draw(at: number, command: Range): void {
    const draw = gpu_draw.read(this.heap, at);
    const shader = draw.shader ? this.shaders.get(this.handleOf(draw.shader)) : undefined;
    const group = shader && this.#bind(shader, draw);

    const target = this.#texture(draw.target);
    const loadOp = draw.clears ? 'clear' : 'load';
    const pass = this.commands.encoder.beginRenderPass({
      colorAttachments: [{ view: target.view, loadOp, storeOp: 'store' }],
      depthStencilAttachment: draw.depths
        ? {
            view: this.#texture(draw.depths).view,
            depthClearValue: 0,
            depthLoadOp: loadOp,
            depthStoreOp: 'store',
          }
        : undefined,
    });

    if (shader && group) {
      const state = {
        format: target.texture.format,
        samples: target.texture.sampleCount,
        blend: draw.blend,
        hasDepths: draw.depths !== 0,
        hasIndices: draw.indices.buffer !== 0,
        culls: draw.culls,
      };
      pass.setPipeline(shader.pipeline(state));
      pass.setBindGroup(0, group);
      this.#drawVertices(pass, shader, draw, command);
    }
    pass.end();
  }

  #texture(at: number): ReturnType<Textures['get']> {
    return this.textures.get(u32.read(this.heap, at + gpu_texture.offsets.handle));
  }

  #bind(shader: Shader, draw: Draw): GPUBindGroup {
    const { commands } = this;
    const offset = commands.stage(this.heap.bytes(draw.arguments, shader.argumentBytes));
    return commands.device.createBindGroup({
      layout: shader.layout,
      entries: [
        { binding: 0, resource: { buffer: commands.ring, offset, size: ARGUMENT_BYTES } },
        { binding: 1, resource: this.#sampler },
        ...draw.textures.slice(0, shader.textureCount).map((at, i) => ({
          binding: FIRST_TEXTURE_BINDING + i,
          resource: this.#texture(at).view,
        })),
      ],
    });
  }

  #drawVertices(pass: GPURenderPassEncoder, shader: Shader, draw: Draw, command: Range): void {
    const { buffers } = this.commands;
    const { indices, vertexCount, instances } = draw;
    draw.vertices.slice(0, shader.vertexBuffers.length).forEach(({ buffer, offset }, slot) => {
      pass.setVertexBuffer(slot, buffers.get(buffer), offset);
    });
    if (indices.buffer) pass.setIndexBuffer(buffers.get(indices.buffer), 'uint32');

    if (command.buffer && indices.buffer) pass.drawIndexedIndirect(buffers.get(command.buffer), 0);
    else if (command.buffer) pass.drawIndirect(buffers.get(command.buffer), 0);
    else if (indices.buffer) pass.drawIndexed(vertexCount, instances.count);
    else pass.draw(vertexCount, instances.count);
  }
}
