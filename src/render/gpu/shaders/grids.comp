// Runs grid_shading.glsl over a GPU sim's columns, as render/geometry/grid_paint.c does.
#include "haze_task.glsl"

uniform uint grid_task;
uniform uint columns[5];
uniform uint palette, voxels, texels;
uniform ivec2 texture_size;

uniform ivec3 cells, strides;
uniform int components, shows_colors;
uniform vec4 tint;
uniform float range_start, range_scale;
uniform vec4 window;
uniform int first_row, taps, is_tone_mapped;
uniform vec3 per_fade;
uniform float extinction_scale, glow, shadow, light_step;
uniform vec3 to_light, light_color, ambient, eye, right, up, forward;
uniform float perspective, nearest, thickness;
uniform int steps;
uniform vec3 corner, cell_x, cell_y, cell_z;
uniform float cell_volume;
uniform int has_haze, has_other_lights;

#define Job int
#define of(job, name) name
#define mix4 mix
#define scaled4(v, factor) ((v) * (factor))
#define addScaled4(a, b, factor) ((a) + (b) * (factor))
#define multiplied4(a, b) ((a) * (b))
#define length4 length

vec4 load_vec4(uint array, int index) {
    uint at = 4u * uint(index);
    return vec4(load_float(array, at), load_float(array, at + 1u), load_float(array, at + 2u),
                load_float(array, at + 3u));
}

void store_vec4(uint array, int index, vec4 value) {
    for (uint k = 0u; k < 4u; k++)
        store_float(array, 4u * uint(index) + k, value[k]);
}

#define columnAt(job, column, row) load_float(columns[column], uint(row))
#define paletteAt(job, index) load_vec4(palette, index)
#define voxelAt(job, row) load_vec4(voxels, row)

#include "grid_shading.glsl"
#include "haze_splats.glsl"

void main() {
    int i = int(thread_index());
    if (which == HAZE_MEASURE)
        measureSplats(0, 0, i, strides.z * cells.z);
    if (which == HAZE_DEPOSIT && i < strides.z * cells.z)
        depositSplat(0, 0, i);
    if (which != 0)
        return;

    int area = texture_size.x * texture_size.y;
    int x = i % texture_size.x, y = i % area / texture_size.x;

    if (grid_task == TASK_IMAGE && i < area)
        store_vec4(texels, i, imageTexel(0, x, y));
    else if (grid_task == TASK_VOXELS && i < strides.z * cells.z)
        store_vec4(voxels, i, litVoxel(0, 0, i % cells.x, i / cells.x % cells.y, i / strides.z));
    else if (grid_task == TASK_MARCH && i < area * VOLUME_SLABS)
        store_vec4(texels, i, marchSlab(0, rayOfTexel(0, x, y), i / area));
}
