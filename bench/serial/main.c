// Reports the serial share of a step in three examples, or else in `SCENE START_SECONDS STEPS`.
#include "support/race.h"
#include "support/serial.h"

#include <stdlib.h>

#define EXAMPLE(name) PROJECT_ROOT "/examples/" name ".yaml"

int main(int argc, char **argv) {
    race_demand(argc == 1 || argc == 4, "the arguments are a scene, a start in seconds, and steps");
    race_heading(SERIAL_HEADING);
    if (argc == 4)
        return !race_serial_scene(argv[1], argv[1], strtod(argv[2], NULL),
                                  (int)strtol(argv[3], NULL, 10));

    bool met = race_serial_scene("the swarm", EXAMPLE("swarm"), 0.1, 30);
    met &= race_serial_scene("the fountain", EXAMPLE("fountain"), 3, 300);
    met &= race_serial_scene("the fluid", EXAMPLE("dam_break"), 0.5, 15);
    return !met;
}
