// Runs one of the manual's blocks of C, with a sim of last.yaml: manual_code docs/PAGE.md:LINE
#include "fragments.h"

#include "mote/scene.h"

#include <stdio.h>
#include <string.h>

mote_error error;
mote_context *context;
mote_effect *effect;
mote_sim *sim;

int main(int argc, char **argv) {
    const fragment *wanted = fragments;
    while (argc == 2 && wanted->place && strcmp(wanted->place, argv[1]) != 0)
        wanted++;
    if (argc != 2 || !wanted->place)
        return 2;

    context = mote_context_create(NULL, &error);
    effect = context ? mote_effect_load(context, "last.yaml", NULL, &error) : NULL;
    sim = effect ? mote_sim_create(effect, NULL, &error) : NULL;
    if (sim && wanted->run() == 0 && error.status == MOTE_OK)
        return 0;

    puts(error.message);
    return 1;
}
