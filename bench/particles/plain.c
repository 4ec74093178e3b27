// The orbit and the swarm as plain loops over structs.
#include "peers.h"

#include <math.h>

#define STEP (1.0f / 60)

static float length(const float v[3]) {
    return sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

void orbit_in_plain_c(void *particles) {
    for (particle *p = particles; p < (particle *)particles + POINTS; p++) {
        float pull = -4.0f / length(p->position);
        p->velocity[0] = (p->velocity[0] + p->position[0] * pull * STEP) * 0.99f;
        p->velocity[1] = (p->velocity[1] + (p->position[1] * pull - 9.81f) * STEP) * 0.99f;
        p->velocity[2] = (p->velocity[2] + p->position[2] * pull * STEP) * 0.99f;
        p->position[0] += p->velocity[0] * STEP;
        p->position[1] += p->velocity[1] * STEP;
        p->position[2] += p->velocity[2] * STEP;
    }
}

static inline int floor_to_int(float value) {
    int whole = (int)value;
    return whole - (value < (float)whole);
}

static inline float corner(const unsigned char *shuffle, int i, int j, int k, float x, float y,
                           float z) {
    static const float edges[16][3] = {
        {1, 1, 0},  {-1, 1, 0},  {1, -1, 0}, {-1, -1, 0}, {1, 0, 1},  {-1, 0, 1},
        {1, 0, -1}, {-1, 0, -1}, {0, 1, 1},  {0, -1, 1},  {0, 1, -1}, {0, -1, -1},
        {1, 1, 0},  {-1, 1, 0},  {0, -1, 1}, {0, -1, -1},
    };
    float reach = 0.5f - x * x - y * y - z * z;
    if (reach <= 0)
        return 0;

    const float *slope = edges[shuffle[(i & 255) + shuffle[(j & 255) + shuffle[k & 255]]] & 15];
    reach *= reach;
    return reach * reach * (slope[0] * x + slope[1] * y + slope[2] * z);
}

// Perlin's simplex noise in its usual scalar form, with a permutation table.
static float simplex(const unsigned char *shuffle, float x, float y, float z) {
    const float sixth = 1.0f / 6;
    float skew = (x + y + z) * (1.0f / 3);
    int i = floor_to_int(x + skew);
    int j = floor_to_int(y + skew);
    int k = floor_to_int(z + skew);

    float unskew = (float)(i + j + k) * sixth;
    x += unskew - (float)i;
    y += unskew - (float)j;
    z += unskew - (float)k;

    // The path to the far corner takes the axes in order of these ranks.
    int rank_x = (x >= y) + (x >= z);
    int rank_y = (y > x) + (y >= z);
    int rank_z = 3 - rank_x - rank_y;

    float sum = corner(shuffle, i, j, k, x, y, z) +
                corner(shuffle, i + 1, j + 1, k + 1, x - 0.5f, y - 0.5f, z - 0.5f);
    for (int taken = 1; taken <= 2; taken++) {
        int di = rank_x + taken > 2;
        int dj = rank_y + taken > 2;
        int dk = rank_z + taken > 2;
        float back = (float)taken * sixth;
        sum += corner(shuffle, i + di, j + dj, k + dk, x - (float)di + back, y - (float)dj + back,
                      z - (float)dk + back);
    }
    return 32 * sum;
}

// From central differences of one noise.
static void six_sample_curl(const unsigned char *shuffle, float x, float y, float z,
                            float curl[3]) {
    const float h = 0.01f;
    float dx = (simplex(shuffle, x + h, y, z) - simplex(shuffle, x - h, y, z)) * (0.5f / h);
    float dy = (simplex(shuffle, x, y + h, z) - simplex(shuffle, x, y - h, z)) * (0.5f / h);
    float dz = (simplex(shuffle, x, y, z + h) - simplex(shuffle, x, y, z - h)) * (0.5f / h);
    curl[0] = dy - dz;
    curl[1] = dz - dx;
    curl[2] = dx - dy;
}

void swarm_in_plain_c(void *state) {
    static const float slow[4] = {0.033f, 0.133f, 1, 1};
    static const float fast[4] = {1, 0.074f, 0.01f, 1};

    plain_swarm *swarm = state;
    const float decay = expf(-0.9f * STEP);
    for (colored_particle *p = swarm->particles; p < swarm->particles + POINTS; p++) {
        float *position = p->motion.position;
        float *velocity = p->motion.velocity;
        float curl[3];
        six_sample_curl(swarm->shuffle, 0.8f * position[0], 0.8f * position[1] + 0.1f * swarm->time,
                        0.8f * position[2], curl);

        float pull = -1.5f / length(position);
        for (int k = 0; k < 3; k++) {
            velocity[k] = velocity[k] * decay + (3 * curl[k] + pull * position[k]) * STEP;
            position[k] += velocity[k] * STEP;
        }

        float heat = length(velocity) * (1.0f / 3);
        heat = heat < 1 ? heat : 1;
        for (int k = 0; k < 4; k++)
            p->color[k] = slow[k] + (fast[k] - slow[k]) * heat;
    }
    swarm->time += STEP;
}
