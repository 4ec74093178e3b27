// mote_sim_crowd: handles, orders, queries and rollback for a scene's crowd.
#include "support/scenes.h"

#include "mote/crowd.h"
#include "mote/live.h"
#include "mote/snapshot.h"

#include <stdlib.h>

static mote_error error;

// `keys` are those of the only system, "s".
static mote_crowd *open_crowd(running *run, const char *keys, const run_setup *setup) {
    run_open(run, scene_text("mote: 1\nsystems:\n- {name: s, %s}\n", keys), setup);
    mote_crowd *crowd = mote_sim_crowd(run->sim, NULL, &error);
    require_ok(crowd, error);
    return crowd;
}

static mote_agent_desc agent_at(float x, float y) {
    mote_agent_desc desc = mote_agent_defaults();
    desc.position = (mote_vec2){x, y};
    return desc;
}

static mote_agent add(mote_crowd *crowd, mote_agent_desc desc) {
    mote_agent agent = mote_crowd_add(crowd, &desc, &error);
    require_ok(agent, error);
    return agent;
}

static void send(mote_crowd *crowd, const mote_agent *agents, int count, float x, float y) {
    mote_order order = mote_order_defaults();
    order.position = (mote_vec2){x, y};
    require_ok(mote_crowd_order(crowd, agents, count, &order, &error), error);
}

static mote_vec2 position_of(const mote_crowd *crowd, mote_agent agent) {
    mote_agent_desc desc = mote_agent_defaults();
    require(mote_crowd_get(crowd, agent, &desc));
    return desc.position;
}

static void expect_rows_agree(const running *run, const mote_crowd *crowd) {
    const mote_crowd_view *view = mote_crowd_look(crowd);
    const uint32_t *ids = run_points(run)->id;
    assert_int_equal(view->count, run_count(run));
    require(view->x == run_floats(run, "P.x"));
    for (int row = 0; row < view->count; row++) {
        require(view->agents[row] == mote_agent_of_particle(ids[row]));
        require(mote_crowd_index(crowd, view->agents[row]) == row);
    }
}

static float deepest_overlap(const mote_crowd_view *view) {
    float deepest = 0;
    for (int i = 0; i < view->count; i++)
        for (int k = 0; k < i; k++)
            deepest = fmaxf(deepest, view->radii[i] + view->radii[k] -
                                         hypotf(view->x[i] - view->x[k], view->y[i] - view->y[k]));
    return deepest;
}

TEST(two_hundred_particles_are_ordered_through_a_door_and_all_report_arrival) {
    running run;
    mote_crowd *crowd = open_crowd(
        &run,
        "emit: [box: {position: [8, 15, 0], size: [12, 20, 0], count: 200}], crowd: {contacts: "
        "true, map: {size: [50, 30], patches: [{cells: [20, 0, 1, 13]}, {cells: [20, 17, 1, "
        "13]}]}}",
        NULL);
    const mote_crowd_view *view = mote_crowd_look(crowd);
    send(crowd, view->agents, 200, 38, 10);

    // A frame may hold no step, or several.
    int reports[200] = {0};
    for (int frame = 0; frame < 1200; frame++) {
        require(mote_sim_advance(run.sim, frame % 2 ? 0.07 : 0.001, NULL));
        for (int i = 0; i < view->arrival_count; i++) {
            assert_int_equal(view->arrivals[i].goal, MOTE_ORDER_DONE);
            reports[view->arrivals[i].agent - 1]++;
        }
    }
    for (int i = 0; i < 200; i++) {
        assert_int_equal(reports[i], 1);
        require(hypotf(view->x[i] - 38, view->y[i] - 10) < 8);
    }
    run_close(&run);
}

TEST(orders_stay_with_their_particles_as_others_are_born_and_die) {
    running run;
    mote_crowd *crowd = open_crowd(
        &run,
        "emit: [box: {position: [20, 20, 0], size: [38, 38, 0], count: 40, rate: '600.0 * time', "
        "life: 'id % 8u == 7u && id < 40u ? 100.0 : 0.1 + 0.1 * float(id % 7u)'}],"
        "crowd: {map: {size: [40, 40]}, max_density: 100}",
        NULL);
    for (uint32_t id = 7; id < 40; id += 8)
        send(crowd, (mote_agent[]){mote_agent_of_particle(id)}, 1, (float)id, 20);
    require(mote_crowd_remove(crowd, mote_agent_of_particle(0)));
    expect_rows_agree(&run, crowd);

    for (int i = 0; i < 48; i++) {
        run_steps(&run, 10);
        expect_rows_agree(&run, crowd);
    }
    require(run_count(&run) > 1500);
    assert_int_equal(mote_crowd_index(crowd, mote_agent_of_particle(1)), -1);
    for (uint32_t id = 7; id < 40; id += 8) {
        mote_vec2 at = position_of(crowd, mote_agent_of_particle(id));
        require(hypotf(at.x - (float)id, at.y - 20) < 0.3f);
    }
    run_close(&run);
}

static void play(running *run, mote_crowd *crowd, int first, int end) {
    for (int turn = first; turn < end; turn++) {
        mote_agent found[300];
        mote_crowd_query query = mote_crowd_query_defaults();
        query.position = (mote_vec2){20 + 9 * (float)turn, 100};
        query.teams = 1u << turn % 2;
        assert_int_equal(mote_crowd_find(crowd, &query, found, 300), 300);
        send(crowd, found, 300, 180, 10 + 9 * (float)turn);

        float *health = mote_sim_edit_column(run->sim, NULL, "health", NULL);
        for (int i = 0; i < 20; i++) {
            health[mote_crowd_index(crowd, found[i])] -= 10 * (float)i;
            require(mote_crowd_push(crowd, found[i], (mote_vec2){3, (float)i}, NULL));
        }
        require(mote_crowd_remove(crowd, found[20]));
        add(crowd, agent_at(5, (float)turn));
        require(mote_crowd_set_cost(crowd, 60, 10 * turn, 2, 8, 0, NULL));
        run_steps(run, 2);
    }
}

TEST(fifty_thousand_with_orders_and_health_roll_back_on_other_threads) {
    const char *keys =
        "attributes: {health: float, team: int}, emit: [box: {position: [100, 100, 0], size: [198, "
        "198, 0], count: 50000, health: 100, team: 'int(id % 2u)'}],"
        "crowd: {map: {size: [200, 200]}, goals: [{position: ['100.0 + time', 100]}]},"
        "update: [kernel: {code: 'void main() {health -= dt; if (health < 0.0) kill();}'}]";
    running run, other;
    mote_crowd *crowd = open_crowd(&run, keys, NULL);
    play(&run, crowd, 0, 3);
    size_t size = mote_crowd_snapshot_size(crowd);
    require(size <= mote_sim_snapshot_limit(run.sim));
    void *bytes = malloc(size);
    assert_int_equal(mote_sim_save(run.sim, bytes, size, NULL), size);
    play(&run, crowd, 3, 6);
    uint64_t hash = mote_sim_hash(run.sim);
    assert_between(run_count(&run), 49900, 49950);

    require_ok(mote_crowd_restore(crowd, bytes, size, &error), error);
    expect_rows_agree(&run, crowd);
    play(&run, crowd, 3, 6);
    require(mote_crowd_hash(crowd) == hash);

    // This sim has not been asked for its crowd before it is restored.
    run_open(&other, scene_text("mote: 1\nsystems:\n- {name: s, %s}\n", keys),
             &(run_setup){.threads = 3, .simd = MOTE_SIMD_SCALAR});
    require_ok(mote_sim_restore(other.sim, bytes, size, &error), error);
    play(&other, mote_sim_crowd(other.sim, "s", NULL), 3, 6);
    require(mote_sim_hash(other.sim) == hash);

    free(bytes);
    run_close(&other);
    run_close(&run);
}

static const char room[] =
    "emit: [box: {position: [4, 4, 0], size: [4, 4, 0], count: 20}], crowd: {goals: [{position: "
    "[18, 4]}], map: {size: [20, 8], patches: [{cells: [10, 0, 1, 5]}]}}";

TEST(looking_changes_no_hash_and_a_restart_undoes_all_edits) {
    uint64_t untouched =
        hash_after(scene_text("mote: 1\nsystems:\n- {name: s, %s}\n", room), NULL, 120);
    running run;
    mote_crowd *crowd = open_crowd(&run, room, NULL);
    for (int round = 0; round < 2; round++) {
        require(mote_crowd_nearest(crowd, (mote_vec2){4, 4}, 3, 0));
        run_steps(&run, 120);
        require(mote_sim_hash(run.sim) == untouched);

        mote_goal goal = mote_goal_defaults();
        require(mote_crowd_set_goals(crowd, (mote_goal[]){goal, goal}, 2, NULL));
        require(mote_crowd_set_cost(crowd, 8, 2, 4, 6, 3, NULL));
        send(crowd, mote_crowd_look(crowd)->agents, 5, 1, 1);
        run_steps(&run, 10);
        require(mote_sim_restart(run.sim, NULL, NULL));
        expect_rows_agree(&run, crowd);
    }
    run_close(&run);
}

TEST(the_hosts_goals_replace_the_scenes_and_may_be_exits) {
    running run;
    mote_crowd *crowd = open_crowd(&run, room, NULL);
    mote_goal door = mote_goal_defaults();
    door.position = (mote_vec2){1, 7};
    door.exit = true;
    require(mote_crowd_set_goals(crowd, &door, 1, NULL));
    run_seek(&run, 5);
    assert_int_equal(run_count(&run), 0);
    assert_int_equal(mote_crowd_look(crowd)->arrival_count, 20);
    run_close(&run);
}

TEST(an_order_is_routed_anew_when_a_patch_changes) {
    running run;
    mote_crowd *crowd =
        open_crowd(&run,
                   "emit: [point: {position: [2, 1, 0], count: 1}], crowd: {map: {size: [20, 12], "
                   "patches: [{cells: [10, 0, 1, 12]}, {cells: [10, 10, 1, 2], cost: 'step(4.0, "
                   "time)'}]}}",
                   NULL);
    send(crowd, (mote_agent[]){mote_agent_of_particle(0)}, 1, 18, 1);
    run_seek(&run, 4);
    require(run_points(&run)->x[0] < 10);
    run_seek(&run, 12);
    assert_near(run_points(&run)->x[0], 18, 0.1);
    run_close(&run);
}

TEST(an_emitter_gives_each_agent_a_radius_and_it_is_drawn_to_scale) {
    running run;
    mote_crowd *crowd = open_crowd(
        &run,
        "attributes: {agent_radius: float}, emit: [box: {position: [6, 6, 0], size: [10, 10, 0], "
        "count: 40, agent_radius: 'id % 3u == 0u ? 0.45 : (id % 3u == 1u ? 0.1 : 0.0)'}],"
        "crowd: {map: {size: [12, 12]}, anticipation: 1, goals: [{position: [6, 6]}]}",
        NULL);
    run_seek(&run, 6);

    const mote_crowd_view *view = mote_crowd_look(crowd);
    for (int i = 0; i < 40; i++) {
        float radius = (const float[]){0.45f, 0.1f, 0.2f}[i % 3];
        assert_near(view->radii[i], radius, 0);
        assert_near(run_floats(&run, "pscale")[i], radius / 0.2f, 1e-6);
    }
    require(deepest_overlap(view) < 0.02f);
    run_close(&run);
}

TEST(a_hundred_swap_sides_of_a_circle_without_overlapping) {
    running run;
    mote_crowd *crowd = open_crowd(
        &run,
        "capacity: 100, emit: [point: {count: 0}], crowd: {map: {size: [40, 40]}, anticipation: 1}",
        NULL);
    for (int i = 0; i < 100; i++) {
        mote_vec2 out = {15 * cosf(0.0628319f * (float)i), 15 * sinf(0.0628319f * (float)i)};
        send(crowd, (mote_agent[]){add(crowd, agent_at(20 + out.x, 20 + out.y))}, 1, 20 - out.x,
             20 - out.y);
    }

    int arrived = 0;
    for (int i = 0; i < 1200 && arrived < 100; i++) {
        run_steps(&run, 1);
        arrived += mote_crowd_look(crowd)->arrival_count;
        require(deepest_overlap(mote_crowd_look(crowd)) < 0.02f);
    }
    assert_int_equal(arrived, 100);

    mote_agent_desc extra = agent_at(1, 1);
    require(!mote_crowd_add(crowd, &extra, &error));
    assert_int_equal(error.status, MOTE_ERROR_LIMIT);
    run_close(&run);
}

TEST(an_added_agent_has_its_own_speed_and_team_and_may_be_an_obstacle) {
    running run;
    mote_crowd *crowd = open_crowd(&run,
                                   "emit: [point: {position: [1, 0.5, 0], count: 1}], capacity: 9, "
                                   "crowd: {map: {size: [40, 1]}, goals: [{position: [39, 0.5]}]}",
                                   NULL);
    mote_agent_desc desc = agent_at(20, 0.5f);
    desc.speed = 1;
    desc.team = 3;
    mote_agent slow = add(crowd, desc);

    desc = agent_at(5, 0.5f);
    desc.speed = 0;
    desc.mass = MOTE_IMMOVABLE;
    desc.radius = 0.5f;
    mote_agent rock = add(crowd, desc);
    run_seek(&run, 4);
    assert_near(position_of(crowd, slow).x, 24, 0.3);
    require(position_of(crowd, mote_agent_of_particle(0)).x < 5);

    mote_crowd_hit hit;
    require(mote_crowd_raycast_teams(crowd, (mote_vec2){0.1f, 0.5f}, (mote_vec2){39, 0.5f}, 1 << 3,
                                     0, &hit));
    require(hit.agent == slow);
    require(mote_crowd_nearest(crowd, (mote_vec2){9, 0.5f}, INFINITY, 0) == rock);
    run_close(&run);
}

static mote_crowd *open_corridor(running *run, int width, int wall) {
    run_open(run,
             scene_text(ONE_SYSTEM
                        "    emit: [box: {position: [3, 5, 0], size: [4, 8, 0], count: 20}]\n"
                        "    capacity: 30\n"
                        "    crowd: {map: {size: [%d, 10], patches: [{cells: [%d, 0, 1, 7]}]}}\n",
                        width, wall),
             NULL);
    return width == 40 ? mote_sim_crowd(run->sim, NULL, NULL) : NULL;
}

// The edit moves the scene's wall. In the second case it makes the map shorter too, and the host
// asks for the new crowd only afterwards.
TEST(a_reload_keeps_orders_agents_goals_and_the_hosts_walls) {
    for (int width = 40; width >= 30; width -= 10) {
        running old, new;
        mote_crowd *crowd = open_corridor(&old, 40, 10);
        mote_agent_desc desc = agent_at(25, 1);
        desc.speed = 0;
        desc.mass = MOTE_IMMOVABLE;
        desc.team = 7;
        desc.radius = 0.9f;
        mote_agent rock = add(crowd, desc);
        mote_agent scout = mote_agent_of_particle(4);
        require(mote_crowd_remove(crowd, mote_agent_of_particle(0)));
        send(crowd, &scout, 1, 35, 5);

        mote_goal goal = mote_goal_defaults();
        goal.position = (mote_vec2){16, 2};
        goal.exit = true;
        require_ok(mote_crowd_set_goals(crowd, &goal, 1, &error), error);
        require_ok(mote_crowd_set_cost(crowd, 20, 3, 1, 7, 0, &error), error);
        run_steps(&old, 10);

        open_corridor(&new, width, 12);
        assert_int_equal(mote_sim_inherit(new.sim, old.sim, &error), 1);
        run_close(&old);
        crowd = mote_sim_crowd(new.sim, NULL, &error);
        expect_rows_agree(&new, crowd);
        require(mote_crowd_probe(crowd, (mote_vec2){10.5f, 1}, 0).cost == 1);
        require(mote_crowd_probe(crowd, (mote_vec2){12.5f, 1}, 0).cost == 0);
        require(mote_crowd_probe(crowd, (mote_vec2){20.5f, 5}, 0).cost == 0);

        run_steps(&new, 900);
        assert_int_equal(run_count(&new), 2);
        assert_near(position_of(crowd, scout).x, width == 40 ? 35 : 29.8, 0.2);
        require(mote_crowd_get(crowd, rock, &desc));
        require(desc.team == 7 && desc.radius == 0.9f && desc.mass == MOTE_IMMOVABLE);
        require(desc.position.x == 25);
        run_close(&new);
    }
}

// At 32 m/s^2, a push of v m/s carries an agent v^2 / 64 m.
TEST(knockback_from_a_kernel_does_not_depend_on_walking_speed) {
    for (int i = 0; i < 6; i++) {
        float push = i % 2 ? 16 : 6;
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM "    emit: [point: {position: [2, 1.5, 0], count: 1}]\n"
                                       "    crowd: {map: {size: [20, 3]}, speed: %g}\n"
                                       "    update: [kernel: {code: 'void main() {if (abs(time - "
                                       "0.5) < 0.5 * dt) vel.x += %g.0;}'}]\n",
                            (const double[]){0.5, 4, 12}[i / 2], push),
                 &(run_setup){.unfused = i == 2});
        run_seek(&run, 3);
        assert_near(run_points(&run)->x[0] - 2, push * push / 64, push / 60 * 0.6);
        run_close(&run);
    }
}

TEST(refuses_what_it_cannot_do) {
    running run;
    mote_crowd *crowd = open_crowd(&run, room, NULL);
    require(!mote_crowd_step(crowd, 0.01f, &error));
    require(strstr(error.message, "step the sim"));
    require(!mote_sim_crowd(run.sim, "other", &error) && !mote_sim_crowd(NULL, NULL, &error));
    mote_crowd_destroy(crowd);
    run_steps(&run, 1);
    run_close(&run);

    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 1}]\n", NULL);
    require(!mote_sim_crowd(run.sim, NULL, &error));
    require(strstr(error.message, "\"s\" has no `crowd:`"));
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_hundred_particles_are_ordered_through_a_door_and_all_report_arrival),
        cmocka_unit_test(orders_stay_with_their_particles_as_others_are_born_and_die),
        cmocka_unit_test(fifty_thousand_with_orders_and_health_roll_back_on_other_threads),
        cmocka_unit_test(looking_changes_no_hash_and_a_restart_undoes_all_edits),
        cmocka_unit_test(the_hosts_goals_replace_the_scenes_and_may_be_exits),
        cmocka_unit_test(an_order_is_routed_anew_when_a_patch_changes),
        cmocka_unit_test(an_emitter_gives_each_agent_a_radius_and_it_is_drawn_to_scale),
        cmocka_unit_test(a_hundred_swap_sides_of_a_circle_without_overlapping),
        cmocka_unit_test(an_added_agent_has_its_own_speed_and_team_and_may_be_an_obstacle),
        cmocka_unit_test(a_reload_keeps_orders_agents_goals_and_the_hosts_walls),
        cmocka_unit_test(knockback_from_a_kernel_does_not_depend_on_walking_speed),
        cmocka_unit_test(refuses_what_it_cannot_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
