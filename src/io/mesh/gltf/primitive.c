// Opens a glTF's primitives, and lists their faces in a pose.
#include "io/mesh/gltf/gltf.h"

#include "io/mesh/gltf/draco.h"
#include "io/os/file_type.h"
#include "mote/math/scalar.h"

#include <stdio.h>

enum {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
};

// Opening

typedef struct attribute_source {
    const json_t *accessors;
    const json_t *draco_ids; // NULL unless the primitive was decompressed
    draco_mesh draco;
} attribute_source;

#ifdef MOTE_HAS_DRACO

static void *allocate_for_draco(void *memory, size_t count, size_t size) {
    return mote_arena_allocate(memory, count, size);
}

static bool decompress(gltf *file, const json_t *extension, attribute_source *from) {
    span bytes;
    from->draco = (draco_mesh){.allocate = allocate_for_draco, .user = file->json.work};
    if (!mote_gltf_view(file, extension, &bytes, &(size_t){0}))
        return false;
    if (!mote_decode_draco(bytes.start, (size_t)(bytes.end - bytes.start), &from->draco))
        return from->draco.fault[0] ? mote_json_fail(&file->json, "Draco cannot decode a mesh: %s",
                                                     from->draco.fault)
                                    : json_track(&file->json, false);

    from->draco_ids = json_map(&file->json, extension, "attributes");
    return from->draco_ids || mote_json_fail(&file->json, "a Draco mesh has no \"attributes\"");
}

#else

// A file may hold the plain mesh too.
static bool decompress(gltf *file, const json_t *extension, attribute_source *from) {
    (void)extension;
    return json_object_get(gltf_link(file, from->accessors, "POSITION", "accessors"),
                           "bufferView") ||
           file->json.has_failed ||
           json_track(&file->json, mote_check_library("Draco, for KHR_draco_mesh_compression",
                                                      file->json.path, file->json.work->error));
}

#endif

static bool open_attribute(gltf *file, const attribute_source *from, const char *name,
                           uint32_t widths, accessor *opened) {
    int64_t id = mote_json_whole(&file->json, from->draco_ids, name, 0, UINT32_MAX, -1);
    if (!mote_open_accessor(file, from->accessors, name, widths, opened) || id < 0 ||
        opened->width == 0)
        return !file->json.has_failed;

    for (uint32_t i = 0; i < from->draco.attribute_count; i++) {
        const draco_attribute *found = &from->draco.attributes[i];
        if (found->id == id && found->width == opened->width) {
            mote_replace_values(opened, found->values, found->are_floats, from->draco.point_count);
            return true;
        }
    }
    return mote_json_fail(&file->json, "a Draco mesh lacks its \"%s\"", name);
}

// Every attribute needs an element for each position.
static bool open_companion(gltf *file, const attribute_source *from, const char *name, int set,
                           uint32_t widths, const gltf_primitive *of, accessor *opened) {
    char key[32];
    snprintf(key, sizeof key, set < 0 ? "%s" : "%s_%d", name, set);
    return open_attribute(file, from, key, widths, opened) &&
           (opened->width == 0 || opened->count >= of->positions.count ||
            mote_json_fail(&file->json, "\"%s\" has fewer elements than \"POSITION\"", key));
}

// Returns the set of texture coordinates that the material's colour uses. Quantised ones are
// scaled back by its texture's transform.
static int read_material(gltf *file, const json_t *description, gltf_primitive *opened) {
    json_reader *json = &file->json;
    const json_t *material = gltf_link(file, description, "material", "materials");
    const json_t *glossy = gltf_extension(file, material, "KHR_materials_pbrSpecularGlossiness");
    const json_t *model = glossy ? glossy : json_map(json, material, "pbrMetallicRoughness");
    opened->material = (int)mote_json_whole(json, description, "material", 0, INT32_MAX, -1);
    mote_json_numbers(json, model, glossy ? "diffuseFactor" : "baseColorFactor", 4, opened->color);

    const json_t *texture = json_map(json, model, glossy ? "diffuseTexture" : "baseColorTexture");
    const json_t *transform = gltf_extension(file, texture, "KHR_texture_transform");
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    float angle = (float)mote_json_number(json, transform, "rotation", 0);
    mote_json_numbers(json, transform, "offset", 2, offset);
    mote_json_numbers(json, transform, "scale", 2, scale);

    // glTF's v runs down, so the second row gives 1 - v.
    double sine = mote_sin(angle);
    double cosine = mote_cos(angle);
    opened->uv_transform = (affine){{{cosine * scale[0], sine * scale[1], 0, offset[0]},
                                     {sine * scale[0], -cosine * scale[1], 0, 1 - offset[1]}}};

    int64_t set = mote_json_whole(json, texture, "texCoord", 0, INT32_MAX, 0);
    return (int)mote_json_whole(json, transform, "texCoord", 0, INT32_MAX, set);
}

static bool open_targets(gltf *file, const json_t *targets, gltf_primitive *opened) {
    for (size_t i = 0; i < json_array_size(targets); i++) {
        attribute_source from = {.accessors = json_array_get(targets, i)};
        morph_target target;
        if (!open_companion(file, &from, "POSITION", -1, WIDTH(3), opened, &target.positions) ||
            !open_companion(file, &from, "NORMAL", -1, WIDTH(3), opened, &target.normals) ||
            !json_track(&file->json, PUSH(file->json.work, opened->targets, target)))
            return false;
    }
    return true;
}

static bool open_skinning(gltf *file, const attribute_source *from, gltf_primitive *opened) {
    for (int set = 0; set < MAX_JOINT_SETS; set++)
        if (!open_companion(file, from, "JOINTS", set, WIDTH(4), opened, &opened->joints[set]) ||
            !open_companion(file, from, "WEIGHTS", set, WIDTH(4), opened, &opened->weights[set]))
            return false;
    return !json_object_get(from->accessors, "JOINTS_4") ||
           mote_json_fail(&file->json, "a vertex may have at most %d joints", 4 * MAX_JOINT_SETS);
}

static int find_format(json_t *attributes) {
    int colors = 0;
    int uvs = 0;
    const char *name;
    const json_t *index;
    json_object_foreach(attributes, name, index) {
        colors += starts_with(name, "COLOR_");
        uvs += starts_with(name, "TEXCOORD_");
    }
    return vertex_format(colors, uvs, json_object_get(attributes, "TANGENT"),
                         json_object_get(attributes, "NORMAL"));
}

bool mote_open_primitive(gltf *file, const json_t *description, gltf_primitive *opened) {
    json_reader *json = &file->json;
    *opened = (gltf_primitive){.color = {1, 1, 1, 1}};
    opened->mode = (int)mote_json_whole(json, description, "mode", MODE_POINTS, MODE_TRIANGLE_FAN,
                                        MODE_TRIANGLES);
    if (opened->mode == MODE_POINTS)
        return !json->has_failed;

    attribute_source from = {.accessors = json_map(json, description, "attributes")};
    const json_t *compressed = gltf_extension(file, description, "KHR_draco_mesh_compression");
    opened->format = find_format((json_t *)from.accessors);
    int uv_set = read_material(file, description, opened);
    if ((compressed && !decompress(file, compressed, &from)) ||
        !mote_open_accessor(file, description, "indices", WIDTH(1), &opened->indices) ||
        !open_attribute(file, &from, "POSITION", WIDTH(3), &opened->positions))
        return false;

    if (from.draco_ids) {
        opened->mode = MODE_TRIANGLES;
        opened->indices = (accessor){.width = 1, .unit = 1};
        mote_replace_values(&opened->indices, from.draco.indices, false, from.draco.index_count);
    }

    return open_companion(file, &from, "NORMAL", -1, WIDTH(3), opened, &opened->normals) &&
           open_companion(file, &from, "COLOR", 0, WIDTH(3) | WIDTH(4), opened, &opened->colors) &&
           open_companion(file, &from, "TEXCOORD", uv_set, WIDTH(2), opened, &opened->uvs) &&
           open_skinning(file, &from, opened) &&
           open_targets(file, json_list(json, description, "targets"), opened);
}

// Listing

static void add_scaled(const accessor *from, uint32_t index, double weight, double sum[3]) {
    double values[3] = {0};
    mote_read_element(from, index, values);
    for (int k = 0; k < 3; k++)
        sum[k] += weight * values[k];
}

static mesh_vertex read_vertex(const gltf_primitive *from, const gltf_pose *pose, uint32_t index) {
    mesh_vertex vertex = {.number = pose->first_number + index};
    double normal[3] = {0};
    mote_read_element(&from->positions, index, vertex.position);
    mote_read_element(&from->normals, index, normal);
    for (int i = 0; pose->morph_weights && i < from->targets.count; i++) {
        double weight = json_real_value(json_array_get(pose->morph_weights, (size_t)i));
        if (weight != 0) {
            add_scaled(&from->targets.items[i].positions, index, weight, vertex.position);
            add_scaled(&from->targets.items[i].normals, index, weight, normal);
        }
    }

    double color[4] = {1, 1, 1, 1};
    double uv[2] = {0};
    mote_read_element(&from->colors, index, color);
    mote_read_element(&from->uvs, index, uv);
    for (int k = 0; k < 4; k++)
        vertex.color[k] = (float)(color[k] * from->color[k]);
    for (int k = 0; k < 3; k++)
        vertex.normal[k] = (float)normal[k];
    for (int k = 0; k < from->uvs.width; k++) {
        const double *row = from->uv_transform.rows[k];
        vertex.uv[k] = (float)(row[0] * uv[0] + row[1] * uv[1] + row[3]);
    }
    return vertex;
}

// Weights that were rounded do not quite sum to 1. A vertex with none goes with its node.
static bool blend_joints(gltf *file, const gltf_primitive *from, const gltf_pose *pose,
                         uint32_t index, affine *blended) {
    affine sum = {0};
    double total = 0;
    for (int set = 0; set < MAX_JOINT_SETS && from->joints[set].width > 0; set++) {
        double joints[4];
        double weights[4] = {0};
        mote_read_element(&from->joints[set], index, joints);
        mote_read_element(&from->weights[set], index, weights);

        for (int i = 0; i < 4; i++) {
            if (weights[i] == 0)
                continue;
            if (!(joints[i] >= 0 && joints[i] < pose->joint_count))
                return mote_json_fail(&file->json, "a vertex has a joint that its skin lacks");

            total += weights[i];
            for (int k = 0; k < 12; k++)
                sum.rows[k / 4][k % 4] +=
                    weights[i] * pose->joints[(uint32_t)joints[i]].rows[k / 4][k % 4];
        }
    }

    for (int k = 0; total > 0 && k < 12; k++)
        blended->rows[k / 4][k % 4] = sum.rows[k / 4][k % 4] / total;
    return true;
}

static const cached_vertex *place_vertex(gltf *file, const gltf_primitive *from,
                                         const gltf_pose *pose, uint32_t index) {
    cached_vertex *vertex = &file->cache[(pose->first_number + index) % CACHE_SIZE];
    if (vertex->placed.number == pose->first_number + index)
        return vertex;

    affine transform = pose->world;
    if (pose->joints && !blend_joints(file, from, pose, index, &transform))
        return NULL;

    vertex->placed = read_vertex(from, pose, index);
    vertex->is_mirrored = transform_vertex(&transform, &vertex->placed);
    return vertex;
}

// `places` count along the primitive's indices.
static bool add_face(gltf *file, const gltf_primitive *from, const gltf_pose *pose,
                     const uint32_t *places, int count, mesh_builder *builder) {
    mesh_vertex *corners = mote_begin_face(builder, (uint64_t)count);
    bool is_mirrored = false;
    for (int i = 0; i < count; i++) {
        double index = places[i];
        mote_read_element(&from->indices, places[i], &index);
        if (!(index >= 0 && index < from->positions.count))
            return mote_json_fail(&file->json,
                                  "an index is %.0f, and its primitive has %u vertices", index,
                                  from->positions.count);

        const cached_vertex *vertex = place_vertex(file, from, pose, (uint32_t)index);
        if (!vertex)
            return false;
        corners[i] = vertex->placed;
        is_mirrored = vertex->is_mirrored;
    }

    if (is_mirrored)
        mote_reverse_face(builder);
    return json_track(&file->json, mote_add_face(builder));
}

bool mote_list_primitive(gltf *file, const gltf_primitive *primitive, const gltf_pose *pose,
                         mesh_builder *builder) {
    int mode = primitive->mode;
    int corners = mode < MODE_TRIANGLES ? 2 : 3;
    uint32_t step = mode == MODE_LINES || mode == MODE_TRIANGLES ? (uint32_t)corners : 1;
    uint32_t count =
        primitive->indices.width > 0 ? primitive->indices.count : primitive->positions.count;
    if (primitive->positions.width == 0)
        return true;

    for (uint32_t i = 0; i + corners <= count + (mode == MODE_LINE_LOOP && count > 2); i += step) {
        bool is_backward = mode == MODE_TRIANGLE_STRIP && i % 2 == 1;
        uint32_t places[] = {mode == MODE_TRIANGLE_FAN ? 0 : i + is_backward,
                             (i + !is_backward) % count, i + 2};
        if (!add_face(file, primitive, pose, places, corners, builder))
            return false;
    }
    return true;
}
