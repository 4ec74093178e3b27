// What an OpenGL host may rely on: its state is left as found, it can draw from the buffers, and a
// step makes no call that waits.
#include "host_scenes.h"
#include "sim_pair.h"

#include "backend/gpu/executor.h"
#include "device/gl/opengl.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

static const char scene[] = TWO_SYSTEMS;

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

static void check_state_is_kept(bool solves_on_host) {
    const char *text = "#version 430\nlayout(local_size_x = 1) in; void main() {}";
    game host_game;
    open_game(&host_game, scene);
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

    mote_gl_readback *readback;
    KEEPS(before, require(mote_sim_spawn(sim, "s", 1, &(mote_spawn_column){"P.x", &(float){1}, 0},
                                         1, NULL)));
    KEEPS(before, require(readback = mote_gl_sim_request(sim, NULL, NULL)));
    KEEPS(before, require(mote_gl_readback_poll(readback, NULL) != MOTE_GL_FAILED));
    KEEPS(before, mote_gl_readback_destroy(readback));
    KEEPS(before, mote_sim_destroy(sim));

    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    glEndQuery(GL_TIME_ELAPSED);
    glDeleteQueries(1, &query);
    close_game(&host_game);
}

TEST(the_hosts_state_is_left_as_found) {
    check_state_is_kept(true);
    check_state_is_kept(false);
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

static GLenum report_reset(void) {
    return GL_UNKNOWN_CONTEXT_RESET;
}

TEST(a_reset_of_the_gpu_is_an_error_from_the_next_read_back_on) {
    if (gpu->info.version < 45)
        skip();

    game host_game;
    open_game(&host_game, scene);
    mote_sim *sim = mote_gl_sim_create(host_game.gl, host_game.run.effect, NULL, NULL);
    require(mote_sim_step(sim, NULL));

    PFNGLGETGRAPHICSRESETSTATUSPROC real = glGetGraphicsResetStatus;
    glGetGraphicsResetStatus = report_reset;
    int count = mote_sim_points(sim, "s")->count;
    glGetGraphicsResetStatus = real;

    assert_int_equal(count, 0);
    REFUSED(mote_sim_step(sim, &error), "was reset");
    REFUSED(mote_gl_sim_request(sim, NULL, &error), "was reset");
    REFUSED(mote_sim_edit_column(sim, "s", "P.x", &error), "was reset");
    mote_sim_destroy(sim);
    close_game(&host_game);
}

// Every way in which OpenGL hands data back, or waits for the device.
static int waits;

static void count_wait(void) {
    waits++;
}

TEST(a_step_makes_no_call_that_waits) {
    void *calls[] = {&glGetBufferSubData, &glMapBuffer, &glMapBufferRange, &glReadPixels,
                     &glGetTexImage,      &glFinish,    &glClientWaitSync, &glGetQueryObjectui64v};
    void (*const stand_in)(void) = count_wait;
    void (*real[COUNT_OF(calls)])(void);
    sim_pair pair;
    pair_open(&pair, scene, NULL);
    for (int i = 0; i < COUNT_OF(calls); i++) {
        memcpy(&real[i], calls[i], sizeof real[i]);
        memcpy(calls[i], &stand_in, sizeof stand_in);
    }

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
    pair_close(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_state_is_left_as_found),
        cmocka_unit_test(the_host_finds_the_points_in_the_buffers),
        cmocka_unit_test(motes_own_context_restores_the_current_one),
        cmocka_unit_test(without_a_current_context_the_message_says_so),
        cmocka_unit_test(a_reset_of_the_gpu_is_an_error_from_the_next_read_back_on),
        cmocka_unit_test(a_step_makes_no_call_that_waits),
    };
    gpu_open_only(MOTE_GL_OPENGL);
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
