// Lists each point's neighbours in order, and measures the spokes to them: see spokes.h.
#include "solvers/constraints/spokes.h"

#include "base/threads/parallel.h"
#include "collide/dialect.h"
#include "math/components.h"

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

static void write_row(float *const columns[3], int row, vec3 value) {
    columns[0][row] = value.x;
    columns[1][row] = value.y;
    columns[2][row] = value.z;
}

static vec3 offset_from_collider(const spoke_job *job, uint32_t point) {
    return is_present(job->solver, point)
               ? read_row(job->columns->collider_offset, job->solver->rows[point])
               : (vec3){0};
}

static EdgeEnd edge_end(const spoke_job *job, uint32_t point) {
    const mote_constraints *solver = job->solver;
    int row = solver->rows[point];
    return nearestEnd(solver->starts[point], read_row(job->columns->collider_offset, row),
                      sub(moved_of(solver, point), read_row(job->columns->collider_shift, row)),
                      kept_column(solver, KEPT_SIZE)[point]);
}

static void write_edges(const spoke_job *job, uint32_t point, int row) {
    const spoke_columns *to = job->columns;
    float *const *const travels[] = {to->travels_a, to->travels_b, to->travels_c};
    const float *sizes = kept_column(job->solver, KEPT_SIZE);
    const uint32_t *ends = job->ends + MAX_SPOKES * (size_t)point;
    const mote_vec3 *starts = job->solver->starts;
    vec3 offset = offset_from_collider(job, point);
    bool may_touch = !is_zero_vector(offset) && inverse_mass_of(job->solver, point) > 0;
    EdgeContacts met = {.gap = WIDEST_GAP * sizes[point]};
    int doubtful = 0;
    for (int k = 0; k < MAX_SPOKES && may_touch; k++) {
        uint32_t end = ends[k];
        if (end == NO_POINT || (k > 0 && end == ends[0]))
            break;
        if (isPlain(sub(starts[end], starts[point]), offset, offset_from_collider(job, end)))
            continue;

        EdgeEnd own = edge_end(job, point);
        EdgeEnd far = edge_end(job, end);
        met = addEdge(met, own, far, MIN(sizes[point], sizes[end]));
        if (isInDoubt(own, far)) {
            doubtful |= 1 << k;
            write_row(travels[k / 3] + k % 3 * 3, row, far.travel);
        }
    }
    write_row(to->edge_push, row, met.push);
    write_row(to->edge_normal, row, met.normal);
    to->doubtful_spokes[row] = (float)doubtful;
}

static void write_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const spoke_job *job = argument;
    const mote_constraints *solver = job->solver;
    const spoke_columns *to = job->columns;
    float *const *const spokes[] = {to->spokes_a, to->spokes_b, to->spokes_c};
    const float *solved = kept_column(solver, KEPT_POSITION);
    int points = solver->topology.point_count;
    for (int i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, points); i++) {
        if (!is_present(solver, (uint32_t)i))
            continue;

        int row = solver->rows[i];
        to->fan_size[row] = kept_column(solver, KEPT_SIZE)[i];
        write_edges(job, (uint32_t)i, row);
        vec3 own = read_strided(solved + i, points);
        UNROLL
        for (int k = 0; k < MAX_SPOKES; k++) {
            uint32_t end = job->ends[MAX_SPOKES * (size_t)i + k];
            vec3 far = is_present(solver, end) ? read_strided(solved + end, points) : own;
            write_row(spokes[k / 3] + k % 3 * 3, row, sub(far, own));
        }
    }
}

void mote_write_spokes(const mote_constraints *solver, const uint32_t *ends, int count,
                       const spoke_columns *columns) {
    memset(columns->fan_size, 0, count * sizeof(float));
    mote_parallel_for(solver->memory.context, DIVIDE_UP(solver->topology.point_count, CHUNK),
                      write_chunk, &(spoke_job){solver, ends, columns});
}
