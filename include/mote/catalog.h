// The built-in operators and their parameters, as their own files declare them.
#ifndef MOTE_CATALOG_H
#define MOTE_CATALOG_H

#include "mote/base.h"

typedef struct mote_catalog mote_catalog;

// These belong to the catalogue, and later releases may add to their ends. A text that does not
// apply is empty.

typedef struct mote_parameter_info {
    const char *name;
    const char *type; // a GLSL type, or "color", "gradient", "choice", "file", "code" or "map"
    const char *default_value; // as a scene would write it
    const char *unit;
    const char *choices; // separated by spaces
    const char *help;
    double min; // infinite where there is no limit
    double max;
} mote_parameter_info;

typedef struct mote_operator_info {
    const char *name;
    const char *lists; // of a system, in which it can stand; separated by spaces
    const char *help;
    int parameter_count;
    const mote_parameter_info *const *parameters;
} mote_operator_info;

MOTE_API mote_catalog *mote_catalog_create(mote_context *context, mote_error *error);
MOTE_API void mote_catalog_destroy(mote_catalog *catalog);

// In order of name; NULL past the last.
MOTE_API const mote_operator_info *mote_catalog_operator(const mote_catalog *catalog, int index);

MOTE_API const mote_operator_info *mote_catalog_find(const mote_catalog *catalog, const char *name,
                                                     mote_error *error);

#endif
