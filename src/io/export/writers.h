// The writer of each format of point file. Columns are named as in io/points/points.h.
#pragma once

#include "data/table.h"
#include "io/os/output.h"

// The name's extension picks the format. `order`, unless it is NULL, lists the rows in the order to
// write.
bool mote_write_points(const mote_context *context, const table *points, const uint32_t *order,
                       const char *path, mote_error *error);

// A table that has been checked, and the order to write it in.
typedef struct ordered_table {
    const table *points;
    const uint32_t *order; // or NULL
} ordered_table;

// A failure to write is kept by `file`.
void mote_write_csv(output *file, ordered_table rows);
void mote_write_ply(output *file, ordered_table rows);
void mote_write_geo(output *file, ordered_table rows);
void mote_write_pcache(output *file, ordered_table rows);

// Only the values: packed and little-endian, or as a list with commas. In the list, each row stands
// between the two characters of `brackets`, unless that is empty.
void mote_write_binary_rows(output *file, ordered_table rows);
void mote_write_listed_rows(output *file, ordered_table rows, const char *brackets);
