// Places a frame's lights, their shadow maps and the ground.
#include "render/lighting/lighting.h"

#include "base/string_builder.h"

#include "render/lighting/dialect.h"

#include "render/parts/light_sources.glsl"
#include "render/parts/reflectance.glsl"

// In heights of the picture at the camera's target.
#define STAGE_RADIUS 1.2f
#define GROUND_RADIUS 1.25f

// A solid this many of the stage's radii toward a directional light still casts a shadow.
#define SHADOW_REACH 16.0f

// One map serves a light that needs no wider view than this tangent, and a cube serves any other.
#define WIDEST_SHADOW 1.4f
#define CUBE_MARGIN 1.1f // so that a filter stays within a face

bool mote_lighting_init(lighting *lights, arena *memory, const render_settings *settings,
                        bool has_solids) {
    const scene_style *style = &settings->style;
    *lights = (lighting){.has_solids = has_solids};
    for (int i = 0; has_solids && i < style->light_count; i++)
        if (style->lights[i].casts_shadows)
            lights->shadow_count = i + 1;

    const haze_map *haze = &lights->haze;
    if (!mote_haze_init(&lights->haze, memory, settings, has_solids || style->ground.is_shown))
        return false;

    bool has_environment = style->environment.size[0] > 0;
    string_builder text = {.memory = memory};
    mote_string_print(&text,
                      "#define LIGHT_COUNT %d\n#define HAS_SOLIDS %d\n#define HAS_GROUND %d\n"
                      "#define HAS_ENVIRONMENT %d\n#define ENVIRONMENT_SIDE %d\n"
                      "#define HAZE_SHADING %d\n#define LAMP_COUNT %d\n",
                      style->light_count, has_solids, style->ground.is_shown, has_environment,
                      ENVIRONMENT_SIDE, haze->has_matter ? haze->shading : 0, haze->lamp_count);
    lights->definitions = text.bytes;
    return !text.failed && (!has_environment || mote_filter_environment(memory, &style->environment,
                                                                        &lights->environment));
}

static float height_at_target(const mote_camera *camera) {
    view eye = view_of(camera);
    return (eye.perspective ? mote_vec3_distance(camera->position, camera->target) : 1) / eye.zoom;
}

static vec3 from_view(const view *eye, float right, float up, float away) {
    return unit(addScaled(addScaled(scaled(eye->right, right), eye->up, up), eye->forward, away));
}

// The direction to a view's right that is level.
static vec3 level_right(const view *eye, vec3 up) {
    vec3 right = mote_vec3_slide(eye->right, up);
    return lengthOf(right) > 1e-3f ? unit(right) : mote_vec3_perpendicular(up);
}

// The default light stays at the camera's upper left. Over a ground it stands still instead, as
// shadows that follow the camera would give that away.
static vec3 default_direction(const lighting *lights, const scene_style *style, const view *eye) {
    const light_uniforms *to = &lights->uniforms;
    if (!style->ground.is_shown)
        return from_view(eye, -0.72f, 0.48f, -0.5f);

    vec3 front = cross(to->sky_side, to->sky);
    return unit(addScaled(addScaled(scaled(to->sky_side, -0.62f), to->sky, 0.72f), front, 0.3f));
}

static void place_sky(lighting *lights, const render_settings *settings, const mote_camera *camera,
                      const view *eye) {
    const scene_style *style = &settings->style;
    light_uniforms *to = &lights->uniforms;
    bool is_fixed = style->ground.is_shown || lights->environment.texels;
    bool follows_eye = !is_fixed && style->light_count > 0 && style->lights[0].is_automatic;
    view own = view_of(&settings->camera);

    to->sky = is_fixed      ? lights->up
              : follows_eye ? from_view(eye, 0.7f, 0.7f, -0.14f)
                            : unit(camera->up);
    to->sky_side = level_right(is_fixed ? &own : eye, to->sky);
    to->environment_gain = style->environment_gain;
    to->ambient =
        scaled(lights->environment.texels ? lights->environment.mean : vec3_of(style->ambient),
               style->environment_gain);
    to->floor_light = scaled(to->ambient, 0.4f);
}

static void turn_environment(lighting *lights, float degrees) {
    light_uniforms *to = &lights->uniforms;
    view world = {.right = {1, 0, 0}};
    vec3 side = lights->environment.texels ? level_right(&world, to->sky) : to->sky_side;
    to->sky_side =
        mote_quat_rotate(mote_quat_from_axis_angle(to->sky, mote_radians(degrees)), side);
}

static void place_light(lighting *lights, int index, const light_style *light, vec3 automatic) {
    light_uniforms *to = &lights->uniforms;
    vec3 place = vec3_of(light->place);
    to->light_colors[index] = scaled(vec3_of(light->color), light->intensity);
    to->cone_edges[index] = -2;
    to->cone_slopes[index] = 1;
    if (light->kind == LIGHT_DIRECTIONAL) {
        to->light_places[index] = light->is_automatic ? automatic : unit(place);
        to->light_sizes[index] = mote_tan(mote_radians(light->size) / 2);
        return;
    }

    to->local_lights |= 1 << index;
    to->light_places[index] = sub(place, lights->centre);
    to->light_sizes[index] = light->size / 2;
    to->light_aims[index] = unit(sub(vec3_of(light->target), place));
    if (light->kind == LIGHT_SPOT) {
        float edge = mote_radians(light->angle) / 2;
        to->cone_edges[index] = mote_cos(edge);
        to->cone_slopes[index] =
            1 / MAX(mote_cos(edge * (1 - light->softness)) - mote_cos(edge), 1e-5f);
    }
}

static void place_shadow(lighting *lights, int index, const light_style *light) {
    light_uniforms *to = &lights->uniforms;
    vec3 place = to->light_places[index];
    vec3 forward = unit(negated(place));
    float radius = lights->radius;
    float half_width = radius;

    if (light->kind == LIGHT_DIRECTIONAL) {
        place = scaled(place, SHADOW_REACH * radius);
    } else {
        float cone = light->kind == LIGHT_SPOT && light->angle < 170
                         ? 1.15f * mote_tan(mote_radians(light->angle) / 2)
                         : INFINITY;
        half_width = radius / sqrtf(MAX(dot(place, place) - radius * radius, 0));
        forward = cone < half_width ? to->light_aims[index] : forward;
        half_width = MIN(cone, half_width);
        if (!(half_width <= WIDEST_SHADOW && lengthOf(forward) > 0)) {
            to->cube_shadows |= 1 << index;
            half_width = CUBE_MARGIN;
        }
    }

    vec3 right = cross(forward, lights->up);
    right = lengthOf(right) > 1e-3f ? unit(right) : mote_vec3_perpendicular(lights->up);
    to->casting_lights |= 1 << index;
    to->shadow_origins[index] = place;
    to->shadow_rights[index] = right;
    to->shadow_ups[index] = cross(right, forward);
    to->shadow_forwards[index] = forward;
    to->shadow_zooms[index] = 0.5f / half_width;
    to->shadow_ends[index] = lengthOf(place) + SHADOW_REACH * radius;
}

// The ground lies under the scene's own camera, and stays there as a host's moves about.
static void place_ground(lighting *lights, const render_settings *settings,
                         const mote_camera *own) {
    const ground_style *ground = &settings->style.ground;
    light_uniforms *to = &lights->uniforms;
    vec3 target = own->target;
    vec3 under = addScaled(target, lights->up, ground->height - dot(target, lights->up));
    lights->ground_centre = sub(under, lights->centre);
    lights->ground_radius =
        ground->radius > 0 ? ground->radius : GROUND_RADIUS * height_at_target(own);

    vec3 falling = scaled(to->ambient, 1.6f);
    for (int i = 0; i < to->light_count; i++) {
        Incident light = incidentLight(to, i, lights->ground_centre);
        if (!hasBit(to->local_lights, i))
            falling = addScaled(falling, light.color, MAX(dot(light.direction, lights->up), 0));
    }
    to->floor_light = scaled(multiplied(falling, vec3_of(ground->color)), 0.6f);
}

mote_light mote_aim_lighting(lighting *lights, const render_settings *settings,
                             const mote_camera *camera, const mote_camera *own) {
    const scene_style *style = &settings->style;
    view eye = view_of(camera);
    light_uniforms *to = &lights->uniforms;
    *to = (light_uniforms){.light_count = style->light_count};
    lights->up = unit(vec3_of(style->camera.up));
    lights->centre = camera->target;
    lights->radius = STAGE_RADIUS * MAX(height_at_target(camera), height_at_target(own));

    place_sky(lights, settings, camera, &eye);
    for (int i = 0; i < style->light_count; i++) {
        place_light(lights, i, &style->lights[i], default_direction(lights, style, &eye));
        if (i < lights->shadow_count && style->lights[i].casts_shadows)
            place_shadow(lights, i, &style->lights[i]);
    }
    turn_environment(lights, style->environment_rotation);
    if (style->ground.is_shown)
        place_ground(lights, settings, own);

    Incident first = incidentLight(to, 0, vec3(0, 0, 0));
    mote_light given = {lengthOf(first.direction) > 0 ? first.direction : to->sky, first.color,
                        to->sky, to->ambient};
    lights->key = given;
    if (hasBit(to->local_lights, 0))
        lights->key.color = vec3(0, 0, 0);
    return given;
}

light_uniforms mote_lights_in_view(const lighting *lights, const view *eye, mote_vec2 lens_offset,
                                   int width, int height) {
    light_uniforms seen = lights->uniforms;
    seen.eye_position = sub(eye->position, lights->centre);
    seen.eye_right = eye->right;
    seen.eye_up = eye->up;
    seen.eye_forward = eye->forward;
    seen.perspective = eye->perspective;
    seen.pixels_per_metre = eye->zoom * (float)height;
    seen.focus = eye->focus;
    seen.picture_centre = mote_vec2_make((float)(width - 1) / 2, (float)(height - 1) / 2);
    seen.lens_offset = lens_offset;
    seen.shadow_side = (float)shadow_side(height);
    return seen;
}

int mote_list_shadow_tiles(const lighting *lights, int side,
                           shadow_tile tiles[MAX_SHADOWS * CUBE_FACES]) {
    Lights all = &lights->uniforms;
    int count = 0;
    for (int i = 0; i < lights->shadow_count; i++) {
        bool is_cube = hasBit(all->cube_shadows, i);
        int faces = !hasBit(all->casting_lights, i) ? 0 : is_cube ? CUBE_FACES : 1;
        int tile = is_cube ? side / 3 : side;
        for (int face = 0; face < faces; face++) {
            mat3 axes = mote_mat3_transpose(mat3(inShadowFrame(all, i, face, vec3(1, 0, 0)),
                                                 inShadowFrame(all, i, face, vec3(0, 1, 0)),
                                                 inShadowFrame(all, i, face, vec3(0, 0, 1))));
            view eye = {add(lights->centre, all->shadow_origins[i]),
                        axes.columns[0],
                        axes.columns[1],
                        axes.columns[2],
                        hasBit(all->local_lights, i),
                        all->shadow_zooms[i],
                        .focus = 1};
            tiles[count++] = (shadow_tile){eye, face / 2 * tile, i * side + face % 2 * tile, tile,
                                           all->shadow_ends[i]};
        }
    }
    return count;
}

view mote_mirror_view(const lighting *lights, const view *eye) {
    vec3 on_ground = add(lights->centre, lights->ground_centre);
    view mirrored = *eye;
    mirrored.position =
        addScaled(eye->position, lights->up, -2 * dot(sub(eye->position, on_ground), lights->up));
    mirrored.right = mote_vec3_reflect(eye->right, lights->up);
    mirrored.up = negated(mote_vec3_reflect(eye->up, lights->up));
    mirrored.forward = mote_vec3_reflect(eye->forward, lights->up);
    return mirrored;
}

mote_vec3 mote_shade_surface(const lighting *lights, const material_style *material,
                             mote_vec3 color, mote_vec3 position, mote_vec3 normal,
                             mote_vec3 to_eye) {
    Lights all = &lights->uniforms;
    Surface surface = {
        sub(position, lights->centre), normal, to_eye, color, material->roughness, material->metal,
        material->translucency};
    vec3 sum = indirectLight(surface, studioIrradiance(all, normal),
                             studioRadiance(all, mirrorDirection(surface), surface.roughness));
    for (int i = 0; i < all->light_count; i++)
        sum = add(sum, directLight(surface, incidentLight(all, i, surface.position)));
    return addScaled(sum, color, material->emission);
}
