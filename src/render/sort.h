// Sorts numbered items by keys of 32 bits.
#pragma once

#include "base/common.h"

// The key in the high 32 bits, and the item's index in the low.
typedef uint64_t sort_entry;

static inline sort_entry sort_entry_of(uint32_t key, int item) {
    return (uint64_t)key << 32 | (uint32_t)item;
}

static inline uint32_t sort_key(sort_entry packed) {
    return (uint32_t)(packed >> 32);
}

static inline int sort_item(sort_entry packed) {
    return (int)(uint32_t)packed;
}

// Sorts into ascending order. Items with equal keys go by `ties[item]`, or keep their order if
// `ties` is NULL. `spare` is as long as `entries`.
void mote_sort_entries(sort_entry *entries, sort_entry *spare, int count, const uint32_t *ties);
