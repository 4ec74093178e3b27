// Gives a new point its look. One that can be seen before its first substep needs a stage for that.
//
// The stage is `update` with a dt of 0, of which only the colour, size, angle and frame are kept.
// Running it must not change what later substeps compute. So an attribute is left alone if `update`
// builds on its earlier value, as `Cd.a *= 0.9` does.
#include "effect/fuse/fuser.h"
#include "effect/planning.h"

#define MOST_SWEEPS 16 // over the code, to follow a value round its loops

static const char *const look_names[] = {"Cd", "pscale", "angle", "frame"};

// The size and the opacity that curves multiply: see effect/assets/base_values.c.
static void keep_base(fuser *f, const operator_plan *op, const char *name, int index,
                      ir_value before) {
    int base = mote_find_attribute(f->plan, name);
    if (base >= 0 && is_users(op) && !writes_attribute(op, base) &&
        *slot_value(f, index) != before &&
        f->plan->attributes.items[base].type == vector_type(SCALAR_FLOAT, 1))
        *slot_value(f, attribute_slot(f, base)) = *slot_value(f, index);
}

void mote_fuse_init(fuser *f) {
    int size = attribute_slot(f, ATTRIBUTE_PSCALE);
    int opacity = alpha_slot(f);
    for (int i = 0; i < f->plan->operators.count; i++) {
        const operator_plan *op = &f->plan->operators.items[i];
        ir_value before[] = {*slot_value(f, size), *slot_value(f, opacity)};
        if (op->list != LIST_INIT)
            continue;

        for (f->pass = 0; f->pass < op->passes; f->pass++)
            mote_fuse_operator(f, op);
        keep_base(f, op, "birth_pscale", size, before[0]);
        keep_base(f, op, "birth_opacity", opacity, before[1]);
    }
    f->pass = 0;
}

// Lists the inputs on which the answer depends.
static bool is_opaque(fuser *f, const parameter_value *color) {
    const compiler *c = f->plan->compiler;
    bool has_keys = color->kind == VALUE_KEYS;
    int count = has_keys                       ? color->key_count
                : color->kind == VALUE_BETWEEN ? 2
                                               : color->kind == VALUE_CONSTANT;
    bool all = count > 0 && !color->is_curve;
    for (int i = 1; all && i <= count; i++) {
        int input = color->input + i * (4 + has_keys) - 1;
        all = float_of_bits(c->effect->inputs.items[input]) >= 1;
        f->ir.failed |= !PUSH(c->memory, f->plan->system->alpha_inputs, input);
    }
    return all;
}

// Whether a value is `before`, 1, or a mix of ones.
static bool keeps_alpha(ir_builder *ir, ir_value value, ir_value before) {
    ir_value one = ir_float(ir, 1.0f);
    const ir_instruction *last = ir_at(ir, value);
    return value == before || value == one ||
           (last->op == IR_MIX && last->operands[0] == one && last->operands[1] == one);
}

void mote_note_fading(fuser *f, ir_value before, const parameter_value *color) {
    ir_value alpha = *slot_value(f, alpha_slot(f));
    f->plan->system->fades |=
        !keeps_alpha(&f->ir, alpha, before) && !(color && is_opaque(f, color));
}

typedef struct look_fuser {
    fuser f; // first, so that the callback can find the rest
    void (*gather)(glsl_host *, const glsl_variable *, ir_value, ir_value *);
} look_fuser;

// The system's other points have not been updated, so they count as being like this one.
static void gather_from_inputs(glsl_host *host, const glsl_variable *variable, ir_value row,
                               ir_value *values) {
    if (variable->storage == STORAGE_INPUT)
        ((look_fuser *)host)->gather(host, variable, row, values);
}

static bool is_repeatable(const operator_plan *op) {
    return op->list == LIST_UPDATE && !op->collider && !op->solver && !op->grid_passes.count &&
           !op->shader->searches_at.source;
}

static bool is_set_by(const system_plan *plan, int number, bool by_built_in) {
    for (int i = 0; number >= 0 && i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        if (is_repeatable(op) && writes_attribute(op, number) && !(by_built_in && is_users(op)))
            return true;
    }
    return false;
}

// Whether every loop from `first` on ends by integers that are the same in a point's first substep.
static bool loops_are_counted(ir_builder *ir, ir_value first) {
    bool *may_differ = NEW_ARRAY(ir->memory, bool, ir->code.count);
    ir->failed |= !may_differ;
    bool has_spread = true;
    for (int sweep = 0; may_differ && has_spread && sweep < MOST_SWEEPS; sweep++) {
        has_spread = false;
        for (ir_value i = 0; i < ir->code.count; i++) {
            const ir_instruction *at = ir_at(ir, i);
            bool differs =
                at->type == SCALAR_FLOAT || (at->op == IR_LOAD && at->immediate != COLUMN_ID);
            for (int k = 0; k < at->operand_count; k++)
                differs |= may_differ[at->operands[k]];
            if (i >= first && at->op == IR_WHILE && may_differ[at->operands[0]])
                return false;

            has_spread |= differs && !may_differ[i];
            may_differ[i] = differs;
        }
    }
    return !has_spread;
}

// Any other loop may never end with a dt of 0, so an operator that has one is taken back.
static void fuse_if_bounded(fuser *f, const operator_plan *op, slot *before) {
    int length = f->ir.code.count;
    int loop_count = f->ir.loops.count;
    memcpy(before, f->slots.items, f->slots.count * sizeof *before);
    for (f->pass = 0; f->pass < op->passes; f->pass++)
        mote_fuse_operator(f, op);
    if (f->ir.loops.count == loop_count || f->ir.failed || loops_are_counted(&f->ir, length))
        return;

    mote_ir_rewind(&f->ir, length);
    f->ir.loops.count = loop_count;
    memcpy(f->slots.items, before, f->slots.count * sizeof *before);
    f->host.killed = IR_FALSE;
}

// How a value depends on what a slot held before `update`.
typedef enum dependence {
    INDEPENDENT,
    PASSES_ON, // it is either that value or an independent one
    BUILDS_ON,
} dependence;

// Returns whether it found more, which a loop may carry round to an earlier instruction.
static bool trace(const ir_builder *ir, ir_value earlier, uint8_t *dependences) {
    bool has_spread = false;
    for (ir_value i = 0; i < ir->code.count; i++) {
        const ir_instruction *instruction = ir_at(ir, i);
        dependence found = i == earlier ? PASSES_ON : INDEPENDENT;
        for (int k = 0; k < instruction->operand_count; k++) {
            dependence operand = dependences[instruction->operands[k]];
            bool is_chosen = instruction->op == IR_SELECT && k > 0;
            found = MAX(found, is_chosen || operand == INDEPENDENT ? operand : BUILDS_ON);
        }
        has_spread |= found > dependences[i];
        dependences[i] = (uint8_t)found;
    }
    return has_spread;
}

// A built-in operator defines the look at any age. A kernel's result counts as the look at birth
// only if no other attribute would learn of it.
static bool can_set_early(const fuser *f, int index, bool is_built_in, uint8_t *dependences) {
    memset(dependences, INDEPENDENT, (size_t)f->ir.code.count);
    ir_value loaded = f->slots.items[index].loaded;
    for (int sweep = 0; trace(&f->ir, loaded, dependences) && f->ir.loops.count > 0; sweep++)
        if (sweep == MOST_SWEEPS)
            return false;

    bool is_read = dependences[f->host.killed] != INDEPENDENT;
    for (int i = 0; i < f->slots.count; i++)
        is_read |= i != index && f->slots.items[i].is_state &&
                   dependences[f->slots.items[i].value] != INDEPENDENT;
    return dependences[f->slots.items[index].value] != BUILDS_ON && (is_built_in || !is_read);
}

// Dividing by dt gives no look.
static ir_value if_finite(ir_builder *ir, ir_value value, ir_value otherwise) {
    ir_value size = ir_unary(ir, IR_ABS, value);
    return ir_select(ir, ir_binary(ir, IR_LESS, size, ir_float(ir, INFINITY)), value, otherwise);
}

// Returns whether any slot is left to store.
static bool keep_only_looks(fuser *f) {
    uint8_t *dependences = NEW_ARRAY(f->ir.memory, uint8_t, f->ir.code.count);
    bool *is_kept = NEW_ARRAY(f->ir.memory, bool, f->slots.count);
    f->ir.failed |= !dependences || !is_kept;

    for (int i = 0; i < COUNT_OF(look_names) && !f->ir.failed; i++) {
        int number = mote_find_attribute(f->plan, look_names[i]);
        if (!is_set_by(f->plan, number, false))
            continue;

        const attribute *look = &f->plan->attributes.items[number];
        for (int k = look->slot; k < look->slot + look->type->size; k++)
            is_kept[k] = look->type->scalar == SCALAR_FLOAT &&
                         can_set_early(f, k, is_set_by(f->plan, number, true), dependences);
    }

    bool has_work = false;
    for (int i = 0; i < f->slots.count && !f->ir.failed; i++) {
        slot *held = &f->slots.items[i];
        bool is_changed = is_kept[i] && held->value != held->loaded;
        if (held->is_state)
            held->value = is_changed ? if_finite(&f->ir, held->value, held->loaded) : held->loaded;
        has_work |= is_changed;
    }
    f->host.killed = IR_FALSE;
    f->stage->raises = false;
    return has_work;
}

bool mote_build_first_look(system_plan *plan) {
    bool has_look = false;
    for (int i = 0; i < COUNT_OF(look_names); i++)
        has_look |= is_set_by(plan, mote_find_attribute(plan, look_names[i]), false);
    if (!has_look)
        return true;

    look_fuser fusing;
    fuser *f = &fusing.f;
    if (!mote_fuser_begin(f, plan, &plan->system->first_look))
        return false;

    fusing.gather = f->host.gather;
    f->host.gather = gather_from_inputs;
    f->birth_dt = ir_float(&f->ir, 0.0f);
    for (int k = 0; k < 3; k++) {
        *slot_value(f, attribute_slot(f, ATTRIBUTE_PREVIOUS_P) + k) =
            *slot_value(f, attribute_slot(f, ATTRIBUTE_P) + k);
        *slot_value(f, attribute_slot(f, ATTRIBUTE_PREVIOUS_VEL) + k) =
            *slot_value(f, attribute_slot(f, ATTRIBUTE_VEL) + k);
    }

    slot *before = NEW_ARRAY(f->ir.memory, slot, f->slots.count);
    for (int i = 0; before && i < plan->operators.count && !f->ir.failed; i++)
        if (is_repeatable(&plan->operators.items[i]))
            fuse_if_bounded(f, &plan->operators.items[i], before);

    bool is_built = before && (keep_only_looks(f) ? mote_fuser_end(f) : !f->ir.failed);
    plan->system->first_look.watched.count = 0;
    return is_built;
}
