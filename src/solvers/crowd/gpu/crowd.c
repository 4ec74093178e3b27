// A crowd on the device: its splat, pressure, contacts and move. The CPU's solver stays beside it,
// with no agents, to keep the map and plan the routes, which are uploaded when they change.
#include "solvers/crowd/gpu/crowd.h"
#include "backend/gpu/scan.h"
#include "backend/gpu/solver.h"
#include "solvers/crowd/operator/operator.h"

#define NOW(own, field) ((own)->in.now + (uint32_t)offsetof(crowd_progress, field) / 4)

typedef enum part {
    ADMIT,
    SPLAT,
    TUNE,
    MERGE,
    BLUR,
    POSE,
    RELAX,
    SHAPE,
    MOVE,
    BOUND, // and all after it are for contacts
    LAY_OUT,
    KEY,
    GATHER,
    FIND_STARTS,
    SHOVE,
    PART_COUNT
} part;

static const gpu_variant parts[PART_COUNT] = {
    {"crowd_admit.comp", "ADMIT"},      {"crowd_count.comp", "SPLAT"},
    {"crowd_count.comp", "TUNE"},       {"crowd_pressure.comp", "MERGE"},
    {"crowd_pressure.comp", "BLUR"},    {"crowd_pressure.comp", "POSE"},
    {"crowd_pressure.comp", "RELAX"},   {"crowd_pressure.comp", "SHAPE"},
    {"crowd_move.comp", "MOVE"},        {"crowd_contacts.comp", "BOUND"},
    {"crowd_contacts.comp", "LAY_OUT"}, {"crowd_contacts.comp", "KEY"},
    {"crowd_contacts.comp", "GATHER"},  {"crowd_contacts.comp", "FIND_STARTS"},
    {"crowd_contacts.comp", "SHOVE"},
};

typedef struct horde {
    // As in crowd.glsl.
    struct {
        gpu_array rows, P[3], vel[3];
        gpu_array speed, leaving, arrived, masses, groups, scales;

        int width, height, stride, origin, grid_size, group_count;
        float cell_size, per_cell;
        gpu_array words, east_links, south_links, per_links, per_area, targets, builds;

        gpu_array parts, fill, last_fill, crowding, source, values, spare, view, field, from, to;
        gpu_array keys, sorted_keys, order, starts, discs, shoves;

        gpu_array now, relocated, cut_short;
        int substep, most_substeps, iterations, margin, view_blurs;
        float dt, acceleration, max_density, congestion, limit, view_variance, bin_side;
    } in;

    gpu_program *programs[PART_COUNT];
    gpu_sort sort;
    pressure_tuning tuning; // of which only the fields that do not depend on the speed count

    // The planner's own copy, so that routes do not depend on when a host looks at the sim.
    float *seen_crowding;
    float since_seen; // seconds
} horde;

static const gpu_binding bindings[] = {GPU_BIND(horde, in, P),
                                       GPU_BIND(horde, in, vel),
                                       GPU_BIND(horde, in, speed),
                                       GPU_BIND(horde, in, leaving),
                                       {0}};

static crowd_solver *host_solver(const gpu_solver_call *call) {
    return ((crowd_state *)call->host_state)->crowd;
}

static gpu_array column_of(const gpu_solver_call *call, int column) {
    return column == NO_COLUMN ? GPU_NO_ARRAY : call->own.columns[column];
}

static void add_map(horde *own, gpu_heap *heap, const ground *map) {
    size_t size = (size_t)map->size;
    own->in.width = map->width;
    own->in.height = map->height;
    own->in.stride = map->stride;
    own->in.origin = cell_index(map, 0, 0);
    own->in.grid_size = map->size;
    own->in.group_count = map->group_count;
    own->in.cell_size = map->cell;
    own->in.per_cell = map->per_cell;

    gpu_array *grids[] = {&own->in.east_links, &own->in.south_links, &own->in.per_links,
                          &own->in.per_area,   &own->in.parts,       &own->in.fill,
                          &own->in.last_fill,  &own->in.crowding,    &own->in.source,
                          &own->in.values,     &own->in.spare,       &own->in.view};
    for (int i = 0; i < COUNT_OF(grids); i++)
        *grids[i] = mote_gpu_array(heap, size, NULL);
    own->in.field = mote_gpu_array(heap, FIELD_PARTS * size, NULL);
    own->in.words = mote_gpu_array(heap, map->group_count * size, NULL);
    own->in.targets = mote_gpu_array(heap, MOTE_CROWD_MAX_GOALS * TARGET_FLOATS, NULL);
    own->in.builds = mote_gpu_array(heap, map->group_count * sizeof(crowd_build) / 4, NULL);
}

static void add_contacts(horde *own, gpu_heap *heap, int capacity) {
    int bits = 1;
    while (most_bins(capacity) > 1 << bits)
        bits++;

    own->sort = mote_gpu_make_sort(heap, (size_t)capacity, bits);
    own->in.keys = own->sort.keys;
    own->in.sorted_keys = own->sort.sorted_keys;
    own->in.order = own->sort.order;
    own->in.starts = mote_gpu_array(heap, (size_t)most_bins(capacity) + 1, NULL);
    own->in.discs = mote_gpu_array(heap, 4 * (size_t)capacity, NULL);
    own->in.shoves = mote_gpu_array(heap, 2 * (size_t)capacity, NULL);
}

static bool create(void *state, const gpu_solver_call *call) {
    horde *own = state;
    const crowd_state *host = call->host_state;
    crowd_solver *crowd = host->crowd;
    gpu_heap *heap = call->heap;

    own->in.arrived = column_of(call, host->arrived_column);
    own->in.masses = column_of(call, host->mass_column);
    own->in.groups = column_of(call, host->group_column);
    own->in.scales = column_of(call, host->scale_column);
    own->in.now = mote_gpu_array(heap, sizeof(crowd_progress) / 4, NULL);
    own->in.relocated = call->own.relocated;
    own->in.cut_short = call->cut_short;
    own->in.shoves = GPU_NO_ARRAY;
    add_map(own, heap, &crowd->map);
    if (crowd->desc.contacts)
        add_contacts(own, heap, call->own.capacity);

    const char *definitions = mote_gpu_crowd_definitions(heap->memory);
    for (int i = 0; i < (crowd->desc.contacts ? PART_COUNT : BOUND); i++)
        own->programs[i] = mote_gpu_variant(heap, parts[i], definitions, sizeof own->in);

    own->seen_crowding = NEW_ARRAY(heap->memory, float, crowd->map.size);
    crowd->plan.crowding = own->seen_crowding;
    return own->seen_crowding != NULL;
}

static void send_terrain(const horde *own, const gpu_solver_call *call) {
    const crowd_setup *setup = call->of->setup;
    const ground *map = &host_solver(call)->map;
    mote_gpu_upload(call->heap, own->in.east_links, map->east_links, map->size);
    mote_gpu_upload(call->heap, own->in.south_links, map->south_links, map->size);
    mote_gpu_upload(call->heap, own->in.per_links, map->per_links, map->size);
    mote_gpu_upload(call->heap, own->in.per_area, map->per_area, map->size);

    crowd_build builds[MOTE_CROWD_MAX_GROUPS];
    for (int i = 0; i < map->group_count; i++) {
        mote_crowd_group group = setup->desc.groups[i];
        builds[i] = (crowd_build){setup->own_speeds >> i & 1 ? group.speed : -1, group.radius,
                                  map->groups[i].skin, (float)map->groups[i].free_cells};
    }
    mote_gpu_upload(call->heap, own->in.builds, builds, map->group_count * sizeof *builds / 4);
}

static void send_changes(const horde *own, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    ground *map = &crowd->map;
    if (map->changed_costs)
        send_terrain(own, call);
    for (int i = 0; i < map->group_count; i++)
        if (map->changed_words >> i & 1)
            mote_gpu_upload(call->heap, own->in.words + i * map->size, group_words(map, i),
                            map->size);

    map->changed_costs = false;
    map->changed_words = 0;
    mote_gpu_upload(call->heap, own->in.targets, crowd->plan.targets,
                    (size_t)crowd->plan.target_count * TARGET_FLOATS);
}

// Congestion needs the one read-back that a crowd makes. It waits for a rebuild that can use it.
static void plan_routes(horde *own, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    bool may_begin = crowd->plan.stale || crowd->plan.phase == ROUTE_IDLE;
    own->since_seen += call->dt;
    if (crowd->desc.congestion > 0 && own->since_seen >= REPLAN_SECONDS && may_begin) {
        mote_gpu_download(call->heap, own->seen_crowding, own->in.crowding, crowd->map.size);
        own->since_seen = 0;
    }
    mote_crowd_solver_plan(crowd, call->dt);
}

// The device finds how many substeps the typical agent needs. The host gives it enough for the
// fastest.
static int most_substeps(const gpu_solver_call *call) {
    const crowd_setup *setup = call->of->setup;
    const ground *map = &host_solver(call)->map;
    float fastest = LEAST_SPEED * MAX(map->cell, 1);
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

static void set_numbers(horde *own, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    crowd->now = (motion){.seconds = call->dt, .speed = LEAST_SPEED, .clock = crowd->now.clock};
    own->tuning = mote_crowd_solver_tune(crowd);

    own->in.most_substeps = most_substeps(call);
    own->in.iterations = own->tuning.iterations;
    own->in.margin = window_margin(&own->tuning);
    own->in.view_blurs = own->tuning.view_blurs;
    own->in.dt = call->dt;
    own->in.acceleration = crowd->desc.acceleration;
    own->in.max_density = crowd->desc.max_density;
    own->in.congestion = crowd->desc.congestion;
    own->in.limit = own->tuning.limit;
    own->in.view_variance = footprint_variance(own->tuning.view_blurs);
    own->in.bin_side = bin_side(crowd);
}

static void run_over(const horde *own, part which, gpu_array extent) {
    mote_gpu_dispatch_over(own->programs[which], &own->in, extent);
}

// Sweeps go to and fro between a grid and the spare, and must end in the grid, as the host cannot
// know which substeps ran. This is where one writes that has `left` more after it.
static gpu_array landing(const horde *own, gpu_array grid, int left) {
    return left % 2 ? own->in.spare : grid;
}

// The first reads what the last dispatch wrote.
static void sweep_into(horde *own, part which, gpu_array grid, int passes) {
    while (passes-- > 0) {
        own->in.from = own->in.to;
        own->in.to = landing(own, grid, passes);
        run_over(own, which, NOW(own, nodes));
    }
}

static void solve_pressure(horde *own) {
    const pressure_tuning *tuning = &own->tuning;
    own->in.to = landing(own, own->in.fill, tuning->blurs);
    run_over(own, MERGE, NOW(own, both_nodes));
    sweep_into(own, BLUR, own->in.fill, tuning->blurs);
    sweep_into(own, BLUR, own->in.view, tuning->view_blurs - tuning->blurs);

    own->in.to = landing(own, own->in.values, tuning->iterations);
    run_over(own, POSE, NOW(own, nodes));
    sweep_into(own, RELAX, own->in.values, tuning->iterations);
    run_over(own, SHAPE, NOW(own, nodes));
}

static void find_shoves(const horde *own) {
    gpu_array agents = NOW(own, agents);
    run_over(own, BOUND, agents);
    mote_gpu_dispatch(own->programs[LAY_OUT], &own->in, 1);
    run_over(own, KEY, agents);
    mote_gpu_sort(&own->sort, agents + GPU_EXTENT_COUNT);
    run_over(own, GATHER, agents);
    run_over(own, FIND_STARTS, NOW(own, bins));
    run_over(own, SHOVE, agents);
}

static void run(void *state, const gpu_solver_call *call) {
    horde *own = state;
    mote_update_crowd(call->host_state, &call->host);
    plan_routes(own, call);
    send_changes(own, call);
    set_numbers(own, call);

    own->in.rows = call->own.rows;
    for (own->in.substep = 0; own->in.substep < own->in.most_substeps; own->in.substep++) {
        run_over(own, SPLAT, own->in.substep == 0 ? call->own.rows : NOW(own, next_agents));
        mote_gpu_dispatch(own->programs[TUNE], &own->in, 1);
        solve_pressure(own);
        if (own->in.shoves != GPU_NO_ARRAY)
            find_shoves(own);
        run_over(own, MOVE, NOW(own, agents));
    }
}

static const char *allows(void *state, const gpu_solver_call *call) {
    const horde *own = state;
    return mote_gpu_crowd_allows(call->heap->memory, &host_solver(call)->map, own->in.words,
                                 own->in.P, own->in.groups);
}

static void admit(void *state, const gpu_solver_call *call) {
    horde *own = state;
    own->in.rows = call->wanted;
    run_over(own, ADMIT, call->wanted);
}

static void report(void *state, const gpu_solver_call *call) {
    const horde *own = state;
    crowd_solver *crowd = host_solver(call);
    crowd->relocated = *call->host.relocated;
    if (crowd->started)
        mote_crowd_solver_check_room(crowd, call->host.own.count);

    int stray = 0;
    if (own->in.groups != GPU_NO_ARRAY)
        mote_gpu_download(call->heap, &stray, NOW(own, stray_group), 1);
    if (stray != 0)
        mote_warn_of_group(call->host_state, &call->host, stray);
}

static void fetch_progress(const horde *own, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    crowd_progress now;
    mote_gpu_download(call->heap, &now, own->in.now, sizeof now / 4);
    crowd->now.clock = now.clock;
    crowd->press.window = now.window;
    crowd->press.tuning = now.tuning;
    crowd->press.tuning.limit = own->tuning.limit;
}

// The host may have put the whole crowd back to another time.
static void send_progress(horde *own, const gpu_solver_call *call) {
    crowd_solver *crowd = host_solver(call);
    ground *map = &crowd->map;
    crowd_progress now = {
        .window = crowd->press.window, .clock = crowd->now.clock, .tuning = crowd->press.tuning};
    mote_gpu_upload(call->heap, own->in.now, &now, sizeof now / 4);
    mote_gpu_fill(call->heap, own->in.spare, 0, map->size);
    mote_gpu_fill(call->heap, own->in.view, 0, map->size);

    own->tuning = crowd->press.tuning;
    own->since_seen = crowd->since_replan;
    memcpy(own->seen_crowding, crowd->press.crowding, map->size * sizeof *own->seen_crowding);
    map->changed_costs = true;
    map->changed_words = UINT32_MAX;
    send_changes(own, call);
}

// The field is no state, but the overlays are drawn from it.
static void transfer(void *state, const gpu_solver_call *call, bool to_host) {
    horde *own = state;
    const pressure *press = &host_solver(call)->press;
    size_t size = (size_t)press->map->size;
    const struct {
        float *host;
        gpu_array device;
        size_t words;
    } grids[] = {{press->fill, own->in.fill, size},
                 {press->crowding, own->in.crowding, size},
                 {press->values, own->in.values, size},
                 {press->field, own->in.field, FIELD_PARTS * size}};

    for (int i = 0; i < COUNT_OF(grids); i++)
        if (to_host)
            mote_gpu_download(call->heap, grids[i].host, grids[i].device, grids[i].words);
        else
            mote_gpu_upload(call->heap, grids[i].device, grids[i].host, grids[i].words);

    if (to_host)
        fetch_progress(own, call);
    else
        send_progress(own, call);
}

static const effect_program *host_program(const solver_instance *of) {
    return ((const crowd_setup *)of->setup)->program;
}

static const char *cpu_part(const solver_instance *of) {
    return ((const crowd_setup *)of->setup)->starts_congested ? "congestion" : NULL;
}

const gpu_solver_kind mote_gpu_crowd_kind = {.name = "crowd",
                                             .state_size = sizeof(horde),
                                             .bindings = bindings,
                                             .host_program = host_program,
                                             .cpu_part = cpu_part,
                                             .create = create,
                                             .run = run,
                                             .allows = allows,
                                             .admit = admit,
                                             .report = report,
                                             .transfer = transfer};
