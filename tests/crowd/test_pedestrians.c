// RiMEA's tests 1, 6 and 9, and Weidmann's curve of speed against density.
#include "world.h"

static void open_hall(world *w, int width, int height, float cell) {
    world_open(w, (int)((float)width / cell), (int)((float)height / cell));
    w->desc.cell = cell;
    w->desc.speed = 1.34f;
    w->desc.max_density = 5.4f;
    w->desc.pedestrians = true;
}

static mote_goal exit_line(float x, float y, float width, float height) {
    mote_goal goal = goal_at(x, y, 0);
    goal.extent = (mote_vec2){width, height};
    goal.exit = true;
    return goal;
}

static float seconds_to_empty(world *w) {
    int steps = 0;
    for (; w->view->count > 0; steps++) {
        require(steps < 30 * 1000);
        require(mote_crowd_step(w->crowd, 2 * STEP, NULL));
        for (int i = steps % 16; i < w->view->count; i += 16)
            assert_between(world_wall_gap(w, (mote_vec2){w->view->x[i], w->view->y[i]}, 0.2f),
                           0.199, 1);
    }
    return (float)steps * 2 * STEP;
}

TEST(rimea_1_one_person_walks_a_corridor) {
    for (int halves = 1; halves <= 2; halves++) {
        world w;
        open_hall(&w, 42, 2, 0.5f * (float)halves);
        world_start(&w);
        world_set_goal(&w, exit_line(41.5f, 1, 1, 2));
        world_add(&w, 1, 1, 0);

        float seconds = seconds_to_empty(&w);
        print_message("40 m in %.1f s\n", seconds);
        assert_between(seconds, 26, 34);
        world_close(&w);
    }
}

TEST(rimea_6_twenty_people_round_a_corner) {
    world w;
    open_hall(&w, 12, 12, 1);
    world_paint(&w, 0, 0, 10, 10, 0);
    world_start(&w);
    world_set_goal(&w, exit_line(11, 0.25f, 2, 0.5f));
    world_scatter(&w, 20, (mote_vec2){0, 10}, (mote_vec2){6, 12}, 0);

    int steps = 0;
    for (; w.view->count > 0 && steps < 60 * 60; steps++) {
        world_run(&w, STEP);
        for (int i = 0; i < w.view->count; i++)
            assert_between(world_wall_gap(&w, (mote_vec2){w.view->x[i], w.view->y[i]}, 0.2f), 0.199,
                           1);
    }
    print_message("all round in %.1f s\n", (float)steps * STEP);
    assert_int_equal(w.view->count, 0);
    assert_int_equal(w.view->relocated, 0);
    world_close(&w);
}

// The doors are gaps in the room's long walls, and people leave a metre beyond them.
static float seconds_to_leave_room(int doors) {
    world w;
    open_hall(&w, 30, 26, 1);
    world_paint(&w, 0, 2, 30, 1, 0);
    world_paint(&w, 0, 23, 30, 1, 0);
    for (int i = 0; i < doors; i++)
        world_paint(&w, i % 2 ? 22 : 7, i < 2 ? 23 : 2, 1, 1, 1);
    world_start(&w);

    mote_goal outside[] = {exit_line(15, 25.5f, 30, 1), exit_line(15, 0.5f, 30, 1)};
    world_set_goals(&w, outside, doors / 2);
    world_scatter(&w, 1000, (mote_vec2){0, 3}, (mote_vec2){30, 23}, 0);

    float seconds = seconds_to_empty(&w);
    world_close(&w);
    return seconds;
}

TEST(rimea_9_two_exits_take_twice_as_long_as_four) {
    float four = seconds_to_leave_room(4);
    float two = seconds_to_leave_room(2);
    print_message("four exits %.0f s, two exits %.0f s\n", four, two);
    assert_between(two / four, 1.6, 2.4);
}

// The corridor is endless: whoever passes 45 m starts again at 5 m. The middle 20 m are measured.
static void check_corridor(float density, float cell) {
    world w;
    open_hall(&w, 50, 4, cell);
    world_start(&w);
    world_set_goal(&w, exit_line(50, 2, 0, 4));
    world_scatter(&w, (int)(density * 160), (mote_vec2){5, 0}, (mote_vec2){45, 4}, 0);

    double speeds = 0, samples = 0;
    int steps = 300;
    for (int step = -150; step < steps; step++) {
        require(mote_crowd_step(w.crowd, 2 * STEP, NULL));
        for (int i = 0; i < w.view->count; i++) {
            mote_agent_desc agent = world_agent(&w, w.view->agents[i]);
            if (step >= 0 && fabsf(agent.position.x - 22) < 10) {
                speeds += agent.velocity.x;
                samples++;
            }
            agent.position.x -= 40;
            if (agent.position.x > 5)
                require(mote_crowd_set(w.crowd, w.view->agents[i], &agent, NULL));
        }
    }

    double measured = samples / steps / 80;
    double expected = 1.34 * (1 - exp(-1.913 * (1 / measured - 1 / 5.4)));
    print_message("cell %g: %.2f people/m2 at %.3f m/s, Weidmann %.3f\n", cell, measured,
                  speeds / samples, expected);
    assert_near(measured, density, 0.3);
    assert_near(speeds / samples, expected, 0.15);
    world_close(&w);
}

TEST(corridor_speed_follows_weidmann) {
    for (int halves = 1; halves <= 8; halves++) {
        check_corridor(0.5f * (float)halves, 1);
        check_corridor(0.5f * (float)halves, 0.5f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rimea_1_one_person_walks_a_corridor),
        cmocka_unit_test(rimea_6_twenty_people_round_a_corner),
        cmocka_unit_test(rimea_9_two_exits_take_twice_as_long_as_four),
        cmocka_unit_test(corridor_speed_follows_weidmann),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
