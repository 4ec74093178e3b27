// What each format of point file provides.
#pragma once

#include "io/os/output.h"
#include "io/points/columns.h"

// A reader fills the cloud's columns and its count of rows.
bool mote_read_csv(parsed_cloud *cloud, const file_contents *file);
bool mote_read_ply(parsed_cloud *cloud, const file_contents *file);

// Reads a PLY file and keeps nothing, to learn whether all of its counts are true.
bool mote_check_ply(const mote_context *context, const file_contents *file, mote_error *error);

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
