// The exported initialisers: their values, and descriptors from earlier and later releases.
#include "support/check.h"

#include "base/error.h"
#include "mote/constraints.h"
#include "mote/crowd.h"
#include "mote/drawing.h"
#include "mote/export.h"
#include "mote/nbody.h"
#include "mote/neighbours.h"
#include "mote/noise.h"
#include "mote/render.h"
#include "mote/scene.h"

#define GUARD 0xa5
#define BUFFER_SIZE 256

static void check_written(const unsigned char *bytes, size_t size, const void *wanted) {
    size_t known = *(const size_t *)wanted;
    assert_memory_equal(bytes, &size, sizeof size);
    for (size_t i = sizeof size; i < BUFFER_SIZE; i++)
        assert_int_equal(bytes[i], i >= size   ? GUARD
                                   : i < known ? ((const uint8_t *)wanted)[i]
                                               : 0);
}

// Tries every size, from the size field alone to well beyond the struct.
#define CHECK_INIT(type, ...)                                                  \
    for (size_t size = sizeof size; size < BUFFER_SIZE; size += sizeof size) { \
        static const type wanted = {__VA_ARGS__};                              \
        union {                                                                \
            type desc;                                                         \
            unsigned char bytes[BUFFER_SIZE];                                  \
        } room;                                                                \
        memset(&room, GUARD, sizeof room);                                     \
        type##_init((type *)&room, size);                                      \
        check_written(room.bytes, size, &wanted);                              \
    }

// The values are those that release 0.1.0 compiled into programs, but for the changelog's.
TEST(an_initialiser_writes_exactly_the_size_that_it_is_given) {
    CHECK_INIT(mote_context_desc, .size = sizeof wanted);
    CHECK_INIT(mote_scene_desc, .size = sizeof wanted);
    CHECK_INIT(mote_constraints_desc, .size = sizeof wanted);
    CHECK_INIT(mote_constraints_move, .size = sizeof wanted, .seconds = 1.0f / 60, .rate = 3000,
               .self_collision = true);
    CHECK_INIT(mote_sim_desc, .size = sizeof wanted, .seed = MOTE_SCENE_SEED,
               .rotation = {0, 0, 0, 1}, .max_catch_up_seconds = 0.25, .scale = 1);
    CHECK_INIT(mote_camera, sizeof wanted, {0, 0, 10}, {0, 0, 0}, {0, 1, 0},
               MOTE_PROJECTION_PERSPECTIVE, 35, 10, 0, 0);
    CHECK_INIT(mote_drawing_desc, .size = sizeof wanted, 16.0f / 9, 5);
    CHECK_INIT(mote_renderer_desc, .size = sizeof wanted, 1280, 720, 5);
    CHECK_INIT(mote_export_desc, .size = sizeof wanted, NULL, MOTE_TOOL_NONE, 60);
    CHECK_INIT(mote_crowd_desc, sizeof wanted, {128, 128, NULL}, 1, 65536, 4, 0.2f, NULL, 0, 2.5f,
               0, 0, false, false, 32768, 4, 0, 0, 0);
    CHECK_INIT(mote_order, .size = sizeof wanted, .kind = MOTE_ORDER_GO);
    CHECK_INIT(mote_crowd_query, sizeof wanted, {0, 0}, INFINITY, MOTE_ALL_TEAMS, 0, false);
    CHECK_INIT(mote_goal, sizeof wanted, {0, 0}, {0, 0}, 1, MOTE_ALL_GROUPS, false);
    CHECK_INIT(mote_agent_desc, sizeof wanted, {0, 0}, {0, 0}, MOTE_GROUP_SPEED, 1, 0, 0, 0);
    CHECK_INIT(mote_nbody_desc, sizeof wanted, MOTE_NBODY_TREE, 1, 0.01f, 0.7f, 0, 0, {NULL}, NULL,
               {NULL}, {NULL});
    CHECK_INIT(mote_boids_desc, sizeof wanted, 1, 270, 4, 0.5f, 3, 2, 30);
    CHECK_INIT(mote_fluid_desc, sizeof wanted, 0.05f, 30, 0, 0, {-1e30f, -1e30f, -1e30f},
               {1e30f, 1e30f, 1e30f});
    CHECK_INIT(mote_grains_desc, sizeof wanted, 0.025f, 0.5f, 5);
    CHECK_INIT(mote_noise_desc, sizeof wanted, MOTE_NOISE_PERLIN, 1, 0, 1, 1, 2, 0.5f, 0,
               {0, 0, 0, 0}, false, false, false);
}

TEST(an_initialiser_with_no_room_writes_nothing) {
    mote_goal goal = {.size = 7};
    mote_goal_init(&goal, sizeof goal.size - 1);
    mote_goal_init(NULL, sizeof goal);
    require(goal.size == 7 && goal.radius == 0);
}

TEST(a_shorter_descriptor_leaves_the_later_defaults) {
    mote_renderer_desc theirs, ours = mote_renderer_defaults();
    memset(&theirs, GUARD, sizeof theirs);
    mote_renderer_desc_init(&theirs, offsetof(mote_renderer_desc, seconds));
    theirs.height = 99;

    require(mote_read_desc(&ours, &theirs, NULL));
    require(ours.size == sizeof ours && ours.height == 99 && ours.seconds == 5 && !ours.system);
}

TEST(longer_goals_and_agents_work_in_a_crowd) {
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    mote_crowd *crowd = mote_crowd_create(recorder.context, NULL, NULL);

    struct {
        mote_goal goal;
        size_t later;
    } goals[2];
    struct {
        mote_agent_desc desc;
        size_t later;
    } agent;
    for (int i = 0; i < 2; i++) {
        mote_goal_init(&goals[i].goal, sizeof goals[i]);
        goals[i].goal.position = mote_vec2_make(10 + 20 * (float)i, 10);
    }
    require(mote_crowd_set_goals(crowd, &goals->goal, 2, NULL));

    mote_agent_desc_init(&agent.desc, sizeof agent);
    agent.desc.position = goals[1].goal.position;
    mote_agent handle = mote_crowd_add(crowd, &agent.desc, NULL);
    require(handle && mote_crowd_step(crowd, 0.01f, NULL));

    const mote_crowd_view *view = mote_crowd_look(crowd);
    require(view->arrival_count == 1 && view->arrivals[0].goal == 1);
    require(view->arrival_stride == sizeof *view->arrivals);
    require(mote_crowd_get(crowd, handle, &agent.desc));
    require(agent.desc.size == sizeof agent && agent.desc.speed == 4 && agent.later == 0);

    mote_crowd_destroy(crowd);
    host_close(&recorder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_initialiser_writes_exactly_the_size_that_it_is_given),
        cmocka_unit_test(an_initialiser_with_no_room_writes_nothing),
        cmocka_unit_test(a_shorter_descriptor_leaves_the_later_defaults),
        cmocka_unit_test(longer_goals_and_agents_work_in_a_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
