// Reads the PNG files that libpng writes, and fields.
#include "fixture.h"
#include "io/texture_read.h"

#include <png.h>
#include <stdio.h>

#define WIDTH 11
#define HEIGHT 9

static bool read_bytes(const char *name, const void *bytes, size_t size, texels *grid) {
    return mote_read_texture(&memory, scratch_write_bytes(&folder, name, bytes, size), grid,
                             &error);
}

typedef struct png_form {
    int type;
    int depth;
    int samples;
} png_form;

static int sample_at(png_form form, int x, int y, int sample) {
    return (x * x * 7919 + y * 104729 + sample * 1299709) % (1 << form.depth);
}

// A palette's entry i is (i, 255 - i, 7), and its first is half clear. Other images without alpha
// take the colour of their first pixel as clear.
static void write_png(const char *path, png_form form, int interlace, int filter) {
    png_color palette[256];
    for (int i = 0; i < 256; i++)
        palette[i] = (png_color){(png_byte)i, (png_byte)(255 - i), 7};
    png_color_16 clear = {.green = (png_uint_16)sample_at(form, 0, 0, 1),
                          .blue = (png_uint_16)sample_at(form, 0, 0, 2)};

    png_byte bytes[HEIGHT][WIDTH * 8];
    png_bytep rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        png_bytep at = rows[y] = bytes[y];
        for (int i = 0; i < WIDTH * form.samples; i++) {
            int sample = sample_at(form, i / form.samples, y, i % form.samples);
            if (form.depth == 16)
                *at++ = (png_byte)(sample >> 8);
            *at++ = (png_byte)sample;
        }
    }

    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    require(file && info);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, form.depth, form.type, interlace, 0, 0);
    if (form.type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 1 << form.depth);
    if (!(form.type & PNG_COLOR_MASK_ALPHA))
        png_set_tRNS(png, info, &(png_byte){51}, 1, &clear);
    png_set_filter(png, 0, filter);
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static void check_pixel(const texels *grid, png_form form, int x, int y) {
    int colors = form.samples < 3 ? 1 : 3;
    double most = (1 << form.depth) - 1;
    double rgba[4] = {0};
    for (int i = 0; i < 3; i++) {
        rgba[i] = sample_at(form, x, y, i % colors) / most;
        if (sample_at(form, x, y, i % colors) != sample_at(form, 0, 0, i % colors))
            rgba[3] = 1;
    }

    int index = sample_at(form, x, y, 0);
    if (form.type == PNG_COLOR_TYPE_PALETTE)
        memcpy(rgba, (double[]){index / 255.0, 1 - index / 255.0, 7 / 255.0, index ? 1 : 0.2},
               sizeof rgba);
    if (form.type & PNG_COLOR_MASK_ALPHA)
        rgba[3] = sample_at(form, x, y, colors) / most;

    for (int i = 0; i < 4; i++)
        assert_near(grid->channels[i][(HEIGHT - 1 - y) * WIDTH + x], rgba[i], 1e-7);
}

TEST(every_form_of_png_is_read_from_the_bottom_up) {
    static const png_form forms[] = {{0, 1, 1}, {0, 2, 1},  {0, 4, 1},  {0, 8, 1}, {0, 16, 1},
                                     {2, 8, 3}, {2, 16, 3}, {3, 1, 1},  {3, 2, 1}, {3, 4, 1},
                                     {3, 8, 1}, {4, 8, 2},  {4, 16, 2}, {6, 8, 4}, {6, 16, 4}};
    texels grid;
    const char *path = scratch_path(&folder, "image.png");
    for (int i = 0; i < COUNT_OF(forms) * 10; i++) {
        write_png(path, forms[i / 10], i % 2, PNG_FILTER_NONE << i % 5);
        require_ok(mote_read_texture(&memory, path, &grid, &error), error);
        assert_int_equal(grid.size[0], WIDTH);
        assert_int_equal(grid.size[1], HEIGHT);
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
            check_pixel(&grid, forms[i / 10], pixel % WIDTH, pixel / WIDTH);
    }
}

TEST(a_png_that_is_cut_off_or_damaged_anywhere_is_refused) {
    texels grid;
    write_png(scratch_path(&folder, "whole.png"), (png_form){3, 2, 1}, 1, PNG_FILTER_NONE);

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
        FILE_TEST(a_png_that_is_cut_off_or_damaged_anywhere_is_refused),
        FILE_TEST(fields_run_along_x_first),
        FILE_TEST(a_bad_field_says_where_and_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
