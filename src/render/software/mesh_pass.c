// The mesh pass: draws a frame's solids and ground into the framebuffer, by the passes of
// lighting/surface_passes.h.
#include "render/software/mesh_pass.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "render/camera/blur.h"
#include "render/point_set.h"
#include "render/software/layers.h"
#include "render/software/solid_raster.h"

#define CHUNK 4096 // dots

struct mesh_pass {
    const mote_drawing *drawing;
    solid_raster *raster;
    image_pass *passes[SURFACE_PASSES];
    planar_image environment;
    float *alphas;
    hdr_framebuffer *framebuffer; // that is being drawn
};

static void store_texel(const planar_image *image, int x, int y, mote_vec4 texel) {
    const float channels[4] = {texel.x, texel.y, texel.z, texel.w};
    for (int k = 0; k < 4; k++)
        planar_row(image, k, y)[x] = channels[k];
}

static bool copy_environment(arena *memory, const mote_vec4 *from, planar_image *image) {
    if (!mote_planar_create(image, memory, ENVIRONMENT_SIDE, 2 * ENVIRONMENT_SIDE, 4))
        return false;

    for (int i = 0; i < image->width * image->height; i++)
        store_texel(image, i % image->width, i / image->width, from[i]);
    return true;
}

mesh_pass *mote_mesh_pass_create(arena *memory, const mote_drawing *drawing) {
    mesh_pass *meshes = NEW(memory, mesh_pass);
    const mote_vec4 *environment = drawing->lights.environment.texels;
    if (!meshes || (environment && !copy_environment(memory, environment, &meshes->environment)))
        return NULL;

    for (surface_pass which = 0; which < SURFACE_PASSES; which++) {
        image_pass_desc desc;
        if (!mote_describe_surface_pass(drawing, which, &desc))
            continue;

        meshes->passes[which] =
            mote_image_pass_create(memory, drawing->effect->context, &desc,
                                   adds_to_target(which) ? PASS_ADD : PASS_REPLACE);
        if (!meshes->passes[which])
            return NULL;
    }

    meshes->drawing = drawing;
    meshes->raster = mote_solid_raster_create(memory, drawing);
    return meshes->raster ? meshes : NULL;
}

bool mote_mesh_pass_reserve(mesh_pass *meshes) {
    const mote_drawing *drawing = meshes->drawing;
    size_t dots = 1;
    for (int i = 0; i < drawing->frame.dots_count; i++)
        dots = MAX(dots, (size_t)drawing->capacities[drawing->frame.dots[i].system]);
    return mote_solid_raster_reserve(meshes->raster) &&
           mote_replace(drawing->effect->context, &meshes->alphas, ROUND_UP(dots, 32),
                        sizeof(float));
}

void mote_mesh_pass_destroy(mesh_pass *meshes) {
    if (!meshes)
        return;

    mote_release(meshes->drawing->effect->context, meshes->alphas);
    mote_solid_raster_destroy(meshes->raster);
}

bool mote_mesh_pass_fit(const mesh_pass *meshes, hdr_framebuffer *framebuffer) {
    const framebuffer_level *level = &framebuffer->levels[0];
    arena *memory = &framebuffer->surface_memory;
    *memory = (arena){.context = framebuffer->context};
    planar_image *images = framebuffer->surfaces = NEW_ARRAY(memory, planar_image, SURFACE_IMAGES);
    if (!images)
        return false;

    const haze_map *haze = &meshes->drawing->lights.haze;
    if (haze->table)
        images[IMAGE_HAZE] =
            (planar_image){HAZE_WIDTH, haze_rows(haze), {haze->table}, .stride = HAZE_WIDTH};
    images[IMAGE_ENVIRONMENT] = meshes->environment;
    for (surface_image image = 0; image < SURFACE_IMAGES; image++) {
        image_shape shape =
            mote_surface_image_shape(meshes->drawing, image, level->width, level->height);
        if (shape.channels == 0)
            continue;
        if (!mote_planar_create(&images[image], memory, shape.width + MAX_LANES, shape.height,
                                shape.channels))
            return false;
        images[image].width = shape.width;
    }
    return mote_reserve_scratch(framebuffer->context,
                                mote_solid_raster_scratch_size(meshes->raster, level->width));
}

static void draw_shadows(void *own, float seconds) {
    const mesh_pass *meshes = own;
    mote_rasterise_shadows(meshes->raster, seconds, &meshes->framebuffer->surfaces[IMAGE_SHADOWS]);
}

static void draw_layers(void *own, const solid_view *seen) {
    const mesh_pass *meshes = own;
    const planar_image *images = meshes->framebuffer->surfaces;
    const planar_image *limits = images[IMAGE_LIMITS].width > 0 ? &images[IMAGE_LIMITS] : NULL;
    planar_image depths = plane_image(meshes->framebuffer, meshes->framebuffer->depths);
    layer_job job = {&images[IMAGE_NEAR_COLORS], seen->is_mirror ? NULL : limits,
                     seen->is_mirror ? NULL : &depths, seen->number > 0};

    if (meshes->drawing->frame.solid_count > 0) {
        mote_rasterise_solids(meshes->raster, seen, mote_merge_samples, &job);
        return;
    }

    for (int y = 0; y < depths.height; y++) {
        float *row = planar_row(&depths, 0, y);
        for (int x = 0; x < depths.width; x++)
            row[x] = limits ? planar_row(limits, 0, y)[x] : INFINITY;
    }
}

static void clear(void *own, surface_image target) {
    const planar_image *image = &((mesh_pass *)own)->framebuffer->surfaces[target];
    memset(image->channels[0], 0, (size_t)image->stride * image->height * sizeof(float));
}

static void run(void *own, surface_pass which, surface_image target,
                const surface_uniforms *uniforms) {
    const mesh_pass *meshes = own;
    const planar_image *images = meshes->framebuffer->surfaces;
    planar_image light = level_image(meshes->framebuffer, 0);
    image_job job = {meshes->passes[which], target == IMAGE_LIGHT ? &light : &images[target],
                     .arguments = uniforms};
    for (surface_image image = 0; image < SURFACE_IMAGES; image++)
        job.images[image] = images[image].width > 0 ? &images[image] : NULL;
    mote_image_pass_run(&job);
}

static bool is_blurred(const mote_drawing *drawing) {
    const frame_camera *lens = &drawing->lens;
    bool moves = mote_vec3_distance(lens->eye.position, lens->earlier.position) > 0 ||
                 mote_vec3_distance(lens->eye.forward, lens->earlier.forward) > 0 ||
                 lens->eye.zoom != lens->earlier.zoom;

    for (int i = 0; lens->shutter > 0 && i < drawing->frame.solid_count; i++) {
        const mote_solid *solid = &drawing->frame.solids[i];
        for (int k = 0; !moves && k < solid->instance_count; k++)
            moves = mote_vec3_length_squared(solid->instances[k].velocity) > 0;
    }
    return moves || lens->eye.lens_radius > 0;
}

void mote_mesh_pass_draw(mesh_pass *meshes, hdr_framebuffer *framebuffer) {
    const mote_drawing *drawing = meshes->drawing;
    for (int i = 0; i < 2 * drawing->frame.solid_count; i++)
        store_texel(&framebuffer->surfaces[IMAGE_MATERIALS], i / 2, i % 2,
                    mote_material_texel(drawing, i / 2, i % 2));

    const framebuffer_level *level = &framebuffer->levels[0];
    surface_device device = {meshes, draw_shadows, draw_layers,   clear,
                             run,    level->width, level->height, .gain = 1};
    meshes->framebuffer = framebuffer;
    mote_draw_surfaces(drawing, &device, is_blurred(drawing) ? BLUR_PASSES : 1);
}

typedef struct occlusion_job {
    const hdr_framebuffer *framebuffer;
    projector to_screen;
    const sprite_set *dots;
    float *alphas;
} occlusion_job;

// A dot is a ball, so one on a surface shows.
static void occlude_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const occlusion_job *job = argument;
    const framebuffer_level *level = &job->framebuffer->levels[0];
    const sprite_set *dots = job->dots;

    for (int row = chunk * CHUNK; row < MIN((chunk + 1) * CHUNK, dots->count); row++) {
        projected_point at = project_point(&job->to_screen, vector_at(dots->position, row));
        int x = (int)mote_clamp(at.x / at.w + 0.5f, 0, (float)level->width - 1);
        int y = (int)mote_clamp(at.y / at.w + 0.5f, 0, (float)level->height - 1);
        float radius = dots->size / 2 * (dots->scale ? dots->scale[row] : 1);
        bool shows = at.depth - radius < job->framebuffer->depths[(size_t)y * level->stride + x];
        job->alphas[row] = !shows ? 0 : dots->color[3] ? dots->color[3][row] : 1;
    }
}

void mote_occlude_dots(mesh_pass *meshes, const hdr_framebuffer *framebuffer, sprite_set *dots) {
    const view *eye = &meshes->drawing->lens.eye;
    occlusion_job job = {framebuffer, projector_of(eye, &framebuffer->levels[0], (mote_vec2){0}),
                         dots, meshes->alphas};
    mote_parallel_for(framebuffer->context, DIVIDE_UP(dots->count, CHUNK), occlude_chunk, &job);
    dots->color[3] = meshes->alphas;
}
