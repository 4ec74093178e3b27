// Times a frame of a liquid on a ground, at three moments of a splash, with the automatic camera.
#include "liquid.h"

#include "base/common.h"
#include "mote/render.h"
#include "mote/scene.h"

#define SCENE                                                                                   \
    "mote: 1\n"                                                                                 \
    "systems:\n"                                                                                \
    "  - name: water\n"                                                                         \
    "    emit: [lattice: {size: [0.6, 0.8, 0.6], position: [-0.6, 0.42, 0], spacing: 0.025}]\n" \
    "    forces:\n"                                                                             \
    "      - gravity\n"                                                                         \
    "      - fluid: {spacing: 0.025, sound_speed: 16, tank_min: [-1, 0, -0.35],\n"              \
    "                tank_max: [1, 9, 0.35]}\n"                                                 \
    "    draw: [liquid: {color: \"#2080a0\"}]\n"                                                \
    "render: {ground: true}\n"

#define MOMENTS 3

typedef struct moment {
    mote_renderer *renderer;
    mote_sim *sim;
} moment;

static void draw_moment(void *state) {
    const moment *shown = state;
    mote_error error;
    race_require(mote_render(shown->renderer, shown->sim, &error), &error);
}

bool race_liquid(int width, int height, int threads, contender points) {
    static const char *const names[MOMENTS] = {"a liquid, as it falls", "as it climbs the wall",
                                               "as it sloshes"};
    mote_error error;
    mote_context_desc host = race_context_desc(threads);
    mote_context *context = mote_context_create(&host, &error);
    race_require(context, &error);

    mote_scene_desc scene = mote_scene_defaults();
    scene.text = SCENE;
    mote_effect *effect = mote_effect_load(context, "splash.yaml", &scene, &error);
    race_require(effect, &error);

    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = width;
    desc.height = height;
    desc.seconds = 2;

    moment moments[MOMENTS];
    contender contenders[1 + MOMENTS] = {points};
    for (int i = 0; i < MOMENTS; i++) {
        mote_sim *sim = mote_sim_create(effect, NULL, &error);
        race_require(sim, &error);
        moments[i] =
            (moment){i > 0 ? moments[0].renderer : mote_renderer_create(sim, &desc, &error), sim};
        race_require(moments[i].renderer && mote_sim_seek(sim, 0.2 + 0.7 * i, &error), &error);
        contenders[1 + i] = (contender){names[i], draw_moment, &moments[i], 0};
    }
    race("A frame of a liquid at 1280 x 720, two threads", contenders, COUNT_OF(contenders), 4);

    double slowest = 0;
    mote_renderer_destroy(moments[0].renderer);
    for (int i = 0; i < MOMENTS; i++) {
        slowest = MAX(slowest, contenders[1 + i].seconds);
        mote_sim_destroy(moments[i].sim);
    }
    mote_effect_destroy(effect);
    mote_context_destroy(context);
    return race_at_most("the liquid against 1M points", slowest / contenders[0].seconds, 10);
}
