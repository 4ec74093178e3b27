// Picks the reader of a mesh file.
#include "io/mesh/mesh.h"

#include "base/simd/float_mode.h"
#include "io/mesh/builder.h"
#include "io/os/asset.h"
#include "io/os/file_type.h"

#ifdef MOTE_HAS_FBX
#define FBX_READER {".fbx", NULL}, mote_read_fbx_mesh
#else
#define FBX_READER {".fbx", "assimp"}, NULL
#endif

static const struct mesh_format {
    file_type type;
    bool (*read)(mesh_reader *reader);
} formats[] = {
    {{".obj", NULL}, mote_read_obj_mesh},  {{".stl", NULL}, mote_read_stl_mesh},
    {{".ply", NULL}, mote_read_ply_mesh},  {{".gltf", NULL}, mote_read_gltf_mesh},
    {{".glb", NULL}, mote_read_gltf_mesh}, {FBX_READER},
};

bool mote_read_mesh(arena *memory, const char *path, const double origin[3], mesh_geometry *read,
                    mote_error *error) {
    const struct mesh_format *format = FIND_FILE_TYPE(formats, path, "a mesh", error);
    if (!format)
        return false;

    mesh_reader reader = {.cloud = {.work = {.context = memory->context, .error = error},
                                    .error = error,
                                    .is_mesh = true},
                          .work = &reader.cloud.work,
                          .error = error,
                          .memory = memory,
                          .origin = origin,
                          .result = read};
    float_mode host_mode = float_mode_enter();
    bool is_read =
        mote_read_asset(reader.work, path, MAX_MESH_FILE_SIZE, &reader.file, error) &&
        (reader.file.size > 0 || FAIL(error, MOTE_ERROR_INPUT, "\"%s\" is empty", path)) &&
        format->read(&reader);

    float_mode_leave(host_mode);
    mote_arena_release(reader.work);
    return is_read;
}
