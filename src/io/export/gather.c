// Gathers a system's points in birth order, and in another tool's axes, units and names.
#include "io/export/export.h"

#include "base/simd/float_mode.h"
#include "sim/sim.h"

#include <float.h>
#include <stdio.h>

#define DEFAULT_SIZE 0.02f // metres, for points whose size is left to the renderer

#define DIGIT_BITS 11
#define DIGITS (1 << DIGIT_BITS)

// Ids wrap, so they are counted from the next one to be given, which makes the newest the largest.
static uint32_t digit_of(const system_state *state, uint32_t row, int shift) {
    return (state->points.id[row] - state->next_id) >> shift & (DIGITS - 1);
}

static bool is_in_order(const system_state *state) {
    const uint32_t *ids = state->points.id;
    for (int row = 1; row < state->points.count; row++)
        if (ids[row - 1] - state->next_id > ids[row] - state->next_id)
            return false;
    return true;
}

// A radix sort of the rows, from the lowest digit up.
static const uint32_t *birth_order(arena *memory, const system_state *state) {
    int count = state->points.count;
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
            starts[digit_of(state, order[i], shift) + 1]++;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (int i = 0; i < count; i++)
            sorted[starts[digit_of(state, order[i], shift)]++] = order[i];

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
    tool_space direction_space = {space.axes, 1, space.mirror_y};
    return convert_vector(memory, points, "P.x", space) &&
           convert_vector(memory, points, "vel.x", space) &&
           convert_vector(memory, points, "N.x", direction_space);
}

// The world velocity of a position that is fixed in the sim's local space, as an event there
// inherits it.
static mote_vec3 frame_velocity(const mote_sim *sim, mote_vec3 local) {
    return velocity_at(latest_velocity(&sim->motion),
                       mote_quat_rotate(sim->motion.goal.rotation, with_scale(sim, local)));
}

static mote_vec3 vector_in(const float *const *components, int row) {
    return mote_vec3_make(components[0][row], components[1][row], components[2][row]);
}

// Rotates a vector into world space. A velocity also gains the sim's motion at `positions`, which
// is NULL for a direction.
static bool rotate_vector(arena *memory, const mote_sim *sim, table_column *components, int count,
                          const float *const *positions) {
    const float *from[3];
    float *to[3];
    for (int k = 0; k < 3; k++) {
        from[k] = components[k].values;
        components[k].values = to[k] = NEW_ARRAY(memory, float, count);
        if (!to[k])
            return false;
    }

    for (int row = 0; row < count; row++) {
        mote_vec3 scaled = mote_vec3_scale(with_scale(sim, vector_in(from, row)),
                                           positions ? 1 : 1 / sim_scale(sim).y);
        mote_vec3 rotated = mote_quat_rotate(sim->motion.goal.rotation, scaled);
        if (positions)
            rotated = mote_vec3_add(rotated, frame_velocity(sim, vector_in(positions, row)));
        to[0][row] = rotated.x;
        to[1][row] = rotated.y;
        to[2][row] = rotated.z;
    }
    return true;
}

// A local system's display positions are in world space already.
static bool convert_to_world_space(arena *memory, const mote_sim *sim, const system_state *state,
                                   table *points) {
    if (!state->system->is_local || !sim->motion.is_posed)
        return true;

    table_column *normals = find_table_column(points, "N.x");
    return rotate_vector(memory, sim, &points->columns[COLUMN_VEL], points->row_count,
                         (const float *const *)state->columns + COLUMN_P) &&
           (!normals || rotate_vector(memory, sim, normals, points->row_count, NULL));
}

static float drawn_size(const particle_system *system) {
    for (int i = 0; i < system->styles.count; i++)
        if (system->styles.items[i].has_size)
            return system->styles.items[i].size;
    return DEFAULT_SIZE;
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

// Unity's importer refuses integers, so the attribute becomes floats unless that would change it.
static bool make_floats(arena *memory, table attribute, int name_length) {
    float *floats = NEW_ARRAY(memory, float, (size_t)attribute.column_count *attribute.row_count);
    if (!floats)
        return false;

    float *to = floats;
    for (int i = 0; i < attribute.column_count; i++) {
        const table_column *column = &attribute.columns[i];
        const uint32_t *words = column->values;
        for (int row = 0; row < attribute.row_count; row++, to++) {
            int64_t whole = column->type == SCALAR_INT    ? (int32_t)words[row]
                            : column->type == SCALAR_BOOL ? words[row] != 0
                                                          : (int64_t)words[row];
            *to = (float)whole;
            if ((int64_t)*to != whole) {
                mote_warn(memory->context, NOWHERE,
                          "\"%.*s\" is written as integers, because floats would round it; Unity's "
                          "own importer takes only floats",
                          name_length, column->name);
                return true;
            }
        }
    }

    for (int i = 0; i < attribute.column_count; i++, floats += attribute.row_count)
        attribute.columns[i] = (table_column){attribute.columns[i].name, SCALAR_FLOAT, floats};
    return true;
}

static bool is_column_of(const char *column, const char *name) {
    size_t length = strlen(name);
    return strncmp(column, name, length) == 0 && (!column[length] || column[length] == '.');
}

static const char *join(arena *memory, const char *start, int length, const char *middle,
                        const char *end) {
    size_t size = length + strlen(middle) + strlen(end) + 1;
    char *joined = NEW_ARRAY(memory, char, size);
    if (joined)
        snprintf(joined, size, "%.*s%s%s", length, start, middle, end);
    return joined;
}

static bool is_taken(const particle_system *system, const export_schema *schema,
                     const char *column) {
    for (int i = 0; schema->names[i][0]; i++)
        if (is_column_of(column, schema->names[i][1]))
            return true;

    // With underscores added, the name may collide with another user attribute.
    size_t length = strcspn(column, ".");
    for (int i = 0; i < system->info.column_count; i++) {
        const char *other = system->info.columns[i];
        if (other != column && strcspn(other, ".") == length && !strncmp(other, column, length))
            return true;
    }
    return false;
}

// A user attribute gets trailing underscores if the format uses its name for something else.
static const char *exported_name(arena *memory, const particle_system *system,
                                 const export_schema *schema, const char *column) {
    bool clashes = false;
    for (int i = 0; schema->names[i][0]; i++) {
        const char *const *pair = schema->names[i];
        if (is_column_of(column, pair[0]))
            return join(memory, "", 0, pair[1], column + strlen(pair[0]));
        clashes |= is_column_of(column, pair[1]);
    }

    while (clashes) {
        int length = (int)strcspn(column, ".");
        column = join(memory, column, length, "_", column + length);
        clashes = column && is_taken(system, schema, column);
    }
    return column;
}

static bool apply_schema(arena *memory, const particle_system *system, table *points, float scale,
                         const export_schema *schema) {
    if (!add_sizes(memory, points, drawn_size(system) * scale * schema->size_factor))
        return false;

    for (int first = 0; schema->prefers_floats && first < points->column_count;) {
        int name_length;
        table attribute = mote_attribute_at(points, first, &name_length);
        if (attribute.columns->type != SCALAR_FLOAT && !make_floats(memory, attribute, name_length))
            return false;
        first += attribute.column_count;
    }

    for (int i = 0; i < points->column_count; i++) {
        table_column *column = &points->columns[i];
        column->name = exported_name(memory, system, schema, column->name);
        if (!column->name)
            return false;
    }
    return true;
}

// Vectors are interpolated only for some ways of drawing, which an export must not depend on.
static const void *exported_column(const mote_sim *sim, const system_state *state, int column) {
    const char *name = state->system->info.columns[column];
    bool is_shown = column < COLUMN_VEL || !strncmp(name, "Cd.", 3) || !strchr(name, '.');
    return state->columns[is_shown ? shown_column(sim, state->system, column) : column];
}

static bool gather(arena *memory, const mote_sim *sim, const system_state *state, tool_space space,
                   const export_schema *schema, ordered_table *rows) {
    const particle_system *system = state->system;
    table *points = NEW(memory, table);
    table_column *columns = NEW_ARRAY(memory, table_column, system->info.column_count + 1);
    if (!points || !columns)
        return false;

    *points = (table){columns, system->info.column_count, state->points.count};
    for (int i = 0; i < points->column_count; i++)
        columns[i] = (table_column){system->info.columns[i], system->info.column_types[i],
                                    exported_column(sim, state, i)};

    bool is_shuffled = !is_in_order(state);
    *rows = (ordered_table){points, is_shuffled ? birth_order(memory, state) : NULL};
    return (rows->order || !is_shuffled) && convert_to_world_space(memory, sim, state, points) &&
           convert_space(memory, points, space) &&
           (!schema || apply_schema(memory, system, points, space.scale, schema));
}

bool mote_gather_points(arena *memory, const mote_sim *sim, int system, tool_space space,
                        const export_schema *schema, ordered_table *rows) {
    float_mode host_mode = float_mode_enter();
    bool is_gathered = fetch_particles(sim, memory->error) &&
                       gather(memory, sim, &sim->systems[system], space, schema, rows);
    float_mode_leave(host_mode);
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
