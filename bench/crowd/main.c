// Races the flow recipe, the crowd solver and its distance field against their peers.
//
//     bench_crowd [recipe | solver | contacts | anticipation | field | orders | large | serial]
#include "peers.h"
#include "support/race.h"
#include "support/serial.h"

#include "mote/crowd.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define CITY_SIDE 512
#define RADIUS 0.2f

static mote_error error = {.message = "a peer did not do its work"};

static void check(bool succeeded) {
    race_require(succeeded, &error);
}

static void *allocate(int count, size_t size) {
    return memset(race_allocate(count * size), 0, count * size);
}

static float random_below(float limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return limit * (float)(state >> 41) * 0x1p-23f;
}

static mote_context *context_with(int threads) {
    mote_context_desc desc = race_context_desc(threads);
    mote_context *context = mote_context_create(&desc, &error);
    check(context);
    return context;
}

// The recipe

typedef struct recipe_run {
    recipe state;
    mote_context *context; // NULL for plain C
    int frames;
} recipe_run;

// Cells are large enough for a million agents to spread over the grid.
static recipe_run recipe_with(int count, mote_context *context, int frames) {
    enum {
        SIDE = 128,
        CELLS = SIDE * SIDE
    };
    recipe state = {{SIDE, SIDE, 20, allocate(CELLS, sizeof(float)), allocate(CELLS, sizeof(float)),
                     allocate(CELLS, sizeof(float)), allocate(CELLS, sizeof(mote_vec2))},
                    allocate(CELLS, sizeof(float)),
                    allocate(CELLS, sizeof(float)),
                    allocate(count, sizeof(float)),
                    allocate(count, sizeof(float)),
                    count};

    for (int i = 0; i < CELLS; i++) {
        int row = i / SIDE;
        mote_vec2 way =
            mote_vec2_normalize((mote_vec2){63.5f - (float)(i % SIDE), 63.5f - (float)row});
        state.base_x[i] = way.x;
        state.base_y[i] = way.y;
    }
    for (int i = 0; i < count; i++) {
        state.x[i] = random_below(SIDE * state.grid.cell);
        state.y[i] = random_below(SIDE * state.grid.cell);
    }
    return (recipe_run){state, context, frames};
}

static void release_recipe(recipe *state) {
    void *arrays[] = {state->grid.density,
                      state->grid.excess,
                      state->grid.pressure,
                      state->grid.velocity,
                      state->base_x,
                      state->base_y,
                      state->x,
                      state->y};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

static void flow_frame(mote_context *context, recipe *state) {
    const mote_flow_grid *grid = &state->grid;
    mote_flow_clear(grid);
    check(mote_flow_splat_many(context, grid, state->x, state->y, NULL, state->count, &error));
    mote_flow_excess(grid, DENSITY_LIMIT);
    mote_flow_solve(grid, 2);
    mote_flow_steer(grid, state->base_x, state->base_y, SPEED, 1);
    check(mote_flow_advance(context, grid, state->x, state->y, state->count, STEP_SECONDS, &error));
}

static void run_recipe(void *argument) {
    recipe_run *run = argument;
    for (int i = 0; i < run->frames; i++) {
        if (run->context)
            flow_frame(run->context, &run->state);
        else
            plain_recipe_frame(&run->state);
    }
}

static bool race_recipe(mote_context *one, mote_context *two) {
    recipe_run runs[] = {recipe_with(300000, NULL, 1), recipe_with(300000, one, 1),
                         recipe_with(300000, two, 1)};
    contender contenders[] = {{"plain C", run_recipe, &runs[0], 0},
                              {"mote, one thread", run_recipe, &runs[1], 0},
                              {"mote, two threads", run_recipe, &runs[2], 0}};
    race("The recipe's frame: 300,000 agents on 128 x 128", contenders, 3, 40);

    for (int i = 0; i < 3; i++)
        release_recipe(&runs[i].state);
    return race_at_least("plain C / mote on one thread",
                         contenders[0].seconds / contenders[1].seconds, 3);
}

// The solver

// Blocks of houses of random sizes, inside a wall. About a fifth is built on.
static float *build_city(void) {
    float *costs = allocate(CITY_SIDE * CITY_SIDE, sizeof *costs);
    for (int row = 1; row < CITY_SIDE - 1; row++)
        for (int column = 1; column < CITY_SIDE - 1; column++)
            costs[row * CITY_SIDE + column] = 1;

    for (int top = 4; top < CITY_SIDE; top += 32)
        for (int left = 4; left < CITY_SIDE; left += 32) {
            int bottom = top + 6 + (int)random_below(19);
            int right = left + 6 + (int)random_below(19);
            for (int row = top; row < bottom; row++)
                memset(costs + row * CITY_SIDE + left, 0, (size_t)(right - left) * sizeof *costs);
        }
    return costs;
}

static void aim(mote_crowd *crowd, float at) {
    mote_goal goal = mote_goal_defaults();
    goal.position = (mote_vec2){at, at};
    check(mote_crowd_set_goals(crowd, &goal, 1, &error));
}

typedef struct crowd_run {
    mote_crowd *crowd;
    int steps;
} crowd_run;

static void run_crowd(void *argument) {
    const crowd_run *run = argument;
    for (int i = 0; i < run->steps; i++)
        check(mote_crowd_step(run->crowd, STEP_SECONDS, &error));
}

// Fills the map's free cells evenly, and sends all to its centre.
static crowd_run crowd_with(mote_context *context, const mote_crowd_desc *desc, int steps) {
    mote_crowd *crowd = mote_crowd_create(context, desc, &error);
    check(crowd);
    float side = (float)desc->map.width * desc->cell;
    aim(crowd, side / 2);

    mote_agent_desc agent = mote_agent_defaults();
    while (mote_crowd_look(crowd)->count < desc->capacity) {
        agent.position = (mote_vec2){random_below(side), random_below(side)};
        agent.group = desc->groups ? mote_crowd_look(crowd)->count % desc->group_count : 0;
        if (mote_crowd_probe(crowd, agent.position, 0).cost > 0)
            check(mote_crowd_add(crowd, &agent, &error));
    }
    return (crowd_run){crowd, steps};
}

static mote_crowd_desc city_desc(const float *city, int count, float cell) {
    mote_crowd_desc desc = mote_crowd_defaults();
    desc.map = (mote_map){CITY_SIDE, CITY_SIDE, city};
    desc.cell = cell;
    desc.capacity = count;
    return desc;
}

// A run is long enough to include its share of the solver's reordering of agents.
static bool race_solver(mote_context *two, const float *city) {
    enum {
        COUNT = 1000000,
        STEPS = 140
    };
    mote_crowd_desc desc = city_desc(city, COUNT, 1.5f);
    crowd_run solver = crowd_with(two, &desc, STEPS);
    recipe_run plain = recipe_with(COUNT, NULL, STEPS);

    contender contenders[] = {
        {"plain C, the bare recipe on 128 x 128, one thread", run_recipe, &plain, 0},
        {"mote, the full solver on 512 x 512, two threads", run_crowd, &solver, 0}};
    race("140 steps of 1,000,000 agents", contenders, 2, 2);
    race_figure("mote, a step", 1e3 * contenders[1].seconds / STEPS, "ms");

    mote_crowd_destroy(solver.crowd);
    release_recipe(&plain.state);
    return race_at_most("mote / plain C", contenders[1].seconds / contenders[0].seconds, 0.45);
}

#ifdef HAVE_DETOUR

// DetourCrowd's neighbour grid has 16-bit indices, so it runs fewer agents at the same density.
static bool race_contacts(mote_context *one, const float *city) {
    enum {
        COUNT = 300000,
        PEER_COUNT = 10000,
        STEPS = 4
    };
    mote_crowd_desc desc = city_desc(city, COUNT, 1);
    desc.contacts = true;
    crowd_run solver = crowd_with(one, &desc, STEPS);

    float side = 83;
    static float x[PEER_COUNT], y[PEER_COUNT];
    for (int i = 0; i < PEER_COUNT; i++) {
        x[i] = random_below(side);
        y[i] = random_below(side);
    }
    detour *usual = detour_create(PEER_COUNT, x, y, side, RADIUS, 12 * RADIUS, false);
    detour *shortest = detour_create(PEER_COUNT, x, y, side, RADIUS, 2 * RADIUS, false);
    check(usual && shortest);

    contender contenders[] = {
        {"mote with contacts: 4 steps of 300,000", run_crowd, &solver, 0},
        {"DetourCrowd, a range of 12 radii: 10,000", detour_step, usual, 0},
        {"DetourCrowd, a range of 2 radii: 10,000", detour_step, shortest, 0}};
    race("Agents that keep apart, on one thread", contenders, 3, 12);
    check(detour_mean_speed(usual) > SPEED / 4);

    double ours = 1e9 * contenders[0].seconds / STEPS / COUNT;
    double theirs = 1e9 * contenders[1].seconds / PEER_COUNT;
    double their_best = 1e9 * contenders[2].seconds / PEER_COUNT;
    printf("  for each agent and step: %.1f, %.0f and %.0f ns\n", ours, theirs, their_best);
    race_figure("DetourCrowd at 2 radii / mote, for each agent", their_best / ours, "x");

    detour_destroy(usual);
    detour_destroy(shortest);
    mote_crowd_destroy(solver.crowd);
    return race_at_least("DetourCrowd at 12 radii / mote, for each agent", theirs / ours, 70);
}

// Two mingled streams cross an open square.
static bool race_anticipation(mote_context *one) {
    enum {
        COUNT = 10000,
        SIDE = 100
    };
    mote_crowd_desc desc = mote_crowd_defaults();
    desc.map = (mote_map){SIDE, SIDE, NULL};
    desc.groups = (const mote_crowd_group[]){{SPEED, RADIUS}, {SPEED, RADIUS}};
    desc.group_count = 2;
    desc.anticipation = 1;
    crowd_run solver = {mote_crowd_create(one, &desc, &error), 1};
    check(solver.crowd);

    mote_goal sides[] = {mote_goal_defaults(), mote_goal_defaults()};
    for (int i = 0; i < 2; i++) {
        sides[i].position = (mote_vec2){(float)i * SIDE, SIDE / 2.0f};
        sides[i].extent.y = SIDE;
        sides[i].group = i;
    }
    check(mote_crowd_set_goals(solver.crowd, sides, 2, &error));

    static float x[COUNT], y[COUNT];
    mote_agent_desc agent = mote_agent_defaults();
    for (int i = 0; i < COUNT; i++) {
        agent.position = (mote_vec2){x[i] = random_below(SIDE), y[i] = random_below(SIDE)};
        agent.group = i % 2;
        check(mote_crowd_add(solver.crowd, &agent, &error));
    }
    detour *peer = detour_create(COUNT, x, y, SIDE, RADIUS, 12 * RADIUS, true);
    check(peer);

    // Agents who have yet to get going are cheaper for both.
    for (int i = 0; i < 30; i++) {
        run_crowd(&solver);
        detour_step(peer);
    }

    contender contenders[] = {{"mote, which looks 2.9 m ahead", run_crowd, &solver, 0},
                              {"DetourCrowd, which looks 2.4 m ahead", detour_step, peer, 0}};
    race("A step of 10,000 agents who anticipate, on one thread", contenders, 2, 10);

    const mote_crowd_view *view = mote_crowd_look(solver.crowd);
    float speeds = 0;
    for (int i = 0; i < COUNT; i++)
        speeds += hypotf(view->vx[i], view->vy[i]);
    printf("  mean speeds: %.2f and %.2f m/s\n", speeds / COUNT, detour_mean_speed(peer));
    check(speeds / COUNT > SPEED / 4 && detour_mean_speed(peer) > SPEED / 4);

    detour_destroy(peer);
    mote_crowd_destroy(solver.crowd);
    return race_at_least("DetourCrowd / mote", contenders[1].seconds / contenders[0].seconds, 5);
}

#else

static bool race_contacts(mote_context *one, const float *city) {
    (void)one;
    (void)city;
    printf("\nAgents that keep apart: NOT RUN, as librecast-dev is not installed\n");
    return false;
}

static bool race_anticipation(mote_context *one) {
    (void)one;
    printf("\nAgents who anticipate: NOT RUN, as librecast-dev is not installed\n");
    return false;
}

#endif

// Orders

// The most that the process has held, so the two measures that use it run first.
static double peak_megabytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1.024e-3 * (double)usage.ru_maxrss;
}

static bool measure_orders(mote_context *one, const float *city) {
    enum {
        ORDERS = 200,
        SQUAD = 20
    };
    mote_crowd_desc desc = city_desc(city, ORDERS * SQUAD, 1);
    crowd_run run = {mote_crowd_create(one, &desc, &error), 1};
    check(run.crowd);
    run_crowd(&run);

    mote_order order = mote_order_defaults();
    mote_agent_desc agent = mote_agent_defaults();
    for (int i = 0; i < ORDERS; i++) {
        mote_vec2 camp = {random_below(CITY_SIDE - 8), random_below(CITY_SIDE - 8)};
        mote_agent squad[SQUAD];
        for (int k = 0; k < SQUAD; k++) {
            agent.position = (mote_vec2){camp.x + random_below(8), camp.y + random_below(8)};
            squad[k] = mote_crowd_add(run.crowd, &agent, &error);
            check(squad[k]);
        }
        order.position = (mote_vec2){random_below(CITY_SIDE), random_below(CITY_SIDE)};
        check(mote_crowd_order(run.crowd, squad, SQUAD, &order, &error));
    }

    int steps = 0;
    double start = race_clock();
    for (; mote_crowd_look(run.crowd)->planning; steps++)
        run_crowd(&run);
    double seconds = race_clock() - start;
    run.steps = 600;
    run_crowd(&run);

    race_heading("200 live orders across a city of 512 x 512, on one thread");
    race_figure("steps until all have routes", steps, "");
    race_figure("each of those steps", 1e3 * seconds / steps, "ms");
    race_figure("a snapshot", 1e-6 * (double)mote_crowd_snapshot_size(run.crowd), "MB");
    mote_crowd_destroy(run.crowd);
    race_figure("the whole process's memory", peak_megabytes(), "MB");
    return race_at_most("that memory / 100 MB", peak_megabytes() / 100, 1);
}

// A large map

// Each group chases a goal of its own, in one district. Meanwhile a squad is sent where there is no
// way, so that its search covers the map.
static bool measure_large_map(mote_context *one, const float *city) {
    enum {
        SIDE = MOTE_MAP_MAX_SIDE,
        GROUPS = 8,
        COUNT = 20000,
        DISTRICT = 256,
        STEPS = 300
    };
    float *costs = allocate(SIDE * SIDE, sizeof *costs);
    for (int i = 0; i < SIDE * SIDE; i++)
        costs[i] = city[i / SIDE % (CITY_SIDE - 32) * CITY_SIDE + i % SIDE % (CITY_SIDE - 32) +
                        16 * CITY_SIDE + 16];
    double before = peak_megabytes();

    mote_crowd_group groups[GROUPS];
    mote_goal goals[GROUPS];
    for (int i = 0; i < GROUPS; i++) {
        groups[i] = (mote_crowd_group){SPEED, RADIUS};
        goals[i] = mote_goal_defaults();
        goals[i].group = i;
        goals[i].position =
            (mote_vec2){2000 + random_below(DISTRICT), 2000 + random_below(DISTRICT)};
    }

    double start = race_clock();
    mote_crowd_desc desc = mote_crowd_defaults();
    desc.map = (mote_map){SIDE, SIDE, costs};
    desc.groups = groups;
    desc.group_count = GROUPS;
    crowd_run run = {mote_crowd_create(one, &desc, &error), 1};
    check(run.crowd);
    mote_agent_desc agent = mote_agent_defaults();
    for (int i = 0; i < COUNT; i++) {
        agent.position = (mote_vec2){2000 + random_below(DISTRICT), 2000 + random_below(DISTRICT)};
        agent.group = i % GROUPS;
        check(mote_crowd_add(run.crowd, &agent, &error));
    }
    check(mote_crowd_set_goals(run.crowd, goals, GROUPS, &error));
    run_crowd(&run);
    double first = race_clock() - start;

    start = race_clock();
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < GROUPS; i++)
            goals[i].position.x += SPEED * STEP_SECONDS;
        check(mote_crowd_set_goals(run.crowd, goals, GROUPS, &error));
        run_crowd(&run);
    }
    double each = (race_clock() - start) / STEPS;
    double megabytes = peak_megabytes() - before;

    const mote_crowd_view *view = mote_crowd_look(run.crowd);
    mote_order order = mote_order_defaults();
    order.position = (mote_vec2){10, 10};
    check(mote_crowd_set_cost(run.crowd, 100, 0, 1, SIDE, 0, &error));
    check(mote_crowd_set_goals(run.crowd, NULL, 0, &error));
    check(mote_crowd_order(run.crowd, view->agents, 20, &order, &error));
    double longest = 0;
    while (view->planning) {
        start = race_clock();
        run_crowd(&run);
        longest = fmax(longest, race_clock() - start);
    }

    race_heading(
        "20,000 agents and 8 moving goals in a district of a 4096 x 4096 city, on one thread");
    race_figure("creation and the first step", first, "s");
    race_figure("each later step", 1e3 * each, "ms");
    race_figure("the crowd's memory", megabytes, "MB");
    race_figure("the longest step while an order searches the whole map", 1e3 * longest, "ms");
    mote_crowd_destroy(run.crowd);
    free(costs);
    return race_at_most("that memory / 250 MB", megabytes / 250, 1);
}

// The serial share

// Two groups head for opposite corners.
static bool measure_serial_share(const float *city, int count, bool has_contacts,
                                 const char *what) {
    mote_context_desc options = race_context_desc(1);
    serial_use(&options);
    mote_context *context = mote_context_create(&options, &error);
    check(context);

    mote_crowd_desc desc = city_desc(city, count, has_contacts ? 1 : 1.5f);
    desc.groups = (const mote_crowd_group[]){{SPEED, RADIUS}, {SPEED, RADIUS}};
    desc.group_count = 2;
    desc.contacts = has_contacts;
    crowd_run run = crowd_with(context, &desc, 1);

    mote_goal corners[] = {mote_goal_defaults(), mote_goal_defaults()};
    for (int i = 0; i < 2; i++) {
        float at = desc.cell * (float)(i ? 2 : CITY_SIDE - 2);
        corners[i].position = (mote_vec2){at, at};
        corners[i].group = i;
    }
    check(mote_crowd_set_goals(run.crowd, corners, 2, &error));
    run_crowd(&run);

    bool met = race_serial_share(what, run_crowd, &run, has_contacts ? 90 : 140);
    mote_crowd_destroy(run.crowd);
    mote_context_destroy(context);
    return met;
}

// The distance field

static void run_marcher(void *state) {
    fast_march(state, CITY_SIDE / 2 * (CITY_SIDE + 1));
}

static void run_planner(void *crowd) {
    static bool moved;
    moved = !moved;
    aim(crowd, CITY_SIDE / 2.0f + (moved ? 0.6f : 0.5f));
    mote_crowd_plan(crowd);
}

static bool race_field(mote_context *one, const float *city) {
    enum {
        CELLS = CITY_SIDE * CITY_SIDE
    };
    marcher peer = {CITY_SIDE,
                    city,
                    allocate(CELLS, sizeof(float)),
                    allocate(CELLS, sizeof(int)),
                    allocate(CELLS, sizeof(int)),
                    0};
    mote_crowd_desc desc = city_desc(city, 0, 1);
    mote_crowd *crowd = crowd_with(one, &desc, 0).crowd;

    contender contenders[] = {{"fast marching with a binary heap", run_marcher, &peer, 0},
                              {"mote, with the headings too", run_planner, crowd, 0}};
    race("A distance field on 512 x 512, on one thread", contenders, 2, 15);

    // Both must have solved the same problem.
    float ours = mote_crowd_probe(crowd, (mote_vec2){1.5f, 1.5f}, 0).distance;
    check(fabsf(ours / peer.distances[CITY_SIDE + 1] - 1) < 0.05f);

    mote_crowd_destroy(crowd);
    free(peer.distances);
    free(peer.heap);
    free(peer.places);
    return race_at_least("fast marching / mote", contenders[0].seconds / contenders[1].seconds,
                         1.5);
}

int main(int argc, char **argv) {
    const char *only = argc > 1 ? argv[1] : NULL;
    mote_context *one = context_with(1);
    mote_context *two = context_with(2);
    float *city = build_city();

    bool met = true;
    if (!only || strcmp(only, "orders") == 0)
        met &= measure_orders(one, city);
    if (!only || strcmp(only, "large") == 0)
        met &= measure_large_map(one, city);
    if (!only || strcmp(only, "recipe") == 0)
        met &= race_recipe(one, two);
    if (!only || strcmp(only, "solver") == 0)
        met &= race_solver(two, city);
    if (!only || strcmp(only, "contacts") == 0)
        met &= race_contacts(one, city);
    if (!only || strcmp(only, "anticipation") == 0)
        met &= race_anticipation(one);
    if (!only || strcmp(only, "field") == 0)
        met &= race_field(one, city);
    if (!only || strcmp(only, "serial") == 0) {
        race_heading("The serial share of a crowd's step, on 16 cores");
        met &= measure_serial_share(city, 1000000, false, "1,000,000 agents in two groups");
        met &= measure_serial_share(city, 300000, true, "300,000 with contacts");
    }

    free(city);
    mote_context_destroy(one);
    mote_context_destroy(two);
    return met ? 0 : 1;
}
