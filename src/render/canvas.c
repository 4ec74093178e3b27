// Fits a backdrop to a picture, and times the fading and painting of trails.
#include "render/canvas.h"

#include "base/simd/float_mode.h"
#include "sim/sim.h"

// A stroke is straight, so one over a longer time would only mislead.
#define LONGEST_STROKE 0.25f // seconds

#define MOST_TAPS 16 // across a pixel

// Texel centres are at whole coordinates.
static mote_vec4 interpolate(const mote_texture *image, float x, float y) {
    x = mote_clamp(x, 0, (float)image->width - 1);
    y = mote_clamp(y, 0, (float)image->height - 1);
    int left = (int)x, low = (int)y;
    int right = left + 1 < image->width, up = low + 1 < image->height ? image->width : 0;
    const mote_vec4 *at = image->texels + (size_t)low * image->width + left;
    return mote_vec4_lerp(mote_vec4_lerp(at[0], at[right], x - (float)left),
                          mote_vec4_lerp(at[up], at[up + right], x - (float)left), y - (float)low);
}

// `step` is in texels to the pixel, and `x` and `y` are the pixel's lower left corner.
static mote_vec4 average(const mote_texture *image, float x, float y, float step) {
    int taps = (int)MIN(ceilf(step), MOST_TAPS);
    mote_vec4 sum = {0};
    for (int row = 0; row < taps; row++)
        for (int column = 0; column < taps; column++)
            sum = mote_vec4_add(sum,
                                interpolate(image, x + step * ((float)column + 0.5f) / (float)taps,
                                            y + step * ((float)row + 0.5f) / (float)taps));
    mote_vec3 mean = mote_vec3_scale(mote_vec4_xyz(sum), 1 / (float)(taps * taps));
    return mote_vec4_from_vec3(mote_vec3_min(mean, (mote_vec3){1, 1, 1}), 1);
}

void mote_fit_backdrop(const mote_texture *image, int width, int height, mote_vec4 *pixels) {
    float_mode saved_mode = float_mode_enter();
    float step = (float)image->height / (float)height;
    if (image->width > 1)
        step = MIN(step, (float)image->width / (float)width);

    float left = ((float)image->width - step * (float)width - 1) / 2;
    float top = ((float)image->height + step * (float)height - 1) / 2;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            *pixels++ = average(image, left + step * (float)x, top - step * (float)(y + 1), step);
    float_mode_leave(saved_mode);
}

static bool is_same_view(const view *a, const view *b) {
    return mote_vec3_distance(a->position, b->position) + mote_vec3_distance(a->up, b->up) +
                   mote_vec3_distance(a->forward, b->forward) ==
               0 &&
           a->zoom == b->zoom;
}

// The trails start afresh if time goes back, or if the view changes while it stands still.
float mote_advance_trails(trail_clock *clock, mote_drawing *drawing, const mote_sim *sim) {
    float passed = (float)(shown_time(sim) - clock->time);
    float lasting = drawing->settings.style.trails;
    bool goes_on = clock->has_started && lasting > 0 &&
                   (passed > 0 || (passed == 0 && is_same_view(&clock->eye, &drawing->lens.eye)));
    *clock = (trail_clock){true, shown_time(sim), drawing->lens.eye};
    if (!goes_on || passed == 0)
        return goes_on;

    // A stroke's two ends have faded unequally, and it takes the mean.
    float seconds = MIN(MIN(passed, LONGEST_STROKE), lasting);
    drawing->stroke = (trail_stroke){seconds, mote_exp(-TRAIL_DECAY * seconds / lasting / 2)};
    return mote_exp(-TRAIL_DECAY * MIN(passed / lasting, 20));
}
