// Snapshots: all of a sim's running state, as bytes. A sim that is restored goes on exactly as the
// saved one would have. The bytes are the same on every platform, and later releases read them.
//
//     size_t size = mote_sim_save(sim, slot, room, &error);
//     ...
//     mote_sim_restore(sim, slot, size, &error);
//
// A sim on a GPU works too, by way of a read-back, unless it has a crowd, grains or constraints.
#ifndef MOTE_SNAPSHOT_H
#define MOTE_SNAPSHOT_H

#include "mote/sim.h"

// The bytes that a snapshot of the sim takes now, and the most that one ever can. Each is 0 for a
// sim that can have none, and SIZE_MAX if it is more than that.
MOTE_API size_t mote_sim_snapshot_size(const mote_sim *sim);
MOTE_API size_t mote_sim_snapshot_limit(const mote_sim *sim);

// Returns the snapshot's size, or 0. It allocates nothing, and `bytes` need not be aligned.
MOTE_API size_t mote_sim_save(const mote_sim *sim, void *bytes, size_t room, mote_error *error);

// Takes a snapshot of any sim of the same effect, and allocates nothing. One that is damaged, cut
// off, from a later release or of another effect gives MOTE_ERROR_INPUT, and changes nothing.
MOTE_API bool mote_sim_restore(mote_sim *sim, const void *bytes, size_t size, mote_error *error);

// The same bytes as a file, which appears only once it is whole. Part of libmote_io.
MOTE_API bool mote_sim_save_file(const mote_sim *sim, const char *path, mote_error *error);
MOTE_API bool mote_sim_restore_file(mote_sim *sim, const char *path, mote_error *error);

#endif
