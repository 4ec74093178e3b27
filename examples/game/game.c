// A horde pours into an arena and chases the player, who shoots and blasts it.
#include "game.h"

#define MAX_AGENTS 4000
#define WALK_SPEED 8.0f
#define SHOT_RANGE 80.0f
#define BITE_RADIUS 0.8f
#define BLAST_RADIUS 7.0f
#define BLAST_SECONDS 3.0f

// Each is a column, a row, a width and a height.
static const int walls[][4] = {{12, 7, 10, 2},  {12, 9, 2, 6},  {42, 7, 10, 2},  {50, 9, 2, 6},
                               {12, 27, 10, 2}, {12, 21, 2, 6}, {42, 27, 10, 2}, {50, 21, 2, 6},
                               {30, 3, 4, 4},   {30, 29, 4, 4}, {23, 16, 2, 4},  {39, 16, 2, 4}};

static void build_terrain(game *g) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            g->terrain[row][column] = 1;

    for (size_t i = 0; i < sizeof walls / sizeof *walls; i++)
        for (int row = 0; row < walls[i][3]; row++)
            for (int column = 0; column < walls[i][2]; column++)
                g->terrain[walls[i][1] + row][walls[i][0] + column] = 0;
}

bool game_open(game *g, mote_context *context, mote_error *error) {
    *g = (game){.random = mote_random_make(1, 0), .health = FULL_HEALTH, .blast_charge = 1};
    g->player = g->shot_end = mote_vec2_make(COLUMNS / 2.0f, ROWS / 2.0f);
    build_terrain(g);

    mote_crowd_desc desc = mote_crowd_defaults();
    desc.map = (mote_map){COLUMNS, ROWS, &g->terrain[0][0]};
    desc.capacity = MAX_AGENTS;
    desc.radius = AGENT_RADIUS;
    desc.max_density = 4;
    desc.contacts = true;
    g->horde = mote_crowd_create(context, &desc, error);
    return g->horde && sparks_open(&g->sparks, context, error);
}

void game_close(game *g) {
    sparks_close(&g->sparks);
    mote_crowd_destroy(g->horde);
}

// One axis at a time, so that the player slides along walls.
static void walk(game *g, mote_vec2 direction) {
    const mote_vec2 moves[] = {{direction.x, 0}, {0, direction.y}};
    for (int i = 0; i < 2; i++) {
        mote_vec2 next = mote_vec2_add_scaled(g->player, moves[i], WALK_SPEED * STEP);
        if (mote_crowd_probe(g->horde, next, 0).cost > 0)
            g->player = next;
    }
}

// Spawns agents at the two ends of the arena, at a rising rate.
static bool spawn_agents(game *g, mote_error *error) {
    g->spawn_remainder += (70 + 0.03f * (float)g->steps) * STEP;
    for (; g->spawn_remainder >= 1; g->spawn_remainder--) {
        mote_agent_desc agent = mote_agent_defaults();
        agent.position.x = mote_random_chance(&g->random, 0.5f) ? 0.5f : COLUMNS - 0.5f;
        agent.position.y = mote_random_between(&g->random, 1, ROWS - 1);
        agent.speed = mote_random_between(&g->random, 1.5f, 3.5f);
        if (mote_crowd_look(g->horde)->count < MAX_AGENTS &&
            !mote_crowd_add(g->horde, &agent, error))
            return false;
    }
    return true;
}

static bool shoot(game *g, mote_vec2 aim, mote_error *error) {
    float angle = mote_vec2_angle(mote_vec2_sub(aim, g->player));
    mote_vec2 direction =
        mote_vec2_from_angle(angle + mote_random_between(&g->random, -0.06f, 0.06f));
    g->shot_end = mote_vec2_add_scaled(g->player, direction, SHOT_RANGE);

    mote_crowd_hit hit;
    if (!mote_crowd_raycast(g->horde, g->player, g->shot_end, 0, &hit))
        return true;

    g->shot_end = hit.point;
    if (!mote_crowd_remove(g->horde, hit.agent))
        return sparks_spawn(&g->sparks, hit.point, mote_vec2_scale(direction, -1), 4, error);

    g->kills++;
    return sparks_spawn(&g->sparks, hit.point, direction, 30, error);
}

// The nearer half of those in reach die, and the rest are thrown back.
static bool blast(game *g, mote_error *error) {
    static mote_agent found[MAX_AGENTS];
    int count = mote_crowd_within(g->horde, g->player, BLAST_RADIUS, found, MAX_AGENTS);
    g->blast_charge = 0;

    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        mote_agent_desc agent = mote_agent_defaults();
        mote_crowd_get(g->horde, found[i], &agent);
        mote_vec2 away = mote_vec2_sub(agent.position, g->player);
        if (mote_vec2_length(away) > 0.7f * BLAST_RADIUS) {
            ok = mote_crowd_push(g->horde, found[i], mote_vec2_scale(away, 4), error);
        } else {
            g->kills += mote_crowd_remove(g->horde, found[i]);
            ok = sparks_spawn(&g->sparks, agent.position, away, 20, error);
        }
    }
    return ok;
}

static bool fight(game *g, controls input, mote_error *error) {
    walk(g, input.walk);
    g->shot_end = g->player;
    g->blast_charge = fminf(g->blast_charge + STEP / BLAST_SECONDS, 1);
    g->health -= 15 * STEP * (float)mote_crowd_within(g->horde, g->player, BITE_RADIUS, NULL, 0);

    return (!input.fires || shoot(g, input.aim, error)) &&
           (!input.blasts || g->blast_charge < 1 || blast(g, error));
}

bool game_step(game *g, controls input, mote_error *error) {
    if (g->health <= 0)
        g->shot_end = g->player;
    else if (!fight(g, input, error))
        return false;

    mote_goal goal = mote_goal_defaults();
    goal.position = g->player;
    goal.radius = BITE_RADIUS / 2;
    g->steps++;
    return spawn_agents(g, error) && mote_crowd_set_goals(g->horde, &goal, 1, error) &&
           mote_crowd_step(g->horde, STEP, error) && mote_sim_step(g->sparks.sim, error);
}

controls game_autopilot(game *g) {
    mote_agent_desc nearest = mote_agent_defaults();
    bool sees = mote_crowd_get(g->horde, mote_crowd_nearest(g->horde, g->player, 9, 0), &nearest);
    return (controls){.walk = mote_vec2_scale(mote_vec2_from_angle(STEP * (float)g->steps), 0.4f),
                      .aim = nearest.position,
                      .fires = sees,
                      .blasts = mote_crowd_within(g->horde, g->player, 5, NULL, 0) > 40};
}
