// Handles, arrivals, limited acceleration, queries and refusals.
#include "world.h"

TEST(a_handle_names_one_agent_through_removals_and_reordering) {
    enum {
        COUNT = 50000
    };
    world w;
    world_open(&w, 200, 200);
    w.desc.capacity = COUNT;
    world_start(&w);

    // The mass marks each agent.
    static mote_agent agents[COUNT];
    mote_agent_desc desc = mote_agent_defaults();
    for (int i = 0; i < COUNT; i++) {
        desc.position = (mote_vec2){world_random(&w, 0, 200), world_random(&w, 0, 200)};
        desc.mass = (float)(COUNT + i);
        agents[i] = mote_crowd_add(w.crowd, &desc, NULL);
    }

    mote_error error;
    require(!mote_crowd_add(w.crowd, &desc, &error) && error.status == MOTE_ERROR_LIMIT);
    for (int i = 0; i < COUNT; i += 5)
        require(mote_crowd_remove(w.crowd, agents[i]));
    world_scatter(&w, COUNT / 10, (mote_vec2){0, 0}, (mote_vec2){200, 200}, 0);

    mote_agent first = w.view->agents[0];
    world_run(&w, STEP);
    require(w.view->agents[0] != first);

    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(mote_crowd_get(w.crowd, agents[i], &desc), i % 5 != 0);
        require(i % 5 == 0 ? !mote_crowd_remove(w.crowd, agents[i])
                           : desc.mass == (float)(COUNT + i));
    }
    for (int i = 0; i < w.view->count; i++)
        require(world_agent(&w, w.view->agents[i]).position.x == w.view->x[i]);
    require(!mote_crowd_get(w.crowd, 0, &desc));
    world_close(&w);
}

TEST(each_arrival_is_reported_once_and_an_exit_removes) {
    world w;
    world_open(&w, 40, 20);
    world_start(&w);
    mote_goal goals[] = {goal_at(6, 10, 5), goal_at(34, 10, 1)};
    goals[1].exit = true;
    world_set_goals(&w, goals, 2);
    world_scatter(&w, 30, (mote_vec2){13, 0}, (mote_vec2){18, 20}, 0);
    world_scatter(&w, 70, (mote_vec2){25, 0}, (mote_vec2){30, 20}, 0);

    int counts[2] = {0, 0};
    mote_agent_desc desc = mote_agent_defaults();
    for (int step = 0; step < 600; step++) {
        world_run(&w, STEP);
        for (int i = 0; i < w.view->arrival_count; i++) {
            mote_arrival arrival = w.view->arrivals[i];
            counts[arrival.goal]++;
            assert_int_equal(mote_crowd_get(w.crowd, arrival.agent, &desc), arrival.goal == 0);
        }
    }
    assert_int_equal(counts[0], 30);
    assert_int_equal(counts[1], 70);
    assert_int_equal(w.view->count, 30);
    world_close(&w);
}

TEST(agents_at_a_goal_leave_when_it_becomes_an_exit) {
    world w;
    world_open(&w, 20, 20);
    world_start(&w);
    mote_goal door = goal_at(10, 10, 3);
    world_set_goal(&w, door);
    world_scatter(&w, 30, (mote_vec2){4, 4}, (mote_vec2){16, 16}, 0);
    world_run(&w, 5);
    assert_int_equal(w.view->count, 30);

    door.exit = true;
    world_set_goal(&w, door);
    int arrivals = 0;
    for (int step = 0; step < 120; step++) {
        world_run(&w, STEP);
        arrivals += w.view->arrival_count;
    }
    assert_int_equal(arrivals, 30);
    assert_int_equal(w.view->count, 0);
    world_close(&w);
}

TEST(acceleration_is_limited_and_speed_is_the_agents_own) {
    world w;
    world_open(&w, 100, 3);
    w.desc.acceleration = 2;
    world_start(&w);
    world_set_goal(&w, goal_at(99, 1.5f, 1));

    mote_agent_desc desc = mote_agent_defaults();
    desc.position = (mote_vec2){1, 1.5f};
    desc.speed = 7;
    desc.mass = 4;
    mote_agent agent = mote_crowd_add(w.crowd, &desc, NULL);
    world_run(&w, 1);
    assert_near(world_agent(&w, agent).velocity.x, 2, 0.01);
    world_run(&w, 12);
    assert_near(world_agent(&w, agent).velocity.x, 7, 0.05);

    require(mote_crowd_push(w.crowd, agent, (mote_vec2){-40, 0}, NULL));
    world_run(&w, 1);
    assert_near(world_agent(&w, agent).velocity.x, 7 - 10 + 2, 0.05);
    world_close(&w);
}

// The first of the discs and walls on a ray, by testing every agent and marching in small steps.
static float slow_raycast(const world *w, mote_vec2 from, mote_vec2 way, float reach) {
    float first = 0;
    for (int step = 0; first < reach; step++) {
        first = 0.002f * (float)step;
        mote_vec2 at = mote_vec2_add_scaled(from, way, first);
        if (world_is_wall(w, (int)floorf(at.x), (int)floorf(at.y)))
            break;
    }

    for (int i = 0; i < w->view->count; i++) {
        mote_vec2 to = mote_vec2_sub((mote_vec2){w->view->x[i], w->view->y[i]}, from);
        double half_b = mote_vec2_dot(to, way);
        double root = sqrt(half_b * half_b - ((double)to.x * to.x + (double)to.y * to.y - 0.04));
        if (half_b + root >= 0)
            first = (float)fmin(first, fmax(half_b - root, 0));
    }
    return first;
}

static void check_queries(world *w, mote_vec2 point, float radius) {
    int within = 0;
    float least = INFINITY;
    mote_agent nearest = 0;
    for (int i = 0; i < w->view->count; i++) {
        float distance = mote_vec2_distance((mote_vec2){w->view->x[i], w->view->y[i]}, point);
        within += distance <= radius;
        nearest = distance < least ? w->view->agents[i] : nearest;
        least = fminf(least, distance);
    }

    mote_agent found[8];
    assert_int_equal(mote_crowd_within(w->crowd, point, radius, found, 8), within);
    for (int i = 0; i < MIN(within, 8); i++)
        assert_between(mote_vec2_distance(world_agent(w, found[i]).position, point), 0, radius);

    require(mote_crowd_nearest(w->crowd, point, INFINITY, 0) == nearest);
    require(mote_crowd_nearest(w->crowd, point, radius, 0) == (within ? nearest : 0));
    require(mote_crowd_nearest(w->crowd, point, INFINITY, nearest) != nearest);

    mote_vec2 way = mote_vec2_from_angle(world_random(w, 0, 7));
    mote_crowd_hit hit = {.distance = 4 * radius};
    mote_crowd_raycast(w->crowd, point, mote_vec2_add_scaled(point, way, 4 * radius), 0, &hit);
    assert_near(hit.distance, slow_raycast(w, point, way, 4 * radius), 0.01);
    if (hit.agent)
        assert_between(mote_vec2_distance(world_agent(w, hit.agent).position, hit.point), 0, 0.201);
    mote_crowd_remove(w->crowd, nearest);
}

TEST(queries_agree_with_testing_every_agent) {
    world w;
    world_open(&w, 60, 40);
    world_paint(&w, 20, 10, 3, 20, 0);
    world_start(&w);
    require(!mote_crowd_nearest(w.crowd, (mote_vec2){1, 1}, INFINITY, 0));

    world_set_goal(&w, goal_at(50, 20, 1));
    world_scatter(&w, 700, (mote_vec2){5, 5}, (mote_vec2){40, 35}, 0);
    for (int i = 0; i < 400; i++) {
        if (i % 10 == 0)
            world_run(&w, 0.1f);
        mote_vec2 point = {world_random(&w, -5, 65), world_random(&w, -5, 45)};
        check_queries(&w, point, world_random(&w, 0, 8));
    }
    assert_int_equal(mote_crowd_within(w.crowd, (mote_vec2){NAN, 0}, 100, NULL, 0), 0);
    world_close(&w);
}

static float distance_of(const world *w, mote_agent agent, mote_vec2 point) {
    return mote_vec2_distance(world_agent(w, agent).position, point);
}

// The wall runs right across, so those in sight are those on the same side.
static void check_find(world *w, mote_crowd_query query, int wanted) {
    mote_agent found[12];
    int count = mote_crowd_find(w->crowd, &query, found, wanted);
    float last = count == wanted ? distance_of(w, found[count - 1], query.position) : query.radius;

    int matches = 0;
    for (int i = 0; i < w->view->count; i++) {
        mote_agent agent = w->view->agents[i];
        bool is_hidden = query.in_sight && (w->view->x[i] < 20) != (query.position.x < 20);
        if (query.teams >> w->view->teams[i] & 1 && !is_hidden &&
            distance_of(w, agent, query.position) <= last) {
            int rank = 0;
            while (rank < count && found[rank] != agent)
                rank++;
            assert_between(rank, 0, count - 1);
            matches++;
        }
    }

    assert_int_equal(count, matches);
    for (int i = 1; i < count; i++)
        assert_between(distance_of(w, found[i - 1], query.position), 0,
                       distance_of(w, found[i], query.position));
}

TEST(the_nearest_of_some_teams_are_found_while_agents_come_and_move) {
    world w;
    world_open(&w, 40, 30);
    world_paint(&w, 20, 0, 1, 30, 0);
    world_start(&w);
    for (int i = 0; i < 700; i++) {
        mote_agent_desc desc = agent_at(world_random(&w, 0, 40), world_random(&w, 0, 30));
        desc.team = i % 3 * 15;
        if (i % 4 == 3)
            require(mote_crowd_set(w.crowd, w.view->agents[i / 2], &desc, NULL));
        else
            world_add_desc(&w, desc);

        mote_crowd_query query = mote_crowd_query_defaults();
        query.position =
            (mote_vec2){world_random(&w, 0, 19) + (float)(i % 2 * 21), world_random(&w, 0, 30)};
        query.radius = i % 5 ? world_random(&w, 0, 9) : INFINITY;
        query.teams = i % 7 < 3 ? 1u << 30 : 1 | 1u << 15;
        query.in_sight = i % 3;
        check_find(&w, query, 1 + i % 12);
    }
    world_close(&w);
}

TEST(a_ray_hits_only_its_teams_or_walls_alone) {
    world w;
    world_open(&w, 20, 5);
    world_paint(&w, 15, 0, 1, 5, 0);
    world_start(&w);
    mote_agent_desc foe = agent_at(10, 2.3f);
    foe.team = 1;
    foe.radius = 0.5f;
    world_add(&w, 5, 2, 0);
    world_add_desc(&w, foe);

    const float distances[] = {14, 3.8f, 8.6f};
    for (uint32_t teams = 0; teams < 3; teams++) {
        mote_crowd_hit hit;
        require(mote_crowd_raycast_teams(w.crowd, (mote_vec2){1, 2}, (mote_vec2){19, 2}, teams, 0,
                                         &hit));
        assert_near(hit.distance, distances[teams], 1e-5);
    }
    world_close(&w);
}

TEST(a_ray_does_not_pass_between_walls_that_touch) {
    world w;
    world_open_rows(&w, (const char *[]){".#", "#.", NULL});
    world_start(&w);
    mote_crowd_hit hit;
    require(mote_crowd_raycast(w.crowd, (mote_vec2){0.5f, 0.5f}, (mote_vec2){1.5f, 1.5f}, 0, &hit));
    assert_near(hit.distance, sqrt(0.5), 1e-5);
    require(!hit.agent);
    world_close(&w);
}

static void check_refused(world *w, mote_crowd_desc desc, const char *message) {
    mote_error error;
    assert_null(mote_crowd_create(w->recorder.context, &desc, &error));
    assert_int_equal(error.status, MOTE_ERROR_ARGUMENT);
    assert_contains(error.message, message);
}

#define REFUSED(field, value, message) \
    (desc = w.desc, desc.field = (value), check_refused(&w, desc, message))

TEST(bad_descriptors_are_refused_by_name) {
    world w;
    world_open(&w, 8, 8);
    mote_crowd_desc desc;
    REFUSED(size, 0, "size");
    REFUSED(map.width, 0, "width is 0");
    REFUSED(cell, NAN, "cell is");
    REFUSED(cell, 0.02f, "larger cells");
    REFUSED(capacity, -1, "capacity is -1");
    REFUSED(speed, INFINITY, "speed is inf");
    REFUSED(radius, 5, "no free cell");
    REFUSED(max_density, 0, "max_density is 0");
    REFUSED(group_count, 2, "groups is NULL");
    REFUSED(route_budget, 0, "route_budget");

    w.costs[19] = 0.5f;
    check_refused(&w, w.desc, "column 3, row 2 is 0.5");
    world_close(&w);
}

TEST(bad_calls_are_refused_and_change_nothing) {
    world w;
    world_open(&w, 8, 8);
    world_start(&w);
    world_set_goal(&w, goal_at(7, 7, 1));
    mote_agent agent = world_add(&w, 1, 1, 0);

    mote_error error;
    mote_goal goals[] = {goal_at(1, 1, 1), goal_at(9, 1, 1)};
    require(!mote_crowd_set_goals(w.crowd, goals, 2, &error));
    assert_contains(error.message, "(9, 1) is outside the map");
    require(!mote_crowd_set_goals(w.crowd, NULL, 1, &error));
    require(!mote_crowd_set_cost(w.crowd, 6, 6, 3, 1, 0, &error));
    require(!mote_crowd_set_cost(w.crowd, 6, 6, 1, 1, NAN, &error));
    require(!mote_crowd_step(w.crowd, NAN, &error));
    require(!mote_crowd_step(NULL, STEP, &error));
    require(!mote_crowd_push(w.crowd, agent, (mote_vec2){INFINITY, 0}, &error));
    require(!mote_crowd_push(w.crowd, agent + 1, (mote_vec2){1, 0}, &error));

    mote_agent_desc desc = mote_agent_defaults();
    desc.group = 1;
    require(!mote_crowd_add(w.crowd, &desc, &error));
    assert_contains(error.message, "group is 1");
    desc.group = 0;
    desc.position.y = NAN;
    require(!mote_crowd_set(w.crowd, agent, &desc, &error));

    assert_near(world_walk(&w, STEP, 5).length, 6 * sqrt(2) - 1, 0.2);
    world_close(&w);
}

TEST(a_refused_allocation_leaks_nothing) {
    world w;
    world_open(&w, 64, 64);
    w.desc.contacts = true;

    mote_error error;
    for (int call = 1; !w.crowd; call++) {
        w.recorder.refuse_at = w.recorder.allocations + call;
        w.crowd = mote_crowd_create(w.recorder.context, &w.desc, &error);
        require(w.crowd ? call > 20 : error.status == MOTE_ERROR_MEMORY);
    }
    world_close(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handle_names_one_agent_through_removals_and_reordering),
        cmocka_unit_test(each_arrival_is_reported_once_and_an_exit_removes),
        cmocka_unit_test(agents_at_a_goal_leave_when_it_becomes_an_exit),
        cmocka_unit_test(acceleration_is_limited_and_speed_is_the_agents_own),
        cmocka_unit_test(queries_agree_with_testing_every_agent),
        cmocka_unit_test(the_nearest_of_some_teams_are_found_while_agents_come_and_move),
        cmocka_unit_test(a_ray_hits_only_its_teams_or_walls_alone),
        cmocka_unit_test(a_ray_does_not_pass_between_walls_that_touch),
        cmocka_unit_test(bad_descriptors_are_refused_by_name),
        cmocka_unit_test(bad_calls_are_refused_and_change_nothing),
        cmocka_unit_test(a_refused_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
