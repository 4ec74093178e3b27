// What a game asks of its crowd: who is near, who is nearest, and what a ray hits.
#include "base/simd/float_mode.h"
#include "solvers/crowd/crowd.h"

typedef struct search_state {
    const mote_crowd *crowd;
    mote_crowd_query wanted; // its radius may shrink as nearer agents are found
    mote_vec2 direction;     // of a ray

    mote_agent *found; // a heap of rows, with the farthest first; in the end, their handles
    int capacity, count;
    bool counts_all; // and so the radius stays
} search_state;

typedef void visitor(search_state *search, int row, mote_vec2 offset);

static void build_index(mote_crowd *crowd) {
    if (crowd->index.is_built)
        return;

    bins *grid = &crowd->solver->grid;
    const mote_crowd_view *view = &crowd->view;
    mote_crowd_refresh_radii(crowd);
    mote_bins_sort(crowd->solver->context, grid, &crowd->solver->map,
                   (bin_input){view->x, view->y, view->count, .side = 2 * bin_side(crowd->solver)});

    crowd->index = (query_index){.is_built = true};
    for (int i = 0; i < view->count; i++) {
        grid->keys[grid->order[i]] = i;
        crowd->index.largest_radius = MAX(crowd->index.largest_radius, view->radii[i]);
    }
}

static int32_t *listing_of(mote_crowd *crowd, int row) {
    const bins *grid = &crowd->solver->grid;
    int32_t key = grid->keys[row];
    return key < 0 ? &crowd->index.loose[-1 - key] : &grid->order[key];
}

void mote_crowd_unlist(mote_crowd *crowd, int row) {
    if (crowd->index.is_built)
        *listing_of(crowd, row) = -1;
}

void mote_crowd_list(mote_crowd *crowd, int row) {
    query_index *index = &crowd->index;
    index->is_built &= index->loose_count < MAX_LOOSE_AGENTS;
    if (index->is_built) {
        crowd->solver->grid.keys[row] = -1 - index->loose_count;
        index->loose[index->loose_count++] = row;
    }
}

void mote_crowd_relist(mote_crowd *crowd, int from, int to) {
    if (crowd->index.is_built) {
        *listing_of(crowd, from) = to;
        crowd->solver->grid.keys[to] = crowd->solver->grid.keys[from];
    }
}

FORCE_INLINE void visit_rows(search_state *search, const int32_t *rows, int count, visitor *visit) {
    const mote_crowd *crowd = search->crowd;
    for (int i = 0; i < count; i++) {
        int row = rows[i];
        if (row >= 0 && search->wanted.teams >> team_at(crowd, row) & 1 &&
            crowd->handles[row] != search->wanted.except)
            visit(search, row,
                  mote_vec2_sub(pair_at(crowd, COLUMN_X, row), search->wanted.position));
    }
}

FORCE_INLINE void visit_square(search_state *search, mote_vec2 centre, float half_side,
                               visitor *visit) {
    const bins *grid = &search->crowd->solver->grid;
    int left = bin_column(grid, centre.x - half_side);
    int right = bin_column(grid, centre.x + half_side);
    int bottom = bin_row(grid, centre.y + half_side);

    for (int row = bin_row(grid, centre.y - half_side); row <= bottom; row++) {
        const int32_t *starts = grid->starts + row * grid->columns;
        visit_rows(search, grid->order + starts[left], starts[right + 1] - starts[left], visit);
    }
}

FORCE_INLINE void visit_loose(search_state *search, visitor *visit) {
    visit_rows(search, search->crowd->index.loose, search->crowd->index.loose_count, visit);
}

static bool is_finite(mote_vec2 point) {
    return isfinite(point.x) && isfinite(point.y);
}

static float distance_to(const search_state *search, uint64_t row) {
    mote_vec2 at = pair_at(search->crowd, COLUMN_X, (int)row);
    return mote_vec2_length(mote_vec2_sub(at, search->wanted.position));
}

// Handles break ties, so that no answer depends on when the index was built.
static bool is_nearer(const search_state *search, uint64_t a, uint64_t b) {
    float to_a = distance_to(search, a);
    float to_b = distance_to(search, b);
    return to_a != to_b ? to_a < to_b : search->crowd->handles[a] < search->crowd->handles[b];
}

// Puts a row into a heap of `count`, in place of the farthest.
static void replace_farthest(search_state *search, int count, uint64_t row) {
    uint64_t *heap = search->found;
    int at = 0;
    for (int child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_nearer(search, heap[child], heap[child + 1]);
        if (!is_nearer(search, row, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = row;
}

static void collect(search_state *search, int row, mote_vec2 offset) {
    float distance = mote_vec2_length(offset);
    if (distance > search->wanted.radius ||
        (search->wanted.in_sight &&
         mote_nav_grid_raycast(&search->crowd->solver->map, search->wanted.position,
                               mote_vec2_normalize(offset), distance) <= distance))
        return;

    uint64_t *heap = search->found;
    int at = search->count++;
    if (at < search->capacity) {
        for (; at > 0 && is_nearer(search, heap[(at - 1) / 2], row); at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
        heap[at] = row;
    } else if (search->capacity > 0 && is_nearer(search, row, heap[0])) {
        replace_farthest(search, search->capacity, row);
    }

    if (!search->counts_all && search->count >= search->capacity)
        search->wanted.radius = distance_to(search, heap[0]);
}

// Unless all are counted, each square is twice as wide as the last, until one holds the answer or
// the whole map.
static void gather(search_state *search) {
    const crowd_solver *solver = search->crowd->solver;
    mote_vec2 point = search->wanted.position;
    float whole = fabsf(point.x) + fabsf(point.y) +
                  (float)MAX(solver->map.width, solver->map.height) * solver->map.cell;
    float half_side = search->counts_all ? INFINITY : 0.5f / solver->grid.per_side;
    do {
        half_side *= 2;
        search->count = 0;
        visit_square(search, point, MIN(half_side, search->wanted.radius), collect);
        visit_loose(search, collect);
    } while (half_side < MIN(search->wanted.radius, whole));

    for (int last = MIN(search->count, search->capacity) - 1; last >= 0; last--) {
        mote_agent farthest = search->crowd->handles[search->found[0]];
        replace_farthest(search, last, search->found[last]);
        search->found[last] = farthest;
    }
}

static int find(mote_crowd *crowd, mote_crowd_query wanted, mote_agent *found, int capacity,
                bool counts_all) {
    search_state search = {crowd, wanted, .capacity = found ? MAX(capacity, 0) : 0,
                           .counts_all = counts_all};
    search.found = found;
    if (!crowd || !is_finite(wanted.position) || !(wanted.radius >= 0) ||
        (!counts_all && search.capacity == 0))
        return 0;

    float_mode host_mode = float_mode_enter();
    build_index(crowd);
    gather(&search);
    float_mode_leave(host_mode);
    return counts_all ? search.count : MIN(search.count, capacity);
}

static const mote_crowd_query default_query = {
    .size = sizeof(mote_crowd_query), .radius = INFINITY, .teams = MOTE_ALL_TEAMS};

void mote_crowd_query_init(mote_crowd_query *query, size_t size) {
    write_desc(query, size, &default_query);
}

int mote_crowd_find(mote_crowd *crowd, const mote_crowd_query *query, mote_agent *found,
                    int capacity) {
    mote_crowd_query full = default_query;
    return query && mote_read_desc(&full, query, NULL) ? find(crowd, full, found, capacity, false)
                                                       : 0;
}

int mote_crowd_within(mote_crowd *crowd, mote_vec2 centre, float radius, mote_agent *found,
                      int capacity) {
    mote_crowd_query wanted = {.position = centre, .radius = radius, .teams = MOTE_ALL_TEAMS};
    return find(crowd, wanted, found, capacity, true);
}

mote_agent mote_crowd_nearest(mote_crowd *crowd, mote_vec2 point, float reach, mote_agent except) {
    mote_crowd_query wanted = {
        .position = point, .radius = reach, .teams = MOTE_ALL_TEAMS, .except = except};
    mote_agent nearest = 0;
    find(crowd, wanted, &nearest, 1, false);
    return nearest;
}

static void keep_first_hit(search_state *search, int row, mote_vec2 offset) {
    float radius = search->crowd->view.radii[row];
    float along = mote_vec2_dot(offset, search->direction);
    float aside = mote_vec2_cross(offset, search->direction);
    if (fabsf(aside) > radius)
        return;

    float half_chord = sqrtf(radius * radius - aside * aside);
    float distance = MAX(along - half_chord, 0);
    mote_agent agent = search->crowd->handles[row];
    bool wins_tie =
        distance == search->wanted.radius && (!*search->found || agent < *search->found);
    if (along + half_chord >= 0 && (distance < search->wanted.radius || wins_tie)) {
        search->wanted.radius = distance;
        *search->found = agent;
    }
}

static void find_first_hit(mote_crowd *crowd, search_state *search) {
    build_index(crowd);
    visit_loose(search, keep_first_hit);

    float stretch = 2 / crowd->solver->grid.per_side;
    for (int i = 0; (float)i * stretch <= search->wanted.radius; i++)
        visit_square(search,
                     mote_vec2_add_scaled(search->wanted.position, search->direction,
                                          ((float)i + 0.5f) * stretch),
                     0.5f * stretch + crowd->index.largest_radius, keep_first_hit);
}

static bool cast(mote_crowd *crowd, mote_vec2 from, mote_vec2 to, uint32_t teams, mote_agent except,
                 mote_crowd_hit *hit) {
    // In double precision, so that a far end does not overflow.
    double x = (double)to.x - from.x;
    double y = (double)to.y - from.y;
    double length = sqrt(x * x + y * y);
    mote_vec2 direction = {length > 0 ? (float)(x / length) : 1,
                           length > 0 ? (float)(y / length) : 0};

    float reach = (float)MIN(length, 1e30);
    float wall = mote_nav_grid_raycast(&crowd->solver->map, from, direction, reach);
    *hit = (mote_crowd_hit){0};
    search_state search = {
        crowd, {0, from, MIN(wall, reach), teams, except, false}, direction, .found = &hit->agent};
    if (teams)
        find_first_hit(crowd, &search);

    hit->distance = search.wanted.radius;
    hit->point = mote_vec2_add_scaled(from, direction, hit->distance);
    return hit->agent || wall <= reach;
}

bool mote_crowd_raycast(mote_crowd *crowd, mote_vec2 from, mote_vec2 to, mote_agent except,
                        mote_crowd_hit *hit) {
    return mote_crowd_raycast_teams(crowd, from, to, MOTE_ALL_TEAMS, except, hit);
}

bool mote_crowd_raycast_teams(mote_crowd *crowd, mote_vec2 from, mote_vec2 to, uint32_t teams,
                              mote_agent except, mote_crowd_hit *hit) {
    if (!crowd || !is_finite(from) || !is_finite(to))
        return false;

    float_mode host_mode = float_mode_enter();
    mote_crowd_hit first;
    bool blocked = cast(crowd, from, to, teams, except, &first);
    float_mode_leave(host_mode);

    if (blocked && hit)
        *hit = first;
    return blocked;
}

mote_crowd_sample mote_crowd_probe(const mote_crowd *crowd, mote_vec2 point, int group) {
    mote_crowd_sample sample = {0};
    float_mode host_mode = float_mode_enter();
    if (crowd && group >= 0 && group < crowd->solver->map.group_count)
        sample = mote_crowd_solver_probe(crowd->solver, point, group);
    float_mode_leave(host_mode);
    return sample;
}
