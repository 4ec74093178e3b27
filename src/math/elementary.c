// The public elementary functions, which are those of elementary.h on one lane.
#include "mote/math/elementary.h"

#include "math/elementary.h"
#include "math/fast_sine.h"

float mote_sin(float x) {
    return vf_sin(x);
}

float mote_cos(float x) {
    return vf_cos(x);
}

float mote_fast_sin(float x) {
    return vf_fast_sin(x);
}

float mote_fast_cos(float x) {
    return vf_fast_cos(x);
}

float mote_tan(float x) {
    return vf_tan(x);
}

float mote_asin(float x) {
    return vf_asin(x);
}

float mote_acos(float x) {
    return vf_acos(x);
}

float mote_atan2(float y, float x) {
    return vf_atan2(y, x);
}

float mote_exp(float x) {
    return vf_exp(x);
}

float mote_exp2(float x) {
    return vf_exp2(x);
}

float mote_log(float x) {
    return vf_log(x);
}

float mote_log2(float x) {
    return vf_log2(x);
}

float mote_pow(float x, float y) {
    return vf_pow(x, y);
}
