// What a game does to its sims: spawns, edits, bounds, handles, and many at once.
#include "mote/snapshot.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <math.h>
#include <stdlib.h>

#define SPARKS                                                                            \
    ONE_SYSTEM "    capacity: 10\n"                                                       \
               "    events: [birth]\n"                                                    \
               "    attributes: {is_hot: int}\n"                                          \
               "    emit: [point: {count: 0, speed: 2, direction: [0, 1, 0], life: 1}]\n" \
               "    forces: [gravity: {acceleration: [0, -10, 0]}]\n"

typedef struct hit {
    float x;
    int is_hot;
} hit;

static const hit hits[] = {{1, 0}, {2, 1}, {3, 0}};
static const float depth = -4;
static const mote_spawn_column hit_columns[] = {
    {"P.x", &hits->x, sizeof *hits}, {"is_hot", &hits->is_hot, sizeof *hits}, {"P.z", &depth, 0}};

static void spawn_hits(const running *run, const char *system, int column_count) {
    mote_error error;
    long allocations = run->recorder.allocations;
    require_ok(mote_sim_spawn(run->sim, system, 3, hit_columns, column_count, &error), error);
    assert_int_equal(run->recorder.allocations, allocations);
}

TEST(spawned_points_have_the_hosts_columns_and_the_emitters_others) {
    running run;
    run_open(&run, SPARKS, NULL);
    run_steps(&run, 6);
    require(mote_sim_set_emitting(run.sim, false, NULL));
    require(mote_sim_move(run.sim, mote_vec3_make(0, 7, 0), mote_quat_identity(), NULL));
    spawn_hits(&run, NULL, 3);

    const mote_points *points = mote_sim_points(run.sim, NULL);
    const int *is_hot = mote_sim_column(run.sim, NULL, "is_hot");
    require(points->count == 3 && points->births == 3 && points->event_count == 3);
    for (int i = 0; i < 3; i++) {
        require(points->id[i] == (uint32_t)i && points->x[i] == hits[i].x && points->z[i] == depth);
        require(points->y[i] == 7 && is_hot[i] == hits[i].is_hot);
        require(points->events[i].position[0] == hits[i].x);
        assert_near(points->events[i].time, 0.1, 1e-7);
    }

    run_steps(&run, 30);
    assert_near(run_floats(&run, "vel.y")[2], 2 - 10 * 0.5, 1e-4);
    for (int i = 0; i < 3; i++)
        spawn_hits(&run, "s", 1);
    require(points->count == 10 && points->dropped == 2 && run.recorder.warnings == 1);

    run_steps(&run, 31);
    assert_int_equal(points->count, 7);
    run_close(&run);
}

TEST(spawns_feed_sub_emitters_and_survive_a_rollback) {
    const char *scene =
        ONE_SYSTEM "    capacity: 100\n"
                   "    integrator: verlet\n"
                   "    emit: [sphere: {count: 0, speed: 'random()', spread: 180}]\n"
                   "    forces: [gravity]\n"
                   "  - name: flash\n"
                   "    substeps: 2\n"
                   "    capacity: 100\n"
                   "    emit: [point: {source: s, event: birth, count: 2}]\n";
    running run;
    run_open(&run, scene, NULL);
    run_steps(&run, 3);

    char slot[4096];
    size_t size = mote_sim_save(run.sim, slot, sizeof slot, NULL);
    uint64_t hashes[2];
    for (int i = 0; i < COUNT_OF(hashes); i++) {
        spawn_hits(&run, "s", 1);
        run_steps(&run, 4);
        const mote_points *flashes = mote_sim_points(run.sim, "flash");
        require(flashes->count == 6 && flashes->x[0] == 1 && flashes->x[5] == 3);
        hashes[i] = mote_sim_hash(run.sim);
        require(mote_sim_restore(run.sim, slot, size, NULL));
    }
    assert_int_equal(hashes[0], hashes[1]);

    mote_error error;
    require(!mote_sim_spawn(run.sim, "flash", 1, NULL, 0, &error));
    assert_contains(error.message, "only sub-emitters");
    run_close(&run);
}

TEST(an_agent_that_is_spawned_in_a_wall_is_moved_out) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    capacity: 3\n"
                        "    emit: [point: {count: 0, position: [5.5, 0.5, 0]}]\n"
                        "    crowd: {map: {rows: ['####...']}, goals: [position: [6.5, 0.5]]}\n",
             NULL);
    spawn_hits(&run, NULL, 1);
    const mote_points *agents = mote_sim_points(run.sim, NULL);
    require(agents->count == 3 && agents->relocated == 3);
    for (int i = 0; i < 3; i++)
        assert_between(agents->x[i], 4, 7);
    run_close(&run);
}

static void assert_spawn_refused(mote_sim *sim, mote_spawn_column column, const char *reason) {
    mote_error error;
    mote_spawn_column columns[] = {hit_columns[0], column};
    require(!mote_sim_spawn(sim, NULL, 2, columns, 2, &error));
    assert_contains(error.message, reason);
    require(error.status == MOTE_ERROR_ARGUMENT && mote_sim_points(sim, NULL)->births == 0);
}

TEST(a_bad_spawn_adds_nothing) {
    running run;
    run_open(&run, SPARKS, NULL);
    const float values[] = {0, NAN};
    assert_spawn_refused(run.sim, (mote_spawn_column){"P.y", values, 4}, "P.y of point 1 is not");
    assert_spawn_refused(run.sim, (mote_spawn_column){"vel.w", values, 0}, "no column \"vel.w\"");
    assert_spawn_refused(run.sim, (mote_spawn_column){"id", values, 0}, "ids are the sim's");
    assert_spawn_refused(run.sim, (mote_spawn_column){"P.x", values, 0}, "given twice");
    assert_spawn_refused(run.sim, (mote_spawn_column){"P.y", NULL, 0}, "are NULL");
    assert_spawn_refused(run.sim, (mote_spawn_column){NULL, values, 0}, "no column");
    require(!mote_sim_spawn(NULL, NULL, 1, NULL, 0, NULL));
    require(!mote_sim_spawn(run.sim, "t", 1, NULL, 0, NULL));
    require(!mote_sim_spawn(run.sim, NULL, -1, NULL, 0, NULL));
    require(!mote_sim_spawn(run.sim, NULL, 1, NULL, 1, NULL));
    run_close(&run);
}

TEST(an_edited_column_is_what_the_next_step_reads) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 20, life: 9}]\n", NULL);
    float *speed = mote_sim_edit_column(run.sim, NULL, "vel.x", NULL);
    float *life = mote_sim_edit_column(run.sim, "s", "life", NULL);
    require(speed && life);
    speed[3] = 60;
    life[19] = 0;
    run_steps(&run, 1);
    require(run_count(&run) == 19 && run_floats(&run, "P.x")[2] == 0);
    assert_near(run_floats(&run, "P.x")[3], 1, 1e-6);

    require(!mote_sim_edit_column(run.sim, NULL, "id", NULL));
    require(!mote_sim_edit_column(run.sim, NULL, NULL, NULL));
    require(!mote_sim_edit_column(NULL, NULL, "P.x", NULL));
    run_close(&run);
}

TEST(bounds_hold_the_positions_shown) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.position = mote_vec3_make(100, 0, 0);
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    space: local\n"
             "    emit: [point: {count: 21, position: 'vec3(id, -float(id), id == 9u)'}]\n"
             "  - name: far\n"
             "    emit: [point: {count: 1, position: [-5, 0, 8]}]\n"
             "  - name: later\n"
             "    emit: [point: {rate: 1, life: 1}]\n",
             &(run_setup){.sim = &desc});

    mote_aabb3 box;
    require(mote_sim_bounds(run.sim, "s", &box, NULL));
    require(box.min.x == 100 && box.max.x == 120 && box.min.y == -20 && box.max.z == 1);
    require(mote_sim_bounds(run.sim, NULL, &box, NULL));
    require(box.min.x == 95 && box.max.x == 120 && box.min.z == 0 && box.max.z == 8);
    require(mote_sim_bounds(run.sim, "later", &box, NULL) && box.min.x > box.max.x);
    require(!mote_sim_bounds(run.sim, "t", &box, NULL) &&
            !mote_sim_bounds(run.sim, "s", NULL, NULL));
    run_close(&run);
}

TEST(a_handle_sets_its_parameter) {
    running run;
    run_open(&run, SPARKS, NULL);
    mote_error error;
    int handle = mote_effect_find_parameter(run.effect, "s.gravity.acceleration", &error);
    float wanted[3] = {1, 2, 3}, found[3];
    require_ok(mote_sim_set_by_handle(run.sim, handle, wanted, 3, &error), error);
    require(mote_sim_get(run.sim, "s.gravity.acceleration", found, 3, NULL));
    assert_memory_equal(wanted, found, sizeof found);

    require(mote_effect_find_parameter(run.effect, "s.gravity.aceleration", &error) == -1);
    assert_contains(error.message, "did you mean \"s.gravity.acceleration\"");
    require(mote_effect_find_parameter(run.effect, "s.gravty.acceleration", &error) == -1);
    assert_contains(error.message, "did you mean \"s.gravity.acceleration\"");
    require(mote_effect_find_parameter(run.effect, "s.gravity.region", &error) == -1);
    assert_contains(error.message, "the choices are acceleration");
    require(mote_effect_find_parameter(NULL, "a", NULL) == -1);
    require(!mote_sim_set_by_handle(run.sim, -1, wanted, 3, NULL));
    require(!mote_sim_set_by_handle(run.sim, 1000, wanted, 3, NULL));
    require(!mote_sim_set_by_handle(run.sim, handle, wanted, 2, NULL));
    run_close(&run);
}

#define MANY 50

// Small ones that overflow, one that is large, and one with a solver.
static void open_many(running *run, mote_effect *others[2], mote_sim *sims[MANY], int threads) {
    const char *texts[] = {
        ONE_SYSTEM "    emit: [sphere: {count: 40000}]\n    forces: [gravity]\n",
        ONE_SYSTEM "    emit: [sphere: {count: 200}]\n    forces: [nbody]\n",
    };
    run_open(run,
             ONE_SYSTEM "    capacity: 50\n"
                        "    emit: [sphere: {rate: 900, life: {between: [0.05, 0.2]}}]\n"
                        "    forces: [curl]\n"
                        "    update: [collide_plane]\n",
             &(run_setup){.threads = threads});

    for (int i = 0; i < COUNT_OF(texts); i++) {
        mote_scene_desc scene = mote_scene_defaults();
        scene.text = texts[i];
        others[i] = mote_effect_load(run->recorder.context, "other.yaml", &scene, NULL);
    }
    for (int i = 0; i < MANY; i++) {
        mote_sim_desc desc = mote_sim_defaults();
        desc.seed = i;
        desc.interpolate = true;
        sims[i] = mote_sim_create(i == 7 || i == 8 ? others[i - 7] : run->effect, &desc, NULL);
        require(sims[i]);
    }
}

static void close_many(running *run, mote_effect *others[2], mote_sim *sims[MANY]) {
    for (int i = 0; i < MANY; i++)
        mote_sim_destroy(sims[i]);
    mote_effect_destroy(others[0]);
    mote_effect_destroy(others[1]);
    run_close(run);
}

TEST(many_sims_at_once_equal_each_in_turn_on_threads) {
    running runs[2];
    mote_effect *others[2][2];
    mote_sim *sims[2][MANY];
    open_many(&runs[0], others[0], sims[0], 1);
    open_many(&runs[1], others[1], sims[1], 4);

    mote_error error;
    long allocations = runs[1].recorder.allocations;
    for (int frame = 0; frame < 10; frame++) {
        for (int i = 0; i < MANY; i++)
            require(mote_sim_advance(sims[0][i], 0.025, NULL));
        require_ok(mote_sims_advance(sims[1], MANY, 0.025, &error), error);
    }
    assert_int_equal(runs[1].recorder.allocations, allocations);
    assert_int_equal(runs[1].recorder.warnings, MANY - 2);

    mote_sim *twice[] = {sims[1][0], sims[1][1], sims[1][0]}, *mixed[] = {sims[1][0], sims[0][0]};
    require(!mote_sims_advance(twice, 3, 1, &error));
    assert_contains(error.message, "sim 2 is in the list twice");
    require(!mote_sims_advance(mixed, 2, 1, &error));
    assert_contains(error.message, "another context");
    require(!mote_sims_advance(twice, 2, NAN, NULL) && !mote_sims_advance(NULL, 2, 1, NULL));
    require(!mote_sims_advance(&(mote_sim *){NULL}, 1, 1, NULL));
    require(mote_sims_advance(twice, 2, 0, NULL) && mote_sims_advance(NULL, 0, 1, NULL));

    for (int i = 0; i < MANY; i++) {
        const mote_points *alone = mote_sim_points(sims[0][i], NULL);
        require(alone->count > 0 && mote_sim_hash(sims[0][i]) == mote_sim_hash(sims[1][i]));
        assert_memory_equal(alone->y, mote_sim_points(sims[1][i], NULL)->y,
                            alone->count * sizeof(float));
    }
    close_many(&runs[0], others[0], sims[0]);
    close_many(&runs[1], others[1], sims[1]);
}

TEST(a_sim_that_fails_does_not_stop_the_others_on_threads) {
    running run;
    run_open(&run,
             "max_iterations: 50\nparameters: {rounds: 1}\n" ONE_SYSTEM
             "    emit: [point: {count: 1}]\n"
             "    update: [kernel: {code: 'void main() { for (float i = 0.; i < rounds; i++) "
             "P.x++; }'}]\n",
             &(run_setup){.threads = 2});
    mote_sim *sims[] = {run.sim, mote_sim_create(run.effect, NULL, NULL)};
    require(mote_sim_set(run.sim, "rounds", &(float){1000}, 1, NULL));

    mote_error error;
    require(!mote_sims_advance(sims, 2, 0.051, &error));
    assert_contains(error.message, "this loop was still going");
    require(mote_sim_points(sims[1], NULL)->x[0] == 3);
    mote_sim_destroy(sims[1]);
    run_close(&run);
}

TEST(a_file_with_no_points_cannot_spawn) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "none.csv", "x,y,z\n");

    running run;
    run_open(&run, ONE_SYSTEM "    capacity: 10\n    emit: [points: {file: none.csv}]\n",
             &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
    assert_spawn_refused(run.sim, hit_columns[2], "a file that has no points");
    run_close(&run);
    scratch_close(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spawned_points_have_the_hosts_columns_and_the_emitters_others),
        cmocka_unit_test(spawns_feed_sub_emitters_and_survive_a_rollback),
        cmocka_unit_test(an_agent_that_is_spawned_in_a_wall_is_moved_out),
        cmocka_unit_test(a_bad_spawn_adds_nothing),
        cmocka_unit_test(an_edited_column_is_what_the_next_step_reads),
        cmocka_unit_test(bounds_hold_the_positions_shown),
        cmocka_unit_test(a_handle_sets_its_parameter),
        cmocka_unit_test(many_sims_at_once_equal_each_in_turn_on_threads),
        cmocka_unit_test(a_sim_that_fails_does_not_stop_the_others_on_threads),
        cmocka_unit_test(a_file_with_no_points_cannot_spawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
