// Serializes a sim's crowd. Until the host edits it, its terrain and goals follow from the scene
// and its agents from the particles, so only the solver is stored.
#include "solvers/crowd/operator/operator.h"

#include "solvers/crowd/serialize.h"

// These flags, in the count of patches, announce the parts that version 1 did not have.
#define HAS_EDITS (1u << 30)
#define HAS_ARRIVALS (1u << 31)

static void undo_edits(crowd_state *self, const crowd_setup *setup) {
    mote_crowd *crowd = self->crowd;
    nav_grid *map = &crowd->solver->map;
    const float *costs = setup->desc.map.costs;
    for (int row = 0; row < map->height; row++)
        mote_nav_grid_set_row(map, row, costs ? costs + row * map->width : NULL);
    for (int i = 0; i < setup->patches.count; i++)
        self->patch_costs[i] = NAN;

    mote_planner_set_goal_count(&crowd->solver->plan, setup->goals.count);
    for (int i = 0; i < setup->goals.count; i++)
        mote_planner_set_goal(&crowd->solver->plan, i, &setup->goals.items[i]);

    crowd->has_goals = crowd->solver->has_obstacles = false;
    crowd->varied = crowd->borrowed;
    mote_orders_clear(&crowd->orders);
}

static void serialize_patches(serializer *stream, crowd_state *self, const crowd_setup *setup) {
    bool changed = false;
    for (int i = 0; i < setup->patches.count; i++) {
        uint32_t bits = bits_of_float(self->patch_costs[i]);
        float cost = float_of_bits(mote_serialize_word(stream, &bits));
        mote_serialize_require(stream, is_cost(cost), "a patch's cost");
        if (serializer_restores(stream))
            mote_apply_patch(self, setup, i, cost, &changed);
    }
}

// Returns whether the crowd has rows to restore into, which checking a snapshot makes.
static bool open_to_restore(serializer *stream, mote_crowd *crowd) {
    if (stream->task != SERIALIZE_CHECK)
        return true;

    if (crowd->sim->executor->read_back)
        mote_serialize_refuse(stream,
                              "the snapshot's crowd \"%s\" was changed through mote_sim_crowd, so "
                              "only a CPU sim can restore it",
                              stream->system);
    stream->has_failed = stream->has_failed || !mote_crowd_open_for_system(crowd, stream->error);
    return !stream->has_failed;
}

static uint32_t serialize_parts(serializer *stream, const mote_crowd *crowd, int patch_count) {
    bool is_limit = stream->task == SERIALIZE_LIMIT && crowd->handles;
    uint32_t word = (uint32_t)patch_count | (crowd->is_edited || is_limit ? HAS_EDITS : 0);

    // Like events, arrivals depend on how the host divides time into calls.
    if ((crowd->view.arrival_count > 0 || is_limit) && stream->task != SERIALIZE_HASH)
        word |= HAS_ARRIVALS;

    word = mote_serialize_word(stream, &word);
    mote_serialize_require(stream, (word & ~(HAS_EDITS | HAS_ARRIVALS)) == (uint32_t)patch_count,
                           "the number of patches");
    return word;
}

void mote_serialize_crowd_state(serializer *stream, void *state, const solver_call *call) {
    crowd_state *self = state;
    const crowd_setup *setup = call->setup;
    mote_crowd *crowd = self->crowd;
    uint32_t parts = serialize_parts(stream, crowd, setup->patches.count);
    bool is_edited = parts & HAS_EDITS;

    if (serializer_restores(stream)) {
        if (crowd->is_edited && !is_edited)
            undo_edits(self, setup);
        crowd->is_edited = is_edited;
        crowd->view.count = crowd->view.arrival_count = 0;
        if (crowd->handles && !is_edited)
            mote_crowd_fill_table(crowd);
        self->is_restored = true;
    }

    serialize_patches(stream, self, setup);
    if (!is_edited)
        mote_serialize_crowd_solver(stream, crowd->solver, setup->goals.count);
    else if (open_to_restore(stream, crowd))
        mote_serialize_crowd(stream, crowd);

    if (parts & HAS_ARRIVALS)
        mote_serialize_arrivals(stream, crowd);
}
