// Races a world against sims and a drawing that are managed by hand, in the battle of battle.h.
#include "battle.h"
#include "mote/world.h"
#include "support/engine.h"
#include "support/race.h"

#include <stdlib.h>

#define WARM_FRAMES 180

// The goal is half the time of mote 0.1.0, which had no world. On a Xeon, by_hand.c takes 0.79 of
// the time that it took with that version.
#define MAX_RATIO 0.63

typedef struct battle {
    engine loaded;
    by_hand *manual;
    mote_world *world;
    quad_vertex *vertices;
    int hits;
    int quads[2]; // by hand, and of the world
} battle;

static void play_by_hand(void *state) {
    battle *all = state;
    all->quads[0] = by_hand_frame(all->manual, all->vertices);
}

static void play_in_world(void *state) {
    battle *all = state;
    mote_error error;
    for (int i = 0; i < HITS_PER_FRAME; i++) {
        mote_play_desc hit = mote_play_defaults();
        hit.position = hit_position(all->hits);
        hit.seed = all->hits++;
        race_require(mote_world_play(all->world, all->loaded.effect, &hit, &error), &error);
    }
    race_require(mote_world_advance(all->world, FRAME_SECONDS, &error), &error);

    mote_quad_buffer buffer = mote_quad_buffer_defaults();
    buffer.vertices = all->vertices;
    buffer.capacity = MAX_QUADS;
    buffer.stride = sizeof(quad_vertex);
    buffer.position = offsetof(quad_vertex, position);
    buffer.uv = offsetof(quad_vertex, uv);
    buffer.color = offsetof(quad_vertex, color);
    buffer.frame = offsetof(quad_vertex, frame);
    const mote_world_frame *frame = mote_world_draw(all->world, &buffer, &error);
    race_require(frame, &error);
    all->quads[1] = frame->quad_count;
}

static void create_world(battle *all) {
    mote_error error;
    mote_camera camera = battle_camera();
    mote_world_desc desc = mote_world_defaults();
    desc.interpolate = false;
    all->world = mote_world_create(all->loaded.context, &desc, &error);
    race_require(all->world &&
                     mote_world_reserve(all->world, all->loaded.effect, MAX_HITS, &error) &&
                     mote_world_set_view(all->world, &camera, VIEW_WIDTH, VIEW_HEIGHT, &error),
                 &error);
}

bool race_battle(void) {
    static battle all;
    engine_open(&all.loaded, (engine_options){.path = PROJECT_ROOT "/bench/effects/hit.yaml"});
    all.vertices = race_allocate(4 * sizeof(quad_vertex) * MAX_QUADS);
    all.manual = by_hand_create(all.loaded.effect);
    create_world(&all);
    for (int i = 0; i < WARM_FRAMES; i++) {
        play_by_hand(&all);
        play_in_world(&all);
    }
    race_demand(all.quads[0] == all.quads[1], "the two sides differ in their number of quads");

    contender runners[] = {{"by hand", play_by_hand, &all, 0}, {"a world", play_in_world, &all, 0}};
    race("A frame of 600 hits a second, stepped and turned into sorted quads", runners, 2, 40);
    race_figure("quads", all.quads[1], "");
    bool met =
        race_at_most("a world / by hand", runners[1].seconds / runners[0].seconds, MAX_RATIO);

    size_t before = all.loaded.bytes;
    for (int i = 0; i < WARM_FRAMES; i++)
        play_in_world(&all);
    met &= race_at_most("bytes that a warm world gains", (double)(all.loaded.bytes - before), 0);

    mote_world_destroy(all.world);
    by_hand_destroy(all.manual);
    engine_close(&all.loaded);
    free(all.vertices);
    return met;
}
