// Every field of a crowd's setup, and how `mote bake` archives it.
#include "effect/bake/archive_tables.h"
#include "solvers/crowd/operator/operator.h"

// clang-format off
#define CROWD(F) \
    F(desc, INSIDE, mote_crowd_desc) F(own_speeds, NUMBER) F(has_sizes, NUMBER) \
    F(overlays, ARRAY) F(speed_inputs, LIST, plain_word) F(starts_congested, NUMBER) \
    F(patches, LIST, cell_box) F(goals, LIST, mote_goal) F(program, PROGRAM)
#define CROWD_DESC(F) \
    F(size, OTHER, size_crowd) F(map, INSIDE, mote_map) F(cell, NUMBER) F(capacity, NUMBER) \
    F(speed, NUMBER) F(radius, NUMBER) F(groups, SPAN, it->group_count) F(group_count, NUMBER) \
    F(max_density, NUMBER) F(acceleration, NUMBER) F(congestion, NUMBER) F(pedestrians, NUMBER) \
    F(contacts, NUMBER) F(route_budget, NUMBER) F(iterations, NUMBER) \
    F(route_memory, NUMBER) F(attribute_count, NUMBER) F(anticipation, NUMBER)
#define MAP(F) F(width, NUMBER) F(height, NUMBER) F(costs, SPAN, it->width * it->height)
#define CELL_BOX(F) F(left, NUMBER) F(top, NUMBER) F(right, NUMBER) F(bottom, NUMBER)
#define GOAL(F) \
    F(size, OTHER, size_goal) F(position, STRUCT) F(extent, STRUCT) F(radius, NUMBER) \
    F(group, NUMBER) F(exit, NUMBER)

#define STRUCTS(S) \
    S(crowd_setup, CROWD) S(mote_crowd_desc, CROWD_DESC) S(mote_map, MAP) S(cell_box, CELL_BOX) \
    S(mote_goal, GOAL)
// clang-format on

static void size_crowd(archive *a, mote_crowd_desc *it) {
    if (!is_writing(a))
        it->size = sizeof *it;
}

static void size_goal(archive *a, mote_goal *it) {
    if (!is_writing(a))
        it->size = sizeof *it;
}

STRUCTS(DECLARE_VISITOR)
STRUCTS(DEFINE_VISITOR)

const char mote_crowd_fields[] = STRUCTS(FIELD_NAMES);

void mote_archive_crowd(archive *a, void *pointer) {
    mote_archive_items(a, pointer, 1, sizeof(crowd_setup), visit_crowd_setup);
}
