// Makes curves of size and opacity multiply what a point already has, rather than replace it.
//
// An operator cannot just multiply the attribute, as that would compound from step to step. So the
// first such operator in `update` starts from the value at birth, which is kept only if an emitter,
// a kernel in `init` or the host may set it.
#include "effect/assets/shape_tables.h"
#include "effect/planning.h"

typedef struct scaled_attribute {
    int attribute;
    const char *expression;
    const char *at_birth; // the attribute that keeps it
    const char *setters;  // the operators that set it afresh at every step
} scaled_attribute;

static const scaled_attribute size = {ATTRIBUTE_PSCALE, "pscale", "birth_pscale",
                                      "size_over_life size_by_speed"};
static const scaled_attribute opacity = {
    ATTRIBUTE_CD, "Cd.a", "birth_opacity",
    "opacity_over_life opacity_by_speed color_over_life color_by_speed"};

static bool sets_at_birth(const system_plan *plan, const operator_plan *op, int number) {
    const attribute *wanted = &plan->attributes.items[number];
    bool sets = writes_attribute(op, number);
    for (int i = 0; i < op->assignments.count; i++)
        sets |= op->assignments.items[i].attribute == number;
    for (int i = 0; i < op->inherited.count; i++)
        sets |= op->inherited.items[i].child == number;
    for (int i = 0; i < op->points.column_count; i++)
        sets |= op->point_slots[i] == wanted->slot + wanted->type->size - 1;
    return sets;
}

static const parameter_value *expression(system_plan *plan, const operator_plan *op,
                                         const char *text) {
    node *given = mote_node_scalar(plan->compiler->scratch, text, op->where);
    if (!given)
        return NULL;
    given->scalar.name = op->path;
    parameter wanted = mote_plain_parameter("base", vector_type(SCALAR_FLOAT, 1));
    return mote_read_value(&(value_site){plan->compiler, plan, op->list, op->path}, &wanted, given,
                           op->where);
}

// A file that mote exported may have brought the attribute already.
static bool keep_from_birth(system_plan *plan, const scaled_attribute *kept) {
    int number = mote_find_attribute(plan, kept->at_birth);
    if (number < 0)
        number = mote_add_attribute(plan, kept->at_birth, vector_type(SCALAR_FLOAT, 1));

    for (int i = 0; number >= 0 && plan->operators.items[i].list == LIST_EMIT; i++) {
        operator_plan *op = &plan->operators.items[i];
        if (sets_at_birth(plan, op, number))
            continue;

        assignment last = {number, expression(plan, op, kept->expression)};
        if (!last.value || !PUSH(plan->compiler->scratch, op->assignments, last))
            return false;
    }
    return number >= 0;
}

// An emitter with no births of its own is there for the host to spawn through.
static bool may_set(const system_plan *plan, const operator_plan *op, int number) {
    if (op->list != LIST_EMIT)
        return op->list == LIST_INIT && is_users(op) && writes_attribute(op, number);

    bool spawns = op->schedule.burst > 0 || op->rate || op->schedule.per_metre != NO_INPUT;
    return sets_at_birth(plan, op, number) || !(spawns || op->source);
}

static bool set_base(system_plan *plan, const operator_plan *op, const scaled_attribute *scaled) {
    bool is_fresh = op->list == LIST_INIT;
    bool is_born_with = false;
    for (const operator_plan *before = plan->operators.items; before < op; before++) {
        is_fresh |=
            before->list == op->list && mote_has_word(scaled->setters, before->defined.name);
        is_born_with |= may_set(plan, before, scaled->attribute);
    }
    if (!is_fresh && !is_born_with)
        return mote_set_uniform_constant(plan->compiler, op, "base", &(float){1});
    if (!is_fresh && !keep_from_birth(plan, scaled))
        return false;

    const parameter_value *base =
        expression(plan, op, is_fresh ? scaled->expression : scaled->at_birth);
    return base && mote_set_uniform_value(plan->compiler, op, "base", *base);
}

bool mote_make_size_base(system_plan *plan, operator_plan *op) {
    return set_base(plan, op, &size);
}

bool mote_make_opacity_base(system_plan *plan, operator_plan *op) {
    return set_base(plan, op, &opacity);
}
