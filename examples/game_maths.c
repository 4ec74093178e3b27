// A turret guards against a drone that patrols over noisy hills. It uses only mote's maths and
// noise, which need no context, and it prints the same on every machine.
#include <mote/math.h>
#include <mote/noise.h>

#include <stdio.h>

#define TABLE_SIZE 129
#define DRONE_SPEED 6.0f // metres a second
#define DRONE_RADIUS 0.5f

static const mote_vec3 waypoints[] = {{-12, 4, -6}, {0, 6, -14}, {14, 3, -4}, {3, 5, 9}};
static const mote_curve patrol = {MOTE_CURVE_CENTRIPETAL, waypoints, 4, true};
static const mote_vec3 forward = {0, 0, -1};

static const char *const loot[] = {"scrap", "a battery", "a golden rotor"};
static const float loot_weights[] = {70, 25, 5};

typedef struct game {
    float lengths[TABLE_SIZE];
    float drops[3];
    mote_random random;
    mote_quat turret; // it stands at the origin
    float time;
    float reloaded_at;
} game;

// At a steady speed along the patrol, and rising with the ground.
static mote_vec3 drone_position(const game *g) {
    float distance = fmodf(DRONE_SPEED * g->time, g->lengths[TABLE_SIZE - 1]);
    mote_vec3 p = mote_curve_point(patrol, mote_curve_t_at(g->lengths, TABLE_SIZE, distance));
    p.y += 2 * mote_simplex_noise2(mote_vec2_make(p.x / 20, p.z / 20), 7);
    return p;
}

static void step(game *g, float dt) {
    g->time += dt;
    mote_vec3 drone = drone_position(g);

    // The turret swings toward the drone along the same curve at any step rate.
    g->turret = mote_quat_slerp(g->turret, mote_quat_from_to(forward, drone), mote_damping(15, dt));
    mote_vec3 aim = mote_quat_rotate(g->turret, forward);
    if (g->time < g->reloaded_at || !mote_vec3_in_cone(aim, drone, mote_cos(mote_radians(5))))
        return;

    g->reloaded_at = g->time + 1;
    mote_ray shot = {{0, 0, 0}, mote_random_in_cone(&g->random, aim, mote_radians(2))};
    mote_ray_hit hit;
    if (mote_ray_sphere(shot, (mote_sphere){drone, DRONE_RADIUS}, &hit))
        printf("%4.1f s: a hit at %.1f m drops %s\n", g->time, hit.t,
               loot[mote_random_pick(&g->random, g->drops, 3)]);
    else
        printf("%4.1f s: a miss\n", g->time);
}

int main(void) {
    game g = {.random = mote_random_make(42, 0), .turret = mote_quat_identity()};
    mote_error error;
    if (!mote_curve_measure(patrol, g.lengths, TABLE_SIZE, &error) ||
        !mote_weighted_table(loot_weights, 3, g.drops, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    // Frames come unevenly, from a stream of their own, and the clock turns them into even steps.
    mote_random frames = mote_random_make(42, 1);
    mote_clock clock = mote_clock_make(1.0 / 60, 8);
    while (g.time < 10) {
        float frame_seconds = mote_random_between(&frames, 0.005f, 0.04f);
        for (int due = mote_clock_advance(&clock, frame_seconds); due > 0; due--)
            step(&g, (float)clock.step_seconds);
    }
    return 0;
}
