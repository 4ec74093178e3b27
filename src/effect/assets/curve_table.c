// Turns the points of `curve` and `follow_curve` into samples that are evenly spaced along the
// curve.
#include "effect/assets/shape_tables.h"
#include "effect/planning.h"
#include "mote/math/curve.h"

#define MAX_CURVE_POINTS 1024
#define CHORDS_PER_PIECE 6
#define SAMPLES_PER_CHORD 32
#define STEPS_PER_PIECE 256 // by which it is measured

// The choices of ops/parts/curve.glsl.
enum {
    KIND_SMOOTH,
    KIND_STRAIGHT,
    KIND_BEZIER
};

// A straight line is the quadratic Bezier curve whose handle is its middle.
static bool read_curve(compiler *c, const operator_plan *op, const node *list, mote_curve *curve) {
    static const mote_curve_kind kinds[] = {[KIND_SMOOTH] = MOTE_CURVE_CENTRIPETAL,
                                            [KIND_STRAIGHT] = MOTE_CURVE_QUADRATIC_BEZIER,
                                            [KIND_BEZIER] = MOTE_CURVE_CUBIC_BEZIER};
    int count = list->entries.count;
    if (list->kind != NODE_LIST || count < 2 || count > MAX_CURVE_POINTS)
        return FAIL_AT(c->error, list->where, "expected a list of 2 to %d points, each [x, y, z]",
                       MAX_CURVE_POINTS);

    uint32_t kind = mote_bound_value(c, op, "kind")->bits;
    int stride = kind == KIND_STRAIGHT ? 2 : 1;
    mote_vec3 *points = NEW_ARRAY(c->scratch, mote_vec3, (size_t)stride * count);
    for (int i = 0; points && i < count; i++) {
        float at[3];
        if (!mote_node_vector(list->entries.items[i].value, 3, at, c->error))
            return false;
        points[stride * i] = mote_vec3_make(at[0], at[1], at[2]);
    }
    for (int i = 0; points && kind == KIND_STRAIGHT && i < count; i++)
        points[2 * i + 1] = mote_vec3_lerp(points[2 * i], points[2 * ((i + 1) % count)], 0.5f);

    bool closed = mote_bound_value(c, op, "closed")->bits != 0;
    *curve = (mote_curve){kinds[kind], points, closed ? stride * count : stride * (count - 1) + 1,
                          closed};
    return points != NULL;
}

static bool set_samples(compiler *c, const operator_plan *op, mote_curve curve, int chords,
                        const float *lengths, int length_count) {
    float length = lengths[length_count - 1];
    int spans = chords * SAMPLES_PER_CHORD;
    texels samples;
    if (!mote_new_texel_row(c, spans + 1, 3, &samples))
        return false;

    for (int i = 0; i <= spans; i++) {
        float distance = length * ((float)i / (float)spans);
        mote_vec3 at = mote_curve_point(curve, mote_curve_t_at(lengths, length_count, distance));
        samples.channels[0][i] = at.x;
        samples.channels[1][i] = at.y;
        samples.channels[2][i] = at.z;
    }
    return mote_set_uniform_texels(c, op, "samples", &samples) &&
           mote_set_uniform_constant(c, op, "curveLength", &length) &&
           mote_set_uniform_constant(c, op, "chords", &chords);
}

bool mote_make_curve_table(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    const node *list = mote_node_get(op->parameters, "points");
    mote_curve curve;
    if (!list)
        return FAIL_AT(c->error, op->where, "%s needs its `points`", op->defined.name);
    if (!read_curve(c, op, list, &curve))
        return false;

    mote_error fault;
    int pieces = mote_curve_pieces(curve, &fault);
    int count = pieces * STEPS_PER_PIECE + 1;
    float *lengths = NEW_ARRAY(c->scratch, float, count);
    if (!lengths)
        return false;
    if (pieces == 0 || !mote_curve_measure(curve, lengths, count, &fault))
        return FAIL_AT(c->error, list->where, "%s", fault.message);
    if (lengths[count - 1] == 0)
        return FAIL_AT(c->error, list->where, "these points are all at one place");
    return set_samples(c, op, curve, pieces * CHORDS_PER_PIECE, lengths, count);
}
