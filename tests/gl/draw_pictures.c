// Compares pictures, for the tests of GPU drawing.
#include "draw_pictures.h"

#include "support/scenes.h"

#include <stdlib.h>

#define SHOWN_TIME 0.73

image_difference compare_pictures(const mote_image *expected, const mote_image *found) {
    require(expected && found && expected->format == found->format);
    require(expected->width == found->width && expected->height == found->height);

    const uint8_t *a = expected->pixels, *b = found->pixels;
    int channels = expected->format == MOTE_PIXEL_RGBA8 ? 4 : 3;
    int count = expected->width * expected->height * channels;
    image_difference sums = {0};
    for (int i = 0; i < count; i++) {
        // A colour under no alpha means nothing.
        int alpha = i | 3;
        bool is_under_alpha = channels == 4 && i != alpha;
        int first = is_under_alpha ? a[i] * a[alpha] / 255 : a[i];
        int second = is_under_alpha ? b[i] * b[alpha] / 255 : b[i];
        sums.contrast += abs(first - a[i % channels]);
        sums.error += abs(first - second);
        sums.outliers += abs(first - second) > 24;
    }
    return (image_difference){sums.contrast / count, sums.error / sums.contrast,
                              sums.outliers / count};
}

static mote_renderer_desc picture_desc(void) {
    mote_renderer_desc picture = mote_renderer_defaults();
    picture.width = PICTURE_WIDTH;
    picture.height = PICTURE_HEIGHT;
    picture.seconds = 1;
    return picture;
}

void draw_fixture_open_on_cpu(draw_fixture *fixture, const char *path, const char *text,
                              bool is_on_gpu) {
    mote_error error;
    mote_scene_desc scene = mote_scene_defaults();
    scene.text = text;
    require_ok(fixture->effect = mote_effect_load(gpu_host.context, path, &scene, &error), error);

    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;
    fixture->sim = is_on_gpu ? mote_gl_sim_create(gpu, fixture->effect, &desc, &error)
                             : mote_sim_create(fixture->effect, &desc, &error);
    require_ok(fixture->sim && mote_sim_seek(fixture->sim, SHOWN_TIME, &error), error);

    mote_renderer_desc picture = picture_desc();
    require_ok(fixture->on_cpu = mote_renderer_create(fixture->sim, &picture, &error), error);
    fixture->on_gl = NULL;
}

void draw_fixture_open(draw_fixture *fixture, const char *path, const char *text, bool is_on_gpu) {
    mote_error error;
    mote_renderer_desc picture = picture_desc();
    draw_fixture_open_on_cpu(fixture, path, text, is_on_gpu);
    require_ok(fixture->on_gl = mote_gl_renderer_create(gpu, fixture->sim, &picture, &error),
               error);
}

void draw_fixture_close(draw_fixture *fixture) {
    mote_gl_renderer_destroy(fixture->on_gl);
    mote_renderer_destroy(fixture->on_cpu);
    mote_sim_destroy(fixture->sim);
    mote_effect_destroy(fixture->effect);
}

const char *mixed_scene(bool is_sorted, const char *background) {
    return scene_text(
        "mote: 1\nsystems:\n"
        "  - name: s\n    emit: [sphere: {radius: 1.5, count: 150, speed: 1, spread: 180}]\n"
        "    draw: [meshes: {size: 0.3}, sprites: {size: 0.6, color: '#402010'},\n"
        "           streaks: {width: 0.2, shape: star, blend: %s}]\n"
        "  - name: rope\n    emit: [rope: {count: 9, from: [-3, -2, 1], to: [3, 2, 1]}]\n"
        "    draw: [lines: {width: 0.2}]\n"
        "camera: {position: [0, 1, 8], target: [0, 0, 0]}\n"
        "render: {exposure: 1, background: %s, occlusion: 0, light: {shadows: false}}\n",
        is_sorted ? "alpha" : "add", background);
}
