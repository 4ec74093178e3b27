// The lights of a frame, in the form that shading reads, and the views that their shadows need.
//
// Shadows are cast within the stage: a ball around the camera's target that holds what the camera
// sees there. Shading measures all positions from its centre, so it is as exact far from the
// origin.
#pragma once

#include "render/lighting/environment.h"
#include "render/lighting/haze.h"

#define CUBE_FACES 6

// As parts/light_uniforms.glsl declares them.
typedef struct light_uniforms {
    mote_vec3 eye_position, eye_right, eye_up, eye_forward;
    float perspective; // 1 or 0
    float pixels_per_metre, focus;
    mote_vec2 picture_centre, lens_offset;

    mote_vec3 ambient, floor_light; // the studio's sky and floor
    mote_vec3 sky, sky_side;        // the environment's +y and +x
    float environment_gain;

    // A directional light has the direction toward it as its place, and a tangent as its size.
    mote_vec3 light_places[MAX_LIGHTS], light_colors[MAX_LIGHTS], light_aims[MAX_LIGHTS];
    float light_sizes[MAX_LIGHTS];
    float cone_edges[MAX_LIGHTS], cone_slopes[MAX_LIGHTS]; // a cosine, and the rise from there
    int32_t light_count;
    int32_t local_lights, casting_lights; // a bit for each

    mote_vec3 shadow_origins[MAX_SHADOWS];
    mote_vec3 shadow_rights[MAX_SHADOWS], shadow_ups[MAX_SHADOWS], shadow_forwards[MAX_SHADOWS];
    float shadow_zooms[MAX_SHADOWS]; // as a view's
    float shadow_ends[MAX_SHADOWS];  // the depths from which heights are measured
    int32_t cube_shadows;            // a bit for each
    float shadow_side;               // texels
} light_uniforms;

_Static_assert(MAX_LIGHTS == 6 && MAX_SHADOWS == 3, "parts/light_uniforms.glsl has these too");

typedef struct lighting {
    // Of the current frame. The camera's uniforms and `shadow_side` are left to each pass.
    light_uniforms uniforms;
    mote_vec3 centre; // of the stage
    float radius;
    mote_vec3 up, ground_centre; // the latter from the stage's centre
    float ground_radius;
    mote_light key; // the first light, or a black one if that is not directional
    haze_map haze;

    bool has_solids;         // that cast shadows
    int shadow_count;        // of maps, though a light may leave its own unused
    const char *definitions; // for the image passes that include parts/lighting.glsl
    environment_map environment;
} lighting;

// Whether smoke takes any light but the key and the ambient.
static inline bool has_other_lights(const lighting *lights) {
    return lights->haze.lamp_count > 0 || lights->uniforms.light_count > 1 ||
           lights->uniforms.local_lights != 0;
}

// Whether the haze needs coarse shadow maps.
static inline bool solids_shade_smoke(const lighting *lights) {
    return lights->haze.has_smoke && lights->shadow_count > 0;
}

// False if memory runs out.
bool mote_lighting_init(lighting *lights, arena *memory, const render_settings *settings,
                        bool has_solids);

// `own` is the scene's camera, which a host's may stand in for. Returns the one light that a host
// is given.
mote_light mote_aim_lighting(lighting *lights, const render_settings *settings,
                             const mote_camera *camera, const mote_camera *own);

// The uniforms for a picture of that size. `lens_offset` is as a blur pass's.
MOTE_PRIVATE_API light_uniforms mote_lights_in_view(const lighting *lights, const view *eye,
                                                    mote_vec2 lens_offset, int width, int height);

// The side of each shadow map, for a picture of that height. It is a multiple of 3.
static inline int shadow_side(int height) {
    return MIN(ROUND_UP(height * 8 / 5 + 1, 96), 2112);
}

// A square of the shadow maps, and the view that fills it.
typedef struct shadow_tile {
    view eye;
    int left, top, side;
    float end; // the depth from which heights are measured
} shadow_tile;

// Returns how many there are.
MOTE_PRIVATE_API int mote_list_shadow_tiles(const lighting *lights, int side,
                                            shadow_tile tiles[MAX_SHADOWS * CUBE_FACES]);

// The view of the solids' reflection in the ground, which is upside down.
MOTE_PRIVATE_API view mote_mirror_view(const lighting *lights, const view *eye);

// The light of a translucent solid, which takes no shadows.
mote_vec3 mote_shade_surface(const lighting *lights, const material_style *material,
                             mote_vec3 color, mote_vec3 position, mote_vec3 normal,
                             mote_vec3 to_eye);
