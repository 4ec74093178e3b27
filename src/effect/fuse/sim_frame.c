// The sim's pose and scale as a matrix, for code that reads it and for forces with a `space`.
#include "effect/fuse/fuser.h"

#define TRANSLATION 12 // a matrix's fourth column

// Outside births this is the same for all points, even those that were born within the substep.
void mote_lower_pose(fuser *f, int first, int count, ir_value *words) {
    ir_builder *ir = &f->ir;
    ir_value length = mote_fuser_whole_dt(f);
    ir_value elapsed = f->birth_dt == NO_LOAD || f->time_left == 0
                           ? ir_binary(ir, IR_MULTIPLY, length, ir_float(ir, 1 - f->time_left))
                           : ir_binary(ir, IR_SUBTRACT, length, f->birth_dt);
    for (int k = first; k < first + count; k++)
        *words++ = ir_multiply_add(ir, fuser_input(f, SCALAR_FLOAT, INPUT_POSE_RATE + k), elapsed,
                                   fuser_input(f, SCALAR_FLOAT, INPUT_POSE + k));
}

static ir_value times(ir_builder *ir, ir_value a, ir_value b) {
    return ir_binary(ir, IR_MULTIPLY, a, b);
}

// Of the quaternion q, times half its squared length, and less that much of the identity.
static ir_value rotation_term(ir_builder *ir, const ir_value *q, int row, int column) {
    int next = (column + 1) % 3;
    int last = (column + 2) % 3;
    if (row == column)
        return ir_unary(ir, IR_NEGATE,
                        ir_multiply_add(ir, q[next], q[next], times(ir, q[last], q[last])));
    return ir_binary(ir, row == next ? IR_ADD : IR_SUBTRACT, times(ir, q[row], q[column]),
                     times(ir, q[3], q[row == next ? last : next]));
}

static void multiply(ir_builder *ir, const ir_value *matrix, const ir_value *v, ir_value *product) {
    for (int row = 0; row < 3; row++) {
        product[row] = times(ir, matrix[row], v[0]);
        for (int k = 1; k < 3; k++)
            product[row] = ir_multiply_add(ir, matrix[4 * k + row], v[k], product[row]);
    }
}

// In the coordinates that the code reads P in.
static void read_position(fuser *f, ir_value *position) {
    mote_lower_pose(f, 0, 3, position);
    for (int k = 0; f->origin && k < 3; k++)
        position[k] = ir_binary(&f->ir, IR_SUBTRACT, position[k],
                                fuser_input(f, SCALAR_FLOAT, f->origin + k));
}

void mote_lower_sim_matrix(fuser *f, bool is_inverse, ir_value matrix[16]) {
    ir_builder *ir = &f->ir;
    ir_value q[4];
    mote_lower_pose(f, 3, 4, q);
    f->plan->system->reads_pose = true;

    ir_value norm = times(ir, q[3], q[3]);
    for (int k = 0; k < 3; k++)
        norm = ir_multiply_add(ir, q[k], q[k], norm);
    ir_value gain = ir_binary(ir, IR_DIVIDE, ir_float(ir, 2.0f), norm);

    for (int i = 0; i < 16; i++)
        matrix[i] = ir_float(ir, i == 15 ? 1.0f : 0.0f);
    for (int column = 0; column < 3; column++) {
        ir_value scale = fuser_input(f, SCALAR_FLOAT, column == 0 ? INPUT_SCALE_X : INPUT_SCALE);
        if (is_inverse)
            scale = ir_binary(ir, IR_DIVIDE, ir_float(ir, 1.0f), scale);
        for (int row = 0; row < 3; row++)
            matrix[is_inverse ? 4 * row + column : 4 * column + row] =
                times(ir, scale,
                      ir_multiply_add(ir, rotation_term(ir, q, row, column), gain,
                                      ir_float(ir, row == column ? 1.0f : 0.0f)));
    }

    ir_value position[3];
    read_position(f, is_inverse ? position : matrix + TRANSLATION);
    for (int k = 0; is_inverse && k < 3; k++)
        position[k] = ir_unary(ir, IR_NEGATE, position[k]);
    if (is_inverse)
        multiply(ir, matrix, position, matrix + TRANSLATION);
}

static void read_vector(fuser *f, int number, ir_value *v) {
    for (int k = 0; k < 3; k++)
        v[k] = *slot_value(f, attribute_slot(f, number) + k);
}

static void write_vector(fuser *f, int number, const ir_value *v) {
    for (int k = 0; k < 3; k++)
        *slot_value(f, attribute_slot(f, number) + k) = v[k];
}

// A gyration is a rate of turning: it has no length to scale, and a mirror reverses it.
static void bring_back(fuser *f, const ir_value *matrix, int number, const ir_value *before) {
    ir_builder *ir = &f->ir;
    ir_value added[3];
    ir_value sum[3];
    read_vector(f, number, added);
    multiply(ir, matrix, added, sum);

    ir_value nothing = ir_float(ir, -0.0f);
    bool adds = added[0] != nothing || added[1] != nothing || added[2] != nothing;
    for (int k = 0; k < 3; k++) {
        if (number == ATTRIBUTE_GYRATION)
            sum[k] = ir_binary(ir, f->plan->system->is_local ? IR_MULTIPLY : IR_DIVIDE, sum[k],
                               fuser_input(f, SCALAR_FLOAT, INPUT_SCALE_X));
        sum[k] = adds ? ir_binary(ir, IR_ADD, before[k], sum[k]) : before[k];
    }
    write_vector(f, number, sum);
}

void mote_lower_in_other_space(fuser *f, const operator_plan *op,
                               void (*lower)(fuser *f, const operator_plan *op)) {
    static const int sums[] = {ATTRIBUTE_ACCEL, ATTRIBUTE_FORCE, ATTRIBUTE_GYRATION};
    ir_builder *ir = &f->ir;
    ir_value there[16];
    ir_value back[16];
    mote_lower_sim_matrix(f, !f->plan->system->is_local, there);
    mote_lower_sim_matrix(f, f->plan->system->is_local, back);

    // The slots keep their own values for a gather, which asks whether this pass has changed them.
    ir_value position[3];
    ir_value velocity[3];
    ir_value seen[6];
    read_vector(f, ATTRIBUTE_P, position);
    read_vector(f, ATTRIBUTE_VEL, velocity);
    multiply(ir, there, position, seen);
    multiply(ir, there, velocity, seen + 3);
    for (int k = 0; k < 3; k++)
        seen[k] = ir_binary(ir, IR_ADD, seen[k], there[TRANSLATION + k]);

    const ir_value nothing[3] = {ir_float(ir, -0.0f), ir_float(ir, -0.0f), ir_float(ir, -0.0f)};
    ir_value before[COUNT_OF(sums)][3];
    for (int i = 0; i < COUNT_OF(sums); i++) {
        read_vector(f, sums[i], before[i]);
        write_vector(f, sums[i], nothing);
    }

    f->seen_motion = seen;
    lower(f, op);
    f->seen_motion = NULL;
    for (int i = 0; i < COUNT_OF(sums); i++)
        bring_back(f, back, sums[i], before[i]);
}
