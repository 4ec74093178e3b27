// Reading back without waiting: the host's requests, and the samples that a step takes for itself.
#include "host_scenes.h"
#include "lag.h"
#include "sim_pair.h"

#include "device/api.h"
#include "mote/snapshot.h"

#define LAG 3 // frames

static const run_setup on_gpu = {.create = create_on_gpu};

static const char fountain[] = ONE_SYSTEM
    "    capacity: 150\n"
    "    emit: [box: {rate: 3000, speed: 1, stop_time: 0.1, life: {between: [0.02, 0.1]}}]\n"
    "    events: [death]\n";

static mote_gl_readback *request(const running *run, const mote_gl_readback_desc *desc) {
    mote_error error;
    mote_gl_readback *readback = mote_gl_sim_request(run->sim, desc, &error);
    require_ok(readback, error);
    return readback;
}

static mote_gl_progress poll_to_the_end(mote_gl_readback *readback, mote_error *error) {
    mote_gl_progress progress;
    while ((progress = mote_gl_readback_poll(readback, error)) == MOTE_GL_PENDING)
        lag_next_frame();
    return progress;
}

// Returns how often they waited.
static int run_frames(running *run, int frames) {
    uint64_t before = gpu->downloads;
    for (int i = 0; i < frames; i++) {
        run_steps(run, 1);
        lag_next_frame();
    }
    return (int)(gpu->downloads - before);
}

TEST(a_read_back_holds_the_sim_as_it_was_at_the_request) {
    mote_sim_desc blending = mote_sim_defaults();
    blending.interpolate = true;
    mote_gl_readback_desc desc = mote_gl_readback_defaults();
    desc.events = desc.points = true;
    desc.columns = (const char *[]){"vel.y"};
    desc.column_count = 1;

    running run, still;
    lag_begin(LAG);
    run_open(&run, fountain, &(run_setup){.create = create_on_gpu, .sim = &blending});
    run_open(&still, fountain, &(run_setup){.create = create_on_gpu, .sim = &blending});
    run_seek(&run, 0.09);
    run_seek(&still, 0.09);

    uint64_t downloads = gpu->downloads;
    mote_gl_readback *readback = request(&run, &desc);
    for (int i = 0; i < LAG; i++) {
        assert_int_equal(mote_gl_readback_poll(readback, NULL), MOTE_GL_PENDING);
        require(!mote_gl_readback_points(readback, "s") && run.recorder.warnings == 0);
        run_frames(&run, 1);
    }
    assert_int_equal(mote_gl_readback_poll(readback, NULL), MOTE_GL_READY);
    assert_int_equal(gpu->downloads, downloads);
    assert_contains(run.recorder.last_warning.message, "is full");

    const mote_points *got = mote_gl_readback_points(readback, "s");
    const mote_points *expected = run_points(&still);
    size_t bytes = expected->count * sizeof(float);
    require(got->count == expected->count && got->count > 100);
    require(got->births == expected->births && got->dropped == expected->dropped);
    require(got->event_count == expected->event_count && got->event_count > 10);
    assert_memory_equal(got->id, expected->id, bytes);
    assert_memory_equal(got->y, expected->y, bytes);
    assert_memory_equal(mote_gl_readback_column(readback, "s", "vel.y"),
                        run_floats(&still, "vel.y"), bytes);
    assert_null(mote_gl_readback_column(readback, "s", "vel.x"));
    for (int i = 0; i < got->event_count; i++)
        assert_int_equal(got->events[i].id, expected->events[i].id);

    mote_gl_readback_destroy(readback);
    mote_gl_readback_destroy(request(&run, &desc));
    require(run_count(&run) < expected->count && run.recorder.warnings == 1);
    run_close(&still);
    run_close(&run);
    lag_end();
}

TEST(counts_alone_tell_when_a_sim_is_over) {
    running run;
    mote_gl_readback *readbacks[3];
    run_open(&run, fountain, &on_gpu);
    for (int i = 0; i < COUNT_OF(readbacks); i++) {
        readbacks[i] = request(&run, NULL);
        run_steps(&run, 7);
    }

    for (int i = COUNT_OF(readbacks); i-- > 0;) {
        assert_int_equal(poll_to_the_end(readbacks[i], NULL), MOTE_GL_READY);
        const mote_points *points = mote_gl_readback_points(readbacks[i], NULL);
        assert_int_equal(points->count > 0, i == 1);
        assert_int_equal(mote_gl_readback_is_over(readbacks[i]), i == 2);
        require(!points->x && !points->events && points->event_count == 0);
        mote_gl_readback_destroy(readbacks[i]);
    }
    assert_int_equal(run.recorder.warnings, 1);
    run_close(&run);
}

TEST(a_read_back_keeps_an_edit_open) {
    running run;
    run_open(&run, fountain, &on_gpu);
    run_steps(&run, 1);
    mote_gl_readback_desc desc = mote_gl_readback_defaults();
    desc.points = true;

    float *x = mote_sim_edit_column(run.sim, "s", "P.x", NULL);
    x[0] = 50;
    mote_gl_readback *readback = request(&run, &desc);
    x[0] = 70;
    assert_int_equal(poll_to_the_end(readback, NULL), MOTE_GL_READY);
    assert_near(mote_gl_readback_points(readback, "s")->x[0], 50, 0);
    assert_near(run_floats(&run, "P.x")[0], 70, 0);
    mote_gl_readback_destroy(readback);
    run_close(&run);
}

TEST(a_read_back_reports_mistakes_and_endless_loops) {
    sim_pair pair;
    mote_error failure;
    pair_open(&pair,
              "mote: 1\nmax_iterations: 99\nsystems:\n  - name: s\n    emit: [point: {rate: 60, "
              "life: 1}]\n"
              "    update: [kernel: {code: 'void main() { while (P.x < 1.0) P.y += 1.0; }'}]\n",
              NULL);
    mote_sim *sim = pair.gpu.sim;
    mote_gl_readback_desc desc = mote_gl_readback_defaults();
    REFUSED(mote_gl_sim_request(pair.cpu.sim, NULL, &error), "not a GPU's");
    REFUSED(mote_gl_sim_request(sim, &(mote_gl_readback_desc){0}, &error), "size");
    desc.column_count = 1;
    REFUSED(mote_gl_sim_request(sim, &desc, &error), "NULL");
    desc.columns = (const char *[]){"P.w"};
    REFUSED(mote_gl_sim_request(sim, &desc, &error), "P.w");
    desc.system = "sparks";
    REFUSED(mote_gl_sim_request(sim, &desc, &error), "sparks");
    assert_int_equal(mote_gl_readback_poll(NULL, NULL), MOTE_GL_FAILED);

    run_steps(&pair.gpu, 1);
    mote_gl_readback *readback = request(&pair.gpu, NULL);
    assert_int_equal(poll_to_the_end(readback, &failure), MOTE_GL_FAILED);
    assert_contains(failure.message, "max_iterations");
    require(!mote_gl_readback_points(readback, "s") && !mote_sim_step(sim, NULL));
    mote_gl_readback_destroy(readback);
    pair_close(&pair);
}

static gpu_readback refuse_request(mote_gl *gl, mote_gl_range from) {
    (void)gl;
    return (gpu_readback){.size = from.size};
}

TEST(a_read_back_that_the_device_has_no_room_for_harms_nothing) {
    running run;
    mote_error error;
    run_open(&run, fountain, &on_gpu);
    run_steps(&run, 1);

    const gpu_api *real = gpu->api;
    gpu_api full = *real;
    full.request = refuse_request;
    gpu->api = &full;
    mote_gl_readback *readback = mote_gl_sim_request(run.sim, NULL, &error);
    gpu->api = real;

    require(!readback && error.status == MOTE_ERROR_MEMORY);
    assert_contains(error.message, "out of memory for a read-back");
    assert_int_equal(run_count(&run), 50);
    run_close(&run);
}

// The planet's pull is shared among the moons, which burst out after a while.
static const char counting[] =
    ONE_SYSTEM "    emit: [point: {count: 8, start_time: 0.1, position: [100, 0, 0]}, point: "
               "{name: late, count: 8, start_time: 0.5, position: [100, 0, 0]}]\n"
               "    forces: [nbody: {from: planet, method: direct, constant: '8e4 / "
               "float(max(TDNumElements(), 1u))'}]\n"
               "  - {name: planet, emit: [point: {count: 1, mass: 1}]}\n";

static float pull_in_next_step(running *run) {
    float before = ((const float *)mote_sim_column(run->sim, "s", "vel.x"))[0];
    run_frames(run, 1);
    return 60 * (before - ((const float *)mote_sim_column(run->sim, "s", "vel.x"))[0]);
}

TEST(a_parameter_that_counts_particles_sees_them_a_little_later) {
    static char bytes[1 << 13];
    running run;
    lag_begin(LAG);
    run_open(&run, counting, &on_gpu);
    assert_string_equal(mote_gl_cpu_part(run.effect, 0, 0), "count");
    run_frames(&run, 7);
    assert_near(pull_in_next_step(&run), 1, 0.02);

    run_frames(&run, 8);
    assert_int_equal(run_frames(&run, 16), 0);
    size_t size = mote_sim_save(run.sim, bytes, sizeof bytes, NULL);
    for (int round = 0; round < 2; round++) {
        assert_near(pull_in_next_step(&run), 1, 0.02);
        assert_int_equal(run_frames(&run, 6), 0);
        assert_near(pull_in_next_step(&run), 0.5, 0.02);
        require(mote_sim_restore(run.sim, bytes, size, NULL));
    }
    run_close(&run);
    lag_end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_back_holds_the_sim_as_it_was_at_the_request),
        cmocka_unit_test(counts_alone_tell_when_a_sim_is_over),
        cmocka_unit_test(a_read_back_keeps_an_edit_open),
        cmocka_unit_test(a_read_back_reports_mistakes_and_endless_loops),
        cmocka_unit_test(a_read_back_that_the_device_has_no_room_for_harms_nothing),
        cmocka_unit_test(a_parameter_that_counts_particles_sees_them_a_little_later),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
