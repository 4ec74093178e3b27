// The calls of mote/flow.h: each call against values worked by hand, and batches against single
// calls.
#include "support/check.h"

#include "mote/flow.h"

#define WIDTH 5
#define HEIGHT 4
#define CELLS (WIDTH * HEIGHT)

static float density[CELLS], excess[CELLS], pressure[CELLS];
static mote_vec2 velocity[CELLS];
static const mote_flow_grid grid = {WIDTH, HEIGHT, 2, density, excess, pressure, velocity};

TEST(pressure_spreads_from_the_excess_in_gauss_seidel_order) {
    mote_flow_clear(&grid);
    mote_flow_splat(&grid, (mote_vec2){2.1f, 3.9f}, 10);
    mote_flow_splat(&grid, (mote_vec2){3.9f, 2}, 8.5f);
    mote_flow_splat(&grid, (mote_vec2){99, NAN}, 1);
    assert_near(density[WIDTH + 1], 18.5, 0);
    assert_near(density[WIDTH - 1], 1, 0);

    mote_flow_excess(&grid, 2.5f);
    mote_flow_solve(&grid, 1);
    const float expected[CELLS] = {0, 0, 0, 0, 0, 0, 4, 1, 0.25f, 0, 0, 1, 0.5f, 0.1875f};
    assert_memory_equal(pressure, expected, sizeof expected);

    mote_vec2 gradient = mote_flow_sample(&grid, MOTE_FLOW_GRADIENT, (mote_vec2){5, 3});
    assert_near(gradient.x, (0.25 - 4) / 2, 0);
    assert_near(gradient.y, 0.5 / 2, 0);

    // (-0.75, 4.5) - 2 x gradient is (3, 4).
    float base_x[CELLS] = {[WIDTH + 2] = -0.75f}, base_y[CELLS] = {[WIDTH + 2] = 4.5f};
    mote_flow_steer(&grid, base_x, base_y, 10, 2);
    assert_near(velocity[WIDTH + 2].x, 6, 1e-6);
    assert_near(velocity[WIDTH + 2].y, 8, 1e-6);
    assert_near(mote_vec2_length(velocity[0]), 0, 0);

    mote_flow_solve(&grid, 100);
    const float *p = &pressure[WIDTH + 1];
    assert_near(4 * p[0] - p[1] - p[-1] - p[WIDTH] - p[-WIDTH], 16, 1e-5);
}

// Each cell's velocity is its centre, squared in y.
static void fill_velocities(void) {
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++) {
            float y = (float)(2 * row + 1);
            velocity[row * WIDTH + column] = (mote_vec2){(float)(2 * column + 1), y * y};
        }
}

TEST(samples_are_nearest_or_bilinear_between_centres) {
    fill_velocities();
    mote_vec2 blended = mote_flow_sample(&grid, MOTE_FLOW_BILINEAR, (mote_vec2){4.25f, 3.5f});
    assert_near(blended.x, 4.25, 1e-6);
    assert_near(blended.y, 0.75 * 9 + 0.25 * 25, 1e-5);

    mote_vec2 nearest = mote_flow_sample(&grid, MOTE_FLOW_NEAREST, (mote_vec2){4.25f, 3.5f});
    assert_near(nearest.x, 5, 0);
    assert_near(nearest.y, 9, 0);

    mote_vec2 beyond = mote_flow_sample(&grid, MOTE_FLOW_BILINEAR, (mote_vec2){INFINITY, 50});
    assert_near(beyond.x, 9, 0);
    assert_near(beyond.y, 49, 0);
}

static void check_batches(const mote_context *context) {
    enum {
        COUNT = 20003
    };
    static float x[COUNT], y[COUNT], out_x[COUNT], out_y[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)(i * 37 % 1201) / 100 - 1;
        y[i] = (float)(i * 53 % 997) / 100 - 1;
    }

    static float amounts[COUNT];
    memcpy(amounts, y, sizeof amounts);
    amounts[5] = NAN;
    amounts[COUNT - 1] = INFINITY;

    float singly[CELLS];
    for (int weighted = 0; weighted < 2; weighted++) {
        memset(density, 0, sizeof density);
        for (int i = 0; i < COUNT; i++)
            mote_flow_splat(&grid, (mote_vec2){x[i], y[i]}, weighted ? amounts[i] : 1);
        memcpy(singly, density, sizeof singly);

        memset(density, 0, sizeof density);
        require(mote_flow_splat_many(context, &grid, x, y, weighted ? amounts : NULL, COUNT, NULL));
        assert_memory_equal(density, singly, sizeof singly);
    }

    for (int reading = MOTE_FLOW_GRADIENT; reading >= MOTE_FLOW_BILINEAR; reading--) {
        require(mote_flow_sample_many(context, &grid, reading, x, y, COUNT, out_x, out_y, NULL));
        for (int i = 0; i < COUNT; i++) {
            mote_vec2 single = mote_flow_sample(&grid, reading, (mote_vec2){x[i], y[i]});
            require(single.x == out_x[i] && single.y == out_y[i]);
        }
    }

    for (int i = 0; i < COUNT; i++)
        out_y[i] = y[i] + out_y[i] * 0.1f;
    require(mote_flow_advance(context, &grid, x, y, COUNT, 0.1f, NULL));
    assert_memory_equal(y, out_y, sizeof y);
}

TEST(batches_give_the_bits_of_single_calls) {
    fill_velocities();
    for (int i = 0; i < CELLS; i++)
        pressure[i] = (float)(i * i % 7);

    FOR_EACH_SIMD(simd) {
        host recorder;
        host_open(&recorder, (int)simd, simd);
        check_batches(recorder.context);
        host_close(&recorder);
    }
}

TEST(bad_batches_are_refused) {
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    mote_error error;
    float x = 1;

    mote_flow_grid thin = grid;
    thin.height = 1;
    require(!mote_flow_splat_many(recorder.context, &thin, &x, &x, NULL, 1, &error));
    assert_contains(error.message, "5 x 1");
    require(!mote_flow_advance(recorder.context, &grid, &x, NULL, 1, 1, &error));
    require(!mote_flow_advance(recorder.context, &grid, &x, &x, 1, NAN, &error));
    require(!mote_flow_advance(recorder.context, &grid, &x, &x, -1, 1, &error));
    require(mote_flow_advance(recorder.context, &grid, NULL, NULL, 0, 1, &error));
    host_close(&recorder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pressure_spreads_from_the_excess_in_gauss_seidel_order),
        cmocka_unit_test(samples_are_nearest_or_bilinear_between_centres),
        cmocka_unit_test(batches_give_the_bits_of_single_calls),
        cmocka_unit_test(bad_batches_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
