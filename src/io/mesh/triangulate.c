// Splits a polygon into triangles by clipping ears (Meisters, "Polygons have ears", 1975).
#include "io/mesh/triangulate.h"

// Drops the axis along which the polygon's area, by Newell's method, is the largest.
static void flatten(const mesh_vertex *polygon, int count, triangulation *split) {
    const double *first = polygon[0].position;
    double area[3] = {0};
    for (int i = 1; i + 1 < count; i++) {
        const double *a = polygon[i].position;
        const double *b = polygon[i + 1].position;
        for (int k = 0; k < 3; k++) {
            int u = (k + 1) % 3;
            int v = (k + 2) % 3;
            area[k] +=
                (a[u] - first[u]) * (b[v] - first[v]) - (a[v] - first[v]) * (b[u] - first[u]);
        }
    }

    int axis = fabs(area[0]) > fabs(area[1]) ? 0 : 1;
    axis = fabs(area[axis]) > fabs(area[2]) ? axis : 2;
    for (int i = 0; i < count; i++) {
        split->flat[i][area[axis] < 0] = polygon[i].position[(axis + 1) % 3];
        split->flat[i][area[axis] >= 0] = polygon[i].position[(axis + 2) % 3];
        split->previous[i] = (i + count - 1) % count;
        split->next[i] = (i + 1) % count;
    }
}

// Positive if the way from a through b to c turns left.
static double turn(const triangulation *split, int a, int b, int c) {
    const double *from = split->flat[a];
    return (split->flat[b][0] - from[0]) * (split->flat[c][1] - from[1]) -
           (split->flat[b][1] - from[1]) * (split->flat[c][0] - from[0]);
}

static double turn_at(const triangulation *split, int corner) {
    return turn(split, split->previous[corner], corner, split->next[corner]);
}

static bool coincide(const triangulation *split, int a, int b) {
    return split->flat[a][0] == split->flat[b][0] && split->flat[a][1] == split->flat[b][1];
}

// A polygon with a hole passes twice through the ends of the slit that leads to it.
static bool is_ear(const triangulation *split, int b) {
    int a = split->previous[b];
    int c = split->next[b];
    if (turn(split, a, b, c) <= 0)
        return false;

    for (int other = split->next[c]; other != a; other = split->next[other])
        if (turn(split, a, b, other) >= 0 && turn(split, b, c, other) >= 0 &&
            turn(split, c, a, other) >= 0 && !coincide(split, other, a) &&
            !coincide(split, other, b) && !coincide(split, other, c))
            return false;
    return true;
}

// With no ear, a corner that encloses nothing will do. -1 if the polygon crosses itself.
static int find_ear(const triangulation *split, int start, int left) {
    for (int i = 0, corner = start; i < left; i++, corner = split->next[corner])
        if (is_ear(split, corner))
            return corner;
    for (int i = 0, corner = start; i < left; i++, corner = split->next[corner])
        if (turn_at(split, corner) == 0)
            return corner;
    return -1;
}

static int *put_triangle(int *to, int a, int b, int c) {
    to[0] = a;
    to[1] = b;
    to[2] = c;
    return to + 3;
}

// No two triangles in a row start at one corner. See builder.c for why that must stay so.
static int *put_ear(const triangulation *split, int *to, int a, int b, int c) {
    bool repeats = to > split->corners && to[-3] == a;
    return repeats ? put_triangle(to, c, a, b) : put_triangle(to, a, b, c);
}

// The diagonal starts at the first corner, or at the one that points inward.
static void split_quad(triangulation *split) {
    int start = 0;
    while (start < 4 && turn_at(split, start) >= 0)
        start++;

    int *to = put_triangle(split->corners, start % 4, (start + 1) % 4, (start + 2) % 4);
    put_triangle(to, start % 4, (start + 2) % 4, (start + 3) % 4);
}

void mote_triangulate(const mesh_vertex *polygon, int count, triangulation *split) {
    if (count == 3) {
        put_triangle(split->corners, 0, 1, 2);
        return;
    }

    flatten(polygon, count, split);
    if (count == 4) {
        split_quad(split);
        return;
    }

    int *to = split->corners;
    int corner = 0;
    bool is_tangled = false;
    for (int left = count; left > 3; left--) {
        int ear = is_tangled ? -1 : find_ear(split, corner, left);
        is_tangled = ear < 0;
        ear = is_tangled ? corner : ear;

        corner = split->next[ear];
        to = put_ear(split, to, split->previous[ear], ear, corner);
        split->next[split->previous[ear]] = corner;
        split->previous[corner] = split->previous[ear];
    }

    corner = MIN(corner, MIN(split->previous[corner], split->next[corner]));
    put_ear(split, to, corner, split->next[corner], split->previous[corner]);
}
