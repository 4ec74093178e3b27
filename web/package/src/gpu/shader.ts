// A vertex and a fragment shader, with the pipelines that their draws need. The bindings are those
// of src/device/webgpu/translate.c.
import type { gpu_blend, gpu_shader } from '../generated/c.ts';
import type { ValueOf } from '../wasm/layout.ts';
import { Stage } from './device.ts';

export const FIRST_TEXTURE_BINDING = 2;

// All that a pipeline fixes beyond its shader.
export interface DrawState {
  format: GPUTextureFormat;
  samples: number;
  blend: ValueOf<typeof gpu_blend>;
  hasDepths: boolean;
  hasIndices: boolean;
  culls: boolean;
}

const BLENDS: Record<DrawState['blend'], GPUBlendComponent | undefined> = {
  replace: undefined,
  add: { srcFactor: 'one', dstFactor: 'one' },
  over: { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' },
  under: { srcFactor: 'one-minus-dst-alpha', dstFactor: 'one' },
  multiply: { srcFactor: 'zero', dstFactor: 'src' },
};

const TEXTURES: Record<string, GPUTextureBindingLayout> = {
  plain: { sampleType: 'unfilterable-float' },
  multisampled: { sampleType: 'unfilterable-float', multisampled: true },
  array: { viewDimension: '2d-array' },
};

// A layout has a digit for each vector of floats, and "i" for an int.
function layOutVertices(layouts: string[], perVertexBuffers: number): GPUVertexBufferLayout[] {
  let shaderLocation = 0;
  return layouts.filter(Boolean).map((layout, index) => {
    let arrayStride = 0;
    const attributes = Array.from(layout, (kind): GPUVertexAttribute => {
      const format = kind === 'i' ? 'sint32' : kind === '1' ? 'float32' : `float32x${kind}`;
      const offset = arrayStride;
      arrayStride += 4 * (Number(kind) || 1);
      return { format: format as GPUVertexFormat, offset, shaderLocation: shaderLocation++ };
    });
    return { stepMode: index < perVertexBuffers ? 'vertex' : 'instance', arrayStride, attributes };
  });
}

export class Shader {
  readonly argumentBytes: number;
  readonly textureCount: number;
  readonly vertexBuffers: GPUVertexBufferLayout[];
  readonly layout: GPUBindGroupLayout;
  readonly #vertex: GPUShaderModule;
  readonly #fragment: GPUShaderModule;
  readonly #pipelines = new Map<string, GPURenderPipeline>();

  constructor(
    private readonly device: GPUDevice,
    { desc, samplers }: ValueOf<typeof gpu_shader>,
    vertex: string,
    fragment: string,
  ) {
    this.argumentBytes = desc.argumentSize;
    this.textureCount = samplers.count;
    this.vertexBuffers = layOutVertices(desc.layouts, desc.perVertexBuffers);
    this.#vertex = device.createShaderModule({ code: vertex });
    this.#fragment = device.createShaderModule({ code: fragment });
    this.layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility: Stage.VERTEX | Stage.FRAGMENT, buffer: {} },
        { binding: 1, visibility: Stage.FRAGMENT, sampler: {} },
        ...samplers.items.slice(0, samplers.count).map(({ kind }, i) => ({
          binding: FIRST_TEXTURE_BINDING + i,
          visibility: Stage.FRAGMENT,
          texture: TEXTURES[kind],
        })),
      ],
    });
  }

  pipeline(state: DrawState): GPURenderPipeline {
    const key = Object.values(state).join();
    const pipeline = this.#pipelines.get(key) ?? this.#createPipeline(state);
    this.#pipelines.set(key, pipeline);
    return pipeline;
  }

  #createPipeline(state: DrawState): GPURenderPipeline {
    const blend = BLENDS[state.blend];
    return this.device.createRenderPipeline({
      layout: this.device.createPipelineLayout({ bindGroupLayouts: [this.layout] }),
      vertex: { module: this.#vertex, entryPoint: 'main', buffers: this.vertexBuffers },
      fragment: {
        module: this.#fragment,
        entryPoint: 'main',
        targets: [{ format: state.format, blend: blend && { color: blend, alpha: blend } }],
      },
      primitive: {
        topology: state.hasIndices ? 'triangle-list' : 'triangle-strip',
        cullMode: state.culls ? 'back' : 'none',
      },
      depthStencil: state.hasDepths
        ? { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'greater-equal' }
        : undefined,
      multisample: { count: state.samples },
    });
  }
}
