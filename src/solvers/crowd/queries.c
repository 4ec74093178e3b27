// What a game asks of its crowd: who is near, who is nearest, and what a ray hits.
#include "base/simd/float_mode.h"
#include "solvers/crowd/crowd.h"

typedef struct query {
    const mote_crowd *crowd;
    mote_vec2 point;
    mote_vec2 direction; // of a ray
    float reach;         // shrinks as nearer agents are found
    mote_agent except;

    mote_agent *found;
    int capacity, count;
} query;

typedef void visitor(query *search, int row, mote_vec2 offset);

// The bins hold slots, so that removing an agent between two queries costs no new sort.
static void sort_if_moved(mote_crowd *crowd) {
    if (crowd->binned)
        return;

    crowd_solver *solver = crowd->solver;
    const mote_crowd_view *view = &crowd->view;
    mote_bins_sort(&solver->grid, &solver->map, view->x, view->y, view->count,
                   2 * bin_side(solver), NULL, 0);
    for (int i = 0; i < view->count; i++)
        solver->grid.order[i] = (int32_t)slot_of(view->agents[solver->grid.order[i]]);
    crowd->binned = true;
}

static void visit_square(query *search, mote_vec2 centre, float half_side, visitor *visit) {
    const mote_crowd *crowd = search->crowd;
    const bins *grid = &crowd->solver->grid;
    int left = bin_column(grid, centre.x - half_side);
    int right = bin_column(grid, centre.x + half_side);
    int bottom = bin_row(grid, centre.y + half_side);

    for (int row = bin_row(grid, centre.y - half_side); row <= bottom; row++) {
        const int32_t *starts = grid->starts + row * grid->columns;
        for (int i = starts[left]; i < starts[right + 1]; i++) {
            agent_slot slot = crowd->slots[grid->order[i]];
            if (!is_in_use(slot) || crowd->handles[slot.row] == search->except)
                continue;

            mote_vec2 position = {crowd->view.x[slot.row], crowd->view.y[slot.row]};
            visit(search, slot.row, mote_vec2_sub(position, search->point));
        }
    }
}

static bool is_finite(mote_vec2 point) {
    return isfinite(point.x) && isfinite(point.y);
}

static void collect(query *search, int row, mote_vec2 offset) {
    if (mote_vec2_length(offset) > search->reach)
        return;
    if (search->count < search->capacity)
        search->found[search->count] = search->crowd->handles[row];
    search->count++;
}

int mote_crowd_within(mote_crowd *crowd, mote_vec2 centre, float radius, mote_agent *found,
                      int capacity) {
    if (!crowd || !is_finite(centre) || !(radius >= 0))
        return 0;

    float_mode host_mode = float_mode_enter();
    sort_if_moved(crowd);
    query search = {.crowd = crowd, .point = centre, .reach = radius};
    search.found = found;
    search.capacity = found ? capacity : 0;
    visit_square(&search, centre, radius, collect);
    float_mode_leave(host_mode);
    return search.count;
}

static void keep_if_nearer(query *search, int row, float distance) {
    if (distance < search->reach || (distance == search->reach && !*search->found)) {
        search->reach = distance;
        *search->found = search->crowd->handles[row];
    }
}

static void keep_nearest(query *search, int row, mote_vec2 offset) {
    keep_if_nearer(search, row, mote_vec2_length(offset));
}

mote_agent mote_crowd_nearest(mote_crowd *crowd, mote_vec2 point, float reach, mote_agent except) {
    if (!crowd || !is_finite(point) || !(reach >= 0))
        return 0;

    float_mode host_mode = float_mode_enter();
    sort_if_moved(crowd);
    mote_agent nearest = 0;
    query search = {
        .crowd = crowd, .point = point, .reach = reach, .except = except, .found = &nearest};

    // Each square is twice as wide as the last, until one holds the answer or the whole map.
    const nav_grid *map = &crowd->solver->map;
    float whole = fabsf(point.x) + fabsf(point.y) + (float)MAX(map->width, map->height) * map->cell;
    float half_side = 0.5f / crowd->solver->grid.per_side;
    do {
        half_side *= 2;
        visit_square(&search, point, MIN(half_side, search.reach), keep_nearest);
    } while (half_side < MIN(search.reach, whole));

    float_mode_leave(host_mode);
    return nearest;
}

static void keep_first_hit(query *search, int row, mote_vec2 offset) {
    float radius = search->crowd->solver->radii[search->crowd->view.groups[row]];
    float along = mote_vec2_dot(offset, search->direction);
    float aside = mote_vec2_cross(offset, search->direction);
    if (fabsf(aside) > radius)
        return;

    float half_chord = sqrtf(radius * radius - aside * aside);
    if (along + half_chord >= 0)
        keep_if_nearer(search, row, MAX(along - half_chord, 0));
}

static bool cast(mote_crowd *crowd, mote_vec2 from, mote_vec2 to, mote_agent except,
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
    query search = {crowd, from, direction, MIN(wall, reach), except, &hit->agent, 0, 0};

    sort_if_moved(crowd);
    float stretch = 2 / crowd->solver->grid.per_side;
    for (int i = 0; (float)i * stretch <= search.reach; i++)
        visit_square(&search, mote_vec2_add_scaled(from, direction, ((float)i + 0.5f) * stretch),
                     0.5f * stretch + crowd->solver->largest_radius, keep_first_hit);

    hit->distance = search.reach;
    hit->point = mote_vec2_add_scaled(from, direction, search.reach);
    return hit->agent || wall <= reach;
}

bool mote_crowd_raycast(mote_crowd *crowd, mote_vec2 from, mote_vec2 to, mote_agent except,
                        mote_crowd_hit *hit) {
    if (!crowd || !is_finite(from) || !is_finite(to))
        return false;

    float_mode host_mode = float_mode_enter();
    mote_crowd_hit first;
    bool blocked = cast(crowd, from, to, except, &first);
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
