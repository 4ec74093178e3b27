// Validates a mote_noise_desc, and evaluates it on the best instruction set.
#include "base/context.h"
#include "base/error.h"
#include "base/simd/float_mode.h"
#include "noise/fill.h"
#include "noise/fractal.h"

// Floats count exactly up to here.
#define MAX_EXACT_COUNT (1 << 24)

#define REFUSE(...) FAIL(error, MOTE_ERROR_ARGUMENT, __VA_ARGS__)

const char *mote_noise_kind_name(mote_noise_kind kind) {
    static const char *const names[NOISE_KIND_COUNT] = {
        "value", "perlin", "simplex", "cellular", "cell-edge", "cell-value", "curl"};
    return (unsigned)kind < NOISE_KIND_COUNT ? names[kind] : NULL;
}

static bool check_kind(const mote_noise_desc *desc, mote_error *error) {
    const char *name = mote_noise_kind_name(desc->kind);
    if (!name)
        return REFUSE("there is no noise of kind %d", (int)desc->kind);

    const basis *forms = LANES_CHOOSE(MOTE_SIMD_SCALAR, mote_noise_bases)->of[desc->kind];
    if (desc->dimensions < 1 || desc->dimensions > MAX_AXES || !forms[desc->dimensions - 1].plain)
        return REFUSE("%s noise has %s dimensions, not %d", name,
                      forms[0].plain ? "1 to 4" : "2 or 3", desc->dimensions);

    bool extras = desc->warp != 0 || desc->ridged || desc->zero_to_one || desc->gradient;
    if (desc->kind == MOTE_NOISE_CURL && extras)
        return REFUSE("curl noise is a flow: it has no warp, ridges, 0..1 form or gradient");
    return true;
}

static bool check_numbers(const mote_noise_desc *desc, mote_error *error) {
    if (!(desc->frequency > 0) || isinf(desc->frequency))
        return REFUSE("the noise's frequency is %g; it must be finite and above 0",
                      desc->frequency);
    if (desc->octaves < 1 || desc->octaves > MOTE_NOISE_MAX_OCTAVES)
        return REFUSE("the noise has %d octaves; it can have 1 to %d", desc->octaves,
                      MOTE_NOISE_MAX_OCTAVES);
    if (!(desc->lacunarity >= 1 && desc->lacunarity <= MOTE_NOISE_MAX_LACUNARITY))
        return REFUSE("the noise's lacunarity is %g; it must be from 1 to %d", desc->lacunarity,
                      MOTE_NOISE_MAX_LACUNARITY);
    if (!(desc->gain >= 0 && desc->gain <= 1))
        return REFUSE("the noise's gain is %g; it must be from 0 to 1", desc->gain);
    if (!isfinite(desc->warp))
        return REFUSE("the noise's warp is %g; it must be finite", desc->warp);
    return true;
}

static bool check_tiling(const mote_noise_desc *desc, mote_error *error) {
    if (!noise_tiles(desc))
        return true;

    if (desc->kind == MOTE_NOISE_SIMPLEX || desc->kind == MOTE_NOISE_CURL)
        return REFUSE("%s noise cannot tile, as its lattice is not square; perlin noise can",
                      mote_noise_kind_name(desc->kind));
    if (desc->octaves > 1 && desc->lacunarity != floorf(desc->lacunarity))
        return REFUSE("octaves tile only with a whole lacunarity, not %g", desc->lacunarity);

    for (int axis = 0; axis < MAX_AXES; axis++) {
        int period = desc->period[axis];
        if (period < 0 || period > MAX_EXACT_COUNT)
            return REFUSE("the noise's period along %c is %d; it must be from 0 to %d",
                          "xyzw"[axis], period, MAX_EXACT_COUNT);
        if (period && axis >= desc->dimensions)
            return REFUSE("%dD noise has no %c to repeat along", desc->dimensions, "xyzw"[axis]);
    }
    return true;
}

static const mote_noise_desc default_desc = {
    .size = sizeof(mote_noise_desc),
    .kind = MOTE_NOISE_PERLIN,
    .dimensions = 1,
    .frequency = 1,
    .octaves = 1,
    .lacunarity = 2,
    .gain = 0.5f,
};

void mote_noise_desc_init(mote_noise_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

static bool read_desc(mote_noise_desc *ours, const mote_noise_desc *theirs, mote_error *error) {
    *ours = default_desc;
    if (!theirs)
        return REFUSE("the noise's description is NULL");
    return mote_read_desc(ours, theirs, error) && check_kind(ours, error) &&
           check_numbers(ours, error) && check_tiling(ours, error);
}

int mote_noise_outputs(const mote_noise_desc *desc, mote_error *error) {
    mote_noise_desc ours;
    if (!read_desc(&ours, desc, error))
        return 0;
    return output_count(ours.kind, ours.dimensions, ours.gradient);
}

bool mote_noise_sample(const mote_noise_desc *desc, const float *point, float *out,
                       mote_error *error) {
    mote_noise_desc ours;
    if (!read_desc(&ours, desc, error))
        return false;
    if (!point || !out)
        return REFUSE("the noise's %s is NULL", point ? "output" : "point");

    // Later octaves read the point after the first has written `out`.
    float copy[MAX_AXES];
    memcpy(copy, point, ours.dimensions * sizeof *point);
    const float *coordinates[MAX_AXES] = {copy, copy + 1, copy + 2, copy + 3};

    LANES_CHOOSE(MOTE_SIMD_SCALAR, mote_noise_fillers)->batch(&ours, coordinates, 1, out);
    return true;
}

bool mote_noise_batch(const mote_noise_desc *desc, const float *const *coordinates, size_t count,
                      float *out, mote_error *error) {
    mote_noise_desc ours;
    if (!read_desc(&ours, desc, error))
        return false;
    if (count == 0)
        return true;

    if (!out)
        return REFUSE("the noise's output is NULL");
    for (int axis = 0; axis < ours.dimensions; axis++)
        if (!coordinates || !coordinates[axis])
            return REFUSE("the noise's array of %c coordinates is NULL", "xyzw"[axis]);

    mote_simd simd = mote_simd_best();
    float_mode host_mode = float_mode_enter();
    LANES_CHOOSE(simd, mote_noise_fillers)->batch(&ours, coordinates, count, out);
    float_mode_leave(host_mode);
    return true;
}

// Counts the points, and sets a count of 1 on the axes that the noise does not have.
static bool read_grid(mote_noise_grid *grid, int dimensions, size_t *total, mote_error *error) {
    *total = 1;
    for (int axis = 0; axis < MAX_AXES; axis++) {
        int count = grid->counts[axis];
        char name = "xyzw"[axis];
        if (count < 0 || count > MAX_EXACT_COUNT)
            return REFUSE("the grid has %d samples along %c; it can have 0 to %d", count, name,
                          MAX_EXACT_COUNT);

        if (axis >= dimensions) {
            if (count > 1)
                return REFUSE("the grid has %d samples along %c, which %dD noise lacks", count,
                              name, dimensions);
            grid->counts[axis] = 1;
            continue;
        }

        if (!isfinite(grid->origin[axis]) || !isfinite(grid->step[axis]))
            return REFUSE("the grid's origin or step along %c is not finite", name);
        if (count && *total > SIZE_MAX / sizeof(float[MAX_NOISE_OUTPUTS]) / count)
            return FAIL(error, MOTE_ERROR_LIMIT, "the grid has more samples than memory can hold");
        *total *= count;
    }
    return true;
}

bool mote_noise_fill(const mote_noise_desc *desc, const mote_noise_grid *grid, float *out,
                     mote_error *error) {
    mote_noise_desc ours;
    if (!read_desc(&ours, desc, error))
        return false;
    if (!grid)
        return REFUSE("the noise's grid is NULL");

    mote_noise_grid checked = *grid;
    size_t total;
    if (!read_grid(&checked, ours.dimensions, &total, error))
        return false;
    if (total == 0)
        return true;
    if (!out)
        return REFUSE("the noise's output is NULL");

    mote_simd simd = mote_simd_best();
    float_mode host_mode = float_mode_enter();
    LANES_CHOOSE(simd, mote_noise_fillers)->grid(&ours, &checked, total, out);
    float_mode_leave(host_mode);
    return true;
}
