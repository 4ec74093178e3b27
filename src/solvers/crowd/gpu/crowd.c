// A crowd on the device: its splat, pressure, contacts and move. The CPU's solver stays beside it,
// with no agents, to keep the map and plan the routes, which are uploaded when they change.
#include "solvers/crowd/gpu/crowd.h"
#include "backend/gpu/scan.h"
#include "backend/gpu/solver.h"
#include "solvers/crowd/operator/operator.h"

#define NOW(self, field) ((self)->in.now + (uint32_t)offsetof(crowd_progress, field) / 4)

typedef enum crowd_kernel {
    ADMIT,
    SPLAT,
    TUNE,
    MERGE,
    BLUR,
    MAKE_SOURCE,
    RELAX,
    MAKE_FIELD,
    MOVE,
    CENSUS,
    BOUND, // and all after it are for contacts
    LAY_OUT,
    KEY,
    GATHER,
    FIND_STARTS,
    SEPARATE,
    KERNEL_COUNT
} crowd_kernel;

static const gpu_variant kernels[KERNEL_COUNT] = {
    {"crowd_admit.comp", "ADMIT"},
    {"crowd_count.comp", "SPLAT"},
    {"crowd_count.comp", "TUNE"},
    {"crowd_pressure.comp", "MERGE"},
    {"crowd_pressure.comp", "BLUR"},
    {"crowd_pressure.comp", "MAKE_SOURCE"},
    {"crowd_pressure.comp", "RELAX"},
    {"crowd_pressure.comp", "MAKE_FIELD"},
    {"crowd_move.comp", "MOVE"},
    {"crowd_census.comp", "CENSUS"},
    {"crowd_contacts.comp", "BOUND"},
    {"crowd_contacts.comp", "LAY_OUT"},
    {"crowd_contacts.comp", "KEY"},
    {"crowd_contacts.comp", "GATHER"},
    {"crowd_contacts.comp", "FIND_STARTS"},
    {"crowd_contacts.comp", "SEPARATE"},
};

typedef struct gpu_crowd {
    // The uniforms of crowd.glsl, in the same order.
    struct {
        gpu_array rows, P[3], vel[3];
        gpu_array speed, leaving, arrived, masses, groups, scales, knockbacks;

        int width, height, stride, origin, grid_size, group_count;
        float cell_size, per_cell;
        gpu_array words, east_links, south_links, per_links, per_area, targets, group_table,
            distances;

        gpu_array splats, fill, last_fill, mean_fill, source, values, spare, view, field, from, to;
        gpu_array census;
        uint32_t own_goals;
        int census_shift, census_columns;
        gpu_array keys, sorted_keys, order, starts, discs, places, contact_pushes;

        gpu_array now, relocated, cut_short;
        uint32_t resting_groups;
        float anticipation, contact_scale, usual_radius;
        int substep, max_substeps, iterations, margin, view_blurs;
        float dt, acceleration, max_density, congestion, limit, view_variance, bin_side;
    } in;

    gpu_program *programs[KERNEL_COUNT];
    gpu_sort sort;
    uint32_t stale_distances; // a bit for each group; they are uploaded only while they are read
    pressure_tuning tuning;   // only the fields that do not depend on the speed are valid

    gpu_sample *mean_fill; // for congestion
} gpu_crowd;

static const gpu_binding bindings[] = {GPU_BIND(gpu_crowd, in, P),
                                       GPU_BIND(gpu_crowd, in, vel),
                                       GPU_BIND(gpu_crowd, in, speed),
                                       GPU_BIND(gpu_crowd, in, leaving),
                                       {0}};

static crowd_solver *host_solver(const gpu_solver_call *call) {
    return ((crowd_state *)call->host_state)->crowd->solver;
}

static gpu_array column_of(const gpu_solver_call *call, int column) {
    return column == NO_COLUMN ? GPU_NO_ARRAY : call->own.columns[column];
}

static void add_map(gpu_crowd *self, const gpu_solver_call *call, const nav_grid *map) {
    gpu_heap *heap = call->heap;
    size_t size = (size_t)map->size;
    self->in.width = map->width;
    self->in.height = map->height;
    self->in.stride = map->stride;
    self->in.origin = cell_index(map, 0, 0);
    self->in.grid_size = map->size;
    self->in.group_count = map->group_count;
    self->in.cell_size = map->cell;
    self->in.per_cell = map->per_cell;

    gpu_array *grids[] = {&self->in.east_links, &self->in.south_links, &self->in.per_links,
                          &self->in.per_area,   &self->in.fill,        &self->in.last_fill,
                          &self->in.mean_fill,  &self->in.source,      &self->in.values,
                          &self->in.spare,      &self->in.view};
    for (int i = 0; i < COUNT_OF(grids); i++)
        *grids[i] = mote_gpu_kept_array(call->device, size);
    self->in.splats = mote_gpu_atomic_array(heap, size, NULL);
    self->in.field = mote_gpu_kept_array(call->device, FIELD_CHANNELS * size);
    self->in.words = mote_gpu_kept_array(call->device, map->group_count * size);
    self->in.distances = mote_gpu_array(heap, map->group_count * size, NULL);
    self->stale_distances = UINT32_MAX;
    self->in.targets = mote_gpu_kept_array(call->device, MOTE_CROWD_MAX_GOALS * TARGET_FLOATS);
    self->in.group_table =
        mote_gpu_kept_array(call->device, map->group_count * sizeof(group_params) / 4);
}

static void add_contacts(gpu_crowd *self, gpu_heap *heap, int capacity) {
    int bits = 1;
    while (max_bins(capacity) > 1 << bits)
        bits++;

    self->sort = mote_gpu_make_sort(heap, (size_t)capacity, bits);
    self->in.keys = self->sort.keys;
    self->in.sorted_keys = self->sort.sorted_keys;
    self->in.order = self->sort.order;
    self->in.starts = mote_gpu_array(heap, (size_t)max_bins(capacity) + 1, NULL);
    self->in.discs = mote_gpu_array(heap, DISC_WORDS * (size_t)capacity, NULL);
    self->in.places = mote_gpu_array(heap, (size_t)capacity, NULL);
    self->in.contact_pushes = mote_gpu_array(heap, 2 * (size_t)capacity, NULL);
}

static bool create(void *state, const gpu_solver_call *call) {
    gpu_crowd *self = state;
    const crowd_state *host = call->host_state;
    crowd_solver *crowd = host->crowd->solver;
    gpu_heap *heap = call->heap;

    if (host->lent[COLUMN_OWN_RADIUS] != NO_COLUMN)
        return FAIL_AT(heap->memory->error, call->solver->where,
                       "on a GPU, agents take their radius from their group; remove "
                       "`agent_radius`, or run this scene on the CPU");

    self->in.arrived = column_of(call, host->lent[COLUMN_ARRIVED]);
    self->in.knockbacks = column_of(call, host->lent[COLUMN_KNOCKBACK]);
    self->in.masses = column_of(call, host->lent[COLUMN_MASS]);
    self->in.groups = column_of(call, host->lent[COLUMN_GROUP]);
    self->in.scales = column_of(call, host->scale_column);
    self->in.now = mote_gpu_atomic_array(heap, sizeof(crowd_progress) / 4, NULL);
    mote_gpu_keep(call->device, self->in.now, sizeof(crowd_progress) / 4);
    self->in.relocated = call->own.relocated;
    self->in.cut_short = call->cut_short;
    self->in.contact_pushes = GPU_NO_ARRAY;
    add_map(self, call, &crowd->map);
    if (crowd->desc.contacts)
        add_contacts(self, heap, call->own.capacity);
    if (crowd->map.group_count > 1)
        self->in.census = mote_gpu_atomic_array(heap, (size_t)crowd->tally.size, NULL);

    const char *definitions = mote_gpu_crowd_definitions(heap->memory);
    for (int i = 0; i < (crowd->desc.contacts ? KERNEL_COUNT : BOUND); i++)
        self->programs[i] = mote_gpu_variant(heap, kernels[i], definitions, sizeof self->in);

    if (call->earlier_state)
        self->tuning = ((const gpu_crowd *)call->earlier_state)->tuning;
    self->mean_fill =
        mote_gpu_add_sample(call->device, self->in.mean_fill, crowd->map.size, MAX_PRESSURE);
    return self->mean_fill != NULL;
}

static void upload_terrain(const gpu_crowd *self, const gpu_solver_call *call) {
    const crowd_setup *setup = call->solver->setup;
    const nav_grid *map = &host_solver(call)->map;
    mote_gpu_upload(call->heap, self->in.east_links, map->east_links, map->size);
    mote_gpu_upload(call->heap, self->in.south_links, map->south_links, map->size);
    mote_gpu_upload(call->heap, self->in.per_links, map->per_links, map->size);
    mote_gpu_upload(call->heap, self->in.per_area, map->per_area, map->size);

    group_params group_table[MOTE_CROWD_MAX_GROUPS];
    for (int i = 0; i < map->group_count; i++) {
        mote_crowd_group group = setup->desc.groups[i];
        group_table[i] = (group_params){setup->own_speeds >> i & 1 ? group.speed : -1, group.radius,
                                        map->groups[i].skin, (float)map->groups[i].free_cells};
    }
    mote_gpu_upload(call->heap, self->in.group_table, group_table,
                    map->group_count * sizeof *group_table / 4);
}

static void upload_changes(gpu_crowd *self, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    nav_grid *map = &crowd->map;
    mote_nav_grid_complete(map);
    if (map->changed_costs)
        upload_terrain(self, call);
    for (int i = 0; i < map->group_count; i++)
        if (map->changed_words >> i & 1)
            mote_gpu_upload(call->heap, self->in.words + i * map->size, group_words(map, i),
                            map->size);

    self->stale_distances |= map->changed_words;
    if (crowd->desc.contacts || crowd->desc.acceleration > 0) {
        for (int i = 0; i < map->group_count; i++)
            if (self->stale_distances >> i & 1)
                mote_gpu_upload(call->heap, self->in.distances + i * map->size,
                                crowd->plan.distances[i], map->size);
        self->stale_distances = 0;
    }

    map->changed_costs = false;
    map->changed_words = 0;
    mote_gpu_upload(call->heap, self->in.targets, crowd->plan.targets,
                    (size_t)crowd->plan.target_count * TARGET_FLOATS);
}

// A sample is requested as often as routes may be rebuilt, and just early enough for that.
static bool is_time_to_sample(const crowd_solver *crowd, float dt) {
    double arrival = crowd->since_replan + GPU_SAMPLE_DELAY + 1.5 * dt;
    return floor((arrival + dt) / REPLAN_SECONDS) > floor(arrival / REPLAN_SECONDS);
}

// The planner sees only samples of the density, so that routes do not depend on when the host reads
// the sim back. A rebuild may still be using congestion that has since been turned off.
static void plan_routes(const gpu_crowd *self, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    if (crowd->desc.congestion > 0 || crowd->plan.congestion > 0)
        crowd->plan.mean_fill = mote_gpu_follow_sample(call->device, self->mean_fill,
                                                       is_time_to_sample(crowd, call->dt));

    // The CPU does not know where the agents are.
    if (mote_planner_cover_map(&crowd->plan))
        mote_planner_work(&crowd->plan, INT64_MAX);
    mote_crowd_solver_plan(crowd, call->dt);
    crowd->plan.mean_fill = crowd->press.mean_fill;
}

// The device finds how many substeps the typical agent needs. The CPU dispatches enough for the
// fastest agent.
static int max_substeps(const gpu_solver_call *call) {
    const crowd_setup *setup = call->solver->setup;
    const nav_grid *map = &host_solver(call)->map;
    float fastest = MIN_TYPICAL_SPEED * MAX(map->cell, 1);
    for (int i = 0; i < map->group_count; i++) {
        bool has_own = setup->own_speeds >> i & 1;
        if (!has_own && setup->speed_inputs.count == 0)
            return MAX_CROWD_SUBSTEPS;
        fastest = MAX(fastest, setup->desc.groups[i].speed);
    }

    for (int i = 0; i < setup->speed_inputs.count; i++)
        fastest = MAX(fastest, float_of_bits(call->host.inputs[setup->speed_inputs.items[i]]));
    return substeps_for(fastest * call->dt * map->per_cell);
}

static void set_uniforms(gpu_crowd *self, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    crowd->now.seconds = call->dt;
    crowd->now.speed = MIN_TYPICAL_SPEED;
    self->tuning = mote_crowd_solver_tune(crowd);

    self->in.max_substeps = max_substeps(call);
    self->in.iterations = self->tuning.iterations;
    self->in.margin = window_margin(&self->tuning);
    self->in.view_blurs = self->tuning.view_blurs;
    self->in.dt = call->dt;
    self->in.acceleration = crowd->desc.acceleration;
    self->in.max_density = crowd->desc.max_density;
    self->in.congestion = crowd->desc.congestion;
    self->in.limit = self->tuning.limit;
    self->in.view_variance = footprint_variance(self->tuning.view_blurs);
    self->in.bin_side = bin_side(crowd);

    self->in.own_goals = crowd->tally.is_taken ? crowd->tally.own_goals : 0;
    self->in.census_shift = crowd->tally.shift;
    self->in.census_columns = crowd->tally.columns;
    self->in.resting_groups = crowd->now.resting_groups;
    self->in.anticipation = crowd->desc.anticipation;
    self->in.contact_scale = contact_scale(crowd);
    self->in.usual_radius = crowd->usual_radius;
}

static void run_over(const gpu_crowd *self, crowd_kernel which, gpu_array extent) {
    mote_gpu_dispatch_over(self->programs[which], &self->in, extent);
}

// Sweeps ping-pong between a grid and the spare, and must end in the grid, as the CPU cannot know
// which substeps ran. Returns the target of a sweep that has `left` more sweeps after it.
static gpu_array sweep_target(const gpu_crowd *self, gpu_array grid, int left) {
    return left % 2 ? self->in.spare : grid;
}

// The first pass reads what the last dispatch wrote.
static void sweep_into(gpu_crowd *self, crowd_kernel which, gpu_array grid, int passes) {
    while (passes-- > 0) {
        self->in.from = self->in.to;
        self->in.to = sweep_target(self, grid, passes);
        run_over(self, which, NOW(self, nodes));
    }
}

static void solve_pressure(gpu_crowd *self) {
    const pressure_tuning *tuning = &self->tuning;
    self->in.to = sweep_target(self, self->in.fill, tuning->blurs);
    run_over(self, MERGE, NOW(self, both_nodes));
    sweep_into(self, BLUR, self->in.fill, tuning->blurs);
    sweep_into(self, BLUR, self->in.view, tuning->view_blurs - tuning->blurs);

    self->in.to = sweep_target(self, self->in.values, tuning->iterations);
    run_over(self, MAKE_SOURCE, NOW(self, nodes));
    sweep_into(self, RELAX, self->in.values, tuning->iterations);
    run_over(self, MAKE_FIELD, NOW(self, nodes));
}

static void solve_contacts(const gpu_crowd *self) {
    gpu_array agents = NOW(self, agents);
    run_over(self, BOUND, agents);
    mote_gpu_dispatch(self->programs[LAY_OUT], &self->in, 1);
    run_over(self, KEY, agents);
    mote_gpu_sort(&self->sort, agents + GPU_EXTENT_COUNT);
    run_over(self, GATHER, agents);
    run_over(self, FIND_STARTS, NOW(self, bins));
    run_over(self, SEPARATE, agents);
}

static void run(void *state, const gpu_solver_call *call) {
    gpu_crowd *self = state;
    mote_update_crowd(call->host_state, &call->host);
    plan_routes(self, call);
    upload_changes(self, call);
    set_uniforms(self, call);

    self->in.rows = call->own.rows;
    for (self->in.substep = 0; self->in.substep < self->in.max_substeps; self->in.substep++) {
        run_over(self, SPLAT, self->in.substep == 0 ? call->own.rows : NOW(self, next_agents));
        mote_gpu_dispatch(self->programs[TUNE], &self->in, 1);
        solve_pressure(self);
        if (self->in.own_goals) {
            mote_gpu_fill(call->heap, self->in.census, 0, (size_t)host_solver(call)->tally.size);
            run_over(self, CENSUS, NOW(self, agents));
        }
        if (self->in.contact_pushes != GPU_NO_ARRAY)
            solve_contacts(self);
        run_over(self, MOVE, NOW(self, agents));
    }
}

static const char *allows(void *state, const gpu_solver_call *call) {
    const gpu_crowd *self = state;
    return mote_gpu_crowd_allows(call->heap->memory, &host_solver(call)->map, self->in.words,
                                 self->in.P, self->in.groups);
}

static void admit(void *state, const gpu_solver_call *call) {
    gpu_crowd *self = state;
    self->in.rows = call->wanted;
    run_over(self, ADMIT, call->wanted);
}

static void report(void *state, const gpu_solver_call *call) {
    const gpu_crowd *self = state;
    crowd_solver *crowd = host_solver(call);
    crowd->relocated = *call->host.relocated;
    if (crowd->started)
        mote_crowd_solver_check_overfull(crowd, call->host.own.count);

    int invalid = 0;
    if (self->in.groups != GPU_NO_ARRAY)
        mote_gpu_download(call->heap, &invalid, NOW(self, invalid_group), 1);
    if (invalid != 0)
        mote_warn_of_group(call->host_state, &call->host, invalid);
}

static void download_progress(const gpu_crowd *self, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    crowd_progress now;
    mote_gpu_download(call->heap, &now, self->in.now, sizeof now / 4);
    crowd->now.clock = now.clock;
    crowd->press.window = now.window;
    crowd->press.tuning = now.tuning;
    crowd->press.tuning.limit = self->tuning.limit;
}

// The host may have restored the whole crowd to another time.
static void upload_progress(gpu_crowd *self, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    nav_grid *map = &crowd->map;
    crowd_progress now = {
        .window = crowd->press.window, .clock = crowd->now.clock, .tuning = crowd->press.tuning};
    mote_gpu_upload(call->heap, self->in.now, &now, sizeof now / 4);
    mote_gpu_fill(call->heap, self->in.spare, 0, map->size);
    mote_gpu_fill(call->heap, self->in.view, 0, map->size);

    self->tuning = crowd->press.tuning;
    mote_gpu_seed_sample(self->mean_fill, crowd->press.mean_fill);
    map->changed_costs = true;
    map->changed_words = UINT32_MAX;
    upload_changes(self, call);
}

// The field is derived data, but is copied too because the overlays are drawn from it.
static void transfer(void *state, const gpu_solver_call *call, bool to_host) {
    gpu_crowd *self = state;
    const pressure *press = &host_solver(call)->press;
    size_t size = (size_t)press->map->size;
    const struct {
        float *host;
        gpu_array device;
        size_t words;
    } grids[] = {{press->fill, self->in.fill, size},
                 {press->mean_fill, self->in.mean_fill, size},
                 {press->values, self->in.values, size},
                 {press->field, self->in.field, FIELD_CHANNELS * size}};

    for (int i = 0; i < COUNT_OF(grids); i++)
        if (to_host)
            mote_gpu_download(call->heap, grids[i].host, grids[i].device, grids[i].words);
        else
            mote_gpu_upload(call->heap, grids[i].device, grids[i].host, grids[i].words);

    if (to_host)
        download_progress(self, call);
    else
        upload_progress(self, call);
}

static const char *cpu_part(const solver_instance *instance) {
    return ((const crowd_setup *)instance->setup)->starts_congested ? "congestion" : NULL;
}

const gpu_solver_kind mote_gpu_crowd_kind = {.name = "crowd",
                                             .state_size = sizeof(gpu_crowd),
                                             .bindings = bindings,
                                             .cpu_part = cpu_part,
                                             .create = create,
                                             .run = run,
                                             .allows = allows,
                                             .admit = admit,
                                             .report = report,
                                             .transfer = transfer};
