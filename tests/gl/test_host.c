// What a host may rely on, on any device: it can spawn, edit, save and restore, a sim takes no RAM
// for its particles, and its mistakes and its device's limits give errors.
#include "host_scenes.h"
#include "sim_pair.h"

#include "backend/gpu/executor.h"
#include "mote/snapshot.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool tries_all;

static const char scene[] = TWO_SYSTEMS;
static const run_setup on_gpu = {.create = create_on_gpu};

#define CROWD                                                                               \
    ONE_SYSTEM                                                                              \
    "    emit: [point: {count: 99, position: ['float(id % 11u)', 'float(id / 11u)', 0]}]\n" \
    "    crowd: {map: {size: [12, 10]}, goals: [position: [5, 5]],\n"                       \
    "            contacts: true, congestion: 8}\n"

#define CLOTH                                                                           \
    "  - name: heavy\n"                                                                 \
    "    emit: [cloth: {columns: 9, rows: 9, across: [1, 0, 0], down: [0, -1, 0.1]}]\n" \
    "    init: [kernel: {code: 'void main() { P.x += 0.02 * random(); }'}]\n"

static const char every_solver[] =
    CROWD CLOTH "    forces:\n"
                "      - nbody: {method: tree, theta: 0, constant: 0.01}\n"
                "      - flock\n"
                "      - fluid: {spacing: 0.125, sound_speed: 1}\n"
                "      - grains: {radius: 0.07, max_speed: 0.3}\n"
                "    update: [constraints: {rate: 200}, neighbours: {radius: 0.15}]\n";

// WebGPU's shaders are slow to compile, so there the tests try only the solvers that keep state.
static const char *solvers(void) {
    return tries_all || !on_webgpu() ? every_solver
                                     : CROWD CLOTH
               "    forces: [grains: {radius: 0.07, max_speed: 0.3}]\n"
               "    update: [constraints: {rate: 200}]\n";
}

TEST(a_step_neither_reads_back_nor_allocates) {
    sim_pair pair;
    pair_open(&pair, solvers(), NULL);
    run_steps(&pair.gpu, 1);

    long allocations = gpu_host.allocations + pair.gpu.recorder.allocations;
    run_steps(&pair.cpu, 1);
    pair_step_on_device(&pair, 1);
    assert_int_equal(gpu_host.allocations + pair.gpu.recorder.allocations, allocations);
    assert_between(pair_share_beyond(&pair, 1e-3), 0, 0.01);
    pair_close(&pair);
}

static size_t largest_bank(const running *run) {
    const gpu_heap *heap = &mote_gpu_sim_of(run->sim, NULL)->heap;
    return 4 * heap->words[heap->bank_count - 1];
}

// To try every solver, whose shaders must all be compiled again: test_gl_host all
TEST(a_sim_is_split_over_buffers) {
    const char *text = tries_all ? every_solver : scene;
    size_t most = gpu->info.max_buffer_bytes;
    running whole, split;
    gpu->solves_on_host = !tries_all;
    run_open(&whole, text, &on_gpu);
    gpu->info.max_buffer_bytes = largest_bank(&whole) * 6 / 10;
    run_open(&split, text, &on_gpu);
    gpu->info.max_buffer_bytes = most;
    gpu->solves_on_host = false;

    run_steps(&whole, 6);
    run_steps(&split, 6);
    assert_int_equal(mote_gpu_sim_of(split.sim, NULL)->heap.bank_count,
                     mote_gpu_sim_of(whole.sim, NULL)->heap.bank_count + 1);
    require(mote_sim_points(split.sim, "heavy")->count > 0);
    assert_int_equal(mote_sim_hash(split.sim), mote_sim_hash(whole.sim));
    run_close(&split);
    run_close(&whole);
}

// In each, a column fits a buffer of 16 KB and something of the solver's does not.
TEST(a_solver_that_does_not_fit_is_refused_by_its_systems_name) {
    static const char *const keys[] = {"forces: [grains: {radius: 0.1}]",
                                       "update: [constraints]",
                                       "crowd: {map: {size: [64, 64]}}",
                                       "forces: [fluid: {spacing: 0.1}]",
                                       "forces: [flock]",
                                       "forces: [nbody: {method: tree}]"};
    size_t most = gpu->info.max_buffer_bytes;
    for (int i = 0; i < COUNT_OF(keys); i++) {
        running run;
        mote_error error;
        run_open(
            &run,
            scene_text(ONE_SYSTEM
                       "    emit: [cloth: {columns: 60, rows: 60, position: [9, 9, 0]}]\n    %s\n",
                       keys[i]),
            NULL);
        gpu->info.max_buffer_bytes = 16 << 10;
        mote_sim *sim = create_on_gpu(run.effect, NULL, &error);
        gpu->info.max_buffer_bytes = most;

        assert_null(sim);
        assert_int_equal(error.status, MOTE_ERROR_LIMIT);
        assert_int_equal(error.line, 3);
        assert_contains(error.message,
                        "\"s\", with room for 3600 points, cannot run on this device");
        run_close(&run);
    }
}

TEST(edits_go_by_way_of_the_host) {
    mote_error error;
    sim_pair pair;
    pair_open(&pair, scene, NULL);
    pair_step(&pair, 6);

    mote_sim *sims[] = {pair.cpu.sim, pair.gpu.sim};
    for (int i = 0; i < COUNT_OF(sims); i++) {
        float *speeds = mote_sim_edit_column(sims[i], "s", "vel.x", &error);
        require_ok(speeds, error);
        for (int row = 0; row < mote_sim_points(sims[i], "s")->count; row++)
            speeds[row] = 50;
    }
    pair_step(&pair, 1);
    assert_between(column_moments(pair.gpu.sim, "s", "vel.x").mean, 25, 50);
    assert_between(pair_difference(&pair), 0, 1e-4);
    pair_close(&pair);
}

// Spawns

#define MANY 9000 // more than are uploaded at once

static void spawn_in_both(sim_pair *pair, int count, const mote_spawn_column *columns, int given) {
    mote_error error;
    uint64_t downloads = gpu->downloads;
    require_ok(mote_sim_spawn(pair->cpu.sim, "s", count, columns, given, &error), error);
    require_ok(mote_sim_spawn(pair->gpu.sim, "s", count, columns, given, &error), error);
    assert_int_equal(gpu->downloads, downloads);
}

TEST(the_host_spawns_with_its_own_values_and_nothing_is_read_back) {
    static float points[MANY][2];
    for (int i = 0; i < MANY; i++) {
        points[i][0] = (float)i;
        points[i][1] = (float)(i % 7 - 3);
    }
    const mote_spawn_column columns[] = {{"P.x", &points[0][0], sizeof *points},
                                         {"vel.y", &points[0][1], sizeof *points},
                                         {"pscale", &(float){3}, 0}};
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    capacity: 9100\n"
                         "    emit: [point: {rate: 600, speed: 1, pscale: 1, life: 1}]\n"
                         "    update: [size_over_life: {curve: [2, 0]}]\n"
                         "    events: [birth]\n",
              NULL);

    assert_int_equal(pair_count_read_backs(&pair, 2), 0);
    spawn_in_both(&pair, 5, NULL, 0);
    spawn_in_both(&pair, MANY, columns, COUNT_OF(columns));
    assert_int_equal(run_count(&pair.gpu), 25 + MANY);
    assert_near(run_floats(&pair.gpu, "P.x")[24 + MANY], MANY - 1, 0);
    assert_near(run_floats(&pair.gpu, "pscale")[24 + MANY], 6, 1e-3);
    assert_between(pair_difference(&pair), 0, 1e-5);
    assert_between(pair_event_difference(&pair), 0, 1e-5);

    spawn_in_both(&pair, 100, columns, COUNT_OF(columns));
    assert_int_equal(run_points(&pair.gpu)->dropped, 25);
    pair_step(&pair, 2);
    assert_between(pair_difference(&pair), 0, 1e-5);
    pair_close(&pair);
}

TEST(an_agent_that_the_host_spawns_off_the_map_is_moved_onto_it) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    capacity: 9\n    emit: [point: {count: 0, position: [1, 1, 0]}]\n"
                         "    crowd: {map: {size: [12, 10]}}\n",
              NULL);
    spawn_in_both(&pair, 1, &(mote_spawn_column){"P.x", &(float){20}, 0}, 1);
    assert_int_equal(run_points(&pair.gpu)->relocated, 1);
    assert_between(run_floats(&pair.gpu, "P.x")[0], 11, 12);
    assert_between(pair_difference(&pair), 0, 1e-5);
    pair_close(&pair);
}

// Snapshots

typedef struct saved {
    void *bytes;
    size_t size;
} saved;

static saved save(const running *run) {
    mote_error error;
    saved result = {.size = mote_sim_snapshot_size(run->sim)};
    require(result.size <= mote_sim_snapshot_limit(run->sim));
    result.bytes = malloc(result.size);
    require_ok(mote_sim_save(run->sim, result.bytes, result.size, &error) == result.size, error);
    return result;
}

static void restore(const running *run, saved from) {
    mote_error error;
    require_ok(mote_sim_restore(run->sim, from.bytes, from.size, &error), error);
    check_device();
}

static void check_rollback(const char *text, int steps_before, int steps_after) {
    running runs[2];
    run_open(&runs[0], text, &on_gpu);
    run_open(&runs[1], text, &on_gpu);
    run_steps(&runs[0], steps_before);
    saved state = save(&runs[0]);
    run_steps(&runs[0], steps_after);
    uint64_t expected = mote_sim_hash(runs[0].sim);

    for (int i = 0; i < COUNT_OF(runs); i++) {
        restore(&runs[i], state);
        run_steps(&runs[i], steps_after);
        assert_int_equal(mote_sim_hash(runs[i].sim), expected);
        run_close(&runs[i]);
    }
    free(state.bytes);
}

// When the second is saved, it has one sample of its density in use, and another under way.
TEST(a_restored_sim_goes_on_bit_for_bit) {
    check_rollback(solvers(), 2, 2);
    check_rollback(CROWD, 27, 6);
}

// The sim that restores has never stepped, so all that it knows comes from the snapshot.
TEST(a_snapshot_crosses_between_the_cpu_and_the_device) {
    for (int from_gpu = 0; from_gpu < 2; from_gpu++) {
        sim_pair pair;
        pair_open(&pair, solvers(), NULL);
        running *from = from_gpu ? &pair.gpu : &pair.cpu;
        run_steps(from, 4);
        saved state = save(from);
        restore(from_gpu ? &pair.cpu : &pair.gpu, state);
        assert_int_equal(mote_sim_hash(pair.gpu.sim), mote_sim_hash(pair.cpu.sim));

        pair_step(&pair, 1);
        assert_between(pair_share_beyond(&pair, 1e-3), 0, 0.01);
        free(state.bytes);
        pair_close(&pair);
    }
}

// `test_gl_host all` tries every fixture.
TEST(a_version_1_snapshot_opens_on_the_device) {
    static const char *const folders[] = {"v1_cloth", "v1", "v1_files", "v1_looks"};
    for (int i = 0; i < (tries_all ? COUNT_OF(folders) : 1); i++) {
        char path[1024];
        sim_pair pair;
        mote_error error;
        snprintf(path, sizeof path, PROJECT_ROOT "/tests/snapshot/%s/scene.yaml", folders[i]);
        pair_open(&pair, NULL, &(run_setup){.path = path});

        snprintf(path, sizeof path, PROJECT_ROOT "/tests/snapshot/%s/state.snap", folders[i]);
        require_ok(mote_sim_restore_file(pair.cpu.sim, path, &error) &&
                       mote_sim_restore_file(pair.gpu.sim, path, &error),
                   error);
        require(mote_sim_time(pair.gpu.sim) > 0);
        assert_int_equal(mote_sim_hash(pair.gpu.sim), mote_sim_hash(pair.cpu.sim));
        pair_step(&pair, 1);
        assert_between(pair_share_beyond(&pair, 1e-3), 0, 0.01);
        pair_close(&pair);
    }
}

// Memory

static size_t largest_block, refused_from;

static void *allocate_up_to_limit(void *user, size_t bytes) {
    (void)user;
    largest_block = MAX(largest_block, bytes);
    return bytes < refused_from ? malloc(bytes) : NULL;
}

static void release(void *user, void *block) {
    (void)user;
    free(block);
}

// Its columns, its queue and its events, and its solver's arrays would each take over 1 MB.
TEST(particles_take_no_memory_on_the_host_until_it_asks_for_them) {
    static const char text[] = ONE_SYSTEM
        "    capacity: 300000\n    max_events: 30000\n"
        "    emit: [box: {count: 99, life: 9}, point: {source: s, event: death, count: 1}]\n"
        "    forces: [nbody: {method: direct, constant: 0.001}]\n"
        "    events: [birth]\n";
    mote_error failure;
    mote_context_desc desc = mote_context_defaults();
    desc.allocate = allocate_up_to_limit;
    desc.release = release;
    refused_from = SIZE_MAX;
    mote_context *context = mote_context_create(&desc, NULL);
    mote_scene_desc file = mote_scene_defaults();
    file.text = text;
    mote_effect *effect = mote_effect_load(context, "scene.yaml", &file, &failure);
    require_ok(effect, failure);

    largest_block = 0;
    mote_sim *sim = create_on_gpu(effect, NULL, &failure);
    require_ok(sim, failure);
    require(mote_sim_teleport(sim, (mote_vec3){1, 0, 0}, mote_quat_identity(), NULL));
    require(mote_sim_step(sim, NULL) && mote_sim_spawn(sim, "s", 1, NULL, 0, NULL));
    assert_int_equal(mote_gl_sim_count(sim, "s", NULL), 100);
    assert_between((double)largest_block, 1, 1 << 20);

    refused_from = 1 << 20;
    REFUSED(mote_sim_edit_column(sim, "s", "P.x", &error), "out of memory for the 300000 points");
    REFUSED(mote_sim_save(sim, &desc, 1, &error), "out of memory");
    assert_int_equal(mote_sim_points(sim, "s")->count, 0);
    REFUSED(mote_gl_sim_finish(sim, &error), "out of memory");

    refused_from = SIZE_MAX;
    assert_int_equal(mote_sim_points(sim, "s")->count, 100);
    assert_near(column_moments(sim, "s", "P.x").mean, 1, 0.2);
    mote_sim_destroy(sim);
    mote_effect_destroy(effect);
    mote_context_destroy(context);
}

TEST(mistakes_are_errors) {
    sim_pair pair;
    pair_open(&pair, scene, NULL);
    mote_sim *on_cpu = pair.cpu.sim;
    mote_sim *sim = pair.gpu.sim;
    mote_gl_timing timing = mote_gl_timing_defaults();
    mote_sim_desc non_finite = mote_sim_defaults();
    non_finite.position.x = NAN;

    REFUSED(mote_gl_create(NULL, NULL, &error), "NULL");
    REFUSED(mote_gl_create(gpu_host.context, &(mote_gl_desc){0}, &error), "size");
    REFUSED(mote_gl_sim_create(NULL, pair.gpu.effect, NULL, &error), "NULL");
    REFUSED(mote_gl_sim_create(gpu, NULL, NULL, &error), "NULL");
    REFUSED(mote_gl_sim_create(gpu, pair.gpu.effect, &non_finite, &error), "finite");
    REFUSED(mote_gl_sim_finish(NULL, &error), "NULL");
    REFUSED(mote_gl_sim_finish(on_cpu, &error), "not a GPU's");
    REFUSED(mote_gl_sim_count(on_cpu, "s", &error) + 1, "not a GPU's");
    REFUSED(mote_gl_sim_count(sim, "heavi", &error) + 1, "heavi");
    REFUSED(mote_gl_sim_count(sim, NULL, &error) + 1, "system");
    REFUSED(mote_gl_sim_measure_step(on_cpu, &timing, &error), "not a GPU's");
    REFUSED(mote_gl_sim_measure_step(sim, NULL, &error), "NULL");
    REFUSED(mote_gl_sim_measure_step(sim, &(mote_gl_timing){0}, &error), "size");
    REFUSED(mote_sim_advance(sim, NAN, &error), "");

    mote_gl_destroy(NULL);
    require(!mote_gl_describe(NULL) && !mote_gl_sim_points(NULL, "s") &&
            !mote_gl_sim_points(on_cpu, "s") && !mote_gl_sim_points(sim, "none"));
    require(!mote_gl_sim_column(NULL, "s", "id").buffer &&
            !mote_gl_sim_column(on_cpu, "s", "id").buffer &&
            !mote_gl_sim_column(sim, "s", NULL).buffer);
    require(!mote_gl_cpu_part(NULL, 0, 0) && !mote_gl_cpu_part(pair.gpu.effect, -1, 0) &&
            !mote_gl_cpu_part(pair.gpu.effect, 2, 0) && !mote_gl_cpu_part(pair.gpu.effect, 0, -1));
    assert_near(mote_sim_time(sim), 0, 0);
    pair_close(&pair);
}

static bool use_every_way(mote_sim *sim, mote_error *error) {
    mote_gl_timing timing = mote_gl_timing_defaults();
    mote_gl_readback_desc desc = mote_gl_readback_defaults();
    desc.points = true;
    mote_gl_readback *readback = mote_gl_sim_request(sim, &desc, error);
    mote_gl_readback_destroy(readback);
    return readback && mote_sim_spawn(sim, "s", 1, NULL, 0, error) &&
           mote_sim_edit_column(sim, "s", "P.x", error) &&
           mote_gl_sim_measure_step(sim, &timing, error);
}

// Returns the number of failures injected.
static int refuse_each_allocation(mote_gl *gl, running *run) {
    host *recorder = &run->recorder;
    int refusals = 0;
    for (bool was_refused = true; was_refused; refusals++) {
        mote_error error = {0};
        recorder->refuse_at = recorder->allocations + refusals + 1;
        mote_sim *sim = mote_gl_sim_create(gl, run->effect, NULL, &error);
        bool works = sim && use_every_way(sim, &error);
        was_refused = recorder->allocations >= recorder->refuse_at;
        require_ok(works || (was_refused && error.status == MOTE_ERROR_MEMORY), error);
        mote_sim_destroy(sim);
    }
    recorder->refuse_at = 0;
    return refusals;
}

// A solver asks the host for the same memory on any device, and WebGPU is slow to step them all.
TEST(every_failed_allocation_of_a_sim_is_reported_and_leaks_nothing) {
    const char *const scenes[] = {scene, every_solver};
    for (int i = 0; i < (on_webgpu() ? 1 : COUNT_OF(scenes)); i++) {
        running run;
        run_open(&run, scenes[i], NULL);
        assert_between(refuse_each_allocation(gpu, &run), 20, 1000);
        run_close(&run);
    }
}

// The second round finds its programs compiled, and so asks for less.
TEST(every_failed_allocation_of_a_device_is_reported_and_leaks_nothing) {
    running run;
    mote_error error;
    mote_gl_desc desc = mote_gl_defaults();
    desc.api = gpu->info.api;
    desc.webgpu_device = lent_device;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 1}]\n", NULL);
    run.recorder.refuse_at = run.recorder.allocations + 1;
    require(!mote_gl_create(run.recorder.context, &desc, &error));
    assert_int_equal(error.status, MOTE_ERROR_MEMORY);

    mote_gl *gl = mote_gl_create(run.recorder.context, &desc, &error);
    require_ok(gl, error);
    for (int round = 0; round < 2; round++)
        assert_between(refuse_each_allocation(gl, &run), 10, 1000);
    mote_gl_destroy(gl);
    run_close(&run);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_neither_reads_back_nor_allocates),
        cmocka_unit_test(a_sim_is_split_over_buffers),
        cmocka_unit_test(a_solver_that_does_not_fit_is_refused_by_its_systems_name),
        cmocka_unit_test(edits_go_by_way_of_the_host),
        cmocka_unit_test(the_host_spawns_with_its_own_values_and_nothing_is_read_back),
        cmocka_unit_test(an_agent_that_the_host_spawns_off_the_map_is_moved_onto_it),
        cmocka_unit_test(a_restored_sim_goes_on_bit_for_bit),
        cmocka_unit_test(a_snapshot_crosses_between_the_cpu_and_the_device),
        cmocka_unit_test(a_version_1_snapshot_opens_on_the_device),
        cmocka_unit_test(particles_take_no_memory_on_the_host_until_it_asks_for_them),
        cmocka_unit_test(mistakes_are_errors),
        cmocka_unit_test(every_failed_allocation_of_a_sim_is_reported_and_leaks_nothing),
        cmocka_unit_test(every_failed_allocation_of_a_device_is_reported_and_leaks_nothing),
    };
    tries_all = count > 1 && same_text(arguments[1], "all");
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
