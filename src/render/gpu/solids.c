// Draws a frame's solids at several samples a pixel, and resolves them into light and depths.
#include "render/gpu/renderer.h"

#include "render/camera/blur.h"

// The depth buffer's range, in distances to the camera's target: see depth.glsl.
#define NEAREST_IF_EXACT 1e-6f
#define NEAREST 1e-3f
#define FURTHEST 100.0f

typedef struct gl_solid {
    gpu_stream *vertex_stream, *instance_stream;
    mote_gl_range vertices, indices;
    gl_items instances; // of the current frame
    mote_vertex *ends;  // of lines, each of which is drawn as an instance
} gl_solid;

// The uniforms of view.glsl and depth.glsl.
typedef struct depth_uniforms {
    view_uniforms eye;
    float depth_scale;
} depth_uniforms;

// With those of instance.glsl.
typedef struct pass_uniforms {
    depth_uniforms depth;
    float gain, seconds;
    mote_vec2 lens_offset;
} pass_uniforms;

typedef struct triangle_arguments {
    pass_uniforms pass;
    mote_light light;
} triangle_arguments;

typedef struct line_arguments {
    pass_uniforms pass;
    mote_instance instance;
    float line_width;
} line_arguments;

typedef struct resolve_arguments {
    depth_uniforms depth;
    int32_t samples;
    float weight;
    int32_t has_host_depths, has_earlier, gives_depth;
} resolve_arguments;

static void upload_vertices(gpu_pool *pool, gl_solid *buffers, const mote_solid *solid) {
    for (int i = 0; buffers->ends && i < solid->index_count; i++)
        buffers->ends[i] = solid->vertices[solid->indices[i]];

    int count = buffers->ends ? solid->index_count : solid->vertex_count;
    buffers->vertices = mote_gpu_fill_stream(pool, buffers->vertex_stream,
                                             buffers->ends ? buffers->ends : solid->vertices,
                                             count * sizeof(mote_vertex));
}

static void prepare_lines(mote_gl_renderer *renderer, gl_solid *buffers, const mote_solid *solid) {
    gpu_pool *pool = &renderer->pool;
    buffers->ends = NEW_ARRAY(pool->memory, mote_vertex, solid->index_count + 1);
    pool->failed |= !buffers->ends;
    if (!renderer->line_shader)
        renderer->line_shader = mote_gpu_shader(
            pool, &(gpu_shader_desc){"lines.glsl", sizeof(line_arguments), .layouts = {"333333"}});
}

static void prepare_triangles(mote_gl_renderer *renderer, gl_solid *buffers,
                              const mote_solid *solid) {
    gpu_pool *pool = &renderer->pool;
    buffers->instance_stream = mote_gpu_stream(pool);
    buffers->indices = mote_gpu_fill_stream(pool, mote_gpu_stream(pool), solid->indices,
                                            solid->index_count * sizeof(uint32_t));
    if (!renderer->triangle_shader)
        renderer->triangle_shader = mote_gpu_shader(
            pool, &(gpu_shader_desc){"lit_triangles.glsl", sizeof(triangle_arguments),
                                     .layouts = {"333", "4433"}, .per_vertex_buffers = 1});
}

void mote_prepare_solids(mote_gl_renderer *renderer) {
    const mote_geometry *frame = &renderer->drawing->frame;
    gpu_pool *pool = &renderer->pool;
    if (frame->solid_count == 0)
        return;

    renderer->resolve_shader = mote_gpu_shader(
        pool, &(gpu_shader_desc){"resolve.glsl", .argument_size = sizeof(resolve_arguments)});
    renderer->solids = NEW_ARRAY(pool->memory, gl_solid, frame->solid_count);
    pool->failed |= !renderer->solids;

    for (int i = 0; !pool->failed && i < frame->solid_count; i++) {
        const mote_solid *solid = &frame->solids[i];
        gl_solid *buffers = &renderer->solids[i];
        buffers->vertex_stream = mote_gpu_stream(pool);
        (solid->line_width > 0 ? prepare_lines : prepare_triangles)(renderer, buffers, solid);
        if (!solid->deforms)
            upload_vertices(pool, buffers, solid);
    }
}

static void update_solid(mote_gl_renderer *renderer, int index, bool is_on_device) {
    const mote_solid *solid = &renderer->drawing->frame.solids[index];
    gl_solid *buffers = &renderer->solids[index];
    if (solid->deforms)
        upload_vertices(&renderer->pool, buffers, solid);

    if (is_on_device && solid_meshes(renderer->drawing->opaque, index))
        buffers->instances = mote_device_instances(renderer, index);
    else if (!buffers->ends)
        buffers->instances = (gl_items){
            mote_gpu_fill_stream(&renderer->pool, buffers->instance_stream, solid->instances,
                                 solid->instance_count * sizeof(mote_instance)),
            {.count = solid->instance_count}};
}

static pass_uniforms pass_uniforms_of(const mote_gl_renderer *renderer, const blur_pass *blur) {
    const mote_camera *camera = &renderer->drawing->frame.camera;
    float reach = mote_vec3_distance(camera->position, camera->target);
    float nearest = renderer->limits.has_exact_depths ? NEAREST_IF_EXACT : NEAREST;
    return (pass_uniforms){
        {view_uniforms_of(&blur->eye, renderer->framebuffer),
         blur->eye.perspective ? nearest * reach : FURTHEST * (reach + camera->height)},
        renderer->gain,
        blur->seconds,
        blur->lens_offset};
}

// Only links have lines, and they have at most one instance.
static void draw_solid(const mote_gl_renderer *renderer, int index, const pass_uniforms *pass) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const mote_solid *solid = &frame->solids[index];
    const gl_solid *buffers = &renderer->solids[index];
    triangle_arguments triangles = {*pass, frame->light};
    line_arguments lines;
    gpu_draw draw = {.target = renderer->framebuffer->samples,
                     .depths = renderer->framebuffer->sample_depths,
                     .clears = index == 0,
                     .vertices = {buffers->vertices, buffers->instances.range},
                     .indices = buffers->indices};

    if (buffers->ends) {
        lines = (line_arguments){*pass, solid->instances[0], solid->line_width};
        draw.shader = renderer->line_shader;
        draw.arguments = &lines;
        draw.vertex_count = 4;
        draw.instances.count = solid->instance_count * solid->index_count / 2;
    } else {
        draw.shader = renderer->triangle_shader;
        draw.arguments = &triangles;
        draw.culls = solid->is_closed;
        draw.vertex_count = solid->index_count;
        draw.instances = buffers->instances.count;
    }
    mote_gpu_draw(renderer->gl, &draw);
}

static void resolve(mote_gl_renderer *renderer, const gpu_texture *target,
                    const pass_uniforms *pass, int number, int passes) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    resolve_arguments arguments = {pass->depth, framebuffer->samples->samples, 1 / (float)passes,
                                   renderer->host_depths != NULL, .has_earlier = number > 0};
    gpu_draw draw = {renderer->resolve_shader, target, .blend = number > 0 ? GPU_ADD : GPU_REPLACE,
                     .arguments = &arguments,
                     .textures = {framebuffer->samples, framebuffer->sample_depths,
                                  or_blank(renderer, renderer->host_depths),
                                  framebuffer->solid_depths[(number + 1) % 2]}};
    draw_screen(renderer, draw);

    arguments.gives_depth = true;
    draw.target = renderer->depths = framebuffer->solid_depths[number % 2];
    draw.blend = GPU_REPLACE;
    draw_screen(renderer, draw);
}

void mote_gl_draw_solids(mote_gl_renderer *renderer, const gpu_texture *target, bool is_on_device) {
    const mote_drawing *drawing = renderer->drawing;
    for (int i = 0; i < drawing->frame.solid_count; i++)
        update_solid(renderer, i, is_on_device);

    // Only the device may know whether anything moves.
    bool may_blur = drawing->lens.shutter > 0 || drawing->lens.eye.lens_radius > 0;
    int passes = may_blur ? BLUR_PASSES : 1;
    for (int number = 0; number < passes && !renderer->pool.failed; number++) {
        blur_pass blur = mote_blur_pass(&drawing->lens, number, passes);
        pass_uniforms pass = pass_uniforms_of(renderer, &blur);
        for (int i = 0; i < drawing->frame.solid_count; i++)
            draw_solid(renderer, i, &pass);
        resolve(renderer, target, &pass, number, passes);
    }
}
