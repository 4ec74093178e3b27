// What a host that lends its WebGPU device may rely on: it can bind a sim's columns, and a device
// that is lost, or has no room, gives errors.
#include "host_scenes.h"
#include "sim_pair.h"

#include "device/api.h"
#include "mote/snapshot.h"

#include <wgpu.h>

#define MOST_POINTS 1024

static const char fountain[] =
    ONE_SYSTEM "    emit: [box: {rate: \"6000.0 + time\", speed: 1, life: 0.1}]\n";

// A storage binding's offset must be a multiple of 256, which a column's is and the count's is not.
// So the host copies the count.
static const char energy_shader[] =
    "@group(0) @binding(0) var<storage, read> height: array<f32>;\n"
    "@group(0) @binding(1) var<storage, read> speed: array<f32>;\n"
    "struct Result { count: u32, energy: array<f32> }\n"
    "@group(0) @binding(2) var<storage, read_write> result: Result;\n"
    "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) at: vec3u) {\n"
    "    if at.x < result.count {\n"
    "        result.energy[at.x] = 10.0 * height[at.x] + 0.5 * speed[at.x] * speed[at.x];\n"
    "    }\n"
    "}\n";

typedef struct energies {
    int count;
    float of[MOST_POINTS];
} energies;

static WGPUComputePipeline make_pipeline(void) {
    WGPUShaderSourceWGSL code = {{.sType = WGPUSType_ShaderSourceWGSL},
                                 {energy_shader, WGPU_STRLEN}};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        lent_device, &(WGPUShaderModuleDescriptor){.nextInChain = &code.chain});
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(
        lent_device, &(WGPUComputePipelineDescriptor){
                         .compute = {.module = module, .entryPoint = {"main", WGPU_STRLEN}}});
    wgpuShaderModuleRelease(module);
    return pipeline;
}

static WGPUBuffer make_buffer(WGPUBufferUsage usage) {
    return wgpuDeviceCreateBuffer(lent_device,
                                  &(WGPUBufferDescriptor){.usage = usage | WGPUBufferUsage_CopyDst,
                                                          .size = sizeof(energies)});
}

static WGPUBindGroupEntry bind_range(uint32_t binding, mote_gl_range range) {
    return (WGPUBindGroupEntry){.binding = binding,
                                .buffer = mote_gl_webgpu_buffer(gpu, range.buffer),
                                .offset = range.offset,
                                .size = range.size};
}

static void record_energies(WGPUCommandEncoder encoder, const mote_sim *sim, WGPUBuffer result) {
    const mote_gl_points *points = mote_gl_sim_points(sim, "s");
    const WGPUBindGroupEntry entries[] = {
        bind_range(0, points->y),
        bind_range(1, mote_gl_sim_column(sim, "s", "vel.y")),
        {.binding = 2, .buffer = result, .size = WGPU_WHOLE_SIZE}};
    WGPUComputePipeline pipeline = make_pipeline();
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0);
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        lent_device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 3, .entries = entries});

    wgpuCommandEncoderCopyBufferToBuffer(encoder, mote_gl_webgpu_buffer(gpu, points->count.buffer),
                                         points->count.offset, result, 0, points->count.size);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, MOST_POINTS / 64, 1, 1);
    wgpuComputePassEncoderEnd(pass);

    wgpuComputePassEncoderRelease(pass);
    wgpuBindGroupRelease(group);
    wgpuBindGroupLayoutRelease(layout);
    wgpuComputePipelineRelease(pipeline);
}

static void note_mapping(WGPUMapAsyncStatus status, WGPUStringView message, void *result,
                         void *unused) {
    (void)message;
    (void)unused;
    *(WGPUMapAsyncStatus *)result = status;
}

static void compute_energies(const mote_sim *sim, energies *found) {
    WGPUBuffer result = make_buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
    WGPUBuffer copy = make_buffer(WGPUBufferUsage_MapRead);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(lent_device, NULL);
    record_energies(encoder, sim, result);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, result, 0, copy, 0, sizeof *found);

    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    WGPUQueue queue = wgpuDeviceGetQueue(lent_device);
    wgpuQueueSubmit(queue, 1, &commands);

    WGPUMapAsyncStatus status = 0;
    wgpuBufferMapAsync(copy, WGPUMapMode_Read, 0, sizeof *found,
                       (WGPUBufferMapCallbackInfo){.callback = note_mapping, .userdata1 = &status});
    wgpuDevicePoll(lent_device, true, NULL);
    require(status == WGPUMapAsyncStatus_Success);
    memcpy(found, wgpuBufferGetConstMappedRange(copy, 0, sizeof *found), sizeof *found);

    wgpuQueueRelease(queue);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    wgpuBufferRelease(copy);
    wgpuBufferRelease(result);
}

TEST(the_host_binds_the_columns_in_its_own_shader) {
    static energies found;
    sim_pair pair;
    pair_open(&pair, fountain, NULL);
    assert_int_equal(pair_count_read_backs(&pair, 10), 0);
    compute_energies(pair.gpu.sim, &found);

    const float *speeds = run_floats(&pair.cpu, "vel.y");
    require(found.count == run_count(&pair.cpu) && found.count > 500 && found.count < MOST_POINTS);
    for (int i = 0; i < found.count; i++)
        assert_near(found.of[i], 10 * run_points(&pair.cpu)->y[i] + 0.5 * speeds[i] * speeds[i],
                    1e-4);
    assert_near(found.of[found.count], 0, 0);
    pair_close(&pair);
}

// The device is asked for more than its limit, and refuses as if it had no memory.
TEST(a_buffer_that_the_device_refuses_is_an_error_and_does_no_harm) {
    running run, huge;
    run_open(&run, fountain, &(run_setup){.create = create_on_gpu});
    run_open(&huge, ONE_SYSTEM "    capacity: 20000000\n    emit: [point: {count: 1}]\n", NULL);

    size_t most = gpu->info.max_buffer_bytes;
    mote_error error;
    gpu->info.max_buffer_bytes = GPU_MAX_BANK_BYTES;
    mote_sim *sim = create_on_gpu(huge.effect, NULL, &error);
    gpu->info.max_buffer_bytes = most;
    require(!sim && error.status == MOTE_ERROR_MEMORY);
    assert_contains(error.message, "is out of memory for");

    run_steps(&run, 1);
    assert_int_equal(run_count(&run), 100);
    run_close(&huge);
    run_close(&run);
    check_device();
}

// Each is the first call after the loss, in its turn, and returns whether it worked.

typedef struct doomed {
    mote_gl *gl;
    const mote_effect *effect;
    mote_sim *sim;
    mote_gl_readback *readback;
} doomed;

static bool step(const doomed *on, mote_error *error) {
    return mote_sim_step(on->sim, error);
}

static bool spawn(const doomed *on, mote_error *error) {
    return mote_sim_spawn(on->sim, "s", 1, NULL, 0, error);
}

static bool grow(const doomed *on, mote_error *error) {
    return mote_sim_spawn(on->sim, "s", 2 * GPU_FIRST_CAPACITY, NULL, 0, error);
}

static bool save(const doomed *on, mote_error *error) {
    static char bytes[1 << 14];
    return mote_sim_save(on->sim, bytes, sizeof bytes, error) > 0;
}

static bool measure(const doomed *on, mote_error *error) {
    mote_gl_timing timing = mote_gl_timing_defaults();
    return mote_gl_sim_measure_step(on->sim, &timing, error);
}

static bool request(const doomed *on, mote_error *error) {
    return mote_gl_sim_request(on->sim, NULL, error) != NULL;
}

static bool create(const doomed *on, mote_error *error) {
    return mote_gl_sim_create(on->gl, on->effect, NULL, error) != NULL;
}

// One that the device had finished may still arrive.
static bool poll_and_finish(const doomed *on, mote_error *error) {
    while (mote_gl_readback_poll(on->readback, error) == MOTE_GL_PENDING)
        continue;
    return mote_gl_sim_finish(on->sim, error);
}

TEST(a_lost_device_gives_an_error_in_every_call) {
    bool (*const calls[])(const doomed *, mote_error *) = {
        step, spawn, grow, save, measure, request, create, poll_and_finish};
    running run;
    run_open(&run, fountain, NULL);
    for (int first = 0; first < COUNT_OF(calls); first++) {
        mote_gl_desc desc = mote_gl_defaults();
        desc.api = MOTE_GL_WEBGPU;
        desc.webgpu_device = open_webgpu_device();
        doomed on = {.gl = mote_gl_create(run.recorder.context, &desc, NULL), .effect = run.effect};
        on.sim = mote_gl_sim_create(on.gl, run.effect, NULL, NULL);
        require(mote_sim_step(on.sim, NULL));
        require(on.readback = mote_gl_sim_request(on.sim, NULL, NULL));

        wgpuDeviceDestroy(desc.webgpu_device);
        for (int i = 0; i < COUNT_OF(calls); i++) {
            mote_error error = {0};
            require(!calls[(first + i) % COUNT_OF(calls)](&on, &error));
            assert_contains(error.message, "was lost");
            assert_int_equal(error.status, MOTE_ERROR_SYSTEM);
        }
        assert_int_equal(mote_sim_points(on.sim, "s")->count, 0);
        REFUSED(mote_gl_create(run.recorder.context, &desc, &error), "was lost");

        mote_gl_readback_destroy(on.readback);
        mote_sim_destroy(on.sim);
        mote_gl_destroy(on.gl);
        close_webgpu_device(desc.webgpu_device);
    }
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_binds_the_columns_in_its_own_shader),
        cmocka_unit_test(a_buffer_that_the_device_refuses_is_an_error_and_does_no_harm),
        cmocka_unit_test(a_lost_device_gives_an_error_in_every_call),
    };
    gpu_open_only(MOTE_GL_WEBGPU);
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
