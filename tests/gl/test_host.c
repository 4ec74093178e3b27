// What a host may rely on: its state is left as found, it can draw from the buffers, steps read
// nothing back, and its mistakes and its device's limits give errors.
#include "sim_pair.h"

#include "backend/gpu/executor.h"
#include "device/gl/opengl.h"
#include "mote/snapshot.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <math.h>

static bool tries_all;

static const char scene[] =
    ONE_SYSTEM "    emit: [box: {rate: 6000, speed: 1, life: {between: [0.02, 0.1]}}]\n"
               "    forces: [gravity]\n"
               "  - name: heavy\n"
               "    emit: [box: {source: s, event: death, count: 1, life: 0.05}]\n"
               "    forces: [nbody: {method: tree, theta: 0, constant: 0.001}]\n";

static const char every_solver[] = ONE_SYSTEM
    "    emit: [point: {count: 99, position: ['float(id % 11u)', 'float(id / 11u)', 0]}]\n"
    "    crowd: {map: {size: [12, 10]}, goals: [position: [5, 5]], contacts: true}\n"
    "  - name: heavy\n"
    "    emit: [cloth: {columns: 9, rows: 9, across: [1, 0, 0], down: [0, -1, 0.1]}]\n"
    "    init: [kernel: {code: 'void main() { P.x += 0.02 * random(); }'}]\n"
    "    forces:\n"
    "      - nbody: {method: tree, theta: 0, constant: 0.01}\n"
    "      - flock\n"
    "      - fluid: {spacing: 0.125, sound_speed: 1}\n"
    "      - grains: {radius: 0.07, max_speed: 0.3}\n"
    "    update: [constraints: {rate: 200}, neighbours: {radius: 0.15}]\n";

// The shared device's context stands in for a game's.
typedef struct game {
    gpu_scope scope;
    mote_gl *gl;
    running run;
    GLuint buffers[16];
    GLuint program;
} game;

static void open_game(game *host_game, const char *text) {
    mote_gl_desc desc = mote_gl_defaults();
    desc.use_current = true;
    *host_game = (game){0};
    run_open(&host_game->run, text, NULL);
    require(mote_gpu_enter(gpu, &host_game->scope, NULL));
    require(host_game->gl = mote_gl_create(host_game->run.recorder.context, &desc, NULL));

    glGenBuffers(COUNT_OF(host_game->buffers), host_game->buffers);
    for (int i = 0; i < COUNT_OF(host_game->buffers); i++) {
        glBindBuffer(GL_ARRAY_BUFFER, host_game->buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, 1 << 16, NULL, GL_STATIC_DRAW);
    }
}

static void close_game(game *host_game) {
    glUseProgram(0);
    glDeleteProgram(host_game->program);
    glDeleteBuffers(COUNT_OF(host_game->buffers), host_game->buffers);
    mote_gl_destroy(host_game->gl);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    mote_gpu_leave(&host_game->scope);
    run_close(&host_game->run);
}

static const GLenum targets[][2] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING}, // from OpenGL 4.4
};

static int target_count(void) {
    return COUNT_OF(targets) - (gpu->info.version < 44);
}

typedef struct bindings {
    GLint64 program, targets[COUNT_OF(targets)], blocks[9][3];
} bindings;

static bindings read_bindings(void) {
    bindings found = {0};
    glGetInteger64v(GL_CURRENT_PROGRAM, &found.program);
    for (int i = 0; i < target_count(); i++)
        glGetInteger64v(targets[i][1], &found.targets[i]);

    for (int i = 0; i < 8; i++) {
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_BINDING, i, &found.blocks[i][0]);
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, i, &found.blocks[i][1]);
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, i, &found.blocks[i][2]);
    }
    glGetInteger64i_v(GL_UNIFORM_BUFFER_BINDING, 0, &found.blocks[8][0]);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_START, 0, &found.blocks[8][1]);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, 0, &found.blocks[8][2]);
    return found;
}

#define KEEPS(before, call)                                 \
    do {                                                    \
        call;                                               \
        bindings after = read_bindings();                   \
        assert_memory_equal(&after, &before, sizeof after); \
    } while (0)

static void check_state_is_kept(const char *text_of_scene, bool solves_on_host) {
    const char *text = "#version 430\nlayout(local_size_x = 1) in; void main() {}";
    game host_game;
    open_game(&host_game, text_of_scene);
    host_game.gl->solves_on_host = solves_on_host;
    glUseProgram(host_game.program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text));
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, host_game.buffers[14], 256, 512);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, host_game.buffers[13], 512, 256);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, host_game.buffers[15]);
    for (int i = 0; i < target_count(); i++)
        glBindBuffer(targets[i][0], host_game.buffers[i]);

    // An error and a query of the host's are pending all the while.
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_TIME_ELAPSED, query);
    glEnable(0);

    mote_sim *sim;
    mote_gl_timing timing = mote_gl_timing_defaults();
    bindings before = read_bindings();
    KEEPS(before,
          require(sim = mote_gl_sim_create(host_game.gl, host_game.run.effect, NULL, NULL)));
    KEEPS(before, require(mote_sim_seek(sim, 0.1, NULL)));
    KEEPS(before, require(mote_sim_points(sim, "heavy")->count > 0));
    KEEPS(before, require(mote_sim_edit_column(sim, "heavy", "vel.x", NULL)));
    KEEPS(before, require(mote_gl_sim_measure_step(sim, &timing, NULL) && timing.seconds > 0));
    KEEPS(before, mote_sim_destroy(sim));

    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    glEndQuery(GL_TIME_ELAPSED);
    glDeleteQueries(1, &query);
    close_game(&host_game);
}

TEST(the_hosts_state_is_left_as_found) {
    check_state_is_kept(scene, true);
    check_state_is_kept(every_solver, false);
}

static void read_as_host(mote_gl_range range, void *words, int count) {
    require(range.buffer && range.size >= count * sizeof(uint32_t));
    glBindBuffer(GL_ARRAY_BUFFER, range.buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, (GLintptr)range.offset, count * 4, words);
}

TEST(the_host_finds_the_points_in_the_buffers) {
    static float values[1000];
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;

    game host_game;
    open_game(&host_game, scene);
    mote_sim *expected = mote_sim_create(host_game.run.effect, &desc, NULL);
    mote_sim *sim = mote_gl_sim_create(host_game.gl, host_game.run.effect, &desc, NULL);
    mote_gl_range speeds = mote_gl_sim_column(sim, "s", "vel.y");
    require(mote_sim_seek(expected, 0.21, NULL) && mote_sim_seek(sim, 0.21, NULL));

    int count = 0;
    const mote_points *points = mote_sim_points(expected, "s");
    read_as_host(mote_gl_sim_points(sim, "s")->count, &count, 1);
    require(count == points->count && count > 100 && count <= COUNT_OF(values));
    read_as_host(mote_gl_sim_points(sim, "s")->id, values, count);
    assert_memory_equal(values, points->id, count * sizeof *values);

    read_as_host(mote_gl_sim_points(sim, "s")->y, values, count);
    for (int i = 0; i < count; i++)
        assert_near(values[i], points->y[i], 1e-5);

    read_as_host(speeds, values, count);
    for (int i = 0; i < count; i++)
        assert_near(values[i], ((const float *)mote_sim_column(expected, "s", "vel.y"))[i], 1e-5);
    assert_int_equal(mote_gl_sim_column(sim, "s", "none").buffer, 0);

    mote_sim_destroy(sim);
    mote_sim_destroy(expected);
    close_game(&host_game);
}

TEST(motes_own_context_restores_the_current_one) {
    game host_game;
    open_game(&host_game, scene);
    mote_gl *apart = mote_gl_create(host_game.run.recorder.context, NULL, NULL);
    mote_sim *sim = mote_gl_sim_create(apart, host_game.run.effect, NULL, NULL);
    assert_true(mote_sim_step(sim, NULL));
    assert_ptr_equal(eglGetCurrentContext(), opengl_of(gpu)->own_context);

    mote_sim_destroy(sim);
    mote_gl_destroy(apart);
    close_game(&host_game);
    assert_null(eglGetCurrentContext());
}

TEST(without_a_current_context_the_message_says_so) {
    mote_error error;
    mote_gl_desc desc = mote_gl_defaults();
    desc.use_current = true;
    assert_null(mote_gl_create(gpu_host.context, &desc, &error));
    assert_contains(error.message, "no OpenGL context is current");

    game host_game;
    open_game(&host_game, scene);
    mote_sim *sim = mote_gl_sim_create(host_game.gl, host_game.run.effect, NULL, NULL);
    require(mote_sim_step(sim, NULL));
    mote_gpu_leave(&host_game.scope);
    assert_false(mote_sim_step(sim, &error));
    assert_int_equal(mote_sim_points(sim, "s")->count, 0);

    // The failed read is reported once, and no harm is done.
    require(mote_gpu_enter(gpu, &host_game.scope, NULL));
    assert_false(mote_gl_sim_finish(sim, &error));
    assert_contains(error.message, "no OpenGL context is current");
    assert_int_equal(mote_gl_sim_count(sim, "s", NULL), 100);
    mote_sim_destroy(sim);
    close_game(&host_game);
}

// Every way in which OpenGL hands data back, or waits for the device.
static int waits;

static void count_wait(void) {
    waits++;
}

TEST(a_step_neither_reads_back_nor_allocates) {
    void *calls[] = {&glGetBufferSubData, &glMapBuffer, &glMapBufferRange, &glReadPixels,
                     &glGetTexImage,      &glFinish,    &glClientWaitSync, &glGetQueryObjectui64v};
    void (*const stand_in)(void) = count_wait;
    void (*real[COUNT_OF(calls)])(void);
    sim_pair pair;
    pair_open(&pair, every_solver, NULL);
    for (int i = 0; i < COUNT_OF(calls); i++) {
        memcpy(&real[i], calls[i], sizeof real[i]);
        memcpy(calls[i], &stand_in, sizeof stand_in);
    }

    long allocations = gpu_host.allocations + pair.gpu.recorder.allocations;
    uint32_t word;
    run_steps(&pair.gpu, 2);
    int waits_in_steps = waits;

    gpu_scope scope;
    require(mote_gpu_enter(gpu, &scope, NULL));
    mote_gpu_download(&mote_gpu_sim_of(pair.gpu.sim, NULL)->heap, &word, 0, 1);
    mote_gpu_leave(&scope);
    for (int i = 0; i < COUNT_OF(calls); i++)
        memcpy(calls[i], &real[i], sizeof real[i]);

    assert_int_equal(waits_in_steps, 0);
    assert_int_equal(waits, 1);
    assert_int_equal(gpu_host.allocations + pair.gpu.recorder.allocations, allocations);
    run_steps(&pair.cpu, 2);
    assert_between(pair_share_beyond(&pair, 1e-3), 0, 0.01);
    pair_close(&pair);
}

static size_t bytes_on_device(const running *run) {
    return 4 * mote_gpu_sim_of(run->sim, NULL)->heap.words[0];
}

// To try every solver, whose shaders must all be compiled again: test_gl_host all
TEST(a_sim_is_split_over_buffers) {
    const char *text = tries_all ? every_solver : scene;
    const run_setup setup = {.create = create_on_gpu};
    size_t most = gpu->info.max_buffer_bytes;
    running whole, split;
    gpu->solves_on_host = !tries_all;
    run_open(&whole, text, &setup);
    gpu->info.max_buffer_bytes = bytes_on_device(&whole) * 6 / 10;
    run_open(&split, text, &setup);
    gpu->info.max_buffer_bytes = most;
    gpu->solves_on_host = false;

    run_steps(&whole, 6);
    run_steps(&split, 6);
    assert_int_equal(mote_gpu_sim_of(split.sim, NULL)->heap.bank_count, 2);
    require(mote_sim_points(split.sim, "heavy")->count > 0);
    assert_int_equal(mote_sim_hash(split.sim), mote_sim_hash(whole.sim));
    run_close(&split);
    run_close(&whole);
}

// In each, a column fits a buffer of 16 KB and something of the solver's does not.
TEST(a_solver_that_does_not_fit_is_refused_by_its_systems_name) {
    static const char *const solvers[] = {"forces: [grains: {radius: 0.1}]",
                                          "update: [constraints]",
                                          "crowd: {map: {size: [64, 64]}}",
                                          "forces: [fluid: {spacing: 0.1}]",
                                          "forces: [flock]",
                                          "forces: [nbody: {method: tree}]"};
    size_t most = gpu->info.max_buffer_bytes;
    for (int i = 0; i < COUNT_OF(solvers); i++) {
        running run;
        mote_error error;
        run_open(
            &run,
            scene_text(ONE_SYSTEM
                       "    emit: [cloth: {columns: 60, rows: 60, position: [9, 9, 0]}]\n    %s\n",
                       solvers[i]),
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

TEST(snapshots_and_edits_go_by_way_of_the_host) {
    static char bytes[1 << 17];
    mote_error error;
    sim_pair pair;
    pair_open(&pair, scene, NULL);
    pair_step(&pair, 6);
    size_t size = mote_sim_save(pair.gpu.sim, bytes, sizeof bytes, &error);
    require_ok(size, error);

    run_steps(&pair.gpu, 4);
    uint64_t expected = mote_sim_hash(pair.gpu.sim);
    run_steps(&pair.gpu, 1);
    require_ok(mote_sim_restore(pair.gpu.sim, bytes, size, &error) &&
                   mote_sim_restore(pair.cpu.sim, bytes, size, &error),
               error);
    pair_step(&pair, 4);
    assert_int_equal(mote_sim_hash(pair.gpu.sim), expected);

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
    require(!mote_sim_spawn(pair.gpu.sim, "s", 1, NULL, 0, &error));
    assert_contains(error.message, "GPU");
    pair_close(&pair);

    running run;
    run_open(&run, every_solver, &(run_setup){.create = create_on_gpu});
    assert_int_equal(mote_sim_save(run.sim, bytes, sizeof bytes, &error), 0);
    assert_contains(error.message, "has no snapshots if it uses `crowd`, as \"s\" does");
    run_close(&run);
}

#define REFUSED(call, part)                          \
    do {                                             \
        mote_error error = {0};                      \
        require(!(call) && error.status != MOTE_OK); \
        assert_contains(error.message, part);        \
    } while (0)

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

// The host is that of both the device and the effect. Returns the number of failures injected.
static int refuse_each_allocation(const char *text) {
    game host_game;
    open_game(&host_game, text);
    host *recorder = &host_game.run.recorder;
    mote_gl_timing timing = mote_gl_timing_defaults();
    mote_gl_desc desc = mote_gl_defaults();
    desc.use_current = true;

    mote_error error = {0};
    recorder->refuse_at = recorder->allocations + 1;
    require(!mote_gl_create(recorder->context, &desc, &error) && error.status == MOTE_ERROR_MEMORY);

    // The second sim finds its programs compiled, and so asks for less.
    int refusals = 0;
    for (int round = 0; round < 2; round++)
        for (long passed = 0, was_refused = true; was_refused; passed++, refusals++) {
            error.status = MOTE_OK;
            recorder->refuse_at = recorder->allocations + passed + 1;
            mote_sim *sim = mote_gl_sim_create(host_game.gl, host_game.run.effect, NULL, &error);
            bool works = sim && mote_gl_sim_measure_step(sim, &timing, &error);
            was_refused = recorder->allocations >= recorder->refuse_at;
            require(works || (was_refused && error.status == MOTE_ERROR_MEMORY));
            mote_sim_destroy(sim);
        }

    recorder->refuse_at = 0;
    close_game(&host_game);
    return refusals;
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    assert_between(refuse_each_allocation(scene), 30, 1000);
    assert_between(refuse_each_allocation(every_solver), 30, 1000);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_state_is_left_as_found),
        cmocka_unit_test(the_host_finds_the_points_in_the_buffers),
        cmocka_unit_test(motes_own_context_restores_the_current_one),
        cmocka_unit_test(without_a_current_context_the_message_says_so),
        cmocka_unit_test(a_step_neither_reads_back_nor_allocates),
        cmocka_unit_test(a_sim_is_split_over_buffers),
        cmocka_unit_test(a_solver_that_does_not_fit_is_refused_by_its_systems_name),
        cmocka_unit_test(snapshots_and_edits_go_by_way_of_the_host),
        cmocka_unit_test(mistakes_are_errors),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
    };
    tries_all = count > 1 && same_text(arguments[1], "all");
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
