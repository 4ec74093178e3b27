// Reads glTF 2.0, as Khronos specifies it. A false or NULL result has set `json.has_failed`.
#pragma once

#include "io/mesh/affine.h"
#include "io/text/json.h"

#define CACHE_SIZE 4096

// About six triangles share a vertex, and most of them come soon after one another.
typedef struct cached_vertex {
    mesh_vertex placed;
    bool is_mirrored;
} cached_vertex;

typedef struct gltf {
    json_reader json;
    mesh_reader *reader;
    json_t *root;
    span binary;   // the second chunk of a .glb
    span *buffers; // each is loaded when it is first used
    int file_count;
    cached_vertex *cache; // by the vertices' numbers
} gltf;

// document.c

// Parses a .gltf or a .glb, and checks that mote can read it. Free `root` even after a failure.
bool mote_open_gltf(gltf *file);

// The item of one of the root's lists that `index` names; NULL, with no fault, if `index` is NULL.
const json_t *mote_gltf_item(gltf *file, const char *list, const json_t *index);

static inline const json_t *gltf_link(gltf *file, const json_t *from, const char *key,
                                      const char *list) {
    return mote_gltf_item(file, list, mote_json_member(&file->json, from, key, JSON_REAL));
}

static inline const json_t *gltf_extension(gltf *file, const json_t *of, const char *name) {
    return json_map(&file->json, json_map(&file->json, of, "extensions"), name);
}

// The bytes of the view that `user` names as its "bufferView". `stride` is 0 if it gives none.
bool mote_gltf_view(gltf *file, const json_t *user, span *bytes, size_t *stride);

// accessor.c

#define MAX_COMPONENTS 16

typedef struct accessor {
    uint32_t count; // 0 for one that is not there
    int width;      // in components
    int type;
    double unit;       // the integer that stands for 1
    const char *bytes; // NULL for zeros
    size_t stride;

    // The elements that are replaced, in rising order.
    uint32_t sparse_count;
    int sparse_index_type;
    const char *sparse_indices, *sparse_values;
} accessor;

// Opens the accessor that `from` names under `key`, if it does. `widths` has a bit for each width
// that is allowed.
#define WIDTH(components) (1u << (components))
bool mote_open_accessor(gltf *file, const json_t *from, const char *key, uint32_t widths,
                        accessor *opened);

// Puts packed, decompressed values in place of an accessor's own.
void mote_replace_values(accessor *opened, const void *values, bool are_floats, uint32_t count);

// Sets `width` values. `index` is below the count.
void mote_read_element(const accessor *from, uint32_t index, double *values);

// primitive.c

#define MAX_JOINT_SETS 4

typedef struct morph_target {
    accessor positions, normals;
} morph_target;

typedef struct gltf_primitive {
    int mode;
    int material; // -1 for none
    int format;   // from vertex_format
    accessor indices, positions, normals, colors, uvs;
    accessor joints[MAX_JOINT_SETS], weights[MAX_JOINT_SETS];
    LIST(morph_target) targets;
    double color[4];
    affine uv_transform;
} gltf_primitive;

// How one node shows a mesh.
typedef struct gltf_pose {
    affine world;
    const json_t *morph_weights;
    const affine *joints; // in the world; these take the place of `world`
    uint32_t joint_count;
    uint32_t first_number; // of its vertices, among all that the scene shows
} gltf_pose;

bool mote_open_primitive(gltf *file, const json_t *description, gltf_primitive *opened);
bool mote_list_primitive(gltf *file, const gltf_primitive *primitive, const gltf_pose *pose,
                         mesh_builder *builder);
