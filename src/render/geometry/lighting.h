// The light that a solid's surface gives back.
#pragma once

#include "mote/drawing.h"
#include "render/camera/view.h"

// Direct light, some of which comes through from behind, plus sky light and a specular sheen.
static inline mote_vec3 shade_surface(const mote_light *light, mote_vec3 color, mote_vec3 normal,
                                      mote_vec3 to_eye) {
    float facing = mote_vec3_dot(normal, light->from);
    float direct = facing > 0 ? facing * (0.3f + 0.7f * facing) : -0.12f * facing;
    mote_vec3 falling =
        mote_vec3_scale(light->ambient, 1 + 0.6f * mote_vec3_dot(normal, light->sky));
    falling = mote_vec3_add_scaled(falling, light->color, direct);

    float sheen = mote_vec3_dot(normal, mote_vec3_normalize(mote_vec3_add(light->from, to_eye)));
    sheen = sheen > 0.5f ? sheen : 0; // below which its power is all but a denormal
    for (int i = 0; i < 5; i++)
        sheen *= sheen;
    mote_vec3 gloss = mote_vec3_add_scaled(mote_vec3_make(0.03f, 0.03f, 0.03f), color, 0.44f);
    return mote_vec3_add_scaled(mote_vec3_mul(color, falling), mote_vec3_mul(gloss, light->color),
                                sheen);
}

static inline mote_vec3 direction_to_eye(const view *eye, mote_vec3 from) {
    return eye->perspective ? mote_vec3_normalize(mote_vec3_sub(eye->position, from))
                            : mote_vec3_negate(eye->forward);
}
