// Builds an alias table, so that a kernel can sample rows by weight in two fetches, however many
// there are.
//
// It is the alias method of Vose, "A linear algorithm for generating random numbers with a given
// distribution", 1991.
#include "effect/assets/shape_tables.h"

bool mote_new_texel_row(compiler *c, int count, int channels, texels *row) {
    *row = (texels){.size = {count, 1, 1}};
    for (int i = 0; i < channels; i++)
        if (!(row->channels[i] = NEW_ARRAY(c->memory, float, count)))
            return false;
    return true;
}

// Makes the mean weight 1, and returns the heaviest row.
static int normalise(double *weights, int count) {
    double total = 0;
    int heaviest = 0;
    for (int i = 0; i < count; i++) {
        total += weights[i];
        heaviest = weights[i] > weights[heaviest] ? i : heaviest;
    }
    for (int i = 0; i < count; i++)
        weights[i] *= count / total;
    return heaviest;
}

void mote_fill_alias_table(double *weights, int count, int *waiting, float *const entries[2]) {
    // Light rows wait from the front, and heavy ones from the back.
    int heaviest = normalise(weights, count);
    int light = 0;
    int heavy = count;
    for (int i = 0; i < count; i++)
        waiting[weights[i] < 1 ? light++ : --heavy] = i;

    // A heavy row tops up each light one, until it is light itself and so joins their queue.
    for (int i = 0; i < count; i++) {
        int row = waiting[i];
        int donor = heavy < count ? waiting[heavy] : heaviest;
        entries[0][row] = (float)weights[row];
        entries[1][row] = (float)donor;
        if (i >= heavy || heavy == count)
            continue;

        weights[donor] -= 1 - weights[row];
        heavy += weights[donor] < 1;
    }
}

bool mote_set_alias_table(compiler *c, const operator_plan *op, double *weights, int count) {
    texels entries;
    int *waiting = NEW_ARRAY(c->scratch, int, count);
    if (!waiting || !mote_new_texel_row(c, count, 2, &entries))
        return false;

    mote_fill_alias_table(weights, count, waiting, entries.channels);
    return mote_set_uniform_texels(c, op, "aliasTable", &entries);
}
