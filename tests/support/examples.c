// The scenes of examples/, with few points.
#include "support/examples.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Returns what follows the last count.
static char *append_cells(text_buffer *text, char *at, double most) {
    long cells[3] = {1, 1, 1};
    int count = 0;
    do
        cells[count] = strtol(at + (count > 0), &at, 10);
    while (++count < 3 && *at == ',');

    double scale = fmin(pow(most / (double)(cells[0] * cells[1] * cells[2]), 1.0 / count), 1);
    for (int k = 0; k < count; k++)
        append(text, "%s%ld", k > 0 ? ", " : GRID_CELLS, MAX((long)(scale * (double)cells[k]), 1));
    return at;
}

// Copies the start of the text, and returns the rest.
static char *append_resized(text_buffer *text, char *at, const number_range *ranges) {
    for (const number_range *range = ranges; range->key; range++) {
        char *end;
        size_t length = strlen(range->key);
        if (strncmp(at, range->key, length) != 0)
            continue;
        if (same_text(range->key, GRID_CELLS))
            return append_cells(text, at + length, range->most);
        if (same_text(range->key, GAS_CYCLES)) {
            append(text, GAS_CYCLES "cycles: %g, ", range->most);
            return at + length;
        }

        double value = strtod(at + length, &end);
        if (end > at + length && value >= range->from) {
            append(text, "%s%g", range->key, fmin(fmax(value, range->least), range->most));
            return end;
        }
    }

    // A whole word, so that step_rate is not taken for a rate.
    int length = MAX((int)strspn(at, "abcdefghijklmnopqrstuvwxyz_"), 1);
    append(text, "%.*s", length, at);
    return at + length;
}

text_buffer read_resized(const char *path, const number_range *ranges) {
    text_buffer text = {0};
    char line[4096];
    FILE *file = fopen(path, "r");
    require(file);

    while (fgets(line, sizeof line, file))
        for (char *at = line; *at;)
            at = append_resized(&text, at, ranges);
    fclose(file);
    require(text.bytes);
    return text;
}

void for_each_example(int stride, void (*visit)(const char *path, const char *text)) {
#if !defined(MOTE_SANITIZED)
    stride = 1;
#endif
    static const number_range sizes[] = {{"count: ", 1000, 0, 301},
                                         {"rate: ", 1000, 0, 301},
                                         {"spacing: ", 0, 0.1, INFINITY},
                                         {"columns: ", 0, 0, 31},
                                         {"rows: ", 0, 0, 21},
                                         {GRID_CELLS, 0, 0, 1200},
                                         {GAS_CYCLES, 0, 0, 1},
                                         {0}};
    glob_t found;
    require(glob(PROJECT_ROOT "/examples/*.yaml", 0, NULL, &found) == 0);

    for (size_t i = 0; i < (LOOKS_FOR_RACES ? 1 : found.gl_pathc); i += stride) {
        text_buffer text = read_resized(found.gl_pathv[i], sizes);
        visit(found.gl_pathv[i], text.bytes);
        free(text.bytes);
    }
    globfree(&found);
}
