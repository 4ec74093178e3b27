// A glTF's container, its JSON and its buffers.
#include "io/mesh/gltf/gltf.h"

#include "io/os/asset.h"
#include "io/text/base64.h"

#define GLB_HEADER_SIZE 12
#define CHUNK_HEADER_SIZE 8
#define MAX_FILES 255

// Takes a chunk, which is its size, its type and its bytes, off `rest`.
static bool take_chunk(span *rest, const char *type, span *chunk) {
    if (rest->end - rest->start < CHUNK_HEADER_SIZE || memcmp(rest->start + 4, type, 4) != 0)
        return false;

    const char *start = rest->start + CHUNK_HEADER_SIZE;
    size_t size = little_endian(rest->start, 4);
    if (size > (size_t)(rest->end - start))
        return false;

    *chunk = (span){start, start + size};
    rest->start = chunk->end;
    return true;
}

// A chunk should end on a multiple of four bytes. Some programs leave out the padding, and some
// leave it out of the chunk's size.
static bool split_glb(gltf *file, file_contents *json) {
    const file_contents *whole = &file->reader->file;
    if (whole->size >= GLB_HEADER_SIZE && little_endian(whole->bytes + 4, 4) == 1)
        return mote_json_fail(&file->json, "this is glTF 1; export it as glTF 2");

    span rest = {whole->bytes + MIN(GLB_HEADER_SIZE, whole->size), whole->bytes + whole->size};
    span text;
    if (!take_chunk(&rest, "JSON", &text) || little_endian(whole->bytes + 8, 4) > whole->size + 3)
        return mote_json_fail(&file->json, "the file is cut off");

    for (int gap = 0; gap < 4 && rest.start < rest.end && !take_chunk(&rest, "BIN", &file->binary);
         gap++)
        rest.start++;

    text = span_trimmed(text);
    json->size = (size_t)(text.end - text.start);
    json->bytes = mote_arena_text(file->json.work, text.start, json->size);
    return json_track(&file->json, json->bytes != NULL);
}

// Those of materials, textures and lights are known, because they change nothing that mote reads.
static bool is_known_extension(const char *name) {
    static const char *const starts[] = {"KHR_draco_mesh_compression",
                                         "KHR_mesh_quantization",
                                         "EXT_mesh_gpu_instancing",
                                         "KHR_materials_",
                                         "KHR_texture_",
                                         "EXT_texture_",
                                         "MSFT_texture_dds",
                                         "KHR_lights_",
                                         "EXT_lights_"};
    for (int i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(name, starts[i]))
            return true;
    return false;
}

static bool check_requirements(gltf *file) {
    json_reader *json = &file->json;
    const json_t *asset = json_map(json, file->root, "asset");
    const json_t *version = json_object_get(asset, "version");
    const char *text = json_is_string(version) ? json_string_value(version) : "";
    if (text[0] == '1' || json_is_object(json_object_get(file->root, "meshes")))
        return mote_json_fail(json, "this is glTF 1; export it as glTF 2");
    if (text[0] != '2' && json_real_value(version) != 2)
        return mote_json_fail(json, "this is not glTF 2: its \"asset\" gives no such \"version\"");

    const json_t *required = json_list(json, file->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !is_known_extension(name))
            return mote_json_fail(json, "this needs the extension %.*s, which mote lacks",
                                  SPAN_ARGUMENTS(span_of(name)));
    }
    return !json->has_failed;
}

bool mote_open_gltf(gltf *file) {
    file_contents json = file->reader->file;
    if (starts_with(json.bytes, "glTF") && !split_glb(file, &json))
        return false;

    if (!memchr(json.bytes, '{', json.size))
        return mote_json_fail(&file->json, "this is not what its name says: it is not glTF");

    file->root = mote_parse_json(&file->json, &json);
    if (!file->root || !check_requirements(file))
        return false;

    size_t count = json_array_size(json_list(&file->json, file->root, "buffers"));
    file->buffers = NEW_ARRAY(file->json.work, span, count);
    return json_track(&file->json, file->buffers != NULL);
}

const json_t *mote_gltf_item(gltf *file, const char *list, const json_t *index) {
    if (!index)
        return NULL;

    const json_t *items = json_list(&file->json, file->root, list);
    double number = json_is_real(index) ? json_real_value(index) : -1;
    bool exists = number >= 0 && number < (double)json_array_size(items) && number == floor(number);
    const json_t *item = exists ? json_array_get(items, (size_t)number) : NULL;
    if (json_is_object(item))
        return item;

    mote_json_fail(&file->json, "\"%s\" has no item %g", list, number);
    return NULL;
}

// Buffers

static int hex_digit(char character) {
    static const char digits[] = "0123456789abcdef";
    const char *found = character ? strchr(digits, ascii_lower(character)) : NULL;
    return found ? (int)(found - digits) : -1;
}

// A "%" with no two digits after it is from a program that wrote the file's name as it is.
static void decode_percents(char *text) {
    char *to = text;
    for (const char *at = text; *at; at++) {
        bool is_escape = *at == '%' && hex_digit(at[1]) > 0 && hex_digit(at[2]) >= 0;
        *to++ = (char)(is_escape ? 16 * hex_digit(at[1]) + hex_digit(at[2]) : *at);
        at += is_escape ? 2 : 0;
    }
    *to = 0;
}

static bool load_uri(gltf *file, const char *uri, span *bytes) {
    arena *work = file->json.work;
    file_contents loaded = {.bytes = mote_arena_text(work, uri, strlen(uri))};
    if (!json_track(&file->json, loaded.bytes != NULL))
        return false;

    if (starts_with(uri, "data:")) {
        const char *mark = strstr(uri, ";base64,");
        if (!mark || !decode_base64(mark + strlen(";base64,"), loaded.bytes, &loaded.size))
            return mote_json_fail(&file->json, "a buffer's data are not valid base64");
    } else if (++file->file_count > MAX_FILES) {
        return json_track(&file->json, FAIL(work->error, MOTE_ERROR_LIMIT,
                                            "\"%s\" names more than %d other files",
                                            file->json.path, MAX_FILES));
    } else {
        decode_percents(loaded.bytes);
        const char *path = mote_locate_asset(work, file->json.path, loaded.bytes);
        if (!json_track(&file->json, path && mote_read_asset(work, path, MAX_MESH_FILE_SIZE,
                                                             &loaded, work->error)))
            return false;
    }

    *bytes = (span){loaded.bytes, loaded.bytes + loaded.size};
    return true;
}

static bool find_buffer(gltf *file, const json_t *view, span *bytes) {
    int64_t index = mote_json_whole(&file->json, view, "buffer", 0, INT32_MAX, REQUIRED);
    const char *uri =
        mote_json_text(&file->json, gltf_link(file, view, "buffer", "buffers"), "uri", NULL);
    if (file->json.has_failed)
        return false;

    span *buffer = &file->buffers[index];
    if (!uri && (index > 0 || !file->binary.start))
        return mote_json_fail(&file->json, "buffer %d has no \"uri\", and no data in the file",
                              (int)index);
    if (!buffer->start && uri && !load_uri(file, uri, buffer))
        return false;

    *bytes = uri ? *buffer : file->binary;
    return true;
}

bool mote_gltf_view(gltf *file, const json_t *user, span *bytes, size_t *stride) {
    json_reader *json = &file->json;
    mote_json_whole(json, user, "bufferView", 0, INT32_MAX, REQUIRED);
    const json_t *view = gltf_link(file, user, "bufferView", "bufferViews");
    int64_t offset = mote_json_whole(json, view, "byteOffset", 0, UINT32_MAX, 0);
    int64_t size = mote_json_whole(json, view, "byteLength", 0, UINT32_MAX, REQUIRED);
    *stride = (size_t)mote_json_whole(json, view, "byteStride", 0, UINT16_MAX, 0);

    span buffer = {0};
    if (!find_buffer(file, view, &buffer))
        return false;
    if (offset + size > buffer.end - buffer.start)
        return mote_json_fail(json, "a buffer is cut off: it has %lld bytes, and a view needs %lld",
                              (long long)(buffer.end - buffer.start), (long long)(offset + size));

    *bytes = (span){buffer.start + offset, buffer.start + offset + size};
    return true;
}
