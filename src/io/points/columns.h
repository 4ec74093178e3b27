// A point file's columns, and the steps from them to a table that all formats share.
#pragma once

#include "base/ascii.h"
#include "base/error.h"
#include "base/memory.h"
#include "data/table.h"

#define MAX_COLUMNS 1024
#define MAX_NAME_LENGTH 63

typedef enum column_role {
    ROLE_USER,     // a user attribute, or one that the engine knows by an alias
    ROLE_BUILT_IN, // always floats
    ROLE_SRGB,     // a colour channel, to scale and make linear
    ROLE_ALPHA,    // a channel only to scale
    ROLE_DROPPED,
} column_role;

typedef struct file_column {
    span label; // as the header has it

    // From mote_name_columns.
    char name[MAX_NAME_LENGTH + sizeof "__.x"];
    column_role role;
    bool is_renamed; // letters of the label were lost
    bool is_literal; // the label has SCALAR_SUFFIX

    double *values;
    bool has_fractions; // or else the file gives every value as an integer
    double full_scale;  // of a colour channel; 0 to tell from the values
} file_column;

typedef struct parsed_cloud {
    arena work; // holds all of this, until the table is made
    mote_error *error;
    source text; // the labels point into this
    file_column *columns;
    int column_count;
    int row_count;
} parsed_cloud;

static inline source_location location_in(const parsed_cloud *cloud, const char *at) {
    return (source_location){&cloud->text, (size_t)(at - cloud->text.text)};
}

// Gives each column mote's name for it, and a role. Returns whether they include a position.
bool mote_name_columns(file_column *columns, int count);

// A label that ends in this names a scalar of the user's, whatever the rest would mean alone.
#define SCALAR_SUFFIX ".scalar"

// The name that PLY files have for one of mote's columns, or NULL.
const char *mote_ply_name(const char *name);

// Whether a PLY file's reader would take a scalar of this name for one of mote's columns.
bool mote_is_ply_name(const char *name);

typedef enum number_form {
    NOT_A_NUMBER,
    NUMBER_WHOLE, // also true and false
    NUMBER_REAL,
    NUMBER_WITH_COMMA, // for its decimal mark
} number_form;

// Reads all of `text` as a value that a column can hold exactly: a float, which may be infinite or
// NaN, or an integer.
number_form mote_read_number(span text, double *value);

// Converts the columns that are not dropped into a table in `memory`.
bool mote_make_table(const parsed_cloud *cloud, arena *memory, table *points);
