// Turns each agent's order into the velocity that it wants, and the route that it needs.
//
// An agent walks straight wherever that way is clear and not too long. Otherwise it follows the
// route to its order's waypoint, and near the last, if need be, a route of its own to its place.
#include "base/threads/parallel.h"
#include "solvers/crowd/crowd.h"
#include "solvers/crowd/motion/steering.h"
#include "solvers/crowd/motion/walls.h"

#include <stdlib.h>

#define STRAIGHT_RANGE 48 // cells
#define LOOK_SUBSTEPS 16  // between two looks, away from walls

#define HOMING_RATE 8.0f // the share of the last stretch that an agent wants to cover in a second
#define AT_REST 0.01f    // of a cell from its place

// Near its place, an agent who stays below this share of its speed for so long stops where it is.
#define STUCK_PACE 0.15f
#define PATIENCE 2.0f // seconds

#define CHUNK 512 // agents

typedef struct walker {
    mote_crowd *crowd;
    const agent_columns *agents;
    int row, group;
    mote_vec2 position;
    vlocation spot;
    uint32_t word, duty;
    float full_speed;
    float speed; // on this terrain
    bool is_cut_off;
} walker;

// A walker's target may since have been walled in.
static mote_vec2 freed(const walker *w, mote_vec2 point) {
    mote_crowd_solver_relocate(w->crowd->solver, w->group, &point.x, &point.y);
    return point;
}

static bool sees(const walker *w, mote_vec2 point, float highest_cost) {
    const nav_grid *map = &w->crowd->solver->map;
    return mote_nav_grid_is_clear(map, w->group, w->position, point, highest_cost);
}

static void look(walker *w, mote_vec2 aim) {
    const crowd_solver *solver = w->crowd->solver;
    uint32_t turn = solver->now.clock + (uint32_t)w->crowd->handles[w->row];
    bool may_be_blocked = w->duty & DUTY_STRAIGHT && w->word & WALLS_AROUND;
    if (w->duty & DUTY_LOOKED && turn % (may_be_blocked ? 2 : LOOK_SUBSTEPS) != 0)
        return;

    bool is_closing = w->duty & DUTY_CLOSING;
    bool is_clear =
        (is_closing || mote_vec2_distance(w->position, aim) <= STRAIGHT_RANGE * solver->map.cell) &&
        sees(w, aim, is_closing ? MOTE_MAP_MAX_COST : 1);
    w->duty = (w->duty & ~(uint32_t)DUTY_STRAIGHT) | DUTY_LOOKED | (is_clear ? DUTY_STRAIGHT : 0);
}

// Without a route yet, the agent sets off straight.
static mote_vec2 follow_route(walker *w, mote_vec2 end) {
    const crowd_solver *solver = w->crowd->solver;
    order_book *book = &w->crowd->orders;
    int32_t key = route_key(&solver->map, w->group, cell_at(&solver->map, end));
    const cached_route *route = mote_route_cache_find(book->cache, key);

    uint8_t code = HEADING_UNKNOWN;
    if (route)
        code = mote_route_code(book->cache, route, (int)w->spot.point.x, (int)w->spot.point.y);

    bool is_wanted = !route || code == HEADING_UNKNOWN || route->is_stale;
    book->route_keys[w->row] = code == HEADING_UNKNOWN ? -key : key;
    w->is_cut_off = is_wanted || route->is_cut_off;
    if (code == HEADING_UNKNOWN || (code == HEADING_END && !route->is_cut_off))
        return mote_vec2_normalize(mote_vec2_sub(end, w->position));

    mote_vec2 way = decode_heading(code);
    vpoint bent =
        swerve((vpoint){way.x, way.y}, w->spot.within, w->word, skin_of(solver, w->agents, w->row));
    return (mote_vec2){bent.x, bent.y};
}

// The speed from which the agent can still stop within `left` metres.
static float arriving_speed(const walker *w, float left, mote_vec2 way) {
    const crowd_solver *solver = w->crowd->solver;
    float speed = MAX(w->full_speed, solver->now.speed);
    float toward = MAX(mote_vec2_dot(pair_at(w->crowd, COLUMN_VX, w->row), way), 0);
    left -= stopping_distance(steering_limit(&solver->desc, speed), speed, toward);
    return mote_clamp(left * MIN(HOMING_RATE, 0.5f / solver->now.seconds), 0, w->speed);
}

// Returns whether the agent has been stuck for too long.
static bool wait_if_stuck(const walker *w, float seconds) {
    const mote_crowd_desc *desc = &w->crowd->solver->desc;
    float slow = MIN(STUCK_PACE * w->speed, knock_braking(desc) * PATIENCE / 4);
    bool is_stuck = !w->is_cut_off && mote_vec2_length(pair_at(w->crowd, COLUMN_VX, w->row)) < slow;
    float waited = *float_at(w->crowd, COLUMN_WAITED, w->row) + (is_stuck ? seconds : -seconds / 4);
    put_float(w->crowd, COLUMN_WAITED, w->row, MAX(waited, 0));
    return waited > PATIENCE;
}

static void arrive(walker *w, uint32_t duty) {
    mote_crowd *crowd = w->crowd;
    crowd->orders.numbers[w->row] = true;
    put_word(crowd, COLUMN_ORDER, w->row, HOLDING_ORDER);
    put_word(crowd, COLUMN_LEG, w->row, 0);
    w->duty = (w->duty & ~(uint32_t)DUTY_MARCHING) | duty;
}

// An agent who stopped short may stand on another's place. So its own follows it, until it has been
// left in peace for a while.
static void settle(walker *w, float seconds) {
    bool is_nudged = mote_vec2_length(pair_at(w->crowd, COLUMN_VX, w->row)) > 0;
    float waited = *float_at(w->crowd, COLUMN_WAITED, w->row) - (is_nudged ? seconds / 4 : seconds);
    put_float(w->crowd, COLUMN_WAITED, w->row, waited);
    put_pair(w->crowd, COLUMN_TARGET_X, w->row, w->position);
    if (waited <= 0)
        w->duty &= ~(uint32_t)DUTY_STOPPED_SHORT;
}

// Returns the end of the leg that the agent is on, after passing any waypoint that it has reached.
static mote_vec2 follow_legs(walker *w, bool *is_last) {
    const order_book *book = &w->crowd->orders;
    for (int index = (int)*word_at(w->crowd, COLUMN_LEG, w->row);; index++) {
        const order_leg *leg = &book->legs[index];
        mote_vec2 end = freed(w, leg->end);
        bool is_near = mote_vec2_distance(w->position, end) <= leg->radius;
        *is_last = leg->is_last || index + 1 == book->leg_count;
        if (*is_last && is_near && !(w->duty & DUTY_CLOSING))
            w->duty = DUTY_MARCHING | DUTY_CLOSING;
        if (*is_last || !is_near || !sees(w, end, MOTE_MAP_MAX_COST))
            return end;

        put_word(w->crowd, COLUMN_LEG, w->row, (uint32_t)index + 1);
        w->duty = DUTY_MARCHING;
    }
}

static mote_vec2 walk(walker *w, float seconds) {
    mote_crowd *crowd = w->crowd;
    if (w->duty & DUTY_STOPPED_SHORT && seconds > 0)
        settle(w, seconds);

    mote_vec2 place = freed(w, pair_at(crowd, COLUMN_TARGET_X, w->row));
    mote_vec2 end = place;
    bool is_last = true;
    if (w->duty & DUTY_MARCHING && crowd->orders.leg_count > 0)
        end = follow_legs(w, &is_last);
    else
        w->duty |= DUTY_CLOSING;

    mote_vec2 aim = is_last ? place : end;
    look(w, aim);
    float left = mote_vec2_distance(w->position, aim);
    mote_vec2 way = w->duty & DUTY_STRAIGHT ? mote_vec2_normalize(mote_vec2_sub(aim, w->position))
                                            : follow_route(w, w->duty & DUTY_CLOSING ? place : end);

    // Those who keep a place give way to all who are marching, and to those further from theirs.
    crowd->orders.remaining[w->row] = w->duty & DUTY_MARCHING ? mote_vec2_distance(w->position, end)
                                                              : NO_HURRY * (2 + 1 / (1 + left));

    float cell = crowd->solver->map.cell;
    if (seconds > 0 && w->duty & DUTY_MARCHING && w->duty & DUTY_CLOSING) {
        if (w->duty & DUTY_STRAIGHT && left < MAX(0.5f * crowd->view.radii[w->row], 0.1f * cell))
            arrive(w, 0);
        else if (wait_if_stuck(w, seconds))
            arrive(w, DUTY_STOPPED_SHORT);
    }

    if (!is_last || seconds == 0)
        return mote_vec2_scale(way, w->speed);
    return mote_vec2_scale(way, left < AT_REST * cell ? 0 : arriving_speed(w, left, way));
}

typedef struct guide_job {
    mote_crowd *crowd;
    const agent_columns *agents;
    float seconds;
} guide_job;

// Leaves in `numbers` whether each agent has arrived.
static void guide_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const guide_job *job = argument;
    mote_crowd *crowd = job->crowd;
    const agent_columns *agents = job->agents;
    const nav_grid *map = &crowd->solver->map;
    order_book *book = &crowd->orders;
    vmap measures = vmap_of(map);

    for (int row = chunk * CHUNK; row < MIN((chunk + 1) * CHUNK, agents->count); row++) {
        book->route_keys[row] = book->numbers[row] = 0;
        if (!agents->order[row])
            continue;

        walker w = {crowd,
                    agents,
                    row,
                    group_at(crowd, row),
                    pair_at(crowd, COLUMN_X, row),
                    .duty = *word_at(crowd, COLUMN_DUTY, row)};
        w.spot = locate(&measures, (vpoint){w.position.x, w.position.y});
        w.word = wall_words(map, w.group)[w.spot.cell];
        w.full_speed =
            agents->speed ? load_speed(agents->speed + row) : crowd->solver->speeds[w.group];
        w.speed = w.full_speed / MAX(map->costs[w.spot.cell], 1);

        mote_vec2 wish = {0, 0};
        book->remaining[row] = 0;
        if (w.duty & DUTY_STEERED)
            wish = pair_at(crowd, COLUMN_TARGET_X, row);
        else if (is_free_for(map, w.group, w.position))
            wish = walk(&w, job->seconds);

        put_word(crowd, COLUMN_DUTY, row, w.duty);
        book->wish_x[row] = wish.x;
        book->wish_y[row] = wish.y;
    }
}

// What the walkers may not do at the same time.
static void report(mote_crowd *crowd, const agent_columns *agents) {
    order_book *book = &crowd->orders;
    cached_route *route = NULL;
    book->is_planning = false;

    for (int row = 0, last_key = 0; row < agents->count; row++) {
        if (book->numbers[row])
            list_arrival(crowd, row, MOTE_ORDER_DONE);

        int32_t key = book->route_keys[row];
        if (key && key != last_key) {
            last_key = key;
            route = mote_route_cache_find(book->cache, abs(key));
            book->is_planning |= key < 0 || route->is_stale;
        }
        if (key && route) {
            route->used_at = crowd->solver->now.clock;
            route->order = MAX(route->order, agents->order[row]);
        }
    }
}

void mote_guide_agents(void *owner, const agent_columns *agents, float seconds) {
    // With these marked, no walker writes to anything but its own row.
    mote_crowd *crowd = owner;
    for (int column = COLUMN_ORDER; column <= COLUMN_WAITED; column++)
        crowd->varied |= (uint64_t)1 << column;

    guide_job job = {crowd, agents, seconds};
    mote_parallel_for(crowd->solver->context, DIVIDE_UP(agents->count, CHUNK), guide_chunk, &job);
    report(crowd, agents);
    mote_build_routes(crowd);
}
