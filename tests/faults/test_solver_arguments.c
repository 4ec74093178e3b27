// Null, stale and non-finite arguments to what stands alone: crowds, solvers, noise and maths.
#include "misuse.h"

#include "mote/constraints.h"
#include "mote/crowd.h"
#include "mote/flow.h"
#include "mote/math.h"
#include "mote/nbody.h"
#include "mote/neighbours.h"
#include "mote/noise.h"

#include <limits.h>

static host recorder;
static mote_context *context;

// Two points, and room for what the solvers make of them.
static float x[2] = {0, 1}, y[2], z[2], out[3][2];
static float *const results[3] = {out[0], out[1], out[2]};

static const mote_vec2 middle = {2, 2}, nan_position = {2, NAN}, infinite_position = {INFINITY, 2};

static int set_up(void **state) {
    (void)state;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    context = recorder.context;
    return 0;
}

static mote_crowd *crowd;
static mote_agent agent;

static mote_crowd_desc small_crowd(void) {
    mote_crowd_desc desc = mote_crowd_defaults();
    desc.map = (mote_map){4, 4, NULL};
    desc.capacity = 8;
    return desc;
}

static bool make_crowd(const void *desc) {
    mote_crowd *made = mote_crowd_create(context, desc, error);
    bool ok = made != NULL;
    mote_crowd_destroy(made);
    return ok;
}

static bool set_goal(const void *goal) {
    return mote_crowd_set_goals(crowd, goal, 1, error);
}

static bool add_agent(const void *desc) {
    return (agent = mote_crowd_add(crowd, desc, error));
}

static bool set_agent(const void *desc) {
    return mote_crowd_set(crowd, agent, desc, error);
}

TEST(crowds_that_are_null) {
    mote_agent_desc desc = mote_agent_defaults();
    mote_agent first = (mote_agent)1 << 32;
    REFUSED(mote_crowd_create(NULL, NULL, error), "NULL");
    REFUSED(mote_crowd_step(NULL, 0.1f, error), "NULL");
    REFUSED(mote_crowd_set_goals(NULL, NULL, 0, error), "NULL");
    REFUSED(mote_crowd_set_cost(NULL, 0, 0, 1, 1, 1, error), "NULL");
    REFUSED(mote_crowd_add(NULL, &desc, error), "NULL");
    REFUSED(mote_crowd_set(NULL, first, &desc, error), "NULL");
    REFUSED(mote_crowd_push(NULL, first, middle, error), "NULL");

    require(!mote_crowd_remove(NULL, first) && !mote_crowd_get(NULL, first, &desc));
    require(!mote_crowd_look(NULL) && mote_crowd_probe(NULL, middle, 0).cost == 0);
    require(!mote_crowd_within(NULL, middle, 1, NULL, 0) &&
            !mote_crowd_nearest(NULL, middle, 1, 0));
    require(!mote_crowd_raycast(NULL, middle, middle, 0, NULL));
    mote_crowd_plan(NULL);
    mote_crowd_destroy(NULL);
}

TEST(crowds_and_their_goals) {
    mote_crowd_desc desc = small_crowd();
    check_desc(make_crowd, &desc,
               (const number_field[]){FIELD(mote_crowd_desc, cell),
                                      FIELD(mote_crowd_desc, speed),
                                      FIELD(mote_crowd_desc, radius),
                                      FIELD(mote_crowd_desc, max_density),
                                      FIELD(mote_crowd_desc, acceleration),
                                      FIELD(mote_crowd_desc, congestion),
                                      {0}});
    crowd = mote_crowd_create(context, &desc, NULL);

    desc.group_count = 1;
    REFUSED(make_crowd(&desc), "NULL");
    desc.groups = &(mote_crowd_group){NAN, 0.2f};
    REFUSED(make_crowd(&desc), "speed");
    desc.map = (mote_map){1, 1, &(float){NAN}};
    REFUSED(make_crowd(&desc), "cost");
    desc.map = (mote_map){1, MOTE_MAP_MAX_SIDE + 1, NULL};
    REFUSED(make_crowd(&desc), "4096");

    mote_goal goal = mote_goal_defaults();
    check_desc(set_goal, &goal,
               (const number_field[]){FIELD(mote_goal, position.x),
                                      FIELD(mote_goal, extent.y),
                                      FIELD(mote_goal, radius),
                                      {0}});
    REFUSED(set_goal(NULL), "NULL");
    REFUSED(set_goal(&(mote_goal){sizeof goal, .group = 1}), "group");
    REFUSED(mote_crowd_set_goals(crowd, &goal, -1, error), "goals");
    REFUSED(mote_crowd_set_cost(crowd, 3, 0, 2, 1, 1, error), "map");
    REFUSED(mote_crowd_set_cost(crowd, INT_MAX, 0, INT_MAX, 1, 1, error), "map");
    REFUSED(mote_crowd_set_cost(crowd, 0, 0, 1, 1, NAN, error), "cost");
    REFUSED(mote_crowd_step(crowd, NAN, error), "step");
    REFUSED(mote_crowd_step(crowd, INFINITY, error), "step");
    REFUSED(mote_crowd_step(crowd, 0, error), "step");
    mote_crowd_destroy(crowd);
}

TEST(agents_and_queries) {
    static const number_field fields[] = {FIELD(mote_agent_desc, position.x),
                                          FIELD(mote_agent_desc, velocity.y),
                                          FIELD(mote_agent_desc, speed),
                                          FIELD(mote_agent_desc, mass),
                                          {0}};
    mote_crowd_desc people = small_crowd();
    mote_agent_desc desc = mote_agent_defaults();
    desc.position = middle;
    crowd = mote_crowd_create(context, &people, NULL);
    check_desc(add_agent, &desc, fields);
    require(mote_crowd_remove(crowd, mote_crowd_look(crowd)->agents[1])); // two were added

    // The one that lives takes the slot of the one that died.
    mote_agent dead = mote_crowd_look(crowd)->agents[0];
    require(mote_crowd_remove(crowd, dead) && add_agent(&desc));
    check_desc(set_agent, &desc, fields);

    const mote_agent stale[] = {dead, 0, agent + 1, agent + ((mote_agent)2 << 32), UINT64_MAX};
    for (int i = 0; i < COUNT_OF(stale); i++) {
        REFUSED(mote_crowd_set(crowd, stale[i], &desc, error), "not in the crowd");
        REFUSED(mote_crowd_push(crowd, stale[i], middle, error), "not in the crowd");
        require(!mote_crowd_get(crowd, stale[i], &desc) && !mote_crowd_remove(crowd, stale[i]));
    }

    REFUSED(set_agent(NULL), "NULL");
    REFUSED(set_agent(&(mote_agent_desc){sizeof desc, .mass = 1, .group = 1}), "group");
    REFUSED(mote_crowd_push(crowd, agent, nan_position, error), "finite");
    REFUSED(mote_crowd_push(crowd, agent, infinite_position, error), "finite");
    require(!mote_crowd_get(crowd, agent, NULL) &&
            !mote_crowd_get(crowd, agent, &(mote_agent_desc){0}));

    mote_agent found = 0;
    require(mote_crowd_within(crowd, middle, INFINITY, NULL, 5) == 1);
    require(mote_crowd_within(crowd, middle, 1, &found, -1) == 1 && found == 0);
    require(!mote_crowd_within(crowd, nan_position, 1, &found, 1) &&
            !mote_crowd_within(crowd, middle, NAN, &found, 1));
    require(!mote_crowd_nearest(crowd, infinite_position, INFINITY, 0) &&
            !mote_crowd_nearest(crowd, middle, NAN, 0));
    require(!mote_crowd_raycast(crowd, nan_position, middle, 0, NULL) &&
            !mote_crowd_raycast(crowd, middle, infinite_position, 0, NULL));
    require(mote_crowd_probe(crowd, nan_position, 0).cost == 0 &&
            mote_crowd_probe(crowd, middle, 1).cost == 0);
    mote_crowd_destroy(crowd);
}

TEST(flow_grids) {
    float density[4] = {0}, excess[4] = {0}, pressure[4] = {0}, base[4] = {0};
    mote_vec2 velocity[4] = {{1, 1}, {1, 1}, {1, 1}, {1, 1}};
    const mote_flow_grid good = {2, 2, 1, density, excess, pressure, velocity};
    const mote_flow_grid *const bad[] = {
        NULL, &(mote_flow_grid){1, 2, 1, density, excess, pressure, velocity},
        &(mote_flow_grid){2, 2, NAN, density, excess, pressure, velocity},
        &(mote_flow_grid){2, 2, 1, density, excess, NULL, velocity}};

    for (int i = 0; i < COUNT_OF(bad); i++) {
        REFUSED(mote_flow_check(bad[i], error), "");
        REFUSED(mote_flow_splat_many(context, bad[i], x, y, NULL, 2, error), "");
        REFUSED(mote_flow_sample_many(context, bad[i], 0, x, y, 2, out[0], out[1], error), "");
        REFUSED(mote_flow_advance(context, bad[i], x, y, 2, 1, error), "");
        require(!mote_flow_clear(bad[i]) && !mote_flow_splat(bad[i], middle, 1));
        require(!mote_flow_excess(bad[i], 1) && !mote_flow_solve(bad[i], 1));
        require(!mote_flow_steer(bad[i], base, base, 1, 1) &&
                mote_flow_sample(bad[i], 0, middle).x == 0);
    }

    REFUSED(mote_flow_splat_many(NULL, &good, x, y, NULL, 2, error), "NULL");
    REFUSED(mote_flow_splat_many(context, &good, x, NULL, NULL, 2, error), "NULL");
    REFUSED(mote_flow_splat_many(context, &good, x, y, NULL, -1, error), "count");
    REFUSED(mote_flow_sample_many(context, &good, 0, x, y, 2, out[0], NULL, error), "NULL");
    REFUSED(mote_flow_sample_many(context, &good, 3, x, y, 2, out[0], out[1], error), "reading");
    REFUSED(mote_flow_advance(context, &good, x, y, 2, NAN, error), "step");
    require(!mote_flow_splat(&good, middle, NAN) && !mote_flow_excess(&good, NAN));
    require(!mote_flow_solve(&good, -1) && mote_flow_sample(&good, 3, middle).x == 0);
    require(!mote_flow_steer(&good, base, NULL, 1, 1) &&
            !mote_flow_steer(&good, base, base, INFINITY, 1) &&
            !mote_flow_steer(&good, base, base, 1, NAN));
    require(density[3] == 0 && mote_flow_sample(&good, 0, middle).x == 1);
}

static mote_grid *grid;
static const mote_cloud cloud = {2, {x, y, z}, {z, z, z}};
static mote_grain_memory memories[2];

static bool steer(const void *desc) {
    return mote_steer_boids(grid, desc, &cloud, NULL, results, error);
}

static bool push_fluid(const void *desc) {
    return (mote_fluid_max_step(desc, error) > 0) +
           mote_push_fluid(grid, desc, &cloud, 0.001f, results, NULL, error);
}

static bool push_grains(const void *desc) {
    return (mote_grains_max_step(desc, error) > 0) +
           mote_push_grains(grid, desc, &cloud, NULL, memories, 0.001f, results, error);
}

TEST(neighbours_flocks_fluids_and_grains) {
    REFUSED(mote_grid_create(NULL, 2, 2, error), "context");
    REFUSED(mote_grid_create(context, -1, 2, error), "capacities");
    REFUSED(mote_grid_create(context, 2, INT_MAX, error), "capacities");
    grid = mote_grid_create(context, 2, 2, NULL);

    mote_boids_desc boids = mote_boids_defaults();
    mote_fluid_desc fluid = mote_fluid_defaults();
    mote_grains_desc grains = mote_grains_defaults();
    check_desc(steer, &boids,
               (const number_field[]){FIELD(mote_boids_desc, radius),
                                      FIELD(mote_boids_desc, field_of_view),
                                      FIELD(mote_boids_desc, separation),
                                      FIELD(mote_boids_desc, separation_radius),
                                      FIELD(mote_boids_desc, alignment),
                                      FIELD(mote_boids_desc, cohesion),
                                      FIELD(mote_boids_desc, max_acceleration),
                                      {0}});
    check_desc(push_fluid, &fluid,
               (const number_field[]){FIELD(mote_fluid_desc, spacing),
                                      FIELD(mote_fluid_desc, sound_speed),
                                      FIELD(mote_fluid_desc, viscosity),
                                      FIELD(mote_fluid_desc, cohesion),
                                      {0}});
    check_desc(push_grains, &grains,
               (const number_field[]){FIELD(mote_grains_desc, radius),
                                      FIELD(mote_grains_desc, friction),
                                      FIELD(mote_grains_desc, max_speed),
                                      {0}});
    fluid.tank_max[1] = NAN;
    REFUSED(push_fluid(&fluid), "tank");

    int32_t counts[2];
    int32_t *const rows[] = {(int32_t[2]){0}, NULL};
    const struct {
        mote_grid *grid;
        const mote_cloud *cloud;
    } bad[] = {{NULL, &cloud},
               {grid, NULL},
               {grid, &(mote_cloud){3, {x, y, z}, {z, z, z}}},
               {grid, &(mote_cloud){-1, {x, y, z}, {z, z, z}}},
               {grid, &(mote_cloud){2, {x, NULL, z}, {z, z, z}}}};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        REFUSED(mote_find_neighbours(bad[i].grid, bad[i].cloud, NULL, 1, 1, rows, counts, error),
                "");
        REFUSED(mote_steer_boids(bad[i].grid, NULL, bad[i].cloud, NULL, results, error), "");
        REFUSED(mote_push_fluid(bad[i].grid, NULL, bad[i].cloud, 1, results, NULL, error), "");
        REFUSED(
            mote_push_grains(bad[i].grid, NULL, bad[i].cloud, NULL, memories, 1, results, error),
            "");
    }

    REFUSED(mote_find_neighbours(grid, &cloud, bad[2].cloud, 1, 1, rows, counts, error), "others");
    REFUSED(mote_find_neighbours(grid, &cloud, NULL, NAN, 1, rows, counts, error), "radius");
    REFUSED(mote_find_neighbours(grid, &cloud, NULL, 1, 0, rows, counts, error), "neighbours");
    REFUSED(mote_find_neighbours(grid, &cloud, NULL, 1, 2, rows, counts, error), "NULL");
    REFUSED(mote_find_neighbours(grid, &cloud, NULL, 1, 1, NULL, counts, error), "NULL");
    REFUSED(mote_find_neighbours(grid, &cloud, NULL, 1, 1, rows, NULL, error), "NULL");
    REFUSED(mote_steer_boids(grid, NULL, &cloud, NULL, NULL, error), "NULL");
    REFUSED(mote_steer_boids(grid, NULL, &(mote_cloud){2, {x, y, z}, {NULL}}, NULL, results, error),
            "NULL");
    REFUSED(mote_push_fluid(grid, NULL, &cloud, NAN, results, NULL, error), "dt");
    REFUSED(mote_push_fluid(grid, NULL, &cloud, 1, (float *[]){x, y, NULL}, NULL, error), "NULL");
    REFUSED(mote_push_grains(grid, NULL, &cloud, NULL, memories, INFINITY, results, error), "dt");
    REFUSED(mote_push_grains(grid, NULL, &cloud, NULL, NULL, 1, results, error), "NULL");
    require(mote_grid_crowded(NULL) == 0);
    mote_grid_destroy(grid);
    mote_grid_destroy(NULL);
}

static mote_nbody *nbody;

static bool pull(const void *desc) {
    return mote_nbody_solve(nbody, desc, error);
}

TEST(gravity) {
    REFUSED(mote_nbody_create(NULL, 2, 0, error), "context");
    REFUSED(mote_nbody_create(context, -1, 0, error), "bodies");
    REFUSED(mote_nbody_create(context, 2, INT_MAX, error), "probes");
    nbody = mote_nbody_create(context, 2, 0, NULL);

    const mote_nbody_desc good = {sizeof good, .count = 2, .position = {x, y, z},
                                  .field = {out[0], out[1], out[2]}};
    check_desc(pull, &good,
               (const number_field[]){FIELD(mote_nbody_desc, constant),
                                      FIELD(mote_nbody_desc, softening),
                                      FIELD(mote_nbody_desc, theta),
                                      {0}});

    mote_nbody_desc bad[] = {good, good, good, good, good, good};
    bad[0].method = 2;
    bad[1].count = 3;
    bad[2].count = -1;
    bad[3].probe_count = 1;
    bad[4].position[2] = NULL;
    bad[5].field[1] = NULL;
    for (int i = 0; i < COUNT_OF(bad); i++)
        REFUSED(pull(&bad[i]), "");
    REFUSED(pull(NULL), "NULL");
    REFUSED(mote_nbody_solve(NULL, &good, error), "NULL");
    mote_nbody_destroy(nbody);
    mote_nbody_destroy(NULL);
}

static mote_constraints *rope;

static bool make_rope(const void *desc) {
    mote_constraints *made = mote_constraints_create(context, desc, error);
    bool ok = made != NULL;
    mote_constraints_destroy(made);
    return ok;
}

static bool move_rope(const void *move) {
    return mote_constraints_solve(rope, move, error);
}

TEST(constraints) {
    const uint32_t points[] = {0, 1, 2};
    const mote_constraints_desc desc = {sizeof desc, 2, 1, points, 0, NULL};
    check_desc(make_rope, &desc, NULL);
    REFUSED(mote_constraints_create(NULL, &desc, error), "NULL");
    REFUSED(make_rope(NULL), "points");
    REFUSED(make_rope(&(mote_constraints_desc){sizeof desc, 2, 1, NULL, 0, NULL}), "line");
    REFUSED(make_rope(&(mote_constraints_desc){sizeof desc, 2, 0, NULL, 1, points}), "point 2");
    rope = mote_constraints_create(context, &desc, NULL);

    const mote_constraints_move good = {sizeof good,
                                        0.01f,
                                        100,
                                        .count = 2,
                                        .start_position = {x, y, z},
                                        .start_velocity = {z, z, z},
                                        .position = {out[0], out[1], out[2]},
                                        .velocity = {(float[2]){0}, (float[2]){0}, (float[2]){0}}};
    check_desc(move_rope, &good,
               (const number_field[]){FIELD(mote_constraints_move, seconds),
                                      FIELD(mote_constraints_move, rate),
                                      FIELD(mote_constraints_move, stretch),
                                      FIELD(mote_constraints_move, shear),
                                      FIELD(mote_constraints_move, bending),
                                      FIELD(mote_constraints_move, drag),
                                      {0}});

    mote_constraints_move bad[] = {good, good, good, good};
    bad[0].count = -1;
    bad[1].start_position[0] = NULL;
    bad[2].velocity[2] = NULL;
    bad[3].wind[1] = z;
    for (int i = 0; i < COUNT_OF(bad); i++)
        REFUSED(move_rope(&bad[i]), "");
    REFUSED(move_rope(NULL), "NULL");
    REFUSED(mote_constraints_solve(NULL, &good, error), "NULL");
    mote_constraints_destroy(rope);
    mote_constraints_destroy(NULL);
}

static const float *const coordinates[] = {x, y};

// Whether any of the four forms takes it.
static bool make_noise(const void *desc) {
    return (mote_noise_outputs(desc, error) > 0) + mote_noise_sample(desc, x, out[0], error) +
           mote_noise_batch(desc, coordinates, 2, out[0], error) +
           mote_noise_fill(desc, &(mote_noise_grid){.counts = {2, 1}}, out[0], error);
}

TEST(noise) {
    mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_PERLIN, 2);
    check_desc(make_noise, &desc,
               (const number_field[]){FIELD(mote_noise_desc, frequency),
                                      FIELD(mote_noise_desc, lacunarity),
                                      FIELD(mote_noise_desc, gain),
                                      FIELD(mote_noise_desc, warp),
                                      {0}});
    REFUSED(make_noise(NULL), "NULL");
    REFUSED(make_noise(&(mote_noise_desc){sizeof desc, .kind = 99}), "kind");
    REFUSED(make_noise(&(mote_noise_desc){sizeof desc, .dimensions = 5}), "dimensions");

    REFUSED(mote_noise_sample(&desc, NULL, out[0], error), "NULL");
    REFUSED(mote_noise_sample(&desc, x, NULL, error), "NULL");
    REFUSED(mote_noise_batch(&desc, NULL, 2, out[0], error), "NULL");
    REFUSED(mote_noise_batch(&desc, (const float *[]){x, NULL}, 2, out[0], error), "NULL");
    REFUSED(mote_noise_batch(&desc, coordinates, 2, NULL, error), "NULL");
    REFUSED(mote_noise_fill(&desc, NULL, out[0], error), "NULL");
    REFUSED(mote_noise_fill(&desc, &(mote_noise_grid){.counts = {1, 1}}, NULL, error), "NULL");
    REFUSED(mote_noise_fill(&desc, &(mote_noise_grid){.counts = {1, -1}}, out[0], error),
            "samples");
    REFUSED(mote_noise_fill(&desc, &(mote_noise_grid){{1, 1}, {0}, {NAN}}, out[0], error),
            "finite");
    require(!mote_noise_kind_name(-1) && !mote_noise_kind_name(99));
}

TEST(maths_that_takes_pointers) {
    const mote_vec3 points[2] = {{0, 0, 0}, {1, 0, 0}};
    const mote_curve line = {MOTE_CURVE_CATMULL_ROM, points, 2, false};
    const mote_curve null_curve = {MOTE_CURVE_CATMULL_ROM, NULL, 2, false};
    mote_mat4 m = mote_mat4_identity();
    REFUSED(mote_curve_pieces(null_curve, error), "");
    REFUSED(mote_curve_pieces((mote_curve){99, points, 2, false}, error), "");
    REFUSED(mote_curve_measure(null_curve, out[0], 2, error), "");
    REFUSED(mote_curve_measure(line, NULL, 2, error), "");
    REFUSED(mote_hierarchy_to_world(NULL, &(int){-1}, 1, &m, error), "NULL");
    REFUSED(mote_hierarchy_to_world(&m, NULL, 1, &m, error), "NULL");
    REFUSED(mote_hierarchy_to_world(&m, &(int){-1}, 1, NULL, error), "NULL");
    REFUSED(mote_hierarchy_to_world(&m, &(int){0}, 1, &m, error), "parent");
    REFUSED(mote_weighted_table(NULL, 2, out[0], error), "NULL");
    REFUSED(mote_weighted_table(x, 2, NULL, error), "NULL");
    REFUSED(mote_weighted_table(&(float){NAN}, 1, out[0], error), "finite");

    require(mote_curve_point(null_curve, 0.5f).x == 0 &&
            mote_curve_tangent(null_curve, 0.5f).x == 0);
    require(mote_curve_t_at(NULL, 2, 1) == 0 && mote_clock_advance(NULL, 1) == -1);
    require(!mote_mat4_inverse(m, NULL) && !mote_mat3_inverse(mote_mat3_identity(), NULL));
    require(!mote_world_to_screen(m, middle, points[0], NULL) &&
            !mote_screen_to_world(m, middle, points[0], NULL) &&
            !mote_picking_ray(m, middle, middle, NULL));
    require(mote_step_rk4((mote_motion){points[1], points[1]}, NULL, NULL, 1).position.x == 1);
    mote_axes_convert_winding(MOTE_AXES_OPENGL, MOTE_AXES_UNITY, NULL, 1);

    const mote_polygon null_polygon = {NULL, 4};
    require(mote_polygon_from_obb2((mote_obb2){middle, middle, 0}, NULL).count == 0);
    require(!mote_polygon_contains(null_polygon, middle) &&
            !mote_collide_polygons(null_polygon, null_polygon, NULL) &&
            !mote_collide_polygon_circle(null_polygon, (mote_circle){middle, 1}, NULL));
}

TEST(a_null_generator_draws_nothing) {
    mote_random random = mote_random_make(1, 1);
    mote_pity pity = {.chance = 1};
    require(mote_random_bits(NULL) == 0 && mote_random_float(NULL) == 0);
    require(mote_random_below(NULL, 3) == 0 && mote_random_int(NULL, 5, 7) == 5);
    require(!mote_random_chance(NULL, 1) && mote_random_pick(NULL, x, 2) == -1);
    require(mote_random_pick(&random, NULL, 2) == -1 && mote_pity_chance(NULL) == 0);
    require(!mote_pity_draw(NULL, &random) && !mote_pity_draw(&pity, NULL));

    mote_random_shuffle(&random, NULL, 2, sizeof *x);
    mote_random_shuffle(NULL, x, 2, sizeof *x);
    require(x[1] == 1);
}

TEST(refused_calls_leak_nothing) {
    host_close(&recorder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crowds_that_are_null),
        cmocka_unit_test(crowds_and_their_goals),
        cmocka_unit_test(agents_and_queries),
        cmocka_unit_test(flow_grids),
        cmocka_unit_test(neighbours_flocks_fluids_and_grains),
        cmocka_unit_test(gravity),
        cmocka_unit_test(constraints),
        cmocka_unit_test(noise),
        cmocka_unit_test(maths_that_takes_pointers),
        cmocka_unit_test(a_null_generator_draws_nothing),
        cmocka_unit_test(refused_calls_leak_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
