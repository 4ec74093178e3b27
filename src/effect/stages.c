// Builds what a system runs: each emitter's births and rate, and the step.
#include "effect/fuser.h"

// A new point's attributes have their initial values, or those of its file.
static void start_attributes(fuser *f, const operator_plan *op, emitter *built) {
    for (int i = 0; i < f->plan->attributes.count; i++) {
        const attribute *started = &f->plan->attributes.items[i];
        for (int k = 0; k < started->type->size; k++)
            *slot_value(f, started->slot + k) =
                mote_ir_constant(&f->ir, started->type->scalar, started->initial);
    }

    for (int i = 0; i < op->points.column_count; i++) {
        slot *loaded = &f->slots.items[op->point_slots[i]];
        loaded->value = loaded->loaded;
        built->file_columns[i] = loaded->column;
    }
}

// Births are spread evenly over the substep, and each has the rest of it as its dt.
static void number_births(fuser *f) {
    ir_builder *ir = &f->ir;
    ir_value birth = ir_binary(ir, IR_INT_SUBTRACT, mote_ir_leaf(ir, IR_ROW, SCALAR_INT, 0),
                               fuser_input(f, SCALAR_INT, INPUT_FIRST_ROW));
    ir_value ids_on =
        ir_binary(ir, IR_INT_MULTIPLY, birth, fuser_input(f, SCALAR_INT, INPUT_ID_STRIDE));
    *slot_value(f, attribute_slot(f, ATTRIBUTE_ID)) =
        ir_binary(ir, IR_INT_ADD, ids_on, fuser_input(f, SCALAR_INT, INPUT_FIRST_ID));

    ir_value later = ir_binary(ir, IR_MULTIPLY, ir_unary(ir, IR_INT_TO_FLOAT, birth),
                               fuser_input(f, SCALAR_FLOAT, INPUT_DT_SPACING));
    ir_value dt = ir_binary(ir, IR_SUBTRACT, fuser_input(f, SCALAR_FLOAT, INPUT_FIRST_DT), later);
    f->birth_dt = ir_binary(ir, IR_MAX, dt, ir_float(ir, 0.0f));
    f->time_left = 1.0f;

    if (f->plan->system->dt_column != NO_COLUMN) {
        int kept = mote_fuser_add_slots(f, 1, f->plan->system->dt_column);
        *slot_value(f, kept) = f->birth_dt;
    }
}

static bool build_births(system_plan *plan, const operator_plan *op, emitter *built) {
    fuser f;
    built->file = op->points;
    built->file_columns = NEW_ARRAY(plan->compiler->memory, int, op->points.column_count);
    if (!built->file_columns || !mote_fuser_begin(&f, plan, &built->birth))
        return false;

    start_attributes(&f, op, built);
    number_births(&f);
    mote_fuse_operator(&f, op);

    for (int i = 0; i < op->assignments.count; i++) {
        const assignment *at_birth = &op->assignments.items[i];
        ir_value *values =
            NEW_ARRAY(plan->compiler->scratch, ir_value, at_birth->value->type->size);
        if (!values)
            return false;

        mote_lower_value(&f, at_birth->value, values);
        for (int k = 0; k < at_birth->value->type->size; k++)
            *slot_value(&f, attribute_slot(&f, at_birth->attribute) + k) = values[k];
    }

    mote_fuse_list(&f, LIST_INIT);
    return mote_fuser_end(&f);
}

// The sim integrates keys exactly. Any other rate is a program of one row and one column.
static bool build_rate(system_plan *plan, const operator_plan *op, emitter *built) {
    if (op->rate->kind == VALUE_KEYS) {
        built->rate_keys = op->rate->key_count;
        built->first_rate_key = op->rate->input;
        return true;
    }

    fuser f;
    stage evaluation = {0};
    if (!mote_fuser_begin(&f, plan, &evaluation))
        return false;

    ir_value rate = IR_FALSE;
    f.current = op;
    f.time_left = 0.5f;
    *slot_value(&f, attribute_slot(&f, ATTRIBUTE_ID)) = ir_int(&f.ir, 0);
    mote_fuser_start_code(&f, op->rate->key);
    mote_lower_value(&f, op->rate, &rate);

    f.slots.count = 0;
    f.host.killed = IR_FALSE;
    int result = mote_fuser_add_slots(&f, 1, 0);
    *slot_value(&f, result) = rate;
    if (!mote_fuser_end(&f))
        return false;

    built->rate = evaluation.passes.items[0].program;
    return true;
}

static bool build_emitter(system_plan *plan, const operator_plan *op) {
    emitter built = {.count = op->count};
    return build_births(plan, op, &built) && (!op->rate || build_rate(plan, op, &built)) &&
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

// A kernel that does its own integration, and writes `age`, keeps the age too.
static void grow_older(fuser *f) {
    const attribute *age = &f->plan->attributes.items[ATTRIBUTE_AGE];
    for (int i = 0; i < f->plan->operators.count && f->plan->integrator == INTEGRATOR_NONE; i++) {
        const operator_plan *op = &f->plan->operators.items[i];
        const glsl_variable *used = mote_attribute_use(op->shader, ATTRIBUTE_AGE);
        if (op->list == LIST_UPDATE && used && used->written_at.source)
            return;
    }

    if (age->is_stored)
        *slot_value(f, age->slot) =
            ir_binary(&f->ir, IR_ADD, *slot_value(f, age->slot), mote_fuser_dt(f));
}

static bool build_step(system_plan *plan) {
    fuser f;
    if (!begin_moving(&f, plan, &plan->system->step))
        return false;

    mote_integrate(&f);
    grow_older(&f);
    f.time_left = 0.0f;
    mote_fuse_list(&f, LIST_UPDATE);

    const attribute *life = &plan->attributes.items[ATTRIBUTE_LIFE];
    if (life->is_stored) {
        ir_value age = *slot_value(&f, attribute_slot(&f, ATTRIBUTE_AGE));
        ir_value is_over = ir_binary(&f.ir, IR_LESS_EQUAL, *slot_value(&f, life->slot), age);
        f.host.killed = ir_binary(&f.ir, IR_OR, f.host.killed, is_over);
    }
    return mote_fuser_end(&f);
}

bool mote_build_stages(system_plan *plan) {
    particle_system *system = plan->system;
    system->kept_columns = system->info.column_count + mote_integrator_columns(plan);
    system->all_columns = system->kept_columns;
    system->dt_column = NO_COLUMN;
    for (int i = 0; i < plan->operators.count; i++)
        if (plan->operators.items[i].rate && system->dt_column == NO_COLUMN)
            system->dt_column = system->all_columns++;

    for (int i = 0; i < plan->operators.count; i++)
        if (plan->operators.items[i].list == LIST_EMIT &&
            !build_emitter(plan, &plan->operators.items[i]))
            return false;
    if ((plan->integrator == INTEGRATOR_VERLET && !build_prime(plan)) || !build_step(plan))
        return false;

    system->info.bytes_per_point = system->all_columns * (int)sizeof(uint32_t);
    system->info.passes = system->step.passes.count;
    for (int i = 0; i < system->step.passes.count; i++)
        system->info.instructions += mote_vm_length(system->step.passes.items[i].program);
    return true;
}
