// Moves each agent through one substep, by the stages of solvers/crowd/motion/motion_lanes.c. A
// thread writes only its own row, and reads only that and the grids.
#include "crowd_walls.glsl"
#include "crowd_avoidance.glsl"

struct agent {
    uint row;
    int group;
    vec2 position, velocity;
    uint goal; // 1 + the goal that it is at, or 0
    bool is_leaving;
    float skin, speed, top_speed;

    int pieces;    // still to go
    float seconds; // for each piece, as are the next four
    float gain, most, friction;
    vec2 push;

    cell_location at;
    uint word;
    vec2 heading, dodge;
};

void find_cell(inout agent a) {
    a.at = locate(a.position);
    a.word = word_at(a.group, a.at.cell);
}

struct bearing {
    vec2 offset; // to the nearest point of the goal's rectangle, in cells
    float gap, radius;
    bool is_sought, is_exit;
};

bearing bearing_to(agent a, uint goal) {
    uint target = targets + (goal & uint(MOTE_CROWD_MAX_GOALS - 1)) * uint(TARGET_FLOATS);
    vec2 centre = vec2(load_float(target, TARGET_X), load_float(target, TARGET_Y));
    vec2 reach =
        vec2(load_float(target, TARGET_HALF_WIDTH), load_float(target, TARGET_HALF_HEIGHT));
    vec2 offset = centre - a.position * per_cell;
    offset -= clamp(offset, -reach, reach);

    int group = int(load(target, TARGET_GROUP));
    return bearing(offset, length(offset), max(load_float(target, TARGET_RADIUS), a.skin * 1.5),
                   group == a.group || group == MOTE_ALL_GROUPS, load(target, TARGET_EXIT) != 0u);
}

void check_departure(inout agent a) {
    bearing there = bearing_to(a, a.goal - 1u);
    if (!there.is_sought || there.gap >= there.radius + LEAVING_GAP)
        a.goal = 0u;
}

void approach(inout agent a) {
    uint goal = a.word >> HEADING_X_SHIFT & uint(MOTE_CROWD_MAX_GOALS - 1);
    bearing there = bearing_to(a, goal);
    if (there.is_sought && there.gap <= there.radius && a.goal == 0u) {
        a.goal = goal + 1u;
        a.is_leaving = there.is_exit;
    }

    float left = (there.gap - (there.radius - min(there.radius, SLOWING_DEPTH))) / SLOWING_DEPTH;
    float pace = there.is_sought ? clamp(left, 0.0, 1.0) * a.heading.y : 0.0;
    a.heading = there.offset * ratio(pace, there.gap);
}

void find_heading(inout agent a) {
    a.heading = heading_of(a.word);
    if ((a.word & IN_GOAL) != 0u)
        approach(a);
    else if ((a.word & WALLS_AROUND) != 0u)
        a.heading = swerve(a.heading, a.at.within, a.word, a.skin);
}

void plan_pieces(inout agent a, float fastest) {
    float whole = now_float(NOW_SECONDS);
    float speed = max(a.speed, min(now_float(NOW_SPEED), fastest));
    a.top_speed = speed * MAX_SPEED_FACTOR;
    bool is_thrown = length(a.velocity) > a.top_speed * THROWN_FACTOR;
    float moving = is_thrown ? length(a.velocity) : a.top_speed;
    a.pieces = 1 + int(moving * (1.05 * whole * per_cell) / a.skin);
    a.seconds = whole / float(a.pieces);
    a.gain = steering_gain(steering_limit(speed), speed, a.seconds);
    a.most = steering_limit(speed) * a.seconds;

    float braking = acceleration > 0.0 ? acceleration : KNOCK_BRAKING;
    float share = float(is_thrown);
    if (knockbacks != NO_ARRAY) {
        float left = clamp_nan(load_float(knockbacks, a.row), 0.0, braking * LONGEST_REEL);
        store_float(knockbacks, a.row, max(left - braking * whole, 0.0));
        share = max(share, min(ratio(left, braking * whole), 1.0));
    }
    a.gain = BLEND(a.gain, 1.0, share);
    a.most = BLEND(a.most, braking * a.seconds, share);
}

bool is_to_rest(agent a) {
    return (resting_groups >> a.group & 1u) != 0u;
}

void brake_for_goal(inout agent a) {
    float speed = a.top_speed / MAX_SPEED_FACTOR;
    float moving = length(a.velocity);
    float over = max(moving - 0.5 * speed, 0.0);
    float needed = (moving * speed + over * over) / (2.0 * acceleration);
    float left = max(route_left(a.group, a.at.cell) - GOAL_DEPTH, 0.0);
    a.speed *= clamp((left - needed * per_cell) / SLOWING_DEPTH + 1.0, 0.0, 1.0);
}

vec4 field_at(int node) {
    int first = FIELD_CHANNELS * node;
    return vec4(node_at(field, first), node_at(field, first + 1), node_at(field, first + 2),
                node_at(field, first + 3));
}

vec4 read_field(cell_location at) {
    vec4 north_west = field_at(at.cell), north_east = field_at(at.cell + 1);
    vec4 south_west = field_at(at.cell + stride), south_east = field_at(at.cell + stride + 1);
    vec4 north = BLEND(north_west, north_east, at.within.x);
    vec4 south = BLEND(south_west, south_east, at.within.x);
    vec4 found = BLEND(north, south, at.within.y);

    vec4 eastward = BLEND(north_west - north_east, south_west - south_east, at.within.y);
    vec4 southward = north - south;
    found[FIELD_PUSH_X] = BLEND(found[FIELD_PUSH_X], eastward[FIELD_PRESSURE], SHARPNESS);
    found[FIELD_PUSH_Y] = BLEND(found[FIELD_PUSH_Y], southward[FIELD_PRESSURE], SHARPNESS);
    return found;
}

vec2 jitter(uint row) {
    uint bits = ir_hash(row + load(now, NOW_CLOCK) / uint(JITTER_SUBSTEPS) * 0x9e3779b9u);
    return vec2(int(bits), int(bits << 16)) * (float(JITTER) / 2147483648.0);
}

void apply_pressure(inout agent a) {
    vec4 found = read_field(a.at);
    float whole = now_float(NOW_SECONDS);
    float typical_mass = now_float(NOW_MASS);
    float yield = cell_size / (whole * whole) * a.seconds;

    a.push = vec2(found[FIELD_PUSH_X], found[FIELD_PUSH_Y]) * yield;
    bool may_plug = is_by_corner(a.word) && (a.word & IN_GOAL) == 0u;
    float crush = found[FIELD_CRUSH] - (is_to_rest(a) && !may_plug ? CALM_CRUSH : 0.0);
    if (crush > 0.0)
        a.push += jitter(a.row) * (crush * a.most);

    float felt = mass_of(a.row) < MAX_MASS ? belonging(a.at.point, a.group) : 0.0;
    a.push *= felt;
    if (masses != NO_ARRAY)
        a.push *= (typical_mass + typical_mass) / (typical_mass + mass_of(a.row));

    float pressure = found[FIELD_PRESSURE] * felt;
    float brake = min(ratio(pressure, pressure + now_float(NOW_BRAKING)), MAX_BRAKE);
    a.speed *= 1.0 - brake;
    a.friction = clamp(brake * 8.0, 0.002, 1.0) * FRICTION * a.most;
}

void slow_pedestrian(inout agent a) {
    vec2 within = a.at.within + a.heading * (LOOK_AHEAD * per_cell);
    int cell = a.at.cell;
    vec2 west = vec2(node_at(view, cell), node_at(view, cell + stride));
    vec2 east = vec2(node_at(view, cell + 1), node_at(view, cell + stride + 1));
    vec2 sides = BLEND(west, east, within.x);

    float cells_per_area = per_cell * per_cell;
    float own = OWN_SHARE * cells_per_area / (2.0 * MOTE_PI * view_variance);
    float others = BLEND(sides.x, sides.y, within.y) * (limit * cells_per_area) - own;
    float area = 1.0 / max(others, 1e-3);
    float pace = max(1.0 - exp(-WEIDMANN_GAMMA * (area - 1.0 / JAM_DENSITY)), MIN_PACE);
    a.speed *= pace;
    a.friction *= pace;
    a.top_speed *= pace;
    a.push *= pace;
}

void apply_contacts(inout agent a) {
    vec2 push =
        vec2(load_float(contact_pushes, 2u * a.row), load_float(contact_pushes, 2u * a.row + 1u));
    a.push += push * (a.seconds / now_float(NOW_SECONDS));
}

void accelerate(inout agent a) {
    vec2 wanted = a.heading * a.speed + a.dodge;
    vec2 steered = a.velocity + shorten((wanted - a.velocity) * a.gain, a.most);
    vec2 pushed = steered + a.push;
    float speed = length(pushed);
    float kept = clamp(speed - a.friction, 0.0, max(length(steered), a.top_speed));
    a.velocity = pushed * ratio(kept, speed);

    if (anticipation > 0.0 || (masses != NO_ARRAY && contact_pushes != NO_ARRAY))
        a.velocity = respect_barriers(int(load(places, a.row)), a.velocity,
                                      a.skin * (cell_size / 1.05) / a.seconds);
}

void advance(inout agent a) {
    vec2 move = a.velocity * a.seconds;
    if ((a.word & WALLS_AROUND) != 0u) {
        vec2 back = clear_of_walls(a.at.within + move * per_cell, a.word, a.skin);
        a.velocity -= back * ratio(min(dot(a.velocity, back), 0.0), dot(back, back));
        move += back * cell_size;
    }
    a.position += move;
    a.pieces--;
}

void walk(inout agent a) {
    find_heading(a);
    if (acceleration > 0.0 && is_to_rest(a))
        brake_for_goal(a);
    apply_pressure(a);
    if (view_blurs > 0)
        slow_pedestrian(a);
    if (contact_pushes != NO_ARRAY && mass_of(a.row) < MAX_MASS)
        apply_contacts(a);

    vec2 wanted = a.heading * a.speed;
    a.dodge = vec2(0.0);
    float speed = a.top_speed / MAX_SPEED_FACTOR;
    if (anticipation > 0.0)
        a.dodge = anticipate(int(load(places, a.row)), wanted, speed) - wanted;

    for (;;) {
        accelerate(a);
        advance(a);
        if (a.pieces <= 0)
            break;
        find_cell(a);
        find_heading(a);
    }

    if (a.pieces > 0)
        atomic_or(cut_short, 0u, 1u);
}

void move(inout agent a) {
    float fastest = float(MAX_STRIDE) * cell_size / now_float(NOW_SECONDS);
    float greatest = max(abs(a.velocity.x), abs(a.velocity.y));
    if (greatest > fastest)
        a.velocity *= fastest / greatest;

    a.group = group_of(a.row);
    a.skin = group_param(a.group, PARAM_SKIN);
    a.speed = min(clamp_nan(speed_of(a.row), 0.0, 1e6), fastest);
    a.position = relocate(a.group, a.position);
    find_cell(a);

    // Once a step, so that no agent arrives twice in one.
    if (substep == 0 && a.goal != 0u)
        check_departure(a);

    // With no free cell to go to, an agent stays where it is.
    plan_pieces(a, fastest);
    if ((a.word & WALL_HERE) == 0u)
        walk(a);
}

void main() {
    agent a;
    a.row = thread_index();
    if (a.row >= extent_count(now + NOW_AGENTS))
        return;

    a.position = load_vec2(P, a.row);
    a.velocity = load_vec2(vel, a.row);
    a.goal = load(arrived, a.row);
    a.is_leaving = false;
    if (is_finite(a.position) && is_finite(a.velocity)) {
        move(a);
        store_vec2(P, a.row, a.position);
        store_vec2(vel, a.row, a.velocity);
        store(arrived, a.row, a.goal);
    }

    if (substep == 0 || a.is_leaving)
        store_float(leaving, a.row, float(a.is_leaving));
}
