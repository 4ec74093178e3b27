// The asset files that the collider tests use, and scenes that load them.
#include "assets.h"

#include <math.h>
#include <stdio.h>

#define FAR_PLANE(name) "collide_plane: {name: " name ", position: [0, -1e4, 0]}, "
// clang-format off
#define FAR_COLLIDERS                   \
    FAR_PLANE("far1")                   \
    FAR_PLANE("far2") FAR_PLANE("far3") \
        FAR_PLANE("far4") "collide_sphere: {name: far5, position: [0, -9e3, 0]}, "
// clang-format on

static bool is_listed;
static scratch folder;
static const char *scene_path;

static FILE *create(const char *name) {
    FILE *file = fopen(scratch_path(&folder, name), "wb");
    require(file);
    return file;
}

static void write_box(const char *name, double x, double low, double high, double z) {
    FILE *file = create(name);
    for (int i = 0; i < 8; i++)
        fprintf(file, "v %g %g %g\n", i & 1 ? x : -x, i & 2 ? high : low, i & 4 ? z : -z);
    fputs("f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n", file);
    fclose(file);
}

static void write_ball(void) {
    const double step = PI / 32;
    FILE *file = create("ball.obj");
    for (int row = 0; row <= 32; row++) {
        double ring = row % 32 ? sin(row * step) : 0;
        for (int i = 0; i < 64; i++)
            fprintf(file, "v %.8f %.8f %.8f\n", ring * cos(i * step), cos(row * step),
                    ring * sin(i * step));
    }
    for (int i = 0; i < 32 * 64; i++) {
        int next = i - i % 64 + (i + 1) % 64;
        fprintf(file, "f %d %d %d\nf %d %d %d\n", i + 1, next + 1, next + 65, i + 1, next + 65,
                i + 65);
    }
    fclose(file);
}

static void write_image(const char *name, int width, const uint8_t *pixels) {
    scratch_write_image(&folder, name, (mote_image){width, 2, MOTE_PIXEL_GRAY8, pixels});
}

static void write_ground(void) {
    FILE *file = create("ground.vf");
    fwrite("VF_F\10\0\10\0\10\0", 1, 10, file);
    for (int i = 0; i < 512; i++)
        fwrite(&(float){(float)(i / 8 % 8) * 0.5f - 1.75f}, sizeof(float), 1, file);
    fclose(file);
}

int assets_open(void **state) {
    (void)state;
    scratch_open(&folder);
    scene_path = scratch_path(&folder, "scene.yaml");
    write_box("slab.obj", 2, -1, 0, 2);
    write_box("wall.obj", 0.005, -0.25, 0.25, 0.25);
    write_box("cube.obj", 1, -1, 1, 1);
    write_ball();
    scratch_write(&folder, "spike.obj",
                  "v 1 1 0\nv -0.5 1 0.9\nv -0.5 1 -0.8\nv 0 -4 0\n"
                  "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
    scratch_write(&folder, "open.obj", "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nf 1 2 3\n");
    write_image("flat.png", 2, (uint8_t[4]){0});
    write_image("ridge.png", 101, (uint8_t[202]){[50] = 255, [151] = 255});
    write_image("ramp.png", 2, (uint8_t[4]){0, 255});
    write_ground();
    return 0;
}

int assets_open_listed(void **state) {
    is_listed = true;
    return assets_open(state);
}

int first_collider_number(void) {
    return is_listed ? 6 : 1;
}

int assets_close(void **state) {
    (void)state;
    is_listed = false;
    scratch_close(&folder);
    return 0;
}

scratch *assets_folder(void) {
    return &folder;
}

run_setup assets_setup(void) {
    return (run_setup){.simd = MOTE_SIMD_BEST, .path = scene_path};
}

const char *collision_scene(const char *emit, const char *update, const char *more) {
    static char text[4096];
    snprintf(text, sizeof text, ONE_SYSTEM "    emit: [%s]\n    update: [%s%s]\n%s", emit,
             is_listed ? FAR_COLLIDERS : "", update, more);
    return text;
}

void open_collision(running *run, const char *emit, const char *update, const char *more) {
    run_setup setup = assets_setup();
    run_open(run, collision_scene(emit, update, more), &setup);
}

double length_of(const running *run, const char *attribute, int row) {
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        char column[32];
        snprintf(column, sizeof column, "%s.%c", attribute, "xyz"[k]);
        sum += pow(run_floats(run, column)[row], 2);
    }
    return sqrt(sum);
}
