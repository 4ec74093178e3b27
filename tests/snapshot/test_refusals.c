// What is refused, with its reason and with no harm to the sim; and what is still the same effect.
#include "saved.h"

#include "mote/render.h"
#include "support/scratch.h"

#include <stdlib.h>

static void assert_refused(const running *run, saved from, const char *reason) {
    saved before = save(run);
    mote_error error;
    require(!mote_sim_restore(run->sim, from.bytes, from.size, &error));
    assert_int_equal(error.status, MOTE_ERROR_INPUT);
    assert_contains(error.message, reason);

    saved after = save(run);
    require(after.size == before.size && memcmp(after.bytes, before.bytes, after.size) == 0);
    free(before.bytes);
    free(after.bytes);
}

// The sim is left at another step than its snapshot.
static saved open_rich(running *run, int steps) {
    run_open(run, NULL, &(run_setup){.path = RICH_SCENE});
    run_steps(run, steps);
    saved state = save(run);
    run_steps(run, 3);
    return state;
}

TEST(damage_is_refused) {
    running run;
    saved state = open_rich(&run, 20);
    for (size_t at = 0; at < state.size; at += at < 40 ? 1 : 101) {
        state.bytes[at] ^= 0x10;
        assert_refused(&run, state,
                       at < 8                ? "not a snapshot"
                       : at >= 12 && at < 20 ? "and says"
                                             : "damaged");
        state.bytes[at] ^= 0x10;
        assert_refused(&run, (saved){state.bytes, at}, "cut off");
    }

    state.bytes[8] = 3;
    update_checksum(state);
    assert_refused(&run, state, "needs a later mote: it is of version 3");
    run_close(&run);
    free(state.bytes);
}

TEST(bad_calls_are_errors) {
    running run;
    saved state = open_rich(&run, 1);
    mote_error error;
    require(mote_sim_snapshot_size(NULL) == 0 && mote_sim_snapshot_limit(NULL) == 0);
    require(!mote_sim_save(NULL, state.bytes, state.size, NULL));
    require(!mote_sim_save(run.sim, NULL, SIZE_MAX, NULL));
    require(!mote_sim_restore(NULL, state.bytes, state.size, NULL));
    require(!mote_sim_restore(run.sim, NULL, state.size, NULL));
    require(!mote_sim_save_file(run.sim, NULL, NULL) && !mote_sim_restore_file(NULL, "a", NULL));

    require(!mote_sim_save(run.sim, state.bytes, 10, &error));
    assert_contains(error.message, "there is room for 10");
    require(!mote_sim_restore_file(run.sim, RICH_SCENE, &error));
    assert_contains(error.file, "scene.yaml");
    assert_contains(error.message, "not a snapshot");
    run_close(&run);
    free(state.bytes);
}

// A NULL reason says that it is the same effect.
static void check_change(saved state, const char *text, const run_setup *setup,
                         const char *reason) {
    running changed;
    run_open(&changed, text, setup);
    if (reason) {
        assert_refused(&changed, state, reason);
    } else {
        restore(&changed, state);
        run_steps(&changed, 1);
    }
    run_close(&changed);
}

TEST(an_effect_is_what_its_scene_means) {
    static const char *const changes[][2] = {
        {"gust=9", NULL},
        {"seed=1", NULL},
        {"seconds=100", NULL},
        {"camera.fov=20", NULL},
        {"sparks.draw=[sprites: {size: 2}]", NULL},
        {"people.crowd.overlays=[]", NULL},
        {"people.crowd.congestion=1", NULL},
        {"shells.disc.rate=500", NULL},    // and so its capacity
        {"sand.grains.max_speed=9", NULL}, // and so its substeps
        {"shells.gravity.acceleration=[0, -1, 0]", NULL},
        {"shells.substeps=2.0", NULL},
        {"shells.kernel.code=void main(){vel.x+=gust*dt;/* new */bounces+=int(hitN!=vec3(0.0));"
         "is_hot=uint(age<0.2);}",
         NULL},
        {"shells.kernel.code=void main() { vel.x += gust; }", "another effect: in \"shells\""},
        {"shells.drag.rate=age", "another effect: in \"shells\""},
        {"shells.integrator=rk4", "another effect: in \"shells\""},
        {"sparks.capacity=301", "another effect: in \"sparks\""},
        {"sheet.cloth.rows=4", "another effect: in \"sheet\""},
        {"sheet.name=flag", "a system is \"sheet\" there, and \"flag\" here"},
        {"step_rate=60", "another effect: the scene's step rate"},
        {"shells.disc.rate=1", "points of \"shells\", whose capacity is"},
    };
    running run;
    saved state = open_rich(&run, 20);
    for (int i = 0; i < COUNT_OF(changes); i++)
        check_change(state, NULL, &(run_setup){.path = RICH_SCENE, .settings = {changes[i][0]}},
                     changes[i][1]);

    check_change(state, NULL, &(run_setup){.path = RICH_SCENE, .unfused = true}, NULL);
    check_change(state, ONE_SYSTEM "    emit: [point: {count: 1}]\n", NULL,
                 "another effect: the number of systems differs");
    run_close(&run);
    free(state.bytes);
}

TEST(a_file_counts_by_its_contents) {
    static const char *const scene = ONE_SYSTEM "    emit: [points: {file: %s}] # %s\n";
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "a.csv", "x,y,z\n1,2,3\n");
    scratch_write(&folder, "same.csv", "x,y,z\n1.0,2.0,3.0\n");
    run_setup setup = {.path = scratch_path(&folder, "scene.yaml")};

    running run;
    run_open(&run, scene_text(scene, "a.csv", "a comment"), &setup);
    saved state = save(&run);
    check_change(state, scene_text(scene, "same.csv", "another"), &setup, NULL);
    scratch_write(&folder, "a.csv", "x,y,z\n1,2,4\n");
    check_change(state, scene_text(scene, "a.csv", "a comment"), &setup, "another effect");

    run_close(&run);
    scratch_close(&folder);
    free(state.bytes);
}

// Puts awkward values in a snapshot with a right checksum. Whatever is accepted must then step and
// draw without a fault, which a sanitizer would see. SNAPSHOT_TRIALS asks for a longer search.
TEST(no_snapshot_with_a_valid_checksum_does_harm) {
    static const uint32_t awkward[] = {0,          1,          2,          3,
                                       16,         59,         1023,       0x3f800000,
                                       0x4e6e6b28, 0x7f7fffff, 0x7f800000, 0x7fc00000,
                                       0x7fffffff, 0x80000000, 0xff7fffff, 0xffffffff};
    const char *asked = getenv("SNAPSHOT_TRIALS");
    long trials = asked ? strtol(asked, NULL, 10) : 1500;
    running run;
    saved state = open_rich(&run, 5);
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = desc.height = 16;
    desc.seconds = 0.1;
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, NULL);
    require(renderer);

    long accepted = 0;
    for (long trial = 0; trial < trials; trial++) {
        uint64_t dice = mix_hash(mix_hash(1, (uint32_t)trial), 0);
        uint8_t *word = state.bytes + 20 + dice % (state.size - 31);
        uint32_t kept;
        memcpy(&kept, word, sizeof kept);
        memcpy(word, &awkward[(dice >> 40) % COUNT_OF(awkward)], sizeof kept);
        update_checksum(state);
        if (mote_sim_restore(run.sim, state.bytes, state.size, NULL)) {
            require(mote_render(renderer, run.sim, NULL));
            run_steps(&run, 2);
            accepted++;
        }

        memcpy(word, &kept, sizeof kept);
        update_checksum(state);
        if (trial % (trials / 50 + 1) == 0) {
            restore(&run, state);
            run_steps(&run, 1);
            free(state.bytes);
            state = save(&run);
        }
    }

    assert_between((double)accepted, 0.2 * (double)trials, 0.9 * (double)trials);
    mote_renderer_destroy(renderer);
    run_close(&run);
    free(state.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_is_refused),
        cmocka_unit_test(bad_calls_are_errors),
        cmocka_unit_test(an_effect_is_what_its_scene_means),
        cmocka_unit_test(a_file_counts_by_its_contents),
        cmocka_unit_test(no_snapshot_with_a_valid_checksum_does_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
