// Reads the items of a PLY file's elements, in ASCII or either byte order.
#pragma once

#include "io/os/file.h"
#include "io/points/ply_header.h"

typedef struct ply_reader {
    parsed_cloud *cloud;
    ply_header header;
    span rest;
    span word; // in ASCII, that of the last value

    // The item that is being read. Property i has the values from starts[i] up to starts[i + 1].
    const ply_element *element;
    uint64_t item;
    LIST(double) values;
    int starts[MAX_COLUMNS + 1];
} ply_reader;

// Reads the header and then all items, and keeps the vertices in the reader's cloud.
bool mote_read_ply_vertices(ply_reader *reader, const file_contents *file);

// Then any element can be read again: this goes to its start.
static inline void start_ply_element(ply_reader *reader, const ply_element *element) {
    reader->element = element;
    reader->rest.start = element->start;
    reader->item = 0;
}

// Reads an item. Increase `item` once it has been used.
bool mote_read_ply_item(ply_reader *reader);

// Reports a fault in a property of the item.
bool mote_fail_at_ply_value(const ply_reader *reader, const ply_property *property,
                            const char *fault);
