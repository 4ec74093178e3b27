// Follows Macklin and others, "Small Steps in Physics Simulation", 2019. It solves only the edges:
// there is no bending, no air and no collision. They are listed by colour, so that the CPU can
// overlap one with the next.
#include "plain_xpbd.h"

#include "mote/math/vec3.h"
#include "support/race.h"

#include <stdlib.h>

typedef struct particle {
    mote_vec3 position;
    float inverse_mass;
    mote_vec3 before;
} particle;

typedef struct edge {
    int ends[2];
    float rest;
} edge;

struct plain_cloth {
    particle *particles;
    int particle_count;
    edge *edges;
    int edge_count;
    int small_steps;
};

static void add_edge(plain_cloth *cloth, int from, int to) {
    float rest = mote_vec3_distance(cloth->particles[from].position, cloth->particles[to].position);
    cloth->edges[cloth->edge_count++] = (edge){{from, to}, rest};
}

plain_cloth *plain_cloth_create(int columns, int rows, float spacing, int small_steps) {
    int count = columns * rows;
    plain_cloth *cloth = race_allocate(sizeof *cloth);
    *cloth = (plain_cloth){race_allocate(count * sizeof(particle)), count,
                           race_allocate(3 * sizeof(edge) * count), 0, small_steps};
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x++) {
            mote_vec3 at = mote_vec3_make((float)x * spacing, (float)-y * spacing, 0);
            cloth->particles[y * columns + x] = (particle){at, x > 0 ? 1.0f : 0.0f, at};
        }
    }

    for (int color = 0; color < 6; color++) {
        for (int i = 0; i < count; i++) {
            int x = i % columns;
            int y = i / columns;
            int is_odd = (x + y) % 2;
            if (color == x % 2 && x < columns - 1)
                add_edge(cloth, i, i + 1);
            if (color == 2 + y % 2 && y < rows - 1)
                add_edge(cloth, i, i + columns);
            if (color == 4 + is_odd && x < columns - 1 && y < rows - 1)
                add_edge(cloth, i + is_odd, i + columns + 1 - is_odd);
        }
    }
    return cloth;
}

void plain_cloth_destroy(plain_cloth *cloth) {
    free(cloth->particles);
    free(cloth->edges);
    free(cloth);
}

static void project(particle *a, particle *b, float rest) {
    mote_vec3 apart = mote_vec3_sub(b->position, a->position);
    float length = mote_vec3_length(apart);
    float mobility = a->inverse_mass + b->inverse_mass;
    if (length == 0 || mobility == 0)
        return;

    float share = (length - rest) / (length * mobility);
    a->position = mote_vec3_add_scaled(a->position, apart, share * a->inverse_mass);
    b->position = mote_vec3_add_scaled(b->position, apart, -share * b->inverse_mass);
}

void plain_cloth_step(void *state) {
    const plain_cloth *cloth = state;
    float dt = 1.0f / 60 / (float)cloth->small_steps;
    for (int step = 0; step < cloth->small_steps; step++) {
        for (particle *p = cloth->particles; p < cloth->particles + cloth->particle_count; p++) {
            mote_vec3 travel = mote_vec3_sub(p->position, p->before);
            travel.y -= 9.81f * dt * dt * p->inverse_mass;
            p->before = p->position;
            p->position = mote_vec3_add(p->position, travel);
        }
        for (const edge *e = cloth->edges; e < cloth->edges + cloth->edge_count; e++)
            project(&cloth->particles[e->ends[0]], &cloth->particles[e->ends[1]], e->rest);
    }
}
