// Removes dead code, and the branches that are too small to be worth skipping.
#include "compiler/ir/walk.h"

// A branch tests its mask, which takes about as long as one cheap instruction.
#define LEAST_WORK_TO_SKIP 4

typedef struct fate {
    bool live;
    ir_value region; // the IF or LOOP around it; for an end, the one that it ends
    int work;        // of a region: its live instructions, weighted by cost
    ir_value renumbered;
} fate;

typedef struct pruner {
    const ir_instruction *code;
    int length;
    fate *fates;
    ir_value *pending;
    int pending_count;
} pruner;

static void find_regions(pruner *p) {
    ir_value region = NO_VALUE;
    for (ir_value i = 0; i < p->length; i++) {
        p->fates[i].region = region;
        if (starts_region(p->code[i].op))
            region = i;
        else if (ends_region(p->code[i].op))
            region = p->fates[region].region;
    }
}

static void reach(pruner *p, ir_value value) {
    if (!p->fates[value].live) {
        p->fates[value].live = true;
        p->pending[p->pending_count++] = value;
    }
}

// Marks a value and all that it depends on. A carried value depends on its loop, and a loop on its
// WHILE.
static void mark(pruner *p, ir_value root) {
    reach(p, root);
    while (p->pending_count > 0) {
        ir_value value = p->pending[--p->pending_count];
        const ir_instruction *instruction = &p->code[value];
        for (int i = 0; i < instruction->operand_count; i++)
            reach(p, instruction->operands[i]);

        if (instruction->op == IR_CARRY)
            reach(p, p->fates[value].region);
        if (instruction->op == IR_LOOP) {
            while (p->code[value].op != IR_WHILE)
                value++;
            reach(p, value);
        }
    }
}

// Backwards, because keeping a branch revives its condition, which comes earlier.
static void keep_worthwhile_branches(pruner *p) {
    for (ir_value i = p->length - 1; i >= 0; i--) {
        const fate *own = &p->fates[i];
        ir_op op = p->code[i].op;
        if (op == IR_IF && own->work >= LEAST_WORK_TO_SKIP)
            mark(p, i);

        if (own->region == NO_VALUE || p->code[i].uniform)
            continue;
        int cost = ir_is_cheap(op) ? 1 : LEAST_WORK_TO_SKIP;
        p->fates[own->region].work += own->work + (own->live ? cost : 0);
    }

    for (ir_value i = 0; i < p->length; i++)
        if (ends_region(p->code[i].op))
            p->fates[i].live = p->fates[p->fates[i].region].live;
}

static bool copy_live(pruner *p, arena *memory, ir_function *function) {
    function->length = 0;
    for (ir_value i = 0; i < p->length; i++)
        if (p->fates[i].live)
            p->fates[i].renumbered = function->length++;

    function->code = NEW_ARRAY(memory, ir_instruction, function->length);
    if (!function->code)
        return false;

    for (ir_value i = 0; i < p->length; i++) {
        if (!p->fates[i].live)
            continue;

        ir_instruction *copy = &function->code[p->fates[i].renumbered];
        *copy = p->code[i];
        for (int k = 0; k < copy->operand_count; k++)
            copy->operands[k] = p->fates[copy->operands[k]].renumbered;
    }
    return true;
}

bool mote_ir_finish(const ir_builder *ir, arena *memory, ir_function *function) {
    if (ir->failed)
        return false;

    pruner p = {.code = ir->code.items, .length = ir->code.count};
    p.fates = NEW_ARRAY(ir->memory, fate, p.length);
    p.pending = NEW_ARRAY(ir->memory, ir_value, p.length);
    source_location *loops = NEW_ARRAY(memory, source_location, ir->loops.count);
    if (!p.fates || !p.pending || !loops)
        return false;

    find_regions(&p);
    for (ir_value i = 0; i < p.length; i++)
        if (p.code[i].op == IR_STORE || p.code[i].op == IR_KILL || p.code[i].op == IR_LOOP)
            mark(&p, i);
    keep_worthwhile_branches(&p);

    if (!copy_live(&p, ir->memory, function))
        return false;
    for (int i = 0; i < ir->loops.count; i++)
        loops[i] = ir->loops.items[i];
    function->loops = loops;
    function->loop_count = ir->loops.count;
    return true;
}
