// Snapshots for tests, and the scene that has some of each kind of state.
#pragma once

#include "mote/snapshot.h"
#include "support/scenes.h"

#define FIXTURES PROJECT_ROOT "/tests/snapshot/v1/"
#define RICH_SCENE FIXTURES "scene.yaml"

typedef struct saved {
    uint8_t *bytes; // from malloc, and no longer than `size`, so that a sanitizer sees a stray read
    size_t size;
} saved;

// Each fails the test if the call fails or allocates.
saved save(const running *run);
void restore(const running *run, saved from);

// Recomputes the checksum.
void update_checksum(saved changed);

// The first byte after `text`.
uint8_t *find_after(saved in, const char *text);

// By the public calls alone: the time, the counters, the events, and every column.
void assert_same_points(const running *a, const running *b);
