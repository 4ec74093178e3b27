// Checks a mesh file before assimp sees it. assimp would load part of a truncated file, trust the
// counts in a header, and try all of its importers on a file that it does not recognise.
#include "io/mesh/check.h"

#include "io/os/path.h"
#include "io/points/point_formats.h"
#include "io/text/text.h"

#define GLB_HEADER_SIZE 20

static const char *last_line(const file_contents *file) {
    const char *at = file->bytes + file->size;
    while (at > file->bytes && strchr(" \t\r\n", at[-1]))
        at--;
    while (at > file->bytes && at[-1] != '\n' && at[-1] != '\r')
        at--;
    return at + strspn(at, " \t");
}

// A binary STL is known by its triangle count, as it may start with "solid" like an ASCII one.
static bool is_binary_stl(const file_contents *file) {
    return file->size >= 84 && file->size == 84 + 50 * (uint64_t)little_endian(file->bytes + 80, 4);
}

// OBJ has no count and no end mark, so truncation shows only in a malformed last face or vertex.
static bool is_complete_obj(const file_contents *file) {
    static const char blanks[] = " \t\r\n";
    const char *line = last_line(file);
    if ((line[0] != 'f' && line[0] != 'v') || !strchr(blanks, line[1]))
        return true;

    int parts = 0;
    int slashes = 0; // every corner of a face has the same number
    for (const char *at = line + 1; *at && *at != '#'; at++) {
        parts += strchr(blanks, at[-1]) && !strchr(blanks, *at);
        slashes += *at == '/';
    }
    return parts >= 3 && slashes % parts == 0 && file->bytes[file->size - 1] != '/';
}

// Rewrites the error so that its message holds the file's path and the line.
static bool add_file_to_error(const file_contents *file, mote_error *error) {
    if (error->status == MOTE_ERROR_MEMORY)
        return false;
    return FAIL(error, error->status, "\"%s\" cannot be read as a mesh: line %d: %s", file->path,
                MAX(error->line, 1), error->message);
}

static bool fail_truncated(const arena *work, const file_contents *file) {
    return FAIL(work->error, MOTE_ERROR_INPUT,
                "\"%s\" cannot be read as a mesh: it is cut off, or is not what its name says",
                file->path);
}

static bool check_obj(arena *work, const file_contents *file) {
    return is_complete_obj(file) || fail_truncated(work, file);
}

static bool check_stl(arena *work, const file_contents *file) {
    return is_binary_stl(file) || strstr(last_line(file), "endsolid") || fail_truncated(work, file);
}

// Our own reader counts the faces too.
static bool check_ply(arena *work, const file_contents *file) {
    return mote_check_ply(work->context, file, work->error) || add_file_to_error(file, work->error);
}

static bool check_gltf(arena *work, const file_contents *file) {
    if (file->bytes[strspn(file->bytes, " \t\r\n")] != '{')
        return fail_truncated(work, file);
    return mote_check_gltf(work, file->path, file->bytes);
}

// "glTF", the version and the size; then the JSON's size, its tag and the JSON itself.
static bool check_glb(arena *work, const file_contents *file) {
    if (file->size < GLB_HEADER_SIZE || !starts_with(file->bytes, "glTF"))
        return fail_truncated(work, file);

    size_t length = little_endian(file->bytes + 12, 4);
    if (length > file->size - GLB_HEADER_SIZE || little_endian(file->bytes + 8, 4) > file->size)
        return fail_truncated(work, file);

    const char *json = mote_arena_text(work, file->bytes + GLB_HEADER_SIZE, length);
    return json && mote_check_gltf(work, file->path, json);
}

typedef struct mesh_format {
    const char *extension;
    bool (*check)(arena *work, const file_contents *file);
} mesh_format;

static const mesh_format *find_format(const char *path) {
    static const mesh_format formats[] = {
        {".obj", check_obj},   {".stl", check_stl}, {".ply", check_ply},
        {".gltf", check_gltf}, {".glb", check_glb},
    };

    for (int i = 0; i < COUNT_OF(formats); i++)
        if (mote_path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

bool mote_check_mesh_name(const char *path, mote_error *error) {
    return find_format(path) ||
           FAIL(error, MOTE_ERROR_INPUT,
                "cannot read \"%s\": a mesh's name must end in .obj, .stl, .ply, .gltf or .glb",
                path);
}

bool mote_check_mesh(arena *work, file_contents *file) {
    mote_error *error = work->error;
    if (file->size == 0)
        return FAIL(error, MOTE_ERROR_INPUT, "\"%s\" is empty", file->path);
    if (!is_binary_stl(file) && !mote_decode_text_if_marked(work, file, error))
        return add_file_to_error(file, error);
    return find_format(file->path)->check(work, file);
}
