// SPLAT counts the agents onto the nodes, and gathers their statistics. From those, the one thread
// of TUNE plans the substep. All sums are of integers, and so the same in any order.
#include "crowd.glsl"
#include "crowd_bounds.glsl"

#ifdef SPLAT

shared uint group_sums[2];

void stamp(cell_location at) {
    precise float south = at.within.y * float(SPLAT_SCALE);
    precise float north = float(SPLAT_SCALE) - south;
    uint north_east = uint(north * at.within.x);
    uint south_east = uint(south * at.within.x);

    atomic_add(splats, uint(at.cell), uint(SPLAT_SCALE) - uint(south) - north_east);
    atomic_add(splats, uint(at.cell + 1), north_east);
    atomic_add(splats, uint(at.cell + stride), uint(south) - south_east);
    atomic_add(splats, uint(at.cell + stride + 1), south_east);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < 2u)
        group_sums[lane] = 0u;
    group_barrier();

    uint row = thread_index();
    bool has_agent = row < extent_count(rows);
    vec2 point = vec2(0.0);
    if (has_agent) {
        cell_location at = locate(load_vec2(P, row));
        stamp(at);
        point = at.point;

        // The low bits are dropped, so that a group's sum fits in a word.
        atomicAdd(group_sums[0], floatBitsToUint(mass_of(row)) >> 8);
        atomicAdd(group_sums[1],
                  floatBitsToUint(clamp_nan(speed_of(row), MIN_TYPICAL_SPEED, 1e9)) >> 8);
        if (groups != NO_ARRAY && load(groups, row) >= uint(group_count))
            atomic_max(now, NOW_INVALID_GROUP, load(groups, row));
    }

    extend_bounds(now + NOW_BOUNDS, has_agent, point);
    if (lane < 2u)
        atomic_add_long(now + (lane == 0u ? NOW_MASS_SUM : NOW_SPEED_SUM),
                        uvec2(group_sums[lane], 0u));
}

#else

// The float whose bits are the mean of the agents', by long division. Empties the sum.
float consume_mean(uint sum, uint count) {
    uint low = load(sum, 0u);
    uint remainder = load(sum, 1u) << 8 | low >> 24;
    uint bits = low << 8;
    for (int i = 0; i < 32; i++) {
        remainder = remainder << 1 | bits >> 31;
        bits = bits << 1 | uint(remainder >= count);
        remainder -= remainder >= count ? count : 0u;
    }

    store(sum, 0u, 0u);
    store(sum, 1u, 0u);
    return uintBitsToFloat(bits);
}

void plan_step(float typical_speed) {
    float speed = max(typical_speed, MIN_TYPICAL_SPEED * cell_size);
    float wanted = ceil(speed * dt * per_cell / MAX_SUBSTEP_STRIDE);
    float substeps = clamp(wanted, 1.0, float(max_substeps));
    float seconds = dt / substeps;
    store(now, NOW_SUBSTEPS, uint(substeps));
    store_float(now, NOW_SECONDS, seconds);
    store_float(now, NOW_SPEED, speed);

    float most = steering_limit(speed);
    float drag = steering_gain(most, speed, seconds);
    float walked = min(speed * seconds / cell_size, 0.25);
    float undamped = max(2.0 * walked - drag, 0.0);
    store_float(now, NOW_STRIDE, walked);
    store_float(now, NOW_STIFFNESS, min(STIFFNESS * drag, MAX_STIFFNESS));
    store_float(now, NOW_COMPLIANCE, COMPLIANCE + 6.0 * undamped / float(iterations));
    store_float(now, NOW_BRAKING, BRAKING_DEPTH * most * seconds * seconds / cell_size);
    store_float(now, NOW_MEAN_FILL_RATE,
                congestion > 0.0 ? min(seconds / CONGESTION_SECONDS, 1.0) : 0.0);
}

void set_box(uint box, uint extent, ivec4 sides) {
    for (int i = 0; i < 4; i++)
        store(now, box + uint(i), uint(sides[i]));
    set_extent(now + extent, uint((sides.z - sides.x) * (sides.w - sides.y)));
}

void move_window(ivec4 bounds) {
    ivec4 fresh = ivec4(max(bounds.xy - margin, 0),
                        min(bounds.zw + 2 + margin, ivec2(width, height) + 1));
    fresh.xz = ivec2(fresh.x, fresh.z + MAX_LANES - 1) / MAX_LANES * MAX_LANES;

    ivec4 old = ivec4(now_int(NOW_WINDOW), now_int(NOW_WINDOW + 1u), now_int(NOW_WINDOW + 2u),
                      now_int(NOW_WINDOW + 3u));
    ivec4 both = ivec4(min(old.xy, fresh.xy), max(old.zw, fresh.zw));
    set_box(NOW_BOTH_WINDOWS, NOW_BOTH_NODES, old.z > old.x ? both : fresh);
    set_box(NOW_WINDOW, NOW_NODES, fresh);
}

// The dispatches of a substep that the crowd does not need have no threads.
void main() {
    if (thread_index() != 0u)
        return;

    uint count = extent_count(rows);
    bool is_needed = count > 0u && (substep == 0 || substep < now_int(NOW_SUBSTEPS));
    if (is_needed) {
        float typical_speed = consume_mean(now + NOW_SPEED_SUM, count);
        if (substep == 0)
            plan_step(typical_speed);
        store_float(now, NOW_MASS, consume_mean(now + NOW_MASS_SUM, count));
        store(now, NOW_CLOCK, load(now, NOW_CLOCK) + 1u);
        move_window(ivec4(consume_bounds(now + NOW_BOUNDS)));
    } else {
        set_extent(now + NOW_NODES, 0u);
        set_extent(now + NOW_BOTH_NODES, 0u);
    }

    set_extent(now + NOW_AGENTS, is_needed ? count : 0u);
    set_extent(now + NOW_NEXT_AGENTS, substep + 1 < now_int(NOW_SUBSTEPS) ? count : 0u);
}

#endif
