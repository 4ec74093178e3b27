// Runs a scene from a game's loop: example_embed examples/fountain.yaml
#include "mote/scene.h"

#include <stdio.h>

static int report(const mote_error *error) {
    char text[MOTE_ERROR_TEXT_SIZE];
    fprintf(stderr, "%s\n", mote_error_format(error, text, sizeof text));
    return 1;
}

// A game would upload these columns and draw them.
static void draw(const mote_points *points) {
    float highest = 0;
    for (int i = 0; i < points->count; i++)
        highest = points->y[i] > highest ? points->y[i] : highest;
    printf("%6d sparks, up to %.2f m\n", points->count, (double)highest);
}

static bool play(mote_sim *sim, mote_error *error) {
    for (int frame = 0; frame < 40; frame++) {
        const float gravity[3] = {0, frame < 20 ? -9.81f : -1.62f, 0};
        if (!mote_sim_set(sim, "sparks.gravity.acceleration", gravity, 3, error) ||
            !mote_sim_advance(sim, 0.04, error))
            return false;
        draw(mote_sim_points(sim, "sparks"));
    }
    return true;
}

int main(int count, char **arguments) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;

    mote_error error;
    const char *path = count > 1 ? arguments[1] : "examples/fountain.yaml";
    mote_context *context = mote_context_create(NULL, &error);
    mote_effect *effect = context ? mote_effect_load(context, path, NULL, &error) : NULL;
    mote_sim *sim = effect ? mote_sim_create(effect, &desc, &error) : NULL;
    int status = sim && play(sim, &error) ? 0 : report(&error);

    mote_sim_destroy(sim);
    mote_effect_destroy(effect);
    mote_context_destroy(context);
    return status;
}
