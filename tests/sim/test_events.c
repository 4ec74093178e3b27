// Events, the sub-emitters that they feed, and trails.
#include "sim/sim.h"
#include "support/scenes.h"

#include <math.h>

#define SYSTEMS "mote: 1\nsystems:\n"

// A floor at y = 0 that says when and where it was hit, for a point that moves at an even pace.
#define FLOOR                                                                                  \
    "kernel: {code: 'void main() { if (P.y < 0.0) { hitSince = P.y / vel.y; hitP = P - vel * " \
    "hitSince; hitN = vec3(0, 1, 0); P.y = -P.y; vel.y = -vel.y; } }'}"

static const mote_points *points_of(const running *run, const char *system) {
    return mote_sim_points(run->sim, system);
}

static const float *floats(const running *run, const char *system, const char *column) {
    return mote_sim_column(run->sim, system, column);
}

static const uint32_t *parents(const running *run, const char *system) {
    return mote_sim_column(run->sim, system, "parent");
}

TEST(children_equal_events_times_count_for_any_substeps) {
    static const char *const events[] = {"birth", "death", "collision", "3"};
    static const int substeps[][2] = {{1, 1}, {1, 5}, {4, 1}, {3, 7}};
    for (int i = 0; i < 16; i++) {
        running run;
        run_open(&run,
                 scene_text(
                     SYSTEMS
                     "  - name: a\n    substeps: %d\n    events: [%s]\n"
                     "    emit: [point: {rate: 250, stop_time: 0.4, position: [0, 1, 0], velocity: "
                     "[0, {between: [-9, -4]}, 0], life: {between: [0.3, 0.5]}}]\n"
                     "    update: [%s, raise_event: {when: hitN.y > 0.0, number: 3}]\n"
                     "  - name: b\n    substeps: %d\n"
                     "    emit: [sphere: {source: a, event: %s, count: 7}]\n",
                     substeps[i % 4][0], events[i / 4], FLOOR, substeps[i % 4][1], events[i / 4]),
                 NULL);

        int reported = 0;
        for (int step = 0; step < 60; step++) {
            run_steps(&run, 1);
            reported += points_of(&run, "a")->event_count;
            assert_int_equal(points_of(&run, "b")->count, 7 * reported);
        }

        int children[100] = {0};
        assert_int_equal(reported, 100);
        for (int row = 0; row < 700; row++)
            children[parents(&run, "b")[row] % 100]++;
        for (int id = 0; id < 100; id++)
            assert_int_equal(children[id], 7);
        run_close(&run);
    }
}

// Parent k lives for 0.1 + 0.013 k seconds, at 10 m/s.
TEST(a_child_starts_where_and_when_its_parent_died) {
    for (int substeps = 1; substeps <= 5; substeps += 4) {
        running run;
        run_open(&run,
                 scene_text(SYSTEMS
                            "  - name: a\n    substeps: 2\n    attributes: {tag: ivec2}\n"
                            "    emit: [point: {count: 50, velocity: [10, 0, 0], life: 0.1 "
                            "+ 0.013 * float(id), tag: 'ivec2(id, -1)', color: [1, 0.5, 0]}]\n"
                            "  - name: b\n    substeps: %d\n"
                            "    emit: [point: {source: a, event: death, count: 2, life: 9, "
                            "position: [0, 0, 3], speed: 1, inherit_velocity: 0.5, "
                            "inherit: [tag, color], color: Cd * 0.5}]\nstep_rate: 10\n",
                            substeps),
                 NULL);
        run_steps(&run, 10);

        const mote_points *born = points_of(&run, "b");
        assert_int_equal(born->count, 100);
        for (int row = 0; row < 100; row++) {
            uint32_t parent = parents(&run, "b")[row];
            double died = 0.1 + 0.013 * parent;
            assert_near(floats(&run, "b", "age")[row], 1 - died, 1e-5);
            assert_near(born->x[row], 10 * died + 5 * (1 - died), 1e-4);
            assert_near(born->y[row], 1 - died, 1e-5);
            assert_near(born->z[row], 3, 0);
            assert_near(floats(&run, "b", "Cd.g")[row], 0.25, 0);
            assert_int_equal(((const int32_t *)mote_sim_column(run.sim, "b", "tag.x"))[row],
                             parent);
        }
        run_close(&run);
    }
}

TEST(the_host_gets_births_collisions_and_deaths_in_world_space) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.position = mote_vec3_make(100, 0, 0);
    running run;
    run_open(&run,
             ONE_SYSTEM "    space: local\n    events: [birth, collision, death]\n"
                        "    emit: [point: {count: 1, start_time: 0.03, position: [0, 1, 0], "
                        "velocity: [2, -4, 0], life: 0.5}]\n    update: [" FLOOR
                        "]\nstep_rate: 10\n",
             &(run_setup){.sim = &desc});
    require(mote_sim_seek(run.sim, 1, NULL));

    static const struct {
        uint32_t number;
        double time, x, y, normal;
    } expected[] = {{MOTE_EVENT_BIRTH, 0.03, 100, 1, 0},
                    {MOTE_EVENT_COLLISION, 0.28, 100.5, 0, 1},
                    {MOTE_EVENT_DEATH, 0.53, 101, 1, 0}};
    assert_int_equal(points_of(&run, "s")->event_count, 3);
    for (int i = 0; i < 3; i++) {
        const mote_event *event = &points_of(&run, "s")->events[i];
        assert_int_equal(event->number, expected[i].number);
        assert_near(event->time, expected[i].time, 1e-6);
        assert_near(event->position[0], expected[i].x, 1e-4);
        assert_near(event->position[1], expected[i].y, 1e-5);
        assert_near(event->normal[1], expected[i].normal, 0);
    }
    run_close(&run);
}

TEST(rain_splashes_on_a_collider_along_its_normal) {
    running run;
    run_open(&run,
             SYSTEMS
             "  - name: a\n    emit: [box: {count: 50, position: [0, 3, 0], velocity: [0, "
             "-20, 0]}]\n    update: [collide_plane: {normal: [3, 4, 0], response: kill}]\n"
             "  - name: b\n    emit: [point: {source: a, event: collision, count: 4, speed: "
             "5, align: true, life: 9}]\n    capacity: 200\nstep_rate: 10\n",
             NULL);
    run_steps(&run, 5);

    const mote_points *splash = points_of(&run, "b");
    assert_int_equal(points_of(&run, "a")->count, 0);
    assert_int_equal(splash->count, 200);
    for (int row = 0; row < 200; row++) {
        double age = floats(&run, "b", "age")[row];
        assert_near(0.6 * splash->x[row] + 0.8 * splash->y[row], 5 * age, 1e-4);
        assert_near(floats(&run, "b", "vel.x")[row], 3, 1e-5);
        assert_between(0.5 - age, 2.125 / 20, 3.875 / 20);
    }
    run_close(&run);
}

TEST(an_aligned_emitter_points_along_its_parent) {
    running run;
    run_open(&run,
             SYSTEMS "  - name: a\n    emit: [point: {count: 99, speed: 2, spread: 180},\n"
                     "           point: {name: down, count: 1, velocity: [0, -2, 0]}]\n"
                     "  - name: b\n    emit: [point: {source: a, event: birth, count: 1, speed: 6, "
                     "align: true}]\n",
             NULL);
    run_steps(&run, 1);

    static const char *const columns[] = {"vel.x", "vel.y", "vel.z"};
    assert_int_equal(points_of(&run, "b")->count, 100);
    for (int row = 0; row < 100; row++)
        for (int k = 0; k < 3; k++)
            assert_near(floats(&run, "b", columns[k])[row], 3 * floats(&run, "a", columns[k])[row],
                        1e-3);
    run_close(&run);
}

TEST(a_chain_takes_one_step_forward_and_one_more_for_each_link_back) {
    running run;
    run_open(&run,
             SYSTEMS "  - name: back\n    emit: [point: {source: c, event: birth, count: 5}]\n"
                     "  - name: a\n    emit: [point: {count: 1, start_time: 0.01}]\n"
                     "  - name: b\n    emit: [point: {source: a, event: birth, count: 2}]\n"
                     "  - name: c\n    emit: [point: {source: b, event: birth, count: 3}]\n",
             NULL);
    run_steps(&run, 1);
    assert_int_equal(points_of(&run, "c")->count, 6);
    assert_int_equal(points_of(&run, "back")->count, 0);
    run_steps(&run, 1);
    assert_int_equal(points_of(&run, "back")->count, 30);
    assert_int_equal(mote_effect_system(run.effect, 0)->capacity, 30);
    run_close(&run);
}

TEST(a_system_that_feeds_itself_doubles_until_it_is_full_and_says_so_once) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    capacity: 100\n    emit:\n      - point: {count: 1, life: 0.25}\n"
                        "      - point: {name: split, source: s, event: death, count: 2, life: "
                        "0.25}\nstep_rate: 8\n",
             NULL);
    for (int generation = 0; generation < 9; generation++) {
        run_steps(&run, 1);
        assert_int_equal(run_count(&run), MIN(1 << generation, 100));
        run_steps(&run, 1);
        assert_int_equal(run_count(&run), 0);
        assert_false(mote_sim_is_over(run.sim));
    }

    run_steps(&run, 1);
    assert_int_equal(points_of(&run, "s")->dropped, 28 + 100 + 100);
    assert_int_equal(run.recorder.warnings, 1);
    run_close(&run);
}

// Parent k flies along y = k from x = 0 at 3 m/s, and deaths shuffle the parents' rows.
static void check_trails(const char *how, int step_rate, int substeps) {
    enum {
        PARENTS = 40
    };
    running run;
    run_open(&run,
             scene_text(SYSTEMS
                        "  - name: a\n    emit: [point: {rate: 40, stop_time: 1, position: [0, "
                        "float(id), 0], velocity: [3, 0, 0], life: {between: [0.2, 1]}}]\n"
                        "    events: [death]\n"
                        "  - name: b\n    substeps: %d\n    emit: [point: {source: a, %s}]\n"
                        "step_rate: %d\n",
                        substeps, how, step_rate),
             NULL);
    require(mote_sim_seek(run.sim, 2.1, NULL));

    int spawned[PARENTS] = {0};
    const mote_points *trails = points_of(&run, "b");
    for (int row = 0; row < trails->count; row++) {
        uint32_t parent = parents(&run, "b")[row];
        require(parent < PARENTS && trails->id[row] == (uint32_t)row);
        assert_near(trails->y[row], parent, 1e-5);
        assert_near(trails->x[row], 0.05 * spawned[parent], 1e-4);
        spawned[parent]++;
    }

    assert_int_equal(points_of(&run, "a")->event_count, PARENTS);
    for (int i = 0; i < PARENTS; i++) {
        const mote_event *death = &points_of(&run, "a")->events[i];
        assert_between(death->position[0] - 0.05 * (spawned[death->id] - 1), -1e-4, 0.0501);
    }
    assert_int_equal(trails->dropped, 0);
    run_close(&run);
}

TEST(under_random_lives_a_trail_has_one_parent_and_no_gaps) {
    check_trails("rate: 60", 10, 3);
    check_trails("rate: 60", 240, 1);
    check_trails("per_metre: 20", 10, 1);
    check_trails("per_metre: 20", 240, 2);
}

TEST(a_local_parent_leaves_a_trail_through_the_world_but_not_across_a_teleport) {
    running run;
    run_open(&run,
             SYSTEMS "  - name: a\n    space: local\n    emit: [point: {count: 1}]\n"
                     "  - name: b\n    emit: [point: {source: a, per_metre: 4}]\n",
             NULL);
    require(mote_sim_move(run.sim, mote_vec3_make(2, 0, 0), mote_quat_identity(), NULL));
    run_steps(&run, 1);
    require(mote_sim_teleport(run.sim, mote_vec3_make(90, 0, 0), mote_quat_identity(), NULL));
    run_steps(&run, 1);

    assert_int_equal(points_of(&run, "b")->count, 9);
    for (int row = 0; row < 9; row++)
        assert_near(points_of(&run, "b")->x[row], 0.25 * row, 1e-6);
    run_close(&run);
}

static const char FIREWORKS[] =
    SYSTEMS "  - name: a\n    emit: [disc: {rate: 300, speed: 5, life: {between: [0.2, 0.3]}}]\n"
            "    forces: [gravity]\n"
            "  - name: b\n    substeps: 2\n    integrator: verlet\n    forces: [drag]\n"
            "    emit: [sphere: {source: a, event: death, count: 100, radius: 0.1, speed: 3, "
            "spread: 180, align: true, life: {between: [0.2, 0.3]}}]\n"
            "  - name: c\n    emit: [point: {source: b, rate: 20, life: 0.1}]\n";

static uint64_t moving_hash(const run_setup *setup) {
    running run;
    run_open(&run, FIREWORKS, setup);
    long allocations = run.recorder.allocations;
    for (int step = 1; step <= 36; step++) {
        mote_quat turn = mote_quat_make(0.01f * (float)step, 0, 0, 1);
        require(mote_sim_move(run.sim, mote_vec3_make((float)step, 0, 0), turn, NULL));
        run_steps(&run, 1);
    }

    assert_int_equal(run.recorder.allocations, allocations);
    assert_int_equal(run.recorder.warnings, 0);
    assert_between(points_of(&run, "c")->count, 10000, mote_effect_system(run.effect, 2)->capacity);
    uint64_t hash = mote_sim_hash(run.sim);
    run_close(&run);
    return hash;
}

TEST(a_chain_allocates_nothing_and_has_the_same_bits_on_any_threads) {
    uint64_t expected = moving_hash(NULL);
    assert_int_equal(moving_hash(&(run_setup){.unfused = true}), expected);
    assert_int_equal(moving_hash(&(run_setup){.threads = 2}), expected);
    FOR_EACH_SIMD(simd)
    assert_int_equal(moving_hash(&(run_setup){.threads = 5, .simd = simd}), expected);
}

TEST(a_thinned_chain_stands_for_about_as_many_points) {
    running run;
    mote_error error;
    run_open(&run, FIREWORKS, NULL);
    mote_sim *thinned = mote_sim_create_thinned(run.sim, 1000, &error);
    require_ok(thinned, error);
    require(mote_sim_seek(run.sim, 1, NULL) && mote_sim_seek(thinned, 1, NULL));

    for (int i = 1; i < 3; i++) {
        const system_state *few = &thinned->systems[i];
        double all = run.sim->systems[i].points.count;
        assert_between(few->points.count, 100, 2000);
        assert_near(few->points.count * few->thinning, all, 0.1 * all);
    }
    mote_sim_destroy(thinned);
    run_close(&run);
}

TEST(thinning_keeps_its_share_of_small_bursts) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 3, every: 0.001, life: 2}]\n", NULL);
    mote_sim *thinned = mote_sim_create_thinned(run.sim, 100, NULL);
    require(thinned && mote_sim_seek(thinned, 1, NULL));

    const system_state *few = &thinned->systems[0];
    assert_between(few->thinning, 50, 70);
    assert_near(few->points.count * few->thinning, 3003, few->thinning);
    mote_sim_destroy(thinned);
    run_close(&run);
}

TEST(a_sim_with_queues_survives_any_refused_allocation) {
    running run;
    run_open(&run, FIREWORKS, NULL);
    long held = run.recorder.live_blocks;
    mote_sim *sim = NULL;
    for (int refused = 1; !sim; refused++) {
        mote_error error = {0};
        assert_int_equal(run.recorder.live_blocks, held);
        run.recorder.refuse_at = run.recorder.allocations + refused;
        sim = mote_sim_create(run.effect, NULL, &error);
        assert_true(sim ? refused > 5 : error.status == MOTE_ERROR_MEMORY);
    }
    mote_sim_destroy(sim);
    run_close(&run);
}

TEST(a_sub_emitter_that_cannot_work_is_an_error) {
    static const char *const cases[][2] = {
        {"source: rokets, rate: 1", "did you mean \"rockets\""},
        {"source: rockets, count: 1", "needs an `event`"},
        {"source: rockets, event: death, rate: 1", "gives a `count`"},
        {"source: rockets, event: deth, count: 1", "did you mean \"death\""},
        {"source: rockets, event: 32, count: 1", "31"},
        {"source: rockets, event: 0, count: 1", "nothing in \"rockets\" raises"},
        {"source: rockets, event: death, count: 1", "nothing in \"rockets\" dies"},
        {"source: rockets, event: collision, count: 1", "nothing in \"rockets\" collides"},
        {"source: rockets, event: death, count: 1, every: 1", "cannot have `every`"},
        {"source: rockets, rate: 1, inherit: [colour]", "did you mean \"color\""},
        {"source: rockets, rate: 1, inherit: [vel]", "`inherit_velocity`"},
        {"source: rockets, rate: 1, inherit: [heat]", "must be float"},
        {"event: death, count: 1", "needs a `source`"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        mote_error error = scene_error(
            scene_text(ONE_SYSTEM "    emit: [point: {%s}]\n    attributes: {heat: int}\n"
                                  "  - name: rockets\n    emit: [point: {count: 1}]\n"
                                  "    attributes: {heat: float}\n",
                       cases[i][0]),
            NULL);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(error.line, 4);
    }
}

TEST(a_huge_trail_rate_skips_the_births_outside_its_times) {
    running run;
    run_open(&run,
             SYSTEMS "  - {name: early, emit: [point: {count: 1, velocity: [1, 0, 0]}]}\n"
                     "  - {name: late, emit: [point: {count: 1, start_time: 0.008}]}\n"
                     "  - name: trail\n    capacity: 100\n    emit:\n"
                     "      - point: {source: early, rate: 1e14, start_time: 0.008}\n"
                     "      - point: {name: stopped, source: late, rate: 1e14, stop_time: 0.004}\n",
             NULL);
    run_steps(&run, 1);

    assert_int_equal(points_of(&run, "trail")->count, 100);
    assert_near(floats(&run, "trail", "P.x")[0], 0.008, 1e-6);
    assert_near((double)points_of(&run, "trail")->dropped, 1e14 * (1.0 / 60 - 0.008), 1e6);
    run_close(&run);
}

TEST(a_child_that_is_drawn_again_for_a_wall_inherits_afresh) {
    running run;
    run_open(&run,
             SYSTEMS "  - {name: nest, emit: [point: {count: 1, position: [4, 1, 0], pscale: 8}]}\n"
                     "  - name: hatchlings\n    crowd: {map: {rows: ['####....', '####....']}}\n"
                     "    emit: [box: {source: nest, event: birth, count: 300, size: [7, 1, 0], "
                     "inherit: [pscale],\n"
                     "                 pscale: 0.5 * pscale}]\n",
             NULL);
    run_steps(&run, 1);

    assert_int_equal(points_of(&run, "hatchlings")->count, 300);
    for (int row = 0; row < 300; row++)
        assert_near(floats(&run, "hatchlings", "pscale")[row], 4, 0);
    run_close(&run);
}

TEST(the_children_of_spawned_points_have_room_without_a_capacity) {
    running run;
    run_open(&run,
             SYSTEMS "  - name: shells\n    capacity: 4\n"
                     "    emit: [point: {count: 0, velocity: [1, 0, 0], life: 0.45}]\n"
                     "  - {name: flash, emit: [point: {source: shells, event: birth, count: 3}]}\n"
                     "  - {name: dust, emit: [point: {source: shells, event: death, count: 5}]}\n"
                     "  - {name: smoke, emit: [point: {source: shells, per_metre: 10}]}\n"
                     "  - {name: soot, emit: [point: {source: dust, event: birth, count: 2}]}\n",
             NULL);
    require(mote_sim_spawn(run.sim, "shells", 2, NULL, 0, NULL));
    run_steps(&run, 30);

    assert_int_equal(points_of(&run, "flash")->count, 2 * 3);
    assert_int_equal(points_of(&run, "dust")->count, 2 * 5);
    assert_int_equal(points_of(&run, "smoke")->count, 2 * 5);
    assert_int_equal(points_of(&run, "soot")->count, 2 * 5 * 2);
    assert_int_equal(run.recorder.warnings, 0);
    run_close(&run);
}

// The keys go to the source, "s", and the event to a sub-emitter.
static const char *waiting_for(const char *event, const char *keys) {
    return scene_text(SYSTEMS
                      "  - {name: s, emit: [point: {count: 1}], %s}\n"
                      "  - {name: young, emit: [point: {source: s, event: %s, count: 1}]}\n",
                      keys, event);
}

TEST(waiting_for_an_event_that_cannot_come_is_an_error) {
    static const char *const cases[][3] = {
        {"2", "update: [raise_event: {when: true, number: 1}]", "event 1, but never event 2"},
        {"0", "init: [kernel: {code: 'void main() { raiseEvent(1 + 2); }'}]", "never event 0"},
        {"0", "update: [raise_event: {when: true}], events: [7]", "never event 7"},
        {"death", "update: [collide_plane]", "nothing in \"s\" dies"},
        {"birth", "events: [death]", "nothing in \"s\" dies"},
        {"birth", "max_events: 9", "gets none from \"s\""},
        {"0", "update: [raise_event: {when: true}], max_events: 9", "gets none from \"s\""},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(scene_error(waiting_for(cases[i][0], cases[i][1]), NULL).message,
                        cases[i][2]);
}

TEST(an_event_may_come_by_a_number_that_varies_or_by_any_kill) {
    static const char *const cases[][2] = {
        {"2", "init: [kernel: {code: 'void main() { raiseEvent(id + 2u); }'}], max_events: 9"},
        {"2",
         "init: [kernel: {code: 'void main() { for (int i = 0; i < 3; i++) raiseEvent(i); }'}]"},
        {"death", "init: [kernel: {code: 'void main() { kill(); }'}]"},
        {"death", "update: [collide_sphere: {response: kill, position: [0, 0.1, 0]}]"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run, waiting_for(cases[i][0], cases[i][1]), NULL);
        run_steps(&run, 2);
        assert_int_equal(points_of(&run, "young")->count, 1);
        run_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_equal_events_times_count_for_any_substeps),
        cmocka_unit_test(a_child_starts_where_and_when_its_parent_died),
        cmocka_unit_test(the_host_gets_births_collisions_and_deaths_in_world_space),
        cmocka_unit_test(rain_splashes_on_a_collider_along_its_normal),
        cmocka_unit_test(an_aligned_emitter_points_along_its_parent),
        cmocka_unit_test(a_chain_takes_one_step_forward_and_one_more_for_each_link_back),
        cmocka_unit_test(a_system_that_feeds_itself_doubles_until_it_is_full_and_says_so_once),
        cmocka_unit_test(under_random_lives_a_trail_has_one_parent_and_no_gaps),
        cmocka_unit_test(a_local_parent_leaves_a_trail_through_the_world_but_not_across_a_teleport),
        cmocka_unit_test(a_chain_allocates_nothing_and_has_the_same_bits_on_any_threads),
        cmocka_unit_test(a_thinned_chain_stands_for_about_as_many_points),
        cmocka_unit_test(thinning_keeps_its_share_of_small_bursts),
        cmocka_unit_test(a_sim_with_queues_survives_any_refused_allocation),
        cmocka_unit_test(a_sub_emitter_that_cannot_work_is_an_error),
        cmocka_unit_test(a_huge_trail_rate_skips_the_births_outside_its_times),
        cmocka_unit_test(a_child_that_is_drawn_again_for_a_wall_inherits_afresh),
        cmocka_unit_test(the_children_of_spawned_points_have_room_without_a_capacity),
        cmocka_unit_test(waiting_for_an_event_that_cannot_come_is_an_error),
        cmocka_unit_test(an_event_may_come_by_a_number_that_varies_or_by_any_kill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
