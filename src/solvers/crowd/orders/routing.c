// Decides which order's route to search for next, and spends the step's budget on that.
#include "solvers/crowd/crowd.h"

#include <stdlib.h>

#define TIDY_SUBSTEPS 256
#define SCAN_DISCOUNT 16 // agents to look through for the cost of settling a cell

// Agents without a route come first, by the newest order. Routes that the terrain has outdated take
// turns after them, so that a door that never stops starves none.
static cached_route choose_route(const mote_crowd *crowd) {
    const order_book *book = &crowd->orders;
    cached_route wanted = {0};
    for (int row = 0; row < crowd->view.count; row++)
        if (book->route_keys[row] < 0 && *word_at(crowd, COLUMN_ORDER, row) > wanted.order) {
            wanted.key = -book->route_keys[row];
            wanted.order = *word_at(crowd, COLUMN_ORDER, row);
        }

    // The cache lists its routes from the oldest on.
    const cached_route *oldest = NULL;
    for (int row = 0; !wanted.key && row < crowd->view.count; row++) {
        int32_t key = book->route_keys[row];
        const cached_route *route = key ? mote_route_cache_find(book->cache, key) : NULL;
        if (route && route->is_stale && (!oldest || route < oldest))
            oldest = route;
    }
    if (oldest) {
        wanted.key = oldest->key;
        wanted.order = oldest->order;
    }
    return wanted;
}

// Also says whether any of them is without a route.
static search_party find_party(const mote_crowd *crowd, int32_t key, bool *is_waiting) {
    const order_book *book = &crowd->orders;
    search_party party = {book->numbers, 0};
    *is_waiting = false;
    for (int row = 0; row < crowd->view.count; row++)
        if (abs(book->route_keys[row]) == key) {
            *is_waiting |= book->route_keys[row] < 0;
            book->numbers[party.count++] =
                cell_at(&crowd->solver->map, pair_at(crowd, COLUMN_X, row));
        }
    return party;
}

// A search gives way to a newer order, and loses its work. Until that is made up, no other does, so
// that a stream of orders starves none. The party is empty if there is nothing to do.
static search_party choose_search(mote_crowd *crowd) {
    order_book *book = &crowd->orders;
    route_search *search = &book->search;
    cached_route wanted = choose_route(crowd);
    bool is_waiting = false;
    search_party party = {0};
    if (search->phase != SEARCH_IDLE)
        party = find_party(crowd, search->wanted.key, &is_waiting);

    if (party.count > 0) {
        const cached_route *old = mote_route_cache_find(book->cache, wanted.key);
        bool is_pressing = is_waiting ? wanted.order > search->wanted.order : !old;
        if (!wanted.key || wanted.key == search->wanted.key || !is_pressing || book->interrupted)
            return party;
        book->interrupted = search->wanted.key;
    }

    if (!wanted.key)
        return party;
    party = find_party(crowd, wanted.key, &is_waiting);
    mote_search_begin(search, wanted, party);
    return party;
}

// Returns whether there may be more to do in this step.
static bool work_on_route(mote_crowd *crowd) {
    order_book *book = &crowd->orders;
    search_party party = choose_search(crowd);
    book->is_planning = party.count > 0;
    if (!book->is_planning)
        return false;

    // However small the budget, looking through the agents must not take most of it.
    int64_t scan = crowd->view.count / SCAN_DISCOUNT;
    bool is_limited = book->credit < INT32_MAX;
    int64_t budget = is_limited ? MAX(book->credit, 4 * scan) : INT64_MAX;
    int64_t work = scan + mote_search_work(&book->search, party, budget);
    if (is_limited)
        book->credit = (int32_t)MAX(book->credit - work, -INT32_MAX);
    if (!is_search_done(&book->search))
        return false;

    // These agents want nothing more in this step, even if their new route is stale already.
    int32_t key = book->search.wanted.key;
    for (int row = 0; row < crowd->view.count; row++)
        if (abs(book->route_keys[row]) == key)
            book->route_keys[row] = 0;
    if (book->interrupted == key)
        book->interrupted = 0;
    return mote_search_finish(&book->search, book->cache, crowd->solver->now.clock);
}

void mote_build_routes(mote_crowd *crowd) {
    order_book *book = &crowd->orders;
    while (book->is_planning && book->credit > 0 && work_on_route(crowd))
        ;

    if (!book->is_planning) {
        book->search.phase = SEARCH_IDLE;
        book->interrupted = 0;
    }

    uint32_t clock = crowd->solver->now.clock;
    if (clock % TIDY_SUBSTEPS == 0)
        mote_route_cache_tidy(book->cache, clock);
}
