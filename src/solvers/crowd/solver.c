// Creates the crowd solver, and runs its step: routes, then pressure, then contacts, then motion.
#include "solvers/crowd/solver.h"

#include "base/context.h"
#include "base/error.h"
#include "base/pages.h"
#include "base/simd/float_mode.h"
#include "base/threads/parallel.h"
#include "solvers/crowd/motion/steering.h"
#include "solvers/crowd/motion/walls.h"

// Rows are sorted by position when agents have walked this far.
#define RESORT_DISTANCE 6 // cells

// With contacts, the share of the tightest packing of discs that a crowd may reach. Beyond it they
// would lock together.
#define LOOSE_PACKING 0.75f

// These were found by trial, on crowds settling at a goal and flowing through a city.
#define FOOTPRINT 1.6f // the agents at the limit that one agent's footprint covers, at least
#define MAX_BLURS 128

// A pedestrian's view is as wide as the footprint in a crowd of this density, per square metre.
#define VIEW_DENSITY 1.0f

// Many crowds never use these, and the rest sweep them in every step.
static void *reserve_words(arena *memory, int count) {
    uint32_t *words = RESERVE_ARRAY(memory, uint32_t, count);
    if (words)
        mote_prefer_large_pages(words, (size_t)count * sizeof *words);
    return words;
}

// None of these arrays holds anything from one call to the next, but for `arrivals`, which is read
// straight after a step.
static bool allocate_rows(crowd_solver *solver, int capacity) {
    arena *memory = &solver->row_memory;
    int rows = ROUND_UP(capacity, MAX_LANES);
    if (!((solver->discs = reserve_words(memory, 4 * (rows + MAX_LANES))) &&
          (solver->motions = reserve_words(memory, 4 * (rows + MAX_LANES))) &&
          (solver->ranks = reserve_words(memory, rows)) &&
          (solver->parties = reserve_words(memory, rows)) &&
          (solver->row_ranks = reserve_words(memory, rows)) &&
          (solver->row_parties = reserve_words(memory, rows)) &&
          (solver->contact_vx = NEW_ARRAY(memory, float, rows)) &&
          (solver->contact_vy = NEW_ARRAY(memory, float, rows))))
        return false;

    return mote_bins_init(&solver->grid, rows, memory) &&
           (solver->arrivals = NEW_ARRAY(memory, int32_t, rows)) &&
           (solver->reports = NEW_ARRAY(memory, chunk_report, DIVIDE_UP(rows, CHUNK_AGENTS)));
}

static bool allocate_arrays(crowd_solver *solver, const mote_crowd_desc *desc) {
    arena *memory = &solver->memory;
    return mote_nav_grid_init(&solver->map, desc, memory) &&
           mote_pressure_init(&solver->press, &solver->map, memory) &&
           mote_planner_init(&solver->plan, &solver->map, solver->press.mean_fill, memory) &&
           (allocate_rows(solver, desc->capacity) || FAIL_MEMORY(memory->error));
}

static bool init_groups(crowd_solver *solver, const mote_crowd_desc *desc, mote_error *error) {
    for (int i = 0; i < desc->group_count; i++) {
        solver->speeds[i] = desc->groups[i].speed;
        solver->radii[i] = desc->groups[i].radius;
        solver->skins[i] = solver->map.groups[i].skin;
        solver->largest_radius = MAX(solver->largest_radius, solver->radii[i]);

        if (solver->map.groups[i].free_cells == 0)
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "the map has no free cell with room for an agent of radius %g",
                        solver->radii[i]);
    }
    return true;
}

// Agents in a cell.
static float density_limit(const crowd_solver *solver) {
    const mote_crowd_desc *desc = &solver->desc;
    float limit = PACKING * desc->max_density * desc->cell * desc->cell;
    if (!desc->contacts)
        return limit;

    float radius = solver->least_radius * contact_scale(solver) / desc->cell;
    float hexagon = MAX(2 * 1.7320508f * radius * radius, 1e-20f);
    return MIN(limit, MAX(LOOSE_PACKING / hexagon, MIN_AGENTS_PER_CELL));
}

crowd_solver *mote_crowd_solver_create(const mote_context *context, const mote_crowd_desc *desc,
                                       mote_error *error) {
    if (!mote_crowd_check(desc, error))
        return NULL;

    mote_crowd_group only = {desc->speed, desc->radius};
    mote_crowd_desc listed = *desc;
    if (!listed.groups) {
        listed.groups = &only;
        listed.group_count = 1;
    }

    arena memory = {.context = context, .error = error};
    crowd_solver *solver = NEW(&memory, crowd_solver);
    if (!solver)
        return NULL;
    solver->context = context;
    solver->memory = memory;
    solver->row_memory.context = context;

    solver->desc = listed;
    solver->desc.contacts |= desc->anticipation > 0;
    solver->desc.groups = NULL;
    solver->desc.map.costs = NULL;

    float_mode host_mode = float_mode_enter();
    bool ok = allocate_arrays(solver, &listed) && init_groups(solver, &listed, error);
    mote_crowd_solver_survey(solver);
    ok = ok &&
         mote_census_init(&solver->tally, &solver->press, density_limit(solver), &solver->memory);
    float_mode_leave(host_mode);
    if (!ok) {
        mote_crowd_solver_destroy(solver);
        return NULL;
    }

    solver->memory.error = NULL;
    solver->plan.congestion = desc->congestion;
    return solver;
}

bool mote_crowd_solver_grow(crowd_solver *solver, int capacity) {
    crowd_solver before = *solver;
    solver->row_memory = (arena){.context = solver->context};
    solver->desc.capacity = capacity;
    solver->arrival_count = 0;

    bool has_grown = allocate_rows(solver, capacity);
    mote_arena_release(has_grown ? &before.row_memory : &solver->row_memory);
    if (!has_grown)
        *solver = before;
    return has_grown;
}

void mote_crowd_solver_destroy(crowd_solver *solver) {
    if (!solver)
        return;

    mote_arena_release(&solver->row_memory);
    mote_arena_release(&solver->memory);
}

bool mote_crowd_solver_relocate(const crowd_solver *solver, int group, float *x, float *y) {
    const nav_grid *map = &solver->map;
    mote_vec2 point = {*x, *y};
    if (map->groups[group].free_cells == 0 || !isfinite(point.x) || !isfinite(point.y) ||
        is_free_for(map, group, point))
        return false;

    point = mote_nav_grid_nearest_free(map, group, point);
    *x = point.x;
    *y = point.y;
    return true;
}

void mote_crowd_solver_admit(crowd_solver *solver, const agent_columns *agents, int first) {
    float_mode host_mode = float_mode_enter();
    const nav_grid *map = &solver->map;
    vmap measures = vmap_of(map);

    for (int row = first; row < agents->count; row++) {
        if (!isfinite(agents->x[row]) || !isfinite(agents->y[row]))
            continue;

        int group = group_of(agents, row, map->group_count);
        solver->relocated +=
            mote_crowd_solver_relocate(solver, group, &agents->x[row], &agents->y[row]);

        vlocation spot = locate(&measures, vp_load(agents->x, agents->y, row));
        vpoint ease = clear_of_walls(spot.within, wall_words(map, group)[spot.cell],
                                     skin_of(solver, agents, row));
        agents->x[row] += ease.x * map->cell;
        agents->y[row] += ease.y * map->cell;
    }
    float_mode_leave(host_mode);
}

void mote_crowd_solver_plan(crowd_solver *solver, float seconds) {
    planner *plan = &solver->plan;
    bool congested = solver->desc.congestion > 0 || plan->congestion > 0;

    solver->now.resting_groups = 0;
    solver->tally.own_goals = 0;
    for (const target *goal = plan->targets; goal < plan->targets + plan->target_count; goal++) {
        solver->now.resting_groups |= goal->exit ? 0 : groups_of(plan, goal->group);
        solver->tally.own_goals |=
            goal->group == MOTE_ALL_GROUPS ? 0 : groups_of(plan, goal->group);
    }
    for (int i = 0; i < solver->map.group_count; i++)
        solver->calms[i] = solver->now.resting_groups >> i & 1 ? CALM_CRUSH : 0;
    solver->tally.is_taken = solver->map.group_count > 1 && solver->tally.own_goals;

    solver->since_replan += seconds;
    if (congested && solver->since_replan >= REPLAN_SECONDS && !is_planning(plan)) {
        solver->since_replan = 0;
        plan->congestion = solver->desc.congestion;
        mark_all_stale(plan);
    }
    mote_planner_work(plan, solver->started ? solver->desc.route_budget : INT64_MAX);
    solver->started = true;
}

static float typical_speed(const crowd_solver *solver) {
    float speed = solver->press.typical_speed;
    for (int i = 0; !solver->now.agents.speed && i < solver->map.group_count; i++)
        speed = MAX(speed, solver->speeds[i]);

    return MAX(speed, MIN_TYPICAL_SPEED * solver->map.cell);
}

// A footprint must cover more than one agent of a crowd, or one alone would feel its own density.
static int blurs_for(float agents_per_cell) {
    int blurs = 0;
    while (2 * MOTE_PI * footprint_variance(blurs) * agents_per_cell < FOOTPRINT &&
           blurs < MAX_BLURS)
        blurs++;
    return blurs;
}

// All follows from the stride: the fraction of a cell that an agent walks in a step.
pressure_tuning mote_crowd_solver_tune(const crowd_solver *solver) {
    const mote_crowd_desc *desc = &solver->desc;
    float seconds = solver->now.seconds;
    float speed = solver->now.speed;
    float stride = speed * seconds / desc->cell;
    float acceleration = steering_limit(desc, speed);
    float drag = steering_gain(acceleration, speed, seconds);

    pressure_tuning tuning = {.limit = density_limit(solver)};
    tuning.blurs = blurs_for(tuning.limit);
    if (desc->pedestrians)
        tuning.view_blurs =
            MAX(tuning.blurs + 1, blurs_for(VIEW_DENSITY * desc->cell * desc->cell));

    tuning.stride = MIN(stride, 0.25f);
    tuning.stiffness = MIN(STIFFNESS * drag, MAX_STIFFNESS);
    tuning.iterations = desc->iterations;

    // A few iterations lag behind the exact pressure. Drag keeps that lag from feeding waves, and
    // where there is too little of it, compliance must.
    float undamped = MAX(2 * tuning.stride - drag, 0);
    tuning.compliance = COMPLIANCE + 6 * undamped / (float)tuning.iterations;
    tuning.braking = BRAKING_DEPTH * acceleration * seconds * seconds / desc->cell;
    tuning.mean_fill_rate = desc->congestion > 0 ? MIN(seconds / CONGESTION_SECONDS, 1) : 0;
    return tuning;
}

void mote_crowd_solver_check_overfull(crowd_solver *solver, int count) {
    double area = (double)solver->map.free_cells * solver->map.cell * solver->map.cell;
    double capacity = area * solver->desc.max_density;
    if (count > capacity && !solver->overfull && !solver->is_quiet)
        mote_warn(solver->context, solver->where,
                  "the map is overfull: it has %d agents, and room for %.0f at a max_density of %g",
                  count, floor(capacity), solver->desc.max_density);

    // The margin keeps a count that hovers from warning again and again.
    solver->overfull = count > (solver->overfull ? 0.9 * capacity : capacity);
}

static void move_chunk(void *job, int chunk, int worker) {
    (void)worker;
    crowd_solver *solver = job;
    int start = chunk * CHUNK_AGENTS;
    LANES_CHOOSE(solver->context->desc.simd, mote_move_agents)
    (solver, start, MIN(start + CHUNK_AGENTS, solver->now.agents.count), &solver->reports[chunk]);
}

static void gather_reports(crowd_solver *solver, int chunks) {
    solver->arrival_count = 0;
    for (int chunk = 0; chunk < chunks; chunk++) {
        chunk_report *report = &solver->reports[chunk];
        memmove(solver->arrivals + solver->arrival_count, solver->arrivals + chunk * CHUNK_AGENTS,
                (size_t)report->arrivals * sizeof *solver->arrivals);
        solver->arrival_count += report->arrivals;
        solver->relocated += (uint64_t)report->relocated;
        *report = (chunk_report){0, 0};
    }
}

// Agents beyond their group's routes have no old ones to follow meanwhile, so theirs are finished
// at once, as in the first step.
static void plan_for_agents(crowd_solver *solver, float seconds) {
    planner *plan = &solver->plan;
    const agent_columns *agents = &solver->now.agents;
    bool is_first = !solver->started;
    bool is_pressing = mote_planner_watch(plan, agents, solver->now.clock, is_first) || is_first;
    mote_crowd_solver_plan(solver, seconds);

    while (is_pressing) {
        mote_planner_work(plan, INT64_MAX);
        mote_planner_watch(plan, agents, 0, true);
        is_pressing = is_planning(plan);
    }
}

void mote_crowd_solver_step(crowd_solver *solver, const agent_columns *agents, float seconds) {
    float_mode host_mode = float_mode_enter();
    substep_state *now = &solver->now;
    now->agents = *agents;
    mote_crowd_solver_survey(solver);
    plan_for_agents(solver, seconds);
    solver->tally.is_taken |= agents->order != NULL;

    mote_pressure_count(&solver->press, agents);
    now->speed = typical_speed(solver);

    float stride = now->speed * seconds * solver->map.per_cell;
    int substeps = substeps_for(stride);
    int chunks = DIVIDE_UP(agents->count, CHUNK_AGENTS);
    now->seconds = seconds / (float)substeps;

    for (now->substep = 0; now->substep < substeps; now->substep++) {
        now->clock++;
        if (now->substep > 0)
            mote_pressure_count(&solver->press, agents);
        mote_pressure_solve(&solver->press, mote_crowd_solver_tune(solver));

        if (agents->order)
            solver->guide(solver->owner, agents, now->seconds);
        solver->tally.epoch = now->clock / CENSUS_SUBSTEPS * 0x9e3779b9u;
        if (solver->tally.is_taken)
            mote_census_take(&solver->tally, &solver->press, agents);
        if (solver->desc.contacts || now->has_barriers)
            mote_crowd_solver_contacts(solver);
        mote_parallel_for(solver->context, chunks, move_chunk, solver);
    }
    gather_reports(solver, chunks);

    solver->walked_since_sort += stride;
    float_mode_leave(host_mode);
    mote_crowd_solver_check_overfull(solver, agents->count);
}

const int32_t *mote_crowd_solver_order(crowd_solver *solver, const agent_columns *agents) {
    bool grown = agents->count - agents->count / 4 > solver->sorted_count;
    if (agents->count < MIN_SORTED_AGENTS ||
        !(grown || solver->walked_since_sort >= RESORT_DISTANCE))
        return NULL;

    float_mode host_mode = float_mode_enter();
    mote_bins_sort(solver->context, &solver->grid, &solver->map,
                   (bin_input){agents->x, agents->y, agents->count, .side = 4 * solver->map.cell});
    float_mode_leave(host_mode);

    solver->walked_since_sort = 0;
    solver->sorted_count = agents->count;
    return solver->grid.order;
}

mote_crowd_sample mote_crowd_solver_probe(const crowd_solver *solver, mote_vec2 point, int group) {
    const nav_grid *map = &solver->map;
    mote_crowd_sample sample = {0};
    if (!is_on_map(map, point) || map->costs[cell_at(map, point)] == 0)
        return sample;

    vmap measures = vmap_of(map);
    vlocation spot = locate(&measures, (vpoint){point.x, point.y});
    const pressure *press = &solver->press;
    vfloat field[FIELD_CHANNELS];
    read_field(press->field, map->stride, (const int32_t[]){FIELD_CHANNELS * (int32_t)spot.cell},
               spot.within, field);

    sample.cost = map->costs[spot.cell];
    sample.density = read_nodes(map, press->fill, spot.cell, spot.within) * press->tuning.limit *
                     map->per_cell * map->per_cell;
    sample.pressure = brake_at(press, field[FIELD_PRESSURE]);

    bool is_routed = has_cell(map, solver->plan.extents[group].area, (int)spot.cell);
    int32_t distance = is_routed ? solver->plan.distances[group][spot.cell] : UNREACHED;
    float cells = MAX((float)distance / CELL_LENGTH - GOAL_DEPTH, 0);
    sample.distance = distance < ISLAND_DISTANCE ? cells * map->cell : INFINITY;

    uint32_t word = group_words(map, group)[spot.cell];
    vpoint heading = heading_of(word);
    if (!(word & IN_GOAL))
        sample.heading = mote_vec2_normalize((mote_vec2){heading.x, heading.y});
    return sample;
}
