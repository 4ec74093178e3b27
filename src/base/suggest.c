// Finds the valid name nearest to a mistyped one.
#include "base/suggest.h"

#include <stdio.h>

#define LONGEST_NAME 48
#define MAX_CHOICES 20

static int fold_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// Insertions, deletions, replacements and swaps of neighbours cost 2; a change of case costs 1.
static int edit_distance(const char *a, const char *b) {
    int rows = (int)MIN(strlen(a), LONGEST_NAME);
    int columns = (int)MIN(strlen(b), LONGEST_NAME);
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1];

    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = 2 * (i + j);
                continue;
            }

            int change = (a[i - 1] != b[j - 1]) + (fold_case(a[i - 1]) != fold_case(b[j - 1]));
            int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 2;
            best = MIN(best, cost[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 2);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

static bool abbreviates(const char *part, const char *whole) {
    size_t length = strlen(part);
    return length >= 3 && strncmp(part, whole, length) == 0;
}

void mote_suggest(suggestion *search, const char *valid) {
    size_t used = strlen(search->choices);
    size_t remaining = sizeof search->choices - used;
    if ((size_t)snprintf(search->choices + used, remaining, "%s%s", used ? ", " : "", valid) >=
        remaining)
        search->offers = MAX_CHOICES;
    search->offers++;

    // About a third of the letters may be wrong.
    int length = (int)MIN(strlen(search->wrong), LONGEST_NAME);
    int tolerance = length < 3 ? length : 2 * ((length + 2) / 3);
    int distance = edit_distance(search->wrong, valid);
    if (abbreviates(search->wrong, valid) || abbreviates(valid, search->wrong))
        distance = MIN(distance, tolerance);

    if (distance <= tolerance && (!search->nearest || distance < search->distance)) {
        search->nearest = valid;
        search->distance = distance;
    }
}

const char *mote_suggestion_hint(suggestion *search) {
    if (search->nearest)
        snprintf(search->hint, sizeof search->hint, "; did you mean \"%s\"?", search->nearest);
    else if (search->offers > 0 && search->offers <= MAX_CHOICES)
        snprintf(search->hint, sizeof search->hint, "; the choices are %s", search->choices);
    return search->hint;
}
