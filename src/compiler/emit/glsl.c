// Writes an IR function as GLSL: a variable for each value, and true branches and loops.
//
// Floats are `precise`, so that a driver neither fuses nor reorders them. Sums and products then
// have the CPU's bits, which keeps random draws equal.
#include "compiler/emit/glsl.h"

#include "compiler/ir/budget.h"
#include "compiler/ir/natives.h"
#include "compiler/ir/walk.h"

// A region is a block of the text, named by the IF or WHILE that opens it; the function's is
// NO_VALUE.
typedef struct variable {
    scalar_type type;
    ir_value region; // where it is computed; for an end, the region that it ends
    ir_value scope;  // where it is declared: the innermost region that has all its uses
    ir_value next_hoisted;
    ir_value first_hoisted; // of a region: the values declared there and computed further in
} variable;

typedef struct writer {
    string_builder *text;
    const ir_instruction *code;
    int length;
    const glsl_layout *layout;
    variable *values; // from index NO_VALUE on
} writer;

static const char *const type_names[] = {
    [SCALAR_FLOAT] = "precise float", [SCALAR_INT] = "uint", [SCALAR_BOOL] = "bool"};

static const char *const zeros[] = {
    [SCALAR_FLOAT] = "0.0", [SCALAR_INT] = "0u", [SCALAR_BOOL] = "false"};

// What goes before and after a value of one type, to read its bits as another.
static const char *const casts[4][4][2] = {
    [SCALAR_FLOAT][SCALAR_INT] = {"floatBitsToUint(", ")"},
    [SCALAR_FLOAT][SCALAR_BOOL] = {"(floatBitsToUint(", ") != 0u)"},
    [SCALAR_INT][SCALAR_FLOAT] = {"uintBitsToFloat(", ")"},
    [SCALAR_INT][SCALAR_BOOL] = {"(", " != 0u)"},
    [SCALAR_BOOL][SCALAR_INT] = {"(", " ? 0xffffffffu : 0u)"},
    [SCALAR_BOOL][SCALAR_FLOAT] = {"uintBitsToFloat(", " ? 0xffffffffu : 0u)"},
};

// Types and scopes

static glsl_operation operation_of(const writer *w, const ir_instruction *instruction) {
    bool on_bools = true;
    for (int k = 0; k < instruction->operand_count; k++)
        on_bools &= w->values[instruction->operands[k]].type == SCALAR_BOOL;
    return mote_glsl_operation(instruction->op, on_bools);
}

// The IR may mix masks with integers, which GLSL keeps apart.
static scalar_type type_of(const writer *w, const ir_instruction *instruction) {
    const ir_value *operands = instruction->operands;
    if (instruction->op == IR_CARRY) {
        scalar_type first = w->values[operands[0]].type;
        return first == w->code[operands[1]].type ? first : SCALAR_INT;
    }
    if (instruction->op > IR_ARITHMETIC_COUNT)
        return instruction->type;

    int result = operation_of(w, instruction).result_type;
    scalar_type last = w->values[operands[instruction->operand_count - 1]].type;
    if (instruction->op == IR_SELECT && w->values[operands[1]].type != last)
        return SCALAR_INT;
    return result < 0 ? last : (scalar_type)result;
}

// Of two regions, one that opens later cannot be around the other.
static void note_use(const writer *w, ir_value value, ir_value region) {
    ir_value *scope = &w->values[value].scope;
    while (*scope != region) {
        ir_value *inner = *scope > region ? scope : &region;
        *inner = w->values[*inner].region;
    }
}

static ir_value loop_of(const writer *w, ir_value test) {
    while (w->code[test].op != IR_LOOP)
        test--;
    return test;
}

static void assign_scopes(const writer *w) {
    ir_value region = NO_VALUE;
    for (ir_value i = 0; i < w->length; i++) {
        const ir_instruction *instruction = &w->code[i];
        ir_value own = instruction->uniform ? NO_VALUE : region;
        w->values[i] = (variable){type_of(w, instruction), own, own, NO_VALUE, NO_VALUE};
        for (int k = 0; k < (instruction->op == IR_CARRY ? 1 : instruction->operand_count); k++)
            note_use(w, instruction->operands[k], own);

        if (instruction->op == IR_END_LOOP)
            for (ir_value carry = loop_of(w, region); carry < region; carry++)
                if (w->code[carry].op == IR_CARRY)
                    note_use(w, w->code[carry].operands[1], region);

        if (instruction->op == IR_IF || instruction->op == IR_WHILE)
            region = i;
        else if (ends_region(instruction->op))
            region = w->values[region].region;
    }

    w->values[NO_VALUE].first_hoisted = NO_VALUE;
    for (ir_value i = w->length - 1; i >= 0; i--) {
        variable *value = &w->values[i];
        if (value->scope != value->region) {
            value->next_hoisted = w->values[value->scope].first_hoisted;
            w->values[value->scope].first_hoisted = i;
        }
    }
}

// Expressions

static void open_cast(const writer *w, scalar_type from, scalar_type to) {
    if (from != to)
        mote_string_print(w->text, "%s", casts[from][to][0]);
}

static void close_cast(const writer *w, scalar_type from, scalar_type to) {
    if (from != to)
        mote_string_print(w->text, "%s", casts[from][to][1]);
}

// These are written where they are used, so that they hold no register until then.
static bool is_inline(ir_op op) {
    return op == IR_CONSTANT || op == IR_INPUT;
}

static void write_input(const writer *w, uint32_t n) {
    bool is_redrawn = (int)n == w->layout->redrawn_input;
    mote_string_print(w->text, "%s", is_redrawn ? "redrawn(" : "");
    if (n >= w->layout->first_given)
        mote_string_print(w->text, "given%u", n - w->layout->first_given);
    else if (n < w->layout->constant_inputs)
        mote_string_print(w->text, "inputs[%u].%c", n / 4, "xyzw"[n % 4]);
    else
        mote_string_print(w->text, "load(0x%xu, %uu)", w->layout->tables[IR_INPUT_TABLE].array, n);
    mote_string_print(w->text, "%s", is_redrawn ? ")" : "");
}

static void write_value(const writer *w, ir_value value, scalar_type wanted) {
    const ir_instruction *instruction = &w->code[value];
    scalar_type type = is_inline(instruction->op) ? SCALAR_INT : w->values[value].type;
    open_cast(w, type, wanted);
    if (instruction->op == IR_CONSTANT)
        mote_string_print(w->text, "0x%xu", instruction->immediate);
    else if (instruction->op == IR_INPUT)
        write_input(w, instruction->immediate);
    else
        mote_string_print(w->text, "v%d", value);
    close_cast(w, type, wanted);
}

static void write_arithmetic(const writer *w, ir_value value) {
    const ir_instruction *instruction = &w->code[value];
    glsl_operation operation = operation_of(w, instruction);
    scalar_type type =
        operation.operand_type < 0 ? w->values[value].type : (scalar_type)operation.operand_type;

    for (const char *at = operation.form; *at; at++) {
        if (*at != '$') {
            mote_string_append(w->text, at, 1);
            continue;
        }

        int k = *++at - 'a';
        bool is_condition = instruction->op == IR_SELECT && k == 0;
        write_value(w, instruction->operands[k], is_condition ? SCALAR_BOOL : type);
    }
}

static void write_length(const writer *w, uint32_t number) {
    glsl_table of = w->layout->tables[number];
    mote_string_print(w->text, of.varies ? "load(0x%xu, 0u)" : "%uu", of.length);
}

// Writes an expression of type uint.
static void write_read(const writer *w, const ir_instruction *instruction) {
    const glsl_layout *layout = w->layout;
    uint32_t n = instruction->immediate;

    switch (instruction->op) {
    case IR_COUNT:
        mote_string_print(w->text, "row_count()");
        break;
    case IR_ROW:
        mote_string_print(w->text, "row");
        break;
    case IR_LOAD:
        if (ir_is_shifted(n))
            mote_string_print(w->text, "load_shifted(0x%xu, row, ivec3(%d, %d, %d))",
                              layout->sources[ir_column(n)], ir_shift(n, 0), ir_shift(n, 1),
                              ir_shift(n, 2));
        else
            mote_string_print(w->text, "%s(0x%xu, row)",
                              (int)n == layout->dt_column ? "own_dt" : "load", layout->sources[n]);
        break;
    case IR_CANDIDATE:
        mote_string_print(w->text, "load(SORTED_%u, candidate)", n);
        break;
    case IR_LENGTH:
        write_length(w, n);
        break;
    case IR_GATHER:
        mote_string_print(w->text, "fetch(0x%xu, row_count(), ", layout->sources[n]);
        break;
    default:
        mote_string_print(w->text, "fetch(0x%xu, ", layout->tables[n].array);
        write_length(w, n);
        mote_string_print(w->text, ", ");
    }

    if (instruction->operand_count > 0) {
        write_value(w, instruction->operands[0], SCALAR_INT);
        mote_string_print(w->text, ")");
    }
}

// A call's result is kept as a vec4, or if it is longer as a mat2x4.
static bool returns_matrix(const ir_instruction *call) {
    return IR_CALL_OUTPUTS(call->immediate) > 4;
}

// The GLSL version of a native function has the same prototype.
static void write_call(const writer *w, const ir_instruction *call) {
    int function = IR_CALL_FUNCTION(call->immediate);
    const char *at = mote_native_prototype(function);
    at = strchr(at, ' ') + 1;
    mote_string_print(w->text, "%s(%.*s", mote_native_table_count(function) ? "" : "to_vec4",
                      (int)strcspn(at, "(") + 1, at);

    const ir_value *operand = call->operands;
    for (at = strchr(at, '(') + 1; at; at = strchr(at, ',') ? strchr(at, ',') + 2 : NULL) {
        int length = (int)strcspn(at, " ");
        mote_string_print(w->text, "%s", operand == call->operands ? "" : ", ");
        if (operand - call->operands < mote_native_table_count(function)) {
            mote_string_print(w->text, "0x%xu",
                              w->layout->tables[w->code[*operand++].immediate].array);
            continue;
        }

        int components = *at == 'v' ? at[length - 1] - '0' : 1;
        mote_string_print(w->text, "%.*s(", length, at);
        for (int k = 0; k < components; k++) {
            write_value(w, *operand++, *at == 'v' || *at == 'f' ? SCALAR_FLOAT : SCALAR_INT);
            mote_string_print(w->text, k + 1 < components ? ", " : ")");
        }
    }
    mote_string_print(w->text, "))");
}

// Statements

static void write_definition(const writer *w, ir_value value) {
    const ir_instruction *instruction = &w->code[value];
    const variable *own = &w->values[value];
    if (own->scope == own->region)
        mote_string_print(w->text, "%s ",
                          instruction->op != IR_CALL    ? type_names[own->type]
                          : returns_matrix(instruction) ? "mat2x4"
                                                        : "vec4");
    mote_string_print(w->text, "v%d = ", value);

    if (instruction->op < IR_ARITHMETIC_COUNT) {
        write_arithmetic(w, value);
    } else if (instruction->op == IR_CALL) {
        write_call(w, instruction);
    } else if (instruction->op == IR_RESULT && returns_matrix(&w->code[instruction->operands[0]])) {
        mote_string_print(w->text, "v%d[%u][%u]", instruction->operands[0],
                          instruction->immediate / 4, instruction->immediate % 4);
    } else if (instruction->op == IR_RESULT) {
        mote_string_print(w->text, "v%d[%u]", instruction->operands[0], instruction->immediate);
    } else if (instruction->op == IR_CARRY) {
        write_value(w, instruction->operands[0], own->type);
    } else {
        open_cast(w, SCALAR_INT, own->type);
        write_read(w, instruction);
        close_cast(w, SCALAR_INT, own->type);
    }
    mote_string_line(w->text, ";");
}

static void declare_hoisted(const writer *w, ir_value region) {
    for (ir_value i = w->values[region].first_hoisted; i != NO_VALUE; i = w->values[i].next_hoisted)
        mote_string_line(w->text, "%s v%d = %s;", type_names[w->values[i].type], i,
                         zeros[w->values[i].type]);
}

static void write_prefixed(const writer *w, const char *before, ir_value value, scalar_type type) {
    mote_string_print(w->text, "%s", before);
    write_value(w, value, type);
}

static void write_condition(const writer *w, const char *before, ir_value test) {
    write_prefixed(w, before, w->code[test].operands[0], SCALAR_BOOL);
    if (takes_candidate(&w->code[test]))
        mote_string_print(w->text, " && has_candidate");
}

// All carried values change at once.
static void end_loop(const writer *w, ir_value end) {
    ir_value test = w->values[end].region;
    ir_value loop = loop_of(w, test);
    for (ir_value i = loop; i < test; i++) {
        if (w->code[i].op != IR_CARRY)
            continue;

        mote_string_print(w->text, "%s next%d = ", type_names[w->values[i].type], i);
        write_value(w, w->code[i].operands[1], w->values[i].type);
        mote_string_line(w->text, ";");
    }

    for (ir_value i = loop; i < test; i++)
        if (w->code[i].op == IR_CARRY)
            mote_string_line(w->text, "v%d = next%d;", i, i);
    mote_string_line(w->text, "rounds += %du;", 1 + (end - test) / INSTRUCTIONS_PER_ITERATION);
    mote_string_line(w->text, "%s}", takes_candidate(&w->code[test]) ? "take_candidate();\n" : "");

    write_condition(w, "if (", test);
    mote_string_line(w->text, ") note_unfinished(%uu, rounds - entered%d);",
                     w->layout->first_loop + w->code[loop].immediate, test);
}

static void write_statement(const writer *w, ir_value value) {
    const ir_instruction *instruction = &w->code[value];
    ir_value a = instruction->operands[0];

    switch (instruction->op) {
    case IR_STORE:
        mote_string_print(w->text, "store(0x%xu, row, ",
                          w->layout->targets[instruction->immediate]);
        write_value(w, a, SCALAR_INT);
        mote_string_line(w->text, ");");
        break;
    case IR_SCATTER:
        mote_string_print(w->text, "scatter(SCATTER_TARGET_%u", instruction->immediate);
        write_prefixed(w, ", ", a, SCALAR_INT);
        write_prefixed(w, ", ", instruction->operands[1], SCALAR_FLOAT);
        mote_string_line(w->text, ");");
        break;
    case IR_KILL:
        write_prefixed(w, "is_killed = is_killed || ", a, SCALAR_BOOL);
        mote_string_line(w->text, ";");
        break;
    case IR_IF:
        write_prefixed(w, "if (", a, SCALAR_BOOL);
        mote_string_line(w->text, ") {");
        declare_hoisted(w, value);
        break;
    case IR_WHILE:
        mote_string_line(w->text, "uint entered%d = rounds;", value);
        if (takes_candidate(instruction))
            mote_string_line(w->text, "take_first_candidate();");
        write_condition(w, "while (", value);
        mote_string_line(w->text, " && rounds <= MAX_ROUNDS) {");
        declare_hoisted(w, value);
        break;
    case IR_END_IF:
        mote_string_line(w->text, "}");
        break;
    case IR_END_LOOP:
        end_loop(w, value);
        break;
    default:
        if (instruction->op != IR_LOOP && !is_inline(instruction->op))
            write_definition(w, value);
    }
}

// A column that an earlier pass wrote has to be read again.
static void write_finite_check(const writer *w, int column) {
    ir_value store = w->length - 1;
    while (store >= 0 &&
           (w->code[store].op != IR_STORE || w->code[store].immediate != (uint32_t)column))
        store--;

    if (w->layout->is_grid)
        mote_string_print(w->text, "mend(0x%xu, row, ", w->layout->targets[column]);
    else
        mote_string_print(w->text, "watch(");
    if (store >= 0)
        write_value(w, w->code[store].operands[0], SCALAR_FLOAT);
    else
        mote_string_print(w->text, "load_float(0x%xu, row)", w->layout->targets[column]);
    mote_string_line(w->text, ");");
}

void mote_write_glsl(string_builder *text, const ir_function *function, const glsl_layout *layout) {
    variable *values = NEW_ARRAY(text->memory, variable, function->length + 1);
    text->failed |= !values;
    if (text->failed)
        return;

    writer w = {text, function->code, function->length, layout, values + 1};
    assign_scopes(&w);

    mote_string_line(text, "#include \"operations.glsl\"");
    for (ir_value i = 0; i < w.length; i++)
        if (w.code[i].op == IR_CALL)
            mote_string_line(text, "#include \"%s\"",
                             mote_native_shader(IR_CALL_FUNCTION(w.code[i].immediate)));
    mote_string_line(text, "void run_point(uint row) {");
    declare_hoisted(&w, NO_VALUE);

    // Uniform values are in scope everywhere, whichever region computes them.
    for (ir_value i = 0; i < w.length; i++)
        if (w.code[i].uniform)
            write_statement(&w, i);
    for (ir_value i = 0; i < w.length; i++)
        if (!w.code[i].uniform)
            write_statement(&w, i);

    for (int i = 0; i < layout->watched_count; i++)
        write_finite_check(&w, layout->watched[i]);
    mote_string_line(text, "}");
}
