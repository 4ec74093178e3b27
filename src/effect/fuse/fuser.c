// Fuses operators into passes, and cuts a pass where a gather demands it.
#include "effect/fuse/fuser.h"

#include "compiler/ir/walk.h"

#include "effect/planning.h"
#include "effect/solver.h"

#include <stdio.h>

void mote_fuser_refuse(fuser *f, source_location where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!f->ir.failed)
        mote_vreport(f->plan->compiler->error, MOTE_ERROR_INPUT, where, format, arguments);
    va_end(arguments);
    f->ir.failed = true;
}

static void load(fuser *f, slot *loaded) {
    loaded->loaded = mote_ir_leaf(&f->ir, IR_LOAD, loaded->type, (uint32_t)loaded->column);
    loaded->value = loaded->loaded;
}

static bool add_slot(fuser *f, scalar_type type, int column, uint32_t initial) {
    slot added = {.type = type,
                  .column = column,
                  .is_state = column != NO_COLUMN,
                  .spare = NO_COLUMN,
                  .loaded = NO_LOAD};
    if (added.is_state)
        load(f, &added);
    else
        added.value = mote_ir_constant(&f->ir, type, initial);

    f->ir.failed |= !PUSH(f->plan->compiler->scratch, f->slots, added);
    return !f->ir.failed;
}

int mote_fuser_add_slots(fuser *f, int count, int column) {
    int first = f->slots.count;
    for (int i = 0; i < count; i++)
        if (!add_slot(f, SCALAR_FLOAT, column == NO_COLUMN ? NO_COLUMN : column + i, 0))
            return 0;
    return first;
}

void mote_fuser_drop_slots(fuser *f, int first) {
    f->slots.items += first;
    f->slots.count -= first;
    f->host.killed = IR_FALSE;
}

bool mote_fuser_begin(fuser *f, system_plan *plan, stage *built) {
    *f = (fuser){.plan = plan, .stage = built, .birth_dt = NO_LOAD};
    mote_fuser_connect_host(f);
    compiler *c = plan->compiler;
    if (!mote_ir_begin(&f->ir, c->ir_scratch ? c->ir_scratch : c->scratch, &c->effort,
                       plan->system->where))
        return false;

    for (int i = 0; i < plan->attributes.count; i++) {
        const attribute *added = &plan->attributes.items[i];
        for (int k = 0; k < added->type->size; k++)
            if (!add_slot(f, added->type->scalar, added->is_stored ? added->column + k : NO_COLUMN,
                          added->initial))
                return false;
    }
    return add_slot(f, SCALAR_INT, NO_COLUMN, 0);
}

// Constants need no column to outlast a pass.
static bool needs_store(const fuser *f, const slot *held, bool is_last) {
    if (held->value == held->loaded)
        return false;
    return held->is_state || (!is_last && !ir_is_constant(&f->ir, held->value));
}

bool mote_fuser_has_work(const fuser *f) {
    for (int i = 0; i < f->slots.count; i++)
        if (needs_store(f, &f->slots.items[i], false))
            return true;
    for (ir_value i = 0; f->stage->scatters.count > 0 && i < f->ir.code.count; i++)
        if (ir_at(&f->ir, i)->op == IR_SCATTER)
            return true;
    return f->host.killed != IR_FALSE;
}

static void add_stores(fuser *f, pass *ended, bool is_last) {
    ir_builder *ir = &f->ir;
    particle_system *system = f->plan->system;
    if (f->host.killed != IR_FALSE) {
        mote_ir_with_operand(ir, IR_KILL, SCALAR_BOOL, 0, f->host.killed);
        f->plan->system->may_kill = true;
    }

    // Stores run one after another, so none may take its value straight from a column.
    for (int i = 0; i < f->slots.count; i++) {
        slot *held = &f->slots.items[i];
        if (needs_store(f, held, is_last) && ir_at(ir, held->value)->op == IR_LOAD)
            held->value = ir_unary(ir, IR_COPY, held->value);
    }

    for (int i = 0; i < f->slots.count; i++) {
        slot *held = &f->slots.items[i];
        if (!needs_store(f, held, is_last))
            continue;

        if (held->column == NO_COLUMN)
            held->column = system->all_columns++;
        if (held->is_gathered) {
            column_swap swap = {held->column, mote_spare_column(f, held)};
            ir->failed |= !PUSH(f->plan->compiler->memory, ended->swaps, swap);
        }

        mote_ir_with_operand(ir, IR_STORE, held->type, (uint32_t)held->column, held->value);
        held->is_written = true;
    }
}

static const effect_program *assemble(compiler *c, const ir_function *function) {
    effect_program *program = NEW(c->memory, effect_program);
    if (!program || !mote_ir_pack(function, c->memory, &program->ir))
        return NULL;

    program->bytecode = mote_vm_assemble(function, c->memory, c->scratch);
    if (!program->bytecode || !PUSH(c->memory, c->effect->programs, program))
        return NULL;

    c->effect->scratch_size = MAX(c->effect->scratch_size, mote_vm_scratch_size(program->bytecode));
    return program;
}

// Most rows have the whole substep as their dt. Their program has it as a uniform, so that what
// depends only on dt and the time is computed once.
static bool assemble_both(fuser *f, ir_function *function, const effect_program **whole,
                          const effect_program **newborn) {
    compiler *c = f->plan->compiler;
    if (f->has_newborn) {
        *newborn = assemble(c, function);
        int input = f->plan->system->varying.inputs;
        mote_ir_specialize(function, f->plan->system->dt_column, input ? IR_INPUT : IR_CONSTANT,
                           input ? (uint32_t)input : bits_of_float(substep_seconds(f->plan)));
    }
    *whole = assemble(c, function);
    return *whole && (*newborn || !f->has_newborn);
}

static bool assume_general(fuser *f, const ir_function *function, bool is_general,
                           ir_function *form) {
    compiler *c = f->plan->compiler;
    ir_builder ir;
    effort again = {.error = c->effort.error};
    return mote_ir_begin(&ir, f->ir.memory, &again, f->ir.where) &&
           mote_ir_assume(&ir, function, f->plan->system->colliders.general_flag,
                          is_general ? UINT32_MAX : 0) &&
           mote_ir_finish(&ir, c->memory, form);
}

// The host can spin or resize any collider, but seldom does. So the code for that is set aside, off
// the list of programs to compile, and `function` is left without it.
static bool set_general_aside(fuser *f, pass *ended, ir_function *function) {
    compiler *c = f->plan->compiler;
    const system_colliders *own = &f->plan->system->colliders;
    bool reads_flag = false;
    bool searches = false;
    for (int i = 0; own->general_flag && i < function->length; i++) {
        const ir_instruction *at = &function->code[i];
        reads_flag |= at->op == IR_INPUT && at->immediate == (uint32_t)own->general_flag;
        searches |= takes_candidate(at);
    }
    if (!reads_flag || searches || own->is_general || f->stage != &f->plan->system->step)
        return true;

    ir_function general;
    int listed = c->effect->programs.count;
    bool ok = assume_general(f, function, true, &general) &&
              assemble_both(f, &general, &ended->general, &ended->general_newborn);
    c->effect->programs.count = listed;
    return ok && assume_general(f, function, false, function);
}

static bool assemble_pass(fuser *f, pass *ended) {
    compiler *c = f->plan->compiler;
    particle_system *system = f->plan->system;
    ir_function function;
    if (!mote_ir_finish(&f->ir, c->memory, &function))
        return false;

    for (int i = 0; i < function.length; i++) {
        system->counts_on_cpu |= function.code[i].op == IR_COUNT && f->is_on_cpu;
        system->uses_rows |= function.code[i].op == IR_GATHER || function.code[i].op == IR_COUNT ||
                             (function.code[i].op == IR_ROW && f->birth_dt == NO_LOAD);
    }

    return set_general_aside(f, ended, &function) &&
           assemble_both(f, &function, &ended->program, &ended->newborn);
}

static void note_name(fuser *f, const char *name) {
    for (int i = 0; i < f->names.count; i++)
        if (f->names.items[i] == name)
            return;
    f->ir.failed |= !PUSH(f->ir.memory, f->names, name);
}

static const char *join_names(fuser *f) {
    size_t size = 0;
    for (int i = 0; i < f->names.count; i++)
        size += strlen(f->names.items[i]) + 2;

    char *joined = size ? NEW_ARRAY(f->plan->compiler->memory, char, size) : NULL;
    f->ir.failed |= size && !joined;
    for (size_t i = 0, at = 0; joined && i < (size_t)f->names.count; i++)
        at += (size_t)snprintf(joined + at, size - at, "%s%s", i ? ", " : "", f->names.items[i]);
    f->names.count = 0;
    return joined;
}

static void end_pass(fuser *f, bool is_last) {
    pass ended = {.name = join_names(f), .solver_runs = f->solver_runs, .level = f->host.level};
    f->solver_runs = (solver_run_list){0};
    add_stores(f, &ended, is_last);
    f->ir.failed = f->ir.failed || !assemble_pass(f, &ended) ||
                   !PUSH(f->plan->compiler->memory, f->stage->passes, ended);
}

void mote_fuser_cut(fuser *f) {
    end_pass(f, false);
    ir_builder before = f->ir;
    if (before.failed || !mote_ir_begin(&f->ir, before.memory, before.effort, before.where)) {
        f->ir = before;
        f->ir.failed = true;
        return;
    }

    f->host.killed = IR_FALSE;
    for (int i = 0; i < f->slots.count; i++) {
        slot *held = &f->slots.items[i];
        const ir_instruction *was = ir_at(&before, held->value);
        held->is_gathered = false;
        if (held->is_state || was->op != IR_CONSTANT) {
            load(f, held);
        } else {
            held->value = mote_ir_constant(&f->ir, held->type, was->immediate);
            held->loaded = NO_LOAD;
        }
    }
}

static void lower_code(fuser *f, const operator_plan *op) {
    f->origin = is_users(op) ? op->origin : 0;
    if (op->region)
        mote_lower_in_region(f, op);
    else
        mote_glsl_lower(op->shader, &f->ir, &f->host, NULL);
    f->origin = 0;
}

void mote_fuser_lower(fuser *f, const operator_plan *op) {
    f->current = op;
    f->ir.where = op->where;
    mote_fuser_start_code(f, hash_text((uint32_t)f->pass, op->path));
    if (op->is_in_other_space && op->list == LIST_FORCES)
        mote_lower_in_other_space(f, op, lower_code);
    else
        lower_code(f, op);
}

// Whether `value` comes from one of the three slots at `from`, by a path that avoids the three at
// `avoid`.
static bool flows(fuser *f, ir_value value, const slot *from, const slot *avoid) {
    bool *reached = NEW_ARRAY(f->ir.memory, bool, (size_t)value + 1);
    f->ir.failed |= !reached;
    for (ir_value i = 0; reached && i <= value; i++) {
        const ir_instruction *instruction = ir_at(&f->ir, i);
        for (int k = instruction->op == IR_SELECT; k < instruction->operand_count; k++)
            reached[i] |= instruction->operands[k] <= value && reached[instruction->operands[k]];
        for (int k = 0; k < 3; k++)
            reached[i] = (reached[i] || i == from[k].value) && i != avoid[k].value;
    }
    return reached && reached[value];
}

static void warn_of_moving_twice(fuser *f, const operator_plan *op, const slot *before) {
    if (!op->is_kernel || op->list != LIST_UPDATE || f->plan->chose_integrator || f->pass > 0 ||
        f->birth_dt != NO_LOAD)
        return;

    int position = attribute_slot(f, ATTRIBUTE_P);
    for (int k = 0; k < 3 && !f->ir.failed; k++) {
        if (flows(f, *slot_value(f, position + k), before + attribute_slot(f, ATTRIBUTE_VEL),
                  before + position)) {
            mote_warn(f->ir.memory->context, op->where,
                      "this kernel moves P by vel, and so does the default integrator; give the "
                      "system `integrator: none`, or name its integrator if both are meant");
            return;
        }
    }
}

void mote_fuse_operator(fuser *f, const operator_plan *op) {
    if (!f->plan->compiler->fuse && f->birth_dt == NO_LOAD)
        mote_fuser_cut(f);
    if (op->solver)
        mote_fuse_solver(f, op);
    if (op->shader->searches_at.source)
        mote_begin_search(f, op);

    slot *before = NEW_ARRAY(f->ir.memory, slot, f->slots.count);
    size_t size = f->slots.count * sizeof *before;
    f->ir.failed |= !before;
    f->ir.effort->spent += (int64_t)size * EFFORT_VALUE;
    while (!f->ir.failed) {
        ir_value killed = f->host.killed;
        int length = f->ir.code.count;
        memcpy(before, f->slots.items, size);
        f->needs_cut = false;
        mote_fuser_lower(f, op);
        const solver_mover *mover = op->solver ? op->solver->kind->mover : NULL;
        if (mover && !mover->may_kill(op->solver->setup))
            f->host.killed = killed;
        if (f->host.grid && f->host.killed != IR_FALSE)
            mote_fuser_refuse(f, op->where,
                              "a grid's cells never die, so its kernels cannot call kill()");
        if (!f->needs_cut) {
            bool is_gradient =
                is_built_in_as(op, "color_over_life") || is_built_in_as(op, "color_by_speed");
            mote_note_fading(f, before[alpha_slot(f)].value,
                             is_gradient ? mote_bound_value(f->plan->compiler, op, "gradient")
                                         : NULL);
            warn_of_moving_twice(f, op, before);
            note_name(f, op->name);
            if (op->shader->searches_at.source)
                mote_end_search(f, op);
            return;
        }

        mote_ir_rewind(&f->ir, length);
        memcpy(f->slots.items, before, size);
        f->host.killed = killed;
        mote_fuser_cut(f);
    }
}

void mote_fuse_list(fuser *f, list_kind list) {
    for (int i = 0; i < f->plan->operators.count; i++) {
        const operator_plan *op = &f->plan->operators.items[i];
        for (f->pass = 0; op->list == list && f->pass < op->passes; f->pass++) {
            mote_fuser_set_level(f,
                                 op->grid_passes.count ? op->grid_passes.items[f->pass].level : 0);
            mote_fuse_operator(f, op);
        }
        if (op->list == list && op->solver && op->solver->kind->mover)
            mote_keep_walk(f);
    }
    mote_fuser_set_level(f, 0);
    f->pass = 0;
}

// Whether `value` is infinite or NaN whenever `cause` is, as far as a short search shows.
static bool propagates_non_finite(const ir_builder *ir, ir_value value, ir_value cause, int depth) {
    const ir_instruction *sum = ir_at(ir, value);
    if (depth == 0 || (sum->op != IR_ADD && sum->op != IR_SUBTRACT && sum->op != IR_MULTIPLY))
        return false;

    for (int k = 0; k < 2; k++)
        if (sum->operands[k] == cause ||
            propagates_non_finite(ir, sum->operands[k], cause, depth - 1))
            return true;
    return false;
}

static bool may_be_non_finite(const slot *held) {
    return held->is_state && held->is_written && held->type == SCALAR_FLOAT;
}

// A non-finite velocity also makes the position non-finite, so only the position is checked, which
// halves the work. A grid's cells stay, so each of their attributes has to be mended.
static bool needs_watching(const fuser *f, const slot *held) {
    if (f->host.grid)
        return may_be_non_finite(held) && held->column < f->plan->system->kept_columns;

    for (int i = 0; i < f->slots.count && may_be_non_finite(held); i++)
        if (may_be_non_finite(&f->slots.items[i]) &&
            propagates_non_finite(&f->ir, f->slots.items[i].value, held->value, 2))
            return false;
    return may_be_non_finite(held);
}

bool mote_fuser_end(fuser *f) {
    if (f->stage->raises)
        f->slots.items[event_slot(f)].is_state = true;
    end_pass(f, true);
    if (f->stage->raises)
        f->stage->event_column = f->slots.items[event_slot(f)].column;

    f->ir.effort->spent += (int64_t)f->slots.count * f->slots.count * EFFORT_COMPARISON;
    for (int i = 0; i < f->slots.count && !f->ir.failed; i++)
        if (needs_watching(f, &f->slots.items[i]))
            f->ir.failed |=
                !PUSH(f->plan->compiler->memory, f->stage->watched, f->slots.items[i].column);
    return !f->ir.failed;
}

const effect_program *mote_fuser_end_with(fuser *f, const ir_value *results, int count) {
    f->slots.count = 0;
    f->host.killed = IR_FALSE;
    f->stage->raises = false;
    mote_fuser_add_slots(f, count, 0);
    for (int i = 0; i < f->slots.count; i++)
        *slot_value(f, i) = results[i];
    return mote_fuser_end(f) ? f->stage->passes.items[0].program : NULL;
}
