// The five-call recipe as a C programmer would first write it.
#include "peers.h"

#include <string.h>

static float clamp(float value, float high) {
    return value < 0 ? 0 : value > high ? high : value;
}

static void splat(recipe *state) {
    const mote_flow_grid grid = state->grid;
    float per_cell = 1 / grid.cell;

    memset(grid.density, 0, sizeof(float) * grid.width * grid.height);
    for (int i = 0; i < state->count; i++) {
        int column = (int)(state->x[i] * per_cell);
        int row = (int)(state->y[i] * per_cell);
        if (column >= 0 && column < grid.width && row >= 0 && row < grid.height)
            grid.density[row * grid.width + column] += 1;
    }
}

static void solve(recipe *state) {
    const mote_flow_grid grid = state->grid;
    int width = grid.width;
    float *p = grid.pressure;

    memset(p, 0, sizeof(float) * width * grid.height);
    for (int i = 0; i < width * grid.height; i++)
        grid.excess[i] = grid.density[i] > DENSITY_LIMIT ? grid.density[i] - DENSITY_LIMIT : 0;

    for (int iteration = 0; iteration < 2; iteration++)
        for (int row = 1; row < grid.height - 1; row++)
            for (int i = row * width + 1; i < (row + 1) * width - 1; i++)
                p[i] = (p[i - width] + p[i + width] + p[i + 1] + grid.excess[i] + p[i - 1]) / 4;
}

static void steer(recipe *state) {
    const mote_flow_grid grid = state->grid;
    int width = grid.width;

    for (int row = 0; row < grid.height; row++)
        for (int column = 0; column < width; column++) {
            int i = row * width + column;
            const float *p = grid.pressure + i;
            float x = state->base_x[i] - (p[column < width - 1] - p[-(column > 0)]) / 2;
            float y = state->base_y[i] -
                      (p[row < grid.height - 1 ? width : 0] - p[row > 0 ? -width : 0]) / 2;
            float length = sqrtf(x * x + y * y);
            float scale = length > 0 ? SPEED / length : 0;
            grid.velocity[i] = (mote_vec2){x * scale, y * scale};
        }
}

static float lerp(float a, float b, float t) {
    return a + (b - a) * t;
}

static void move(recipe *state) {
    const mote_flow_grid grid = state->grid;
    float per_cell = 1 / grid.cell;
    float last_x = (float)grid.width - 1.001f;
    float last_y = (float)grid.height - 1.001f;

    for (int i = 0; i < state->count; i++) {
        float x = clamp(state->x[i] * per_cell - 0.5f, last_x);
        float y = clamp(state->y[i] * per_cell - 0.5f, last_y);
        int column = (int)x;
        int row = (int)y;
        float u = x - (float)column;
        float v = y - (float)row;

        const mote_vec2 *north = grid.velocity + row * grid.width + column;
        const mote_vec2 *south = north + grid.width;
        float vx = lerp(lerp(north[0].x, north[1].x, u), lerp(south[0].x, south[1].x, u), v);
        float vy = lerp(lerp(north[0].y, north[1].y, u), lerp(south[0].y, south[1].y, u), v);
        state->x[i] += vx * STEP_SECONDS;
        state->y[i] += vy * STEP_SECONDS;
    }
}

void plain_recipe_frame(recipe *state) {
    splat(state);
    solve(state);
    steer(state);
    move(state);
}
