// Soldiers, beasts and the beacon are all agents of one crowd.
#include "game.h"

#include <stdlib.h>

#define MAX_AGENTS 2500
#define RIFLE_RANGE 10.0f
#define RELOAD_SECONDS 0.5f
#define BLAST_RADIUS 6.0f
#define MORTAR_SECONDS 4.0f

// The top left quarter of the arena, which is mirrored. Each is a column, a row, a width and a
// height.
static const int walls[][4] = {{8, 5, 9, 2},   {8, 7, 2, 4},  {21, 0, 2, 6}, {26, 8, 4, 2},
                               {18, 11, 2, 4}, {4, 15, 3, 3}, {12, 16, 2, 2}};

static const mote_vec2 centre = {COLUMNS / 2.0f, ROWS / 2.0f};

static float *attribute(const game *g, mote_agent agent, int which) {
    return &g->agents->attributes[which][mote_crowd_index(g->crowd, agent)];
}

static mote_vec2 position_at(const game *g, int index) {
    return mote_vec2_make(g->agents->x[index], g->agents->y[index]);
}

static mote_agent enlist(game *g, int side, mote_agent_desc desc, float health, mote_error *error) {
    desc.team = desc.group = side;
    mote_agent agent = mote_crowd_add(g->crowd, &desc, error);
    if (agent)
        *attribute(g, agent, HEALTH) = health;
    return agent;
}

static bool set_up(game *g, mote_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < 4 * (sizeof walls / sizeof *walls); i++) {
        const int *wall = walls[i / 4];
        int column = i & 1 ? COLUMNS - wall[0] - wall[2] : wall[0];
        int row = i & 2 ? ROWS - wall[1] - wall[3] : wall[1];
        ok = mote_crowd_set_cost(g->crowd, column, row, wall[2], wall[3], 0, error);
    }

    mote_agent_desc desc = mote_agent_defaults();
    desc.mass = 8;
    for (int i = 0; ok && i < SQUAD_SIZE; i++) {
        desc.position = mote_vec2_add_scaled(centre, mote_vec2_from_angle(2.4f * (float)i),
                                             sqrtf(5 + (float)i / 4));
        ok = enlist(g, SQUAD, desc, 60, error);
    }

    desc.position = centre;
    desc.radius = 1.3f;
    desc.mass = MOTE_IMMOVABLE;
    return ok && (g->now.beacon = enlist(g, SQUAD, desc, BEACON_HEALTH, error));
}

bool game_open(game *g, mote_context *context, effects *fx, mote_error *error) {
    static const mote_crowd_group sides[] = {[SQUAD] = {6, 0.3f}, [HORDE] = {3, 0.2f}};
    mote_crowd_desc desc = mote_crowd_defaults();
    desc.map = (mote_map){COLUMNS, ROWS, NULL};
    desc.capacity = MAX_AGENTS;
    desc.groups = sides;
    desc.group_count = 2;
    desc.max_density = 4;
    desc.anticipation = 0.5f;
    desc.attribute_count = ATTRIBUTE_COUNT;

    *g = (game){.now = {.random = mote_random_make(1, 0), .mortar_charge = 1}, .effects = fx};
    g->crowd = mote_crowd_create(context, &desc, error);
    g->agents = mote_crowd_look(g->crowd);
    return g->crowd && set_up(g, error) && game_save(g, error) &&
           effects_play(fx, FLAME, centre, centre, error);
}

void game_close(game *g) {
    mote_crowd_destroy(g->crowd);
    free(g->snapshot);
}

bool game_save(game *g, mote_error *error) {
    size_t size = mote_crowd_snapshot_size(g->crowd);
    free(g->snapshot);
    g->snapshot = malloc(size);
    g->saved = g->now;
    return (g->snapshot_size = mote_crowd_save(g->crowd, g->snapshot, size, error)) > 0;
}

bool game_load(game *g, mote_error *error) {
    g->now = g->saved;
    return mote_crowd_restore(g->crowd, g->snapshot, g->snapshot_size, error);
}

float game_beacon_health(const game *g) {
    return fmaxf(*attribute(g, g->now.beacon, HEALTH), 0);
}

static bool is_soldier(const game *g, int index) {
    return g->agents->teams[index] == SQUAD && g->agents->agents[index] != g->now.beacon;
}

// Whoever touches the box, so that a click selects too.
void game_select(game *g, mote_vec2 corner, mote_vec2 opposite) {
    mote_vec2 low = mote_vec2_min(corner, opposite);
    mote_vec2 high = mote_vec2_max(corner, opposite);
    for (int i = 0; i < g->agents->count; i++) {
        mote_vec2 at = position_at(g, i);
        float gap = mote_vec2_distance(at, mote_vec2_min(mote_vec2_max(at, low), high));
        bool is_chosen = gap <= g->agents->radii[i] && is_soldier(g, i);
        g->agents->attributes[SELECTED][i] = is_chosen ? 1.0f : 0;
    }
}

bool game_send_selected(game *g, mote_vec2 destination, mote_error *error) {
    mote_agent selection[SQUAD_SIZE];
    int count = 0;
    for (int i = 0; i < g->agents->count; i++)
        if (g->agents->attributes[SELECTED][i] > 0)
            selection[count++] = g->agents->agents[i];

    mote_order order = mote_order_defaults();
    order.position = destination;
    return mote_crowd_order(g->crowd, selection, count, &order, error);
}

// The nearest beasts that no wall hides.
static int find_beasts(game *g, mote_vec2 from, float radius, mote_agent *found, int most) {
    mote_crowd_query query = mote_crowd_query_defaults();
    query.position = from;
    query.radius = radius;
    query.teams = 1 << HORDE;
    query.in_sight = true;
    return mote_crowd_find(g->crowd, &query, found, most);
}

static bool hit(game *g, mote_agent beast, mote_vec2 from, float damage, mote_error *error) {
    mote_vec2 away = mote_vec2_sub(position_at(g, mote_crowd_index(g->crowd, beast)), from);
    *attribute(g, beast, HEALTH) -= damage;
    return mote_crowd_push(g->crowd, beast, mote_vec2_scale(mote_vec2_normalize(away), damage),
                           error);
}

bool game_fire_mortar(game *g, mote_vec2 target, mote_error *error) {
    if (g->now.mortar_charge < 1)
        return true;

    mote_agent found[MAX_AGENTS];
    g->now.mortar_charge = 0;
    bool ok = effects_play(g->effects, BLAST, target, target, error);
    for (int i = find_beasts(g, target, BLAST_RADIUS, found, MAX_AGENTS); ok && i-- > 0;) {
        float distance =
            mote_vec2_distance(position_at(g, mote_crowd_index(g->crowd, found[i])), target);
        ok = hit(g, found[i], target, 6 + 4 * (BLAST_RADIUS - distance), error);
    }
    return ok;
}

// Beasts pour in at the corners and at both ends, ever faster. One in thirty is a brute.
static bool spawn_beasts(game *g, mote_error *error) {
    mote_random *random = &g->now.random;
    for (int due = 2 + g->now.steps / 1800; due > 0 && g->agents->count < MAX_AGENTS; due--) {
        bool is_brute = mote_random_chance(random, 1.0f / 30);
        mote_agent_desc desc = mote_agent_defaults();
        desc.position.x = mote_random_chance(random, 0.5f) ? 0 : COLUMNS;
        desc.position.y = mote_random_between(random, 0, ROWS);
        desc.speed = mote_random_between(random, 2, is_brute ? 2.5f : 4);
        desc.radius = is_brute ? 0.48f : mote_random_between(random, 0.15f, 0.22f);
        desc.mass = is_brute ? 10 : 1;
        if (!enlist(g, HORDE, desc, is_brute ? 80 : 10, error))
            return false;
    }
    return true;
}

// Those who touch a defender bite it. A soldier shoots at one of the nearest beasts.
static bool defend(game *g, int index, mote_error *error) {
    mote_agent found[8];
    mote_vec2 at = position_at(g, index);
    float *const *attributes = g->agents->attributes;
    attributes[HEALTH][index] -=
        6 * STEP * (float)find_beasts(g, at, g->agents->radii[index] + 0.6f, found, 8);
    attributes[RELOAD][index] -= STEP;
    if (!is_soldier(g, index) || attributes[RELOAD][index] > 0)
        return true;

    int count = find_beasts(g, at, RIFLE_RANGE, found, 8);
    attributes[RELOAD][index] = RELOAD_SECONDS * mote_random_between(&g->now.random, 0.5f, 1.5f);
    if (count == 0)
        return true;

    mote_agent beast = found[mote_random_below(&g->now.random, (uint32_t)count)];
    mote_vec2 target = position_at(g, mote_crowd_index(g->crowd, beast));
    return hit(g, beast, at, 10, error) && effects_play(g->effects, SHOT, at, target, error);
}

// From the last agent back, since a removal moves the last one into the gap.
static bool bury_the_dead(game *g, mote_error *error) {
    for (int i = g->agents->count - 1; i >= 0; i--) {
        if (g->agents->attributes[HEALTH][i] > 0 || g->agents->agents[i] == g->now.beacon)
            continue;

        mote_vec2 at = position_at(g, i);
        mote_vec2 onward = mote_vec2_add(at, mote_vec2_make(g->agents->vx[i], g->agents->vy[i]));
        g->now.kills += g->agents->teams[i] == HORDE;
        mote_crowd_remove(g->crowd, g->agents->agents[i]);
        if (!effects_play(g->effects, DEATH, at, onward, error))
            return false;
    }
    return true;
}

// Every defender is a goal of the horde, so each beast hunts whichever is the shortest walk away.
bool game_step(game *g, mote_error *error) {
    mote_goal goals[SQUAD_SIZE + 1];
    int count = 0;
    for (int i = 0; i < g->agents->count; i++) {
        if (g->agents->teams[i] != SQUAD)
            continue;

        goals[count] = mote_goal_defaults();
        goals[count].position = position_at(g, i);
        goals[count].radius = g->agents->radii[i];
        goals[count++].group = HORDE;
        if (!defend(g, i, error))
            return false;
    }

    g->now.steps++;
    g->now.mortar_charge = fminf(g->now.mortar_charge + STEP / MORTAR_SECONDS, 1);
    return bury_the_dead(g, error) && spawn_beasts(g, error) &&
           mote_crowd_set_goals(g->crowd, goals, count, error) &&
           mote_crowd_step(g->crowd, STEP, error);
}

// Sends half of the squad to each side, and shells whatever comes near on the right.
bool game_autopilot(game *g, mote_error *error) {
    if (g->now.steps == 30 || g->now.steps == 60) {
        float side = g->now.steps == 30 ? 1 : -1;
        game_select(g, mote_vec2_make(centre.x, 0),
                    mote_vec2_make(centre.x + side * COLUMNS, ROWS));
        return game_send_selected(g, mote_vec2_make(centre.x + side * 6, centre.y), error);
    }

    mote_agent beast;
    return g->now.steps % 300 != 285 || !find_beasts(g, mote_vec2_make(48, 11), 3, &beast, 1) ||
           game_fire_mortar(g, position_at(g, mote_crowd_index(g->crowd, beast)), error);
}
