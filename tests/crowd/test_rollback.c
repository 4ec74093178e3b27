// A crowd continues from its snapshot exactly, and refuses one that is not its own.
#include "world.h"

#include <stdlib.h>

typedef struct saved {
    uint8_t *bytes;
    size_t size;
} saved;

static saved save(const world *w) {
    saved copy = {.size = mote_crowd_snapshot_size(w->crowd)};
    copy.bytes = malloc(copy.size);
    assert_int_equal(mote_crowd_save(w->crowd, copy.bytes, copy.size, NULL), copy.size);
    return copy;
}

static void restore(world *w, saved copy) {
    mote_error error;
    require_ok(mote_crowd_restore(w->crowd, copy.bytes, copy.size, &error), error);
}

static void open_battle(world *w, int side, int count, int threads, mote_simd simd) {
    static const mote_crowd_group groups[] = {{4, 0.2f}, {3, 0.3f}};
    world_open(w, side, side);
    host_close(&w->recorder);
    host_open(&w->recorder, threads, simd);
    world_paint(w, side / 2, 4, 1, side - 8, 0);
    w->desc.groups = groups;
    w->desc.group_count = 2;
    w->desc.capacity = count + 100;
    w->desc.attribute_count = 2;
    w->desc.route_budget = side * side / 3;
    w->desc.anticipation = count < 1000 ? 1.0f : 0;
    world_start(w);
}

// Every choice follows from the crowd and the step's number, as a game's would from its inputs.
static void play(world *w, int step) {
    float side = (float)w->width;
    w->random = 1 + (uint64_t)step;
    mote_vec2 spot = {world_random(w, 0, side), world_random(w, 0, side)};
    mote_goal goals[] = {goal_at(2 + 0.1f * (float)step, 2, 1), goal_at(spot.x, spot.y, 1)};
    goals[1].exit = true;
    goals[1].group = 1;
    world_set_goals(w, goals, 1 + step / 2 % 2);
    if (step % 5 == 1)
        world_paint(w, w->width / 2, 8, 1, 2, (float)(step % 2));

    mote_agent found[60];
    mote_crowd_query query = mote_crowd_query_defaults();
    query.position = spot;
    int count = mote_crowd_find(w->crowd, &query, found, COUNT_OF(found));
    mote_order order = order_to(side - spot.x, spot.y);
    order.kind = step % 4 ? MOTE_ORDER_GO : (mote_order_kind)(step / 4 % 4);
    order.waypoints = &goals[0].position;
    order.waypoint_count = step % 2;
    world_order(w, found, count, order);

    for (int i = 0; i < 6; i++) {
        float *health = &w->view->attributes[0][mote_crowd_index(w->crowd, found[i])];
        require(mote_crowd_push(w->crowd, found[i], (mote_vec2){3, (float)i}, NULL));
        if ((*health -= 30 * (float)i) <= 0)
            mote_crowd_remove(w->crowd, found[i]);
    }

    mote_agent_desc recruit = agent_at(spot.y, spot.x);
    recruit.mass = step % 7 == 3 ? MOTE_IMMOVABLE : 2;
    recruit.radius = step % 7 == 3 ? 1.5f : 0.15f;
    w->view->attributes[0][mote_crowd_index(w->crowd, world_add_desc(w, recruit))] = 100;
    world_run(w, STEP);
}

static void muster(world *w, int count) {
    mote_vec2 far = {(float)w->width, (float)w->height};
    world_scatter(w, count / 2, (mote_vec2){0, 0}, far, 0);
    world_scatter(w, count / 2, (mote_vec2){0, 0}, far, 1);
    for (int i = 0; i < count; i++) {
        w->view->attributes[0][i] = 100;
        w->view->attributes[1][i] = (float)w->view->agents[i];
    }
    world_order(w, w->view->agents, count / 4, order_to(far.x * 0.75f, far.y / 2));
}

static void check_rollback(int side, int count, int saved_at, int steps, int threads) {
    world first, second;
    open_battle(&first, side, count, 1, MOTE_SIMD_BEST);
    open_battle(&second, side, count, threads, count < 1000 ? MOTE_SIMD_SCALAR : MOTE_SIMD_BEST);
    muster(&first, count);
    for (int step = 0; step < saved_at; step++)
        play(&first, step);

    saved before = save(&first);
    uint64_t hash = mote_crowd_hash(first.crowd);
    for (int step = saved_at; step < steps; step++)
        play(&first, step);
    saved after = save(&first);
    require(mote_crowd_hash(first.crowd) != hash);

    for (world *w = &first; w; w = w == &first ? &second : NULL) {
        long allocations = w->recorder.allocations;
        restore(w, before);
        require(mote_crowd_hash(w->crowd) == hash);
        for (int step = saved_at; step < steps; step++)
            play(w, step);

        saved again = save(w);
        assert_int_equal(again.size, after.size);
        require(memcmp(again.bytes, after.bytes, after.size) == 0);
        assert_int_equal(w->recorder.allocations, allocations);
        free(again.bytes);
    }

    // Attributes stay with their agents through sorting and removals. Recruits have 0.
    for (int i = 0; i < first.view->count; i++)
        assert_near(first.view->attributes[1][i],
                    first.view->agents[i] <= (mote_agent)count ? (float)first.view->agents[i] : 0,
                    0);
    free(before.bytes);
    free(after.bytes);
    world_close(&first);
    world_close(&second);
}

TEST(slow_fifty_thousand_roll_back_exactly_on_other_threads) {
    check_rollback(200, 50000, 6, 14, 3);
}

TEST(a_small_crowd_rolls_back_exactly_from_any_step_without_simd) {
    for (int saved_at = 0; saved_at < 8; saved_at++)
        check_rollback(30, 300, saved_at, 30, 1);
}

static void check_refused(world *w, saved copy, const char *message) {
    mote_error error;
    uint64_t hash = mote_crowd_hash(w->crowd);
    require(!mote_crowd_restore(w->crowd, copy.bytes, copy.size, &error));
    assert_int_equal(error.status, MOTE_ERROR_INPUT);
    assert_contains(error.message, message);
    require(mote_crowd_hash(w->crowd) == hash);
}

TEST(a_damaged_or_foreign_snapshot_changes_nothing) {
    world w, wider, smaller;
    open_battle(&w, 30, 300, 1, MOTE_SIMD_BEST);
    open_battle(&wider, 31, 300, 1, MOTE_SIMD_BEST);
    open_battle(&smaller, 30, 100, 1, MOTE_SIMD_BEST);
    muster(&w, 300);
    play(&w, 0);
    saved copy = save(&w);
    play(&w, 1);

    check_refused(&wider, copy, "another crowd: the map's width");
    check_refused(&smaller, copy, "needs a capacity of 299");
    check_refused(&w, (saved){copy.bytes, copy.size - 1}, "cut off");
    copy.bytes[copy.size / 2]++;
    check_refused(&w, copy, "checksum");
    require(!mote_crowd_save(w.crowd, copy.bytes, 100, NULL));

    free(copy.bytes);
    world_close(&w);
    world_close(&wider);
    world_close(&smaller);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_fifty_thousand_roll_back_exactly_on_other_threads),
        cmocka_unit_test(a_small_crowd_rolls_back_exactly_from_any_step_without_simd),
        cmocka_unit_test(a_damaged_or_foreign_snapshot_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
