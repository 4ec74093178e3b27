// Runs the crowd solver over a system's columns.
#include "solvers/crowd/operator/operator.h"

#include "solvers/crowd/serialize.h"

static const solver_binding bindings[] = {
    BIND(crowd_state, speed, SOLVER_PER_POINT),    BIND(crowd_state, max_density, SOLVER_VALUE),
    BIND(crowd_state, acceleration, SOLVER_VALUE), BIND(crowd_state, congestion, SOLVER_VALUE),
    BIND(crowd_state, P, SOLVER_WRITES),           BIND(crowd_state, vel, SOLVER_WRITES),
    BIND(crowd_state, leaving, SOLVER_RESULT),     {0}};

static void *column_or_null(const solver_points *points, int column) {
    return column == NO_COLUMN ? NULL : points->columns[column];
}

static agent_columns agents_of(const crowd_state *self, const solver_points *points) {
    return (agent_columns){.count = points->count,
                           .x = points->columns[COLUMN_P],
                           .y = points->columns[COLUMN_P + 1],
                           .vx = points->columns[COLUMN_VEL],
                           .vy = points->columns[COLUMN_VEL + 1],
                           .arrived = points->columns[self->arrived_column],
                           .mass = column_or_null(points, self->mass_column),
                           .group = column_or_null(points, self->group_column)};
}

static float word_at(const crowd_state *self, int index) {
    return *(const float *)self->words[index];
}

// Later patches lie over earlier ones, so every patch after one that changed is applied again.
static void apply_patch(crowd_state *self, const crowd_setup *setup, int index, float cost,
                        bool *changed) {
    *changed |= cost != self->patch_costs[index];
    self->patch_costs[index] = cost;
    if (*changed)
        mote_nav_grid_set_cost(&self->crowd->map, setup->patches.items[index], cost);
}

static void update_patches(crowd_state *self, const crowd_setup *setup) {
    bool changed = false;
    for (int i = 0; i < setup->patches.count; i++) {
        float word = word_at(self, i);
        apply_patch(self, setup, i, word >= 1 ? MIN(word, MOTE_MAP_MAX_COST) : 0, &changed);
    }
    if (changed)
        mark_all_stale(&self->crowd->plan);
}

static mote_goal goal_now(const crowd_state *self, const crowd_setup *setup, int index) {
    int first = setup->patches.count + GOAL_WORDS * index;
    mote_goal goal = setup->goals.items[index];
    goal.position = (mote_vec2){word_at(self, first + GOAL_X), word_at(self, first + GOAL_Y)};
    goal.radius = mote_clamp(word_at(self, first + GOAL_RADIUS), 0, 1e9f);
    return goal;
}

// A run cannot fail, so a goal that leaves the map is clamped to its edge.
static void update_goals(crowd_state *self, const solver_call *call) {
    const crowd_setup *setup = call->setup;
    const nav_grid *map = &self->crowd->map;

    for (int i = 0; i < setup->goals.count; i++) {
        mote_goal goal = goal_now(self, setup, i);
        mote_error fault;
        if (!self->warned_of_goal && !call->is_quiet &&
            !mote_goal_check(&goal, &setup->desc, &fault)) {
            mote_warn(call->context, call->where, "%s; it is held at the edge", fault.message);
            self->warned_of_goal = true;
        }

        goal.position.x = mote_clamp(goal.position.x, 0, (float)map->width * map->cell);
        goal.position.y = mote_clamp(goal.position.y, 0, (float)map->height * map->cell);
        mote_planner_set_goal(&self->crowd->plan, i, &goal);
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
    mote_crowd_desc *desc = &self->crowd->desc;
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
    self->crowd = mote_crowd_solver_create(call->context, &desc, error);
    if (!self->crowd)
        return false;

    self->crowd->is_quiet = call->is_quiet;
    self->crowd->where = call->where;
    mote_planner_set_goal_count(&self->crowd->plan, setup->goals.count);
    update(self, call);
    mote_planner_work(&self->crowd->plan, INT64_MAX);
    return true;
}

static bool create(void *state, const solver_call *call, arena *memory) {
    crowd_state *self = state;
    const crowd_setup *setup = call->setup;
    const particle_system *system = call->own.system;
    self->group_column = setup->desc.group_count > 1 ? find_column(system, "group") : NO_COLUMN;
    self->scale_column = setup->has_sizes ? find_column(system, "pscale") : NO_COLUMN;
    self->arrived_column = find_column(system, "arrived");
    self->mass_column = find_column(system, "mass");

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
    return mote_crowd_solver_grow(((crowd_state *)state)->crowd, call->own.capacity);
}

static void destroy(void *state) {
    mote_crowd_solver_destroy(((crowd_state *)state)->crowd);
}

void mote_update_crowd(crowd_state *self, const solver_call *call) {
    evaluate(self, call, call->own.count);
    update(self, call);
}

void mote_warn_of_group(crowd_state *self, const solver_call *call, int group) {
    if (!self->warned_of_group && !call->is_quiet)
        mote_warn(call->context, call->where,
                  "an agent's group is %d, which the crowd does not have; it counts as %d", group,
                  group < 0 ? 0 : self->crowd->map.group_count - 1);
    self->warned_of_group = true;
}

static void apply_groups(crowd_state *self, const solver_call *call, const agent_columns *agents) {
    const crowd_setup *setup = call->setup;
    for (int row = 0; row < agents->count; row++) {
        int group = group_of(agents, row, setup->desc.group_count);
        if (setup->own_speeds >> group & 1)
            self->speed[row] = setup->desc.groups[group].speed;

        if (agents->group && group != agents->group[row])
            mote_warn_of_group(self, call, agents->group[row]);
    }
}

static void run(void *state, const solver_call *call) {
    crowd_state *self = state;
    const crowd_setup *setup = call->setup;
    crowd_solver *crowd = self->crowd;
    mote_update_crowd(self, call);

    agent_columns agents = agents_of(self, &call->own);
    agents.speed = self->speed;
    if (agents.group || setup->own_speeds)
        apply_groups(self, call, &agents);
    mote_crowd_solver_step(crowd, &agents, call->dt);
    *call->relocated = crowd->relocated;

    memset(self->leaving, 0, (size_t)agents.count * sizeof *self->leaving);
    for (int i = 0; i < crowd->arrival_count; i++)
        self->leaving[crowd->arrivals[i]] = has_left(crowd, agents.arrived[crowd->arrivals[i]]);
}

static bool allows(const void *state, const solver_points *points, int row) {
    const crowd_state *self = state;
    const nav_grid *map = &self->crowd->map;
    agent_columns agents = agents_of(self, points);
    return is_free_for(map, group_of(&agents, row, map->group_count),
                       (mote_vec2){agents.x[row], agents.y[row]});
}

static void admit(void *state, const solver_call *call) {
    crowd_state *self = state;
    crowd_solver *crowd = self->crowd;
    agent_columns agents = agents_of(self, &call->own);
    mote_crowd_solver_admit(crowd, &agents, call->first);
    *call->relocated = crowd->relocated;

    float *scale = column_or_null(&call->own, self->scale_column);
    for (int row = call->first; scale && row < agents.count; row++)
        scale[row] *=
            crowd->radii[group_of(&agents, row, crowd->map.group_count)] / crowd->radii[0];
}

static const int32_t *order(void *state, const solver_points *points) {
    crowd_state *self = state;
    agent_columns agents = agents_of(self, points);
    return mote_crowd_solver_order(self->crowd, &agents);
}

static void serialize(serializer *stream, void *state, const solver_call *call) {
    crowd_state *self = state;
    const crowd_setup *setup = call->setup;
    mote_serialize_match(stream, (uint32_t)setup->patches.count, "the number of patches");

    bool changed = false;
    for (int i = 0; i < setup->patches.count; i++) {
        uint32_t bits = bits_of_float(self->patch_costs[i]);
        float cost = float_of_bits(mote_serialize_word(stream, &bits));
        mote_serialize_require(stream, is_cost(cost), "a patch's cost");
        if (serializer_restores(stream))
            apply_patch(self, setup, i, cost, &changed);
    }
    mote_serialize_crowd(stream, self->crowd, setup->goals.count);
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
                                     .serialize = serialize};
