// Draws a frame's solids at several samples a pixel, and resolves them into light and depths.
#include "render/gpu/renderer.h"

#include "render/camera/blur.h"

// The depth buffer's range, in distances to the camera's target: see depth.glsl.
#define NEAREST 1e-3f
#define FURTHEST 100.0f

void mote_prepare_solids(mote_gl_renderer *renderer) {
    const mote_geometry *frame = &renderer->drawing->frame;
    gl_pool *pool = &renderer->pool;
    if (frame->solid_count == 0)
        return;

    renderer->resolve_program = mote_gl_pool_program(pool, "screen view depth resolve");
    renderer->solids = NEW_ARRAY(pool->memory, gl_solid, frame->solid_count);
    pool->failed |= !renderer->solids;

    for (int i = 0; !pool->failed && i < frame->solid_count; i++) {
        const mote_solid *solid = &frame->solids[i];
        if (solid->line_width > 0 && !renderer->line_program)
            renderer->line_program = mote_gl_pool_program(pool, "view depth instance lines");
        if (solid->line_width == 0 && !renderer->triangle_program)
            renderer->triangle_program =
                mote_gl_pool_program(pool, "view depth instance triangles");

        renderer->solids[i] = (gl_solid){
            .array = mote_gl_pool_vertex_array(pool),
            mote_gl_pool_buffer(pool, solid->vertices, solid->vertex_count * sizeof(mote_vertex)),
            mote_gl_pool_buffer(pool, solid->indices, solid->index_count * sizeof(uint32_t)),
            mote_gl_pool_buffer(pool, NULL, 0)};
    }
}

static void upload_solid(gl_solid *buffers, const mote_solid *solid) {
    if (solid->deforms)
        mote_stream_items(buffers->vertices, solid->vertices, solid->vertex_count,
                          sizeof(mote_vertex));
    buffers->instance_items = mote_stream_items(buffers->instances, solid->instances,
                                                solid->instance_count, sizeof(mote_instance));
}

static void set_attributes(const gl_solid *buffers) {
    mote_gl_range vertices = {buffers->vertices, 0, 0};
    mote_gl_range instances = buffers->instance_items.range;
    const size_t stride = sizeof(mote_instance);

    glBindVertexArray(buffers->array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers->indices);
    mote_set_attribute(0, vertices, offsetof(mote_vertex, position), 3, sizeof(mote_vertex), false);
    mote_set_attribute(1, vertices, offsetof(mote_vertex, normal), 3, sizeof(mote_vertex), false);
    mote_set_attribute(2, vertices, offsetof(mote_vertex, color), 3, sizeof(mote_vertex), false);
    mote_set_attribute(3, instances, offsetof(mote_instance, position), 4, stride, true);
    mote_set_attribute(4, instances, offsetof(mote_instance, rotation), 4, stride, true);
    mote_set_attribute(5, instances, offsetof(mote_instance, color), 3, stride, true);
    mote_set_attribute(6, instances, offsetof(mote_instance, velocity), 3, stride, true);
}

static void use_program(const mote_gl_renderer *renderer, GLuint program, const blur_pass *blur) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const gl_target *sharp = &renderer->framebuffer->levels[0];
    view_uniforms eye = mote_view_uniforms(&blur->eye, sharp->width, sharp->height);
    float reach = mote_vec3_distance(frame->camera.position, frame->camera.target);

    mote_use_program(program, &eye);
    mote_set_float(program, "depth_scale",
                   eye.perspective ? NEAREST * reach : FURTHEST * (reach + frame->camera.height));
    mote_set_float(program, "exposure", MAX(frame->exposure, 1e-12f));
    mote_set_floats(program, "lens_offset", 2, &blur->lens_offset);
    mote_set_float(program, "seconds", blur->seconds);
}

static void draw_solid(const mote_gl_renderer *renderer, int index, const blur_pass *blur) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const mote_solid *solid = &frame->solids[index];
    bool is_line = solid->line_width > 0;
    GLuint program = is_line ? renderer->line_program : renderer->triangle_program;
    if (solid->index_count == 0)
        return;

    use_program(renderer, program, blur);
    mote_set_float(program, "line_width", solid->line_width);
    mote_set_floats(program, "light_from", 3, &frame->light.from);
    mote_set_floats(program, "light_color", 3, &frame->light.color);
    mote_set_floats(program, "sky", 3, &frame->light.sky);
    mote_set_floats(program, "ambient", 3, &frame->light.ambient);

    (solid->is_closed && !is_line ? glEnable : glDisable)(GL_CULL_FACE);
    set_attributes(&renderer->solids[index]);
    mote_draw_instances(renderer->commands, &renderer->solids[index].instance_items,
                        is_line ? GL_LINES : GL_TRIANGLES, solid->index_count);
}

static void draw_samples(const mote_gl_renderer *renderer, const blur_pass *blur) {
    static const GLenum switches[] = {GL_DEPTH_TEST, GL_DEPTH_CLAMP, GL_MULTISAMPLE,
                                      GL_CLIP_DISTANCE0, GL_CULL_FACE};
    mote_clear_target(&renderer->framebuffer->samples);
    glClearBufferfv(GL_DEPTH, 0, (const float[]){1});
    glDisablei(GL_BLEND, 0);

    for (int i = 0; i < COUNT_OF(switches); i++)
        glEnable(switches[i]);
    for (int i = 0; i < renderer->drawing->frame.solid_count; i++)
        draw_solid(renderer, i, blur);
    for (int i = 0; i < COUNT_OF(switches); i++)
        glDisable(switches[i]);
}

static void resolve(const mote_gl_renderer *renderer, const blur_pass *blur, float weight) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    GLuint program = renderer->resolve_program;
    use_program(renderer, program, blur);
    mote_set_texture(program, "lights", 0, GL_TEXTURE_2D_MULTISAMPLE, framebuffer->samples.texture);
    mote_set_texture(program, "depths", 1, GL_TEXTURE_2D_MULTISAMPLE, framebuffer->sample_depths);
    mote_set_int(program, "samples", framebuffer->sample_count);
    mote_set_float(program, "weight", weight);

    for (int gives_depth = 0; gives_depth < 2; gives_depth++) {
        mote_use_target(gives_depth ? &framebuffer->depths : &framebuffer->levels[0]);
        mote_set_int(program, "gives_depth", gives_depth);
        mote_set_blend(renderer->gl, gives_depth ? GL_MAX : GL_FUNC_ADD, GL_ONE, GL_ONE);
        draw_screen(renderer->empty_array);
    }
}

void mote_gl_draw_solids(const mote_gl_renderer *renderer, bool is_on_device) {
    const mote_drawing *drawing = renderer->drawing;
    if (drawing->frame.solid_count == 0)
        return;

    for (int i = 0; i < drawing->frame.solid_count; i++) {
        if (is_on_device && solid_meshes(drawing->opaque, i))
            renderer->solids[i].instance_items = mote_device_instances(renderer, i);
        else
            upload_solid(&renderer->solids[i], &drawing->frame.solids[i]);
    }

    // Only the device may know whether anything moves.
    bool may_blur = drawing->lens.shutter > 0 || drawing->lens.eye.lens_radius > 0;
    int passes = may_blur ? BLUR_PASSES : 1;
    mote_clear_target(&renderer->framebuffer->depths);
    for (int i = 0; i < passes; i++) {
        blur_pass blur = mote_blur_pass(&drawing->lens, i, passes);
        draw_samples(renderer, &blur);
        resolve(renderer, &blur, 1 / (float)passes);
    }
}
