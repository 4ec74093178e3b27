// Runs the haze's tasks over a layer's points, as render/lighting/haze_fill.c does.
#include "points.glsl"
#include "haze_task.glsl"

Splat splatAt(int splats, int row) {
    float size = point_size(uint(row));
    float area = splat_area * size * size;
    vec4 color = point_premultiplied(uint(row));
    return Splat(load_vec3(positions, uint(row)) - stage_centre, size / 2.0, ignores_alpha != 0 ? area : area * color.a,
                 color.rgb * area);
}

#include "haze_splats.glsl"

void main() {
    int index = int(thread_index()), count = int(extent_count(rows));
    if (which == HAZE_MEASURE)
        measureSplats(0, 0, index, count);
    else if (index < count)
        depositSplat(0, 0, index);
}
