// slime.yaml as a programmer would first write it in C.
#include "plain_slime.h"

#include <math.h>

#define DT (1.0f / 60)

// The four cells around a position, and the weights of the upper two on each axis.
typedef struct corners {
    int left, right, below, above;
    float x, y;
} corners;

static int wrap(int at, int cells) {
    at %= cells;
    return at < 0 ? at + cells : at;
}

static corners corners_at(float x, float y) {
    x += 0.5f * (TRAIL_WIDTH - 1);
    y += 0.5f * (TRAIL_HEIGHT - 1);
    float left = floorf(x);
    float below = floorf(y);
    return (corners){wrap((int)left, TRAIL_WIDTH),
                     wrap((int)left + 1, TRAIL_WIDTH),
                     wrap((int)below, TRAIL_HEIGHT) * TRAIL_WIDTH,
                     wrap((int)below + 1, TRAIL_HEIGHT) * TRAIL_WIDTH,
                     x - left,
                     y - below};
}

static float sniff(const float *scent, agent a, float turn) {
    corners c = corners_at(a.x + 9 * cosf(a.heading + turn), a.y + 9 * sinf(a.heading + turn));
    return (scent[c.below + c.left] * (1 - c.x) + scent[c.below + c.right] * c.x) * (1 - c.y) +
           (scent[c.above + c.left] * (1 - c.x) + scent[c.above + c.right] * c.x) * c.y;
}

static float next_random(uint32_t *state) {
    *state = *state * 1664525u + 1013904223u;
    return (float)(*state >> 8) * 0x1p-24f;
}

static void move(plain_slime *slime, agent *a) {
    float left = sniff(slime->scent, *a, 0.5f);
    float ahead = sniff(slime->scent, *a, 0);
    float right = sniff(slime->scent, *a, -0.5f);
    if (ahead < left || ahead < right)
        a->heading += left > right ? 0.4f : -0.4f;

    a->heading += 0.3f * (next_random(&slime->random) - 0.5f);
    a->x += 60 * DT * cosf(a->heading);
    a->y += 60 * DT * sinf(a->heading);
}

static void deposit(float *scent, agent a, float amount) {
    corners c = corners_at(a.x, a.y);
    scent[c.below + c.left] += amount * (1 - c.x) * (1 - c.y);
    scent[c.below + c.right] += amount * c.x * (1 - c.y);
    scent[c.above + c.left] += amount * (1 - c.x) * c.y;
    scent[c.above + c.right] += amount * c.x * c.y;
}

static void diffuse(const float *from, float *to, float share, float kept) {
    for (int y = 0; y < TRAIL_HEIGHT; y++) {
        const float *own = from + y * TRAIL_WIDTH;
        const float *below = from + wrap(y - 1, TRAIL_HEIGHT) * TRAIL_WIDTH;
        const float *above = from + wrap(y + 1, TRAIL_HEIGHT) * TRAIL_WIDTH;
        for (int x = 0; x < TRAIL_WIDTH; x++) {
            float sides = own[wrap(x - 1, TRAIL_WIDTH)] + own[wrap(x + 1, TRAIL_WIDTH)];
            to[y * TRAIL_WIDTH + x] =
                kept * (own[x] + share * (sides + below[x] + above[x] - 4 * own[x]));
        }
    }
}

void plain_slime_step(void *state) {
    plain_slime *slime = state;
    for (int i = 0; i < slime->count; i++)
        move(slime, &slime->agents[i]);
    for (int i = 0; i < slime->count; i++)
        deposit(slime->scent, slime->agents[i], 60 * DT);

    float *next = slime->spare;
    diffuse(slime->scent, next, 10 * DT, expf(-6 * DT));
    slime->spare = slime->scent;
    slime->scent = next;
}
