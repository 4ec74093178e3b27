// Serializes what a system keeps only to be drawn. A scene's `draw` may change between saving and
// restoring, so each column is stored by name, and one that the snapshot lacks starts afresh.
#include "sim/snapshot/serialize.h"

typedef struct listed_column {
    const char *name; // NULL past the last
    bool is_previous;
    void *rows;
} listed_column;

static const char *name_of(const particle_system *system, int column) {
    static const char *const headings[] = {"last vel.x", "last vel.y", "last vel.z"};
    static const char *const jumps[] = {"jump count", "recent speed"};
    static const char *const motions[] = {"motion.x", "motion.y", "motion.z", "motion pace"};
    int first_jumps = system->events.jumps_column;
    if (column < system->info.column_count)
        return system->info.columns[column];
    if (first_jumps != NO_COLUMN && column < first_jumps + JUMPS_SIZE)
        return jumps[column - first_jumps];
    if (system->motion_column != NO_COLUMN && column >= system->motion_column)
        return motions[column - system->motion_column];
    return column == system->strand_column ? "ribbon strand"
                                           : headings[column - system->heading_column];
}

// The previous positions are stored with their system.
static listed_column column_at(const mote_sim *sim, const system_state *state, int index) {
    const particle_system *system = state->system;
    int column = system->state_columns + index;
    if (column < system->kept_columns)
        return (listed_column){name_of(system, column), false, state->columns[column]};

    int blended = FIRST_LOOK + column - system->kept_columns;
    if (blended >= previous_count(sim, system))
        return (listed_column){0};
    return (listed_column){name_of(system, system->blended.items[blended].column), true,
                           previous_columns(state)[blended]};
}

// Returns NULL if the sim has no such column.
static void *find_rows(const mote_sim *sim, const system_state *state, serializer_name name,
                       bool is_previous) {
    listed_column each;
    for (int i = 0; (each = column_at(sim, state, i)).name; i++)
        if (each.is_previous == is_previous && is_named(name, each.name))
            return each.rows;
    return NULL;
}

static void serialize_columns(serializer *stream, const mote_sim *sim, system_state *state) {
    int count = 0;
    while (column_at(sim, state, count).name)
        count++;
    count = mote_serialize_int(stream, &count, 0, INT32_MAX, "the number of columns to draw");

    for (int i = 0; i < count && !stream->has_failed; i++) {
        listed_column own =
            serializer_reads(stream) ? (listed_column){.name = ""} : column_at(sim, state, i);
        serializer_name name = mote_serialize_name(stream, own.name);
        bool is_previous = mote_serialize_flag(stream, &own.is_previous);
        mote_serialize_words(stream, find_rows(sim, state, name, is_previous),
                             (size_t)state->serialized_rows);
    }
}

void mote_serialize_display(serializer *stream, const mote_sim *sim, system_state *state) {
    for (int i = 0; i < state->system->emitters.count; i++) {
        strand_state *strand = &state->emitters[i].strand;
        if (serializer_restores(stream))
            *strand = (strand_state){.pose = sim->motion.reached, .leap_time = -INFINITY};
        if (stream->version == 1)
            continue;

        mote_serialize_word(stream, &strand->breaks);
        mote_serialize_word(stream, &strand->teleports);
        mote_serialize_flag(stream, &strand->is_open);
        mote_serialize_pose(stream, &strand->pose);
        mote_serialize_velocity(stream, &strand->velocity);
        mote_serialize_words(stream, &strand->position, 3);
        mote_serialize_words(stream, &strand->leap_time, 2);
        mote_serialize_word(stream, &strand->point_count);
    }

    if (serializer_restores(stream)) {
        mote_reset_headings(state, 0);
        mote_reset_strands(state);
        mote_save_previous(sim, state, 0, FIRST_LOOK);
    }
    if (stream->version != 1)
        serialize_columns(stream, sim, state);
}
