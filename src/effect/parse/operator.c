// Reads an operator in one of a system's lists, and binds its parameters.
#include "base/suggest.h"
#include "effect/assets/assets.h"
#include "effect/planning.h"
#include "effect/text.h"

#include <float.h>
#include <math.h>

const char *const mote_list_names[LIST_KINDS + 1] = {"emit", "init", "forces", "update", NULL};

// An emitter takes any attribute as a key. These are the ones worth a line of help.
static const mote_parameter_info birth_keys[] = {
    {"life", "float", "", "s", "", "How long a particle lives; for ever, if left out.", FLT_MIN,
     INFINITY},
    {"mass", "float", "1", "kg", "", "A particle's mass, which forces are divided by.", FLT_MIN,
     INFINITY},
    {"color", "color", "\"#ffffff\"", "", "", "A particle's initial colour, the attribute Cd.",
     -INFINITY, INFINITY},
    {"pscale", "float", "1", "", "", "Multiplies a particle's drawn size.", -INFINITY, INFINITY},
    {"angle", "float", "0", "degrees", "", "A particle's initial rotation, the roll of its sprite.",
     -INFINITY, INFINITY},
};

const mote_parameter_info *mote_birth_key(int index) {
    return index < COUNT_OF(birth_keys) ? &birth_keys[index]
                                        : mote_emission_key(index - COUNT_OF(birth_keys));
}

static bool name_operator(system_plan *plan, const node *name, operator_plan *op) {
    compiler *c = plan->compiler;
    if (!mote_check_name(name, c->error))
        return false;

    op->name = node_text(name);
    for (int i = 0; i < plan->operators.count; i++)
        if (same_text(plan->operators.items[i].name, op->name))
            return FAIL_AT(
                c->error, name->where,
                "this system already has an operator \"%s\"; give one of them another `name:`",
                op->name);

    op->path = mote_format_text(c->scratch, "%s.%s", plan->system->info.name, op->name);
    return op->path != NULL;
}

bool mote_begin_operator(system_plan *plan, list_kind list, const node *item) {
    compiler *c = plan->compiler;
    operator_plan op = {.list = list, .passes = 1};
    const node *kind;
    if (!mote_node_operator(item, &kind, &op.parameters, c->error))
        return false;

    const node *name = mote_node_get(op.parameters, "name");
    op.where = kind->where;
    if (!mote_define_named_operator(plan, list, kind, &op.defined) ||
        !name_operator(plan, name ? name : kind, &op))
        return false;

    if (!mote_has_word(op.defined.lists, mote_list_names[list]))
        return FAIL_AT(c->error, op.where, "%s cannot stand in `%s`; its place is: %s",
                       op.defined.name, mote_list_names[list], op.defined.lists);
    if (is_built_in_as(&op, "points") && !mote_load_point_file(plan, &op))
        return false;
    if (!mote_add_own_attributes(plan, &op) || !mote_make_linked_points(plan, &op) ||
        (op.defined.solver && !mote_begin_solver(plan, &op)))
        return false;
    return PUSH(c->scratch, plan->operators, op);
}

const parameter *mote_find_parameter(const operator_plan *op, const char *name) {
    for (int i = 0; i < op->defined.parameters.count; i++)
        if (same_text(op->defined.parameters.items[i].info.name, name))
            return &op->defined.parameters.items[i];
    return NULL;
}

const parameter_value *mote_bound_value(const compiler *c, const operator_plan *op,
                                        const char *name) {
    return c->values.items[mote_find_parameter(op, name)->variable->handle - FIRST_VALUE_HANDLE];
}

static bool varies(const compiler *c, const parameter_value *value, bool counts_measures) {
    if (value->is_shared || value->is_per_point)
        return value->is_per_point;

    for (int i = 0; value->kind == VALUE_EXPRESSION && i < value->shader->globals.count; i++) {
        const glsl_variable *used = value->shader->globals.items[i];
        if (used->storage == STORAGE_ATTRIBUTE ||
            (used->handle >= FIRST_VALUE_HANDLE &&
             varies(c, c->values.items[used->handle - FIRST_VALUE_HANDLE], counts_measures)))
            return true;
    }
    for (int i = 0; i < value->component_count; i++)
        if (varies(c, &value->components[i], counts_measures))
            return true;
    return value->kind == VALUE_BETWEEN || (counts_measures && value->kind == VALUE_MEASURE);
}

bool mote_value_differs(const compiler *c, const parameter_value *value) {
    return varies(c, value, false);
}

// A GPU's measures are on the device, where only the points' code can read them.
bool mote_value_is_per_point(const compiler *c, const parameter_value *value) {
    return varies(c, value, true);
}

// The sim reads an emitter's `rate` and `count`, rather than its shader.
static bool note_births(system_plan *plan, operator_plan *op, const char *name,
                        const parameter_value *value) {
    compiler *c = plan->compiler;
    if (same_text(name, "count"))
        op->count = (int)value->bits;
    if (!same_text(name, "rate"))
        return true;

    op->rate = value;
    if (mote_value_is_per_point(c, value))
        return FAIL_AT(c->error, value->where,
                       "a rate belongs to the emitter, so it cannot differ from point to point, or "
                       "read a measure");
    return true;
}

bool mote_bind_uniforms(system_plan *plan, operator_plan *op, const definition *defined,
                        const node *map) {
    compiler *c = plan->compiler;
    value_site site = {c, plan, op->list, op->path};

    for (int i = 0; i < defined->parameters.count; i++) {
        const parameter *wanted = &defined->parameters.items[i];
        const char *name = wanted->info.name;
        const node *given = mote_node_get(map, name);
        if (!wanted->variable || (!given && !wanted->variable->is_used && !defined->solver &&
                                  !(defined->tables && wanted->is_fixed)))
            continue;

        bool has_default =
            wanted->default_bits ||
            (wanted->type == mote_glsl_named_type("sampler1D") && wanted->info.default_value[0]);
        if (!given && !has_default && !op->is_kernel)
            return FAIL_AT(c->error, op->where, "%s needs a value for `%s`", defined->name, name);
        if (!given && !has_default)
            return FAIL_AT(
                c->error, wanted->variable->where,
                "the uniform \"%s\" has no value; give it one under the kernel's `uniforms:`",
                name);

        parameter read = *wanted;
        const collider_default *chosen = same_text(name, "point_radius") ? &plan->point_radius
                                         : same_text(name, "friction")   ? &plan->friction
                                                                         : NULL;
        if (!given && chosen && is_collider(defined)) {
            read.default_bits = &chosen->bits;
            given = chosen->formula;
        }

        const parameter_value *value = mote_read_value(&site, &read, given, op->where);
        wanted->variable->handle = mote_register_value(c, value);
        if (wanted->variable->handle < 0 ||
            (op->list == LIST_EMIT && !note_births(plan, op, name, value)))
            return false;
    }

    op->shader = defined->shader;
    return mote_note_attributes(plan, op->shader, op->list) &&
           mote_follow_origin(plan, op, defined);
}

static int birth_attribute(const system_plan *plan, const char *key) {
    int number = same_text(key, "color") ? ATTRIBUTE_CD : mote_find_attribute(plan, key);
    bool is_engines =
        number == ATTRIBUTE_ID || (number >= ATTRIBUTE_ACCEL && number < STANDARD_ATTRIBUTES);
    return is_engines ? -1 : number;
}

static bool assign_at_birth(system_plan *plan, operator_plan *op, int number, entry given) {
    compiler *c = plan->compiler;
    attribute *assigned = &plan->attributes.items[number];
    for (int i = 0; i < op->assignments.count; i++)
        if (op->assignments.items[i].attribute == number)
            return FAIL_AT(c->error, given.key->where,
                           "another key of this emitter already sets %s", assigned->name);

    parameter wanted = mote_plain_parameter(node_text(given.key), assigned->type);
    wanted.is_color = number == ATTRIBUTE_CD;
    if (assigned->is_positive)
        wanted.info.min = FLT_MIN;

    assigned->is_stored = true;
    value_site site = {c, plan, op->list, op->path};
    assignment result = {number, mote_read_value(&site, &wanted, given.value, op->where)};
    return result.value && PUSH(c->scratch, op->assignments, result);
}

static bool check_key(system_plan *plan, operator_plan *op, entry given) {
    suggestion search = {.wrong = node_text(given.key)};
    if (same_text(search.wrong, "name"))
        return true;

    for (int i = 0; i < op->defined.parameters.count; i++) {
        const char *name = op->defined.parameters.items[i].info.name;
        if (same_text(name, search.wrong))
            return true;
        mote_suggest(&search, name);
    }

    const mote_parameter_info *space = mote_space_key(&op->defined, op->list);
    if (space && same_text(search.wrong, space->name))
        return true;
    if (space)
        mote_suggest(&search, space->name);

    if (op->list == LIST_FORCES) {
        if (same_text(search.wrong, mote_region_key()->name))
            return true;
        mote_suggest(&search, mote_region_key()->name);
    }
    if (op->list == LIST_EMIT) {
        for (int i = 0; mote_emission_key(i); i++)
            if (same_text(search.wrong, mote_emission_key(i)->name))
                return true;
        if (birth_attribute(plan, search.wrong) >= 0)
            return assign_at_birth(plan, op, birth_attribute(plan, search.wrong), given);
        for (int i = 0; mote_birth_key(i); i++)
            mote_suggest(&search, mote_birth_key(i)->name);
        for (int i = STANDARD_ATTRIBUTES; i < plan->attributes.count; i++)
            mote_suggest(&search, plan->attributes.items[i].name);
    }

    mote_suggest(&search, "name");
    return FAIL_AT(plan->compiler->error, given.key->where, "%s has no parameter \"%s\"%s",
                   op->defined.name, search.wrong, mote_suggestion_hint(&search));
}

static bool bind(system_plan *plan, operator_plan *op) {
    for (int i = 0; op->parameters && i < op->parameters->entries.count; i++)
        if (!check_key(plan, op, op->parameters->entries.items[i]))
            return false;

    op->is_kernel = is_built_in_as(op, "kernel");
    if (op->is_kernel)
        return mote_bind_kernel(plan, op) && mote_bind_region(plan, op);
    return mote_bind_own_attributes(plan, op) &&
           mote_bind_uniforms(plan, op, &op->defined, op->parameters) &&
           (!op->defined.tables || mote_make_tables(plan, op)) &&
           (op->list != LIST_EMIT || (mote_read_emission(plan, op) && mote_add_links(plan, op))) &&
           (!op->solver || mote_bind_solver(plan, op)) && mote_bind_region(plan, op);
}

bool mote_bind_operator(system_plan *plan, operator_plan *op) {
    return mote_read_space(plan, op) && bind(plan, op) && mote_check_space(plan, op);
}
