// Programs for rows that several sims pool into one sweep. A small sim has only a birth or two in a
// step, and a program takes as long for those as for a whole group of rows.
#pragma once

#include "effect/program.h"

#define POOLED_ROWS 64
#define POOLED_STRIDE (POOLED_ROWS + VM_GROUP)
#define MAX_POOLED_COLUMNS 256

typedef LIST(int) column_list;

// A stage's one program, reading from columns what differs between sims. After the system's own
// columns come the rows' numbers, and then a column for each of `inputs`.
typedef struct pooled_program {
    const vm_program *bytecode;
    column_list loaded; // the system's columns
    column_list stored;
    column_list inputs;
} pooled_program;

struct mote_effect;

// Gives each stage that can have one its `pooled`, and sets the effect's `pool_size`.
bool mote_add_pooled_programs(struct mote_effect *effect, arena *memory);
