// A snapshot is a sim's whole state as bytes, for saved games and rollback. A restored sim
// continues exactly as the saved one would have. The format is the same on every platform, and
// later releases can read it.
//
//     size_t size = mote_sim_save(sim, slot, room, &error);
//     ...
//     mote_sim_restore(sim, slot, size, &error);
//
// A snapshot of a GPU sim restores on the CPU, and the reverse. Saving one, or asking its size,
// waits for the GPU. A GPU sim's first save or restore also allocates its copy on the CPU.
#ifndef MOTE_SNAPSHOT_H
#define MOTE_SNAPSHOT_H

#include "mote/sim.h"

// The size in bytes of a snapshot taken now, and the largest that this sim's can ever be. The
// limit holds until a system outgrows the room that it has now; if mote_system_info says that it
// grows, also up to a million particles. Both return 0 if the sim is NULL, and SIZE_MAX if the size
// overflows size_t.
MOTE_API size_t mote_sim_snapshot_size(const mote_sim *sim);
MOTE_API size_t mote_sim_snapshot_limit(const mote_sim *sim);

// Writes a snapshot to `bytes`, which need not be aligned, without allocating. Returns its size, or
// 0 on failure, such as when `room` is too small.
MOTE_API size_t mote_sim_save(const mote_sim *sim, void *bytes, size_t room, mote_error *error);

// Restores a snapshot that any sim of the same effect saved. It allocates only to grow a system,
// and fails with MOTE_ERROR_MEMORY if it cannot. If the snapshot is damaged, truncated, from a
// later release or of another effect, fails with MOTE_ERROR_INPUT. Either failure leaves the sim
// unchanged.
MOTE_API bool mote_sim_restore(mote_sim *sim, const void *bytes, size_t size, mote_error *error);

// Saves or restores a snapshot as a file, which appears only once it is complete. Part of
// libmote_io.
MOTE_API bool mote_sim_save_file(const mote_sim *sim, const char *path, mote_error *error);
MOTE_API bool mote_sim_restore_file(mote_sim *sim, const char *path, mote_error *error);

#endif
