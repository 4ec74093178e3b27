// Uses the core alone: builds an effect in C, and prints how far its point falls in a second.
#include <mote/draft.h>
#include <mote/sim.h>

#include <stdio.h>

int main(void) {
    mote_error error;
    mote_context *context = mote_context_create(NULL, &error);
    mote_draft *scene = mote_draft_create(context, &error);
    mote_draft *system = mote_draft_map(mote_draft_list(scene, "systems"), NULL);
    mote_draft_text(system, "name", "stone");
    mote_draft_text(system, "integrator", "verlet");
    mote_draft_number(mote_draft_operator(system, "emit", "point"), "count", 1);
    mote_draft_operator(system, "forces", "gravity");

    mote_effect *effect = mote_effect_create(scene, &error);
    mote_sim *sim = effect ? mote_sim_create(effect, NULL, &error) : NULL;
    bool ok = sim && mote_sim_seek(sim, 1, &error);
    if (ok)
        printf("%.1f\n", mote_sim_points(sim, NULL)->y[0]);
    else
        puts(error.message);

    mote_sim_destroy(sim);
    mote_effect_destroy(effect);
    mote_draft_destroy(scene);
    mote_context_destroy(context);
    return ok ? 0 : 1;
}
