// Derives the programs for pooled rows from those of a compiled effect.
#include "compiler/ir/natives.h"
#include "effect/effect.h"

// A longer one would add more to the loading than it is likely to save.
#define MAX_POOLED_LENGTH 2000

// Whether it gives a row the same result among the rows of other sims. Loops share a budget.
static bool is_self_contained(const mote_effect *effect, const ir_instruction *instruction) {
    switch (instruction->op) {
    case IR_FETCH:
    case IR_LENGTH:
        return instruction->immediate != IR_INPUT_TABLE &&
               effect->tables.items[instruction->immediate - FIRST_TABLE].words;
    case IR_CALL:
        return mote_native_table_count(IR_CALL_FUNCTION(instruction->immediate)) == 0;
    case IR_COUNT:
    case IR_GATHER:
    case IR_SCATTER:
    case IR_LOOP:
        return false;
    default:
        return true;
    }
}

// Returns the value's place in the list, or -1 if memory runs out.
static int find_or_add(arena *memory, column_list *list, uint32_t value) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == (int)value)
            return i;
    return PUSH(memory, *list, (int)value) ? list->count - 1 : -1;
}

static bool read_from_columns(arena *memory, ir_function *function, int columns,
                              pooled_program *pooled) {
    for (int i = 0; i < function->length; i++) {
        ir_instruction *instruction = &function->code[i];
        ir_op op = instruction->op;
        column_list *list = op == IR_LOAD    ? &pooled->loaded
                            : op == IR_STORE ? &pooled->stored
                            : op == IR_INPUT ? &pooled->inputs
                                             : NULL;
        int place = list ? find_or_add(memory, list, instruction->immediate) : 0;
        if (place < 0)
            return false;

        if (op == IR_INPUT || op == IR_ROW) {
            instruction->op = IR_LOAD;
            instruction->immediate = (uint32_t)(columns + (op == IR_INPUT) + place);
            instruction->uniform = false;
        }
        for (int k = 0; instruction->uniform && k < instruction->operand_count; k++)
            instruction->uniform = function->code[instruction->operands[k]].uniform;
    }
    return true;
}

static bool pool_program(mote_effect *effect, arena *memory, arena *scratch,
                         const effect_program *program, int columns, stage *pooling) {
    ir_function function;
    if (!mote_ir_unpack(&program->ir, scratch, &function))
        return false;
    for (int i = 0; i < function.length; i++)
        if (!is_self_contained(effect, &function.code[i]))
            return true;

    pooled_program *pooled = NEW(memory, pooled_program);
    if (!pooled || !read_from_columns(memory, &function, columns, pooled))
        return false;
    if (columns + 1 + pooled->inputs.count > MAX_POOLED_COLUMNS)
        return true;
    if (!(pooled->bytecode = mote_vm_assemble(&function, memory, scratch)))
        return false;

    size_t size = (size_t)(columns + 1 + pooled->inputs.count) * POOLED_STRIDE * sizeof(uint32_t);
    effect->pool_size = MAX(effect->pool_size, size);
    effect->scratch_size = MAX(effect->scratch_size, mote_vm_scratch_size(pooled->bytecode));
    pooling->pooled = pooled;
    return true;
}

static bool pool_stage(mote_effect *effect, arena *memory, const particle_system *system,
                       stage *pooling) {
    const pass *only = pooling->passes.items;
    const effect_program *program = pooling == &system->step ? only->newborn : only->program;
    if (pooling->passes.count > 1 || !program || only->general ||
        program->ir.length > MAX_POOLED_LENGTH)
        return true;

    arena scratch = {.context = memory->context, .error = memory->error};
    bool ok = pool_program(effect, memory, &scratch, program, system->all_columns, pooling);
    mote_arena_release(&scratch);
    return ok;
}

// Nothing may look at a pooled birth until all of the substep's births are over.
bool mote_add_pooled_programs(mote_effect *effect, arena *memory) {
    bool ok = true;
    for (int i = 0; ok && i < effect->info.system_count; i++) {
        particle_system *system = &effect->systems[i];
        if (system->dt_column == NO_COLUMN || system->solvers.count > 0 || system->uses_rows ||
            system->info.grid)
            continue;

        ok = pool_stage(effect, memory, system, &system->step);
        bool is_watched = system->events.subscribed & (EVENT_BIT(MOTE_EVENT_BIRTH) | RAISED_EVENTS);
        for (int k = 0; ok && !is_watched && k < system->emitters.count; k++)
            ok = pool_stage(effect, memory, system, &system->emitters.items[k].birth);
    }
    return ok;
}
