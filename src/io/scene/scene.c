// Loads a scene file and the files that it names, and hands them to the compiler.
#include "io/scene/scene.h"
#include "io/os/system.h"

#include "backend/native/native.h"
#include "base/ascii.h"
#include "base/context.h"
#include "effect/parse/draft.h"
#include "io/audio/audio.h"
#include "io/image/lettering.h"
#include "io/image/texture_read.h"
#include "io/map/map.h"
#include "io/mesh/mesh.h"
#include "io/os/asset.h"
#include "io/os/path.h"
#include "io/points/points.h"
#include "io/scene/key_file.h"
#include "io/scene/yaml_text.h"
#include "io/scene/yaml_tree.h"
#include "io/text/text.h"

#include <stdio.h>

// The name of a setting's source. Settings are known by its address, which no file can have.
static const char setting_name[] = "--set";

// An error with no source location, such as a missing file, goes where the file was named.
static bool locate_error(mote_error *error, source_location where) {
    if (!error->file[0] && error->status != MOTE_ERROR_MEMORY)
        mote_report(error, error->status, where, "%s", error->message);
    return false;
}

// An error inside a file of data keeps its location there, and adds where the file was named. A
// binary file has no lines to point at, so its errors are reported where it was named.
static bool locate_data_error(mote_error *error, source_location where) {
    if (!error->file[0])
        return locate_error(error, where);
    if (error->line == 0) {
        mote_report(error, error->status, where, "%s: %s", error->file, error->message);
        return false;
    }

    mote_error naming;
    size_t length = strlen(error->message);
    mote_report(&naming, error->status, where, "named");
    snprintf(error->message + length, sizeof error->message - length,
             " (the file named at %.200s:%d)", mote_path_name(naming.file), naming.line);
    return false;
}

// In double quotes, YAML reads "data\new.csv" as two lines, and \_, \N, \L and \P as odd blanks.
static bool holds_escape(const char *name) {
    static const char *const blanks[] = {"\xc2\xa0", "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    for (int i = 0; i < COUNT_OF(blanks); i++)
        if (strstr(name, blanks[i]))
            return true;

    while ((unsigned char)*name >= ' ')
        name++;
    return *name != 0;
}

static const char *resolve_path(arena *memory, const char *name, source_location where) {
    const char *written = where.source->text ? where.source->text + where.offset : "";
    if (written[0] == '"' && holds_escape(name) && !starts_with(written + 1, name)) {
        (void)FAIL_AT(memory->error, where, ESCAPE_HINT);
        return NULL;
    }

    // A setting is the user's own, and may name any file.
    const char *path = where.source->name == setting_name
                           ? mote_path_resolve(memory, "", name)
                           : mote_locate_asset(memory, where.source->name, name);
    if (!path)
        locate_error(memory->error, where);
    return path;
}

static const source *load_text(arena *memory, const char *path) {
    source *text = path ? NEW(memory, source) : NULL;
    return text && mote_read_text(memory, path, text, memory->error) ? text : NULL;
}

static const source *read_text(arena *memory, const char *name, source_location where) {
    const source *text = load_text(memory, resolve_path(memory, name, where));
    if (!text)
        locate_error(memory->error, where);
    return text;
}

static bool read_points(arena *memory, const char *name, source_location where,
                        const double origin[3], const char *const *declared, table *points) {
    const char *path = resolve_path(memory, name, where);
    return path && (mote_read_points(memory, path, origin, declared, points, memory->error) ||
                    locate_data_error(memory->error, where));
}

static bool read_map(map_draft *draft, const char *name, source_location where) {
    const char *path = resolve_path(draft->memory, name, where);
    return path && (mote_read_map(draft, path) || locate_data_error(draft->memory->error, where));
}

static bool read_texture(arena *memory, const char *name, source_location where, texels *grid) {
    const char *path = resolve_path(memory, name, where);
    return path && (mote_read_texture(memory, path, grid, memory->error) ||
                    locate_data_error(memory->error, where));
}

static bool read_video(arena *memory, const char *name, source_location where, int width,
                       texels *frames, float *fps) {
    const char *path = resolve_path(memory, name, where);
    return path && (mote_read_video(memory, path, width, frames, fps) ||
                    locate_error(memory->error, where));
}

static bool read_mesh(arena *memory, const char *name, source_location where,
                      const double origin[3], mesh_geometry *read) {
    const char *path = resolve_path(memory, name, where);
    return path && (mote_read_mesh(memory, path, origin, read, memory->error) ||
                    locate_data_error(memory->error, where));
}

static bool read_keys(arena *memory, const char *name, source_location where, key_rows *rows) {
    const source *text = read_text(memory, name, where);
    return text &&
           (mote_read_key_file(memory, text, rows) || locate_data_error(memory->error, where));
}

static const char *read_sound(arena *memory, const char *name, source_location where,
                              const sound_band *bands, int band_count, key_rows *levels) {
    const char *path = resolve_path(memory, name, where);
    arena work = {.context = memory->context, .error = memory->error};
    mote_sound sound;
    bool is_read = path && ((mote_read_sound_file(&work, path, &sound) &&
                             mote_measure_sound(memory, &sound, bands, band_count, levels)) ||
                            locate_error(memory->error, where));
    mote_arena_release(&work);
    return is_read ? path : NULL;
}

#ifndef MOTE_HAS_FONTS
bool mote_draw_lettering(arena *memory, const lettering *wanted, const file_contents *font,
                         texels *image) {
    (void)wanted, (void)font, (void)image;
    return FAIL(memory->error, MOTE_ERROR_INPUT,
                "this mote was built without Raqm, which text needs");
}
#endif

// A family's name has no dot or slash.
static bool draw_lettering(arena *memory, const lettering *wanted, source_location where,
                           texels *image) {
    file_contents file;
    bool is_file = strpbrk(wanted->font, "./\\") != NULL;
    const char *path = is_file ? resolve_path(memory, wanted->font, where) : "";
    return path &&
           (((!is_file || mote_read_asset(memory, path, MAX_FONT_SIZE, &file, memory->error)) &&
             mote_draw_lettering(memory, wanted, is_file ? &file : NULL, image)) ||
            locate_error(memory->error, where));
}

const asset_reader mote_file_assets = {read_text,    read_points, read_map,
                                       read_texture, read_video,  read_mesh,
                                       read_keys,    read_sound,  draw_lettering};

// A text from the host, which goes through the same checks as a file's.
static const source *copy_text(arena *memory, const char *name, const char *given) {
    file_contents file;
    source *text = NEW(memory, source);
    if (!text ||
        !mote_allocate_file(memory, name, strlen(given), MAX_TEXT_SIZE, &file, memory->error))
        return NULL;

    file.path = name == setting_name ? name : file.path;
    memcpy(file.bytes, given, file.size);
    return mote_decode_text(memory, &file, text, memory->error) ? text : NULL;
}

// A shell has taken any quotes off, so a colour must not count as a comment here.
static node *read_setting_value(arena *memory, const source *text, size_t start) {
    if (text->text[start] != '#')
        return mote_read_yaml(memory, text, start);

    node *color = NEW(memory, node);
    if (color)
        *color = (node){.kind = NODE_SCALAR,
                        .where = {text, start},
                        .scalar = {.text = text->text + start, .length = text->length - start}};
    return color;
}

static bool apply_setting(arena *memory, node *scene, const char *setting) {
    if (!setting)
        return FAIL(memory->error, MOTE_ERROR_ARGUMENT, "a setting is NULL");

    const source *text = copy_text(memory, setting_name, setting);
    if (!text)
        return false;

    size_t length = strcspn(text->text, "=");
    if (length == text->length)
        return FAIL_AT(memory->error, ((source_location){text, length}),
                       "expected \"=\" and a value");

    node path = {.kind = NODE_SCALAR,
                 .where = {text, 0},
                 .scalar = {.text = mote_arena_text(memory, text->text, length), .length = length}};
    node *value = path.scalar.text ? read_setting_value(memory, text, length + 1) : NULL;
    return value && mote_apply_setting(memory, scene, &path, value);
}

static node *read_tree(arena *memory, const char *path, const mote_scene_desc *desc) {
    if (desc->draft)
        return mote_describe_draft(memory, desc->draft, path);

    const source *text = desc->text ? copy_text(memory, path, desc->text) : load_text(memory, path);
    return text ? mote_read_yaml(memory, text, 0) : NULL;
}

static const node *read_scene(arena *memory, const char *path, const mote_scene_desc *desc) {
    node *scene = read_tree(memory, path, desc);
    for (int i = 0; scene && i < desc->setting_count; i++)
        if (!apply_setting(memory, scene, desc->settings ? desc->settings[i] : NULL))
            return NULL;

    const node *render = mote_node_get(scene, "render");
    bool needs_key = scene && desc->tracks_motion && !mote_node_get(render, "motion_blur") &&
                     scene->kind == NODE_MAP && (!render || render->kind == NODE_MAP);
    return !needs_key || apply_setting(memory, scene, "render.motion_blur=0") ? scene : NULL;
}

static bool check_request(const mote_context *context, const char *path,
                          const mote_scene_desc *desc, mote_error *error) {
    if (!context || !path)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the context or the path is NULL");
    if (desc->text && desc->draft)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "give a scene's text or its draft, not both");
    if (desc->setting_count < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the count of settings is negative");
    return true;
}

static const mote_scene_desc default_desc = {.size = sizeof(mote_scene_desc)};

void mote_scene_desc_init(mote_scene_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

static mote_effect *load(mote_context *context, const char *path, const mote_scene_desc *desc,
                         bool fuse, mote_error *error) {
    arena memory = {.context = context, .error = error};
    context->scene = path;
    context->folder = desc->folder;
    const node *scene = read_scene(&memory, path, desc);
    mote_effect *effect =
        scene ? mote_effect_compile(context, &memory, scene, &mote_file_assets, fuse) : NULL;

    context->scene = context->folder = NULL;
    mote_arena_release(&memory);
    if (effect)
        effect->memory_left = mote_os_memory_left;
    if (effect && desc->native && !mote_compile_native(effect, error)) {
        mote_effect_destroy(effect);
        return NULL;
    }
    return effect;
}

// In a context of its own, with one thread and its own scratch, and then hands the effect over.
static mote_effect *load_apart(mote_context *context, const char *path, const mote_scene_desc *desc,
                               bool fuse, mote_error *error) {
    mote_context own = {.desc = context->desc, .shared = context->shared};
    own.desc.threads = 1;
    mote_effect *effect = load(&own, path, desc, fuse, error);
    mote_release(context, own.scratch);
    if (effect) {
        effect->context = context;
        effect->memory.context = context;
    }
    return effect;
}

mote_effect *mote_load_scene(mote_context *context, const char *path, const mote_scene_desc *desc,
                             bool fuse, mote_error *error) {
    mote_scene_desc wanted = default_desc;
    if (!mote_read_desc(&wanted, desc, error) || !check_request(context, path, &wanted, error))
        return NULL;

    // The compiler reads its own errors, so it always needs somewhere to put them.
    mote_error failure = {0};
    mote_effect *effect =
        (wanted.in_background ? load_apart : load)(context, path, &wanted, fuse, &failure);
    if (!effect && error)
        *error = failure;
    return effect;
}

mote_effect *mote_effect_load(mote_context *context, const char *path, const mote_scene_desc *desc,
                              mote_error *error) {
    return mote_load_scene(context, path, desc, true, error);
}
