// Times a whole frame of each look, through the public renderer.
#include "looks.h"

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

static const struct {
    const char *name;
    int count;
    const char *draw;
    double time;
} looks[] = {
    {"1M alpha sprites under a pixel wide, sorted", 1000000, "sprites: {size: 0.005, blend: alpha}",
     0},
    {"100k streaks 12 pixels long", 100000, "streaks: {width: 0.005}", 0},
    {"100k textured sprites 8 pixels wide", 100000, "sprites: {size: 0.07, shape: star}", 0},
    {"5k flipbook sprites 100 pixels wide", 5000, "sprites: {size: 0.87, shape: flame}", 0.025},
    {"200k volume splats 12 pixels wide", 200000, "volume: {size: 0.1}", 0},
    {"1k ribbons of 100 segments", 1000, TRAILS, 0.25},
    {"100k cubes 4 pixels wide", 100000, "meshes: {size: 0.035, facing: random}", 0},
};

typedef struct studio {
    mote_effect *effect;
    mote_sim *sim;
    mote_renderer *renderer;
} studio;

static studio open_studio(mote_context *context, int look, int width, int height) {
    char text[1024];
    snprintf(text, sizeof text, SCENE, looks[look].count, looks[look].draw);
    mote_scene_desc scene = mote_scene_defaults();
    scene.text = text;
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = width;
    desc.height = height;

    mote_error error;
    studio room = {mote_effect_load(context, "looks.yaml", &scene, &error), NULL, NULL};
    race_require(room.effect, &error);
    room.sim = mote_sim_create(room.effect, NULL, &error);
    race_require(room.sim && mote_sim_seek(room.sim, looks[look].time, &error), &error);
    room.renderer = mote_renderer_create(room.sim, &desc, &error);
    race_require(room.renderer, &error);
    return room;
}

static void draw_look(void *state) {
    studio *room = state;
    mote_error error;
    race_require(mote_render(room->renderer, room->sim, &error), &error);
}

void race_looks(int width, int height, int threads) {
    mote_error error;
    mote_context_desc desc = mote_context_defaults();
    desc.threads = threads;
    mote_context *context = mote_context_create(&desc, &error);
    race_require(context, &error);

    studio rooms[COUNT_OF(looks)];
    contender contenders[COUNT_OF(looks)];
    for (int i = 0; i < COUNT_OF(looks); i++) {
        rooms[i] = open_studio(context, i, width, height);
        contenders[i] = (contender){looks[i].name, draw_look, &rooms[i], 0};
    }
    race("A frame of each look at 1280 x 720, two threads", contenders, COUNT_OF(looks), 2);

    for (int i = 0; i < COUNT_OF(looks); i++) {
        mote_renderer_destroy(rooms[i].renderer);
        mote_sim_destroy(rooms[i].sim);
        mote_effect_destroy(rooms[i].effect);
    }
    mote_context_destroy(context);
}
