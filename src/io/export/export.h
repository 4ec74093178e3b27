// Converts a system's points for export to another tool.
#pragma once

#include "data/tool_space.h"
#include "io/export/writers.h"

// A format's names for mote's attributes. A format with such a schema gets each point's diameter,
// times `size_factor`, in place of `pscale`.
typedef struct export_schema {
    const char *const (*names)[2]; // pairs of mote's name and the format's; ends with NULLs
    float size_factor;
    bool prefers_floats; // an attribute stays an integer only if floats would round it
} export_schema;

extern const export_schema mote_houdini_schema;
extern const export_schema mote_unity_schema;

// Fills in the defaults, and checks the rest.
bool mote_read_export_desc(mote_export_desc *wanted, const mote_export_desc *given,
                           mote_error *error);

// `schema` may be NULL. Converted columns live in `memory`; the others point into the sim.
bool mote_gather_points(arena *memory, const mote_sim *sim, int system, tool_space space,
                        const export_schema *schema, ordered_table *rows);

// Writes a .fga or else a .vf file. A failure goes to the arena's error.
bool mote_write_field(arena *memory, const mote_sim *sim, int system, const mote_export_desc *desc,
                      const char *path, bool is_fga);

// The columns from `first` on that are one attribute's components, and the length of its name.
table mote_attribute_at(const table *points, int first, int *name_length);
