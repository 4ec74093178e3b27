// Builds the grids that lead into a mesh's tree, as collide/mesh_tree.h describes them.
#pragma once

#include "collide/mesh_tree.h"

// Sets the grids' part of a header that has its bounds and its count of leaves. They start at the
// word `first`. Returns the word after them.
int mote_plan_tree_grids(uint32_t *header, int first);

// For a tree that is otherwise complete.
void mote_fill_tree_grids(uint32_t *tree);
