// All render styles together through the public calls, and the errors in asking for them.
#include "support/scenes.h"
#include "support/scratch.h"

#include "mote/drawing.h"
#include "mote/render.h"

#include <math.h>

#define WIDTH 93 // no multiple of a vector or a band
#define HEIGHT 53

#define EVERY_STYLE                                                                               \
    "camera: {position: [0, 1, 3], target: [0, 0, 0], orbit: 30, aperture: 0.05}\n"               \
    "render: {exposure: 1, motion_blur: 0.01, background: %s}\n" ONE_SYSTEM "    capacity: 300\n" \
    "    emit: [sphere: {count: 100, rate: 300, speed: 2, spread: 180, life: {between: [0.1, "    \
    "1]},\n"                                                                                      \
    "                    angle: {between: [0, 360]}, color: {between: [\"#ff8020\", "             \
    "\"#2080ff\"]}}]\n"                                                                           \
    "    draw:\n"                                                                                 \
    "      - sprites: {size: 0.3, shape: star, facing: random}\n"                                 \
    "      - streaks: {width: 0.02}\n"                                                            \
    "      - volume: {size: 0.2, shape: ring}\n"                                                  \
    "      - meshes: {size: 0.1, shape: shard, facing: vel}\n"                                    \
    "  - name: trails\n"                                                                          \
    "    capacity: 5000\n"                                                                        \
    "    emit: [point: {source: s, rate: 100, life: 0.2}]\n"                                      \
    "    draw: [ribbons: {width: 0.02, blend: alpha}]\n"

typedef struct picture {
    mote_pixel_format format;
    uint8_t bytes[WIDTH * HEIGHT * 4];
} picture;

static mote_renderer_desc small_desc(void) {
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = WIDTH;
    desc.height = HEIGHT;
    desc.seconds = 0.2;
    return desc;
}

// The picture after 12 steps. With `resizes`, the renderer first draws other pictures at another
// size.
static picture render_scene(const char *text, const run_setup *setup, bool resizes) {
    running run;
    mote_error error;
    run_open(&run, text, setup);
    mote_renderer_desc desc = small_desc();
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, &error);
    require_ok(renderer, error);

    require_ok(!resizes || mote_renderer_resize(renderer, 130, 20, &error), error);
    for (int i = 0; i < 3; i++) {
        require_ok(!resizes || mote_render(renderer, run.sim, &error), error);
        run_steps(&run, 4);
    }
    require_ok(!resizes || mote_renderer_resize(renderer, WIDTH, HEIGHT, &error), error);

    long allocations = run.recorder.allocations;
    const mote_image *image = mote_render(renderer, run.sim, &error);
    require_ok(image, error);
    assert_int_equal(run.recorder.allocations, allocations);

    picture actual = {image->format, {0}};
    memcpy(actual.bytes, image->pixels,
           (size_t)WIDTH * HEIGHT * (image->format == MOTE_PIXEL_RGB8 ? 3 : 4));
    mote_renderer_destroy(renderer);
    run_close(&run);
    return actual;
}

TEST(a_picture_depends_only_on_the_sim_on_threads) {
    const char *text = scene_text(EVERY_STYLE, "transparent");
    picture expected = render_scene(text, &(run_setup){.simd = MOTE_SIMD_SCALAR}, false);
    int covered = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        covered += expected.bytes[4 * i + 3] > 128;
    assert_between(covered, 0.2 * WIDTH * HEIGHT, 0.9 * WIDTH * HEIGHT);

    FOR_EACH_SIMD(simd) {
        picture actual =
            render_scene(text, &(run_setup){.simd = simd, .threads = 1 + (int)simd}, true);
        assert_memory_equal(actual.bytes, expected.bytes, sizeof actual.bytes);
    }
}

#define GLOWS                                                                                    \
    "render: {background: %s}\n" ONE_SYSTEM                                                      \
    "    emit: [sphere: {count: 100, speed: 2, color: {between: [\"#ff8020\", \"#2080ff\"]}}]\n" \
    "    draw: [sprites, streaks, sprites: {size: 0.3, shape: star}]\n"

TEST(a_transparent_glow_over_black_is_the_opaque_one) {
    picture clear = render_scene(scene_text(GLOWS, "transparent"), NULL, false);
    picture black = render_scene(scene_text(GLOWS, "\"#000000\""), NULL, false);
    assert_int_equal(clear.format, MOTE_PIXEL_RGBA8);
    assert_int_equal(black.format, MOTE_PIXEL_RGB8);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        for (int k = 0; k < 3; k++)
            assert_near(clear.bytes[4 * i + k] * clear.bytes[4 * i + 3] / 255.0,
                        black.bytes[3 * i + k], 0.5);
}

#define BLACK_DISC                                                                            \
    "camera: {position: [0, 0, 9], target: [0, 0, 0]}\nrender: {background: %s}\n" ONE_SYSTEM \
    "    emit: [point: {count: 1}]\n"                                                         \
    "    draw: [sprites: {size: 2, shape: disc, blend: alpha, color: [0, 0, 0, 0.75]}]\n"

TEST(what_is_dark_hides_the_background) {
    int centre = HEIGHT / 2 * WIDTH + WIDTH / 2;
    picture white = render_scene(scene_text(BLACK_DISC, "\"#ffffff\""), NULL, false);
    assert_near(white.bytes[3 * centre], 255 * (1.055 * pow(0.25, 1 / 2.4) - 0.055), 1);
    assert_int_equal(white.bytes[0], 255);

    picture clear = render_scene(scene_text(BLACK_DISC, "transparent"), NULL, false);
    assert_int_equal(clear.bytes[4 * centre + 3], 191);
    assert_int_equal(clear.bytes[3], 0);
}

// Anything that a kernel can leave in a point, and a camera in the midst of them.
TEST(extreme_points_draw_alike_everywhere_on_threads) {
    const char *text =
        "camera: {position: [0, 0, 0], target: [0, 0, -1], aperture: 0.1}\n"
        "render: {exposure: 1, motion_blur: 0.02}\n" ONE_SYSTEM "    emit: [sphere: {count: 60}]\n"
        "    integrator: none\n"
        "    init:\n"
        "      - kernel:\n"
        "          code: |\n"
        "            void main() {\n"
        "            float odd[7] = float[](0.0, -1.0, 1e-30, 3e38, 0.3, 1e9, 1.0);\n"
        "            P *= odd[id % 7u]; pscale = odd[id / 2u % 7u]; vel = vec3(odd[id / 3u % "
        "7u]);\n"
        "            Cd = vec4(vec3(odd[id / 4u % 7u]), odd[id / 5u % 7u]); angle = odd[id / 6u % "
        "7u];\n"
        "            }\n"
        "    draw: [sprites: {size: 0.1, shape: ring}, streaks: {width: 0.01}, ribbons: {width: "
        "0.01},\n"
        "           volume: {size: 0.1}, meshes: {size: 1e-20, facing: vel}, meshes: {size: "
        "0.1}]\n";
    picture expected = render_scene(text, &(run_setup){.simd = MOTE_SIMD_SCALAR}, false);
    picture actual = render_scene(text, &(run_setup){.threads = 2}, false);
    assert_memory_equal(actual.bytes, expected.bytes, sizeof actual.bytes);
}

TEST(survives_every_refused_allocation) {
    running run;
    mote_error error;
    run_open(&run, scene_text(EVERY_STYLE, "transparent"), NULL);
    mote_renderer_desc desc = small_desc();
    mote_renderer *renderer = NULL;
    long held = run.recorder.live_blocks;

    int refusals = 0;
    for (;; refusals++) {
        run.recorder.refuse_at = run.recorder.allocations + refusals + 1;
        renderer = mote_renderer_create(run.sim, &desc, &error);
        if (renderer)
            break;
        assert_int_equal(error.status, MOTE_ERROR_MEMORY);
        assert_int_equal(run.recorder.live_blocks, held);
    }
    assert_true(refusals > 10 && run.recorder.refuse_at > run.recorder.allocations);

    run.recorder.refuse_at = run.recorder.allocations + 3;
    assert_false(mote_renderer_resize(renderer, 200, 200, &error));
    assert_int_equal(mote_render(renderer, run.sim, &error)->width, WIDTH);
    mote_renderer_destroy(renderer);
    run_close(&run);
}

TEST(a_host_gets_plain_sprites_as_dots_or_as_cards) {
    running run;
    mote_error error;
    run_open(&run, ONE_SYSTEM "    emit: [box: {count: 7}]\n    draw: [sprites: {size: 0.25}]\n",
             NULL);

    for (int dots = 0; dots < 2; dots++) {
        mote_drawing_desc desc = mote_drawing_defaults();
        desc.dots = dots;
        desc.seconds = 0;
        mote_drawing *drawing = mote_drawing_create(run.sim, &desc, &error);
        const mote_geometry *frame = mote_drawing_update(drawing, run.sim, NULL, 720, &error);
        require_ok(frame, error);
        assert_int_equal(frame->card_count, dots ? 0 : 7);
        assert_int_equal(frame->dots_count, dots);
        assert_true(!dots || frame->dots[0].size == 0.25f);

        mote_camera camera = mote_camera_defaults();
        camera.aperture = NAN;
        assert_null(mote_drawing_update(drawing, run.sim, &camera, 720, &error));
        assert_contains(error.message, "aperture");
        assert_null(mote_drawing_update(drawing, run.sim, NULL, 0, NULL));
        assert_null(mote_drawing_update(drawing, NULL, NULL, 720, NULL));
        mote_drawing_destroy(drawing);

        desc.aspect = NAN;
        assert_null(mote_drawing_create(run.sim, &desc, &error));
        assert_contains(error.message, "aspect");
    }
    assert_null(mote_drawing_update(NULL, run.sim, NULL, 720, NULL));
    assert_null(mote_drawing_create(NULL, NULL, NULL));
    run_close(&run);
}

static void write_assets(scratch *folder) {
    static const uint8_t grey[6 * 4] = {0};
    scratch_write_image(folder, "good.png", (mote_image){6, 4, MOTE_PIXEL_GRAY8, grey});

    size_t size;
    const char *whole = scratch_read(folder, "good.png", &size);
    scratch_write_bytes(folder, "cut.png", whole, size - 20);
    scratch_write(folder, "empty.png", "");
    scratch_write(folder, "empty.obj", "");
    scratch_write(folder, "cut.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4");
    scratch_write(folder, "cut.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvert");
    scratch_write(folder, "wire.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n");
    scratch_write(folder, "field.fga", "1,1,1, 0,0,0, 1,1,1, 0,0,0");
}

// Each is the fifth line of its scene.
static const char *const faults[][2] = {
    {"    draw: [sprites: {texture: missing.png}]", "missing.png"},
    {"    draw: [sprites: {texture: empty.png}]", "empty.png"},
    {"    draw: [ribbons: {texture: cut.png}]", "cut.png"},
    {"    draw: [volume: {texture: field.fga}]", "\"field.fga\" is a field"},
    {"    draw: [meshes: {file: missing.obj}]", "missing.obj"},
    {"    draw: [meshes: {file: empty.obj}]", "empty.obj"},
    {"    draw: [meshes: {file: cut.obj}]", "cut.obj"},
    {"    draw: [meshes: {file: cut.stl}]", "cut.stl"},
    {"    draw: [meshes: {file: wire.obj}]", "\"wire.obj\" has no faces"},
    {"    draw: [meshes: {file: [a]}]", "a file's name"},
    {"    draw: [meshes: {facing: N}]", "attributes: {N: vec3}"},
    {"    draw: [meshes: {facing: age}]", "a vec3 or a quaternion"},
    {"    draw: [meshes: {facing: [0, 0, 0]}]", "no direction"},
    {"    draw: [sprites: {shape: smok}]", "did you mean \"smoke\""},
    {"    draw: [sprites: {shape: star, texture: good.png}]", "not both"},
    {"    draw: [sprites: {frames: [2, 2]}]", "needs a `texture`"},
    {"    draw: [sprites: {fps: 3}]", "with `frames`"},
    {"    draw: [sprites: {texture: good.png, frames: [4, 2]}]", "6 x 4 pixels does not divide"},
    {"    draw: [sprites: {texture: good.png, frames: [3, 2]}]", "nothing picks the frame"},
    {"    draw: [ribbons]\n    attributes: {parent: float}", "must be a uint"},
    {"    draw: [volume: {blend: add}]", "blend"},
    {"camera: {follow: t}", "no system \"t\""},
    {"camera: {follow: s, position: [0, 0, 0]}", "its own position"},
    {"camera: {focus: 3}", "needs an `aperture`"},
    {"camera: {fov: {keys: [[1, 20], [0, 30]]}}", "must be in order"},
    {"camera: {position: {keys: []}}", "a list of [time, value]"},
    {"render: {light: {from: [0, 0, 0]}}", "no direction"},
    {"render: {colliders: maybe}", "maybe"},
};

TEST(an_error_names_its_cause_and_its_line) {
    scratch folder;
    scratch_open(&folder);
    write_assets(&folder);

    run_setup setup = {.path = scratch_path(&folder, "scene.yaml")};
    for (int i = 0; i < COUNT_OF(faults); i++) {
        mote_error error = scene_error(
            scene_text(ONE_SYSTEM "    emit: [point: {count: 1}]\n%s\n", faults[i][0]), &setup);
        expect_file_error(error, "scene.yaml:5", faults[i][1]);
    }
    scratch_close(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_depends_only_on_the_sim_on_threads),
        cmocka_unit_test(a_transparent_glow_over_black_is_the_opaque_one),
        cmocka_unit_test(what_is_dark_hides_the_background),
        cmocka_unit_test(extreme_points_draw_alike_everywhere_on_threads),
        cmocka_unit_test(survives_every_refused_allocation),
        cmocka_unit_test(a_host_gets_plain_sprites_as_dots_or_as_cards),
        cmocka_unit_test(an_error_names_its_cause_and_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
