// The rules of the game: a squad defends a beacon against a horde. It is played in metres, with y
// down the screen.
#pragma once

#include "effects.h"

#include <mote/crowd.h>
#include <mote/math/random.h>

#define COLUMNS 64
#define ROWS 36
#define STEP (1.0f / 60)
#define SQUAD_SIZE 48
#define BEACON_HEALTH 3000.0f

// Each side is a team, for queries, and a group, for goals.
enum {
    SQUAD,
    HORDE
};

// The attributes that each agent carries.
enum {
    HEALTH,
    RELOAD,
    SELECTED,
    ATTRIBUTE_COUNT
};

// With a snapshot of the crowd, this is the whole state of a game.
typedef struct progress {
    mote_random random;
    mote_agent beacon;
    float mortar_charge; // ready at 1
    int steps, kills;
} progress;

typedef struct game {
    mote_crowd *crowd;
    const mote_crowd_view *agents;
    progress now;
    effects *effects;

    progress saved;
    void *snapshot;
    size_t snapshot_size;
} game;

// Each of these that takes an `error` fills it if it fails.
bool game_open(game *g, mote_context *context, effects *fx, mote_error *error);
void game_close(game *g);
bool game_step(game *g, mote_error *error);

bool game_save(game *g, mote_error *error);
bool game_load(game *g, mote_error *error);

// What the player can do.
void game_select(game *g, mote_vec2 corner, mote_vec2 opposite);
bool game_send_selected(game *g, mote_vec2 destination, mote_error *error);
bool game_fire_mortar(game *g, mote_vec2 target, mote_error *error);

// What a middling player would do in this step.
bool game_autopilot(game *g, mote_error *error);

// 0 once the game is lost.
float game_beacon_health(const game *g);
