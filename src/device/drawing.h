// All that the renderer asks of a GPU: textures, shaders, draws, and pixels in and out. OpenGL 3.3
// or WebGPU does the work, through the table in drawing_api.h.
//
//     gpu_pool pool = {.gl = gl, .memory = arena};
//     gpu_texture *target = mote_gpu_target(&pool, 640, 480, GPU_RGBA8);
//     gpu_shader *sky = mote_gpu_shader(&pool, &(gpu_shader_desc){.file = "sky.glsl"});
//     if (!pool.failed)
//         mote_gpu_draw(gl, &(gpu_draw){sky, target, .vertex_count = 3, .instances = {1}});
//
// On both APIs, a texture's first row is where a shader's y is -1, and depths run from 1 at the
// near plane to 0.
#pragma once

#include "device/device.h"
#include "mote/gl_render.h"

#define GPU_MAX_TEXTURES 16      // that both APIs promise a shader
#define GPU_MAX_VERTEX_BUFFERS 8 // likewise
#define GPU_ROW_ALIGNMENT 256    // bytes, of a texture's rows in a buffer

// As mote_gpu_enter, for the calls below and those of device.h. These do not nest.
bool mote_gpu_begin_drawing(mote_gl *gl, gpu_scope *scope, mote_error *error);
void mote_gpu_end_drawing(const gpu_scope *scope);

typedef struct gpu_draw_limits {
    int texture_side, texture_layers, samples;
    bool rows_run_upward;  // in a host's target
    bool has_exact_depths; // depths near 0 are as precise as floats are
} gpu_draw_limits;

gpu_draw_limits mote_gpu_draw_limits(const mote_gl *gl);

// Owns textures, buffers and shaders, so that they are deleted together. Start with {.gl, .memory}.
// A failure is reported to the arena's error and noted here, so only `failed` needs checking.
typedef struct gpu_pool {
    mote_gl *gl;
    arena *memory;
    bool failed;
    LIST(struct gpu_texture *) textures;
    LIST(struct gpu_stream *) streams;
    LIST(struct gpu_shader *) shaders;
} gpu_pool;

void mote_gpu_release_pool(gpu_pool *pool);

// Textures

typedef enum gpu_format {
    GPU_RGBA8,
    GPU_RGBA16F,
    GPU_RGBA32F,
    GPU_R32F,
    GPU_DEPTH,
} gpu_format;

// The most precise RGBA that the device can blend. Shaders keep what they store below MOST_LIGHT.
gpu_format mote_gpu_light_format(mote_gl *gl);

typedef struct gpu_texture {
    int width, height;
    gpu_format format;
    int samples; // 0 unless it is multisampled

    // If not 0, it is a filtered array with mipmaps, and cannot be drawn into.
    int layers, levels;

    bool is_borrowed; // from the host
    bool is_srgb;     // it encodes what is drawn into it
    unsigned api_format;
    uintptr_t handle, view;
} gpu_texture;

// Takes the fields up to `levels`. A texture has anything in it at first.
gpu_texture *mote_gpu_texture(gpu_pool *pool, gpu_texture shape);

static inline gpu_texture *mote_gpu_target(gpu_pool *pool, int width, int height,
                                           gpu_format format) {
    return mote_gpu_texture(pool, (gpu_texture){width, height, .format = format});
}

// The first rows of one level, for each layer. The texels have the texture's format.
typedef struct gpu_texels {
    const void *bytes;
    int width, height;
    int stride; // texels from one row to the next
    int level;
} gpu_texels;

void mote_gpu_upload_texels(mote_gl *gl, const gpu_texture *to, gpu_texels from);

static inline size_t texel_bytes(gpu_format format) {
    return format == GPU_RGBA32F ? 16 : format == GPU_RGBA16F ? 8 : 4;
}

// From one row to the next in a buffer.
static inline size_t row_bytes(const gpu_texture *texture) {
    return ROUND_UP((size_t)texture->width * texel_bytes(texture->format), GPU_ROW_ALIGNMENT);
}

// Each copies as many whole rows as the range holds.
void mote_gpu_copy_to_texture(mote_gl *gl, const gpu_texture *to, int first_row,
                              mote_gl_range from);
void mote_gpu_copy_from_texture(mote_gl *gl, mote_gl_range to, const gpu_texture *from);

// Wraps the host's target in `color`, which has the picture's size set, and its depth buffer in
// `depths`, unless that is NULL. `depths` is a pool's slot, which serves from call to call.
bool mote_gpu_borrow(mote_gl *gl, const mote_gl_target *host, gpu_texture *color,
                     gpu_texture *depths, mote_error *error);

// Does nothing unless the texture is borrowed.
void mote_gpu_give_back(mote_gl *gl, gpu_texture *texture);

// An empty texture, for mote_gpu_borrow to fill.
gpu_texture *mote_gpu_texture_slot(gpu_pool *pool);

// Buffers

// A buffer that grows to hold what it is given.
typedef struct gpu_stream {
    unsigned buffer;
    size_t capacity;
} gpu_stream;

gpu_stream *mote_gpu_stream(gpu_pool *pool);

// Replaces the contents, in order with the draws. NULL `bytes` only make room. If memory runs out,
// the pool fails and the range has no buffer.
mote_gl_range mote_gpu_fill_stream(gpu_pool *pool, gpu_stream *stream, const void *bytes,
                                   size_t size);

// Shaders

// A file is compiled twice, with VERTEX and then with FRAGMENT defined. It has #include lines and
// uniforms as a compute shader does (see mote_gpu_program), and keeps to GLSL 3.3 and to
// compiler/wgsl/wgsl.h. Each `uniform sampler2D`, `sampler2DMS` or `sampler2DArray` takes the
// draw's next texture. Only the fragment stage reads those: an array with textureLod, and the
// others with texelFetch. A vertex shader places its corner with `clip_position(xy, depth, w)`,
// whose first two arguments are still to be divided by w.
typedef struct gpu_shader_desc {
    const char *file;
    size_t argument_size;
    const char *definitions; // come first, if not NULL

    // What each vertex buffer holds, tightly packed: a digit for a vector of floats, and "i" for an
    // int. The attributes' locations count up from 0, and they must be declared in that order.
    const char *layouts[GPU_MAX_VERTEX_BUFFERS];
    int per_vertex_buffers; // the others advance once for each instance
} gpu_shader_desc;

typedef struct gpu_shader gpu_shader;

gpu_shader *mote_gpu_shader(gpu_pool *pool, const gpu_shader_desc *desc);

// Draws

typedef enum gpu_blend {
    GPU_REPLACE,
    GPU_ADD,
    GPU_OVER, // these two take premultiplied alpha
    GPU_UNDER,
    GPU_MULTIPLY,
} gpu_blend;

// A number that the host knows, or, if `counter` has a buffer, the word there.
typedef struct gpu_count {
    int count;
    mote_gl_range counter;
} gpu_count;

typedef struct gpu_draw {
    const gpu_shader *shader; // NULL only clears
    const gpu_texture *target;
    const gpu_texture *depths; // if not NULL, what is nearest wins
    bool clears;               // both to 0, first
    bool culls;                // triangles that are clockwise in the picture
    gpu_blend blend;

    const void *arguments;
    const gpu_texture *textures[GPU_MAX_TEXTURES]; // each one that the shader declares
    mote_gl_range vertices[GPU_MAX_VERTEX_BUFFERS];
    mote_gl_range indices; // of triangles; with no buffer, the vertices are one strip
    int vertex_count;      // or of indices
    gpu_count instances;
} gpu_draw;

// It sees all that earlier dispatches, transfers and draws wrote.
void mote_gpu_draw(mote_gl *gl, const gpu_draw *draw);
