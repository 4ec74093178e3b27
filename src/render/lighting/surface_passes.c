// Draws the solids and the ground, for either renderer.
#include "render/lighting/surface_passes.h"

#include "render/camera/blur.h"

static bool has_mirror(const mote_drawing *drawing) {
    return drawing->lights.has_solids && drawing->settings.style.ground.is_shown &&
           !drawing->settings.tone.is_transparent;
}

// The side of each pass's share of the lens, over its radius. The shares are uneven, so they
// overlap.
#define LENS_GAP 0.7f

// The passes keep to this much of the lens, which with the filter gives the spread of the whole:
// the square root of 1 - LENS_GAP^2 / 3.
#define LENS_USED 0.9147f

static bool fills_gaps(const mote_drawing *drawing) {
    const scene_style *style = &drawing->settings.style;
    return drawing->frame.solid_count > 0 &&
           (is_stated(&style->values, offsetof(scene_style, shutter)) ||
            is_stated(&style->camera.values, offsetof(camera_style, aperture)));
}

static int mirror_size(int size) {
    return DIVIDE_UP(size, 2);
}

bool mote_describe_surface_pass(const mote_drawing *drawing, surface_pass which,
                                image_pass_desc *desc) {
    static const char *const files[] = {
        "parts/surface_limits.glsl",      "parts/surface_visibility.glsl",
        "parts/surface_solids.glsl",      "parts/surface_reflections.glsl",
        "parts/surface_ground.glsl",      "parts/surface_gaps.glsl",
        "parts/surface_nearby_gaps.glsl", "parts/surface_blur.glsl"};

    *desc = (image_pass_desc){files[which], sizeof(surface_uniforms), drawing->lights.definitions};
    if (which == PASS_LIMITS || which == PASS_GROUND)
        return drawing->settings.style.ground.is_shown;
    if (which >= PASS_GAPS)
        return fills_gaps(drawing);
    if (which == PASS_SOLIDS)
        return drawing->frame.solid_count > 0;
    return which == PASS_REFLECTIONS ? has_mirror(drawing) : drawing->lights.has_solids;
}

image_shape mote_surface_image_shape(const mote_drawing *drawing, surface_image image, int width,
                                     int height) {
    int count = drawing->frame.solid_count, side = shadow_side(height);
    if (image == IMAGE_SHADOWS)
        return (image_shape){side, side * drawing->lights.shadow_count,
                             drawing->lights.shadow_count > 0};
    if (image == IMAGE_MATERIALS)
        return (image_shape){count, 2, 4 * (count > 0)};
    if (image == IMAGE_LIMITS)
        return (image_shape){width, height, drawing->settings.style.ground.is_shown};
    if (image == IMAGE_COPIES || image == IMAGE_GAPS)
        return (image_shape){width, height, 4 * fills_gaps(drawing)};
    if (image == IMAGE_MIRROR || image == IMAGE_REFLECTIONS)
        return (image_shape){mirror_size(width), mirror_size(height), 4 * has_mirror(drawing)};

    bool is_layer = image >= IMAGE_NEAR_COLORS && image <= IMAGE_FAR_NORMALS;
    bool is_used = is_layer ? count > 0 : image == IMAGE_VISIBILITIES && drawing->lights.has_solids;
    return (image_shape){width, height, 4 * is_used};
}

mote_vec4 mote_material_texel(const mote_drawing *drawing, int solid, int row) {
    static const material_style matte = {.roughness = 1};
    const material_style *material = drawing->opaque->sources.items[solid].material;
    material = material ? material : &matte;
    return row == 0 ? mote_vec4_make(material->roughness, material->metal, material->emission,
                                     material->translucency)
                    : mote_vec4_make(material->is_holdout ? 0.0f : 1.0f, 0, 0, 0);
}

static surface_uniforms uniforms_of(const mote_drawing *drawing, const surface_device *device,
                                    const solid_view *seen, float weight) {
    const lighting *lights = &drawing->lights;
    const scene_style *style = &drawing->settings.style;
    return (surface_uniforms){
        mote_lights_in_view(lights, &seen->eye, seen->lens_offset, seen->width, seen->height),
        lights->ground_centre,
        lights->up,
        vec3_of(style->ground.color),
        style->ground.roughness,
        style->ground.reflection,
        lights->ground_radius,
        style->occlusion,
        device->gain,
        weight,
        drawing->settings.tone.is_transparent,
        device->has_host_depths,
        seen->is_mirror,
        .is_far = false};
}

static void light_layers(const surface_device *device, surface_image target,
                         surface_uniforms uniforms) {
    for (uniforms.is_far = 0; uniforms.is_far < 2; uniforms.is_far++)
        device->run(device->own, PASS_SOLIDS, target, &uniforms);
}

static void draw_reflections(const mote_drawing *drawing, const surface_device *device,
                             solid_view seen) {
    seen.eye = mote_mirror_view(&drawing->lights, &seen.eye);
    seen.eye.zoom *= (float)seen.height / (float)(2 * mirror_size(seen.height));
    seen.lens_offset.y = -seen.lens_offset.y;
    seen.width = mirror_size(seen.width);
    seen.height = mirror_size(seen.height);
    seen.is_mirror = true;

    surface_uniforms uniforms = uniforms_of(drawing, device, &seen, 1);
    device->draw_layers(device->own, &seen);
    device->clear(device->own, IMAGE_MIRROR);
    light_layers(device, IMAGE_MIRROR, uniforms);
    device->run(device->own, PASS_REFLECTIONS, IMAGE_REFLECTIONS, &uniforms);
}

static mote_vec3 change_per_pass(mote_vec3 now, mote_vec3 earlier) {
    return mote_vec3_scale(mote_vec3_sub(now, earlier), 1.0f / BLUR_PASSES);
}

// Motion takes a second drawing of the layers, with velocities for colours.
static void measure_gaps(const frame_camera *lens, const surface_device *device, solid_view seen,
                         surface_uniforms uniforms) {
    const view *now = &lens->eye, *earlier = &lens->earlier;
    uniforms.gap_seconds = lens->shutter / BLUR_PASSES;
    uniforms.gap_lens = LENS_GAP * now->lens_radius;
    uniforms.gap_position = change_per_pass(now->position, earlier->position);
    uniforms.gap_right = change_per_pass(now->right, earlier->right);
    uniforms.gap_up = change_per_pass(now->up, earlier->up);
    uniforms.gap_forward = change_per_pass(now->forward, earlier->forward);
    uniforms.gap_zoom = (1 - earlier->zoom / now->zoom) / BLUR_PASSES;

    seen.shows_velocity = true;
    if (lens->shutter > 0)
        device->draw_layers(device->own, &seen);
    device->run(device->own, PASS_GAPS, IMAGE_GAPS, &uniforms);
}

void mote_draw_surfaces(const mote_drawing *drawing, const surface_device *device, int passes) {
    const ground_style *ground = &drawing->settings.style.ground;
    bool smooths = passes > 1 && fills_gaps(drawing);
    surface_image target = smooths ? IMAGE_COPIES : IMAGE_LIGHT;
    for (surface_image image = IMAGE_COPIES; smooths && image <= IMAGE_GAPS; image++)
        device->clear(device->own, image);

    for (int number = 0; number < passes; number++) {
        blur_pass blur = mote_blur_pass(&drawing->lens, number, passes);
        blur.lens_offset = mote_vec2_scale(blur.lens_offset, smooths ? LENS_USED : 1);
        solid_view seen = {blur.eye,      blur.lens_offset, blur.seconds,
                           device->width, device->height,   .number = number};
        surface_uniforms uniforms = uniforms_of(drawing, device, &seen, 1 / (float)passes);

        if (drawing->lights.shadow_count > 0 && (number == 0 || drawing->lens.shutter > 0))
            device->draw_shadows(device->own, blur.seconds);
        if (has_mirror(drawing) && ground->reflection > 0)
            draw_reflections(drawing, device, seen);
        if (ground->is_shown)
            device->run(device->own, PASS_LIMITS, IMAGE_LIMITS, &uniforms);

        device->draw_layers(device->own, &seen);
        if (drawing->lights.has_solids)
            device->run(device->own, PASS_VISIBILITY, IMAGE_VISIBILITIES, &uniforms);
        if (drawing->frame.solid_count > 0)
            light_layers(device, target, uniforms);
        if (ground->is_shown)
            device->run(device->own, PASS_GROUND, target, &uniforms);
        if (smooths)
            measure_gaps(&drawing->lens, device, seen, uniforms);

        // The far layer is done with, so its colours hold the nearby gaps.
        if (smooths && number == passes - 1) {
            device->run(device->own, PASS_NEARBY_GAPS, IMAGE_FAR_COLORS, &uniforms);
            device->run(device->own, PASS_BLUR, IMAGE_LIGHT, &uniforms);
        }
    }
}
