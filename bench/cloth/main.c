// Races examples/flag.yaml, with its wind, bending and self-collision, against a plain loop that
// only solves the same edges as often. Also measures how far the flag stretches.
#include "plain_xpbd.h"
#include "support/engine.h"
#include "support/race.h"

#include "mote/math/vec3.h"

#include <math.h>

#define COLUMNS 91
#define ROWS 61
#define SPACING (1.0f / 60)
#define SMALL_STEPS 50

#define FLAG FOLDER "/../../examples/flag.yaml"

// The flag's time varies with its folds, so a repetition is a spell of steps.
#define SPELL 20

typedef struct strains {
    double squares;
    double count;
    double worst;
} strains;

static void add_strains(const mote_points *points, strains *sum) {
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        const int others[] = {i % COLUMNS > 0 ? i - 1 : -1, i - COLUMNS};
        for (int k = 0; k < 2; k++) {
            int j = others[k];
            if (j < 0)
                continue;

            mote_vec3 edge =
                mote_vec3_make(points->x[i] - points->x[j], points->y[i] - points->y[j],
                               points->z[i] - points->z[j]);
            double strain = mote_vec3_length(edge) / SPACING - 1;
            sum->squares += strain * strain;
            sum->count++;
            sum->worst = fmax(sum->worst, strain);
        }
    }
}

// From the first second to the sixth.
static strains measure_strains(engine *flag) {
    strains sum = {0};
    for (int step = 0; step < 360; step++) {
        engine_step(flag);
        if (step >= 60)
            add_strains(mote_sim_points(flag->sim, "flag"), &sum);
    }
    return sum;
}

static void step_spell(void *flag) {
    double start = race_clock();
    for (int step = 0; step < SPELL; step++)
        engine_step(flag);
    race_own_time((race_clock() - start) / SPELL);
}

int main(void) {
    engine flags[2];
    strains sum = {0};
    for (int i = 0; i < 2; i++) {
        engine_open(&flags[i], (engine_options){.path = FLAG, .threads = 2 - i});
        sum = measure_strains(&flags[i]);
    }
    plain_cloth *plain = plain_cloth_create(COLUMNS, ROWS, SPACING, SMALL_STEPS);

    contender contenders[] = {{"mote, two threads", step_spell, &flags[0], 0},
                              {"mote, one thread", step_spell, &flags[1], 0},
                              {"plain C, edges alone, one thread", plain_cloth_step, plain, 0}};
    race("A step of the flag, 5,551 points", contenders, 3, 4);
    bool met = race_at_most("time on two threads, over the plain loop's",
                            contenders[0].seconds / contenders[2].seconds, 0.6);
    met &= race_at_most("edges' strain in %, root mean square", 100 * sqrt(sum.squares / sum.count),
                        1);
    race_figure("the worst edge's strain", 100 * sum.worst, "%");

    plain_cloth_destroy(plain);
    engine_close(&flags[0]);
    engine_close(&flags[1]);
    return !met;
}
