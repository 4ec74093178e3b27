// The functions of 3 x 3 matrices that are built on those of 4 x 4 ones.
#include "mote/math/mat3.h"

#include "math/components.h"

float mote_mat3_determinant(mote_mat3 m) {
    return mote_mat4_determinant(mote_mat4_from_mat3(m));
}

bool mote_mat3_inverse(mote_mat3 m, mote_mat3 *inverse) {
    if (!inverse)
        return false;

    mote_mat4 whole;
    bool found = mote_mat4_inverse(mote_mat4_from_mat3(m), &whole);
    *inverse = mote_mat3_from_mat4(whole);
    return found;
}

mote_vec2 mote_mat3_normal(mote_mat3 m, mote_vec2 normal) {
    m.columns[2] = mote_vec3_make(0, 0, 1);
    mote_vec3 turned = mote_mat4_normal(mote_mat4_from_mat3(m), vec3_from_xy(normal, 0));
    return mote_vec2_make(turned.x, turned.y);
}
