// Writes a million points beside fprintf, and a frame of sparks beside stb_image_write, on one
// thread.
#include "io/export/writers.h"
#include "io/points/points.h"
#include "mote/image_io.h"
#include "support/race.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    POINTS = 1000000,
    COLUMNS = 6,
    WIDTH = 1280,
    HEIGHT = 720
};

static float values[COLUMNS][POINTS];
static uint8_t pixels[HEIGHT][WIDTH][3];
static table_column columns[COLUMNS];
static mote_context *context;
static mote_error error;

static void check(bool is_done) {
    if (!is_done) {
        fprintf(stderr, "failed: %s\n", error.message);
        exit(2);
    }
}

static void write_points(void *path) {
    check(mote_write_points(context, &(table){columns, COLUMNS, POINTS}, NULL, path, &error));
}

static void read_points(void *path) {
    arena memory = {.context = context};
    table points;
    check(mote_read_points(&memory, path, NO_ORIGIN, NULL, &points, &error));
    mote_arena_release(&memory);
}

static void print_points(void *path) {
    FILE *file = fopen(path, "w");
    check(file);
    for (int row = 0; row < POINTS; row++)
        for (int i = 0; i < COLUMNS; i++)
            fprintf(file, "%.9g%c", values[i][row], i + 1 < COLUMNS ? ',' : '\n');
    fclose(file);
}

static void save_frame(void *path) {
    mote_image image = {WIDTH, HEIGHT, MOTE_PIXEL_RGB8, pixels};
    check(mote_image_save(context, &image, path, &error));
}

static void save_frame_with_stb(void *path) {
    check(stbi_write_png(path, WIDTH, HEIGHT, 3, pixels, 0));
}

static double kibibytes_in(const char *path) {
    struct stat status;
    check(stat(path, &status) == 0);
    return (double)status.st_size / 1024;
}

// A cloud that thins towards its edge, and a picture of it.
static void make_data(void) {
    static const char *const names[] = {"P.x", "P.y", "P.z", "vel.x", "vel.y", "vel.z"};
    for (int i = 0; i < COLUMNS; i++) {
        columns[i] = (table_column){names[i], SCALAR_FLOAT, values[i]};
        for (int row = 0; row < POINTS; row++)
            values[i][row] = (float)(rand() / (double)RAND_MAX - rand() / (double)RAND_MAX);
    }

    for (int row = 0; row < POINTS; row++) {
        uint8_t *pixel =
            pixels[(int)(360 + 350 * values[1][row])][(int)(640 + 500 * values[0][row])];
        for (int i = 0; i < 3; i++)
            pixel[i] += (uint8_t)((255 - pixel[i]) * (3 - i) * (values[2][row] + 1.0) / 16);
    }
}

int main(void) {
    char folder[] = "/tmp/mote-XXXXXX";
    char names[][16] = {"peer.csv", "mote.csv", "mote.ply", "peer.png", "mote.png"};
    mote_context_desc desc = race_context_desc(1);
    context = mote_context_create(&desc, &error);
    check(context && mkdtemp(folder) && chdir(folder) == 0);
    make_data();

    contender points[] = {
        {"fprintf", print_points, names[0], 0},   {"write CSV", write_points, names[1], 0},
        {"write PLY", write_points, names[2], 0}, {"read CSV", read_points, names[1], 0},
        {"read PLY", read_points, names[2], 0},
    };
    contender frames[] = {
        {"stb_image_write", save_frame_with_stb, names[3], 0},
        {"mote", save_frame, names[4], 0},
    };
    race("A file of 1M points of 6 floats", points, COUNT_OF(points), 1);
    bool is_met = race_at_least("CSV against fprintf", points[0].seconds / points[1].seconds, 4);
    race("Saving a PNG of 1280 x 720", frames, COUNT_OF(frames), 3);
    race_figure("stb's file", kibibytes_in(names[3]), "KiB");
    race_figure("mote's file", kibibytes_in(names[4]), "KiB");
    is_met &= race_at_least("PNG against stb", frames[0].seconds / frames[1].seconds, 5);

    for (int i = 0; i < COUNT_OF(names); i++)
        remove(names[i]);
    rmdir(folder);
    mote_context_destroy(context);
    return !is_met;
}
