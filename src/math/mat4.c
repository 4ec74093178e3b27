// Inverses, views and projections.
#include "mote/math/mat4.h"

#include "base/common.h"

_Static_assert(sizeof(mote_mat4) == sizeof(float[4][4]), "a matrix is laid out as an array");

// The inverse transpose, but for its scale: the cofactors, signed as the determinant is.
mote_vec3 mote_mat4_normal(mote_mat4 m, mote_vec3 normal) {
    mote_vec3 x = mote_vec4_xyz(m.columns[0]);
    mote_vec3 y = mote_vec4_xyz(m.columns[1]);
    mote_vec3 z = mote_vec4_xyz(m.columns[2]);

    mote_vec3 sum = mote_vec3_scale(mote_vec3_cross(y, z), normal.x);
    sum = mote_vec3_add_scaled(sum, mote_vec3_cross(z, x), normal.y);
    sum = mote_vec3_add_scaled(sum, mote_vec3_cross(x, y), normal.z);

    bool mirrors = mote_vec3_dot(x, mote_vec3_cross(y, z)) < 0;
    return mote_vec3_normalize(mirrors ? mote_vec3_negate(sum) : sum);
}

mote_mat4 mote_mat4_transpose(mote_mat4 m) {
    const mote_vec4 *c = m.columns;
    return (mote_mat4){{{c[0].x, c[1].x, c[2].x, c[3].x},
                        {c[0].y, c[1].y, c[2].y, c[3].y},
                        {c[0].z, c[1].z, c[2].z, c[3].z},
                        {c[0].w, c[1].w, c[2].w, c[3].w}}};
}

// Two rows of two columns. Doubles hold these products exactly, and none of four overflows.
static double minor_of(const float *a, const float *b, int upper, int lower) {
    return (double)a[upper] * b[lower] - (double)a[lower] * b[upper];
}

// The signed determinant of what is left without one column and one row.
static double cofactor(const float *m, int column, int row) {
    static const int others[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};

    const float *a = m + 4 * others[column][0];
    const float *b = m + 4 * others[column][1];
    const float *c = m + 4 * others[column][2];
    int x = others[row][0];
    int y = others[row][1];
    int z = others[row][2];

    double rest =
        a[x] * minor_of(b, c, y, z) + a[y] * minor_of(b, c, z, x) + a[z] * minor_of(b, c, x, y);
    return (column + row) % 2 ? -rest : rest;
}

// Laplace's expansion by the first two columns and the last two. Each minor is rounded only once,
// so terms that cancel to within rounding, as those of a singular matrix do, can be told to be 0.
static double determinant_of(const float *m) {
    static const int rows[6][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {3, 1}, {2, 3}};

    double sum = 0;
    double size = 0;
    for (int i = 0; i < 6; i++) {
        double term = minor_of(m, m + 4, rows[i][0], rows[i][1]) *
                      minor_of(m + 8, m + 12, rows[5 - i][0], rows[5 - i][1]);
        sum += term;
        size += fabs(term);
    }
    return fabs(sum) < 0x1p-48 * size ? 0 : sum;
}

float mote_mat4_determinant(mote_mat4 m) {
    float entries[16];
    memcpy(entries, &m, sizeof entries);
    return (float)determinant_of(entries);
}

static bool is_finite(mote_mat4 m) {
    float entries[16];
    memcpy(entries, &m, sizeof entries);
    for (int i = 0; i < 16; i++)
        if (!isfinite(entries[i]))
            return false;
    return true;
}

static mote_mat4 finite_or_identity(mote_mat4 m) {
    return is_finite(m) ? m : mote_mat4_identity();
}

bool mote_mat4_inverse(mote_mat4 m, mote_mat4 *inverse) {
    if (!inverse)
        return false;

    float entries[16];
    memcpy(entries, &m, sizeof entries);
    double scale = 1 / determinant_of(entries);

    float solved[16];
    UNROLL
    for (int i = 0; i < 16; i++)
        solved[i] = (float)(cofactor(entries, i % 4, i / 4) * scale);

    memcpy(&m, solved, sizeof m);
    *inverse = finite_or_identity(m);
    return is_finite(m);
}

mote_mat4 mote_mat4_look_at(mote_vec3 eye, mote_vec3 target, mote_vec3 up) {
    mote_vec3 back = mote_vec3_normalize(mote_vec3_sub(eye, target));
    if (mote_vec3_length_squared(back) == 0)
        back = mote_vec3_make(0, 0, 1);

    // A very short cross product is mostly rounding. The fallback puts +x to the right of a view
    // from straight above, as on a map.
    mote_vec3 right = mote_vec3_cross(mote_vec3_normalize(up), back);
    if (mote_vec3_length_squared(right) < 1e-12f)
        right = fabsf(back.x) < 0.9f ? mote_vec3_make(1, 0, 0) : mote_vec3_make(0, 0, -back.x);
    right = mote_vec3_normalize(mote_vec3_slide(right, back));
    up = mote_vec3_cross(back, right);

    return mote_mat4_transpose((mote_mat4){{mote_vec4_from_vec3(right, -mote_vec3_dot(right, eye)),
                                            mote_vec4_from_vec3(up, -mote_vec3_dot(up, eye)),
                                            mote_vec4_from_vec3(back, -mote_vec3_dot(back, eye)),
                                            {0, 0, 0, 1}}});
}

mote_mat4 mote_mat4_perspective(float fov_y, float aspect, float near_distance,
                                float far_distance) {
    if (!(near_distance > 0 && far_distance > 0))
        return mote_mat4_identity();

    float zoom = 1 / mote_tan(fov_y / 2);
    float ratio = near_distance / far_distance;
    return finite_or_identity((mote_mat4){{{zoom / aspect, 0, 0, 0},
                                           {0, zoom, 0, 0},
                                           {0, 0, (ratio + 1) / (ratio - 1), -1},
                                           {0, 0, 2 * near_distance / (ratio - 1), 0}}});
}

mote_mat4 mote_mat4_orthographic(float left, float right, float bottom, float top,
                                 float near_distance, float far_distance) {
    float width = right - left;
    float height = top - bottom;
    float depth = far_distance - near_distance;

    mote_mat4 m = mote_mat4_scaling(mote_vec3_make(2 / width, 2 / height, -2 / depth));
    m.columns[3].x = -(left + right) / width;
    m.columns[3].y = -(bottom + top) / height;
    m.columns[3].z = -(near_distance + far_distance) / depth;
    return finite_or_identity(m);
}

mote_mat4 mote_mat4_depth_zero_to_one(mote_mat4 projection) {
    for (int i = 0; i < 4; i++)
        projection.columns[i].z = (projection.columns[i].z + projection.columns[i].w) / 2;
    return projection;
}
