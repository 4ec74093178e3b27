// Converts a system's points for export to another tool.
#pragma once

#include "io/points/point_formats.h"
#include "mote/export.h"
#include "mote/math/axes.h"

typedef struct tool_space {
    mote_axes axes;
    float scale; // its units in a metre
    bool mirror_y;
} tool_space;

// A format's names for mote's attributes. A format with such a schema gets each point's diameter,
// times `size_factor`, in place of `pscale`.
typedef struct export_schema {
    const char *const (*names)[2]; // pairs of mote's name and the format's; ends with NULLs
    float size_factor;
    bool only_floats;
} export_schema;

extern const export_schema mote_houdini_schema;
extern const export_schema mote_unity_schema;

// Fills in the defaults, and checks the rest.
bool mote_read_export_desc(mote_export_desc *wanted, const mote_export_desc *given,
                           mote_error *error);
tool_space mote_tool_space(mote_tool tool);

// `schema` may be NULL. Converted columns live in `memory`; the others point into the sim.
bool mote_gather_points(arena *memory, const mote_sim *sim, int system, tool_space space,
                        const export_schema *schema, ordered_table *rows);

// The columns from `first` on that are one attribute's components, and the length of its name.
table mote_attribute_at(const table *points, int first, int *name_length);
