// Translucent meshes, surfaces and lines: their opacity, their seams and their order.
#include "scene_fixture.h"

// Every surface shows its own colour.
#define EVEN_LIGHT UNEXPOSED ", light: {from: [0, 0, -1], color: [0, 0, 0], ambient: [1, 1, 1]}"
#define EVEN FRONT "}\n" EVEN_LIGHT "}\n"
#define MESHES ONE_SYSTEM "    emit: [%s]\n    draw: [meshes: {%s}]\n"

#define CLOTH                                                                            \
    ONE_SYSTEM                                                                           \
    "    emit: [cloth: {columns: 7, rows: 5, position: [-3, 2, 0], across: [6, 0, 0],\n" \
    "        down: [0, -4, 0], %s}]\n    draw: [%s]\n"

static double total_of(const char *text, int channel) {
    scene_fixture fixture;
    scene_fixture_open(&fixture, text, NULL);
    double total = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        total += scene_fixture_light(&fixture, i % SIDE - SIDE / 2, i / SIDE - SIDE / 2, channel);
    scene_fixture_close(&fixture);
    return total;
}

TEST(a_surface_hides_its_alpha_of_each_pixel_with_no_seams) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        scene_text(EVEN CLOTH, "color: [1, 1, 1, 0.8]", "surface: {color: [1, 1, 1, 0.5]}"), NULL);
    assert_int_equal(fixture.frame->solids[0].instance_count, 0);
    for (int up = -19; up < 19; up++)
        for (int right = -29; right < 29; right++)
            assert_near(scene_fixture_light(&fixture, right, up, 3), 0.4, 1e-3);
    assert_near(scene_fixture_light(&fixture, 31, 0, 3), 0, 0);
    scene_fixture_close(&fixture);
}

static double light_of_mesh(const char *keys, float alpha) {
    return total_of(
        scene_text(
            FRONT_UNEXPOSED ONE_SYSTEM
            "    emit: [point: {count: 1}]\n    draw: [meshes: {%s, color: [1, 1, 1, %g]}]\n",
            keys, alpha),
        0);
}

static double light_of_cloth(const char *keys) {
    return total_of(scene_text(FRONT_UNEXPOSED CLOTH, keys, "surface"), 0);
}

TEST(a_translucent_shape_has_its_alpha_of_the_opaque_ones_light) {
    const char *const meshes[] = {"size: 6, shape: cylinder, roughness: 1",
                                  "size: 4, facing: random"};
    for (int i = 0; i < COUNT_OF(meshes); i++)
        assert_near(light_of_mesh(meshes[i], 0.25f) / light_of_mesh(meshes[i], 1), 0.25, 0.004);
    assert_near(light_of_cloth("color: [1, 1, 1, 0.25]") / light_of_cloth("color: [1, 1, 1, 1]"),
                0.25, 0.004);
}

TEST(a_translucent_rope_covers_its_width) {
    const char *text =
        EVEN ONE_SYSTEM "    emit: [rope: {count: 9, from: [-3, -2, 0], to: [3, 2, 0]}]\n"
                        "    draw: [lines: {width: 1, color: [1, 1, 1, 0.2]}]\n";
    assert_near(total_of(scene_text("%s", text), 3) / (0.2 * 10 * hypot(60, 40)), 1, 0.01);
}

// From the back: opaque red, then green, a blue sprite and red, each of which hides half.
TEST(meshes_and_sprites_blend_in_order_of_depth) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        scene_text(
            EVEN MESHES
            "  - name: sprite\n    emit: [point: {count: 1, position: [0, 0, 1]}]\n"
            "    draw: [sprites: {size: 3, shape: square, blend: alpha, color: [0, 0, 1, 0.5]}]\n",
            "point: {name: a, count: 1, position: [0, 0, 3], color: [1, 0, 0, 0.5]},"
            "point: {name: b, count: 1, position: [0, 0, -4], color: [1, 0, 0, 1]},"
            "point: {name: c, count: 1, position: [0, 0, -1], color: [0, 1, 0, 0.5]},"
            "point: {name: hidden, count: 1, position: [0, 0, -7], color: [9, 9, 9, 0.5]},"
            "point: {name: clear, count: 1, position: [0, 0, 6], color: [9, 9, 9, 0]}",
            "size: 2, roughness: 1"),
        NULL);
    assert_int_equal(fixture.frame->solids[0].instance_count, 1);
    assert_near(scene_fixture_light(&fixture, 2, 5, 0), 0.5 + 0.125, 1e-3);
    assert_near(scene_fixture_light(&fixture, 2, 5, 1), 0.125, 1e-3);
    assert_near(scene_fixture_light(&fixture, 2, 5, 2), 0.25, 1e-3);
    scene_fixture_close(&fixture);
}

TEST(blur_spreads_a_translucent_mesh_and_keeps_its_light) {
    const char *text =
        scene_text(FRONT "}\n" EVEN_LIGHT ", motion_blur: 0.1}\n" MESHES,
                   "point: {count: 1, velocity: [60, 0, 0], color: [1, 1, 1, 0.5]}", "size: 1");
    scene_fixture fixture;
    scene_fixture_open(&fixture, text, NULL);
    assert_between(scene_fixture_light(&fixture, 20, 0, 3), 0.06, 0.12);
    scene_fixture_close(&fixture);
    assert_near(total_of(text, 3), 50, 2);
}

// Sorting sprites and reading a GPU sim back are too slow to do for nothing.
TEST(only_a_scene_that_can_lower_alpha_expects_faces) {
    const struct {
        const char *keys, *update;
        bool fades;
    } cases[] = {
        {"color: {between: ['#ff0000', '#0000ff']}", "", false},
        {"", "color_over_life: {gradient: ['#ff0000', '#00ff00', '#0000ff']}", false},
        {"", "kernel: {code: 'void main() { Cd = vec4(P, 1.0); }'}", false},
        {"color: 'mix(vec4(1, 0, 0, 1), vec4(1), P.x)'", "", false},
        {"", "kernel: {code: 'void main() { Cd.rgb *= 0.9; }'}", false},
        {"color: {between: ['#ff0000', '#0000ff80']}", "", true},
        {"", "color_over_life: {gradient: ['#ff0000', '#00ff0080', '#0000ff']}", true},
        {"", "kernel: {code: 'void main() { Cd.a *= 0.9; }'}", true},
        {"", "opacity_over_life", true},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        scene_fixture fixture;
        scene_fixture_open(&fixture,
                           scene_text(EVEN ONE_SYSTEM
                                      "    emit: [point: {count: 1, life: 9, %s}]\n"
                                      "    update: [%s]\n    draw: [meshes: {size: 1}]\n",
                                      cases[i].keys, cases[i].update),
                           NULL);
        assert_int_equal(fixture.drawing->opaque->fades, cases[i].fades);
        scene_fixture_close(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_surface_hides_its_alpha_of_each_pixel_with_no_seams),
        cmocka_unit_test(a_translucent_shape_has_its_alpha_of_the_opaque_ones_light),
        cmocka_unit_test(a_translucent_rope_covers_its_width),
        cmocka_unit_test(meshes_and_sprites_blend_in_order_of_depth),
        cmocka_unit_test(blur_spreads_a_translucent_mesh_and_keeps_its_light),
        cmocka_unit_test(only_a_scene_that_can_lower_alpha_expects_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
