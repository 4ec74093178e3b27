// The rules of the game. It is played in metres, with y down the screen.
#pragma once

#include <mote/crowd.h>
#include <mote/math/random.h>
#include <mote/sim.h>

#define COLUMNS 64
#define ROWS 36
#define STEP (1.0f / 60)
#define FULL_HEALTH 100
#define AGENT_RADIUS 0.2f

typedef struct controls {
    mote_vec2 walk; // no longer than 1
    mote_vec2 aim;  // a position in the arena
    bool fires;
    bool blasts;
} controls;

typedef struct sparks {
    mote_effect *effect;
    mote_sim *sim;
    int direction; // the handle of the emitter's direction parameter
} sparks;

typedef struct game {
    float terrain[ROWS][COLUMNS]; // 0 for a wall
    mote_crowd *horde;
    sparks sparks;
    mote_random random;

    mote_vec2 player;
    mote_vec2 shot_end; // the player's position, if there was no shot
    float health;
    float blast_charge;    // ready at 1
    float spawn_remainder; // the fraction of an agent left over from the last step
    int steps;
    int kills;
} game;

// Each of these fills `error` if it fails.
bool game_open(game *g, mote_context *context, mote_error *error);
bool game_step(game *g, controls input, mote_error *error);
void game_close(game *g);

// What a middling player would do.
controls game_autopilot(game *g);

bool sparks_open(sparks *s, mote_context *context, mote_error *error);
bool sparks_spawn(sparks *s, mote_vec2 position, mote_vec2 direction, int count, mote_error *error);
void sparks_close(sparks *s);
