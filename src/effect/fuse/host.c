// The glsl_host callbacks, through which shaders read attributes, parameters, the time and random
// numbers.
#include "effect/assets/assets.h"
#include "effect/fuse/fuser.h"
#include "effect/planning.h"

ir_value mote_fuser_whole_dt(fuser *f) {
    int input = f->plan->system->varying.inputs;
    return input ? fuser_input(f, SCALAR_FLOAT, input) : ir_float(&f->ir, substep_seconds(f->plan));
}

ir_value mote_fuser_dt(fuser *f) {
    if (f->birth_dt != NO_LOAD)
        return f->birth_dt;
    if (f->has_newborn)
        return mote_ir_leaf(&f->ir, IR_LOAD, SCALAR_FLOAT, (uint32_t)f->plan->system->dt_column);
    return mote_fuser_whole_dt(f);
}

// Every point's substep ends at the same time, so times are counted back from there.
static ir_value time_low(fuser *f) {
    ir_builder *ir = &f->ir;
    ir_value since_start = mote_fuser_whole_dt(f);
    if (f->time_left > 0)
        since_start =
            ir_multiply_add(ir, mote_fuser_dt(f), ir_float(ir, -f->time_left), since_start);
    return ir_binary(ir, IR_ADD, fuser_input(f, SCALAR_FLOAT, INPUT_TIME_LOW), since_start);
}

// The id, or in a loop the `loop_id`. A program that runs for no point has a constant for either.
static ir_value repeating_id(fuser *f) {
    ir_value id = *slot_value(f, attribute_slot(f, ATTRIBUTE_ID));
    ir_value looping = *slot_value(f, attribute_slot(f, f->plan->loop_id));
    return ir_is_constant(&f->ir, id) || ir_is_constant(&f->ir, looping) ? id : looping;
}

// Code often turns an id into a float, which would round away what is added to all of a child's
// bits.
static ir_value id_for_code(fuser *f) {
    bool is_child = f->plan->loop_id != ATTRIBUTE_ID && mote_find_attribute(f->plan, "parent") >= 0;
    return is_child ? ir_binary(&f->ir, IR_AND, repeating_id(f), ir_int(&f->ir, 0xffff))
                    : repeating_id(f);
}

// Differs between points and between seeds, and is constant for a point's life.
static ir_value point_key(fuser *f) {
    ir_value seed = ir_binary(&f->ir, IR_HASH, fuser_input(f, SCALAR_INT, INPUT_SEED),
                              ir_int(&f->ir, 0x6d6f7465));
    return ir_binary(&f->ir, IR_HASH, repeating_id(f), seed);
}

// The seed goes in again, or else two seeds would draw the same numbers for different points.
static ir_value draw_key(fuser *f, ir_value site) {
    ir_builder *ir = &f->ir;
    site = ir_binary(ir, IR_HASH, ir_binary(ir, IR_HASH, site, ir_int(ir, 0)),
                     fuser_input(f, SCALAR_INT, INPUT_SEED));
    return ir_binary(ir, IR_HASH, point_key(f), site);
}

void mote_fuser_start_code(fuser *f, uint32_t key) {
    ir_value substep = fuser_input(f, SCALAR_INT, INPUT_SUBSTEP);
    ir_value site = ir_binary(&f->ir, IR_HASH, substep, ir_int(&f->ir, 0x73746570));
    f->host.random_key = draw_key(f, ir_binary(&f->ir, IR_XOR, site, ir_int(&f->ir, key)));
    f->host.time_high = fuser_input(f, SCALAR_FLOAT, INPUT_TIME_HIGH);
    f->host.time_low = f->is_for_style ? fuser_input(f, SCALAR_FLOAT, INPUT_TIME_LOW) : time_low(f);

    // Points would leak through a collider whose start pose differed, even by rounding, from its
    // end pose in the previous substep.
    if (f->moving && f->time_left == 0) {
        f->host.time_high = fuser_input(f, SCALAR_FLOAT, INPUT_END_HIGH);
        f->host.time_low = fuser_input(f, SCALAR_FLOAT, INPUT_END_LOW);
    }
}

static ir_value current_time(fuser *f) {
    return ir_binary(&f->ir, IR_ADD, f->host.time_high, f->host.time_low);
}

// A colour takes one draw, so that it stays on the line between its ends.
static void lower_between(fuser *f, const parameter_value *value, ir_value *result) {
    ir_builder *ir = &f->ir;
    int size = value->type->size;
    for (int i = 0; i < size; i++) {
        ir_value low = fuser_input(f, SCALAR_FLOAT, value->input + i);
        ir_value high = fuser_input(f, SCALAR_FLOAT, value->input + size + i);
        ir_value bits = draw_key(f, ir_int(ir, value->key + (value->is_color ? 0 : i)));
        result[i] = ir_multiply_add(ir, ir_unary(ir, IR_BITS_TO_UNIT, bits),
                                    ir_binary(ir, IR_SUBTRACT, high, low), low);
    }
}

// Each span between two keys adds its part of its change, so nothing is searched for.
static void lower_keys(fuser *f, const parameter_value *value, int size, ir_value at,
                       ir_value *result) {
    ir_builder *ir = &f->ir;
    for (int i = 0; i < size; i++)
        result[i] = fuser_input(f, SCALAR_FLOAT, value->input + 1 + i);

    for (int key = 1; key < value->key_count; key++) {
        int to = value->input + key * (size + 1);
        int from = to - (size + 1);
        ir_value start = fuser_input(f, SCALAR_FLOAT, from);
        ir_value span = ir_binary(ir, IR_SUBTRACT, fuser_input(f, SCALAR_FLOAT, to), start);
        ir_value fraction = ir_binary(ir, IR_MULTIPLY, ir_binary(ir, IR_SUBTRACT, at, start),
                                      ir_binary(ir, IR_DIVIDE, ir_float(ir, 1.0f), span));
        fraction = ir_binary(ir, IR_MIN, ir_binary(ir, IR_MAX, fraction, ir_float(ir, 0.0f)),
                             ir_float(ir, 1.0f));

        for (int i = 0; i < size; i++) {
            ir_value change = ir_binary(ir, IR_SUBTRACT, fuser_input(f, SCALAR_FLOAT, to + 1 + i),
                                        fuser_input(f, SCALAR_FLOAT, from + 1 + i));
            result[i] = ir_multiply_add(ir, fraction, change, result[i]);
        }
    }
}

static void lower_expression(fuser *f, const parameter_value *value, ir_value *result) {
    if (f->ir.failed) {
        memset(result, 0, (size_t)value->type->size * sizeof *result);
        return;
    }

    ir_value outer_key = f->host.random_key;
    mote_fuser_start_code(f, value->key);
    mote_glsl_lower(value->shader, &f->ir, &f->host, result);
    f->host.random_key = outer_key;
}

static void lower_by_kind(fuser *f, const parameter_value *value, ir_value *result) {
    const glsl_type *type = value->type;
    switch (value->kind) {
    case VALUE_FIXED:
        *result = mote_ir_constant(&f->ir, type->scalar, value->bits);
        break;
    case VALUE_CONSTANT:
        for (int i = 0; i < type->size; i++)
            result[i] = f->moving && type->scalar == SCALAR_FLOAT
                            ? mote_lower_moving_input(f, value->input + i)
                            : fuser_input(f, type->scalar, value->input + i);
        break;
    case VALUE_BETWEEN:
        lower_between(f, value, result);
        break;
    case VALUE_KEYS:
        lower_keys(f, value, type->size, current_time(f), result);
        break;
    case VALUE_TRACK:
        mote_lower_track(f, value->track, current_time(f), result);
        break;
    case VALUE_EXPRESSION:
        lower_expression(f, value, result);
        break;
    case VALUE_COMPONENTS:
        for (int i = 0; i < value->component_count; i++)
            mote_lower_value(f, &value->components[i],
                             result + i * value->components[i].type->size);
        break;
    case VALUE_MOVING:
        mote_lower_moving(f, value, result);
        break;
    case VALUE_CELL:
        *result = mote_choose_cell(f, value);
        break;
    case VALUE_MEASURE:
        mote_lower_measure(f, value, result);
        break;
    case VALUE_TEXTURE:
        break;
    case VALUE_COLUMNS:
        for (int i = 0; i < type->size; i++)
            result[i] = mote_ir_leaf(&f->ir, IR_LOAD, type->scalar, (uint32_t)(value->input + i));
        break;
    }
}

// `op` adds or subtracts the origin at that input.
static void apply_origin(fuser *f, ir_op op, int origin, ir_value *position) {
    for (int k = 0; origin && k < 3; k++)
        position[k] = ir_binary(&f->ir, op, position[k], fuser_input(f, SCALAR_FLOAT, origin + k));
}

void mote_lower_value(fuser *f, const parameter_value *value, ir_value *result) {
    int outer = f->origin;
    f->origin = value->origin ? value->origin : outer;
    lower_by_kind(f, value, result);
    f->origin = outer;
    apply_origin(f, IR_ADD, value->is_position ? value->origin : 0, result);
}

// A crowd stays in its map's coordinates when the origin shifts, and other systems do not.
static bool are_apart(const particle_system *a, const particle_system *b) {
    return (a->has_map && is_shifted(b)) || (b->has_map && is_shifted(a));
}

static void cross_over(fuser *f, const particle_system *from, ir_value *position) {
    apply_origin(f, from->has_map ? IR_ADD : IR_SUBTRACT, INPUT_ORIGIN, position);
}

static bool is_position(int number) {
    return number == ATTRIBUTE_P || number == ATTRIBUTE_PREVIOUS_P || number == ATTRIBUTE_HIT_P;
}

void mote_to_scene_coordinates(fuser *f, const system_plan *owner, int number, ir_value *values) {
    if (!is_position(number))
        return;

    bool is_apart = are_apart(owner->system, f->plan->system);
    if (is_apart && owner->system->has_map && f->origin == INPUT_ORIGIN)
        return;
    if (is_apart)
        cross_over(f, owner->system, values);
    if (is_apart || owner == f->plan || is_shifted(owner->system))
        apply_origin(f, IR_SUBTRACT, f->origin, values);
}

bool mote_store_positions_for(fuser *f, const particle_system *other) {
    if (!are_apart(f->plan->system, other))
        return false;

    int P = attribute_slot(f, ATTRIBUTE_P);
    int kept = mote_fuser_add_slots(f, 3, NO_COLUMN);
    ir_value position[3];
    for (int k = 0; k < 3; k++)
        position[k] = *slot_value(f, kept + k) = *slot_value(f, P + k);
    cross_over(f, f->plan->system, position);
    for (int k = 0; k < 3; k++)
        *slot_value(f, P + k) = position[k];

    mote_fuser_cut(f);
    for (int k = 0; k < 3; k++) {
        *slot_value(f, P + k) = *slot_value(f, kept + k);
        *slot_value(f, kept + k) = ir_float(&f->ir, 0.0f);
    }
    return true;
}

// P less this is in the scene's coordinates, wherever it is read.
static void read_scene_origin(fuser *f, ir_value *values) {
    bool is_apart = f->current && sees_shifts(f->plan, f->current) && !f->origin &&
                    f->current->list != LIST_EMIT;
    for (int k = 0; k < 3; k++)
        values[k] = is_apart ? fuser_input(f, SCALAR_FLOAT, INPUT_ORIGIN + k) : ir_float(&f->ir, 0);
}

static ir_value birth_number(fuser *f, const glsl_variable *variable) {
    if (f->birth_dt == NO_LOAD)
        mote_fuser_refuse(f, variable->where,
                          "birthNumber is known only while a point is being born");
    return f->birth_number;
}

static void read_variable(glsl_host *host, const glsl_variable *variable, ir_value *values) {
    fuser *f = (fuser *)host;
    if (variable->storage == STORAGE_INPUT)
        return;

    if (variable->storage == STORAGE_ATTRIBUTE && variable->handle == ATTRIBUTE_ID) {
        *values = id_for_code(f);
    } else if (variable->storage == STORAGE_ATTRIBUTE) {
        for (int i = 0; i < variable->type->size; i++)
            values[i] = *slot_value(f, attribute_slot(f, variable->handle) + i);
        if (f->seen_motion &&
            (variable->handle == ATTRIBUTE_P || variable->handle == ATTRIBUTE_VEL))
            memcpy(values, f->seen_motion + 3 * (variable->handle - ATTRIBUTE_P),
                   3 * sizeof *values);
        mote_to_scene_coordinates(f, f->plan, variable->handle, values);
    } else if (variable->handle == HANDLE_ORIGIN) {
        read_scene_origin(f, values);
    } else if (variable->handle == HANDLE_SIM_TO_WORLD || variable->handle == HANDLE_WORLD_TO_SIM) {
        mote_lower_sim_matrix(f, variable->handle == HANDLE_WORLD_TO_SIM, values);
    } else if (variable->handle == HANDLE_TIME) {
        *values = current_time(f);
    } else if (variable->handle == HANDLE_DT) {
        *values = mote_fuser_dt(f);
    } else if (variable->handle == HANDLE_SEED) {
        *values = fuser_input(f, SCALAR_INT, INPUT_SEED);
    } else if (variable->handle == HANDLE_BIRTH_NUMBER) {
        *values = birth_number(f, variable);
    } else if (variable->handle == HANDLE_PASS) {
        const grid_pass *listed = f->current->grid_passes.items;
        *values =
            ir_int(&f->ir, (uint32_t)(listed ? listed[f->pass].number : f->pass + host->repeat));
    } else if (variable->handle == HANDLE_PASS_COUNT) {
        *values = ir_int(&f->ir, (uint32_t)(f->current->passes + f->current->shader->repeats));
    } else if (variable->type->kind == TYPE_SAMPLER) {
        *values = ir_int(&f->ir, (uint32_t)variable->handle);
    } else {
        mote_lower_value(f, value_of_handle(f, variable->handle), values);
    }
}

static void write_attribute(glsl_host *host, const glsl_variable *variable,
                            const ir_value *values) {
    fuser *f = (fuser *)host;
    int origin = is_position(variable->handle) ? f->origin : 0;
    for (int i = 0; i < variable->type->size; i++)
        *slot_value(f, attribute_slot(f, variable->handle) + i) =
            origin ? mote_undo_origin(&f->ir, values[i], fuser_input(f, SCALAR_FLOAT, origin + i))
                   : values[i];
}

// The other system's rows now matter, so it cannot be thinned.
uint32_t mote_column_table(fuser *f, system_plan *other, int column) {
    compiler *c = f->plan->compiler;
    int number =
        mote_add_table(c, (table_source){.system = (int)(other - c->plans), .column = column});
    f->ir.failed |= number < 0;
    other->system->uses_rows = true;
    return (uint32_t)number;
}

static void gather_from_input(fuser *f, const glsl_variable *variable, ir_value row,
                              ir_value *values) {
    system_plan *other = f->current->inputs.items[variable->input - 1];
    const attribute *gathered = &other->attributes.items[variable->handle];
    scalar_type type = gathered->type->scalar;
    f->plan->system->uses_rows |= gathered->is_stored;
    for (int i = 0; i < variable->type->size; i++)
        values[i] =
            gathered->is_stored
                ? mote_ir_with_operand(&f->ir, IR_FETCH, type,
                                       mote_column_table(f, other, gathered->column + i), row)
                : mote_ir_constant(&f->ir, type, gathered->initial);
    mote_to_scene_coordinates(f, other, variable->handle, values);
}

// As in TouchDesigner, an input that is not there has no points.
static ir_value count_points(glsl_host *host, ir_value input) {
    fuser *f = (fuser *)host;
    ir_builder *ir = &f->ir;
    ir_value count = ir_int(ir, 0);
    f->plan->system->uses_rows |= f->current->inputs.count > 0;
    for (int i = 0; i <= f->current->inputs.count; i++) {
        ir_value own =
            i == 0 ? mote_ir_leaf(ir, IR_COUNT, SCALAR_INT, 0)
                   : mote_ir_leaf(ir, IR_LENGTH, SCALAR_INT,
                                  mote_column_table(f, f->current->inputs.items[i - 1], COLUMN_ID));
        count =
            ir_select(ir, ir_binary(ir, IR_INT_EQUAL, input, ir_int(ir, (uint32_t)i)), own, count);
    }
    return count;
}

// `values` arrive as the point's own, which is right for an attribute that is the same for all.
static void gather(glsl_host *host, const glsl_variable *variable, ir_value row, ir_value *values) {
    fuser *f = (fuser *)host;
    if (variable->storage == STORAGE_INPUT) {
        gather_from_input(f, variable, row, values);
        return;
    }

    const attribute *gathered = &f->plan->attributes.items[variable->handle];
    const char *refusal = NULL;
    if (f->current->list < LIST_FORCES)
        refusal = "while points are being born";
    else if (!gathered->is_stored && variable->handle >= ATTRIBUTE_ACCEL)
        refusal = "as it is not stored";
    else if (f->searches_apart && variable->handle == ATTRIBUTE_P)
        refusal = "while searching between a crowd and another system; split the kernel in two";

    if (refusal)
        mote_fuser_refuse(f, variable->where, "\"%s\" cannot be read from other points, %s",
                          variable->name, refusal);

    for (int i = 0; i < variable->type->size && gathered->is_stored; i++) {
        slot *held = &f->slots.items[gathered->slot + i];
        f->needs_cut |= held->value != held->loaded;
        held->is_gathered = true;
        values[i] =
            mote_ir_with_operand(&f->ir, IR_GATHER, held->type, (uint32_t)held->column, row);
    }
    if (gathered->is_stored)
        mote_to_scene_coordinates(f, f->plan, variable->handle, values);
}

static void sample(glsl_host *host, int sampler, ir_value coordinate, ir_value *color) {
    fuser *f = (fuser *)host;
    if (f->ir.failed)
        return;

    const parameter_value *keys = value_of_handle(f, sampler);
    if (keys->is_smooth)
        color[0] = mote_lower_smooth_keys(f, keys, coordinate);
    else
        lower_keys(f, keys, keys->is_curve ? 1 : 4, coordinate, color);
    for (int i = 1; keys->is_curve && i < 4; i++)
        color[i] = color[0];
}

static ir_value evaluate(glsl_host *host, int sampler, const ir_value *at) {
    fuser *f = (fuser *)host;
    return f->ir.failed ? IR_FALSE : mote_lower_at(f, value_of_handle(f, sampler), at);
}

static const glsl_texture *find_texture(glsl_host *host, int sampler) {
    return value_of_handle((fuser *)host, sampler)->texture;
}

static void raise_events(glsl_host *host, ir_value events, uint32_t possible) {
    fuser *f = (fuser *)host;
    ir_value *raised = slot_value(f, event_slot(f));
    *raised = ir_binary(&f->ir, IR_OR, *raised, events);
    f->stage->raises = true;
    f->plan->may_raise |= possible;
}

static int tabulate(glsl_host *host, const uint32_t *words, int count) {
    fuser *f = (fuser *)host;
    int number = mote_add_constant_table(f->plan->compiler, words, count);
    f->ir.failed |= number < 0;
    return number;
}

void mote_fuser_connect_host(fuser *f) {
    f->host = (glsl_host){.read = read_variable,
                          .write = write_attribute,
                          .gather = gather,
                          .sample = sample,
                          .evaluate = evaluate,
                          .texture = find_texture,
                          .count = count_points,
                          .offset = mote_lower_offset,
                          .raise = raise_events,
                          .tabulate = tabulate,
                          .scatter = mote_fuser_scatter,
                          .loop_seconds = (float)loop_seconds(f->plan->compiler->effect),
                          .killed = IR_FALSE};
    mote_connect_grid(f);
}
