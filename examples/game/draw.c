// Agents are drawn straight from the crowd's columns, and all effects from one vertex buffer.
#include "draw.h"

#include <stddef.h>

#define MAX_QUADS 20000
#define BALL_SIDE 32

typedef struct vertex {
    float position[3], uv[2], color[4];
} vertex;

// mote's colours are linear, and a square root is near enough to sRGB.
static SDL_Color encode(float r, float g, float b, float a) {
    return (SDL_Color){
        (Uint8)(255 * sqrtf(mote_clamp(r, 0, 1))), (Uint8)(255 * sqrtf(mote_clamp(g, 0, 1))),
        (Uint8)(255 * sqrtf(mote_clamp(b, 0, 1))), (Uint8)(255 * mote_clamp(a, 0, 1))};
}

static SDL_Texture *upload(const screen *s, const mote_texture *image, SDL_BlendMode blend) {
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, image->width, image->height, 32, SDL_PIXELFORMAT_RGBA32);
    for (int i = 0; surface && i < image->width * image->height; i++) {
        mote_vec4 t = image->texels[i];
        ((SDL_Color *)surface->pixels)[i] =
            encode(t.x, t.y, t.z, blend == SDL_BLENDMODE_ADD ? 1 : t.w);
    }

    SDL_Texture *texture = SDL_CreateTextureFromSurface(s->renderer, surface);
    SDL_SetTextureBlendMode(texture, blend);
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    SDL_FreeSurface(surface);
    return texture;
}

// Lit from the top left.
static SDL_Texture *make_ball(const screen *s) {
    static mote_vec4 texels[BALL_SIDE][BALL_SIDE];
    for (int y = 0; y < BALL_SIDE; y++)
        for (int x = 0; x < BALL_SIDE; x++) {
            mote_vec2 at = mote_vec2_make(((float)x + 0.5f) / 16 - 1, ((float)y + 0.5f) / 16 - 1);
            float light = expf(-1.6f * mote_vec2_distance(at, mote_vec2_make(-0.3f, -0.3f)) + 0.4f);
            texels[y][x] = mote_vec4_make(light, light, light, 6 * (1 - mote_vec2_length(at)));
        }
    return upload(s, &(mote_texture){BALL_SIDE, BALL_SIDE, 1, texels[0]}, SDL_BLENDMODE_BLEND);
}

static void fill(const screen *s, float x, float y, float width, float height, SDL_Color color) {
    SDL_SetRenderDrawColor(s->renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRectF(s->renderer,
                        &(SDL_FRect){x * PIXELS, y * PIXELS, width * PIXELS, height * PIXELS});
}

static bool is_wall(const game *g, mote_vec2 at) {
    return at.y > 0 && at.y < ROWS && mote_crowd_probe(g->crowd, at, SQUAD).cost == 0;
}

// The beacon lights the floor, and walls have a dark face toward the viewer.
static void draw_arena(const screen *s, const game *g) {
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        int row = i / COLUMNS;
        mote_vec2 at = mote_vec2_make((float)(i % COLUMNS) + 0.5f, (float)row + 0.5f);
        float distance = mote_vec2_distance(at, mote_vec2_make(COLUMNS / 2.0f, ROWS / 2.0f));
        float light = 0.03f / (1 + distance * distance / 50) * ((i + row) % 2 ? 1 : 0.88f);

        bool is_solid = is_wall(g, at);
        light = is_solid ? 0.05f + 4 * light : light;
        fill(s, at.x - 0.5f, at.y - 0.5f, 1, 1,
             encode(0.002f + 0.4f * light, 0.002f + 0.7f * light, 0.005f + 1.4f * light, 1));
        if (is_solid && !is_wall(g, mote_vec2_make(at.x, at.y + 1)))
            fill(s, at.x - 0.5f, at.y + 0.1f, 1, 0.4f, (SDL_Color){0, 0, 10, 130});
    }
}

static void draw_ball(const screen *s, float x, float y, float radius, SDL_Color color) {
    SDL_SetTextureColorMod(s->ball, color.r, color.g, color.b);
    SDL_RenderCopyF(s->renderer, s->ball, NULL,
                    &(SDL_FRect){(x - radius) * PIXELS, (y - radius) * PIXELS, 2 * radius * PIXELS,
                                 2 * radius * PIXELS});
}

static void draw_agents(const screen *s, const mote_crowd_view *agents) {
    for (int i = 0; i < agents->count; i++) {
        float radius = 1.25f * agents->radii[i];
        float pace = hypotf(agents->vx[i], agents->vy[i]) / 4;
        SDL_Color color = {90, 200, 255, 255};
        if (agents->teams[i] == HORDE)
            color = radius > 0.5f
                        ? (SDL_Color){200, 110, 255, 255}
                        : encode(0.5f + 0.6f * pace, 0.02f + 0.12f * pace * pace, 0.1f, 1);
        if (agents->attributes[SELECTED][i] > 0)
            color = (SDL_Color){150, 255, 190, 255};
        draw_ball(s, agents->x[i], agents->y[i], radius, color);
    }
}

// All of this game's effects are additive.
static void draw_batch(screen *s, const mote_world *world, mote_batch batch,
                       const vertex *vertices) {
    SDL_Texture **texture = &s->textures[batch.texture];
    if (!*texture)
        *texture = upload(s, mote_world_texture(world, batch.texture), SDL_BLENDMODE_ADD);

    for (int quad = batch.first; quad < batch.first + batch.count; quad++) {
        SDL_Vertex corners[4];
        for (int i = 0; i < 4; i++) {
            const vertex *v = &vertices[4 * quad + i];
            corners[i] = (SDL_Vertex){{v->position[0] * PIXELS, v->position[1] * PIXELS},
                                      encode(v->color[0], v->color[1], v->color[2], 1),
                                      {mote_clamp(v->uv[0], 0, 1), mote_clamp(v->uv[1], 0, 1)}};
        }
        SDL_RenderGeometry(s->renderer, *texture, corners, 4, (const int[]){0, 1, 2, 2, 1, 3}, 6);
    }
}

static bool draw_effects(screen *s, mote_world *world, mote_error *error) {
    mote_camera camera = mote_camera_defaults();
    camera.projection = MOTE_PROJECTION_ORTHOGRAPHIC;
    camera.target = mote_vec3_make(COLUMNS / 2.0f, ROWS / 2.0f, 0);
    camera.position = mote_vec3_make(COLUMNS / 2.0f, ROWS / 2.0f, 50);
    camera.height = ROWS;

    static vertex vertices[4 * MAX_QUADS];
    mote_quad_buffer quads = mote_quad_buffer_defaults();
    quads.vertices = vertices;
    quads.capacity = MAX_QUADS;
    quads.max_batches = MAX_TEXTURES;
    quads.stride = sizeof(vertex);
    quads.position = offsetof(vertex, position);
    quads.uv = offsetof(vertex, uv);
    quads.color = offsetof(vertex, color);
    if (!mote_world_set_view(world, &camera, WIDTH, HEIGHT, error))
        return false;

    const mote_world_frame *frame = mote_world_draw(world, &quads, error);
    for (int i = 0; frame && i < frame->batch_count; i++)
        draw_batch(s, world, frame->batches[i], vertices);
    s->quads = frame ? frame->quad_count : 0;
    return frame != NULL;
}

static void draw_meter(const screen *s, float y, float part, SDL_Color color) {
    fill(s, 24, y, 16, 0.3f, (SDL_Color){255, 255, 255, 30});
    fill(s, 24, y, 16 * part, 0.3f, color);
}

bool draw_game(screen *s, const game *g, const SDL_FRect *selection, mote_error *error) {
    s->ball = s->ball ? s->ball : make_ball(s);
    SDL_SetRenderDrawBlendMode(s->renderer, SDL_BLENDMODE_BLEND);
    draw_arena(s, g);
    draw_agents(s, g->agents);
    draw_meter(s, 0.8f, game_beacon_health(g) / BEACON_HEALTH, (SDL_Color){90, 200, 255, 255});
    draw_meter(s, 1.4f, g->now.mortar_charge, (SDL_Color){255, 160, 60, 255});

    SDL_SetRenderDrawColor(s->renderer, 150, 255, 190, 200);
    if (selection)
        SDL_RenderDrawRectF(s->renderer, selection);
    return draw_effects(s, g->effects->world, error);
}
