// A fixture for tests of sprites: a framebuffer, a camera and some points.
#include "sprite_fixture.h"

#include "math/hash.h"

#include <stdlib.h>

void sprite_fixture_open(sprite_fixture *fixture, int width, int height, int threads,
                         mote_simd simd) {
    *fixture = (sprite_fixture){.width = width, .height = height, .camera = mote_camera_defaults()};
    fixture->camera.projection = MOTE_PROJECTION_ORTHOGRAPHIC;
    fixture->camera.height = (float)height;

    host_open(&fixture->recorder, threads, simd);
    require(
        mote_framebuffer_create(&fixture->framebuffer, fixture->recorder.context, width, height));
    fixture->sprite_pass = mote_sprite_pass_create(&fixture->framebuffer);
    fixture->pixels = malloc((size_t)width * height * 3);
    require(fixture->sprite_pass && fixture->pixels);
}

void sprite_fixture_close(sprite_fixture *fixture) {
    free(fixture->pixels);
    mote_sprite_pass_destroy(fixture->sprite_pass);
    mote_framebuffer_release(&fixture->framebuffer);
    host_close(&fixture->recorder);
}

void sprite_fixture_draw(sprite_fixture *fixture, const sprite_set *sprites) {
    view eye = view_of(&fixture->camera);
    mote_framebuffer_clear(&fixture->framebuffer);
    mote_draw_sprites(fixture->sprite_pass, &eye, sprites);
    mote_framebuffer_flatten(&fixture->framebuffer);
}

void sprite_fixture_draw_one(sprite_fixture *fixture, mote_vec3 position, float size,
                             mote_vec3 color) {
    float columns[3][32] = {{position.x}, {position.y}, {position.z}};
    sprite_fixture_draw(fixture, &(sprite_set){.count = 1,
                                               .position = {columns[0], columns[1], columns[2]},
                                               .tint = {color.x, color.y, color.z},
                                               .size = size});
}

moments sprite_fixture_measure(const sprite_fixture *fixture) {
    moments sum = {0};
    for (int row = 0; row < fixture->height; row++) {
        for (int column = 0; column < fixture->width; column++) {
            double light = framebuffer_row(&fixture->framebuffer.levels[0], row)[column];
            double x = column + 0.5 - fixture->width / 2.0;
            double y = fixture->height / 2.0 - (row + 0.5);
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
    int capacity = ROUND_UP(count, 32);
    for (int k = 0; k < COLUMNS; k++) {
        points.columns[k] = malloc(capacity * sizeof(float));
        require(points.columns[k]);
        for (int i = 0; i < capacity; i++)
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
