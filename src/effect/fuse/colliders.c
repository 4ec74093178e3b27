// Lowers a system's colliders, in the rounds that ops/parts/collider.glsl describes, and their
// poses at both ends of a substep.
#include "effect/assets/tables.h"
#include "effect/fuse/fuser.h"

// One round for each of a corner's three faces, and a final one. Curved or faceted concave shapes
// take one more.
#define CORNER_ROUNDS 4
#define CONCAVE_ROUNDS 5
#define DESCRIBING (-1)

typedef struct schedule {
    int32_t number; // from 1
    int32_t count;
    int32_t round;
    int32_t rounds;
} schedule;

static schedule schedule_of(const system_plan *plan, const operator_plan *op) {
    schedule result = {.rounds = CORNER_ROUNDS};
    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *other = &plan->operators.items[i];
        if (!other->collider)
            continue;

        result.count++;
        result.number += other <= op;
        if (!other->collider->is_convex && other->collider->outline != OUTLINE_CUBE)
            result.rounds = CONCAVE_ROUNDS;
    }
    if (result.count == 1 && op->collider->is_convex)
        result.rounds = 1;
    return result;
}

static bool set_round(system_plan *plan, const operator_plan *op, int round) {
    schedule now = schedule_of(plan, op);
    now.round = round;
    return mote_set_uniform_constant(plan->compiler, op, "schedule", &now);
}

static void fuse_round(fuser *f, const operator_plan *op, int round) {
    f->ir.failed = f->ir.failed || !set_round(f->plan, op, round);
    mote_fuse_operator(f, op);
}

// The program runs on columns of its own, with a point that is otherwise all zeros.
static bool build_outline_program(system_plan *plan, const operator_plan *op) {
    static const int results[] = {ATTRIBUTE_P, ATTRIBUTE_VEL, ATTRIBUTE_HIT_SINCE};
    fuser f;
    stage built = {0};
    if (!set_round(plan, op, DESCRIBING) || !mote_fuser_begin(&f, plan, &built))
        return false;

    int attribute_slots = f.slots.count;
    int columns = mote_fuser_add_slots(&f, OUTLINE_COLUMNS, 0);
    for (int i = 0; i < attribute_slots; i++)
        *slot_value(&f, i) = mote_ir_constant(&f.ir, f.slots.items[i].type, 0);
    for (int k = 0; k < 3; k++)
        *slot_value(&f, attribute_slot(&f, ATTRIBUTE_P) + k) = *slot_value(&f, columns + k);

    f.current = op;
    f.time_left = 1.0f;
    mote_fuser_start_code(&f, 0);
    if (!mote_glsl_lower(op->shader, &f.ir, &f.host, NULL))
        return false;

    for (int i = 0; i < OUTLINE_COLUMNS; i++)
        *slot_value(&f, columns + i) = *slot_value(&f, attribute_slot(&f, results[i / 3]) + i % 3);
    mote_fuser_drop_slots(&f, attribute_slots);
    built.raises = false;
    if (!mote_fuser_end(&f))
        return false;

    op->collider->outline_program = built.passes.items[0].program;
    return true;
}

void mote_fuse_collider(fuser *f, const operator_plan *op) {
    f->ir.failed = f->ir.failed || !build_outline_program(f->plan, op);
    fuse_round(f, op, 0);

    schedule own = schedule_of(f->plan, op);
    for (int round = 1; round < own.rounds && own.number == own.count; round++)
        for (const operator_plan *other = f->plan->operators.items; other <= op; other++)
            if (other->collider)
                fuse_round(f, other, round);
}

static int earlier_input(fuser *f, int input) {
    compiler *c = f->plan->compiler;
    mote_effect *effect = c->effect;
    for (int i = 0; i < effect->interpolated_inputs.count; i++)
        if (effect->interpolated_inputs.items[i].input == input)
            return effect->interpolated_inputs.items[i].earlier;

    uint32_t initial = effect->inputs.items[input];
    interpolated_input added = {input, effect->inputs.count};
    f->ir.failed |= !PUSH(c->memory, effect->inputs, initial) ||
                    !PUSH(c->memory, effect->interpolated_inputs, added);
    return added.earlier;
}

// The fraction of the whole step that is still to come.
static ir_value step_left(fuser *f) {
    ir_builder *ir = &f->ir;
    uint32_t substeps = (uint32_t)f->plan->system->info.substeps;
    ir_value done =
        ir_binary(ir, IR_INT_SUBTRACT, fuser_input(f, SCALAR_INT, INPUT_SUBSTEP), ir_int(ir, 1));
    ir_value steps = ir_binary(ir, IR_UINT_DIVIDE, done, ir_int(ir, substeps));
    ir_value last = ir_binary(ir, IR_INT_ADD, ir_int(ir, substeps - 1),
                              ir_binary(ir, IR_INT_MULTIPLY, steps, ir_int(ir, substeps)));
    ir_value left = ir_unary(ir, IR_INT_TO_FLOAT, ir_binary(ir, IR_INT_SUBTRACT, last, done));
    if (f->moving->bits & MOVING_EARLIER)
        left = ir_binary(
            ir, IR_ADD, left,
            ir_binary(ir, IR_DIVIDE, mote_fuser_dt(f), ir_float(ir, substep_seconds(f->plan))));
    return ir_binary(ir, IR_DIVIDE, left, ir_float(ir, (float)substeps));
}

// A value that the host changed between two steps is interpolated over the second step. Angles go
// the short way.
ir_value mote_lower_moving_input(fuser *f, int input) {
    ir_builder *ir = &f->ir;
    ir_value now = fuser_input(f, SCALAR_FLOAT, input);
    ir_value back =
        ir_binary(ir, IR_SUBTRACT, fuser_input(f, SCALAR_FLOAT, earlier_input(f, input)), now);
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

    mote_lower_value(f, value, &result);
    for (int k = 0; k < 3; k++)
        *slot_value(f, first + k) = own[k];
    return result;
}
