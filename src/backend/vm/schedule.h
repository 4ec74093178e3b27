// What the assembler needs to know of each IR value before it writes an instruction.
#pragma once

#include "backend/vm/program.h"
#include "compiler/ir/walk.h"

typedef struct value_schedule {
    // The instruction: an IR operation, a pair or a chain. A chain's missing operands are NO_VALUE.
    int opcode;
    bool is_combined;
    bool absorbed; // into a later instruction
    int depth;     // the longest chain that could end here, in operations
    int operand_count;
    ir_value operands[NATIVE_MAX_INPUTS];

    ir_value region;   // the IF or LOOP around it; for an end, the one that it ends
    ir_value end;      // of an IF or LOOP
    ir_value last_use; // after which its register is free
    ir_value store;    // the STORE whose column it is computed straight into
    ir_value carry;    // likewise, the CARRY whose register it is computed into
    int uses;
    int work; // of an IF whose rows may be compacted, in instructions; or else 0
} value_schedule;

// One for each instruction; NULL if memory ran out.
value_schedule *mote_vm_schedule(const ir_function *function, arena *scratch);
