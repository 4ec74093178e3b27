// Transforms a new point from its emitter's frame to its system's: by the sim's pose at the time of
// the birth, or by its parent's frame.
#include "effect/fuse/fuser.h"

static const int rotated[] = {ATTRIBUTE_P, ATTRIBUTE_VEL, ATTRIBUTE_N};

static ir_value *component(fuser *f, int number, int k) {
    return slot_value(f, attribute_slot(f, number) + k);
}

static void cross(ir_builder *ir, const ir_value *a, const ir_value *b, ir_value *product) {
    for (int k = 0; k < 3; k++)
        product[k] =
            ir_binary(ir, IR_SUBTRACT, ir_binary(ir, IR_MULTIPLY, a[(k + 1) % 3], b[(k + 2) % 3]),
                      ir_binary(ir, IR_MULTIPLY, a[(k + 2) % 3], b[(k + 1) % 3]));
}

// Rotates by the quaternion q, of any length: v + 2 (w (u x v) + u x (u x v)) / |q|^2.
static void rotate(fuser *f, const ir_value *q) {
    ir_builder *ir = &f->ir;
    ir_value norm = ir_binary(ir, IR_MULTIPLY, q[3], q[3]);
    for (int k = 0; k < 3; k++)
        norm = ir_multiply_add(ir, q[k], q[k], norm);
    ir_value scale = ir_binary(ir, IR_DIVIDE, ir_float(ir, 2.0f), norm);

    for (int i = 0; i < COUNT_OF(rotated); i++) {
        ir_value v[3];
        ir_value once[3];
        ir_value twice[3];
        for (int k = 0; k < 3; k++)
            v[k] = *component(f, rotated[i], k);

        cross(ir, q, v, once);
        cross(ir, q, once, twice);
        for (int k = 0; k < 3; k++)
            *component(f, rotated[i], k) =
                ir_multiply_add(ir, ir_multiply_add(ir, q[3], once[k], twice[k]), scale, v[k]);
    }
}

static void add_to(fuser *f, int number, const ir_value *added, ir_value scale) {
    for (int k = 0; k < 3; k++) {
        ir_value *sum = component(f, number, k);
        *sum = ir_multiply_add(&f->ir, added[k], scale, *sum);
    }
}

// A normal keeps its length.
static void scale_with_sim(fuser *f) {
    ir_builder *ir = &f->ir;
    ir_value across = fuser_input(f, SCALAR_FLOAT, INPUT_SCALE_X);
    ir_value scale = fuser_input(f, SCALAR_FLOAT, INPUT_SCALE);
    for (int i = 0; i < 6; i++) {
        ir_value *value = component(f, rotated[i / 3], i % 3);
        *value = ir_binary(ir, IR_MULTIPLY, *value, i % 3 == 0 ? across : scale);
    }

    ir_value *normal = component(f, ATTRIBUTE_N, 0);
    *normal = ir_binary(ir, IR_MULTIPLY, *normal, ir_binary(ir, IR_DIVIDE, across, scale));
}

// This costs as much as most shapes do, so a sim that is not rotated or scaled skips it.
static void rotate_with_sim(fuser *f) {
    ir_builder *ir = &f->ir;
    ir_value before[3 * COUNT_OF(rotated)];
    for (int i = 0; i < COUNT_OF(before); i++)
        before[i] = *component(f, rotated[i / 3], i % 3);

    ir_value is_rotated = fuser_input(f, SCALAR_BOOL, INPUT_IS_ROTATED);
    ir_value start = mote_ir_with_operand(ir, IR_IF, SCALAR_BOOL, 0, is_rotated);
    ir_value rotation[4];
    mote_lower_pose(f, 3, COUNT_OF(rotation), rotation);
    scale_with_sim(f);
    rotate(f, rotation);
    mote_ir_close(ir, start);

    for (int i = 0; i < COUNT_OF(before); i++) {
        ir_value *value = component(f, rotated[i / 3], i % 3);
        *value = ir_select(ir, is_rotated, *value, before[i]);
    }
}

static void follow_pose(fuser *f) {
    ir_value position[3];
    rotate_with_sim(f);
    mote_lower_pose(f, 0, COUNT_OF(position), position);
    for (int k = 0; k < 3 && f->plan->system->has_map; k++)
        position[k] = ir_binary(&f->ir, IR_SUBTRACT, position[k],
                                fuser_input(f, SCALAR_FLOAT, INPUT_ORIGIN + k));
    add_to(f, ATTRIBUTE_P, position, ir_float(&f->ir, 1.0f));
}

// A grid in the world stays where the scene puts it, as a force does, and so do births in its
// cells.
static void follow_origin(fuser *f) {
    ir_value origin[3];
    for (int k = 0; k < 3; k++)
        origin[k] = fuser_input(f, SCALAR_FLOAT, INPUT_ORIGIN + k);
    add_to(f, ATTRIBUTE_P, origin, ir_float(&f->ir, 1.0f));
}

void mote_enter_system_frame(fuser *f, const operator_plan *op) {
    const particle_system *system = f->plan->system;
    ir_value frame[FRAME_SIZE] = {0};
    if (op->source) {
        for (int k = 0; k < (op->source->aligns ? FRAME_SIZE : FRAME_ROTATION); k++)
            frame[k] =
                mote_ir_leaf(&f->ir, IR_LOAD, SCALAR_FLOAT, (uint32_t)(system->frame_column + k));
        if (!system->is_local)
            scale_with_sim(f);
        if (op->source->aligns)
            rotate(f, frame + FRAME_ROTATION);
        add_to(f, ATTRIBUTE_P, frame + FRAME_P, ir_float(&f->ir, 1.0f));
    } else {
        for (int k = 0; k < 3; k++)
            frame[FRAME_VEL + k] = fuser_input(f, SCALAR_FLOAT, INPUT_EMITTER_VELOCITY + k);
        if (!system->is_local)
            (system->info.grid || is_built_in_as(op, "cells") ? follow_origin : follow_pose)(f);
    }

    if (op->inherit_velocity) {
        ir_value fraction = IR_FALSE;
        mote_lower_value(f, op->inherit_velocity, &fraction);
        add_to(f, ATTRIBUTE_VEL, frame + FRAME_VEL, fraction);
    }
}
