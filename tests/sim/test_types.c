// The scalar types of columns and parameters, and parameters that are set and read as doubles.
#include "support/scenes.h"

#include "mote/live.h"

#include <float.h>
#include <math.h>

#define SCENE                                                   \
    "mote: 1\n"                                                 \
    "parameters:\n"                                             \
    "  real: 1\n"                                               \
    "  pair: {type: ivec2, value: [0, 0]}\n"                    \
    "  mask: {type: uint, value: 0}\n"                          \
    "  on: false\n"                                             \
    "systems:\n"                                                \
    "  - name: s\n"                                             \
    "    attributes: {cell: ivec2, bits: uint, level: float}\n" \
    "    emit: [point: {count: 1}]\n"                           \
    "    update:\n"                                             \
    "      - kernel:\n"                                         \
    "          code: |\n"                                       \
    "            void main() { cell = pair; bits = mask; level = on ? real : 0.0; }\n"

// The handles of the scene's parameters.
enum {
    REAL,
    PAIR,
    MASK,
    ON
};

static mote_scalar_type column_type(const running *run, const char *name) {
    int column = mote_effect_find_column(run->effect, 0, name, NULL);
    require(column >= 0);
    return mote_effect_system(run->effect, 0)->column_types[column];
}

TEST(columns_and_parameters_have_their_declared_types) {
    running run;
    run_open(&run, SCENE, NULL);
    require(column_type(&run, "id") == MOTE_SCALAR_UINT);
    require(column_type(&run, "P.x") == MOTE_SCALAR_FLOAT);
    require(column_type(&run, "cell.y") == MOTE_SCALAR_INT);
    require(column_type(&run, "bits") == MOTE_SCALAR_UINT);

    const mote_scalar_type types[] = {MOTE_SCALAR_FLOAT, MOTE_SCALAR_INT, MOTE_SCALAR_UINT,
                                      MOTE_SCALAR_BOOL};
    for (int i = REAL; i <= ON; i++)
        require(mote_effect_parameter(run.effect, i)->scalar_type == types[i]);

    mote_error error;
    require(mote_effect_find_column(run.effect, 0, "levl", &error) == -1);
    assert_contains(error.message, "did you mean \"level\"");
    require(mote_effect_find_column(run.effect, 1, "id", &error) == -1);
    assert_contains(error.message, "no system 1");
    require(mote_effect_find_column(run.effect, 0, NULL, NULL) == -1);
    require(mote_effect_find_column(NULL, 0, "id", NULL) == -1);
    run_close(&run);
}

TEST(doubles_carry_every_type_exactly) {
    running run;
    run_open(&run, SCENE, NULL);
    const double pair[] = {INT32_MIN + 1, INT32_MAX};
    require(mote_sim_set_doubles(run.sim, PAIR, pair, 2, NULL));
    require(mote_sim_set_doubles(run.sim, MASK, &(double){UINT32_MAX}, 1, NULL));
    require(mote_sim_set_doubles(run.sim, ON, &(double){1}, 1, NULL));
    require(mote_sim_set_doubles(run.sim, REAL, &(double){0.1}, 1, NULL));

    run_steps(&run, 1);
    require(*(const int32_t *)mote_sim_column(run.sim, NULL, "cell.x") == INT32_MIN + 1);
    require(*(const int32_t *)mote_sim_column(run.sim, NULL, "cell.y") == INT32_MAX);
    require(*(const uint32_t *)mote_sim_column(run.sim, NULL, "bits") == UINT32_MAX);
    require(*run_floats(&run, "level") == 0.1f);

    double found[2];
    require(mote_sim_get_doubles(run.sim, PAIR, found, 2, NULL));
    assert_memory_equal(found, pair, sizeof pair);
    require(mote_sim_get_doubles(run.sim, MASK, found, 1, NULL) && *found == UINT32_MAX);
    require(mote_sim_get_doubles(run.sim, ON, found, 1, NULL) && *found == 1);
    require(mote_sim_get_doubles(run.sim, REAL, found, 1, NULL) && *found == (double)0.1f);
    run_close(&run);
}

TEST(a_value_that_does_not_fit_is_refused_and_changes_nothing) {
    static const struct {
        int handle;
        double values[2];
        const char *message;
    } cases[] = {
        {PAIR, {7, 2147483648.0}, "from -2147483648 to 2147483647, not 2147483648"},
        {PAIR, {7, 16777216.5}, "pair must be a whole number"},
        {MASK, {-1}, "from 0 to 4294967295, not -1"},
        {MASK, {NAN}, "mask must be a whole number"},
        {ON, {2}, "from 0 to 1, not 2"},
        {REAL, {1e39}, "real is a float, which cannot hold 1e+39"},
        {REAL, {INFINITY}, "real must be finite"},
        {-1, {0}, "the handle of no parameter"},
    };

    running run;
    run_open(&run, SCENE, NULL);
    uint64_t before = mote_sim_hash(run.sim);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        mote_error error;
        int count = cases[i].handle == PAIR ? 2 : 1;
        require(!mote_sim_set_doubles(run.sim, cases[i].handle, cases[i].values, count, &error));
        assert_contains(error.message, cases[i].message);
        require(mote_sim_hash(run.sim) == before);
    }

    require(!mote_sim_get_doubles(run.sim, PAIR, &(double){0}, 1, NULL));
    require(!mote_sim_get_doubles(NULL, REAL, &(double){0}, 1, NULL));
    require(mote_sim_set_doubles(run.sim, REAL, &(double){FLT_MAX}, 1, NULL));
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_and_parameters_have_their_declared_types),
        cmocka_unit_test(doubles_carry_every_type_exactly),
        cmocka_unit_test(a_value_that_does_not_fit_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
