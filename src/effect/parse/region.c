// Limits any force to a region: the force runs unchanged, and what it added is then scaled by the
// region's weight.
#include "effect/fuse/fuser.h"
#include "effect/planning.h"
#include "effect/text.h"

#include <math.h>

// The keys that a shape has no use for, in the order of the choices in ops/parts/region.glsl.
static const char *const unused_keys[] = {"size height rotation", "radius height", "size",
                                          "radius height size"};

const mote_parameter_info *mote_region_key(void) {
    static const mote_parameter_info key = {
        "region",  "map",   "", "", "", "Limits the force to a shape, with a falloff.",
        -INFINITY, INFINITY};
    return &key;
}

static bool check_keys(const compiler *c, const operator_plan *region) {
    LIST(const char *) names = {0};
    for (int i = 0; i < region->defined.parameters.count; i++)
        if (!PUSH(c->scratch, names, region->defined.parameters.items[i].info.name))
            return false;
    return PUSH(c->scratch, names, NULL) &&
           mote_node_check_kind(region->parameters, NODE_MAP, c->error) &&
           mote_node_check_keys(region->parameters, names.items, "a region", c->error);
}

static bool check_shape(const compiler *c, const operator_plan *region) {
    uint32_t shape = mote_bound_value(c, region, "shape")->bits;
    for (int i = 0; i < region->parameters->entries.count; i++) {
        const node *key = region->parameters->entries.items[i].key;
        if (mote_has_word(unused_keys[shape], node_text(key)))
            return FAIL_AT(c->error, key->where, "this region's `shape` is %s, which has no `%s`",
                           mote_find_parameter(region, "shape")->choices[shape], node_text(key));
    }
    return true;
}

// Hides the unused keys from the host too. The region's parameters are the effect's last, from
// `first` on.
static void hide_unused_keys(const compiler *c, const operator_plan *region, int first) {
    const char *unused = unused_keys[mote_bound_value(c, region, "shape")->bits];
    live_parameter *all = c->effect->parameters.items;
    int kept = first;
    for (int i = first; i < c->effect->parameters.count; i++)
        if (!mote_has_word(unused, strrchr(all[i].info.name, '.') + 1))
            all[kept++] = all[i];
    c->effect->parameters.count = kept;
}

static bool adds_a_force(const operator_plan *op) {
    for (int number = ATTRIBUTE_ACCEL; number <= ATTRIBUTE_DAMPING; number++)
        if (mote_attribute_use(op->shader, number))
            return true;
    return false;
}

bool mote_bind_region(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    const node *given = mote_node_get(op->parameters, mote_region_key()->name);
    if (op->list != LIST_FORCES || !given || mote_find_parameter(op, mote_region_key()->name))
        return true;
    if (!adds_a_force(op))
        return FAIL_AT(c->error, given->where, "%s adds no force for a region to limit", op->name);

    const char *path = mote_format_text(c->scratch, "%s.region", op->path);
    operator_plan *region = NEW(c->scratch, operator_plan);
    if (!path || !region)
        return false;

    *region = (operator_plan){.path = path,
                              .where = given->where,
                              .list = LIST_FORCES,
                              .parameters = given,
                              .is_in_other_space = op->is_in_other_space};
    op->region = region;
    int first = c->effect->parameters.count;
    if (!mote_define_operator(plan, mote_find_part("parts/region.glsl"), &region->defined) ||
        !check_keys(c, region) || !mote_bind_uniforms(plan, region, &region->defined, given) ||
        !check_shape(c, region))
        return false;

    hide_unused_keys(c, region, first);
    return true;
}

// Weights of 0 and 1 are exact, so that a force leaves no trace outside its region, even if it is
// infinite there.
void mote_lower_in_region(fuser *f, const operator_plan *op) {
    ir_builder *ir = &f->ir;
    int first = attribute_slot(f, ATTRIBUTE_ACCEL);
    ir_value was_killed = f->host.killed;
    ir_value before[ACCUMULATOR_SIZE];
    for (int i = 0; i < ACCUMULATOR_SIZE; i++)
        before[i] = *slot_value(f, first + i);

    int origin = f->origin;
    f->origin = 0;
    mote_glsl_lower(op->region->shader, ir, &f->host, NULL);
    f->origin = origin;
    ir_value weight = *slot_value(f, first);
    ir_value acts = ir_binary(ir, IR_LESS, ir_float(ir, 0.0f), weight);
    ir_value is_partial = ir_binary(ir, IR_LESS, weight, ir_float(ir, 1.0f));
    *slot_value(f, first) = before[0];

    mote_glsl_lower(op->shader, ir, &f->host, NULL);
    f->host.killed = ir_select(ir, acts, f->host.killed, was_killed);
    for (int i = 0; i < ACCUMULATOR_SIZE; i++) {
        ir_value *sum = slot_value(f, first + i);
        if (*sum == before[i])
            continue;

        ir_value part =
            ir_multiply_add(ir, ir_binary(ir, IR_SUBTRACT, *sum, before[i]), weight, before[i]);
        *sum = ir_select(ir, acts, ir_select(ir, is_partial, part, *sum), before[i]);
    }
}
