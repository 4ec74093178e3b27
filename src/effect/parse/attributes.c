// A system's attributes: their names, which of them are stored, and in which columns.
#include "base/suggest.h"
#include "effect/planning.h"

#include <stdio.h>

#define MAX_SLOTS 1024

#define ONE 0x3f800000u
#define FOR_EVER 0x7f7fffffu // the largest float

// Adding to -0 changes nothing, so the first force costs no addition.
#define NEGATIVE_ZERO 0x80000000u

static const struct {
    const char *names[3]; // ours, then TouchDesigner's and others
    scalar_type scalar;
    int size;
    uint32_t initial;
    bool is_positive;
} standard[STANDARD_ATTRIBUTES] = {
    {{"id", "PartId"}, SCALAR_UINT, 1, 0, false},
    {{"P"}, SCALAR_FLOAT, 3, 0, false},
    {{"vel", "PartVel"}, SCALAR_FLOAT, 3, 0, false},
    {{"age", "PartAge"}, SCALAR_FLOAT, 1, 0, false},
    {{"life", "PartLifeSpan", "lifespan"}, SCALAR_FLOAT, 1, FOR_EVER, true},
    {{"mass", "PartMass"}, SCALAR_FLOAT, 1, ONE, true},
    {{"Cd", "Color"}, SCALAR_FLOAT, 4, ONE, false},
    {{"pscale", "PointScale"}, SCALAR_FLOAT, 1, ONE, false},
    {{"angle"}, SCALAR_FLOAT, 1, 0, false},
    {{"N"}, SCALAR_FLOAT, 3, 0, false},
    {{"accel"}, SCALAR_FLOAT, 3, NEGATIVE_ZERO, false},
    {{"force", "PartForce"}, SCALAR_FLOAT, 3, NEGATIVE_ZERO, false},
    {{"gyration"}, SCALAR_FLOAT, 3, NEGATIVE_ZERO, false},
    {{"damping", "PartDrag"}, SCALAR_FLOAT, 1, NEGATIVE_ZERO, false},
    {{"previousP"}, SCALAR_FLOAT, 3, 0, false},
    {{"previousVel"}, SCALAR_FLOAT, 3, 0, false},
    {{"hitP"}, SCALAR_FLOAT, 3, 0, false},
    {{"hitN"}, SCALAR_FLOAT, 3, 0, false},
    {{"hitSince"}, SCALAR_FLOAT, 1, 0, false},
    {{"_pushed"}, SCALAR_FLOAT, 3, 0, false},
    {{"stuck"}, SCALAR_INT, 1, 0, false},
};

static bool is_accumulator(int number) {
    return number >= ATTRIBUTE_ACCEL && number <= ATTRIBUTE_DAMPING;
}

static bool is_previous(int number) {
    return number == ATTRIBUTE_PREVIOUS_P || number == ATTRIBUTE_PREVIOUS_VEL;
}

static bool is_hit(int number) {
    return number >= ATTRIBUTE_HIT_P && number <= ATTRIBUTE_STUCK;
}

int mote_add_attribute(system_plan *plan, const char *name, const glsl_type *type) {
    if (plan->slot_count + type->size > MAX_SLOTS) {
        mote_report(plan->compiler->error, MOTE_ERROR_LIMIT, plan->system->where,
                    "with \"%s\", this system's attributes have more than %d components", name,
                    MAX_SLOTS);
        return -1;
    }

    attribute added = {.name = name,
                       .type = type,
                       .is_stored = true,
                       .slot = plan->slot_count,
                       .column = NO_COLUMN};
    plan->slot_count += type->size;
    return PUSH(plan->compiler->scratch, plan->attributes, added) ? plan->attributes.count - 1 : -1;
}

bool mote_add_standard_attributes(system_plan *plan) {
    for (int i = 0; i < STANDARD_ATTRIBUTES; i++) {
        if (mote_add_attribute(plan, standard[i].names[0],
                               vector_type(standard[i].scalar, standard[i].size)) < 0)
            return false;

        attribute *added = &plan->attributes.items[i];
        added->initial = standard[i].initial;
        added->is_positive = standard[i].is_positive;
        added->is_stored = i <= ATTRIBUTE_VEL;
    }
    return true;
}

// Enumerates an attribute's name and aliases. Returns NULL past the last.
static const char *name_of(const system_plan *plan, int number, int index) {
    if (number < STANDARD_ATTRIBUTES)
        return index < COUNT_OF(standard[0].names) ? standard[number].names[index] : NULL;
    return index == 0 ? plan->attributes.items[number].name : NULL;
}

int mote_find_attribute(const system_plan *plan, const char *name) {
    for (int i = 0; i < plan->attributes.count; i++)
        for (int k = 0; name_of(plan, i, k); k++)
            if (same_text(name_of(plan, i, k), name))
                return i;
    return -1;
}

int mote_require_attribute(system_plan *plan, const char *name, const glsl_type *type,
                           source_location where) {
    int number = mote_find_attribute(plan, name);
    if (number < 0)
        return mote_add_attribute(plan, name, type);

    attribute *known = &plan->attributes.items[number];
    known->is_stored = true;
    if (mote_glsl_same_type(known->type, type))
        return number;

    (void)FAIL_AT(plan->compiler->error, where, "\"%s\" must be %s, but \"%s\" has it as %s", name,
                  type->name, plan->system->info.name, known->type->name);
    return -1;
}

bool mote_check_identifier(const node *name, mote_error *error) {
    const char *text = node_text(name);
    size_t length = strspn(text, "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (length == 0 || text[length] || (text[0] >= '0' && text[0] <= '9') ||
        mote_glsl_named_type(text))
        return FAIL_AT(
            error, name->where,
            "\"%s\" cannot be a name in GLSL: start with a letter, and use letters, digits and _",
            text);
    return true;
}

static bool is_allowed(const glsl_type *type, bool is_attribute) {
    return type->kind == TYPE_NUMERIC && !(is_attribute && type->scalar == SCALAR_BOOL);
}

static const glsl_type *read_length(arena *memory, const node *name, const char *brackets,
                                    const glsl_type *element) {
    int most = GLSL_MAX_TYPE_SIZE / element->size;
    int length = 0;
    const char *at = brackets + 1;
    for (; *at >= '0' && *at <= '9' && length <= most; at++)
        length = 10 * length + (*at - '0');
    if (length >= 1 && length <= most && same_text(at, "]"))
        return mote_glsl_array_type(memory, element, length);

    (void)FAIL_AT(memory->error, name->where, "expected %s[N], with N from 1 to %d", element->name,
                  most);
    return NULL;
}

const glsl_type *mote_read_type(arena *memory, const node *name, bool is_attribute) {
    if (!mote_node_check_kind(name, NODE_SCALAR, memory->error))
        return NULL;

    const char *brackets = node_text(name) + strcspn(node_text(name), "[");
    suggestion search = {
        .wrong = mote_arena_text(memory, node_text(name), (size_t)(brackets - node_text(name)))};
    if (!search.wrong)
        return NULL;

    const glsl_type *type = mote_glsl_named_type(search.wrong);
    if (type && is_allowed(type, is_attribute))
        return *brackets ? read_length(memory, name, brackets, type) : type;

    for (int i = 0; mote_glsl_builtin_type(i); i++)
        if (is_allowed(mote_glsl_builtin_type(i), is_attribute))
            mote_suggest(&search, mote_glsl_builtin_type(i)->name);
    (void)FAIL_AT(memory->error, name->where, "no %stype \"%s\"%s",
                  is_attribute ? "attribute " : "", search.wrong, mote_suggestion_hint(&search));
    return NULL;
}

static bool declare(system_plan *plan, entry declaration) {
    mote_error *error = plan->compiler->error;
    const char *name = node_text(declaration.key);
    const glsl_type *type = mote_read_type(plan->compiler->scratch, declaration.value, true);
    if (!type || !mote_check_identifier(declaration.key, error))
        return false;

    int number = mote_find_attribute(plan, name);
    if (number < 0)
        return mote_add_attribute(plan, name, type) >= 0;
    if (is_previous(number) || is_hit(number))
        return FAIL_AT(error, declaration.key->where, "\"%s\" is the engine's; choose another name",
                       name);

    attribute *known = &plan->attributes.items[number];
    if (type != known->type && !(number == ATTRIBUTE_CD && type == vector_type(SCALAR_FLOAT, 3)))
        return FAIL_AT(error, declaration.value->where, "\"%s\" is built in, as %s", name,
                       known->type->name);
    known->is_stored = true;
    return true;
}

bool mote_declare_attributes(system_plan *plan, const node *map) {
    if (!mote_node_check_kind(map, NODE_MAP, plan->compiler->error))
        return false;

    for (int i = 0; map && i < map->entries.count; i++)
        if (!declare(plan, map->entries.items[i]))
            return false;
    return true;
}

bool mote_expose_attributes(const system_plan *plan, list_kind list, bool with_custom,
                            external_list *externals) {
    for (int i = 0; i < (with_custom ? plan->attributes.count : STANDARD_ATTRIBUTES); i++) {
        if ((is_previous(i) && list < LIST_FORCES) || (is_hit(i) && list != LIST_UPDATE) ||
            plan->attributes.items[i].is_scratch)
            continue;

        glsl_external external = {.type = plan->attributes.items[i].type,
                                  .storage = STORAGE_ATTRIBUTE,
                                  .handle = i,
                                  .read_only = i == ATTRIBUTE_ID || is_previous(i)};
        for (int k = 0; (external.name = name_of(plan, i, k)); k++)
            if (!PUSH(plan->compiler->scratch, *externals, external))
                return false;
    }
    return true;
}

const glsl_variable *mote_attribute_use(const glsl_shader *shader, int number) {
    for (int i = 0; i < shader->globals.count; i++) {
        const glsl_variable *used = shader->globals.items[i];
        if (used->storage == STORAGE_ATTRIBUTE && used->handle == number)
            return used;
    }
    return NULL;
}

bool mote_note_attributes(system_plan *plan, const glsl_shader *shader, list_kind list) {
    if (list == LIST_FORCES && shader->raised_at.source)
        return FAIL_AT(plan->compiler->error, shader->raised_at,
                       "a force cannot raise an event; move this to `update`");

    mote_note_parameters(plan->compiler, shader);
    for (int i = 0; i < shader->globals.count; i++) {
        const glsl_variable *used = shader->globals.items[i];
        if (used->storage != STORAGE_ATTRIBUTE)
            continue;

        attribute *noted = &plan->attributes.items[used->handle];
        noted->is_named = true;
        noted->is_stored |= used->handle == ATTRIBUTE_AGE;

        // Every shape gives a normal, which few effects need after the birth.
        noted->is_stored |= used->handle == ATTRIBUTE_N && list >= LIST_FORCES;
        if (!used->written_at.source || (used->handle == ATTRIBUTE_N && list == LIST_EMIT))
            continue;

        // An integrator may evaluate the forces several times, at states that it then drops.
        if (list == LIST_FORCES && !is_accumulator(used->handle))
            return FAIL_AT(
                plan->compiler->error, used->written_at,
                "a force can add only to accel, force, gyration and damping; to write \"%s\", "
                "move this to `update`",
                used->name);

        noted->is_forced |= list == LIST_FORCES;
        noted->is_stored |= list != LIST_FORCES && !is_hit(used->handle);
        noted->is_updated |= list == LIST_INIT || list == LIST_UPDATE;
    }
    return true;
}

// An array's elements and a matrix's columns are named as attributes would be, so that every format
// can hold them: "trail_2.x".
static const char *column_name(arena *memory, const system_plan *plan, int number, int component) {
    const attribute *attr = &plan->attributes.items[number];
    size_t room = strlen(attr->name) + 16;
    char *name = NEW_ARRAY(memory, char, room);
    if (!name)
        return NULL;

    const glsl_type *type = attr->type;
    int length = snprintf(name, room, "%s", attr->name);
    while (!is_vector(type)) {
        type = mote_glsl_indexed_type(type);
        length += snprintf(name + length, room - length, "_%d", component / type->size);
        component %= type->size;
        if (mote_find_attribute(plan, name) >= 0) {
            (void)FAIL_AT(memory->error, plan->system->where,
                          "\"%s\" is both an attribute and an element of \"%s\"", name, attr->name);
            return NULL;
        }
    }

    if (type->size > 1)
        snprintf(name + length, room - length, ".%c",
                 (number == ATTRIBUTE_CD ? "rgba" : "xyzw")[component]);
    return name;
}

// A scene parameter with an attribute's name would hide the attribute from the system's code.
static bool check_against_parameters(const system_plan *plan) {
    const node *map = plan->compiler->parameter_map;
    for (int i = 0; map && i < map->entries.count; i++) {
        const node *name = map->entries.items[i].key;
        if (mote_find_attribute(plan, node_text(name)) >= 0)
            return FAIL_AT(plan->compiler->error, name->where,
                           "\"%s\" is also an attribute of \"%s\"; give the parameter another name",
                           node_text(name), plan->system->info.name);
    }
    return true;
}

bool mote_lay_out_columns(system_plan *plan) {
    arena *memory = plan->compiler->memory;
    particle_system *system = plan->system;
    const char **names = NEW_ARRAY(memory, const char *, plan->slot_count);
    scalar_type *types = NEW_ARRAY(memory, scalar_type, plan->slot_count);
    if (!names || !types || !check_against_parameters(plan))
        return false;

    plan->attributes.items[ATTRIBUTE_AGE].is_stored |=
        plan->attributes.items[ATTRIBUTE_LIFE].is_stored;
    int count = 0;
    for (int i = 0; i < plan->attributes.count; i++) {
        attribute *laid = &plan->attributes.items[i];
        if (!laid->is_stored || laid->is_scratch)
            continue;

        laid->column = count;
        for (int k = 0; k < laid->type->size; k++, count++) {
            types[count] = laid->type->scalar;
            names[count] = column_name(memory, plan, i, k);
            if (!names[count])
                return false;
        }
    }

    system->info.columns = names;
    system->info.column_types = types;
    system->info.column_count = count;
    return true;
}
