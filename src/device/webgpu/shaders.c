// Compiles vertex and fragment shaders, and makes their pipelines.
#include "device/webgpu/drawing.h"

#define MAX_ATTRIBUTES 16

// NULL if the text cannot be translated.
static WGPUShaderModule make_module(mote_gl *gl, const gpu_shader *shader, const char *text,
                                    wgsl_stage stage, mote_error *log) {
    arena scratch = {.context = gl->context, .error = log};
    const char *wgsl = mote_translate_stage(&scratch, text, &shader->samplers, stage);
    WGPUShaderModule module = wgsl ? mote_webgpu_module(gl, wgsl) : NULL;
    mote_arena_release(&scratch);
    return module;
}

static WGPUBindGroupLayout make_layout(WGPUDevice device, const sampler_list *samplers) {
    WGPUBindGroupLayoutEntry entries[FIRST_TEXTURE_BINDING + GPU_MAX_TEXTURES] = {
        {.binding = 0,
         .visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment,
         .buffer = {.type = WGPUBufferBindingType_Uniform}},
        {.binding = 1,
         .visibility = WGPUShaderStage_Fragment,
         .sampler = {.type = WGPUSamplerBindingType_Filtering}}};

    for (int i = 0; i < samplers->count; i++) {
        bool is_array = samplers->items[i].kind == SAMPLER_ARRAY;
        entries[FIRST_TEXTURE_BINDING + i] = (WGPUBindGroupLayoutEntry){
            .binding = FIRST_TEXTURE_BINDING + i,
            .visibility = WGPUShaderStage_Fragment,
            .texture = {.sampleType = is_array ? WGPUTextureSampleType_Float
                                               : WGPUTextureSampleType_UnfilterableFloat,
                        .viewDimension = is_array ? WGPUTextureViewDimension_2DArray
                                                  : WGPUTextureViewDimension_2D,
                        .multisampled = samplers->items[i].kind == SAMPLER_MULTISAMPLED}};
    }
    return wgpuDeviceCreateBindGroupLayout(
        device, &(WGPUBindGroupLayoutDescriptor){
                    .entryCount = FIRST_TEXTURE_BINDING + samplers->count, .entries = entries});
}

bool mote_webgpu_compile_stages(mote_gl *gl, gpu_shader *shader, const char *text, arena *memory,
                                mote_error *log) {
    static const WGPUSamplerDescriptor linear = {.addressModeU = WGPUAddressMode_ClampToEdge,
                                                 .addressModeV = WGPUAddressMode_ClampToEdge,
                                                 .addressModeW = WGPUAddressMode_ClampToEdge,
                                                 .magFilter = WGPUFilterMode_Linear,
                                                 .minFilter = WGPUFilterMode_Linear,
                                                 .mipmapFilter = WGPUMipmapFilterMode_Linear,
                                                 .lodMaxClamp = 32,
                                                 .maxAnisotropy = 1};
    if (!mote_webgpu_check(gl, &gl->failure))
        return false;

    webgpu_shader *own = shader->state = NEW(memory, webgpu_shader);
    if (!own)
        return false;

    own->layout = make_layout(webgpu_of(gl)->device, &shader->samplers);
    own->sampler = wgpuDeviceCreateSampler(webgpu_of(gl)->device, &linear);
    own->vertex = make_module(gl, shader, text, WGSL_VERTEX, log);
    own->fragment = own->vertex ? make_module(gl, shader, text, WGSL_FRAGMENT, log) : NULL;
    return mote_webgpu_check(gl, log) && own->fragment;
}

void mote_webgpu_delete_shader(const gpu_shader *shader) {
    const webgpu_shader *own = shader->state;
    for (int i = 0; i < KEPT_PIPELINES && own->pipelines[i]; i++)
        wgpuRenderPipelineRelease(own->pipelines[i]);
    if (own->vertex)
        wgpuShaderModuleRelease(own->vertex);
    if (own->fragment)
        wgpuShaderModuleRelease(own->fragment);
    if (own->sampler)
        wgpuSamplerRelease(own->sampler);
    wgpuBindGroupLayoutRelease(own->layout);
}

typedef struct vertex_layout {
    WGPUVertexBufferLayout buffers[GPU_MAX_VERTEX_BUFFERS];
    WGPUVertexAttribute attributes[MAX_ATTRIBUTES];
    int buffer_count;
} vertex_layout;

static void lay_out_vertices(const gpu_shader_desc *desc, vertex_layout *out) {
    static const WGPUVertexFormat floats[] = {WGPUVertexFormat_Float32, WGPUVertexFormat_Float32x2,
                                              WGPUVertexFormat_Float32x3,
                                              WGPUVertexFormat_Float32x4};
    for (int i = 0, location = 0; i < GPU_MAX_VERTEX_BUFFERS && desc->layouts[i]; i++) {
        out->buffers[out->buffer_count++] = (WGPUVertexBufferLayout){
            i < desc->per_vertex_buffers ? WGPUVertexStepMode_Vertex : WGPUVertexStepMode_Instance,
            layout_stride(desc->layouts[i]), strlen(desc->layouts[i]), &out->attributes[location]};

        uint64_t offset = 0;
        for (const char *kind = desc->layouts[i]; *kind; kind++, location++) {
            int words = attribute_words(*kind);
            out->attributes[location] = (WGPUVertexAttribute){
                *kind == 'i' ? WGPUVertexFormat_Sint32 : floats[words - 1], offset, location};
            offset += 4 * (uint64_t)words;
        }
    }
}

static WGPURenderPipeline make_pipeline(WGPUDevice device, const gpu_shader *shader,
                                        pipeline_key key) {
    const webgpu_shader *own = shader->state;
    vertex_layout vertices = {0};
    lay_out_vertices(&shader->desc, &vertices);

    static const WGPUBlendFactor factors[][2] = {
        [GPU_ADD] = {WGPUBlendFactor_One, WGPUBlendFactor_One},
        [GPU_OVER] = {WGPUBlendFactor_One, WGPUBlendFactor_OneMinusSrcAlpha},
        [GPU_UNDER] = {WGPUBlendFactor_OneMinusDstAlpha, WGPUBlendFactor_One},
        [GPU_MULTIPLY] = {WGPUBlendFactor_Zero, WGPUBlendFactor_Src}};
    WGPUBlendComponent blend = {WGPUBlendOperation_Add, factors[key.blend][0],
                                factors[key.blend][1]};
    WGPUBlendState blends = {blend, blend};
    WGPUColorTargetState target = {.format = key.format,
                                   .blend = key.blend == GPU_REPLACE ? NULL : &blends,
                                   .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {.module = own->fragment,
                                  .entryPoint = string_view("main"),
                                  .targetCount = 1,
                                  .targets = &target};

    WGPUStencilFaceState no_stencil = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                       WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
    WGPUDepthStencilState depths = {.format = WGPUTextureFormat_Depth32Float,
                                    .depthWriteEnabled = WGPUOptionalBool_True,
                                    .depthCompare = WGPUCompareFunction_GreaterEqual,
                                    .stencilFront = no_stencil,
                                    .stencilBack = no_stencil};

    WGPURenderPipelineDescriptor desc = {
        .layout = wgpuDeviceCreatePipelineLayout(
            device, &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1,
                                                    .bindGroupLayouts = &own->layout}),
        .vertex = {.module = own->vertex,
                   .entryPoint = string_view("main"),
                   .bufferCount = vertices.buffer_count,
                   .buffers = vertices.buffers},
        .primitive = {.topology = key.has_indices ? WGPUPrimitiveTopology_TriangleList
                                                  : WGPUPrimitiveTopology_TriangleStrip,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = key.culls ? WGPUCullMode_Back : WGPUCullMode_None},
        .depthStencil = key.has_depths ? &depths : NULL,
        .multisample = {.count = MAX(key.samples, 1), .mask = ~0u},
        .fragment = &fragment};
    WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(device, &desc);
    wgpuPipelineLayoutRelease(desc.layout);
    return pipeline;
}

// wgpu-native has no call that tells, so this tries a pipeline.
bool mote_webgpu_blends_floats(mote_gl *gl) {
    const char *vertex =
        "@vertex fn main() -> @builtin(position) vec4<f32> { return vec4<f32>(); }";
    const char *fragment = "@fragment fn main() -> @location(0) vec4<f32> { return vec4<f32>(); }";
    if (!mote_webgpu_check(gl, &gl->failure))
        return false;

    WGPUDevice device = webgpu_of(gl)->device;
    webgpu_shader own = {.vertex = mote_webgpu_module(gl, vertex),
                         .fragment = mote_webgpu_module(gl, fragment),
                         .layout = make_layout(device, &(sampler_list){.count = 0})};
    gpu_shader shader = {.state = &own};
    own.pipelines[0] = make_pipeline(
        device, &shader, (pipeline_key){WGPUTextureFormat_RGBA32Float, .blend = GPU_ADD});
    mote_webgpu_delete_shader(&shader);
    return mote_webgpu_check(gl, NULL);
}

WGPURenderPipeline mote_webgpu_pipeline(mote_gl *gl, const gpu_draw *draw) {
    webgpu_shader *own = draw->shader->state;
    pipeline_key key = {draw->target->api_format, draw->target->samples,     draw->blend,
                        draw->depths != NULL,     draw->indices.buffer != 0, draw->culls};
    for (int i = 0; i < KEPT_PIPELINES; i++)
        if (memcmp(&own->keys[i], &key, sizeof key) == 0)
            return own->pipelines[i];

    int i = own->oldest;
    own->oldest = (i + 1) % KEPT_PIPELINES;
    if (own->pipelines[i])
        wgpuRenderPipelineRelease(own->pipelines[i]);

    own->keys[i] = key;
    own->pipelines[i] = make_pipeline(webgpu_of(gl)->device, draw->shader, key);
    mote_webgpu_check(gl, &gl->failure);
    return own->pipelines[i];
}
