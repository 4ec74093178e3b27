// A texture at ever smaller sizes, each with the same mean.
#include "render/software/mipmap.h"

#include "render/geometry/textures.h"

static uint32_t pack(float low, float high) {
    return (uint32_t)(mote_clamp(low, 0, 1) * TEXEL_ONE + 0.5f) |
           (uint32_t)(mote_clamp(high, 0, 1) * TEXEL_ONE + 0.5f) << 16;
}

static texel_patch *pack_plane(arena *memory, const mote_texture *image, float peak, int plane) {
    int count = image->width * image->height * image->frames;
    texel_patch *patches = NEW_ARRAY(memory, texel_patch, count);

    for (int i = 0; patches && i < count; i++) {
        int right = (i + 1) % image->width != 0;
        int up = (i / image->width + 1) % image->height != 0 ? image->width : 0;
        for (int k = 0; k < 4; k++) {
            mote_vec4 texel = image->texels[i + k % 2 * right + k / 2 * up];
            patches[i].corners[k] =
                plane == 0 ? pack(texel.x / peak, texel.w) : pack(texel.y / peak, texel.z / peak);
        }
    }
    return patches;
}

static bool is_grey(const mote_texture *image) {
    const mote_vec4 *texel = image->texels;
    for (int left = image->width * image->height * image->frames; left > 0; left--, texel++)
        if (texel->x != texel->y || texel->x != texel->z)
            return false;
    return true;
}

static float find_peak(const mote_texture *image) {
    float peak = 1;
    const mote_vec4 *texel = image->texels;
    for (int left = image->width * image->height * image->frames; left > 0; left--, texel++)
        peak = MAX(MAX(peak, texel->x), MAX(texel->y, texel->z));
    return peak;
}

static bool add_levels(arena *memory, arena *scratch, mote_texture image, mipmap *out) {
    bool has_color = !is_grey(&image);
    for (;;) {
        mipmap_level level = {
            image.width, image.height, {pack_plane(memory, &image, out->peak, 0), NULL}};
        level.planes[1] = has_color ? pack_plane(memory, &image, out->peak, 1) : NULL;
        if (!level.planes[0] || (has_color && !level.planes[1]) ||
            !PUSH(memory, out->levels, level))
            return false;
        if (image.width == 1 && image.height == 1)
            return true;

        mote_texture fine = image;
        if (!mote_halve_texture(scratch, &fine, &image))
            return false;
    }
}

bool mote_make_mipmap(arena *memory, const mote_texture *image, mipmap *out) {
    arena scratch = {.context = memory->context};
    *out = (mipmap){.frames = image->frames, .peak = find_peak(image)};
    bool ok = add_levels(memory, &scratch, *image, out);
    mote_arena_release(&scratch);
    return ok;
}
