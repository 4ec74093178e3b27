// Keeps the renderer's textures, buffers and shaders in pools, and passes its draws on to the
// graphics API.
#include "device/drawing_api.h"

#define COMMAND_WORDS 5

static const gpu_drawing_api *api_of(const mote_gl *gl) {
    return gl->api->drawing;
}

static bool works(const mote_gl *gl) {
    return mote_gpu_check(gl, NULL);
}

bool mote_gpu_begin_drawing(mote_gl *gl, gpu_scope *scope, mote_error *error) {
    if (!mote_gpu_check(gl, error) || !mote_gpu_enter(gl, scope, error))
        return false;

    if (api_of(gl)->begin)
        api_of(gl)->begin(gl);
    return true;
}

void mote_gpu_end_drawing(const gpu_scope *scope) {
    if (api_of(scope->gl)->end)
        api_of(scope->gl)->end(scope->gl);
    mote_gpu_leave(scope);
}

gpu_draw_limits mote_gpu_draw_limits(const mote_gl *gl) {
    return api_of(gl)->limits(gl);
}

gpu_format mote_gpu_light_format(mote_gl *gl) {
    return !api_of(gl)->blends_floats || api_of(gl)->blends_floats(gl) ? GPU_RGBA32F : GPU_RGBA16F;
}

// With no context current, OpenGL's objects are out of reach, and go with their context.
void mote_gpu_release_pool(gpu_pool *pool) {
    mote_gl *gl = pool->gl;
    gpu_scope scope;
    if (!mote_gpu_enter(gl, &scope, NULL))
        return;

    for (int i = 0; i < pool->textures.count; i++)
        api_of(gl)->delete_texture(gl, pool->textures.items[i]);
    for (int i = 0; i < pool->streams.count; i++)
        if (pool->streams.items[i]->buffer)
            gl->api->delete_buffer(gl, pool->streams.items[i]->buffer);
    for (int i = 0; i < pool->shaders.count; i++)
        if (pool->shaders.items[i]->state)
            api_of(gl)->delete_shader(pool->shaders.items[i]);

    mote_gpu_leave(&scope);
    *pool = (gpu_pool){.gl = gl, .memory = pool->memory};
}

// Each object is listed before the device makes it, so none can leak.
gpu_texture *mote_gpu_texture_slot(gpu_pool *pool) {
    gpu_texture *texture = pool->failed ? NULL : NEW(pool->memory, gpu_texture);
    pool->failed = !texture || !PUSH(pool->memory, pool->textures, texture);
    return pool->failed ? NULL : texture;
}

static bool create_texture(mote_gl *gl, gpu_texture *texture, mote_error *error) {
    gpu_draw_limits most = mote_gpu_draw_limits(gl);
    if (MAX(texture->width, texture->height) > most.texture_side)
        return FAIL(error, MOTE_ERROR_LIMIT,
                    "this needs a texture of %d x %d, and %s allows %d a side", texture->width,
                    texture->height, gl->info.renderer, most.texture_side);
    if (texture->layers > most.texture_layers)
        return FAIL(error, MOTE_ERROR_LIMIT, "a texture has %d frames, and %s allows %d",
                    texture->layers, gl->info.renderer, most.texture_layers);

    if (works(gl) && api_of(gl)->create_texture(gl, texture))
        return true;
    return mote_gpu_check(gl, error) &&
           FAIL(error, MOTE_ERROR_MEMORY, "%s has no room for a texture of %d x %d",
                gl->info.renderer, texture->width, texture->height);
}

gpu_texture *mote_gpu_texture(gpu_pool *pool, gpu_texture shape) {
    gpu_texture *texture = mote_gpu_texture_slot(pool);
    if (!texture)
        return NULL;

    *texture = shape;
    pool->failed = !create_texture(pool->gl, texture, pool->memory->error);
    return pool->failed ? NULL : texture;
}

void mote_gpu_upload_texels(mote_gl *gl, const gpu_texture *to, gpu_texels from) {
    if (from.height > 0 && works(gl))
        api_of(gl)->upload_texels(gl, to, from);
}

void mote_gpu_copy_to_texture(mote_gl *gl, const gpu_texture *to, int first_row,
                              mote_gl_range from) {
    if (works(gl))
        api_of(gl)->copy_to_texture(gl, to, first_row, from);
}

void mote_gpu_copy_from_texture(mote_gl *gl, mote_gl_range to, const gpu_texture *from) {
    if (works(gl))
        api_of(gl)->copy_from_texture(gl, to, from);
}

bool mote_gpu_borrow(mote_gl *gl, const mote_gl_target *host, gpu_texture *color,
                     gpu_texture *depths, mote_error *error) {
    return api_of(gl)->borrow(gl, host, color, depths, error);
}

void mote_gpu_give_back(mote_gl *gl, gpu_texture *texture) {
    if (!texture->is_borrowed)
        return;

    api_of(gl)->delete_texture(gl, texture);
    *texture = (gpu_texture){0};
}

gpu_stream *mote_gpu_stream(gpu_pool *pool) {
    gpu_stream *stream = pool->failed ? NULL : NEW(pool->memory, gpu_stream);
    pool->failed = !stream || !PUSH(pool->memory, pool->streams, stream);
    return pool->failed ? NULL : stream;
}

// Room to spare is taken only when it grows again, and only if the device has it.
static bool grow(mote_gl *gl, gpu_stream *stream, size_t size, mote_error *error) {
    size_t ample = MAX(size, 2 * stream->capacity);
    if (stream->buffer)
        gl->api->delete_buffer(gl, stream->buffer);

    *stream = (gpu_stream){gl->api->create_buffer(gl, ample), ample};
    if (!stream->buffer && ample > size)
        *stream = (gpu_stream){gl->api->create_buffer(gl, size), size};
    if (stream->buffer)
        return true;

    stream->capacity = 0;
    return mote_gpu_check(gl, error) &&
           FAIL(error, MOTE_ERROR_MEMORY, "%s has no room for a buffer of %.0f MB",
                gl->info.renderer, 1e-6 * (double)size);
}

mote_gl_range mote_gpu_fill_stream(gpu_pool *pool, gpu_stream *stream, const void *bytes,
                                   size_t size) {
    mote_gl *gl = pool->gl;
    if (!pool->failed && size > stream->capacity)
        pool->failed = !grow(gl, stream, size, pool->memory->error);
    if (pool->failed)
        return (mote_gl_range){0};

    mote_gl_range range = {stream->buffer, 0, size};
    if (bytes && size > 0 && works(gl))
        gl->api->upload(gl, range, bytes);
    return range;
}

static bool compile(gpu_pool *pool, gpu_shader *shader) {
    mote_gl *gl = pool->gl;
    mote_error log = {0}, *error = pool->memory->error;
    arena scratch = {.context = gl->context, .error = error};
    const gpu_shader_desc *desc = &shader->desc;
    const char *text = mote_gpu_stages_text(&scratch, api_of(gl)->stages, desc->definitions,
                                            desc->file, desc->argument_size, &shader->samplers);

    pool->memory->error = &log;
    bool is_compiled = text && api_of(gl)->compile(gl, shader, text, pool->memory, &log);
    pool->memory->error = error;
    mote_arena_release(&scratch);

    if (is_compiled || !text || !mote_gpu_check(gl, error))
        return is_compiled;
    if (log.status == MOTE_ERROR_MEMORY)
        return FAIL_MEMORY(error);
    return FAIL(error, MOTE_ERROR_SYSTEM, "%s cannot compile %s: %s", gl->info.renderer, desc->file,
                log.message);
}

gpu_shader *mote_gpu_shader(gpu_pool *pool, const gpu_shader_desc *desc) {
    gpu_shader *shader = pool->failed ? NULL : NEW(pool->memory, gpu_shader);
    pool->failed = !shader || !PUSH(pool->memory, pool->shaders, shader);
    if (pool->failed)
        return NULL;

    *shader = (gpu_shader){.desc = *desc, .command = mote_gpu_stream(pool)};
    if (desc->layouts[0])
        mote_gpu_fill_stream(pool, shader->command, NULL, 4 * COMMAND_WORDS);
    pool->failed = pool->failed || !compile(pool, shader);
    return pool->failed ? NULL : shader;
}

static mote_gl_range write_command(mote_gl *gl, const gpu_draw *draw) {
    const uint32_t words[COMMAND_WORDS] = {(uint32_t)draw->vertex_count};
    mote_gl_range command = {draw->shader->command->buffer, 0, sizeof words};
    gl->api->upload(gl, command, words);
    gl->api->copy(gl, (mote_gl_range){command.buffer, 4, 4}, draw->instances.counter);
    return command;
}

void mote_gpu_draw(mote_gl *gl, const gpu_draw *draw) {
    bool is_counted = draw->instances.counter.buffer != 0;
    bool is_empty = draw->vertex_count == 0 || (!is_counted && draw->instances.count == 0);
    if (!works(gl) || (is_empty && !draw->clears))
        return;

    gpu_draw work = *draw;
    work.shader = is_empty ? NULL : draw->shader;
    api_of(gl)->draw(gl, &work,
                     work.shader && is_counted ? write_command(gl, draw) : (mote_gl_range){0});
}
