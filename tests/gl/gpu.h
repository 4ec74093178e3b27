// The one headless device that the tests of a program share.
#pragma once

#include "device/device.h"
#include "support/check.h"

extern host gpu_host;
extern mote_gl *gpu;

// Ends the program with 77, and says why, if there is no OpenGL 4.3.
void gpu_open(void);

// Gives `failures` back, or 1 if memory is still held.
int gpu_close(int failures);

// A heap for one test, with the device entered.
typedef struct workbench {
    mote_error error;
    arena memory;
    gpu_heap heap;
    gpu_scope scope;
} workbench;

void workbench_open(workbench *bench);
void workbench_commit(workbench *bench);

// Fails the test if OpenGL has noted an error.
void workbench_close(workbench *bench);
