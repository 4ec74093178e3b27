// Compiles compute shaders, and dispatches them. The bindings are those of compute.wgsl.
import { ARGUMENT_BYTES, type Commands, type Range } from './commands.ts';
import { BufferUsage, Handles, Stage } from './device.ts';

const CONSTANT_BYTES = 4 * 4096; // GPU_MAX_CONSTANTS
const EXTENT_BYTES = 16;
const GROUP_SIZE = 256;
const MOST_GROUPS = 65535; // along an axis

export interface Dispatch {
  program: number;
  constants: Range;
  groups: number[];
  indirect: Range;
}

export class Compute {
  readonly programs = new Handles<GPUComputePipeline>();
  readonly #bankLayouts: GPUBindGroupLayout[] = []; // by the number of banks
  readonly #argumentLayout: GPUBindGroupLayout;
  readonly #arguments: GPUBindGroup;
  readonly #transfer: GPUComputePipeline;
  #bound: { key: string; group: GPUBindGroup } | undefined;

  // A dispatch may not take these from a buffer that it can write, so they are copied first.
  readonly #indirect: GPUBuffer;
  readonly #constants: GPUBuffer;

  constructor(
    private readonly commands: Commands,
    transferWgsl: string,
  ) {
    this.#indirect = commands.createBuffer(EXTENT_BYTES, BufferUsage.INDIRECT);
    this.#constants = commands.createBuffer(CONSTANT_BYTES, BufferUsage.UNIFORM);
    this.#argumentLayout = this.#layout([{ hasDynamicOffset: true }, {}]);
    this.#arguments = commands.device.createBindGroup({
      layout: this.#argumentLayout,
      entries: [
        { binding: 0, resource: { buffer: commands.ring, size: ARGUMENT_BYTES } },
        { binding: 1, resource: { buffer: this.#constants } },
      ],
    });
    this.#transfer = this.compile(transferWgsl, 1);
  }

  compile(code: string, banks: number): GPUComputePipeline {
    const { device } = this.commands;
    const bindGroupLayouts = [this.#bankLayout(banks), this.#argumentLayout];
    return device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts }),
      compute: { module: device.createShaderModule({ code }), entryPoint: 'main' },
    });
  }

  dispatch(
    { program, constants, groups, indirect }: Dispatch,
    args: Uint8Array,
    banks: number[],
  ): void {
    const { commands } = this;
    const offset = commands.stage(args);
    if (constants.size > 0) commands.copy(this.#constants, 0, constants);
    if (indirect.buffer) commands.copy(this.#indirect, 0, indirect);

    const pass = this.#begin(this.programs.get(program), banks, offset);
    if (indirect.buffer) pass.dispatchWorkgroupsIndirect(this.#indirect, 0);
    else pass.dispatchWorkgroups(groups[0] ?? 0, groups[1]);
  }

  // Runs transfer.wgsl, for which `origin` is a word to fill with, or the index of one to copy from.
  transfer(to: Range, isFill: boolean, origin: number): void {
    const job = Uint32Array.of(to.offset / 4, to.size / 4, Number(isFill), origin);
    const offset = this.commands.stage(new Uint8Array(job.buffer));
    const groups = Math.ceil(to.size / 4 / GROUP_SIZE);
    const rows = Math.ceil(groups / MOST_GROUPS);
    this.#begin(this.#transfer, [to.buffer], offset).dispatchWorkgroups(
      Math.ceil(groups / rows),
      rows,
    );
  }

  #begin(pipeline: GPUComputePipeline, banks: number[], offset: number): GPUComputePassEncoder {
    const { device, buffers, pass } = this.commands;
    const key = banks.join();
    if (this.#bound?.key !== key) {
      const entries = banks.map((bank, binding) => ({
        binding,
        resource: { buffer: buffers.get(bank) },
      }));
      const layout = this.#bankLayout(banks.length);
      this.#bound = { key, group: device.createBindGroup({ layout, entries }) };
    }

    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.#bound.group);
    pass.setBindGroup(1, this.#arguments, [offset]);
    return pass;
  }

  #bankLayout(length: number): GPUBindGroupLayout {
    return (this.#bankLayouts[length] ??= this.#layout(
      Array.from({ length }, () => ({ type: 'storage' })),
    ));
  }

  #layout(buffers: GPUBufferBindingLayout[]): GPUBindGroupLayout {
    return this.commands.device.createBindGroupLayout({
      entries: buffers.map((buffer, binding) => ({ binding, visibility: Stage.COMPUTE, buffer })),
    });
  }
}
