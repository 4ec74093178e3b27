// A cloth as the textbook has it: XPBD in small steps, in plain C.
#pragma once

typedef struct plain_cloth plain_cloth;

// A grid with alternating diagonals, which hangs from its first column.
plain_cloth *plain_cloth_create(int columns, int rows, float spacing, int small_steps);
void plain_cloth_destroy(plain_cloth *cloth);

// A sixtieth of a second.
void plain_cloth_step(void *state);
