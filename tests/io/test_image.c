// Saving pictures, checked by reading them with libspng, which shares no code with libpng.
#include "fixture.h"
#include "mote/image_io.h"

#include <spng.h>

static bool save(mote_image image, const char *name) {
    return mote_image_save(recorder.context, &image, scratch_path(&folder, name), &error);
}

static void expect_png(int width, int height, mote_pixel_format format, int color_type, int depth,
                       int pixel_size) {
    size_t size = (size_t)width * height * pixel_size;
    uint8_t *pixels = NEW_ARRAY(&memory, uint8_t, 2 * size);
    require(pixels);

    // The first half is noise that cannot be packed, and the rest is flat.
    for (uint32_t i = 0, state = 1; i < size / 2 + 1; i++) {
        state = state * 1664525 + 1013904223;
        pixels[i] = (uint8_t)(state >> 24);
    }
    require_ok(save((mote_image){width, height, format, pixels}, "%d 花火.PNG"), error);

    size_t file_size;
    const char *bytes = scratch_read(&folder, "%d 花火.PNG", &file_size);
    spng_ctx *png = spng_ctx_new(0);
    struct spng_ihdr header;
    require(png && spng_set_png_buffer(png, bytes, file_size) == 0);
    require(spng_get_ihdr(png, &header) == 0);
    require((int)header.width == width && (int)header.height == height);
    require(header.color_type == color_type && header.bit_depth == depth);
    require(spng_decode_image(png, pixels + size, size, SPNG_FMT_PNG, 0) == 0);
    require(spng_decode_chunks(png) == 0);
    assert_memory_equal(pixels, pixels + size, size);

    uint8_t intent;
    bool is_srgb = spng_get_srgb(png, &intent) == 0;
    assert_int_equal(is_srgb, color_type != SPNG_COLOR_TYPE_GRAYSCALE);
    spng_ctx_free(png);
}

TEST(libspng_reads_every_format_back) {
    expect_png(701, 803, MOTE_PIXEL_GRAY8, SPNG_COLOR_TYPE_GRAYSCALE, 8, 1);
    expect_png(333, 555, MOTE_PIXEL_GRAY16, SPNG_COLOR_TYPE_GRAYSCALE, 16, 2);
    expect_png(1, 1, MOTE_PIXEL_RGBA8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 8, 4);
    expect_png(640, 481, MOTE_PIXEL_RGB8, SPNG_COLOR_TYPE_TRUECOLOR, 8, 3);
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

static bool save_a_16_bit_pixel(void) {
    return save((mote_image){1, 1, MOTE_PIXEL_GRAY16, &(uint16_t){7}}, "a.png");
}

TEST(every_refused_allocation_is_an_error) {
    refuse_each_allocation(save_a_pixel);
    refuse_each_allocation(save_a_16_bit_pixel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(libspng_reads_every_format_back),
        FILE_TEST(gray_images_become_grids_of_numbers),
        FILE_TEST(wrong_requests_write_nothing),
        FILE_TEST(every_refused_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
