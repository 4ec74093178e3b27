// Takes a pass's uniform arithmetic out of its shader, and does it on the CPU.
#include "backend/gpu/prologue.h"

#include "effect/effect.h"

#define NO_STEP (-1)

typedef struct prologue_step {
    ir_op op;
    uint32_t immediate;
    int operands[3]; // earlier steps
} prologue_step;

// What is known of one of the function's values.
typedef struct origin {
    int step;
    bool is_wanted; // by an instruction that stays in the shader
} origin;

// control.comp sets these, so the host does not know them.
static bool is_set_on_device(uint32_t input) {
    return input == INPUT_FIRST_ROW || input == INPUT_FIRST_ID || input == INPUT_FIRST_BIRTH;
}

static bool host_can_compute(const ir_instruction *at, const origin *origins, int redrawn_input) {
    if (at->op == IR_INPUT)
        return !is_set_on_device(at->immediate) && (int)at->immediate != redrawn_input;

    bool can = at->op == IR_CONSTANT || (at->uniform && at->op < IR_ARITHMETIC_COUNT);
    for (int k = 0; can && k < at->operand_count; k++)
        can = origins[at->operands[k]].step != NO_STEP;
    return can;
}

static bool add_step(gpu_prologue *prologue, const ir_instruction *at, const origin *origins,
                     arena *memory) {
    prologue_step step = {.op = at->op, .immediate = at->immediate};
    for (int k = 0; k < at->operand_count; k++)
        step.operands[k] = origins[at->operands[k]].step;
    return PUSH(memory, prologue->steps, step);
}

// From the end, so that all of a value's uses are settled before it is.
static bool replace_values(gpu_prologue *prologue, ir_function *function, origin *origins,
                           uint32_t first_given, arena *memory) {
    for (int i = function->length - 1; i >= 0; i--) {
        ir_instruction *at = &function->code[i];
        bool is_computed = origins[i].step != NO_STEP && at->op < IR_ARITHMETIC_COUNT;
        if (is_computed && !origins[i].is_wanted) {
            *at = (ir_instruction){.op = IR_CONSTANT, .type = at->type, .uniform = true};
        } else if (is_computed && prologue->given.count < MAX_GIVEN) {
            *at = (ir_instruction){.op = IR_INPUT,
                                   .type = at->type,
                                   .uniform = true,
                                   .immediate = first_given + (uint32_t)prologue->given.count};
            if (!PUSH(memory, prologue->given, origins[i].step))
                return false;
        }

        for (int k = 0; k < at->operand_count; k++)
            origins[at->operands[k]].is_wanted = true;
    }
    return true;
}

bool mote_gpu_split_prologue(gpu_prologue *prologue, ir_function *function, uint32_t first_given,
                             int redrawn_input, arena *memory, arena *scratch) {
    origin *origins = NEW_ARRAY(scratch, origin, function->length);
    if (!origins)
        return false;

    for (int i = 0; i < function->length; i++) {
        const ir_instruction *at = &function->code[i];
        origins[i].step =
            host_can_compute(at, origins, redrawn_input) ? prologue->steps.count : NO_STEP;
        if (origins[i].step != NO_STEP && !add_step(prologue, at, origins, memory))
            return false;

        // A loop's next value is the one operand that comes after its user.
        if (at->op == IR_CARRY)
            origins[at->operands[1]].is_wanted = true;
    }

    prologue->values = NEW_ARRAY(memory, uint32_t, prologue->steps.count);
    return prologue->values && replace_values(prologue, function, origins, first_given, memory);
}

void mote_gpu_run_prologue(const gpu_prologue *prologue, const uint32_t *inputs, uint32_t *given) {
    uint32_t *values = prologue->values;
    for (int i = 0; i < prologue->steps.count; i++) {
        const prologue_step *step = &prologue->steps.items[i];
        if (step->op == IR_CONSTANT || step->op == IR_INPUT)
            values[i] = step->op == IR_INPUT ? inputs[step->immediate] : step->immediate;
        else
            values[i] = mote_ir_evaluate(step->op, values[step->operands[0]],
                                         values[step->operands[1]], values[step->operands[2]]);
    }

    for (int k = 0; k < prologue->given.count; k++)
        given[k] = values[prologue->given.items[k]];
}
