// The header of a PLY file, and the words of its text.
#pragma once

#include "io/points/columns.h"

typedef enum ply_encoding {
    PLY_ASCII,
    PLY_LITTLE_ENDIAN,
    PLY_BIG_ENDIAN,
} ply_encoding;

typedef struct ply_type {
    const char *names[2];
    int size; // in bytes
    enum {
        PLY_SIGNED,
        PLY_UNSIGNED,
        PLY_REAL
    } kind;
} ply_type;

typedef struct ply_property {
    span name;
    const ply_type *type;
    const ply_type *length_type; // NULL unless it is a list
} ply_property;

typedef struct ply_element {
    span name;
    uint64_t count; // the file is long enough to hold this many
    LIST(ply_property) properties;
    const char *start; // of its items, once they have been read
} ply_element;

typedef struct ply_header {
    ply_encoding encoding;
    LIST(ply_element) elements;
    span stray; // the keyword of the first line that means nothing
    span body;  // the rest of the file
} ply_header;

// Reads the header from the cloud's text, into the cloud's memory.
bool mote_read_ply_header(parsed_cloud *cloud, ply_header *header);

// Takes the next word off `rest`. It is empty at the end of a line, which is left in place.
span mote_ply_word(span *rest);

// `name` is in lower case. NULL if there is no such element.
const ply_element *mote_find_ply_element(const ply_header *header, const char *name);
