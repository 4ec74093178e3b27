// Agents get past each other, stop when they should, and are stopped by what is solid.
#include "world.h"

static void open_with_two_groups(world *w, int width, int height, float radius) {
    static mote_crowd_group groups[2];
    groups[0] = groups[1] = (mote_crowd_group){4, radius};
    world_open(w, width, height);
    w->desc.groups = groups;
    w->desc.group_count = 2;
}

static float seconds_until_only(world *w, int count, float max_seconds) {
    int steps = 0;
    for (; w->view->count > count && (float)steps * STEP < max_seconds; steps++)
        world_run(w, STEP);
    assert_int_equal(w->view->count, count);
    return (float)steps * STEP;
}

TEST(a_door_a_little_wider_than_a_person_never_jams) {
    const struct {
        int cells;
        bool walks;
        float anticipation;
    } doors[] = {{3, true, 0}, {4, true, 0}, {4, false, 0}, {4, true, 1}};

    for (int i = 0; i < COUNT_OF(doors); i++) {
        world w;
        world_open(&w, 40, 30);
        world_paint(&w, 25, 0, 1, 30, 0);
        world_paint(&w, 25, 14, 1, doors[i].cells, 1);
        w.desc.cell = 0.2f;
        w.desc.radius = 0.25f;
        w.desc.speed = doors[i].walks ? 1.34f : 4;
        w.desc.max_density = 5.4f;
        w.desc.pedestrians = doors[i].walks;
        w.desc.contacts = true;
        w.desc.anticipation = doors[i].anticipation;
        world_start(&w);

        mote_goal out = goal_at(7, 3, 0.7f);
        out.exit = true;
        world_set_goal(&w, out);
        world_scatter(&w, 25, (mote_vec2){0.5f, 0.5f}, (mote_vec2){4.5f, 5.5f}, 0);
        seconds_until_only(&w, 0, 40);
        world_close(&w);
    }
}

TEST(agents_with_many_destinations_share_a_narrow_door) {
    world w;
    world_open(&w, 60, 30);
    world_paint(&w, 25, 0, 1, 30, 0);
    world_paint(&w, 25, 14, 1, 3, 1);
    w.desc.cell = 0.2f;
    w.desc.radius = 0.25f;
    w.desc.speed = 2;
    w.desc.max_density = 5.4f;
    w.desc.contacts = true;
    world_start(&w);
    world_scatter(&w, 25, (mote_vec2){0.5f, 0.5f}, (mote_vec2){4.5f, 5.5f}, 0);
    for (int i = 0; i < 25; i++)
        world_order(&w, &w.view->agents[i], 1,
                    order_to(7 + (float)(i % 5), 0.8f + 0.2f * (float)(i - i % 5)));
    world_await(&w, 25, 40);
    world_close(&w);
}

// One stream's exit is much the nearer.
TEST(neither_of_two_crossing_streams_sweeps_the_other_aside) {
    world w;
    open_with_two_groups(&w, 90, 30, 0.3f);
    w.desc.contacts = true;
    world_start(&w);
    mote_goal ends[] = {goal_at(90, 15, 1), goal_at(20, 30, 1)};
    ends[0].extent.y = 30;
    ends[1].extent.x = 40;
    for (int i = 0; i < 2; i++) {
        ends[i].group = i;
        ends[i].exit = true;
    }
    world_set_goals(&w, ends, 2);

    for (int step = 0; step < 300; step++) {
        world_scatter(&w, 1, (mote_vec2){5, 10}, (mote_vec2){7, 20}, 0);
        world_scatter(&w, 1, (mote_vec2){15, 0}, (mote_vec2){25, 2}, 1);
        world_run(&w, 3 * STEP);
    }

    float drift = 0, count = 0;
    for (int i = 0; i < w.view->count; i++)
        if (w.view->groups[i] == 0 && w.view->x[i] > 30) {
            drift += w.view->y[i] - 15;
            count++;
        }
    print_message("drift %.2f m\n", drift / count);
    assert_between(drift / count, -2, 2);
    world_close(&w);
}

// Alone, it takes 8.3 s.
TEST(one_agent_gets_past_a_resting_crowd) {
    for (int i = 0; i < 5; i++) {
        world w;
        open_with_two_groups(&w, 40, 30, i < 3 ? 0.2f : 0.35f);
        w.desc.contacts = i > 0;
        w.desc.anticipation = i == 2 || i == 4 ? 1.0f : 0;
        world_start(&w);

        mote_goal goals[] = {goal_at(20, 15, 1), goal_at(37, 15, 1)};
        goals[0].group = 0;
        goals[1].group = 1;
        goals[1].exit = true;
        world_set_goals(&w, goals, 2);
        world_scatter(&w, 200, (mote_vec2){14, 9}, (mote_vec2){26, 21}, 0);
        world_run(&w, 6);
        assert_between(world_mean_speed(&w), 0, 0.1);

        world_add(&w, 3, 15, 1);
        assert_between(seconds_until_only(&w, 200, 30), 8, 14);
        world_close(&w);
    }
}

TEST(a_shallow_crowd_comes_to_rest) {
    const struct {
        mote_vec2 extent;
        int count;
    } goals[] = {{{8, 8}, 200}, {{30, 0}, 200}, {{0, 0}, 60}};

    for (int i = 0; i < COUNT_OF(goals); i++) {
        world w;
        world_open(&w, 40, 40);
        if (i == 0)
            world_paint(&w, 16, 16, 8, 8, 0);
        world_start(&w);

        mote_goal goal = goal_at(20, 20, 1);
        goal.extent = goals[i].extent;
        world_set_goal(&w, goal);
        world_scatter(&w, goals[i].count, (mote_vec2){0, 0}, (mote_vec2){40, 40}, 0);
        world_run(&w, 20);
        assert_between(world_mean_speed(&w), 0, 0.05);
        world_close(&w);
    }
}

TEST(one_rank_of_heavy_agents_holds_a_corridor) {
    for (int contacts = 0; contacts < 2; contacts++) {
        world w;
        open_with_two_groups(&w, 40, 4, 0.3f);
        w.desc.contacts = contacts;
        world_start(&w);
        for (int i = 0; i < 5; i++) {
            mote_agent_desc guard = agent_at(30, 0.4f + 0.8f * (float)i);
            guard.mass = contacts ? 1e6f : MOTE_IMMOVABLE;
            world_add_desc(&w, guard);
        }

        mote_goal goal = goal_at(38, 2, 1);
        goal.group = 1;
        world_set_goal(&w, goal);
        world_scatter(&w, 200, (mote_vec2){0, 0}, (mote_vec2){28, 4}, 1);
        world_run(&w, 15);
        for (int i = 0; i < w.view->count; i++)
            assert_between(w.view->x[i], i < 5 ? 29.99 : 0, i < 5 ? 30.01 : 29.7);
        world_close(&w);
    }
}

TEST(a_moving_obstacle_ploughs_through_a_crowd) {
    for (int contacts = 0; contacts < 2; contacts++) {
        world w;
        world_open(&w, 40, 20);
        w.desc.contacts = contacts;
        world_start(&w);
        mote_agent_desc desc = agent_at(3, 10);
        desc.mass = MOTE_IMMOVABLE;
        desc.radius = 2.5f;
        desc.velocity.x = 5;
        mote_agent tank = world_add_desc(&w, desc);
        world_scatter(&w, 300, (mote_vec2){10, 4}, (mote_vec2){25, 16}, 0);

        mote_order drive = mote_order_defaults();
        drive.kind = MOTE_ORDER_VELOCITY;
        drive.velocity.x = 5;
        world_order(&w, &tank, 1, drive);
        for (int step = 0; step < 360; step++) {
            world_run(&w, STEP);
            assert_int_equal(
                mote_crowd_within(w.crowd, world_agent(&w, tank).position, 2.6f, NULL, 0), 1);
        }
        assert_near(world_agent(&w, tank).position.x, 33, 0.05);
        assert_near(world_agent(&w, tank).position.y, 10, 1e-4);
        world_close(&w);
    }
}

TEST(a_hundred_swap_sides_of_a_circle_without_overlapping) {
    const struct { float radius, speed, circle; } cases[] = {{0.2f, 4, 10}, {0.5f, 2, 20}};

    for (int k = 0; k < COUNT_OF(cases); k++) {
        world w;
        world_open(&w, 50, 50);
        w.desc.radius = cases[k].radius;
        w.desc.speed = cases[k].speed;
        w.desc.anticipation = 1;
        world_start(&w);
        for (int i = 0; i < 100; i++) {
            mote_vec2 out =
                mote_vec2_scale(mote_vec2_from_angle(MOTE_PI * (float)i / 50), cases[k].circle);
            mote_agent agent = world_add(&w, 25 + out.x, 25 + out.y, 0);
            world_order(&w, &agent, 1, order_to(25 - out.x, 25 - out.y));
        }

        int steps = 0;
        float deepest = 0;
        for (int arrived = 0; arrived < 100 && steps < 6000; steps++) {
            world_run(&w, STEP);
            arrived += w.view->arrival_count;
            deepest = MAX(deepest, world_overlap(&w));
        }

        float alone = 2 * cases[k].circle / cases[k].speed;
        print_message("%.1f s, %.0f s alone; overlap %.3f radii\n", (float)steps * STEP, alone,
                      deepest / cases[k].radius);
        assert_between(deepest, 0, 0.1 * cases[k].radius);
        assert_between((float)steps * STEP, alone, 3 * alone);
        for (int i = 0; i < 100; i++)
            assert_near(hypotf(w.view->x[i] - 25, w.view->y[i] - 25), cases[k].circle,
                        cases[k].radius);
        world_close(&w);
    }
}

TEST(the_lighter_of_two_steps_aside_before_they_meet) {
    world w;
    world_open(&w, 20, 10);
    w.desc.anticipation = 1;
    world_start(&w);
    mote_agent_desc desc = agent_at(18, 5);
    desc.mass = 50;
    mote_agent pair[] = {world_add(&w, 2, 5, 0), world_add_desc(&w, desc)};
    world_order(&w, &pair[0], 1, order_to(18, 5));
    world_order(&w, &pair[1], 1, order_to(2, 5));

    while (w.view->x[1] - w.view->x[0] > 0.5f)
        world_run(&w, STEP);
    assert_between(fabsf(w.view->y[0] - 5), 0.25, 0.6);
    assert_between(fabsf(w.view->y[1] - 5), 0, 0.04);
    assert_between(world_await(&w, 2, 10), 2, 3);
    world_close(&w);
}

TEST(an_agent_brakes_for_its_goal_whatever_its_acceleration) {
    for (int i = 0; i < 6; i++) {
        world w;
        world_open(&w, 80, 9);
        w.desc.speed = 6;
        w.desc.acceleration = (const float[]){0.7f, 3, 0}[i / 2];
        world_start(&w);
        mote_agent agent = world_add(&w, 2, 4.5f, 0);
        if (i % 2)
            world_order(&w, &agent, 1, order_to(50.5f, 4.5f));
        else
            world_set_goal(&w, goal_at(50.5f, 4.5f, 1));

        for (int step = 0; step < 30 * 60; step++) {
            world_run(&w, STEP);
            assert_between(w.view->x[0], 2, 50.9);
        }
        assert_between(w.view->x[0], 49.5, 50.9);
        assert_between(world_mean_speed(&w), 0, 0.05);
        world_close(&w);
    }
}

// At 32 m/s^2, a push of v m/s carries an agent v^2 / 64 m.
TEST(knockback_does_not_depend_on_walking_speed) {
    for (int i = 0; i < 6; i++) {
        float push = i % 2 ? 16 : 6;
        world w;
        world_open(&w, 20, 3);
        w.desc.speed = (const float[]){0.5f, 4, 12}[i / 2];
        world_start(&w);
        require(mote_crowd_push(w.crowd, world_add(&w, 2, 1.5f, 0), (mote_vec2){push, 0}, NULL));
        world_run(&w, 3);
        assert_near(w.view->x[0] - 2, push * push / 64, push * STEP * 0.6);
        world_close(&w);
    }
}

TEST(a_radius_is_an_agents_own) {
    world w;
    world_open(&w, 12, 12);
    w.desc.contacts = true;
    world_start(&w);
    world_set_goal(&w, goal_at(0, 0, 0));
    for (int i = 0; i < 60; i++) {
        mote_agent_desc desc = agent_at(world_random(&w, 1, 11), world_random(&w, 1, 11));
        desc.radius = i % 3 ? 0.1f : 0.45f;
        world_add_desc(&w, desc);
    }

    world_run(&w, 8);
    assert_between(world_overlap(&w), 0, 0.1);
    float nearest = 1;
    for (int i = 0; i < 60; i++) {
        float gap = MIN(w.view->x[i], w.view->y[i]);
        assert_between(gap, i % 3 ? 0.099 : 0.449, 12);
        nearest = MIN(nearest, gap);
    }
    assert_between(nearest, 0.099, 0.11);

    mote_error error;
    mote_agent_desc giant = agent_at(6, 6);
    giant.radius = 0.6f;
    require(!mote_crowd_add(w.crowd, &giant, &error));
    assert_contains(error.message, "leave room for 0.5");
    world_close(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_a_little_wider_than_a_person_never_jams),
        cmocka_unit_test(agents_with_many_destinations_share_a_narrow_door),
        cmocka_unit_test(neither_of_two_crossing_streams_sweeps_the_other_aside),
        cmocka_unit_test(one_agent_gets_past_a_resting_crowd),
        cmocka_unit_test(a_shallow_crowd_comes_to_rest),
        cmocka_unit_test(one_rank_of_heavy_agents_holds_a_corridor),
        cmocka_unit_test(a_moving_obstacle_ploughs_through_a_crowd),
        cmocka_unit_test(a_hundred_swap_sides_of_a_circle_without_overlapping),
        cmocka_unit_test(the_lighter_of_two_steps_aside_before_they_meet),
        cmocka_unit_test(an_agent_brakes_for_its_goal_whatever_its_acceleration),
        cmocka_unit_test(knockback_does_not_depend_on_walking_speed),
        cmocka_unit_test(a_radius_is_an_agents_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
