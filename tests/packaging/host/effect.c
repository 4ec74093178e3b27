// Prints what `mote run SCENE --steps 10 --hash` does. It is both C and C++.
#include <mote/scene.h>

#include <stdio.h>

int main(int count, char **arguments) {
    mote_error error;
    mote_context *context = mote_context_create(NULL, &error);
    mote_effect *effect =
        context ? mote_effect_load(context, arguments[count - 1], NULL, &error) : NULL;
    mote_sim *sim = effect ? mote_sim_create(effect, NULL, &error) : NULL;

    bool ok = sim != NULL;
    for (int step = 0; ok && step < 10; step++)
        ok = mote_sim_step(sim, &error);
    if (ok)
        printf("%016llx\n", (unsigned long long)mote_sim_hash(sim));
    else
        puts(error.message);

    mote_sim_destroy(sim);
    mote_effect_destroy(effect);
    mote_context_destroy(context);
    return ok ? 0 : 1;
}
