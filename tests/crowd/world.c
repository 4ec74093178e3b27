// A crowd on a map that a test draws, with the checks that many tests share.
#include "world.h"

#include <stdlib.h>

void world_open(world *w, int width, int height) {
    *w = (world){.width = width, .height = height, .desc = mote_crowd_defaults(), .random = 1};
    host_open(&w->recorder, 1, MOTE_SIMD_BEST);
    w->costs = malloc(sizeof(float) * width * height);
    require(w->costs);
    w->desc.map = (mote_map){width, height, w->costs};
    w->desc.capacity = 12000;
    world_paint(w, 0, 0, width, height, 1);
}

void world_open_rows(world *w, const char *const *rows) {
    int height = 1;
    while (rows[height])
        height++;
    world_open(w, (int)strlen(rows[0]), height);

    for (int row = 0; row < height; row++)
        for (int column = 0; column < w->width; column++) {
            char c = rows[row][column];
            int cost = c >= '1' && c <= '9' ? c - '0' : c != '#';
            world_paint(w, column, row, 1, 1, (float)cost);
        }
}

void world_paint(world *w, int column, int row, int width, int height, float cost) {
    for (int y = row; y < row + height; y++)
        for (int x = column; x < column + width; x++)
            w->costs[y * w->width + x] = cost;

    mote_error error;
    if (w->crowd)
        require_ok(mote_crowd_set_cost(w->crowd, column, row, width, height, cost, &error), error);
}

void world_start(world *w) {
    mote_error error;
    w->crowd = mote_crowd_create(w->recorder.context, &w->desc, &error);
    require_ok(w->crowd, error);
    w->view = mote_crowd_look(w->crowd);
}

void world_close(world *w) {
    mote_crowd_destroy(w->crowd);
    free(w->costs);
    host_close(&w->recorder);
}

float world_random(world *w, float low, float high) {
    return low + (high - low) * (float)(next_random(&w->random) >> 44) * 0x1p-20f;
}

bool world_is_wall(const world *w, int column, int row) {
    return column < 0 || row < 0 || column >= w->width || row >= w->height ||
           w->costs[row * w->width + column] == 0;
}

mote_goal goal_at(float x, float y, float radius) {
    mote_goal goal = mote_goal_defaults();
    goal.position = (mote_vec2){x, y};
    goal.radius = radius;
    return goal;
}

void world_set_goals(world *w, const mote_goal *goals, int count) {
    mote_error error;
    require_ok(mote_crowd_set_goals(w->crowd, goals, count, &error), error);
}

void world_set_goal(world *w, mote_goal goal) {
    world_set_goals(w, &goal, 1);
}

mote_agent_desc agent_at(float x, float y) {
    mote_agent_desc desc = mote_agent_defaults();
    desc.position = (mote_vec2){x, y};
    return desc;
}

mote_agent world_add_desc(world *w, mote_agent_desc desc) {
    mote_error error;
    mote_agent agent = mote_crowd_add(w->crowd, &desc, &error);
    require_ok(agent, error);
    return agent;
}

mote_agent world_add(world *w, float x, float y, int group) {
    mote_agent_desc desc = agent_at(x, y);
    desc.group = group;
    return world_add_desc(w, desc);
}

mote_order order_to(float x, float y) {
    mote_order order = mote_order_defaults();
    order.position = (mote_vec2){x, y};
    return order;
}

void world_order(world *w, const mote_agent *agents, int count, mote_order order) {
    mote_error error;
    require_ok(mote_crowd_order(w->crowd, agents, count, &order, &error), error);
}

float world_await(world *w, int count, float max_seconds) {
    int steps = 0;
    for (; count > 0 && (float)steps * STEP < max_seconds; steps++) {
        world_run(w, STEP);
        for (int i = 0; i < w->view->arrival_count; i++)
            count -= w->view->arrivals[i].goal == MOTE_ORDER_DONE;
    }
    assert_int_equal(count, 0);
    return (float)steps * STEP;
}

float world_overlap(const world *w) {
    const mote_crowd_view *view = w->view;
    float deepest = 0;
    for (int i = 0; i < view->count; i++)
        for (int j = 0; j < i; j++) {
            mote_vec2 apart = {view->x[i] - view->x[j], view->y[i] - view->y[j]};
            deepest = MAX(deepest, view->radii[i] + view->radii[j] - mote_vec2_length(apart));
        }
    return deepest;
}

float world_mean_speed(const world *w) {
    float sum = 0;
    for (int i = 0; i < w->view->count; i++)
        sum += hypotf(w->view->vx[i], w->view->vy[i]);
    return sum / (float)w->view->count;
}

void world_scatter(world *w, int count, mote_vec2 low, mote_vec2 high, int group) {
    while (count > 0) {
        float x = world_random(w, low.x, high.x);
        float y = world_random(w, low.y, high.y);
        if (!world_is_wall(w, (int)(x / w->desc.cell), (int)(y / w->desc.cell))) {
            world_add(w, x, y, group);
            count--;
        }
    }
}

mote_agent_desc world_agent(const world *w, mote_agent agent) {
    mote_agent_desc desc = mote_agent_defaults();
    require(mote_crowd_get(w->crowd, agent, &desc));
    return desc;
}

void world_run(world *w, float seconds) {
    for (int step = 0; step < (int)(seconds / STEP + 0.5f); step++)
        require(mote_crowd_step(w->crowd, STEP, NULL));
}

float world_wall_gap(const world *w, mote_vec2 point, float reach) {
    require(isfinite(point.x) && isfinite(point.y));
    float x = point.x / w->desc.cell;
    float y = point.y / w->desc.cell;
    float gap = reach / w->desc.cell;

    for (int row = (int)floorf(y - gap); (float)row <= y + gap; row++)
        for (int column = (int)floorf(x - gap); (float)column <= x + gap; column++)
            if (world_is_wall(w, column, row))
                gap = fminf(gap, hypotf(x - mote_clamp(x, (float)column, (float)column + 1),
                                        y - mote_clamp(y, (float)row, (float)row + 1)));
    return gap * w->desc.cell;
}

float world_peak_density(const world *w) {
    int side = 16 + (int)(2 * w->desc.cell * (float)MAX(w->width, w->height));
    int *windows = calloc((size_t)side * side, sizeof *windows);
    require(windows);

    int most = 0;
    for (int i = 0; i < w->view->count; i++)
        for (int k = 0; k < 64; k++) {
            int *window = &windows[((int)(2 * w->view->y[i]) + k / 8) * side +
                                   (int)(2 * w->view->x[i]) + k % 8];
            ++*window;
            most = MAX(most, *window);
        }
    free(windows);
    return (float)most / 16;
}

walk_result world_walk(world *w, float step, float max_seconds) {
    require(w->view->count == 1);
    mote_crowd_plan(w->crowd);
    float radius = w->desc.groups ? w->desc.groups[w->view->groups[0]].radius : w->desc.radius;

    walk_result walk = {0};
    while (!walk.arrived && walk.seconds < max_seconds) {
        mote_vec2 before = {w->view->x[0], w->view->y[0]};
        require(mote_crowd_step(w->crowd, step, NULL));
        mote_vec2 after = {w->view->x[0], w->view->y[0]};

        assert_between(world_wall_gap(w, after, radius), 0.999 * radius, INFINITY);
        walk.length += mote_vec2_distance(before, after);
        walk.seconds += step;
        walk.arrived = w->view->arrival_count > 0;
    }
    return walk;
}
