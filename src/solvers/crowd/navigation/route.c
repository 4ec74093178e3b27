// The flow-field planner: keeps each group's headings up to date with its goals, the terrain and
// the congestion.
#include "solvers/crowd/navigation/route.h"

#include "base/context.h"
#include "base/threads/parallel.h"

#include <limits.h>

#define BAND_ROWS 32

#define JUMP 2 // cells: a goal that moves further at once is a new order

// This many cells of a plain sweep cost about as much as settling one.
#define SWEEP_DISCOUNT 16

// Marks a cell that the flood fill has visited. The wavefront treats it as unreached.
#define FLOODED (UNREACHED - 1)

bool mote_planner_init(planner *plan, nav_grid *map, const float *mean_fill, arena *memory) {
    *plan = (planner){.context = memory->context, .map = map, .mean_fill = mean_fill};
    mark_all_stale(plan);

    size_t size = (size_t)map->size;
    for (int group = 0; group < map->group_count; group++) {
        if (!(plan->distances[group] = new_grid(map, memory, size)))
            return false;

        plan->margins[group] = LEAST_MARGIN;
        plan->extents[group] = mote_planner_extent(plan, group);
        for (int cell = 0; !is_large(map) && cell < map->size; cell++)
            plan->distances[group][cell] = UNREACHED;
    }

    wavefront *front = &plan->front;
    front->stride = map->stride;
    return (front->distances = new_grid(map, memory, size)) &&
           (front->costs = new_grid(map, memory, size)) &&
           (front->entries = RESERVE_ARRAY(memory, wave_entry, ENTRIES_PER_CELL * size)) &&
           (plan->owners = new_grid(map, memory, size)) &&
           (plan->targets = NEW_ARRAY(memory, target, MOTE_CROWD_MAX_GOALS));
}

static void clear_routes(const planner *plan, int group, int row, int left, int right) {
    int start = cell_index(plan->map, 0, row);
    for (int cell = start + left; cell < start + right; cell++) {
        group_words(plan->map, group)[cell] &= WALL_BITS;
        plan->distances[group][cell] = 0;
    }
}

void mote_planner_set_extent(planner *plan, int group, route_extent extent) {
    cell_box old = plan->extents[group].area;
    cell_box kept = extent.area;
    for (int row = old.top; row < old.bottom; row++) {
        bool is_kept = row >= kept.top && row < kept.bottom;
        clear_routes(plan, group, row, old.left, is_kept ? MIN(kept.left, old.right) : old.right);
        if (is_kept)
            clear_routes(plan, group, row, MAX(kept.right, old.left), old.right);
    }
    plan->extents[group] = extent;
}

static void mark_stale(planner *plan, int group, bool is_urgent) {
    plan->stale |= groups_of(plan, group);
    if (is_urgent)
        plan->urgent |= groups_of(plan, group);
    if (is_urgent && group >= 0)
        plan->newest = group;
}

void mote_planner_set_goal_count(planner *plan, int count) {
    for (int i = MIN(count, plan->target_count); i < MAX(count, plan->target_count); i++) {
        if (i < plan->target_count)
            mark_stale(plan, plan->targets[i].group, true);
        plan->targets[i] = (target){.group = NO_GROUP};
    }
    plan->target_count = count;
}

void mote_planner_set_goal(planner *plan, int index, const mote_goal *goal) {
    float cell = plan->map->cell;
    target fresh = {.x = goal->position.x / cell,
                    .y = goal->position.y / cell,
                    .half_width = 0.5f * goal->extent.x / cell,
                    .half_height = 0.5f * goal->extent.y / cell,
                    .radius = goal->radius / cell,
                    .group = goal->group,
                    .exit = goal->exit ? UINT32_MAX : 0};

    target *old = &plan->targets[index];
    if (old->x != fresh.x || old->y != fresh.y || old->half_width != fresh.half_width ||
        old->half_height != fresh.half_height || old->radius != fresh.radius ||
        old->group != fresh.group) {
        bool jumped = old->group != fresh.group ||
                      MAX(fabsf(fresh.x - old->x), fabsf(fresh.y - old->y)) > JUMP;
        mark_stale(plan, old->group, jumped);
        mark_stale(plan, fresh.group, jumped);
    }
    *old = fresh;
}

typedef struct sweep_job {
    const planner *plan;
    void (*sweep)(const planner *plan, int row);
} sweep_job;

static void sweep_band(void *argument, int band, int worker) {
    (void)worker;
    const sweep_job *job = argument;
    cell_box area = job->plan->extent.area;
    int top = area.top + band * BAND_ROWS;
    for (int row = top; row < MIN(top + BAND_ROWS, area.bottom); row++)
        job->sweep(job->plan, row);
}

// This and each phase below return the work done, in cells.
static int64_t sweep_area(const planner *plan, void (*sweep)(const planner *, int)) {
    sweep_job job = {plan, sweep};
    cell_box area = plan->extent.area;
    mote_parallel_for(plan->context, DIVIDE_UP(area.bottom - area.top, BAND_ROWS), sweep_band,
                      &job);
    return 1 + box_area(area) / SWEEP_DISCOUNT;
}

static const route_sweeps *sweeps_of(const planner *plan) {
    return LANES_CHOOSE(plan->context->desc.simd, mote_route_sweeps);
}

static bool is_sought(const planner *plan, const target *goal) {
    return goal->group == plan->group || goal->group == MOTE_ALL_GROUPS;
}

// From the centre of a cell to the nearest point of a goal's rectangle.
static mote_vec2 offset_to(const target *goal, int column, int row) {
    mote_vec2 offset = {goal->x - (float)column - 0.5f, goal->y - (float)row - 0.5f};
    return (mote_vec2){offset.x - mote_clamp(offset.x, -goal->half_width, goal->half_width),
                       offset.y - mote_clamp(offset.y, -goal->half_height, goal->half_height)};
}

// A goal that is itself in a wall, as a gate or a tower is, is in sight from all around.
static bool is_in_sight(const nav_grid *map, int column, int row, mote_vec2 offset) {
    mote_vec2 from = {((float)column + 0.5f) * map->cell, ((float)row + 0.5f) * map->cell};
    mote_vec2 to = mote_vec2_add_scaled(from, offset, map->cell);
    if (!is_on_map(map, to) || map->costs[cell_at(map, to)] == 0)
        return true;

    float reach = mote_vec2_distance(from, to);
    return mote_nav_grid_raycast(map, from, mote_vec2_normalize(offset), reach) > 0.999f * reach;
}

// A goal takes the cells that its rectangle touches, and those in sight that its radius touches.
// Agents walk straight at it from there, so beside a wall the radius must reach the cell's centre.
static bool is_in_goal(const planner *plan, const target *goal, int column, int row) {
    mote_vec2 offset = offset_to(goal, column, row);
    mote_vec2 gap = {MAX(fabsf(offset.x) - 0.5f, 0), MAX(fabsf(offset.y) - 0.5f, 0)};
    if (gap.x == 0 && gap.y == 0)
        return true;

    uint32_t word = wall_words(plan->map, plan->group)[cell_index(plan->map, column, row)];
    return mote_vec2_length(word & WALLS_AROUND ? offset : gap) <= goal->radius &&
           is_in_sight(plan->map, column, row, offset);
}

static int64_t seed_goal(planner *plan, int index) {
    const target *goal = &plan->targets[index];
    cell_box box = cells_near(plan->map, goal);
    int64_t work = 0;

    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++) {
            int cell = cell_index(plan->map, column, row);
            if (plan->front.costs[cell] == 0 || plan->owners[cell] ||
                !is_in_goal(plan, goal, column, row))
                continue;

            float distance = mote_vec2_length(offset_to(goal, column, row));
            float height = MAX(distance - goal->radius + GOAL_DEPTH, 0);
            plan->owners[cell] = index + 1;
            mote_wave_seed(&plan->front, cell, (int32_t)(height * CELL_LENGTH));
            work += (int)distance / 4;
        }
    return work;
}

static int first_from(const planner *plan, int group, uint32_t groups) {
    while (!(groups >> group % plan->map->group_count & 1))
        group++;
    return group % plan->map->group_count;
}

// Every other rebuild goes to the newest urgent group, or else to one that has agents. In between,
// all groups take turns, so that a goal that never stops starves no other.
static void choose_group(planner *plan) {
    uint32_t occupied = plan->stale & plan->occupied;
    plan->is_favour = !plan->is_favour && (plan->urgent || (occupied && occupied != plan->stale));
    if (plan->is_favour) {
        plan->group = first_from(plan, plan->newest, plan->urgent ? plan->urgent : occupied);
        plan->newest = (plan->group + 1) % plan->map->group_count;
    } else {
        plan->group = plan->turn = first_from(plan, plan->turn + 1, plan->stale);
    }

    plan->stale &= ~(1u << plan->group);
    plan->urgent &= ~(1u << plan->group);
}

static int64_t begin(planner *plan) {
    choose_group(plan);
    plan->extent = mote_planner_extent(plan, plan->group);
    bool is_whole = box_contains(plan->extent.area, all_cells(plan->map));
    plan->free_cells = is_whole ? plan->map->groups[plan->group].free_cells : plan->map->size;
    plan->cursor = plan->map->size;
    plan->front.settled = 0;
    plan->best_open = (island){0};
    plan->phase = ROUTE_SPREAD;

    int64_t work = sweep_area(plan, sweeps_of(plan)->prepare);
    mote_wave_fence(&plan->front, plan->map, plan->extent.area);
    mote_wave_start(&plan->front, 0);
    for (int i = 0; i < plan->target_count; i++)
        if (is_sought(plan, &plan->targets[i])) {
            work += seed_goal(plan, i);
            plan->cursor = 0;
        }
    return work;
}

static int64_t spread(planner *plan, int budget) {
    int work = mote_wave_spread(&plan->front, budget);
    if (plan->front.waiting == 0)
        plan->phase = ROUTE_SEARCH;
    return work;
}

static int64_t publish(planner *plan) {
    int64_t work = sweep_area(plan, sweeps_of(plan)->publish);
    mote_planner_set_extent(plan, plan->group, plan->extent);
    plan->map->changed_words |= 1u << plan->group;
    plan->was_interrupted &= plan->is_favour;
    plan->phase = ROUTE_IDLE;
    return work;
}

static void flood_into(planner *plan, int cell) {
    wavefront *front = &plan->front;
    if (front->costs[cell] && front->distances[cell] == UNREACHED) {
        front->distances[cell] = FLOODED;
        front->entries[plan->flood_tail++].cell = cell;
    }
}

// Whether the map goes on beyond a cell at the side of an area.
static bool is_on_open_side(const nav_grid *map, cell_box area, int column, int row) {
    return (column == area.left && column > 0) || (row == area.top && row > 0) ||
           (column == area.right - 1 && area.right < map->width) ||
           (row == area.bottom - 1 && area.bottom < map->height);
}

static bool do_ways_reach_open_side(const planner *plan) {
    cell_box area = plan->extent.area;
    for (int row = area.top; row < area.bottom; row++) {
        int hop =
            row == area.top || row == area.bottom - 1 ? 1 : MAX(area.right - area.left - 1, 1);
        for (int column = area.left; column < area.right; column += hop)
            if (is_on_open_side(plan->map, area, column, row) &&
                plan->front.distances[cell_index(plan->map, column, row)] < ISLAND_DISTANCE)
                return true;
    }
    return false;
}

static void spread_over(planner *plan, island region, bool is_doubtful) {
    int32_t distance = is_doubtful ? DOUBTFUL_DISTANCE : ISLAND_DISTANCE;
    mote_wave_start(&plan->front, distance);
    mote_wave_seed(&plan->front, region.cell, distance);
    plan->phase = ROUTE_SPREAD;
}

static int64_t finish(planner *plan) {
    if (!plan->best_open.cell)
        return publish(plan);

    spread_over(plan, plan->best_open, do_ways_reach_open_side(plan));
    plan->best_open = (island){0};
    return 1;
}

// Looks through one row of the area, or what is left of it.
static int64_t search(planner *plan) {
    const nav_grid *map = plan->map;
    const wavefront *front = &plan->front;
    cell_box area = plan->extent.area;
    int row = MAX(row_of_cell(map, MAX(plan->cursor, MAX_LANES)), area.top);
    if (row >= area.bottom || front->settled == plan->free_cells)
        return finish(plan);

    int end = cell_index(map, area.right, row);
    int start = MIN(MAX(plan->cursor, cell_index(map, area.left, row)), end);
    int cell = start;
    while (cell < end && !(front->distances[cell] == UNREACHED && front->costs[cell]))
        cell++;

    plan->cursor = cell < end ? cell : cell_index(map, 0, row + 1);
    if (cell < end) {
        plan->flood_head = plan->flood_tail = 0;
        plan->flooded = (island){cell, INFINITY, false};
        plan->phase = ROUTE_FLOOD;
        flood_into(plan, cell);
    }
    return 1 + (cell - start) / SWEEP_DISCOUNT;
}

static void consider(planner *plan, int cell) {
    int row = row_of_cell(plan->map, cell);
    int column = column_of_cell(plan->map, cell);
    island *region = &plan->flooded;
    region->is_open |= is_on_open_side(plan->map, plan->extent.area, column, row);

    for (int i = 0; i < plan->target_count; i++) {
        const target *goal = &plan->targets[i];
        float gap = mote_vec2_length(offset_to(goal, column, row)) - goal->radius;
        if (is_sought(plan, goal) && gap < region->gap) {
            region->gap = gap;
            region->cell = cell;
        }
    }
}

// Open regions may be joined outside the extent, so only the best of them can be sure of its way.
static void end_flood(planner *plan) {
    island region = plan->flooded;
    if (region.is_open && (!plan->best_open.cell || region.gap < plan->best_open.gap)) {
        region = plan->best_open;
        plan->best_open = plan->flooded;
    }

    plan->phase = ROUTE_SEARCH;
    if (region.cell)
        spread_over(plan, region, region.is_open);
}

static int64_t flood(planner *plan, int budget) {
    int64_t work = 0;
    while (plan->flood_head < plan->flood_tail && work < budget) {
        int cell = plan->front.entries[plan->flood_head++].cell;
        consider(plan, cell);
        flood_into(plan, cell - 1);
        flood_into(plan, cell + 1);
        flood_into(plan, cell - plan->map->stride);
        flood_into(plan, cell + plan->map->stride);
        work += 1 + plan->target_count / SWEEP_DISCOUNT;
    }

    if (plan->flood_head == plan->flood_tail)
        end_flood(plan);
    return work;
}

static void interrupt_if_urgent(planner *plan) {
    if (plan->phase == ROUTE_IDLE || plan->is_favour || plan->was_interrupted || !plan->urgent)
        return;

    plan->stale |= 1u << plan->group;
    plan->turn = (plan->turn + plan->map->group_count - 1) % plan->map->group_count;
    plan->was_interrupted = true;
    plan->phase = ROUTE_IDLE;
}

void mote_planner_work(planner *plan, int64_t budget) {
    interrupt_if_urgent(plan);
    while (budget > 0 && is_planning(plan)) {
        int share = (int)MIN(budget, INT_MAX);
        switch (plan->phase) {
        case ROUTE_IDLE:
            budget -= begin(plan);
            break;
        case ROUTE_SPREAD:
            budget -= spread(plan, share);
            break;
        case ROUTE_SEARCH:
            budget -= search(plan);
            break;
        case ROUTE_FLOOD:
            budget -= flood(plan, share);
            break;
        }
    }
}
