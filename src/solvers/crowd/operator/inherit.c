// Hot reload: gives a crowd what the host gave the crowd of an earlier version of its scene.
#include "base/simd/float_mode.h"
#include "solvers/crowd/operator/operator.h"

// The rows are those that the particles are about to have.
static void inherit_agents(mote_crowd *crowd, const mote_crowd *earlier) {
    for (int row = 0; row < crowd->view.count; row++)
        mote_crowd_vacate_row(crowd, row);

    crowd->view.count = MIN(earlier->view.count, crowd->system->capacity);
    for (int row = 0; row < crowd->view.count; row++) {
        mote_crowd_start_row(crowd, row, earlier->handles[row]);
        for (crowd_column i = 0; i < COLUMN_ATTRIBUTES; i++)
            if (is_carried_along(earlier, i) && !is_borrowed(crowd, i))
                put_word(crowd, i, row, *word_at(earlier, i, row));
    }
    crowd->solver->has_obstacles = earlier->solver->has_obstacles;
}

// Their routes are searched for again, as the map may differ.
static void inherit_orders(order_book *book, const order_book *earlier) {
    mote_orders_clear(book);
    book->serial = earlier->serial;
    book->leg_count = book->live_legs = earlier->leg_count;
    memcpy(book->legs, earlier->legs, (size_t)book->leg_count * sizeof *book->legs);
}

static void inherit_goals(crowd_solver *solver, const crowd_solver *earlier) {
    const nav_grid *map = &solver->map;
    float cell = earlier->map.cell;
    mote_planner_set_goal_count(&solver->plan, earlier->plan.target_count);
    for (int i = 0; i < earlier->plan.target_count; i++) {
        const target *old = &earlier->plan.targets[i];
        mote_goal goal = {.position = {MIN(old->x * cell, (float)map->width * map->cell),
                                       MIN(old->y * cell, (float)map->height * map->cell)},
                          .extent = {2 * old->half_width * cell, 2 * old->half_height * cell},
                          .radius = old->radius * cell,
                          .group = MIN(old->group, map->group_count - 1),
                          .exit = old->exit};
        mote_planner_set_goal(&solver->plan, i, &goal);
    }
}

// What a row's costs would be if the host had set none.
static void find_scene_costs(const crowd_state *state, const crowd_setup *setup, int row,
                             float *costs) {
    const mote_map *map = &setup->desc.map;
    for (int column = 0; column < map->width; column++)
        costs[column] = map->costs ? map->costs[row * map->width + column] : 1;

    for (int i = 0; i < setup->patches.count; i++) {
        cell_box patch = setup->patches.items[i];
        for (int column = patch.left;
             row >= patch.top && row < patch.bottom && column < patch.right; column++)
            costs[column] = state->patch_costs[i];
    }
}

static void inherit_terrain(nav_grid *map, const crowd_state *earlier) {
    const nav_grid *old = &earlier->crowd->solver->map;
    const crowd_setup *setup = crowd_of(earlier->crowd->system->system)->setup;
    float costs[MOTE_MAP_MAX_SIDE] = {0};
    for (int row = 0; row < MIN(map->height, old->height); row++) {
        find_scene_costs(earlier, setup, row, costs);
        for (int column = 0; column < map->width; column++) {
            float was = column < old->width ? old->costs[cell_index(old, column, row)] : 0;
            bool is_hosts = column < old->width && was != costs[column];
            costs[column] = is_hosts ? was : map->costs[cell_index(map, column, row)];
        }
        mote_nav_grid_set_row(map, row, costs);
    }
}

bool mote_inherit_crowd(void *state, const void *earlier_state, mote_error *error) {
    crowd_state *self = state;
    mote_crowd *crowd = self->crowd;
    const mote_crowd *earlier = ((const crowd_state *)earlier_state)->crowd;
    if (!earlier->is_edited)
        return true;

    const char *name = crowd->system->system->info.name;
    if (crowd->sim->executor->read_back)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "the crowd \"%s\" was changed through mote_sim_crowd, so only a CPU sim can "
                    "inherit it",
                    name);
    if (!mote_crowd_open_for_system(crowd, error))
        return false;
    if (earlier->orders.leg_count > crowd->orders.leg_capacity)
        return FAIL(error, MOTE_ERROR_LIMIT,
                    "the orders of \"%s\" have more waypoints than its `capacity` allows", name);

    float_mode host_mode = float_mode_enter();
    inherit_agents(crowd, earlier);
    inherit_orders(&crowd->orders, &earlier->orders);
    inherit_terrain(&crowd->solver->map, earlier_state);
    if (earlier->has_goals && !crowd->has_goals)
        inherit_goals(crowd->solver, earlier->solver);
    float_mode_leave(host_mode);

    mote_crowd_outdate_routes(crowd);
    crowd->has_goals |= earlier->has_goals;
    crowd->is_edited = self->is_restored = true;
    return true;
}
