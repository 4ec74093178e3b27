// Hit sparks: an effect that is built in C, and whose points the game spawns.
#include "game.h"

#include <mote/draft.h>

static void between(mote_draft *parameters, const char *key, float low, float high) {
    mote_draft_numbers(mote_draft_map(parameters, key), "between", (const float[]){low, high}, 2);
}

static mote_effect *build_effect(mote_draft *scene, mote_error *error) {
    mote_draft *system = mote_draft_map(mote_draft_list(scene, "systems"), NULL);
    mote_draft_text(system, "name", "sparks");
    mote_draft_number(system, "capacity", 30000);

    mote_draft *point = mote_draft_operator(system, "emit", "point");
    mote_draft_number(point, "count", 0);
    mote_draft_number(point, "spread", 75);
    between(point, "speed", 1, 22);
    between(point, "life", 0.2f, 1.1f);

    mote_draft_number(mote_draft_operator(system, "forces", "drag"), "rate", 4);
    mote_draft_number(mote_draft_operator(system, "forces", "curl"), "strength", 25);

    mote_draft *gradient =
        mote_draft_list(mote_draft_operator(system, "update", "color_over_life"), "gradient");
    mote_draft_text(gradient, NULL, "#fff4d0");
    mote_draft_text(gradient, NULL, "#ffb050");
    mote_draft_text(gradient, NULL, "#ff502000");
    return mote_effect_create(scene, error);
}

bool sparks_open(sparks *s, mote_context *context, mote_error *error) {
    mote_draft *scene = mote_draft_create(context, error);
    s->effect = scene ? build_effect(scene, error) : NULL;
    mote_draft_destroy(scene);

    s->sim = s->effect ? mote_sim_create(s->effect, NULL, error) : NULL;
    s->direction =
        s->sim ? mote_effect_find_parameter(s->effect, "sparks.point.direction", error) : -1;
    return s->direction >= 0;
}

bool sparks_spawn(sparks *s, mote_vec2 position, mote_vec2 direction, int count,
                  mote_error *error) {
    const float vector[3] = {direction.x, direction.y, 0};
    const mote_spawn_column columns[] = {{"P.x", &position.x, 0}, {"P.y", &position.y, 0}};
    return mote_sim_set_by_handle(s->sim, s->direction, vector, 3, error) &&
           mote_sim_spawn(s->sim, NULL, count, columns, 2, error);
}

void sparks_close(sparks *s) {
    mote_sim_destroy(s->sim);
    mote_effect_destroy(s->effect);
}
