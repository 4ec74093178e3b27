// Sims in a host's own context: its state is left as found, and it can draw from the buffers.
#include "twins.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

static const char scene[] =
    ONE_SYSTEM "    emit: [box: {rate: 6000, speed: 1, life: {between: [0.02, 0.1]}}]\n"
               "    forces: [gravity]\n"
               "  - name: heavy\n"
               "    emit: [box: {source: s, event: death, count: 1, life: 0.05}]\n"
               "    forces: [nbody: {method: tree}]\n";

// The shared device's context stands in for a game's.
typedef struct game {
    gpu_scope scope;
    mote_gl *guest;
    running run;
    GLuint buffers[16];
    GLuint program;
} game;

static void open_game(game *own) {
    mote_gl_desc desc = mote_gl_defaults();
    desc.use_current = true;
    run_open(&own->run, scene, NULL);
    require(mote_gpu_enter(gpu, &own->scope, NULL));
    require(own->guest = mote_gl_create(own->run.recorder.context, &desc, NULL));

    own->guest->solves_on_host = true;
    glGenBuffers(COUNT_OF(own->buffers), own->buffers);
    for (int i = 0; i < COUNT_OF(own->buffers); i++) {
        glBindBuffer(GL_ARRAY_BUFFER, own->buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, 1 << 16, NULL, GL_STATIC_DRAW);
    }
}

static void close_game(game *own) {
    glUseProgram(0);
    glDeleteProgram(own->program);
    glDeleteBuffers(COUNT_OF(own->buffers), own->buffers);
    mote_gl_destroy(own->guest);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    mote_gpu_leave(&own->scope);
    run_close(&own->run);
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
    GLint64 program, targets[COUNT_OF(targets)], blocks[8][3];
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
    return found;
}

#define KEEPS(before, call)                                 \
    do {                                                    \
        call;                                               \
        bindings after = read_bindings();                   \
        assert_memory_equal(&after, &before, sizeof after); \
    } while (0)

TEST(the_hosts_state_is_left_as_found) {
    const char *text = "#version 430\nlayout(local_size_x = 1) in; void main() {}";
    game own;
    open_game(&own);
    glUseProgram(own.program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text));
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, own.buffers[14], 256, 512);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, own.buffers[15]);
    for (int i = 0; i < target_count(); i++)
        glBindBuffer(targets[i][0], own.buffers[i]);

    // An error and a query of the host's are pending all the while.
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_TIME_ELAPSED, query);
    glEnable(0);

    mote_sim *sim;
    mote_gl_timing timing = mote_gl_timing_defaults();
    bindings before = read_bindings();
    KEEPS(before, require(sim = mote_gl_sim_create(own.guest, own.run.effect, NULL, NULL)));
    KEEPS(before, require(mote_sim_seek(sim, 0.1, NULL)));
    KEEPS(before, require(mote_sim_points(sim, "heavy")->count > 0));
    KEEPS(before, require(mote_sim_shift_origin(sim, mote_vec3_make(1, 0, 0), NULL)));
    KEEPS(before, require(mote_gl_sim_time_step(sim, &timing, NULL) && timing.seconds > 0));
    KEEPS(before, mote_sim_destroy(sim));

    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    glEndQuery(GL_TIME_ELAPSED);
    glDeleteQueries(1, &query);
    close_game(&own);
}

static void read_range(mote_gl_range range, void *words, int count) {
    require(range.buffer && range.size >= count * sizeof(uint32_t));
    glBindBuffer(GL_ARRAY_BUFFER, range.buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, (GLintptr)range.offset, count * 4, words);
}

TEST(the_host_finds_the_points_in_the_buffers) {
    static float values[1000];
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;

    game own = {0};
    open_game(&own);
    mote_sim *expected = mote_sim_create(own.run.effect, &desc, NULL);
    mote_sim *sim = mote_gl_sim_create(own.guest, own.run.effect, &desc, NULL);
    mote_gl_range speeds = mote_gl_sim_column(sim, "s", "vel.y");
    require(mote_sim_seek(expected, 0.21, NULL) && mote_sim_seek(sim, 0.21, NULL));

    int count = 0;
    const mote_points *points = mote_sim_points(expected, "s");
    read_range(mote_gl_sim_points(sim, "s")->count, &count, 1);
    require(count == points->count && count > 100 && count <= COUNT_OF(values));
    read_range(mote_gl_sim_points(sim, "s")->id, values, count);
    assert_memory_equal(values, points->id, count * sizeof *values);

    read_range(mote_gl_sim_points(sim, "s")->y, values, count);
    for (int i = 0; i < count; i++)
        assert_near(values[i], points->y[i], 1e-5);

    read_range(speeds, values, count);
    for (int i = 0; i < count; i++)
        assert_near(values[i], ((const float *)mote_sim_column(expected, "s", "vel.y"))[i], 1e-5);
    assert_int_equal(mote_gl_sim_column(sim, "s", "none").buffer, 0);

    mote_sim_destroy(sim);
    mote_sim_destroy(expected);
    close_game(&own);
}

TEST(a_context_of_motes_own_gives_the_thread_back) {
    game own = {0};
    open_game(&own);
    mote_gl *apart = mote_gl_create(own.run.recorder.context, NULL, NULL);
    mote_sim *sim = mote_gl_sim_create(apart, own.run.effect, NULL, NULL);
    assert_true(mote_sim_step(sim, NULL));
    assert_ptr_equal(eglGetCurrentContext(), gpu->own_context);

    mote_sim_destroy(sim);
    mote_gl_destroy(apart);
    close_game(&own);
    assert_null(eglGetCurrentContext());
}

TEST(without_a_current_context_the_message_says_so) {
    mote_error error;
    mote_gl_desc desc = mote_gl_defaults();
    desc.use_current = true;
    assert_null(mote_gl_create(gpu_host.context, &desc, &error));
    assert_contains(error.message, "no OpenGL context is current");

    game own = {0};
    open_game(&own);
    mote_sim *sim = mote_gl_sim_create(own.guest, own.run.effect, NULL, NULL);
    require(mote_sim_step(sim, NULL));
    mote_gpu_leave(&own.scope);
    assert_false(mote_sim_step(sim, &error));
    assert_int_equal(mote_sim_points(sim, "s")->count, 0);

    // The failed read is reported once, and no harm is done.
    require(mote_gpu_enter(gpu, &own.scope, NULL));
    assert_false(mote_gl_sim_finish(sim, &error));
    assert_contains(error.message, "no OpenGL context is current");
    assert_int_equal(mote_gl_sim_count(sim, "s", NULL), 100);
    mote_sim_destroy(sim);
    close_game(&own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_state_is_left_as_found),
        cmocka_unit_test(the_host_finds_the_points_in_the_buffers),
        cmocka_unit_test(a_context_of_motes_own_gives_the_thread_back),
        cmocka_unit_test(without_a_current_context_the_message_says_so),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
