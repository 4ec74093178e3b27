// Saves a frame's passes as the channels of an EXR, under the names that compositors look for.
#include "mote/image_io.h"

#include "data/tool_space.h"
#include "io/image/openexr.h"
#include "io/image/pixels.h"
#include "io/os/output.h"
#include "io/os/path.h"
#include "render/camera/view.h"

static void add_channel(exr_output *image, const char *name, const float *values, int stride,
                        float scale, bool is_half) {
    image->channels[image->channel_count++] = (exr_channel){name, values, stride, scale, is_half};
}

static void add_color(exr_output *image, const mote_image *color, bool is_for_blender) {
    static const char *const names[2][4] = {
        {"R", "G", "B", "A"},
        {"mote.Combined.R", "mote.Combined.G", "mote.Combined.B", "mote.Combined.A"}};

    if (color->format == MOTE_PIXEL_GRAY_FLOAT)
        add_channel(image, "Y", color->pixels, 1, 1, false);
    for (int k = 0; color->format == MOTE_PIXEL_RGBA_FLOAT && k < 4; k++)
        add_channel(image, names[is_for_blender][k], (const float *)color->pixels + k, 4, 1, true);
}

// A component of the normal in the tool's axes is one of mote's, or its negative.
static void add_normal(exr_output *image, const float *normal, tool_space space,
                       bool is_for_blender) {
    static const char *const names[2][3] = {{"N.X", "N.Y", "N.Z"},
                                            {"mote.Normal.X", "mote.Normal.Y", "mote.Normal.Z"}};

    mote_vec3 moved = mote_axes_convert_vec3(MOTE_AXES_OPENGL, space.axes, mote_vec3_make(1, 2, 3));
    const float sources[3] = {moved.x, moved.y, moved.z};
    for (int k = 0; k < 3; k++)
        add_channel(image, names[is_for_blender][k], normal + (int)fabsf(sources[k]) - 1, 3,
                    copysignf(1, sources[k]), true);
}

// Blender's second vector runs from the next frame to this one.
static void add_motion(exr_output *image, const float *motion, bool is_for_blender) {
    static const char *const names[2][4] = {
        {"backward.u", "backward.v", "forward.u", "forward.v"},
        {"mote.Vector.X", "mote.Vector.Y", "mote.Vector.Z", "mote.Vector.W"}};

    for (int k = 0; k < 4; k++)
        add_channel(image, names[is_for_blender][k], motion + k, 4,
                    is_for_blender && k >= 2 ? -1 : 1, false);
}

static void set_column(float matrix[4][4], int column, mote_vec4 values) {
    matrix[0][column] = values.x;
    matrix[1][column] = values.y;
    matrix[2][column] = values.z;
    matrix[3][column] = values.w;
}

// OpenEXR's camera looks along +z with y up, and its NDC runs from (0, 0) at the upper left to
// (1, 1). A point is a row, on the left of a matrix.
static void add_camera(exr_output *image, const mote_camera *camera, tool_space space) {
    view eye = view_of(camera);
    const mote_vec3 axes[3] = {eye.right, eye.up, eye.forward};
    mote_vec4 along[4] = {[3] = {0, 0, 0, 1}};
    for (int k = 0; k < 3; k++)
        along[k] =
            mote_vec4_from_vec3(mote_axes_convert_vec3(MOTE_AXES_OPENGL, space.axes, axes[k]),
                                -space.scale * mote_vec3_dot(axes[k], eye.position));

    float zoom = eye.perspective ? eye.zoom : eye.zoom / space.scale;
    float aspect = (float)image->width / (float)image->height;
    mote_vec4 divisor = along[eye.perspective ? 2 : 3];
    mote_vec4 centre = mote_vec4_scale(divisor, 0.5f);
    const mote_vec4 projected[4] = {mote_vec4_add_scaled(centre, along[0], zoom / aspect),
                                    mote_vec4_add_scaled(centre, along[1], -zoom),
                                    eye.perspective ? mote_vec4_sub(along[2], along[3]) : along[2],
                                    divisor};
    for (int k = 0; k < 4; k++) {
        set_column(image->world_to_camera, k, along[k]);
        set_column(image->world_to_ndc, k, projected[k]);
    }
}

#ifdef MOTE_HAS_EXR

static void write_bytes(void *file, const char *bytes, size_t size) {
    mote_output_write(file, bytes, size);
}

static bool save(mote_context *context, exr_output *image, const char *path, mote_error *error) {
    output file;
    if (!mote_output_open(&file, context, path, error))
        return false;

    image->write = write_bytes;
    image->user = &file;
    if (mote_encode_exr(image))
        return mote_output_commit(&file, error);

    mote_output_abandon(&file);
    return FAIL(error, MOTE_ERROR_SYSTEM, "cannot write \"%s\": %s", path, image->fault);
}

#else

static bool save(mote_context *context, exr_output *image, const char *path, mote_error *error) {
    (void)context, (void)image;
    return FAIL(error, MOTE_ERROR_SYSTEM,
                "cannot write \"%s\": this mote was built without OpenEXR", path);
}

#endif

bool mote_passes_save(mote_context *context, const mote_passes *passes, mote_tool tool,
                      const char *path, mote_error *error) {
    if (!context || !passes || !path)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "saving passes needs them, a context and a path");
    if (!mote_tool_name(tool))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%d is not a mote_tool", (int)tool);
    if (!mote_path_has_extension(path, ".exr"))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "cannot write \"%s\": passes need a name in .exr",
                    path);
    if (!mote_check_image(&passes->color, error))
        return false;

    tool_space space = tool_space_of(tool);
    bool is_for_blender = tool == MOTE_TOOL_BLENDER;
    exr_output image = {passes->color.width, passes->color.height, .fps = passes->fps};
    add_color(&image, &passes->color, is_for_blender);
    if (passes->depth)
        add_channel(&image, is_for_blender ? "mote.Depth.Z" : "Z", passes->depth, 1, space.scale,
                    false);
    if (passes->normal)
        add_normal(&image, passes->normal, space, is_for_blender);
    if (passes->motion)
        add_motion(&image, passes->motion, is_for_blender);
    if (passes->fps > 0)
        add_camera(&image, &passes->camera, space);
    return save(context, &image, path, error);
}
