// Agents take short paths to the right goal, on any map, and follow changes to goals and terrain.
#include "world.h"

#define SIDE 41

// The shortest eight-connected lengths to one cell, without cutting corners, by Bellman and Ford.
static void octile_lengths(const world *w, int goal, float *lengths) {
    for (int i = 0; i < SIDE * SIDE; i++)
        lengths[i] = i == goal ? 0 : INFINITY;

    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < SIDE * SIDE; i++)
            for (int k = 0; k < 9 && lengths[i] < INFINITY; k++) {
                int x = i % SIDE + k % 3 - 1;
                int y = i / SIDE + k / 3 - 1;
                if (world_is_wall(w, x, y) || world_is_wall(w, x, i / SIDE) ||
                    world_is_wall(w, i % SIDE, y))
                    continue;

                float length = lengths[i] + (k % 2 ? 1 : 1.41421356f);
                changed |= length < lengths[y * SIDE + x];
                lengths[y * SIDE + x] = MIN(lengths[y * SIDE + x], length);
            }
    }
}

static int random_below(world *w, int limit) {
    return (int)world_random(w, 0, (float)limit);
}

static void carve(world *w, int x, int y) {
    static const int moves[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    world_paint(w, x, y, 1, 1, 1);

    for (int i = 0, first = random_below(w, 4); i < 4; i++) {
        const int *move = moves[(first + i) % 4];
        int to_x = x + 2 * move[0];
        int to_y = y + 2 * move[1];
        if (to_x >= 0 && to_y >= 0 && to_x < SIDE && to_y < SIDE && world_is_wall(w, to_x, to_y)) {
            world_paint(w, x + move[0], y + move[1], 1, 1, 1);
            carve(w, to_x, to_y);
        }
    }
}

static void draw_maze(world *w) {
    world_paint(w, 0, 0, SIDE, SIDE, 0);
    carve(w, 0, 0);
}

static void draw_rubble(world *w) {
    for (int i = 0; i < SIDE * SIDE; i++)
        w->costs[i] = world_random(w, 0, 1) > 0.3f ? 1 : 0;
}

static void draw_pillars(world *w) {
    for (int i = 0; i < SIDE * SIDE; i++)
        w->costs[i] = i % SIDE % 2 && i / SIDE % 2 ? 0 : 1;
}

// Diagonal streets two and three cells wide, and a way around them along the edge.
static void draw_diagonals(world *w) {
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE;
        int y = i / SIDE;
        bool street = (x - y + 2 * SIDE) % 14 < 3 || (x + y) % 17 < 2 || x == 0 || y == 0;
        w->costs[i] = street ? 1 : 0;
    }
}

static void check_paths(void (*draw)(world *), float speed, float step) {
    world w;
    world_open(&w, SIDE, SIDE);
    draw(&w);
    w.desc.speed = speed;
    world_start(&w);

    static float lengths[SIDE * SIDE];
    for (int walked = 0; walked < 12;) {
        int from = random_below(&w, SIDE * SIDE);
        int to = random_below(&w, SIDE * SIDE);
        if (w.costs[from] == 0 || w.costs[to] == 0)
            continue;
        octile_lengths(&w, to, lengths);
        if (lengths[from] == INFINITY)
            continue;

        int rows[] = {from / SIDE, to / SIDE};
        world_set_goal(&w, goal_at((float)(to % SIDE) + 0.5f, (float)rows[1] + 0.5f, 0));
        mote_agent agent = world_add(&w, (float)(from % SIDE) + 0.5f, (float)rows[0] + 0.5f, 0);

        // The time allowed shows that no corner holds the agent up.
        walk_result walk = world_walk(&w, step, 1.25f * lengths[from] / speed + 1);
        require(walk.arrived);
        assert_between(walk.length, 0, 1.03 * lengths[from] + 1);
        mote_crowd_remove(w.crowd, agent);
        walked++;
    }
    world_close(&w);
}

TEST(a_lone_agent_is_no_worse_than_the_best_grid_path) {
    void (*const maps[])(world *) = {draw_maze, draw_rubble, draw_pillars, draw_diagonals};
    for (int i = 0; i < COUNT_OF(maps); i++) {
        check_paths(maps[i], 4, STEP);
        check_paths(maps[i], 1.34f, 2 * STEP);
        check_paths(maps[i], 180, STEP);
    }
}

TEST(paths_take_any_angle) {
    world w;
    world_open(&w, 101, 101);
    world_start(&w);
    world_set_goal(&w, goal_at(50.5f, 50.5f, 0.5f));

    // A grid path is 8% long at 22.5 degrees.
    for (int degrees = 0; degrees < 360; degrees += 23) {
        mote_vec2 start = mote_vec2_scale(mote_vec2_from_angle(mote_radians((float)degrees)), 45);
        mote_agent agent = world_add(&w, 50.5f + start.x, 50.5f + start.y, 0);
        assert_near(world_walk(&w, STEP, 20).length, 44.5, 0.01 * 44.5);

        start = mote_vec2_add(start, (mote_vec2){50.5f, 50.5f});
        assert_near(mote_crowd_probe(w.crowd, start, 0).distance, 44.5, 1.1);
        mote_crowd_remove(w.crowd, agent);
    }
    world_close(&w);
}

TEST(no_start_sticks_on_a_corner_or_behind_a_pillar) {
    world w;
    world_open_rows(&w,
                    (const char *[]){".......", "..#....", "...#...", "..#....", ".......", NULL});
    world_start(&w);
    world_set_goal(&w, goal_at(6.5f, 2.5f, 0.3f));

    for (int x = 0; x <= 12; x++)
        for (int y = 0; y <= 20; y++) {
            mote_agent agent = world_add(&w, (float)x / 4, (float)y / 4, 0);
            require(world_walk(&w, STEP, 3.2f).arrived);
            mote_crowd_remove(w.crowd, agent);
        }
    world_close(&w);
}

// By Snell's law the best way over a band of cost 2, from 45 degrees, crosses it at 20.7 degrees.
TEST(terrain_bends_paths_and_slows_agents) {
    world w;
    world_open(&w, 60, 60);
    world_paint(&w, 0, 20, 60, 20, 2);
    world_start(&w);

    float inside = 20 * tanf(asinf(sqrtf(0.5f) / 2));
    world_set_goal(&w, goal_at(5 + 15 + inside + 15, 55, 0.5f));
    world_add(&w, 5, 5, 0);

    walk_result walk = world_walk(&w, STEP, 40);
    assert_near(walk.length, 30 * sqrt(2) + hypot(20, inside) - 0.5, 0.5);
    assert_near(walk.seconds, (30 * sqrt(2) + 2 * hypot(20, inside)) / 4, 0.3);
    world_close(&w);
}

TEST(each_group_goes_to_the_nearest_goal_of_its_own) {
    world w;
    world_open(&w, 40, 9);
    w.desc.groups = (const mote_crowd_group[]){{4, 0.2f}, {2, 0.2f}};
    w.desc.group_count = 2;
    world_start(&w);

    mote_goal goals[] = {goal_at(2, 4, 1), goal_at(38, 4, 1), goal_at(20, 4, 1)};
    goals[0].group = goals[1].group = 0;
    goals[2].group = 1;
    world_set_goals(&w, goals, 3);
    mote_agent agents[] = {world_add(&w, 18, 4, 0), world_add(&w, 23, 4, 0),
                           world_add(&w, 4, 4, 1)};

    world_run(&w, 2);
    assert_near(mote_vec2_length(world_agent(&w, agents[2]).velocity), 2, 0.02);
    world_run(&w, 8);
    for (int i = 0; i < 3; i++)
        assert_between(mote_vec2_distance(world_agent(&w, agents[i]).position, goals[i].position),
                       0, 1);
    world_close(&w);
}

TEST(a_large_agent_passes_by_the_door_that_is_too_narrow) {
    world w;
    world_open(&w, 21, 30);
    world_paint(&w, 10, 0, 1, 30, 0);
    world_paint(&w, 10, 4, 1, 2, 1);
    world_paint(&w, 10, 22, 1, 3, 1);
    w.desc.groups = (const mote_crowd_group[]){{4, 0.2f}, {4, 1.3f}};
    w.desc.group_count = 2;
    world_start(&w);
    world_set_goal(&w, goal_at(16.5f, 5, 1));

    mote_agent small = world_add(&w, 4.5f, 5, 0);
    assert_between(world_walk(&w, STEP, 20).length, 10.9, 11.3);
    mote_crowd_remove(w.crowd, small);

    world_add(&w, 4.5f, 5, 1);
    walk_result walk = world_walk(&w, STEP, 20);
    require(walk.arrived);
    assert_between(walk.length, 38, 44);
    world_close(&w);
}

TEST(an_unreachable_goal_leads_to_the_nearest_reachable_place) {
    world w;
    world_open_rows(&w, (const char *[]){"...#......#...", "...#.###..#...", "...#.#.#..####",
                                         "...#.###......", "...#..........", NULL});
    world_start(&w);
    world_set_goal(&w, goal_at(6.5f, 2.5f, 0.4f));

    mote_agent agents[] = {world_add(&w, 0.5f, 0.5f, 0), world_add(&w, 13.5f, 0.5f, 0),
                           world_add(&w, 13.5f, 4.5f, 0)};
    const float gaps[] = {4, hypotf(5, 1), 2};
    for (int step = 0; step < 400; step++) {
        world_run(&w, STEP);
        assert_int_equal(w.view->arrival_count, 0);
    }

    for (int i = 0; i < 3; i++) {
        mote_agent_desc agent = world_agent(&w, agents[i]);
        assert_near(mote_vec2_distance(agent.position, (mote_vec2){6.5f, 2.5f}), gaps[i], 0.6);
        assert_near(mote_vec2_length(agent.velocity), 0, 0);
        require(mote_crowd_probe(w.crowd, agent.position, 0).distance == INFINITY);
    }
    world_close(&w);
}

TEST(a_goal_does_not_reach_through_a_wall) {
    world w;
    world_open(&w, 12, 12);
    world_paint(&w, 5, 0, 1, 11, 0);
    world_start(&w);
    world_set_goal(&w, goal_at(6.5f, 1.5f, 3));

    world_add(&w, 4.5f, 1.5f, 0);
    assert_between(world_walk(&w, STEP, 20).length, 16, 20);
    world_close(&w);
}

TEST(a_rebuild_keeps_to_its_budget_and_walls_hold_meanwhile) {
    world w;
    world_open(&w, 100, 100);
    world_paint(&w, 50, 0, 1, 100, 0);
    world_paint(&w, 50, 10, 1, 2, 1);
    w.desc.route_budget = 100;
    world_start(&w);
    world_set_goal(&w, goal_at(60, 11, 1));
    mote_agent agent = world_add(&w, 47, 11, 0);
    world_run(&w, STEP);
    require(!w.view->planning);

    world_paint(&w, 50, 10, 1, 2, 0);
    world_paint(&w, 50, 30, 1, 2, 1);
    int steps = 0;
    for (; w.view->planning; steps++) {
        world_run(&w, STEP);
        assert_between(world_agent(&w, agent).position.x, 47, 49.801);
    }
    assert_between(steps, 99, 105);
    assert_between(world_walk(&w, STEP, 20).length, 38, 43);
    world_close(&w);
}

TEST(agents_keep_up_with_a_moving_goal) {
    world w;
    world_open(&w, 64, 64);
    w.desc.route_budget = 1000;
    world_start(&w);
    mote_agent agent = world_add(&w, 32, 32, 0);

    for (int step = 0; step < 1200; step++) {
        mote_vec2 way = mote_vec2_from_angle((float)step * STEP * 3 / 20);
        mote_goal goal = goal_at(32 + 20 * way.x, 32 + 20 * way.y, 1);
        world_set_goal(&w, goal);
        world_run(&w, STEP);
        if (step > 900)
            assert_between(mote_vec2_distance(world_agent(&w, agent).position, goal.position), 0,
                           1.6);
    }
    world_close(&w);
}

// The fraction of a crowd that takes the farther of two doors, and the time for all to leave.
static float second_door_share(float congestion, float *seconds) {
    world w;
    world_open(&w, 60, 40);
    world_paint(&w, 30, 0, 1, 40, 0);
    world_paint(&w, 30, 10, 1, 2, 1);
    world_paint(&w, 30, 28, 1, 2, 1);
    w.desc.congestion = congestion;
    world_start(&w);

    mote_goal goal = goal_at(55, 11, 3);
    goal.exit = true;
    world_set_goal(&w, goal);
    world_scatter(&w, 800, (mote_vec2){1, 1}, (mote_vec2){24, 21}, 0);

    int counts[2] = {0, 0};
    for (*seconds = 0; w.view->count > 0 && *seconds < 200; *seconds += STEP) {
        world_run(&w, STEP);
        for (int i = 0; i < w.view->count; i++)
            if (w.view->x[i] > 30.5f && w.view->x[i] - w.view->vx[i] * STEP <= 30.5f)
                counts[w.view->y[i] > 20]++;
    }
    world_close(&w);
    return (float)counts[1] / 800;
}

TEST(congestion_sends_part_of_a_crowd_to_a_second_door) {
    float plain, congested;
    assert_between(second_door_share(0, &plain), 0, 0.1);
    assert_between(second_door_share(4, &congested), 0.25, 0.6);
    assert_between(congested, 0, 0.85 * plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_agent_is_no_worse_than_the_best_grid_path),
        cmocka_unit_test(paths_take_any_angle),
        cmocka_unit_test(no_start_sticks_on_a_corner_or_behind_a_pillar),
        cmocka_unit_test(terrain_bends_paths_and_slows_agents),
        cmocka_unit_test(each_group_goes_to_the_nearest_goal_of_its_own),
        cmocka_unit_test(a_large_agent_passes_by_the_door_that_is_too_narrow),
        cmocka_unit_test(an_unreachable_goal_leads_to_the_nearest_reachable_place),
        cmocka_unit_test(a_goal_does_not_reach_through_a_wall),
        cmocka_unit_test(a_rebuild_keeps_to_its_budget_and_walls_hold_meanwhile),
        cmocka_unit_test(agents_keep_up_with_a_moving_goal),
        cmocka_unit_test(congestion_sends_part_of_a_crowd_to_a_second_door),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
