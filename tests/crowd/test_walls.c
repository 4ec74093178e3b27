// No agent is ever in or through a wall, whatever pushes it.
#include "world.h"

// Only walls that touch at their corners separate the inside from the outside.
static const char *const diamond[] = {
    ".......#.......", "......#.#......", ".....#...#.....", "....#.....#....",
    "...#...#...#...", "..#.........#..", ".#....#......#.", "#......#......#",
    ".#...........#.", "..#...##....#..", "...#.......#...", "....#.....#....",
    ".....#...#.....", "......#.#......", ".......#.......", NULL};

static void check_inside(const world *w) {
    for (int i = 0; i < w->view->count; i++) {
        mote_vec2 at = {w->view->x[i], w->view->y[i]};
        float cell = w->desc.cell;
        assert_between(fabsf(floorf(at.x / cell) - 7) + fabsf(floorf(at.y / cell) - 7), 0, 6);
        assert_between(world_wall_gap(w, at, w->desc.radius), 0.999 * w->desc.radius, INFINITY);
    }
    assert_int_equal(w->view->relocated, 0);
}

static void fill_diamond(world *w, int count) {
    world_start(w);
    float cell = w->desc.cell;
    world_scatter(w, count, (mote_vec2){4 * cell, 5 * cell}, (mote_vec2){11 * cell, 9 * cell}, 0);
}

TEST(holds_under_ten_times_the_density_limit) {
    for (int contacts = 0; contacts < 2; contacts++) {
        world w;
        world_open_rows(&w, diamond);
        w.desc.contacts = contacts;
        fill_diamond(&w, 80 * 25);
        world_set_goal(&w, goal_at(1, 1, 1));

        for (int step = 0; step < 240; step++) {
            world_run(&w, STEP);
            check_inside(&w);
        }

        // Nor does the pressure pass between the corners.
        assert_between(mote_crowd_probe(w.crowd, (mote_vec2){5.1f, 3.1f}, 0).pressure, 0.5, 1);
        assert_near(mote_crowd_probe(w.crowd, (mote_vec2){4.9f, 2.9f}, 0).pressure, 0, 0);
        world_close(&w);
    }
}

TEST(holds_under_knockback_of_any_strength) {
    const float radii[] = {0.01f, 0.2f, 0.49f};
    const float cells[] = {1, 0.3f, 7};

    for (int k = 0; k < COUNT_OF(radii); k++) {
        world w;
        world_open_rows(&w, diamond);
        w.desc.cell = cells[k];
        w.desc.speed = 4 * cells[k];
        w.desc.radius = radii[k] * cells[k];
        fill_diamond(&w, 64);

        for (int step = 0; step < 150; step++) {
            for (int i = 0; i < w.view->count; i++) {
                // Half of the blows are exactly along an axis or a diagonal.
                mote_vec2 way = {world_random(&w, -1.5f, 1.5f), world_random(&w, -1.5f, 1.5f)};
                if (i % 2)
                    way = (mote_vec2){rintf(way.x), rintf(way.y)};
                float strength = step == 75 ? 1e38f : powf(10, world_random(&w, 0, 3));
                require(mote_crowd_push(w.crowd, w.view->agents[i], mote_vec2_scale(way, strength),
                                        NULL));
            }
            world_run(&w, STEP);
            check_inside(&w);
        }
        world_close(&w);
    }
}

TEST(holds_at_several_cells_a_step) {
    world w;
    world_open_rows(&w, diamond);
    w.desc.speed = 5 / STEP;
    fill_diamond(&w, 150);

    for (int step = 0; step < 100; step++) {
        world_set_goal(&w, goal_at(world_random(&w, 0, 15), world_random(&w, 0, 15), 1));
        world_run(&w, STEP);
        check_inside(&w);
    }
    world_close(&w);
}

TEST(an_agent_slides_along_a_wall) {
    world w;
    world_open(&w, 40, 4);
    w.desc.acceleration = 1e-6f;
    world_start(&w);
    mote_agent agent = world_add(&w, 1, 1, 0);
    require(mote_crowd_push(w.crowd, agent, (mote_vec2){30, -40}, NULL));

    world_run(&w, 1);
    mote_agent_desc after = world_agent(&w, agent);
    assert_near(after.position.x, 31, 0.02);
    assert_near(after.position.y, 0.2, 1e-3);
    assert_near(after.velocity.x, 30, 0.02);
    assert_near(after.velocity.y, 0, 1e-3);
    world_close(&w);
}

TEST(misplaced_agents_move_to_the_nearest_free_cell_and_are_counted) {
    world w;
    world_open(&w, 20, 20);
    world_paint(&w, 5, 5, 10, 10, 0);
    world_start(&w);

    const mote_vec2 moves[][2] = {{{6.5f, 9.5f}, {4.8f, 9.5f}},
                                  {{10.5f, 13.5f}, {10.5f, 15.2f}},
                                  {{-30, 3.5f}, {0.2f, 3.5f}},
                                  {{1e30f, 1e30f}, {19.8f, 19.8f}},
                                  {{2.5f, 17.5f}, {2.5f, 17.5f}}};
    for (int i = 0; i < COUNT_OF(moves); i++) {
        mote_agent agent = world_add(&w, moves[i][0].x, moves[i][0].y, 0);
        assert_near(mote_vec2_distance(world_agent(&w, agent).position, moves[i][1]), 0, 1e-4);
    }
    assert_int_equal(w.view->relocated, 4);

    world_paint(&w, 0, 17, 3, 1, 0);
    world_run(&w, STEP);
    assert_int_equal(w.view->relocated, 5);
    assert_between(world_wall_gap(&w, (mote_vec2){w.view->x[4], w.view->y[4]}, 1), 0.199, 0.25);
    world_close(&w);
}

TEST(with_no_free_cell_left_agents_wait) {
    world w;
    world_open(&w, 6, 6);
    world_start(&w);
    world_set_goal(&w, goal_at(5, 5, 0.5f));
    world_add(&w, 1.5f, 1.5f, 0);

    world_paint(&w, 0, 0, 6, 6, 0);
    world_run(&w, 1);
    assert_near(w.view->x[0], 1.5, 0);

    world_paint(&w, 0, 0, 6, 6, 1);
    require(world_walk(&w, STEP, 3).arrived);
    world_close(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_under_ten_times_the_density_limit),
        cmocka_unit_test(holds_under_knockback_of_any_strength),
        cmocka_unit_test(holds_at_several_cells_a_step),
        cmocka_unit_test(an_agent_slides_along_a_wall),
        cmocka_unit_test(misplaced_agents_move_to_the_nearest_free_cell_and_are_counted),
        cmocka_unit_test(with_no_free_cell_left_agents_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
