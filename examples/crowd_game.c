// A game loop with a crowd: a horde chases a player, who shoots the nearest agent in sight, throws
// grenades and shuts a gate. It prints the score each second.
#include "mote/crowd.h"

#include <stdio.h>

#define SIDE 96
#define STEP (1.0f / 60)
#define BLAST_RADIUS 6.0f
#define MAX_BLASTED 512

typedef struct game {
    mote_crowd *horde;
    mote_vec2 player;
    int kills, bites;
    mote_error error;
} game;

// A wall down the middle, with a gate near each end.
static bool build_walls(game *g) {
    return mote_crowd_set_cost(g->horde, 48, 0, 1, SIDE, 0, &g->error) &&
           mote_crowd_set_cost(g->horde, 48, 20, 1, 4, 1, &g->error) &&
           mote_crowd_set_cost(g->horde, 48, 72, 1, 4, 1, &g->error);
}

static bool spawn(game *g) {
    mote_agent_desc agent = mote_agent_defaults();
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < 30; column++) {
            agent.position = mote_vec2_make((float)column + 0.5f, (float)row + 0.5f);
            agent.speed = 3 + 0.2f * (float)((row + 3 * column) % 8);
            if (!mote_crowd_add(g->horde, &agent, &g->error))
                return false;
        }
    return true;
}

static void shoot(game *g) {
    mote_agent_desc target = mote_agent_defaults();
    mote_crowd_hit hit;
    if (mote_crowd_get(g->horde, mote_crowd_nearest(g->horde, g->player, 30, 0), &target) &&
        mote_crowd_raycast(g->horde, g->player, target.position, 0, &hit))
        g->kills += mote_crowd_remove(g->horde, hit.agent);
}

static bool throw_grenade(game *g) {
    mote_agent found[MAX_BLASTED];
    int count = mote_crowd_within(g->horde, g->player, BLAST_RADIUS, found, MAX_BLASTED);

    for (int i = 0; i < count && i < MAX_BLASTED; i++) {
        mote_agent_desc agent = mote_agent_defaults();
        mote_crowd_get(g->horde, found[i], &agent);
        mote_vec2 away = mote_vec2_normalize(mote_vec2_sub(agent.position, g->player));
        if (!mote_crowd_push(g->horde, found[i], mote_vec2_scale(away, 25), &g->error))
            return false;
    }
    return true;
}

static bool play_frame(game *g, int frame) {
    mote_vec2 direction = mote_vec2_from_angle(0.25f * STEP * (float)frame);
    g->player = mote_vec2_add_scaled(mote_vec2_make(72, 48), direction, 18);

    mote_goal goal = mote_goal_defaults();
    goal.position = g->player;
    if (!mote_crowd_set_goals(g->horde, &goal, 1, &g->error) ||
        !mote_crowd_step(g->horde, STEP, &g->error))
        return false;

    // A real game would draw view->x and view->y here.
    const mote_crowd_view *view = mote_crowd_look(g->horde);
    g->bites += view->arrival_count;
    if (frame % 60 == 0)
        printf("%2d s: %d agents, %d kills, %d bites\n", frame / 60, view->count, g->kills,
               g->bites);

    if (frame % 4 == 0)
        shoot(g);
    if (frame == 900 && !mote_crowd_set_cost(g->horde, 48, 72, 1, 4, 0, &g->error))
        return false;
    return frame % 180 != 0 || throw_grenade(g);
}

int main(void) {
    game g = {0};
    mote_crowd_desc desc = mote_crowd_defaults();
    desc.map.width = desc.map.height = SIDE;
    desc.contacts = true;

    mote_context *context = mote_context_create(NULL, &g.error);
    g.horde = context ? mote_crowd_create(context, &desc, &g.error) : NULL;
    bool playing = g.horde && build_walls(&g) && spawn(&g);
    for (int frame = 1; playing && frame <= 30 * 60; frame++)
        playing = play_frame(&g, frame);

    if (!playing)
        fprintf(stderr, "%s\n", g.error.message);
    mote_crowd_destroy(g.horde);
    mote_context_destroy(context);
    return playing ? 0 : 1;
}
