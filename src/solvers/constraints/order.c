// Orders a mesh's points and triangles so that those near each other in the list are near each
// other in the mesh. No positions are known yet, so this goes by the links.
#include "solvers/constraints/constraints.h"

// Of items, which are points or else triangles.
typedef struct bisection {
    int count;
    int parts;
    const uint32_t *corners; // NULL for points
    point_lists around;      // the items next to each point
    uint32_t *order;

    uint32_t *queue;
    bool *is_waiting;
    uint32_t *marks; // for each point, the last search that has been around it
    uint32_t search;
} bisection;

bool mote_list_fans(arena *memory, const mesh *topology, point_lists *fans) {
    size_t corners = 3 * (size_t)topology->triangle_count;
    fans->starts = NEW_ARRAY(memory, uint32_t, (size_t)topology->point_count + 1);
    fans->items = NEW_ARRAY(memory, uint32_t, corners + 1);
    if (!fans->starts || !fans->items)
        return false;

    for (size_t i = 0; i < corners; i++)
        fans->starts[topology->triangles[i]]++;
    for (int i = 0; i < topology->point_count; i++)
        fans->starts[i + 1] += fans->starts[i];
    for (size_t i = corners; i-- > 0;)
        fans->items[--fans->starts[topology->triangles[i]]] = (uint32_t)(i / 3);
    return true;
}

static bool list_neighbours(arena *memory, const mote_constraints *solver, point_lists *lists) {
    int points = solver->topology.point_count;
    lists->starts = NEW_ARRAY(memory, uint32_t, (size_t)points + 1);
    if (!lists->starts)
        return false;

    for (int i = 0; i < solver->constraint_count; i++)
        for (int k = 0; k < 2 && constraint_arity(solver->constraints[i].kind) == 2; k++)
            lists->starts[solver->constraints[i].points[k]]++;
    for (int i = 0; i < points; i++)
        lists->starts[i + 1] += lists->starts[i];

    lists->items = NEW_ARRAY(memory, uint32_t, (size_t)lists->starts[points] + 1);
    for (int i = solver->constraint_count - 1; lists->items && i >= 0; i--) {
        const constraint *link = &solver->constraints[i];
        for (int k = 0; k < 2 && constraint_arity(link->kind) == 2; k++)
            lists->items[--lists->starts[link->points[k]]] = link->points[1 - k];
    }
    return lists->items != NULL;
}

// Returns the queue's new length.
static int queue_around(const bisection *b, uint32_t point, int found) {
    if (b->marks[point] == b->search)
        return found;

    b->marks[point] = b->search;
    for (uint32_t i = b->around.starts[point]; i < b->around.starts[point + 1]; i++) {
        if (b->is_waiting[b->around.items[i]])
            b->queue[found++] = b->around.items[i];
        b->is_waiting[b->around.items[i]] = false;
    }
    return found;
}

// Reorders the items by a breadth-first search from the last of them.
static void order_by_distance(bisection *b, uint32_t *items, int count) {
    b->search++;
    for (int i = 0; i < count; i++)
        b->is_waiting[items[i]] = true;

    int found = 0;
    for (int done = 0, seed = count - 1; done < count; done++) {
        if (done == found) {
            while (!b->is_waiting[items[seed]])
                seed--;
            b->is_waiting[items[seed]] = false;
            b->queue[found++] = items[seed];
        }

        size_t item = b->queue[done];
        for (int k = 0; k < (b->corners ? 3 : 1); k++)
            found = queue_around(b, b->corners ? b->corners[3 * item + k] : (uint32_t)item, found);
    }
    memcpy(items, b->queue, count * sizeof *items);
}

// Triangles are cut where the nodes of their tree begin.
static int start_of(const bisection *b, int part) {
    return b->corners ? MIN(part * FACE_BRANCHES, b->count) : part_start(b->count, b->parts, part);
}

// Recursive graph bisection: the first search finds a far end, and the second starts there.
static void bisect(bisection *b, int first, int end) {
    int start = start_of(b, first);
    int count = start_of(b, end) - start;
    if (end - first < 2 || count == 0)
        return;

    for (int search = 0; search < 2; search++)
        order_by_distance(b, b->order + start, count);
    bisect(b, first, (first + end) / 2);
    bisect(b, (first + end) / 2, end);
}

static uint32_t *order_items(bisection *b, int points, arena *scratch) {
    b->order = NEW_ARRAY(scratch, uint32_t, b->count);
    b->queue = NEW_ARRAY(scratch, uint32_t, b->count);
    b->is_waiting = NEW_ARRAY(scratch, bool, b->count);
    b->marks = NEW_ARRAY(scratch, uint32_t, points);
    if (!b->order || !b->queue || !b->is_waiting || !b->marks)
        return NULL;

    for (int i = 0; i < b->count; i++)
        b->order[i] = (uint32_t)i;
    bisect(b, 0, b->parts);
    return b->order;
}

uint32_t *mote_order_points(const mote_constraints *solver, int parts, arena *scratch) {
    bisection b = {.count = solver->topology.point_count, .parts = parts};
    return list_neighbours(scratch, solver, &b.around) ? order_items(&b, b.count, scratch) : NULL;
}

bool mote_order_triangles(const mote_constraints *solver, const uint32_t *from, uint32_t *to) {
    bisection b = {.count = solver->topology.triangle_count, .parts = 1, .corners = from};
    if (b.count == 0)
        return true;
    while (b.parts * FACE_BRANCHES < b.count)
        b.parts *= 2;

    arena scratch = {.context = solver->memory.context};
    const uint32_t *order = mote_list_fans(&scratch, &solver->topology, &b.around)
                                ? order_items(&b, solver->topology.point_count, &scratch)
                                : NULL;
    for (size_t i = 0; order && i < (size_t)b.count; i++)
        memcpy(to + 3 * i, from + 3 * (size_t)order[i], 3 * sizeof *to);
    mote_arena_release(&scratch);
    return order != NULL;
}
