// Conversion between world and screen coordinates.
#include "mote/math/screen.h"

#include "math/components.h"

// Stores `answer` if there is one, and zero if not.
static bool store_result(bool found, mote_vec3 answer, mote_vec3 *out) {
    if (!out)
        return false;

    found = found && is_finite_vector(answer);
    *out = found ? answer : mote_vec3_make(0, 0, 0);
    return found;
}

static bool has_area(mote_vec2 size) {
    return size.x > 0 && size.y > 0;
}

static mote_vec3 divide_by_w(mote_vec4 v) {
    return mote_vec3_make(v.x / v.w, v.y / v.w, v.z / v.w);
}

bool mote_world_to_screen(mote_mat4 view_projection, mote_vec2 size, mote_vec3 world,
                          mote_vec3 *screen) {
    mote_vec4 clip = mote_mat4_mul_vec4(view_projection, mote_vec4_from_vec3(world, 1));
    mote_vec3 device = divide_by_w(clip);
    mote_vec3 pixel = {(1 + device.x) / 2 * size.x, (1 - device.y) / 2 * size.y,
                       (1 + device.z) / 2};
    return store_result(clip.w > 0 && has_area(size), pixel, screen);
}

static mote_vec4 device_point(mote_vec2 size, mote_vec3 screen) {
    return mote_vec4_make(2 * screen.x / size.x - 1, 1 - 2 * screen.y / size.y, 2 * screen.z - 1,
                          1);
}

bool mote_screen_to_world(mote_mat4 view_projection, mote_vec2 size, mote_vec3 screen,
                          mote_vec3 *world) {
    mote_mat4 inverse;
    bool found = mote_mat4_inverse(view_projection, &inverse) && has_area(size);
    return store_result(found, divide_by_w(mote_mat4_mul_vec4(inverse, device_point(size, screen))),
                        world);
}

// The pixel's column and row are each a plane in the world, and the ray is where they meet. That
// holds its precision far from the origin, where two unprojected points would not, and needs no far
// plane.
bool mote_picking_ray(mote_mat4 view_projection, mote_vec2 size, mote_vec2 pixel, mote_ray *ray) {
    if (!ray)
        return false;

    mote_vec4 device = device_point(size, vec3_from_xy(pixel, 0));
    mote_mat4 rows = mote_mat4_transpose(view_projection);
    mote_vec3 w = mote_vec4_xyz(rows.columns[3]);
    mote_vec3 column = mote_vec3_add_scaled(mote_vec4_xyz(rows.columns[0]), w, -device.x);
    mote_vec3 row = mote_vec3_add_scaled(mote_vec4_xyz(rows.columns[1]), w, -device.y);
    mote_vec3 direction = mote_vec3_normalize(mote_vec3_cross(row, column));

    mote_vec3 past_near_plane = mote_vec3_add(mote_vec4_xyz(rows.columns[2]), w);
    if (mote_vec3_dot(direction, past_near_plane) < 0)
        direction = mote_vec3_negate(direction);

    bool found = mote_screen_to_world(view_projection, size, vec3_from_xy(pixel, 0), &ray->origin);
    return store_result(found, direction, &ray->direction);
}
