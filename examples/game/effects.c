// The effects are scenes. A larger game would keep them in files, or bake them.
#include "effects.h"

#include <mote/scene.h>

#define SCENE "mote: 1\nrender: {exposure: 1}\ncamera: {position: [0, 0, 10]}\n"
#define FIRE "color_over_life: {gradient: ['#fff0c0', '#ff9030', '#c0200800']}"

static const char *const scenes[EFFECT_COUNT] = {
    [SHOT] = SCENE "parameters: {reach: 1}\n"
                   "systems:\n"
                   "- name: tracer\n"
                   "  emit: [point: {count: 1, life: 0.12, velocity: ['reach / 0.12', 0, 0]}]\n"
                   "  draw: [streaks: {width: 0.22, seconds: 0.03, color: [0.25, 0.8, 2]}]\n"
                   "- name: flash\n"
                   "  emit: [point: {count: 1, life: 0.07, position: [0.5, 0, 0]}]\n"
                   "  draw: [sprites: {size: 1.5, shape: glow, color: [0.2, 0.5, 1]}]\n",

    [DEATH] = SCENE "systems:\n"
                    "- name: sparks\n"
                    "  emit: [point: {count: 10, direction: [1, 0, 0], spread: 100,\n"
                    "                 speed: {between: [2, 18]}, life: {between: [0.2, 0.7]}}]\n"
                    "  forces: [drag: {rate: 5}]\n"
                    "  update: [" FIRE "]\n"
                    "  draw: [streaks: {width: 0.11, seconds: 0.05, color: [1, 0.7, 0.5]}]\n",

    [BLAST] = SCENE "systems:\n"
                    "- name: fire\n"
                    "  emit: [point: {count: 300, spread: 180, speed: {between: [8, 40]},\n"
                    "                 life: {between: [0.3, 1]}}]\n"
                    "  forces: [drag: {rate: 5}, curl: {strength: 25}]\n"
                    "  update: [" FIRE "]\n"
                    "  draw: [sprites: {size: 2.2, color: [0.006, 0.0016, 0.0005]},\n"
                    "         streaks: {width: 0.1, seconds: 0.06, color: [0.8, 0.5, 0.3]}]\n"
                    "- name: wave\n"
                    "  emit: [point: {count: 1, life: 0.4}]\n"
                    "  update: [size_over_life: {curve: [0.1, 0.75, 1]},\n"
                    "           opacity_over_life: {curve: [1, 0]}]\n"
                    "  draw: [sprites: {size: 16, shape: ring, color: [0.12, 0.03, 0.008]}]\n",

    [FLAME] = SCENE "systems:\n"
                    "- name: motes\n"
                    "  emit: [sphere: {radius: 1.3, normal_speed: 1, rate: 90, life: 2}]\n"
                    "  forces: [curl: {strength: 2}, drag: {rate: 0.5}]\n"
                    "  update: [color_over_life: {gradient: ['#e0ffff', '#40c0ff', '#2040ff00']}]\n"
                    "  draw: [streaks: {width: 0.1, seconds: 0.2, color: [0.3, 0.6, 1]}]\n",
};

bool effects_open(effects *fx, mote_context *context, mote_error *error) {
    *fx = (effects){.world = mote_world_create(context, NULL, error)};
    bool ok = fx->world;
    for (int i = 0; ok && i < EFFECT_COUNT; i++) {
        mote_scene_desc desc = mote_scene_defaults();
        desc.text = scenes[i];
        ok = (fx->loaded[i] = mote_effect_load(context, "effects.c", &desc, error));
    }
    return ok;
}

void effects_close(effects *fx) {
    mote_world_destroy(fx->world);
    for (int i = 0; i < EFFECT_COUNT; i++)
        mote_effect_destroy(fx->loaded[i]);
}

bool effects_play(effects *fx, effect_name name, mote_vec2 from, mote_vec2 to, mote_error *error) {
    mote_vec2 way = mote_vec2_sub(to, from);
    mote_play_desc play = mote_play_defaults();
    play.position = mote_vec3_make(from.x, from.y, 0);
    play.rotation = mote_quat_from_axis_angle(mote_vec3_make(0, 0, 1), mote_vec2_angle(way));

    mote_sim *sim =
        mote_world_sim(fx->world, mote_world_play(fx->world, fx->loaded[name], &play, error));
    return sim &&
           (name != SHOT || mote_sim_set(sim, "reach", &(float){mote_vec2_length(way)}, 1, error));
}
