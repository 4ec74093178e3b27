// Lowers colliders' parameters: their poses at both ends of a substep, their formulas, and the
// small programs by which the sim evaluates those that are not constants.
#include "effect/fuse/colliders.h"
#include "effect/planning.h"

// The list stays in the order of the inputs.
static int add_earlier_input(compiler *c, int input) {
    mote_effect *effect = c->effect;
    if (earlier_input(effect, input) != input)
        return earlier_input(effect, input);

    uint32_t initial = effect->inputs.items[input];
    interpolated_input added = {input, effect->inputs.count};
    if (!PUSH(c->memory, effect->inputs, initial) ||
        !PUSH(c->memory, effect->interpolated_inputs, added))
        return NO_INPUT;

    interpolated_input *at =
        effect->interpolated_inputs.items + effect->interpolated_inputs.count - 1;
    for (; at > effect->interpolated_inputs.items && at[-1].input > input; at--)
        at[0] = at[-1];
    *at = added;
    return added.earlier;
}

// The fraction of the whole step that is still to come.
static ir_value step_left(fuser *f) {
    ir_builder *ir = &f->ir;
    const particle_system *system = f->plan->system;
    ir_value substeps = system->varying.inputs
                            ? fuser_input(f, SCALAR_INT, system->varying.inputs + 1)
                            : ir_int(ir, (uint32_t)system->info.substeps);
    ir_value done =
        ir_binary(ir, IR_INT_SUBTRACT, fuser_input(f, SCALAR_INT, INPUT_SUBSTEP), ir_int(ir, 1));
    ir_value steps = ir_binary(ir, IR_UINT_DIVIDE, done, substeps);
    ir_value last =
        ir_binary(ir, IR_INT_ADD, ir_binary(ir, IR_INT_SUBTRACT, substeps, ir_int(ir, 1)),
                  ir_binary(ir, IR_INT_MULTIPLY, steps, substeps));
    ir_value left = ir_unary(ir, IR_INT_TO_FLOAT, ir_binary(ir, IR_INT_SUBTRACT, last, done));
    if (f->moving->bits & MOVING_EARLIER)
        left = ir_binary(ir, IR_ADD, left,
                         ir_binary(ir, IR_DIVIDE, mote_fuser_dt(f), mote_fuser_whole_dt(f)));
    return ir_binary(ir, IR_DIVIDE, left, ir_unary(ir, IR_INT_TO_FLOAT, substeps));
}

// A value that the host changed between two steps is interpolated over the second step. Angles go
// the short way.
ir_value mote_lower_moving_input(fuser *f, int input) {
    ir_builder *ir = &f->ir;
    int earlier = add_earlier_input(f->plan->compiler, input);
    ir->failed |= earlier == NO_INPUT;

    ir_value now = fuser_input(f, SCALAR_FLOAT, input);
    ir_value back = ir_binary(ir, IR_SUBTRACT, fuser_input(f, SCALAR_FLOAT, earlier), now);
    if (f->moving->bits & MOVING_ANGLES) {
        ir_value turns = ir_unary(ir, IR_ROUND, ir_binary(ir, IR_DIVIDE, back, ir_float(ir, 360)));
        back = ir_multiply_add(ir, turns, ir_float(ir, -360), back);
    }
    return ir_multiply_add(ir, back, step_left(f), now);
}

void mote_lower_moving(fuser *f, const parameter_value *value, ir_value *result) {
    glsl_host outer = f->host;
    float time_left = f->time_left;
    if (value->bits & MOVING_EARLIER)
        f->time_left = 1.0f;

    f->moving = value;
    mote_fuser_start_code(f, value->components->key);
    mote_lower_value(f, value->components, result);
    f->moving = NULL;
    f->time_left = time_left;
    f->host = outer;
}

// Attributes are written only when an operator ends, so P can stand in for any position until then.
ir_value mote_lower_at(fuser *f, const parameter_value *value, const ir_value *at) {
    ir_value own[3];
    ir_value result = IR_FALSE;
    int first = attribute_slot(f, ATTRIBUTE_P);
    for (int k = 0; k < 3; k++) {
        own[k] = *slot_value(f, first + k);
        *slot_value(f, first + k) = at[k];
    }

    const ir_value *seen_motion = f->seen_motion;
    f->seen_motion = NULL;
    mote_lower_value(f, value, &result);
    f->seen_motion = seen_motion;
    for (int k = 0; k < 3; k++)
        *slot_value(f, first + k) = own[k];
    return result;
}

// Programs of their own

// A scene may have thousands of these, so each has its own scratch memory.
typedef struct side_program {
    fuser f;
    stage built;
    arena scratch;
    arena *outer_scratch;
} side_program;

// No attribute has a column yet, so the point is a new one with the id 0.
static bool begin_program(side_program *side, system_plan *plan, const operator_plan *op) {
    compiler *c = plan->compiler;
    *side = (side_program){.scratch = {.context = c->scratch->context, .error = c->error},
                           .outer_scratch = c->scratch};
    c->scratch = &side->scratch;
    if (!mote_fuser_begin(&side->f, plan, &side->built))
        return false;

    side->f.current = op;
    mote_fuser_start_code(&side->f, 0);
    return true;
}

static void drop_program(side_program *side) {
    side->f.plan->compiler->scratch = side->outer_scratch;
    mote_arena_release(&side->scratch);
}

// Stores each result to its column. The program is run too seldom to be worth compiling as native
// code, so it is taken off the effect's list.
static const effect_program *finish_program(side_program *side, const ir_value *results,
                                            int count) {
    const effect_program *program = mote_fuser_end_with(&side->f, results, count);
    side->f.plan->compiler->effect->programs.count -= program != NULL;
    return program;
}

static bool has_expression(const parameter_value *value) {
    bool has = value->kind == VALUE_EXPRESSION;
    for (int i = 0; i < value->component_count; i++)
        has |= has_expression(&value->components[i]);
    return has;
}

// An expression can also tell points apart by random(), or read the count of points.
bool mote_check_per_point(system_plan *plan, const operator_plan *op, const parameter_value *value,
                          bool *is_per_point) {
    *is_per_point = mote_value_is_per_point(plan->compiler, value);
    if (*is_per_point || !has_expression(value))
        return true;

    side_program trial;
    ir_builder *ir = &trial.f.ir;
    ir_value results[3] = {0};
    bool is_lowered = begin_program(&trial, plan, op);
    if (is_lowered) {
        *slot_value(&trial.f, attribute_slot(&trial.f, ATTRIBUTE_ID)) =
            mote_ir_leaf(ir, IR_LOAD, SCALAR_INT, COLUMN_ID);
        mote_lower_value(&trial.f, value, results);
        is_lowered = !ir->failed;
    }

    for (int k = 0; is_lowered && k < COUNT_OF(results); k++)
        *is_per_point |= !ir_at(ir, results[k])->uniform;
    for (ir_value i = 0; is_lowered && i < ir->code.count; i++)
        *is_per_point |= ir_at(ir, i)->op == IR_COUNT;
    drop_program(&trial);
    return is_lowered;
}

static bool build_sampler(system_plan *plan, const operator_plan *op,
                          const parameter_value *const values[COLLIDER_VALUES]) {
    side_program side;
    if (begin_program(&side, plan, op)) {
        ir_value results[COLLIDER_VALUES];
        for (int i = 0; i < COLLIDER_VALUES; i++)
            results[i] = ir_float(&side.f.ir, 0);
        for (int i = 0; i < COLLIDER_VALUES; i++)
            if (values[i])
                mote_lower_value(&side.f, values[i], results + i);
        op->collider->sampler = finish_program(&side, results, COLLIDER_VALUES);
    }
    drop_program(&side);
    return op->collider->sampler != NULL;
}

// Notes the inputs of a value, and returns whether it is all constants.
static bool note_inputs(const parameter_value *value, int *inputs) {
    if (value->kind == VALUE_MOVING)
        return note_inputs(value->components, inputs);

    bool is_constant = value->kind == VALUE_CONSTANT || value->kind == VALUE_FIXED ||
                       value->kind == VALUE_COMPONENTS;
    for (int k = 0; value->kind == VALUE_CONSTANT && k < value->type->size; k++)
        inputs[k] = value->input + k;
    for (int k = 0; value->kind == VALUE_COMPONENTS && k < value->component_count; k++)
        is_constant &= note_inputs(&value->components[k], inputs + k);
    return is_constant;
}

bool mote_bind_collider_values(system_plan *plan, const operator_plan *op,
                               const parameter_value *const values[COLLIDER_VALUES]) {
    int *inputs = op->collider->inputs;
    bool is_constant = true;
    for (int i = 0; i < COLLIDER_VALUES; i++)
        inputs[i] = NO_INPUT;
    for (int i = 0; i < COLLIDER_VALUES; i++) {
        bool varies = values[i] && !note_inputs(values[i], inputs + i);
        is_constant &= !varies;
        plan->system->colliders.is_general |= varies && i >= COLLIDER_ROTATION &&
                                              i < COLLIDER_POSE_SIZE &&
                                              op->collider->shape.kind != SHAPE_PLANE;
    }

    for (int *input = inputs + COLLIDER_POSE_SIZE; input < inputs + 2 * COLLIDER_POSE_SIZE; input++)
        if (*input != NO_INPUT && (*input = add_earlier_input(plan->compiler, *input)) == NO_INPUT)
            return false;
    return is_constant || build_sampler(plan, op, values);
}

bool mote_build_drawn_formula(system_plan *plan, const operator_plan *op) {
    const parameter_value *formula =
        plan->compiler->values.items[op->collider->shape.field - FIRST_VALUE_HANDLE];
    side_program side;
    if (begin_program(&side, plan, op)) {
        ir_value results[4];
        for (int k = 0; k < 3; k++)
            results[k] = mote_ir_leaf(&side.f.ir, IR_LOAD, SCALAR_FLOAT, (uint32_t)k);
        results[3] = mote_lower_at(&side.f, formula, results);
        op->collider->formula = finish_program(&side, results, COUNT_OF(results));
    }
    drop_program(&side);
    return op->collider->formula != NULL;
}
