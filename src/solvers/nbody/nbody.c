// Finds the field of many bodies, a group of probe positions at a time.
//
// The tree is Barnes and Hut's ("A hierarchical O(N log N) force-calculation algorithm", 1986),
// walked once for each group as in Barnes, "A modified tree code: don't laugh; it runs", 1990. Its
// nodes have quadrupoles: in a disc or a ring all are flat in the same way, so without those their
// errors would add up.
#include "mote/nbody.h"

#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/simd/float_mode.h"
#include "base/threads/parallel.h"
#include "data/table.h"
#include "solvers/nbody/accuracy.h"
#include "solvers/nbody/nbody_sweep.h"
#include "solvers/nbody/units.h"

#include <math.h>

#define TILE 1024        // bodies that are swept at a time, and stay in the L1 cache
#define CLUSTER_TILE 256 // likewise

struct mote_nbody {
    mote_context *context;
    int max_bodies;
    int max_probes;
    tree bodies;
    tree probes;
};

// A worker's scratch.
typedef struct walk_scratch {
    probe_group group;
    body list[TILE + TREE_LEAF];
    cluster clusters[CLUSTER_TILE];
} walk_scratch;

typedef struct field_job {
    const mote_context *context;
    const mote_nbody_desc *desc;
    const tree *bodies;
    const tree *probes;
    const nbody_sweeps *sweeps;
    scaled_law law;
} field_job;

mote_nbody *mote_nbody_create(mote_context *context, int bodies, int probes, mote_error *error) {
    if (!context || MIN(bodies, probes) < 0 || MAX(bodies, probes) > MAX_POINTS) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT,
                   "an N-body solver needs a context, and from 0 to %d bodies and probes",
                   MAX_POINTS);
        return NULL;
    }

    mote_nbody *nbody = mote_allocate_zeroed(context, 1, sizeof *nbody);
    if (nbody) {
        *nbody = (mote_nbody){.context = context, .max_bodies = bodies, .max_probes = probes};
        if (mote_tree_create(&nbody->bodies, context, bodies) &&
            mote_tree_create(&nbody->probes, context, probes) &&
            mote_reserve_scratch(context, sizeof(walk_scratch)))
            return nbody;
    }

    mote_nbody_destroy(nbody);
    (void)FAIL_MEMORY(error);
    return NULL;
}

void mote_nbody_destroy(mote_nbody *nbody) {
    if (!nbody)
        return;

    mote_tree_destroy(&nbody->bodies, nbody->context);
    mote_tree_destroy(&nbody->probes, nbody->context);
    mote_release(nbody->context, nbody);
}

static void sweep_tiles(const field_job *job, probe_group *group, const body *bodies, int count) {
    for (int first = 0; first < count; first += TILE)
        job->sweeps->add_bodies(group, bodies + first, MIN(TILE, count - first),
                                job->law.softening_squared);
}

static float distance_squared(const box *bounds, const float point[3]) {
    float sum = 0;
    UNROLL
    for (int k = 0; k < 3; k++) {
        float above = MAX(point[k], bounds->low[k]);
        float gap = point[k] - MIN(above, bounds->high[k]);
        sum += gap * gap;
    }
    return sum;
}

// About the first term that a cluster's expansion leaves out.
static float estimate_error(const cluster *seen, float distance_squared) {
    float nearness = 1 / distance_squared;
    float angle_squared = (seen->spread[0] + seen->spread[1] + seen->spread[2]) * nearness;
    return fabsf(seen->monopole.strength) * nearness * angle_squared * angle_squared;
}

// Takes no cluster whose error is above `tolerance`, and returns the largest error of those taken.
// Softening smooths the field as distance does, so it counts toward the distance.
static float walk_tree(const field_job *job, walk_scratch *scratch, box bounds, float tolerance) {
    const tree *bodies = job->bodies;
    const float theta_squared = job->desc->theta * job->desc->theta;
    const float softening_squared = job->law.softening_squared;
    probe_group *group = &scratch->group;
    int listed = 0;
    int clusters = 0;
    float worst = 0;

    for (int at = 0; at < bodies->node_count;) {
        const body_node *seen = &bodies->nodes[at++];
        float apart = distance_squared(&bounds, seen->all.monopole.position) + softening_squared;

        bool is_far = seen->size_squared <= theta_squared * apart && seen->count > 2;
        float error = is_far ? estimate_error(&seen->all, apart) : 0;
        if (is_far && error <= tolerance) {
            worst = MAX(worst, error);
            scratch->clusters[clusters++] = seen->all;
            at = seen->next;
        } else if (seen->next == at && seen->count <= TREE_LEAF) {
            memcpy(scratch->list + listed, bodies->bodies + seen->first, TREE_LEAF * sizeof(body));
            listed += seen->count;
        } else if (seen->next == at) {
            sweep_tiles(job, group, bodies->bodies + seen->first, seen->count);
        }

        if (listed >= TILE) {
            job->sweeps->add_bodies(group, scratch->list, listed, softening_squared);
            listed = 0;
        }
        if (clusters == CLUSTER_TILE) {
            job->sweeps->add_clusters(group, scratch->clusters, clusters, softening_squared);
            clusters = 0;
        }
    }
    job->sweeps->add_bodies(group, scratch->list, listed, softening_squared);
    job->sweeps->add_clusters(group, scratch->clusters, clusters, softening_squared);
    return worst;
}

// The field for which an error is, relatively, the root mean square of those at the group's probes.
static float typical_field(const probe_group *group) {
    double sum = 0;
    for (int i = 0; i < group->count; i++) {
        double squared = 0;
        for (int k = 0; k < 3; k++)
            squared += (double)group->field[k][i] * group->field[k][i];
        sum += 1 / squared;
    }
    return (float)sqrt(group->count / sum);
}

// Where pulls nearly cancel, as along a ring or among opposite charges, errors that are small
// beside each pull are large beside their sum. The tree is then walked again, as far as that sum
// needs.
static void walk_until_accurate(const field_job *job, walk_scratch *scratch, box bounds) {
    float theta_squared = job->desc->theta * job->desc->theta;
    float share = ERROR_SHARE * theta_squared * theta_squared;
    float tolerance = INFINITY;
    for (int walk = 1;; walk++) {
        float worst = walk_tree(job, scratch, bounds, tolerance);
        float allowed = share * typical_field(&scratch->group);
        if (worst <= allowed || walk == MAX_WALKS)
            return;

        tolerance = MAX(allowed * REWALK_MARGIN, worst * LEAST_ERROR_RATIO);
        memset(scratch->group.field, 0, sizeof scratch->group.field);
    }
}

static void solve_group(void *argument, int index, int worker) {
    const field_job *job = argument;
    walk_scratch *scratch = worker_scratch(job->context, worker);
    probe_group *group = &scratch->group;
    int first = job->probes->group_starts[index];
    const body *probes = job->probes->bodies + first;

    group->count = job->probes->group_starts[index + 1] - first;
    for (int i = 0; i < ROUND_UP(group->count, WIDEST_LANES); i++) {
        UNROLL
        for (int k = 0; k < 3; k++) {
            group->position[k][i] = probes[MIN(i, group->count - 1)].position[k];
            group->field[k][i] = 0;
        }
    }

    if (job->bodies->node_count > 0)
        walk_until_accurate(job, scratch, mote_bound_bodies(probes, group->count));
    else
        sweep_tiles(job, group, job->bodies->bodies, job->bodies->count);

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < group->count; i++)
            job->desc->field[k][job->probes->rows[first + i]] =
                (float)(job->law.constant * group->field[k][i]);
}

static bool has_probes(const mote_nbody_desc *desc) {
    return desc->probe[0] || desc->probe_count != 0;
}

static bool check(const mote_nbody *nbody, const mote_nbody_desc *desc, mote_error *error) {
    if (desc->method != MOTE_NBODY_TREE && desc->method != MOTE_NBODY_DIRECT)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there is no method %d", (int)desc->method);
    if (!isfinite(desc->constant) || !isfinite(desc->softening) || desc->softening < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "the constant must be finite, and the softening finite and at least 0");
    if (!(desc->theta >= 0 && desc->theta <= 1.5f))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "theta must be from 0 to 1.5, not %g", desc->theta);
    if (desc->count < 0 || desc->count > nbody->max_bodies || desc->probe_count < 0 ||
        desc->probe_count > nbody->max_probes)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "%d bodies and %d probes do not fit a solver that was made for %d and %d",
                    desc->count, desc->probe_count, nbody->max_bodies, nbody->max_probes);

    int results = has_probes(desc) ? desc->probe_count : desc->count;
    for (int k = 0; k < 3; k++)
        if ((desc->count > 0 && !desc->position[k]) || (desc->probe_count > 0 && !desc->probe[k]) ||
            (results > 0 && !desc->field[k]))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "an array of positions or fields is NULL");
    return true;
}

static void solve(mote_nbody *nbody, const mote_nbody_desc *desc) {
    tree *probes = has_probes(desc) ? &nbody->probes : &nbody->bodies;
    int results = has_probes(desc) ? desc->probe_count : desc->count;
    mote_tree_fill(&nbody->bodies, desc->position, desc->strength, desc->count);
    if (has_probes(desc))
        mote_tree_fill(probes, desc->probe, NULL, desc->probe_count);
    scaled_law law = mote_change_units(&nbody->bodies, probes, desc);

    // So few bodies are quicker to sum than to sort.
    if (desc->method == MOTE_NBODY_TREE && nbody->bodies.count > TREE_GROUP) {
        mote_tree_build(&nbody->bodies, TREE_LEAF);
        if (has_probes(desc))
            mote_tree_build(probes, TREE_GROUP);
    }

    for (int k = 0; k < 3 && probes->count < results; k++)
        memset(desc->field[k], 0, results * sizeof(float));

    field_job job = {.context = nbody->context,
                     .desc = desc,
                     .bodies = &nbody->bodies,
                     .probes = probes,
                     .sweeps = WIDE_LANES_CHOOSE(nbody->context->desc.simd, mote_nbody_sweeps),
                     .law = law};
    mote_parallel_for(nbody->context, probes->group_count, solve_group, &job);
}

static const mote_nbody_desc default_desc = {
    .size = sizeof(mote_nbody_desc),
    .method = MOTE_NBODY_TREE,
    .constant = 1,
    .softening = 0.01f,
    .theta = 0.7f,
};

void mote_nbody_desc_init(mote_nbody_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

bool mote_nbody_solve(mote_nbody *nbody, const mote_nbody_desc *desc, mote_error *error) {
    mote_nbody_desc wanted = default_desc;
    if (!nbody || !desc)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the solver or the descriptor is NULL");
    if (!mote_read_desc(&wanted, desc, error) || !check(nbody, &wanted, error))
        return false;

    float_mode host_mode = float_mode_enter();
    solve(nbody, &wanted);
    float_mode_leave(host_mode);
    return true;
}
