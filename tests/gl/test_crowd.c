// A crowd on the device, against the CPU's: agent by agent at first, and then by its statistics.
#include "lag.h"
#include "sim_pair.h"

#include "mote/crowd.h"
#include "mote/live.h"
#include "mote/snapshot.h"

#include <math.h>

// Two rooms, with a door between them and walls that touch only at corners.
#define COLUMNS 20
#define ROWS 12
#define ROOMS                              \
    "        rows:\n"                      \
    "          - '............#.......'\n" \
    "          - '............#.......'\n" \
    "          - '..###.......#.......'\n" \
    "          - '..###...#...#.......'\n" \
    "          - '..###..#....#...#...'\n" \
    "          - '......#.............'\n" \
    "          - '.....#..............'\n" \
    "          - '............#.......'\n" \
    "          - '..333.......#.......'\n" \
    "          - '..333...#...#.......'\n" \
    "          - '............#.......'\n" \
    "          - '............#.......'\n"

#define CROWD_IN_ROOMS "    crowd:\n      map:\n" ROOMS
#define LEFT_ROOM "position: [6, 6, 0], size: [12, 12, 0]"

static bool is_wall(int column, int row) {
    if (column < 0 || column >= COLUMNS || row < 0 || row >= ROWS)
        return true;

    const char *line = ROOMS;
    for (int i = 0; i <= row; i++)
        line = strstr(line, "- '") + 3;
    return line[column] == '#';
}

// From any agent's centre to any wall of ROOMS.
static double least_clearance(const running *run) {
    const mote_points *points = mote_sim_points(run->sim, "s");
    double least = 1;
    for (int i = 0; i < points->count; i++)
        for (int k = 0; k < 9; k++) {
            int column = (int)floorf(points->x[i]) + k % 3 - 1;
            int row = (int)floorf(points->y[i]) + k / 3 - 1;
            if (is_wall(column, row))
                least = fmin(least, hypot(fmax(fabs(points->x[i] - 0.5 - column) - 0.5, 0),
                                          fmax(fabs(points->y[i] - 0.5 - row) - 0.5, 0)));
        }
    return least;
}

static uint64_t relocated(const running *run) {
    return mote_sim_points(run->sim, "s")->relocated;
}

// Leaves the pair open. A rounding difference can move one of an agent's 1,024 parts to another
// node, and a pressed crowd makes more of that with each step.
static void check_short_run(sim_pair *pair, const char *scene, int steps) {
    pair_open(pair, scene, NULL);
    assert_between(pair_difference(pair), 0, 1e-5);
    assert_int_equal(pair_count_read_backs(pair, steps), 0);
    assert_null(mote_gl_cpu_part(pair->gpu.effect, 0, 0));

    print_message("%d agents differ by %.1e\n", run_count(&pair->gpu), pair_difference(pair));
    assert_between(pair_share_beyond(pair, 0.01), 0, 0.01);
    assert_int_equal(relocated(&pair->gpu), relocated(&pair->cpu));
}

TEST(a_pressed_crowd_follows_a_moving_goal_as_on_the_cpu) {
    sim_pair pair;
    check_short_run(&pair,
                    ONE_SYSTEM "    emit: [box: {" LEFT_ROOM
                               ", count: 500, mass: {between: [0.5, 4]}}]\n"
                               "    forces: [gravity: {acceleration: [0, 3, 0]}]\n" CROWD_IN_ROOMS
                               "      goals: [{position: ['9.0 + 8.0 * time', 6], radius: 1.5}]\n"
                               "      speed: {between: [4, 12]}\n"
                               "      iterations: 5\n",
                    7);
    assert_between(column_moments(pair.gpu.sim, "s", "vel.x").mean, 0.5, 12);
    pair_close(&pair);
}

// The patch closes on some agents, and the point emitter lies in a wall.
TEST(groups_are_born_outside_walls_and_leave_as_on_the_cpu) {
    sim_pair pair;
    check_short_run(&pair,
                    ONE_SYSTEM
                    "    capacity: 600\n"
                    "    emit:\n"
                    "      - box: {" LEFT_ROOM ", rate: 600, group: 'int(id % 2u)'}\n"
                    "      - point: {position: [3.2, 3.4, 0], count: 1}\n" CROWD_IN_ROOMS
                    "        patches: [{cells: [6, 0, 3, 2], cost: 'time < 0.2 ? 1.0 : 0.0'}]\n"
                    "      groups: [{speed: 3}, {radius: 0.6}]\n"
                    "      goals:\n"
                    "        - {group: 0, position: [1, 6], size: [2, 12], exit: true}\n"
                    "        - {group: 1, position: [9, 6], radius: 2}\n",
                    25);

    const mote_points *points = mote_sim_points(pair.gpu.sim, "s");
    assert_between((int)points->births - points->count, 10, 100);
    assert_between((int)points->relocated, 2, 40);
    assert_between(least_clearance(&pair.gpu), 0.199, 1);

    // The map follows a shift of the origin, and new agents are still born on it.
    mote_aabb3 bounds;
    require(mote_sim_shift_origin(pair.gpu.sim, mote_vec3_make(-100, 0, 0), NULL));
    run_steps(&pair.gpu, 2);
    require(mote_sim_bounds(pair.gpu.sim, "s", &bounds, NULL));
    assert_between(bounds.min.x, 100, 103);
    assert_between(bounds.max.x, 109, 113);
    pair_close(&pair);
}

TEST(pedestrians_slow_down_and_touch_as_on_the_cpu) {
    sim_pair pair;
    check_short_run(&pair,
                    ONE_SYSTEM "    emit: [box: {" LEFT_ROOM
                               ", count: 400, mass: {between: [50, 90]}}]\n" CROWD_IN_ROOMS
                               "      goals: [{position: [18, 6]}]\n"
                               "      speed: '1.34 + 0.001 * float(id)'\n"
                               "      max_density: 5.4\n"
                               "      pedestrians: true\n"
                               "      contacts: true\n",
                    8);
    check_with_glslang(pair.gpu.sim);
    pair_close(&pair);
}

// One agent is outnumbered, a few are barriers, and all must brake from the start.
TEST(agents_anticipate_give_way_and_brake_as_on_the_cpu) {
    sim_pair pair;
    check_short_run(
        &pair,
        ONE_SYSTEM
        "    emit:\n"
        "      - box: {position: [6, 6, 0], size: [8, 8, 0], count: 150, group: 'int(id % 9u == "
        "0u)',\n"
        "              vel: [3, 0, 0], mass: 'id % 20u == 1u ? 1e9 : 1.0'}\n" CROWD_IN_ROOMS
        "      groups: [{}, {}]\n"
        "      goals: [{group: 0, position: [8, 7]}, {group: 1, position: [1, 1]}]\n"
        "      acceleration: 6\n"
        "      anticipation: 1\n",
        6);
    pair_close(&pair);
}

// Until nine in ten have left.
static double seconds_to_leave(running *run) {
    int left_over = run_count(run) / 10;
    int steps = 0;
    for (; run_count(run) > left_over && steps < 2000; steps += 5) {
        run_steps(run, 5);
        assert_between(least_clearance(run), 0.199, 1);
    }
    return steps / 20.0;
}

TEST(slow_a_room_empties_in_the_same_time) {
    sim_pair pair;
    pair_open(&pair,
              "mote: 1\nstep_rate: 20\nsystems:\n  - name: s\n"
              "    emit: [box: {" LEFT_ROOM ", count: 80}]\n" CROWD_IN_ROOMS
              "      goals: [{position: [15, 6], size: [2, 12], exit: true}]\n"
              "      speed: 1.34\n"
              "      max_density: 5.4\n"
              "      pedestrians: true\n"
              "      contacts: true\n",
              NULL);
    double expected = seconds_to_leave(&pair.cpu);
    double actual = seconds_to_leave(&pair.gpu);
    print_message("the room empties in %.2f s, and %.2f s on the CPU\n", actual, expected);
    assert_between(expected, 10, 60);
    assert_near(actual, expected, 0.1 * expected);
    pair_close(&pair);
}

// The highest density in any square of 4 by 4 m.
static double peak_density(const running *run) {
    const mote_points *points = mote_sim_points(run->sim, "s");
    int most = 0;
    for (int corner = 0; corner < 32 * 32; corner++) {
        int count = 0;
        for (int i = 0; i < points->count; i++)
            count += (unsigned)((int)points->x[i] - corner % 32) < 4 &&
                     (unsigned)((int)points->y[i] - corner / 32) < 4;
        most = MAX(most, count);
    }
    return most / 16.0;
}

static double mean_speed(const running *run) {
    const float *x = run_floats(run, "vel.x");
    const float *y = run_floats(run, "vel.y");
    double sum = 0;
    for (int i = 0; i < run_count(run); i++)
        sum += hypotf(x[i], y[i]);
    return sum / run_count(run);
}

TEST(slow_a_crowd_packs_to_its_limit_and_comes_to_rest) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    emit: [box: {position: [16, 16, 0], size: [32, 32, 0], count: 500}]\n"
                         "    crowd: {map: {size: [32, 32]}, goals: [position: [16, 16]]}\n",
              NULL);
    assert_int_equal(pair_count_read_backs(&pair, 360), 0);

    // A few agents stir now and then.
    double speed = 0;
    double expected_speed = 0;
    for (int i = 0; i < 8; i++) {
        pair_step(&pair, 15);
        speed += mean_speed(&pair.gpu) / 8;
        expected_speed += mean_speed(&pair.cpu) / 8;
    }
    print_message("peak density %.2f and mean speed %.3f; on the CPU %.2f and %.3f\n",
                  peak_density(&pair.gpu), speed, peak_density(&pair.cpu), expected_speed);

    assert_between(speed, 0, MIN(0.03 * 4, 2 * expected_speed));
    assert_between(peak_density(&pair.gpu), 0.85 * 2.5, 1.25 * 2.5);
    assert_near(peak_density(&pair.gpu), peak_density(&pair.cpu), 0.15 * 2.5);
    double spread = column_moments(pair.cpu.sim, "s", "P.x").deviation;
    assert_near(column_moments(pair.gpu.sim, "s", "P.x").deviation, spread, 0.02 * spread);
    pair_close(&pair);
}

// At 32 m/s^2, a push of 6 m/s carries an agent 36 / 64 m.
TEST(knockback_does_not_depend_on_walking_speed) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    emit: [point: {position: ['2.0', '1.5 + 4.0 * float(id)', 0], count: 3}]\n"
             "    crowd: {map: {size: [8, 12]}, speed: '0.5 + 5.0 * float(id)'}\n"
             "    update: [kernel: {code: 'void main() {if (time < 1.5 * dt) vel.x += 6.0;}'}]\n",
             &(run_setup){.create = create_on_gpu});
    run_steps(&run, 30);
    for (int i = 0; i < 3; i++)
        assert_near(run_points(&run)->x[i] - 2, 36.0 / 64, 0.06);
    run_close(&run);
}

TEST(refuses_handles_and_a_radius_for_each_agent) {
    mote_error error;
    sim_pair pair;
    pair_open(&pair, ONE_SYSTEM "    emit: [box: {" LEFT_ROOM ", count: 9}]\n" CROWD_IN_ROOMS,
              NULL);
    require(!mote_sim_crowd(pair.gpu.sim, NULL, &error));
    assert_contains(error.message, "create the sim on the CPU");

    static char bytes[1 << 16];
    mote_crowd *crowd = mote_sim_crowd(pair.cpu.sim, NULL, NULL);
    require(mote_sim_restore(pair.gpu.sim, bytes, mote_crowd_save(crowd, bytes, sizeof bytes, NULL),
                             NULL));
    require(mote_crowd_push(crowd, mote_agent_of_particle(0), (mote_vec2){1, 0}, NULL));
    require(!mote_sim_restore(pair.gpu.sim, bytes,
                              mote_crowd_save(crowd, bytes, sizeof bytes, NULL), &error));
    assert_contains(error.message, "only a CPU sim can restore");
    assert_int_equal(mote_sim_inherit(pair.gpu.sim, pair.cpu.sim, &error), -1);
    assert_contains(error.message, "only a CPU sim can inherit");
    pair_close(&pair);

    running run;
    run_open(
        &run,
        ONE_SYSTEM
        "    attributes: {agent_radius: float}\n    emit: [point: {count: 1}]\n" CROWD_IN_ROOMS,
        NULL);
    require(!create_on_gpu(run.effect, NULL, &error));
    assert_contains(error.message, "`agent_radius`");
    run_close(&run);
}

// Ten times the limit, thrown at up to five cells a step. One agent is thrown too hard for a float.
TEST(walls_hold_under_a_crush_and_knockback) {
    running run;
    run_open(
        &run,
        ONE_SYSTEM
        "    emit: [box: {" LEFT_ROOM ", count: 1300}]\n"
        "    forces:\n"
        "      - gravity:\n"
        "          acceleration: 'vec3(sin(float(id) + 40.0 * time), cos(7.0 *\n"
        "            float(id)), 0.0) * (id == 5u ? exp(1e4 * time) : 4000.0)'\n" CROWD_IN_ROOMS
        "      goals: [position: [7, 4]]\n"
        "      max_density: 1\n",
        &(run_setup){.create = create_on_gpu});
    for (int step = 0; step < 40; step++) {
        run_steps(&run, 1);
        assert_between(least_clearance(&run), 0.199, 1);
    }

    assert_between(mean_speed(&run), 30, 400);
    assert_int_equal(run_count(&run), 1299);
    assert_int_equal(relocated(&run), 0);
    assert_int_equal(run.recorder.warnings, 2);
    run_close(&run);
}

#define CONGESTED                                                              \
    ONE_SYSTEM "    emit: [box: {" LEFT_ROOM ", count: 300}]\n" CROWD_IN_ROOMS \
               "      goals: [position: [%s, 6]]\n"                            \
               "      congestion: 16\n"

static const char two_doors[] = ONE_SYSTEM
    "    emit: [box: {position: [5, 4, 0], size: [8, 6, 0], count: 150}]\n"
    "    crowd:\n"
    "      map:\n"
    "        size: [20, 14]\n"
    "        patches: [{cells: [10, 0, 1, 3], cost: 0}, {cells: [10, 4, 1, 6], cost: 0},\n"
    "                  {cells: [10, 11, 1, 3], cost: 0}]\n"
    "      goals: [position: [18, 3.5]]\n"
    "      speed: 3\n"
    "      congestion: 8\n";

static int count_at_far_door(const running *run) {
    int count = 0;
    for (int i = 0; i < run_count(run); i++)
        count += run_points(run)->y[i] > 8;
    return count;
}

// The device's routes follow the density a little later than the CPU's, so single agents differ.
TEST(congestion_sends_agents_to_a_second_door_without_waiting) {
    sim_pair pair;
    running plain;
    lag_begin(3);
    pair_open(&pair, two_doors, NULL);
    run_open(&plain, two_doors, &(run_setup){.settings = {"s.crowd.congestion=0"}});
    assert_string_equal(mote_gl_cpu_part(pair.gpu.effect, 0, 0), "congestion");
    for (int step = 0; step < 200; step++) {
        assert_int_equal(pair_count_read_backs(&pair, 1), 0);
        run_steps(&plain, 1);
        lag_next_frame();
    }

    int expected = count_at_far_door(&pair.cpu);
    print_message("%d agents take the far door; on the CPU %d, and %d with no congestion\n",
                  count_at_far_door(&pair.gpu), expected, count_at_far_door(&plain));
    require(expected > 20 && count_at_far_door(&plain) < expected / 4);
    assert_near(count_at_far_door(&pair.gpu), expected, 0.2 * expected);
    run_close(&plain);
    pair_close(&pair);
    lag_end();
}

// Its goal moves, so routes are rebuilt between the read-backs.
TEST(reading_a_crowd_back_does_not_change_it) {
    running watched, alone;
    run_open(&watched, scene_text(CONGESTED, "'18.0 - time'"),
             &(run_setup){.create = create_on_gpu});
    run_open(&alone, scene_text(CONGESTED, "'18.0 - time'"), &(run_setup){.create = create_on_gpu});
    for (int step = 0; step < 60; step++) {
        run_steps(&watched, 1);
        assert_int_equal(run_count(&watched), 300);
    }

    run_steps(&alone, 60);
    assert_int_equal(mote_sim_hash(alone.sim), mote_sim_hash(watched.sim));
    run_close(&watched);
    run_close(&alone);
}

TEST(a_group_that_the_crowd_lacks_is_reported) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [box: {" LEFT_ROOM ", count: 9, group: 7}]\n" CROWD_IN_ROOMS
                        "      groups: [{}, {}]\n",
             &(run_setup){.create = create_on_gpu});
    run_steps(&run, 1);
    assert_int_equal(run_count(&run), 9);
    assert_int_equal(run.recorder.warnings, 1);
    assert_contains(run.recorder.last_warning.message, "group is 7");
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pressed_crowd_follows_a_moving_goal_as_on_the_cpu),
        cmocka_unit_test(groups_are_born_outside_walls_and_leave_as_on_the_cpu),
        cmocka_unit_test(pedestrians_slow_down_and_touch_as_on_the_cpu),
        cmocka_unit_test(agents_anticipate_give_way_and_brake_as_on_the_cpu),
        cmocka_unit_test(slow_a_room_empties_in_the_same_time),
        cmocka_unit_test(slow_a_crowd_packs_to_its_limit_and_comes_to_rest),
        cmocka_unit_test(knockback_does_not_depend_on_walking_speed),
        cmocka_unit_test(refuses_handles_and_a_radius_for_each_agent),
        cmocka_unit_test(walls_hold_under_a_crush_and_knockback),
        cmocka_unit_test(congestion_sends_agents_to_a_second_door_without_waiting),
        cmocka_unit_test(reading_a_crowd_back_does_not_change_it),
        cmocka_unit_test(a_group_that_the_crowd_lacks_is_reported),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
