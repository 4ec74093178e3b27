// The textures of meshes: how they are mapped, filtered and cut out, when opaque or translucent.
#include "scene_fixture.h"
#include "support/scratch.h"

#include "mote/image_io.h"
#include "mote/render.h"

#define TEXELS 64

// Every surface shows its own colour, if it faces the camera.
#define EVEN_LIGHT \
    UNEXPOSED ", occlusion: 0, light: {from: [0, 0, -1], color: [0, 0, 0], ambient: [1, 1, 1]}"
#define MESH(render, keys)                                                                   \
    FRONT "}\n" EVEN_LIGHT render "}\n" ONE_SYSTEM "    emit: [point: {count: 1" keys "}]\n" \
          "    draw: [meshes: {roughness: 1, color: [1, 1, 1, %g], %s}]\n"

#define GREY 0.50289 // 188 in sRGB

static const double alphas[] = {1, 0.5};
static scratch folder;

static void save_texture(mote_context *context, const char *name) {
    static uint8_t pixels[TEXELS][TEXELS][4];
    for (int y = 0; y < TEXELS; y++) {
        for (int x = 0; x < TEXELS; x++) {
            uint8_t left = x < TEXELS / 2 ? 255 : 0, top = y < TEXELS / 4 ? 255 : 0;
            uint8_t check = (x + y) % 2 ? 255 : 0;
            const uint8_t texels[][4] = {{left, top, 188, 255},
                                         {check, check, check, 255},
                                         {255, 255, 255, left ? 100 : 150}};
            memcpy(pixels[y][x], texels[name[0] == 'f' ? 0 : name[0] == 'c' ? 1 : 2], 4);
        }
    }
    mote_image image = {TEXELS, TEXELS, MOTE_PIXEL_RGBA8, pixels};
    require(mote_image_save(context, &image, scratch_path(&folder, name), NULL));
}

// The flag is red on its left half, and green on its top quarter. The holes are on the left.
static int write_files(void **state) {
    (void)state;
    host recorder;
    scratch_open(&folder);
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    save_texture(recorder.context, "flag.png");
    save_texture(recorder.context, "checks.png");
    save_texture(recorder.context, "holes.png");
    host_close(&recorder);

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
    scratch_write(&folder, "bare.obj", SQUARE "f 1 2 3 4\n");
    scratch_write(&folder, "twice.obj",
                  SQUARE "vt -1 0\nvt 1 0\nvt 1 1\nvt -1 1\nf 1/1 2/2 3/3 4/4\n");
    return 0;
}

static int remove_files(void **state) {
    (void)state;
    scratch_close(&folder);
    return 0;
}

static void open_mesh(scene_fixture *fixture, double alpha, const char *keys) {
    scene_fixture_open(fixture, scene_text(MESH("", ""), alpha, keys),
                       scratch_path(&folder, "scene.yaml"));
}

TEST(a_cubes_face_has_the_whole_texture_upright) {
    for (int i = 0; i < COUNT_OF(alphas); i++) {
        scene_fixture fixture;
        open_mesh(&fixture, alphas[i], "size: 8, texture: flag.png");
        for (int x = -37; x < 38; x += 5) {
            for (int y = -37; y < 38; y += 6) {
                const double expected[4] = {x<0, y> 20, GREY, 1};
                for (int k = 0; k < 4; k++)
                    assert_near(scene_fixture_light(&fixture, x, y, k), alphas[i] * expected[k],
                                0.003);
            }
        }
        scene_fixture_close(&fixture);
    }
}

// The top quarter ends at a latitude of 45 degrees, which is 28.3 pixels up.
TEST(a_sphere_is_mapped_by_longitude_and_latitude) {
    scene_fixture fixture;
    open_mesh(&fixture, 1, "size: 8, shape: sphere, texture: flag.png");
    for (int x = -10; x <= 10; x += 20) {
        for (int y = 26; y <= 30; y += 4) {
            double light = scene_fixture_light(&fixture, x, y, 2) / GREY;
            assert_near(scene_fixture_light(&fixture, x, y, 0) / light, x < 0, 0.003);
            assert_near(scene_fixture_light(&fixture, x, y, 1) / light, y > 28, 0.003);
        }
    }
    scene_fixture_close(&fixture);
}

TEST(a_files_coordinates_repeat_the_texture) {
    for (int i = 0; i < COUNT_OF(alphas); i++) {
        scene_fixture fixture;
        open_mesh(&fixture, alphas[i], "size: 8, file: twice.obj, texture: flag.png");
        for (int stripe = 0; stripe < 4; stripe++) {
            int x = 20 * stripe - 30;
            assert_near(scene_fixture_light(&fixture, x, 30, 0), stripe % 2 ? 0 : alphas[i], 0.003);
            assert_near(scene_fixture_light(&fixture, x, 30, 1), alphas[i], 0.003);
        }
        scene_fixture_close(&fixture);
    }
}

TEST(what_is_too_fine_to_see_is_averaged_and_grey_is_no_mask) {
    for (int i = 0; i < COUNT_OF(alphas); i++) {
        scene_fixture fixture;
        open_mesh(&fixture, alphas[i], "size: 1.3, texture: checks.png");
        for (int x = -5; x < 5; x++) {
            assert_near(scene_fixture_light(&fixture, x, 1, 0), alphas[i] / 2, 0.003);
            assert_near(scene_fixture_light(&fixture, x, 1, 3), alphas[i], 0.003);
        }
        scene_fixture_close(&fixture);
    }
}

// The cube's far face has its hole on the other side.
TEST(an_alpha_below_a_half_is_a_hole_that_shows_the_far_side) {
    for (int i = 0; i < COUNT_OF(alphas); i++) {
        scene_fixture fixture;
        open_mesh(&fixture, alphas[i], "size: 8, file: twice.obj, texture: holes.png");
        assert_near(scene_fixture_light(&fixture, -30, 0, 3), 0, 0);
        assert_near(scene_fixture_light(&fixture, -10, 0, 3), alphas[i], 0.003);
        assert_near(scene_fixture_light(&fixture, -10, 0, 0), alphas[i], 0.003);
        scene_fixture_close(&fixture);

        open_mesh(&fixture, alphas[i], "size: 8, texture: holes.png");
        assert_near(scene_fixture_light(&fixture, -20, 0, 3), alphas[i], 0.003);
        scene_fixture_close(&fixture);
    }
}

TEST(a_host_gets_the_coordinates_and_the_name_of_its_own_texture) {
    scene_fixture fixture;
    open_mesh(&fixture, 1, "size: 8, file: twice.obj, texture: {name: rock}");
    const mote_skin *skin = fixture.frame->skins;
    const mote_solid *solid = fixture.frame->solids;
    assert_string_equal(fixture.frame->texture_names[skin->texture], "rock");
    assert_int_equal(solid->vertex_count, 4);
    for (int i = 0; i < 4; i++) {
        assert_near(skin->uvs[i].x, 2 * solid->vertices[i].position.x, 1e-6);
        assert_near(skin->uvs[i].y, solid->vertices[i].position.y + 0.5, 1e-6);
    }
    assert_near(scene_fixture_light(&fixture, -38, 38, 0), 1, 0.003);
    scene_fixture_close(&fixture);
}

TEST(a_file_with_no_coordinates_is_refused) {
    const char *text = scene_text(MESH("", ""), 1.0, "file: bare.obj, texture: flag.png");
    assert_contains(
        scene_error(text, &(run_setup){.path = scratch_path(&folder, "scene.yaml")}).message,
        "no texture coordinates");
}

typedef struct picture {
    float light[SIDE][SIDE][4];
    float motion[SIDE][SIDE][4];
} picture;

static void render(const char *text, run_setup setup, picture *found) {
    running run;
    mote_error error;
    setup.path = scratch_path(&folder, "scene.yaml");
    run_open(&run, text, &setup);
    mote_renderer_desc desc = {sizeof desc, SIDE, SIDE, .seconds = 1};
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, &error);
    require_ok(renderer, error);
    const mote_passes *passes = mote_render_passes(renderer, run.sim, MOTE_PASS_MOTION, 10, &error);
    require_ok(passes, error);
    memcpy(found->light, passes->color.pixels, sizeof found->light);
    memcpy(found->motion, passes->motion, sizeof found->motion);
    mote_renderer_destroy(renderer);
    run_close(&run);
}

TEST(a_texture_leaves_the_motion_pass_alone) {
    static picture found;
    render(scene_text(MESH("", ", velocity: [3, 0, 0]"), 1.0, "size: 8, texture: flag.png"),
           (run_setup){0}, &found);
    assert_near(found.motion[50][70][2], 3, 1e-3);
}

TEST(blurred_textures_have_the_same_bits_on_any_threads_and_instruction_set) {
    static picture first, other;
    const char *text =
        FRONT ", aperture: 0.5, focus: 5}\n" UNEXPOSED ", motion_blur: 1}\n" ONE_SYSTEM
              "    emit: [sphere: {count: 3, radius: 3, speed: 3}]\n"
              "    draw: [meshes: {size: 2, facing: random, texture: holes.png},\n"
              "           meshes: {size: 3, texture: flag.png, color: '#ffffff80'}]\n";
    render(text, (run_setup){.threads = 1}, &first);
    FOR_EACH_SIMD(simd) {
        render(text, (run_setup){.threads = 3, .simd = simd}, &other);
        assert_memory_equal(&first, &other, sizeof first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cubes_face_has_the_whole_texture_upright),
        cmocka_unit_test(a_sphere_is_mapped_by_longitude_and_latitude),
        cmocka_unit_test(a_files_coordinates_repeat_the_texture),
        cmocka_unit_test(what_is_too_fine_to_see_is_averaged_and_grey_is_no_mask),
        cmocka_unit_test(an_alpha_below_a_half_is_a_hole_that_shows_the_far_side),
        cmocka_unit_test(a_host_gets_the_coordinates_and_the_name_of_its_own_texture),
        cmocka_unit_test(a_file_with_no_coordinates_is_refused),
        cmocka_unit_test(a_texture_leaves_the_motion_pass_alone),
        cmocka_unit_test(blurred_textures_have_the_same_bits_on_any_threads_and_instruction_set),
    };
    return cmocka_run_group_tests(tests, write_files, remove_files);
}
