// The public renderer, from a scene's text to its pixels.
#include "support/scenes.h"
#include "support/scratch.h"

#include "mote/render.h"

#include <fenv.h>
#include <stdio.h>

#define WIDTH 160
#define HEIGHT 90

#define BLACK "render: {background: \"#000000\", bloom: 0"
#define FRONT_VIEW \
    "camera: {position: [0, 0, 5], target: [0, 0, 0], projection: orthographic, height: 9}\n"

#define FALLING                       \
    "systems:\n"                      \
    "  - name: ball\n"                \
    "    emit: [point: {count: 1}]\n" \
    "    forces: [gravity]\n" BLACK "}\n"

#define SWIRL                                         \
    "systems:\n"                                      \
    "  - name: swirl\n"                               \
    "    emit: [sphere: {radius: 2, count: 30000}]\n" \
    "    forces: [curl: {strength: 3}]\n"             \
    "    update: [color_by_speed: {range: [0, 1], gradient: [\"#3366ff\", \"#ff4d1a\"]}]\n"

#define TWO_LAMPS                                            \
    "systems:\n"                                             \
    "  - name: red\n"                                        \
    "    emit: [point: {count: 1, position: [3, 2, 0]}]\n"   \
    "    draw: [sprites: {size: 1, color: \"#ff0000\"}]\n"   \
    "  - name: blue\n"                                       \
    "    emit: [point: {count: 1, position: [-4, -1, 0]}]\n" \
    "    draw: [sprites: {size: 1, color: \"#0000ff\"}]\n" FRONT_VIEW BLACK ", exposure: 0.5}\n"

typedef struct renderer_fixture {
    running run;
    mote_renderer_desc desc;
    mote_renderer *renderer;
    mote_error error;
} renderer_fixture;

static void load(renderer_fixture *fixture, const char *scene, int threads, mote_simd simd) {
    *fixture = (renderer_fixture){.desc = mote_renderer_defaults()};
    fixture->desc.width = WIDTH;
    fixture->desc.height = HEIGHT;
    fixture->desc.seconds = 1;

    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;
    run_open(&fixture->run, scene_text("mote: 1\n%s", scene),
             &(run_setup){.threads = threads, .simd = simd, .folder = "/", .sim = &desc});
}

// Loads the scene with what a renderer chose for it.
static void load_with(renderer_fixture *fixture, const char *scene, const mote_renderer *chooser) {
    const char *settings[32];
    mote_scene_desc desc = {sizeof desc, .settings = settings};
    while ((settings[desc.setting_count] = mote_renderer_choice(chooser, desc.setting_count)))
        require(++desc.setting_count < COUNT_OF(settings));

    load(fixture, scene, 1, MOTE_SIMD_BEST);
    running *run = &fixture->run;
    mote_sim_destroy(run->sim);
    mote_effect_destroy(run->effect);
    desc.text = scene_text("mote: 1\n%s", scene);
    run->effect = mote_effect_load(run->recorder.context, "scene.yaml", &desc, &fixture->error);
    require_ok(run->effect, fixture->error);
    require_ok(run->sim = mote_sim_create(run->effect, NULL, &fixture->error), fixture->error);
}

static const mote_image *picture_at(renderer_fixture *fixture, double time) {
    if (!fixture->renderer)
        fixture->renderer = mote_renderer_create(fixture->run.sim, &fixture->desc, &fixture->error);
    require_ok(fixture->renderer, fixture->error);
    run_seek(&fixture->run, time);

    const mote_image *image = mote_render(fixture->renderer, fixture->run.sim, &fixture->error);
    require_ok(image, fixture->error);
    return image;
}

static void unload(renderer_fixture *fixture) {
    mote_renderer_destroy(fixture->renderer);
    run_close(&fixture->run);
}

// One channel's bytes: their sum and largest, and their centre in pixels from the top left corner.
typedef struct channel_stats {
    double total, x, y;
    int peak;
} channel_stats;

static channel_stats channel_stats_of(const mote_image *image, int channel) {
    const uint8_t *byte = (const uint8_t *)image->pixels + channel;
    channel_stats sum = {0};
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, byte += 3) {
            sum.total += *byte;
            sum.x += *byte * (x + 0.5);
            sum.y += *byte * (y + 0.5);
            sum.peak = MAX(sum.peak, *byte);
        }
    }
    sum.x /= sum.total;
    sum.y /= sum.total;
    return sum;
}

TEST(draws_each_system_where_and_how_the_scene_says) {
    renderer_fixture fixture;
    load(&fixture, TWO_LAMPS, 1, MOTE_SIMD_BEST);
    const mote_image *image = picture_at(&fixture, 0);
    assert_int_equal(image->format, MOTE_PIXEL_RGB8);

    // A metre is 10 pixels.
    assert_near(channel_stats_of(image, 0).x, 110, 0.1);
    assert_near(channel_stats_of(image, 0).y, 25, 0.1);
    assert_near(channel_stats_of(image, 2).x, 40, 0.1);
    assert_near(channel_stats_of(image, 2).y, 55, 0.1);
    assert_near(channel_stats_of(image, 1).total, 0, 0);
    unload(&fixture);

    load(&fixture, TWO_LAMPS, 1, MOTE_SIMD_BEST);
    fixture.desc.system = "blue";
    image = picture_at(&fixture, 0);
    assert_near(channel_stats_of(image, 0).total, 0, 0);
    assert_near(channel_stats_of(image, 2).x, 40, 0.1);
    unload(&fixture);
}

// Each cloud has a channel to itself, so that channel must not change when the others are hidden.
TEST(systems_look_the_same_alone_as_in_the_whole_scene) {
    const char *scene =
        "systems:\n"
        "  - {name: r, emit: [sphere: {position: [-3, 0, 0], count: 900, color: [0.1, 0, 0]}]}\n"
        "  - {name: g, emit: [sphere: {radius: 0.2, count: 50, color: [0, 0.2, 0]}]}\n"
        "  - {name: b, emit: [sphere: {position: [4, 0, 0], count: 3000, color: [0, 0, "
        "1]}]}\n" BLACK ", exposure: 0.1}\n"; // too dim for a channel to leak into another
    renderer_fixture whole, part;
    load(&whole, scene, 1, MOTE_SIMD_BEST);
    load(&part, scene, 1, MOTE_SIMD_BEST);
    part.desc.systems = (const char *[]){"g", "r"};
    part.desc.system_count = 2;

    for (int channel = 0; channel < 2; channel++) {
        channel_stats expected = channel_stats_of(picture_at(&whole, 0), channel);
        channel_stats found = channel_stats_of(picture_at(&part, 0), channel);
        assert_true(expected.total > 100);
        assert_near(found.total, expected.total, 0);
        assert_near(found.x, expected.x, 0);
    }
    assert_near(channel_stats_of(picture_at(&part, 0), 2).total, 0, 0);
    unload(&whole);
    unload(&part);
}

TEST(a_host_can_move_the_camera) {
    renderer_fixture fixture;
    load(&fixture, TWO_LAMPS, 1, MOTE_SIMD_BEST);
    picture_at(&fixture, 0);

    mote_camera camera = *mote_renderer_camera(fixture.renderer);
    camera.position.z = -5;
    require_ok(mote_renderer_set_camera(fixture.renderer, &camera, &fixture.error), fixture.error);
    assert_near(channel_stats_of(picture_at(&fixture, 0), 0).x, 50, 0.1);

    mote_camera wrong[5] = {camera, camera, camera, camera, mote_camera_defaults()};
    wrong[0].position.x = NAN;
    wrong[1].target = camera.position;
    wrong[2].up.y = 0;
    wrong[3].height = 0;
    wrong[4].fov = 180;
    static const char *const blamed[5] = {"finite", "target", "up", "height", "fov"};
    for (int i = 0; i < 5; i++) {
        assert_false(mote_renderer_set_camera(fixture.renderer, &wrong[i], &fixture.error));
        assert_contains(fixture.error.message, blamed[i]);
    }
    assert_near(channel_stats_of(picture_at(&fixture, 0), 0).x, 50, 0.1);

    require_ok(mote_renderer_set_camera(fixture.renderer, NULL, &fixture.error), fixture.error);
    assert_near(channel_stats_of(picture_at(&fixture, 0), 0).x, 110, 0.1);
    unload(&fixture);
}

TEST(one_camera_holds_a_whole_fall) {
    renderer_fixture fixture;
    load(&fixture, FALLING, 1, MOTE_SIMD_BEST);
    double top = channel_stats_of(picture_at(&fixture, 0), 2).y;
    assert_between(top, 2, 0.15 * HEIGHT);

    // At a quarter of a step apart, so that only interpolated positions keep moving.
    double before = top;
    for (int frame = 120; frame <= 240; frame++) {
        channel_stats ball = channel_stats_of(picture_at(&fixture, frame / 240.0), 2);
        assert_between(ball.peak, 180, 255);
        assert_true(ball.y > before + 0.05);
        before = ball.y;
    }
    assert_between(before, 0.85 * HEIGHT, HEIGHT - 2);
    unload(&fixture);
}

TEST(a_still_frames_its_own_moment_with_the_sims_parameters) {
    renderer_fixture fixture;
    load(&fixture, FALLING, 1, MOTE_SIMD_BEST);
    const float sideways[3] = {40, 0, 0};
    require_ok(
        mote_sim_set(fixture.run.sim, "ball.gravity.acceleration", sideways, 3, &fixture.error),
        fixture.error);
    fixture.desc.still = true;

    channel_stats ball = channel_stats_of(picture_at(&fixture, 1), 2);
    assert_near(ball.x, WIDTH / 2.0, 0.5);
    assert_near(ball.y, HEIGHT / 2.0, 0.5);
    unload(&fixture);
}

// The camera starts near the rod's end, where the rod looks short.
TEST(an_orbit_keeps_the_particles_in_view) {
    renderer_fixture fixture;
    load(&fixture,
         "systems:\n  - name: rod\n    emit: [line: {from: [0, 0, -9], to: [0, 0, 9], steps: 2, "
         "count: 2}]\n"
         "    init: [kernel: {code: 'void main() { Cd = vec4(id, 0, 1u - id, 1); }'}]\n"
         "camera: {orbit: 180, position: [1, 0, 30], projection: orthographic}\n" BLACK "}\n",
         1, MOTE_SIMD_BEST);
    for (int tenths = 0; tenths <= 10; tenths++)
        for (int channel = 0; channel < 3; channel += 2)
            assert_between(channel_stats_of(picture_at(&fixture, tenths / 10.0), channel).peak, 150,
                           255);
    unload(&fixture);
}

TEST(particles_from_the_host_are_framed) {
    renderer_fixture fixture;
    load(&fixture, "systems: [{name: given, capacity: 9, emit: [point: {count: 0}]}]\n" BLACK "}\n",
         1, MOTE_SIMD_BEST);
    mote_spawn_column far = {"P.x", &(float){70}, 0};
    require_ok(mote_sim_spawn(fixture.run.sim, NULL, 1, &far, 1, &fixture.error), fixture.error);
    channel_stats seen = channel_stats_of(picture_at(&fixture, 0), 2);
    assert_near(seen.x, WIDTH / 2.0, 0.5);
    assert_near(seen.y, HEIGHT / 2.0, 0.5);
    unload(&fixture);
}

TEST(a_renderers_choices_give_its_pictures_in_any_run) {
    static const char *const scenes[] = {
        "systems:\n  - name: s\n    emit: [sphere: {count: 300, speed: 3, spread: 180}]\n"
        "    draw: [sprites: {size: 0.2, color: [2, 3, 4, 0.5]}, meshes, sprites, streaks: {width: "
        "1e-4}]\n"
        "camera: {projection: orthographic, orbit: 20}\nrender: {background: '#c0c0c0'}\n",
        "systems:\n  - name: s\n    emit: [point: {count: 1, position: [0.5, 0.5, 0]}]\n"
        "    crowd: {map: {rows: ['..#', '...']}}\n",
        "systems: [{name: s, emit: [box: {count: 30, color: '#000000'}]}, {name: t, emit: [box: "
        "{count: 9}]}]\nrender: {background: '#606060'}\n",
    };
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        renderer_fixture chosen, given;
        load(&chosen, scenes[i], 1, MOTE_SIMD_BEST);
        const mote_image *expected = picture_at(&chosen, 0.5);

        load_with(&given, scenes[i], chosen.renderer);
        given.desc.seconds = 0.1;
        given.desc.still = true;
        assert_memory_equal(picture_at(&given, 0.5)->pixels, expected->pixels,
                            (size_t)WIDTH * HEIGHT * 3);
        assert_null(mote_renderer_choice(given.renderer, 0));
        unload(&chosen);
        unload(&given);
    }
}

TEST(a_file_that_repeats_is_framed_whole) {
    // Every eighth point lies far to the right, and there are eight times too many for the pre-run.
    static char rows[16 + 6 * 65536];
    char *end = rows + sprintf(rows, "x,y,z\n");
    for (int i = 0; i < 65536; i++)
        end += sprintf(end, "%d,%d,0\n", i % 8 == 5 ? 9 : 0, i / 8 % 2);

    scratch folder;
    scratch_open(&folder);
    char scene[768];
    snprintf(scene, sizeof scene, "systems: [{name: a, emit: [points: {file: '%s'}]}]\n",
             scratch_write(&folder, "beams.csv", rows));

    renderer_fixture fixture;
    load(&fixture, scene, 1, MOTE_SIMD_BEST);
    fixture.desc.still = true;
    picture_at(&fixture, 0);
    assert_near(mote_renderer_camera(fixture.renderer)->target.x, 4.5, 1.5);
    unload(&fixture);
    scratch_close(&folder);
}

static double brightness_of_ball(int count, const char *render) {
    char scene[256];
    snprintf(scene, sizeof scene, "systems: [{name: a, emit: [sphere: {count: %d}]}]\n%s}\n", count,
             render);

    renderer_fixture fixture;
    load(&fixture, scene, 2, MOTE_SIMD_BEST);
    fixture.desc.seconds = 0;
    double mean = channel_stats_of(picture_at(&fixture, 0), 2).total / (WIDTH * HEIGHT);
    unload(&fixture);
    return mean;
}

TEST(a_thinned_pre_run_exposes_for_all_the_points_on_threads) {
    double few = brightness_of_ball(100000, BLACK);
    assert_between(few, 30, 90);
    assert_near(brightness_of_ball(800000, BLACK) / few, 1, 0.1);
}

TEST(slow_exposure_multiplies_the_light_of_an_automatic_size_on_threads) {
    double automatic = brightness_of_ball(8000, BLACK);
    assert_near(brightness_of_ball(8000, BLACK ", exposure: 1") / automatic, 1, 1e-3);
    assert_between(brightness_of_ball(8000, BLACK ", exposure: 2") / automatic, 1.2, 2);
}

TEST(a_scene_with_nothing_to_show_gives_its_background) {
    renderer_fixture fixture;
    load(&fixture,
         "systems: [{name: a, emit: [point: {count: 5}], draw: []}]\n"
         "render: {background: \"#1080f0\"}\n",
         1, MOTE_SIMD_BEST);
    const mote_image *image = picture_at(&fixture, 0);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_memory_equal((const uint8_t *)image->pixels + 3 * i, "\x10\x80\xf0", 3);
    unload(&fixture);
}

TEST(pictures_are_the_same_everywhere_and_allocate_nothing_on_threads) {
    renderer_fixture reference;
    load(&reference, SWIRL, 1, MOTE_SIMD_SCALAR);
    reference.desc.seconds = 0.1;
    const mote_image *expected = picture_at(&reference, 0.1);
    assert_between(channel_stats_of(expected, 2).peak, 150, 255);

    FOR_EACH_SIMD(simd) {
        renderer_fixture fixture;
        load(&fixture, SWIRL, 7, simd);
        fixture.desc.seconds = 0.1;
        run_seek(&fixture.run, 0.1);

        fesetround(FE_UPWARD);
        fixture.renderer = mote_renderer_create(fixture.run.sim, &fixture.desc, &fixture.error);
        long allocations = fixture.run.recorder.allocations;
        const mote_image *image = mote_render(fixture.renderer, fixture.run.sim, &fixture.error);
        fesetround(FE_TONEAREST);

        require_ok(image, fixture.error);
        assert_int_equal(fixture.run.recorder.allocations, allocations);
        assert_memory_equal(image->pixels, expected->pixels, (size_t)WIDTH * HEIGHT * 3);
        unload(&fixture);
    }
    unload(&reference);
}

TEST(survives_every_refused_allocation) {
    renderer_fixture fixture;
    load(&fixture, FALLING, 1, MOTE_SIMD_BEST);
    long held = fixture.run.recorder.live_blocks;

    int refusals = 0;
    for (;; refusals++) {
        fixture.run.recorder.refuse_at = fixture.run.recorder.allocations + refusals + 1;
        fixture.renderer = mote_renderer_create(fixture.run.sim, &fixture.desc, &fixture.error);
        if (fixture.renderer)
            break;
        assert_int_equal(fixture.error.status, MOTE_ERROR_MEMORY);
        assert_int_equal(fixture.run.recorder.live_blocks, held);
    }
    assert_true(refusals > 10);
    assert_true(fixture.run.recorder.refuse_at > fixture.run.recorder.allocations);
    unload(&fixture);
}

static void check_refusal(renderer_fixture *fixture, mote_renderer_desc desc, const char *reason) {
    assert_null(mote_renderer_create(fixture->run.sim, &desc, &fixture->error));
    assert_contains(fixture->error.message, reason);
}

TEST(refuses_wrong_arguments) {
    renderer_fixture fixture, other;
    load(&fixture, TWO_LAMPS, 1, MOTE_SIMD_BEST);
    const size_t size = sizeof(mote_renderer_desc);
    check_refusal(&fixture, (mote_renderer_desc){.size = size, .width = 0, .height = 9}, "0 x 9");
    check_refusal(&fixture, (mote_renderer_desc){.size = size, .width = 9, .height = 16385},
                  "16384");
    check_refusal(&fixture, (mote_renderer_desc){size, 9, 9, .seconds = NAN}, "seconds");
    check_refusal(&fixture, (mote_renderer_desc){size, 9, 9, .seconds = -1}, "seconds");
    check_refusal(&fixture, (mote_renderer_desc){size, 9, 9, .system = "bleu"}, "blue");
    check_refusal(&fixture, (mote_renderer_desc){size, 9, 9, .system_count = 1}, "systems");
    assert_null(mote_renderer_create(NULL, NULL, NULL));

    picture_at(&fixture, 0);
    load(&other, FALLING, 1, MOTE_SIMD_BEST);
    assert_null(mote_render(fixture.renderer, other.run.sim, &fixture.error));
    assert_contains(fixture.error.message, "another effect");
    assert_null(mote_render(fixture.renderer, NULL, NULL));
    assert_null(mote_render(NULL, fixture.run.sim, NULL));
    assert_false(mote_renderer_set_camera(NULL, NULL, NULL));
    unload(&other);
    unload(&fixture);
}

TEST(a_local_crowds_map_moves_with_its_sim) {
    renderer_fixture fixture;
    load(&fixture,
         "systems:\n  - name: walkers\n    space: local\n    draw: []\n"
         "    emit: [point: {count: 1, position: [0.5, 0.5, 0]}]\n"
         "    crowd: {map: {rows: [\".#\"]}}\n" FRONT_VIEW BLACK "}\n",
         1, MOTE_SIMD_BEST);
    channel_stats before = channel_stats_of(picture_at(&fixture, 0), 0);

    // Half a turn about z, and then 3 m to the right, at ten pixels to the metre.
    require(mote_sim_teleport(fixture.run.sim, mote_vec3_make(3, 0, 0), mote_quat_make(0, 0, 1, 0),
                              NULL));
    channel_stats after = channel_stats_of(picture_at(&fixture, 0), 0);
    assert_between(before.x, WIDTH / 2.0 + 10, WIDTH / 2.0 + 20);
    assert_near(after.x, WIDTH - before.x + 30, 0.2);
    assert_near(after.y, HEIGHT - before.y, 0.2);
    unload(&fixture);
}

TEST(a_local_crowd_is_framed_where_its_sim_is) {
    channel_stats seen[2];
    for (int is_moved = 0; is_moved < 2; is_moved++) {
        renderer_fixture fixture;
        load(&fixture,
             "systems:\n  - name: walkers\n    space: local\n"
             "    emit: [point: {count: 1, position: [0.5, 0.5, 0]}]\n"
             "    crowd: {map: {rows: [\"..#\", \"...\"]}}\n" BLACK "}\n",
             1, MOTE_SIMD_BEST);
        if (is_moved)
            require(mote_sim_teleport(fixture.run.sim, mote_vec3_make(30, -4, 7),
                                      mote_quat_make(1, 2, 3, 4), NULL));
        seen[is_moved] = channel_stats_of(picture_at(&fixture, 0), 2);
        unload(&fixture);
    }

    assert_near(seen[1].total, seen[0].total, 0.01 * seen[0].total);
    assert_near(seen[1].x, seen[0].x, 0.1);
    assert_near(seen[1].y, seen[0].y, 0.1);
}

// Only the second, wider map has a wall: its last cell of four.
TEST(every_crowds_map_is_framed_and_drawn) {
    renderer_fixture fixture;
    load(&fixture,
         "systems:\n"
         "  - {name: a, draw: [], emit: [point: {count: 1}], crowd: {map: {rows: ['.']}}}\n"
         "  - {name: b, draw: [], emit: [point: {count: 1}], crowd: {map: {rows: ['...#']}}}\n"
         "render: {background: '#ffffff'}\n",
         1, MOTE_SIMD_BEST);
    const uint8_t *row =
        (const uint8_t *)picture_at(&fixture, 0)->pixels + 3 * WIDTH * (HEIGHT / 2);
    assert_between(row[3 * 100], 250, 255);
    assert_between(row[3 * 140], 30, 90);
    unload(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_each_system_where_and_how_the_scene_says),
        cmocka_unit_test(systems_look_the_same_alone_as_in_the_whole_scene),
        cmocka_unit_test(a_host_can_move_the_camera),
        cmocka_unit_test(one_camera_holds_a_whole_fall),
        cmocka_unit_test(a_still_frames_its_own_moment_with_the_sims_parameters),
        cmocka_unit_test(an_orbit_keeps_the_particles_in_view),
        cmocka_unit_test(particles_from_the_host_are_framed),
        cmocka_unit_test(a_renderers_choices_give_its_pictures_in_any_run),
        cmocka_unit_test(a_file_that_repeats_is_framed_whole),
        cmocka_unit_test(a_thinned_pre_run_exposes_for_all_the_points_on_threads),
        cmocka_unit_test(slow_exposure_multiplies_the_light_of_an_automatic_size_on_threads),
        cmocka_unit_test(a_scene_with_nothing_to_show_gives_its_background),
        cmocka_unit_test(pictures_are_the_same_everywhere_and_allocate_nothing_on_threads),
        cmocka_unit_test(survives_every_refused_allocation),
        cmocka_unit_test(refuses_wrong_arguments),
        cmocka_unit_test(a_local_crowds_map_moves_with_its_sim),
        cmocka_unit_test(a_local_crowd_is_framed_where_its_sim_is),
        cmocka_unit_test(every_crowds_map_is_framed_and_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
