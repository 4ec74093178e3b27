// Exports particles to files for other tools. Part of libmote_io.
//
// Particles are written in spawn order. A file appears under its name only once it is complete.
#ifndef MOTE_EXPORT_H
#define MOTE_EXPORT_H

#include "mote/camera.h"
#include "mote/sim.h"

// The tool whose axes and units the file uses.
typedef enum mote_tool {
    MOTE_TOOL_NONE, // mote's own; for .pcache and .vf, Unity's; for .fga, Unreal's
    MOTE_TOOL_BLENDER,
    MOTE_TOOL_HOUDINI,
    MOTE_TOOL_UNITY,
    MOTE_TOOL_UNREAL,
} mote_tool;

// The tool's name, such as "blender", or NULL if `tool` is out of range.
MOTE_API const char *mote_tool_name(mote_tool tool);

typedef struct mote_export_desc {
    size_t size;
    const char *system; // the system to export; NULL for the only one, or in a cache for all
    mote_tool tool;
    double fps; // the frame rate of a cache

    // More systems to export. Only a cache can hold several.
    const char *const *systems;
    int system_count;

    const char *attribute; // the grid's attribute that a .vf or .fga file holds; NULL for `vel`
} mote_export_desc;

MOTE_API void mote_export_desc_init(mote_export_desc *desc, size_t size);

static inline mote_export_desc mote_export_defaults(void) {
    mote_export_desc desc;
    mote_export_desc_init(&desc, sizeof desc);
    return desc;
}

// Writes one frame of particles, at their display positions. The extension picks the format: .csv,
// .ply, .geo (Houdini) or .pcache (Unity); or for a grid, .vf (Unity) or .fga (Unreal). A NULL
// `desc` gives the defaults.
MOTE_API bool mote_sim_export(const mote_sim *sim, const mote_export_desc *desc, const char *path,
                              mote_error *error);

// A cache writes an animation to one .usda file. Its frames are buffered on disk, not in memory.
typedef struct mote_cache mote_cache;

// Starts a cache. Finish or abandon it before you destroy the effect.
MOTE_API mote_cache *mote_cache_open(const mote_effect *effect, const mote_export_desc *desc,
                                     const char *path, mote_error *error);

// Adds the sim's particles as a frame. Frame numbers must increase. After a failure you must still
// call mote_cache_finish or mote_cache_abandon.
MOTE_API bool mote_cache_add(mote_cache *cache, const mote_sim *sim, int64_t frame,
                             mote_error *error);

// Gives the latest frame a camera, for pictures that are `aspect` times as wide as they are high.
// All frames have the projection of the first.
MOTE_API bool mote_cache_add_camera(mote_cache *cache, const mote_camera *camera, float aspect,
                                    mote_error *error);

// Completes the file and frees the cache. The cache is freed even on failure.
MOTE_API bool mote_cache_finish(mote_cache *cache, mote_error *error);

// Frees the cache, which may be NULL, and leaves no file.
MOTE_API void mote_cache_abandon(mote_cache *cache);

#endif
