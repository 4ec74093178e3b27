// Adds instructions to a function, sharing equal ones (value numbering).
#include "compiler/ir/ir.h"

#define BUCKET_COUNT 2048
#define NONE (-1)

// An instruction's entry in the hash table of values that can be shared.
struct ir_link {
    int bucket; // NONE if it is not in the table
    ir_value next;
    bool out_of_scope; // the region that computes it has ended
};

static bool is_pure(ir_op op) {
    return op < IR_STORE;
}

static bool is_uniform(const ir_instruction *code, const ir_instruction *instruction) {
    ir_op op = instruction->op;
    if (!is_pure(op) || op == IR_ROW || op == IR_LOAD || op == IR_CANDIDATE)
        return false;

    for (int i = 0; i < instruction->operand_count; i++)
        if (!code[instruction->operands[i]].uniform)
            return false;
    return true;
}

static int bucket_of(const ir_instruction *instruction) {
    uint32_t hash = instruction->op * 0x9e3779b1u ^ instruction->immediate;
    for (int i = 0; i < instruction->operand_count; i++)
        hash = hash * 0x85ebca6bu + (uint32_t)instruction->operands[i];
    return (int)((hash * 0x9e3779b1u >> 16) % BUCKET_COUNT);
}

static bool are_equal(const ir_instruction *a, const ir_instruction *b) {
    return a->op == b->op && a->type == b->type && a->immediate == b->immediate &&
           a->operand_count == b->operand_count &&
           memcmp(a->operands, b->operands, a->operand_count * sizeof(ir_value)) == 0;
}

static bool append(ir_builder *ir, const ir_instruction *instruction, struct ir_link link) {
    if (ir->code.count == IR_MAX_INSTRUCTIONS)
        return FAIL_LIMIT(ir->memory->error, ir->where,
                          "with its functions inlined, this pass has more than %d instructions",
                          IR_MAX_INSTRUCTIONS);
    return mote_spend_effort(ir->effort, EFFORT_INSTRUCTION, ir->where) &&
           PUSH(ir->memory, ir->links, link) && PUSH(ir->memory, ir->code, *instruction);
}

ir_value mote_ir_add(ir_builder *ir, const ir_instruction *instruction) {
    if (ir->failed)
        return IR_FALSE;

    ir_instruction added = *instruction;
    added.uniform = is_uniform(ir->code.items, instruction);
    if (added.type == SCALAR_UINT)
        added.type = SCALAR_INT;

    struct ir_link link = {NONE, NONE, false};
    if (is_pure(added.op)) {
        link.bucket = bucket_of(&added);
        link.next = ir->buckets[link.bucket];
    }
    for (ir_value old = link.next; old != NONE; old = ir->links.items[old].next) {
        ir->effort->spent += EFFORT_COMPARISON;
        if (!ir->links.items[old].out_of_scope && are_equal(&ir->code.items[old], &added))
            return old;
    }

    ir->failed = !append(ir, &added, link);
    if (ir->failed)
        return IR_FALSE;

    if (link.bucket != NONE)
        ir->buckets[link.bucket] = ir->code.count - 1;
    return ir->code.count - 1;
}

bool mote_ir_begin(ir_builder *ir, arena *memory, effort *total, source_location where) {
    *ir = (ir_builder){.memory = memory,
                       .effort = total,
                       .where = where,
                       .buckets = NEW_ARRAY(memory, ir_value, BUCKET_COUNT)};
    if (!ir->buckets || !mote_spend_effort(total, EFFORT_START, where))
        return false;

    for (int i = 0; i < BUCKET_COUNT; i++)
        ir->buckets[i] = NONE;
    mote_ir_constant(ir, SCALAR_BOOL, 0);
    mote_ir_constant(ir, SCALAR_BOOL, 0xffffffff);
    return !ir->failed;
}

ir_value mote_ir_leaf(ir_builder *ir, ir_op op, scalar_type type, uint32_t immediate) {
    return mote_ir_add(ir, &(ir_instruction){.op = op, .type = type, .immediate = immediate});
}

ir_value mote_ir_constant(ir_builder *ir, scalar_type type, uint32_t bits) {
    return mote_ir_leaf(ir, IR_CONSTANT, type, bits);
}

ir_value mote_ir_with_operand(ir_builder *ir, ir_op op, scalar_type type, uint32_t immediate,
                              ir_value a) {
    ir_instruction instruction = {
        .op = op, .type = type, .immediate = immediate, .operand_count = 1, .operands = {a}};
    return mote_ir_add(ir, &instruction);
}

ir_value mote_ir_loop(ir_builder *ir, source_location where) {
    ir->failed = ir->failed || !PUSH(ir->memory, ir->loops, where);
    return mote_ir_leaf(ir, IR_LOOP, SCALAR_BOOL, (uint32_t)ir->loops.count - 1);
}

void mote_ir_set_carry(ir_builder *ir, ir_value carry, ir_value next) {
    if (ir->failed)
        return;

    ir->code.items[carry].operands[1] = next;
    ir->code.items[carry].operand_count = 2;
}

void mote_ir_close(ir_builder *ir, ir_value start) {
    if (ir->failed)
        return;

    // Uniform values are hoisted out of every region, and so stay in scope.
    for (int i = start; i < ir->code.count; i++)
        ir->links.items[i].out_of_scope = !ir->code.items[i].uniform;

    ir->effort->spent += (ir->code.count - start) * EFFORT_COMPARISON;
    ir_op end = ir_at(ir, start)->op == IR_IF ? IR_END_IF : IR_END_LOOP;
    mote_ir_leaf(ir, end, SCALAR_BOOL, 0);
}

void mote_ir_rewind(ir_builder *ir, int length) {
    while (!ir->failed && ir->code.count > length) {
        struct ir_link link = ir->links.items[--ir->links.count];
        if (link.bucket != NONE)
            ir->buckets[link.bucket] = link.next;
        ir->code.count--;
    }
}

static void fold(const ir_instruction *code, ir_instruction *instruction) {
    uint32_t bits[3] = {0};
    for (int k = 0; k < instruction->operand_count; k++) {
        if (code[instruction->operands[k]].op != IR_CONSTANT)
            return;
        bits[k] = code[instruction->operands[k]].immediate;
    }

    instruction->immediate = mote_ir_evaluate(instruction->op, bits[0], bits[1], bits[2]);
    instruction->op = IR_CONSTANT;
    instruction->operand_count = 0;
}

void mote_ir_specialize(ir_function *function, int column, ir_op leaf, uint32_t immediate) {
    for (int i = 0; i < function->length; i++) {
        ir_instruction *instruction = &function->code[i];
        if (instruction->op == IR_LOAD && instruction->immediate == (uint32_t)column) {
            instruction->op = leaf;
            instruction->immediate = immediate;
        }
        if (instruction->op < IR_ARITHMETIC_COUNT)
            fold(function->code, instruction);
        instruction->uniform = is_uniform(function->code, instruction);
    }
}
