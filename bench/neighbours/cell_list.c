// A cell list as a careful C programmer writes one. A counting sort copies the points into cell
// order, so that the 27 cells around a point are nine runs of memory. The fluid searches once, and
// keeps each point's neighbours for its forces.
#include "cell_list.h"

#include "support/race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NEIGHBOURS 64 // on average
#define RUNS 9

typedef struct point {
    float p[3];
    float v[3];
    float pressure;
    float calm;
} point;

struct cell_list {
    int widths[3]; // in cells, with an empty one at each end
    float radius;
    int *starts;
    int *cells;
    int *rows;
    point *points;
    int *first_neighbour;
    int *neighbours;
};

static int count_cells(const int widths[3]) {
    return widths[0] * widths[1] * widths[2];
}

cell_list *cell_list_create(int count, const float size[3], float radius) {
    cell_list *list = race_allocate(sizeof *list);
    int widths[3];
    for (int k = 0; k < 3; k++)
        widths[k] = (int)(size[k] / radius) + 3;
    *list = (cell_list){{widths[0], widths[1], widths[2]},
                        radius,
                        race_allocate((count_cells(widths) + 2) * sizeof(int)),
                        race_allocate(count * sizeof(int)),
                        race_allocate(count * sizeof(int)),
                        race_allocate(count * sizeof(point)),
                        race_allocate((count + 1) * sizeof(int)),
                        race_allocate(count * sizeof(int[MOST_NEIGHBOURS]))};
    return list;
}

void cell_list_destroy(cell_list *list) {
    void *blocks[] = {list->starts,          list->cells,      list->rows, list->points,
                      list->first_neighbour, list->neighbours, list};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
}

static int cell_of(const cell_list *list, const float p[3]) {
    float scale = 1 / list->radius;
    int cell = 0;
    for (int k = 2; k >= 0; k--)
        cell = cell * list->widths[k] + (int)(p[k] * scale) + 1;
    return cell;
}

static void sort(cell_list *list, const mote_cloud *cloud) {
    const float *const *p = cloud->position;
    const float *const *v = cloud->velocity;
    int cells = count_cells(list->widths);
    memset(list->starts, 0, (cells + 2) * sizeof(int));

    for (int i = 0; i < cloud->count; i++) {
        list->cells[i] = cell_of(list, (const float[]){p[0][i], p[1][i], p[2][i]});
        list->starts[list->cells[i] + 2]++;
    }
    for (int cell = 0; cell < cells; cell++)
        list->starts[cell + 2] += list->starts[cell + 1];
    for (int i = 0; i < cloud->count; i++) {
        int place = list->starts[list->cells[i] + 1]++;
        list->rows[place] = i;
        list->points[place] =
            (point){.p = {p[0][i], p[1][i], p[2][i]}, .v = {v[0][i], v[1][i], v[2][i]}};
    }
}

static float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Lists the points within the radius, with no branch to mispredict, and returns their number.
static int search(const cell_list *list, const point *own, int *found) {
    int cell = cell_of(list, own->p);
    float reach = list->radius * list->radius;
    int count = 0;
    for (int run = 0; run < RUNS; run++) {
        int middle = cell + ((run / 3 - 1) * list->widths[1] + run % 3 - 1) * list->widths[0];
        for (int j = list->starts[middle - 1], end = list->starts[middle + 2]; j < end; j++) {
            const float *p = list->points[j].p;
            float offset[3] = {p[0] - own->p[0], p[1] - own->p[1], p[2] - own->p[2]};
            found[count] = j;
            count += dot(offset, offset) < reach;
        }
    }
    return count;
}

static void steer(const cell_list *list, const mote_boids_desc *rules, float cosine,
                  const point *own, float result[3]) {
    float least_ahead = cosine * fabsf(cosine) * dot(own->v, own->v);
    float least_nearness = 1 / (rules->separation_radius * rules->separation_radius);
    float offsets[3] = {0};
    float velocities[3] = {0};
    float crowding[3] = {0};
    float seen = 0;

    for (int n = 0, count = search(list, own, list->neighbours); n < count; n++) {
        const point *other = &list->points[list->neighbours[n]];
        float offset[3] = {other->p[0] - own->p[0], other->p[1] - own->p[1],
                           other->p[2] - own->p[2]};
        float squared = dot(offset, offset);
        float ahead = dot(offset, own->v);
        if (other == own || ahead * fabsf(ahead) < squared * least_ahead)
            continue;

        float push = 1 / squared - least_nearness;
        push = 0.5f * (push + fabsf(push));
        seen++;
        for (int k = 0; k < 3; k++) {
            offsets[k] += offset[k];
            velocities[k] += other->v[k];
            crowding[k] += offset[k] * push;
        }
    }

    for (int k = 0; k < 3 && seen > 0; k++)
        result[k] = rules->cohesion * offsets[k] / seen -
                    rules->separation * rules->separation_radius * crowding[k] +
                    rules->alignment * (velocities[k] / seen - own->v[k]);
}

void cell_list_boids(cell_list *list, const mote_boids_desc *rules, const mote_cloud *boids,
                     float *const acceleration[3]) {
    float cosine = cosf(rules->field_of_view * 3.14159265f / 360);
    sort(list, boids);
    for (int i = 0; i < boids->count; i++) {
        float result[3] = {0};
        steer(list, rules, cosine, &list->points[i], result);

        float size = sqrtf(dot(result, result));
        float scale = size > rules->max_acceleration ? rules->max_acceleration / size : 1;
        for (int k = 0; k < 3; k++)
            acceleration[k][list->rows[i]] = result[k] * scale;
    }
}

// mote's own, of the squared distance over the squared radius.
static float kernel(float squared) {
    float u = 1 - squared;
    return u * u * u * (0.84f + u * u * u * u);
}

static void weigh(cell_list *list, int count, float weight, float stiffness) {
    float per_square = 1 / (list->radius * list->radius);
    list->first_neighbour[0] = 0;
    for (int i = 0; i < count; i++) {
        point *own = &list->points[i];
        int *found = list->neighbours + list->first_neighbour[i];
        int found_count = search(list, own, found);
        list->first_neighbour[i + 1] = list->first_neighbour[i] + found_count;

        float sum = 0;
        for (int n = 0; n < found_count; n++) {
            const float *p = list->points[found[n]].p;
            float offset[3] = {p[0] - own->p[0], p[1] - own->p[1], p[2] - own->p[2]};
            sum += kernel(dot(offset, offset) * per_square);
        }

        float density = sum * weight;
        own->pressure = stiffness * fminf(fmaxf(density - 1, 0), 0.2f) / (density * density);
        own->calm = fminf(1.2f / density, 1);
    }
}

void cell_list_fluid(cell_list *list, const mote_fluid_desc *fluid, const mote_cloud *points,
                     float *const acceleration[3]) {
    float per_square = 1 / (list->radius * list->radius);
    float side = fluid->spacing * fluid->spacing * per_square;
    float weight =
        1 / (kernel(0) + 6 * kernel(side) + 12 * kernel(2 * side) + 8 * kernel(3 * side));
    float viscosity =
        10 / 0.396f * per_square * (fluid->viscosity + 0.01f * fluid->spacing * fluid->sound_speed);
    sort(list, points);
    weigh(list, points->count, weight, fluid->sound_speed * fluid->sound_speed);

    for (int i = 0; i < points->count; i++) {
        const point *own = &list->points[i];
        float sum[3] = {0};
        for (int n = list->first_neighbour[i]; n < list->first_neighbour[i + 1]; n++) {
            const point *other = &list->points[list->neighbours[n]];
            float away[3];
            float parting[3];
            for (int k = 0; k < 3; k++) {
                away[k] = own->p[k] - other->p[k];
                parting[k] = own->v[k] - other->v[k];
            }

            float u = 1 - dot(away, away) * per_square;
            float drag = viscosity * own->calm * dot(parting, away);
            float push = u * u * (0.36f + u * u * u * u) * (own->pressure + other->pressure - drag);
            for (int k = 0; k < 3; k++)
                sum[k] += away[k] * push;
        }
        for (int k = 0; k < 3; k++)
            acceleration[k][list->rows[i]] = sum[k] * 14 * weight * per_square;
    }
}
