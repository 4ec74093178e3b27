// Loads an emitter's file, and turns its columns into attributes.
#include "effect/assets/tables.h"
#include "effect/planning.h"
#include "effect/text.h"

#include <math.h>
#include <stdio.h>

typedef struct split_name {
    const char *attribute;
    int component; // -1 for a name without one
} split_name;

static bool split(arena *memory, const char *column, split_name *name) {
    static const char letters[] = "xyzwrgba";
    const char *dot = strchr(column, '.');
    const char *letter = dot && dot[1] ? strchr(letters, dot[1]) : NULL;
    name->component = letter ? (int)(letter - letters) % 4 : -1;
    name->attribute =
        mote_arena_text(memory, column, letter ? (size_t)(dot - column) : strlen(column));
    return name->attribute != NULL;
}

// A new attribute is as wide as its last component in the file.
static const glsl_type *infer_type(const system_plan *plan, const table *points,
                                   const split_name *names, int column) {
    int size = 1;
    for (int i = 0; i < points->column_count; i++)
        if (same_text(names[i].attribute, names[column].attribute) && names[i].component >= 0)
            size = MAX(size, MAX(names[i].component + 1, 2));

    // The file is read before the system's mover has added its attributes.
    bool is_int = mote_is_mover_int(plan, names[column].attribute);
    return vector_type(is_int ? SCALAR_INT : points->columns[column].type, size);
}

static double value_at(const table_column *column, int row) {
    if (column->type == SCALAR_FLOAT)
        return ((const float *)column->values)[row];
    if (column->type == SCALAR_INT)
        return ((const int32_t *)column->values)[row];
    return ((const uint32_t *)column->values)[row];
}

// Copies a column into the effect, as the attribute's type.
static bool keep_column(compiler *c, table_column *column, int rows, scalar_type type,
                        source_location where) {
    uint32_t *kept = NEW_ARRAY(c->memory, uint32_t, rows);
    if (!kept)
        return false;

    double min = type == SCALAR_INT ? INT32_MIN : 0;
    double max = type == SCALAR_INT ? INT32_MAX : UINT32_MAX;
    for (int row = 0; row < rows; row++) {
        double value = value_at(column, row);
        if (type != SCALAR_FLOAT && (value != floor(value) || value < min || value > max))
            return FAIL_AT(c->error, where,
                           "point %d of this file has %g for \"%s\", which is declared as %s",
                           row + 1, value, column->name, vector_type(type, 1)->name);
        kept[row] = type == SCALAR_FLOAT ? bits_of_float((float)value) : (uint32_t)(int64_t)value;
    }

    *column = (table_column){.name = mote_arena_text(c->memory, column->name, strlen(column->name)),
                             .type = type,
                             .values = kept};
    return column->name != NULL;
}

// The scalar or vector that a suffix such as "_2" names in an array or a matrix; NULL if it names
// none. Adds the part's offset to `offset`.
static const glsl_type *find_part(const glsl_type *type, const char *suffix, int *offset) {
    if (is_vector(type))
        return *suffix ? NULL : type;

    const glsl_type *element = mote_glsl_indexed_type(type);
    for (int k = 0; k < type->size / element->size; k++) {
        char index[16];
        size_t length = (size_t)snprintf(index, sizeof index, "_%d", k);
        const glsl_type *part = strncmp(suffix, index, length) == 0
                                    ? find_part(element, suffix + length, offset)
                                    : NULL;
        if (part) {
            *offset += k * element->size;
            return part;
        }
    }
    return NULL;
}

// The system's own attribute that a name such as "trail_2" is all or a part of; -1 if there is
// none.
static int find_whole(const system_plan *plan, const char *name, const glsl_type **part,
                      int *offset) {
    for (int i = STANDARD_ATTRIBUTES; i < plan->attributes.count; i++) {
        const attribute *whole = &plan->attributes.items[i];
        size_t length = strlen(whole->name);
        if (strncmp(name, whole->name, length) != 0)
            continue;

        *part = find_part(whole->type, name + length, offset);
        if (*part)
            return i;
    }
    return -1;
}

static bool bind_column(system_plan *plan, operator_plan *op, const split_name *names, int index,
                        source_location where) {
    compiler *c = plan->compiler;
    table_column *column = &op->points.columns[index];
    int offset = 0;
    const glsl_type *type = NULL;
    int number = find_whole(plan, names[index].attribute, &type, &offset);
    if (number < 0)
        number = mote_find_attribute(plan, names[index].attribute);
    if (number < 0)
        number = mote_add_attribute(plan, names[index].attribute,
                                    infer_type(plan, &op->points, names, index));
    if (number < 0)
        return false;

    attribute *bound = &plan->attributes.items[number];
    int component = names[index].component;
    type = type ? type : bound->type;
    if (number == ATTRIBUTE_PREVIOUS_P || number == ATTRIBUTE_PREVIOUS_VEL)
        return FAIL_AT(c->error, where,
                       "this file has a column \"%s\", a name that is the engine's", column->name);
    if (!is_vector(type) || component >= type->size || (component < 0) != (type->size == 1))
        return FAIL_AT(c->error, where,
                       "this file's column \"%s\" does not fit the attribute %s, a %s",
                       column->name, bound->name, bound->type->name);

    bound->is_stored = true;
    op->point_slots[index] = bound->slot + offset + MAX(component, 0);
    for (int i = 0; i < index; i++)
        if (op->point_slots[i] == op->point_slots[index])
            return FAIL_AT(c->error, where,
                           "this file's columns \"%s\" and \"%s\" are the same attribute",
                           op->points.columns[i].name, column->name);
    return keep_column(c, column, op->points.row_count, bound->type->scalar, where);
}

static bool has_search(const node *list) {
    const node *name;
    const node *parameters;
    for (int i = 0; list && list->kind == NODE_LIST && i < list->entries.count; i++)
        if (mote_node_operator(list->entries.items[i].value, &name, &parameters, NULL) &&
            same_text(node_text(name), "neighbours"))
            return true;
    return false;
}

// Ids are assigned anew, whatever the file calls them. So are neighbours, if the system looks for
// them: those in a file are rows of another sim.
static bool is_reassigned(const system_plan *plan, const char *name) {
    if (same_text(name, "NumNebrs") || strncmp(name, "Nebr_", 5) == 0)
        return has_search(mote_node_get(plan->description, "forces")) ||
               has_search(mote_node_get(plan->description, "update"));
    return mote_find_attribute(plan, name) == ATTRIBUTE_ID;
}

bool mote_bind_point_columns(system_plan *plan, operator_plan *op, const table *loaded,
                             source_location where) {
    compiler *c = plan->compiler;
    split_name *names = NEW_ARRAY(c->scratch, split_name, loaded->column_count);
    op->point_slots = NEW_ARRAY(c->scratch, int, loaded->column_count);
    op->points =
        (table){NEW_ARRAY(c->memory, table_column, loaded->column_count), 0, loaded->row_count};
    if (!names || !op->point_slots || !op->points.columns)
        return false;

    for (int i = 0; i < loaded->column_count; i++) {
        if (is_reassigned(plan, loaded->columns[i].name))
            continue;
        if (!split(c->scratch, loaded->columns[i].name, &names[op->points.column_count]))
            return false;
        op->points.columns[op->points.column_count++] = loaded->columns[i];
    }

    for (int i = 0; i < op->points.column_count; i++)
        if (!bind_column(plan, op, names, i, where))
            return false;
    return true;
}

// The names under the system's `attributes`, and then NULL. A vector's name ends with a dot.
static const char **list_declared(const system_plan *plan) {
    const node *map = mote_node_get(plan->description, "attributes");
    int count = map ? map->entries.count : 0;
    const char **names = NEW_ARRAY(plan->compiler->scratch, const char *, count + 1);
    for (int i = 0; names && i < count; i++) {
        const char *name = node_text(map->entries.items[i].key);
        int number = mote_find_attribute(plan, name);
        bool is_vector = number >= 0 && plan->attributes.items[number].type->size > 1;
        names[i] = is_vector ? mote_format_text(plan->compiler->scratch, "%s.", name) : name;
        if (!names[i])
            return NULL;
    }
    return names;
}

bool mote_load_point_file(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    file_reference file;
    const char **declared = list_declared(plan);
    if (!declared || !mote_required_file(c, op, &file))
        return false;

    table loaded;
    arena memory = {.context = c->memory->context, .error = c->error};
    bool bound = mote_read_points_asset(c, &memory, &file, declared, &loaded) &&
                 mote_derive_splat_columns(plan, &memory, &file, &loaded) &&
                 mote_bind_point_columns(plan, op, &loaded, file.name->where);
    mote_arena_release(&memory);
    return bound;
}
