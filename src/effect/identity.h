// Identifies an effect, for snapshots: by what its scene means, not by how it was compiled.
// Snapshot files hold these digests, so their inputs can never change.
#pragma once

#include "base/memory.h"

typedef struct named_column {
    const char *name;
    int column;
} named_column;

typedef struct system_identity {
    uint64_t digest;
    named_column *columns; // the kept ones, in the order of their names
    int column_count;
} system_identity;

// A digest that replaces that of a node's text: 0 for a live parameter, and for a file name the
// digest of the contents. With no node, it stands for a file that some GLSL includes.
typedef struct node_digest {
    const struct node *node;
    uint64_t digest;
} node_digest;
