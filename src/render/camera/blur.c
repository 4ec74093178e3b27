// Chooses the time and the point on the lens of each blur pass.
#include "render/camera/blur.h"

// `later` is in units of the shutter time.
static view view_after(const frame_camera *lens, float later) {
    const view *earlier = &lens->earlier;
    view eye = lens->eye;
    eye.position = mote_vec3_lerp(eye.position, earlier->position, -later);
    eye.right = mote_vec3_lerp(eye.right, earlier->right, -later);
    eye.up = mote_vec3_lerp(eye.up, earlier->up, -later);
    eye.forward = mote_vec3_lerp(eye.forward, earlier->forward, -later);
    eye.zoom = mote_lerp(eye.zoom, earlier->zoom, -later);
    return eye;
}

// A golden-angle (Vogel) spiral covers the lens evenly. Its points are taken out of order, so that
// they do not correlate with the passes' times.
static mote_vec2 lens_offset(const view *eye, int number) {
    float seed = (float)(number * 7 % BLUR_PASSES);
    return mote_vec2_scale(mote_vec2_from_angle(2.3999632f * seed),
                           eye->lens_radius * sqrtf((seed + 0.5f) / BLUR_PASSES));
}

blur_pass mote_blur_pass(const frame_camera *lens, int number, int passes) {
    float later = ((float)number + 0.5f) / (float)passes - 0.5f;
    return (blur_pass){view_after(lens, later), lens_offset(&lens->eye, number),
                       later * lens->shutter};
}
