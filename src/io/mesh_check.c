// Checks a mesh file before assimp sees it, which would take what there is of one that is cut off,
// trust its counts, and try all of its formats on one that it cannot place.
#include "io/mesh_check.h"

#include "io/path.h"
#include "io/point_formats.h"
#include "io/text.h"

static const char *last_line(const file_contents *file) {
    const char *at = file->bytes + file->size;
    while (at > file->bytes && strchr(" \t\r\n", at[-1]))
        at--;
    while (at > file->bytes && at[-1] != '\n' && at[-1] != '\r')
        at--;
    return at + strspn(at, " \t");
}

// A binary one gives its count of triangles, and may start with "solid" like a text.
static bool is_binary_stl(const file_contents *file) {
    const uint8_t *bytes = (const uint8_t *)file->bytes;
    uint64_t count = 0;
    for (int i = 83; i >= 80 && file->size >= 84; i--)
        count = count << 8 | bytes[i];
    return file->size == 84 + 50 * count;
}

static bool is_whole_stl(const file_contents *file) {
    return is_binary_stl(file) || strstr(last_line(file), "endsolid");
}

// OBJ has no count and no end mark, so a cut shows only if it leaves a face or a vertex malformed.
static bool is_whole_obj(const file_contents *file) {
    static const char blanks[] = " \t\r\n";
    const char *line = last_line(file);
    if ((line[0] != 'f' && line[0] != 'v') || !strchr(blanks, line[1]))
        return true;

    int parts = 0;
    int slashes = 0; // which every corner of a face has as many of
    for (const char *at = line + 1; *at && *at != '#'; at++) {
        parts += strchr(blanks, at[-1]) && !strchr(blanks, *at);
        slashes += *at == '/';
    }
    return parts >= 3 && slashes % parts == 0 && file->bytes[file->size - 1] != '/';
}

static bool is_gltf(const file_contents *file) {
    return file->bytes[strspn(file->bytes, " \t\r\n")] == '{';
}

static bool is_glb(const file_contents *file) {
    return starts_with(file->bytes, "glTF");
}

typedef struct mesh_format {
    const char *extension;
    bool (*is_whole)(const file_contents *file); // NULL for PLY, which our own reader checks
} mesh_format;

static const mesh_format *find_format(const char *path) {
    static const mesh_format formats[] = {
        {".obj", is_whole_obj}, {".stl", is_whole_stl}, {".ply", NULL},
        {".gltf", is_gltf},     {".glb", is_glb},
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

// The name says which file, and the message where in it.
static bool blame_file(const file_contents *file, mote_error *error) {
    if (error->status == MOTE_ERROR_MEMORY)
        return false;
    return FAIL(error, error->status, "\"%s\" cannot be read as a mesh: line %d: %s", file->path,
                MAX(error->line, 1), error->message);
}

bool mote_check_mesh(arena *work, file_contents *file) {
    mote_error *error = work->error;
    if (file->size == 0)
        return FAIL(error, MOTE_ERROR_INPUT, "\"%s\" is empty", file->path);
    if (!is_binary_stl(file) && !mote_decode_marked_text(work, file, error))
        return blame_file(file, error);

    const mesh_format *format = find_format(file->path);
    if (!format->is_whole)
        return mote_check_ply(work->context, file, error) || blame_file(file, error);
    return format->is_whole(file) ||
           FAIL(error, MOTE_ERROR_INPUT,
                "\"%s\" cannot be read as a mesh: it is cut off, or is not what its name says",
                file->path);
}
