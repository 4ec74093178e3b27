// What a system keeps only so that it can be drawn: its points' headings and motion, the strands
// of its ribbons, the jumps that break its trails, and the list of columns to interpolate.
#include "effect/fuse/fuser.h"
#include "effect/planning.h"

// A point turns while it has over a twentieth of its earlier speed, and always above 0.01 m/s. The
// direction of a slower velocity is mostly the noise of coming to rest.
#define TURNING_SHARE 0.05f
#define BRISK_SPEED 0.2f // m/s
#define LEAST_SPEED 1e-6f

// A point has jumped if it has moved many times faster than its velocity or its recent pace
// explains, and is fast by any measure.
#define JUMP_RATIO 6.0f
#define LEAST_JUMP_SPEED 10.0f // m/s
#define PACE_DECAY 0.8f        // in each substep

static bool faces_velocity(const particle_system *system) {
    for (int i = 0; i < system->styles.count; i++) {
        const char *column = system->styles.items[i].facing.column;
        if (column && find_column(system, column) == COLUMN_VEL)
            return true;
    }
    return false;
}

static bool is_written_by_user(const system_plan *plan, int number, list_kind list) {
    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        if (op->list == list && is_users(op) && writes_attribute(op, number))
            return true;
    }
    return false;
}

// Interpolation

static bool add_blended(system_plan *plan, int first, int count, blend_kind kind) {
    particle_system *system = plan->system;
    if (find_blended(system, first) >= 0)
        return true;

    for (int k = 0; k < count; k++)
        if (!PUSH(plan->compiler->memory, system->blended, (blended_column){first + k, kind}))
            return false;
    return true;
}

static bool add_if_updated(system_plan *plan, int number, blend_kind kind) {
    const attribute *blended = &plan->attributes.items[number];
    return !blended->is_updated || add_blended(plan, blended->column, blended->type->size, kind);
}

static bool add_facing(system_plan *plan, const facing_style *facing) {
    bool is_rotation = facing->kind == FACING_ROTATION;
    return !facing->column ||
           add_blended(plan, facing_column(plan->system, facing), is_rotation ? 4 : 3,
                       is_rotation ? BLEND_ROTATION : BLEND_LINEAR);
}

// A built-in spin may pass half a turn in a step, and a kernel's angle may wrap.
static bool list_blended(system_plan *plan) {
    const particle_system *system = plan->system;
    bool may_wrap = is_written_by_user(plan, ATTRIBUTE_ANGLE, LIST_UPDATE);
    bool is_listed =
        add_blended(plan, COLUMN_P, 3, BLEND_LINEAR) &&
        add_if_updated(plan, ATTRIBUTE_CD, BLEND_LINEAR) &&
        add_if_updated(plan, ATTRIBUTE_PSCALE, BLEND_LINEAR) &&
        add_if_updated(plan, ATTRIBUTE_ANGLE, may_wrap ? BLEND_DEGREES : BLEND_SPIN) &&
        (!has_style(system, STYLE_STREAKS) || add_blended(plan, COLUMN_VEL, 3, BLEND_LINEAR));
    for (int i = 0; is_listed && i < system->styles.count; i++) {
        const point_style *style = &system->styles.items[i];
        is_listed = add_facing(plan, &style->facing) &&
                    (!style->scale_column ||
                     add_blended(plan, find_column(system, style->scale_column), 2, BLEND_LINEAR));
    }
    return is_listed;
}

// A stuck point jumps with its collider.
static bool has_jumping_trails(const system_plan *plan) {
    return plan->system->events.subscribed & EVENT_BIT(EVENT_TRAIL) &&
           (is_written_by_user(plan, ATTRIBUTE_P, LIST_UPDATE) ||
            plan->attributes.items[ATTRIBUTE_STUCK].is_stored);
}

static bool keeps_motion(const system_plan *plan) {
    return plan->compiler->shows_motion && plan->system->styles.count > 0 &&
           is_written_by_user(plan, ATTRIBUTE_P, LIST_UPDATE);
}

bool mote_add_display_columns(system_plan *plan) {
    particle_system *system = plan->system;
    system->events.jumps_column = add_columns(system, has_jumping_trails(plan) ? JUMPS_SIZE : 0);
    system->heading_column = add_columns(system, faces_velocity(system) ? 3 : 0);
    system->strand_column = add_columns(system, has_style(system, STYLE_RIBBONS));
    system->motion_column = add_columns(system, keeps_motion(plan) ? MOTION_SIZE : 0);
    return list_blended(plan);
}

// Ribbons

static bool reads_birth_number(const parameter_value *value) {
    bool reads = false;
    for (int i = 0; value->kind == VALUE_EXPRESSION && i < value->shader->globals.count; i++)
        reads |= value->shader->globals.items[i]->storage == STORAGE_EXTERNAL &&
                 value->shader->globals.items[i]->handle == HANDLE_BIRTH_NUMBER;
    for (int i = 0; i < value->component_count; i++)
        reads |= reads_birth_number(&value->components[i]);
    return reads;
}

bool mote_spawns_at_its_position(const system_plan *plan, const operator_plan *op) {
    if (op->defined.is_user ||
        !mote_has_word("point sphere box disc cone cylinder", op->defined.name))
        return false;
    for (int i = 0; i < op->assignments.count; i++)
        if (op->assignments.items[i].attribute == ATTRIBUTE_P)
            return false;

    const parameter_value *position = mote_bound_value(plan->compiler, op, "position");
    return !mote_value_is_per_point(plan->compiler, position) && !reads_birth_number(position);
}

// Whether the emitter's points stay around its `position` at first, so that a ribbon can end there.
static bool is_at_its_position(const system_plan *plan, const operator_plan *op) {
    return mote_spawns_at_its_position(plan, op) &&
           !is_written_by_user(plan, ATTRIBUTE_P, LIST_INIT) &&
           !is_written_by_user(plan, ATTRIBUTE_P, LIST_UPDATE);
}

void mote_assign_lane(const system_plan *plan, const operator_plan *op, emitter *built) {
    int number = (int)(op - plan->operators.items) + 1;
    bool flows = op->rate || op->schedule.per_metre != NO_INPUT;
    if (plan->system->strand_column == NO_COLUMN)
        return;

    if ((flows || op->schedule.every > 0) && number < EVENT_LANE) {
        built->lane = number;
        built->leads =
            op->source ? flows : (flows || op->schedule.burst == 1) && is_at_its_position(plan, op);
    } else if (op->source) {
        built->lane = EVENT_LANE;
    }
}

// The stages

static ir_value length_squared(fuser *f, int first) {
    ir_value sum = ir_float(&f->ir, -0.0f);
    for (int k = first; k < first + 3; k++)
        sum = ir_multiply_add(&f->ir, *slot_value(f, k), *slot_value(f, k), sum);
    return sum;
}

static ir_value speed_of(fuser *f) {
    return ir_unary(&f->ir, IR_SQRT, length_squared(f, attribute_slot(f, ATTRIBUTE_VEL)));
}

static int add_int_slot(fuser *f, int column) {
    int added = mote_fuser_add_slots(f, 1, column);
    f->slots.items[added].type = SCALAR_INT;
    return added;
}

// A child's strand comes with its spawn request.
void mote_start_display_columns(fuser *f, const operator_plan *op) {
    const particle_system *system = f->plan->system;
    if (system->heading_column != NO_COLUMN) {
        int heading = mote_fuser_add_slots(f, 3, system->heading_column);
        for (int k = 0; k < 3 && !f->ir.failed; k++)
            *slot_value(f, heading + k) = *slot_value(f, attribute_slot(f, ATTRIBUTE_VEL) + k);
    }

    if (system->strand_column != NO_COLUMN && !op->source) {
        int strand = add_int_slot(f, system->strand_column);
        *slot_value(f, strand) = fuser_input(f, SCALAR_INT, INPUT_STRAND);
    }

    if (system->events.jumps_column != NO_COLUMN) {
        int halves = add_int_slot(f, system->events.jumps_column + JUMPS_HALVES);
        int pace = mote_fuser_add_slots(f, 1, system->events.jumps_column + JUMPS_PACE);
        *slot_value(f, halves) = ir_int(&f->ir, 0);
        *slot_value(f, pace) = speed_of(f);
    }

    if (system->motion_column != NO_COLUMN) {
        int motion = mote_fuser_add_slots(f, MOTION_SIZE, system->motion_column);
        for (int k = 0; k < MOTION_SIZE && !f->ir.failed; k++)
            *slot_value(f, motion + k) =
                k < 3 ? *slot_value(f, attribute_slot(f, ATTRIBUTE_VEL) + k) : speed_of(f);
    }
}

static ir_value moved_along(fuser *f, int axis) {
    ir_value start = mote_ir_leaf(&f->ir, IR_LOAD, SCALAR_FLOAT,
                                  (uint32_t)(f->plan->system->events.start_column + axis));
    return ir_binary(&f->ir, IR_SUBTRACT, *slot_value(f, attribute_slot(f, ATTRIBUTE_P) + axis),
                     start);
}

// A point that is born at the very end of a substep has had no time to move.
static ir_value time_moved(fuser *f) {
    return ir_binary(&f->ir, IR_MAX, mote_fuser_dt(f),
                     ir_float(&f->ir, 0.01f * substep_seconds(f->plan)));
}

// Whether the point jumped in this substep. A jump counts toward the `pace`, so a point that jumps
// in every substep is only moving fast.
static ir_value detect_jump(fuser *f, int pace) {
    ir_builder *ir = &f->ir;
    ir_value moved = ir_float(ir, -0.0f);
    for (int k = 0; k < 3; k++)
        moved = ir_multiply_add(ir, moved_along(f, k), moved_along(f, k), moved);
    moved = ir_unary(ir, IR_SQRT, moved);

    ir_value expected = ir_binary(ir, IR_MAX, *slot_value(f, pace), speed_of(f));
    ir_value fastest =
        ir_binary(ir, IR_MAX, ir_binary(ir, IR_MULTIPLY, expected, ir_float(ir, JUMP_RATIO)),
                  ir_float(ir, LEAST_JUMP_SPEED));
    ir_value limit = ir_binary(ir, IR_MULTIPLY, fastest, mote_fuser_whole_dt(f));
    ir_value faded = ir_binary(ir, IR_MULTIPLY, *slot_value(f, pace), ir_float(ir, PACE_DECAY));
    ir_value speed = ir_binary(ir, IR_DIVIDE, moved, time_moved(f));
    *slot_value(f, pace) = ir_unary(ir, IR_SNAP, ir_binary(ir, IR_MAX, speed, faded));
    return ir_binary(ir, IR_LESS, limit, moved);
}

void mote_count_jumps(fuser *f) {
    int column = f->plan->system->events.jumps_column;
    if (column == NO_COLUMN)
        return;

    ir_builder *ir = &f->ir;
    int halves = add_int_slot(f, column + JUMPS_HALVES);
    ir_value has_jumped = detect_jump(f, mote_fuser_add_slots(f, 1, column + JUMPS_PACE));
    ir_value raised = ir_binary(
        ir, IR_INT_ADD, mote_ir_leaf(ir, IR_LOAD, SCALAR_INT, (uint32_t)column + JUMPS_HALVES),
        ir_int(ir, 1));
    ir_value whole = ir_binary(ir, IR_AND, raised, ir_int(ir, ~1u));
    *slot_value(f, halves) =
        ir_select(ir, has_jumped, ir_binary(ir, IR_INT_ADD, whole, ir_int(ir, 1)), whole);
}

// A point keeps its motion through a jump, so one that wraps round leaves no smear across the view.
void mote_update_motion(fuser *f) {
    if (f->plan->system->motion_column == NO_COLUMN)
        return;

    ir_builder *ir = &f->ir;
    int motion = mote_fuser_add_slots(f, MOTION_SIZE, f->plan->system->motion_column);
    if (ir->failed)
        return;

    ir_value has_jumped = detect_jump(f, motion + 3);
    for (int k = 0; k < 3; k++) {
        ir_value velocity = ir_binary(ir, IR_DIVIDE, moved_along(f, k), time_moved(f));
        *slot_value(f, motion + k) =
            ir_select(ir, has_jumped, *slot_value(f, motion + k), velocity);
    }
}

// The heading's length remembers the point's highest speed, up to BRISK_SPEED.
void mote_update_heading(fuser *f) {
    if (f->plan->system->heading_column == NO_COLUMN)
        return;

    ir_builder *ir = &f->ir;
    int heading = mote_fuser_add_slots(f, 3, f->plan->system->heading_column);
    int velocity = attribute_slot(f, ATTRIBUTE_VEL);
    ir_value now = length_squared(f, velocity);
    ir_value highest =
        ir_binary(ir, IR_MIN, length_squared(f, heading), ir_float(ir, BRISK_SPEED * BRISK_SPEED));
    ir_value least = ir_multiply_add(ir, highest, ir_float(ir, TURNING_SHARE * TURNING_SHARE),
                                     ir_float(ir, LEAST_SPEED * LEAST_SPEED));
    ir_value is_free = ir_binary(ir, IR_INT_EQUAL,
                                 *slot_value(f, attribute_slot(f, ATTRIBUTE_STUCK)), ir_int(ir, 0));
    ir_value turns = ir_binary(ir, IR_AND, ir_binary(ir, IR_LESS, least, now), is_free);
    ir_value stretch =
        ir_unary(ir, IR_SQRT,
                 ir_binary(ir, IR_MAX, ir_binary(ir, IR_DIVIDE, highest, now), ir_float(ir, 1.0f)));

    for (int k = 0; k < 3 && !ir->failed; k++) {
        ir_value turned = ir_binary(ir, IR_MULTIPLY, *slot_value(f, velocity + k), stretch);
        *slot_value(f, heading + k) = ir_select(ir, turns, turned, *slot_value(f, heading + k));
    }
}
