// Keeps cloth from passing through itself: see contacts.h.
#include "base/context.h"
#include "base/threads/parallel.h"
#include "solvers/constraints/constraints.h"

#define CHUNK 2048 // points that touch others

static uint32_t find_piece(uint32_t *pieces, uint32_t point) {
    while (pieces[point] != point)
        point = pieces[point] = pieces[pieces[point]];
    return point;
}

// Union-find.
static void number_pieces(const mote_constraints *solver, uint32_t *pieces) {
    for (int i = 0; i < solver->topology.point_count; i++)
        pieces[i] = (uint32_t)i;
    for (int i = 0; i < solver->constraint_count; i++) {
        uint32_t a = find_piece(pieces, solver->constraints[i].points[0]);
        uint32_t b = find_piece(pieces, solver->constraints[i].points[1]);
        pieces[MAX(a, b)] = MIN(a, b);
    }
    for (int i = 0; i < solver->topology.point_count; i++)
        pieces[i] = find_piece(pieces, (uint32_t)i);
}

bool mote_create_contacts(mote_constraints *solver) {
    self_collision *self = &solver->contacts;
    arena *memory = &solver->memory;
    size_t count = (size_t)solver->topology.point_count;
    self->pieces = NEW_ARRAY(memory, uint32_t, count);
    self->thicknesses = NEW_ARRAY(memory, float, count);
    self->widths = NEW_ARRAY(memory, float, count);
    self->lists = NEW_ARRAY(memory, contact_list, count);
    self->touching = NEW_ARRAY(memory, uint32_t, count);
    if (!self->pieces || !self->thicknesses || !self->widths || !self->lists || !self->touching ||
        !mote_create_point_tree(solver))
        return false;

    number_pieces(solver, self->pieces);
    return true;
}

// Searching

size_summary mote_summarise_sizes(const mote_constraints *solver) {
    const float *sizes = kept_column(solver, KEPT_SIZE);
    size_summary sum = {0};
    for (int i = 0; i < solver->topology.point_count; i++) {
        if (sizes[i] > 0) {
            sum.largest = MAX(sum.largest, sizes[i]);
            sum.count++;
            sum.logarithm_sum += bits_of_float(sizes[i]) >> LOGARITHM_SHIFT;
        }
    }
    return sum;
}

void mote_set_thicknesses(mote_constraints *solver, float thickness) {
    self_collision *self = &solver->contacts;
    size_summary sum = mote_summarise_sizes(solver);
    uint32_t typical = sum.logarithm_sum / MAX(sum.count, 1) << LOGARITHM_SHIFT;
    float cap = fminf(sum.largest, float_of_bits(((typical >> 23) + SIZE_CAP_BITS) << 23));
    self->typical_size = sum.count > 0 ? float_of_bits(typical + (1u << (LOGARITHM_SHIFT - 1))) : 0;

    const float *sizes = kept_column(solver, KEPT_SIZE);
    const float *links = kept_column(solver, KEPT_LONGEST_LINK);
    self->least_width = INFINITY;
    for (int i = 0; i < solver->topology.point_count; i++) {
        float size = sizes[i] > 0 ? sizes[i] : links[i];
        float width = thickness > 0 ? thickness : THICKNESS_PER_SIZE * MIN(size, cap);
        self->widths[i] = width;
        self->thicknesses[i] = thickness > 0 || sizes[i] > 0 ? width : 0;
        self->least_width = width > 0 ? MIN(self->least_width, width) : self->least_width;
    }
    self->thickness = thickness;
    self->greatest_thickness = thickness > 0 ? thickness : THICKNESS_PER_SIZE * cap;
    mote_fill_point_tree(solver);
}

void mote_find_contacts(mote_constraints *solver, bool is_first, int steps) {
    self_collision *self = &solver->contacts;
    self->is_first = is_first;
    self->steps = (float)steps;
    for (int i = 0; i < self->touching_count; i++)
        self->lists[self->touching[i]].count = 0;

    mote_reset_alerts(solver);
    mote_search_point_tree(solver);

    self->touching_count = 0;
    for (int i = 0; i < solver->topology.point_count; i++)
        if (self->lists[i].count > 0)
            self->touching[self->touching_count++] = (uint32_t)i;
}

// Solving

typedef struct contact_job {
    const mote_constraints *solver;
    float dt;
} contact_job;

static bool is_behind(const mote_constraints *solver, uint32_t point, uint32_t other) {
    int corner = solver->faces.behind[point] - 1;
    return corner >= 0 && mote_vec3_distance(rest_position_of(solver, (uint32_t)corner),
                                             rest_position_of(solver, other)) <
                              BEHIND_REACH * kept_column(solver, KEPT_SIZE)[corner];
}

// Both points work this out, and get results that differ only in sign.
static mote_vec3 separate(const contact_job *job, uint32_t point, contact with) {
    const mote_constraints *solver = job->solver;
    mote_vec3 away =
        mote_vec3_add(mote_vec3_sub(solver->starts[point], solver->starts[with.other]),
                      mote_vec3_sub(moved_of(solver, point), moved_of(solver, with.other)));
    float squared = mote_vec3_length_squared(away);
    float own = inverse_mass_of(solver, point);
    if (!(squared < with.distance * with.distance && squared > 0 && own > 0) ||
        is_behind(solver, point, with.other) || is_behind(solver, with.other, point))
        return (mote_vec3){0};

    float apart = sqrtf(squared);
    mote_vec3 normal = mote_vec3_scale(away, 1 / apart);
    mote_vec3 travel = mote_vec3_sub(travel_of(solver, point), travel_of(solver, with.other));
    float parting = mote_vec3_dot(travel, normal);
    float resisted = parting > 0 ? parting * (PARTING_SPEED / GENTLE_SPEED) : parting;
    float sunk = 1 - apart / with.distance;
    float firmness = 1 + FIRMNESS_AT_DEPTH * sunk * sunk;
    float depth =
        MIN(with.distance - apart, firmness * (PARTING_SPEED * with.distance * job->dt - resisted));
    if (!(depth > 0))
        return (mote_vec3){0};

    mote_vec3 slide = mote_vec3_add_scaled(travel, normal, -parting);
    float slid = mote_vec3_length(slide);
    float grip = slid > CLOTH_FRICTION * depth ? CLOTH_FRICTION * depth / slid : 1;
    return mote_vec3_scale(mote_vec3_add_scaled(mote_vec3_scale(normal, depth), slide, -grip),
                           RELAXATION * own / (own + inverse_mass_of(solver, with.other)));
}

static void sum_pushes(void *argument, int chunk, int worker) {
    (void)worker;
    const contact_job *job = argument;
    const self_collision *self = &job->solver->contacts;
    for (int i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, self->touching_count); i++) {
        contact_list *list = &self->lists[self->touching[i]];
        mote_vec3 push = {0};
        for (int k = 0; k < list->count; k++)
            push = mote_vec3_add(push, separate(job, self->touching[i], list->nearest[k]));
        list->push = push;
    }
}

void mote_solve_contacts(mote_constraints *solver, float dt) {
    const self_collision *self = &solver->contacts;
    mote_parallel_for(solver->memory.context, DIVIDE_UP(self->touching_count, CHUNK), sum_pushes,
                      &(contact_job){solver, dt});
    for (int i = 0; i < self->touching_count; i++)
        displace(solver, self->touching[i], self->lists[self->touching[i]].push);
}
