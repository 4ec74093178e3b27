// Tests of where an emitter puts its points.
#include "evenness.h"

#include <math.h>

#define COUNT 20000

sample sample_at(const running *run, int row) {
    static const char *const names[] = {"P.x", "P.y", "P.z", "vel.x", "vel.y", "vel.z"};
    sample s;
    for (int k = 0; k < 3; k++) {
        s.p[k] = run_floats(run, names[k])[row];
        s.v[k] = run_floats(run, names[3 + k])[row];
    }
    return s;
}

double unevenness(const char *emitter, const run_setup *setup, unfolding *unfold) {
    running run;
    run_open(&run, scene_text(ONE_SYSTEM "    emit: [%s, count: %d}]\n", emitter, COUNT), setup);
    assert_int_equal(run_count(&run), COUNT);

    int cells[64] = {0};
    for (int i = 0; i < COUNT; i++) {
        double unit[3] = {0};
        unfold(sample_at(&run, i), unit);

        int cell = 0;
        for (int k = 0; k < 3; k++) {
            assert_between(unit[k], -1e-3, 1 + 1e-3);
            cell = 4 * cell + (int)fmin(4 * unit[k], 3);
        }
        cells[cell]++;
    }

    double chi_squared = 0;
    for (int i = 0; i < 64; i++)
        chi_squared += pow(cells[i] - COUNT / 64.0, 2) / (COUNT / 64.0);
    run_close(&run);
    print_message("%6.1f  %s\n", chi_squared, emitter);
    return chi_squared;
}

double finer(double unit) {
    return fmod(4 * fabs(unit), 1);
}

double turns_of(double y, double x) {
    return atan2(y, x) / TURN + 0.5;
}

void check_vector(const double actual[3], double x, double y, double z, double tolerance) {
    assert_near(actual[0], x, tolerance);
    assert_near(actual[1], y, tolerance);
    assert_near(actual[2], z, tolerance);
}
