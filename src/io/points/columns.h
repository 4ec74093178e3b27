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

    // Its name as a part of an attribute that the user declared, or else empty.
    char declared_name[MAX_NAME_LENGTH + sizeof "__.x"];

    double *values;
    bool has_fractions; // or else the file gives every value as an integer
    double full_scale;  // of a colour channel; 0 to tell from the values
} file_column;

typedef struct parsed_cloud {
    arena work; // holds all of this, until the table is made
    mote_error *error;
    const char *const *declared; // see mote_read_points
    source text;                 // the labels point into this
    file_column *columns;
    int column_count;
    int row_count;
    bool is_mesh; // whose reader checks the values that it uses, and wants no others
} parsed_cloud;

static inline source_location location_in(const parsed_cloud *cloud, const char *at) {
    // The labels that a format implies are not in the text.
    size_t offset = (uintptr_t)at - (uintptr_t)cloud->text.text;
    return (source_location){&cloud->text, offset <= cloud->text.length ? offset : 0};
}

// Gives each column mote's name for it, and a role. Returns whether they include a position.
bool mote_name_columns(file_column *columns, int count, const char *const *declared);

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
// NaN, or an integer. With `is_precise` it keeps a double's digits, and still rounds to that float.
number_form mote_read_number(span text, bool is_precise, double *value);

// Positions are read precisely, since an origin may be subtracted from them.
static inline bool is_position(const file_column *column) {
    return column->name[0] == 'P' && column->name[1] == '.';
}

// By mote's name for it; NULL if there is none.
const file_column *mote_find_file_column(const parsed_cloud *cloud, const char *name);

// Files hold colours from 0 to 1, 255 or 65535. Fractions that pass 1 by a little are bright
// colours.
static inline double full_scale_for(double peak, bool has_fractions) {
    return peak <= (has_fractions ? 16 : 1) ? 1 : peak <= UINT8_MAX ? UINT8_MAX : UINT16_MAX;
}

// The value that stands for 1 in a colour's channel.
double mote_full_scale(const parsed_cloud *cloud, const file_column *channel);

// Checks the colours, and scales them to linear values from 0 to 1.
bool mote_convert_colors(const parsed_cloud *cloud);

// Converts the columns that are not dropped into a table in `memory`.
bool mote_make_table(const parsed_cloud *cloud, const double origin[3], arena *memory,
                     table *points);
