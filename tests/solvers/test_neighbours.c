// The grid, against brute force: nearest neighbours, and the rules of a flock.
#include "mote/neighbours.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

#define COUNT 2500 // more than two chunks
#define CROWD 6000 // more than the cap
#define NEIGHBOURS 12

typedef enum shape {
    RANDOM,
    CLUSTERED,
    COINCIDENT,
    OUTLIERS,
    FAR_CLUSTERS,
    SPARSE,
    NOT_FINITE,
    SHAPES
} shape;

typedef struct sample {
    float p[3][CROWD];
    float v[3][CROWD];
    mote_cloud cloud;
} sample;

static sample own;
static sample others;
static int32_t found[MOTE_MAX_NEIGHBOURS][CROWD];
static int32_t counts[CROWD];
static float pushes[3][CROWD];
static float *const push[3] = {pushes[0], pushes[1], pushes[2]};

static float random_signed(uint64_t *state) {
    return (float)(next_random(state) >> 40) * 0x1p-23f - 1;
}

static float coordinate(shape kind, int row, int axis, float u) {
    switch (kind) {
    case CLUSTERED:
        return (float)(row % 5 * (axis + 1)) + 2 * u * u * u * u * u;
    case COINCIDENT: // about 20 on each site, and sites exactly one radius apart
        return 0.25f * floorf(2.5f * u);
    case OUTLIERS:
        return row == 7 ? 1e6f : row == 8 + axis ? -3e38f : 2 * u;
    case FAR_CLUSTERS:
        return (row % 2 ? -1e6f : 0) + 2 * u;
    case SPARSE:
        return 12 * u;
    case NOT_FINITE:
        return row % 50 != axis ? 2 * u : row % 3 ? NAN : u * INFINITY;
    default:
        return 2 * u;
    }
}

static const mote_cloud *fill(sample *result, shape kind, int axes, int count, uint64_t seed) {
    result->cloud = (mote_cloud){.count = count};
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < count; i++) {
            result->p[k][i] = k < axes ? coordinate(kind, i, k, random_signed(&seed)) : 0;
            result->v[k][i] = k < axes && i % 100 ? random_signed(&seed) : 0;
        }
        result->cloud.position[k] = k < axes ? result->p[k] : NULL;
        result->cloud.velocity[k] = k < axes ? result->v[k] : NULL;
    }
    return &result->cloud;
}

static float squared_distance(int i, const sample *among, int j) {
    float x = among->p[0][j] - own.p[0][i];
    float y = among->p[1][j] - own.p[1][i];
    float z = among->p[2][j] - own.p[2][i];
    return x * x + y * y + z * z;
}

// Returns how many neighbours there are in all. Of a crowd, it checks every seventh point.
static int compare_nearest(const sample *among, float radius, int most) {
    int total = 0;
    for (int i = 0; i < own.cloud.count; i += own.cloud.count == CROWD ? 7 : 1) {
        int rows[MOTE_MAX_NEIGHBOURS + 1];
        int count = 0;
        for (int j = 0; j < among->cloud.count; j++) {
            float squared = squared_distance(i, among, j);
            if (!(squared < radius * radius) || (among == &own && j == i))
                continue;

            int k = count;
            for (; k > 0 && squared < squared_distance(i, among, rows[k - 1]); k--)
                rows[k] = rows[k - 1];
            rows[k] = j;
            count = MIN(count + 1, most);
        }

        require(counts[i] == count);
        for (int k = 0; k < most; k++)
            require(found[k][i] == (k < count ? rows[k] : MOTE_NO_NEIGHBOUR));
        total += count;
    }
    return total;
}

static bool search(mote_grid *grid, const mote_cloud *among, float radius, int most,
                   mote_error *error) {
    int32_t *rows[MOTE_MAX_NEIGHBOURS];
    for (int k = 0; k < MOTE_MAX_NEIGHBOURS; k++)
        rows[k] = found[k];
    return mote_find_neighbours(grid, &own.cloud, among, radius, most, rows, counts, error);
}

static mote_grid *open_grid(host *recorder, int threads, mote_simd simd) {
    host_open(recorder, threads, simd);
    mote_grid *grid = mote_grid_create(recorder->context, CROWD, CROWD, NULL);
    require(grid);
    return grid;
}

static void close_grid(host *recorder, mote_grid *grid) {
    mote_grid_destroy(grid);
    host_close(recorder);
}

TEST(neighbours_equal_brute_force) {
    FOR_EACH_SIMD(simd) {
        host recorder;
        mote_error error;
        mote_grid *grid = open_grid(&recorder, (int)simd, simd);
        long allocations = recorder.allocations;

        for (int run = 0; run < 2 * SHAPES; run++) {
            shape kind = (shape)(run / 2);
            int most = kind == COINCIDENT ? MOTE_MAX_NEIGHBOURS : NEIGHBOURS;
            float radius = kind == COINCIDENT ? 0.25f : 0.4f;
            fill(&own, kind, 2 + run % 2, COUNT, run + 100 * simd);
            require_ok(search(grid, NULL, radius, most, &error), error);
            require(compare_nearest(&own, radius, most) > 50);
        }
        assert_int_equal(recorder.allocations, allocations);
        assert_int_equal(recorder.warnings, 0);
        close_grid(&recorder, grid);
    }
}

TEST(neighbours_among_others_equal_brute_force) {
    host recorder;
    mote_error error;
    mote_grid *grid = open_grid(&recorder, 2, MOTE_SIMD_BEST);
    for (int run = 0; run < 2 * SHAPES; run++) {
        int axes = 2 + run % 2;
        fill(&own, run % 3 ? RANDOM : OUTLIERS, axes, 700, run);
        require_ok(search(grid, fill(&others, (shape)(run / 2), axes, COUNT, 99), 0.7f, 5, &error),
                   error);
        require(compare_nearest(&others, 0.7f, 5) > 50);
    }

    for (int count = 0; count < 20; count++) {
        fill(&own, RANDOM, 3, 19 - count, 1);
        require_ok(search(grid, fill(&others, RANDOM, 3, count, 2), 3, 1, &error), error);
        compare_nearest(&others, 3, 1);
    }
    close_grid(&recorder, grid);
}

TEST(neighbours_are_the_nearest_however_many_are_in_range) {
    host recorder;
    mote_error error;
    mote_grid *grid = open_grid(&recorder, 2, MOTE_SIMD_BEST);
    long allocations = recorder.allocations;

    // Threads share this work alike for every shape.
    int stride = LOOKS_FOR_RACES && is_quick_run() ? 5 : 1;
    for (int run = 0; run < 2 * SHAPES; run += stride) {
        shape kind = (shape)(run / 2);
        int axes = 2 + run / 2 % 2;
        int most = run % 3 ? NEIGHBOURS : MOTE_MAX_NEIGHBOURS;
        const sample *among = run % 2 ? &others : &own;
        fill(&own, run % 2 ? SPARSE : kind, axes, run % 2 ? 300 : CROWD, run);
        fill(&others, kind, axes, CROWD, 99);
        require_ok(search(grid, run % 2 ? &others.cloud : NULL, 11, most, &error), error);
        require(compare_nearest(among, 11, most) > 1000);
    }
    assert_int_equal(recorder.allocations, allocations);
    assert_int_equal(recorder.warnings, 0);
    close_grid(&recorder, grid);
}

// Leaves in `others` a point's `most` nearest, and the point itself last.
static const mote_cloud *keep_nearest(mote_grid *grid, int row, int most) {
    require(search(grid, NULL, 100, most, NULL));
    fill(&others, RANDOM, 3, most + 1, 0);
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i <= most; i++) {
            others.p[k][i] = own.p[k][i < most ? found[i][row] : row];
            others.v[k][i] = own.v[k][i < most ? found[i][row] : row];
        }
    }
    return &others.cloud;
}

// Of a boid and a grain, gives the acceleration along x. Of a fluid, gives the density.
static float solve_for(mote_grid *grid, int solver, const mote_cloud *cloud, int row) {
    static mote_grain_memory memories[CROWD];
    static float densities[CROWD];
    mote_boids_desc boids = mote_boids_defaults();
    mote_fluid_desc fluid = mote_fluid_defaults();
    mote_grains_desc grains = mote_grains_defaults();
    boids.radius = fluid.spacing = grains.radius = 4;
    memset(memories, 0, sizeof memories);
    require(solver == 0 ? mote_steer_boids(grid, &boids, cloud, NULL, push, NULL)
            : solver == 1
                ? mote_push_fluid(grid, &fluid, cloud, 0.01f, push, densities, NULL)
                : mote_push_grains(grid, &grains, cloud, NULL, memories, 0.01f, push, NULL));
    return solver == 1 ? densities[row] : push[0][row];
}

// Fluids and grains nudge each point by its row, so they agree only that closely.
TEST(a_crowded_point_acts_as_if_only_its_nearest_were_there) {
    const struct {
        int solver, count, most;
    } cases[] = {{0, CROWD, MOTE_NEIGHBOUR_SAMPLE},
                 {1, CROWD, MOTE_NEIGHBOUR_SAMPLE},
                 {2, CROWD, 12},
                 {2, 500, 12}};
    host recorder;
    mote_grid *grid = open_grid(&recorder, 2, MOTE_SIMD_BEST);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int solver = cases[i].solver;
        int most = cases[i].most;
        float among_all = solve_for(grid, solver, fill(&own, RANDOM, 3, cases[i].count, 5), 77);
        assert_int_equal(mote_grid_crowded(grid), solver < 2 ? CROWD : 0);

        float among_nearest = solve_for(grid, solver, keep_nearest(grid, 77, most), most);
        require(fabsf(among_nearest) > 0.1f);
        assert_near(among_all, among_nearest, (solver == 2 ? 0.02 : 1e-4) * fabsf(among_nearest));
    }
    close_grid(&recorder, grid);
}

// Returns false if a neighbour is so near the edge of the view that rounding decides.
static bool reference_steering(const mote_boids_desc *rules, int i, const sample *among,
                               double result[3]) {
    double speed = hypotf(hypotf(own.v[0][i], own.v[1][i]), own.v[2][i]);
    double means[3] = {0};
    int seen = 0;
    for (int j = 0; j < among->cloud.count; j++) {
        double distance = sqrtf(squared_distance(i, among, j));
        if (!(distance > 0 && distance < rules->radius))
            continue;

        double ahead = 0;
        for (int k = 0; k < 3; k++)
            ahead += (among->p[k][j] - own.p[k][i]) * own.v[k][i];
        double degrees =
            speed > 0 ? acos(fmax(fmin(ahead / distance / speed, 1), -1)) * 57.29578 : 0;
        if (rules->field_of_view < 360 && fabs(2 * degrees - rules->field_of_view) < 1e-3)
            return false;
        if (rules->field_of_view < 360 && 2 * degrees > rules->field_of_view)
            continue;

        double r = rules->separation_radius;
        seen++;
        for (int k = 0; k < 3; k++) {
            double offset = among->p[k][j] - own.p[k][i];
            means[k] +=
                rules->cohesion * offset + rules->alignment * (among->v[k][j] - own.v[k][i]);
            result[k] -=
                rules->separation * fmax(r / distance - distance / r, 0) * offset / distance;
        }
    }

    for (int k = 0; k < 3 && seen; k++)
        result[k] += means[k] / seen;
    double size = hypot(hypot(result[0], result[1]), result[2]);
    for (int k = 0; k < 3 && size > rules->max_acceleration; k++)
        result[k] *= rules->max_acceleration / size;
    return true;
}

TEST(boids_follow_their_rules) {
    static const float views[] = {90, 270, 360};
    host recorder;
    mote_error error;
    mote_grid *grid = open_grid(&recorder, 2, MOTE_SIMD_BEST);

    for (int run = 0; run < 12; run++) {
        mote_boids_desc rules = mote_boids_defaults();
        rules.radius = 0.6f;
        rules.separation_radius = 0.3f;
        rules.field_of_view = views[run % 3];

        int axes = 2 + run % 2;
        const sample *among = run < 6 ? &own : &others;
        fill(&own, NOT_FINITE, axes, 1200, run);
        fill(&others, NOT_FINITE, axes, 900, 50 + run);
        require_ok(mote_steer_boids(grid, &rules, &own.cloud, run < 6 ? NULL : &others.cloud, push,
                                    &error),
                   error);

        int compared = 0;
        for (int i = 0; i < own.cloud.count; i++) {
            double expected[3] = {0};
            bool is_clear = reference_steering(&rules, i, among, expected);
            for (int k = 0; k < axes && is_clear; k++)
                assert_near(push[k][i], expected[k], 2e-3);
            compared += is_clear;
        }
        require(compared > 1190);
    }
    close_grid(&recorder, grid);
}

TEST(values_that_are_not_finite_do_not_spread) {
    static mote_grain_memory memories[COUNT];
    host recorder;
    mote_grid *grid = open_grid(&recorder, 2, MOTE_SIMD_BEST);
    mote_fluid_desc fluid = mote_fluid_defaults();
    mote_grains_desc grains = mote_grains_defaults();
    fluid.spacing = grains.radius = 0.3f;

    const mote_cloud *cloud = fill(&own, NOT_FINITE, 3, COUNT, 1);
    own.v[0][10] = NAN;
    own.v[1][20] = INFINITY;
    for (int solver = 0; solver < 3; solver++) {
        require(solver == 0 ? mote_steer_boids(grid, NULL, cloud, NULL, push, NULL)
                : solver == 1
                    ? mote_push_fluid(grid, &fluid, cloud, 0.01f, push, NULL, NULL)
                    : mote_push_grains(grid, &grains, cloud, NULL, memories, 0.01f, push, NULL));
        for (int i = 0; i < COUNT; i++)
            if (isfinite(own.p[0][i] + own.p[1][i] + own.p[2][i]))
                require(isfinite(push[0][i] + push[1][i] + push[2][i]));
    }
    close_grid(&recorder, grid);
}

TEST(an_empty_cloud_needs_no_arrays) {
    host recorder;
    mote_error error;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    mote_grid *grid = mote_grid_create(recorder.context, 0, 0, NULL);
    const mote_cloud none = {0};
    float *const nowhere[3] = {NULL};

    require_ok(mote_find_neighbours(grid, &none, NULL, 1, 4, NULL, NULL, &error), error);
    require_ok(mote_steer_boids(grid, NULL, &none, &none, nowhere, &error), error);
    require_ok(mote_push_fluid(grid, NULL, &none, 0.01f, nowhere, NULL, &error), error);
    require_ok(mote_push_grains(grid, NULL, &none, NULL, NULL, 0.01f, nowhere, &error), error);
    close_grid(&recorder, grid);
}

TEST(wrong_arguments_are_errors) {
    host recorder;
    mote_error error;
    mote_grid *grid = open_grid(&recorder, 1, MOTE_SIMD_BEST);
    fill(&own, RANDOM, 3, 10, 1);

    require(!search(NULL, NULL, 1, 1, &error));
    require(!search(grid, NULL, 1, MOTE_MAX_NEIGHBOURS + 1, &error));
    require(!search(grid, NULL, NAN, 1, &error));
    assert_contains(error.message, "radius");
    require(!search(grid, fill(&others, RANDOM, 2, 10, 1), 1, 1, &error));
    assert_contains(error.message, "plane");
    require(!mote_steer_boids(grid, NULL, NULL, NULL, push, &error));
    require(!mote_steer_boids(grid, NULL, &own.cloud, NULL, NULL, &error));
    require(!mote_push_fluid(grid, NULL, &own.cloud, 0, push, NULL, &error));
    assert_contains(error.message, "dt");
    require(!mote_push_grains(grid, NULL, &own.cloud, NULL, NULL, 0.01f, push, &error));

    own.cloud.velocity[2] = NULL;
    require(!mote_push_fluid(grid, NULL, &own.cloud, 0.01f, push, NULL, &error));
    own.cloud.count = CROWD + 1;
    require(!search(grid, NULL, 1, 1, &error));
    assert_contains(error.message, "room for 0 to 6000");
    assert_int_equal(error.status, MOTE_ERROR_ARGUMENT);

    require(!mote_grid_create(recorder.context, -1, 0, &error));
    close_grid(&recorder, grid);
}

TEST(a_refused_allocation_leaks_nothing) {
    mote_grid *grid = NULL;
    for (int refused = 1; !grid; refused++) {
        host recorder;
        mote_error error;
        host_open(&recorder, 1, MOTE_SIMD_BEST);
        recorder.refuse_at = recorder.allocations + refused;
        grid = mote_grid_create(recorder.context, 100, 100, &error);
        require(grid ? refused > 4 : error.status == MOTE_ERROR_MEMORY);
        close_grid(&recorder, grid);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_equal_brute_force),
        cmocka_unit_test(neighbours_among_others_equal_brute_force),
        cmocka_unit_test(neighbours_are_the_nearest_however_many_are_in_range),
        cmocka_unit_test(a_crowded_point_acts_as_if_only_its_nearest_were_there),
        cmocka_unit_test(boids_follow_their_rules),
        cmocka_unit_test(values_that_are_not_finite_do_not_spread),
        cmocka_unit_test(an_empty_cloud_needs_no_arrays),
        cmocka_unit_test(wrong_arguments_are_errors),
        cmocka_unit_test(a_refused_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
