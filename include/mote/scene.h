// Scene files. Part of libmote_io.
#ifndef MOTE_SCENE_H
#define MOTE_SCENE_H

#include "mote/sim.h"

typedef struct mote_scene_desc {
    size_t size;

    // The scene itself, in place of the file's contents. The path still names it in messages, and
    // locates the files that it refers to.
    const char *text;

    // Changes to make to the scene, each as "system.operator.parameter=value", with any value that
    // the scene could hold. Paths such as "system.capacity", "camera.fov" and "seed" work too, and
    // so does the name of one of the scene's own parameters.
    const char *const *settings;
    int setting_count;

    // Run as machine code, with the interpreter's bits. It is built by the system's C compiler, and
    // kept in the user's cache folder.
    bool native;

    // Confines the scene and all that it names to this folder, with which the path must start.
    // Symbolic links below it are refused. NULL leaves the scene free to name any file.
    const char *folder;

    // In place of the file's contents: see mote/draft.h. The path still locates its files.
    const struct mote_draft *draft;
} mote_scene_desc;

static inline mote_scene_desc mote_scene_defaults(void) {
    mote_scene_desc desc = {sizeof desc, NULL, NULL, 0, false, NULL, NULL};
    return desc;
}

// Reads, checks and compiles a scene. A NULL `desc` gives the defaults.
MOTE_API mote_effect *mote_effect_load(mote_context *context, const char *path,
                                       const mote_scene_desc *desc, mote_error *error);

#endif
