// The constraint solver alone, against the statics of strings and beams.
#include "mote/constraints.h"
#include "support/check.h"

#include <math.h>

#define MAX_RIG_POINTS 400 // points
#define DT (1.0f / 60)

// Points, and the integrator that a host would have.
typedef struct rig {
    host recorder;
    mote_constraints *solver;
    mote_constraints_move move;
    float gravity; // along -y
    float damping; // the share of a velocity that a step takes away

    uint32_t id[MAX_RIG_POINTS];
    float inverse_mass[MAX_RIG_POINTS];
    float p[3][MAX_RIG_POINTS], v[3][MAX_RIG_POINTS];
    float start_p[3][MAX_RIG_POINTS], start_v[3][MAX_RIG_POINTS];
} rig;

static void rig_open(rig *r, const mote_constraints_desc *desc) {
    mote_error error;
    *r = (rig){.move = mote_constraints_move_defaults(), .gravity = 10, .damping = 0.1f};
    host_open(&r->recorder, 1, MOTE_SIMD_BEST);
    r->solver = mote_constraints_create(r->recorder.context, desc, &error);
    require_ok(r->solver, error);

    r->move.count = desc->point_count;
    r->move.id = r->id;
    r->move.inverse_mass = r->inverse_mass;
    for (int k = 0; k < 3; k++) {
        r->move.start_position[k] = r->start_p[k];
        r->move.start_velocity[k] = r->start_v[k];
        r->move.position[k] = r->p[k];
        r->move.velocity[k] = r->v[k];
    }
    for (int i = 0; i < MAX_RIG_POINTS; i++) {
        r->id[i] = i;
        r->inverse_mass[i] = 1;
    }
}

static void rig_close(rig *r) {
    mote_constraints_destroy(r->solver);
    host_close(&r->recorder);
}

static void rig_steps(rig *r, int steps) {
    for (; steps > 0; steps--) {
        memcpy(r->start_p, r->p, sizeof r->p);
        memcpy(r->start_v, r->v, sizeof r->v);
        for (int i = 0; i < r->move.count; i++)
            for (int k = 0; k < 3; k++)
                r->v[k][i] -= r->damping * r->v[k][i] + (k == 1 ? r->gravity * DT : 0);

        mote_error error;
        require_ok(mote_constraints_solve(r->solver, &r->move, &error), error);
    }
}

// Along an axis, with its first point pinned at 0.
static void open_chain(rig *r, int count, int axis, float spacing) {
    uint32_t lines[2 * MAX_RIG_POINTS];
    for (int i = 0; i < 2 * (count - 1); i++)
        lines[i] = (uint32_t)(i + 1) / 2;
    rig_open(r, &(mote_constraints_desc){sizeof(mote_constraints_desc), count, count - 1, lines, 0,
                                         NULL});

    for (int i = 0; i < count; i++)
        r->p[axis][i] = (float)i * spacing;
    r->inverse_mass[0] = 0;
}

TEST(a_rope_stretches_by_hookes_law) {
    static rig r;
    open_chain(&r, 5, 1, -0.5f);
    r.move.stretch = 0.002f;
    rig_steps(&r, 400);

    // The links carry 40, 30, 20 and 10 N.
    assert_near(r.p[1][4], -2 - 0.5 * 0.002 * 100, 1e-3);
    rig_close(&r);
}

TEST(a_pendulum_has_its_period) {
    static rig r;
    open_chain(&r, 2, 1, -2.5f);
    r.damping = 0;
    r.v[0][1] = 0.1f;
    for (int step = 1; step <= 400; step++) {
        rig_steps(&r, 1);
        assert_near(r.p[0][1], 0.05 * sin(2.0 * step / 60), 5e-4);
    }
    rig_close(&r);
}

// How far a cantilever has sunk at x, under a load for each metre. In the tests its clamp lies
// halfway between two pinned points, and it ends half a link past its last point.
static double beam_sag(double length, double x, double load, double stiffness) {
    return load * x * x * (6 * length * length - 4 * length * x + x * x) / (24 * stiffness);
}

TEST(a_rope_bends_like_a_beam_however_fine) {
    for (int links = 8; links <= 16; links *= 2) {
        static rig r;
        open_chain(&r, links + 2, 0, 1.0f / (float)links);
        for (int i = 0; i < links + 2; i++)
            r.inverse_mass[i] = i < 2 ? 0 : (float)links;
        r.gravity = 1;
        r.move.bending = 2;
        r.move.rate = 30000;
        rig_steps(&r, 200);

        double sag = beam_sag(1 + 1.0 / links, 1 + 0.5 / links, 1, 2);
        assert_near(r.p[1][links + 1], -sag, 0.03 * sag);
        rig_close(&r);
    }
}

// A level square of side 1 and mass 1, clamped by its first two columns. With an odd `side` its
// diagonals alternate, as a cloth's do.
static float sag_of_sheet(int side, float bending) {
    static rig r;
    static uint32_t triangles[6 * MAX_RIG_POINTS];
    int count = 0;
    for (int at = 0; at < side * (side - 1); at++) {
        const int corners[2][6] = {{0, side, 1, 1, side, side + 1},
                                   {0, side, side + 1, 0, side + 1, 1}};
        for (int k = 0; k < 6 && at % side < side - 1; k++)
            triangles[count++] = at + corners[at % 2][k];
    }

    rig_open(&r, &(mote_constraints_desc){sizeof(mote_constraints_desc), side * side, 0, NULL,
                                          count / 3, triangles});
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        r.p[0][i] = (float)(i % side - 1) / (float)(side - 1);
        r.p[2][i] = (float)row / (float)(side - 1);
        r.inverse_mass[i] = i % side < 2 ? 0 : (float)(side * side);
    }
    r.gravity = 1;
    r.move.bending = bending;
    r.move.rate = 18000;
    rig_steps(&r, 120);

    float sag = -r.p[1][side * (side / 2) + side - 1];
    rig_close(&r);
    return sag;
}

TEST(slow_a_sheet_bends_like_a_plate_however_fine) {
    for (int side = 11; side <= 17; side += 6) {
        double sag = beam_sag(1, 1 - 0.5 / (side - 1), (side - 1.0) / side, 2);
        assert_near(sag_of_sheet(side, 2), sag, 0.1 * sag);
    }

    // With no stiffness its end is still falling freely: at 1/6 m/s, after 1/6 s to gain that
    // speed.
    assert_near(sag_of_sheet(7, 0), (2 - 1.0 / 6) / 6, 0.01);
}

TEST(a_free_rope_keeps_its_momentum) {
    static rig r;
    open_chain(&r, 20, 0, 0.1f);
    r.gravity = r.damping = 0;
    r.move.bending = 0.01f;
    r.inverse_mass[0] = 0.25f;
    r.v[1][0] = 1;
    rig_steps(&r, 120);

    double momentum = 0;
    for (int i = 0; i < 20; i++)
        momentum += r.v[1][i] / r.inverse_mass[i];
    assert_near(momentum, 4, 0.01);
    assert_between(r.v[1][0], -1, 0.9);
    rig_close(&r);
}

static void reverse(void *column, int count) {
    uint32_t words[MAX_RIG_POINTS];
    memcpy(words, column, count * sizeof *words);
    for (int i = 0; i < count; i++)
        memcpy((uint32_t *)column + i, &words[count - 1 - i], sizeof *words);
}

TEST(the_order_of_the_rows_changes_no_bit) {
    static rig rigs[2];
    for (int turned = 0; turned < 2; turned++) {
        rig *r = &rigs[turned];
        open_chain(r, 30, 0, 0.1f);
        for (int step = 0; step < 20; step++) {
            rig_steps(r, 1);
            void *columns[] = {r->id, r->inverse_mass, r->p[0], r->p[1], r->v[0], r->v[1]};
            for (int i = 0; turned && i < COUNT_OF(columns); i++)
                reverse(columns[i], 30);
        }
        rig_close(r);
    }

    assert_between(rigs[0].p[1][29], -1, -0.1);
    assert_memory_equal(rigs[0].p, rigs[1].p, sizeof rigs[0].p);
}

TEST(a_non_finite_point_is_cut_loose_for_good) {
    static rig r;
    open_chain(&r, 9, 1, -0.1f);
    r.move.bending = 1;
    rig_steps(&r, 5);
    r.v[0][4] = NAN;
    rig_steps(&r, 1);
    r.v[0][4] = 0;
    rig_steps(&r, 60);

    assert_near(r.p[1][3], -0.3, 1e-3);
    assert_between(r.p[1][4], -3, -1.5);
    assert_near(r.p[1][5] - r.p[1][8], 0.3, 1e-3);
    rig_close(&r);
}

// More lines meet at the hub than one round of graph colouring can separate.
TEST(a_hub_holds_all_its_spokes) {
    static rig r;
    uint32_t lines[2 * 100] = {0};
    for (int i = 0; i < 100; i++)
        lines[2 * i + 1] = i + 1;
    rig_open(&r, &(mote_constraints_desc){sizeof(mote_constraints_desc), 101, 100, lines, 0, NULL});

    r.inverse_mass[0] = 0;
    for (int i = 1; i <= 100; i++)
        r.p[0][i] = (float)i / 50;
    rig_steps(&r, 40);
    for (int i = 1; i <= 100; i++)
        assert_near(hypotf(r.p[0][i], r.p[1][i]), i / 50.0, 1e-4);
    rig_close(&r);
}

TEST(bad_arguments_are_errors) {
    static rig r;
    open_chain(&r, 3, 0, 1);
    mote_constraints_move bad[] = {r.move, r.move, r.move, r.move, r.move};
    bad[0].seconds = 0;
    bad[1].stretch = NAN;
    bad[2].count = -1;
    bad[3].velocity[1] = NULL;
    bad[4].wind[0] = r.v[0];

    mote_error error;
    for (int i = 0; i < COUNT_OF(bad); i++)
        require(!mote_constraints_solve(r.solver, &bad[i], &error) &&
                error.status == MOTE_ERROR_ARGUMENT);
    require(!mote_constraints_solve(NULL, &r.move, NULL) &&
            !mote_constraints_solve(r.solver, NULL, NULL));

    mote_constraints_desc desc = {sizeof desc, 3, 0, NULL, 2, (uint32_t[]){0, 1, 2, 2, 1, 3}};
    require(!mote_constraints_create(r.recorder.context, &desc, &error));
    assert_contains(error.message, "triangle 1 has point 3");
    require(!mote_constraints_create(r.recorder.context, NULL, NULL));
    rig_close(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rope_stretches_by_hookes_law),
        cmocka_unit_test(a_pendulum_has_its_period),
        cmocka_unit_test(a_rope_bends_like_a_beam_however_fine),
        cmocka_unit_test(slow_a_sheet_bends_like_a_plate_however_fine),
        cmocka_unit_test(a_free_rope_keeps_its_momentum),
        cmocka_unit_test(the_order_of_the_rows_changes_no_bit),
        cmocka_unit_test(a_non_finite_point_is_cut_loose_for_good),
        cmocka_unit_test(a_hub_holds_all_its_spokes),
        cmocka_unit_test(bad_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
