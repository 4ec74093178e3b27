// The sweeps of solvers/crowd/motion/pressure_lanes.c, with a thread for each node. No sweep writes
// a grid in which it reads another thread's node.
#include "crowd.glsl"

ivec4 box_at(uint box) {
    return ivec4(now_int(box), now_int(box + 1u), now_int(box + 2u), now_int(box + 3u));
}

void set_node(uint grid, int node, float value) {
    store_float(grid, uint(node), value);
}

float mean_around(uint grid, int node) {
    float across = node_at(east_links, node) * node_at(grid, node + 1) +
                   node_at(east_links, node - 1) * node_at(grid, node - 1);
    float down = node_at(south_links, node) * node_at(grid, node + stride) +
                 node_at(south_links, node - stride) * node_at(grid, node - stride);
    return (across + down) * node_at(per_links, node);
}

float positive_part(float value) {
    return value > 1e-12 ? value : 0.0;
}

void set_field(int node, vec4 channels) {
    for (int i = 0; i < FIELD_CHANNELS; i++)
        set_node(field, FIELD_CHANNELS * node + i, channels[i]);
}

// Also clears the nodes that the window has left.
void merge(int node, ivec2 coords) {
    ivec4 window = box_at(NOW_WINDOW);
    if (any(lessThan(coords, window.xy)) || any(greaterThanEqual(coords, window.zw))) {
        uint grids[] = {fill, mean_fill, values, spare, view};
        for (int i = 0; i < grids.length(); i++)
            set_node(grids[i], node, 0.0);
        set_field(node, vec4(0.0));
        return;
    }

    float agents = float(load(splats, uint(node)) >> 1) * (2.0 / (float(SPLAT_SCALE) * limit));
    store(splats, uint(node), 0u);
    set_node(last_fill, node, node_at(fill, node));
    set_node(to, node, agents * node_at(per_area, node));
}

void blur(int node) {
    set_node(to, node, positive_part((node_at(from, node) + mean_around(from, node)) * 0.5));
}

float excess_of(float full) {
    return (full - 1.0) / max(full * 0.5 + 0.5, 1.0);
}

// Also copies the pressure to `to`, where the iterations start.
void make_source(int node) {
    float walked = now_float(NOW_STRIDE);
    float full = node_at(fill, node);
    float excess = excess_of(full);
    float growth = excess - excess_of(node_at(last_fill, node));
    growth = abs(growth) < walked + walked ? clamp(growth, -walked, 0.5 * walked) : 0.0;
    set_node(source, node, (excess * walked + growth) * now_float(NOW_STIFFNESS));

    float rate = now_float(NOW_MEAN_FILL_RATE);
    if (rate > 0.0)
        set_node(mean_fill, node, positive_part(BLEND(node_at(mean_fill, node), full, rate)));
    if (to != values)
        set_node(to, node, node_at(values, node));
}

void relax(int node) {
    float weight = RELAXATION / (4.0 + now_float(NOW_COMPLIANCE));
    float pull = mean_around(from, node) * 4.0 + node_at(source, node);
    set_node(to, node, positive_part(pull * weight + node_at(from, node) * (1.0 - RELAXATION)));
}

float fall_along(uint links, int node, int offset) {
    float here = node_at(values, node);
    float ahead = node_at(links, node);
    float behind = node_at(links, node - offset);
    return ratio(ahead * (here - node_at(values, node + offset)) +
                     behind * (node_at(values, node - offset) - here),
                 ahead + behind);
}

void make_field(int node) {
    float full = node_at(fill, node);
    float peak = full - mean_around(fill, node);

    vec4 channels;
    channels[FIELD_PUSH_X] = fall_along(east_links, node, 1);
    channels[FIELD_PUSH_Y] = fall_along(south_links, node, stride);
    channels[FIELD_PRESSURE] = node_at(values, node);
    channels[FIELD_CRUSH] = clamp(min(full - CRUSH_FILL, peak + peak), 0.0, 1.0);
    set_field(node, channels);
}

void main() {
#ifdef MERGE
    ivec4 box = box_at(NOW_BOTH_WINDOWS);
#else
    ivec4 box = box_at(NOW_WINDOW);
#endif
    int index = int(thread_index());
    ivec2 coords = box.xy + ivec2(index % (box.z - box.x), index / (box.z - box.x));
    int node = origin + coords.y * stride + coords.x;
    if (coords.y >= box.w)
        return;

#if defined(MERGE)
    merge(node, coords);
#elif defined(BLUR)
    blur(node);
#elif defined(MAKE_SOURCE)
    make_source(node);
#elif defined(RELAX)
    relax(node);
#else
    make_field(node);
#endif
}
