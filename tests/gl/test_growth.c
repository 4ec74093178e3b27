// Systems that grow on the device. Each must do just what it would have with ample room.
//
// Every growth compiles shaders, which is slow on llvmpipe. For all the scenes and for drawing, run
// `test_gl_growth all`.
#include "lag.h"
#include "mote/gl_render.h"
#include "mote/snapshot.h"
#include "sim_pair.h"
#include "support/growing.h"

#include <stdlib.h>

#define LITTLE_ROOM 256
#define STEPS 6

static bool tries_all;

static void open_with_room(running *run, const char *scene, int rows, const char *setting) {
    gpu->first_capacity = rows;
    run_open(run, scene, &(run_setup){.create = create_on_gpu, .settings = {setting}});
    gpu->first_capacity = GPU_FIRST_CAPACITY;
}

static size_t room_of(const running *run) {
    return mote_gl_sim_column(run->sim, "s", "P.x").size / sizeof(float);
}

static const mote_points *grower(const running *run) {
    return mote_sim_points(run->sim, "s");
}

TEST(growing_changes_no_result_and_drops_no_birth) {
    for (int scene = 0; scene < COUNT_OF(growing_scenes); scene++) {
        if (!tries_all && scene != GROWS_WITH_ITS_PARENTS)
            continue;

        running run, roomy;
        open_with_room(&run, growing_scenes[scene], LITTLE_ROOM, NULL);
        open_with_room(&roomy, growing_scenes[scene], GPU_FIRST_CAPACITY, NULL);
        size_t room = room_of(&run);
        run_steps(&run, STEPS);
        run_steps(&roomy, STEPS);

        require(room_of(&run) > room && room_of(&roomy) == GPU_FIRST_CAPACITY);
        assert_int_equal(grower(&run)->dropped, 0);
        assert_int_equal(mote_sim_hash(run.sim), mote_sim_hash(roomy.sim));
        run_close(&run);
        run_close(&roomy);
    }
}

TEST(a_derived_capacity_grows_once_the_host_outruns_it) {
    running run;
    open_with_room(&run, DERIVED_CAPACITIES, LITTLE_ROOM, NULL);
    check_raised_rate(&run);
    run_close(&run);
    open_with_room(&run, DERIVED_CAPACITIES, LITTLE_ROOM, NULL);
    check_host_spawns(&run);
    run_close(&run);
}

// Returns how often the frames waited, on a device that is three behind.
static int waits_in_frames(const char *scene, int frames, size_t most_room) {
    sim_pair pair;
    int waits = 0;
    lag_begin(3);
    pair_open(&pair, scene, NULL);
    for (int i = 0; i < frames; i++) {
        waits += pair_count_read_backs(&pair, 1);
        lag_next_frame();
    }

    assert_between((double)room_of(&pair.gpu), GPU_FIRST_CAPACITY, (double)most_room);
    assert_int_equal(grower(&pair.gpu)->dropped, 0);
    pair_check_agreement(&pair, "a steady system", 1e-5);
    pair_close(&pair);
    lag_end();
    return waits;
}

// 1,000 births a step, and about 6,000 alive.
#define STEADY ONE_SYSTEM "    emit: [point: {rate: \"6e4 + time\", life: 0.1}]\n"

TEST(a_steady_system_never_waits_for_its_count) {
    assert_int_equal(waits_in_frames(STEADY, 60, GPU_FIRST_CAPACITY), 0);
}

// Any of its 3,000 parents could die in any step, so its worst case is far more than it ever holds.
static const char steady_children[] =
    ONE_SYSTEM "    emit: [point: {source: p, event: death, count: 2, life: 0.05}]\n"
               "  - {name: p, emit: [point: {rate: \"3e4 + time\", life: 0.1}]}\n";

TEST(a_steady_sub_emitter_never_waits_for_its_count) {
    assert_int_equal(waits_in_frames(steady_children, 40, 9 * GPU_FIRST_CAPACITY), 0);
}

TEST(no_memory_for_the_worst_case_is_no_error) {
    running run, on_cpu;
    lag_begin(3);
    open_with_room(&run, steady_children, GPU_FIRST_CAPACITY, NULL);
    mote_gl_info whole = gpu->info;
    gpu->info.max_buffer_bytes = 1024;
    mote_error error;
    bool has_run = mote_sim_seek(run.sim, 0.25, &error);
    gpu->info = whole;

    require_ok(has_run, error);
    assert_int_equal(grower(&run)->dropped, 0);
    run_open(&on_cpu, steady_children, NULL);
    run_seek(&on_cpu, 0.25);
    require(grower(&run)->count == grower(&on_cpu)->count && grower(&run)->count > 0);
    run_close(&on_cpu);
    assert_int_equal(room_of(&run), GPU_FIRST_CAPACITY);
    run_close(&run);
    lag_end();
}

TEST(a_host_that_runs_far_ahead_waits_rather_than_take_more_room) {
    running run;
    lag_begin(1);
    open_with_room(&run, STEADY, GPU_FIRST_CAPACITY, "s.point.rate=6e3 + time");
    uint64_t before = gpu->downloads;
    run_steps(&run, 200);
    assert_int_equal(gpu->downloads - before, 1);
    assert_int_equal(room_of(&run), GPU_FIRST_CAPACITY);
    run_close(&run);
    lag_end();
}

TEST(events_and_snapshots_outgrow_the_first_room) {
    static const char scene[] =
        ONE_SYSTEM "    emit: [point: {rate: 1.2e6}]\n    events: [birth]\n";
    sim_pair pair;
    running restored;
    mote_error error;
    pair_open(&pair, scene, NULL);
    pair_step(&pair, 1);
    assert_int_equal(run_points(&pair.gpu)->event_count, 20000);
    require(pair_event_difference(&pair) < 1e-6);

    size_t size = mote_sim_snapshot_size(pair.cpu.sim);
    void *bytes = malloc(size);
    require(mote_sim_save(pair.cpu.sim, bytes, size, NULL) == size);
    open_with_room(&restored, scene, GPU_FIRST_CAPACITY, NULL);
    require_ok(mote_sim_restore(restored.sim, bytes, size, &error), error);
    run_steps(&restored, 1);
    pair_step(&pair, 1);
    assert_int_equal(run_points_hash(&restored), run_points_hash(&pair.gpu));

    free(bytes);
    run_close(&restored);
    pair_close(&pair);
}

TEST(a_device_that_is_full_gives_an_error_and_keeps_the_points) {
    running run;
    mote_error error;
    open_with_room(&run, growing_scenes[GROWS_BY_RATE], LITTLE_ROOM, NULL);
    mote_gl_info whole = gpu->info;
    gpu->info.max_buffer_bytes = 1024;
    require(!mote_sim_seek(run.sim, 1, &error));
    gpu->info = whole;

    assert_int_equal(error.status, MOTE_ERROR_MEMORY);
    assert_contains(error.message, on_webgpu() ? "more than the 1 buffer" : "is too long for");
    int count = grower(&run)->count;
    require(count > LITTLE_ROOM / 2 && mote_sim_time(run.sim) < 0.2);

    run_steps(&run, 3);
    require(grower(&run)->count > count + 200);
    for (int i = 0; i < grower(&run)->count; i++)
        assert_int_equal(grower(&run)->id[i], i);
    run_close(&run);
}

TEST(a_renderer_grows_with_its_sim) {
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = desc.height = 48;
    desc.seconds = 0.1f;
    running runs[2];
    mote_gl_renderer *renderers[2];
    const mote_image *images[2];

    for (int i = 0; i < 2; i++) {
        mote_error error;
        open_with_room(&runs[i], growing_scenes[GROWS_BY_TRAIL],
                       i ? GPU_FIRST_CAPACITY : LITTLE_ROOM,
                       "s.draw=[sprites: {blend: alpha}, meshes: {size: 0.05}]");
        require_ok(renderers[i] = mote_gl_renderer_create(gpu, runs[i].sim, &desc, &error), error);
        run_steps(&runs[i], STEPS);
        require_ok(images[i] = mote_gl_render_image(renderers[i], runs[i].sim, NULL, &error),
                   error);
        require(!mote_gl_renderer_describe(renderers[i])->reads_back);
    }

    assert_memory_equal(images[0]->pixels, images[1]->pixels, 48 * 48 * 3);
    for (int i = 0; i < 2; i++) {
        mote_gl_renderer_destroy(renderers[i]);
        run_close(&runs[i]);
    }
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_derived_capacity_grows_once_the_host_outruns_it),
        cmocka_unit_test(growing_changes_no_result_and_drops_no_birth),
        cmocka_unit_test(a_steady_system_never_waits_for_its_count),
        cmocka_unit_test(a_steady_sub_emitter_never_waits_for_its_count),
        cmocka_unit_test(no_memory_for_the_worst_case_is_no_error),
        cmocka_unit_test(a_host_that_runs_far_ahead_waits_rather_than_take_more_room),
        cmocka_unit_test(events_and_snapshots_outgrow_the_first_room),
        cmocka_unit_test(a_device_that_is_full_gives_an_error_and_keeps_the_points),
    };
    const struct CMUnitTest slow_tests[] = {cmocka_unit_test(a_renderer_grows_with_its_sim)};
    tries_all = count > 1 && same_text(arguments[1], "all");

    gpu_open();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (tries_all)
        failures += cmocka_run_group_tests(slow_tests, NULL, NULL);
    return gpu_close(failures);
}
