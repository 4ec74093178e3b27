// A system's memory: its rows, its sub-emitters' queues and its events.
#pragma once

#include "sim/sim.h"

// Fails if what all systems start with is more than the machine or the container has left.
bool mote_check_memory(const mote_sim *sim, mote_error *error);

// All systems must have their `capacity` and `thinning` before any is given its storage.
bool mote_create_storage(mote_sim *sim, system_state *state);
void mote_destroy_storage(mote_sim *sim, system_state *state);

// A sim on a device has no room on the host for its rows, queues and events until this is called.
MOTE_PRIVATE_API bool mote_make_host_copy(mote_sim *sim, mote_error *error);

// How many of a sub-emitter's spawn requests are sure to fill that many rows.
int mote_requests_to_fill(const mote_sim *sim, const system_state *state, int index, int rows);

// Each makes room for `count` in all, if that part of the system grows. A failure leaves the sim as
// it was, and is kept for mote_check_growth. Call the executor's `show` after the rows have moved.
MOTE_PRIVATE_API bool mote_reserve_rows(mote_sim *sim, system_state *state, int64_t count);
MOTE_PRIVATE_API bool mote_reserve_requests(mote_sim *sim, system_state *state, int index,
                                            int64_t count);
MOTE_PRIVATE_API bool mote_reserve_events(mote_sim *sim, system_state *state, int64_t count);

// The host is giving a system more or older points than its emitters would. From now on it may
// grow, as may the systems that it spawns into, unless they state a capacity.
void mote_unbound_system(mote_sim *sim, system_state *state);

// Does that for each system whose rate or life has been raised.
void mote_review_capacities(mote_sim *sim);

// Reports the first failure to grow since the last check.
MOTE_PRIVATE_API bool mote_check_growth(mote_sim *sim, mote_error *error);

// Memory that a system has outgrown stays until the next step, since a host may read its arrays
// while it spawns.
void mote_release_retired(mote_sim *sim);

static inline bool events_grow(const system_state *state) {
    return state->grows && !state->system->limits_events;
}
