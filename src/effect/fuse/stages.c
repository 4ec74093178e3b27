// Builds what a system runs: each emitter's births and rate, and the step.
#include "effect/fuse/fuser.h"
#include "effect/planning.h"

static void start_attributes(fuser *f) {
    for (int i = 0; i < f->plan->attributes.count; i++) {
        const attribute *started = &f->plan->attributes.items[i];
        for (int k = 0; k < started->type->size; k++)
            *slot_value(f, started->slot + k) =
                mote_ir_constant(&f->ir, started->type->scalar, started->initial);
    }
}

static void start_from_file(fuser *f, const operator_plan *op, emitter *built) {
    for (int i = 0; i < op->points.column_count; i++) {
        slot *loaded = &f->slots.items[op->point_slots[i]];
        loaded->value = loaded->loaded;
        built->file_columns[i] = loaded->column;
    }
}

// The sim has written the attribute into the child's row. It is checked for NaN as if the stage had
// written it.
static void take_from_parent(fuser *f, int number) {
    for (int k = 0; k < f->plan->attributes.items[number].type->size; k++) {
        slot *held = &f->slots.items[attribute_slot(f, number) + k];
        held->value = held->loaded;
        held->is_written = true;
    }
}

static void take_inherited(fuser *f, const operator_plan *op, bool is_again) {
    for (int i = 0; i < op->inherited.count; i++)
        if (!is_again || op->inherited.items[i].child != f->plan->loop_id)
            take_from_parent(f, op->inherited.items[i].child);
}

// A trail's first point is emitted when its parent is born.
static void start_trails(fuser *f) {
    const particle_system *system = f->plan->system;
    int first = system->info.column_count + mote_integrator_columns(f->plan);
    for (int column = first; column < system->state_columns; column++) {
        int leftover = mote_fuser_add_slots(f, 1, column);
        *slot_value(f, leftover) = ir_float(&f->ir, 1.0f);
    }
}

static ir_value row_in_batch(fuser *f) {
    return ir_binary(&f->ir, IR_INT_SUBTRACT, mote_ir_leaf(&f->ir, IR_ROW, SCALAR_INT, 0),
                     fuser_input(f, SCALAR_INT, INPUT_FIRST_ROW));
}

// Each birth has the rest of the substep as its dt. A child's comes from its parent's event, and
// others are spread evenly.
static void number_births(fuser *f, const operator_plan *op) {
    ir_builder *ir = &f->ir;
    ir_value birth = row_in_batch(f);
    ir_value ids_on =
        ir_binary(ir, IR_INT_MULTIPLY, birth, fuser_input(f, SCALAR_INT, INPUT_ID_STRIDE));
    *slot_value(f, attribute_slot(f, ATTRIBUTE_ID)) =
        ir_binary(ir, IR_INT_ADD, ids_on, fuser_input(f, SCALAR_INT, INPUT_FIRST_ID));
    f->birth_number =
        ir_binary(ir, IR_INT_ADD, ids_on, fuser_input(f, SCALAR_INT, INPUT_FIRST_BIRTH));

    ir_value later = ir_binary(ir, IR_MULTIPLY, ir_unary(ir, IR_INT_TO_FLOAT, birth),
                               fuser_input(f, SCALAR_FLOAT, INPUT_DT_SPACING));
    ir_value dt = ir_binary(ir, IR_SUBTRACT, fuser_input(f, SCALAR_FLOAT, INPUT_FIRST_DT), later);
    f->birth_dt = ir_binary(ir, IR_MAX, dt, ir_float(ir, 0.0f));
    f->time_left = 1.0f;

    if (f->plan->system->dt_column != NO_COLUMN) {
        int kept = mote_fuser_add_slots(f, 1, f->plan->system->dt_column);
        if (op->source)
            f->birth_dt = *slot_value(f, kept);
        *slot_value(f, kept) = f->birth_dt;
    }
}

// The order of children depends on their parents' rows, which differ from lap to lap. So in a loop
// a child goes by its parent, its time of birth and its place in the burst.
static void number_births_in_loop(fuser *f, const operator_plan *op) {
    ir_builder *ir = &f->ir;
    const operator_plan *first = f->plan->operators.items;
    ir_value *id = slot_value(f, attribute_slot(f, f->plan->loop_id));
    ir_value origin = ir_int(ir, (uint32_t)(op - first));
    if (!op->source) {
        uint32_t emitters = 0;
        for (int i = 0; i < f->plan->operators.count; i++)
            emitters += first[i].list == LIST_EMIT;
        *id = ir_binary(ir, IR_INT_ADD, origin,
                        ir_binary(ir, IR_INT_MULTIPLY, f->birth_number, ir_int(ir, emitters)));
        return;
    }

    ir_value time = ir_binary(ir, IR_HASH, fuser_input(f, SCALAR_INT, INPUT_SUBSTEP),
                              ir_unary(ir, IR_FLOAT_TO_BITS, f->birth_dt));
    origin = ir_binary(ir, IR_HASH,
                       ir_binary(ir, IR_HASH, *id, ir_binary(ir, IR_HASH, time, origin)), origin);

    ir_value row = row_in_batch(f), burst = ir_int(ir, (uint32_t)MAX(op->schedule.burst, 1));
    ir_value bursts_on =
        ir_binary(ir, IR_INT_SUBTRACT, ir_binary(ir, IR_AND, origin, ir_int(ir, 0xfff)),
                  ir_binary(ir, IR_UINT_DIVIDE, row, burst));
    f->birth_number =
        ir_binary(ir, IR_INT_ADD, row, ir_binary(ir, IR_INT_MULTIPLY, bursts_on, burst));
    *id = ir_binary(ir, IR_INT_ADD, origin, f->birth_number);
}

static bool reads_birth_number(const operator_plan *op) {
    for (int i = 0; op->shader && i < op->shader->globals.count; i++) {
        const glsl_variable *used = op->shader->globals.items[i];
        if (used->storage == STORAGE_EXTERNAL && used->handle == HANDLE_BIRTH_NUMBER)
            return true;
    }
    return false;
}

// A built-in shape reads that number also for its even pattern, of which any part is even.
static bool is_ordered(const system_plan *plan, const operator_plan *op) {
    bool is = op->points.columns || is_built_in_as(op, "lattice") ||
              mote_node_get(op->parameters, "steps");
    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *other = &plan->operators.items[i];
        is |= (other == op || other->list == LIST_INIT) && is_users(other) &&
              reads_birth_number(other);
    }
    return is;
}

static bool build_births(system_plan *plan, const operator_plan *op, emitter *built) {
    fuser f;
    built->file = op->points;
    built->is_ordered = is_ordered(plan, op);
    built->file_columns = NEW_ARRAY(plan->compiler->memory, int, op->points.column_count);
    if (!built->file_columns || !mote_fuser_begin(&f, plan, &built->birth))
        return false;

    start_attributes(&f);
    start_from_file(&f, op, built);
    if (op->source)
        take_from_parent(&f, mote_find_attribute(plan, "parent"));
    take_inherited(&f, op, false);
    start_trails(&f);
    number_births(&f, op);
    if (plan->loop_id != ATTRIBUTE_ID)
        number_births_in_loop(&f, op);
    mote_note_fading(&f, NO_LOAD, NULL);
    mote_fuse_operator(&f, op);

    // A built-in shape's colour and normal are overridden by inherited ones.
    if (!op->defined.is_user)
        take_inherited(&f, op, true);

    for (int i = 0; i < op->assignments.count; i++) {
        const assignment *at_birth = &op->assignments.items[i];
        ir_value *values =
            NEW_ARRAY(plan->compiler->scratch, ir_value, at_birth->value->type->size);
        if (!values)
            return false;

        mote_lower_value(&f, at_birth->value, values);
        for (int k = 0; k < at_birth->value->type->size; k++)
            *slot_value(&f, attribute_slot(&f, at_birth->attribute) + k) = values[k];
        if (at_birth->attribute == ATTRIBUTE_CD)
            mote_note_fading(&f, NO_LOAD, at_birth->value);
    }

    mote_enter_system_frame(&f, op);
    mote_fuse_init(&f);
    mote_start_knockback(&f);
    mote_start_display_columns(&f, op);
    return mote_fuser_end(&f);
}

// A program of one row, which stores a value as it is at each of some times in the substep. A value
// that differs between points is evaluated for a new point with the id 0.
static const effect_program *build_sampler(system_plan *plan, const operator_plan *op,
                                           const parameter_value *value, const float *times_left,
                                           int count) {
    fuser f;
    stage evaluation = {0};
    int size = value->type->size;
    ir_value *samples = NEW_ARRAY(plan->compiler->scratch, ir_value, count * size);
    if (!samples || !mote_fuser_begin(&f, plan, &evaluation))
        return NULL;

    f.current = op;
    f.is_on_cpu = true;
    f.is_for_emitter = true;
    start_attributes(&f);
    for (int i = 0; i < count; i++) {
        f.time_left = times_left[i];
        mote_fuser_start_code(&f, value->key);
        mote_lower_value(&f, value, samples + i * size);
    }

    return mote_fuser_end_with(&f, samples, count * size);
}

// The sim reads a constant rate directly, and integrates keys exactly.
static bool build_rate(system_plan *plan, const operator_plan *op, emitter *built) {
    static const float middle = 0.5f;
    if (op->rate->kind == VALUE_CONSTANT)
        built->rate_input = op->rate->input;
    else if (op->rate->kind == VALUE_KEYS)
        built->rate_keys = (key_span){op->rate->input, op->rate->key_count};
    else
        return (built->rate = build_sampler(plan, op, op->rate, &middle, 1)) != NULL;
    return true;
}

static bool build_tracking(system_plan *plan, const operator_plan *op, emitter *built) {
    static const float ends[] = {1.0f, 0.0f};
    const parameter *declared = mote_find_parameter(op, "position");
    built->is_tracked = op->inherit_velocity || op->schedule.per_metre != NO_INPUT || built->leads;
    if (!built->is_tracked || !declared || declared->type != vector_type(SCALAR_FLOAT, 3) ||
        !declared->variable->is_used)
        return true;

    const parameter_value *position = mote_bound_value(plan->compiler, op, "position");
    if (position->kind == VALUE_KEYS)
        built->position_keys = (key_span){position->input, position->key_count};
    built->position = build_sampler(plan, op, position, ends, COUNT_OF(ends));
    return built->position != NULL;
}

// A trail's `position` is an offset from its parent, and so from there to its ribbon's head.
static bool build_offset(system_plan *plan, const operator_plan *op, emitter *built) {
    static const float start = 1.0f;
    if (!built->leads || !mote_spawns_at_its_position(plan, op))
        return true;

    built->position =
        build_sampler(plan, op, mote_bound_value(plan->compiler, op, "position"), &start, 1);
    return built->position != NULL;
}

static bool build_emitter(system_plan *plan, const operator_plan *op) {
    emitter built = {
        .count = op->count, .schedule = op->schedule, .source = op->source, .rate_input = NO_INPUT};
    mote_assign_lane(plan, op, &built);
    return (!op->weighted_cells || mote_build_pyramid(plan, op, &built)) &&
           build_births(plan, op, &built) && (!op->rate || build_rate(plan, op, &built)) &&
           (op->source ? mote_find_source_columns(plan, op) && build_offset(plan, op, &built)
                       : build_tracking(plan, op, &built)) &&
           PUSH(plan->compiler->memory, plan->system->emitters, built);
}

static bool begin_moving(fuser *f, system_plan *plan, stage *built) {
    if (!mote_fuser_begin(f, plan, built))
        return false;

    f->has_newborn = plan->system->dt_column != NO_COLUMN;
    return true;
}

static bool build_prime(system_plan *plan) {
    fuser f;
    if (!begin_moving(&f, plan, &plan->system->prime))
        return false;

    mote_prime_integrator(&f);
    return mote_fuser_end(&f);
}

static void keep_hits(fuser *f) {
    int column = f->plan->system->events.hit_column;
    int kept = mote_fuser_add_slots(f, HIT_SIZE, column);
    for (int k = 0; k < HIT_SIZE && !f->ir.failed; k++)
        *slot_value(f, kept + k) = *slot_value(f, attribute_slot(f, ATTRIBUTE_HIT_P) + k);
}

static bool build_step(system_plan *plan) {
    fuser f;
    if (!begin_moving(&f, plan, &plan->system->step))
        return false;

    mote_add_knockback(&f);
    mote_integrate(&f);
    mote_advance_age(&f);
    f.time_left = 0.0f;
    mote_fuse_list(&f, LIST_UPDATE);
    mote_update_heading(&f);
    mote_count_jumps(&f);
    mote_update_motion(&f);
    if (plan->system->events.hit_column != NO_COLUMN)
        keep_hits(&f);

    const attribute *life = &plan->attributes.items[ATTRIBUTE_LIFE];
    if (life->is_stored) {
        ir_value age = *slot_value(&f, attribute_slot(&f, ATTRIBUTE_AGE));
        ir_value is_over = ir_binary(&f.ir, IR_LESS_EQUAL, *slot_value(&f, life->slot), age);
        f.host.killed = ir_binary(&f.ir, IR_OR, f.host.killed, is_over);
    }
    return mote_fuser_end(&f);
}

static void find_looks(const system_plan *plan) {
    particle_system *system = plan->system;
    system->looks = (look_columns){{find_column(system, "Cd.r"), find_column(system, "Cd.g"),
                                    find_column(system, "Cd.b"), find_column(system, "Cd.a")},
                                   find_column(system, "pscale"),
                                   find_column(system, "age"),
                                   find_column(system, "life"),
                                   find_column(system, "angle"),
                                   find_column(system, "frame"),
                                   find_column(system, "parent"),
                                   plan->attributes.items[plan->loop_id].column};
}

static bool add_kept_columns(system_plan *plan) {
    particle_system *system = plan->system;
    find_looks(plan);
    system->all_columns = system->info.column_count + mote_integrator_columns(plan);
    for (int i = 0; i < system->events.listeners.count; i++) {
        listener at = system->events.listeners.items[i];
        birth_source *fed = plan->compiler->plans[at.system].operators.items[at.emitter].source;
        fed->remainder_column = add_columns(system, fed->event == EVENT_TRAIL);
    }
    system->state_columns = system->all_columns;

    bool is_added = mote_add_display_columns(plan);
    system->kept_columns = system->all_columns;
    return is_added;
}

static void add_birth_columns(system_plan *plan) {
    bool has_newborn = false;
    int frame_size = 0;
    for (int i = 0; i < plan->operators.count && plan->operators.items[i].list == LIST_EMIT; i++) {
        const operator_plan *op = &plan->operators.items[i];
        has_newborn |= op->rate || op->source || op->schedule.per_metre != NO_INPUT ||
                       op->schedule.every > 0 || op->schedule.burst > op->count;
        if (op->source)
            frame_size = MAX(frame_size, op->source->aligns ? FRAME_SIZE : FRAME_ROTATION);
    }

    plan->system->dt_column = add_columns(plan->system, has_newborn);
    plan->system->frame_column = add_columns(plan->system, frame_size);
}

static void add_event_columns(system_plan *plan) {
    system_events *events = &plan->system->events;
    bool needs_start =
        events->subscribed & (EVENT_BIT(MOTE_EVENT_DEATH) | EVENT_BIT(EVENT_TRAIL)) ||
        plan->system->motion_column != NO_COLUMN;
    bool needs_hit = events->subscribed & EVENT_BIT(MOTE_EVENT_COLLISION);
    events->start_column = add_columns(plan->system, needs_start ? 3 : 0);
    events->hit_column = add_columns(plan->system, needs_hit ? HIT_SIZE : 0);
    events->age_column = plan->attributes.items[ATTRIBUTE_AGE].column;
    events->life_column = plan->attributes.items[ATTRIBUTE_LIFE].column;
}

bool mote_add_working_columns(system_plan *plan) {
    if (!add_kept_columns(plan))
        return false;

    add_birth_columns(plan);
    add_event_columns(plan);
    return mote_add_grid_columns(plan);
}

static int bytes_per_point(const particle_system *system) {
    int rows = MAX(system->first_capacity, 1);
    int64_t words = 0;
    for (int i = 0; i < system->all_columns; i++)
        words += column_rows(system, i, rows);
    return (int)DIVIDE_UP(words * (int64_t)sizeof(uint32_t), rows);
}

static bool build_stages(system_plan *plan) {
    particle_system *system = plan->system;
    for (int i = 0; i < plan->operators.count; i++)
        if (plan->operators.items[i].list == LIST_EMIT &&
            !build_emitter(plan, &plan->operators.items[i]))
            return false;
    if ((plan->integrator == INTEGRATOR_VERLET && !build_prime(plan)) || !build_step(plan) ||
        !mote_build_first_look(plan) || !mote_build_measures(plan) || !mote_build_weight(plan))
        return false;

    system->info.bytes_per_point = bytes_per_point(system);
    system->info.passes = system->step.passes.count;
    for (int i = 0; i < system->step.passes.count; i++)
        system->info.instructions += mote_vm_length(system->step.passes.items[i].program->bytecode);
    return true;
}

// The IR of a pass with colliders takes megabytes, which must not add up over the systems.
bool mote_build_stages(system_plan *plan) {
    compiler *c = plan->compiler;
    arena ir_scratch = {.context = c->scratch->context, .error = c->error};
    c->ir_scratch = &ir_scratch;
    bool is_built = build_stages(plan);
    c->ir_scratch = NULL;
    mote_arena_release(&ir_scratch);
    return is_built;
}
