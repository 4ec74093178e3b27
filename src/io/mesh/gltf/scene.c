// Walks a glTF's scene, and lists each primitive wherever a node shows it.
#include "io/mesh/gltf/gltf.h"

#include <limits.h>
#include <stdlib.h>

#define MAX_NODE_DEPTH 256
#define LEAST_DRAW_SIZE 16 // in vertices, so that the limit on those also bounds the list of draws

typedef struct gltf_node {
    int parent; // from 1; 0 for a root
    int depth;  // from 1; 0 until it is placed
    bool is_shown;
    gltf_pose pose;
    accessor instances[3]; // their translations, rotations and scales
    uint32_t instance_count;
} gltf_node;

typedef struct draw {
    const gltf_primitive *primitive;
    const gltf_node *node;
    int rank, order;
} draw;

typedef struct gltf_scene {
    gltf file;
    const json_t *descriptions; // of the nodes
    gltf_node *nodes;
    gltf_primitive **meshes; // the primitives of each, once a node has shown it
    const affine **skins;    // the joints of each, likewise
    int *material_ranks;     // from 1, in the order of their first use
    int ranked_count;
    LIST(draw) draws;
    uint64_t size, vertex_count;
} gltf_scene;

static void *allocate(gltf *file, size_t count, size_t size) {
    void *items = file->json.has_failed ? NULL : mote_arena_allocate(file->json.work, count, size);
    json_track(&file->json, items != NULL);
    return items;
}

// One item for each of one of the root's lists.
static void *allocate_for(gltf *file, const char *list, size_t size) {
    return allocate(file, json_array_size(json_list(&file->json, file->root, list)), size);
}

// Transforms

static affine from_columns(const double columns[16]) {
    affine matrix;
    for (int k = 0; k < 12; k++)
        matrix.rows[k % 3][k / 3] = columns[k / 3 * 4 + k % 3];
    return matrix;
}

// The quaternion need not be of length 1.
static affine compose(const double translation[3], const double q[4], const double scale[3]) {
    double square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    double twice = square > 0 ? 2 / square : 0;
    affine matrix;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        matrix.rows[i][i] = (1 - twice * (q[j] * q[j] + q[k] * q[k])) * scale[i];
        matrix.rows[j][i] = twice * (q[i] * q[j] + q[k] * q[3]) * scale[i];
        matrix.rows[k][i] = twice * (q[i] * q[k] - q[j] * q[3]) * scale[i];
        matrix.rows[i][3] = translation[i];
    }
    return matrix;
}

static affine local_transform(json_reader *json, const json_t *node) {
    double columns[16];
    if (mote_json_numbers(json, node, "matrix", 16, columns))
        return from_columns(columns);

    double translation[3] = {0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    mote_json_numbers(json, node, "translation", 3, translation);
    mote_json_numbers(json, node, "rotation", 4, rotation);
    mote_json_numbers(json, node, "scale", 3, scale);
    return compose(translation, rotation, scale);
}

static affine instance_transform(const gltf_node *node, uint32_t instance) {
    double parts[3][4] = {{0}, {0, 0, 0, 1}, {1, 1, 1}};
    for (int i = 0; i < 3; i++)
        mote_read_element(&node->instances[i], instance, parts[i]);

    affine local = compose(parts[0], parts[1], parts[2]);
    return affine_multiply(&node->pose.world, &local);
}

// The tree

// NULL after a fault.
static gltf_node *find_node(gltf_scene *scene, const json_t *list, size_t place) {
    const json_t *index = json_array_get(list, place);
    return mote_gltf_item(&scene->file, "nodes", index)
               ? &scene->nodes[(size_t)json_real_value(index)]
               : NULL;
}

static const json_t *description_of(const gltf_scene *scene, const gltf_node *node) {
    return json_array_get(scene->descriptions, (size_t)(node - scene->nodes));
}

// A cycle counts as too deep.
static bool place_node(gltf_scene *scene, gltf_node *node, int below) {
    json_reader *json = &scene->file.json;
    gltf_node *parent = node->parent ? &scene->nodes[node->parent - 1] : NULL;
    if (below + MAX(node->depth, 1) > MAX_NODE_DEPTH)
        return json_track(json, FAIL(json->work->error, MOTE_ERROR_LIMIT,
                                     "\"%s\" has more than %d levels of nodes", json->path,
                                     MAX_NODE_DEPTH));
    if (node->depth > 0)
        return true;
    if (parent && !place_node(scene, parent, below + 1))
        return false;

    affine local = local_transform(json, description_of(scene, node));
    node->pose.world = parent ? affine_multiply(&parent->pose.world, &local) : local;
    node->depth = parent ? parent->depth + 1 : 1;
    return !json->has_failed;
}

static bool place_nodes(gltf_scene *scene) {
    size_t count = json_array_size(scene->descriptions);
    for (size_t i = 0; i < count; i++) {
        const json_t *children =
            json_list(&scene->file.json, description_of(scene, &scene->nodes[i]), "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            gltf_node *child = find_node(scene, children, k);
            if (!child || child->parent)
                return mote_json_fail(&scene->file.json,
                                      "a node is listed twice, and glTF's nodes must form trees");
            child->parent = (int)i + 1;
        }
    }

    for (size_t i = 0; i < count && !scene->file.json.has_failed; i++)
        place_node(scene, &scene->nodes[i], 0);
    return !scene->file.json.has_failed;
}

// What a node shows

static const affine *place_joints(gltf_scene *scene, const json_t *skin, const json_t *joints) {
    gltf *file = &scene->file;
    accessor inverse_binds;
    affine *placed = allocate(file, json_array_size(joints), sizeof *placed);
    if (!mote_open_accessor(file, skin, "inverseBindMatrices", WIDTH(16), &inverse_binds))
        return NULL;
    if (inverse_binds.width > 0 && inverse_binds.count < json_array_size(joints))
        mote_json_fail(&file->json, "a skin has fewer inverse bind matrices than joints");

    for (size_t i = 0; i < json_array_size(joints); i++) {
        const gltf_node *joint = find_node(scene, joints, i);
        if (file->json.has_failed)
            return NULL;

        double columns[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
        mote_read_element(&inverse_binds, (uint32_t)i, columns);
        affine inverse_bind = from_columns(columns);
        placed[i] = affine_multiply(&joint->pose.world, &inverse_bind);
    }
    return placed;
}

static bool attach_skin(gltf_scene *scene, const json_t *description, gltf_node *node) {
    json_reader *json = &scene->file.json;
    const json_t *skin = gltf_link(&scene->file, description, "skin", "skins");
    const json_t *joints = json_list(json, skin, "joints");
    if (!skin || json->has_failed)
        return !json->has_failed;

    const affine **placed = &scene->skins[(size_t)mote_json_number(json, description, "skin", 0)];
    *placed = *placed ? *placed : place_joints(scene, skin, joints);
    node->pose.joints = *placed;
    node->pose.joint_count = (uint32_t)json_array_size(joints);
    return !json->has_failed;
}

static bool attach_instances(gltf *file, const json_t *description, gltf_node *node) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_t *instancing = gltf_extension(file, description, "EXT_mesh_gpu_instancing");
    const json_t *attributes = json_map(&file->json, instancing, "attributes");
    bool has_any = false;
    node->instance_count = 1;

    for (int i = 0; i < 3; i++) {
        accessor *part = &node->instances[i];
        if (!mote_open_accessor(file, attributes, names[i], WIDTH(i == 1 ? 4 : 3), part))
            return false;
        if (part->width > 0 && has_any && part->count != node->instance_count)
            return mote_json_fail(&file->json,
                                  "the attributes of a node's instances differ in count");

        node->instance_count = part->width > 0 ? part->count : node->instance_count;
        has_any |= part->width > 0;
    }
    return true;
}

static bool add_draw(gltf_scene *scene, const gltf_primitive *primitive, const gltf_node *node) {
    gltf *file = &scene->file;
    uint64_t size = MAX(MAX(primitive->positions.count, primitive->indices.count / 3), 1);
    scene->size += MAX(size * node->instance_count, LEAST_DRAW_SIZE);
    scene->vertex_count += (uint64_t)primitive->positions.count * node->instance_count;

    draw added = {primitive, node, .order = scene->draws.count};
    return json_track(&file->json, mote_check_mesh_size(file->reader, scene->size) &&
                                       PUSH(file->json.work, scene->draws, added));
}

static bool show_mesh(gltf_scene *scene, size_t index, gltf_node *node) {
    gltf *file = &scene->file;
    const json_t *description = json_array_get(json_list(&file->json, file->root, "meshes"), index);
    const json_t *primitives = json_list(&file->json, description, "primitives");
    if (!node->pose.morph_weights)
        node->pose.morph_weights = json_list(&file->json, description, "weights");

    bool is_new = !scene->meshes[index];
    if (is_new)
        scene->meshes[index] = allocate(file, json_array_size(primitives), sizeof(gltf_primitive));

    for (size_t i = 0; i < json_array_size(primitives) && !file->json.has_failed; i++) {
        gltf_primitive *primitive = &scene->meshes[index][i];
        if (!is_new || mote_open_primitive(file, json_array_get(primitives, i), primitive))
            add_draw(scene, primitive, node);
    }
    return !file->json.has_failed;
}

static void rank_materials(gltf_scene *scene, int first_draw, int end) {
    for (const draw *each = scene->draws.items + first_draw; first_draw++ < end; each++)
        if (each->primitive->material >= 0 && !scene->material_ranks[each->primitive->material])
            scene->material_ranks[each->primitive->material] = ++scene->ranked_count;
}

// Some scenes list a node as well as its parent.
static bool show_node(gltf_scene *scene, gltf_node *node) {
    gltf *file = &scene->file;
    if (!node || node->is_shown)
        return node != NULL;

    const json_t *description = description_of(scene, node);
    int first_draw = scene->draws.count;
    node->is_shown = true;
    node->pose.morph_weights = json_list(&file->json, description, "weights");
    if (gltf_link(file, description, "mesh", "meshes") &&
        !(attach_skin(scene, description, node) && attach_instances(file, description, node) &&
          show_mesh(scene, (size_t)mote_json_number(&file->json, description, "mesh", 0), node)))
        return false;

    int end = scene->draws.count;
    const json_t *children = json_list(&file->json, description, "children");
    for (size_t i = 0; i < json_array_size(children) && !file->json.has_failed; i++)
        show_node(scene, find_node(scene, children, i));
    if (end > first_draw)
        rank_materials(scene, first_draw, end);
    return !file->json.has_failed;
}

// A file with no scene is a library. Then all of its trees are shown, or else all of its meshes.
static bool show_scene(gltf_scene *scene) {
    gltf *file = &scene->file;
    json_reader *json = &file->json;
    const json_t *chosen = gltf_link(file, file->root, "scene", "scenes");
    chosen = chosen ? chosen : json_array_get(json_list(json, file->root, "scenes"), 0);

    const json_t *roots = json_list(json, chosen, "nodes");
    for (size_t i = 0; i < json_array_size(roots) && !json->has_failed; i++)
        show_node(scene, find_node(scene, roots, i));
    for (size_t i = 0; !chosen && i < json_array_size(scene->descriptions) && !json->has_failed;
         i++)
        if (!scene->nodes[i].parent)
            show_node(scene, &scene->nodes[i]);

    size_t loose = scene->descriptions ? 0 : json_array_size(json_list(json, file->root, "meshes"));
    gltf_node *holders = allocate(file, loose, sizeof *holders);
    for (size_t i = 0; i < loose && !json->has_failed; i++) {
        holders[i] = (gltf_node){.pose.world = AFFINE_IDENTITY, .instance_count = 1};
        show_mesh(scene, i, &holders[i]);
    }
    return !json->has_failed;
}

static int compare_draws(const void *first, const void *second) {
    const draw *a = first;
    const draw *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->primitive->format != b->primitive->format)
        return a->primitive->format - b->primitive->format;
    return a->order - b->order;
}

// See vertex_format for the order.
static void sort_draws(gltf_scene *scene) {
    for (int i = 0; i < scene->draws.count; i++) {
        int material = scene->draws.items[i].primitive->material;
        scene->draws.items[i].rank = material < 0 ? INT_MAX : scene->material_ranks[material];
    }
    if (scene->draws.items)
        qsort(scene->draws.items, (size_t)scene->draws.count, sizeof(draw), compare_draws);
}

static bool list_faces(mesh_builder *builder, void *format) {
    gltf_scene *scene = format;
    uint32_t next_number = 1;
    for (int i = 0; i < scene->draws.count; i++) {
        const draw *each = &scene->draws.items[i];
        gltf_pose pose = each->node->pose;
        for (uint32_t instance = 0; instance < each->node->instance_count; instance++) {
            pose.world = instance_transform(each->node, instance);
            pose.first_number = next_number;
            next_number += each->primitive->positions.count;
            if (!mote_list_primitive(&scene->file, each->primitive, &pose, builder))
                return false;
        }
    }
    return true;
}

static bool read_scene(gltf_scene *scene) {
    gltf *file = &scene->file;
    scene->descriptions = json_list(&file->json, file->root, "nodes");
    scene->nodes = allocate_for(file, "nodes", sizeof *scene->nodes);
    scene->meshes = allocate_for(file, "meshes", sizeof *scene->meshes);
    scene->skins = allocate_for(file, "skins", sizeof *scene->skins);
    scene->material_ranks = allocate_for(file, "materials", sizeof *scene->material_ranks);
    file->cache = allocate(file, CACHE_SIZE, sizeof *file->cache);
    if (file->json.has_failed || !place_nodes(scene) || !show_scene(scene))
        return false;

    sort_draws(scene);
    return mote_build_mesh(file->reader, list_faces, scene, scene->vertex_count);
}

bool mote_read_gltf_mesh(mesh_reader *reader) {
    gltf_scene scene = {
        .file = {.json = {.work = reader->work, .path = reader->file.path}, .reader = reader}};
    bool is_read = mote_open_gltf(&scene.file) && read_scene(&scene);
    json_decref(scene.file.root);
    return is_read;
}
