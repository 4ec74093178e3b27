// Rasterises a frame's solids: into the layers of lighting/surface_passes.h, or into shadow maps.
#include "render/gpu/renderer.h"

// The depth buffer's range, in distances to the camera's target: see depth.glsl.
#define NEAREST_IF_EXACT 1e-6f
#define NEAREST 1e-3f
#define FURTHEST 100.0f

typedef struct gl_solid {
    gpu_stream *vertex_stream, *instance_stream;
    mote_gl_range vertices, indices, uvs;
    gl_items instances; // of the current frame
    mote_vertex *ends;  // of lines, each of which is drawn as an instance
} gl_solid;

// The uniforms of view.glsl and depth.glsl.
typedef struct depth_uniforms {
    view_uniforms eye;
    float depth_scale;
} depth_uniforms;

// What a draw leaves in each sample. A target holds only one of these.
enum {
    STORES_COLOR,
    STORES_NORMAL,
    STORES_HEIGHT
};

// With those of instance.glsl.
typedef struct pass_uniforms {
    depth_uniforms depth;
    float seconds;
    mote_vec2 lens_offset, tile_corner, target_size;
    float shadow_end;
    int32_t stores;
    float solid;
    int32_t shows_velocity;
    float texel_density;
} pass_uniforms;

typedef struct line_arguments {
    pass_uniforms pass;
    mote_instance instance;
    float line_width;
} line_arguments;

typedef struct layer_arguments {
    depth_uniforms depth;
    int32_t samples, has_limits, has_earlier, image;
} layer_arguments;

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

static void prepare_spheres(mote_gl_renderer *renderer, gl_solid *buffers) {
    buffers->instance_stream = mote_gpu_stream(&renderer->pool);
    if (!renderer->sphere_shader)
        renderer->sphere_shader = mote_gpu_shader(
            &renderer->pool,
            &(gpu_shader_desc){"spheres.glsl", sizeof(pass_uniforms), .layouts = {"4433"}});
}

static bool is_sphere(const mote_gl_renderer *renderer, int solid) {
    return renderer->drawing->opaque->sources.items[solid].is_sphere;
}

static void prepare_triangles(mote_gl_renderer *renderer, gl_solid *buffers,
                              const mote_solid *solid) {
    gpu_pool *pool = &renderer->pool;
    buffers->instance_stream = mote_gpu_stream(pool);
    buffers->indices = mote_gpu_fill_stream(pool, mote_gpu_stream(pool), solid->indices,
                                            solid->index_count * sizeof(uint32_t));
    if (!renderer->triangle_shader)
        renderer->triangle_shader = mote_gpu_shader(
            pool, &(gpu_shader_desc){"triangles.glsl", sizeof(pass_uniforms),
                                     .layouts = {"333", "4433"}, .per_vertex_buffers = 1});
}

static void prepare_skin(mote_gl_renderer *renderer, gl_solid *buffers, const mote_vec2 *uvs,
                         int count) {
    gpu_pool *pool = &renderer->pool;
    buffers->uvs = mote_gpu_fill_stream(pool, mote_gpu_stream(pool), uvs, count * sizeof *uvs);
    if (!renderer->skin_shader)
        renderer->skin_shader = mote_gpu_shader(
            pool, &(gpu_shader_desc){"triangles.glsl", sizeof(pass_uniforms),
                                     "#define HAS_SKIN\nuniform sampler2DArray skin;",
                                     .layouts = {"333", "2", "4433"}, .per_vertex_buffers = 2});
}

void mote_prepare_solids(mote_gl_renderer *renderer) {
    const mote_geometry *frame = &renderer->drawing->frame;
    gpu_pool *pool = &renderer->pool;
    if (frame->solid_count == 0)
        return;

    renderer->layer_shader = mote_gpu_shader(
        pool, &(gpu_shader_desc){"layers.glsl", .argument_size = sizeof(layer_arguments)});
    renderer->solids = NEW_ARRAY(pool->memory, gl_solid, frame->solid_count);
    pool->failed |= !renderer->solids;

    for (int i = 0; !pool->failed && i < frame->solid_count; i++) {
        const mote_solid *solid = &frame->solids[i];
        gl_solid *buffers = &renderer->solids[i];
        if (is_sphere(renderer, i)) {
            prepare_spheres(renderer, buffers);
            continue;
        }

        buffers->vertex_stream = mote_gpu_stream(pool);
        (solid->line_width > 0 ? prepare_lines : prepare_triangles)(renderer, buffers, solid);
        if (frame->skins[i].uvs)
            prepare_skin(renderer, buffers, frame->skins[i].uvs, solid->vertex_count);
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

void mote_gl_update_solids(mote_gl_renderer *renderer, bool is_on_device) {
    for (int i = 0; i < renderer->drawing->frame.solid_count; i++)
        update_solid(renderer, i, is_on_device);
}

// `reach` is the distance to what matters most, and `furthest` that of an orthographic view's end.
static pass_uniforms pass_uniforms_of(const mote_gl_renderer *renderer, const solid_view *seen,
                                      float reach, float furthest) {
    float nearest = renderer->limits.has_exact_depths ? NEAREST_IF_EXACT : NEAREST;
    gl_framebuffer size = {.width = seen->width, .height = seen->height};
    return (pass_uniforms){
        {view_uniforms_of(&seen->eye, &size), seen->eye.perspective ? nearest * reach : furthest},
        seen->seconds,
        .lens_offset = seen->lens_offset,
        .shows_velocity = seen->shows_velocity};
}

// Only links have lines, and they have at most one instance.
static void draw_solid(const mote_gl_renderer *renderer, int index, const pass_uniforms *pass,
                       gpu_draw draw) {
    const mote_solid *solid = &renderer->drawing->frame.solids[index];
    const gl_solid *buffers = &renderer->solids[index];
    line_arguments lines;
    draw.arguments = pass;
    draw.vertex_count = 4;
    draw.vertices[0] = buffers->vertices;
    draw.instances = buffers->instances.count;

    if (buffers->ends) {
        lines = (line_arguments){*pass, solid->instances[0], solid->line_width};
        draw.shader = renderer->line_shader;
        draw.arguments = &lines;
        draw.instances.count = solid->instance_count * solid->index_count / 2;
    } else if (is_sphere(renderer, index)) {
        draw.shader = renderer->sphere_shader;
        draw.vertices[0] = buffers->instances.range;
    } else {
        draw.shader = renderer->triangle_shader;
        draw.vertices[1] = buffers->instances.range;
        draw.indices = buffers->indices;
        draw.culls = solid->is_closed;
        draw.vertex_count = solid->index_count;
    }
    if (buffers->uvs.buffer) {
        draw.shader = renderer->skin_shader;
        draw.vertices[1] = buffers->uvs;
        draw.vertices[2] = buffers->instances.range;
        draw.textures[0] = renderer->sheets[renderer->drawing->frame.skins[index].texture];
    }
    mote_gpu_draw(renderer->gl, &draw);
}

static void draw_solids(const mote_gl_renderer *renderer, pass_uniforms pass, gpu_draw draw) {
    pass.target_size = mote_vec2_make((float)draw.target->width, (float)draw.target->height);
    for (int i = 0; i < renderer->drawing->frame.solid_count; i++, draw.clears = false) {
        pass.solid = (float)i;
        pass.texel_density = renderer->drawing->opaque->sources.items[i].skin.density;
        draw_solid(renderer, i, &pass, draw);
    }
}

void mote_gl_draw_shadows(const mote_gl_renderer *renderer, float seconds, const gpu_texture *maps,
                          const gpu_texture *depths) {
    const lighting *lights = &renderer->drawing->lights;
    shadow_tile tiles[MAX_SHADOWS * CUBE_FACES];
    int count = mote_list_shadow_tiles(lights, maps->width, tiles);
    for (const shadow_tile *tile = tiles; tile < tiles + count; tile++) {
        solid_view seen = {tile->eye, .seconds = seconds, tile->side, tile->side};
        pass_uniforms pass = pass_uniforms_of(renderer, &seen, lights->radius, tile->end);
        pass.tile_corner = mote_vec2_make((float)tile->left, (float)tile->top);
        pass.shadow_end = tile->end;
        pass.stores = STORES_HEIGHT;
        draw_solids(renderer, pass,
                    (gpu_draw){.target = maps, .depths = depths, .clears = tile == tiles});
    }
}

void mote_gl_draw_layers(mote_gl_renderer *renderer, const solid_view *seen,
                         const gpu_texture *limits) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    const mote_camera *camera = &renderer->drawing->frame.camera;
    float reach = mote_vec3_distance(camera->position, camera->target);
    pass_uniforms pass =
        pass_uniforms_of(renderer, seen, reach, FURTHEST * (reach + camera->height));
    for (pass.stores = STORES_COLOR; pass.stores <= STORES_NORMAL; pass.stores++)
        draw_solids(renderer, pass,
                    (gpu_draw){.target = framebuffer->samples[pass.stores],
                               .depths = framebuffer->sample_depths,
                               .clears = true});

    layer_arguments arguments = {pass.depth, framebuffer->sample_depths->samples,
                                 limits && !seen->is_mirror, .has_earlier = seen->number > 0};
    gpu_draw draw = {renderer->layer_shader, .arguments = &arguments,
                     .textures = {framebuffer->samples[0], framebuffer->samples[1],
                                  framebuffer->sample_depths, or_blank(renderer, limits),
                                  framebuffer->solid_depths[(seen->number + 1) % 2]}};
    for (; arguments.image <= IMAGE_FAR_NORMALS - IMAGE_NEAR_COLORS; arguments.image++) {
        draw.target = framebuffer->surfaces[IMAGE_NEAR_COLORS + arguments.image];
        draw_screen(renderer, draw);
    }

    if (!seen->is_mirror) {
        draw.target = renderer->depths = framebuffer->solid_depths[seen->number % 2];
        draw_screen(renderer, draw);
    }
}
