// Packs a function into a fifth of the memory, for the executors that compile it later.
//
// An instruction is a word with its small fields; its immediate, unless it is arithmetic; and its
// operands.
#include "compiler/ir/ir.h"

enum {
    TYPE_SHIFT = 8,
    UNIFORM_SHIFT = 16,
    OPERAND_COUNT_SHIFT = 24
};

static bool has_immediate(ir_op op) {
    return op > IR_ARITHMETIC_COUNT;
}

bool mote_ir_pack(const ir_function *function, arena *memory, ir_packed *packed) {
    int count = 0;
    for (ir_value i = 0; i < function->length; i++)
        count += 1 + has_immediate(function->code[i].op) + function->code[i].operand_count;

    uint32_t *word = NEW_ARRAY(memory, uint32_t, count);
    *packed = (ir_packed){word, count, function->length, function->loops, function->loop_count};
    for (ir_value i = 0; word && i < function->length; i++) {
        const ir_instruction *instruction = &function->code[i];
        *word++ = (uint32_t)instruction->op | (uint32_t)instruction->type << TYPE_SHIFT |
                  (uint32_t)instruction->uniform << UNIFORM_SHIFT |
                  (uint32_t)instruction->operand_count << OPERAND_COUNT_SHIFT;
        if (has_immediate(instruction->op))
            *word++ = instruction->immediate;
        for (int k = 0; k < instruction->operand_count; k++)
            *word++ = (uint32_t)instruction->operands[k];
    }
    return word != NULL;
}

bool mote_ir_unpack(const ir_packed *packed, arena *memory, ir_function *function) {
    *function = (ir_function){NEW_ARRAY(memory, ir_instruction, packed->length), packed->length,
                              packed->loops, packed->loop_count};

    const uint32_t *word = packed->words;
    for (ir_value i = 0; function->code && i < function->length; i++) {
        ir_instruction *instruction = &function->code[i];
        uint32_t fields = *word++;
        instruction->op = (ir_op)(fields & 0xff);
        instruction->type = (scalar_type)(fields >> TYPE_SHIFT & 0xff);
        instruction->uniform = fields >> UNIFORM_SHIFT & 1;
        instruction->operand_count = (int)(fields >> OPERAND_COUNT_SHIFT);
        if (has_immediate(instruction->op))
            instruction->immediate = *word++;
        for (int k = 0; k < instruction->operand_count; k++)
            instruction->operands[k] = (ir_value)*word++;
    }
    return function->code != NULL;
}
