// Bakes a signed distance field. Cells near a triangle find their nearest point on it, which is
// then propagated to the other cells. The sign comes from counting crossings along each axis, so
// that a small hole spoils only one vote of three.
#include "collide/distance_grid.h"

#include <float.h>
#include <math.h>

#define MARGIN 3 // cells
#define BAND 1.8f

// All in cells, with whole numbers at their centres.
typedef struct baker {
    int size[3];
    int stride[3];
    int cell_count;
    float *squared;     // the distance to...
    mote_vec3 *nearest; // ...this
    int32_t *crossings; // just before each cell, by the way they face
    int8_t *votes;      // for being inside
} baker;

typedef struct corners {
    float at[3][3];
} corners;

static mote_vec3 vector_of(const float at[3]) {
    return mote_vec3_make(at[0], at[1], at[2]);
}

static float squared_distance(mote_vec3 a, mote_vec3 b) {
    return mote_vec3_length_squared(mote_vec3_sub(a, b));
}

static void update_nearest(const baker *b, int cell, mote_vec3 centre, mote_vec3 point) {
    float squared = squared_distance(centre, point);
    if (squared < b->squared[cell]) {
        b->squared[cell] = squared;
        b->nearest[cell] = point;
    }
}

static void update_from_triangle(const baker *b, int cell, mote_vec3 centre,
                                 const corners *triangle, mote_vec3 normal) {
    float height = mote_vec3_dot(mote_vec3_sub(centre, vector_of(triangle->at[0])), normal);
    if (fabsf(height) > BAND || height * height >= b->squared[cell])
        return;

    bool is_over_face = true;
    for (int k = 0; k < 3; k++) {
        mote_vec3 start = vector_of(triangle->at[k]);
        mote_vec3 edge = mote_vec3_sub(vector_of(triangle->at[(k + 1) % 3]), start);
        mote_vec3 offset = mote_vec3_sub(centre, start);
        if (mote_vec3_dot(mote_vec3_cross(edge, offset), normal) > 0)
            continue;

        float along = mote_vec3_dot(offset, edge) / MAX(mote_vec3_length_squared(edge), FLT_MIN);
        update_nearest(b, cell, centre,
                       mote_vec3_add_scaled(start, edge, MIN(MAX(along, 0.0f), 1.0f)));
        is_over_face = false;
    }
    if (is_over_face)
        update_nearest(b, cell, centre, mote_vec3_add_scaled(centre, normal, -height));
}

static void find_range(const baker *b, const corners *triangle, float reach, int first[3],
                       int last[3]) {
    for (int axis = 0; axis < 3; axis++) {
        float least = MIN(MIN(triangle->at[0][axis], triangle->at[1][axis]), triangle->at[2][axis]);
        float most = MAX(MAX(triangle->at[0][axis], triangle->at[1][axis]), triangle->at[2][axis]);
        first[axis] = MAX((int)ceilf(least - reach), 0);
        last[axis] = MIN((int)floorf(most + reach), b->size[axis] - 1);
    }
}

static void measure_nearby(const baker *b, const corners *triangle, mote_vec3 normal) {
    int first[3];
    int last[3];
    find_range(b, triangle, BAND, first, last);
    for (int z = first[2]; z <= last[2]; z++)
        for (int y = first[1]; y <= last[1]; y++)
            for (int x = first[0]; x <= last[0]; x++)
                update_from_triangle(b, x + y * b->stride[1] + z * b->stride[2],
                                     mote_vec3_make((float)x, (float)y, (float)z), triangle,
                                     normal);
}

// Each line along an axis in turn, as its first cell and that cell's position.
static int line_start(const baker *b, int axis, int line, float position[3]) {
    int u = (axis + 1) % 3;
    int v = (axis + 2) % 3;
    int row = line / b->size[u];
    position[axis] = 0;
    position[u] = (float)(line % b->size[u]);
    position[v] = (float)row;
    return line % b->size[u] * b->stride[u] + row * b->stride[v];
}

static void propagate(const baker *b, int axis) {
    int length = b->size[axis];
    for (int line = 0; line < b->cell_count / length; line++) {
        float position[3];
        int start = line_start(b, axis, line, position);

        // Forward along the line, and then backward.
        for (int i = 1, from = start; i < 2 * length - 1; i++) {
            int along = i < length ? i : 2 * length - 2 - i;
            int cell = start + along * b->stride[axis];
            position[axis] = (float)along;
            if (b->squared[from] < FLT_MAX)
                update_nearest(b, cell, vector_of(position), b->nearest[from]);
            from = cell;
        }
    }
}

// The lines pass a little off the centres, so that they meet no edge of a mesh that fits the grid.
static void count_crossings(const baker *b, const corners *triangle, int axis) {
    int u = (axis + 1) % 3;
    int v = (axis + 2) % 3;
    int first[3];
    int last[3];
    find_range(b, triangle, 0.01f, first, last);

    for (int row = first[v]; row <= last[v]; row++) {
        for (int column = first[u]; column <= last[u]; column++) {
            double x = column + 0.000137035999;
            double y = row + 0.000271828183;
            double sum = 0;
            double position = 0;
            int sign = 0;
            for (int k = 0; k < 3; k++) {
                const float *p = triangle->at[(k + 1) % 3];
                const float *q = triangle->at[(k + 2) % 3];
                double weight = (p[u] - x) * (q[v] - y) - (p[v] - y) * (q[u] - x);
                sum += weight;
                position += weight * triangle->at[k][axis];
                sign += (weight > 0) - (weight < 0);
            }
            if (sign == 3 || sign == -3)
                b->crossings[(int)ceil(position / sum) * b->stride[axis] + column * b->stride[u] +
                             row * b->stride[v]] += sign / 3;
        }
    }
}

// A line that does not come out as often as it went in has met a hole, and abstains.
static void vote(const baker *b, int axis) {
    for (int line = 0; line < b->cell_count / b->size[axis]; line++) {
        float position[3];
        int start = line_start(b, axis, line, position);
        int end = start + b->size[axis] * b->stride[axis];
        int total = 0;
        for (int cell = start; cell < end; cell += b->stride[axis])
            total += b->crossings[cell];

        for (int cell = start, depth = 0; cell < end; cell += b->stride[axis]) {
            depth += b->crossings[cell];
            b->crossings[cell] = 0;
            if (total == 0)
                b->votes[cell] = (int8_t)(b->votes[cell] + (depth != 0 ? 1 : -1));
        }
    }
}

// Returns the size of a cell, and sets `origin` to the centre of the first.
static double lay_out(const tree_triangle *triangles, int count, int resolution, texels *grid,
                      double origin[3]) {
    mote_vec3 low = triangles[0].corners[0];
    mote_vec3 high = low;
    for (int i = 0; i < 3 * count; i++) {
        low = mote_vec3_min(low, triangles[i / 3].corners[i % 3]);
        high = mote_vec3_max(high, triangles[i / 3].corners[i % 3]);
    }

    const double least[3] = {low.x, low.y, low.z};
    const double side[3] = {high.x - least[0], high.y - least[1], high.z - least[2]};
    double cell = MAX(MAX(side[0], side[1]), side[2]) / resolution;
    *grid = (texels){.has_bounds = true};
    for (int axis = 0; axis < 3; axis++) {
        grid->size[axis] = (int)ceil(side[axis] / cell - 1e-6) + 2 * MARGIN;
        double start = least[axis] + 0.5 * (side[axis] - grid->size[axis] * cell);
        grid->bounds[0][axis] = (float)start;
        grid->bounds[1][axis] = (float)(start + grid->size[axis] * cell);
        origin[axis] = start + 0.5 * cell;
    }
    return cell;
}

static corners in_cells(const tree_triangle *triangle, const double origin[3], double cell) {
    corners placed;
    for (int k = 0; k < 3; k++) {
        const float at[3] = {triangle->corners[k].x, triangle->corners[k].y,
                             triangle->corners[k].z};
        for (int axis = 0; axis < 3; axis++)
            placed.at[k][axis] = (float)((at[axis] - origin[axis]) / cell);
    }
    return placed;
}

bool mote_bake_distances(arena *memory, arena *scratch, const tree_triangle *triangles, int count,
                         int resolution, texels *grid, int *inside) {
    double origin[3];
    double cell = lay_out(triangles, count, resolution, grid, origin);
    const int *size = grid->size;
    int cells = texel_count(grid);
    baker b = {{size[0], size[1], size[2]},
               {1, size[0], size[0] * size[1]},
               cells,
               NEW_ARRAY(memory, float, cells),
               NEW_ARRAY(scratch, mote_vec3, cells),
               NEW_ARRAY(scratch, int32_t, cells),
               NEW_ARRAY(scratch, int8_t, cells)};
    if (!b.squared || !b.nearest || !b.crossings || !b.votes)
        return false;

    for (int i = 0; i < cells; i++)
        b.squared[i] = FLT_MAX;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < count; i++) {
            corners placed = in_cells(&triangles[i], origin, cell);
            count_crossings(&b, &placed, axis);
            if (axis == 0)
                measure_nearby(&b, &placed, triangles[i].normal);
        }
        vote(&b, axis);
    }
    for (int i = 0; i < 6; i++)
        propagate(&b, i % 3);

    *inside = 0;
    grid->channels[0] = b.squared;
    for (int i = 0; i < cells; i++) {
        *inside += b.votes[i] > 0;
        grid->channels[0][i] = sqrtf(b.squared[i]) * (float)(b.votes[i] > 0 ? -cell : cell);
    }
    return true;
}

static bool is_near_solid(const texels *grid, const int at[3], float solid, float cell) {
    int first[3];
    int last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = MAX(at[axis] - 2, 0);
        last[axis] = MIN(at[axis] + 2, grid->size[axis] - 1);
    }

    for (int z = first[2]; z <= last[2]; z++)
        for (int y = first[1]; y <= last[1]; y++)
            for (int x = first[0]; x <= last[0]; x++)
                if (solid * grid->channels[0][x + grid->size[0] * (y + grid->size[1] * z)] >
                    0.45f * cell)
                    return true;
    return false;
}

// Each point of the surface is within half a diagonal of a cell's centre. Unless the part is thin,
// a cell that is well within the solid lies close to that.
bool mote_has_thin_parts(const texels *grid, bool is_container) {
    const int *size = grid->size;
    float cell = (grid->bounds[1][0] - grid->bounds[0][0]) / (float)size[0];
    for (int i = 0; i < texel_count(grid); i++) {
        const int at[] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
        if (fabsf(grid->channels[0][i]) < 0.87f * cell &&
            !is_near_solid(grid, at, is_container ? 1.0f : -1.0f, cell))
            return true;
    }
    return false;
}
