// Reads a mesh through assimp, and welds its vertices.
#include "io/mesh.h"

#include "io/file.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <stdio.h>

// Formats split a vertex wherever normals or texture coordinates part, which would tear a cloth.
typedef struct welder {
    placed_mesh *made;
    uint32_t *slots; // a hash table of point numbers + 1
    size_t slot_count;
    uint32_t *lines;
    uint32_t *triangles;
} welder;

static uint32_t weld(welder *w, struct aiVector3D vertex) {
    const float at[3] = {vertex.x + 0.0f, vertex.y + 0.0f, vertex.z + 0.0f}; // so -0 is 0
    float *const *position = w->made->position;
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++)
        hash = mix_hash(hash, bits_of_float(at[k]));

    size_t slot = hash % w->slot_count;
    for (; w->slots[slot]; slot = (slot + 1) % w->slot_count) {
        uint32_t point = w->slots[slot] - 1;
        if (position[0][point] == at[0] && position[1][point] == at[1] &&
            position[2][point] == at[2])
            return point;
    }

    for (int k = 0; k < 3; k++)
        position[k][w->made->parts.point_count] = at[k];
    w->slots[slot] = (uint32_t)++w->made->parts.point_count;
    return w->slots[slot] - 1;
}

// False if it has a non-finite vertex. A lone vertex is no part of a cloth.
static bool add_face(welder *w, const struct aiMesh *from, const struct aiFace *face) {
    mesh *parts = &w->made->parts;
    if (face->mNumIndices != 2 && face->mNumIndices != 3)
        return true;

    uint32_t *corners = face->mNumIndices == 2 ? w->lines + 2 * parts->line_count++
                                               : w->triangles + 3 * parts->triangle_count++;
    for (unsigned k = 0; k < face->mNumIndices; k++) {
        struct aiVector3D vertex = from->mVertices[face->mIndices[k]];
        if (!isfinite(vertex.x) || !isfinite(vertex.y) || !isfinite(vertex.z))
            return false;
        corners[k] = weld(w, vertex);
    }
    return true;
}

static bool convert(arena *memory, const struct aiScene *scene, const char *path, placed_mesh *made,
                    mote_error *error) {
    size_t vertices = 1;
    size_t faces = 1;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        vertices += scene->mMeshes[i]->mNumVertices;
        faces += scene->mMeshes[i]->mNumFaces;
    }
    if (MAX(vertices, faces) > MAX_MESH_PARTS)
        return FAIL(error, MOTE_ERROR_LIMIT, "\"%s\" has more than %d vertices or faces", path,
                    MAX_MESH_PARTS);

    welder w = {made, NEW_ARRAY(memory, uint32_t, 2 * vertices), 2 * vertices,
                NEW_ARRAY(memory, uint32_t, 2 * faces), NEW_ARRAY(memory, uint32_t, 3 * faces)};
    *made = (placed_mesh){.parts = {.lines = w.lines, .triangles = w.triangles}};
    for (int k = 0; k < 3; k++)
        made->position[k] = NEW_ARRAY(memory, float, vertices);
    if (!w.slots || !w.lines || !w.triangles || !made->position[0] || !made->position[1] ||
        !made->position[2])
        return FAIL_MEMORY(error);

    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        for (unsigned k = 0; k < scene->mMeshes[i]->mNumFaces; k++)
            if (!add_face(&w, scene->mMeshes[i], &scene->mMeshes[i]->mFaces[k]))
                return FAIL(error, MOTE_ERROR_INPUT, "\"%s\" has a vertex that is not finite",
                            path);

    return made->parts.point_count > 0 ||
           FAIL(error, MOTE_ERROR_INPUT, "\"%s\" has no faces and no lines", path);
}

bool mote_read_mesh(arena *memory, const char *path, placed_mesh *read, mote_error *error) {
    // assimp would not say why.
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL_SYSTEM(error, "open", path, errno);
    fclose(file);

    const struct aiScene *scene =
        aiImportFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                               aiProcess_PreTransformVertices);
    if (!scene)
        return FAIL(error, MOTE_ERROR_INPUT, "\"%s\" cannot be read as a mesh: %s", path,
                    aiGetErrorString());

    bool converted = convert(memory, scene, path, read, error);
    aiReleaseImport(scene);
    return converted;
}
