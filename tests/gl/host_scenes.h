// Scenes that the tests of hosts share, so that their shaders are compiled once.
#pragma once

#include "support/scenes.h"

#define TWO_SYSTEMS                                                                      \
    ONE_SYSTEM "    emit: [box: {rate: 6000, speed: 1, life: {between: [0.02, 0.1]}}]\n" \
               "    forces: [gravity]\n"                                                 \
               "  - name: heavy\n"                                                       \
               "    emit: [box: {source: s, event: death, count: 1, life: 0.05}]\n"      \
               "    forces: [nbody: {method: direct, constant: 0.001}]\n"

#define REFUSED(call, part)                          \
    do {                                             \
        mote_error error = {0};                      \
        require(!(call) && error.status != MOTE_OK); \
        assert_contains(error.message, part);        \
    } while (0)
