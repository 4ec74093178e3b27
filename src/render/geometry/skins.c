// The textures of meshes.
#include "render/geometry/skins.h"

#include "render/geometry/textures.h"

static float texel_density(const mote_solid *solid, const mesh_skin *of) {
    double mapped = 0, surface = 0;
    for (const uint32_t *at = solid->indices; at < solid->indices + solid->index_count; at += 3) {
        mote_vec3 corner = solid->vertices[at[0]].position;
        surface += mote_vec3_length(
            mote_vec3_cross(mote_vec3_sub(solid->vertices[at[1]].position, corner),
                            mote_vec3_sub(solid->vertices[at[2]].position, corner)));
        mapped += fabsf(mote_vec2_cross(mote_vec2_sub(of->uvs[at[1]], of->uvs[at[0]]),
                                        mote_vec2_sub(of->uvs[at[2]], of->uvs[at[0]])));
    }
    return mote_clamp((float)sqrt(mapped * of->image.width * of->image.height / surface), 0, 1e9f);
}

static bool has_holes(const mote_texture *image) {
    bool has = false;
    for (int i = 0; i < image->width * image->height; i++)
        has |= image->texels[i].w < 0.5f;
    return has;
}

static bool add_levels(arena *memory, mesh_skin *skin) {
    for (mote_texture level = skin->image; PUSH(memory, skin->levels, level);) {
        mote_texture fine = level;
        if (fine.width == 1 && fine.height == 1)
            return true;
        if (!mote_halve_texture(memory, &fine, &level))
            break;
    }
    return false;
}

bool mote_make_skin(arena *memory, const point_style *style, bool has_alpha, mote_solid *solid,
                    mesh_skin *out) {
    if (!mote_make_texture(memory, style, &out->image))
        return false;

    // The far side shows through its holes.
    solid->is_closed &= !has_holes(&out->image);
    out->density = texel_density(solid, out);
    return !has_alpha || add_levels(memory, out);
}

mote_vec4 mote_sample_skin(const mesh_skin *skin, mote_vec2 uv, float footprint) {
    const mote_texture *level = skin->levels.items, *last = level + skin->levels.count - 1;
    for (; footprint > 1.5f && level < last; footprint /= 2)
        level++;

    float x =
        mote_clamp((uv.x - floorf(uv.x)) * (float)level->width - 0.5f, 0, (float)level->width - 1);
    float y = mote_clamp((uv.y - floorf(uv.y)) * (float)level->height - 0.5f, 0,
                         (float)level->height - 1);
    int column = (int)x, row = (int)y;
    int right = column + 1 < level->width, up = row + 1 < level->height ? level->width : 0;
    const mote_vec4 *at = level->texels + row * level->width + column;
    return mote_vec4_lerp(mote_vec4_lerp(at[0], at[right], x - (float)column),
                          mote_vec4_lerp(at[up], at[up + right], x - (float)column),
                          y - (float)row);
}
