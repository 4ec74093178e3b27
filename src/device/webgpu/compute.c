// Compiles compute shaders, and dispatches them.
#include "device/webgpu/translate.h"
#include "device/webgpu/webgpu_device.h"

static WGPUBindGroupLayout make_layout(WGPUDevice device, WGPUBufferBindingType type, int count) {
    WGPUBindGroupLayoutEntry entries[GPU_MAX_BANKS];
    for (int i = 0; i < count; i++)
        entries[i] = (WGPUBindGroupLayoutEntry){
            .binding = i,
            .visibility = WGPUShaderStage_Compute,
            .buffer = {.type = type,
                       .hasDynamicOffset = type == WGPUBufferBindingType_Uniform && i == 0}};
    return wgpuDeviceCreateBindGroupLayout(
        device, &(WGPUBindGroupLayoutDescriptor){.entryCount = count, .entries = entries});
}

static WGPUBindGroup make_bank_group(const mote_gl *gl, const unsigned *buffers, int count) {
    const webgpu_device *device = webgpu_of(gl);
    WGPUBindGroupEntry entries[GPU_MAX_BANKS];
    for (int i = 0; i < count; i++)
        entries[i] = (WGPUBindGroupEntry){
            .binding = i, .buffer = slot_of(gl, buffers[i])->buffer, .size = WGPU_WHOLE_SIZE};
    return wgpuDeviceCreateBindGroup(
        device->device, &(WGPUBindGroupDescriptor){.layout = device->bank_layouts[count - 1],
                                                   .entryCount = count,
                                                   .entries = entries});
}

WGPUShaderModule mote_webgpu_module(const mote_gl *gl, const char *wgsl) {
    if (gl->sees_wgsl)
        gl->sees_wgsl(wgsl);

    WGPUShaderSourceWGSL code = {{.sType = WGPUSType_ShaderSourceWGSL}, string_view(wgsl)};
    return wgpuDeviceCreateShaderModule(webgpu_of(gl)->device,
                                        &(WGPUShaderModuleDescriptor){.nextInChain = &code.chain});
}

static WGPUComputePipeline make_pipeline(mote_gl *gl, const char *wgsl, int banks,
                                         mote_error *error) {
    const webgpu_device *device = webgpu_of(gl);
    WGPUShaderModule module = mote_webgpu_module(gl, wgsl);
    const WGPUBindGroupLayout groups[] = {device->bank_layouts[banks - 1], device->argument_layout};
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        device->device,
        &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 2, .bindGroupLayouts = groups});

    WGPUComputePipeline pipeline = NULL;
    if (mote_webgpu_check(gl, error))
        pipeline = wgpuDeviceCreateComputePipeline(
            device->device, &(WGPUComputePipelineDescriptor){
                                .layout = layout,
                                .compute = {.module = module, .entryPoint = string_view("main")}});
    wgpuPipelineLayoutRelease(layout);
    wgpuShaderModuleRelease(module);
    if (!pipeline || mote_webgpu_check(gl, error))
        return pipeline;

    wgpuComputePipelineRelease(pipeline);
    return NULL;
}

static WGPUBuffer make_buffer(WGPUDevice device, size_t size, WGPUBufferUsage usage) {
    return wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.usage = usage | WGPUBufferUsage_CopyDst, .size = size});
}

bool mote_webgpu_prepare_compute(mote_gl *gl, mote_error *error) {
    webgpu_device *device = webgpu_of(gl);
    device->ring =
        make_buffer(device->device, RING_BYTES, WGPUBufferUsage_Uniform | WGPUBufferUsage_CopySrc);
    device->indirect = make_buffer(device->device, 4 * GPU_EXTENT_WORDS, WGPUBufferUsage_Indirect);
    device->constants = make_buffer(device->device, 4 * GPU_MAX_CONSTANTS, WGPUBufferUsage_Uniform);
    device->argument_layout = make_layout(device->device, WGPUBufferBindingType_Uniform, 2);
    for (int i = 0; i < gl->info.max_buffers; i++)
        device->bank_layouts[i] = make_layout(device->device, WGPUBufferBindingType_Storage, i + 1);

    const WGPUBindGroupEntry entries[] = {
        {.binding = 0, .buffer = device->ring, .size = 4 * GPU_MAX_ARGUMENTS},
        {.binding = 1, .buffer = device->constants, .size = 4 * GPU_MAX_CONSTANTS}};
    device->argument_group = wgpuDeviceCreateBindGroup(
        device->device, &(WGPUBindGroupDescriptor){.layout = device->argument_layout,
                                                   .entryCount = 2,
                                                   .entries = entries});

    device->transfer = make_pipeline(gl, mote_find_shader("transfer.wgsl")->text, 1, error);
    return device->transfer != NULL;
}

void mote_webgpu_release_compute(mote_gl *gl) {
    webgpu_device *device = webgpu_of(gl);
    if (device->transfer)
        wgpuComputePipelineRelease(device->transfer);
    if (device->bank_group)
        wgpuBindGroupRelease(device->bank_group);

    wgpuBindGroupRelease(device->argument_group);
    wgpuBindGroupLayoutRelease(device->argument_layout);
    for (int i = 0; i < gl->info.max_buffers; i++)
        wgpuBindGroupLayoutRelease(device->bank_layouts[i]);
    wgpuBufferRelease(device->constants);
    wgpuBufferRelease(device->indirect);
    wgpuBufferRelease(device->ring);
}

uintptr_t mote_webgpu_compile(mote_gl *gl, const char *text, int banks, mote_error *log) {
    arena scratch = {.context = gl->context, .error = log};
    const char *wgsl = mote_translate_compute(&scratch, text, banks);

    WGPUComputePipeline pipeline = NULL;
    if (wgsl && mote_webgpu_check(gl, &gl->failure))
        pipeline = make_pipeline(gl, wgsl, banks, log);
    mote_arena_release(&scratch);
    return (uintptr_t)pipeline;
}

static WGPUComputePipeline pipeline_of(uintptr_t program) {
    return (WGPUComputePipeline)program; // NOLINT(performance-no-int-to-ptr)
}

void mote_webgpu_delete_program(mote_gl *gl, uintptr_t program) {
    (void)gl;
    wgpuComputePipelineRelease(pipeline_of(program));
}

static WGPUComputePassEncoder begin(mote_gl *gl, WGPUComputePipeline pipeline, WGPUBindGroup banks,
                                    uint32_t argument_offset) {
    WGPUComputePassEncoder pass = mote_webgpu_pass(gl);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, banks, 0, NULL);
    wgpuComputePassEncoderSetBindGroup(pass, 1, webgpu_of(gl)->argument_group, 1, &argument_offset);
    return pass;
}

static void copy_out(mote_gl *gl, WGPUBuffer to, mote_gl_range from) {
    if (from.size > 0)
        wgpuCommandEncoderCopyBufferToBuffer(mote_webgpu_encoder(gl),
                                             slot_of(gl, from.buffer)->buffer, from.offset, to, 0,
                                             from.size);
}

void mote_webgpu_dispatch(mote_gl *gl, const gpu_dispatch *work) {
    webgpu_device *device = webgpu_of(gl);
    if (gl->bound_heap != work->heap) {
        if (device->bank_group)
            wgpuBindGroupRelease(device->bank_group);
        device->bank_group = make_bank_group(gl, work->heap->buffers, work->heap->bank_count);
        gl->bound_heap = work->heap;
    }

    uint32_t offset = mote_webgpu_stage(gl, work->arguments, 4 * work->argument_words);
    copy_out(gl, device->constants, work->constants);
    copy_out(gl, device->indirect, work->indirect);

    WGPUComputePassEncoder pass = begin(gl, pipeline_of(work->program), device->bank_group, offset);
    if (work->indirect.buffer)
        wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass, device->indirect, 0);
    else
        wgpuComputePassEncoderDispatchWorkgroups(pass, work->groups[0], work->groups[1], 1);
}

void mote_webgpu_transfer(mote_gl *gl, mote_gl_range to, bool is_fill, uint32_t origin) {
    const uint32_t job[] = {(uint32_t)(to.offset / 4), (uint32_t)(to.size / 4), is_fill, origin};
    uint32_t offset = mote_webgpu_stage(gl, job, sizeof job);
    uint32_t extent[GPU_EXTENT_WORDS];
    mote_gpu_make_extent(job[1], extent);

    WGPUBindGroup bank = make_bank_group(gl, &to.buffer, 1);
    wgpuComputePassEncoderDispatchWorkgroups(begin(gl, webgpu_of(gl)->transfer, bank, offset),
                                             extent[0], extent[1], 1);
    wgpuBindGroupRelease(bank);
}
