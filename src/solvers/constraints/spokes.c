// Lists each point's neighbours in order, and measures the spokes to them: see spokes.h.
#include "solvers/constraints/spokes.h"

#include "base/threads/parallel.h"
#include "collide/dialect.h"

#include "solvers/constraints/parts/edge_contact.glsl"

#define CHUNK 1024 // points

#define MOST_TRIANGLES_TRIED 32

// A point's triangles, each as its other two corners.
typedef struct rim {
    uint32_t ends[2 * MOST_TRIANGLES_TRIED];
    int count; // of ends
} rim;

static rim rim_of(const mesh *topology, const point_lists *fans, uint32_t point) {
    rim found = {.count = 0};
    for (uint32_t i = fans->starts[point];
         i < fans->starts[point + 1] && found.count < COUNT_OF(found.ends); i++) {
        const uint32_t *corners = topology->triangles + 3 * (size_t)fans->items[i];
        int own = corners[0] == point ? 0 : corners[1] == point ? 1 : 2;
        found.ends[found.count++] = corners[(own + 1) % 3];
        found.ends[found.count++] = corners[(own + 2) % 3];
    }
    return found;
}

// Gives the rim's count if it has no other such end.
static int find_end(const rim *around, uint32_t end, int besides) {
    int i = 0;
    while (i < around->count && (around->ends[i] != end || i == besides))
        i++;
    return i;
}

// From a hem, if the point is on one. The triangles may wind either way.
static void walk_rim(rim *around, uint32_t ends[MAX_SPOKES]) {
    int at = 0;
    for (int i = 0; i < around->count; i++)
        at = find_end(around, around->ends[i], i) == around->count ? i : at;

    ends[0] = around->ends[at];
    for (int k = 1; k < MAX_SPOKES && at < around->count; k++) {
        ends[k] = around->ends[at ^ 1];
        around->ends[at] = around->ends[at ^ 1] = NO_POINT;
        at = find_end(around, ends[k], -1);
    }
}

uint32_t *mote_list_spokes(arena *memory, const mesh *topology) {
    arena scratch = {.context = memory->context, .error = memory->error};
    uint32_t *ends = NEW_ARRAY(memory, uint32_t, MAX_SPOKES * (size_t)topology->point_count);
    point_lists fans;
    bool is_allocated = ends && mote_list_fans(&scratch, topology, &fans);
    for (int i = 0; is_allocated && i < topology->point_count; i++) {
        uint32_t *own = ends + MAX_SPOKES * (size_t)i;
        for (int k = 0; k < MAX_SPOKES; k++)
            own[k] = NO_POINT;

        rim around = rim_of(topology, &fans, (uint32_t)i);
        if (around.count > 0)
            walk_rim(&around, own);
    }

    mote_arena_release(&scratch);
    return is_allocated ? ends : NULL;
}

typedef struct spoke_job {
    const mote_constraints *solver;
    const uint32_t *ends;
    const spoke_columns *columns;
} spoke_job;

static bool is_present(const mote_constraints *solver, uint32_t point) {
    return point != NO_POINT && !isnan(solver->starts[point].x);
}

static vec3 read_row(const float *const columns[3], int row) {
    return vec3(columns[0][row], columns[1][row], columns[2][row]);
}

static EdgeEnd edge_end(const spoke_job *job, uint32_t point) {
    const mote_constraints *solver = job->solver;
    int row = solver->rows[point];
    return (EdgeEnd){solver->starts[point], read_row(job->columns->collider_offset, row),
                     sub(moved_of(solver, point), read_row(job->columns->collider_shift, row)),
                     kept_column(solver, KEPT_SIZE)[point]};
}

static void write_edge_push(const spoke_job *job, uint32_t point, int row) {
    EdgeEnd own = edge_end(job, point);
    bool may_touch = dot(own.offset, own.offset) > 0 && inverse_mass_of(job->solver, point) > 0;
    vec3 push = {0};
    for (int k = 0; k < MAX_SPOKES && may_touch; k++) {
        uint32_t end = job->ends[MAX_SPOKES * (size_t)point + k];
        if (is_present(job->solver, end))
            push = pushForEdge(push, own, edge_end(job, end));
    }
    job->columns->edge_push[0][row] = push.x;
    job->columns->edge_push[1][row] = push.y;
    job->columns->edge_push[2][row] = push.z;
}

static void write_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const spoke_job *job = argument;
    const mote_constraints *solver = job->solver;
    for (int i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, solver->topology.point_count); i++) {
        if (!is_present(solver, (uint32_t)i))
            continue;

        int row = solver->rows[i];
        job->columns->fan_size[row] = kept_column(solver, KEPT_SIZE)[i];
        write_edge_push(job, (uint32_t)i, row);
        for (int k = 0; k < MAX_SPOKES; k++) {
            uint32_t end = job->ends[MAX_SPOKES * (size_t)i + k];
            end = is_present(solver, end) ? end : (uint32_t)i;
            for (int axis = 0; axis < 3; axis++) {
                const float *solved = kept_column(solver, KEPT_POSITION + axis);
                job->columns->spokes[3 * k + axis][row] = solved[end] - solved[i];
            }
        }
    }
}

void mote_write_spokes(const mote_constraints *solver, const uint32_t *ends, int count,
                       const spoke_columns *columns) {
    memset(columns->fan_size, 0, count * sizeof(float));
    mote_parallel_for(solver->memory.context, DIVIDE_UP(solver->topology.point_count, CHUNK),
                      write_chunk, &(spoke_job){solver, ends, columns});
}
