// A crowd that uses every feature gives the same bits on any threads and instruction set, and its
// steps allocate nothing.
#include "world.h"

#include "base/checksum.h"

static void populate(world *w, int count) {
    mote_agent_desc desc = mote_agent_defaults();
    for (int i = 0; i < count; i++) {
        desc.position.x = world_random(w, -1, 120);
        desc.position.y = world_random(w, -1, i % 3 ? 100 : 10);
        desc.speed = world_random(w, 1, 6);
        desc.mass = world_random(w, 40, 120);
        desc.group = i % 1000 == 0 ? 2 : i % 2;
        require(mote_crowd_add(w->crowd, &desc, NULL));
    }
}

static uint64_t run(int threads, mote_simd simd, bool extras) {
    world w;
    world_open(&w, 171, 150);
    host_close(&w.recorder);
    host_open(&w.recorder, threads, simd);
    for (int i = 0; i < 300; i++) {
        int column = (int)world_random(&w, 0, 168);
        world_paint(&w, column, (int)world_random(&w, 0, 147), 3, 2, i % 2 ? 0 : 2.5f);
    }

    w.desc.cell = 0.7f;
    w.desc.capacity = extras ? 5003 : 36001;
    w.desc.groups = (const mote_crowd_group[]){{4, 0.2f}, {3, 0.15f}, {2, 0.5f}};
    w.desc.group_count = 3;
    w.desc.max_density = extras ? 1 : 3;
    w.desc.congestion = 2;
    w.desc.contacts = w.desc.pedestrians = extras;
    world_start(&w);
    populate(&w, w.desc.capacity);

    long allocations = w.recorder.allocations;
    uint64_t hash = 0;
    for (int step = 0; step < 20; step++) {
        mote_goal goals[] = {goal_at(30 + 0.1f * (float)step, 20, 3), goal_at(90, 60, 2)};
        goals[1].group = 1;
        goals[1].exit = true;
        world_set_goals(&w, goals, 2);
        world_paint(&w, 20 + step, 30, 1, 4, 0);
        require(mote_crowd_push(w.crowd, w.view->agents[step * 97], (mote_vec2){9000, 4000}, NULL));

        world_run(&w, STEP);
        for (int i = 0; i < w.view->arrival_count; i++)
            hash = mote_checksum(hash, &w.view->arrivals[i].agent, sizeof(mote_agent));
    }
    assert_int_equal(w.recorder.allocations, allocations);
    assert_between(w.view->count, 0.9 * w.desc.capacity, w.desc.capacity - 1);

    const float *columns[] = {w.view->x, w.view->y, w.view->vx, w.view->vy};
    for (int i = 0; i < COUNT_OF(columns); i++)
        hash = mote_checksum(hash, columns[i], sizeof(float) * w.view->count);
    world_close(&w);
    return hash;
}

TEST(threads_and_instruction_sets_agree) {
    for (int extras = 0; extras < 2; extras++) {
        uint64_t reference = run(1, MOTE_SIMD_BEST, extras);
        FOR_EACH_SIMD(simd) {
            require(run(1 + (int)simd, simd, extras) == reference);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_instruction_sets_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
