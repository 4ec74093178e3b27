// Reads an FBX file through assimp, in metres and in mote's axes.
//
// assimp can abort on a damaged file, so it runs in isolation, and sends back a list of faces.
#include "io/mesh/affine.h"

#include "io/os/system.h"
#include "math/color.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

// After this, each face is a uint32_t that counts its corners, and then those.
typedef struct reply_header {
    uint64_t size; // of all the faces
    uint64_t triangle_count;
    char fault[256];
} reply_header;

// In isolation

typedef struct sender {
    const struct aiScene *scene;
    os_writer *write; // NULL while measuring
    void *user;
    reply_header header;
} sender;

static double setting(const struct aiScene *scene, const char *key, double fallback) {
    const struct aiMetadata *settings = scene->mMetaData;
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (!same_text(settings->mKeys[i].data, key))
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT || entry->mType == AI_DOUBLE)
            return entry->mType == AI_FLOAT ? *(const float *)entry->mData
                                            : *(const double *)entry->mData;
    }
    return fallback;
}

// The file says which of its axes point right, up and to the viewer, and its unit in centimetres.
static affine find_space(const struct aiScene *scene) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double metres = setting(scene, "UnitScaleFactor", 1) / 100;
    affine space = {0};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            if (setting(scene, keys[i][0], i) == k)
                space.rows[i][k] = copysign(metres, setting(scene, keys[i][1], 1));
    return space;
}

// assimp gives a file with no materials a grey one.
static mesh_vertex vertex_of_material(const struct aiMaterial *material) {
    struct aiColor4D color = {1, 1, 1, 1};
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    if (!same_text(name.data, AI_DEFAULT_MATERIAL_NAME))
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    return (mesh_vertex){.color = {color.r, color.g, color.b, 1}};
}

static void read_vertex(const struct aiMesh *part, unsigned index, mesh_vertex *vertex) {
    struct aiVector3D position = part->mVertices[index];
    memcpy(vertex->position, (double[]){position.x, position.y, position.z}, sizeof(double[3]));
    if (part->mNormals)
        memcpy(vertex->normal, &part->mNormals[index], sizeof vertex->normal);
    if (part->mTextureCoords[0])
        memcpy(vertex->uv, &part->mTextureCoords[0][index], sizeof vertex->uv);
    if (part->mColors[0]) {
        memcpy(vertex->color, &part->mColors[0][index], sizeof vertex->color);
        for (int k = 0; k < 3; k++)
            vertex->color[k] = mote_srgb_to_linear(vertex->color[k]);
    }
}

static void send_mesh(sender *to, const struct aiMesh *part, const affine *world) {
    mesh_vertex plain = vertex_of_material(to->scene->mMaterials[part->mMaterialIndex]);
    mesh_vertex probe = plain;
    bool is_mirrored = transform_vertex(world, &probe);

    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        uint32_t count = face->mNumIndices;
        to->header.size += sizeof count + count * sizeof(mesh_vertex);
        to->header.triangle_count += MAX(count, 3) - 2;
        if (!to->write)
            continue;

        to->write(to->user, &count, sizeof count);
        for (uint32_t i = 0; i < count; i++) {
            mesh_vertex vertex = plain;
            read_vertex(part, face->mIndices[is_mirrored ? count - 1 - i : i], &vertex);
            transform_vertex(world, &vertex);
            to->write(to->user, &vertex, sizeof vertex);
        }
    }
}

static void send_node(sender *to, const struct aiNode *node, const affine *world) {
    for (unsigned i = 0; i < node->mNumMeshes && to->header.triangle_count <= MAX_MESH_ELEMENTS;
         i++)
        send_mesh(to, to->scene->mMeshes[node->mMeshes[i]], world);

    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiMatrix4x4 *m = &node->mChildren[i]->mTransformation;
        affine local = {{{m->a1, m->a2, m->a3, m->a4},
                         {m->b1, m->b2, m->b3, m->b4},
                         {m->c1, m->c2, m->c3, m->c4}}};
        affine child = affine_multiply(world, &local);
        send_node(to, node->mChildren[i], &child);
    }
}

// The root's own transform is left out: newer versions of assimp put the file's space there.
static void import(const void *job, os_writer *write, void *user) {
    const file_contents *file = job;
    const struct aiScene *scene = aiImportFileFromMemory(file->bytes, (unsigned)file->size,
                                                         aiProcess_ValidateDataStructure, "fbx");
    sender to = {.scene = scene, .user = user};
    if (!scene) {
        snprintf(to.header.fault, sizeof to.header.fault, "%s", aiGetErrorString());
        write(user, &to.header, sizeof to.header);
        return;
    }

    affine space = find_space(scene);
    send_node(&to, scene->mRootNode, &space);
    write(user, &to.header, sizeof to.header);
    if (to.header.triangle_count <= MAX_MESH_ELEMENTS)
        send_node(&(sender){.scene = scene, .write = write, .user = user}, scene->mRootNode,
                  &space);
    aiReleaseImport(scene);
}

// At home

typedef struct reply {
    const mesh_reader *reader;
    reply_header header;
    char *faces;
    uint64_t size; // so far, with the header
} reply;

static void receive(void *user, const void *bytes, size_t size) {
    reply *got = user;
    if (got->size < sizeof got->header) {
        size_t taken = MIN(size, sizeof got->header - (size_t)got->size);
        memcpy((char *)&got->header + got->size, bytes, taken);
        got->size += taken;
        bytes = (const char *)bytes + taken;
        size -= taken;
        if (got->size == sizeof got->header && got->header.triangle_count <= MAX_MESH_ELEMENTS)
            got->faces = NEW_ARRAY(got->reader->work, char, (size_t)got->header.size);
    }

    uint64_t offset = got->size - sizeof got->header;
    if (got->faces && offset + size <= got->header.size)
        memcpy(got->faces + offset, bytes, size);
    got->size += size;
}

static bool list_faces(mesh_builder *builder, void *format) {
    const reply *got = format;
    const char *end = got->faces + got->header.size;
    for (const char *at = got->faces; end - at >= (ptrdiff_t)sizeof(uint32_t);) {
        uint32_t count;
        memcpy(&count, at, sizeof count);
        at += sizeof count;

        mesh_vertex *corners = mote_begin_face(builder, MIN(count, (end - at) / sizeof *corners));
        if (!corners)
            return false;

        size_t size = MIN(count * sizeof *corners, (size_t)(end - at));
        memcpy(corners, at, size);
        at += size;
        if (!mote_add_face(builder))
            return false;
    }
    return true;
}

bool mote_read_fbx_mesh(mesh_reader *reader) {
    // Given anything else, assimp might try its other importers, which open other files.
    const char *bytes = reader->file.bytes;
    if (!starts_with(bytes, "Kaydara FBX Binary") && !strstr(bytes, "FBXHeaderExtension"))
        return FAIL_MESH(reader, "this is not an FBX file");

    reply got = {.reader = reader};
    int fault = mote_os_isolate(import, &reader->file, receive, &got);
    if (fault)
        return FAIL_SYSTEM(reader->error, "start the reader of", reader->file.path, fault);
    if (!mote_check_mesh_size(reader, got.header.triangle_count))
        return false;
    if (got.size != sizeof got.header + got.header.size)
        return FAIL_MESH(reader, "this FBX is damaged or too large: assimp stopped on it");
    if (got.header.fault[0])
        return FAIL_MESH(reader, "this FBX cannot be read: %.255s", got.header.fault);
    return got.faces && mote_build_mesh(reader, list_faces, &got, UINT64_MAX);
}
