// Drawing into a host's picture, and against its depth buffer.
#include "draw_canvas.h"

#include "support/scenes.h"

#include <math.h>

#define NEAR 1.0f
#define FAR 20.0f
#define DISTANCE 9.0f // from the camera to the particle

// One particle at the centre of the picture, and so at the wall's corner.
static const char *scene_of(const char *draw, float light, bool is_orthographic,
                            const char *background) {
    return scene_text(ONE_SYSTEM "    emit: [point: {count: 1, color: [%g, %g, %g]}]\n"
                                 "    draw: [%s]\n"
                                 "camera: {position: [0, 0, %g], target: [0, 0, 0], %s}\n"
                                 "render: {exposure: 1, bloom: 0, background: %s}\n",
                      light, light, light, draw, DISTANCE,
                      is_orthographic ? "projection: orthographic, height: 6" : "fov: 40",
                      background);
}

// As a projection matrix would store it.
static float stored_depth(float distance, float near, float far, bool is_orthographic) {
    if (is_orthographic)
        return (distance - near) / (far - near);
    return isinf(far) ? 1 - near / distance : far * (distance - near) / (distance * (far - near));
}

typedef struct depth_case {
    const char *draw;
    float wall;  // its distance
    float shown; // the share of the light that gets past it
    bool is_reversed, is_orthographic;
    float far;
} depth_case;

// What the CPU renderer draws: of the whole light beside the wall, and of a share on it.
static const mote_image *expected_picture(const depth_case *c) {
    static uint8_t pixels[PICTURE_HEIGHT][PICTURE_WIDTH][3];
    static const mote_image image = {PICTURE_WIDTH, PICTURE_HEIGHT, MOTE_PIXEL_RGB8, pixels};
    for (int is_wall = 0; is_wall < 2; is_wall++) {
        draw_fixture fixture;
        draw_fixture_open_on_cpu(&fixture, "scene.yaml",
                                 scene_of(is_wall && c->shown == 0 ? "" : c->draw,
                                          is_wall ? c->shown : 1, c->is_orthographic, "'#000000'"),
                                 false);
        const uint8_t *drawn = mote_render(fixture.on_cpu, fixture.sim, NULL)->pixels;
        for (int y = 0; y < (is_wall ? WALL_BOTTOM : PICTURE_HEIGHT); y++)
            memcpy(pixels[y], drawn + y * sizeof pixels[y],
                   3 * (is_wall ? WALL_RIGHT : PICTURE_WIDTH));
        draw_fixture_close(&fixture);
    }
    return &image;
}

static void check_depth_case(const depth_case *c, double max_error) {
    draw_fixture fixture;
    mote_error error;
    draw_fixture_open(&fixture, "scene.yaml", scene_of(c->draw, 1, c->is_orthographic, "'#000000'"),
                      false);

    float wall = stored_depth(c->wall, NEAR, c->far, c->is_orthographic);
    mote_gl_target target = canvas_open((canvas_desc){
        c->is_reversed, c->is_reversed ? 1 - wall : wall, .nothing = c->is_reversed ? 0.0f : 1.0f});
    target.distance_at_0 = c->is_reversed ? c->far : NEAR;
    target.distance_at_1 = c->is_reversed ? NEAR : c->far;
    require_ok(mote_gl_render_to(fixture.on_gl, fixture.sim, NULL, &target, &error), error);
    draw_fixture_close(&fixture);

    image_difference difference = compare_pictures(expected_picture(c), canvas_close(target));
    print_message("%s, wall at %g: error %.4f\n", c->draw, c->wall, difference.error);
    assert_between(difference.error, 0, max_error);
}

// Half of a sprite's size behind the wall, none of it is left.
TEST(the_hosts_scene_hides_particles_and_they_fade_into_it) {
    const char *dot = "sprites: {size: 0.4}", *card = "sprites: {size: 3, shape: disc}";
    const depth_case cases[] = {
        {dot, 5, 0, .far = FAR},
        {dot, DISTANCE - 0.1f, 0.5f, .is_reversed = true, .far = INFINITY},
        {card, DISTANCE + 0.1f, 1, .far = FAR},
        {card, DISTANCE - 0.75f, 0.5f, .far = FAR},
        {card, DISTANCE - 1.125f, 0.25f, .is_orthographic = true, .far = FAR},
        {card, 2, 0, .is_reversed = true, .far = 4}, // the far plane hides nothing
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        check_depth_case(&cases[i], 0.01);
}

// A large dot is drawn at a lower resolution, which softens the wall's edge.
TEST(a_wall_hides_a_part_of_a_large_dot_or_of_a_mesh) {
    check_depth_case(&(depth_case){"sprites: {size: 1.5}", 5, 0, .far = FAR}, 0.08);
    check_depth_case(&(depth_case){"meshes: {size: 3}", 7, 0, .far = FAR}, 0.01);
    check_depth_case(&(depth_case){"meshes: {size: 3}", 11, 1, .far = FAR}, 0.01);
}

TEST(a_target_may_be_multisampled) {
    const depth_case half = {"sprites: {size: 3, shape: disc}", DISTANCE - 0.75f, 0.5f, .far = FAR};
    draw_fixture fixture;
    mote_error error;
    draw_fixture_open(&fixture, "scene.yaml", scene_of(half.draw, 1, false, "'#000000'"), false);
    mote_gl_target target = canvas_open((canvas_desc){
        .wall = stored_depth(half.wall, NEAR, FAR, false), .nothing = 1, .samples = 4});
    target.distance_at_0 = NEAR;
    target.distance_at_1 = FAR;
    require_ok(mote_gl_render_to(fixture.on_gl, fixture.sim, NULL, &target, &error), error);
    draw_fixture_close(&fixture);

    int on_wall = 3 * ((WALL_BOTTOM - 5) * PICTURE_WIDTH + WALL_RIGHT - 5);
    int expected = ((const uint8_t *)expected_picture(&half)->pixels)[on_wall];
    assert_between(expected, 100, 200);
    assert_near(((const uint8_t *)canvas_close(target)->pixels)[on_wall], expected, 1);
}

// A black card of opacity 0.6 leaves 0.4 of the host's sRGB values, whatever the target's format.
TEST(a_transparent_picture_lies_over_the_hosts) {
    draw_fixture fixture;
    mote_error error;
    draw_fixture_open(
        &fixture, "scene.yaml",
        scene_of("sprites: {size: 2, shape: square, blend: alpha, color: '#00000099'}", 1, false,
                 "transparent"),
        false);

    for (int is_srgb = 0; is_srgb < 2; is_srgb++) {
        mote_gl_target target = canvas_open((canvas_desc){.is_srgb = is_srgb});
        mote_gl_target plain = target;
        plain.webgpu_depths = NULL;
        require_ok(mote_gl_render_to(fixture.on_gl, fixture.sim, NULL, &plain, &error), error);

        const uint8_t *pixels = canvas_close(target)->pixels;
        const uint8_t *middle = pixels + 3 * (WALL_BOTTOM * PICTURE_WIDTH + WALL_RIGHT);
        assert_memory_equal(pixels, ((const uint8_t[]){255, 102, 0}), 3);
        assert_near(middle[0], 102, 1);
        assert_near(middle[1], 41, 5);
    }
    draw_fixture_close(&fixture);
}

// The wall is 10 m from the camera, and covers the upper left of the picture.
TEST(a_gpu_sim_collides_with_the_depths_that_it_is_drawn_against) {
    draw_fixture fixture;
    mote_error error;
    draw_fixture_open(&fixture, "scene.yaml",
                      ONE_SYSTEM "    emit: [box: {count: 200, start_time: 1, size: [4, 4, 0]}]\n"
                                 "    forces: [gravity: {acceleration: [0, 0, -10]}]\n"
                                 "    update: [collide_depth: {bounce: 0}]\n"
                                 "    draw: [sprites: {size: 0.1}]\n"
                                 "camera: {position: [0, 0, 9], target: [0, 0, 0], fov: 40}\n"
                                 "render: {exposure: 1}\n",
                      true);
    mote_gl_target target =
        canvas_open((canvas_desc){false, stored_depth(10, NEAR, FAR, false), .nothing = 1});
    target.distance_at_0 = NEAR;
    target.distance_at_1 = FAR;
    require_ok(mote_gl_render_to(fixture.on_gl, fixture.sim, NULL, &target, &error) &&
                   mote_sim_seek(fixture.sim, 2, &error),
               error);

    const mote_points *points = mote_sim_points(fixture.sim, NULL);
    int stopped = 0;
    for (int row = 0; row < points->count; row++) {
        bool is_on_wall = points->x[row] < 0 && points->y[row] > 0;
        if (fabsf(points->x[row]) > 0.1f && fabsf(points->y[row]) > 0.1f)
            assert_near(points->z[row], is_on_wall ? -1 : -5.083, 0.01);
        stopped += is_on_wall;
    }
    assert_between(stopped, 30, 70);
    draw_fixture_close(&fixture);
    canvas_close(target);
}

static void check_refused(const draw_fixture *fixture, mote_gl_target target, const char *why) {
    mote_error error;
    require(!mote_gl_render_to(fixture->on_gl, fixture->sim, NULL, &target, &error));
    assert_int_equal(error.status, MOTE_ERROR_ARGUMENT);
    assert_contains(error.message, why);
}

TEST(a_wrong_target_is_an_error_and_harms_nothing) {
    draw_fixture fixture;
    draw_fixture_open(&fixture, "scene.yaml", scene_of("sprites", 1, false, "'#000000'"), false);
    mote_gl_target target = canvas_open((canvas_desc){0}), wrong = target;
    wrong.distance_at_0 = wrong.distance_at_1 = 2;
    check_refused(&fixture, wrong, "must differ");
    wrong.distance_at_0 = 0;
    check_refused(&fixture, wrong, "above 0");
    wrong.distance_at_0 = NAN;
    check_refused(&fixture, wrong, "above 0");

    wrong.distance_at_0 = 1;
    if (on_webgpu()) {
        check_refused(&fixture, mote_gl_target_defaults(), "needs a `webgpu_texture`");
        wrong.webgpu_depths = target.webgpu_texture;
        check_refused(&fixture, wrong, "`webgpu_depths` must be a 2D texture of depths");
        require(mote_gl_renderer_resize(fixture.on_gl, CANVAS_WIDTH + 1, 9, NULL));
        check_refused(&fixture, wrong, "the picture is 257 x 9");
    } else {
        wrong.webgpu_texture = &wrong;
        check_refused(&fixture, wrong, "WebGPU texture");
    }

    require(mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, NULL));
    canvas_close(target);
    draw_fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_scene_hides_particles_and_they_fade_into_it),
        cmocka_unit_test(a_wall_hides_a_part_of_a_large_dot_or_of_a_mesh),
        cmocka_unit_test(a_target_may_be_multisampled),
        cmocka_unit_test(a_transparent_picture_lies_over_the_hosts),
        cmocka_unit_test(a_gpu_sim_collides_with_the_depths_that_it_is_drawn_against),
        cmocka_unit_test(a_wrong_target_is_an_error_and_harms_nothing),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
