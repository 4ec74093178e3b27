// The game's effects, which it plays in a world and forgets.
#pragma once

#include <mote/math/vec2.h>
#include <mote/world.h>

typedef enum effect_name {
    SHOT,
    DEATH,
    BLAST,
    FLAME,
    EFFECT_COUNT
} effect_name;

typedef struct effects {
    mote_world *world;
    mote_effect *loaded[EFFECT_COUNT];
} effects;

bool effects_open(effects *fx, mote_context *context, mote_error *error);
void effects_close(effects *fx);

// Plays an effect at `from`, with its x axis toward `to`.
bool effects_play(effects *fx, effect_name name, mote_vec2 from, mote_vec2 to, mote_error *error);
