// Curves. Each piece of every kind is turned into a cubic Bezier curve, and evaluated as one.
#include "mote/math/curve.h"

#include "base/error.h"
#include "math/search.h"

typedef struct cubic {
    mote_vec3 points[4];
} cubic;

// How many control points each piece advances by.
static const int strides[] = {
    [MOTE_CURVE_QUADRATIC_BEZIER] = 2,
    [MOTE_CURVE_CUBIC_BEZIER] = 3,
    [MOTE_CURVE_CATMULL_ROM] = 1,
    [MOTE_CURVE_CENTRIPETAL] = 1,
};

int mote_curve_pieces(mote_curve curve, mote_error *error) {
    if ((unsigned)curve.kind >= (unsigned)COUNT_OF(strides))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there is no curve of kind %d", (int)curve.kind);
    if (!curve.points || curve.count < 2)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a curve needs at least 2 points");

    int stride = strides[curve.kind];
    int steps = curve.closed ? curve.count : curve.count - 1;
    if (steps % stride != 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "this Bezier curve needs %d n%s points, not %d",
                    stride, curve.closed ? "" : " + 1", curve.count);
    return steps / stride;
}

// An open curve goes straight on for one point past each end.
static mote_vec3 point_number(mote_curve curve, int number) {
    const mote_vec3 *points = curve.points;
    int last = curve.count - 1;
    if (number < 0)
        return curve.closed ? points[last] : mote_vec3_lerp(points[1], points[0], 2);
    if (number > last)
        return curve.closed ? points[number - curve.count]
                            : mote_vec3_lerp(points[last - 1], points[last], 2);
    return points[number];
}

// The control point after `at`, on the way from `before` to `after`. The tangent is that of the
// parabola through all three, where each gap takes a time of 1 or, if centripetal, the root of its
// length (Yuksel, Schaefer and Keyser, "Parameterization and Applications of Catmull-Rom Curves").
static mote_vec3 bezier_handle(bool centripetal, mote_vec3 before, mote_vec3 at, mote_vec3 after) {
    mote_vec3 arrival = mote_vec3_sub(at, before);
    mote_vec3 departure = mote_vec3_sub(after, at);
    float time_in = centripetal ? sqrtf(mote_vec3_length(arrival)) : 1;
    float time_out = centripetal ? sqrtf(mote_vec3_length(departure)) : 1;
    if (time_in == 0)
        return at;

    float third = 1 / (3 * (time_in + time_out));
    at = mote_vec3_add_scaled(at, arrival, time_out * time_out / time_in * third);
    return mote_vec3_add_scaled(at, departure, time_in * third);
}

static cubic piece_of(mote_curve curve, int piece) {
    int first = piece * strides[curve.kind];
    mote_vec3 a = point_number(curve, first);
    mote_vec3 b = point_number(curve, first + 1);
    mote_vec3 c = point_number(curve, first + 2);

    if (curve.kind == MOTE_CURVE_QUADRATIC_BEZIER)
        return (cubic){{a, mote_vec3_lerp(a, b, 2.0f / 3), mote_vec3_lerp(c, b, 2.0f / 3), c}};
    if (curve.kind == MOTE_CURVE_CUBIC_BEZIER)
        return (cubic){{a, b, c, point_number(curve, first + 3)}};

    bool centripetal = curve.kind == MOTE_CURVE_CENTRIPETAL;
    mote_vec3 before = point_number(curve, first - 1);
    return (cubic){
        {a, bezier_handle(centripetal, before, a, b), bezier_handle(centripetal, c, b, a), b}};
}

// De Casteljau's algorithm: lerps of lerps, which leave the result in the first point.
static mote_vec3 de_casteljau(mote_vec3 *points, int count, float t) {
    for (int left = count - 1; left > 0; left--)
        for (int i = 0; i < left; i++)
            points[i] = mote_vec3_lerp(points[i], points[i + 1], t);
    return points[0];
}

// The derivative of a Bezier curve is the curve of its points' differences, times its degree.
static mote_vec3 velocity_of(cubic piece, float t) {
    for (int i = 0; i < 3; i++)
        piece.points[i] = mote_vec3_sub(piece.points[i + 1], piece.points[i]);
    return mote_vec3_scale(de_casteljau(piece.points, 3, t), 3);
}

// The piece that `*t` falls in, with `*t` made local to it.
static cubic locate(mote_curve curve, int pieces, float *t) {
    double along = (double)mote_clamp(curve.closed ? *t - floorf(*t) : *t, 0, 1) * pieces;
    int piece = MIN((int)along, pieces - 1);
    *t = (float)(along - piece);
    return piece_of(curve, piece);
}

mote_vec3 mote_curve_point(mote_curve curve, float t) {
    int pieces = mote_curve_pieces(curve, NULL);
    if (!pieces)
        return mote_vec3_make(0, 0, 0);

    cubic piece = locate(curve, pieces, &t);
    return de_casteljau(piece.points, 4, t);
}

mote_vec3 mote_curve_tangent(mote_curve curve, float t) {
    int pieces = mote_curve_pieces(curve, NULL);
    if (!pieces)
        return mote_vec3_make(0, 0, 0);

    cubic piece = locate(curve, pieces, &t);
    return mote_vec3_scale(velocity_of(piece, t), (float)pieces);
}

// Three-point Gauss-Legendre quadrature of the speed.
static double length_within(cubic piece, double from, double to) {
    static const double nodes[] = {0.1127016653792583, 0.5, 0.8872983346207417};
    static const double weights[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};

    double speed = 0;
    for (int i = 0; i < 3; i++)
        speed += weights[i] *
                 mote_vec3_length(velocity_of(piece, (float)(from + nodes[i] * (to - from))));
    return speed * (to - from);
}

// `from` and `to` count pieces. The work is cut at each eighth of a piece, so a short table is as
// exact as a long one, and no cut spans a corner.
static double length_between(mote_curve curve, double from, double to) {
    double length = 0;
    while (from < to) {
        int piece = (int)from;
        double cut = MIN(to, (floor(8 * from) + 1) / 8);
        length += length_within(piece_of(curve, piece), from - piece, cut - piece);
        from = cut;
    }
    return length;
}

bool mote_curve_measure(mote_curve curve, float *lengths, int count, mote_error *error) {
    double pieces = mote_curve_pieces(curve, error);
    if (pieces == 0)
        return false;
    if (!lengths || count < 2)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a table of lengths needs room for at least 2");

    double total = 0;
    lengths[0] = 0;
    for (int i = 1; i < count; i++) {
        total += length_between(curve, pieces * (i - 1) / (count - 1), pieces * i / (count - 1));
        lengths[i] = (float)total;
    }

    if (!isfinite(lengths[count - 1])) {
        memset(lengths, 0, count * sizeof *lengths);
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the curve has a point that is huge or not finite");
    }
    return true;
}

float mote_curve_t_at(const float *lengths, int count, float distance) {
    if (!lengths || count < 2 || !(distance > 0))
        return 0;
    if (distance >= lengths[count - 1])
        return 1;

    int span = first_above(lengths + 1, count - 1, distance);
    return ((float)span + mote_unlerp(lengths[span], lengths[span + 1], distance)) /
           (float)(count - 1);
}
