// Draws the solids and the ground, for either renderer.
#include "render/lighting/surface_passes.h"

#include "render/camera/blur.h"

static bool has_mirror(const mote_drawing *drawing) {
    return drawing->lights.has_solids && drawing->settings.style.ground.is_shown &&
           !drawing->settings.tone.is_transparent;
}

static int mirror_size(int size) {
    return DIVIDE_UP(size, 2);
}

bool mote_describe_surface_pass(const mote_drawing *drawing, surface_pass which,
                                image_pass_desc *desc) {
    static const char *const files[] = {
        "parts/surface_limits.glsl", "parts/surface_visibility.glsl", "parts/surface_solids.glsl",
        "parts/surface_reflections.glsl", "parts/surface_ground.glsl"};

    *desc = (image_pass_desc){files[which], sizeof(surface_uniforms), drawing->lights.definitions};
    if (which == PASS_LIMITS || which == PASS_GROUND)
        return drawing->settings.style.ground.is_shown;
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
                    : mote_vec4_make(!material->is_holdout, 0, 0, 0);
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

void mote_draw_surfaces(const mote_drawing *drawing, const surface_device *device, int passes) {
    const ground_style *ground = &drawing->settings.style.ground;
    for (int number = 0; number < passes; number++) {
        blur_pass blur = mote_blur_pass(&drawing->lens, number, passes);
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
            light_layers(device, IMAGE_LIGHT, uniforms);
        if (ground->is_shown)
            device->run(device->own, PASS_GROUND, IMAGE_LIGHT, &uniforms);
    }
}
