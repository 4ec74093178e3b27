// Point clouds in files. A name's extension picks the format.
//
// Columns have mote's names: id, P.x P.y P.z, vel.x ..., N.x ..., Cd.r Cd.g Cd.b Cd.a (linear),
// age, life, mass, pscale, and the user's own `name` or `name.x` .y .z .w. See docs/files.md.
#pragma once

#include "base/memory.h"
#include "data/table.h"

// The table lives in `memory`. Its columns are in the file's order; they are finite floats, but for
// the user's integers that a float would round. P.x and P.y are there, id is not, and any other
// component of a vector may be missing. A file that cannot be opened fails as in mote_read_asset.
bool mote_read_points(arena *memory, const char *path, table *points, mote_error *error);

// `order`, unless it is NULL, lists the rows in the order to write.
bool mote_write_points(const mote_context *context, const table *points, const uint32_t *order,
                       const char *path, mote_error *error);
