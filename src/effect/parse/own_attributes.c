// The attributes that a built-in operator has besides the standard ones, by the tags in its file:
//
//     @attribute TYPE NAME     adds one to the system
//     @scratch TYPE NAME       adds one that scenes do not see, and that lasts only for a substep
//     @levels NAME...          these also exist on a grid's coarser levels
//     @key NAME attribute ...  the scene chooses one, which the shader knows as `value`
//     @key NAME input ...      the scene names another system, which the shader reads as input 1
//
// The shader is first parsed for its parameters alone, and again once all attributes are known.
#include "base/suggest.h"
#include "effect/assets/tables.h"
#include "effect/planning.h"

static bool expose(const system_plan *plan, const char *name, const glsl_type *type, int number,
                   external_list *externals) {
    int handle = number >= 0 ? number : plan->attributes.count + externals->count;
    return PUSH(plan->compiler->scratch, *externals,
                (glsl_external){name, type, STORAGE_ATTRIBUTE, handle, false, 0});
}

bool mote_expose_own_attributes(const system_plan *plan, const definition *defined, int chosen,
                                external_list *externals) {
    for (int i = 0; i < defined->attributes.count; i++) {
        own_attribute own = defined->attributes.items[i];
        if (!expose(plan, own.name, own.type, mote_find_attribute(plan, own.name), externals))
            return false;
    }

    const glsl_type *type =
        chosen < 0 ? vector_type(SCALAR_FLOAT, 1) : plan->attributes.items[chosen].type;
    if (defined->takes_attribute && !expose(plan, "value", type, chosen, externals))
        return false;

    arena *memory = plan->compiler->scratch;
    const glsl_type *whole = vector_type(SCALAR_INT, 1);
    return PUSH(memory, *externals,
                (glsl_external){"passNumber", whole, STORAGE_EXTERNAL, HANDLE_PASS, true, 0}) &&
           PUSH(memory, *externals,
                (glsl_external){"passCount", whole, STORAGE_EXTERNAL, HANDLE_PASS_COUNT, true, 0});
}

bool mote_add_own_attributes(system_plan *plan, const operator_plan *op) {
    for (int i = 0; i < op->defined.attributes.count; i++) {
        own_attribute own = op->defined.attributes.items[i];
        bool is_new = mote_find_attribute(plan, own.name) < 0;

        // The effect outlives the operator's definition.
        const char *name = mote_arena_text(plan->compiler->memory, own.name, strlen(own.name));
        int number = name ? mote_require_attribute(plan, name, own.type, op->where) : -1;
        if (number < 0)
            return false;

        attribute *added = &plan->attributes.items[number];
        added->is_scratch = own.is_scratch && (is_new || added->is_scratch);
        added->has_levels |= op->defined.levels && mote_has_word(op->defined.levels, own.name);
    }
    return true;
}

static bool can_be_named(const system_plan *plan, int number) {
    const attribute *known = &plan->attributes.items[number];
    bool is_engines = number >= ATTRIBUTE_ACCEL && number < STANDARD_ATTRIBUTES;
    return !is_engines && !known->is_scratch && is_vector(known->type) &&
           known->type->scalar == SCALAR_FLOAT;
}

int mote_read_attribute_name(system_plan *plan, const node *name) {
    mote_error *error = plan->compiler->error;
    if (!mote_node_check_kind(name, NODE_SCALAR, error))
        return -1;

    suggestion search = {.wrong = node_text(name)};
    int number = mote_find_attribute(plan, search.wrong);
    if (number >= 0 && can_be_named(plan, number)) {
        plan->attributes.items[number].is_stored = true;
        return number;
    }

    for (int i = 0; i < plan->attributes.count; i++)
        if (can_be_named(plan, i))
            mote_suggest(&search, plan->attributes.items[i].name);
    (void)FAIL_AT(error, name->where, "\"%s\" has no float or vector attribute \"%s\"%s",
                  plan->system->info.name, search.wrong, mote_suggestion_hint(&search));
    return -1;
}

bool mote_bind_own_attributes(system_plan *plan, operator_plan *op) {
    int chosen = -1;
    if (op->defined.takes_attribute) {
        const node *name = mote_required_key(plan->compiler, op, "attribute");
        chosen = name ? mote_read_attribute_name(plan, name) : -1;
        if (chosen < 0)
            return false;
    }

    const system_plan *input = plan;
    if (op->defined.input_key) {
        const node *name = mote_required_key(plan->compiler, op, op->defined.input_key);
        if (!name || !mote_add_input(plan, op, name))
            return false;
        input = op->inputs.items[0];
    }

    return (chosen < 0 && input == plan && op->defined.attributes.count == 0) ||
           mote_define_operator_for(plan, op->defined.file, chosen, input, &op->defined);
}
