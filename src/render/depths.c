// Gives a sim's `collide_depth` a camera, and the distances that it sees.
#include "render/depths.h"

#include "base/simd/float_mode.h"
#include "mote/replace.h"
#include "render/camera/rig.h"

bool mote_set_depth_view(mote_sim *sim, const int *tables, const view *eye, int width, int height) {
    if (!mote_own_tables(sim, tables, 1))
        return false;

    depth_view seen = {{eye->position.x, eye->position.y, eye->position.z},
                       {eye->right.x, eye->right.y, eye->right.z},
                       {eye->up.x, eye->up.y, eye->up.z},
                       {eye->forward.x, eye->forward.y, eye->forward.z},
                       {(float)width, (float)height},
                       eye->zoom * (float)height,
                       eye->perspective};
    memcpy(own_floats(sim, tables[0]), &seen, sizeof seen);
    return true;
}

// As in collide_depth.glsl, whose nudge keeps a GPU's rounding from picking another.
static int pixel_of(int cell, int pixels) {
    return (int)(((float)cell + 0.5f) * depth_spacing(pixels) + 0.001f);
}

static bool copy_depths(mote_sim *sim, const int *tables, const mote_camera *camera,
                        const mote_image *depths) {
    view eye = view_of(camera);
    if (!mote_own_tables(sim, tables + 1, 1) ||
        !mote_set_depth_view(sim, tables, &eye, depths->width, depths->height))
        return false;

    float *cells = own_floats(sim, tables[1]);
    for (int y = 0; y < MIN(depths->height, DEPTH_SIDE); y++) {
        const float *row =
            (const float *)depths->pixels + (size_t)pixel_of(y, depths->height) * depths->width;
        for (int x = 0; x < MIN(depths->width, DEPTH_SIDE); x++)
            cells[y * DEPTH_SIDE + x] = row[pixel_of(x, depths->width)];
    }
    return true;
}

bool mote_sim_set_depths(mote_sim *sim, const mote_camera *camera, const mote_image *depths,
                         mote_error *error) {
    mote_camera read;
    if (!sim || !camera || !depths || !depths->pixels)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim, the camera or the depths are NULL");

    const replaceable *found = find_depths(sim->effect);
    if (!found)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "no system of this effect has `collide_depth`");
    if (depths->format != MOTE_PIXEL_GRAY_FLOAT || MIN(depths->width, depths->height) < 2 ||
        MAX(depths->width, depths->height) > 1 << 16)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "depths must be MOTE_PIXEL_GRAY_FLOAT, with 2 to 65,536 pixels a side");
    if (!mote_read_camera(&read, camera, error))
        return false;

    float_mode host_mode = float_mode_enter();
    bool ok = copy_depths(sim, found->tables, &read, depths);
    float_mode_leave(host_mode);
    return ok || FAIL_MEMORY(error);
}
