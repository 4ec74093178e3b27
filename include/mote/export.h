// Points out to other tools. Part of libmote_io.
//
// Points are written in order of birth, and a file appears under its name only when it is whole.
#ifndef MOTE_EXPORT_H
#define MOTE_EXPORT_H

#include "mote/sim.h"

// Whose axes and units to write.
typedef enum mote_tool {
    MOTE_TOOL_NONE, // mote's own; for .pcache, Unity's
    MOTE_TOOL_BLENDER,
    MOTE_TOOL_HOUDINI,
    MOTE_TOOL_UNITY,
    MOTE_TOOL_UNREAL,
} mote_tool;

// "blender", say; NULL past the last one.
MOTE_API const char *mote_tool_name(mote_tool tool);

typedef struct mote_export_desc {
    size_t size;
    const char *system; // NULL for the only one, or in a cache for all
    mote_tool tool;
    double fps; // of a cache's frame numbers
} mote_export_desc;

static inline mote_export_desc mote_export_defaults(void) {
    mote_export_desc desc = {sizeof desc, NULL, MOTE_TOOL_NONE, 60};
    return desc;
}

// Writes the points as they are shown now, as the name's extension says: .csv, .ply, .geo (Houdini)
// or .pcache (Unity). A NULL `desc` gives the defaults.
MOTE_API bool mote_sim_export(const mote_sim *sim, const mote_export_desc *desc, const char *path,
                              mote_error *error);

// Any number of frames in one .usda file. They wait on disk, not in memory.
typedef struct mote_cache mote_cache;

// End it before the effect.
MOTE_API mote_cache *mote_cache_open(const mote_effect *effect, const mote_export_desc *desc,
                                     const char *path, mote_error *error);

// Frame numbers must rise. After a failure the cache must still be ended by one of the calls below.
MOTE_API bool mote_cache_add(mote_cache *cache, const mote_sim *sim, int64_t frame,
                             mote_error *error);

// Completes the file. It frees the cache, whether or not it succeeds.
MOTE_API bool mote_cache_finish(mote_cache *cache, mote_error *error);

// Frees the cache, which may be NULL, and leaves no file.
MOTE_API void mote_cache_abandon(mote_cache *cache);

#endif
