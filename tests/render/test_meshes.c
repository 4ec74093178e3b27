// Instanced meshes: their outlines, their rotations and their light.
#include "scene_fixture.h"
#include "support/scratch.h"

#define MESHES ONE_SYSTEM "    emit: [point: {%s}]\n    draw: [meshes: {color: \"#ffffff\", %s}]\n"

// The moments of the coverage.
static moments coverage_of(scene_fixture *fixture) {
    const hdr_framebuffer *framebuffer = &fixture->base.framebuffer;
    for (int y = 0; y < SIDE; y++)
        memcpy(framebuffer_row(&framebuffer->levels[0], y),
               plane_row(framebuffer, framebuffer->coverage, y), SIDE * sizeof(float));
    return sprite_fixture_measure(&fixture->base);
}

static moments outline_of(const char *text, const char *path) {
    scene_fixture fixture;
    scene_fixture_open(&fixture, text, path);
    moments found = coverage_of(&fixture);
    scene_fixture_close(&fixture);
    return found;
}

static moments outline_with(const char *keys, const char *draw) {
    return outline_of(scene_text(FRONT_UNEXPOSED MESHES, keys, draw), NULL);
}

// With a count of 2 the mesh is instanced, and with 1 it is projected whole.
TEST(built_in_shapes_have_their_outlines) {
    const struct {
        const char *draw;
        double area;
    } cases[] = {
        {"size: 4", 1600},
        {"size: 4, shape: cylinder, facing: [0, 0, 1]", 8 * 400 * sin(PI / 8)},
        {"size: 4, shape: sphere", 400 * PI},
        {"size: 4, shape: cone", 400 * cos(PI / 12)},
        {"size: 4, facing: [0, 1, 1]", 1600 * sqrt(2)},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_near(outline_with("count: 1", cases[i].draw).total / cases[i].area, 1, 0.004);
        assert_near(outline_with("count: 2", cases[i].draw).total / cases[i].area, 1, 0.004);
    }
    assert_near(outline_with("count: 2, pscale: 0.5, angle: 45", "size: 4").total, 400 * sqrt(2),
                3);
}

// A cone's outline has its centre a sixth of its length behind its middle.
TEST(a_mesh_points_along_a_vector_or_a_quaternion) {
    moments flying =
        outline_with("count: 2, velocity: [3, -4, 0]", "size: 6, shape: cone, facing: vel");
    assert_near(flying.x, -6, 0.05);
    assert_near(flying.y, 8, 0.05);

    moments falling =
        outline_with("count: 2, velocity: [0, -1, 0]", "size: 6, shape: cone, facing: vel");
    assert_near(falling.y, 10, 0.05);

    moments turned =
        outline_of(scene_text(FRONT_UNEXPOSED MESHES "    attributes: {turn: vec4}\n",
                              "count: 2, turn: [0, 0, 1, 1]", "size: 6, shape: cone, facing: turn"),
                   NULL);
    assert_near(turned.x, 10, 0.05);
    assert_near(turned.y, 0, 0.05);
}

TEST(a_local_system_turns_with_its_sim) {
    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       scene_text(FRONT_UNEXPOSED MESHES "    space: local\n",
                                  "count: 1, velocity: [0, 2, 0]", "size: 1, facing: vel"),
                       NULL);
    mote_quat quarter = mote_quat_from_axis_angle(mote_vec3_make(0, 0, 1), (float)PI / 2);
    require(mote_sim_teleport(fixture.run.sim, mote_vec3_make(0, 0, 0), quarter, NULL));
    scene_fixture_seek(&fixture, 0);

    const mote_instance *placed = fixture.frame->solids[0].instances;
    assert_near(placed->velocity.x, -2, 1e-5);
    assert_near(mote_quat_rotate(placed->rotation, mote_vec3_make(0, 1, 0)).x, -1, 1e-5);
    scene_fixture_close(&fixture);
}

TEST(a_matte_face_is_lit_by_the_formula) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        scene_text(FRONT
                   "}\n" UNEXPOSED
                   ", light: {from: [3, 0, 4], color: [2, 1, 0], ambient: [0, 0.1, 0.5]}}\n" MESHES,
                   "count: 2, color: [0.5, 0.5, 0.5]", "size: 4, roughness: 1"),
        NULL);
    double direct = 0.8 * (0.6 + 0.4 * 0.8);
    assert_near(scene_fixture_light(&fixture, 3, 7, 0), 2 * 0.5 * direct, 1e-5);
    assert_near(scene_fixture_light(&fixture, 3, 7, 1), 0.5 * direct + 0.05, 1e-5);
    assert_near(scene_fixture_light(&fixture, 3, 7, 2), 0.25, 1e-5);
    scene_fixture_close(&fixture);
}

TEST(a_files_mesh_is_centred_scaled_and_creased) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "roof.obj",
                  "v 100 0 0\nv 100 10 0\nv 110 0 1\nv 110 10 1\nv 120 0 0\nv 120 10 0\n"
                  "v 120 0 -9\nv 120 10 -9\nf 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\n");

    scene_fixture fixture;
    const char *path = scratch_path(&folder, "scene.yaml");
    const char *text = scene_text(FRONT_UNEXPOSED MESHES, "count: 2", "size: 4, file: roof.obj");
    moments outline = outline_of(text, path);
    assert_near(outline.total, 40 * 20, 1);
    assert_near(outline.x, 0, 0.01);

    // The ridge is smooth, and the edge with the wall is doubled.
    scene_fixture_open(&fixture, text, path);
    const mote_solid *roof = fixture.frame->solids;
    assert_int_equal(roof->vertex_count, 10);
    for (int i = 0; i < roof->vertex_count; i++)
        if (roof->vertices[i].position.x == 0)
            assert_near(roof->vertices[i].normal.z, 1, 1e-6);
    scene_fixture_close(&fixture);
    scratch_close(&folder);
}

// A cube of side 2 whose near face is 2 m away fills half of a picture with a fov of 90 degrees.
TEST(instances_are_whole_in_perspective_and_near_ones_hide_far_ones) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        scene_text("camera: {position: [0, 0, 0], target: [0, 0, -1], fov: 90}\n" UNEXPOSED
                   ", light: {from: [0, 0, 1], color: [0, 0, 0], ambient: [1, 1, 1]}, occlusion: "
                   "0}\n" MESHES,
                   "count: 4, position: \"vec3(0.0, id == 3u ? -2.0 : 0.0, id == 3u ? -0.9 : id == "
                   "1u ? -3.0 : -6.0)\","
                   "color: \"vec4(float(id), 0.0, 0.0, 1.0)\"",
                   "size: 2, roughness: 1"),
        NULL);
    assert_near(scene_fixture_light(&fixture, 0, 0, 0), 1, 1e-5);
    assert_near(scene_fixture_light(&fixture, 24, 24, 3), 1, 0);
    assert_near(scene_fixture_light(&fixture, 25, 24, 3), 0, 0);
    assert_near(scene_fixture_light(&fixture, 24, 25, 3), 0, 0);

    // The top of the one below passes the camera, and takes more of the sky.
    assert_near(scene_fixture_light(&fixture, 0, -50, 0), 3 * 1.6, 1e-4);
    scene_fixture_close(&fixture);
}

TEST(colliders_show_on_request_and_move) {
    static const char scene[] = FRONT "}\n" UNEXPOSED ", colliders: %s}\n" ONE_SYSTEM
                                      "    emit: [point: {count: 1, position: [0, 4, 0]}]\n"
                                      "    update: [collide_box: {size: [2, 1, 1], position: "
                                      "{keys: [[0, [0, 0, 0]], [1, [3, 0, 0]]]}}]\n"
                                      "    draw: []\n";
    assert_near(outline_of(scene_text(scene, "false"), NULL).total, 0, 0);
    assert_near(outline_of(scene_text(scene, "true"), NULL).total, 20 * 10, 0.5);

    scene_fixture fixture;
    scene_fixture_open(&fixture, scene_text(scene, "\"#ff0000\""), NULL);
    scene_fixture_seek(&fixture, 0.5);
    assert_near(sprite_fixture_measure(&fixture.base).x, 15, 0.01);
    assert_between(
        scene_fixture_light(&fixture, 15, 0, 1) / scene_fixture_light(&fixture, 15, 0, 0), 0, 0.05);
    scene_fixture_close(&fixture);
}

// The cube is stuck to the top of the box, above its middle. Both go at 60 m/s.
TEST(between_steps_a_collider_is_drawn_with_what_is_stuck_to_it) {
    static const char scene[] =
        FRONT "}\n" UNEXPOSED ", colliders: true}\nprewarm: %g\n" ONE_SYSTEM
              "    emit: [point: {count: 1, position: ['60.0 * time', 0.5, 0]}]\n"
              "    update: [collide_box: {size: [9, 1, 1], position: ['60.0 * time', 0, 0],\n"
              "                           response: stick}]\n"
              "    draw: [meshes: {size: 1}]\n";
    for (int is_warm = 0; is_warm < 2; is_warm++) {
        scene_fixture fixture;
        scene_fixture_open(&fixture, scene_text(scene, 0.1 * is_warm), NULL);
        scene_fixture_seek(&fixture, is_warm ? -0.01 : 0.02);
        float x = fixture.frame->solids[1].instances->position.x;
        assert_near(x, is_warm ? -0.6 : 1.2, 1e-4);
        assert_near(fixture.frame->solids[0].instances->position.x, x, 1e-3);
        scene_fixture_close(&fixture);
    }
}

TEST(a_collider_is_drawn_where_the_host_has_set_it_for_any_substeps) {
    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       FRONT
                       "}\n" UNEXPOSED ", colliders: true}\n" ONE_SYSTEM
                       "    substeps: 3\n    emit: [point: {count: 1}]\n    update: [collide_box]\n"
                       "  - {name: later, emit: [point: {count: 1}]}\n",
                       NULL);
    for (int step = 0; step < 4; step++) {
        scene_fixture_seek(&fixture, step / 60.0);
        float x = (float)step + 1;
        require(
            mote_sim_set(fixture.run.sim, "s.collide_box.position", (float[]){x, 0, 0}, 3, NULL));
        scene_fixture_seek(&fixture, step / 60.0);
        assert_near(fixture.frame->solids[0].instances->position.x, x, 1e-5);
    }
    scene_fixture_close(&fixture);
}

// A metre is 10 pixels. Each starts with no size, and is seen after a second.
TEST(colliders_are_drawn_in_their_current_shapes) {
    const struct {
        const char *collider;
        double area;
    } cases[] = {
        {"box: {size: [3 * time, time, 1]", 300},
        {"sphere: {radius: time", 100 * PI},
        {"capsule: {radius: 0.5 * time, height: 2 * time", 200 + 25 * PI},
        {"field: {distance: 'length(P) - time'", 100 * PI},
        {"height: {height: 'time * P.z', size: [2, 1, 2]", 400},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        scene_fixture fixture;
        scene_fixture_open(&fixture,
                           scene_text(FRONT "}\n" UNEXPOSED ", colliders: true}\n" ONE_SYSTEM
                                            "    emit: [point: {count: 1}]\n    draw: []\n"
                                            "    update: [collide_%s, position: [1, 0, 0]}]\n",
                                      cases[i].collider),
                           NULL);
        scene_fixture_seek(&fixture, 1);
        moments found = coverage_of(&fixture);
        assert_near(found.total, cases[i].area, 0.03 * cases[i].area);
        assert_near(found.x, 10, 0.1);
        scene_fixture_close(&fixture);
    }
}

TEST(a_collider_is_drawn_at_the_size_that_the_host_sets) {
    scene_fixture fixture;
    scene_fixture_open(&fixture,
                       FRONT
                       "}\n" UNEXPOSED ", colliders: true}\n" ONE_SYSTEM
                       "    emit: [point: {count: 1}]\n    draw: []\n    update: [collide_box]\n",
                       NULL);
    require(mote_sim_set(fixture.run.sim, "s.collide_box.size", (float[]){3, 2, 1}, 3, NULL));
    scene_fixture_seek(&fixture, 0.1);
    assert_near(coverage_of(&fixture).total, 600, 0.5);
    scene_fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_shapes_have_their_outlines),
        cmocka_unit_test(a_mesh_points_along_a_vector_or_a_quaternion),
        cmocka_unit_test(a_local_system_turns_with_its_sim),
        cmocka_unit_test(a_matte_face_is_lit_by_the_formula),
        cmocka_unit_test(a_files_mesh_is_centred_scaled_and_creased),
        cmocka_unit_test(instances_are_whole_in_perspective_and_near_ones_hide_far_ones),
        cmocka_unit_test(colliders_show_on_request_and_move),
        cmocka_unit_test(between_steps_a_collider_is_drawn_with_what_is_stuck_to_it),
        cmocka_unit_test(a_collider_is_drawn_where_the_host_has_set_it_for_any_substeps),
        cmocka_unit_test(colliders_are_drawn_in_their_current_shapes),
        cmocka_unit_test(a_collider_is_drawn_at_the_size_that_the_host_sets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
