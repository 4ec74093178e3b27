// Reads point clouds. A name's extension picks the format.
//
// Columns have mote's names: id, P.x P.y P.z, vel.x ..., N.x ..., Cd.r Cd.g Cd.b Cd.a (linear),
// age, life, mass, pscale, and the user's own `name` or `name.x` .y .z .w. See docs/files.md.
#pragma once

#include "base/memory.h"
#include "data/table.h"

#define NO_ORIGIN ((const double[3]){0})

// The table lives in `memory`. Its columns are in the file's order; they are finite floats, but for
// the user's integers that a float would round. P.x and P.y are there, id is not, and any other
// component of a vector may be missing. A file that cannot be opened fails as in mote_read_asset.
// `origin` is subtracted from the positions, before they are rounded. `declared` is NULL, or lists
// the user's attributes and ends with NULL. They keep their columns, even those such as "v.x" that
// could be one of mote's.
bool mote_read_points(arena *memory, const char *path, const double origin[3],
                      const char *const *declared, table *points, mote_error *error);
