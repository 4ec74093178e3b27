// A world's state, and the functions that the files of world/ share.
#pragma once

#include "mote/world.h"
#include "render/drawing.h"
#include "render/sort.h"
#include "sim/sim.h"

// What the sims of one effect add to one of its solids in a frame.
typedef struct solid_copies {
    float radius; // of the mesh, about its origin
    LIST(mote_instance) instances;
    LIST(mote_vertex) vertices; // if it deforms: a set for each instance
} solid_copies;

// All that the world keeps for one effect.
typedef struct effect_pool {
    arena memory; // holds the pool itself
    const mote_effect *effect;
    struct effect_pool *next;
    LIST(mote_sim *) idle; // with room for all its sims
    int sim_count;
    int first_points; // that a sim starts with
    bool is_endless;
    bool has_warned; // so its sims need not say the same again
    int listed;      // while the sims that are awake are being listed: where its next one goes

    // From its first frame on.
    mote_drawing *drawing;
    int *textures; // the world's index of the soft spot, and then of each of the drawing's
    int texture_count;
    solid_copies *solids;
    bool is_aimed; // in this frame
} effect_pool;

// A slot for one playing of an effect.
typedef struct playing {
    mote_sim *sim; // NULL while the slot is free
    effect_pool *pool;
    uint32_t generation;
    uint64_t object;
    sim_pose offset; // from the object
    int priority;
    int points; // that it counts against the budget
    float detail_distance;
    float detail; // as the world last set it
    bool may_sleep;
    bool is_asleep;

    // All that it shows lies within `reach` of where it was last awake.
    mote_vec3 centre;
    float reach;
    float margin; // the largest radius of its cards and meshes that were out of view
    double unseen_seconds;
} playing;

// The sides of the view. A point's distances outside them are linear in its view coordinates.
typedef struct frustum {
    view eye;
    float slope[2];  // of the half width and half height, for each metre of depth
    float extent[2]; // and those at a depth of 0
    float tilt[2];   // what a distance from a side becomes across the view
} frustum;

enum {
    BLENDS_LIGHT = 1,
    BLENDS_MATTER = 2
};

typedef struct world_texture {
    mote_texture image;
    const char *name;
    int users;  // pools
    int blends; // of its cards, while they are being grouped
} world_texture;

// The cards of all sims in a frame. All but `order` are indexed by slot.
typedef struct card_store {
    card_slots slots;
    uint32_t *materials; // the world's texture, with ADDITIVE if the card hides nothing
    uint32_t *owners;    // its sim's place in the order of playing
    sort_entry *order;   // of those in view; followed by as many spare entries
    int capacity;
    int used;
    int visible;
    bool has_alpha;
} card_store;

#define ADDITIVE 0x80000000u

struct mote_world {
    arena memory; // holds the world itself
    mote_context *context;
    mote_world_desc desc;
    mote_world_info info;
    effect_pool *pools;
    uint32_t plays;
    int points[MOTE_MAX_PRIORITY + 1];

    // `order` lists every slot: those that play, from the oldest on, and then the free ones.
    playing *slots;
    playing **order;
    mote_sim **awake;

    bool has_view;
    mote_camera camera;
    int height;
    frustum sides;

    LIST(world_texture *) textures;
    card_store cards;
    LIST(mote_batch) batches;
    int multiplying_batches;
    LIST(mote_solid) solids;
    LIST(mote_skin) skins;
    mote_world_frame frame;
};

// world/pool.c

// Finds the effect's pool, or adds one. NULL after reporting.
effect_pool *mote_find_pool(mote_world *world, const mote_effect *effect, mote_error *error);
bool mote_add_idle_sim(const mote_world *world, effect_pool *pool, mote_error *error);

// world/play.c

// Returns a slot's sim to its pool, and leaves `order` for mote_close_gaps to mend.
void mote_end_playing(mote_world *world, playing *ended);
void mote_close_gaps(mote_world *world);

// Where its object now puts it. False if the object is gone.
bool mote_locate(const mote_world *world, uint64_t object, sim_pose offset, sim_pose *pose);

// The share of births that the budget and the distance leave to a sim at `position`.
float mote_allowed_detail(const mote_world *world, int priority, float detail_distance,
                          mote_vec3 position);

// world/draw.c

bool mote_prepare_drawing(mote_world *world, effect_pool *pool, mote_error *error);
void mote_destroy_drawing(mote_world *world, effect_pool *pool);

// world/quads.c

// Sorts the visible cards, and fills the buffer and the batches. False if memory runs out.
bool mote_write_quads(mote_world *world, const mote_quad_buffer *buffer);
bool mote_read_quad_buffer(mote_quad_buffer *ours, const mote_quad_buffer *theirs,
                           mote_error *error);

// Whether a sphere may be in view.
static inline bool is_in_view(const frustum *sides, mote_vec3 centre, float radius) {
    mote_vec3 at = view_point(&sides->eye, centre);
    return at.z >= -radius &&
           fabsf(at.x) <= sides->slope[0] * at.z + sides->extent[0] + sides->tilt[0] * radius &&
           fabsf(at.y) <= sides->slope[1] * at.z + sides->extent[1] + sides->tilt[1] * radius;
}
