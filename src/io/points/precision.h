// Finds out whether 32-bit floats would lose the detail of positions that lie far from the origin,
// as a survey's do. Pass all positions to widen_bounds, and then all to mote_meter_rounding.
#pragma once

#include "base/error.h"

typedef struct precision_meter {
    double low[3], high[3];
    uint64_t count;
    double worst; // the largest error that another origin would avoid
} precision_meter;

static inline void widen_bounds(precision_meter *meter, const double position[3]) {
    for (int k = 0; k < 3; k++) {
        meter->low[k] = meter->count ? MIN(meter->low[k], position[k]) : position[k];
        meter->high[k] = meter->count ? MAX(meter->high[k], position[k]) : position[k];
    }
    meter->count++;
}

// Whether another origin would gain several bits. If not, there is nothing to meter.
bool mote_is_far_from_origin(const precision_meter *meter);
void mote_meter_rounding(precision_meter *meter, const double position[3]);

// `origin` has been subtracted from the positions. The error proposes a better one.
bool mote_check_precision(const precision_meter *meter, const double origin[3], const char *path,
                          mote_error *error);
