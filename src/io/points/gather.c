// Takes a system's points in order of birth, and in another tool's axes, units and names.
#include "io/points/export.h"

#include "base/simd/float_mode.h"
#include "sim/sim.h"

#include <float.h>
#include <stdio.h>

#define UNSTATED_SIZE 0.02f // metres, for points whose size is left to the renderer
#define EXACT_IN_A_FLOAT (1 << 24)

#define DIGIT_BITS 11
#define DIGITS (1 << DIGIT_BITS)

// Ids wrap, so they are counted from the next one to be given, which makes the newest the largest.
static uint32_t digit_of(const system_state *group, uint32_t row, int shift) {
    return (group->points.id[row] - group->next_id) >> shift & (DIGITS - 1);
}

static bool is_in_order(const system_state *group) {
    const uint32_t *ids = group->points.id;
    for (int row = 1; row < group->points.count; row++)
        if (ids[row - 1] - group->next_id > ids[row] - group->next_id)
            return false;
    return true;
}

// A radix sort of the rows, from the lowest digit up.
static const uint32_t *birth_order(arena *memory, const system_state *group) {
    int count = group->points.count;
    uint32_t *order = NEW_ARRAY(memory, uint32_t, count);
    uint32_t *sorted = NEW_ARRAY(memory, uint32_t, count);
    int *starts = NEW_ARRAY(memory, int, DIGITS + 1);
    if (!order || !sorted || !starts)
        return NULL;

    for (int row = 0; row < count; row++)
        order[row] = (uint32_t)row;

    for (int shift = 0; shift < 32; shift += DIGIT_BITS) {
        memset(starts, 0, (DIGITS + 1) * sizeof *starts);
        for (int i = 0; i < count; i++)
            starts[digit_of(group, order[i], shift) + 1]++;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (int i = 0; i < count; i++)
            sorted[starts[digit_of(group, order[i], shift)]++] = order[i];

        uint32_t *spare = order;
        order = sorted;
        sorted = spare;
    }
    return order;
}

static table_column *find_table_column(const table *points, const char *name) {
    for (int i = 0; i < points->column_count; i++)
        if (same_text(points->columns[i].name, name))
            return &points->columns[i];
    return NULL;
}

// A NULL column counts as ones.
static bool scale_column(arena *memory, table_column *column, int count, float factor) {
    const float *from = column->values;
    float *scaled = NEW_ARRAY(memory, float, count);
    for (int row = 0; scaled && row < count; row++)
        scaled[row] = MIN(MAX(from ? from[row] * factor : factor, -FLT_MAX), FLT_MAX);

    column->values = scaled;
    return scaled != NULL;
}

// Each axis of a tool is one of mote's, or its opposite.
static bool convert_vector(arena *memory, table *points, const char *first, tool_space space) {
    table_column *components = find_table_column(points, first);
    if (!components)
        return true;

    const void *given[] = {components[0].values, components[1].values, components[2].values};
    mote_vec3 numbers = mote_axes_convert_vec3(MOTE_AXES_OPENGL, space.axes, (mote_vec3){1, 2, 3});
    const float sources[] = {numbers.x, space.mirror_y ? -numbers.y : numbers.y, numbers.z};

    for (int k = 0; k < 3; k++) {
        float factor = sources[k] < 0 ? -space.scale : space.scale;
        components[k].values = given[(int)fabsf(sources[k]) - 1];
        if (factor != 1 && !scale_column(memory, &components[k], points->row_count, factor))
            return false;
    }
    return true;
}

static bool convert_space(arena *memory, table *points, tool_space space) {
    tool_space turn = {space.axes, 1, space.mirror_y};
    return convert_vector(memory, points, "P.x", space) &&
           convert_vector(memory, points, "vel.x", space) &&
           convert_vector(memory, points, "N.x", turn);
}

// Of a spot that is fixed to the sim. This is what an event there would gain.
static mote_vec3 carried_velocity(const mote_sim *sim, mote_vec3 local) {
    event_sample at = {.time = (double)sim->steps / sim->effect->info.step_rate, .position = local};
    mote_change_space(sim, true, false, &at);
    return at.velocity;
}

static mote_vec3 vector_in(const float *const *components, int row) {
    return mote_vec3_make(components[0][row], components[1][row], components[2][row]);
}

// `carrier` is NULL for a direction, or else has the places whose own motion a velocity gains.
static bool turn_vector(arena *memory, const mote_sim *sim, table_column *components, int count,
                        const float *const *carrier) {
    const float *from[3];
    float *to[3];
    for (int k = 0; k < 3; k++) {
        from[k] = components[k].values;
        components[k].values = to[k] = NEW_ARRAY(memory, float, count);
        if (!to[k])
            return false;
    }

    for (int row = 0; row < count; row++) {
        mote_vec3 turned = mote_quat_rotate(sim->motion.goal.rotation, vector_in(from, row));
        if (carrier)
            turned = mote_vec3_add(turned, carried_velocity(sim, vector_in(carrier, row)));
        to[0][row] = turned.x;
        to[1][row] = turned.y;
        to[2][row] = turned.z;
    }
    return true;
}

// A local system's positions are shown in the world already.
static bool leave_local_space(arena *memory, const mote_sim *sim, const system_state *group,
                              table *points) {
    if (!group->system->is_local || !sim->motion.is_posed)
        return true;

    table_column *normals = find_table_column(points, "N.x");
    return turn_vector(memory, sim, &points->columns[COLUMN_VEL], points->row_count,
                       (const float *const *)group->columns + COLUMN_P) &&
           (!normals || turn_vector(memory, sim, normals, points->row_count, NULL));
}

static float stated_size(const particle_system *system) {
    for (int i = 0; i < system->looks.count; i++)
        if (system->looks.items[i].has_size)
            return system->looks.items[i].size;
    return UNSTATED_SIZE;
}

// The table has room for one more column.
static bool add_sizes(arena *memory, table *points, float size) {
    table_column *sizes = find_table_column(points, "pscale");
    if (!sizes) {
        sizes = &points->columns[points->column_count++];
        *sizes = (table_column){"pscale", SCALAR_FLOAT, NULL};
    }
    return scale_column(memory, sizes, points->row_count, size);
}

static bool make_floats(arena *memory, table_column *column, int count) {
    const uint32_t *words = column->values;
    float *floats = NEW_ARRAY(memory, float, count);
    bool rounds = false;
    for (int row = 0; floats && row < count; row++) {
        int64_t whole = column->type == SCALAR_INT ? (int32_t)words[row] : (int64_t)words[row];
        floats[row] = (float)whole;
        rounds |= (int64_t)floats[row] != whole;
    }

    if (rounds)
        mote_warn(memory->context, (source_location){0},
                  "the format has only floats, which round some values of \"%s\" above %d",
                  column->name, EXACT_IN_A_FLOAT);
    *column = (table_column){column->name, SCALAR_FLOAT, floats};
    return floats != NULL;
}

static bool is_called(const char *column, const char *name) {
    size_t length = strlen(name);
    return strncmp(column, name, length) == 0 && (!column[length] || column[length] == '.');
}

static const char *join(arena *memory, const char *start, int length, const char *middle,
                        const char *end) {
    size_t room = length + strlen(middle) + strlen(end) + 1;
    char *joined = NEW_ARRAY(memory, char, room);
    if (joined)
        snprintf(joined, room, "%.*s%s%s", length, start, middle, end);
    return joined;
}

static bool is_taken(const particle_system *system, const dialect *speech, const char *column) {
    for (int i = 0; speech->names[i][0]; i++)
        if (is_called(column, speech->names[i][1]))
            return true;

    // A name that has grown may meet another of the user's.
    size_t length = strcspn(column, ".");
    for (int i = 0; i < system->info.column_count; i++) {
        const char *other = system->info.columns[i];
        if (other != column && strcspn(other, ".") == length && !strncmp(other, column, length))
            return true;
    }
    return false;
}

// An attribute of the user's whose name the format has for another gets underscores after it.
static const char *translate(arena *memory, const particle_system *system, const dialect *speech,
                             const char *column) {
    bool clashes = false;
    for (int i = 0; speech->names[i][0]; i++) {
        const char *const *pair = speech->names[i];
        if (is_called(column, pair[0]))
            return join(memory, "", 0, pair[1], column + strlen(pair[0]));
        clashes |= is_called(column, pair[1]);
    }

    while (clashes) {
        int length = (int)strcspn(column, ".");
        column = join(memory, column, length, "_", column + length);
        clashes = column && is_taken(system, speech, column);
    }
    return column;
}

static bool speak(arena *memory, const particle_system *system, table *points, float scale,
                  const dialect *speech) {
    if (!add_sizes(memory, points, stated_size(system) * scale * speech->size_factor))
        return false;

    for (int i = 0; i < points->column_count; i++) {
        table_column *column = &points->columns[i];
        if (speech->only_floats && column->type != SCALAR_FLOAT &&
            !make_floats(memory, column, points->row_count))
            return false;

        column->name = translate(memory, system, speech, column->name);
        if (!column->name)
            return false;
    }
    return true;
}

static bool gather(arena *memory, const mote_sim *sim, const system_state *group, tool_space space,
                   const dialect *speech, ordered_table *rows) {
    const particle_system *system = group->system;
    table *points = NEW(memory, table);
    table_column *columns = NEW_ARRAY(memory, table_column, system->info.column_count + 1);
    if (!points || !columns)
        return false;

    *points = (table){columns, system->info.column_count, group->points.count};
    for (int i = 0; i < points->column_count; i++)
        columns[i] = (table_column){system->info.columns[i], system->info.column_types[i],
                                    group->columns[i]};
    columns[COLUMN_P].values = group->points.x;
    columns[COLUMN_P + 1].values = group->points.y;
    columns[COLUMN_P + 2].values = group->points.z;

    bool is_shuffled = !is_in_order(group);
    *rows = (ordered_table){points, is_shuffled ? birth_order(memory, group) : NULL};
    return (rows->order || !is_shuffled) && leave_local_space(memory, sim, group, points) &&
           convert_space(memory, points, space) &&
           (!speech || speak(memory, system, points, space.scale, speech));
}

bool mote_gather_points(arena *memory, const mote_sim *sim, int system, tool_space space,
                        const dialect *speech, ordered_table *rows) {
    float_mode hosts = float_mode_enter();
    sync_particles(sim);
    bool is_gathered = gather(memory, sim, &sim->systems[system], space, speech, rows);
    float_mode_leave(hosts);
    return is_gathered;
}

table mote_attribute_at(const table *points, int first, int *name_length) {
    table attribute = {points->columns + first, 1, points->row_count};
    const char *name = attribute.columns->name;
    *name_length = (int)strcspn(name, ".");

    while (name[*name_length] && first + attribute.column_count < points->column_count &&
           !strncmp(attribute.columns[attribute.column_count].name, name, *name_length + 1))
        attribute.column_count++;
    return attribute;
}
