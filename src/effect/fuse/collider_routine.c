// Makes an operator into ops/parts/collide.glsl, and sets the routine's uniforms for each source.
#include "base/string_builder.h"
#include "effect/assets/tables.h"
#include "effect/fuse/colliders.h"
#include "effect/planning.h"

// So that an array of their vectors is a type that GLSL can have.
#define MAX_SOURCES 256

// What the host's list can hold.
#define WORLD_KINDS ((1u << (SHAPE_MESH + 1)) - 1)

// The uniforms of ops/parts/collider_sources.glsl that have an element for each source.
// clang-format off
#define ARRAYS(X) \
    X(kind) X(shapes) X(response) X(bounce) X(friction) X(pointRadius) X(isRepeated) \
    X(list) X(layers) X(listedKinds) X(listsBounce) X(listsFriction) \
    X(number) X(contains) X(size) X(thickness) X(field) X(tree) X(side) X(position) X(rotation) \
    X(earlierPosition) X(earlierRotation) X(maxSpeed) X(isSwept) X(spin) X(earlierSize) \
    X(earlierField)
// clang-format on

#define DECLARE(name) parameter_value name;
#define DESCRIBE(name) {#name, offsetof(elements, name)},

typedef struct elements {
    ARRAYS(DECLARE)
} elements;

static const struct {
    const char *name;
    size_t offset;
} arrays[] = {ARRAYS(DESCRIBE)};

static parameter_value fixed(scalar_type type, uint32_t bits) {
    return (parameter_value){.kind = VALUE_FIXED, .type = vector_type(type, 1), .bits = bits};
}

static parameter_value fixed_int(int value) {
    return fixed(SCALAR_INT, (uint32_t)value);
}

static parameter_value fixed_bool(bool truth) {
    return fixed(SCALAR_BOOL, truth ? UINT32_MAX : 0);
}

static parameter_value from_inputs(scalar_type type, int size, int first) {
    return (parameter_value){
        .kind = VALUE_CONSTANT, .type = vector_type(type, size), .input = first};
}

static parameter_value bool_input(int input) {
    return input == NO_INPUT ? fixed_bool(false) : from_inputs(SCALAR_BOOL, 1, input);
}

static parameter_value or_zero(const parameter_value *value) {
    return value ? *value : fixed(SCALAR_FLOAT, 0);
}

// From a vector, or from up to three numbers. The components are NULL if memory runs out.
static parameter_value vector_from(compiler *c, const parameter_value *const values[3]) {
    if (values[0] && values[0]->type->size == 3)
        return *values[0];

    parameter_value *parts = NEW_ARRAY(c->scratch, parameter_value, 3);
    for (int k = 0; parts && k < 3; k++)
        parts[k] = or_zero(values[k]);
    return (parameter_value){.kind = VALUE_COMPONENTS,
                             .type = vector_type(SCALAR_FLOAT, 3),
                             .components = parts,
                             .component_count = 3};
}

static bool is_whole(const parameter_value *value) {
    return value->kind != VALUE_COMPONENTS || value->components;
}

static bool describe_own(compiler *c, const collider *own, const contact_source *from,
                         elements *e) {
    const parameter_value *const *values = from->values;
    e->number = fixed_int(own->number);
    e->contains = fixed_bool(own->contains);
    e->size = vector_from(c, values + COLLIDER_SIZE);
    e->thickness = or_zero(own->formula ? mote_bound_value(c, from->op, "thickness") : NULL);
    e->field = fixed_int(from->formula ? from->formula : own->shape.field);
    e->earlierField = fixed_int(from->earlier_formula ? from->earlier_formula : NO_DATA);
    e->tree = fixed_int(own->shape.tree);
    e->side = fixed(SCALAR_FLOAT, bits_of_float(own->shape.side));
    e->position = vector_from(c, values + COLLIDER_POSITION);
    e->rotation = vector_from(c, values + COLLIDER_ROTATION);
    e->earlierPosition = vector_from(c, values + COLLIDER_EARLIER_POSITION);
    e->earlierRotation = vector_from(c, values + COLLIDER_EARLIER_ROTATION);
    e->earlierSize = vector_from(c, values + COLLIDER_EARLIER_SIZE);
    e->maxSpeed = or_zero(values[COLLIDER_MAX_SPEED]);
    e->isSwept = bool_input(own->swept_input);
    e->spin = own->swept_input == NO_INPUT ? e->position
                                           : from_inputs(SCALAR_FLOAT, 3, own->swept_input + 1);
    return is_whole(&e->size) && is_whole(&e->earlierSize) && is_whole(&e->position) &&
           is_whole(&e->rotation) && is_whole(&e->earlierPosition) && is_whole(&e->earlierRotation);
}

static int sim_table(const system_plan *plan, int which) {
    int system = which == TABLE_WORLD_SHAPES ? 0 : (int)(plan - plan->compiler->plans);
    return mote_add_table(plan->compiler, (table_source){.system = system, .column = which});
}

static bool describe(system_plan *plan, const contact_source *from, int run, elements *e) {
    static const collider none = {.swept_input = NO_INPUT};
    static const contact_source nothing = {0};
    compiler *c = plan->compiler;
    const collider *own = from->op->collider;
    bool is_world = own->shape.kind == SHAPE_WORLD;
    int list = is_world      ? sim_table(plan, TABLE_WORLD)
               : from->layer ? sim_table(plan, TABLE_COLLIDERS)
                             : 0;
    int shapes = is_world ? sim_table(plan, TABLE_WORLD_SHAPES) : plan->system->colliders.shapes;

    bool is_listed[MATERIALS];
    parameter_value *materials[] = {&e->pointRadius, &e->bounce, &e->friction};
    for (int k = 0; k < MATERIALS; k++) {
        is_listed[k] = from->layer && !from->is_per_point[k];
        *materials[k] = or_zero(is_listed[k] ? NULL : from->values[COLLIDER_POINT_RADIUS + k]);
    }

    e->kind = fixed_int(from->layer ? SHAPE_LIST : own->shape.kind);
    e->shapes = fixed_int(shapes);
    e->response = *mote_bound_value(c, from->op, "response");
    e->isRepeated = fixed_bool(from->run < run);
    e->list = fixed_int(list);
    e->layers = is_world ? *mote_bound_value(c, from->op, "layers") : fixed_int((int)from->layer);
    e->listedKinds = fixed_int((int)(is_world ? WORLD_KINDS : from->kinds));
    e->listsBounce = fixed_bool(is_listed[MATERIAL_BOUNCE]);
    e->listsFriction = fixed_bool(is_listed[MATERIAL_FRICTION]);
    return list >= 0 && shapes >= 0 &&
           (list ? describe_own(c, &none, &nothing, e) : describe_own(c, own, from, e));
}

static bool set_arrays(compiler *c, const operator_plan *op, const elements *all, int count) {
    for (int i = 0; i < COUNT_OF(arrays); i++) {
        parameter_value *parts = NEW_ARRAY(c->scratch, parameter_value, count);
        if (!parts)
            return false;

        for (int k = 0; k < count; k++)
            memcpy(&parts[k], (const char *)&all[k] + arrays[i].offset, sizeof *parts);
        parameter_value array = {
            .kind = VALUE_COMPONENTS, .components = parts, .component_count = count};
        if (!mote_set_uniform_value(c, op, arrays[i].name, array))
            return false;
    }
    return true;
}

static void share_uniform(glsl_variable *used, const glsl_shader *solver) {
    for (int i = 0; i < solver->globals.count && used->storage == STORAGE_UNIFORM; i++) {
        const glsl_variable *given = solver->globals.items[i];
        if (given->storage == STORAGE_UNIFORM && same_text(given->name, used->name))
            used->handle = given->handle;
    }
}

static bool parse_routine(system_plan *plan, operator_plan *op, int count,
                          const boundary_code *boundary) {
    compiler *c = plan->compiler;
    string_builder text = {.memory = c->memory};
    mote_string_print(&text, "#define SOURCES %d\n#define EACH_SOURCE(X)", count);
    for (int k = 0; k < count; k++)
        mote_string_print(&text, " X(%d)", k);
    bool is_grid = plan->system->info.grid != NULL;
    mote_string_line(&text, "\n%s#include \"parts/%s.glsl\"",
                     boundary ? "#define main respond\n" : "", is_grid ? "obstacles" : "collide");
    if (boundary)
        mote_string_line(&text, "#undef main\n#include \"%s\"", boundary->part);

    glsl_external results[COUNT_OF(boundary->results)];
    external_list extra = {.items = results,
                           .count = is_grid    ? 1
                                    : boundary ? boundary->result_count
                                               : 0};
    for (int i = 0; i < extra.count; i++) {
        int number = is_grid ? mote_find_attribute(plan, "solid") : boundary->results[i];
        const attribute *written = &plan->attributes.items[number];
        results[i] =
            (glsl_external){written->name, written->type, STORAGE_ATTRIBUTE, number, false, 0};
    }

    environment names;
    source *file = NEW(c->memory, source);
    if (!file || text.failed || !mote_make_environment(plan, LIST_UPDATE, true, extra, &names))
        return false;

    *file = (source){.name = "colliders", .text = text.bytes, .length = strlen(text.bytes)};
    op->shader = mote_glsl_parse(c->scratch, file, &names.glsl);
    if (!op->shader || !mote_note_attributes(plan, op->shader, LIST_UPDATE))
        return false;

    for (int i = 0; boundary && i < op->shader->globals.count; i++)
        share_uniform(op->shader->globals.items[i], boundary->solver->shader);
    return true;
}

// Only the last routine knows all the sources.
static const boundary_code *boundary_after(const system_plan *plan, const operator_plan *op) {
    while (++op < plan->operators.items + plan->operators.count)
        if (op->collider)
            return NULL;
    return plan->boundary.part ? &plan->boundary : NULL;
}

// The path is free after a point has stopped at its first contact, or has bounced off the only
// collider, if that is convex.
static bool is_settled_at_once(const elements *all, int count) {
    bool bounces = false;
    for (int k = 0; k < count; k++)
        bounces |= all[k].response.bits == RESPONSE_BOUNCE || all[k].isRepeated.bits;
    return !bounces || (count == 1 && all->kind.bits < SHAPE_MESH && !all->contains.bits);
}

static bool is_short(const elements *all, int count) {
    for (int k = 0; k < count; k++)
        if (all[k].kind.bits >= SHAPE_MESH)
            return false;
    return true;
}

// Only a mesh has no inside to push a point back out of.
static bool set_shifted(system_plan *plan, const operator_plan *op, const elements *all,
                        int count) {
    compiler *c = plan->compiler;
    system_colliders *own = &plan->system->colliders;
    bool has_mesh = false;
    for (int k = 0; k < count; k++)
        has_mesh |= all[k].list.bits ? all[k].listedKinds.bits >> SHAPE_MESH & 1
                                     : (int)all[k].tree.bits != NO_DATA;

    if (has_mesh && !own->shift_flag) {
        own->shift_flag = c->effect->inputs.count;
        if (!PUSH(c->memory, c->effect->inputs, 0))
            return false;
    }
    return mote_set_uniform_value(c, op, "hasShifted",
                                  bool_input(has_mesh ? own->shift_flag : NO_INPUT));
}

// A plane has no far side to pass to, however fast it turns.
static bool set_slices(system_plan *plan, const operator_plan *op, const elements *all, int count) {
    compiler *c = plan->compiler;
    system_colliders *own = &plan->system->colliders;
    bool may_spin = false;
    for (int k = 0; k < count; k++)
        may_spin |= all[k].kind.bits != SHAPE_PLANE;

    if (may_spin && !own->slices_input) {
        own->slices_input = c->effect->inputs.count;
        own->general_flag = own->slices_input + 1;
        if (!PUSH(c->memory, c->effect->inputs, 1) || !PUSH(c->memory, c->effect->inputs, 0))
            return false;
    }
    return mote_set_uniform_value(c, op, "isGeneral",
                                  may_spin && own->is_general
                                      ? fixed_bool(true)
                                      : bool_input(may_spin ? own->general_flag : NO_INPUT)) &&
           mote_set_uniform_value(c, op, "neededSlices",
                                  may_spin ? from_inputs(SCALAR_INT, 1, own->slices_input)
                                           : fixed_int(1));
}

static parameter_value whole_dt(const system_plan *plan) {
    int input = plan->system->varying.inputs;
    return input ? from_inputs(SCALAR_FLOAT, 1, input)
                 : fixed(SCALAR_FLOAT, bits_of_float(substep_seconds(plan)));
}

bool mote_bind_routine(system_plan *plan, operator_plan *op, const contact_source *sources,
                       int count, int run) {
    compiler *c = plan->compiler;
    if (count > MAX_SOURCES)
        return FAIL_LIMIT(c->error, sources[MAX_SOURCES].op->where,
                          "a system can have at most %d colliders that need code of their own",
                          MAX_SOURCES);

    // The run's own sources are the last, and go first.
    int repeated = 0;
    while (sources[repeated].run < run)
        repeated++;

    elements *all = NEW_ARRAY(c->scratch, elements, count);
    for (int k = 0; k < count; k++)
        if (!all || !describe(plan, &sources[(repeated + k) % count], run, &all[k]))
            return false;

    return parse_routine(plan, op, count, boundary_after(plan, op)) &&
           set_arrays(c, op, all, count) && set_shifted(plan, op, all, count) &&
           set_slices(plan, op, all, count) &&
           mote_set_uniform_value(c, op, "isSettledAtOnce",
                                  fixed_bool(is_settled_at_once(all, count))) &&
           mote_set_uniform_value(c, op, "isShort", fixed_bool(is_short(all, count))) &&
           mote_set_uniform_value(c, op, "wholeDt", whole_dt(plan));
}
