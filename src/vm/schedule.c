// Pairs operations, finds how long each value lives, and picks those that can skip their store.
#include "vm/schedule.h"

enum {
    LEFT,
    RIGHT
};

#define DESCRIBE_PAIR(first, second, side) \
    {IR_##first, IR_##second, side, VM_##first##_##second##_##side},

static const struct {
    ir_op first;
    ir_op second;
    int side;
    vm_opcode opcode;
} pairs[] = {VM_PAIRS(DESCRIBE_PAIR)};

static void describe(const ir_function *function, scheduled *values) {
    ir_value region = NO_VALUE;
    for (ir_value i = 0; i < function->length; i++) {
        const ir_instruction *instruction = &function->code[i];
        scheduled *value = &values[i];
        value->opcode = (int)instruction->op;
        value->operand_count = instruction->operand_count;
        value->region = region;
        value->last_use = i;
        value->store = NO_VALUE;
        for (int k = 0; k < instruction->operand_count; k++) {
            value->operands[k] = instruction->operands[k];
            values[instruction->operands[k]].uses++;
        }

        if (instruction->op == IR_IF || instruction->op == IR_LOOP) {
            region = i;
        } else if (instruction->op == IR_END_IF || instruction->op == IR_END_LOOP) {
            values[region].end = i;
            region = values[region].region;
        }
    }
}

static void pair_up(const ir_function *function, scheduled *values, ir_value outer) {
    scheduled *second = &values[outer];
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i].second != function->code[outer].op)
            continue;

        ir_value inner = second->operands[pairs[i].side];
        scheduled *first = &values[inner];
        if (function->code[inner].op != pairs[i].first || function->code[inner].uniform ||
            first->is_pair || first->uses != 1 || first->region != second->region)
            continue;

        second->operands[2] = second->operands[!pairs[i].side];
        second->operands[0] = first->operands[0];
        second->operands[1] = first->operands[1];
        second->operand_count = 3;
        second->opcode = (int)pairs[i].opcode;
        second->is_pair = true;
        first->absorbed = true;
        return;
    }
}

// A value from outside a loop is needed in every round of it.
static void use(const ir_function *function, scheduled *values, ir_value value, ir_value user) {
    ir_value until = user;
    for (ir_value region = values[user].region; region > value; region = values[region].region)
        if (function->code[region].op == IR_LOOP)
            until = values[region].end;
    values[value].last_use = MAX(values[value].last_use, until);
}

static void find_last_uses(const ir_function *function, scheduled *values) {
    for (ir_value i = 0; i < function->length; i++) {
        const scheduled *user = &values[i];
        if (function->code[i].op == IR_CARRY) {
            ir_value end = values[user->region].end;
            use(function, values, user->operands[0], i);
            use(function, values, user->operands[1], end);
            use(function, values, i, end);
        } else if (!user->absorbed) {
            for (int k = 0; k < user->operand_count; k++)
                use(function, values, user->operands[k], i);
        }
    }
}

static ir_value last_read_of_column(const ir_function *function, const scheduled *values,
                                    uint32_t column) {
    ir_value last = NO_VALUE;
    for (ir_value i = 0; i < function->length; i++)
        if (function->code[i].op == IR_LOAD && function->code[i].immediate == column)
            last = MAX(last, values[i].last_use);
    return last;
}

static void skip_store(const ir_function *function, scheduled *values, ir_value store) {
    ir_value stored = function->code[store].operands[0];
    const ir_instruction *instruction = &function->code[stored];
    scheduled *value = &values[stored];

    if (instruction->op < IR_ARITHMETIC_COUNT && !instruction->uniform &&
        value->region == NO_VALUE && value->store == NO_VALUE &&
        last_read_of_column(function, values, function->code[store].immediate) <= stored)
        value->store = store;
}

scheduled *mote_vm_schedule(const ir_function *function, arena *scratch) {
    scheduled *values = NEW_ARRAY(scratch, scheduled, function->length);
    if (!values)
        return NULL;

    describe(function, values);
    for (ir_value i = 0; i < function->length; i++)
        pair_up(function, values, i);

    find_last_uses(function, values);
    for (ir_value i = 0; i < function->length; i++)
        if (function->code[i].op == IR_STORE)
            skip_store(function, values, i);
    return values;
}
