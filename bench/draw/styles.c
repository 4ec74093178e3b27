// Times a whole frame of each render style, through the public renderer.
#include "styles.h"

#include "support/race.h"

#include "base/common.h"
#include "mote/render.h"
#include "mote/scene.h"

#include <stdio.h>

// The box nearly fills the picture, and a metre is about 115 pixels.
#define SCENE                                                                            \
    "mote: 1\n"                                                                          \
    "camera: {position: [0, 0, 10], target: [0, 0, 0]}\n"                                \
    "render: {exposure: 1}\n"                                                            \
    "systems:\n"                                                                         \
    "  - name: points\n"                                                                 \
    "    emit: [box: {size: [8, 4.3, 4], count: %d, speed: 2, spread: 180, angle: 20,\n" \
    "                 color: {between: [\"#ff800080\", \"#0080ff80\"]}}]\n"              \
    "    draw: [%s]\n"

#define TRAILS                                                  \
    "]\n  - name: trails\n"                                     \
    "    emit: [point: {source: points, rate: 400, life: 1}]\n" \
    "    draw: [ribbons: {width: 0.01}"

#define OPAQUE(draw) draw "]\n    init: [kernel: {code: 'void main() { Cd.a = 1.0; }'}"

// A lumpy column, which fills a quarter of the grid.
#define GRID(keys, draw)                                                                 \
    "]\n  - name: air\n    grid: {" keys "}\n    attributes: {density: float}\n"         \
    "    init: [kernel: {code: 'void main() { density = max(1.1 - length(P.xz) + 0.5 * " \
    "TDSimplexNoise(P), 0.0); }'}]\n"                                                    \
    "    draw: [" draw

static const struct {
    const char *name;
    int count;
    const char *draw;
    double time;
} styles[] = {
    {"1M alpha sprites under a pixel wide, sorted", 1000000, "sprites: {size: 0.005, blend: alpha}",
     0},
    {"1M additive sprites under a pixel wide", 1000000, "sprites: {size: 0.005}", 0},
    {"100k streaks 12 pixels long", 100000, "streaks: {width: 0.005}", 0},
    {"100k textured sprites 8 pixels wide", 100000, "sprites: {size: 0.07, shape: star}", 0},
    {"5k flipbook sprites 100 pixels wide", 5000, "sprites: {size: 0.87, shape: flame}", 0.025},
    {"200k volume splats 12 pixels wide", 200000, "volume: {size: 0.1}", 0},
    {"1k ribbons of 100 segments", 1000, TRAILS, 0.25},
    {"100k cubes 4 pixels wide", 100000, OPAQUE("meshes: {size: 0.035, facing: random}"), 0},
    {"1M spheres 2 pixels wide, with shadows and occlusion", 1000000,
     OPAQUE("meshes: {size: 0.018, shape: sphere}"), 0},
    {"10k translucent cubes 12 pixels wide", 10000, "meshes: {size: 0.1, facing: random}", 0},
    {"An image of 1024 x 576 cells", 1, GRID("cells: [1024, 576], size: [11.2, 6.3]", "image"), 0},
    {"A volume of 64 x 96 x 64 cells", 1,
     GRID("cells: [64, 96, 64], size: [4, 6, 4]", "volume: {emission: density}"), 0},
};

typedef struct fixture {
    mote_effect *effect;
    mote_sim *sim;
    mote_renderer *renderer;
} fixture;

static fixture open_fixture(mote_context *context, int style, int width, int height) {
    char text[1024];
    snprintf(text, sizeof text, SCENE, styles[style].count, styles[style].draw);
    mote_scene_desc scene = mote_scene_defaults();
    scene.text = text;
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = width;
    desc.height = height;

    mote_error error;
    fixture opened = {mote_effect_load(context, "styles.yaml", &scene, &error), NULL, NULL};
    race_require(opened.effect, &error);
    opened.sim = mote_sim_create(opened.effect, NULL, &error);
    race_require(opened.sim && mote_sim_seek(opened.sim, styles[style].time, &error), &error);
    opened.renderer = mote_renderer_create(opened.sim, &desc, &error);
    race_require(opened.renderer, &error);
    return opened;
}

static void draw_style(void *state) {
    fixture *opened = state;
    mote_error error;
    race_require(mote_render(opened->renderer, opened->sim, &error), &error);
}

bool race_styles(int width, int height, int threads) {
    mote_error error;
    mote_context_desc desc = race_context_desc(threads);
    mote_context *context = mote_context_create(&desc, &error);
    race_require(context, &error);

    fixture fixtures[COUNT_OF(styles)];
    contender contenders[COUNT_OF(styles)];
    for (int i = 0; i < COUNT_OF(styles); i++) {
        fixtures[i] = open_fixture(context, i, width, height);
        contenders[i] = (contender){styles[i].name, draw_style, &fixtures[i], 0};
    }
    race("A frame of each look at 1280 x 720, two threads", contenders, COUNT_OF(styles), 2);
    bool met = race_at_most("sorted sprites against additive ones",
                            contenders[0].seconds / contenders[1].seconds, 4);

    for (int i = 0; i < COUNT_OF(styles); i++) {
        mote_renderer_destroy(fixtures[i].renderer);
        mote_sim_destroy(fixtures[i].sim);
        mote_effect_destroy(fixtures[i].effect);
    }
    mote_context_destroy(context);
    return met;
}
