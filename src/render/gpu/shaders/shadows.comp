// Casts the volumes' shadow on their grid, a task at a time. Areas are added as integers, in units
// that make all of them together 2^31.
#include "shadow_grid.glsl"

const float DEVIATIONS = 3.0;
const float WIDEST_BLUR = 12.0;
const float UNITS = 2147483648.0;

// Sums weighted by shaded area: (position, 1) in `firsts`, and (position^2, radius) in `seconds`.
shared vec4 firsts[GROUP_SIZE], seconds[GROUP_SIZE];

float shade_of(uint row) {
    float size = point_size(row);
    return shaded_area * size * size * point_premultiplied(row).a;
}

void sum_moments() {
    uint lane = gl_LocalInvocationIndex;
    vec4 first = vec4(0.0), second = vec4(0.0);
    for (uint row = thread_index(); row < extent_count(rows); row += MOMENT_GROUPS * GROUP_SIZE) {
        vec3 at = along_grid(load_vec3(positions, row));
        float shade = shade_of(row);
        first += shade * vec4(at, 1.0);
        second += shade * vec4(at * at, point_size(row) / 2.0);
    }
    firsts[lane] = first;
    seconds[lane] = second;
}

void add_up_group() {
    uint lane = gl_LocalInvocationIndex;
    uint word = FIT_WORDS * (1u + group_index()) + lane;
    float sum = load_float(grid_fit, word);
    for (uint i = 0u; i < GROUP_SIZE; i++)
        sum += lane < 4u ? firsts[i][lane % 4u] : seconds[i][lane % 4u];
    store_float(grid_fit, word, sum);
}

void fit_grid() {
    vec4 first = vec4(0.0), second = vec4(0.0);
    for (uint word = FIT_WORDS; word <= FIT_WORDS * MOMENT_GROUPS; word += FIT_WORDS) {
        first += vec4(fitted(word), load_float(grid_fit, word + 3u));
        second += vec4(fitted(word + 4u), load_float(grid_fit, word + 7u));
    }
    if (!(first.w > 0.0))
        return;

    vec3 mean = first.xyz / first.w;
    float radius = second.w / first.w;
    vec3 reach = DEVIATIONS * sqrt(max(second.xyz / first.w - mean * mean, 0.0)) + 2.0 * radius;
    for (uint k = 0u; k < 3u; k++) {
        store_float(grid_fit, FIT_LOW + k, mean[k] - reach[k]);
        store_float(grid_fit, FIT_PER_METRE + k, float(SIDE - 1) / (2.0 * reach[k]));
    }
    store_float(grid_fit, FIT_RADIUS, radius);
    store_float(grid_fit, FIT_TOTAL, first.w);
}

void deposit(uint row) {
    vec3 at;
    float units = shade_of(row) / load_float(grid_fit, FIT_TOTAL) * UNITS;
    if (locate(load_vec3(positions, row), at))
        for (int corner = 0; corner < 8; corner++)
            atomic_add(grid, corner_cell(at, corner), uint(units * corner_weight(at, corner) + 0.5));
}

// The two grids take turns, and the first blur reads the integers.
void blur(int axis, ivec3 cell) {
    vec3 per_metre = fitted(FIT_PER_METRE);
    float reach = clamp(1.3 * load_float(grid_fit, FIT_RADIUS) * per_metre[axis], 1.6, WIDEST_BLUR);
    ivec3 way = ivec3(equal(ivec3(axis), ivec3(0, 1, 2)));

    float sum = 0.0, total = 0.0;
    for (int i = -int(reach); i <= int(reach); i++) {
        float falloff = 1.0 - float(i * i) / (reach * reach);
        total += falloff * falloff;
        if (cell[axis] + i >= 0 && cell[axis] + i < SIDE) {
            uint word = load(axis == 1 ? spare_grid : grid, cell_at(cell + i * way));
            sum += falloff * falloff * (axis == 0 ? float(word) : uintBitsToFloat(word));
        }
    }

    if (axis == 0)
        sum *= load_float(grid_fit, FIT_TOTAL) / UNITS * per_metre.x * per_metre.y;
    store_float(axis == 1 ? grid : spare_grid, cell_at(cell), sum / total);
}

void sum_along_light(ivec3 cell) {
    for (float before = 0.0; cell.z < SIDE; cell.z++) {
        float in_cell = load_float(spare_grid, cell_at(cell));
        store_float(grid, cell_at(cell), before + in_cell / 2.0);
        before += in_cell;
    }
}

void main() {
    uint index = thread_index();
    ivec3 cell = ivec3(index) / ivec3(1, SIDE, SIDE * SIDE) % SIDE;
    if (task == TASK_MOMENTS)
        sum_moments();
    group_barrier();

    if (task == TASK_MOMENTS && gl_LocalInvocationIndex < FIT_WORDS)
        add_up_group();
    else if (task == TASK_FIT && index == 0u)
        fit_grid();
    else if (task == TASK_DEPOSIT && index < extent_count(rows))
        deposit(index);
    else if (task >= TASK_BLUR && task < TASK_SHADE)
        blur(int(task - TASK_BLUR), cell);
    else if (task == TASK_SHADE)
        sum_along_light(cell);
}
