// Comes before a pass that loops over neighbours: see compiler/emit/glsl.h. Each array that the pass
// reads of its candidates is defined as SORTED_n, where n is IR_CANDIDATE's immediate.
#include "neighbour_grid.glsl"

uniform float search_radius;

search candidates;
uint candidate = 0u;
bool has_candidate = false;
bool is_counted = false; // for the warning about crowding

// False for a thread whose point is outside the row range.
bool sorted_row(uint range, out uint row) {
    bool is_point = thread_index() < extent_count(extent);
    row = is_point ? load(own_rows, thread_index()) : 0u;
    return is_point && row - load(range, 4u) < extent_count(range);
}
#define FIND_ROW sorted_row

void take_candidate() {
    has_candidate = next_candidate(candidates, candidate);
}

void take_first_candidate() {
    candidates = begin_search(thread_index(), search_radius);
    if (!is_counted)
        count_if_crowded(candidates);
    is_counted = true;
    take_candidate();
}
