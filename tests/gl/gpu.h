// The one headless device that the tests of a program share.
#pragma once

#include "device/device.h"
#include "support/check.h"

extern host gpu_host;
extern mote_gl *gpu;

// Ends the program with 77, and says why, if there is no OpenGL 4.3.
void gpu_open(void);

// Returns `failures`, or 1 if memory is still held.
int gpu_close(int failures);

// A heap for one test, with the device entered.
typedef struct heap_fixture {
    mote_error error;
    arena memory;
    gpu_heap heap;
    gpu_scope scope;
} heap_fixture;

void heap_fixture_open(heap_fixture *fixture);
void heap_fixture_commit(heap_fixture *fixture);

// Fails the test if OpenGL has noted an error.
void heap_fixture_close(heap_fixture *fixture);
