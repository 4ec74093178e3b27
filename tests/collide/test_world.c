// The colliders that a host adds, moves and removes.
#include "mote/colliders.h"
#include "mote/live.h"
#include "mote/snapshot.h"
#include "support/scenes.h"

#include <math.h>

#define V3 mote_vec3_make
#define UNTURNED mote_quat_identity()
#define AT_REST "point: {count: 1, position: [1, 0, 0]}"
#define DROPPED "point: {count: 1, position: [1, 1, 0], velocity: [0, -30, 0]}"

static host owner;
static mote_colliders *set;

static int open_set(void **state) {
    (void)state;
    host_open(&owner, 1, MOTE_SIMD_BEST);
    set = mote_colliders_create(owner.context, NULL, NULL);
    return set == NULL;
}

static int close_set(void **state) {
    (void)state;
    mote_colliders_destroy(set);
    host_close(&owner);
    return 0;
}

static void open_in(running *run, mote_colliders *colliders, const char *emit, const char *keys,
                    const char *more) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.colliders = colliders;
    run_open(run,
             scene_text(ONE_SYSTEM "    emit: [%s]\n    update: [collide_world: {%s}]\n%s", emit,
                        keys, more),
             &(run_setup){.sim = &desc});
}

// A square of 4 m in the plane y = `height`.
static int32_t add_square(mote_colliders *to, float height) {
    const mote_vec3 corners[] = {
        {-2, height, -2}, {2, height, -2}, {2, height, 2}, {-2, height, 2}};
    return mote_colliders_add_mesh(to, corners, 4, (const uint32_t[]){0, 1, 2, 0, 2, 3}, 2, NULL);
}

// Each has its top at y = 0 above x = 1.
static int32_t add_floor(mote_collider_shape shape) {
    static const float depths[] = {0, 0.5f, 1, 0.5f, 0};
    mote_collider_desc desc = mote_collider_defaults();
    desc.shape = shape;
    desc.position = V3(1, -depths[shape], 0);
    desc.mesh = shape == MOTE_COLLIDER_MESH ? add_square(set, 0) : 0;

    mote_error error;
    int32_t id = mote_colliders_add(set, &desc, &error);
    require_ok(id, error);
    return id;
}

static int32_t add_wall(void) {
    mote_collider_desc desc = mote_collider_defaults();
    desc.box_size = V3(0.01f, 1, 1);
    return mote_colliders_add(set, &desc, NULL);
}

static int32_t stuck_of(const running *run) {
    return *(const int32_t *)mote_sim_column(run->sim, NULL, "stuck");
}

TEST(each_shape_stops_points_from_when_it_is_added_until_it_is_removed) {
    for (mote_collider_shape shape = 0; shape <= MOTE_COLLIDER_MESH; shape++) {
        running run;
        open_in(&run, set, DROPPED, "bounce: 0, point_radius: 0.1", "    forces: [gravity]\n");
        run_steps(&run, 1);
        int32_t id = add_floor(shape);
        run_steps(&run, 10);
        assert_near(*run_floats(&run, "P.y"), 0.1, 1e-4);

        require(mote_colliders_remove(set, id, NULL));
        run_steps(&run, 30);
        assert_between(*run_floats(&run, "P.y"), -2, -1);
        require(!mote_colliders_remove(set, id, NULL));
        run_close(&run);
    }
}

// The sims differ in their substeps and in their steps to a frame.
TEST(a_move_sweeps_through_each_sim_at_its_own_pace) {
    const char *const rates[] = {"", "substeps: 7\n", "step_rate: 240\n"};
    int32_t wall = add_wall();
    running runs[COUNT_OF(rates)];
    for (int i = 0; i < COUNT_OF(rates); i++)
        open_in(&runs[i], set, "point: {count: 1, position: [12.005, 0, 0]}", "", rates[i]);

    for (int frame = 0; frame <= 2; frame++) {
        require(mote_colliders_move(set, wall, V3(10.0f * (float)frame, 0, 0), UNTURNED, NULL));
        for (int i = 0; i < COUNT_OF(rates); i++)
            require(mote_sim_advance(runs[i].sim, 1 / 60.0, NULL));
    }
    for (int i = 0; i < COUNT_OF(rates); i++) {
        assert_near(*run_floats(&runs[i], "vel.x"), 900, 0.1);
        assert_near(*run_floats(&runs[i], "P.x"), 12.005 + 1.5 * 8, 1e-2);
        run_close(&runs[i]);
    }
}

TEST(a_teleport_pushes_nothing) {
    running run;
    int32_t wall = add_wall();
    open_in(&run, set, AT_REST, "", "substeps: 2\n");
    run_steps(&run, 1);
    require(mote_colliders_teleport(set, wall, V3(2.002f, 0, 0), UNTURNED, NULL));
    run_steps(&run, 2);
    assert_near(*run_floats(&run, "P.x"), 1, 0);
    run_close(&run);
}

// A quarter turn about z takes y to -x. The next collider takes the removed one's slot.
TEST(a_stuck_point_rides_its_collider_until_that_is_removed) {
    running run;
    int32_t id = add_floor(MOTE_COLLIDER_BOX);
    open_in(&run, set, DROPPED, "response: stick", "substeps: 3\n");
    run_steps(&run, 3);
    assert_int_equal(stuck_of(&run), id);

    mote_quat turned = mote_quat_from_axis_angle(V3(0, 0, 1), (float)PI / 2);
    require(mote_colliders_move(set, id, V3(3, 0, 0), turned, NULL));
    run_steps(&run, 2);
    assert_near(*run_floats(&run, "P.x"), 2.5, 1e-5);
    assert_near(*run_floats(&run, "vel.x"), 0, 0);
    require(mote_colliders_teleport(set, id, V3(50, 0, 0), turned, NULL));
    run_steps(&run, 1);
    assert_near(*run_floats(&run, "P.x"), 49.5, 1e-4);

    require(mote_colliders_remove(set, id, NULL) && add_wall() != id);
    run_steps(&run, 1);
    assert_int_equal(stuck_of(&run), 0);
    run_close(&run);
}

TEST(layers_choose_who_collides_and_a_sim_needs_no_set) {
    mote_collider_desc desc = mote_collider_defaults();
    desc.shape = MOTE_COLLIDER_PLANE;
    desc.layers = 6;
    require(mote_colliders_add(set, &desc, NULL));
    for (int i = 0; i < 3; i++) {
        running run;
        open_in(&run, i < 2 ? set : NULL, DROPPED, i == 1 ? "layers: 9" : "layers: 5", "");
        run_steps(&run, 3);
        assert_near(*run_floats(&run, "vel.y"), i == 0 ? 15 : -30, 1e-4);
        run_close(&run);
    }
}

// The sim carries its point into the wall at 60 m/s.
TEST(a_local_system_meets_the_set_in_the_world) {
    running run;
    add_wall();
    open_in(&run, set, AT_REST, "bounce: 0", "    space: local\n");
    for (int step = 0; step < 4; step++) {
        require(mote_sim_move(run.sim, V3(0.5f - (float)step, 0, 0), UNTURNED, NULL));
        run_steps(&run, 1);
    }
    assert_near(run_points(&run)->x[0], 0.005, 1e-4);
    run_close(&run);
}

TEST(removing_a_mesh_leaves_the_others_whole) {
    running run;
    int32_t first = add_square(set, 0.5f);
    mote_collider_desc desc = mote_collider_defaults();
    desc.shape = MOTE_COLLIDER_MESH;
    desc.mesh = add_square(set, -1);
    require(mote_colliders_add(set, &desc, NULL));
    open_in(&run, set, DROPPED, "bounce: 0", "");
    run_steps(&run, 1);

    require(!mote_colliders_remove_mesh(set, desc.mesh, NULL));
    require(mote_colliders_remove_mesh(set, first, NULL) && add_square(set, 0.2f));
    run_steps(&run, 6);
    assert_near(*run_floats(&run, "P.y"), -1, 1e-4);
    run_close(&run);
}

TEST(a_shift_moves_a_shared_set_once) {
    int32_t id = add_floor(MOTE_COLLIDER_MESH);
    running runs[2];
    for (int i = 0; i < 2; i++) {
        open_in(&runs[i], set, DROPPED, "bounce: 0", "    forces: [gravity]\n");
        run_steps(&runs[i], 5);
    }

    for (int shifts = 1; shifts <= 2; shifts++) {
        require(shifts == 1 || mote_colliders_shift_origin(set, V3(0, -1000, 0), NULL));
        for (int i = 0; i < 2; i++) {
            require(mote_sim_shift_origin(runs[i].sim, V3(0, -1000, 0), NULL));
            run_steps(&runs[i], 20);
            assert_near(*run_floats(&runs[i], "P.y"), 1000 * shifts, 0.05);
        }

        mote_vec3 position;
        mote_quat rotation;
        require(mote_colliders_pose(set, id, &position, &rotation, NULL));
        assert_near(position.y, 1000 * shifts, 0);
    }
    run_close(&runs[0]);
    run_close(&runs[1]);
}

#define SPRAY \
    "sphere: {count: 50, position: [1, 1, 0], direction: [0, -1, 0], speed: 9, spread: 60}"

// The snapshot is taken with a move pending. The second set has its meshes in another order.
TEST(a_snapshot_brings_back_the_set) {
    static uint8_t bytes[1 << 16];
    int32_t floor = add_floor(MOTE_COLLIDER_MESH);
    int32_t wall = add_wall();
    running saved;
    open_in(&saved, set, SPRAY, "response: stick", "");
    run_steps(&saved, 6);
    require(mote_colliders_move(set, floor, V3(1, 0.1f, 0), UNTURNED, NULL));
    size_t size = mote_sim_save(saved.sim, bytes, sizeof bytes, NULL);
    require(size > 0 && size <= mote_sim_snapshot_limit(saved.sim));
    run_steps(&saved, 6);
    uint64_t hash = mote_sim_hash(saved.sim);

    require(mote_colliders_remove(set, floor, NULL) && add_wall() && add_wall());
    require(mote_sim_hash(saved.sim) != hash);
    run_steps(&saved, 1);
    require(mote_sim_restore(saved.sim, bytes, size, NULL));
    run_steps(&saved, 6);
    require(mote_sim_hash(saved.sim) == hash);

    running loaded;
    mote_error error;
    mote_colliders *other = mote_colliders_create(owner.context, NULL, NULL);
    open_in(&loaded, other, SPRAY, "response: stick", "");
    require(add_square(other, 7) && !mote_sim_restore(loaded.sim, bytes, size, &error));
    require(strstr(error.message, "add the mesh"));
    require(add_square(other, 0) && mote_sim_restore(loaded.sim, bytes, size, NULL));
    run_steps(&loaded, 6);
    require(mote_sim_hash(loaded.sim) == hash && mote_colliders_remove(other, wall, NULL));
    run_close(&loaded);
    mote_colliders_destroy(other);

    open_in(&loaded, NULL, SPRAY, "response: stick", "");
    require(!mote_sim_restore(loaded.sim, bytes, size, &error) &&
            strstr(error.message, "has none"));
    run_close(&loaded);
    run_close(&saved);
}

TEST(a_reload_keeps_points_on_the_sets_colliders) {
    running runs[2];
    int32_t id = add_floor(MOTE_COLLIDER_SPHERE);
    for (int i = 0; i < 2; i++)
        open_in(&runs[i], set, DROPPED, "response: stick", "");
    run_steps(&runs[0], 3);
    require(mote_colliders_move(set, id, V3(4, -0.5f, 0), UNTURNED, NULL));
    assert_int_equal(mote_sim_inherit(runs[1].sim, runs[0].sim, NULL), 1);
    run_steps(&runs[1], 1);
    assert_near(*run_floats(&runs[1], "P.x"), 4, 1e-5);
    run_close(&runs[0]);
    run_close(&runs[1]);
}

static void require_refusal(int32_t result, const mote_error *error, const char *part) {
    require(result == 0 && strstr(error->message, part));
}

TEST(bad_arguments_and_full_sets_are_refused) {
    mote_error error;
    mote_colliders_desc limits = mote_colliders_defaults();
    limits.max_colliders = 5000;
    require_refusal(!!mote_colliders_create(owner.context, &limits, &error), &error, "4096");
    limits.max_colliders = 1;
    limits.max_triangles = 1;
    mote_colliders *small = mote_colliders_create(owner.context, &limits, NULL);

    const mote_vec3 at[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {NAN, 0, 0}};
    const uint32_t triangles[] = {0, 1, 3, 0, 1, 2, 0, 1, 4, 0, 1, 5};
    const char *const faults[] = {"max_triangles", "an area", "not finite", "uses position 5"};
    for (int i = 0; i < COUNT_OF(faults); i++)
        require_refusal(mote_colliders_add_mesh(small, at, 5, triangles + 3 * i, i ? 1 : 2, &error),
                        &error, faults[i]);

    mote_collider_desc desc = mote_collider_defaults();
    desc.box_size.y = 0;
    require_refusal(mote_colliders_add(small, &desc, &error), &error, "size");
    desc.shape = MOTE_COLLIDER_MESH;
    require_refusal(mote_colliders_add(small, &desc, &error), &error, "no mesh 0");
    require_refusal(mote_colliders_add(NULL, &desc, &error), &error, "NULL");

    int32_t id = mote_colliders_add(small, NULL, NULL);
    require_refusal(mote_colliders_add(small, NULL, &error), &error, "full");
    require_refusal(mote_colliders_move(small, id, at[4], UNTURNED, &error), &error, "finite");
    require_refusal(mote_colliders_move(small, id + 1, at[0], UNTURNED, &error), &error,
                    "no collider");
    mote_colliders_destroy(small);
}

#define WITH_SET(test) cmocka_unit_test_setup_teardown(test, open_set, close_set)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SET(each_shape_stops_points_from_when_it_is_added_until_it_is_removed),
        WITH_SET(a_move_sweeps_through_each_sim_at_its_own_pace),
        WITH_SET(a_teleport_pushes_nothing),
        WITH_SET(a_stuck_point_rides_its_collider_until_that_is_removed),
        WITH_SET(layers_choose_who_collides_and_a_sim_needs_no_set),
        WITH_SET(a_local_system_meets_the_set_in_the_world),
        WITH_SET(removing_a_mesh_leaves_the_others_whole),
        WITH_SET(a_shift_moves_a_shared_set_once),
        WITH_SET(a_snapshot_brings_back_the_set),
        WITH_SET(a_reload_keeps_points_on_the_sets_colliders),
        WITH_SET(bad_arguments_and_full_sets_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
