// A system's points, made ready for a file of another tool.
#pragma once

#include "io/points/point_formats.h"
#include "mote/export.h"
#include "mote/math/axes.h"

typedef struct tool_space {
    mote_axes axes;
    float scale; // its units in a metre
    bool mirror_y;
} tool_space;

// A format's names for mote's attributes. A format that has a dialect gets each point's diameter,
// times `size_factor`, in place of `pscale`.
typedef struct dialect {
    const char *const (*names)[2]; // mote's, of an attribute or a column, and its own; then NULLs
    float size_factor;
    bool only_floats;
} dialect;

extern const dialect mote_houdini_dialect;
extern const dialect mote_unity_dialect;

// Fills in the defaults, and checks the rest.
bool mote_read_export_desc(mote_export_desc *wanted, const mote_export_desc *given,
                           mote_error *error);
tool_space mote_tool_space(mote_tool tool);

// `speech` may be NULL. What is not the sim's own columns lives in `memory`.
bool mote_gather_points(arena *memory, const mote_sim *sim, int system, tool_space space,
                        const dialect *speech, ordered_table *rows);

// The columns from `first` on that are one attribute's components, and the length of its name.
table mote_attribute_at(const table *points, int first, int *name_length);
