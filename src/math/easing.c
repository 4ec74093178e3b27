// Easings. Each is written as its "in" form, and the other two are reflections of that.
#include "mote/math/easing.h"

#include "mote/math/scalar.h"

// A fall and three bounces, each a quarter as high as the last, played backward.
static float bounce(float t) {
    float time = 2.75f * (1 - t); // in lengths of the fall
    float peak = 0;
    float half_width = 1;
    while (time > peak + half_width && half_width > 0.125f) {
        peak += 1.5f * half_width;
        half_width /= 2;
    }
    return half_width * half_width - (time - peak) * (time - peak);
}

// The constants are Robert Penner's, which most engines share.
static float ease_inside(mote_easing easing, float t) {
    switch (easing) {
    case MOTE_EASE_QUADRATIC:
        return t * t;
    case MOTE_EASE_CUBIC:
        return t * t * t;
    case MOTE_EASE_QUARTIC:
        return t * t * t * t;
    case MOTE_EASE_QUINTIC:
        return t * t * t * t * t;
    case MOTE_EASE_SINE:
        return 1 - mote_cos(t * (MOTE_PI / 2));
    case MOTE_EASE_CIRCULAR:
        return 1 - sqrtf(1 - t * t);
    case MOTE_EASE_EXPONENTIAL:
        return mote_exp2(10 * (t - 1));
    case MOTE_EASE_BACK:
        return t * t * (2.70158f * t - 1.70158f);
    case MOTE_EASE_ELASTIC:
        return mote_exp2(10 * (t - 1)) * mote_cos((t - 1) * (2 * MOTE_PI / 0.3f));
    case MOTE_EASE_BOUNCE:
        return bounce(t);
    default:
        return t;
    }
}

float mote_ease_in(mote_easing easing, float t) {
    return t > 0 && t < 1 ? ease_inside(easing, t) : mote_clamp(t, 0, 1);
}

float mote_ease_out(mote_easing easing, float t) {
    return 1 - mote_ease_in(easing, 1 - mote_clamp(t, 0, 1));
}

float mote_ease_in_out(mote_easing easing, float t) {
    if (t > 0.5f)
        return 1 - mote_ease_in(easing, 2 - 2 * t) / 2;
    return mote_ease_in(easing, 2 * t) / 2;
}
