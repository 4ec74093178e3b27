// Finds a mesh's edges and normals.
#include "data/mesh.h"

// A stable counting sort by one end. `starts` has room for one more than the points.
static void sort_edges(const mesh_edge *from, mesh_edge *to, int count, int end, int *starts,
                       int points) {
    memset(starts, 0, ((size_t)points + 1) * sizeof *starts);
    for (int i = 0; i < count; i++)
        starts[from[i].ends[end] + 1]++;
    for (int i = 0; i < points; i++)
        starts[i + 1] += starts[i];
    for (int i = 0; i < count; i++)
        to[starts[from[i].ends[end]]++] = from[i];
}

static int list_sides(const mesh *topology, mesh_edge *sides) {
    int count = 0;
    for (int i = 0; i < topology->triangle_count; i++) {
        const uint32_t *corners = topology->triangles + 3 * i;
        for (int k = 0; k < 3; k++) {
            uint32_t a = corners[k];
            uint32_t b = corners[(k + 1) % 3];
            if (a != b)
                sides[count++] =
                    (mesh_edge){{MIN(a, b), MAX(a, b)}, {corners[(k + 2) % 3], NO_POINT}};
        }
    }
    return count;
}

static int merge_sides(mesh_edge *sides, int count) {
    int merged = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        mesh_edge edge = sides[first];
        while (end < count && memcmp(sides[end].ends, edge.ends, sizeof edge.ends) == 0)
            end++;

        if (end - first == 2 && sides[first + 1].wings[0] != edge.wings[0])
            edge.wings[1] = sides[first + 1].wings[0];
        sides[merged++] = edge;
    }
    return merged;
}

mesh_edge *mote_list_edges(arena *memory, const mesh *topology, int *count) {
    size_t capacity = 3 * (size_t)topology->triangle_count;
    arena scratch = {.context = memory->context, .error = memory->error};
    mesh_edge *edges = NEW_ARRAY(memory, mesh_edge, capacity);
    mesh_edge *spare = NEW_ARRAY(&scratch, mesh_edge, capacity);
    int *starts = NEW_ARRAY(&scratch, int, (size_t)topology->point_count + 1);

    bool is_allocated = edges && spare && starts;
    if (is_allocated) {
        int sides = list_sides(topology, edges);
        sort_edges(edges, spare, sides, 1, starts, topology->point_count);
        sort_edges(spare, edges, sides, 0, starts, topology->point_count);
        *count = merge_sides(edges, sides);
    }

    mote_arena_release(&scratch);
    return is_allocated ? edges : NULL;
}

void mote_mesh_normals(const mesh *topology, const mote_vec3 *positions, mote_vec3 *normals) {
    memset(normals, 0, topology->point_count * sizeof *normals);
    for (int i = 0; i < topology->triangle_count; i++) {
        const uint32_t *corners = topology->triangles + 3 * i;
        mote_vec3 area =
            mote_vec3_cross(mote_vec3_sub(positions[corners[1]], positions[corners[0]]),
                            mote_vec3_sub(positions[corners[2]], positions[corners[0]]));
        if (!isfinite(area.x + area.y + area.z))
            continue;

        for (int k = 0; k < 3; k++)
            normals[corners[k]] = mote_vec3_add(normals[corners[k]], area);
    }

    for (int i = 0; i < topology->point_count; i++)
        normals[i] = mote_vec3_normalize(normals[i]);
}
