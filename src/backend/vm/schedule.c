// Combines operations, finds how long each value lives, and picks those that can skip their store.
#include "backend/vm/schedule.h"

enum {
    LEFT,
    RIGHT,
    KEPT
};

// In instructions.
#define MIN_WORK_TO_COMPACT 24
#define COSTLY_WORK 12

#define MAX_COMPACTED_DEPTH \
    4 // of branches within each other, each of which takes room on the stack

#define PAIR_ENTRY(first, second, side) \
    {IR_##first, IR_##second, side, VM_##first##_##second##_##side},

static const struct {
    ir_op first;
    ir_op second;
    int side;
    vm_opcode opcode;
} pairs[] = {VM_PAIRS(PAIR_ENTRY)};

static void init_values(const ir_function *function, value_schedule *values) {
    ir_value region = NO_VALUE;
    for (ir_value i = 0; i < function->length; i++) {
        const ir_instruction *instruction = &function->code[i];
        value_schedule *value = &values[i];
        value->opcode = (int)instruction->op;
        value->operand_count = instruction->operand_count;
        value->region = region;
        value->last_use = i;
        value->store = NO_VALUE;
        value->carry = NO_VALUE;
        for (int k = 0; k < instruction->operand_count; k++) {
            value->operands[k] = instruction->operands[k];
            values[instruction->operands[k]].uses++;
        }

        if (starts_region(instruction->op)) {
            region = i;
        } else if (ends_region(instruction->op)) {
            values[region].end = i;
            region = values[region].region;
        }
    }
}

static bool can_absorb(const ir_function *function, const value_schedule *values, ir_value outer,
                       ir_value inner) {
    return !function->code[inner].uniform && !values[inner].is_combined &&
           values[inner].uses == 1 && values[inner].region == values[outer].region;
}

static int depth_through(const ir_function *function, const value_schedule *values, ir_value link,
                         int side) {
    const ir_instruction *instruction = &function->code[link];
    bool is_first_factor =
        instruction->op == IR_MULTIPLY && !function->code[instruction->operands[!side]].uniform;
    ir_value inner = instruction->operands[side];
    return !is_first_factor && can_absorb(function, values, link, inner) ? values[inner].depth : 0;
}

// The operand by which a chain reaches an addition or a multiplication.
static int chain_side(const ir_function *function, const value_schedule *values, ir_value link) {
    if (function->code[function->code[link].operands[LEFT]].uniform)
        return RIGHT;
    return depth_through(function, values, link, RIGHT) >
           depth_through(function, values, link, LEFT);
}

static void measure_chain(const ir_function *function, value_schedule *values, ir_value link) {
    const ir_instruction *instruction = &function->code[link];
    if ((instruction->op == IR_ADD || instruction->op == IR_MULTIPLY) && !instruction->uniform)
        values[link].depth =
            1 + depth_through(function, values, link, chain_side(function, values, link));
}

// Walks back from the chain's end, and so fills its operands from the last.
static void fuse_chain(const ir_function *function, value_schedule *values, ir_value end) {
    ir_value operands[VM_MAX_OPERANDS];
    for (int k = 0; k < VM_MAX_OPERANDS; k++)
        operands[k] = NO_VALUE;

    int filled = VM_MAX_OPERANDS;
    ir_value link = end;
    for (int left = values[end].depth; left > 0; left--) {
        const ir_instruction *instruction = &function->code[link];
        int position = filled - 1 - ((filled - 1) % 2 != (instruction->op == IR_MULTIPLY));
        if (position < 1)
            break;

        int side = chain_side(function, values, link);
        operands[position] = instruction->operands[!side];
        filled = position;
        values[link].absorbed = link != end;
        link = instruction->operands[side];
    }

    int first = (filled - 1) / 2 * 2;
    operands[first] = link;
    values[end].operand_count = VM_MAX_OPERANDS - first;
    values[end].opcode = VM_CHAIN_2 + values[end].operand_count / 2 - 2;
    values[end].is_combined = true;
    memcpy(values[end].operands, operands + first, values[end].operand_count * sizeof *operands);
}

static void fuse_pair(const ir_function *function, value_schedule *values, ir_value outer) {
    value_schedule *second = &values[outer];
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i].second != function->code[outer].op || pairs[i].side == KEPT)
            continue;

        ir_value inner = second->operands[pairs[i].side];
        value_schedule *first = &values[inner];
        if (function->code[inner].op != pairs[i].first ||
            !can_absorb(function, values, outer, inner))
            continue;

        second->operands[2] = second->operands[!pairs[i].side];
        second->operands[0] = first->operands[0];
        second->operands[1] = first->operands[1];
        second->operand_count = 3;
        second->opcode = (int)pairs[i].opcode;
        second->is_combined = true;
        first->absorbed = true;
        return;
    }
}

// The sum may come from inside a branch, since the select ignores the points that skipped that.
static void fuse_sum(const ir_function *function, value_schedule *values, ir_value select) {
    value_schedule *outer = &values[select];
    ir_value kept = outer->operands[2];
    const ir_instruction *sum = &function->code[outer->operands[1]];
    value_schedule *inner = &values[outer->operands[1]];
    if (sum->op != IR_ADD || sum->uniform || inner->uses != 1 ||
        (sum->operands[LEFT] != kept && sum->operands[RIGHT] != kept) ||
        function->code[kept].op != IR_CARRY || values[kept].region != outer->region)
        return;

    outer->operands[2] = outer->operands[0];
    outer->operands[0] = kept;
    outer->operands[1] = sum->operands[sum->operands[LEFT] == kept];
    outer->opcode = VM_ADD_SELECT_KEPT;
    outer->is_combined = true;
    inner->absorbed = true;
}

static void combine(const ir_function *function, value_schedule *values) {
    for (ir_value i = 0; i < function->length; i++)
        if (function->code[i].op == IR_SELECT && !function->code[i].uniform)
            fuse_sum(function, values, i);
    for (ir_value i = 0; i < function->length; i++)
        measure_chain(function, values, i);
    for (ir_value i = function->length - 1; i >= 0; i--)
        if (values[i].depth > 2 && !values[i].absorbed)
            fuse_chain(function, values, i);
    for (ir_value i = 0; i < function->length; i++)
        if (!values[i].is_combined && !values[i].absorbed)
            fuse_pair(function, values, i);
}

static bool depends_on_row(const ir_instruction *instruction) {
    ir_op op = instruction->op;
    return op == IR_ROW || op == IR_CANDIDATE || op == IR_KILL || op == IR_SCATTER ||
           takes_candidate(instruction);
}

// Counts only what is sure to run, and so leaves out the branches within. 0 if the rows must stay
// in their places.
static int branch_work(const ir_function *function, const value_schedule *values, ir_value branch) {
    int work = 0;
    for (ir_value i = branch + 1, unsure_until = branch; i < values[branch].end; i++) {
        const ir_instruction *instruction = &function->code[i];
        if (depends_on_row(instruction))
            return 0;
        if (instruction->op == IR_IF)
            unsure_until = MAX(unsure_until, values[i].end);
        if (i > unsure_until && !instruction->uniform && !values[i].absorbed &&
            instruction->op != IR_LOAD)
            work += ir_is_cheap(instruction->op) ? 1 : COSTLY_WORK;
    }
    return work;
}

static void choose_compacted_branches(const ir_function *function, value_schedule *values) {
    for (ir_value i = 0, depth = 0; i < function->length; i++) {
        const ir_instruction *instruction = &function->code[i];
        if (instruction->op == IR_END_IF)
            depth -= values[values[i].region].work > 0;
        if (instruction->op != IR_IF || function->code[instruction->operands[0]].uniform ||
            depth == MAX_COMPACTED_DEPTH)
            continue;

        int work = branch_work(function, values, i);
        values[i].work = work >= MIN_WORK_TO_COMPACT ? work : 0;
        depth += values[i].work > 0;
    }
}

// A value from outside a loop is needed in every iteration. One from outside a compacted branch
// changes places with its copy until the branch ends.
static void extend_live_range(const ir_function *function, value_schedule *values, ir_value value,
                              ir_value user) {
    ir_value until = user;
    for (ir_value region = values[user].region; region > value; region = values[region].region)
        if (function->code[region].op == IR_LOOP || values[region].work > 0)
            until = values[region].end;
    values[value].last_use = MAX(values[value].last_use, until);
}

static void find_last_uses(const ir_function *function, value_schedule *values) {
    for (ir_value i = 0; i < function->length; i++) {
        const value_schedule *user = &values[i];
        if (function->code[i].op == IR_CARRY) {
            ir_value end = values[user->region].end;
            extend_live_range(function, values, user->operands[0], i);
            extend_live_range(function, values, user->operands[1], end);
            extend_live_range(function, values, i, end);
        } else if (!user->absorbed) {
            for (int k = 0; k < user->operand_count; k++)
                if (user->operands[k] != NO_VALUE)
                    extend_live_range(function, values, user->operands[k], i);
        }
    }
}

static ir_value last_read_of_column(const ir_function *function, const value_schedule *values,
                                    uint32_t column) {
    ir_value last = NO_VALUE;
    for (ir_value i = 0; i < function->length; i++)
        if (function->code[i].op == IR_LOAD && function->code[i].immediate == column)
            last = MAX(last, values[i].last_use);
    return last;
}

static void skip_store(const ir_function *function, value_schedule *values, ir_value store) {
    ir_value stored = function->code[store].operands[0];
    const ir_instruction *instruction = &function->code[stored];
    value_schedule *value = &values[stored];

    if (instruction->op < IR_ARITHMETIC_COUNT && !instruction->uniform &&
        value->region == NO_VALUE && value->store == NO_VALUE &&
        last_read_of_column(function, values, function->code[store].immediate) <= stored)
        value->store = store;
}

// A carried value's successor can overwrite it, if the rest of the iteration does not read it.
static void skip_copy(const ir_function *function, value_schedule *values, ir_value carry) {
    ir_value loop = values[carry].region;
    ir_value next = values[carry].operands[1];
    if (function->code[next].op > IR_ARITHMETIC_COUNT || function->code[next].uniform ||
        values[next].region != loop || values[next].carry != NO_VALUE)
        return;

    for (ir_value i = loop + 1; function->code[i].op == IR_CARRY; i++)
        if (values[i].operands[1] == carry)
            return;
    for (ir_value i = next + 1; i < values[loop].end; i++)
        for (int k = 0; k < values[i].operand_count; k++)
            if (values[i].operands[k] == carry)
                return;
    values[next].carry = carry;
}

value_schedule *mote_vm_schedule(const ir_function *function, arena *scratch) {
    value_schedule *values = NEW_ARRAY(scratch, value_schedule, function->length);
    if (!values)
        return NULL;

    init_values(function, values);
    combine(function, values);
    choose_compacted_branches(function, values);
    find_last_uses(function, values);
    for (ir_value i = 0; i < function->length; i++) {
        if (function->code[i].op == IR_STORE)
            skip_store(function, values, i);
        if (function->code[i].op == IR_CARRY)
            skip_copy(function, values, i);
    }
    return values;
}
