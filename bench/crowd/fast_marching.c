// Sethian's first-order fast marching, with an indexed binary heap. The map's edge must be wall.
#include "peers.h"

#define FAR (-1)
#define SETTLED (-2)

static void put(marcher *state, int place, int cell) {
    state->heap[place] = cell;
    state->places[cell] = place;
}

static void sift_up(marcher *state, int place, int cell) {
    float key = state->distances[cell];
    for (; place > 0 && state->distances[state->heap[(place - 1) / 2]] > key;
         place = (place - 1) / 2)
        put(state, place, state->heap[(place - 1) / 2]);
    put(state, place, cell);
}

static int pop(marcher *state) {
    const float *distances = state->distances;
    const int *heap = state->heap;
    int top = heap[0];
    int last = heap[--state->count];

    int place = 0;
    for (int child; (child = 2 * place + 1) < state->count; place = child) {
        child += child + 1 < state->count && distances[heap[child + 1]] < distances[heap[child]];
        if (distances[heap[child]] >= distances[last])
            break;
        put(state, place, heap[child]);
    }
    put(state, place, last);
    state->places[top] = SETTLED;
    return top;
}

static float least(float a, float b) {
    return a < b ? a : b;
}

static void update(marcher *state, int cell) {
    float cost = state->costs[cell];
    if (cost == 0 || state->places[cell] == SETTLED)
        return;

    float *at = state->distances + cell;
    float a = least(at[-1], at[1]);
    float b = least(at[-state->side], at[state->side]);
    float distance = fabsf(a - b) < cost ? (a + b + sqrtf(2 * cost * cost - (a - b) * (a - b))) / 2
                                         : least(a, b) + cost;
    if (distance < *at) {
        *at = distance;
        sift_up(state, state->places[cell] == FAR ? state->count++ : state->places[cell], cell);
    }
}

void fast_march(marcher *state, int source) {
    for (int i = 0; i < state->side * state->side; i++) {
        state->distances[i] = INFINITY;
        state->places[i] = FAR;
    }

    state->distances[source] = 0;
    state->count = 1;
    put(state, 0, source);
    while (state->count > 0) {
        int cell = pop(state);
        update(state, cell - 1);
        update(state, cell + 1);
        update(state, cell - state->side);
        update(state, cell + state->side);
    }
}
