// The shadow that the splats of all volumes cast on one another.
#pragma once

#include "render/point_set.h"

typedef struct volume volume;

// NULL if memory runs out.
volume *mote_volume_create(arena *memory);

// Some points that are drawn as a volume.
typedef struct splat_cloud {
    point_set points;
    float area; // shadowed by an opaque splat, over its squared size
} splat_cloud;

// The axes of the shadow grid. The third points along the light's rays.
static inline void volume_axes(const mote_light *light, mote_vec3 axes[3]) {
    mote_vec3 aside = mote_vec3_cross(light->from, light->sky);
    axes[2] = mote_vec3_negate(light->from);
    axes[0] = mote_vec3_length(aside) > 1e-3f ? mote_vec3_normalize(aside)
                                              : mote_vec3_perpendicular(light->from);
    axes[1] = mote_vec3_cross(axes[2], axes[0]);
}

void mote_volume_cast(volume *shadows, const mote_context *context, const mote_light *light,
                      const splat_cloud *clouds, int count);

// The light that a splat at `position` scatters. `strength` multiplies the optical depth.
mote_vec3 mote_volume_light(const volume *shadows, mote_vec3 position, float strength);
