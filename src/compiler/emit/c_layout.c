// Cuts a function into segments, and gives arrays to the values that pass between them.
#include "compiler/emit/c_layout.h"

// Work is counted in cheap operations.
#define COSTLY_WORK 16
#define MIN_WORK_TO_SKIP 32
#define MIN_CANDIDATE_WORK_TO_SKIP 96
#define SEGMENT_WORK 160     // where a segment may end
#define MAX_SEGMENT_WORK 320 // where it must
#define MAX_VECTOR_WORK 1000 // of a region inside a segment

#define MAX_PIPELINED_VALUES 10 // that pass to a trailing segment

static int work_of(const ir_instruction *instruction) {
    ir_op op = instruction->op;
    if (instruction->uniform || op == IR_LOAD)
        return 0;
    bool is_costly = op == IR_GATHER || op == IR_FETCH || op < IR_ARITHMETIC_COUNT;
    return is_costly && !ir_is_cheap(op) ? COSTLY_WORK : 1;
}

// Whether a candidate is near any point of a vector is hard to predict.
static int min_work_to_skip(const c_layout *layout, ir_value region) {
    while (region != NO_VALUE && !is_candidate_loop(layout->code, region))
        region = layout->values[region].region;
    return region == NO_VALUE ? MIN_WORK_TO_SKIP : MIN_CANDIDATE_WORK_TO_SKIP;
}

// Whether the library does the instruction's work, for a whole block at once.
static bool is_block_call(const ir_instruction *instruction) {
    return (instruction->op == IR_CALL && !instruction->uniform) || instruction->op == IR_SCATTER;
}

static void close_region(const c_layout *layout, ir_value start, ir_value end) {
    const ir_instruction *instruction = &layout->code[start];
    c_value *region = &layout->values[start];
    region->end = end;
    if (region->has_calls || region->work > MAX_VECTOR_WORK)
        region->form = REGION_BLOCK;
    else if (instruction->op == IR_LOOP || region->work >= min_work_to_skip(layout, start) ||
             layout->code[instruction->operands[0]].uniform)
        region->form = REGION_VECTOR;

    if (region->region != NO_VALUE) {
        c_value *outer = &layout->values[region->region];
        outer->work += region->work + (instruction->op == IR_LOOP ? MIN_WORK_TO_SKIP : 0);
        outer->has_calls |= region->has_calls;
    }
}

static void find_regions(c_layout *layout) {
    c_value *values = layout->values;
    ir_value region = NO_VALUE;
    for (ir_value i = 0; i < layout->length; i++) {
        const ir_instruction *instruction = &layout->code[i];
        values[i] = (c_value){.region = region,
                              .segment = NO_VALUE,
                              .last_use = i,
                              .carry = NO_VALUE,
                              .array = NO_ARRAY,
                              .word = -1};
        bool is_call = is_block_call(instruction);
        layout->has_calls |= is_call && instruction->op == IR_CALL;
        layout->searches |= takes_candidate(instruction);
        if (region != NO_VALUE) {
            values[region].work += work_of(instruction);
            values[region].has_calls |= is_call;
        }

        if (starts_region(instruction->op)) {
            region = i;
        } else if (ends_region(instruction->op)) {
            close_region(layout, region, i);
            region = values[region].region;
        }
    }
}

// Whether an instruction works on the whole block, and so stands between segments.
static bool is_between_segments(const c_layout *layout, ir_value i) {
    const c_value *value = &layout->values[i];
    switch (layout->code[i].op) {
    case IR_IF:
    case IR_LOOP:
        return value->form == REGION_BLOCK;
    case IR_CARRY:
    case IR_WHILE:
    case IR_END_IF:
    case IR_END_LOOP:
        return layout->values[value->region].form == REGION_BLOCK;
    default:
        return is_block_call(&layout->code[i]);
    }
}

// For each instruction, how many computed values are alive just before it.
static int *count_alive(const c_layout *layout, arena *scratch) {
    int *alive = NEW_ARRAY(scratch, int, (size_t)layout->length + 1);
    for (ir_value i = 0; alive && i < layout->length; i++) {
        bool counts = is_computed_in_segment(&layout->code[i]);
        alive[i + 1] += alive[i] + counts;
        alive[layout->values[i].last_use + 1] -= counts;
    }
    return alive;
}

// A long segment ends where the fewest values would have to be spilled to arrays.
static ir_value choose_end(const c_layout *layout, const int *alive, ir_value first) {
    ir_value best = NO_VALUE;
    int work = 0;
    ir_value i = first;
    for (; i < layout->length && !is_between_segments(layout, i); i++) {
        if (work >= SEGMENT_WORK && (best == NO_VALUE || alive[i] < alive[best]))
            best = i;
        if (work >= MAX_SEGMENT_WORK)
            return best;

        // The stores stay together, after all the loads.
        if (layout->code[i].op == IR_STORE)
            return layout->length;

        work += work_of(&layout->code[i]) + layout->values[i].work;
        if (starts_region(layout->code[i].op))
            i = layout->values[i].end;
    }
    return i;
}

// Whether an instruction needs the result of a division or a square root from `first` on.
static bool waits(const c_layout *layout, ir_value user, ir_value first) {
    const ir_instruction *instruction = &layout->code[user];
    for (int k = 0; k < instruction->operand_count && instruction->op != IR_STORE; k++) {
        const ir_instruction *used = &layout->code[instruction->operands[k]];
        if (instruction->operands[k] >= first && !used->uniform && ir_uses_divider(used->op))
            return true;
    }
    return false;
}

// Cuts the instructions from `first` to `end` into a pipeline, unless they branch or loop.
static void cut_pipeline(const c_layout *layout, const int *alive, ir_value first, ir_value end) {
    c_value *values = layout->values;
    bool branches = false;
    for (ir_value i = first; i < end; i++)
        branches |= values[i].form == REGION_VECTOR;

    for (ir_value i = first, segment = first; i < end; i++) {
        values[i].trails = !branches && values[i].region == values[first].region &&
                           alive[i] <= MAX_PIPELINED_VALUES && waits(layout, i, segment);
        segment = values[i].trails ? i : segment;
        values[i].segment = segment;
    }
}

static void cut_segments(const c_layout *layout, const int *alive) {
    for (ir_value first = 0; first < layout->length; first++) {
        if (!is_computed_in_segment(&layout->code[first]) || is_between_segments(layout, first))
            continue;

        ir_value end = choose_end(layout, alive, first);
        cut_pipeline(layout, alive, first, end);
        first = end - 1;
    }
}

ir_value mote_c_segment_end(const c_layout *layout, ir_value first) {
    ir_value end = first;
    while (end < layout->length && layout->values[end].segment == first)
        end++;
    return end;
}

ir_value mote_c_pipeline_end(const c_layout *layout, ir_value first) {
    ir_value end = mote_c_segment_end(layout, first);
    while (end < layout->length && layout->values[end].trails)
        end = mote_c_segment_end(layout, end);
    return end;
}

// Calls `use` for each operand of each instruction that is not uniform, and of all calls.
static void visit_uses(c_layout *layout, void (*use)(c_layout *, ir_value value, ir_value user)) {
    for (ir_value i = 0; i < layout->length; i++) {
        const ir_instruction *user = &layout->code[i];
        if (user->op == IR_CARRY) {
            ir_value end = layout->values[layout->values[i].region].end;
            use(layout, user->operands[0], i);
            use(layout, user->operands[1], end);
            use(layout, i, end);
        } else if (!user->uniform || user->op == IR_CALL || user->op == IR_RESULT) {
            for (int k = 0; k < user->operand_count; k++)
                use(layout, user->operands[k], i);
        }
    }
}

// A value from outside a loop is needed in every iteration.
static void extend_live_range(c_layout *layout, ir_value value, ir_value user) {
    c_value *values = layout->values;
    ir_value until = user;
    for (ir_value region = values[user].region; region > value; region = values[region].region)
        if (layout->code[region].op == IR_LOOP)
            until = values[region].end;
    values[value].last_use = MAX(values[value].last_use, until);
}

static void note_use(c_layout *layout, ir_value value, ir_value user) {
    const ir_instruction *used = &layout->code[value];
    c_value *info = &layout->values[value];
    if (used->op == IR_CALL)
        return;

    if (used->uniform && (layout->code[user].op == IR_CALL || layout->code[user].op == IR_SCATTER))
        info->needs_array = true;
    else if (used->uniform && used->op != IR_CONSTANT && info->word < 0)
        info->word = layout->word_count++;
    if (used->uniform || used->op == IR_LOAD)
        return;

    info->needs_array |= info->segment == NO_VALUE || info->segment != layout->values[user].segment;
    info->escapes |= info->region != NO_VALUE && user > layout->values[info->region].end;
}

// Whether a carried value can be overwritten as soon as its next one is computed.
static bool can_update_in_place(const c_layout *layout, ir_value carry) {
    const ir_instruction *code = layout->code;
    ir_value loop = layout->values[carry].region;
    ir_value next = code[carry].operands[1];
    bool can = code[next].op == IR_SELECT || code[next].op == IR_AND || code[next].op == IR_OR;
    if (!can || code[next].uniform || layout->values[next].region != loop ||
        layout->values[next].carry != NO_VALUE)
        return false;

    for (ir_value i = loop + 1; code[i].op == IR_CARRY; i++)
        can &= code[i].operands[1] != carry;
    for (ir_value i = next + 1; i < layout->values[loop].end; i++)
        for (int k = 0; k < code[i].operand_count; k++)
            can &= code[i].operands[k] != carry;
    return can;
}

static void find_updates_in_place(const c_layout *layout) {
    for (ir_value i = 0; i < layout->length; i++)
        if (layout->code[i].op == IR_CARRY && is_between_segments(layout, i) &&
            can_update_in_place(layout, i))
            layout->values[layout->code[i].operands[1]].carry = i;
}

typedef struct array_pool {
    ir_value *free_after; // for each array, the last instruction that needs it
    int count;
} array_pool;

static int allocate_array(array_pool *pool, ir_value from, ir_value until) {
    int array = 0;
    while (array < pool->count && pool->free_after[array] >= from)
        array++;
    pool->count += array == pool->count;
    pool->free_after[array] = until;
    return array;
}

// For the outputs that nothing reads, and returns the first. Each has its own, since a call may
// read back what it has written.
static int reserve_outputs(array_pool *pool, ir_value until) {
    for (int k = 0; k < NATIVE_MAX_OUTPUTS; k++)
        pool->free_after[pool->count++] = until;
    return pool->count - NATIVE_MAX_OUTPUTS;
}

// An array is in use from the start of the segment that fills it. A uniform's is filled only once.
static void assign_arrays(c_layout *layout, array_pool *pool) {
    int unread = NO_ARRAY;
    for (ir_value i = 0; i < layout->length; i++) {
        const ir_instruction *instruction = &layout->code[i];
        c_value *value = &layout->values[i];
        if (instruction->uniform && (value->needs_array || instruction->op == IR_RESULT))
            value->array = allocate_array(pool, 0, layout->length);
        else if (instruction->op == IR_RESULT)
            value->array = allocate_array(pool, instruction->operands[0], value->last_use);
        else if (instruction->op == IR_KILL)
            value->array = allocate_array(pool, value->segment, layout->length);
        else if (value->carry != NO_VALUE)
            value->array = layout->values[value->carry].array;
        else if (value->needs_array)
            value->array = allocate_array(pool, value->segment == NO_VALUE ? i : value->segment,
                                          value->last_use);

        if (instruction->op == IR_CALL) {
            unread = unread == NO_ARRAY ? reserve_outputs(pool, layout->length) : unread;
            value->array = unread;
        }
    }
    layout->array_count = pool->count;
}

// A sine is a long chain, and hashes take many in a row. So in a segment with sines, arithmetic
// goes in the first slot in which its operands are ready. The sines' first halves then come
// together, as do their second halves, and the CPU overlaps them. All else keeps its place.
static void assign_slots(const c_layout *layout, ir_value first, ir_value end) {
    const ir_instruction *code = layout->code;
    c_value *values = layout->values;
    bool has_sines = false;
    for (ir_value i = first; i < end; i++)
        has_sines |= is_split_sine(&code[i]);

    int earliest = 0;
    int last = -1;
    for (ir_value i = first; i < end; i++) {
        if (!is_computed_in_segment(&code[i]))
            continue;

        bool moves = has_sines && code[i].op < IR_ARITHMETIC_COUNT && values[i].carry == NO_VALUE;
        int slot = moves ? earliest : last + 1;
        for (int k = 0; moves && k < code[i].operand_count; k++) {
            ir_value used = code[i].operands[k];
            if (used >= first && is_computed_in_segment(&code[used]))
                slot = MAX(slot,
                           values[used].slot + (is_split_sine(&code[used]) ? HALF_SINE_SLOTS : 1));
        }

        values[i].slot = slot + (is_split_sine(&code[i]) ? HALF_SINE_SLOTS : 0);
        last = MAX(last, values[i].slot);
        earliest = moves ? earliest : last + 1;
    }
}

// A sum or a product is finite only if its operands are, so a check of it covers them.
static void choose_finite_checks(const c_layout *layout) {
    c_value *values = layout->values;
    for (ir_value i = layout->length - 1; i >= 0; i--) {
        const ir_instruction *instruction = &layout->code[i];
        ir_op op = instruction->op;
        if (op == IR_STORE && instruction->type == SCALAR_FLOAT)
            values[instruction->operands[0]].is_checked = true;

        if ((op == IR_ADD || op == IR_SUBTRACT || op == IR_MULTIPLY) &&
            (values[i].is_checked || values[i].is_covered))
            for (int k = 0; k < 2; k++)
                values[instruction->operands[k]].is_covered = true;
    }
}

// In the order of their first use, as the interpreter has them.
static void number_shifted_loads(c_layout *layout) {
    const ir_instruction *code = layout->code;
    for (ir_value i = 0; i < layout->length; i++) {
        if (code[i].op != IR_LOAD || !ir_is_shifted(code[i].immediate))
            continue;

        ir_value first = 0;
        while (code[first].op != IR_LOAD || code[first].immediate != code[i].immediate)
            first++;
        layout->values[i].array =
            first == i ? layout->shifted_count++ : layout->values[first].array;
    }
}

bool mote_c_lay_out(const ir_function *function, arena *scratch, c_layout *layout) {
    *layout = (c_layout){.code = function->code,
                         .length = function->length,
                         .values = NEW_ARRAY(scratch, c_value, function->length)};
    array_pool pool = {NEW_ARRAY(scratch, ir_value, function->length + NATIVE_MAX_OUTPUTS), 0};
    if (!layout->values || !pool.free_after)
        return false;

    find_regions(layout);
    visit_uses(layout, extend_live_range);
    const int *alive = count_alive(layout, scratch);
    if (!alive)
        return false;

    cut_segments(layout, alive);
    visit_uses(layout, note_use);
    find_updates_in_place(layout);
    assign_arrays(layout, &pool);
    for (ir_value i = 0; i < layout->length; i++)
        if (layout->values[i].segment == i)
            assign_slots(layout, i, mote_c_segment_end(layout, i));
    choose_finite_checks(layout);
    number_shifted_loads(layout);
    return true;
}
