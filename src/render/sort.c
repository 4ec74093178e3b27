// Sorts numbered items by keys of 32 bits: by radix, or by insertion if they are few.
#include "render/sort.h"

#define DIGIT_BITS 8
#define DIGITS 4
#define BUCKETS (1 << DIGIT_BITS)
#define FEW 32

static void sort_few(sort_entry *entries, int count) {
    for (int i = 1; i < count; i++) {
        sort_entry moving = entries[i];
        int at = i;
        for (; at > 0 && sort_key(entries[at - 1]) > sort_key(moving); at--)
            entries[at] = entries[at - 1];
        entries[at] = moving;
    }
}

static int digit_of(sort_entry packed, int digit) {
    return (int)(sort_key(packed) >> digit * DIGIT_BITS & (BUCKETS - 1));
}

static void sort_many(sort_entry *entries, sort_entry *spare, int count) {
    int starts[DIGITS][BUCKETS] = {{0}};
    for (int i = 0; i < count; i++) {
        UNROLL
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit][digit_of(entries[i], digit)]++;
    }

    sort_entry *from = entries;
    for (int digit = 0; digit < DIGITS; digit++) {
        int *next = starts[digit];
        if (next[digit_of(from[0], digit)] == count)
            continue;

        for (int bucket = 0, start = 0; bucket < BUCKETS; bucket++) {
            int size = next[bucket];
            next[bucket] = start;
            start += size;
        }

        sort_entry *to = from == entries ? spare : entries;
        for (int i = 0; i < count; i++)
            to[next[digit_of(from[i], digit)]++] = from[i];
        from = to;
    }

    if (from != entries)
        memcpy(entries, from, (size_t)count * sizeof *entries);
}

static void break_tie(sort_entry *run, sort_entry *spare, int count, const uint32_t *ties) {
    uint32_t key = sort_key(run[0]);
    for (int i = 0; i < count; i++)
        run[i] = sort_entry_of(ties[sort_item(run[i])], sort_item(run[i]));

    mote_sort_entries(run, spare, count, NULL);
    for (int i = 0; i < count; i++)
        run[i] = sort_entry_of(key, sort_item(run[i]));
}

void mote_sort_entries(sort_entry *entries, sort_entry *spare, int count, const uint32_t *ties) {
    if (count <= FEW)
        sort_few(entries, count);
    else
        sort_many(entries, spare, count);

    for (int first = 0, end = 0; ties && first < count; first = end) {
        while (end < count && sort_key(entries[end]) == sort_key(entries[first]))
            end++;
        if (end - first > 1)
            break_tie(entries + first, spare, end - first, ties);
    }
}
