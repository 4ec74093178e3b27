// Writes an animated camera as a prim of a USD stage.
//
// USD's camera looks along -z with y up, and measures its lens in tenths of the stage's unit.
#include "io/export/usd_camera.h"

#include "io/text/decimal.h"
#include "render/camera/view.h"

#include <inttypes.h>

#define FILM_HEIGHT 0.024f // metres, as in a full-frame camera

// As shares of the distance to the target.
#define NEAR_PLANE 1e-3f
#define FAR_PLANE 1e4f

enum {
    FOCAL_LENGTH,
    HORIZONTAL_APERTURE,
    VERTICAL_APERTURE,
    FOCUS_DISTANCE,
    F_STOP,
    CLIPPING_RANGE,
    TRANSFORM,
    ATTRIBUTE_COUNT
};

static const struct {
    const char *declaration;
    int columns, rows;
} attributes[ATTRIBUTE_COUNT] = {
    {"float focalLength", 1, 1},
    {"float horizontalAperture", 1, 1},
    {"float verticalAperture", 1, 1},
    {"float focusDistance", 1, 1},
    {"float fStop", 1, 1},
    {"float2 clippingRange", 2, 1},
    {"matrix4d xformOp:transform", 4, 4},
};

static mote_vec4 converted(tool_space space, mote_vec3 v, float w) {
    v = mote_axes_convert_vec3(MOTE_AXES_OPENGL, space.axes, v);
    return mote_vec4_make(v.x, space.mirror_y ? -v.y : v.y, v.z, w);
}

// Each attribute has one row, but for the last.
static void describe(const camera_sample *sample, tool_space space, mote_vec4 rows[TRANSFORM + 4]) {
    view eye = view_of(&sample->camera);
    float tenths = 10 * space.scale;
    float height = eye.perspective ? FILM_HEIGHT : 1 / eye.zoom;
    float focal_length = eye.perspective ? FILM_HEIGHT * eye.zoom : 0.05f;
    float distance =
        mote_vec3_distance(sample->camera.position, sample->camera.target) * space.scale;

    rows[FOCAL_LENGTH].x = focal_length * tenths;
    rows[HORIZONTAL_APERTURE].x = height * sample->aspect * tenths;
    rows[VERTICAL_APERTURE].x = height * tenths;
    rows[FOCUS_DISTANCE].x = eye.focus * space.scale;
    rows[F_STOP].x = eye.lens_radius > 0 ? focal_length / (2 * eye.lens_radius) : 0;
    rows[CLIPPING_RANGE] = mote_vec4_make(NEAR_PLANE * distance, FAR_PLANE * distance, 0, 0);
    rows[TRANSFORM] = converted(space, eye.right, 0);
    rows[TRANSFORM + 1] = converted(space, eye.up, 0);
    rows[TRANSFORM + 2] = converted(space, mote_vec3_negate(eye.forward), 0);
    rows[TRANSFORM + 3] = converted(space, mote_vec3_scale(eye.position, space.scale), 1);
}

static void write_row(output *file, mote_vec4 row, int columns) {
    const float values[] = {row.x, row.y, row.z, row.w};
    for (int k = 0; k < columns; k++) {
        char number[DECIMAL_BUFFER_SIZE];
        *mote_put_float(number, values[k]) = 0;
        mote_output_print(file, "%s%s", k > 0 ? ", " : columns > 1 ? "(" : "", number);
    }
    mote_output_text(file, columns > 1 ? ")" : "");
}

static void write_attribute(output *file, int which, tool_space space, const camera_sample *samples,
                            int count) {
    bool is_matrix = attributes[which].rows > 1;
    mote_output_print(file, "    %s.timeSamples = {\n", attributes[which].declaration);
    for (int i = 0; i < count; i++) {
        mote_vec4 rows[TRANSFORM + 4] = {0};
        describe(&samples[i], space, rows);

        mote_output_print(file, "        %" PRId64 ": %s", samples[i].frame, is_matrix ? "(" : "");
        for (int row = 0; row < attributes[which].rows; row++) {
            mote_output_text(file, row > 0 ? ", " : "");
            write_row(file, rows[which + row], attributes[which].columns);
        }
        mote_output_text(file, is_matrix ? "),\n" : ",\n");
    }
    mote_output_text(file, "    }\n");
}

void mote_write_usd_camera(output *file, tool_space space, const camera_sample *samples,
                           int count) {
    bool is_perspective = samples->camera.projection == MOTE_PROJECTION_PERSPECTIVE;
    mote_output_print(file, "\ndef Camera \"camera\"\n{\n    token projection = \"%s\"\n",
                      is_perspective ? "perspective" : "orthographic");
    for (int which = 0; which < ATTRIBUTE_COUNT; which++)
        write_attribute(file, which, space, samples, count);
    mote_output_text(file, "    uniform token[] xformOpOrder = [\"xformOp:transform\"]\n}\n");
}
