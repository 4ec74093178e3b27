// `mote noise`: writes a slice of noise as a picture, or as a table of numbers.
#include "cli.h"

#include "mote/image_io.h"
#include "mote/noise.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_SIDE 512
#define MAX_SIDE 16384
#define MAX_CELLS 1e6

// A flow map's channels run from minus this to plus this, which almost no component exceeds.
#define FLOW_RANGE 3

typedef struct request {
    const char *kind;
    const char *path;
    int size[2];
    long long bits;       // 0 if not given
    long long dimensions; // 0 if not given
    long long seed;
    long long octaves;
    double cells;
    double origin[4]; // z and w are NaN if not given
    double lacunarity;
    double gain;
    double warp;
    bool ridged;
    bool tile;
    bool zero_to_one;
} request;

static int find_kind(const char *name, mote_noise_kind *kind) {
    char choices[128] = "";
    for (*kind = 0; mote_noise_kind_name(*kind); ++*kind) {
        if (strcmp(name, mote_noise_kind_name(*kind)) == 0)
            return EXIT_OK;

        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", used ? ", " : "",
                 mote_noise_kind_name(*kind));
    }
    return misuse("no noise \"%s\"; the kinds are %s", name, choices);
}

// Chooses the dimensions and the size, which follow from each other where they are not given.
static int lay_out_grid(const request *asked, mote_noise_desc *desc, mote_noise_grid *grid) {
    int needed = !isnan(asked->origin[3])   ? 4
                 : !isnan(asked->origin[2]) ? 3
                 : asked->origin[1] != 0    ? 2
                                            : 1;
    desc->dimensions = asked->dimensions ? (int)asked->dimensions : needed > 2 ? needed : 2;
    if (desc->dimensions < needed)
        return misuse("%dD noise has no --%c", desc->dimensions, "xyzw"[needed - 1]);

    int width = asked->size[0] ? asked->size[0] : DEFAULT_SIDE;
    int height = asked->size[1] ? asked->size[1] : desc->dimensions > 1 ? DEFAULT_SIDE : 1;
    if (desc->dimensions == 1 && height > 1)
        return misuse("1D noise is a single row; ask for --size %dx1", width);

    float step = (float)(asked->cells / width);
    *grid = (mote_noise_grid){.counts = {width, height, 1, 1}, .step = {step, step}};
    for (int axis = 0; axis < 4; axis++)
        grid->origin[axis] = isnan(asked->origin[axis]) ? 0 : (float)asked->origin[axis];

    for (int axis = 0; asked->tile && axis < 2 && axis < desc->dimensions; axis++) {
        double cells = asked->cells * grid->counts[axis] / width;
        if (cells != floor(cells) || cells > MAX_CELLS)
            return misuse("--tile needs a whole number of cells each way, and the %s has %g",
                          axis ? "height" : "width", cells);
        desc->period[axis] = (int)cells;
    }
    return EXIT_OK;
}

static int fill_desc(const request *asked, mote_noise_desc *desc, mote_noise_grid *grid) {
    desc->seed = (uint32_t)asked->seed;
    desc->octaves = (int)asked->octaves;
    desc->lacunarity = (float)asked->lacunarity;
    desc->gain = (float)asked->gain;
    desc->warp = (float)asked->warp;
    desc->ridged = asked->ridged;
    desc->zero_to_one = asked->zero_to_one;

    int status = find_kind(asked->kind, &desc->kind);
    if (status == EXIT_OK)
        status = lay_out_grid(asked, desc, grid);

    mote_error error;
    if (status == EXIT_OK && !mote_noise_outputs(desc, &error))
        return misuse("%s", error.message);
    return status;
}

static int choose_format(const request *asked, mote_noise_kind kind, mote_pixel_format *format) {
    bool csv = mote_path_has_extension(asked->path, ".csv");
    if (asked->bits && asked->bits != 8 && asked->bits != 16)
        return misuse("--bits takes 8 or 16, not %lld", asked->bits);
    if (csv && asked->bits)
        return misuse("--bits is for a PNG; a CSV gets the floats themselves");
    if (kind == MOTE_NOISE_CURL && (csv || asked->bits == 16))
        return misuse("curl noise is written as an 8-bit PNG, with x, y and z in its colours");

    if (kind == MOTE_NOISE_CURL)
        *format = MOTE_PIXEL_RGB8;
    else if (csv)
        *format = MOTE_PIXEL_GRAY_FLOAT;
    else
        *format = asked->bits == 16 ? MOTE_PIXEL_GRAY16 : MOTE_PIXEL_GRAY8;
    return EXIT_OK;
}

static long level_of(double value, double low, double high, int white) {
    return lrint(fmin(fmax((value - low) / (high - low), 0), 1) * white);
}

static void quantize(const mote_noise_desc *desc, const float *values, size_t count,
                     mote_pixel_format format, void *pixels) {
    double low = desc->zero_to_one ? 0 : -1;
    for (size_t i = 0; i < count; i++) {
        if (format == MOTE_PIXEL_GRAY8)
            ((uint8_t *)pixels)[i] = (uint8_t)level_of(values[i], low, 1, UINT8_MAX);
        if (format == MOTE_PIXEL_GRAY16)
            ((uint16_t *)pixels)[i] = (uint16_t)level_of(values[i], low, 1, UINT16_MAX);

        for (int axis = 0; format == MOTE_PIXEL_RGB8 && axis < 3; axis++) {
            float flow = axis < desc->dimensions ? values[axis * count + i] : 0;
            ((uint8_t *)pixels)[3 * i + axis] =
                (uint8_t)level_of(flow, -FLOW_RANGE, FLOW_RANGE, UINT8_MAX);
        }
    }
}

static int write_noise(mote_context *context, const mote_noise_desc *desc,
                       const mote_noise_grid *grid, mote_pixel_format format, const char *path) {
    // The pixels follow the values, and take less room than one more float each.
    size_t count = (size_t)grid->counts[0] * grid->counts[1];
    int outputs = mote_noise_outputs(desc, NULL);
    float *values = count ? calloc(count, (outputs + 1) * sizeof *values) : NULL;
    if (!values)
        return fail("out of memory");

    mote_error error;
    void *pixels = format == MOTE_PIXEL_GRAY_FLOAT ? values : values + outputs * count;
    bool done = mote_noise_fill(desc, grid, values, &error);
    if (done) {
        quantize(desc, values, count, format, pixels);
        done = mote_image_save(
            context, &(mote_image){grid->counts[0], grid->counts[1], format, pixels}, path, &error);
    }

    free(values);
    return done ? EXIT_OK : report(&error);
}

static bool read_request(const command *self, char **arguments, request *r, int *status) {
    // clang-format off
    const option options[] = {
        {"-o", "FILE", ".png or .csv; default: noise.png", OPTION_TEXT, &r->path, 0, 0},
        {"--size", "WxH", "default: 512x512", OPTION_SIZE, r->size, 1, MAX_SIDE},
        {"--bits", "N", "of a PNG: 8 or 16", OPTION_INTEGER, &r->bits, 8, 16},
        {"--cells", "N", "across the width; default: 8", OPTION_NUMBER, &r->cells, 1e-6, MAX_CELLS},
        {"--seed", "S", "default: 0", OPTION_INTEGER, &r->seed, 0, UINT32_MAX},
        {"--octaves", "N", "default: 1", OPTION_INTEGER, &r->octaves, 1, MOTE_NOISE_MAX_OCTAVES},
        {"--lacunarity", "L", "each octave is this much finer; default: 2", OPTION_NUMBER, &r->lacunarity, 1, MOTE_NOISE_MAX_LACUNARITY},
        {"--gain", "G", "and this much fainter; default: 0.5", OPTION_NUMBER, &r->gain, 0, 1},
        {"--ridged", "", "fold each octave into sharp crests", OPTION_FLAG, &r->ridged, 0, 0},
        {"--warp", "CELLS", "bend the noise by up to this far", OPTION_NUMBER, &r->warp, 0, MAX_CELLS},
        {"--tile", "", "make the edges meet; not for simplex or curl", OPTION_FLAG, &r->tile, 0, 0},
        {"--zero-to-one", "", "a CSV's range, in place of -1 to 1", OPTION_FLAG, &r->zero_to_one, 0, 0},
        {"--x", "X", "of the left edge, in cells", OPTION_NUMBER, &r->origin[0], -MAX_CELLS, MAX_CELLS},
        {"--y", "Y", "of the top edge", OPTION_NUMBER, &r->origin[1], -MAX_CELLS, MAX_CELLS},
        {"--z", "Z", "take a slice of 3D noise", OPTION_NUMBER, &r->origin[2], -MAX_CELLS, MAX_CELLS},
        {"--w", "W", "take a slice of 4D noise", OPTION_NUMBER, &r->origin[3], -MAX_CELLS, MAX_CELLS},
        {"--dimensions", "N", "default: 2, or as --z and --w need", OPTION_INTEGER, &r->dimensions, 1, 4},
        {0},
    };
    // clang-format on
    return read_options(self, arguments, options, &r->kind, status);
}

int noise_command(const command *self, char **arguments) {
    mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_PERLIN, 2);
    request asked = {
        .kind = mote_noise_kind_name(desc.kind),
        .path = "noise.png",
        .cells = 8,
        .origin = {0, 0, NAN, NAN},
        .octaves = desc.octaves,
        .lacunarity = desc.lacunarity,
        .gain = desc.gain,
    };
    int status;
    if (!read_request(self, arguments, &asked, &status))
        return status;

    session s = {0};
    mote_noise_grid grid = {0};
    mote_pixel_format format = MOTE_PIXEL_GRAY8;
    status = fill_desc(&asked, &desc, &grid);
    if (status == EXIT_OK)
        status = choose_format(&asked, desc.kind, &format);
    if (status == EXIT_OK)
        status = open_context(&s, 0, MOTE_SIMD_BEST);
    if (status == EXIT_OK)
        status = write_noise(s.context, &desc, &grid, format, asked.path);

    close_session(&s);
    return status;
}
