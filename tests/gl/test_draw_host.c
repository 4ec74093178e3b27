// The GPU renderer in a host's OpenGL context: its framebuffer, its state, and its mistakes.
#include "draw_pictures.h"

#include "support/scenes.h"

#include <epoxy/gl.h>

#define ROW (PICTURE_WIDTH * 3)

// clang-format off
static const GLenum watched[] = {
    GL_ACTIVE_TEXTURE, GL_ARRAY_BUFFER_BINDING, GL_BLEND, GL_BLEND_COLOR, GL_BLEND_DST_ALPHA,
    GL_BLEND_DST_RGB, GL_BLEND_EQUATION_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_ALPHA,
    GL_BLEND_SRC_RGB, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE3, GL_COLOR_CLEAR_VALUE,
    GL_COLOR_LOGIC_OP, GL_COLOR_WRITEMASK, GL_COPY_READ_BUFFER_BINDING,
    GL_COPY_WRITE_BUFFER_BINDING, GL_CULL_FACE, GL_CULL_FACE_MODE, GL_CURRENT_PROGRAM,
    GL_DEPTH_CLAMP, GL_DEPTH_CLEAR_VALUE, GL_DEPTH_FUNC, GL_DEPTH_RANGE, GL_DEPTH_TEST,
    GL_DEPTH_WRITEMASK, GL_DISPATCH_INDIRECT_BUFFER_BINDING, GL_DITHER,
    GL_DRAW_FRAMEBUFFER_BINDING, GL_DRAW_INDIRECT_BUFFER_BINDING, GL_ELEMENT_ARRAY_BUFFER_BINDING,
    GL_FRAMEBUFFER_SRGB, GL_FRONT_FACE, GL_MULTISAMPLE, GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH,
    GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_POLYGON_MODE,
    GL_PRIMITIVE_RESTART, GL_PROGRAM_POINT_SIZE, GL_RASTERIZER_DISCARD,
    GL_READ_FRAMEBUFFER_BINDING, GL_SAMPLE_COVERAGE, GL_SCISSOR_BOX, GL_SCISSOR_TEST,
    GL_SHADER_STORAGE_BUFFER_BINDING, GL_STENCIL_TEST, GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,
    GL_UNPACK_SKIP_ROWS, GL_VERTEX_ARRAY_BINDING, GL_VIEWPORT};
// clang-format on

static const GLenum of_units[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY,
                                  GL_TEXTURE_BINDING_2D_MULTISAMPLE, GL_SAMPLER_BINDING};

typedef struct snapshot {
    GLdouble values[COUNT_OF(watched)][4];
    GLint units[16][COUNT_OF(of_units)];
} snapshot;

static GLuint framebuffer;

static void take_snapshot(snapshot *taken) {
    *taken = (snapshot){0};
    for (int i = 0; i < COUNT_OF(watched); i++)
        glGetDoublev(watched[i], taken->values[i]);
    for (int unit = 0; unit < 16; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (int i = 0; i < COUNT_OF(of_units); i++)
            glGetIntegerv(of_units[i], &taken->units[unit][i]);
    }
    glActiveTexture((GLenum)taken->values[0][0]);
}

static void require_state(const snapshot *before) {
    snapshot after;
    take_snapshot(&after);
    for (int i = 0; i < COUNT_OF(watched); i++)
        for (int k = 0; k < 4; k++)
            if (before->values[i][k] != after.values[i][k])
                fail_test(__FILE__, __LINE__, "the state 0x%04x has changed", watched[i]);
    assert_memory_equal(before->units, after.units, sizeof after.units);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

// Larger than the picture, and orange.
static void make_framebuffer(void) {
    GLuint store;
    glGenRenderbuffers(1, &store);
    glBindRenderbuffer(GL_RENDERBUFFER, store);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_SRGB8_ALPHA8, PICTURE_WIDTH + 9, PICTURE_HEIGHT + 9);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, store);
    glClearBufferfv(GL_COLOR, 0, (const float[]){1, 0.4f, 0, 1});
}

static void bind_things(void) {
    static const GLenum targets[] = {GL_ARRAY_BUFFER,         GL_ELEMENT_ARRAY_BUFFER,
                                     GL_PIXEL_PACK_BUFFER,    GL_PIXEL_UNPACK_BUFFER,
                                     GL_DRAW_INDIRECT_BUFFER, GL_COPY_WRITE_BUFFER};
    GLuint array, buffer, sampler, textures[2], other;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    for (int i = 0; i < COUNT_OF(targets); i++)
        glBindBuffer(targets[i], buffer);

    glGenSamplers(1, &sampler);
    glGenTextures(2, textures);
    for (int unit = 0; unit < 6; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, textures[0]);
        glBindTexture(GL_TEXTURE_2D_ARRAY, textures[1]);
        glBindSampler(unit, sampler);
    }
    glGenFramebuffers(1, &other);
    glBindFramebuffer(GL_FRAMEBUFFER, other);
}

// Each of these alone would spoil the picture.
static void make_state_hostile(void) {
    static const GLenum switches[] = {
        GL_BLEND,          GL_CULL_FACE,          GL_DEPTH_TEST,       GL_SCISSOR_TEST,
        GL_STENCIL_TEST,   GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB, GL_PRIMITIVE_RESTART,
        GL_COLOR_LOGIC_OP, GL_SAMPLE_COVERAGE,    GL_CLIP_DISTANCE0,   GL_CLIP_DISTANCE3};
    bind_things();
    for (int i = 0; i < COUNT_OF(switches); i++)
        glEnable(switches[i]);

    glBlendEquation(GL_FUNC_REVERSE_SUBTRACT);
    glBlendFunc(GL_DST_COLOR, GL_SRC_COLOR);
    glBlendColor(0.25f, 0.5f, 0.75f, 1);
    glLogicOp(GL_XOR);
    glSampleCoverage(0.25f, GL_FALSE);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glDepthRange(0.75, 0.25);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glScissor(1, 2, 3, 4);
    glViewport(5, 6, 7, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 3);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
    glPixelStorei(GL_PACK_ROW_LENGTH, 5);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
}

// From the top row down.
static void read_framebuffer(int x, int y, int width, int height, uint8_t *pixels) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glDisable(GL_FRAMEBUFFER_SRGB);
    for (int row = 0; row < height; row++)
        glReadPixels(x, y + height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     pixels + row * width * 3);
}

// A fresh context stands for the host's, and `gpu` works within it.
typedef struct host_context {
    mote_gl *shared, *context;
    gpu_scope scope;
} host_context;

static void enter_host(host_context *host_gl) {
    mote_gl_desc desc = mote_gl_defaults();
    desc.use_current = true;
    *host_gl = (host_context){gpu, .context = mote_gl_create(gpu_host.context, NULL, NULL)};
    require(host_gl->context && mote_gpu_enter(host_gl->context, &host_gl->scope, NULL));
    require(gpu = mote_gl_create(gpu_host.context, &desc, NULL));
    make_framebuffer();
}

static void leave_host(host_context *host_gl) {
    mote_gl_destroy(gpu);
    mote_gpu_leave(&host_gl->scope);
    mote_gl_destroy(host_gl->context);
    gpu = host_gl->shared;
}

static void check_hostile_host(bool is_on_gpu) {
    static uint8_t pixels[PICTURE_HEIGHT * ROW];
    host_context host_gl;
    draw_fixture fixture;
    snapshot before;
    mote_error error;
    enter_host(&host_gl);
    make_state_hostile();
    take_snapshot(&before);

    draw_fixture_open(&fixture, "scene.yaml", mixed_scene(is_on_gpu, "'#000000'"), is_on_gpu);
    require_state(&before);
    require_ok(mote_gl_renderer_resize(fixture.on_gl, 31, 17, &error) &&
                   mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, &error) &&
                   mote_gl_renderer_resize(fixture.on_gl, PICTURE_WIDTH, PICTURE_HEIGHT, &error) &&
                   mote_gl_render(fixture.on_gl, fixture.sim, NULL, framebuffer, &error),
               error);
    require_state(&before);

    const mote_image *expected = mote_render(fixture.on_cpu, fixture.sim, &error);
    assert_between(
        compare_pictures(expected, mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, &error))
            .error,
        0, 0.03);
    require_state(&before);

    read_framebuffer(0, 0, PICTURE_WIDTH, PICTURE_HEIGHT, pixels);
    image_difference difference = compare_pictures(
        expected, &(mote_image){PICTURE_WIDTH, PICTURE_HEIGHT, MOTE_PIXEL_RGB8, pixels});
    assert_between(difference.contrast, 10, 255);
    assert_between(difference.error, 0, 0.03);
    read_framebuffer(PICTURE_WIDTH, PICTURE_HEIGHT, 1, 1, pixels);
    assert_memory_equal(pixels, ((const uint8_t[]){255, 102, 0}), 3);

    take_snapshot(&before);
    draw_fixture_close(&fixture);
    require_state(&before);
    leave_host(&host_gl);
}

TEST(a_hosts_state_changes_nothing_and_is_left_as_found) {
    check_hostile_host(false);
    check_hostile_host(true);
}

TEST(a_transparent_picture_lies_over_the_hosts) {
    host_context host_gl;
    draw_fixture fixture;
    mote_error error;
    enter_host(&host_gl);
    draw_fixture_open(
        &fixture, "scene.yaml",
        ONE_SYSTEM "    emit: [point: {count: 1}]\n"
                   "    draw: [sprites: {size: 2, shape: square, blend: alpha, color: '#000000'}]\n"
                   "camera: {position: [0, 0, 9], target: [0, 0, 0]}\n"
                   "render: {exposure: 1, background: transparent}\n",
        false);
    require_ok(mote_gl_render(fixture.on_gl, fixture.sim, NULL, framebuffer, &error), error);

    uint8_t pixel[3];
    read_framebuffer(PICTURE_WIDTH / 2, PICTURE_HEIGHT / 2, 1, 1, pixel);
    assert_memory_equal(pixel, ((const uint8_t[]){0, 0, 0}), 3);
    read_framebuffer(3, 3, 1, 1, pixel);
    assert_memory_equal(pixel, ((const uint8_t[]){255, 102, 0}), 3);
    draw_fixture_close(&fixture);
    leave_host(&host_gl);
}

TEST(a_missing_framebuffer_is_an_error) {
    draw_fixture fixture;
    mote_error error;
    draw_fixture_open(&fixture, "scene.yaml", ONE_SYSTEM "    emit: [point: {count: 1}]\n", false);
    require(!mote_gl_render(fixture.on_gl, fixture.sim, NULL, 0, &error));
    assert_contains(error.message, "no complete framebuffer 0");
    require(!mote_gl_render(fixture.on_gl, fixture.sim, NULL, 9999, &error));
    assert_contains(error.message, "no complete framebuffer 9999");
    draw_fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hosts_state_changes_nothing_and_is_left_as_found),
        cmocka_unit_test(a_transparent_picture_lies_over_the_hosts),
        cmocka_unit_test(a_missing_framebuffer_is_an_error),
    };
    gpu_open_only(MOTE_GL_OPENGL);
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
