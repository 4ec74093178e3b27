// Saving pictures, checked by reading them with libpng.
#include "fixture.h"
#include "mote/image_io.h"

#include <png.h>

static bool save(mote_image image, const char *name) {
    return mote_image_save(recorder.context, &image, scratch_path(&folder, name), &error);
}

static void expect_png(int width, int height, mote_pixel_format format, png_uint_32 png_format) {
    size_t size = (size_t)width * height * PNG_IMAGE_PIXEL_SIZE(png_format);
    uint8_t *pixels = NEW_ARRAY(&memory, uint8_t, 2 * size);
    require(pixels);

    // The first half is noise that cannot be packed, and the rest is flat.
    for (uint32_t i = 0, state = 1; i < size / 2 + 1; i++) {
        state = state * 1664525 + 1013904223;
        pixels[i] = (uint8_t)(state >> 24);
    }
    require_ok(save((mote_image){width, height, format, pixels}, "%d 花火.PNG"), error);

    png_image png = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&png, scratch_path(&folder, "%d 花火.PNG")));
    require((int)png.width == width && (int)png.height == height && png.format == png_format);
    require(png_image_finish_read(&png, NULL, pixels + size, 0, NULL));
    assert_int_equal(png.warning_or_error, 0);
    assert_memory_equal(pixels, pixels + size, size);
}

TEST(libpng_reads_every_format_back) {
    expect_png(701, 803, MOTE_PIXEL_GRAY8, PNG_FORMAT_GRAY);
    expect_png(333, 555, MOTE_PIXEL_GRAY16, PNG_FORMAT_LINEAR_Y);
    expect_png(1, 1, MOTE_PIXEL_RGBA8, PNG_FORMAT_RGBA);
    expect_png(640, 481, MOTE_PIXEL_RGB8, PNG_FORMAT_RGB);
    assert_memory_equal(scratch_read(&folder, "%d 花火.PNG", NULL) + 37, "sRGB", 4);
}

TEST(gray_images_become_grids_of_numbers) {
    const float heights[] = {0.5f, -1, 1e-9f, 3};
    require_ok(save((mote_image){2, 2, MOTE_PIXEL_GRAY_FLOAT, heights}, "a.csv"), error);
    assert_string_equal(scratch_read(&folder, "a.csv", NULL), "0.5,-1\n1e-09,3\n");

    const uint16_t levels[] = {65535, 7};
    require_ok(save((mote_image){2, 1, MOTE_PIXEL_GRAY16, levels}, "a.csv"), error);
    assert_string_equal(scratch_read(&folder, "a.csv", NULL), "65535,7\n");
}

TEST(wrong_requests_write_nothing) {
    const float pixel = 0;
    assert_false(save((mote_image){1, 1, MOTE_PIXEL_GRAY_FLOAT, &pixel}, "a.png"));
    assert_false(save((mote_image){1, 1, MOTE_PIXEL_RGB8, &pixel}, "a.csv"));
    assert_false(save((mote_image){1, 1, MOTE_PIXEL_RGB8, &pixel}, "a.jpg"));
    assert_false(save((mote_image){1, 1, MOTE_PIXEL_RGB8, NULL}, "a.png"));
    assert_false(save((mote_image){0, 1, MOTE_PIXEL_RGB8, &pixel}, "a.png"));
    assert_false(save((mote_image){40000, 1, MOTE_PIXEL_RGB8, &pixel}, "a.png"));
    assert_int_equal(error.status, MOTE_ERROR_LIMIT);
    assert_false(mote_image_save(NULL, NULL, NULL, NULL));
    assert_int_equal(scratch_count(&folder), 0);
}

static bool save_a_pixel(void) {
    return save((mote_image){1, 1, MOTE_PIXEL_RGB8, "rgb"}, "a.png");
}

TEST(every_refused_allocation_is_an_error) {
    refuse_each_allocation(save_a_pixel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(libpng_reads_every_format_back),
        FILE_TEST(gray_images_become_grids_of_numbers),
        FILE_TEST(wrong_requests_write_nothing),
        FILE_TEST(every_refused_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
