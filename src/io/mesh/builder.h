// Turns the faces that a format's reader lists into a welded mesh of lines and triangles.
#pragma once

#include "data/mesh.h"
#include "io/os/file.h"
#include "io/points/columns.h"

#define MAX_MESH_FILE_SIZE (1024 * MEBIBYTE)
#define MAX_CORNERS 4096 // of a face, whose triangulation is quadratic or worse

typedef struct mesh_reader {
    file_contents file;
    parsed_cloud cloud; // the vertices, for a format that is also one of points
    arena *work;        // released when the file has been read
    mote_error *error;

    arena *memory; // for the result
    const double *origin;
    mesh_geometry *result;
} mesh_reader;

bool mote_read_obj_mesh(mesh_reader *reader);
bool mote_read_stl_mesh(mesh_reader *reader);
bool mote_read_ply_mesh(mesh_reader *reader);
bool mote_read_gltf_mesh(mesh_reader *reader);
bool mote_read_fbx_mesh(mesh_reader *reader);

// For a fault that has no line to point at.
#define FAIL_MESH(reader, ...)                                                               \
    FAIL_AT((reader)->error, ((source_location){&(source){.name = (reader)->file.path}, 0}), \
            __VA_ARGS__)

typedef struct mesh_vertex {
    double position[3];
    float normal[3]; // of any length; 0 for none
    float color[4];  // linear
    float uv[2];     // with v upward
    uint32_t number; // optional: from 1 to `position_count`, and the same only for equal positions
} mesh_vertex;

#define PLAIN_VERTEX ((mesh_vertex){.color = {1, 1, 1, 1}})

// A reader lists a file's parts by material, and then by this number for the attributes that their
// vertices have. See builder.c for why that must stay so.
static inline int vertex_format(int color_sets, int uv_sets, bool has_tangents, bool has_normals) {
    return MIN(color_sets, 15) << 6 | MIN(uv_sets, 15) << 2 | (has_tangents && has_normals) << 1 |
           has_normals;
}

typedef struct mesh_builder mesh_builder;

// Passes each face to mote_add_face, or fails with the reader's error.
typedef bool face_lister(mesh_builder *builder, void *format);

// Calls `list_faces` twice: to measure the mesh, and then to fill it. The faces' corners have at
// most `position_count` different positions.
bool mote_build_mesh(mesh_reader *reader, face_lister *list_faces, void *format,
                     uint64_t position_count);

// Each fails past a limit. The first gives room for the corners of the next face.
mesh_vertex *mote_begin_face(mesh_builder *builder, uint64_t corner_count);
bool mote_check_mesh_size(const mesh_reader *reader, uint64_t elements);

// Says that the corners of the face that was begun run clockwise, as under a mirroring transform.
void mote_reverse_face(mesh_builder *builder);

// Adds the face that was begun. Its corners run anticlockwise; two make a line, and one nothing.
bool mote_add_face(mesh_builder *builder);

// The columns of a cloud that give a vertex. Those that the file lacks are NULL.
typedef struct vertex_columns {
    const double *position[3], *normal[3], *color[4], *uv[2];
} vertex_columns;

// Also converts the cloud's colours.
bool mote_find_vertex_columns(parsed_cloud *cloud, vertex_columns *columns);

// Sets those parts of `vertex` that have columns.
void mote_read_vertex(const vertex_columns *columns, size_t row, mesh_vertex *vertex);
