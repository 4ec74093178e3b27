// Tables of points as files hold them: named columns of 32-bit values.
#pragma once

#include "base/common.h"

// The most points in a table or a system.
#define MAX_POINTS 1000000000

// Short names for the public enum. A bool is stored as 0, or as all ones.
typedef mote_scalar_type scalar_type;
#define SCALAR_FLOAT MOTE_SCALAR_FLOAT
#define SCALAR_INT MOTE_SCALAR_INT
#define SCALAR_UINT MOTE_SCALAR_UINT
#define SCALAR_BOOL MOTE_SCALAR_BOOL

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
