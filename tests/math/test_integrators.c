// The integrators that a host can call, against closed forms and against the engine's.
#include "math/trials.h"
#include "support/scenes.h"

enum {
    EXPLICIT,
    SEMI_IMPLICIT,
    VERLET,
    RK4
};

static mote_motion run(int scheme, mote_acceleration *pull, mote_motion body, int rate,
                       int seconds) {
    float dt = 1.0f / (float)rate;
    float now = 0;
    mote_vec3 last = pull(&now, body, 0);
    for (int i = 0; i < rate * seconds; i++) {
        now = (float)i * dt;
        if (scheme == EXPLICIT)
            body = mote_step_explicit(body, pull(&now, body, 0), dt);
        else if (scheme == SEMI_IMPLICIT)
            body = mote_step_semi_implicit(body, pull(&now, body, 0), dt);
        else if (scheme == VERLET)
            body = mote_step_verlet(body, &last, pull, &now, dt);
        else
            body = mote_step_rk4(body, pull, &now, dt);
    }
    return body;
}

static mote_vec3 gravity(void *now, mote_motion body, float seconds) {
    (void)now, (void)body, (void)seconds;
    return V3(0, -9.81f, 0);
}

// A spring along x, and a push along y that grows with time.
static mote_vec3 spring_and_ramp(void *now, mote_motion body, float seconds) {
    return V3(-body.position.x, 6 * (*(float *)now + seconds), 0);
}

static float fall(int scheme, int rate) {
    return -run(scheme, gravity, (mote_motion){0}, rate, 1).position.y;
}

TEST(a_second_of_falling) {
    assert_near(fall(EXPLICIT, 30), 4.741, 6e-4);
    assert_near(fall(EXPLICIT, 60), 4.823, 6e-4);
    assert_near(fall(SEMI_IMPLICIT, 30), 5.068, 6e-4);
    assert_near(fall(SEMI_IMPLICIT, 60), 4.987, 6e-4);
    assert_near(fall(VERLET, 30), 4.905, 1e-5);
    assert_near(fall(RK4, 30), 4.905, 1e-5);
}

TEST(integrators_have_their_orders_and_energies) {
    static const int orders[] = {1, 1, 2, 4};
    mote_motion start = {{1, 0, 0}, {0, 0, 0}};

    for (int scheme = EXPLICIT; scheme <= RK4; scheme++) {
        int rate = scheme == RK4 ? 3 : 20;
        double coarse = run(scheme, spring_and_ramp, start, rate, 2).position.x - cos(2);
        double fine = run(scheme, spring_and_ramp, start, 2 * rate, 2).position.x - cos(2);
        assert_near(log2(coarse / fine), orders[scheme], 0.15);

        mote_motion end = run(scheme, spring_and_ramp, start, 20, 200);
        double energy = end.position.x * end.position.x + end.velocity.x * end.velocity.x;
        assert_near(energy / (scheme == EXPLICIT ? pow(1 + 0.05 * 0.05, 4000) : 1), 1, 0.03);
    }
    assert_near(run(RK4, spring_and_ramp, start, 4, 2).position.y, 8, 1e-5);
    assert_near(run(VERLET, spring_and_ramp, start, 4, 2).velocity.y, 12, 1e-5);
}

static mote_vec3 damped_spring(void *now, mote_motion body, float seconds) {
    (void)now, (void)seconds;
    return mote_vec3_add_scaled(mote_vec3_scale(body.position, -4), body.velocity, -0.5f);
}

// The steps are long, so that no scheme could pass for another.
TEST(the_engine_runs_the_same_schemes) {
    static const char *const names[] = {"explicit", "semi_implicit", "verlet", "rk4"};

    for (int scheme = EXPLICIT; scheme <= RK4; scheme++) {
        running engine;
        run_open(&engine,
                 scene_text(ONE_SYSTEM
                            "    integrator: %s\n"
                            "    emit: [point: {count: 1, position: [1, 0, 0]}]\n"
                            "    forces: [gravity: {acceleration: \"-4.0 * P - 0.5 * vel\"}]\n"
                            "step_rate: 5\n",
                            names[scheme]),
                 NULL);
        run_steps(&engine, 10);

        mote_motion ours = run(scheme, damped_spring, (mote_motion){{1, 0, 0}, {0, 0, 0}}, 5, 2);
        assert_near(*run_floats(&engine, "P.x"), ours.position.x, 1e-5);
        assert_near(*run_floats(&engine, "vel.x"), ours.velocity.x, 1e-5);
        run_close(&engine);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_of_falling),
        cmocka_unit_test(integrators_have_their_orders_and_energies),
        cmocka_unit_test(the_engine_runs_the_same_schemes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
