// Maps of over a million cells, on which routes cover only what agents need; and searches that take
// many steps.
#include "solvers/crowd/crowd.h"
#include "world.h"

#include <stdlib.h>

#define WIDTH 1100
#define HEIGHT 1000

static const mote_crowd_group two_groups[] = {{20, 0.2f}, {20, 0.2f}};

static float distance_from(const world *w, float x, float y, int group) {
    return mote_crowd_probe(w->crowd, (mote_vec2){x, y}, group).distance;
}

// Restores a snapshot of `w` into `other`, and then both must take the same steps.
static void check_restores(world *w, world *other, int steps) {
    size_t size = mote_crowd_snapshot_size(w->crowd);
    void *bytes = malloc(size);
    mote_error error;
    require(mote_crowd_save(w->crowd, bytes, size, NULL) == size);
    require_ok(mote_crowd_restore(other->crowd, bytes, size, &error), error);
    free(bytes);

    world_run(w, (float)steps * STEP);
    world_run(other, (float)steps * STEP);
    require(mote_crowd_hash(w->crowd) == mote_crowd_hash(other->crowd));
}

// The short way round the wall is 150 m to the north of the agent and its goal, and a longer one
// winds through mud close by.
static void open_walled(world *w) {
    world_open(w, WIDTH, HEIGHT);
    world_paint(w, 500, 350, 2, 650, 0);
    world_paint(w, 490, 520, 22, 4, 40);
    world_paint(w, 490, 519, 22, 1, 0);
    world_paint(w, 490, 524, 22, 1, 0);
    w->desc.groups = two_groups;
    w->desc.group_count = 2;
    w->desc.capacity = 50;
    w->desc.route_budget = 8000;
    world_start(w);
}

TEST(routes_widen_until_they_hold_the_best_way_and_reach_new_agents_at_once) {
    world w;
    open_walled(&w);
    world_set_goal(&w, goal_at(520, 500, 1));
    world_add(&w, 480, 500, 1);
    world_run(&w, STEP);
    assert_near(distance_from(&w, 480, 500, 1), 2 * hypot(20, 150), 4);
    require(distance_from(&w, 5, 5, 1) == INFINITY && distance_from(&w, 480, 300, 0) == INFINITY);

    // The second group's words hold no walls of their own.
    mote_agent thrown = world_add(&w, 498, 600, 1);
    require(mote_crowd_push(w.crowd, thrown, (mote_vec2){200, 0}, NULL));
    world_add(&w, 700, 500, 0);
    world_run(&w, 5 * STEP);
    require(w.view->vy[0] < -15 && w.view->x[1] < 500 && w.view->vx[2] < -15);

    mote_crowd_plan(w.crowd);
    assert_near(distance_from(&w, 1000, 500, 1), 479, 2);
    require(distance_from(&w, 5, 5, 1) < 800);
    world_close(&w);
}

static void paint_sealed_room(world *w, int column, int row) {
    world_paint(w, column - 4, row - 4, 8, 8, 0);
    world_paint(w, column - 3, row - 3, 6, 6, 1);
}

static int routed_cells(const world *w, int group) {
    return box_area(w->crowd->solver->plan.extents[group].area);
}

// The goal is in the open, in a sealed room, and in a solid block. One agent is sealed in too.
TEST(what_cannot_be_reached_does_not_widen_the_routes) {
    world w;
    open_walled(&w);
    paint_sealed_room(&w, 200, 100);
    paint_sealed_room(&w, 170, 120);
    world_paint(&w, 196, 126, 8, 8, 0);
    world_add(&w, 170, 120, 0);
    world_add(&w, 185, 100, 0);

    const float rows[] = {115, 100, 130};
    for (int i = 0; i < 3; i++) {
        world_set_goal(&w, goal_at(200, rows[i], 0.5f));
        world_run(&w, 3.5f);
        assert_near(hypotf(w.view->x[1] - 200, w.view->y[1] - rows[i]), i ? 4.5 : 0, 0.6);
        assert_between(routed_cells(&w, 0), 1, 200 * 200);
    }
    world_close(&w);
}

// The goal is in a solid block behind the long wall, so the first extent holds no way toward it.
TEST(routes_widen_to_get_nearer_to_what_cannot_be_reached) {
    world w;
    open_walled(&w);
    world_paint(&w, 500, 520, 2, 4, 0);
    world_paint(&w, 516, 496, 8, 8, 0);
    world_set_goal(&w, goal_at(520, 500, 1));
    world_add(&w, 480, 500, 0);
    world_run(&w, 5 * STEP);
    require(w.view->vy[0] < -15);
    world_close(&w);
}

TEST(pressure_spreads_as_it_does_on_a_small_map) {
    world small, large;
    world_open(&small, 400, 100);
    world_open(&large, WIDTH, HEIGHT);
    for (world *w = &small; w; w = w == &small ? &large : NULL) {
        w->desc.speed = 10;
        w->desc.capacity = 300;
        world_start(w);
        for (int i = 0; i < 20; i++)
            world_paint(w, 60 + 7 * i, 46 + i % 3 * 3, 2, 2, 0);
        world_set_goal(w, goal_at(190, 50, 1));
        world_scatter(w, 300, (mote_vec2){40, 46}, (mote_vec2){48, 54}, 0);
        world_run(w, 12);
    }

    require(small.view->x[0] > 120);
    assert_memory_equal(small.view->x, large.view->x, 300 * sizeof(float));
    world_close(&small);
    world_close(&large);
}

TEST(a_half_built_route_of_part_of_the_map_is_restored) {
    world w, other;
    open_walled(&w);
    open_walled(&other);
    world_set_goal(&other, goal_at(900, 100, 1));
    world_add(&other, 950, 100, 0);
    world_run(&other, STEP);

    world_scatter(&w, 40, (mote_vec2){100, 100}, (mote_vec2){110, 110}, 1);
    for (int i = 0; i < 3; i++) {
        world_set_goal(&w, goal_at(140 + 30 * (float)i, 100, 1));
        world_run(&w, 2 * STEP);
        require(i == 0 || w.view->planning);
        check_restores(&w, &other, 4);
    }
    require(mote_crowd_snapshot_size(w.crowd) < 3000000);

    // With the goal in a wall, the region around it waits for its turn.
    world_paint(&w, 196, 96, 8, 8, 0);
    paint_sealed_room(&w, 150, 140);
    w.crowd->solver->desc.route_budget = other.crowd->solver->desc.route_budget = 1000;
    for (int i = 0; i < 300 && !w.crowd->solver->plan.best_open.cell; i++)
        world_run(&w, STEP);
    require(w.crowd->solver->plan.best_open.cell);
    check_restores(&w, &other, 60);
    require(mote_crowd_probe(other.crowd, (mote_vec2){950, 100}, 0).heading.x == 0);
    world_close(&w);
    world_close(&other);
}

// The destination is walled off, so the search covers the map, and then looks for the nearest spot.
static void open_sealed(world *w) {
    world_open(w, 120, 120);
    world_paint(w, 100, 0, 1, 120, 0);
    world_paint(w, 30, 40, 1, 40, 0);
    w->desc.route_budget = 1500;
    w->desc.capacity = 8;
    world_start(w);
    world_run(w, STEP);
}

TEST(a_long_search_keeps_to_each_steps_budget_and_is_restored_in_every_phase) {
    world w, other;
    open_sealed(&w);
    open_sealed(&other);
    world_order(&w, (mote_agent[]){world_add(&w, 28, 45, 0)}, 1, order_to(110, 60));

    const route_search *search = &w.crowd->orders.search;
    int steps = 0;
    unsigned phases = 0;
    for (; w.view->planning && steps < 200; steps++) {
        phases |= 1u << search->phase;
        check_restores(&w, &other, 1);
        require(w.crowd->orders.credit > -100);
    }
    assert_int_equal(phases, (2 << SEARCH_ENCODE) - 1);
    assert_between(steps, 2.0 * 100 * 120 / 1500, 60);

    world_run(&w, 25);
    assert_near(w.view->x[0], 99.5, 0.5);
    assert_near(w.view->y[0], 60, 1);
    world_close(&w);
    world_close(&other);
}

TEST(a_long_search_gives_way_to_a_newer_order_but_only_once) {
    world w;
    open_sealed(&w);
    mote_agent far = world_add(&w, 28, 45, 0);
    mote_agent near = world_add(&w, 28, 77, 0);
    world_order(&w, &far, 1, order_to(110, 45));
    world_run(&w, 4 * STEP);
    world_order(&w, &near, 1, order_to(33, 77));
    world_run(&w, 8 * STEP);
    require(w.view->vy[1] > 1 && fabsf(w.view->vy[0]) < 0.5f);

    for (int i = 0; i < 20; i++) {
        world_order(&w, &near, 1, order_to(33 + floorf((float)i / 5), 70 + (float)(i % 5)));
        world_run(&w, 4 * STEP);
    }
    require(w.view->vy[0] < -1);
    world_close(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_widen_until_they_hold_the_best_way_and_reach_new_agents_at_once),
        cmocka_unit_test(what_cannot_be_reached_does_not_widen_the_routes),
        cmocka_unit_test(routes_widen_to_get_nearer_to_what_cannot_be_reached),
        cmocka_unit_test(pressure_spreads_as_it_does_on_a_small_map),
        cmocka_unit_test(a_half_built_route_of_part_of_the_map_is_restored),
        cmocka_unit_test(a_long_search_keeps_to_each_steps_budget_and_is_restored_in_every_phase),
        cmocka_unit_test(a_long_search_gives_way_to_a_newer_order_but_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
