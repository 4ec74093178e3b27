// For editors: lists the built-in operators, such as `gravity`, and describes their parameters.
#ifndef MOTE_CATALOG_H
#define MOTE_CATALOG_H

#include "mote/base.h"

typedef struct mote_catalog mote_catalog;

// The catalogue owns the two structs below, and later releases may append fields to them. A string
// that does not apply is empty, never NULL.

typedef struct mote_parameter_info {
    const char *name;
    const char *type; // a GLSL type, or "color", "gradient", "choice", "file", "code" or "map"
    const char *default_value; // as a scene would write it
    const char *unit;
    const char *choices; // the values of a "choice", separated by spaces
    const char *help;
    double min; // infinite where there is no limit
    double max;
} mote_parameter_info;

typedef struct mote_operator_info {
    const char *name;
    const char *lists; // where a system can use it, such as "emit"; separated by spaces
    const char *help;
    int parameter_count;
    const mote_parameter_info *const *parameters;
} mote_operator_info;

// Creates the catalogue. Everything that it returns is valid until it is destroyed.
MOTE_API mote_catalog *mote_catalog_create(mote_context *context, mote_error *error);
MOTE_API void mote_catalog_destroy(mote_catalog *catalog);

// The operator at `index`, in alphabetical order, or NULL if `index` is out of range.
MOTE_API const mote_operator_info *mote_catalog_operator(const mote_catalog *catalog, int index);

// The operator with this name, or NULL with an error if there is none.
MOTE_API const mote_operator_info *mote_catalog_find(const mote_catalog *catalog, const char *name,
                                                     mote_error *error);

#endif
