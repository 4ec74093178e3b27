// Turns an IR function into the interpreter's instructions, and allocates their registers.
#include "backend/vm/schedule.h"

typedef struct assembler {
    const ir_function *function;
    const value_schedule *values;
    vm_program *program;
    arena *memory;
    arena *scratch;
    bool failed;

    int *locations;     // each value's operand; for a branch or a loop, the position of its VM_SKIP
    ir_value *expiring; // at each instruction, the first value whose last use it is
    ir_value *next_expiring;
    int first_register;
    int next_uniform;
    int identities[2]; // -0 and 1, for the terms and factors that a chain lacks
    LIST(int) free_registers;
    LIST(int) temporaries; // registers that the current instruction alone needs
} assembler;

static void emit(assembler *as, vm_instruction instruction) {
    as->failed |= !PUSH(as->memory, as->program->body, instruction);
}

static bool is_uniform(const assembler *as, ir_value value) {
    return as->function->code[value].uniform;
}

static int shifted_index(assembler *as, uint32_t immediate) {
    for (int i = 0; i < as->program->shifted.count; i++)
        if (as->program->shifted.items[i].immediate == immediate)
            return i;

    vm_shifted added = {.immediate = immediate};
    for (int axis = 0; axis < 3; axis++) {
        int offset = added.offset[axis] = ir_shift(immediate, axis);
        as->program->reach[axis] = MAX(as->program->reach[axis], MAX(offset, -offset));
    }
    as->failed |= !PUSH(as->memory, as->program->shifted, added);
    return as->program->shifted.count - 1;
}

static int column_operand(assembler *as, uint32_t immediate, bool is_target) {
    int shifted = ir_is_shifted(immediate) ? shifted_index(as, immediate) : -1;
    vm_column wanted = {ir_column(immediate), shifted, is_target, false};
    for (int i = 0; i < as->program->columns.count; i++) {
        vm_column known = as->program->columns.items[i];
        if (known.column == wanted.column && known.shifted == shifted &&
            known.is_target == is_target)
            return i;
        wanted.is_repeat |= known.column == wanted.column;
    }

    as->failed |= !PUSH(as->memory, as->program->columns, wanted);
    return as->program->columns.count - 1;
}

// The register freed last is the likeliest to be in the cache.
static int allocate_register(assembler *as) {
    if (as->free_registers.count > 0)
        return as->free_registers.items[--as->free_registers.count];
    return as->first_register + as->program->register_count++;
}

static void free_register(assembler *as, int operand) {
    if (operand >= as->first_register)
        as->failed |= !PUSH(as->scratch, as->free_registers, operand);
}

static int temporary_register(assembler *as) {
    int operand = allocate_register(as);
    as->failed |= !PUSH(as->scratch, as->temporaries, operand);
    return operand;
}

static void free_expired(assembler *as, ir_value now) {
    for (; as->expiring[now] != NO_VALUE; as->expiring[now] = as->next_expiring[as->expiring[now]])
        free_register(as, as->locations[as->expiring[now]]);
    while (as->temporaries.count > 0)
        free_register(as, as->temporaries.items[--as->temporaries.count]);
}

// Decides where a value lives, from now until its last use.
static int assign_location(assembler *as, ir_value value) {
    const value_schedule *plan = &as->values[value];
    if (plan->carry != NO_VALUE)
        return as->locations[value] = as->locations[plan->carry];

    if (plan->store != NO_VALUE)
        as->locations[value] = column_operand(as, as->function->code[plan->store].immediate, true);
    else
        as->locations[value] = allocate_register(as);

    as->next_expiring[value] = as->expiring[plan->last_use];
    as->expiring[plan->last_use] = value;
    return as->locations[value];
}

static void emit_copy(assembler *as, int to, ir_value value) {
    int from = as->locations[value];
    if (from != to)
        emit(as, (vm_instruction){IR_COPY, is_uniform(as, value), to, {from, from, from}, 0, {0}});
}

// An operand of `user` for an instruction that has no form for uniforms.
static int full_operand(assembler *as, ir_value user, int index) {
    ir_value value = as->values[user].operands[index];
    if (!is_uniform(as, value))
        return as->locations[value];

    int broadcast = temporary_register(as);
    emit_copy(as, broadcast, value);
    return broadcast;
}

static void emit_chain(assembler *as, ir_value value) {
    const value_schedule *plan = &as->values[value];
    vm_instruction instruction = {.opcode = plan->opcode};
    for (int k = 0; k < plan->operand_count; k++) {
        ir_value operand = plan->operands[k];
        instruction.operands[k] =
            operand == NO_VALUE ? as->identities[k % 2] : as->locations[operand];
        if (k == 1 || (k > 0 && k % 2 == 0))
            instruction.uniforms |= (operand == NO_VALUE || is_uniform(as, operand)) << k / 2;
    }

    free_expired(as, value);
    instruction.result = assign_location(as, value);
    emit(as, instruction);
}

static void emit_computation(assembler *as, ir_value value, int opcode) {
    const value_schedule *plan = &as->values[value];
    const ir_instruction *computed = &as->function->code[value];
    bool takes_uniforms = computed->op < IR_ARITHMETIC_COUNT;
    vm_instruction instruction = {.opcode = opcode, .immediate = computed->immediate};

    for (int k = 0; k < plan->operand_count; k++) {
        ir_value operand = plan->operands[k];
        instruction.operands[k] =
            takes_uniforms ? as->locations[operand] : full_operand(as, value, k);
        instruction.uniforms |= (takes_uniforms && is_uniform(as, operand)) << k;
    }
    for (int k = plan->operand_count; k < 3; k++)
        instruction.operands[k] = instruction.operands[0];

    free_expired(as, value);
    instruction.result = assign_location(as, value);
    emit(as, instruction);
}

static ir_value result_of(const assembler *as, ir_value call, int output) {
    return find_result(as->function->code, call, as->values[call].last_use, output);
}

static vm_call make_call(const ir_instruction *call) {
    return (vm_call){.function = IR_CALL_FUNCTION(call->immediate),
                     .output_count = IR_CALL_OUTPUTS(call->immediate),
                     .input_count = call->operand_count};
}

// A call's outputs must not overlap its inputs, so they are allocated before any input is freed.
static void emit_call(assembler *as, ir_value value) {
    vm_call call = make_call(&as->function->code[value]);
    for (int k = 0; k < call.input_count; k++)
        call.inputs[k] = full_operand(as, value, k);
    for (int k = 0; k < call.output_count; k++) {
        ir_value result = result_of(as, value, k);
        call.outputs[k] = result == NO_VALUE ? temporary_register(as) : assign_location(as, result);
    }

    emit(as, (vm_instruction){.opcode = VM_CALL, .immediate = as->program->calls.count});
    as->failed |= !PUSH(as->memory, as->program->calls, call);
}

static void emit_scatter(assembler *as, ir_value value) {
    vm_instruction scatter = {.opcode = VM_SCATTER,
                              .immediate = as->function->code[value].immediate};
    for (int k = 0; k < 2; k++)
        scatter.operands[k] = full_operand(as, value, k);
    emit(as, scatter);
}

// Returns the index among the uniforms.
static int assign_uniform(assembler *as, ir_value value) {
    if (value != NO_VALUE)
        as->locations[value] = as->program->columns.count + as->next_uniform;
    return as->next_uniform++;
}

static int uniform_operand(const assembler *as, ir_value user, int index) {
    return as->locations[as->function->code[user].operands[index]] - as->program->columns.count;
}

static void emit_uniform_call(assembler *as, ir_value value) {
    vm_call call = make_call(&as->function->code[value]);
    for (int k = 0; k < call.input_count; k++)
        call.inputs[k] = uniform_operand(as, value, k);
    for (int k = 0; k < call.output_count; k++)
        call.outputs[k] = assign_uniform(as, result_of(as, value, k));

    vm_uniform step = {.op = IR_CALL, .immediate = as->program->calls.count};
    as->failed |= !PUSH(as->memory, as->program->prologue, step) ||
                  !PUSH(as->memory, as->program->calls, call);
}

static void emit_uniform(assembler *as, ir_value value) {
    const ir_instruction *instruction = &as->function->code[value];
    if (instruction->op == IR_CALL)
        emit_uniform_call(as, value);
    if (instruction->op == IR_CALL || instruction->op == IR_RESULT)
        return;

    vm_uniform step = {.op = instruction->op,
                       .result = assign_uniform(as, value),
                       .immediate = instruction->immediate};
    for (int k = 0; k < instruction->operand_count; k++)
        step.operands[k] = uniform_operand(as, value, k);

    if (step.op == IR_CONSTANT)
        as->program->constants[step.result] = step.immediate;
    else if (step.op == IR_INPUT)
        as->failed |=
            !PUSH(as->memory, as->program->inputs, (vm_input){step.result, step.immediate, 0});
    else
        as->failed |= !PUSH(as->memory, as->program->prologue, step);
}

// end_region patches the jump's target.
static void emit_skip(assembler *as, ir_value value, ir_value region) {
    ir_value condition = as->values[value].operands[0];
    as->locations[region] = as->program->body.count;
    bool takes = takes_candidate(&as->function->code[value]);
    emit(as, (vm_instruction){.opcode = takes ? VM_TAKE_CANDIDATE : VM_SKIP,
                              .uniforms = is_uniform(as, condition),
                              .operands = {as->locations[condition]}});
}

static void add_branch_input(assembler *as, vm_branch *branch, int operand) {
    for (int k = 0; k < branch->inputs.count; k++)
        if (branch->inputs.items[k].operand == operand)
            return;
    as->failed |=
        !PUSH(as->memory, branch->inputs, (vm_branch_input){operand, allocate_register(as)});
}

// Makes the skip that was just written into a VM_BRANCH.
static void begin_compacted(assembler *as, ir_value region) {
    const ir_instruction *code = as->function->code;
    vm_branch branch = {.work = as->values[region].work};
    for (ir_value i = region + 1; i < as->values[region].end; i++) {
        for (int k = 0; k < as->values[i].operand_count && !as->values[i].absorbed; k++) {
            ir_value used = as->values[i].operands[k];
            if (used != NO_VALUE && code[used].op == IR_LOAD)
                add_branch_input(as, &branch, column_operand(as, code[used].immediate, false));
            else if (used != NO_VALUE && used < region && !code[used].uniform)
                add_branch_input(as, &branch, as->locations[used]);
        }
    }

    as->failed |= !PUSH(as->memory, as->program->branches, branch);
    if (as->failed)
        return;

    vm_instruction *skip = &as->program->body.items[as->locations[region]];
    skip->opcode = VM_BRANCH;
    skip->result = as->program->branches.count - 1;
}

static void end_compacted(assembler *as, ir_value region, vm_branch *branch) {
    ir_value end = as->values[region].end;
    for (ir_value i = region + 1; i < end; i++)
        if (as->values[i].last_use > end && !is_uniform(as, i) &&
            as->function->code[i].op != IR_LOAD)
            as->failed |= !PUSH(as->memory, branch->outputs, as->locations[i]);
    for (int k = 0; k < branch->inputs.count; k++)
        free_register(as, branch->inputs.items[k].spare);
}

static void end_region(assembler *as, ir_value region) {
    const ir_instruction *code = as->function->code;
    int skip = as->locations[region];

    if (code[region].op == IR_LOOP) {
        for (ir_value i = region + 1; code[i].op == IR_CARRY; i++)
            emit_copy(as, as->locations[i], code[i].operands[1]);
        emit(as, (vm_instruction){.opcode = VM_REPEAT,
                                  .immediate = skip,
                                  .operands = {(int)code[region].immediate}});
    }
    if (as->failed)
        return;

    vm_instruction *test = &as->program->body.items[skip];
    test->immediate = as->program->body.count;
    if (test->opcode == VM_BRANCH)
        end_compacted(as, region, &as->program->branches.items[test->result]);
}

static void emit_value(assembler *as, ir_value value) {
    const ir_instruction *instruction = &as->function->code[value];
    const value_schedule *plan = &as->values[value];

    switch (instruction->op) {
    case IR_ROW:
        emit_computation(as, value, VM_ROW);
        break;
    case IR_GATHER:
        emit_computation(as, value, VM_GATHER);
        break;
    case IR_FETCH:
        emit_computation(as, value, VM_FETCH);
        break;
    case IR_CANDIDATE:
        emit_computation(as, value, VM_CANDIDATE);
        break;
    case IR_LOAD:
        as->locations[value] = column_operand(as, instruction->immediate, false);
        break;
    case IR_STORE:
        emit_copy(as, column_operand(as, instruction->immediate, true), plan->operands[0]);
        break;
    case IR_KILL:
        emit(as, (vm_instruction){.opcode = VM_KILL, .operands = {full_operand(as, value, 0)}});
        break;
    case IR_SCATTER:
        emit_scatter(as, value);
        break;
    case IR_CALL:
        emit_call(as, value);
        break;
    case IR_IF:
        emit_skip(as, value, value);
        if (plan->work > 0)
            begin_compacted(as, value);
        break;
    case IR_WHILE:
        emit_skip(as, value, plan->region);
        break;
    case IR_CARRY:
        emit_copy(as, assign_location(as, value), plan->operands[0]);
        break;
    case IR_END_IF:
    case IR_END_LOOP:
        end_region(as, plan->region);
        break;
    case IR_RESULT:
    case IR_LOOP:
        break;
    default:
        if (plan->opcode >= VM_CHAIN_2 && plan->is_combined)
            emit_chain(as, value);
        else if (!plan->absorbed)
            emit_computation(as, value, plan->opcode);
    }
    free_expired(as, value);
}

// Columns and uniforms come first among the operands, so they are counted first.
static void lay_out_operands(assembler *as) {
    for (ir_value i = 0; i < as->function->length; i++) {
        const ir_instruction *instruction = &as->function->code[i];
        as->expiring[i] = NO_VALUE;
        if (instruction->op == IR_STORE && instruction->type == SCALAR_FLOAT &&
            instruction->immediate < 64)
            as->program->stored_floats |= (uint64_t)1 << instruction->immediate;

        if (instruction->op == IR_LOAD || instruction->op == IR_STORE)
            column_operand(as, instruction->immediate, instruction->op == IR_STORE);
        else if (instruction->uniform && instruction->op != IR_RESULT)
            as->program->uniform_count +=
                instruction->op == IR_CALL ? IR_CALL_OUTPUTS(instruction->immediate) : 1;
    }

    vm_program *program = as->program;
    program->uniform_count += COUNT_OF(as->identities);
    program->constants = NEW_ARRAY(as->memory, uint32_t, program->uniform_count);
    as->failed |= !program->constants;
    as->first_register = program->columns.count + program->uniform_count;

    for (int k = 0; k < COUNT_OF(as->identities) && !as->failed; k++) {
        as->identities[k] = program->columns.count + as->next_uniform;
        program->constants[as->next_uniform++] = bits_of_float(k ? 1.0f : -0.0f);
    }
}

// An instruction that waits for the divider has time for more.
static int prefetch_share(const vm_instruction *instruction) {
    return ir_uses_divider(instruction->opcode) ? 16 : 1;
}

// Divides the prefetching of the next block among the instructions. Each prefetches its rows of all
// columns, since memory serves several streams faster than one after another.
static void plan_prefetch(vm_program *program) {
    int total = 0;
    for (int i = 0; i < program->body.count; i++) {
        program->has_body_calls |= program->body.items[i].opcode == VM_CALL;
        total += prefetch_share(&program->body.items[i]);
    }

    for (int i = 0, done = 0; i < program->body.count; i++) {
        vm_instruction *instruction = &program->body.items[i];
        int shares[2] = {done, done + prefetch_share(instruction)};
        for (int k = 0; k < 2; k++)
            instruction->ahead[k] =
                (int16_t)(shares[k] * (VM_BLOCK / CACHE_LINE_ROWS) / total * CACHE_LINE_ROWS);
        done = shares[1];
    }
}

vm_program *mote_vm_assemble(const ir_function *function, arena *memory, arena *scratch) {
    assembler as = {
        .function = function,
        .values = mote_vm_schedule(function, scratch),
        .program = NEW(memory, vm_program),
        .memory = memory,
        .scratch = scratch,
        .locations = NEW_ARRAY(scratch, int, function->length),
        .expiring = NEW_ARRAY(scratch, ir_value, function->length),
        .next_expiring = NEW_ARRAY(scratch, ir_value, function->length),
    };
    if (!as.values || !as.program || !as.locations || !as.expiring || !as.next_expiring)
        return NULL;

    as.program->loops = function->loops;
    lay_out_operands(&as);
    for (ir_value i = 0; i < function->length && !as.failed; i++) {
        if (function->code[i].uniform)
            emit_uniform(&as, i);
        else
            emit_value(&as, i);
    }
    plan_prefetch(as.program);
    return as.failed || !mote_vm_trace_uniforms(as.program, scratch) ? NULL : as.program;
}

void mote_vm_use_kernel(vm_program *program, const mote_kernel *kernel) {
    program->kernel = kernel;
}

int mote_vm_length(const vm_program *program) {
    return program->body.count;
}
