// Turns what is translucent of a solid into faces: lit, triangular cards, which sort with all
// others.
//
// A face is a card whose first end has no width, so a host needs no shader of its own for it.
#include "render/geometry/faces.h"

#include "render/camera/blur.h"
#include "render/geometry/card_layer.h"

// Corners whose brightness differs by less than this share can have one colour.
#define UNSEEN_STEP 0.02f

// A textured triangle is halved until no side is longer than this, or it is within a texel.
#define LONGEST_SIDE 4.0f // pixels
#define MAX_HALVINGS 14

typedef struct corner {
    mote_vec3 position;
    mote_vec4 color; // premultiplied
    mote_vec2 uv;
} corner;

// One instance of a solid, at one time and point on the lens.
typedef struct piece {
    face_list *faces;
    const frame_camera *lens;
    const lighting *lights;
    const material_style *material;
    const mote_solid *solid;
    const mote_instance *instance;
    const mesh_skin *skin;
    float longest_side; // in pixels, if it has a texture
    mote_mat3 rotation;
    float alpha;
    const float *alphas; // for each vertex, or NULL
    uint32_t rank;
    float depth; // that all its faces sort by, or 0 if each has its own

    blur_pass pass;
    int passes;
    float overlap; // the passes that cover a typical pixel of it
} piece;

// Where the frame's camera must see a point, to see it as the pass does.
static mote_vec3 blurred(const piece *part, const blur_pass *moment, mote_vec3 point) {
    const view *eye = &part->lens->eye;
    point = mote_vec3_add_scaled(point, part->instance->velocity, moment->seconds);
    mote_vec3 at = view_point(&moment->eye, point);
    mote_vec2 aside = mote_vec2_add_scaled(mote_vec2_make(at.x, at.y), moment->lens_offset,
                                           at.z / eye->focus - 1);
    aside = mote_vec2_scale(aside, moment->eye.zoom / eye->zoom);
    return mote_vec3_add(mote_vec3_add_scaled(eye->position, eye->forward, at.z),
                         from_view_plane(eye, aside));
}

static mote_vec3 place(const piece *part, uint32_t vertex) {
    mote_vec3 own = mote_mat3_mul_vec3(part->rotation, part->solid->vertices[vertex].position);
    mote_vec3 at = mote_vec3_add_scaled(part->instance->position, own, part->instance->scale);
    return part->passes > 1 ? blurred(part, &part->pass, at) : at;
}

// The passes that overlap hide together what their mean would.
static mote_vec4 premultiplied(const piece *part, mote_vec3 color, uint32_t vertex) {
    float alpha = part->alpha * (part->alphas ? part->alphas[vertex] : 1);
    if (part->passes > 1)
        alpha =
            1 - mote_pow(1 - MIN(alpha * part->overlap / BLUR_PASSES, 0.999f), 1 / part->overlap);
    return mote_vec4_from_vec3(mote_vec3_scale(color, alpha), alpha);
}

static float brightness(const corner *at) {
    return at->color.x + at->color.y + at->color.z + at->color.w;
}

static void add_face(const piece *part, corner apex, corner left, corner right, float depth) {
    face_list *faces = part->faces;
    mote_vec4 base = mote_vec4_lerp(left.color, right.color, 0.5f);
    if (!(apex.color.w + base.w > 0) || faces->count++ >= faces->room)
        return;

    mote_vec3 side = mote_vec3_scale(mote_vec3_sub(right.position, left.position), 0.5f);
    faces->cards[faces->count - 1] =
        (mote_card){{{.middle = apex.position, .u = 0.5f, .color = apex.color},
                     {mote_vec3_add(left.position, side), 0.5f, side, .color = base}},
                    faces->texture,
                    .softness = 2 * lens_pixel_at(part->lens, depth)};
    faces->depths[faces->count - 1] = part->depth > 0 ? part->depth : depth;
    faces->ranks[faces->count - 1] = part->rank;
}

// A card has one colour at each end. So a triangle with three is cut along the line of equal
// brightness through its middle one.
static void add_triangle(const piece *part, corner a, corner b, corner c) {
    const view *eye = &part->lens->eye;
    const corner *sorted[3] = {&a, &b, &c};
    float depth = 0;
    for (int k = 0; k < 3; k++) {
        mote_vec3 at = view_point(eye, sorted[k]->position);
        if (!(mote_vec3_length_squared(at) < FARTHEST * FARTHEST))
            return;
        depth += MAX(at.z, 0) / 3;
    }
    if (depth == 0)
        return;

    for (int i = 0; i < 3; i++) {
        const corner **pair = sorted + i % 2, *first = pair[0];
        if (brightness(first) > brightness(pair[1])) {
            pair[0] = pair[1];
            pair[1] = first;
        }
    }

    corner low = *sorted[0], middle = *sorted[1], high = *sorted[2];
    float below = brightness(&middle) - brightness(&low);
    float above = brightness(&high) - brightness(&middle);
    if (MIN(below, above) <= UNSEEN_STEP * brightness(&middle)) {
        add_face(part, below > above ? low : high, middle, below > above ? high : low, depth);
        return;
    }

    float share = below / (below + above);
    corner cut = {mote_vec3_lerp(low.position, high.position, share),
                  .color = mote_vec4_lerp(low.color, high.color, share)};
    add_face(part, low, middle, cut, depth);
    add_face(part, high, middle, cut, depth);
}

static mote_vec2 pixel_of(const frame_camera *lens, mote_vec3 point) {
    mote_vec3 at = view_point(&lens->eye, point);
    at.z = MAX(at.z, 1e-3f);
    return mote_vec2_scale(to_view_plane(&lens->eye, at), lens->pixels_per_metre);
}

// A card has no texture coordinates of its own, so each small part of the triangle takes one colour
// from the texture.
static void add_textured_triangle(const piece *part, const corner at[3], int halvings) {
    const mote_texture *image = &part->skin->image;
    const mote_vec2 size = {(float)image->width, (float)image->height};
    mote_vec2 pixels[3];
    for (int k = 0; k < 3; k++)
        pixels[k] = pixel_of(part->lens, at[k].position);

    int first = 0;
    float longest = 0, footprint = 0;
    for (int k = 0; k < 3; k++) {
        float length = mote_vec2_distance(pixels[k], pixels[(k + 1) % 3]);
        first = length > longest ? k : first;
        longest = MAX(longest, length);
        mote_vec2 across = mote_vec2_sub(at[k].uv, at[(k + 1) % 3].uv);
        footprint = MAX(footprint, mote_vec2_length(mote_vec2_mul(across, size)) / 3);
    }

    corner a = at[first], b = at[(first + 1) % 3], c = at[(first + 2) % 3];
    corner middle = {mote_vec3_lerp(a.position, b.position, 0.5f),
                     mote_vec4_lerp(a.color, b.color, 0.5f), mote_vec2_lerp(a.uv, b.uv, 0.5f)};
    if (longest > part->longest_side && footprint > 1.0f / 16 && halvings < MAX_HALVINGS) {
        add_textured_triangle(part, (corner[]){a, middle, c}, halvings + 1);
        add_textured_triangle(part, (corner[]){middle, b, c}, halvings + 1);
        return;
    }

    mote_vec4 texel =
        mote_sample_skin(part->skin, mote_vec2_lerp(middle.uv, c.uv, 1.0f / 3), footprint);
    if (texel.w < 0.5f)
        return;

    texel = mote_vec4_scale(texel, 1 / texel.w);
    a.color = mote_vec4_mul(a.color, texel);
    b.color = mote_vec4_mul(b.color, texel);
    c.color = mote_vec4_mul(c.color, texel);
    add_triangle(part, a, b, c);
}

static void add_lit_triangle(const piece *part, const uint32_t indices[3]) {
    corner at[3];
    for (int k = 0; k < 3; k++)
        at[k].position = place(part, indices[k]);

    const view *eye = &part->lens->eye;
    mote_vec3 front = mote_vec3_cross(mote_vec3_sub(at[1].position, at[0].position),
                                      mote_vec3_sub(at[2].position, at[0].position));
    float facing = mote_vec3_dot(front, direction_to_eye(eye, at[0].position));
    if (!(facing > 0 || (facing < 0 && !part->solid->is_closed)))
        return;

    for (int k = 0; k < 3; k++) {
        const mote_vertex *vertex = &part->solid->vertices[indices[k]];
        mote_vec3 normal = mote_mat3_mul_vec3(part->rotation, vertex->normal);
        mote_vec3 lit = mote_shade_surface(
            part->lights, part->material, mote_vec3_mul(vertex->color, part->instance->color),
            at[k].position, facing < 0 ? mote_vec3_negate(normal) : normal,
            direction_to_eye(eye, at[k].position));
        at[k].color = premultiplied(part, lit, indices[k]);
        at[k].uv = part->skin->uvs ? part->skin->uvs[indices[k]] : (mote_vec2){0};
    }

    if (part->skin->uvs)
        add_textured_triangle(part, at, 0);
    else
        add_triangle(part, at[0], at[1], at[2]);
}

// A line is two strips that face the camera, shaded as an opaque one's tube is. With `tangents` it
// is mitred to its neighbours.
static void add_line(const piece *part, const uint32_t ends[2], const mote_vec3 *tangents) {
    const view *eye = &part->lens->eye;
    mote_vec3 middles[2] = {place(part, ends[0]), place(part, ends[1])};
    mote_vec3 along = mote_vec3_sub(middles[1], middles[0]);
    corner at[2][3];

    for (int k = 0; k < 2; k++) {
        bool is_mitred = tangents && mote_vec3_dot(tangents[ends[k]], along) > 0;
        mote_vec3 to_eye = direction_to_eye(eye, middles[k]);
        mote_vec3 side =
            mote_vec3_normalize(mote_vec3_cross(is_mitred ? tangents[ends[k]] : along, to_eye));
        float pixel = lens_pixel_at(part->lens, view_point(eye, middles[k]).z);
        float radius = MAX(part->solid->line_width, pixel) / 2;

        for (int i = -1; i <= 1; i++) {
            mote_vec3 normal =
                mote_vec3_normalize(mote_vec3_add_scaled(to_eye, side, 2 * (float)i));
            mote_vec3 lit = mote_shade_surface(part->lights, part->material,
                                               part->solid->vertices[ends[k]].color, middles[k],
                                               normal, to_eye);
            at[k][i + 1] = (corner){mote_vec3_add_scaled(middles[k], side, (float)i * radius),
                                    .color = premultiplied(part, lit, ends[k])};
        }
    }

    for (int i = 0; i < 2; i++) {
        add_triangle(part, at[0][i], at[0][i + 1], at[1][i]);
        add_triangle(part, at[1][i], at[0][i + 1], at[1][i + 1]);
    }
}

// The width of a point's blur, in metres; 0 if that is under a pixel.
static float blur_of(const piece *part, mote_vec3 point) {
    const frame_camera *lens = part->lens;
    if (lens->shutter == 0 && lens->eye.lens_radius == 0)
        return 0;

    blur_pass earlier = {lens->earlier, .seconds = -lens->shutter};
    float depth = view_point(&lens->eye, point).z;
    float blur = mote_vec3_distance(point, blurred(part, &earlier, point)) +
                 2 * view_blur_at(&lens->eye, depth);
    return blur > lens_pixel_at(lens, depth) ? blur : 0;
}

// The last `mitred` lines follow the `tangents`.
static void add_piece(piece *part, float size, float blur, const mote_vec3 *tangents, int mitred) {
    const mote_solid *solid = part->solid;
    part->rotation = mote_mat3_from_quat(part->instance->rotation);
    part->passes = blur > 0 ? BLUR_PASSES : 1;
    part->overlap = MAX(BLUR_PASSES * size / (size + blur), 1);

    for (int number = 0; number < part->passes; number++) {
        if (part->passes > 1)
            part->pass = mote_blur_pass(part->lens, number, part->passes);
        for (int i = 0; solid->line_width == 0 && i < solid->index_count; i += 3)
            add_lit_triangle(part, solid->indices + i);
        for (int i = 0; solid->line_width > 0 && i < solid->index_count; i += 2)
            add_line(part, solid->indices + i,
                     i >= solid->index_count - 2 * mitred ? tangents : NULL);
    }
}

static void find_tangents(const mesh *parts, const mote_vertex *vertices, mote_vec3 *tangents) {
    memset(tangents, 0, (size_t)parts->point_count * sizeof *tangents);
    for (int i = 0; i < parts->line_count; i++) {
        const uint32_t *ends = parts->lines + 2 * i;
        mote_vec3 along = mote_vec3_sub(vertices[ends[1]].position, vertices[ends[0]].position);
        for (int k = 0; k < 2; k++)
            tangents[ends[k]] = mote_vec3_add(tangents[ends[k]], mote_vec3_normalize(along));
    }
}

// Cloth and rope are translucent as a whole, if any of their points is.
static int split_links(piece *part, const solid_source *from, const mesh *parts,
                       mote_vec3 *tangents) {
    const mote_solid *solid = part->solid;
    bool is_opaque = part->alpha == 1;
    for (int i = 0; is_opaque && i < solid->vertex_count; i++)
        is_opaque = from->alphas[i] == 1;
    if (is_opaque)
        return 1;

    float blur = 0;
    part->alphas = from->alphas;
    for (int i = 0; i < solid->vertex_count; i++)
        blur = MAX(blur, blur_of(part, solid->vertices[i].position));
    find_tangents(parts, solid->vertices, tangents);
    add_piece(part, solid->line_width > 0 ? solid->line_width : FARTHEST, blur, tangents,
              parts->line_count);
    return 0;
}

// A closed mesh is convex, so its faces need no order among themselves. They go before its centre,
// to cover a sprite there.
static int split_meshes(piece *part, const solid_source *from, const mote_sim *sim) {
    point_set points = mote_layer_points(&from->layer, sim);
    float opacity = part->alpha;
    int kept = 0;

    for (int row = 0; row < points.sprites.count; row++) {
        const mote_instance *instance = part->instance = &from->instances[row];
        part->alpha = opacity * point_opacity(&points, row);
        if (part->alpha == 1 && kept++ < row)
            from->instances[kept - 1] = *instance;
        if (part->alpha == 1 || part->alpha == 0)
            continue;

        float depth = view_point(&part->lens->eye, instance->position).z - instance->scale / 4;
        part->depth = part->solid->is_closed ? depth : 0;
        part->rank = point_rank(&points, row) & RANK_MASK;
        float blur = blur_of(part, instance->position);
        part->longest_side =
            blur > 0 ? 2 * LONGEST_SIDE + blur / lens_pixel_at(part->lens, MAX(depth, 1e-3f)) / 2
                     : LONGEST_SIDE;
        add_piece(part, instance->scale, blur, NULL, 0);
    }
    return kept;
}

void mote_split_off_faces(face_list *faces, solids *set, int solid, const mote_sim *sim,
                          const frame_camera *lens, const lighting *lights) {
    const solid_source *from = &set->sources.items[solid];
    mote_solid *split = &set->all.items[solid];
    if (!from->has_alpha)
        return;

    const mesh *parts = &sim->effect->systems[from->layer.system].links.parts;
    piece part = {faces,       lens,
                  lights,      from->material,
                  split,       from->instances,
                  &from->skin, .alpha = from->opacity};
    split->instance_count = from->linked ? split_links(&part, from, parts, set->normals)
                                         : split_meshes(&part, from, sim);
}
