// Sims that step together, and pool their newborn rows, end as those that step alone.
#include "support/scenes.h"

#define SIMS 40

static const char *const scenes[] = {
    ONE_SYSTEM
    "    emit:\n"
    "      - sphere: {rate: 70, speed: 2, life: {between: [0.001, 0.2]}, inherit_velocity: 1}\n"
    "      - ring: {rate: 200, count: 3, every: 0.05, life: 0.1, pattern: even}\n"
    "    forces: [gravity: {space: local}, curl, drag]\n"
    "    update: [color_over_life: {gradient: ['#ff0000', '#0000ff00']}]\n"
    "  - name: children\n"
    "    emit:\n"
    "      - point: {source: s, event: death, count: 2, life: 0.05, inherit: [color]}\n"
    "      - point: {name: trail, source: s, rate: 20, life: 0.05}\n",
    ONE_SYSTEM "    integrator: verlet\n    substeps: 2\n    events: [death]\n"
               "    emit: [box: {rate: 500, speed: 1}]\n"
               "    init: [kernel: {code: 'void main() { if (id % 5u == 0u) kill(); if (id % 7u == "
               "0u) P.x /= 0.0 * P.y; }'}]\n"
               "    forces: [gravity]\n"
               "    update: [kernel: {name: late, code: 'void main() { if (id % 3u == 0u) vel.x /= "
               "0.0 * P.y; }'}]\n",
    ONE_SYSTEM "    events: [birth, collision]\n"
               "    emit: [point: {rate: 90, life: 0.2, speed: 3, spread: 180}]\n"
               "    update: [collide_plane]\n  - name: ribbons\n"
               "    emit: [point: {rate: 90, life: 0.1}]\n    draw: [ribbons]\n",

    // Uniforms that follow from the count of points, the seed, the time and the pose.
    ONE_SYSTEM
    "    emit: [point: {rate: 900, life: {between: [0.05, 0.1]}}]\n"
    "    update: [kernel: {code: 'void main() { P += 0.1 * vec3(sqrt(float(TDNumElements())), "
    "simplexNoise(time, sceneSeed), 0.0) + simplexNoise(P, 1u); }'}]\n"
    "    forces: [radial: {space: local}]\n"};

static mote_sim *create(const mote_effect *effect, int index) {
    mote_error error;
    mote_sim_desc desc = mote_sim_defaults();
    desc.seed = index;
    desc.scale = 1 + (float)(index % 3);
    desc.interpolate = true;
    mote_sim *sim = mote_sim_create(effect, &desc, &error);
    require_ok(sim && mote_sim_advance(sim, 0.003 * index, &error), error);
    return sim;
}

static void expect_same(const mote_sim *together, const mote_sim *alone) {
    const mote_points *found = mote_sim_points(together, "s");
    const mote_points *expected = mote_sim_points(alone, "s");
    const void *colors = mote_sim_display_column(alone, "s", "Cd.r");
    assert_int_equal(mote_sim_hash(together), mote_sim_hash(alone));
    assert_int_equal(found->event_count, expected->event_count);
    assert_memory_equal(found->y, expected->y, expected->count * sizeof(float));
    if (colors)
        assert_memory_equal(mote_sim_display_column(together, "s", "Cd.r"), colors,
                            expected->count * sizeof(float));
}

TEST(stepping_together_changes_no_bit) {
    for (int scene = 0; scene < COUNT_OF(scenes); scene++) {
        mote_error error;
        running run;
        mote_sim *sims[2][SIMS];
        run_open(&run, scenes[scene], NULL);
        for (int i = 0; i < 2 * SIMS; i++)
            sims[i % 2][i / 2] = create(run.effect, i / 2);

        for (int frame = 0; frame < 20; frame++) {
            double seconds = 0.007 * (1 + frame % 4);
            for (int i = 0; i < 2 * SIMS; i++) {
                mote_vec3 position = {0.1f * (float)frame, 0, i % 4 < 2 ? 0.0f : 1.0f};
                require_ok(mote_sim_move(sims[i % 2][i / 2], position,
                                         mote_quat_make(0, 0, position.z, 1), &error),
                           error);
            }
            require_ok(mote_sims_advance(sims[0], SIMS, seconds, &error), error);
            for (int i = 0; i < SIMS; i++) {
                require_ok(mote_sim_advance(sims[1][i], seconds, &error), error);
                expect_same(sims[0][i], sims[1][i]);
            }
        }

        require(mote_sim_points(sims[0][0], "s")->count > 5);
        for (int i = 0; i < 2 * SIMS; i++)
            mote_sim_destroy(sims[i % 2][i / 2]);
        run_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stepping_together_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
