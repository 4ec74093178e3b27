// Sorts a system's colliders into the sources of contacts that its routine walks.
//
// Colliders that treat a point alike share a list, which costs the same to compile however long it
// is. A collider is compiled in by itself if it needs code of its own, or if a list would not help.
#include "effect/fuse/colliders.h"

#include "backend/vm/program.h"
#include "effect/assets/shape_files.h"
#include "effect/planning.h"

// No broad phase can pass over a collider that has no bounds. This many are compiled in.
#define MAX_COMPILED_UNBOUNDED 4

static const char *const material_names[MATERIALS] = {"point_radius", "bounce", "friction"};

typedef struct planner {
    system_plan *plan;
    LIST(contact_source) sources;
    int bounded_count; // among the system's colliders
    int compiled_unbounded;
    int list_count;
} planner;

// Values

static const parameter_value *value_named(const compiler *c, const operator_plan *op,
                                          const char *name) {
    const parameter *found = mote_find_parameter(op, name);
    return found && found->variable ? mote_bound_value(c, op, name) : NULL;
}

static const parameter_value *moving(compiler *c, const parameter_value *given, uint32_t flags) {
    parameter_value *pair = NEW_ARRAY(c->scratch, parameter_value, 2);
    if (!pair)
        return NULL;

    pair[1] = *given;
    pair[0] = (parameter_value){
        .kind = VALUE_MOVING, .type = given->type, .bits = flags, .components = &pair[1]};
    return pair;
}

static bool find_values(compiler *c, contact_source *added) {
    const operator_plan *op = added->op;
    const parameter_value **values = added->values;
    for (int k = 0; k < MATERIALS; k++)
        values[COLLIDER_POINT_RADIUS + k] = value_named(c, op, material_names[k]);
    if (op->collider->shape.kind == SHAPE_WORLD)
        return true;

    static const char *const sizes[] = {"size", "radius", "scale"};
    for (int i = 0; i < COUNT_OF(sizes) && !values[COLLIDER_SIZE]; i++)
        values[COLLIDER_SIZE] = value_named(c, op, sizes[i]);
    values[COLLIDER_SIZE + 1] = value_named(c, op, "height");
    values[COLLIDER_MAX_SPEED] = value_named(c, op, "max_speed");

    const parameter_value *angles = value_named(c, op, "rotation");
    values[COLLIDER_POSITION] = value_named(c, op, "position");
    values[COLLIDER_ROTATION] = angles ? angles : value_named(c, op, "normal");

    for (int i = 0; i < COLLIDER_POSE_SIZE; i++) {
        const parameter_value *given = values[i];
        if (!given)
            continue;

        uint32_t flags = given == angles && angles->kind == VALUE_CONSTANT ? MOVING_ANGLES : 0;
        values[i] = moving(c, given, flags);
        values[COLLIDER_POSE_SIZE + i] = moving(c, given, flags | MOVING_EARLIER);
        if (!values[i] || !values[COLLIDER_POSE_SIZE + i])
            return false;
    }
    return true;
}

static bool is_material(int value) {
    return value >= COLLIDER_POINT_RADIUS && value < COLLIDER_POINT_RADIUS + MATERIALS;
}

static bool has_formula(const collider *of) {
    return of->shape.kind == SHAPE_FORMULA || of->shape.kind == SHAPE_HEIGHT_FORMULA;
}

// Sets the source's `is_per_point`. A collider needs code if its shape or pose does.
static bool check_values(system_plan *plan, contact_source *added, bool *needs_code) {
    *needs_code = has_formula(added->op->collider);
    for (int i = 0; i < COLLIDER_VALUES; i++) {
        const parameter_value *value = added->values[i];
        bool is_per_point = false;
        if (value && value->kind == VALUE_MOVING)
            value = value->bits & MOVING_EARLIER ? NULL : value->components;
        if (value && !mote_check_per_point(plan, added->op, value, &is_per_point))
            return false;

        if (is_material(i))
            added->is_per_point[i - COLLIDER_POINT_RADIUS] = is_per_point;
        else
            *needs_code |= is_per_point;
    }
    return true;
}

// The sim needs a material only for a record that holds it.
static bool bind_values(system_plan *plan, const contact_source *added) {
    const parameter_value *values[COLLIDER_VALUES];
    memcpy(values, added->values, sizeof values);
    for (int k = 0; k < MATERIALS; k++)
        if (added->is_per_point[k] || !added->op->collider->layer)
            values[COLLIDER_POINT_RADIUS + k] = NULL;
    return mote_bind_collider_values(plan, added->op, values);
}

// Lists

static bool same_node(const node *a, const node *b) {
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->entries.count != b->entries.count ||
        (a->kind == NODE_SCALAR && !same_text(node_text(a), node_text(b))))
        return false;

    for (int i = 0; i < a->entries.count; i++)
        if (!same_node(a->entries.items[i].key, b->entries.items[i].key) ||
            !same_node(a->entries.items[i].value, b->entries.items[i].value))
            return false;
    return true;
}

static uint32_t response_of(const compiler *c, const operator_plan *op) {
    return mote_bound_value(c, op, "response")->bits;
}

static bool can_share(const compiler *c, const contact_source *a, const contact_source *b) {
    bool can = a->run == b->run && response_of(c, a->op) == response_of(c, b->op);
    for (int k = 0; can && k < MATERIALS; k++)
        can =
            a->is_per_point[k] == b->is_per_point[k] &&
            (!a->is_per_point[k] || same_node(mote_node_get(a->op->parameters, material_names[k]),
                                              mote_node_get(b->op->parameters, material_names[k])));
    return can;
}

static uint32_t kinds_in(shape_data shape) {
    return 1u << shape.kind | (uint32_t)(shape.tree != NO_DATA) << SHAPE_MESH;
}

// Sets the collider's layer, unless all of them are taken.
static bool join_list(planner *p, contact_source *added) {
    collider *joining = added->op->collider;
    for (int i = 0; i < p->sources.count; i++) {
        contact_source *list = &p->sources.items[i];
        if (list->layer && can_share(p->plan->compiler, list, added)) {
            joining->layer = list->layer;
            list->kinds |= kinds_in(joining->shape);
            return true;
        }
    }
    if (p->list_count == 32)
        return true;

    added->layer = joining->layer = 1u << p->list_count++;
    added->kinds = kinds_in(joining->shape);
    return PUSH(p->plan->compiler->scratch, p->sources, *added);
}

static bool is_bounded(const collider *of) {
    int kind = of->shape.kind;
    return !of->contains && kind != SHAPE_PLANE && kind != SHAPE_HEIGHT_MAP && !has_formula(of) &&
           kind != SHAPE_WORLD;
}

// A pass tests one collider against all its points faster than a list could pick them out.
static bool is_faster_compiled(planner *p, const collider *of) {
    return is_bounded(of) ? p->bounded_count == 1
                          : p->compiled_unbounded++ < MAX_COMPILED_UNBOUNDED;
}

// Whether an input is the time, the sim's pose, or a parameter that the host can set.
static bool can_change(const mote_effect *effect, int input) {
    for (int i = 0; i < effect->parameters.count; i++) {
        const live_parameter *live = &effect->parameters.items[i];
        if (input >= live->input && input < live->input + live->info.count)
            return true;
    }
    return input == INPUT_TIME_HIGH || (input >= INPUT_POSE && input < INPUT_POSE + POSE_SIZE);
}

static bool bind_formula(system_plan *plan, contact_source *added) {
    compiler *c = plan->compiler;
    const collider *of = added->op->collider;
    if (!mote_build_drawn_formula(plan, added->op))
        return false;

    bool may_change = false;
    const vm_program *code = of->formula->bytecode;
    for (int i = 0; i < code->inputs.count; i++)
        may_change |= can_change(c->effect, (int)code->inputs.items[i].word);
    if (!may_change)
        return true;

    const parameter_value *formula = c->values.items[of->shape.field - FIRST_VALUE_HANDLE];
    added->formula = mote_register_value(c, moving(c, formula, 0));
    added->earlier_formula = mote_register_value(c, moving(c, formula, MOVING_EARLIER));
    return added->formula >= 0 && added->earlier_formula >= 0;
}

static bool compile_in(planner *p, contact_source *added) {
    compiler *c = p->plan->compiler;
    collider *compiled = added->op->collider;
    compiled->swept_input = c->effect->inputs.count;
    for (int i = 0; i < 4; i++)
        if (!PUSH(c->memory, c->effect->inputs, 0))
            return false;

    return (!has_formula(compiled) || bind_formula(p->plan, added)) &&
           PUSH(c->scratch, p->sources, *added);
}

static bool add_collider(planner *p, const operator_plan *op, int run) {
    compiler *c = p->plan->compiler;
    system_colliders *own = &p->plan->system->colliders;
    contact_source added = {.op = op, .run = run};
    p->plan->attributes.items[ATTRIBUTE_STUCK].is_stored |= response_of(c, op) == RESPONSE_STICK;
    if (!find_values(c, &added))
        return false;
    if (op->collider->shape.kind == SHAPE_WORLD) {
        own->has_world = own->is_general = true;
        return PUSH(c->scratch, p->sources, added);
    }

    op->collider->number = ++own->count;

    bool needs_code;
    op->collider->is_in_other_space = op->is_in_other_space;
    if (!check_values(p->plan, &added, &needs_code) ||
        (!needs_code && (op->is_in_other_space || !is_faster_compiled(p, op->collider)) &&
         !join_list(p, &added)))
        return false;
    if (op->is_in_other_space && !op->collider->layer)
        return FAIL_AT(c->error, op->where,
                       "a collider that is a formula, or differs from point to point, must be in "
                       "its system's space; its formula can read simToWorld or worldToSim");

    own->is_general |= op->is_in_other_space;
    own->has_list |= op->collider->layer != 0;
    return (op->collider->layer || compile_in(p, &added)) && bind_values(p->plan, &added) &&
           PUSH(c->memory, c->effect->colliders, op->collider);
}

bool mote_plan_colliders(system_plan *plan) {
    compiler *c = plan->compiler;
    operator_plan *first = plan->operators.items;
    operator_plan *end = first + plan->operators.count;
    planner p = {.plan = plan};
    int runs = 0;
    for (const operator_plan *op = first; op < end; op++) {
        p.bounded_count += op->collider && is_bounded(op->collider);
        runs += op->collider && (op + 1 == end || !op[1].collider);
    }

    plan->system->colliders = (system_colliders){.first = c->effect->colliders.count,
                                                 .shapes = c->shapes ? mote_shape_table(c) : 0};
    int run = 0;
    for (operator_plan *op = first; op < end; op++) {
        if (!op->collider)
            continue;
        if (!add_collider(&p, op, run))
            return false;

        op->passes = op + 1 == end || !op[1].collider;
        if (op->passes == 0)
            continue;

        int start = 0;
        while (run < runs - 1 && p.sources.items[start].run < run)
            start++;
        if (!mote_bind_routine(plan, op, p.sources.items + start, p.sources.count - start, run++))
            return false;
    }
    return true;
}
