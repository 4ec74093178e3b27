// A peer in another process. It answers each line on its input with a number on its output: "step"
// with the seconds that a step took, by its own clock, so that the pipes cost it nothing.
#pragma once

#include <stdio.h>
#include <sys/types.h>

typedef struct remote {
    pid_t process;
    FILE *questions;
    FILE *answers;
} remote;

// `arguments` starts with the program, and ends with NULL.
void remote_open(remote *peer, const char *const *arguments);
void remote_close(remote *peer);

double remote_ask(remote *peer, const char *question);
void remote_step(void *peer);
