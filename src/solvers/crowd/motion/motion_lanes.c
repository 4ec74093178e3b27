// Moves agents through one step: along their routes, with the pressure, and against the walls.
//
// A step is cut into pieces, each shorter than the agent's skin, so that nothing passes through a
// wall or misses a turn at any speed. Most agents need one. Each stage sweeps a whole block before
// the next begins, which keeps the chains of dependent instructions short.
#include "solvers/crowd/motion/crowding.h"
#include "solvers/crowd/motion/steering.h"
#include "solvers/crowd/motion/walls.h"

#define AHEAD_COLUMNS 24
#define AHEAD_ROWS 12

// By their bits, so that a NaN is the greatest of all.
FORCE_INLINE vfloat greatest_part(vpoint a) {
    return vf_from_bits(vi_max(vf_bits(vf_abs(a.x)), vf_bits(vf_abs(a.y))));
}

// Stops the agents that are not finite or not in the block, and slows those that are too fast.
static void tame(block *b, vfloat fastest) {
    EACH_VECTOR(i, b) {
        vpoint velocity = vp_load(b->vx, b->vy, i);
        vfloat greatest = greatest_part(velocity);
        vint live =
            vf_is_finite(greatest_part((vpoint){greatest_part(vp_load(b->x, b->y, i)), greatest}));
        live = vi_and(live, vi_before(i, b->count));
        vi_store(b->live + i, live);
        vp_store(b->vx, b->vy, i,
                 vp_scale(velocity, vf_keep(live, vf_div(fastest, vf_max(greatest, fastest)))));
    }
}

static void load_motion(block *b, vfloat fastest) {
    const agent_columns agents = b->solver->now.agents;
    int first = b->first;
    vint farthest = vi_set(0);
    vint quickest = vi_set(0);
    EACH_VECTOR(i, b) {
        vpoint position = vp_load(agents.x, agents.y, first + i);
        vpoint velocity = vp_load(agents.vx, agents.vy, first + i);
        farthest = vi_max(farthest, vf_bits(greatest_part(position)));
        quickest = vi_max(quickest, vf_bits(greatest_part(velocity)));
        vp_store(b->x, b->y, i, position);
        vp_store(b->vx, b->vy, i, velocity);
        vi_store(b->live + i, vi_set(UINT32_MAX));
    }

    vint is_tame = vi_and(vf_is_finite(vf_from_bits(farthest)),
                          vf_less_equal(vf_from_bits(quickest), fastest));
    b->are_all_live = b->count == BLOCK && !vi_any(vi_not(is_tame));
    if (!b->are_all_live)
        tame(b, fastest);
}

static void load_traits(block *b, vfloat fastest) {
    const crowd_solver *solver = b->solver;
    const agent_columns agents = solver->now.agents;
    const nav_grid *map = &solver->map;

    vfloat skin = vf_set(solver->skins[0]);
    vfloat usual_speed = vf_min(vf_set(solver->speeds[0]), fastest);
    EACH_VECTOR(i, b) {
        vi_store(b->group + i, vi_set(0));
        vf_store(b->skin + i, skin);
        vf_store(b->speed + i, usual_speed);
    }

    for (int i = 0; agents.group && i < b->count; i += LANE_COUNT) {
        vint group = load_group(&agents, b->first + i, map);
        vi_store(b->group + i, group);
        vf_store(b->skin + i, by_group(map, solver->skins, group));
        if (!agents.speed)
            vf_store(b->speed + i, vf_min(by_group(map, solver->speeds, group), fastest));
    }
    for (int i = 0; agents.speed && i < b->count; i += LANE_COUNT)
        vf_store(b->speed + i, vf_min(load_speed(agents.speed + b->first + i), fastest));

    for (int i = 0; agents.order && i < b->count; i += LANE_COUNT) {
        vfloat speed = vf_keep(is_ordered(b, i), vp_length(wish_of(b, i)));
        speed = vf_max(speed, vf_load(b->speed + i));
        vf_store(b->speed + i, vf_min(speed, fastest));
        vf_store(b->full_speed + i, speed);
    }
    for (int i = 0; agents.radius && i < b->count; i++)
        b->skin[i] = skin_of(solver, &agents, b->first + i);
}

// Returns whether any agent may be in a wall or off the map.
static bool find_cells(block *b) {
    const nav_grid *map = &b->solver->map;
    vmap measures = vmap_of(map);
    vint is_outside = vi_set(0);
    int32_t places[BLOCK];

    EACH_VECTOR(i, b) {
        vpoint position = vp_load(b->x, b->y, i);
        vlocation spot = locate(&measures, position);
        vpoint unclamped = vp_scale(position, measures.per_cell);
        vint inside =
            vi_and(vf_equal(unclamped.x, spot.point.x), vf_equal(unclamped.y, spot.point.y));
        is_outside = vi_or(is_outside, vi_and_not(vi_load(b->live + i), inside));

        vint layer = vi_mul(vi_load(b->group + i), vi_set((uint32_t)map->size));
        vi_store(places + i, vi_add(layer, spot.cell));
        vi_store(b->cell + i, spot.cell);
        vp_store(b->within_x, b->within_y, i, spot.within);
    }

    // Plain loads are quicker than a gather on many CPUs.
    const uint32_t *words = map->words;
    uint32_t all = 0;
    EACH_VECTOR(i, b) {
        UNROLL
        for (int lane = 0; lane < LANE_COUNT; lane++)
            all |= b->word[i + lane] = words[places[i + lane]];
    }
    for (int i = 0; map->shares_walls && i < b->count; i++)
        all |= b->word[i] = cell_word(map, b->group[i], b->cell[i]);
    b->words = all;
    return all & WALL_HERE || vi_any(is_outside);
}

static void relocate(block *b) {
    memset(b->relocated, 0, sizeof b->relocated);
    for (int i = 0; i < b->count; i++)
        if (b->live[i] && mote_crowd_solver_relocate(b->solver, b->group[i], b->x + i, b->y + i)) {
            b->relocated[i] = UINT32_MAX;
            b->report.relocated++;
        }
    find_cells(b);
}

// Each lane's position relative to a goal.
typedef struct bearing {
    vpoint offset; // to the nearest point of the rectangle, in cells
    vfloat distance, radius;
    vint sought;
} bearing;

static bearing bearing_to(const block *b, int i, vint goal) {
    int32_t starts[LANE_COUNT];
    vi_store(starts, vi_mul(vi_and(goal, vi_set(MOTE_CROWD_MAX_GOALS - 1)), vi_set(TARGET_FLOATS)));

    vfloat box[4], rest[4];
    vf_gather_quads(&b->solver->plan.targets->x, starts, box);
    vf_gather_quads(&b->solver->plan.targets->radius, starts, rest);

    vpoint point = vp_scale(vp_load(b->x, b->y, i), vf_set(b->solver->map.per_cell));
    vpoint offset = vp_sub((vpoint){box[0], box[1]}, point);
    offset.x = vf_sub(offset.x, vf_clamp(offset.x, vf_neg(box[2]), box[2]));
    offset.y = vf_sub(offset.y, vf_clamp(offset.y, vf_neg(box[3]), box[3]));

    // A disc cannot touch a goal in the corner of a room, so the radius is at least that gap.
    vfloat radius = vf_max(rest[0], vf_mul(vf_load(b->skin + i), vf_set(1.5f)));
    vint group = vf_bits(rest[1]);
    vint sought = vi_or(vi_equal(group, vi_load(b->group + i)),
                        vi_equal(group, vi_set((uint32_t)MOTE_ALL_GROUPS)));
    return (bearing){offset, vp_length(offset), radius, sought};
}

static void check_departures(const block *b) {
    int32_t *goals = b->solver->now.agents.arrived + b->first;
    vint any = vi_set(0);
    EACH_VECTOR(i, b) {
        any = vi_or(any, vi_load(goals + i));
    }
    if (!vi_any(vi_not(vi_equal(any, vi_set(0)))))
        return;

    EACH_VECTOR(i, b) {
        int32_t *arrived = goals + i;
        vint goal = vi_load(arrived);
        vint there = vi_and_not(vi_load(b->live + i), vi_equal(goal, vi_set(0)));
        if (!vi_any(there))
            continue;

        bearing to = bearing_to(b, i, vi_sub(goal, vi_set(1)));
        vint near = vf_less(to.distance, vf_add(to.radius, vf_set(LEAVING_GAP)));
        vi_store(arrived, vi_and_not(goal, vi_and_not(there, vi_and(near, to.sought))));
    }
}

// In a goal's own cells, agents head for where it is now, which the route may not know yet.
static vpoint approach(block *b, int i, vint in_goal, vpoint heading) {
    vint goal = vi_shift_right(vi_load(b->word + i), HEADING_X_SHIFT);
    goal = vi_and(goal, vi_set(MOTE_CROWD_MAX_GOALS - 1));
    bearing to = bearing_to(b, i, goal);

    int32_t *arrived = b->solver->now.agents.arrived + b->first + i;
    vint inside = vi_and(vi_and(in_goal, to.sought), vf_less_equal(to.distance, to.radius));
    vint fresh = vi_and(inside, vi_equal(vi_load(arrived), vi_set(0)));
    vi_store(arrived, vi_select(fresh, vi_add(goal, vi_set(1)), vi_load(arrived)));
    b->arriving[i / 32] |= vi_lane_bits(fresh) << i % 32;

    vfloat depth = vf_min(to.radius, vf_set(SLOWING_DEPTH));
    vfloat left = vf_mul(vf_sub(to.distance, vf_sub(to.radius, depth)), vf_set(1 / SLOWING_DEPTH));
    vfloat pace = vf_keep(to.sought, vf_mul(vf_clamp(left, vf_set(0), vf_set(1)), heading.y));
    return vp_select(in_goal, vp_scale(to.offset, vf_ratio(pace, to.distance)), heading);
}

FORCE_INLINE void find_headings_for(block *b, bool has_orders) {
    EACH_VECTOR(i, b) {
        vint word = vi_and(vi_load(b->word + i), is_moving(b, i));
        if (has_orders)
            word = vi_and_not(word, is_ordered(b, i));
        vint in_goal = vi_has(word, vi_set(IN_GOAL));
        vpoint heading = heading_of(word);

        if (vi_any(vi_has(word, vi_set(WALLS_AROUND))))
            heading = swerve(heading, vp_load(b->within_x, b->within_y, i),
                             vi_and_not(word, in_goal), vf_load(b->skin + i));
        if (vi_any(in_goal))
            heading = approach(b, i, in_goal, heading);
        if (has_orders) {
            vpoint wish = wish_of(b, i);
            wish = vp_scale(wish, vf_ratio(vf_set(1), vf_load(b->full_speed + i)));
            heading = vp_select(is_ordered(b, i), wish, heading);
        }
        vp_store(b->heading_x, b->heading_y, i, heading);
    }
}

static void find_headings(block *b) {
    if (b->solver->now.agents.order)
        find_headings_for(b, true);
    else
        find_headings_for(b, false);
}

FORCE_INLINE vint is_thrown(vpoint velocity, vfloat top_speed) {
    vfloat most = vf_mul(top_speed, vf_set(THROWN_FACTOR));
    return vf_less(vf_mul(most, most), vp_dot(velocity, velocity));
}

// An agent is off balance after a push, or while it is faster than it can walk.
static void reel(block *b) {
    float *knockback = b->solver->now.agents.knockback;
    vfloat braking = vf_set(knock_braking(&b->solver->desc));
    vfloat loss = vf_mul(braking, vf_set(b->solver->now.seconds));
    vfloat most = vf_mul(braking, vf_set(LONGEST_REEL));

    EACH_VECTOR(i, b) {
        vfloat share =
            vf_keep(is_thrown(vp_load(b->vx, b->vy, i), vf_load(b->top_speed + i)), vf_set(1));
        if (knockback) {
            vfloat left = vf_clamp(vf_load(knockback + b->first + i), vf_set(0), most);
            vf_store(knockback + b->first + i, vf_max(vf_sub(left, loss), vf_set(0)));
            share = vf_max(share, vf_min(vf_ratio(left, loss), vf_set(1)));
        }

        vfloat limit = vf_mul(braking, vf_load(b->seconds + i));
        vf_store(b->limit + i, vf_blend(vf_load(b->limit + i), limit, share));
        vf_store(b->gain + i, vf_blend(vf_load(b->gain + i), vf_set(1), share));
    }
}

// What follows from an agent's speed and skin.
typedef struct gait {
    vfloat speed, skin;
    vint pieces;
    vfloat seconds, gain, limit;
} gait;

FORCE_INLINE gait gait_for(const crowd_solver *solver, vfloat speed, vfloat skin, vfloat fastest) {
    vfloat skins_per_speed = vf_set(1.05f * solver->now.seconds * solver->map.per_cell);
    vint pieces = vi_add(vf_to_int(vf_div(vf_mul(fastest, skins_per_speed), skin)), vi_set(1));
    vfloat seconds = vf_div(vf_set(solver->now.seconds), vf_from_int(pieces));
    vfloat limit = steering_limit(&solver->desc, speed);
    return (gait){
        speed, skin, pieces, seconds, steering_gain(limit, speed, seconds), vf_mul(limit, seconds)};
}

// Sets each agent's pieces and steering from its speed. A slow agent makes way as briskly as a
// typical one. Most vectors have the gait of the one before, which saves its divisions.
static void plan_pieces(block *b) {
    const crowd_solver *solver = b->solver;
    vfloat typical =
        vf_set(MIN(solver->now.speed, MAX_STRIDE * solver->map.cell / solver->now.seconds));
    vint any_thrown = vi_set(0);
    gait now = {0};

    EACH_VECTOR(i, b) {
        vfloat speed = vf_max(vf_load(b->speed + i), typical);
        vfloat skin = vf_load(b->skin + i);
        vfloat top_speed = vf_mul(speed, vf_set(MAX_SPEED_FACTOR));
        vpoint velocity = vp_load(b->vx, b->vy, i);
        vint thrown = is_thrown(velocity, top_speed);
        any_thrown = vi_or(any_thrown, thrown);

        vint is_same = vi_and(vf_equal(speed, now.speed), vf_equal(skin, now.skin));
        if (vi_any(vi_or(any_thrown, vi_not(is_same))))
            now = gait_for(solver, speed, skin, vf_select(thrown, vp_length(velocity), top_speed));

        // With no free cell to go to, an agent stays where it is.
        vint walled_in = vi_has(vi_load(b->word + i), vi_set(WALL_HERE));
        vi_store(b->pieces + i, vi_and(now.pieces, vi_and_not(vi_load(b->live + i), walled_in)));
        vf_store(b->seconds + i, now.seconds);
        vf_store(b->top_speed + i, top_speed);
        vf_store(b->gain + i, now.gain);
        vf_store(b->limit + i, now.limit);
    }

    if (vi_any(any_thrown) || solver->now.agents.knockback)
        reel(b);
}

// With a weak `acceleration`, an agent must start to slow down long before its goal.
static void brake_for_goals(block *b) {
    const crowd_solver *solver = b->solver;
    float left[BLOCK] = {0}; // cells
    for (int i = 0; i < b->count; i++) {
        bool brakes = solver->now.resting_groups >> b->group[i] & 1;
        left[i] =
            brakes ? MAX(route_left(solver, b->group[i], b->cell[i]) - GOAL_DEPTH, 0) : INFINITY;
    }

    EACH_VECTOR(i, b) {
        vfloat speed = vf_div(vf_load(b->top_speed + i), vf_set(MAX_SPEED_FACTOR));
        vfloat needed = stopping_distance(vf_set(solver->desc.acceleration), speed,
                                          vp_length(vp_load(b->vx, b->vy, i)));
        vfloat spare = vf_sub(vf_load(left + i), vf_mul(needed, vf_set(solver->map.per_cell)));
        vfloat pace =
            vf_clamp(vf_mul_add(spare, vf_set(1 / SLOWING_DEPTH), vf_set(1)), vf_set(0), vf_set(1));
        pace = vf_select(is_ordered(b, i), vf_set(1), pace);
        vf_store(b->speed + i, vf_mul(vf_load(b->speed + i), pace));
    }
}

// Friction grows with the pressure. It is what brings a packed crowd to a dead stop.
static void accelerate(block *b) {
    bool dodges = b->solver->desc.anticipation > 0;
    float steered_x[BLOCK], steered_y[BLOCK];
    EACH_VECTOR(i, b) {
        vpoint before = vp_load(b->vx, b->vy, i);
        vpoint wanted = vp_scale(vp_load(b->heading_x, b->heading_y, i), vf_load(b->speed + i));
        if (dodges)
            wanted = vp_add(wanted, vp_load(b->dodge_x, b->dodge_y, i));
        vpoint change = vp_scale(vp_sub(wanted, before), vf_load(b->gain + i));
        vp_store(steered_x, steered_y, i, vp_add(before, vp_limit(change, vf_load(b->limit + i))));
    }

    EACH_VECTOR(i, b) {
        vpoint steered = vp_load(steered_x, steered_y, i);
        vfloat most = vf_load(b->top_speed + i);
        vint is_faster = vf_less(vf_mul(most, most), vp_dot(steered, steered));
        if (vi_any(is_faster))
            most = vf_select(is_faster, vp_length(steered), most);

        vpoint pushed = vp_add(steered, vp_load(b->push_x, b->push_y, i));
        vfloat speed = vp_length(pushed);
        vfloat kept = vf_clamp(vf_sub(speed, vf_load(b->friction + i)), vf_set(0), most);
        vpoint after = vp_scale(pushed, vf_ratio(kept, speed));
        vp_store(b->vx, b->vy, i, vp_select(is_moving(b, i), after, vp_load(b->vx, b->vy, i)));
    }

    if (b->solver->now.has_barriers)
        apply_barriers(b);
}

// Returns whether any agent has pieces left.
static bool advance(block *b) {
    vfloat cell = vf_set(b->solver->map.cell);
    vfloat per_cell = vf_set(b->solver->map.per_cell);
    vint unfinished = vi_set(0);

    EACH_VECTOR(i, b) {
        vint moving = is_moving(b, i);
        vint word = vi_and(vi_load(b->word + i), moving);
        vpoint velocity = vp_load(b->vx, b->vy, i);
        vpoint move = vp_scale(velocity, vf_load(b->seconds + i));

        if (vi_any(vi_has(word, vi_set(WALLS_AROUND)))) {
            vpoint within = vp_add(vp_load(b->within_x, b->within_y, i), vp_scale(move, per_cell));
            vpoint out = clear_of_walls(within, word, vf_load(b->skin + i));
            vfloat square = vp_dot(out, out);
            vint touching = vf_less(vf_set(0), square);

            // The velocity loses its part into the wall, and slides on with the rest.
            vfloat into = vf_ratio(vf_min(vp_dot(velocity, out), vf_set(0)), square);
            vpoint sliding = vp_sub(velocity, vp_scale(out, into));
            vp_store(b->vx, b->vy, i, vp_select(touching, sliding, velocity));
            move = vp_select(touching, vp_add(move, vp_scale(out, cell)), move);
        }

        vpoint position = vp_load(b->x, b->y, i);
        vp_store(b->x, b->y, i, vp_select(moving, vp_add(position, move), position));
        vi_store(b->pieces + i, vi_add(vi_load(b->pieces + i), moving));
        unfinished = vi_or(unfinished, is_moving(b, i));
    }
    return vi_any(unfinished);
}

static void store(block *b, int32_t *arrivals) {
    const agent_columns agents = b->solver->now.agents;
    int first = b->first;
    for (int i = 0; !b->are_all_live && i < b->count; i += LANE_COUNT)
        vp_store(b->vx, b->vy, i,
                 vp_select(vi_load(b->live + i), vp_load(b->vx, b->vy, i),
                           vp_load(agents.vx, agents.vy, first + i)));

    EACH_VECTOR(i, b) {
        vp_store(agents.x, agents.y, first + i, vp_load(b->x, b->y, i));
        vp_store(agents.vx, agents.vy, first + i, vp_load(b->vx, b->vy, i));
    }

    for (int word = 0; word < COUNT_OF(b->arriving); word++)
        for (uint32_t *bits = &b->arriving[word]; *bits; *bits &= *bits - 1)
            arrivals[b->report.arrivals++] = first + 32 * word + lowest_bit(*bits);
}

// The stages between two loads are too long for the hardware prefetcher to detect the streams.
FORCE_INLINE void prefetch(const agent_columns *agents, int first) {
    for (int row = first; row < MIN(first + BLOCK, agents->count); row += 16) {
        PREFETCH(agents->x + row);
        PREFETCH(agents->y + row);
        PREFETCH(agents->vx + row);
        PREFETCH(agents->vy + row);
        PREFETCH(agents->arrived + row);
    }
}

// Sorted rows run along the map's rows, so the next blocks' agents are a little to the east.
FORCE_INLINE void prefetch_ground(const block *b) {
    const nav_grid *map = &b->solver->map;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no block is empty
    int first = MAX(b->cell[0] + AHEAD_COLUMNS - AHEAD_ROWS / 2 * map->stride, 0);
    int end = MIN(first + AHEAD_ROWS * map->stride, map->size);
    for (int cell = first; cell < end; cell += map->stride) {
        PREFETCH(b->solver->press.field + FIELD_CHANNELS * cell);
        PREFETCH(b->solver->press.field + FIELD_CHANNELS * (cell + 4));
        PREFETCH(map->words + cell);
    }
}

static void move_block(block *b) {
    vfloat fastest = vf_set(MAX_STRIDE * b->solver->map.cell / b->solver->now.seconds);
    load_motion(b, fastest);
    load_traits(b, fastest);
    prefetch(&b->solver->now.agents, b->first + BLOCK);
    b->has_relocated = find_cells(b);
    if (b->has_relocated)
        relocate(b);
    prefetch_ground(b);

    // Once a step, so that no agent arrives twice in one.
    if (b->solver->now.substep == 0)
        check_departures(b);

    plan_pieces(b);
    find_headings(b);
    if (b->solver->desc.acceleration > 0)
        brake_for_goals(b);

    apply_pressure(b);
    if (b->solver->desc.pedestrians)
        slow_pedestrians(b);
    if (b->solver->desc.contacts)
        apply_contacts(b);
    if (b->solver->desc.anticipation > 0)
        look_ahead(b);

    accelerate(b);
    while (advance(b)) {
        find_cells(b);
        find_headings(b);
        accelerate(b);
    }
}

void LANES_NAME(mote_move_agents)(const crowd_solver *solver, int start, int end,
                                  chunk_report *report) {
    block b;
    b.solver = solver;
    b.report = *report;
    memset(b.arriving, 0, sizeof b.arriving);

    for (b.first = start; b.first < end; b.first += BLOCK) {
        b.count = MIN(end - b.first, BLOCK);
        move_block(&b);
        store(&b, solver->arrivals + start);
    }
    *report = b.report;
}
