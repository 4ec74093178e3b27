// What tells one effect from another, for snapshots: the meaning of its scene, and nothing of how
// that was compiled. The digests are in files, so what goes into them can never change.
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

// For the compiler: a node that does not count as it is written. A live constant has the digest 0,
// and a file's name that of the contents. With no node, it is a file that some GLSL includes.
typedef struct node_meaning {
    const struct node *of;
    uint64_t digest;
} node_meaning;
