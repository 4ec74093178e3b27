// Reads a system's `crowd:`: its groups and goals, and the program for what changes over time.
#include "solvers/crowd/operator/operator.h"

#include "effect/fuse/fuser.h"
#include "effect/planning.h"
#include "effect/text.h"

const parameter_value *mote_read_crowd_value(crowd_reader *reader, const char *list, int index,
                                             const parameter *wanted, const node *map) {
    compiler *c = reader->plan->compiler;
    const char *owner = mote_format_text(c->scratch, "%s.%s.%d", reader->op->path, list, index);
    if (!owner)
        return NULL;
    value_site site = {c, reader->plan, LIST_UPDATE, owner};
    const parameter_value *value =
        mote_read_value(&site, wanted, mote_node_get(map, wanted->info.name), map->where);

    if (value && mote_value_is_per_point(c, value)) {
        (void)FAIL_AT(
            c->error, value->where,
            "this belongs to the crowd as a whole, so it cannot differ from point to point");
        return NULL;
    }
    return value && PUSH(c->scratch, reader->values, value) ? value : NULL;
}

const uint32_t *mote_crowd_constant(const crowd_reader *reader, const parameter_value *value) {
    const uint32_t *inputs = reader->plan->compiler->effect->inputs.items;
    return value->kind == VALUE_CONSTANT ? inputs + value->input : NULL;
}

// Adds a source location to an error from the solver.
static bool locate_error(mote_error *error, source_location where) {
    return FAIL_AT(error, where, "%s", error->message);
}

static bool read_groups(crowd_reader *reader, const node *list) {
    static const char *const keys[] = {"speed", "radius", NULL};

    crowd_setup *setup = reader->setup;
    int count = list ? list->entries.count : 1;
    if (!mote_node_check_kind(list, NODE_LIST, reader->error))
        return false;
    if (list && (count < 1 || count > MOTE_CROWD_MAX_GROUPS))
        return FAIL_AT(reader->error, list->where, "a crowd has from 1 to %d groups",
                       MOTE_CROWD_MAX_GROUPS);

    mote_crowd_group *groups = NEW_ARRAY(reader->plan->compiler->memory, mote_crowd_group, count);
    for (int i = 0; groups && i < count; i++) {
        const node *item = list ? list->entries.items[i].value : NULL;
        const node *speed = mote_node_get(item, "speed");
        groups[i].radius = setup->desc.radius;
        if (!mote_node_check_keys(item, keys, "a group", reader->error) ||
            !mote_node_float(speed, 0, 1e6, &groups[i].speed, reader->error) ||
            !mote_node_float(mote_node_get(item, "radius"), 0, INFINITY, &groups[i].radius,
                             reader->error))
            return false;

        setup->own_speeds |= (uint32_t)(speed != NULL) << i;
        setup->has_sizes |= groups[i].radius != groups[0].radius && groups[0].radius > 0;
    }

    system_plan *plan = reader->plan;
    if (mote_find_attribute(plan, "agent_radius") >= 0) {
        setup->has_sizes |= groups && groups[0].radius > 0;
        if (mote_require_attribute(plan, "agent_radius", vector_type(SCALAR_FLOAT, 1),
                                   reader->op->where) < 0)
            return false;
    }

    plan->attributes.items[ATTRIBUTE_PSCALE].is_stored |= setup->has_sizes;
    setup->desc.groups = groups;
    setup->desc.group_count = count;
    return groups != NULL;
}

static bool read_goal(crowd_reader *reader, const node *item) {
    static const char *const keys[] = {"position", "radius", "size", "group", "exit", NULL};
    crowd_setup *setup = reader->setup;
    mote_error *error = reader->error;
    mote_goal goal = mote_goal_defaults();
    const node *size = mote_node_get(item, "size");
    float extent[2] = {0, 0};
    if (!mote_node_check_keys(item, keys, "a goal", error) ||
        !mote_node_vector(size, 2, extent, error) ||
        !mote_node_int(mote_node_get(item, "group"), 0, setup->desc.group_count - 1, &goal.group,
                       error) ||
        !mote_node_bool(mote_node_get(item, "exit"), "exit", &goal.exit, error))
        return false;
    if (!mote_node_get(item, "position"))
        return FAIL_AT(error, item->where, "a goal needs a `position`");

    uint32_t usual_radius = bits_of_float(size ? 0 : goal.radius);
    parameter position = mote_plain_parameter("position", vector_type(SCALAR_FLOAT, 2));
    parameter radius = mote_plain_parameter("radius", vector_type(SCALAR_FLOAT, 1));
    radius.info.min = 0;
    radius.default_bits = &usual_radius;

    int index = setup->goals.count;
    const parameter_value *at = mote_read_crowd_value(reader, "goals", index, &position, item);
    if (!at || !mote_read_crowd_value(reader, "goals", index, &radius, item))
        return false;

    const uint32_t *fixed = mote_crowd_constant(reader, at);
    if (fixed)
        goal.position = (mote_vec2){float_of_bits(fixed[0]), float_of_bits(fixed[1])};
    goal.extent = (mote_vec2){extent[0], extent[1]};
    return (mote_goal_check(&goal, &setup->desc, error) || locate_error(error, at->where)) &&
           PUSH(reader->plan->compiler->memory, setup->goals, goal);
}

static bool read_goals(crowd_reader *reader, const node *list) {
    if (!mote_node_check_kind(list, NODE_LIST, reader->error))
        return false;
    if (list && list->entries.count > MOTE_CROWD_MAX_GOALS)
        return FAIL_LIMIT(reader->error, list->where, "a crowd has at most %d goals",
                          MOTE_CROWD_MAX_GOALS);

    for (int i = 0; list && i < list->entries.count; i++)
        if (!read_goal(reader, list->entries.items[i].value))
            return false;
    return true;
}

static bool read_overlays(crowd_reader *reader, const node *list) {
    static const char *const names[OVERLAY_COUNT + 1] = {"density", "pressure", "flow", NULL};
    if (!mote_node_check_kind(list, NODE_LIST, reader->error))
        return false;

    for (int i = 0; list && i < list->entries.count; i++) {
        int chosen = 0;
        if (!mote_node_choice(list->entries.items[i].value, names, "overlay", &chosen,
                              reader->error))
            return false;
        reader->setup->overlays[chosen] = true;
    }
    return true;
}

// A program of one row, for the time at the end of the substep.
static bool build_program(crowd_reader *reader) {
    fuser f;
    stage evaluation = {0};
    if (!mote_fuser_begin(&f, reader->plan, &evaluation))
        return false;

    f.current = reader->op;
    f.is_on_cpu = true;
    *slot_value(&f, attribute_slot(&f, ATTRIBUTE_ID)) = ir_int(&f.ir, 0);
    mote_fuser_start_code(&f, hash_text(0, reader->op->path));

    int attribute_slots = f.slots.count;
    for (int i = 0; i < reader->values.count && !f.ir.failed; i++) {
        const parameter_value *value = reader->values.items[i];
        ir_value words[MAX_VALUE_SIZE] = {0};
        mote_lower_value(&f, value, words);

        int first = mote_fuser_add_slots(&f, value->type->size, f.slots.count - attribute_slots);
        for (int k = 0; k < value->type->size && !f.ir.failed; k++)
            *slot_value(&f, first + k) = words[k];
    }

    mote_fuser_drop_slots(&f, attribute_slots);
    if (!mote_fuser_end(&f))
        return false;

    reader->setup->program = evaluation.passes.items[0].program;
    return true;
}

static uint32_t fixed_bits(const crowd_reader *reader, const char *name) {
    return mote_bound_value(reader->plan->compiler, reader->op, name)->bits;
}

static mote_crowd_desc read_numbers(const crowd_reader *reader) {
    const compiler *c = reader->plan->compiler;
    mote_crowd_desc desc = mote_crowd_defaults();
    desc.radius = float_of_bits(fixed_bits(reader, "radius"));
    desc.pedestrians = fixed_bits(reader, "pedestrians");
    desc.contacts = fixed_bits(reader, "contacts");
    desc.anticipation = float_of_bits(fixed_bits(reader, "anticipation"));
    desc.route_budget = (int)fixed_bits(reader, "route_budget");
    desc.iterations = (int)fixed_bits(reader, "iterations");

    double densest = mote_value_maximum(c, mote_bound_value(c, reader->op, "max_density"));
    desc.max_density = (float)fmin(densest, 1e12);
    return desc;
}

static bool record_bounds(const crowd_reader *reader) {
    compiler *c = reader->plan->compiler;
    crowd_setup *setup = reader->setup;
    const parameter_value *speed = mote_bound_value(c, reader->op, "speed");
    setup->starts_congested =
        mote_value_maximum(c, mote_bound_value(c, reader->op, "congestion")) > 0;

    bool has_keys = speed->kind == VALUE_KEYS;
    int count = speed->kind == VALUE_BETWEEN ? 2 : speed->kind == VALUE_CONSTANT;
    for (int i = 0; i < (has_keys ? speed->key_count : count); i++)
        if (!PUSH(c->memory, setup->speed_inputs, speed->input + (has_keys ? 2 * i + 1 : i)))
            return false;
    return true;
}

bool mote_prepare_crowd(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    const node *map = mote_node_get(op->parameters, "map");
    const solver_instance *first = crowd_of(plan->system);
    if (!plan->mover || !first || first != op->solver)
        return FAIL_AT(c->error, op->where, "`crowd:` is a key of the system, beside `emit`");
    if (!map)
        return FAIL_AT(c->error, op->where, "a crowd needs a `map`, such as {size: [128, 128]}");

    crowd_reader reader = {plan, op, NEW(c->memory, crowd_setup), c->error, {0}};
    if (!reader.setup)
        return false;

    op->solver->setup = reader.setup;
    reader.setup->desc = read_numbers(&reader);
    return record_bounds(&reader) && mote_read_crowd_map(&reader, map) &&
           read_groups(&reader, mote_node_get(op->parameters, "groups")) &&
           (mote_crowd_check(&reader.setup->desc, c->error) || locate_error(c->error, op->where)) &&
           read_goals(&reader, mote_node_get(op->parameters, "goals")) &&
           read_overlays(&reader, mote_node_get(op->parameters, "overlays")) &&
           (reader.values.count == 0 || build_program(&reader));
}
