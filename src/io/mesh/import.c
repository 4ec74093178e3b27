// Runs assimp on a mesh file, and gives it no other way to files than mote_read_asset.
#include "io/mesh/import.h"

#include "data/mesh.h"
#include "io/os/asset.h"
#include "io/os/path.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>

#define MAX_FILES 256
#define MAX_CORNERS 4096 // of a face, whose triangulation is quadratic or worse

// assimp opens a file several times, and looks for a missing one under several names.
typedef struct file_cache {
    arena *work;
    const char *path;          // of the mesh
    LIST(file_contents) files; // a missing one has no bytes
    int found;                 // besides the mesh
    mote_error first_missing;
    bool is_refused; // a file was refused; the arena's error says why
} file_cache;

typedef struct stream {
    struct aiFile file; // first
    const char *bytes;
    size_t size;
    size_t offset;
} stream;

// Files

static size_t read_stream(struct aiFile *file, char *to, size_t size, size_t count) {
    stream *from = (stream *)file;
    count = size > 0 ? MIN(count, (from->size - from->offset) / size) : 0;
    if (count > 0)
        memcpy(to, from->bytes + from->offset, count * size);
    from->offset += count * size;
    return count;
}

static size_t stream_offset(struct aiFile *file) {
    return ((stream *)file)->offset;
}

static size_t stream_size(struct aiFile *file) {
    return ((stream *)file)->size;
}

// An offset backwards comes as a size that wraps.
static enum aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    stream *in = (stream *)file;
    offset += origin == aiOrigin_CUR ? in->offset : origin == aiOrigin_END ? in->size : 0;
    if (offset > in->size)
        return aiReturn_FAILURE;

    in->offset = offset;
    return aiReturn_SUCCESS;
}

static bool fetch(file_cache *s, const char *path) {
    mote_error *error = s->work->error;
    if (s->files.count == MAX_FILES)
        return FAIL(error, MOTE_ERROR_LIMIT, "\"%s\" names more than %d other files", s->path,
                    MAX_FILES);

    file_contents file;
    if (mote_read_asset(s->work, path, MAX_MESH_FILE_SIZE, &file, error)) {
        s->found++;
    } else if (error->status == MOTE_ERROR_SYSTEM) {
        file.bytes = NULL;
        if (s->first_missing.status == MOTE_OK)
            s->first_missing = *error;
    } else {
        return false;
    }

    file.path = path;
    return PUSH(s->work, s->files, file);
}

static const file_contents *find(file_cache *s, const char *name) {
    while (name[0] == '.' && name[1] == '/')
        name += 1 + strspn(name + 1, "/");

    const char *path = mote_path_resolve(s->work, s->path, name);
    for (int i = 0; path && i < s->files.count; i++)
        if (same_text(s->files.items[i].path, path))
            return &s->files.items[i];
    return path && fetch(s, path) ? &s->files.items[s->files.count - 1] : NULL;
}

static struct aiFile *open_stream(struct aiFileIO *io, const char *name, const char *mode) {
    file_cache *s = (file_cache *)io->UserData;
    if (s->is_refused || mode[0] != 'r')
        return NULL;

    const file_contents *file = find(s, name);
    stream *opened = file ? NEW(s->work, stream) : NULL;
    s->is_refused = !opened;
    if (!opened || !file->bytes)
        return NULL;

    opened->file = (struct aiFile){.ReadProc = read_stream,
                                   .TellProc = stream_offset,
                                   .FileSizeProc = stream_size,
                                   .SeekProc = seek_stream};
    opened->bytes = file->bytes;
    opened->size = file->size;
    return &opened->file;
}

static void close_stream(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    (void)file;
}

// Limits

// A mesh counts once for each node that shows it.
static void count_geometry(const struct aiScene *scene, const struct aiNode *node,
                           uint64_t *vertices, uint64_t *faces) {
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        *vertices += scene->mMeshes[node->mMeshes[i]]->mNumVertices;
        *faces += scene->mMeshes[node->mMeshes[i]]->mNumFaces;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count_geometry(scene, node->mChildren[i], vertices, faces);
}

static bool check_size(const struct aiScene *scene, const char *path, mote_error *error) {
    uint64_t vertices = 0;
    uint64_t faces = 0;
    count_geometry(scene, scene->mRootNode, &vertices, &faces);
    if (MAX(vertices, faces) > MAX_MESH_ELEMENTS)
        return FAIL(error, MOTE_ERROR_LIMIT, "\"%s\" has more than %d vertices or faces", path,
                    MAX_MESH_ELEMENTS);

    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        for (unsigned k = 0; k < scene->mMeshes[i]->mNumFaces; k++)
            if (scene->mMeshes[i]->mFaces[k].mNumIndices > MAX_CORNERS)
                return FAIL(error, MOTE_ERROR_LIMIT, "\"%s\" has a face of more than %d corners",
                            path, MAX_CORNERS);
    return true;
}

// Importing

static void report_failure(const file_cache *s) {
    mote_error *error = s->work->error;
    const char *cause = aiGetErrorString();
    if (strstr(cause, "contains no faces"))
        (void)FAIL(error, MOTE_ERROR_INPUT, NO_FACES, s->path);
    else
        (void)FAIL(error, MOTE_ERROR_INPUT, "\"%s\" cannot be read as a mesh: %s", s->path, cause);
}

// assimp releases a scene that fails in a later step.
static const struct aiScene *import(file_cache *s) {
    struct aiFileIO io = {open_stream, close_stream, (char *)s};
    const struct aiScene *scene =
        aiImportFileEx(mote_path_name(s->path), aiProcess_ValidateDataStructure, &io);
    if (s->is_refused || (scene && !check_size(scene, s->path, s->work->error))) {
        aiReleaseImport(scene);
        return NULL;
    }

    if (scene)
        scene =
            aiApplyPostProcessing(scene, aiProcess_Triangulate | aiProcess_PreTransformVertices);
    if (!scene)
        report_failure(s);
    return scene;
}

const struct aiScene *mote_import_mesh(arena *work, const file_contents *file) {
    file_cache s = {.work = work, .path = file->path};
    const struct aiScene *scene = PUSH(work, s.files, *file) ? import(&s) : NULL;
    if (scene && s.first_missing.status != MOTE_OK && s.found == 0)
        mote_warn(work->context, NOWHERE, "\"%s\" loads without its materials: %s", s.path,
                  s.first_missing.message);
    return scene;
}
