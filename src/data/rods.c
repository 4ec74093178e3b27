// Finds where each vertical line of a grid crosses a mesh, and pairs the crossings.
#include "data/rods.h"

#include <math.h>
#include <stdlib.h>

typedef struct crossing {
    int line;
    float y;
    int triangle;
    int winding; // 1 or -1, by the way that the triangle faces
} crossing;

typedef LIST(crossing) crossing_list;

// x and z count lines of the grid, so that those are at whole numbers.
typedef struct corner {
    double x;
    double y;
    double z;
} corner;

// Both triangles on an edge pass its ends in the same order, so they agree on where it is, and a
// line that meets it crosses just one of them.
static corner edge_at(corner low, corner high, int z) {
    double t = (z - low.z) / (high.z - low.z);
    return (corner){low.x + t * (high.x - low.x), low.y + t * (high.y - low.y), z};
}

static int first_line_from(double at) {
    return (int)fmin(fmax(ceil(at), 0), RODS_ACROSS);
}

static bool cross_row(arena *memory, const corner *corners, int triangle, int z,
                      crossing_list *found) {
    corner rising = {0};
    corner falling = {0};
    for (int k = 0; k < 3; k++) {
        corner from = corners[k];
        corner to = corners[(k + 1) % 3];
        if (from.z <= z && z < to.z)
            rising = edge_at(from, to, z);
        if (to.z <= z && z < from.z)
            falling = edge_at(to, from, z);
    }

    int end = first_line_from(fmax(rising.x, falling.x));
    for (int x = first_line_from(fmin(rising.x, falling.x)); x < end; x++) {
        double y = rising.y + (falling.y - rising.y) * (x - rising.x) / (falling.x - rising.x);
        crossing added = {z * RODS_ACROSS + x, (float)y, triangle, rising.x < falling.x ? 1 : -1};
        if (!PUSH(memory, *found, added))
            return false;
    }
    return true;
}

static bool cross_triangle(arena *memory, const mesh_geometry *shell, int triangle,
                           const float *least, const float *width, crossing_list *found) {
    corner corners[3];
    for (int k = 0; k < 3; k++) {
        uint32_t point = shell->parts.triangles[3 * triangle + k];
        corners[k] = (corner){((double)shell->position[0][point] - least[0]) / width[0] - 0.5,
                              shell->position[1][point],
                              ((double)shell->position[2][point] - least[2]) / width[1] - 0.5};
    }

    int end = first_line_from(fmax(corners[0].z, fmax(corners[1].z, corners[2].z)));
    for (int z = first_line_from(fmin(corners[0].z, fmin(corners[1].z, corners[2].z))); z < end;
         z++)
        if (!cross_row(memory, corners, triangle, z, found))
            return false;
    return true;
}

// No two are equal, so every C library's sort gives the same order.
static int compare_crossings(const void *first, const void *second) {
    const crossing *a = first;
    const crossing *b = second;
    if (a->line != b->line)
        return a->line - b->line;
    if (a->y != b->y)
        return a->y < b->y ? -1 : 1;
    return a->triangle - b->triangle;
}

// If the windings cancel, the inside is where their sum is not 0. If not, some triangles face the
// wrong way, and each crossing is taken to go in or out in turn.
static bool pair_crossings(arena *memory, const crossing *line, int count, const float *least,
                           rod_bundle *bundle) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += line[i].winding;

    bundle->lines++;
    bundle->open_lines += count % 2;
    int row = line->line / RODS_ACROSS;
    rod next = {.x = least[0] + ((float)(line->line % RODS_ACROSS) + 0.5f) * bundle->width[0],
                .z = least[2] + ((float)row + 0.5f) * bundle->width[1]};

    for (int i = 0, depth = 0; i < count && count % 2 == 0; i++) {
        next.ends[depth != 0] = line[i].y;
        next.triangles[depth != 0] = line[i].triangle;
        depth = total == 0 ? depth + line[i].winding : !depth;
        if (depth == 0 && next.ends[1] > next.ends[0] && !PUSH(memory, bundle->rods, next))
            return false;
    }
    return true;
}

bool mote_fill_with_rods(arena *memory, const mesh_geometry *shell, const float *bounds,
                         rod_bundle *bundle) {
    *bundle = (rod_bundle){
        .width = {(bounds[3] - bounds[0]) / RODS_ACROSS, (bounds[5] - bounds[2]) / RODS_ACROSS}};
    crossing_list found = {0};
    for (int i = 0; i < shell->parts.triangle_count && bundle->width[0] > 0 && bundle->width[1] > 0;
         i++)
        if (!cross_triangle(memory, shell, i, bounds, bundle->width, &found))
            return false;

    if (!found.items)
        return true;

    qsort(found.items, (size_t)found.count, sizeof *found.items, compare_crossings);
    for (int first = 0, end = 0; first < found.count; first = end) {
        while (end < found.count && found.items[end].line == found.items[first].line)
            end++;
        if (!pair_crossings(memory, found.items + first, end - first, bounds, bundle))
            return false;
    }
    return true;
}
