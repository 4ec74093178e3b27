// Makes OpenGL's textures, and moves texels in and out of them. A texture's `view` is a framebuffer
// that draws into it.
#include "device/gl/drawing.h"

static const struct {
    GLenum stored, channels, type;
} formats[] = {
    [GPU_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [GPU_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    [GPU_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [GPU_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
    [GPU_DEPTH] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
};

static void allocate_array(const gpu_texture *texture) {
    for (int level = 0; level < texture->levels; level++)
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, (GLint)texture->api_format,
                     MAX(texture->width >> level, 1), MAX(texture->height >> level, 1),
                     texture->layers, 0, GL_RGBA, GL_FLOAT, NULL);

    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static bool has_stencil(GLenum format) {
    return format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8;
}

static void allocate_plain(const gpu_texture *texture) {
    bool is_packed = has_stencil(texture->api_format);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)texture->api_format, texture->width, texture->height, 0,
                 is_packed ? GL_DEPTH_STENCIL : formats[texture->format].channels,
                 is_packed ? GL_UNSIGNED_INT_24_8 : formats[texture->format].type, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

// A texture that the device had no memory for leaves its framebuffer incomplete.
static bool make_framebuffer(gpu_texture *texture) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    texture->view = framebuffer;

    bool is_depth = texture->format == GPU_DEPTH;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                         (GLuint)texture->handle, 0);
    if (is_depth) {
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool mote_opengl_create_texture(mote_gl *gl, gpu_texture *texture) {
    (void)gl;
    GLuint name;
    glGenTextures(1, &name);
    texture->handle = name;
    if (!texture->api_format)
        texture->api_format = formats[texture->format].stored;

    bind_texture(texture, 0);
    if (texture->layers > 0) {
        allocate_array(texture);
        return true;
    }

    if (texture->samples > 0)
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, texture->samples, texture->api_format,
                                texture->width, texture->height, GL_TRUE);
    else
        allocate_plain(texture);
    return make_framebuffer(texture);
}

void mote_opengl_delete_texture(mote_gl *gl, const gpu_texture *texture) {
    (void)gl;
    if (texture->is_borrowed)
        return;

    glDeleteFramebuffers(1, &(GLuint){(GLuint)texture->view});
    glDeleteTextures(1, &(GLuint){(GLuint)texture->handle});
}

static void unpack(const gpu_texture *to, int first_row, gpu_texels from) {
    GLenum channels = formats[to->format].channels, type = formats[to->format].type;
    bind_texture(to, 0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, from.stride);
    if (to->layers > 0)
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, from.level, 0, 0, 0, from.width, from.height,
                        to->layers, channels, type, from.bytes);
    else
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, first_row, from.width, from.height, channels, type,
                        from.bytes);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void mote_opengl_upload_texels(mote_gl *gl, const gpu_texture *to, gpu_texels from) {
    (void)gl;
    unpack(to, 0, from);
}

static int row_texels(const gpu_texture *texture) {
    return (int)(row_bytes(texture) / texel_bytes(texture->format));
}

void mote_opengl_copy_to_texture(mote_gl *gl, const gpu_texture *to, int first_row,
                                 mote_gl_range from) {
    make_visible(gl, GL_PIXEL_BUFFER_BARRIER_BIT);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, from.buffer);
    unpack(to, first_row,
           (gpu_texels){as_pointer(from.offset), to->width, (int)(from.size / row_bytes(to)),
                        .stride = row_texels(to)});
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void mote_opengl_copy_from_texture(mote_gl *gl, mote_gl_range to, const gpu_texture *from) {
    make_visible(gl, GL_PIXEL_BUFFER_BARRIER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)from->view);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, to.buffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, row_texels(from));
    glReadPixels(0, 0, from->width, (int)(to.size / row_bytes(from)),
                 formats[from->format].channels, formats[from->format].type, as_pointer(to.offset));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

// 0 if the read framebuffer has no such attachment.
static GLint ask_attachment(GLenum attachment, GLenum question) {
    GLint type = GL_NONE, answer = 0;
    glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, attachment,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
    if (type != GL_NONE)
        glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, attachment, question, &answer);
    return answer;
}

// Of the read framebuffer; 0 if it has no depths.
static GLenum depth_format(bool is_window) {
    GLenum depth = is_window ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    GLint bits = ask_attachment(depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    if (bits == 0)
        return 0;

    bool is_packed =
        ask_attachment(is_window ? GL_STENCIL : depth, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    if (ask_attachment(depth, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
        return is_packed ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    if (bits == 24)
        return is_packed ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24;
    return bits == 16 ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT32;
}

// A shader cannot read a window or a renderbuffer. A blit can, into a texture of the same format.
static bool copy_depths(mote_gl *gl, GLuint framebuffer, const gpu_texture *color,
                        gpu_texture *depths, mote_error *error) {
    int width = color->width, height = color->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    GLenum format = depth_format(framebuffer == 0);
    if (!format)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "framebuffer %u has no depth buffer", framebuffer);

    if (depths->api_format != format) {
        mote_opengl_delete_texture(gl, depths);
        *depths = (gpu_texture){width, height, GPU_DEPTH, .api_format = format};
        if (!mote_opengl_create_texture(gl, depths)) {
            depths->api_format = 0;
            return FAIL(error, MOTE_ERROR_MEMORY, "%s has no room for a copy of the depth buffer",
                        gl->info.renderer);
        }
    }

    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)depths->view);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    return true;
}

bool mote_opengl_borrow(mote_gl *gl, const mote_gl_target *host, gpu_texture *color,
                        gpu_texture *depths, mote_error *error) {
    GLuint framebuffer = host->framebuffer;
    if (host->webgpu_texture || host->webgpu_depths)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "OpenGL cannot draw with a WebGPU texture");

    bool exists = framebuffer == 0 || glIsFramebuffer(framebuffer);
    if (exists)
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    if (!exists || glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "this context has no complete framebuffer %u",
                    framebuffer);

    color->is_borrowed = true;
    color->view = framebuffer;
    return !depths || copy_depths(gl, framebuffer, color, depths, error);
}
