// Moves the few rows that take a branch to the front of their registers, so that the branch's
// instructions sweep only those.
#include "backend/vm/program.h"

// Costs, in the time that an instruction takes for one vector.
#define MOVE_COST 1      // of one value
#define REGISTER_COST 24 // of starting on a register
#define MIN_GAIN 256

static int count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}

static bool pays(const vm_branch *branch, int lanes, int taken, int rows) {
    int skipped = ROUND_UP(rows, VM_GROUP) - ROUND_UP(taken, VM_GROUP);
    int64_t registers = branch->inputs.count + branch->outputs.count;
    return (int64_t)branch->work * (skipped / lanes) >
           registers * (REGISTER_COST + MOVE_COST * taken) + MIN_GAIN;
}

int mote_vm_list_rows(const vm_sweeps *sweeps, const vm_branch *branch, const uint32_t *masks,
                      int rows, uint16_t *list) {
    uint32_t groups[VM_BLOCK / VM_GROUP];
    int taken = 0;
    for (int first = 0; first < rows; first += VM_GROUP) {
        uint32_t present = UINT32_MAX >> MAX(first + VM_GROUP - rows, 0);
        groups[first / VM_GROUP] = sweeps->group_bits(masks + first) & present;
        taken += count_bits(groups[first / VM_GROUP]);
    }
    if (!pays(branch, sweeps->lanes, taken, rows))
        return 0;

    for (int first = 0; first < rows; first += VM_GROUP)
        for (uint32_t bits = groups[first / VM_GROUP]; bits; bits &= bits - 1)
            *list++ = (uint16_t)(first + lowest_bit(bits));
    return taken;
}

static void swap_with_spare(void **operands, vm_branch_input input) {
    void *whole = operands[input.operand];
    operands[input.operand] = operands[input.spare];
    operands[input.spare] = whole;
}

void mote_vm_compact(const vm_branch *branch, void **operands, const uint16_t *list, int count) {
    for (int k = 0; k < branch->inputs.count; k++) {
        vm_branch_input input = branch->inputs.items[k];
        const uint32_t *from = operands[input.operand];
        uint32_t *to = operands[input.spare];

        // Stale padding could be denormal, which is slow.
        memset(to + (count - 1) / VM_GROUP * VM_GROUP, 0, VM_GROUP * sizeof *to);
        for (int i = 0; i < count; i++)
            memcpy(&to[i], &from[list[i]], sizeof *to);
        swap_with_spare(operands, input);
    }
}

void mote_vm_expand(const vm_branch *branch, void **operands, const uint16_t *list, int count) {
    for (int k = 0; k < branch->inputs.count; k++)
        swap_with_spare(operands, branch->inputs.items[k]);

    // From the last, so that no value is overwritten before it has moved.
    for (int k = 0; k < branch->outputs.count; k++) {
        uint32_t *values = operands[branch->outputs.items[k]];
        for (int i = count - 1; i >= 0; i--)
            memmove(&values[list[i]], &values[i], sizeof *values);
    }
}
