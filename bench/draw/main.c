// A million small sprites at 1280 x 720, beside as many GL points on Mesa's llvmpipe; then the
// other render styles.
//
// mote's frame is all of it: clearing, soft sprites in floats, bloom, tone mapping and dither.
// llvmpipe only clears and adds one 8-bit pixel for each point.
#include "liquid.h"
#include "llvmpipe.h"
#include "styles.h"
#include "support/race.h"

#include "math/hash.h"
#include "render/software/sprites.h"
#include "render/software/tone_map.h"

#include <stdio.h>

#define POINTS 1000000
#define WIDTH 1280
#define HEIGHT 720
#define THREADS 2

#define SMALL 0.005f // metres: under a pixel
#define LARGE 0.5f

typedef struct frame {
    mote_context *context;
    hdr_framebuffer framebuffer;
    sprite_pass *sprite_pass;
    view eye;
    sprite_set sprites;
} frame;

static gl_point points[POINTS];
static float columns[6][POINTS];
static uint8_t ours[HEIGHT][WIDTH][3];
static uint8_t theirs[HEIGHT][WIDTH][4];

static float random_unit(uint32_t *counter) {
    return (float)(vi_hash(++*counter) >> 8) * 0x1p-24f;
}

// A box that nearly fills the picture, off centre, in no order: the worst case for the caches.
static void scatter(void) {
    static const float low[6] = {-3.8f, -2.3f, -2, 0, 0, 0};
    static const float high[6] = {4.2f, 2, 2, 1, 1, 1};
    uint32_t counter = 0;

    for (int i = 0; i < POINTS; i++) {
        for (int k = 0; k < 6; k++)
            columns[k][i] = mote_lerp(low[k], high[k], random_unit(&counter));
        points[i] = (gl_point){{columns[0][i], columns[1][i], columns[2][i]},
                               {columns[3][i], columns[4][i], columns[5][i]}};
    }
}

static bool open_frame(frame *picture, int threads, float size) {
    mote_context_desc desc = race_context_desc(threads);
    mote_camera camera = mote_camera_defaults();
    *picture = (frame){.context = mote_context_create(&desc, NULL),
                       .eye = view_of(&camera),
                       .sprites = {.count = POINTS,
                                   .position = {columns[0], columns[1], columns[2]},
                                   .color = {columns[3], columns[4], columns[5]},
                                   .tint = {1, 1, 1},
                                   .size = size}};

    if (picture->context &&
        mote_framebuffer_create(&picture->framebuffer, picture->context, WIDTH, HEIGHT))
        picture->sprite_pass = mote_sprite_pass_create(&picture->framebuffer);
    return picture->sprite_pass != NULL;
}

static void close_frame(frame *picture) {
    mote_sprite_pass_destroy(picture->sprite_pass);
    mote_framebuffer_release(&picture->framebuffer);
    mote_context_destroy(picture->context);
}

static void draw_frame(void *state) {
    frame *picture = state;
    tone_settings tone = {.exposure = 0.5f, .bloom = 0.1f};
    mote_framebuffer_clear(&picture->framebuffer);
    mote_draw_sprites(picture->sprite_pass, &picture->eye, &picture->sprites);
    mote_tone_map(&picture->framebuffer, &tone, &ours[0][0][0]);
}

// Whether both drew the same cloud: the correlation of their greens, over blocks of 16 x 16.
static double likeness(void) {
    double count = 0, a = 0, b = 0, aa = 0, ab = 0, bb = 0;
    for (int top = 0; top < HEIGHT; top += 16) {
        for (int left = 0; left < WIDTH; left += 16) {
            double our_sum = 0, their_sum = 0;
            for (int i = 0; i < 256; i++) {
                int y = top + i / 16;
                int x = left + i % 16;
                double level = ours[y][x][1];
                our_sum += level * level; // roughly linear light again
                their_sum += theirs[HEIGHT - 1 - y][x][1];
            }
            count++;
            a += our_sum;
            b += their_sum;
            aa += our_sum * our_sum;
            ab += our_sum * their_sum;
            bb += their_sum * their_sum;
        }
    }
    return (ab - a * b / count) / sqrt((aa - a * a / count) * (bb - b * b / count));
}

int main(void) {
    scatter();
    mote_camera camera = mote_camera_defaults();
    mote_mat4 transform = mote_mat4_mul(
        mote_mat4_perspective(mote_radians(camera.fov), (float)WIDTH / HEIGHT, 0.1f, 100),
        mote_mat4_look_at(camera.position, camera.target, camera.up));

    llvmpipe peer = {WIDTH, HEIGHT, POINTS};
    frame small, single, large;
    if (!llvmpipe_open(&peer, THREADS, points, transform) || !open_frame(&small, THREADS, SMALL) ||
        !open_frame(&single, 1, SMALL) || !open_frame(&large, THREADS, LARGE))
        return 1;

    frame empty = small;
    empty.sprites.count = 0;
    contender contenders[] = {
        {"llvmpipe, GL points, two threads", llvmpipe_draw, &peer, 0},
        {"mote, two threads", draw_frame, &small, 0},
        {"mote, one thread", draw_frame, &single, 0},
        {"mote, two threads, sprites 60 pixels wide", draw_frame, &large, 0},
        {"mote, two threads, no sprites", draw_frame, &empty, 0},
    };
    race("Drawing 1M points at 1280 x 720", contenders, COUNT_OF(contenders), 4);

    draw_frame(&small);
    llvmpipe_read(&peer, &theirs[0][0][0]);
    bool met = race_at_least("likeness of the two pictures", likeness(), 0.98);
    met &= race_at_least("mote against llvmpipe", contenders[0].seconds / contenders[1].seconds, 5);

    met &= race_liquid(WIDTH, HEIGHT, THREADS, (contender){"1M points", draw_frame, &small, 0});

    close_frame(&small);
    close_frame(&single);
    close_frame(&large);

    met &= race_styles(WIDTH, HEIGHT, THREADS);
    return met ? 0 : 1;
}
