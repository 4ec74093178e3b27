// A world plays a game's effects: it starts them from pools, steps them together, keeps them within
// a budget, and draws them all in one call. docs/world.md is the guide.
//
//     mote_world *world = mote_world_create(context, NULL, &error);
//
//     mote_play_desc hit = mote_play_defaults();
//     hit.position = where;
//     mote_world_play(world, sparks, &hit, &error);
//
//     mote_world_set_view(world, &camera, width, height, &error);
//     mote_world_advance(world, frame_seconds, &error);
//     const mote_world_frame *frame = mote_world_draw(world, &quads, &error);
#ifndef MOTE_WORLD_H
#define MOTE_WORLD_H

#include "mote/drawing.h"

typedef struct mote_world mote_world;

// One playing of an effect. Once that is over the id is stale, and safe to pass to any call.
typedef uint64_t mote_sim_id;

#define MOTE_NO_SIM 0
#define MOTE_MAX_PRIORITY 9

typedef struct mote_world_desc {
    size_t size;
    int max_sims;   // that play at once; 4,096 by default
    int max_points; // a sim spawns only while those of its priority and above hold fewer; 0 for any
    uint32_t seed;  // from which each sim gets a seed of its own
    bool interpolate;          // as in mote_sim_desc, but true by default
    mote_colliders *colliders; // likewise; or NULL

    // Gives the pose of one of your objects, for the sims that are attached to it. Return false if
    // the object is gone, and they stop softly. It must not call the world.
    bool (*locate)(void *user, uint64_t object, mote_vec3 *position, mote_quat *rotation);
    void *user;
} mote_world_desc;

MOTE_API void mote_world_desc_init(mote_world_desc *desc, size_t size);

static inline mote_world_desc mote_world_defaults(void) {
    mote_world_desc desc;
    mote_world_desc_init(&desc, sizeof desc);
    return desc;
}

// A NULL `desc` gives the defaults. Destroy the world before the effects that it has played.
MOTE_API mote_world *mote_world_create(mote_context *context, const mote_world_desc *desc,
                                       mote_error *error);
MOTE_API void mote_world_destroy(mote_world *world);

// For a loading screen: does now what playing and drawing `count` sims of an effect would do later.
MOTE_API bool mote_world_reserve(mote_world *world, const mote_effect *effect, int count,
                                 mote_error *error);

// Ends an effect's sims and frees its pool, after which the effect may be destroyed.
MOTE_API void mote_world_release(mote_world *world, const mote_effect *effect);

// Playing

#define MOTE_NEW_SEED (-2)

typedef struct mote_play_desc {
    size_t size;
    mote_vec3 position; // relative to `object`, if there is one
    mote_quat rotation;
    float scale; // as in mote_sim_desc
    bool mirrored;
    int64_t seed;    // as in mote_sim_desc, or by default MOTE_NEW_SEED
    uint64_t object; // if not 0, the sim follows this object of yours: see `locate`
    int priority;    // from 0 to MOTE_MAX_PRIORITY, which matters most; 5 by default

    // If above 0: at n times this many metres from the camera, the sim has 1/n of its births.
    float detail_distance;

    // An effect that emits for ever pauses while it is out of view, unless this is set.
    bool never_sleeps;
} mote_play_desc;

MOTE_API void mote_play_desc_init(mote_play_desc *desc, size_t size);

static inline mote_play_desc mote_play_defaults(void) {
    mote_play_desc desc;
    mote_play_desc_init(&desc, sizeof desc);
    return desc;
}

// Starts an effect, which the world takes back when it is over. If `max_sims` are playing, this
// ends the oldest of the lowest priority, unless that is above its own. Returns MOTE_NO_SIM on
// failure, with MOTE_ERROR_LIMIT if the budget had no room. A NULL `desc` gives the defaults.
MOTE_API mote_sim_id mote_world_play(mote_world *world, const mote_effect *effect,
                                     const mote_play_desc *desc, mote_error *error);

// The sim behind an id, or NULL if the id is stale. Use it to set parameters, move it or read its
// events, but do not advance or destroy it. It is valid until you next play, stop or advance.
MOTE_API mote_sim *mote_world_sim(const mote_world *world, mote_sim_id id);

// mote_world_stop ends the emission, and lets the particles live out their lives. mote_world_kill
// removes them at once.
MOTE_API void mote_world_stop(mote_world *world, mote_sim_id id);
MOTE_API void mote_world_kill(mote_world *world, mote_sim_id id);

// Frames

// Sets the camera, and its viewport in pixels, for sleep, detail and drawing.
MOTE_API bool mote_world_set_view(mote_world *world, const mote_camera *camera, int width,
                                  int height, mote_error *error);

// As mote_sims_advance, for the sims that are awake. One that fails for good is ended.
MOTE_API bool mote_world_advance(mote_world *world, double seconds, mote_error *error);

// The world owns this struct, and later releases may append fields.
typedef struct mote_world_info {
    int sims;         // that are playing
    int sleeping;     // of those
    int points;       // in those that are awake
    uint64_t refused; // plays for which the budget had no room, so far
    uint64_t evicted; // sims that were ended to make room
} mote_world_info;

MOTE_API const mote_world_info *mote_world_describe(const mote_world *world);

// Drawing

#define MOTE_NO_ATTRIBUTE (-1)

// Your vertex buffer, and its layout. Each card becomes four vertices, whose triangles are 0 1 2
// and 2 1 3. An attribute's field is its offset in bytes, or by default MOTE_NO_ATTRIBUTE.
// docs/geometry.md says what the values mean.
typedef struct mote_quad_buffer {
    size_t size;
    void *vertices;
    int capacity; // in quads. If more are in view, the farthest are left out
    int stride;   // bytes from one vertex to the next

    // If above 0, cards at similar depths are grouped by texture, so that there are only this many
    // batches, or one for each texture. Otherwise the order is exact, however many batches it
    // takes.
    int max_batches;

    int position; // 3 floats, in world space
    int uv;       // 2 floats, within one frame; a blurred card's reach beyond 0 and 1
    int color;    // 4 floats: linear and premultiplied, with an alpha of 0 for additive light
    int color8;   // 4 bytes: the same, limited to 1
    int frame;    // a float each, as in mote_card
    int blur;
    int softness;
    int texture; // an int: the batch's, for one draw call from an array of textures
} mote_quad_buffer;

MOTE_API void mote_quad_buffer_init(mote_quad_buffer *buffer, size_t size);

static inline mote_quad_buffer mote_quad_buffer_defaults(void) {
    mote_quad_buffer buffer;
    mote_quad_buffer_init(&buffer, sizeof buffer);
    return buffer;
}

// A run of quads with one texture: one draw call, blended by ONE, ONE_MINUS_SRC_ALPHA.
typedef struct mote_batch {
    int first, count; // in quads
    int texture;      // an index for mote_world_texture
} mote_batch;

// The world owns this struct, and later releases may append fields.
typedef struct mote_world_frame {
    const mote_solid *solids; // to draw first; the same mesh has the same `indices` in every frame
    const mote_batch *batches;
    int solid_count, batch_count;
    int quad_count; // that were written
    int dropped;    // quads that did not fit
    size_t solid_stride, batch_stride;

    // The first batches, which are those of `blend: multiply`. Blend them by DST_COLOR,
    // ONE_MINUS_SRC_ALPHA.
    int multiplying_batch_count;

    const mote_skin *skins; // one for each solid, whose texture is an index for mote_world_texture
    size_t skin_stride;
} mote_world_frame;

// Writes the cards of all sims that are in view, from back to front. It allocates only for an
// effect's first frame, or when there is more to draw than ever. The result is valid until the
// world next draws or releases an effect.
MOTE_API const mote_world_frame *mote_world_draw(mote_world *world, const mote_quad_buffer *buffer,
                                                 mote_error *error);

// The texture of a batch. Effects share equal textures, and an index is never used for another, so
// upload each once. NULL if there is no such index, or all its effects have been released.
MOTE_API const mote_texture *mote_world_texture(const mote_world *world, int texture);

// The name by which a scene asks for one of your own textures; NULL for any other.
MOTE_API const char *mote_world_texture_name(const mote_world *world, int texture);

#endif
