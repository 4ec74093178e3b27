// Brings a copy of a style up to date with a sim: its time, and what the host has set.
#pragma once

#include "effect/style.h"
#include "mote/sim.h"

// Sets the fields of `style` to their values at `time`, or `before` seconds earlier in the same
// shot: a move that starts at a cut is extended back past the cut.
void mote_apply_style_values(const style_values *values, const mote_sim *sim, double time,
                             float before, void *style);
