// Snapshots as files.
#include "mote/snapshot.h"

#include "io/os/output.h"
#include "sim/sim.h"

#include <stdio.h>

static bool check_arguments(const mote_sim *sim, const char *path, mote_error *error) {
    return (sim && path) || FAIL(error, MOTE_ERROR_ARGUMENT, "the sim or the path is NULL");
}

bool mote_sim_save_file(const mote_sim *sim, const char *path, mote_error *error) {
    if (!check_arguments(sim, path, error))
        return false;

    const mote_context *context = sim->effect->context;
    size_t size = mote_sim_snapshot_size(sim);
    void *bytes = mote_allocate(context, size, 1);
    if (!bytes)
        return FAIL_MEMORY(error);

    output file;
    bool is_open =
        mote_sim_save(sim, bytes, size, error) && mote_output_open(&file, context, path, error);
    if (is_open)
        mote_output_write(&file, bytes, size);
    mote_release(context, bytes);
    return is_open && mote_output_commit(&file, error);
}

bool mote_sim_restore_file(mote_sim *sim, const char *path, mote_error *error) {
    if (!check_arguments(sim, path, error))
        return false;

    arena memory = {.context = sim->effect->context, .error = error};
    file_contents file;
    bool is_read = mote_read_file(&memory, path, SIZE_MAX / 2, &file, error);
    bool is_restored = is_read && mote_sim_restore(sim, file.bytes, file.size, error);
    if (is_read && !is_restored && error)
        snprintf(error->file, sizeof error->file, "%s", path);
    mote_arena_release(&memory);
    return is_restored;
}
