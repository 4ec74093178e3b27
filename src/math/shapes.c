// Polygons.
#include "mote/math/shapes.h"

// Counts the edges that pass to the right of the point.
bool mote_polygon_contains(mote_polygon polygon, mote_vec2 point) {
    bool inside = false;
    for (int i = 0; polygon.corners && i < polygon.count; i++) {
        mote_vec2 a = polygon.corners[i];
        mote_vec2 b = polygon.corners[(i + 1) % polygon.count];

        // Taken upward, an edge rounds the same way for both of the polygons that share it.
        mote_vec2 low = a.y < b.y ? a : b;
        mote_vec2 high = a.y < b.y ? b : a;
        if (low.y <= point.y && point.y < high.y)
            inside ^= mote_vec2_cross(mote_vec2_sub(high, low), mote_vec2_sub(point, low)) > 0;
    }
    return inside;
}

mote_polygon mote_polygon_from_obb2(mote_obb2 box, mote_vec2 corners[4]) {
    static const mote_vec2 square[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    if (!corners)
        return (mote_polygon){NULL, 0};

    mote_mat3 transform = mote_mat3_trs(box.centre, box.angle, box.half_size);
    for (int i = 0; i < 4; i++)
        corners[i] = mote_mat3_point(transform, square[i]);
    return (mote_polygon){corners, 4};
}
