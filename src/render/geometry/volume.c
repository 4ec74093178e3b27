// The shadow that the splats of all volumes cast on one another.
//
// Their areas are spread on a grid that faces the light, and summed along it into optical depths
// (Kim and Neumann, "Opacity Shadow Maps", 2001). The grid is fitted to the cloud's mean and
// deviation, which move smoothly as points come and go, so the shadows do not flicker.
#include "render/geometry/volume.h"

#include "base/threads/parallel.h"

#define SIDE 64 // cells
#define DEVIATIONS 3.0f
#define WIDEST_BLUR 12 // cells

// The share of the light's colour that an unshadowed splat gives back, like a surface half turned.
#define SCATTERED 0.7f

struct volume {
    mote_light light;
    mote_vec3 axes[3]; // the third points along the light's rays
    float low[3];      // the first cell's centre, along each axis
    float per_metre[3];
    float cells[SIDE][SIDE][SIDE];
};

static const int strides[3] = {1, SIDE, SIDE *SIDE};

volume *mote_volume_create(arena *memory) {
    return NEW(memory, volume);
}

// The area that a splat shades.
static float shade_of(const splat_cloud *cloud, int row) {
    float size = point_size(&cloud->points, row);
    return cloud->area * size * size * point_premultiplied(&cloud->points, row).w;
}

// Returns the splats' mean radius, or 0 if they cast no shadow.
static float fit_grid(volume *shadows, const splat_cloud *clouds, int count) {
    double total = 0, radii = 0, sums[3] = {0}, squares[3] = {0};
    for (const splat_cloud *cloud = clouds; cloud < clouds + count; cloud++) {
        for (int row = 0; row < cloud->points.sprites.count; row++) {
            mote_vec3 position = vector_at(cloud->points.sprites.position, row);
            double weight = shade_of(cloud, row);
            total += weight;
            radii += weight * point_size(&cloud->points, row) / 2;
            for (int k = 0; k < 3; k++) {
                double along = mote_vec3_dot(position, shadows->axes[k]);
                sums[k] += weight * along;
                squares[k] += weight * along * along;
            }
        }
    }

    float radius = total > 0 ? (float)(radii / total) : 0;
    for (int k = 0; k < 3; k++) {
        double mean = sums[k] / total;
        double deviation = sqrt(MAX(squares[k] / total - mean * mean, 0));
        double reach = DEVIATIONS * deviation + 2 * radius;
        shadows->low[k] = (float)(mean - reach);
        shadows->per_metre[k] = (float)((SIDE - 1) / (2 * reach));
    }
    return radius;
}

// Returns the first of the eight cells around a position, and sets `beyond` to the position's
// offset from it. A position before or behind the grid counts as on its face. One to its side gives
// -1.
static int locate(const volume *shadows, mote_vec3 position, float beyond[3]) {
    int first = 0;
    for (int k = 0; k < 3; k++) {
        float at =
            (mote_vec3_dot(position, shadows->axes[k]) - shadows->low[k]) * shadows->per_metre[k];
        if (k < 2 && !(at >= 0 && at < SIDE - 1))
            return -1;

        at = mote_clamp(at, 0, SIDE - 1.001f);
        beyond[k] = at - (float)(int)at;
        first += (int)at * strides[k];
    }
    return first;
}

static int corner_offset(int corner) {
    return (corner & 1) * strides[0] + (corner >> 1 & 1) * strides[1] + (corner >> 2) * strides[2];
}

static float corner_weight(int corner, const float beyond[3]) {
    return (corner & 1 ? beyond[0] : 1 - beyond[0]) * (corner & 2 ? beyond[1] : 1 - beyond[1]) *
           (corner & 4 ? beyond[2] : 1 - beyond[2]);
}

static void deposit(volume *shadows, const splat_cloud *cloud) {
    float *cells = (float *)shadows->cells;
    float per_area = shadows->per_metre[0] * shadows->per_metre[1];

    for (int row = 0; row < cloud->points.sprites.count; row++) {
        float beyond[3];
        int first = locate(shadows, vector_at(cloud->points.sprites.position, row), beyond);
        if (first < 0)
            continue;

        float depth = mote_clamp(shade_of(cloud, row) * per_area, 0, BRIGHTEST);
        UNROLL
        for (int corner = 0; corner < 8; corner++)
            cells[first + corner_offset(corner)] += depth * corner_weight(corner, beyond);
    }
}

typedef struct blur_job {
    float *cells;
    int axis;
    int reach;
    float taps[WIDEST_BLUR + 1];
} blur_job;

// A chunk is a slice of the grid that contains the blur's axis. It is copied so that rows lie
// across that axis.
static void blur_slice(void *argument, int slice, int worker) {
    (void)worker;
    const blur_job *job = argument;
    int along = strides[job->axis];
    int across = strides[job->axis == 0];
    float *cells = job->cells + slice * strides[job->axis == 2 ? 1 : 2];

    float rows[SIDE][SIDE];
    for (int i = 0; i < SIDE; i++)
        for (int k = 0; k < SIDE; k++)
            rows[i][k] = cells[i * along + k * across];

    for (int i = 0; i < SIDE; i++) {
        float sums[SIDE] = {0};
        for (int from = MAX(i - job->reach, 0); from <= MIN(i + job->reach, SIDE - 1); from++) {
            float tap = job->taps[from < i ? i - from : from - i];
            for (int k = 0; k < SIDE; k++)
                sums[k] += tap * rows[from][k];
        }
        for (int k = 0; k < SIDE; k++)
            cells[i * along + k * across] = sums[k];
    }
}

// Blurs by the splats' mean radius, and at least enough to hide the cells.
static void blur(volume *shadows, const mote_context *context, int axis, float radius) {
    float reach = mote_clamp(1.3f * radius * shadows->per_metre[axis], 1.6f, WIDEST_BLUR);
    blur_job job = {(float *)shadows->cells, axis, (int)reach, {0}};

    float total = 0;
    for (int i = 0; i <= job.reach; i++) {
        float falloff = 1 - (float)(i * i) / (reach * reach);
        job.taps[i] = falloff * falloff;
        total += (i > 0 ? 2.0f : 1.0f) * job.taps[i];
    }
    for (int i = 0; i <= job.reach; i++)
        job.taps[i] /= total;
    mote_parallel_for(context, SIDE, blur_slice, &job);
}

// Half of a cell lies before its centre.
static void sum_along_light(void *argument, int y, int worker) {
    (void)worker;
    volume *shadows = argument;
    float before[SIDE] = {0};
    for (int z = 0; z < SIDE; z++) {
        for (int x = 0; x < SIDE; x++) {
            float in_cell = shadows->cells[z][y][x];
            shadows->cells[z][y][x] = before[x] + in_cell / 2;
            before[x] += in_cell;
        }
    }
}

void mote_volume_cast(volume *shadows, const mote_context *context, const mote_light *light,
                      const splat_cloud *clouds, int count) {
    shadows->light = *light;
    volume_axes(light, shadows->axes);

    memset(shadows->cells, 0, sizeof shadows->cells);
    float radius = fit_grid(shadows, clouds, count);
    if (!(radius > 0))
        return;

    for (int i = 0; i < count; i++)
        deposit(shadows, &clouds[i]);
    for (int axis = 0; axis < 3; axis++)
        blur(shadows, context, axis, radius);
    mote_parallel_for(context, SIDE, sum_along_light, shadows);
}

// Light that has scattered more than once goes deeper, and is counted with the ambient.
mote_vec3 mote_volume_light(const volume *shadows, mote_vec3 position, float strength) {
    const float *cells = (const float *)shadows->cells;
    float beyond[3];
    float depth = 0;
    int first = locate(shadows, position, beyond);
    if (first >= 0) {
        UNROLL
        for (int corner = 0; corner < 8; corner++)
            depth += cells[first + corner_offset(corner)] * corner_weight(corner, beyond);
    }

    float diffuse = mote_exp(-MIN(depth * strength, 60) / 4);
    float direct = diffuse * diffuse * diffuse * diffuse;
    return mote_vec3_add_scaled(mote_vec3_scale(shadows->light.ambient, 0.5f + diffuse),
                                shadows->light.color, SCATTERED * direct);
}
