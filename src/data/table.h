// Tables of points as files hold them: named columns of 32-bit values.
#pragma once

#include "base/common.h"

// The most points in a table or a system.
#define MAX_POINTS 1000000000

typedef enum scalar_type {
    SCALAR_FLOAT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_BOOL, // 0, or all ones
} scalar_type;

typedef struct table_column {
    const char *name; // of an attribute or a component of one: "life", "P.x"
    scalar_type type;
    const void *values;
} table_column;

typedef struct table {
    table_column *columns;
    int column_count;
    int row_count;
} table;
