// Gives the points of a Gaussian splat their colour, opacity and size.
//
// The columns are those of Kerbl et al., "3D Gaussian splatting for real-time radiance field
// rendering", 2023: an sRGB colour as the constant term of spherical harmonics, the logit of the
// opacity, and the logarithms of three standard deviations.
#include "data/tool_space.h"
#include "effect/assets/assets.h"
#include "math/color.h"
#include "mote/math/elementary.h"

#define CONSTANT_HARMONIC 0.28209479f // 1 / (2 sqrt(pi))
#define SIZE_IN_DEVIATIONS 3.4641016f // a sprite's spot has a variance of size^2 / 12
#define MAX_EXPONENT 80

enum {
    COLOR,
    OPACITY = 3,
    SCALE,
    SOURCES = 7,
    SIZE = 4,
    RESULTS
};

static const float *find_floats(const table *points, const char *name) {
    for (int i = 0; i < points->column_count; i++)
        if (same_text(points->columns[i].name, name) && points->columns[i].type == SCALAR_FLOAT)
            return points->columns[i].values;
    return NULL;
}

static float bounded_exp(float x) {
    return mote_exp(MIN(MAX(x, -MAX_EXPONENT), MAX_EXPONENT));
}

// A sprite is round, so it gets the area of the splat's broadest side.
static float derive(const float *const *sources, int result, int row) {
    if (result < OPACITY) {
        float srgb = 0.5f + CONSTANT_HARMONIC * sources[COLOR + result][row];
        return mote_srgb_to_linear(MIN(MAX(srgb, 0), 1));
    }
    if (result == OPACITY)
        return 1 / (1 + bounded_exp(-sources[OPACITY][row]));

    float a = sources[SCALE][row] / 2;
    float b = sources[SCALE + 1][row] / 2;
    float c = sources[SCALE + 2] ? sources[SCALE + 2][row] / 2 : MIN(a, b);
    return SIZE_IN_DEVIATIONS * bounded_exp(MAX(a + b, MAX(a, b) + c));
}

bool mote_derive_splat_columns(system_plan *plan, arena *memory, const file_reference *file,
                               table *points) {
    static const char *const source_names[SOURCES] = {"f_dc_0",  "f_dc_1",  "f_dc_2", "opacity",
                                                      "scale_0", "scale_1", "scale_2"};
    static const char *const result_names[RESULTS] = {"Cd.r", "Cd.g", "Cd.b", "Cd.a", "pscale"};

    // Flat splats have only two scales.
    const float *sources[SOURCES];
    for (int i = 0; i < SOURCES; i++)
        if (!(sources[i] = find_floats(points, source_names[i])) && i < SOURCES - 1)
            return true;

    table_column *columns = NEW_ARRAY(memory, table_column, points->column_count + RESULTS);
    if (!columns)
        return false;
    points->columns = memcpy(columns, points->columns, points->column_count * sizeof *columns);
    plan->has_splats = plan->compiler->effect->rereads_files = true;

    for (int result = 0; result < RESULTS; result++) {
        if (find_floats(points, result_names[result]))
            continue;

        float *values = NEW_ARRAY(memory, float, points->row_count);
        float unit = result == SIZE ? tool_space_of((mote_tool)file->tool).scale : 1;
        if (!values)
            return false;
        for (int row = 0; row < points->row_count; row++)
            values[row] = derive(sources, result, row) / unit;
        columns[points->column_count++] =
            (table_column){result_names[result], SCALAR_FLOAT, values};
    }
    return true;
}
