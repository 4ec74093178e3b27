// A crowd holds its density limit, comes to rest, and keeps its discs apart.
#include "world.h"

static mote_vec2 position_of(const world *w, int row) {
    return (mote_vec2){w->view->x[row], w->view->y[row]};
}

static void check_settling(mote_vec2 corner) {
    enum {
        COUNT = 10000
    };
    world w;
    world_open(&w, 128, 128);
    world_start(&w);
    world_set_goal(&w, goal_at(64, 64, 2));
    world_scatter(&w, COUNT, (mote_vec2){0, 0}, corner, 0);
    world_run(&w, 60);

    static mote_vec2 positions[3][COUNT];
    for (int step = 0; step < 3; step++) {
        world_run(&w, STEP);
        for (int i = 0; i < COUNT; i++)
            positions[step][i] = position_of(&w, i);
    }

    int reversed = 0, near = 0;
    for (int i = 0; i < COUNT; i++) {
        reversed += mote_vec2_dot(mote_vec2_sub(positions[1][i], positions[0][i]),
                                  mote_vec2_sub(positions[2][i], positions[1][i])) < 0;
        near += mote_vec2_distance(positions[2][i], (mote_vec2){64, 64}) <
                1.25f * sqrtf(COUNT / 2.5f / MOTE_PI);
    }

    print_message("reversed %d, near %d, peak %.3f\n", reversed, near,
                  world_peak_density(&w) / 2.5);
    assert_between(reversed, 0, 0.01 * COUNT - 1);
    assert_between(near, 0.95 * COUNT, COUNT);
    assert_between(world_peak_density(&w), 0.8 * 2.5, 1.2 * 2.5);
    assert_int_equal(w.recorder.warnings, 0);
    world_close(&w);
}

TEST(slow_ten_thousand_settle_from_all_around) {
    check_settling((mote_vec2){128, 128});
}

TEST(slow_ten_thousand_settle_from_a_crush_in_one_corner) {
    check_settling((mote_vec2){20, 20});
}

TEST(pressure_only_pushes) {
    world w;
    world_open(&w, 40, 40);
    world_start(&w);
    for (int row = 0; row < 20; row++)
        for (int column = 0; column < 20; column++)
            world_add(&w, 10.3f + (float)column, 10.3f + (float)row, 0);

    world_run(&w, 2);
    assert_near(mote_crowd_probe(w.crowd, (mote_vec2){20, 20}, 0).density, 1, 0.01);
    for (int i = 0; i < w.view->count; i++)
        assert_near(w.view->x[i], 10.3f + (float)(i % 20), 0);
    world_close(&w);
}

TEST(agents_born_at_one_point_spread_out) {
    world w;
    world_open(&w, 48, 48);
    world_start(&w);
    for (int i = 0; i < 1000; i++)
        world_add(&w, 24, 24, 0);

    world_run(&w, 12);
    assert_between(world_peak_density(&w), 1, 1.3 * 2.5);
    world_close(&w);
}

TEST(the_limit_holds_for_other_cells_and_step_rates) {
    const struct { float cell, step; } cases[] = {{0.5f, STEP}, {1, 0.1f}};

    for (int i = 0; i < COUNT_OF(cases); i++) {
        world w;
        world_open(&w, (int)(48 / cases[i].cell), (int)(48 / cases[i].cell));
        w.desc.cell = cases[i].cell;
        world_start(&w);
        world_set_goal(&w, goal_at(24, 24, 1));
        world_scatter(&w, 1500, (mote_vec2){0, 0}, (mote_vec2){48, 48}, 0);

        for (int step = 0; (float)step * cases[i].step < 15; step++)
            require(mote_crowd_step(w.crowd, cases[i].step, NULL));
        assert_between(world_peak_density(&w), 0.8 * 2.5, 1.2 * 2.5);
        world_close(&w);
    }
}

TEST(an_overfull_map_stays_finite_and_warns_once) {
    world w;
    world_open(&w, 10, 10);
    world_start(&w);
    world_set_goal(&w, goal_at(5, 5, 1));
    world_scatter(&w, 2500, (mote_vec2){0, 0}, (mote_vec2){10, 10}, 0);

    world_run(&w, 20);
    for (int i = 0; i < w.view->count; i++) {
        assert_between(world_wall_gap(&w, position_of(&w, i), 0.2f), 0.199, 1);
        assert_between(hypotf(w.view->vx[i], w.view->vy[i]), 0, 1.1 * 4 + 1e-3);
    }
    assert_int_equal(w.recorder.warnings, 1);
    assert_contains(w.recorder.last_warning.message, "2500 agents, and room for 250");
    world_close(&w);
}

static float closest_pair(bool contacts) {
    world w;
    world_open(&w, 32, 32);
    w.desc.contacts = contacts;
    w.desc.radius = 0.25f;
    world_start(&w);
    world_set_goal(&w, goal_at(16, 16, 1));
    world_scatter(&w, 600, (mote_vec2){0, 0}, (mote_vec2){32, 32}, 0);
    world_run(&w, 15);

    float closest = INFINITY;
    for (int i = 0; i < w.view->count; i++)
        for (int j = 0; j < i; j++)
            closest = fminf(closest, mote_vec2_distance(position_of(&w, i), position_of(&w, j)));
    world_close(&w);
    return closest;
}

TEST(contacts_keep_discs_apart) {
    assert_between(closest_pair(false), 0, 0.1);
    assert_between(closest_pair(true), 0.8 * 0.5, 0.5);
}

TEST(two_who_meet_head_on_pass_and_the_lighter_gives_way) {
    world w;
    world_open(&w, 21, 9);
    w.desc.contacts = true;
    w.desc.groups = (const mote_crowd_group[]){{2, 0.4f}, {2, 0.4f}};
    w.desc.group_count = 2;
    world_start(&w);

    mote_goal goals[] = {goal_at(20, 4.5f, 1), goal_at(1, 4.5f, 1)};
    for (int i = 0; i < 2; i++) {
        goals[i].group = i;
        goals[i].extent.y = 9;
    }
    world_set_goals(&w, goals, 2);

    mote_agent light = world_add(&w, 5, 4.5f, 0);
    mote_agent heavy = world_add(&w, 16, 4.5f, 1);
    mote_agent_desc desc = world_agent(&w, heavy);
    desc.mass = 9;
    require(mote_crowd_set(w.crowd, heavy, &desc, NULL));

    world_run(&w, 10);
    assert_between(world_agent(&w, light).position.x, 19, 21);
    assert_between(world_agent(&w, heavy).position.x, 0, 2);
    assert_between(fabsf(world_agent(&w, light).position.y - 4.5f), 0.65, 1);
    assert_between(fabsf(world_agent(&w, heavy).position.y - 4.5f), 0.02, 0.15);
    world_close(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_ten_thousand_settle_from_all_around),
        cmocka_unit_test(slow_ten_thousand_settle_from_a_crush_in_one_corner),
        cmocka_unit_test(pressure_only_pushes),
        cmocka_unit_test(agents_born_at_one_point_spread_out),
        cmocka_unit_test(the_limit_holds_for_other_cells_and_step_rates),
        cmocka_unit_test(an_overfull_map_stays_finite_and_warns_once),
        cmocka_unit_test(contacts_keep_discs_apart),
        cmocka_unit_test(two_who_meet_head_on_pass_and_the_lighter_gives_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
