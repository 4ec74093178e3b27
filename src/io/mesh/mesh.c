// Reads a mesh through assimp, and welds its vertices.
#include "io/mesh/mesh.h"

#include "io/mesh/check.h"
#include "io/mesh/import.h"
#include "io/os/asset.h"
#include "io/os/path.h"
#include "math/color.h"

#include <assimp/cimport.h>
#include <assimp/material.h>

// Formats split a vertex wherever normals or texture coordinates differ, which would tear a cloth.
typedef struct welder {
    mesh_geometry *result;
    uint32_t *slots; // a hash table of point numbers + 1
    size_t slot_count;
    uint32_t *lines;
    uint32_t *triangles;
    struct aiColor4D tint; // of the current material
    bool is_srgb;
} welder;

static uint32_t weld(welder *w, struct aiVector3D vertex) {
    const float at[3] = {vertex.x + 0.0f, vertex.y + 0.0f, vertex.z + 0.0f}; // so -0 is 0
    float *const *position = w->result->position;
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
        position[k][w->result->parts.point_count] = at[k];
    w->slots[slot] = (uint32_t)++w->result->parts.point_count;
    return w->slots[slot] - 1;
}

// assimp gives a file with no materials a grey one.
static struct aiColor4D material_color(const struct aiMaterial *material) {
    struct aiColor4D color = {1, 1, 1, 1};
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    if (!same_text(name.data, AI_DEFAULT_MATERIAL_NAME))
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    return color;
}

// glTF multiplies a vertex's colour by its material's. Other formats replace the material's.
static corner_attributes corner_of(const welder *w, const struct aiMesh *from, unsigned vertex) {
    corner_attributes corner = {.color = {w->tint.r, w->tint.g, w->tint.b, w->tint.a}};
    if (from->mColors[0]) {
        struct aiColor4D vertex_color = from->mColors[0][vertex];
        const float channels[] = {vertex_color.r, vertex_color.g, vertex_color.b, vertex_color.a};
        for (int k = 0; k < 4; k++)
            corner.color[k] = !w->is_srgb ? corner.color[k] * channels[k]
                              : k < 3     ? mote_srgb_to_linear(channels[k])
                                          : channels[k];
    }

    if (from->mTextureCoords[0]) {
        corner.uv[0] = from->mTextureCoords[0][vertex].x;
        corner.uv[1] = from->mTextureCoords[0][vertex].y;
    }

    struct aiVector3D stored = from->mNormals ? from->mNormals[vertex] : (struct aiVector3D){0};
    mote_vec3 normal = mote_vec3_normalize(mote_vec3_make(stored.x, stored.y, stored.z));
    if (isfinite(normal.x + normal.y + normal.z))
        memcpy(corner.normal, &normal, sizeof corner.normal);
    return corner;
}

// False if it has a non-finite vertex. A lone vertex is no part of a cloth.
static bool add_face(welder *w, const struct aiMesh *from, const struct aiFace *face) {
    mesh *parts = &w->result->parts;
    if (face->mNumIndices != 2 && face->mNumIndices != 3)
        return true;

    uint32_t *corners = face->mNumIndices == 2 ? w->lines + 2 * parts->line_count++
                                               : w->triangles + 3 * parts->triangle_count++;
    for (unsigned k = 0; k < face->mNumIndices; k++) {
        struct aiVector3D vertex = from->mVertices[face->mIndices[k]];
        if (!isfinite(vertex.x) || !isfinite(vertex.y) || !isfinite(vertex.z))
            return false;
        corners[k] = weld(w, vertex);
        if (face->mNumIndices == 3)
            w->result->corners[corners + k - w->triangles] = corner_of(w, from, face->mIndices[k]);
    }
    return true;
}

static bool convert(arena *memory, const struct aiScene *scene, const char *path,
                    mesh_geometry *result, mote_error *error) {
    size_t vertices = 1;
    size_t faces = 1;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        vertices += scene->mMeshes[i]->mNumVertices;
        faces += scene->mMeshes[i]->mNumFaces;
    }
    if (MAX(vertices, faces) > MAX_MESH_ELEMENTS)
        return FAIL(error, MOTE_ERROR_LIMIT, "\"%s\" has more than %d vertices or faces", path,
                    MAX_MESH_ELEMENTS);

    welder w = {.result = result,
                .slots = NEW_ARRAY(memory, uint32_t, 2 * vertices),
                .slot_count = 2 * vertices,
                .lines = NEW_ARRAY(memory, uint32_t, 2 * faces),
                .triangles = NEW_ARRAY(memory, uint32_t, 3 * faces),
                .is_srgb = !mote_path_has_extension(path, ".gltf") &&
                           !mote_path_has_extension(path, ".glb")};
    *result = (mesh_geometry){.parts = {.lines = w.lines, .triangles = w.triangles},
                              .corners = NEW_ARRAY(memory, corner_attributes, 3 * faces)};
    for (int k = 0; k < 3; k++)
        result->position[k] = NEW_ARRAY(memory, float, vertices);
    if (!w.slots || !w.lines || !w.triangles || !result->position[0] || !result->position[1] ||
        !result->position[2] || !result->corners)
        return FAIL_MEMORY(error);

    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        w.tint = material_color(scene->mMaterials[scene->mMeshes[i]->mMaterialIndex]);
        for (unsigned k = 0; k < scene->mMeshes[i]->mNumFaces; k++)
            if (!add_face(&w, scene->mMeshes[i], &scene->mMeshes[i]->mFaces[k]))
                return FAIL(error, MOTE_ERROR_INPUT, "\"%s\" has a vertex that is not finite",
                            path);
    }

    return result->parts.point_count > 0 || FAIL(error, MOTE_ERROR_INPUT, NO_FACES, path);
}

static const struct aiScene *read_scene(arena *work, const char *path) {
    file_contents file;
    bool is_valid = mote_check_mesh_name(path, work->error) &&
                    mote_read_asset(work, path, MAX_MESH_FILE_SIZE, &file, work->error) &&
                    mote_check_mesh(work, &file);
    return is_valid ? mote_import_mesh(work, &file) : NULL;
}

bool mote_read_mesh(arena *memory, const char *path, mesh_geometry *read, mote_error *error) {
    mote_error failure;
    arena work = {.context = memory->context, .error = &failure};
    const struct aiScene *scene = read_scene(&work, path);
    mote_arena_release(&work);
    if (!scene)
        return FAIL(error, failure.status, "%s", failure.message);

    bool converted = convert(memory, scene, path, read, error);
    aiReleaseImport(scene);
    return converted;
}
