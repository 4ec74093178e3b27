// Helpers for the passes that walk through a function's code.
#pragma once

#include "compiler/ir/ir.h"

#define NO_VALUE (-1)

static inline bool starts_region(ir_op op) {
    return op == IR_IF || op == IR_LOOP;
}

static inline bool ends_region(ir_op op) {
    return op == IR_END_IF || op == IR_END_LOOP;
}

static inline bool takes_candidate(const ir_instruction *test) {
    return test->op == IR_WHILE && test->immediate;
}

static inline bool is_candidate_loop(const ir_instruction *code, ir_value region) {
    ir_value test = region;
    while (code[region].op == IR_LOOP && code[test].op != IR_WHILE)
        test++;
    return takes_candidate(&code[test]);
}

// The RESULT of a call's output, or NO_VALUE if nothing reads it.
static inline ir_value find_result(const ir_instruction *code, ir_value call, ir_value last_use,
                                   int output) {
    for (ir_value i = call + 1; i <= last_use; i++)
        if (code[i].op == IR_RESULT && code[i].operands[0] == call &&
            code[i].immediate == (uint32_t)output)
            return i;
    return NO_VALUE;
}
