// The tone curves, which take linear light to a display's linear values from 0 to 1.
//
// They are written once for C's SIMD lanes and for the GPU, so arithmetic is spelled as in
// base/simd/lanes.h. Whoever includes this defines vcolor and rgb, which makes one.

FORCE_INLINE vfloat brightest(vcolor c) {
    return vf_max(vf_max(c.r, c.g), c.b);
}

FORCE_INLINE vfloat darkest(vcolor c) {
    return vf_min(vf_min(c.r, c.g), c.b);
}

// A row of a colour matrix.
FORCE_INLINE vfloat weighted(vcolor c, float red, float green, float blue) {
    return vf_mul_add(c.r, vf_set(red), vf_mul_add(c.g, vf_set(green), vf_mul(c.b, vf_set(blue))));
}

FORCE_INLINE vfloat saturated(vfloat x) {
    return vf_min(vf_max(x, vf_set(0.0f)), vf_set(1.0f));
}

// Film

// The share of the brightest channel's excess that leaks into the others, as between the layers
// of a colour film. It lets a pure red or blue reach white too.
#define CROSSTALK 0.02f

// How far the middle channel returns to the light's own hue. The rest is film's drift, which lets
// a fire's core pass through yellow rather than pink.
#define HUE_KEPT 0.6f

// 1 - 1 / (1 + x/2 + x^2): a gentle toe, which deepens colours, then a long shoulder toward 1.
FORCE_INLINE vfloat film_response(vfloat x) {
    vfloat rise = vf_mul(x, vf_add(x, vf_set(0.5f)));
    return vf_div(rise, vf_add(rise, vf_set(1.0f)));
}

// A hue is where the middle channel lies between the other two. The response moves it; mapping the
// light's range linearly onto the response's range does not.
FORCE_INLINE vcolor film_curve(vcolor light) {
    vfloat high = brightest(light);
    vfloat low = darkest(light);
    vfloat leak = vf_mul(vf_max(vf_sub(high, vf_set(1.0f)), vf_set(0.0f)), vf_set(CROSSTALK));
    vcolor curved = rgb(film_response(vf_add(light.r, leak)), film_response(vf_add(light.g, leak)),
                        film_response(vf_add(light.b, leak)));

    vfloat bottom = darkest(curved);
    vfloat range = vf_max(vf_sub(high, low), vf_set(1e-20f));
    vfloat slope = vf_mul(vf_div(vf_sub(brightest(curved), bottom), range), vf_set(HUE_KEPT));
    vfloat base = vf_mul(bottom, vf_set(HUE_KEPT));
    vfloat drift = vf_set(1.0f - HUE_KEPT);
    return rgb(vf_mul_add(curved.r, drift, vf_mul_add(vf_sub(light.r, low), slope, base)),
               vf_mul_add(curved.g, drift, vf_mul_add(vf_sub(light.g, low), slope, base)),
               vf_mul_add(curved.b, drift, vf_mul_add(vf_sub(light.b, low), slope, base)));
}

// AgX, after Sobotka, with Wrensch's polynomial for its sigmoid

// From 10 stops below middle grey to 6.5 above. The result is for a display with a gamma of 2.2.
FORCE_INLINE vfloat agx_response(vfloat light) {
    vfloat stops = vf_add(vf_log2(vf_max(light, vf_set(1e-9f))), vf_set(12.47393f));
    vfloat x = saturated(vf_mul(stops, vf_set(1.0f / 16.5f)));
    vfloat sum = vf_mul_add(x, vf_set(15.5f), vf_set(-40.14f));
    sum = vf_mul_add(x, sum, vf_set(31.96f));
    sum = vf_mul_add(x, sum, vf_set(-6.868f));
    sum = vf_mul_add(x, sum, vf_set(0.4298f));
    sum = vf_mul_add(x, sum, vf_set(0.1191f));
    return vf_mul_add(x, sum, vf_set(-0.00232f));
}

FORCE_INLINE vfloat without_gamma(vfloat x) {
    return saturated(vf_exp2(vf_mul(vf_log2(vf_max(x, vf_set(1e-9f))), vf_set(2.2f))));
}

FORCE_INLINE vcolor agx_curve(vcolor light) {
    vcolor inset = rgb(agx_response(weighted(light, 0.8424791f, 0.0784336f, 0.0792237f)),
                       agx_response(weighted(light, 0.0423282f, 0.8784686f, 0.0791661f)),
                       agx_response(weighted(light, 0.0423757f, 0.0784336f, 0.8791430f)));
    return rgb(without_gamma(weighted(inset, 1.1968790f, -0.0980209f, -0.0990297f)),
               without_gamma(weighted(inset, -0.0528969f, 1.1519031f, -0.0989612f)),
               without_gamma(weighted(inset, -0.0529716f, -0.0980435f, 1.1510737f)));
}

// ACES 1: Hill's fit to its rendering and sRGB output transforms

FORCE_INLINE vfloat aces_response(vfloat x) {
    return vf_div(vf_mul_add(x, vf_add(x, vf_set(0.0245786f)), vf_set(-0.000090537f)),
                  vf_mul_add(x, vf_mul_add(x, vf_set(0.983729f), vf_set(0.432951f)), vf_set(0.238081f)));
}

FORCE_INLINE vcolor aces_curve(vcolor light) {
    vcolor wide = rgb(aces_response(weighted(light, 0.59719f, 0.35458f, 0.04823f)),
                      aces_response(weighted(light, 0.07600f, 0.90834f, 0.01566f)),
                      aces_response(weighted(light, 0.02840f, 0.13383f, 0.83777f)));
    return rgb(saturated(weighted(wide, 1.60475f, -0.53108f, -0.07367f)),
               saturated(weighted(wide, -0.10208f, 1.10813f, -0.00605f)),
               saturated(weighted(wide, -0.00327f, -0.07276f, 1.07602f)));
}

FORCE_INLINE vfloat reinhard_response(vfloat x) {
    return vf_div(x, vf_add(x, vf_set(1.0f)));
}

// `background` is what shows of it. A curve leaves the background alone, and its tone is
// screen-blended over that. With no curve the two are simply added, as in a compositor.
FORCE_INLINE vcolor tone_map(int curve, vcolor light, vcolor background) {
    if (curve == TONE_NONE)
        return rgb(saturated(vf_add(light.r, background.r)), saturated(vf_add(light.g, background.g)),
                   saturated(vf_add(light.b, background.b)));

    vcolor tone;
    if (curve == TONE_FILM)
        tone = film_curve(light);
    else if (curve == TONE_AGX)
        tone = agx_curve(light);
    else if (curve == TONE_ACES)
        tone = aces_curve(light);
    else
        tone = rgb(reinhard_response(light.r), reinhard_response(light.g), reinhard_response(light.b));

    vfloat one = vf_set(1.0f);
    return rgb(vf_mul_add(tone.r, vf_sub(one, background.r), background.r),
               vf_mul_add(tone.g, vf_sub(one, background.g), background.g),
               vf_mul_add(tone.b, vf_sub(one, background.b), background.b));
}
