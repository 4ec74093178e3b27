// A world of effects: ids, pools, budgets, sleep and drawing.
#include "mote/world.h"
#include "support/scenes.h"

#include <stdlib.h>

#define LOOK "render: {exposure: 1}\ncamera: {position: [0, 0, 9], target: [0, 0, 0]}\n" ONE_SYSTEM
#define PUFF "    emit: [sphere: {count: 10, radius: 1, speed: 0.1, life: 0.5}]\n"
#define SPARKS LOOK PUFF "    draw: [sprites: {size: 0.2}]\n"
#define SMOKE LOOK PUFF "    draw: [sprites: {size: 0.2, shape: disc, blend: alpha}]\n"
#define TORCH \
    LOOK "    emit: [point: {rate: 60, speed: 1, life: 0.5}]\n    draw: [sprites: {size: 0.2}]\n"

#define MAX_QUADS 256

typedef struct vertex {
    mote_vec3 position;
    float uv[2];
    mote_vec4 color;
    uint8_t color8[4];
    int texture;
} vertex;

typedef struct game {
    host recorder;
    mote_world *world;
    mote_effect *effects[4];
    int effect_count;
    mote_camera camera;
    mote_quad_buffer buffer;
    vertex vertices[4 * MAX_QUADS];
    mote_vec3 object;
    bool object_is_gone;
} game;

static game g;
static mote_error error;

static bool locate(void *user, uint64_t object, mote_vec3 *position, mote_quat *rotation) {
    require(user == &g && object == 7);
    *position = g.object;
    *rotation = mote_quat_make(0, 1, 0, 0);
    return !g.object_is_gone;
}

static void look_at(float x) {
    g.camera.position = mote_vec3_make(x, 0, 10);
    g.camera.target = mote_vec3_make(x, 0, 0);
    require_ok(mote_world_set_view(g.world, &g.camera, 800, 600, &error), error);
}

static void open_game(int max_sims, int max_points) {
    g = (game){.camera = mote_camera_defaults(), .buffer = mote_quad_buffer_defaults()};
    host_open(&g.recorder, 1, MOTE_SIMD_BEST);
    mote_world_desc desc = mote_world_defaults();
    desc.max_sims = max_sims;
    desc.max_points = max_points;
    desc.locate = locate;
    desc.user = &g;
    require_ok(g.world = mote_world_create(g.recorder.context, &desc, &error), error);
    look_at(0);

    g.buffer.vertices = g.vertices;
    g.buffer.capacity = MAX_QUADS;
    g.buffer.stride = sizeof(vertex);
    g.buffer.position = offsetof(vertex, position);
    g.buffer.uv = offsetof(vertex, uv);
    g.buffer.color = offsetof(vertex, color);
    g.buffer.color8 = offsetof(vertex, color8);
    g.buffer.texture = offsetof(vertex, texture);
}

static void close_game(void) {
    mote_world_destroy(g.world);
    for (int i = 0; i < g.effect_count; i++)
        mote_effect_destroy(g.effects[i]);
    host_close(&g.recorder);
}

static const mote_effect *load(const char *text) {
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = text;
    mote_effect *effect = mote_effect_load(
        g.recorder.context, PROJECT_ROOT "/tests/faults/scenes/a.yaml", &desc, &error);
    require_ok(effect, error);
    return g.effects[g.effect_count++] = effect;
}

static mote_sim_id play_at(const mote_effect *effect, float x, float z, int priority) {
    mote_play_desc desc = mote_play_defaults();
    desc.position = mote_vec3_make(x, 0, z);
    desc.priority = priority;
    return mote_world_play(g.world, effect, &desc, &error);
}

static void run_frames(int count) {
    for (int i = 0; i < count; i++)
        require_ok(mote_world_advance(g.world, 1.0 / 60, &error), error);
}

static const mote_world_frame *draw(void) {
    const mote_world_frame *frame = mote_world_draw(g.world, &g.buffer, &error);
    require_ok(frame, error);
    return frame;
}

static const mote_points *points_of(mote_sim_id id) {
    require(mote_world_sim(g.world, id));
    return mote_sim_points(mote_world_sim(g.world, id), NULL);
}

static const mote_world_info *info(void) {
    return mote_world_describe(g.world);
}

TEST(each_play_has_its_own_seed_and_its_id_goes_stale) {
    open_game(8, 0);
    const mote_effect *sparks = load(SPARKS);
    mote_sim_id first = play_at(sparks, 0, 0, 5);
    mote_sim_id second = play_at(sparks, 0, 0, 5);
    require(points_of(first)->x[0] != points_of(second)->x[0]);
    run_frames(35);
    assert_int_equal(info()->sims, 0);

    mote_sim_id later = play_at(sparks, 0, 0, 5);
    const mote_sim_id stale[] = {first, second, MOTE_NO_SIM, UINT64_MAX};
    for (int i = 0; i < COUNT_OF(stale); i++) {
        assert_null(mote_world_sim(g.world, stale[i]));
        mote_world_stop(g.world, stale[i]);
        mote_world_kill(g.world, stale[i]);
    }
    assert_int_equal(points_of(later)->count, 10);
    mote_world_kill(g.world, later);
    require(info()->sims == 0 && info()->points == 0);
    close_game();
}

TEST(a_pooled_sim_forgets_its_last_parameters) {
    open_game(1, 0);
    const mote_effect *sparks = load(SPARKS);
    mote_sim_id id = play_at(sparks, 0, 0, 5);
    require_ok(mote_sim_set(mote_world_sim(g.world, id), "s.sphere.radius", &(float){0}, 1, &error),
               error);
    assert_near(points_of(id)->x[3], 0, 0);
    mote_world_kill(g.world, id);
    require(points_of(play_at(sparks, 0, 0, 5))->x[3] != 0);
    close_game();
}

TEST(a_warm_world_allocates_nothing) {
    open_game(64, 0);
    const mote_effect *effects[] = {load(SPARKS), load(SMOKE),
                                    load(LOOK PUFF "    draw: [meshes: {size: 0.1}]\n")};
    long allocations = 0;
    for (int frame = 0; frame < 150; frame++) {
        allocations = frame == 75 ? g.recorder.allocations : allocations;
        require_ok(play_at(effects[frame % 3], 0, 0, 5), error);
        run_frames(1);
        draw();
    }
    assert_int_equal(g.recorder.allocations, allocations);
    close_game();
}

TEST(an_attached_sim_follows_and_stops_softly_when_its_object_goes) {
    open_game(8, 0);
    mote_play_desc desc = mote_play_defaults();
    desc.object = 7;
    desc.position.x = 1;
    mote_sim_id id = mote_world_play(
        g.world, load(LOOK "    emit: [point: {rate: 60, speed: 0, life: 0.5}]\n"), &desc, &error);
    g.object.x = 4;
    run_frames(60);
    assert_near(points_of(id)->x[0], 3, 1e-5);

    g.object_is_gone = true;
    run_frames(15);
    assert_between(points_of(id)->count, 13, 17);
    run_frames(20);
    assert_null(mote_world_sim(g.world, id));
    close_game();
}

TEST(a_full_world_ends_the_oldest_of_the_lowest_priority) {
    open_game(3, 0);
    const mote_effect *sparks = load(SPARKS);
    mote_sim_id ids[] = {play_at(sparks, 0, 0, 8), play_at(sparks, 0, 0, 3),
                         play_at(sparks, 0, 0, 3)};
    require(play_at(sparks, 0, 0, 2) == MOTE_NO_SIM && error.status == MOTE_ERROR_LIMIT);
    require(play_at(sparks, 0, 0, 3));
    require(mote_world_sim(g.world, ids[0]) && !mote_world_sim(g.world, ids[1]) &&
            mote_world_sim(g.world, ids[2]));
    require(info()->refused == 1 && info()->evicted == 1 && info()->sims == 3);
    close_game();
}

TEST(the_budget_of_points_goes_to_the_higher_priority) {
    open_game(8, 25);
    const mote_effect *torch = load(TORCH);
    mote_sim_id low = play_at(torch, 0, 0, 1);
    run_frames(60);
    assert_between(points_of(low)->count, 20, 26);

    mote_sim_id high = play_at(torch, 0, 0, 9);
    run_frames(180);
    assert_between(points_of(high)->count, 20, 26);
    assert_between(points_of(low)->count, 0, 6);

    const mote_effect *sparks = load(SPARKS);
    for (int i = 0; i < 5; i++)
        play_at(sparks, 0, 0, 9);
    assert_between((double)info()->refused, 4, 5);
    close_game();
}

TEST(a_distant_sim_has_fewer_births) {
    open_game(8, 0);
    mote_play_desc desc = mote_play_defaults();
    desc.detail_distance = 10;
    desc.position.z = -40;
    mote_sim_id burst = mote_world_play(g.world, load(SPARKS), &desc, &error);
    mote_sim_id flow = mote_world_play(g.world, load(TORCH), &desc, &error);
    assert_int_equal(points_of(burst)->count, 2);
    run_frames(60);
    assert_int_equal(points_of(flow)->births, 12);
    close_game();
}

TEST(only_an_endless_sim_sleeps_and_only_while_none_of_it_is_in_view) {
    open_game(8, 0);
    mote_sim_id hidden = play_at(load(TORCH), 100, 0, 5);
    mote_sim_id finite =
        play_at(load(LOOK "    emit: [point: {count: 5, speed: 0, life: 4}]\n"), 100, 0, 5);
    mote_sim_id jet = play_at(
        load(LOOK
             "    emit: [point: {rate: 9, speed: 8, spread: 0, direction: [-1, 0, 0], life: 6}]\n"),
        40, 0, 5);
    run_frames(300);
    assert_int_equal(info()->sleeping, 1);
    assert_null(mote_world_sim(g.world, finite));
    assert_near(mote_sim_time(mote_world_sim(g.world, jet)), 5, 0.02);
    double time = mote_sim_time(mote_world_sim(g.world, hidden));
    assert_between(time, 2, 3);

    look_at(100);
    run_frames(6);
    assert_near(mote_sim_time(mote_world_sim(g.world, hidden)), time + 0.1, 0.02);
    close_game();
}

static float depth_of(int quad) {
    return 10 - g.vertices[4 * quad].position.z;
}

TEST(quads_are_culled_and_sorted_across_effects) {
    open_game(16, 0);
    const mote_effect *effects[] = {load(SMOKE), load(SPARKS)};
    for (int i = 0; i < 6; i++)
        play_at(effects[i % 2], 0, (float)(i % 3), 5);
    play_at(effects[0], 30, 0, 5);
    play_at(effects[0], 0, 20, 5);
    const mote_world_frame *frame = draw();
    assert_int_equal(frame->quad_count, 60);
    for (int i = 1; i < frame->quad_count; i++)
        require(depth_of(i) <= depth_of(i - 1) + 1e-5f);

    require(frame->batch_count > 8);
    int next = 0;
    for (const mote_batch *batch = frame->batches; batch < frame->batches + frame->batch_count;
         batch++) {
        assert_int_equal(batch->first, next);
        for (; next < batch->first + batch->count; next++) {
            const vertex *corner = &g.vertices[4 * next + 3];
            assert_int_equal(corner->texture, batch->texture);
            assert_int_equal(corner->color8[3] > 0,
                             mote_world_texture(g.world, batch->texture)->width == 128);
        }
    }
    assert_int_equal(next, 60);

    float nearest = depth_of(59);
    g.buffer.capacity = 25;
    require(draw()->dropped == 35 && depth_of(24) == nearest);
    g.buffer.max_batches = 4;
    assert_between(draw()->batch_count, 2, 4);
    close_game();
}

TEST(light_is_grouped_by_texture) {
    open_game(4, 0);
    const mote_effect *effects[] = {
        load(SPARKS), load(LOOK PUFF "    draw: [sprites: {size: 0.2, shape: star}]\n")};
    for (int i = 0; i < 4; i++)
        play_at(effects[i % 2], 0, (float)i, 5);
    const mote_world_frame *frame = draw();
    assert_int_equal(frame->batch_count, 2);
    assert_int_equal(2 * frame->batches[1].count, frame->quad_count);
    close_game();
}

TEST(batches_that_multiply_come_first) {
    open_game(3, 0);
    play_at(load(SMOKE), 0, -1, 5);
    play_at(load(LOOK PUFF "    draw: [sprites: {size: 0.2, blend: multiply}]\n"), 0, 1, 5);
    play_at(load(SMOKE), 0, 2, 5);
    const mote_world_frame *frame = draw();
    assert_int_equal(frame->batch_count, 2);
    assert_int_equal(frame->multiplying_batch_count, 1);
    assert_int_equal(3 * frame->batches[0].count, frame->quad_count);
    assert_int_equal(mote_world_texture(g.world, frame->batches[0].texture)->width, 64);
    close_game();
}

TEST(quads_are_the_cards_of_a_drawing_at_the_sims_scale) {
    open_game(1, 0);
    mote_play_desc desc = mote_play_defaults();
    desc.scale = 2;
    mote_sim *sim = mote_world_sim(g.world, mote_world_play(g.world, load(SMOKE), &desc, &error));
    mote_drawing *drawing = mote_drawing_create(sim, NULL, &error);
    const mote_geometry *expected = mote_drawing_update(drawing, sim, &g.camera, 600, &error);
    require(expected && draw()->quad_count == expected->card_count);
    for (int i = 0; i < 4 * expected->card_count; i++) {
        const mote_card_end *end = &expected->cards[i / 4].ends[i / 2 % 2];
        mote_vec3 corner = mote_vec3_add_scaled(end->middle, end->side, i % 2 ? 1.0f : -1.0f);
        assert_near(mote_vec3_distance(g.vertices[i].position, corner), 0, 0);
        assert_near(g.vertices[i].uv[0], i / 2 % 2, 0.03);
        assert_near(g.vertices[i].uv[1], i % 2, 0.03);
        assert_near(g.vertices[i].color.w, end->color.w, 0);
        assert_near(mote_vec3_length(end->side), 0.2, 0.01);
    }
    mote_drawing_destroy(drawing);
    close_game();
}

TEST(meshes_are_one_solid_and_each_cloth_is_its_own) {
    open_game(8, 0);
    const mote_effect *shards = load(LOOK PUFF "    draw: [meshes: {size: 0.1}]\n");
    const mote_effect *flag = load(LOOK "    emit: [cloth]\n    draw: [surface]\n");
    for (int i = 0; i < 3; i++)
        play_at(shards, (float)(i * i * i * i * i), 0, 5);
    require(draw()->solid_count == 1 && draw()->solids[0].instance_count == 20);

    mote_world_release(g.world, shards);
    play_at(flag, 0, 0, 5);
    play_at(flag, 2, 0, 5);
    const mote_world_frame *frame = draw();
    assert_int_equal(frame->solid_count, 2);
    assert_near(frame->solids[1].vertices[0].position.x - frame->solids[0].vertices[0].position.x,
                2, 1e-5);
    close_game();
}

TEST(a_solids_texture_is_one_of_the_worlds) {
    open_game(8, 0);
    play_at(load(LOOK PUFF "    draw: [meshes: {size: 0.1}, sprites: {size: 0.1, shape: star}]\n"),
            0, 0, 5);
    play_at(load(LOOK PUFF "    draw: [meshes: {size: 0.1, texture: {name: rock}}]\n"), 0, 0, 5);
    const mote_world_frame *frame = draw();
    assert_int_equal(frame->solid_count, 2);
    int plain = frame->skins[0].uvs != NULL;
    assert_null(frame->skins[plain].uvs);
    assert_string_equal(mote_world_texture_name(g.world, frame->skins[!plain].texture), "rock");
    close_game();
}

TEST(effects_share_a_texture_and_can_name_the_hosts) {
    open_game(8, 0);
    play_at(load(LOOK PUFF "    draw: [sprites: {size: 0.1, texture: hills.png}]\n"), 0, 0, 5);
    play_at(load(LOOK PUFF "    draw: [sprites: {size: 0.2, texture: hills.png}]\n"), 0, 0, 5);
    assert_int_equal(draw()->batch_count, 1);
    int shared = draw()->batches[0].texture;
    assert_null(mote_world_texture_name(g.world, shared));
    mote_world_release(g.world, g.effects[0]);
    require(mote_world_texture(g.world, shared));
    mote_world_release(g.world, g.effects[1]);
    assert_null(mote_world_texture(g.world, shared));

    play_at(load(LOOK PUFF "    draw: [sprites: {size: 0.2, texture: {name: fx/ash, aspect: 2}, "
                           "frames: [4, 2]}]\n"),
            0, 0, 5);
    int named = draw()->batches[0].texture;
    assert_string_equal(mote_world_texture_name(g.world, named), "fx/ash");
    assert_int_equal(mote_world_texture(g.world, named)->frames, 8);
    assert_near((g.vertices[2].position.x - g.vertices[0].position.x) /
                    (g.vertices[1].position.y - g.vertices[0].position.y),
                2, 0.01);
    close_game();
}

TEST(bad_arguments_are_named_and_end_nothing) {
    open_game(1, 0);
    const mote_effect *sparks = load(SPARKS);
    mote_sim_id id = play_at(sparks, 0, 0, 5);
    require(!play_at(sparks, NAN, 0, 5) && !play_at(sparks, 0, 0, 10) && !play_at(NULL, 0, 0, 5));
    require(mote_world_sim(g.world, id) && !mote_world_advance(g.world, -1, &error));

    g.buffer.blur = 4;
    assert_null(mote_world_draw(g.world, &g.buffer, &error));
    assert_contains(error.message, "`position` and `blur` overlap");
    g.buffer.blur = sizeof(vertex) - 2;
    assert_null(mote_world_draw(g.world, &g.buffer, &error));
    assert_contains(error.message, "stride");
    close_game();
}

// Whichever allocation fails, the call says so, can be made again, and leaks nothing.
TEST(running_out_of_memory_is_survived) {
    for (long refused = 1, reached = 1; reached; refused++) {
        open_game(8, 0);
        const mote_effect *smoke = load(SMOKE);
        g.recorder.refuse_at = g.recorder.allocations + refused;
        if (!play_at(smoke, 0, 0, 5) || !mote_world_draw(g.world, &g.buffer, &error))
            assert_int_equal(error.status, MOTE_ERROR_MEMORY);
        reached = g.recorder.allocations >= g.recorder.refuse_at;
        g.recorder.refuse_at = 0;
        require(play_at(smoke, 0, 0, 5) && draw()->quad_count >= 10);
        close_game();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_play_has_its_own_seed_and_its_id_goes_stale),
        cmocka_unit_test(a_pooled_sim_forgets_its_last_parameters),
        cmocka_unit_test(a_warm_world_allocates_nothing),
        cmocka_unit_test(an_attached_sim_follows_and_stops_softly_when_its_object_goes),
        cmocka_unit_test(a_full_world_ends_the_oldest_of_the_lowest_priority),
        cmocka_unit_test(the_budget_of_points_goes_to_the_higher_priority),
        cmocka_unit_test(a_distant_sim_has_fewer_births),
        cmocka_unit_test(only_an_endless_sim_sleeps_and_only_while_none_of_it_is_in_view),
        cmocka_unit_test(quads_are_culled_and_sorted_across_effects),
        cmocka_unit_test(light_is_grouped_by_texture),
        cmocka_unit_test(batches_that_multiply_come_first),
        cmocka_unit_test(quads_are_the_cards_of_a_drawing_at_the_sims_scale),
        cmocka_unit_test(meshes_are_one_solid_and_each_cloth_is_its_own),
        cmocka_unit_test(a_solids_texture_is_one_of_the_worlds),
        cmocka_unit_test(effects_share_a_texture_and_can_name_the_hosts),
        cmocka_unit_test(bad_arguments_are_named_and_end_nothing),
        cmocka_unit_test(running_out_of_memory_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
