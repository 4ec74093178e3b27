// examples/swarm.yaml as a plain loop over structs, with a scalar form of mote's 3D curl noise.
#include "peers.h"

#include <math.h>
#include <stdint.h>

// The scene's values, and the defaults of its operators.
#define CURL_STRENGTH 3.0f
#define CURL_SCALE (0.8f / 3) // an eddy is three of the noise's cells across
#define CURL_DRIFT (0.3f / 3)
#define CURL_SEED 0u
#define ATTRACTION 1.5f
#define DRAG 0.9f
#define FAST_SPEED 3.0f

// What one cell along each skewed axis adds to a corner's code.
#define CODE_X 0x63b8345fu
#define CODE_Y 0x3c7c93a9u
#define CODE_Z 0x27557cfdu

typedef struct vec3 {
    float x, y, z;
} vec3;

static inline float dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 add_scaled(vec3 a, vec3 b, float scale) {
    return (vec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline uint32_t hash(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

static inline int floor_to_int(float value) {
    int whole = (int)value;
    return whole - (value < (float)whole);
}

// Adds the vortex ring of the corner at the offset d. It has no branches, as scattered particles
// would mispredict them.
static inline vec3 add_ring(vec3 flow, vec3 d, uint32_t code) {
    uint32_t bits = hash(code);
    vec3 axis = {(float)(int32_t)bits, (float)(int32_t)(bits << 8), (float)(int32_t)(bits << 16)};

    float t = 0.5f - dot(d, d);
    t = 0.5f * (t + fabsf(t));
    float square = t * t;
    float along = square * (t * (4.0f / 3) - 0.5f);
    float outward = square * dot(axis, d);
    float spin = square * (float)(1 - 2 * (int)(bits & 1));

    flow.x += along * axis.x + outward * d.x + spin * (d.y * axis.z - d.z * axis.y);
    flow.y += along * axis.y + outward * d.y + spin * (d.z * axis.x - d.x * axis.z);
    flow.z += along * axis.z + outward * d.z + spin * (d.x * axis.y - d.y * axis.x);
    return flow;
}

// The sum over the four corners of the simplex around p. It leaves out mote's wrapping of y, which
// matters only after an hour of drift.
static inline vec3 curl_noise(vec3 p, uint32_t key) {
    float skew = (p.x + p.y + p.z) * (1.0f / 3);
    int i = floor_to_int(p.x + skew);
    int j = floor_to_int(p.y + skew);
    int k = floor_to_int(p.z + skew);
    uint32_t code = key + (uint32_t)i * CODE_X + (uint32_t)j * CODE_Y + (uint32_t)k * CODE_Z;

    float unskew = (float)(i + j + k) * (1.0f / 6);
    vec3 d = {p.x - (float)i + unskew, p.y - (float)j + unskew, p.z - (float)k + unskew};

    // The walk to the far corner takes the axes in the order of these ranks, highest first.
    int rank_x = (d.x >= d.y) + (d.x >= d.z);
    int rank_y = (d.y > d.x) + (d.y >= d.z);
    int rank_z = 3 - rank_x - rank_y;

    vec3 flow = {0, 0, 0};
    for (int corner = 0; corner < 4; corner++) {
        int di = rank_x + corner > 2;
        int dj = rank_y + corner > 2;
        int dk = rank_z + corner > 2;
        float back = (float)corner * (1.0f / 6);
        vec3 offset = {d.x - (float)di + back, d.y - (float)dj + back, d.z - (float)dk + back};
        flow = add_ring(flow, offset, code + di * CODE_X + dj * CODE_Y + dk * CODE_Z);
    }

    const float to_unit_length = 23.31f * 0x1p-31f;
    return (vec3){flow.x * to_unit_length, flow.y * to_unit_length, flow.z * to_unit_length};
}

void swarm_in_plain_c(void *state) {
    // #3366ff and #ff4d1a, in linear light.
    static const float slow[4] = {0.0331048f, 0.1328683f, 1, 1};
    static const float fast[4] = {1, 0.0742136f, 0.0103298f, 1};

    plain_swarm *swarm = state;
    const uint32_t key = hash(CURL_SEED + 0x9e3779b9u);
    const float drift = CURL_DRIFT * STEP * (float)swarm->steps++;

    // Drag is integrated exactly over the step.
    const float decay = expf(-DRAG * STEP);
    const float gain = -expm1f(-DRAG * STEP) / DRAG;

    for (colored_particle *p = swarm->particles; p < swarm->particles + POINTS; p++) {
        float *position = p->motion.position;
        float *velocity = p->motion.velocity;
        vec3 at = {position[0], position[1], position[2]};
        vec3 sample = {at.x * CURL_SCALE, at.y * CURL_SCALE + drift, at.z * CURL_SCALE};

        vec3 v = {velocity[0] * decay, velocity[1] * decay, velocity[2] * decay};
        v = add_scaled(v, curl_noise(sample, key), CURL_STRENGTH * gain);
        v = add_scaled(v, at, -ATTRACTION * gain / sqrtf(dot(at, at)));
        at = add_scaled(at, v, STEP);
        p->motion = (particle){{at.x, at.y, at.z}, {v.x, v.y, v.z}};

        float heat = sqrtf(dot(v, v)) * (1 / FAST_SPEED);
        heat = heat < 1 ? heat : 1;
        for (int k = 0; k < 4; k++)
            p->color[k] = slow[k] + (fast[k] - slow[k]) * heat;
    }
}
