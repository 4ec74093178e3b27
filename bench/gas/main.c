// Times a step of gas on one thread, and races it against itself with ten times the cells.
#include "support/engine.h"
#include "support/race.h"

int main(void) {
    engine small;
    engine native;
    engine large;
    engine_open(&small, (engine_options){.path = FOLDER "/small.yaml"});
    engine_open(&native, (engine_options){.path = FOLDER "/small.yaml", .is_native = true});
    engine_open(&large, (engine_options){.path = FOLDER "/large.yaml"});

    contender contenders[] = {{"mote", engine_step, &small, 0},
                              {"mote, native", engine_step, &native, 0},
                              {"mote, with ten times the cells", engine_step, &large, 0}};
    race("A step of gas, 96,000 cells", contenders, 3, 4);
    bool met = race_at_most("time for ten times the cells",
                            contenders[2].seconds / contenders[0].seconds, 12);

    engine_close(&small);
    engine_close(&native);
    engine_close(&large);
    return !met;
}
