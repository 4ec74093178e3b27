// Reads numbered images or a video as one texture that changes with time.
#include "effect/assets/assets.h"
#include "effect/text.h"

#define MAX_FRAME_NUMBER 99999999
#define MAX_VIDEO_WIDTH 8192

// The name has one %d, or %0Nd for N digits, as `mote run` and ffmpeg take it.
static const char *name_frame(compiler *c, const node *pattern, int number) {
    const char *text = node_text(pattern), *mark = strchr(text, '%');
    bool is_padded = mark && mark[1] == '0' && mark[2] >= '1' && mark[2] <= '9';
    const char *end = mark ? mark + (is_padded ? 3 : 1) : "";
    if (*end == 'd')
        return mote_format_text(c->scratch, "%.*s%0*d%s", (int)(mark - text), text,
                                is_padded ? mark[2] - '0' : 1, number, end + 1);

    (void)FAIL_AT(c->error, pattern->where,
                  "the name of a sequence has %%d or %%04d in place of the frame's number");
    return NULL;
}

// A channel exists from the first frame that has it.
static bool copy_frame(compiler *c, const texels *frame, int index, texels *all) {
    size_t count = (size_t)texel_count(frame);
    for (int k = 0; k < 4; k++) {
        if (!frame->channels[k])
            continue;
        if (!all->channels[k]) {
            if (!(all->channels[k] = NEW_ARRAY(c->memory, float, texel_count(all))))
                return false;
            for (int i = 0; k == 3 && i < texel_count(all); i++)
                all->channels[k][i] = 1;
        }
        memcpy(all->channels[k] + count * (size_t)index, frame->channels[k], count * sizeof(float));
    }
    return true;
}

static bool add_frame(compiler *c, arena *work, const node *pattern, int number, int index,
                      texels *all) {
    const char *name = name_frame(c, pattern, number);
    texels frame;
    if (!name || !c->assets->texture(work, name, pattern->where, &frame))
        return false;

    if (index == 0) {
        *all = (texels){{frame.size[0], frame.size[1], all->size[2]}, .is_linear = frame.is_linear};
        if (texel_count(&frame) > MAX_TEXELS / all->size[2])
            return FAIL_LIMIT(c->error, pattern->where,
                              "a sequence has at most %d pixels, which is %d of these frames",
                              MAX_TEXELS, MAX_TEXELS / texel_count(&frame));
    }
    if (frame.size[0] != all->size[0] || frame.size[1] != all->size[1] || frame.size[2] != 1)
        return FAIL_AT(c->error, pattern->where,
                       "\"%s\" is not an image of %d x %d pixels, as the first frame is", name,
                       all->size[0], all->size[1]);
    return copy_frame(c, &frame, index, all);
}

static bool read_numbered_images(compiler *c, const file_reference *file, texels *all) {
    const node *range = mote_node_get(file->options, "frames");
    int first = 0, last = 0;
    if (range->kind != NODE_LIST || range->entries.count != 2)
        return mote_node_unexpected(range, "a list of the first frame's number and the last's",
                                    c->error);
    if (!mote_node_int(range->entries.items[0].value, 0, MAX_FRAME_NUMBER, &first, c->error) ||
        !mote_node_int(range->entries.items[1].value, first, first + MAX_TEXTURE_FRAMES - 1, &last,
                       c->error))
        return false;

    *all = (texels){.size[2] = last - first + 1};
    for (int number = first; number <= last; number++) {
        arena work = {.context = c->memory->context, .error = c->error};
        bool is_read = add_frame(c, &work, file->name, number, number - first, all);
        mote_arena_release(&work);
        if (!is_read)
            return false;
    }
    return true;
}

static bool read_video(compiler *c, const file_reference *file, texels *all, float *fps) {
    int width = 0;
    return mote_node_int(mote_node_get(file->options, "width"), 1, MAX_VIDEO_WIDTH, &width,
                         c->error) &&
           c->assets->video(c->memory, node_text(file->name), file->name->where, width, all, fps);
}

bool mote_read_image_sequence(compiler *c, const file_reference *file, texels *all,
                              glsl_texture *texture) {
    texture->fps = 30;
    if (!(mote_node_get(file->options, "frames") ? read_numbered_images(c, file, all)
                                                 : read_video(c, file, all, &texture->fps)))
        return false;

    texture->frame_count = all->size[2];
    return mote_node_float(mote_node_get(file->options, "fps"), 0.001, 1e6, &texture->fps,
                           c->error) &&
           mote_node_bool(mote_node_get(file->options, "loop"), "loop", &texture->loops,
                          c->error) &&
           mote_digest_texels(c, file->name, all);
}
