// Finds the grains that touch, in lanes, and then works out each of those few contacts alone.
#include "solvers/grains/grains.h"

#include "effect/solver.h"
#include "solvers/neighbour_grid/vectors.h"

typedef struct grain {
    int index;      // in sorted order
    mote_vec3 push; // m: the acceleration times dt^2
    float deepest;  // m: of its contacts
    grain_memory before;
    grain_memory after;
} grain;

FORCE_INLINE mote_vec3 difference(float *const arrays[3], int a, int b) {
    return (mote_vec3){arrays[0][a] - arrays[0][b], arrays[1][a] - arrays[1][b],
                       arrays[2][a] - arrays[2][b]};
}

static uint32_t id_of(const grains_job *job, const sorted_cloud *points, int index) {
    return job->ids ? job->ids[points->rows[index]] : (uint32_t)points->rows[index];
}

// NULL for a new contact.
static const grain_contact *find_contact(const grain_memory *memory, uint32_t id) {
    for (const grain_contact *at = memory->contacts; at < memory->contacts + memory->count; at++)
        if (at->id == id)
            return at;
    return NULL;
}

// Both grains work this out, and get results that differ only in sign.
static void solve_contact(const grains_job *job, const sorted_cloud *points, grain *self,
                          int other) {
    mote_vec3 away = difference(points->position, self->index, other);
    mote_vec3 moved = mote_vec3_scale(difference(points->velocity, self->index, other), job->dt);
    float distance = mote_vec3_length(away);
    mote_vec3 normal = mote_vec3_scale(away, 1.0f / distance);
    float overlap = job->diameter - distance;
    float separating = mote_vec3_dot(moved, normal);

    uint32_t id = id_of(job, points, other);
    const grain_contact *known = find_contact(&self->before, id);
    grain_contact last = known ? *known : (grain_contact){.initial_overlap = overlap + separating};
    float initial_overlap =
        MAX(MIN(last.initial_overlap, overlap) - DEPENETRATION_SPEED * job->diameter, 0.0f);
    float load = MAX(STIFFNESS * (overlap - initial_overlap) - DAMPING * separating, 0.0f);

    mote_vec3 stretch = mote_vec3_slide(mote_vec3_add(last.stretch, moved), normal);
    mote_vec3 shear = mote_vec3_add(mote_vec3_scale(stretch, SHEAR_STIFFNESS),
                                    mote_vec3_scale(mote_vec3_slide(moved, normal), SHEAR_DAMPING));
    float squared = mote_vec3_dot(shear, shear);
    float grip = job->friction * load;
    if (squared > grip * grip) {
        float held = grip / sqrtf(squared);
        shear = mote_vec3_scale(shear, held);
        stretch = mote_vec3_scale(stretch, held);
    }

    self->push = mote_vec3_add(self->push, mote_vec3_sub(mote_vec3_scale(normal, load), shear));
    self->deepest = MAX(overlap - initial_overlap, self->deepest);
    self->after.contacts[self->after.count++] = (grain_contact){id, initial_overlap, stretch};
}

static void begin(const grains_job *job, const sorted_cloud *points, int index, grain *self) {
    self->index = index;
    self->push = (mote_vec3){0};
    self->deepest = 0;
    memcpy(&self->before, &job->memories[points->rows[index]], sizeof self->before);
    if (self->before.id != id_of(job, points, index) || self->before.count > MAX_CONTACTS)
        self->before.count = 0;
    self->after = (grain_memory){.id = id_of(job, points, index)};
}

static void finish(const grains_job *job, const sorted_cloud *points, const grain *self) {
    int row = points->rows[self->index];
    float scale = 1.0f / (job->dt * job->dt);
    const float push[3] = {self->push.x, self->push.y, self->push.z};
    for (int axis = 0; axis < 3; axis++)
        if (axis < points->axes)
            job->acceleration[axis][row] = push[axis] * scale;
    memcpy(&job->memories[row], &self->after, sizeof self->after);
}

typedef struct touching {
    int count;
    int others[MAX_CONTACTS];
    float squares[MAX_CONTACTS]; // of their distances
} touching;

static int farthest(const touching *list) {
    int found = 0;
    for (int k = 1; k < MAX_CONTACTS; k++)
        found = list->squares[k] > list->squares[found] ? k : found;
    return found;
}

// Each lane's reach shrinks to its farthest contact once its list is full.
static void find_touching(const grains_job *job, const point_group *group, int first, int count,
                          touching lists[LANE_COUNT]) {
    float reaches[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        lists[lane].count = 0;
        reaches[lane] = lane < count ? job->diameter * job->diameter : 0.0f;
    }

    vector_lanes position = v3_load(group->points->position, first);
    for (int i = 0; i < group->candidate_count; i++) {
        int other = group->candidates[i];
        vector_lanes away = v3_sub(position, v3_broadcast(group->points->position, other));
        vfloat squared = v3_dot(away, away);
        vint touches = vi_and(vf_less(vf_set(0.0f), squared), vf_less(squared, vf_load(reaches)));

        float squares[LANE_COUNT];
        vf_store(squares, squared);
        for (uint32_t lanes = vi_lane_bits(touches); lanes; lanes &= lanes - 1) {
            int lane = lowest_bit(lanes);
            touching *list = &lists[lane];
            int slot = list->count < MAX_CONTACTS ? list->count++ : farthest(list);
            list->others[slot] = other;
            list->squares[slot] = squares[lane];
            if (list->count == MAX_CONTACTS)
                reaches[lane] = list->squares[farthest(list)];
        }
    }
}

int LANES_NAME(mote_grains_visit)(const void *argument, const point_group *group) {
    const grains_job *job = argument;
    uint32_t strain = 0;
    FOR_EACH_VECTOR(first, group) {
        grain grains[LANE_COUNT];
        int count = MIN(LANE_COUNT, group->first + group->count - first);
        for (int lane = 0; lane < count; lane++)
            begin(job, group->points, first + lane, &grains[lane]);

        touching lists[LANE_COUNT];
        find_touching(job, group, first, count, lists);
        for (int lane = 0; lane < count; lane++) {
            for (int k = 0; k < lists[lane].count; k++)
                solve_contact(job, group->points, &grains[lane], lists[lane].others[k]);
            finish(job, group->points, &grains[lane]);
            if (job->strain)
                strain += strain_word(grains[lane].deepest / (BEARABLE_OVERLAP * job->diameter));
        }
    }
    if (strain > 0)
        atomic_fetch_add_explicit(job->strain, strain, memory_order_relaxed);
    return 0;
}
