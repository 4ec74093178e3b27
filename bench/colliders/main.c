// Rains on the same hills as meshes of 1,000 and of 100,000 triangles, on scattered boxes, and on
// the other colliders.
#include "mote/scene.h"
#include "support/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POINTS 100000
#define SETTLING_STEPS 130

// Drops fall for 0.6 s, and bounce, slide or lie for the rest of their 2 s. `hits` counts impacts.
#define SCENE                                                                         \
    "mote: 1\nsystems:\n  - name: rain\n    attributes: {hits: float}\n"              \
    "    emit: [box: {rate: 50000, life: 2, position: [0, 2, 0], size: [8, 0, 8]}]\n" \
    "    forces: [gravity]\n    update:\n"
#define COUNTING "      - kernel: {code: 'void main() { hits += float(hitN != vec3(0.0)); }'}\n"

#define RESPONSE "bounce: 0.4, friction: 0.3}"
#define HILLS "0.3 * sin(2.0 * P.x) * cos(2.0 * P.z)"

typedef struct shower {
    mote_effect *effect;
    mote_sim *sim;
    double load_seconds;
} shower;

static const struct {
    const char *name;
    const char *collider;
    bool is_hit;
    int boxes; // on the collider
} kinds[] = {
    {"mesh, 1,000 triangles", "collide_mesh: {file: coarse.obj, " RESPONSE, true, 0},
    {"mesh, 100,000 triangles", "collide_mesh: {file: fine.obj, " RESPONSE, true, 0},
    {"no collider", "limit_speed: {speed: 100}", false, 0},
    {"plane", "collide_plane: {" RESPONSE, true, 0},
    {"sphere", "collide_sphere: {radius: 20, position: [0, -20, 0], " RESPONSE, true, 0},
    {"box", "collide_box: {size: [10, 1, 10], position: [0, -0.5, 0], " RESPONSE, true, 0},
    {"height expression", "collide_height: {height: '" HILLS "', " RESPONSE, true, 0},
    {"field expression",
     "collide_field: {distance: '0.8 * (P.y - " HILLS ")', thickness: 0.2, " RESPONSE, true, 0},
    {"plane and 50 boxes", "collide_plane: {" RESPONSE, true, 50},
    {"plane and 1,000 boxes", "collide_plane: {" RESPONSE, true, 1000},
    {"50 boxes", NULL, false, 50},
    {"plane, where drops die", "collide_plane: {response: kill}", false, 0},
    {"100,000 triangles, where drops die", "collide_mesh: {file: fine.obj, response: kill}", false,
     0},
};

enum {
    COARSE_MESH,
    FINE_MESH,
    PLANE = 3,
    BOX = 5,
    FIFTY_ON_A_PLANE = 8,
    THOUSAND_ON_A_PLANE,
    FIFTY,
    DEADLY_PLANE,
    DEADLY_MESH
};

#define KINDS ((int)(sizeof kinds / sizeof *kinds))

static void write_hills(const char *path, int columns, int rows) {
    FILE *file = fopen(path, "w");
    race_demand(file != NULL, "a mesh cannot be written");
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            double x = 10.0 * column / columns - 5;
            double z = 10.0 * row / rows - 5;
            fprintf(file, "v %.7f %.7f %.7f\n", x, 0.3 * sin(2 * x) * cos(2 * z), z);
        }
    }
    for (int i = 0; i < columns * rows; i++) {
        int corner = 1 + i + i / columns;
        int beyond = corner + columns + 1;
        fprintf(file, "f %d %d %d\nf %d %d %d\n", corner, beyond, corner + 1, corner + 1, beyond,
                beyond + 1);
    }
    fclose(file);
}

static void step(void *state) {
    mote_error error;
    race_require(mote_sim_step(((shower *)state)->sim, &error), &error);
}

// The boxes are turned and tilted, and however many they are, they cover a quarter of the ground.
static char *write_scene(const char *collider, int boxes) {
    size_t room = 1024 + 200 * (size_t)boxes;
    char *text = malloc(room);
    race_demand(text != NULL, "out of memory");

    size_t at = (size_t)snprintf(text, room, SCENE "      - %s\n",
                                 collider ? collider : "limit_speed: {speed: 100}");
    for (int i = 0; i < boxes; i++) {
        double side = 4 / sqrt(boxes);
        at += (size_t)snprintf(
            text + at, room - at,
            "      - collide_box: {name: b%d, position: [%.3f, %.3f, %.3f], size: "
            "[%.3f, %.3f, %.3f], rotation: [%d, %d, 0], " RESPONSE "\n",
            i, 8 * fmod(i * 0.754877666, 1) - 4, side / 2, 8 * fmod(i * 0.569840291, 1) - 4, side,
            side, side, i % 3 * 10, i * 37 % 90);
    }
    snprintf(text + at, room - at, "%s", COUNTING);
    return text;
}

static shower start(mote_context *context, const char *collider, int boxes, bool is_native) {
    char *text = write_scene(collider, boxes);
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = text;
    desc.native = is_native;

    mote_error error;
    double before = race_clock();
    shower made = {mote_effect_load(context, FOLDER "/rain.yaml", &desc, &error), NULL, 0};
    made.load_seconds = race_clock() - before;
    free(text);
    made.sim = made.effect ? mote_sim_create(made.effect, NULL, &error) : NULL;
    race_require(made.sim, &error);
    for (int i = 0; i < SETTLING_STEPS; i++)
        step(&made);
    return made;
}

// The race is fair only if the points do hit, and stay above the hills.
static void check(const shower *rain) {
    const mote_points *points = mote_sim_points(rain->sim, NULL);
    const float *hits = mote_sim_column(rain->sim, NULL, "hits");
    int landed = 0;
    for (int i = 0; i < points->count; i++) {
        landed += hits[i] > 0;
        bool is_central = hypotf(points->x[i], points->z[i]) < 3;
        race_demand(!is_central || points->y[i] > -0.31f, "a point fell through");
    }
    race_demand(landed > 0.6 * POINTS, "too few points hit");
}

static bool race_all(mote_context *context, const char *title, bool is_native) {
    shower showers[KINDS];
    contender contenders[KINDS];
    for (int i = 0; i < KINDS; i++) {
        showers[i] = start(context, kinds[i].collider, kinds[i].boxes, is_native);
        contenders[i] = (contender){kinds[i].name, step, &showers[i], 0};
    }

    race(title, contenders, KINDS, 5);
    if (!is_native) {
        race_figure("loading 100,000 triangles", 1000 * showers[FINE_MESH].load_seconds, "ms");
        race_figure("loading 50 boxes", 1000 * showers[FIFTY_ON_A_PLANE].load_seconds, "ms");
        race_figure("loading 1,000 boxes", 1000 * showers[THOUSAND_ON_A_PLANE].load_seconds, "ms");
    }

    double instructions[2];
    for (int i = 0; i < 2; i++)
        instructions[i] = mote_effect_system(showers[FIFTY_ON_A_PLANE + i].effect, 0)->instructions;
    for (int i = 0; i < KINDS; i++) {
        if (kinds[i].is_hit)
            check(&showers[i]);
        mote_sim_destroy(showers[i].sim);
        mote_effect_destroy(showers[i].effect);
    }

    bool met = race_at_most("100,000 triangles against 1,000",
                            contenders[FINE_MESH].seconds / contenders[COARSE_MESH].seconds, 3);
    met &= race_at_most("100,000 triangles against a plane",
                        contenders[FINE_MESH].seconds / contenders[PLANE].seconds, 6);
    met &= race_at_most("the same, where drops die",
                        contenders[DEADLY_MESH].seconds / contenders[DEADLY_PLANE].seconds, 6);
    met &= race_at_most("50 boxes against one", contenders[FIFTY].seconds / contenders[BOX].seconds,
                        4);
    return race_at_most("code for 1,000 boxes against 50", instructions[1] / instructions[0], 1) &&
           met;
}

int main(void) {
    write_hills(FOLDER "/coarse.obj", 25, 20);
    write_hills(FOLDER "/fine.obj", 250, 200);

    mote_error error;
    mote_context_desc desc = race_context_desc(1);
    mote_context *context = mote_context_create(&desc, &error);
    race_require(context, &error);

    bool met = race_all(context, "Colliders: a step of 100,000 raindrops, one thread", false);
    met &= race_all(context, "Colliders: the same as native code", true);
    mote_context_destroy(context);
    return !met;
}
