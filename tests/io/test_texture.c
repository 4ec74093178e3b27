// Reads the PNG files that libspng writes, and fields.
#include "fixture.h"
#include "io/image/texture_read.h"

#include <spng.h>
#include <stdio.h>

#define WIDTH 11
#define HEIGHT 9

static bool read_bytes(const char *name, const void *bytes, size_t size, texels *grid) {
    return mote_read_texture(&memory, scratch_write_bytes(&folder, name, bytes, size), grid,
                             &error);
}

typedef struct png_format {
    int type;
    int depth;
    int samples;
    bool is_opaque;     // with no tRNS chunk
    int missing_colors; // from the end of the palette
    size_t comment_size;
} png_format;

static bool has_alpha(png_format form) {
    return form.samples % 2 == 0;
}

static int sample_at(png_format form, int x, int y, int sample) {
    return (x * x * 7919 + y * 104729 + sample * 1299709) % (1 << form.depth);
}

// A palette's entry i is (i, 255 - i, 7), and its first is half clear. Other images without alpha
// take the colour of their first pixel as clear.
static void set_chunks(spng_ctx *png, png_format form) {
    struct spng_plte palette = {.n_entries = (1u << form.depth) - form.missing_colors};
    for (int i = 0; i < 256; i++)
        palette.entries[i] = (struct spng_plte_entry){(uint8_t)i, (uint8_t)(255 - i), 7, 0};
    if (form.type == SPNG_COLOR_TYPE_INDEXED)
        require(spng_set_plte(png, &palette) == 0);

    struct spng_trns clear = {.green = (uint16_t)sample_at(form, 0, 0, 1),
                              .blue = (uint16_t)sample_at(form, 0, 0, 2),
                              .n_type3_entries = 1,
                              .type3_alpha = {51}};
    if (!has_alpha(form) && !form.is_opaque)
        require(spng_set_trns(png, &clear) == 0);

    // A texture's values are as stored, whatever the file says of their meaning.
    require(spng_set_gama(png, 0.7) == 0);
}

static void write_png(const char *path, png_format form, int interlace, int filter) {
    size_t row_size = DIVIDE_UP((size_t)WIDTH * form.samples * form.depth, 8);
    uint8_t bytes[HEIGHT * WIDTH * 8] = {0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int bit = 0; bit < WIDTH * form.samples * form.depth; bit++) {
            int i = bit / form.depth;
            int sample = sample_at(form, i / form.samples, y, i % form.samples);
            int is_set = sample >> (form.depth - 1 - bit % form.depth) & 1;
            bytes[y * row_size + bit / 8] |= (uint8_t)(is_set << (7 - bit % 8));
        }
    }

    FILE *file = fopen(path, "wb");
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    struct spng_ihdr header = {WIDTH, HEIGHT, (uint8_t)form.depth, (uint8_t)form.type,
                               .interlace_method = (uint8_t)interlace};
    require(file && png && spng_set_png_file(png, file) == 0 && spng_set_ihdr(png, &header) == 0);
    set_chunks(png, form);

    struct spng_unknown_chunk comment = {"tEXt", form.comment_size,
                                         NEW_ARRAY(&memory, char, form.comment_size + 1),
                                         SPNG_AFTER_IHDR};
    if (form.comment_size > 0)
        require(spng_set_unknown_chunks(png, &comment, 1) == 0);

    require(spng_set_option(png, SPNG_FILTER_CHOICE, filter) == 0);
    require(spng_encode_image(png, bytes, HEIGHT * row_size, SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE) ==
            0);
    spng_ctx_free(png);
    fclose(file);
}

static void check_pixel(const texels *grid, png_format form, int x, int y) {
    int colors = form.samples < 3 ? 1 : 3;
    double most = (1 << form.depth) - 1;
    double rgba[4] = {0};
    for (int i = 0; i < 3; i++) {
        rgba[i] = sample_at(form, x, y, i % colors) / most;
        if (sample_at(form, x, y, i % colors) != sample_at(form, 0, 0, i % colors))
            rgba[3] = 1;
    }

    int index = sample_at(form, x, y, 0);
    if (form.type == SPNG_COLOR_TYPE_INDEXED)
        memcpy(rgba, (double[]){index / 255.0, (255 - index) / 255.0, 7 / 255.0, index ? 1 : 0.2},
               sizeof rgba);
    if (has_alpha(form))
        rgba[3] = sample_at(form, x, y, colors) / most;

    // To the bit, since the hash of a scene with a texture depends on it.
    int channels = has_alpha(form) || !form.is_opaque ? 4 : 3;
    require((grid->channels[3] != NULL) == (channels == 4));
    for (int i = 0; i < channels; i++)
        assert_near(grid->channels[i][(HEIGHT - 1 - y) * WIDTH + x], (float)rgba[i], 0);
}

static void check_png(png_format form, int interlace, int filter) {
    texels grid;
    const char *path = scratch_path(&folder, "image.png");
    write_png(path, form, interlace, filter);
    require_ok(mote_read_texture(&memory, path, &grid, &error), error);
    assert_int_equal(grid.size[0], WIDTH);
    assert_int_equal(grid.size[1], HEIGHT);
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
        check_pixel(&grid, form, pixel % WIDTH, pixel / WIDTH);
}

TEST(every_form_of_png_is_read_from_the_bottom_up) {
    // The colour type, the depth and the samples in a pixel.
    static const int forms[][3] = {{0, 1, 1}, {0, 2, 1},  {0, 4, 1},  {0, 8, 1}, {0, 16, 1},
                                   {2, 8, 3}, {2, 16, 3}, {3, 1, 1},  {3, 2, 1}, {3, 4, 1},
                                   {3, 8, 1}, {4, 8, 2},  {4, 16, 2}, {6, 8, 4}, {6, 16, 4}};
    for (int i = 0; i < COUNT_OF(forms) * 20; i++) {
        const int *form = forms[i / 20];
        check_png((png_format){form[0], form[1], form[2], .is_opaque = i / 10 % 2}, i % 2,
                  SPNG_FILTER_CHOICE_NONE << i % 5);
    }
}

TEST(metadata_of_any_size_is_skipped) {
    check_png((png_format){2, 8, 3, .comment_size = 9 << 20}, 0, SPNG_FILTER_CHOICE_NONE);
}

TEST(a_pixel_outside_the_palette_is_refused) {
    texels grid;
    const char *path = scratch_path(&folder, "image.png");
    write_png(path, (png_format){3, 2, 1, .missing_colors = 1}, 0, SPNG_FILTER_CHOICE_NONE);
    assert_false(mote_read_texture(&memory, path, &grid, &error));
    assert_contains(error.message, "not in its palette");
}

TEST(a_png_that_is_cut_off_or_damaged_anywhere_is_refused) {
    texels grid;
    write_png(scratch_path(&folder, "whole.png"), (png_format){3, 2, .samples = 1}, 1,
              SPNG_FILTER_CHOICE_NONE);

    size_t size;
    char bytes[512];
    const char *whole = scratch_read(&folder, "whole.png", &size);
    require(size < sizeof bytes);
    for (size_t i = 0; i < size; i++) {
        memcpy(bytes, whole, size);
        require(!read_bytes("cut.png", bytes, i, &grid));
        bytes[i] ^= 0x10;
        require(!read_bytes("damaged.png", bytes, size, &grid));
        assert_contains(error.file, "damaged.png");
    }
}

TEST(fields_run_along_x_first) {
    static const char text[] = "2, 1, 2,\r\n-1,-2,-3, 4,5,6,\r\n0,0,0, 1,2,3, 0,0,0, 7,8,9e0";
    static const char binary[] =
        "VF_V\1\0\2\0\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x80\x3f\0\0\0\x40\0\0\x40\xc0";
    texels grid;

    require_ok(read_bytes("a.fga", text, sizeof text - 1, &grid), error);
    assert_memory_equal(grid.size, ((int[]){2, 1, 2}), sizeof grid.size);
    assert_memory_equal(grid.bounds, ((float[]){-1, -2, -3, 4, 5, 6}), sizeof grid.bounds);
    assert_memory_equal(grid.channels[1], ((float[]){0, 2, 0, 8}), 4 * sizeof(float));

    require_ok(read_bytes("a.vf", binary, sizeof binary - 1, &grid), error);
    assert_memory_equal(grid.size, ((int[]){1, 2, 1}), sizeof grid.size);
    assert_memory_equal(grid.channels[2], ((float[]){0, -3}), 2 * sizeof(float));
    require(!grid.has_bounds && !grid.channels[3]);

    for (size_t size = 0; size < sizeof binary - 1; size++)
        require(!read_bytes("cut.vf", binary, size, &grid));
}

TEST(a_bad_field_says_where_and_why) {
    static const struct {
        const char *text;
        const char *message;
        int line;
    } faults[] = {
        {"", "cut off", 1},
        {"1,1,1,0,0,0,1,1,1,\n1,2", "cut off", 2},
        {"1,1,1,0,0,0,1,1,1,\n1,2,3,\n4", "more numbers", 3},
        {"1,1,1,0,0,0,1,1,1,\n1,2x,3", "a finite number", 2},
        {"1,1,1,0,0,0,1,1,1,\n1,1e99,3", "a finite number", 2},
        {"1,0.5,1,0,0,0,1,1,1", "a whole number", 1},
        {"9999,9999,9999,0,0,0,1,1,1", "the limit", 1},
    };
    texels grid;
    for (int i = 0; i < COUNT_OF(faults); i++) {
        require(!read_bytes("bad.fga", faults[i].text, strlen(faults[i].text), &grid));
        assert_contains(error.message, faults[i].message);
        assert_int_equal(error.line, faults[i].line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(every_form_of_png_is_read_from_the_bottom_up),
        FILE_TEST(metadata_of_any_size_is_skipped),
        FILE_TEST(a_pixel_outside_the_palette_is_refused),
        FILE_TEST(a_png_that_is_cut_off_or_damaged_anywhere_is_refused),
        FILE_TEST(fields_run_along_x_first),
        FILE_TEST(a_bad_field_says_where_and_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
