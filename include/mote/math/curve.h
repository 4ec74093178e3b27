// Bezier curves and Catmull-Rom splines, and travel along them at a steady speed.
#ifndef MOTE_MATH_CURVE_H
#define MOTE_MATH_CURVE_H

#include "mote/math/vec3.h"

typedef enum mote_curve_kind {
    // Bezier pieces joined end to end. n pieces need 2 n + 1 points if quadratic, 3 n + 1 if cubic.
    MOTE_CURVE_QUADRATIC_BEZIER,
    MOTE_CURVE_CUBIC_BEZIER,

    // A piece from each point to the next. The centripetal form makes no loops or cusps within a
    // piece, however unevenly the points are spaced.
    MOTE_CURVE_CATMULL_ROM,
    MOTE_CURVE_CENTRIPETAL,
} mote_curve_kind;

// A curve does not own its points. For a 2D curve, leave z at 0.
typedef struct mote_curve {
    mote_curve_kind kind;
    const mote_vec3 *points;
    int count;
    bool closed; // the curve returns to its first point, which you do not repeat
} mote_curve;

// The number of pieces, or 0 if the points make no curve of that kind.
MOTE_API int mote_curve_pieces(mote_curve curve, mote_error *error);

// The position at t, which runs from 0 to 1 over the whole curve, with an equal share for each
// piece. t is clamped, or wraps if the curve is closed. An invalid curve gives zero.
MOTE_API mote_vec3 mote_curve_point(mote_curve curve, float t);

// The derivative with respect to t. Normalise it to get the direction of travel.
MOTE_API mote_vec3 mote_curve_tangent(mote_curve curve, float t);

// Fills an arc-length table: the distance along the curve at `count` evenly spaced t from 0 to 1.
// The last entry is the curve's length. 32 entries a piece keep the speed within a few percent.
MOTE_API bool mote_curve_measure(mote_curve curve, float *lengths, int count, mote_error *error);

// The t at `distance` along the curve, from mote_curve_measure's table, clamped to 0..1. Returns 0
// if the table is NULL or empty.
MOTE_API float mote_curve_t_at(const float *lengths, int count, float distance);

#endif
