// Lists the constraints of a mesh, and colours them so that no two of a batch share a point.
#include "solvers/constraints/constraints.h"

#define COLORS 32 // in a round: the bits of a word

typedef LIST(constraint) constraint_list;

static bool add(arena *memory, constraint_list *list, constraint_kind kind, const uint32_t ends[2],
                uint32_t third, uint32_t fourth) {
    constraint added = {.points = {ends[0], ends[1], third, fourth}, .kind = kind};
    return PUSH(memory, *list, added);
}

typedef struct junction {
    int lines;
    uint32_t far_ends[2];
} junction;

static bool list_lines(arena *memory, const mesh *topology, constraint_list *lists) {
    junction *junctions = NEW_ARRAY(memory, junction, topology->point_count);
    for (int i = 0; junctions && i < topology->line_count; i++) {
        const uint32_t *ends = topology->lines + 2 * i;
        if (ends[0] == ends[1])
            continue;
        if (!add(memory, &lists[2], CONSTRAINT_LINE, ends, NO_POINT, NO_POINT))
            return false;

        for (int k = 0; k < 2; k++) {
            junction *at = &junctions[ends[k]];
            at->far_ends[at->lines++ % 2] = ends[1 - k];
        }
    }

    for (int i = 0; junctions && i < topology->point_count; i++) {
        const uint32_t *far_ends = junctions[i].far_ends;
        if (junctions[i].lines == 2 && far_ends[0] != far_ends[1] &&
            !add(memory, &lists[3], CONSTRAINT_JOINT, (uint32_t[]){i, far_ends[0]}, far_ends[1],
                 NO_POINT))
            return false;
    }
    return junctions != NULL;
}

static bool list_triangles(arena *memory, const mesh *topology, constraint_list *lists) {
    int count = 0;
    const mesh_edge *edges = mote_list_edges(memory, topology, &count);
    for (int i = 0; i < count; i++) {
        const uint32_t *wings = edges[i].wings;
        if (!add(memory, &lists[2], CONSTRAINT_EDGE, edges[i].ends, wings[0], wings[1]) ||
            (wings[1] != NO_POINT &&
             !add(memory, &lists[4], CONSTRAINT_HINGE, edges[i].ends, wings[0], wings[1])))
            return false;
    }
    return edges != NULL;
}

// Greedy graph colouring: gives each constraint the lowest colour that none of its points has, or
// COLORS if there is none.
static void color(const constraint_list *list, int arity, uint32_t *taken, uint8_t *colors) {
    for (int i = 0; i < list->count; i++) {
        const uint32_t *points = list->items[i].points;
        uint32_t unused = UINT32_MAX;
        for (int k = 0; k < arity; k++)
            unused &= ~taken[points[k]];

        colors[i] = (uint8_t)(unused ? lowest_bit(unused) : COLORS);
        for (int k = 0; k < arity && unused; k++)
            taken[points[k]] |= 1u << colors[i];
    }

    for (int i = 0; i < list->count; i++)
        for (int k = 0; k < arity; k++)
            taken[list->items[i].points[k]] = 0;
}

// Moves the list's constraints into the solver. Only a point with very many constraints needs a
// second round of colours.
static bool add_batches(mote_constraints *solver, arena *scratch, constraint_list *list,
                        int arity) {
    uint32_t *taken = NEW_ARRAY(scratch, uint32_t, solver->topology.point_count);
    uint8_t *colors = NEW_ARRAY(scratch, uint8_t, list->count);
    while (taken && colors && list->count > 0) {
        color(list, arity, taken, colors);
        for (int chosen = 0; chosen < COLORS; chosen++) {
            batch added = {.first = solver->constraint_count, .arity = arity};
            for (int i = 0; i < list->count; i++)
                if (colors[i] == chosen)
                    solver->constraints[added.first + added.count++] = list->items[i];

            solver->constraint_count += added.count;
            if (added.count > 0 && !PUSH(&solver->memory, solver->batches, added))
                return false;
        }

        int left = 0;
        for (int i = 0; i < list->count; i++)
            if (colors[i] == COLORS)
                list->items[left++] = list->items[i];
        list->count = left;
    }
    return taken && colors;
}

bool mote_build_constraint_batches(mote_constraints *solver) {
    arena scratch = {.context = solver->memory.context};
    constraint_list lists[5] = {0}; // by arity
    bool planned = list_lines(&scratch, &solver->topology, lists) &&
                   list_triangles(&scratch, &solver->topology, lists);

    size_t count = (size_t)lists[2].count + lists[3].count + lists[4].count;
    solver->constraints = NEW_ARRAY(&solver->memory, constraint, count);
    planned &= solver->constraints != NULL;

    // Distances come last, so that they override the bends.
    for (int arity = 4; arity >= 2; arity--)
        planned = planned && add_batches(solver, &scratch, &lists[arity], arity);
    mote_arena_release(&scratch);
    return planned;
}
