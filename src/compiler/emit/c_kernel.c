// Writes one function as C: its uniforms, its segments, and the function that calls them.
#include "compiler/emit/c.h"
#include "compiler/emit/c_layout.h"
#include "compiler/ir/budget.h"

// The interpreter weighs a loop iteration by its instructions, which hold up to eight of the IR's
// each. So no loop that finishes in the interpreter runs out of budget here.
#define WORK_PER_ITERATION (8 * INSTRUCTIONS_PER_ITERATION)

#define NAME_OF(name, ...) #name,
static const char *const operation_names[] = {IR_ARITHMETIC(NAME_OF)};

typedef struct writer {
    string_builder *text;
    c_layout layout;
    int number;
    ir_value segment; // that is being written
    ir_value leader;  // the first segment of its pipeline
    ir_value *seen;   // for each value, one more than the last leader that has declared it
} writer;

#define PRINT(...) mote_string_print(w->text, __VA_ARGS__)
#define LINE(...) mote_string_line(w->text, __VA_ARGS__)

static void write_array(const writer *w, ir_value value) {
    const ir_instruction *instruction = &w->layout.code[value];
    if (instruction->op == IR_LOAD && ir_is_shifted(instruction->immediate))
        PRINT("block->shifted[%d]", w->layout.values[value].array);
    else if (instruction->op == IR_LOAD)
        PRINT("SOURCE(%u)", (unsigned)instruction->immediate);
    else
        PRINT("ARRAY(%d)", w->layout.values[value].array);
}

static void write_uniform_word(const writer *w, ir_value value) {
    if (w->layout.code[value].op == IR_CONSTANT)
        PRINT("0x%08xu", (unsigned)w->layout.code[value].immediate);
    else
        PRINT("ARRAY(%d)[%d]", w->layout.array_count, w->layout.values[value].word);
}

static bool comes_from_outside(const writer *w, ir_value value) {
    return !is_computed_in_segment(&w->layout.code[value]) ||
           w->layout.values[value].segment != w->segment;
}

// `before` is the text that precedes it.
static void write_operand(const writer *w, const char *before, ir_value value) {
    const ir_instruction *instruction = &w->layout.code[value];
    if (instruction->op == IR_CONSTANT)
        PRINT("%svi_set(0x%08xu)", before, (unsigned)instruction->immediate);
    else if (instruction->uniform || !comes_from_outside(w, value))
        PRINT("%sv%d", before, value);
    else
        PRINT("%svi_load(in%d + i)", before, value);
}

// Cosines, like sines, come by the dozen in hashes, where a call would cost as much as they do.
static bool is_inlined(const ir_instruction *instruction) {
    ir_op op = instruction->op;
    return ir_is_cheap(op) || op >= IR_UINT_TO_FLOAT || (!instruction->uniform && op == IR_COS);
}

static void write_first_half(const writer *w, ir_value sine) {
    const ir_instruction *instruction = &w->layout.code[sine];
    PRINT("const folded_angle half%d = begin_%s", sine, operation_names[instruction->op]);
    for (int k = 0; k < MIN(instruction->operand_count, 2); k++)
        write_operand(w, k ? ", " : "(", instruction->operands[k]);
    LINE(");");
}

static void write_second_half(const writer *w, ir_value sine) {
    const ir_instruction *instruction = &w->layout.code[sine];
    PRINT("finish_%s(half%d", operation_names[instruction->op], sine);
    if (instruction->op == IR_SINE_HASH)
        write_operand(w, ", ", instruction->operands[2]);
    LINE(");");
}

static void write_expression(const writer *w, ir_value value) {
    const ir_instruction *instruction = &w->layout.code[value];
    unsigned n = instruction->immediate;

    switch (instruction->op) {
    case IR_INPUT:
        PRINT("vi_set(block->inputs[%u]", n);
        break;
    case IR_COUNT:
        PRINT("vi_set((uint32_t)block->count");
        break;
    case IR_LENGTH:
        PRINT("vi_set((uint32_t)block->tables[%u].count", n);
        break;
    case IR_ROW:
        PRINT("%s + i",
              w->layout.searches ? "vi_load(block->search->rows" : "row_numbers(block->first");
        break;
    case IR_CANDIDATE:
        PRINT("candidate(block, %u, i, turn", n);
        break;
    case IR_RESULT:
        PRINT("vi_load(ARRAY(%d)", w->layout.values[value].array);
        break;
    case IR_GATHER:
        PRINT("gather_within(block->sources[%u], block->count - 1", n);
        write_operand(w, ", ", instruction->operands[0]);
        break;
    case IR_FETCH:
        PRINT("fetch(block->tables[%u]", n);
        write_operand(w, ", ", instruction->operands[0]);
        break;
    default:
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): only arithmetic comes here
        PRINT("%s_%s", is_inlined(instruction) ? "compute" : "call",
              operation_names[instruction->op]);
        for (int k = 0; k < 3; k++)
            write_operand(w, k ? ", " : "(",
                          instruction->operands[MIN(k, instruction->operand_count - 1)]);
    }
    LINE(");");
}

static void write_call(const writer *w, ir_value call) {
    const ir_instruction *code = w->layout.code;
    PRINT("block->call(block, %d, (const void *const[]){", IR_CALL_FUNCTION(code[call].immediate));
    for (int k = 0; k < code[call].operand_count; k++) {
        PRINT("%s", k ? ", " : "");
        write_array(w, code[call].operands[k]);
    }

    PRINT("}, (void *const[]){");
    for (int k = 0; k < IR_CALL_OUTPUTS(code[call].immediate); k++) {
        ir_value result = find_result(code, call, w->layout.values[call].last_use, k);
        PRINT("%sARRAY(%d)", k ? ", " : "",
              result == NO_VALUE ? w->layout.values[call].array + k
                                 : w->layout.values[result].array);
    }
    LINE("});");
}

static void write_scatter(const writer *w, ir_value scatter) {
    PRINT("block->scatter(block, %u", (unsigned)w->layout.code[scatter].immediate);
    for (int k = 0; k < 2; k++) {
        PRINT(", ");
        write_array(w, w->layout.code[scatter].operands[k]);
    }
    LINE(");");
}

static void begin_function(const writer *w) {
    LINE("uint32_t *const scratch = block->scratch;");
    LINE("const int rows = block->rows;");
    LINE("(void)scratch, (void)rows;");
}

// Uniforms

static void write_uniform(const writer *w, ir_value value) {
    const ir_instruction *instruction = &w->layout.code[value];
    const c_value *info = &w->layout.values[value];
    if (instruction->op == IR_CALL) {
        write_call(w, value);
        return;
    }

    if (instruction->op != IR_CONSTANT) {
        PRINT("const vint v%d = ", value);
        write_expression(w, value);
    }
    if (info->word >= 0) {
        write_uniform_word(w, value);
        LINE(" = first_lane(v%d);", value);
    }
    if (info->needs_array) {
        PRINT("broadcast(ARRAY(%d)", info->array);
        write_operand(w, ", ", value);
        LINE(", rows);");
    }
}

static void write_prepare(writer *w) {
    LINE("static void prepare_%d(mote_kernel_block *block) {", w->number);
    begin_function(w);
    for (ir_value i = 0; i < w->layout.length; i++)
        if (w->layout.code[i].uniform)
            write_uniform(w, i);
    LINE("}\n");
}

// Segments

// Declares, before a segment's loop, a value that comes from outside the segment.
static void import(writer *w, ir_value value) {
    const ir_instruction *instruction = &w->layout.code[value];
    if (!comes_from_outside(w, value) || instruction->op == IR_CONSTANT ||
        w->seen[value] == w->leader + 1)
        return;

    w->seen[value] = w->leader + 1;
    if (instruction->uniform) {
        PRINT("const vint v%d = vi_set(", value);
        write_uniform_word(w, value);
        LINE(");");
    } else {
        PRINT("const uint32_t *const in%d = ", value);
        write_array(w, value);
        LINE(";");
    }
}

// Whether the value is declared at the top of its segment, and stored at the bottom.
static bool is_variable(const writer *w, ir_value value) {
    const c_value *info = &w->layout.values[value];
    bool is_nested = info->region != NO_VALUE && info->region >= w->segment;
    return is_computed_in_segment(&w->layout.code[value]) && is_nested &&
           (info->escapes || w->layout.code[value].op == IR_CARRY);
}

static void write_export(const writer *w, ir_value value) {
    if (w->layout.values[value].needs_array)
        LINE("vi_store(ARRAY(%d) + i, v%d);", w->layout.values[value].array, value);
}

static void write_iteration_check(const writer *w, ir_value loop, const char *iterations) {
    ir_value end = w->layout.values[loop].end;
    int work = 0;
    for (ir_value i = loop; i < end; i++)
        work += is_computed_in_segment(&w->layout.code[i]);

    LINE("if (!next_iteration(block, &budget, %u, %d, %s * %d))",
         (unsigned)w->layout.code[loop].immediate, end, iterations, 1 + work / WORK_PER_ITERATION);
    LINE("    return;");
}

static void write_loop_end(const writer *w, ir_value loop) {
    for (ir_value i = loop + 1; w->layout.code[i].op == IR_CARRY; i++) {
        PRINT("v%d", i);
        write_operand(w, " = ", w->layout.code[i].operands[1]);
        LINE(";");
    }

    // Candidates run out, so their loop is charged once, as it ends.
    if (is_candidate_loop(w->layout.code, loop)) {
        LINE("}");
        write_iteration_check(w, loop, "turn");
    } else {
        write_iteration_check(w, loop, "1");
        LINE("}");
    }
}

static void write_store(const writer *w, ir_value store) {
    const ir_instruction *instruction = &w->layout.code[store];
    PRINT("vi_store(out%d + i", store);
    write_operand(w, ", ", instruction->operands[0]);
    LINE(");");
}

static bool needs_check(const writer *w, ir_value store) {
    const ir_instruction *instruction = &w->layout.code[store];
    return instruction->op == IR_STORE && instruction->type == SCALAR_FLOAT &&
           !w->layout.values[instruction->operands[0]].is_covered;
}

// Sums the next `count` of the values that need a check, as a tree to keep the chain short.
static void write_sum(const writer *w, ir_value *next, int count) {
    if (count == 1) {
        while (!needs_check(w, *next))
            ++*next;
        write_operand(w, "", w->layout.code[(*next)++].operands[0]);
        return;
    }

    PRINT("add_floats(");
    write_sum(w, next, count / 2);
    PRINT(", ");
    write_sum(w, next, count - count / 2);
    PRINT(")");
}

// The sum of all that is stored shows any non-finite value.
static void write_finite_check(const writer *w, ir_value end) {
    int count = 0;
    for (ir_value i = w->segment; i < end; i++)
        count += needs_check(w, i);
    if (count == 0)
        return;

    PRINT("faults = add_floats(faults, ");
    write_sum(w, &(ir_value){w->segment}, count);
    LINE(");");
}

static void write_statement(const writer *w, ir_value value) {
    const ir_instruction *instruction = &w->layout.code[value];
    const c_value *info = &w->layout.values[value];

    switch (instruction->op) {
    case IR_IF:
        if (info->form == REGION_FLAT)
            break;
        write_operand(w, "if (vi_lane_bits(", instruction->operands[0]);
        LINE(")) {");
        break;
    case IR_END_IF:
        if (w->layout.values[info->region].form != REGION_FLAT)
            LINE("}");
        break;
    case IR_LOOP:
        break;
    case IR_CARRY:
        PRINT("v%d", value);
        write_operand(w, " = ", instruction->operands[0]);
        LINE(";");
        break;
    case IR_WHILE:
        PRINT("for (%s",
              takes_candidate(instruction) ? "turn = 0; turn < candidate_count(block, i) &&" : ";");
        write_operand(w, " any_lane(", instruction->operands[0]);
        LINE(", rows - i);%s) {", takes_candidate(instruction) ? " turn++" : "");
        break;
    case IR_END_LOOP:
        write_loop_end(w, info->region);
        break;
    case IR_KILL:
        PRINT("vi_store(ARRAY(%d) + i", info->array);
        write_operand(w, ", ", instruction->operands[0]);
        write_operand(w, "); killed = vi_or(killed, ", instruction->operands[0]);
        LINE(");");
        break;
    case IR_STORE:
        write_store(w, value);
        break;
    default:
        PRINT("%sv%d = ", is_variable(w, value) ? "" : "const vint ", value);
        if (is_split_sine(instruction))
            write_second_half(w, value);
        else
            write_expression(w, value);
        if (!is_variable(w, value))
            write_export(w, value);
    }
}

static ir_value find(const writer *w, ir_op op, ir_value first, ir_value end) {
    for (ir_value i = first; i < end; i++)
        if (w->layout.code[i].op == op)
            return i;
    return NO_VALUE;
}

static void write_statements(const writer *w, ir_value end) {
    for (int slot = 0, last = 0; slot <= last; slot++) {
        for (ir_value i = w->segment; i < end; i++) {
            if (!is_computed_in_segment(&w->layout.code[i]))
                continue;

            int own = w->layout.values[i].slot;
            last = MAX(last, own);
            if (own == slot)
                write_statement(w, i);
            else if (own == slot + HALF_SINE_SLOTS && is_split_sine(&w->layout.code[i]))
                write_first_half(w, i);
        }
    }
}

static void write_vector(const writer *w, ir_value end) {
    for (ir_value i = w->segment; i < end; i++)
        if (is_variable(w, i))
            LINE("vint v%d = vi_set(0);", i);
    write_statements(w, end);
    for (ir_value i = w->segment; i < end; i++)
        if (is_variable(w, i))
            write_export(w, i);
    write_finite_check(w, end);
}

// Native calls prefetch the next block themselves, and run long enough to hide it. A cell is
// already in the cache, from when it was a neighbour.
static void write_prefetch(const writer *w, ir_value end) {
    if (w->layout.has_calls || w->layout.searches || w->layout.shifted_count > 0)
        return;

    for (ir_value i = 0; i < end; i++)
        if (w->layout.code[i].op == IR_LOAD && w->seen[i] == w->leader + 1)
            LINE("prefetch_column(in%d, i);", i);
}

static void write_imports(writer *w, ir_value end) {
    for (ir_value i = w->leader; i < end; i++) {
        const ir_instruction *instruction = &w->layout.code[i];
        bool is_flat = instruction->op == IR_IF && w->layout.values[i].form == REGION_FLAT;
        if (!is_computed_in_segment(instruction) || is_flat)
            continue;

        w->segment = w->layout.values[i].segment;
        for (int k = 0; k < instruction->operand_count; k++)
            import(w, instruction->operands[k]);
        if (instruction->op == IR_STORE)
            LINE("uint32_t *const out%d = TARGET(%u);", i, (unsigned)instruction->immediate);
    }
}

// Each vector starts with the loop budget that the block had left, and the block is charged for the
// costliest vector.
static void write_loop(writer *w, ir_value end, bool has_loops) {
    int trailers = 0;
    for (ir_value i = w->leader; i < end; i++)
        trailers += w->layout.values[i].trails;

    LINE("for (int lead = 0; lead < rows + %d * LAG; lead += LANE_COUNT) {", trailers);
    if (has_loops)
        LINE("loop_budget budget = before;");
    w->segment = w->leader;
    for (int place = 0; place <= trailers; place++) {
        ir_value next = mote_c_segment_end(&w->layout, w->segment);
        LINE("if (lead >= %d * LAG && lead < rows + %d * LAG) {", place, place);
        LINE("const int i = lead - %d * LAG;", place);
        if (place == 0)
            write_prefetch(w, end);
        write_vector(w, next);
        LINE("}");
        w->segment = next;
    }
    if (has_loops)
        LINE("*costliest = budget.spent > costliest->spent ? budget : *costliest;");
    LINE("}");
}

static void write_pipeline(writer *w, ir_value end) {
    bool has_loops = find(w, IR_LOOP, w->leader, end) != NO_VALUE;
    bool has_stores = find(w, IR_STORE, w->leader, end) != NO_VALUE;
    ir_value kill = find(w, IR_KILL, w->leader, end);

    LINE("NEVER_INLINE void segment_%d_%d(mote_kernel_block *block%s) {", w->number, w->leader,
         has_loops ? ", loop_budget *costliest" : "");
    begin_function(w);
    write_imports(w, end);
    if (w->layout.searches)
        LINE("int turn = block->turn;\n(void)turn;");
    if (has_loops)
        LINE("const loop_budget before = *costliest;");
    if (has_stores)
        LINE("vint faults = vi_set(0);");
    if (kill != NO_VALUE)
        LINE("vint killed = vi_set(0);");

    write_loop(w, end, has_loops);

    if (has_stores)
        LINE("block->may_have_faults = has_non_finite(faults);");
    if (kill != NO_VALUE)
        LINE("block->killed = vi_lane_bits(killed) ? ARRAY(%d) : NULL;",
             w->layout.values[kill].array);
    LINE("}\n");
}

static bool is_leader(const writer *w, ir_value value) {
    return w->layout.values[value].segment == value && !w->layout.values[value].trails;
}

// Between segments

static void write_copy(const writer *w, ir_value carry, ir_value from) {
    if (w->layout.code[from].uniform) {
        PRINT("broadcast(ARRAY(%d), vi_set(", w->layout.values[carry].array);
        write_uniform_word(w, from);
        LINE("), rows);");
    } else if (from != carry && w->layout.values[from].carry != carry) {
        PRINT("memcpy(ARRAY(%d), ", w->layout.values[carry].array);
        write_array(w, from);
        LINE(", (size_t)rows * sizeof *scratch);");
    }
}

static void write_test(const writer *w, const char *before, ir_value condition, const char *after) {
    PRINT("%s", before);
    if (w->layout.code[condition].uniform) {
        write_uniform_word(w, condition);
    } else {
        PRINT("any_row(");
        write_array(w, condition);
        PRINT(", rows)");
    }
    LINE("%s) {", after);
}

static void write_between_segments(const writer *w, ir_value value) {
    const ir_instruction *code = w->layout.code;
    ir_value region = w->layout.values[value].region;
    ir_op op = code[value].op;

    if (op == IR_CALL)
        write_call(w, value);
    else if (takes_candidate(&code[value]))
        write_test(w, "for (block->turn = 0; block->turn < candidate_count(block, 0) && ",
                   code[value].operands[0], "; block->turn++");
    else if (op == IR_SCATTER)
        write_scatter(w, value);
    else if (op == IR_IF || op == IR_WHILE)
        write_test(w, op == IR_IF ? "if (" : "while (", code[value].operands[0], "");
    else if (op == IR_CARRY)
        write_copy(w, value, code[value].operands[0]);

    if (op == IR_END_LOOP) {
        for (ir_value i = region + 1; code[i].op == IR_CARRY; i++)
            write_copy(w, i, code[i].operands[1]);
        write_iteration_check(w, region, "1");
    }
    if (ends_region(op))
        LINE("}");
}

static void write_run(const writer *w) {
    LINE("static void run_%d(mote_kernel_block *block) {", w->number);
    begin_function(w);
    if (find(w, IR_LOOP, 0, w->layout.length) != NO_VALUE)
        LINE("loop_budget budget = {0, 0, 0};");

    for (ir_value i = 0; i < w->layout.length; i++) {
        ir_value segment = w->layout.values[i].segment;
        if (segment == NO_VALUE && !w->layout.code[i].uniform) {
            write_between_segments(w, i);
        } else if (segment == i &&
                   find(w, IR_LOOP, i, mote_c_segment_end(&w->layout, i)) != NO_VALUE) {
            LINE("segment_%d_%d(block, &budget);", w->number, i);
            LINE("if (block->endless_loop)");
            LINE("    return;");
        } else if (is_leader(w, i)) {
            LINE("segment_%d_%d(block);", w->number, i);
        }
    }
    LINE("}\n");
}

void mote_c_kernel(string_builder *text, const ir_function *function, int number) {
    writer state = {.text = text,
                    .number = number,
                    .seen = NEW_ARRAY(text->memory, ir_value, function->length)};
    writer *w = &state;
    text->failed = text->failed || !w->seen || !mote_c_lay_out(function, text->memory, &w->layout);
    if (text->failed)
        return;

    write_prepare(w);
    for (w->leader = 0; w->leader < function->length; w->leader++)
        if (is_leader(w, w->leader))
            write_pipeline(w, mote_c_pipeline_end(&w->layout, w->leader));
    write_run(w);
    LINE("#define KERNEL_%d {prepare_%d, run_%d, %d * ARRAY_WORDS + %d}\n", number, number, number,
         w->layout.array_count, w->layout.word_count);
}
