// A film, a camera and some points, for tests of drawing.
#include "stage.h"

#include "math/hash.h"

#include <stdlib.h>

void stage_open(stage *set, int width, int height, int threads, mote_simd simd) {
    *set = (stage){.width = width, .height = height, .camera = mote_camera_defaults()};
    set->camera.projection = MOTE_PROJECTION_ORTHOGRAPHIC;
    set->camera.height = (float)height;

    host_open(&set->recorder, threads, simd);
    require(mote_framebuffer_create(&set->canvas, set->recorder.context, width, height));
    set->brush = mote_painter_create(&set->canvas);
    set->pixels = malloc((size_t)width * height * 3);
    require(set->brush && set->pixels);
}

void stage_close(stage *set) {
    free(set->pixels);
    mote_painter_destroy(set->brush);
    mote_framebuffer_release(&set->canvas);
    host_close(&set->recorder);
}

void stage_draw(stage *set, const sprite_set *sprites) {
    view eye = view_of(&set->camera);
    mote_framebuffer_clear(&set->canvas);
    mote_draw_sprites(set->brush, &eye, sprites);
    mote_framebuffer_flatten(&set->canvas);
}

void stage_draw_one(stage *set, mote_vec3 position, float size, mote_vec3 color) {
    float columns[3][32] = {{position.x}, {position.y}, {position.z}};
    stage_draw(set, &(sprite_set){.count = 1,
                                  .position = {columns[0], columns[1], columns[2]},
                                  .tint = {color.x, color.y, color.z},
                                  .size = size});
}

moments stage_measure(const stage *set) {
    moments sum = {0};
    for (int row = 0; row < set->height; row++) {
        for (int column = 0; column < set->width; column++) {
            double light = framebuffer_row(&set->canvas.levels[0], row)[column];
            double x = column + 0.5 - set->width / 2.0;
            double y = set->height / 2.0 - (row + 0.5);
            sum.total += light;
            sum.peak = fmax(sum.peak, light);
            sum.x += light * x;
            sum.y += light * y;
            sum.x_variance += light * x * x;
            sum.y_variance += light * y * y;
        }
    }

    sum.x /= sum.total;
    sum.y /= sum.total;
    sum.x_variance = sum.x_variance / sum.total - sum.x * sum.x;
    sum.y_variance = sum.y_variance / sum.total - sum.y * sum.y;
    return sum;
}

cloud cloud_create(int count, float size) {
    cloud points = {.sprites = {.count = count, .tint = {1, 1, 1}, .size = size}};
    int room = ROUND_UP(count, 32);
    for (int k = 0; k < COLUMNS; k++) {
        points.columns[k] = malloc(room * sizeof(float));
        require(points.columns[k]);
        for (int i = 0; i < room; i++)
            points.columns[k][i] = i < count ? 1 : NAN;
    }

    for (int k = 0; k < 3; k++)
        points.sprites.position[k] = points.columns[k];
    for (int k = 0; k < 4; k++)
        points.sprites.color[k] = points.columns[3 + k];
    points.sprites.scale = points.columns[7];
    return points;
}

void cloud_destroy(cloud *points) {
    for (int k = 0; k < COLUMNS; k++)
        free(points->columns[k]);
}

void cloud_scatter(cloud *points, int column, float low, float high) {
    for (int i = 0; i < points->sprites.count; i++) {
        uint32_t bits = vi_hash(vi_hash(i + 1) + column);
        points->columns[column][i] = mote_lerp(low, high, (float)(bits >> 8) * 0x1p-24f);
    }
}
