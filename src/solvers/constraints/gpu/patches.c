// Cuts a mesh into compact patches, and finds the links that each depends on.
#include "solvers/constraints/gpu/patches.h"

#include "device/device.h"

#define PATCH_SIZE 224 // own points, so that any one batch's halo fits

typedef struct planner {
    const mote_constraints *solver;

    // For each point, its links in the order that they are solved.
    uint32_t *link_starts;
    uint32_t *links;

    uint32_t *order; // all points, patch by patch
    uint32_t *point_marks;
    uint32_t *link_marks;
    uint32_t mark; // a new one unmarks everything

    // The points and links that one patch depends on, from the last batch back.
    uint32_t *slots; // of each marked point, in `points`
    uint32_t points[4 * MAX_PATCH_POINTS];
    uint32_t cursors[4 * MAX_PATCH_POINTS]; // the end of each one's links that are still to come
    int point_count;
    uint32_t *needed;
    int round_ends[MAX_PATCH_ROUNDS + 1]; // in `needed`, after a 0
    int round_count;
} planner;

static int arity_of(const planner *p, uint32_t link) {
    return constraint_arity(p->solver->constraints[link].kind);
}

static bool list_links(planner *p, arena *scratch) {
    const mote_constraints *solver = p->solver;
    for (int link = 0; link < solver->constraint_count; link++)
        for (int k = 0; k < arity_of(p, link); k++)
            p->link_starts[solver->constraints[link].points[k]]++;
    for (int i = 0; i < solver->topology.point_count; i++)
        p->link_starts[i + 1] += p->link_starts[i];

    p->links =
        NEW_ARRAY(scratch, uint32_t, (size_t)p->link_starts[solver->topology.point_count] + 1);
    for (int link = solver->constraint_count - 1; p->links && link >= 0; link--)
        for (int k = 0; k < arity_of(p, link); k++)
            p->links[--p->link_starts[solver->constraints[link].points[k]]] = (uint32_t)link;
    return p->links != NULL;
}

static int patch_start(const planner *p, const patch_plan *plan, int patch) {
    return part_start(p->solver->topology.point_count, plan->patch_count, patch);
}

// Halos

static void add_point(planner *p, uint32_t point) {
    if (p->point_marks[point] == p->mark)
        return;

    p->point_marks[point] = p->mark;
    p->slots[point] = (uint32_t)p->point_count;
    p->cursors[p->point_count] = p->link_starts[point + 1];
    p->points[p->point_count++] = point;
}

// Adds the batch's links that move a listed point, and their other points. Returns whether they
// fit.
static bool add_batch(planner *p, const batch *added) {
    int count = p->round_ends[p->round_count];
    for (int slot = 0, listed = p->point_count; slot < listed; slot++) {
        uint32_t first = p->link_starts[p->points[slot]];
        uint32_t *cursor = &p->cursors[slot];
        while (*cursor > first && p->links[*cursor - 1] >= (uint32_t)(added->first + added->count))
            --*cursor;

        uint32_t link = *cursor > first ? p->links[*cursor - 1] : 0;
        if (*cursor == first || link < (uint32_t)added->first || p->link_marks[link] == p->mark)
            continue;

        p->link_marks[link] = p->mark;
        p->needed[count++] = link;
        for (int k = 0; k < added->arity; k++)
            add_point(p, p->solver->constraints[link].points[k]);
    }

    for (; p->round_ends[p->round_count] < count; p->round_count++) {
        if (p->round_count == MAX_PATCH_ROUNDS)
            return false;
        p->round_ends[p->round_count + 1] =
            MIN(p->round_ends[p->round_count] + GPU_GROUP_SIZE, count);
    }
    return p->point_count <= MAX_PATCH_POINTS;
}

// Works back from the batch before `end` to `first`, and returns the earliest that fitted.
static int trace_halo(planner *p, const patch_plan *plan, int patch, int first, int end) {
    p->mark++;
    p->point_count = 0;
    p->round_count = 0;
    for (int i = patch_start(p, plan, patch); i < patch_start(p, plan, patch + 1); i++)
        add_point(p, p->order[i]);

    while (end > first && add_batch(p, &p->solver->batches.items[end - 1]))
        end--;
    return end;
}

static bool write_link(const planner *p, uint32_t link, patch_plan *plan, arena *memory) {
    uint32_t slots[4] = {NO_SLOT, NO_SLOT, NO_SLOT, NO_SLOT};
    for (int k = 0; k < arity_of(p, link); k++)
        slots[k] = p->slots[p->solver->constraints[link].points[k]];
    return PUSH(memory, plan->words, link) &&
           PUSH(memory, plan->words, slots[0] | slots[1] << 16) &&
           PUSH(memory, plan->words, slots[2] | slots[3] << 16);
}

static bool write_patch(const planner *p, int own_count, patch_plan *plan, arena *memory) {
    patch_header header = {.points = (uint32_t)plan->words.count,
                           .own_count = (uint32_t)own_count,
                           .point_count = (uint32_t)p->point_count,
                           .rounds = (uint32_t)(plan->words.count + p->point_count),
                           .round_count = (uint32_t)p->round_count};
    bool fits = true;
    for (int i = 0; i < p->point_count; i++)
        fits = fits && PUSH(memory, plan->words, p->points[i]);

    int links = p->round_ends[p->round_count];
    uint32_t first_word = header.rounds + header.round_count + 1;
    for (int round = p->round_count; round >= 0; round--) {
        int before = links - p->round_ends[round];
        fits = fits && PUSH(memory, plan->words, first_word + (uint32_t)before * PATCH_LINK_WORDS);
        header.bend_rounds += round > 0 && arity_of(p, p->needed[p->round_ends[round] - 1]) > 2;
    }

    for (int i = links - 1; i >= 0; i--)
        fits = fits && write_link(p, p->needed[i], plan, memory);
    return fits && PUSH(memory, plan->headers, header);
}

// Bends have stages of their own, which are left out if nothing resists them. A lone patch has no
// halo to spare, and is quickest as one stage.
static bool plan_stages(planner *p, patch_plan *plan, arena *memory) {
    int bends = 0;
    int end = p->solver->batches.count;
    while (bends < end && p->solver->batches.items[bends].arity > 2)
        bends++;

    do {
        int first = end > bends && plan->patch_count > 1 ? bends : 0;
        for (int patch = 0; patch < plan->patch_count; patch++)
            first = trace_halo(p, plan, patch, first, end);

        for (int patch = 0; patch < plan->patch_count; patch++) {
            trace_halo(p, plan, patch, first, end);
            int own_count = patch_start(p, plan, patch + 1) - patch_start(p, plan, patch);
            if (!write_patch(p, own_count, plan, memory))
                return false;
        }
        plan->bend_stages += plan->stage_count > 0 && end <= bends;
        plan->stage_count++;
        end = first;
    } while (end > 0);
    return true;
}

static bool prepare(planner *p, int patches, arena *scratch) {
    size_t points = (size_t)p->solver->topology.point_count;
    size_t links = (size_t)p->solver->constraint_count + 1;
    p->link_starts = NEW_ARRAY(scratch, uint32_t, points + 1);
    p->order = mote_order_points(p->solver, patches, scratch);
    p->point_marks = NEW_ARRAY(scratch, uint32_t, points);
    p->slots = NEW_ARRAY(scratch, uint32_t, points);
    p->link_marks = NEW_ARRAY(scratch, uint32_t, links);
    p->needed = NEW_ARRAY(scratch, uint32_t, links);
    if (!p->link_starts || !p->order || !p->point_marks || !p->slots || !p->link_marks ||
        !p->needed)
        return false;

    return list_links(p, scratch);
}

bool mote_plan_patches(patch_plan *plan, const mote_constraints *solver, arena *memory) {
    int points = solver->topology.point_count;
    *plan =
        (patch_plan){.patch_count = points <= MAX_PATCH_POINTS ? 1 : DIVIDE_UP(points, PATCH_SIZE)};

    arena scratch = {.context = memory->context, .error = memory->error};
    planner *p = NEW(&scratch, planner);
    if (p)
        p->solver = solver;

    bool is_planned = p && prepare(p, plan->patch_count, &scratch) && plan_stages(p, plan, memory);
    mote_arena_release(&scratch);
    return is_planned;
}
