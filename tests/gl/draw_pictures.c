// Compares pictures, for the tests of GL drawing.
#include "draw_pictures.h"

#include "support/scenes.h"

#include <stdlib.h>

#define SHOWN_TIME 0.73

likeness compare_pictures(const mote_image *expected, const mote_image *found) {
    require(expected && found && expected->format == found->format);
    require(expected->width == found->width && expected->height == found->height);

    const uint8_t *a = expected->pixels, *b = found->pixels;
    int channels = expected->format == MOTE_PIXEL_RGBA8 ? 4 : 3;
    int count = expected->width * expected->height * channels;
    likeness sums = {0};
    for (int i = 0; i < count; i++) {
        // A colour under no alpha means nothing.
        int alpha = i | 3;
        bool is_under_alpha = channels == 4 && i != alpha;
        int first = is_under_alpha ? a[i] * a[alpha] / 255 : a[i];
        int second = is_under_alpha ? b[i] * b[alpha] / 255 : b[i];
        sums.ink += abs(first - a[i % channels]);
        sums.error += abs(first - second);
        sums.stray += abs(first - second) > 24;
    }
    return (likeness){sums.ink / count, sums.error / sums.ink, sums.stray / count};
}

void studio_open(studio *room, const char *path, const char *text, bool is_on_gpu) {
    mote_error error;
    mote_scene_desc scene = mote_scene_defaults();
    scene.text = text;
    require_ok(room->effect = mote_effect_load(gpu_host.context, path, &scene, &error), error);

    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;
    room->sim = is_on_gpu ? mote_gl_sim_create(gpu, room->effect, &desc, &error)
                          : mote_sim_create(room->effect, &desc, &error);
    require_ok(room->sim && mote_sim_seek(room->sim, SHOWN_TIME, &error), error);

    mote_renderer_desc picture = mote_renderer_defaults();
    picture.width = PICTURE_WIDTH;
    picture.height = PICTURE_HEIGHT;
    picture.seconds = 1;
    require_ok(room->on_cpu = mote_renderer_create(room->sim, &picture, &error), error);
    require_ok(room->on_gl = mote_gl_renderer_create(gpu, room->sim, &picture, &error), error);
}

void studio_close(studio *room) {
    mote_gl_renderer_destroy(room->on_gl);
    mote_renderer_destroy(room->on_cpu);
    mote_sim_destroy(room->sim);
    mote_effect_destroy(room->effect);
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
        "render: {exposure: 1, background: %s}\n",
        is_sorted ? "alpha" : "add", background);
}
