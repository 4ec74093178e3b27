// Draws the game, straight from mote's columns. SDL joins the quads into a few draw calls.
#include "draw.h"

static void draw_bar(SDL_Renderer *renderer, mote_vec2 from, mote_vec2 to, float width,
                     SDL_Color color) {
    static const int corners[] = {0, 1, 2, 2, 1, 3};
    mote_vec2 along = mote_vec2_normalize(mote_vec2_sub(to, from));
    mote_vec2 across = mote_vec2_make(-along.y, along.x);

    SDL_Vertex vertices[4];
    for (int i = 0; i < 4; i++) {
        mote_vec2 at =
            mote_vec2_add_scaled(i < 2 ? from : to, across, width / (i % 2 ? 2.0f : -2.0f));
        vertices[i] = (SDL_Vertex){{at.x * PIXELS, at.y * PIXELS}, color, {0, 0}};
    }
    SDL_RenderGeometry(renderer, NULL, vertices, 4, corners, 6);
}

static void draw_square(SDL_Renderer *renderer, mote_vec2 centre, float side, SDL_Color color) {
    mote_vec2 half = mote_vec2_make(side / 2, 0);
    draw_bar(renderer, mote_vec2_sub(centre, half), mote_vec2_add(centre, half), side, color);
}

static void draw_walls(SDL_Renderer *renderer, const game *g) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            if (g->terrain[row][column] == 0)
                draw_square(renderer, mote_vec2_make((float)column + 0.5f, (float)row + 0.5f), 1,
                            (SDL_Color){44, 52, 74, 255});
}

// Each agent is a dart that points the way it goes.
static void draw_horde(SDL_Renderer *renderer, const mote_crowd_view *view) {
    for (int i = 0; i < view->count; i++) {
        mote_vec2 at = mote_vec2_make(view->x[i], view->y[i]);
        float heading = mote_vec2_angle(mote_vec2_make(view->vx[i], view->vy[i]));
        SDL_Color color = {70, (Uint8)(170 + view->agents[i] * 37 % 70), 150, 255};

        SDL_Vertex tips[3];
        for (int k = 0; k < 3; k++) {
            mote_vec2 direction = mote_vec2_from_angle(heading + 2.4f * (float)(k - 1));
            mote_vec2 tip = mote_vec2_add_scaled(at, direction, 1.5f * AGENT_RADIUS);
            tips[k] = (SDL_Vertex){{tip.x * PIXELS, tip.y * PIXELS}, color, {0, 0}};
        }
        SDL_RenderGeometry(renderer, NULL, tips, 3, NULL, 0);
    }
}

// mote's colours are linear, and a square root is near enough to sRGB.
static Uint8 encode(float linear) {
    return (Uint8)(255 * sqrtf(linear));
}

static void draw_sparks(SDL_Renderer *renderer, const mote_sim *sim) {
    static const char *const names[] = {"Cd.r", "Cd.g", "Cd.b", "Cd.a", "vel.x", "vel.y"};
    const float *columns[6];
    for (int k = 0; k < 6; k++)
        columns[k] = mote_sim_column(sim, NULL, names[k]);

    const mote_points *points = mote_sim_points(sim, NULL);
    for (int i = 0; i < points->count; i++) {
        mote_vec2 at = mote_vec2_make(points->x[i], points->y[i]);
        mote_vec2 velocity = mote_vec2_make(columns[4][i], columns[5][i]);
        SDL_Color color = {encode(columns[0][i]), encode(columns[1][i]), encode(columns[2][i]),
                           (Uint8)(200 * columns[3][i])};
        draw_bar(renderer, at, mote_vec2_add_scaled(at, velocity, -0.04f), 0.08f, color);
    }
}

static void draw_meter(SDL_Renderer *renderer, float y, float part, SDL_Color color) {
    draw_bar(renderer, mote_vec2_make(22, y), mote_vec2_make(22 + 20 * fmaxf(part, 0), y), 0.25f,
             color);
}

void draw_game(SDL_Renderer *renderer, const game *g) {
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_NONE);
    SDL_SetRenderDrawColor(renderer, 10, 12, 20, 255);
    SDL_RenderClear(renderer);
    draw_walls(renderer, g);
    draw_horde(renderer, mote_crowd_look(g->horde));

    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_ADD);
    draw_sparks(renderer, g->sparks.sim);
    draw_bar(renderer, g->player, g->shot_end, 0.1f, (SDL_Color){160, 210, 255, 255});
    if (g->health > 0)
        draw_square(renderer, g->player, 0.7f, (SDL_Color){255, 255, 255, 255});

    draw_meter(renderer, 0.7f, g->health / FULL_HEALTH, (SDL_Color){255, 80, 90, 255});
    draw_meter(renderer, 1.2f, g->blast_charge, (SDL_Color){90, 160, 255, 255});
}
