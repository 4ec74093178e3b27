// Removes dead code, and the branches that are too small to be worth skipping.
#include "compiler/ir/walk.h"

// A branch tests its mask, which takes about as long as one cheap instruction.
#define MIN_WORK_TO_SKIP 4

typedef struct liveness {
    bool live;
    ir_value region; // the IF or LOOP around it; for an end, the one that it ends
    int work;        // of a region: its live instructions, weighted by cost
    ir_value renumbered;
} liveness;

typedef struct pruner {
    const ir_instruction *code;
    int length;
    liveness *values;
    ir_value *pending;
    int pending_count;
} pruner;

static void find_regions(pruner *p) {
    ir_value region = NO_VALUE;
    for (ir_value i = 0; i < p->length; i++) {
        p->values[i].region = region;
        if (starts_region(p->code[i].op))
            region = i;
        else if (ends_region(p->code[i].op))
            region = p->values[region].region;
    }
}

static void mark_live(pruner *p, ir_value value) {
    if (!p->values[value].live) {
        p->values[value].live = true;
        p->pending[p->pending_count++] = value;
    }
}

// Marks a value and all that it depends on. A carried value depends on its loop, and a loop on its
// WHILE.
static void mark_dependencies(pruner *p, ir_value root) {
    mark_live(p, root);
    while (p->pending_count > 0) {
        ir_value value = p->pending[--p->pending_count];
        const ir_instruction *instruction = &p->code[value];
        for (int i = 0; i < instruction->operand_count; i++)
            mark_live(p, instruction->operands[i]);

        if (instruction->op == IR_CARRY)
            mark_live(p, p->values[value].region);
        if (instruction->op == IR_LOOP) {
            while (p->code[value].op != IR_WHILE)
                value++;
            mark_live(p, value);
        }
    }
}

// Backwards, because keeping a branch revives its condition, which comes earlier.
static void keep_worthwhile_branches(pruner *p) {
    for (ir_value i = p->length - 1; i >= 0; i--) {
        const liveness *info = &p->values[i];
        ir_op op = p->code[i].op;
        if (op == IR_IF && info->work >= MIN_WORK_TO_SKIP)
            mark_dependencies(p, i);

        if (info->region == NO_VALUE || p->code[i].uniform)
            continue;
        int cost = ir_is_cheap(op) ? 1 : MIN_WORK_TO_SKIP;
        p->values[info->region].work += info->work + (info->live ? cost : 0);
    }

    for (ir_value i = 0; i < p->length; i++)
        if (ends_region(p->code[i].op))
            p->values[i].live = p->values[p->values[i].region].live;
}

static bool copy_live(pruner *p, arena *memory, ir_function *function) {
    function->length = 0;
    for (ir_value i = 0; i < p->length; i++)
        if (p->values[i].live)
            p->values[i].renumbered = function->length++;

    function->code = NEW_ARRAY(memory, ir_instruction, function->length);
    if (!function->code)
        return false;

    for (ir_value i = 0; i < p->length; i++) {
        if (!p->values[i].live)
            continue;

        ir_instruction *copy = &function->code[p->values[i].renumbered];
        *copy = p->code[i];
        for (int k = 0; k < copy->operand_count; k++)
            copy->operands[k] = p->values[copy->operands[k]].renumbered;
    }
    return true;
}

bool mote_ir_finish(const ir_builder *ir, arena *memory, ir_function *function) {
    if (ir->failed)
        return false;

    pruner p = {.code = ir->code.items, .length = ir->code.count};
    p.values = NEW_ARRAY(ir->memory, liveness, p.length);
    p.pending = NEW_ARRAY(ir->memory, ir_value, p.length);
    source_location *loops = NEW_ARRAY(memory, source_location, ir->loops.count);
    if (!p.values || !p.pending || !loops)
        return false;

    find_regions(&p);
    for (ir_value i = 0; i < p.length; i++)
        if (p.code[i].op == IR_STORE || p.code[i].op == IR_KILL || p.code[i].op == IR_SCATTER ||
            p.code[i].op == IR_LOOP)
            mark_dependencies(&p, i);
    keep_worthwhile_branches(&p);

    if (!copy_live(&p, ir->memory, function))
        return false;
    for (int i = 0; i < ir->loops.count; i++)
        loops[i] = ir->loops.items[i];
    function->loops = loops;
    function->loop_count = ir->loops.count;
    return true;
}
