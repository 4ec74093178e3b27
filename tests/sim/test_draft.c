// An effect that is built in C is the one that its scene file would give.
#include "mote/catalog.h"
#include "mote/draft.h"
#include "support/scenes.h"
#include "support/scratch.h"
#include "support/turkish.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL "void main() { vel.x += gust * dt; }"

static const char *const same_scene =
    "seed: 4000000001\nparameters: {gust: 0.1}\n" ONE_SYSTEM "    emit:\n"
    "      - disc: {rate: 1e3, position: [0.1, 2, -3e-7], speed: {between: [2, 5]},\n"
    "               color: '#ffa040', life: 0.2 + 0.1 * gust}\n"
    "    forces: [gravity, drag: {rate: {keys: [[0, 1], [0.25, 3]]}}]\n"
    "    update: [kernel: {code: '" KERNEL "'}]\n";

typedef struct draft_nodes {
    mote_draft *scene;
    mote_draft *system;
    mote_draft *disc;
    mote_draft *kernel;
} draft_nodes;

static draft_nodes build(mote_context *context) {
    draft_nodes s = {.scene = mote_draft_create(context, NULL)};
    mote_draft_number(s.scene, "seed", 4000000001.0);
    mote_draft_number(mote_draft_map(s.scene, "parameters"), "gust", 0.1);
    s.system = mote_draft_map(mote_draft_list(s.scene, "systems"), NULL);
    mote_draft_text(s.system, "name", "s");

    s.disc = mote_draft_operator(s.system, "emit", "disc");
    mote_draft_text(s.disc, "rate", "replaced");
    mote_draft_number(s.disc, "rate", 1000);
    mote_draft_numbers(s.disc, "position", (const float[]){0.1f, 2, -3e-7f}, 3);
    mote_draft_numbers(mote_draft_map(s.disc, "speed"), "between", (const float[]){2, 5}, 2);
    mote_draft_text(s.disc, "color", "#ffa040");
    mote_draft_text(s.disc, "life", "0.2 + 0.1 * gust");

    mote_draft_operator(s.system, "forces", "gravity");
    mote_draft *rate = mote_draft_map(mote_draft_operator(s.system, "forces", "drag"), "rate");
    mote_draft_numbers(mote_draft_list(rate, "keys"), NULL, (const float[]){0, 1}, 2);
    mote_draft_numbers(mote_draft_list(rate, "keys"), NULL, (const float[]){0.25f, 3}, 2);

    s.kernel = mote_draft_operator(s.system, "update", "kernel");
    mote_draft_text(s.kernel, "code", KERNEL);
    return s;
}

TEST(a_draft_gives_the_bits_of_its_scene) {
    running run;
    host_open(&run.recorder, 1, MOTE_SIMD_BEST);
    mote_error error;
    mote_draft *scene = build(run.recorder.context).scene;
    require_ok(run.effect = mote_effect_create(scene, &error), error);
    mote_draft_destroy(scene);

    require_ok(run.sim = mote_sim_create(run.effect, NULL, &error), error);
    run_steps(&run, 30);
    require(run_count(&run) > 200);
    assert_int_equal(mote_sim_hash(run.sim), hash_after(same_scene, NULL, 30));
    run_close(&run);
}

static mote_error refusal(mote_draft *scene, mote_status status) {
    mote_error error;
    require(!mote_effect_create(scene, NULL) && !mote_effect_create(scene, &error));
    assert_int_equal(error.status, status);
    mote_draft_destroy(scene);
    return error;
}

TEST(a_fault_is_named_by_its_path) {
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    draft_nodes s = build(recorder.context);
    mote_draft_number(s.disc, "raduis", 1);
    mote_error error = refusal(s.scene, MOTE_ERROR_INPUT);
    assert_string_equal(error.file, "systems.0.emit.0.disc.raduis");
    assert_contains(error.message, "did you mean \"radius\"");

    s = build(recorder.context);
    mote_draft_text(s.kernel, "code", "void main() {\n  P = nothing;\n}");
    error = refusal(s.scene, MOTE_ERROR_INPUT);
    assert_string_equal(error.file, "systems.0.update.0.kernel.code");
    require(error.line == 2 && error.column == 7);

    s = build(recorder.context);
    mote_draft_text(mote_draft_operator(s.system, "emit", "points"), "file", "a.csv");
    assert_contains(refusal(s.scene, MOTE_ERROR_INPUT).message, "reads no files");
    host_close(&recorder);
}

TEST(the_first_bad_call_is_kept) {
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    draft_nodes s = build(recorder.context);
    require(!mote_draft_number(s.disc, "radius", NAN) && !mote_draft_text(s.disc, "a", "b"));
    assert_contains(refusal(s.scene, MOTE_ERROR_ARGUMENT).message,
                    "radius to the draft's disc: the number is not finite");

    s = build(recorder.context);
    require(!mote_draft_map(mote_draft_list(s.scene, "systems"), "key"));
    assert_contains(refusal(s.scene, MOTE_ERROR_ARGUMENT).message, "it is a list");

    s = build(recorder.context);
    require(!mote_draft_operator(s.system, "forces", NULL));
    assert_contains(refusal(s.scene, MOTE_ERROR_ARGUMENT).message, "needs a key");

    s = build(recorder.context);
    for (mote_draft *deeper = s.scene; deeper;)
        deeper = mote_draft_map(deeper, "a");
    assert_contains(refusal(s.system, MOTE_ERROR_ARGUMENT).message, "only a part");
    assert_contains(refusal(s.scene, MOTE_ERROR_ARGUMENT).message, "too deeply");

    refusal(mote_draft_create(NULL, NULL), MOTE_ERROR_ARGUMENT);
    host_close(&recorder);
}

TEST(each_refused_allocation_is_an_error) {
    mote_effect *effect = NULL;
    for (long call = 1; !effect; call++) {
        host recorder;
        host_open(&recorder, 1, MOTE_SIMD_BEST);
        recorder.refuse_at = recorder.allocations + call;

        mote_error error;
        mote_draft *scene = build(recorder.context).scene;
        effect = mote_effect_create(scene, &error);
        require(effect ? call > 2 : !scene || error.status == MOTE_ERROR_MEMORY);
        mote_effect_destroy(effect);
        mote_draft_destroy(scene);
        host_close(&recorder);
    }
}

TEST(numbers_have_a_point_in_any_locale) {
    enter_turkish_locale();
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    mote_draft *scene = mote_draft_create(recorder.context, NULL);
    mote_draft *only = mote_draft_map(mote_draft_list(scene, "systems"), NULL);
    mote_draft_text(only, "name", "s");
    mote_draft_number(mote_draft_operator(only, "emit", "point"), "count", 1);
    mote_draft_number(scene, "seconds", 2.5);
    mote_effect *effect = mote_effect_create(scene, NULL);
    mote_catalog *catalog = mote_catalog_create(recorder.context, NULL);
    assert_string_equal(scene_text("%g", 2.5), "2,5");
    setlocale(LC_NUMERIC, "C");

    require(effect && mote_effect_describe(effect)->seconds == 2.5);
    assert_string_equal(mote_catalog_find(catalog, "gravity", NULL)->parameters[0]->default_value,
                        "[0, -9.81, 0]");
    mote_catalog_destroy(catalog);
    mote_effect_destroy(effect);
    mote_draft_destroy(scene);
    host_close(&recorder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draft_gives_the_bits_of_its_scene),
        cmocka_unit_test(a_fault_is_named_by_its_path),
        cmocka_unit_test(the_first_bad_call_is_kept),
        cmocka_unit_test(each_refused_allocation_is_an_error),
        cmocka_unit_test(numbers_have_a_point_in_any_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
