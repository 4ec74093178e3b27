// Finds out whether 32-bit floats would lose the detail of positions that lie far from the origin.
#include "io/points/precision.h"

#include "base/number.h"
#include "io/text/decimal.h"

#include <math.h>

#define FAR_IN_SIZES 8         // a nearer cloud would gain under four bits from any origin
#define MAX_ERROR 0.001        // a millimetre, if the file is in metres
#define MAX_ERROR_IN_GAPS 0.05 // between points, were they spread evenly over a square

static double longest_side(const precision_meter *meter) {
    double side = 0;
    for (int k = 0; k < 3; k++)
        side = MAX(side, meter->high[k] - meter->low[k]);
    return side;
}

static bool is_far_along(const precision_meter *meter, int axis) {
    return MAX(meter->low[axis], -meter->high[axis]) > FAR_IN_SIZES * longest_side(meter);
}

bool mote_is_far_from_origin(const precision_meter *meter) {
    return is_far_along(meter, 0) || is_far_along(meter, 1) || is_far_along(meter, 2);
}

// Then the float holds all that the file says, as with each number that mote exports.
static bool prints_as_given(double value) {
    char text[DECIMAL_BUFFER_SIZE];
    double printed = 0;
    mote_scan_double(text, mote_put_float(text, (float)value), &printed);
    return printed == value;
}

void mote_meter_rounding(precision_meter *meter, const double position[3]) {
    for (int k = 0; k < 3; k++) {
        double error = fabs((float)position[k] - position[k]);
        if (error > meter->worst && is_far_along(meter, k) && !prints_as_given(position[k]))
            meter->worst = error;
    }
}

bool mote_check_precision(const precision_meter *meter, const double origin[3], const char *path,
                          mote_error *error) {
    double gap = longest_side(meter) / sqrt((double)MAX(meter->count, 1));
    if (meter->worst <= (gap > 0 ? MIN(MAX_ERROR, MAX_ERROR_IN_GAPS * gap) : MAX_ERROR))
        return true;

    double centre[3];
    for (int k = 0; k < 3; k++)
        centre[k] = origin[k] + (is_far_along(meter, k) ? (meter->low[k] + meter->high[k]) / 2 : 0);

    int decimals = gap > 0 ? (int)MIN(MAX(-floor(log10(longest_side(meter))), 0), 12) : 0;
    return FAIL(error, MOTE_ERROR_INPUT,
                "\"%s\" lies so far from the origin that 32-bit floats would move its points by up "
                "to %.2g; give an origin to subtract first, as in `file: {file: NAME, origin: "
                "[%.*f, %.*f, %.*f]}`",
                path, meter->worst, decimals, centre[0], decimals, centre[1], decimals, centre[2]);
}
