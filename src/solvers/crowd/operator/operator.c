// Runs a crowd over a system's columns, with the terrain and the goals that its scene gives it.
#include "solvers/crowd/operator/operator.h"

#include "base/threads/parallel.h"

static const solver_binding bindings[] = {
    BIND(crowd_state, speed, SOLVER_PER_POINT),    BIND(crowd_state, max_density, SOLVER_VALUE),
    BIND(crowd_state, acceleration, SOLVER_VALUE), BIND(crowd_state, congestion, SOLVER_VALUE),
    BIND(crowd_state, P, SOLVER_WRITES),           BIND(crowd_state, vel, SOLVER_WRITES),
    BIND(crowd_state, leaving, SOLVER_RESULT),     {0}};

static float program_word(const crowd_state *self, int index) {
    return *(const float *)self->words[index];
}

void mote_apply_patch(crowd_state *self, const crowd_setup *setup, int index, float cost,
                      bool *changed) {
    *changed |= cost != self->patch_costs[index];
    self->patch_costs[index] = cost;
    if (*changed)
        mote_nav_grid_set_cost(&self->crowd->solver->map, setup->patches.items[index], cost);
}

static void update_patches(crowd_state *self, const crowd_setup *setup) {
    bool changed = false;
    for (int i = 0; i < setup->patches.count; i++) {
        float word = program_word(self, i);
        mote_apply_patch(self, setup, i, word >= 1 ? MIN(word, MOTE_MAP_MAX_COST) : 0, &changed);
    }
    if (changed)
        mote_crowd_outdate_routes(self->crowd);
}

static mote_goal goal_now(const crowd_state *self, const crowd_setup *setup, int index) {
    int first = setup->patches.count + GOAL_WORDS * index;
    mote_goal goal = setup->goals.items[index];
    goal.position =
        (mote_vec2){program_word(self, first + GOAL_X), program_word(self, first + GOAL_Y)};
    goal.radius = mote_clamp(program_word(self, first + GOAL_RADIUS), 0, 1e9f);
    return goal;
}

// A run cannot fail, so a goal that leaves the map is clamped to its edge.
static void update_goals(crowd_state *self, const solver_call *call) {
    const crowd_setup *setup = call->setup;
    const nav_grid *map = &self->crowd->solver->map;

    for (int i = 0; i < setup->goals.count && !self->crowd->has_goals; i++) {
        mote_goal goal = goal_now(self, setup, i);
        mote_error fault;
        if (!self->warned_of_goal && !call->is_quiet &&
            !mote_goal_check(&goal, &setup->desc, &fault)) {
            mote_warn(call->context, call->where, "%s; it is held at the edge", fault.message);
            self->warned_of_goal = true;
        }

        goal.position.x = mote_clamp(goal.position.x, 0, (float)map->width * map->cell);
        goal.position.y = mote_clamp(goal.position.y, 0, (float)map->height * map->cell);
        mote_planner_set_goal(&self->crowd->solver->plan, i, &goal);
    }
}

static void evaluate(crowd_state *self, const solver_call *call, int count) {
    const crowd_setup *setup = call->setup;
    if (!setup->program)
        return;

    vm_job job = {.program = setup->program->bytecode,
                  .inputs = call->inputs,
                  .tables = call->tables,
                  .sources = self->words,
                  .targets = self->words,
                  .count = count,
                  .end = 1};
    mote_vm_run(call->context, &job);
}

static void update(crowd_state *self, const solver_call *call) {
    mote_crowd_desc *desc = &self->crowd->solver->desc;
    desc->max_density = MAX(self->max_density, MIN_AGENTS_PER_CELL / (desc->cell * desc->cell));
    desc->acceleration = self->acceleration;
    desc->congestion = self->congestion;

    update_patches(self, call->setup);
    update_goals(self, call);
}

static bool make_words(crowd_state *self, const crowd_setup *setup, arena *memory) {
    int count = setup->patches.count + GOAL_WORDS * setup->goals.count;
    float *rows = NEW_ARRAY(memory, float, (size_t)count *VM_GROUP);
    self->words = NEW_ARRAY(memory, void *, count);
    self->patch_costs = NEW_ARRAY(memory, float, setup->patches.count);
    if (!rows || !self->words || !self->patch_costs)
        return false;

    for (int i = 0; i < count; i++)
        self->words[i] = rows + i * VM_GROUP;
    for (int i = 0; i < setup->patches.count; i++)
        self->patch_costs[i] = NAN;
    return true;
}

static void lend_columns(crowd_state *self, const solver_call *call) {
    static const char *const names[LENT_COLUMNS] = {
        "P.x",  "P.y",   "vel.x", "vel.y",          "arrived",
        "mass", "group", "team",  KNOCKBACK_COLUMN, "agent_radius"};

    const particle_system *system = call->own.system;
    const crowd_setup *setup = call->setup;
    int *lent = self->lent;
    for (int i = 0; i < LENT_COLUMNS; i++)
        lent[i] = find_state_column(system, names[i]);
    if (setup->desc.group_count == 1)
        lent[COLUMN_GROUP] = NO_COLUMN;
    if (lent[COLUMN_TEAM] != NO_COLUMN &&
        system->info.column_types[lent[COLUMN_TEAM]] == SCALAR_FLOAT)
        lent[COLUMN_TEAM] = NO_COLUMN;
    self->scale_column = setup->has_sizes ? find_column(system, "pscale") : NO_COLUMN;

    mote_crowd *crowd = self->crowd;
    crowd->sim = call->sim;
    crowd->system = call->state;
    for (int i = 0; i < LENT_COLUMNS; i++)
        crowd->borrowed |= (uint64_t)(lent[i] != NO_COLUMN) << i;
    crowd->varied = crowd->borrowed;
}

static bool start(crowd_state *self, const solver_call *call, mote_error *error) {
    const crowd_setup *setup = call->setup;
    int first_agents = 0;
    for (int i = 0; i < call->own.system->emitters.count; i++)
        first_agents += call->own.system->emitters.items[i].count;

    evaluate(self, call, first_agents);
    for (int i = 0; i < setup->goals.count; i++) {
        mote_goal goal = goal_now(self, setup, i);
        if (!mote_goal_check(&goal, &setup->desc, error))
            return false;
    }

    mote_crowd_desc desc = setup->desc;
    desc.capacity = call->own.capacity;
    self->crowd = mote_crowd_new(call->context, &desc, error);
    if (!self->crowd)
        return false;

    self->crowd->solver->is_quiet = call->is_quiet;
    self->crowd->solver->where = call->where;
    mote_planner_set_goal_count(&self->crowd->solver->plan, setup->goals.count);
    update(self, call);
    mote_planner_work(&self->crowd->solver->plan, INT64_MAX);

    // The radii that the solver reads are a column of the crowd's own.
    lend_columns(self, call);
    return self->lent[COLUMN_OWN_RADIUS] == NO_COLUMN ||
           mote_crowd_open_for_system(self->crowd, error);
}

static bool create(void *state, const solver_call *call, arena *memory) {
    crowd_state *self = state;
    const crowd_setup *setup = call->setup;
    mote_error fault;
    if (!make_words(self, setup, memory))
        return false;
    if (start(self, call, &fault))
        return true;

    mote_report(memory->error, fault.status == MOTE_ERROR_MEMORY ? fault.status : MOTE_ERROR_INPUT,
                call->where, "%s", fault.message);
    return false;
}

static bool grow(void *state, const solver_call *call) {
    return mote_crowd_grow(((crowd_state *)state)->crowd, call->own.capacity);
}

static void destroy(void *state) {
    mote_crowd_release(((crowd_state *)state)->crowd);
}

void mote_update_crowd(crowd_state *self, const solver_call *call) {
    evaluate(self, call, call->own.count);
    update(self, call);
}

void mote_warn_of_group(crowd_state *self, const solver_call *call, int group) {
    if (!self->warned_of_group && !call->is_quiet)
        mote_warn(call->context, call->where,
                  "an agent's group is %d, which the crowd does not have; it counts as %d", group,
                  group < 0 ? 0 : self->crowd->solver->map.group_count - 1);
    self->warned_of_group = true;
}

typedef struct agent_job {
    const crowd_state *self;
    const crowd_setup *setup;
    const agent_columns *agents;
    atomic_bool has_strays; // some agent's group does not exist
} agent_job;

// An agent's own speed overrides its group's, which overrides the scene's.
static void prepare_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    agent_job *job = argument;
    const crowd_setup *setup = job->setup;
    const agent_columns *agents = job->agents;
    const mote_crowd *crowd = job->self->crowd;
    float *speed = job->self->speed;
    int start = chunk * CHUNK_AGENTS;
    int end = MIN(start + CHUNK_AGENTS, agents->count);

    bool has_strays = false;
    for (int row = start; (agents->group || setup->own_speeds) && row < end; row++) {
        int group = group_of(agents, row, setup->desc.group_count);
        if (setup->own_speeds >> group & 1)
            speed[row] = setup->desc.groups[group].speed;
        has_strays |= agents->group && group != agents->group[row];
    }
    if (has_strays)
        atomic_store(&job->has_strays, true);

    for (int row = start; is_varied(crowd, COLUMN_OWN_SPEED) && row < end; row++)
        if (*float_at(crowd, COLUMN_OWN_SPEED, row) >= 0)
            speed[row] = *float_at(crowd, COLUMN_OWN_SPEED, row);
    memset(job->self->leaving + start, 0, (size_t)(end - start) * sizeof(float));
}

static void prepare_agents(crowd_state *self, const solver_call *call,
                           const agent_columns *agents) {
    agent_job job = {self, call->setup, agents, false};
    mote_parallel_for(call->context, DIVIDE_UP(agents->count, CHUNK_AGENTS), prepare_chunk, &job);

    for (int row = 0; job.has_strays && !self->warned_of_group && row < agents->count; row++)
        if (group_at(self->crowd, row) != agents->group[row])
            mote_warn_of_group(self, call, agents->group[row]);
}

static void follow(void *state) {
    crowd_state *self = state;
    mote_crowd *crowd = self->crowd;
    mote_crowd_follow(crowd, self->is_restored || self->row_moves != crowd->system->row_moves);
    if (self->is_restored && crowd->handles)
        mote_crowd_resolve(crowd, 0, crowd->view.count);
    if (self->advances != crowd->system->advances)
        crowd->view.arrival_count = 0;

    self->row_moves = crowd->system->row_moves;
    self->advances = crowd->system->advances;
    self->is_restored = false;
}

// The operator's kill() is compiled only for a scene with an exit, but the host may have set one.
static void take_exits(crowd_state *self, const agent_columns *agents) {
    const crowd_solver *solver = self->crowd->solver;
    for (int i = 0; i < solver->arrival_count; i++) {
        int row = solver->arrivals[i];
        if (has_left(solver, agents->arrived[row]))
            mote_kill_row(self->crowd->system, row);
    }
}

static void run(void *state, const solver_call *call) {
    crowd_state *self = state;
    mote_crowd *crowd = self->crowd;
    mote_update_crowd(self, call);
    follow(self);
    mote_crowd_refresh_radii(crowd);

    agent_columns agents = mote_crowd_columns(crowd);
    agents.speed = self->speed;
    prepare_agents(self, call, &agents);
    mote_crowd_move(crowd, &agents, call->dt);
    *call->relocated = crowd->solver->relocated;
    take_exits(self, &agents);
}

static bool allows(const void *state, const solver_points *points, int row) {
    const crowd_state *self = state;
    const nav_grid *map = &self->crowd->solver->map;
    int column = self->lent[COLUMN_GROUP];
    agent_columns agents = {.x = points->columns[COLUMN_P],
                            .y = points->columns[COLUMN_P + 1],
                            .group = column == NO_COLUMN ? NULL : points->columns[column]};
    return is_free_for(map, group_of(&agents, row, map->group_count),
                       (mote_vec2){agents.x[row], agents.y[row]});
}

static void admit(void *state, const solver_call *call) {
    crowd_state *self = state;
    crowd_solver *solver = self->crowd->solver;
    follow(self);
    agent_columns agents = mote_crowd_columns(self->crowd);
    mote_crowd_solver_admit(solver, &agents, call->first);
    *call->relocated = solver->relocated;

    float *scale = self->scale_column == NO_COLUMN ? NULL : call->own.columns[self->scale_column];
    for (int row = call->first; scale && row < agents.count; row++)
        scale[row] *= radius_of(solver, &agents, row) / solver->radii[0];
}

static const int32_t *order(void *state, const solver_points *points) {
    (void)points;
    follow(state);
    return mote_crowd_sort(((crowd_state *)state)->crowd);
}

static const char *const *int_attributes(const node *parameters) {
    static const char *const plain[] = {"arrived", NULL};
    static const char *const grouped[] = {"arrived", "group", NULL};
    return mote_node_get(parameters, "groups") ? grouped : plain;
}

static bool has_exit(const void *pointer) {
    const crowd_setup *setup = pointer;
    for (int i = 0; i < setup->goals.count; i++)
        if (setup->goals.items[i].exit)
            return true;
    return false;
}

static const solver_mover mover = {
    .int_attributes = int_attributes, .may_kill = has_exit, .drawing_keys = "overlays"};

const solver_kind mote_crowd_kind = {.name = "crowd",
                                     .state_size = sizeof(crowd_state),
                                     .bindings = bindings,
                                     .mover = &mover,
                                     .prepare = mote_prepare_crowd,
                                     .archive_setup = mote_archive_crowd,
                                     .setup_fields = mote_crowd_fields,
                                     .create = create,
                                     .destroy = destroy,
                                     .grow = grow,
                                     .run = run,
                                     .allows = allows,
                                     .admit = admit,
                                     .order = order,
                                     .follow = follow,
                                     .inherit = mote_inherit_crowd,
                                     .serialize = mote_serialize_crowd_state};
