// Lowers a whole shader or a constant, and keeps the stacks and limits of that work.
#include "compiler/glsl/lower/lower.h"

#define MAX_SLOTS 16384
#define MAX_TEMPORARIES 262144
#define MAX_DEPTH 1000
#define MAX_WORK 2000000 // nodes lowered

// An exceeded limit is reported at the user's call or operator that is being lowered.
static void fail_limit(lowering *l, const char *how) {
    if (!l->ir->failed)
        (void)FAIL_LIMIT(l->ir->memory->error, l->ir->where, "with its functions inlined, this %s",
                         how);
    l->ir->failed = true;
}

void mote_lower_fail(lowering *l, source_location where, const char *format, ...) {
    if (l->ir->failed)
        return;

    va_list arguments;
    va_start(arguments, format);
    mote_vreport(l->ir->memory->error, MOTE_ERROR_INPUT, where, format, arguments);
    va_end(arguments);
    l->ir->failed = true;
}

ir_value *mote_lower_push(lowering *l, value_stack *stack, int count) {
    if (count > stack->capacity - stack->count) {
        fail_limit(l, "holds too many values at once");
        return stack->values;
    }

    ir_value *values = stack->values + stack->count;
    stack->count += count;
    l->ir->effort->spent += count * EFFORT_VALUE;
    return memset(values, 0, count * sizeof *values);
}

ir_value *mote_lower_copy(lowering *l, const ir_value *values, int count) {
    ir_value *copy = temporary(l, count);
    copy_values(copy, values, count);
    return copy;
}

void mote_lower_zero(lowering *l, const glsl_type *type, ir_value *values) {
    for (int i = 0; i < type->size; i++)
        values[i] = mote_ir_constant(l->ir, mote_glsl_scalar_at(type, i), 0);
}

bool mote_lower_enter(lowering *l) {
    if (l->depth == MAX_DEPTH)
        fail_limit(l, "nests too deeply");
    if (++l->work == MAX_WORK)
        fail_limit(l, "is too long");

    l->ir->failed = l->ir->failed || !mote_spend_effort(l->ir->effort, EFFORT_NODE, l->ir->where);
    l->depth += !l->ir->failed;
    return !l->ir->failed;
}

void mote_lower_leave(lowering *l) {
    l->depth--;
}

static bool begin(lowering *l, const glsl_shader *shader, ir_builder *ir, glsl_host *host) {
    ir_value *values =
        mote_allocate(ir->memory->context, MAX_SLOTS + MAX_TEMPORARIES, sizeof *values);
    *l = (lowering){
        .ir = ir,
        .host = host,
        .slots = {values, 0, MAX_SLOTS},
        .variables = NEW_ARRAY(ir->memory, ir_value *, shader->variable_count),
        .inputs = NEW_ARRAY(ir->memory, ir_value *, shader->variable_count),
        .stays_rolled = NEW_ARRAY(ir->memory, bool, shader->loop_count),
        .loop_count = shader->loop_count,
        .searches_itself = shader->searched_input == 0,
        .active_mask = IR_TRUE,
    };
    if (!values || !l->variables || !l->inputs || !l->stays_rolled) {
        ir->failed = true;
        return FAIL_MEMORY(ir->memory->error);
    }

    ir->effort->spent += (int64_t)(shader->variable_count + shader->loop_count) * EFFORT_BYTE;
    l->temporaries = (value_stack){values + MAX_SLOTS, 0, MAX_TEMPORARIES};
    mote_lower_push(l, &l->slots, RESERVED_SLOTS);
    values[SLOT_RAISED] = ir_int(ir, 0);
    values[SLOT_DRAWS] = ir_int(ir, 0);
    return true;
}

static bool end(lowering *l) {
    mote_release(l->ir->memory->context, l->slots.values);
    return !l->ir->failed;
}

// An initialiser may call a function that uses any global, so all exist before the first one runs.
static void declare_globals(lowering *l, const glsl_shader *shader) {
    for (int i = 0; i < shader->globals.count && !l->ir->failed; i++) {
        const glsl_variable *variable = shader->globals.items[i];
        if (!variable->is_used)
            continue;

        ir_value *given = NULL;
        if (variable->storage != STORAGE_GLOBAL) {
            given = temporary(l, variable->type->size);
            l->host->read(l->host, variable, given);
        }
        l->inputs[variable->number] = given;
        mote_lower_declaration(l, variable, given);
    }
}

static void initialize_globals(lowering *l, const glsl_shader *shader) {
    for (int i = 0; i < shader->globals.count && !l->ir->failed; i++) {
        const glsl_variable *variable = shader->globals.items[i];
        if (variable->storage != STORAGE_GLOBAL || !variable->initializer)
            continue;

        int temporaries = l->temporaries.count;
        const ir_value *initial = mote_lower_expression(l, variable->initializer);
        if (variable->is_used)
            copy_values(l->variables[variable->number], initial, variable->type->size);
        l->temporaries.count = temporaries;
    }
}

// Only the attributes last from one run to the next.
static void repeat_main(lowering *l, const glsl_shader *shader, int repeat) {
    l->host->repeat = repeat;
    for (int i = 0; i < shader->globals.count && !l->ir->failed; i++) {
        const glsl_variable *variable = shader->globals.items[i];
        if (!variable->is_used || variable->storage == STORAGE_ATTRIBUTE)
            continue;

        if (variable->storage == STORAGE_GLOBAL)
            mote_lower_zero(l, variable->type, l->variables[variable->number]);
        else
            l->host->read(l->host, variable, l->variables[variable->number]);
    }
    l->host->repeat = 0;

    initialize_globals(l, shader);
    mote_lower_function(l, shader->main, NULL);
}

static void write_attributes(lowering *l, const glsl_shader *shader) {
    for (int i = 0; i < shader->globals.count && !l->ir->failed; i++) {
        const glsl_variable *variable = shader->globals.items[i];
        if (variable->storage == STORAGE_ATTRIBUTE && variable->written_at.source)
            l->host->write(l->host, variable, l->variables[variable->number]);
    }
    l->host->killed = ir_binary(l->ir, IR_OR, l->host->killed, l->slots.values[SLOT_KILLED]);
    if (shader->raised_at.source)
        l->host->raise(l->host, l->slots.values[SLOT_RAISED], l->may_raise);
}

bool mote_glsl_lower(const glsl_shader *shader, ir_builder *ir, glsl_host *host, ir_value *result) {
    lowering l;
    if (begin(&l, shader, ir, host)) {
        declare_globals(&l, shader);
        initialize_globals(&l, shader);
        if (shader->main)
            mote_lower_function(&l, shader->main, NULL);
        else
            copy_values(result, mote_lower_expression(&l, shader->result),
                        shader->result_type->size);
        for (int repeat = 1; repeat <= shader->repeats; repeat++)
            repeat_main(&l, shader, repeat);
        write_attributes(&l, shader);
    }
    return end(&l);
}

// The builder folds constants, so lowering one is evaluating it.
bool mote_glsl_evaluate(const glsl_shader *shader, const expression *constant, arena *memory,
                        effort *total, uint32_t *bits) {
    arena scratch = {.context = memory->context, .error = memory->error};
    ir_builder ir;
    bool evaluated = mote_ir_begin(&ir, &scratch, total, constant->where);

    if (evaluated) {
        lowering l;
        if (begin(&l, shader, &ir, NULL)) {
            const ir_value *values = mote_lower_expression(&l, constant);
            for (int i = 0; i < constant->type->size; i++)
                bits[i] = ir_at(&ir, values[i])->immediate;
        }
        evaluated = end(&l);
    }

    mote_arena_release(&scratch);
    return evaluated;
}
