// Orders for any selection, and the routes that they share.
#include "world.h"

static mote_vec2 position_of(const world *w, mote_agent agent) {
    return world_agent(w, agent).position;
}

static void order_all(world *w, mote_order order) {
    world_order(w, w->view->agents, w->view->count, order);
}

static mote_order order_of_kind(mote_order_kind kind) {
    mote_order order = mote_order_defaults();
    order.kind = kind;
    return order;
}

// The destination has a pillar in it and a wall beside it, and lies beyond a door.
TEST(two_hundred_all_arrive_in_formation_and_rest) {
    for (int mode = 0; mode < 3; mode++) {
        world w;
        world_open(&w, 70, 40);
        world_paint(&w, 30, 0, 1, 40, 0);
        world_paint(&w, 30, 5, 1, 3, 1);
        world_paint(&w, 52, 21, 2, 2, 0);
        world_paint(&w, 40, 27, 25, 1, 0);
        w.desc.contacts = mode > 0;
        w.desc.anticipation = mode == 2 ? 1.0f : 0;
        world_start(&w);
        world_scatter(&w, 200, (mote_vec2){2, 15}, (mote_vec2){20, 38}, 0);

        order_all(&w, order_to(50, 24));
        print_message("all arrive in %.1f s\n", world_await(&w, 200, 45));
        for (int step = 0; step < 180; step++) {
            world_run(&w, STEP);
            assert_int_equal(w.view->arrival_count, 0);
        }

        assert_between(world_mean_speed(&w), 0, 0.01);
        assert_between(world_overlap(&w), 0, 0.001);
        for (int i = 0; i < 200; i++) {
            assert_between(hypotf(w.view->x[i] - 50, w.view->y[i] - 24), 0, 8.5);
            assert_between(w.view->y[i], 0, 27);
        }
        world_close(&w);
    }
}

TEST(all_arrive_in_a_dead_end_too_small_for_them) {
    world w;
    world_open(&w, 30, 12);
    world_paint(&w, 12, 0, 18, 12, 0);
    world_paint(&w, 12, 5, 14, 1, 1);
    world_paint(&w, 25, 5, 1, 5, 1);
    w.desc.contacts = true;
    world_start(&w);
    world_scatter(&w, 40, (mote_vec2){0, 0}, (mote_vec2){8, 12}, 0);

    order_all(&w, order_to(25.5f, 9.5f));
    world_await(&w, 40, 40);
    world_close(&w);
}

TEST(a_selection_in_a_closed_room_closes_up) {
    world w;
    world_open(&w, 40, 40);
    world_paint(&w, 4, 0, 1, 5, 0);
    world_paint(&w, 0, 4, 5, 1, 0);
    world_start(&w);
    world_scatter(&w, 30, (mote_vec2){0, 0}, (mote_vec2){4, 4}, 0);

    order_all(&w, order_to(1, 1));
    world_await(&w, 30, 15);
    world_close(&w);
}

// Each wall is open at one end, so the way is many times the straight line.
TEST(an_order_takes_the_way_that_a_goal_would) {
    float lengths[2];
    for (int is_ordered = 0; is_ordered < 2; is_ordered++) {
        world w;
        world_open(&w, 60, 120);
        for (int i = 1; i < 4; i++)
            world_paint(&w, 15 * i, i % 2 ? 0 : 30, 1, 90, 0);
        world_paint(&w, 46, 70, 12, 6, 8);
        w.desc.speed = 12;
        world_start(&w);
        mote_agent agent = world_add(&w, 5, 60, 0);
        if (is_ordered)
            world_order(&w, &agent, 1, order_to(50, 60));
        else
            world_set_goal(&w, goal_at(50, 60, 0.2f));

        walk_result walk = world_walk(&w, STEP, 60);
        require(walk.arrived);
        lengths[is_ordered] = walk.length;
        world_close(&w);
    }
    assert_near(lengths[1] / lengths[0], 1, 0.02);
}

TEST(waypoints_are_passed_in_turn_and_goals_ignored_until_the_order_is_lifted) {
    world w;
    world_open(&w, 30, 30);
    world_paint(&w, 14, 0, 1, 20, 0);
    world_start(&w);
    mote_goal goal = goal_at(3, 12, 2);
    goal.exit = true;
    world_set_goal(&w, goal);
    mote_agent agent = world_add(&w, 3, 3, 0);

    const mote_vec2 waypoints[] = {{3, 27}, {27, 3}, {13.5f, 3}};
    mote_order order = order_to(27, 27);
    order.waypoints = waypoints;
    order.waypoint_count = 3;
    world_order(&w, &agent, 1, order);

    int passed = 0;
    for (int step = 0; step < 3000 && w.view->arrival_count == 0; step++) {
        world_run(&w, STEP);
        passed +=
            passed < 3 && mote_vec2_distance(position_of(&w, agent), waypoints[passed]) < 1.05f;
    }
    assert_int_equal(passed, 3);
    assert_between(mote_vec2_distance(position_of(&w, agent), order.position), 0, 0.1);

    world_order(&w, &agent, 1, order_of_kind(MOTE_ORDER_NONE));
    world_run(&w, 10);
    assert_int_equal(w.view->count, 0);
    world_close(&w);
}

TEST(one_holds_its_spot_and_another_takes_a_velocity) {
    world w;
    world_open(&w, 30, 30);
    world_start(&w);
    world_set_goal(&w, goal_at(1, 1, 1));
    mote_agent guard = world_add(&w, 10, 10, 0);
    mote_agent player = world_add(&w, 20, 5, 0);
    mote_order steer = order_of_kind(MOTE_ORDER_VELOCITY);
    steer.velocity = (mote_vec2){7, 2};
    world_order(&w, &guard, 1, order_of_kind(MOTE_ORDER_HOLD));
    world_order(&w, &player, 1, steer);

    require(mote_crowd_push(w.crowd, guard, (mote_vec2){0, 15}, NULL));
    world_run(&w, 0.6f);
    assert_between(position_of(&w, guard).y, 12, 14);
    assert_between(mote_vec2_distance(world_agent(&w, player).velocity, steer.velocity), 0, 0.02);

    world_run(&w, 3);
    assert_between(mote_vec2_distance(position_of(&w, guard), (mote_vec2){10, 10}), 0, 0.02);
    assert_near(position_of(&w, player).x, 29.8, 1e-3);
    world_close(&w);
}

TEST(an_agent_waits_as_near_as_it_can_until_a_door_opens) {
    world w;
    world_open(&w, 30, 30);
    world_paint(&w, 15, 0, 1, 30, 0);
    world_start(&w);
    mote_agent agent = world_add(&w, 3, 3, 0);
    world_order(&w, &agent, 1, order_to(16.5f, 20.5f));
    for (int step = 0; step < 600; step++) {
        world_run(&w, STEP);
        assert_int_equal(w.view->arrival_count, 0);
    }
    assert_between(mote_vec2_distance(position_of(&w, agent), (mote_vec2){14.5f, 20.5f}), 0, 0.7);
    require(!w.view->planning);

    world_paint(&w, 15, 2, 1, 1, 1);
    assert_between(world_await(&w, 1, 20), 8.5, 11);
    world_close(&w);
}

// Every agent's way starts away from its destination, round a wall. The smallest pool holds only a
// few of their routes at once.
TEST(the_newest_order_is_routed_first_and_all_arrive_with_little_memory) {
    world w;
    world_open(&w, 100, 100);
    world_paint(&w, 50, 6, 1, 94, 0);
    w.desc.route_budget = 2000;
    w.desc.route_memory = 1;
    w.desc.speed = 20;
    world_start(&w);
    world_run(&w, STEP);

    for (int i = 0; i < 20; i++) {
        mote_agent agent = world_add(&w, 45, 50 + 2 * (float)i, 0);
        world_order(&w, &agent, 1, order_to(55, 50 + 2 * (float)i));
    }
    // The search covers the map's 10,000 cells, at most twice over.
    for (int step = 0; step < 2 * 10000 / 2000 && w.view->vy[19] > -1; step++)
        world_run(&w, STEP);
    require(w.view->planning);
    assert_between(w.view->vy[19], -20, -1);
    for (int i = 0; i < 19; i++)
        assert_near(w.view->vy[i], 0, 0.01);

    world_await(&w, 20, 120);
    world_close(&w);
}

// The budget pays for one route in several steps, and the terrain changes in each.
TEST(a_door_that_never_stops_starves_no_order) {
    world w;
    world_open(&w, 60, 60);
    world_paint(&w, 30, 6, 1, 54, 0);
    w.desc.route_budget = 1000;
    w.desc.speed = 5;
    world_start(&w);
    world_run(&w, STEP);
    for (int i = 0; i < 4; i++) {
        mote_agent agent = world_add(&w, 27, 50 + 2 * (float)i, 0);
        world_order(&w, &agent, 1, order_to(33, 50 + 2 * (float)i));
    }

    for (int step = 0; step < 120; step++) {
        world_paint(&w, 1, 1, 1, 1, (float)(step % 2));
        world_run(&w, STEP);
    }
    for (int i = 0; i < 4; i++)
        assert_between(w.view->vy[i], -5, -4);
    world_close(&w);
}

TEST(a_goal_that_jumps_is_not_kept_waiting_by_other_groups) {
    mote_crowd_group groups[16];
    mote_goal goals[16];
    for (int i = 0; i < 16; i++) {
        groups[i] = (mote_crowd_group){4, 0.2f};
        goals[i] = goal_at(32, 5, 1);
        goals[i].group = i;
    }

    world w;
    world_open(&w, 64, 64);
    w.desc.groups = groups;
    w.desc.group_count = 16;
    w.desc.route_budget = 600; // so a rebuild takes 8 steps
    world_start(&w);
    world_add(&w, 32, 32, 0);

    int step = 0;
    for (; step < 300 && mote_crowd_probe(w.crowd, (mote_vec2){32, 32}, 0).heading.y <= 0; step++) {
        for (int i = 1; i < 16; i++)
            goals[i].position.x += 0.05f;
        goals[0].position.y = step < 20 ? 5 : 60;
        world_set_goals(&w, goals, 16);
        world_run(&w, STEP);
    }
    assert_between(step - 20, 7, 10);
    world_close(&w);
}

TEST(orders_never_allocate_and_old_waypoints_make_room_for_new) {
    world w;
    world_open(&w, 30, 30);
    w.desc.capacity = 8;
    world_start(&w);
    mote_agent pair[] = {world_add(&w, 3, 3, 0), world_add(&w, 5, 3, 0)};
    long allocations = w.recorder.allocations;

    mote_order order = order_to(3, 20);
    order.waypoints = (const mote_vec2[]){{20, 3}, {20, 20}};
    order.waypoint_count = 2;
    world_order(&w, &pair[1], 1, order_to(9, 9));
    world_order(&w, &pair[0], 1, order);
    for (int i = 0; i < 3000; i++)
        world_order(&w, &pair[1], 1, order_to(world_random(&w, 0, 30), 28));

    mote_crowd_remove(w.crowd, pair[1]);
    world_order(&w, &pair[1], 1, order);
    assert_between(world_await(&w, 1, 20), 12, 14);
    assert_int_equal(w.recorder.allocations, allocations);
    world_close(&w);
}

static void check_refused(world *w, mote_order order, const char *message) {
    mote_error error;
    uint64_t before = mote_crowd_hash(w->crowd);
    require(!mote_crowd_order(w->crowd, w->view->agents, 1, &order, &error));
    assert_contains(error.message, message);
    require(mote_crowd_hash(w->crowd) == before);
}

TEST(bad_orders_are_refused_and_change_nothing) {
    world w;
    world_open(&w, 10, 10);
    world_start(&w);
    world_add(&w, 3, 3, 0);

    check_refused(&w, order_to(11, 3), "position (11, 3) is outside the map");
    check_refused(&w, order_of_kind(9), "no kind of order 9");
    mote_order order = order_to(1, 1);
    order.waypoint_count = 1;
    check_refused(&w, order, "waypoints is NULL");
    order.waypoints = &(mote_vec2){NAN, 1};
    check_refused(&w, order, "waypoint (nan, 1)");
    order = order_of_kind(MOTE_ORDER_VELOCITY);
    order.velocity.y = INFINITY;
    check_refused(&w, order, "velocity");
    world_close(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_hundred_all_arrive_in_formation_and_rest),
        cmocka_unit_test(all_arrive_in_a_dead_end_too_small_for_them),
        cmocka_unit_test(a_selection_in_a_closed_room_closes_up),
        cmocka_unit_test(an_order_takes_the_way_that_a_goal_would),
        cmocka_unit_test(waypoints_are_passed_in_turn_and_goals_ignored_until_the_order_is_lifted),
        cmocka_unit_test(one_holds_its_spot_and_another_takes_a_velocity),
        cmocka_unit_test(an_agent_waits_as_near_as_it_can_until_a_door_opens),
        cmocka_unit_test(the_newest_order_is_routed_first_and_all_arrive_with_little_memory),
        cmocka_unit_test(a_door_that_never_stops_starves_no_order),
        cmocka_unit_test(a_goal_that_jumps_is_not_kept_waiting_by_other_groups),
        cmocka_unit_test(orders_never_allocate_and_old_waypoints_make_room_for_new),
        cmocka_unit_test(bad_orders_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
