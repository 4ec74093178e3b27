// Sorts numbered items by keys of 32 bits.
#pragma once

#include "base/common.h"

// A key above the number of its item.
typedef uint64_t sort_entry;

static inline sort_entry sort_entry_of(uint32_t key, int item) {
    return (uint64_t)key << 32 | (uint32_t)item;
}

static inline uint32_t sort_key(sort_entry of) {
    return (uint32_t)(of >> 32);
}

static inline int sort_item(sort_entry of) {
    return (int)(uint32_t)of;
}

// Into rising order. Items with equal keys go by `ties[item]`, or keep their order if that is NULL.
// `spare` is as long as `entries`.
void mote_sort_entries(sort_entry *entries, sort_entry *spare, int count, const uint32_t *ties);
