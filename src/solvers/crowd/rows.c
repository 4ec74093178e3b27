// Keeps a crowd's rows: their memory, their order, and the table that finds one by its handle.
#include "base/threads/parallel.h"
#include "solvers/crowd/crowd.h"

// The table

static uint32_t home_of(const mote_crowd *crowd, mote_agent agent) {
    return (uint32_t)(agent * 0x9e3779b97f4a7c15u >> (64 - crowd->table_bits));
}

static uint32_t table_mask(const mote_crowd *crowd) {
    return (1u << crowd->table_bits) - 1;
}

// The entry that holds `value`, from where an agent's search starts.
static uint32_t entry_with(const mote_crowd *crowd, mote_agent agent, int32_t value) {
    uint32_t at = home_of(crowd, agent);
    while (crowd->table[at] != value)
        at = (at + 1) & table_mask(crowd);
    return at;
}

int mote_crowd_index(const mote_crowd *crowd, mote_agent agent) {
    if (!crowd)
        return -1;

    for (uint32_t at = home_of(crowd, agent);; at = (at + 1) & table_mask(crowd)) {
        int row = crowd->table[at] - 1;
        if (row < 0 || crowd->handles[row] == agent)
            return row;
    }
}

void mote_crowd_fill_table(mote_crowd *crowd) {
    memset(crowd->table, 0, sizeof *crowd->table << crowd->table_bits);
    for (int row = 0; row < crowd->view.count; row++)
        crowd->table[entry_with(crowd, crowd->handles[row], 0)] = row + 1;
}

// Rows

void mote_crowd_start_row(mote_crowd *crowd, int row, mote_agent agent) {
    crowd->handles[row] = agent;
    crowd->table[entry_with(crowd, agent, 0)] = row + 1;
    for (int i = 0; i < crowd->column_count; i++)
        if (!is_borrowed(crowd, i))
            put_word(crowd, i, row, crowd->usual[i]);
}

// Later entries move back into the gap, unless that would put them before their homes.
void mote_crowd_vacate_row(mote_crowd *crowd, int row) {
    if (!crowd->handles[row])
        return;

    uint32_t mask = table_mask(crowd);
    uint32_t gap = entry_with(crowd, crowd->handles[row], row + 1);
    for (uint32_t at = (gap + 1) & mask; crowd->table[at]; at = (at + 1) & mask) {
        uint32_t home = home_of(crowd, crowd->handles[crowd->table[at] - 1]);
        if (((at - home) & mask) >= ((at - gap) & mask)) {
            crowd->table[gap] = crowd->table[at];
            gap = at;
        }
    }
    crowd->table[gap] = 0;
    crowd->handles[row] = 0;
}

void mote_crowd_move_row(mote_crowd *crowd, int from, int to) {
    crowd->table[entry_with(crowd, crowd->handles[from], from + 1)] = to + 1;
    crowd->handles[to] = crowd->handles[from];
    crowd->handles[from] = 0;
    for (int i = 0; i < crowd->column_count; i++)
        if (is_carried_along(crowd, i))
            memcpy(word_at(crowd, i, to), word_at(crowd, i, from), sizeof(uint32_t));
}

void mote_crowd_resolve(mote_crowd *crowd, int first, int end) {
    const crowd_solver *solver = crowd->solver;
    for (int row = first; row < end; row++) {
        int group = group_at(crowd, row);
        float speed = *float_at(crowd, COLUMN_OWN_SPEED, row);
        float radius = *float_at(crowd, COLUMN_OWN_RADIUS, row);
        float widest = widest_radius(&solver->map, group, *float_at(crowd, COLUMN_MASS, row));
        put_float(crowd, COLUMN_SPEED, row, speed >= 0 ? speed : solver->speeds[group]);
        put_float(crowd, COLUMN_RADIUS, row,
                  radius > 0 ? MIN(radius, widest) : solver->radii[group]);
    }
}

void mote_crowd_refresh_radii(mote_crowd *crowd) {
    const crowd_solver *solver = crowd->solver;
    bool may_differ = is_varied(crowd, COLUMN_OWN_RADIUS);
    for (int i = 1; i < solver->map.group_count; i++)
        may_differ |= solver->radii[i] != solver->radii[0];
    if (crowd->sim && crowd->handles && may_differ)
        mote_crowd_resolve(crowd, 0, crowd->view.count);
}

// Memory

static bool allocate_rows(mote_crowd *crowd, int capacity) {
    arena *memory = &crowd->row_memory;
    int rows = ROUND_UP(capacity, MAX_LANES);
    for (int i = 0; i < crowd->column_count; i++)
        if (!is_borrowed(crowd, i) && !(crowd->columns[i] = NEW_ARRAY(memory, uint32_t, rows)))
            return false;

    crowd->table_bits = 1;
    while (1 << crowd->table_bits < 2 * rows)
        crowd->table_bits++;

    return (crowd->spare_column = NEW_ARRAY(memory, uint32_t, rows)) &&
           (crowd->handles = NEW_ARRAY(memory, mote_agent, rows)) &&
           (crowd->spare_handles = RESERVE_ARRAY(memory, mote_agent, rows)) &&
           (crowd->arrivals = RESERVE_ARRAY(memory, mote_arrival, rows)) &&
           (crowd->table = NEW_ARRAY(memory, int32_t, (size_t)1 << crowd->table_bits)) &&
           mote_orders_make_rows(&crowd->orders, rows, memory);
}

static void copy_rows(mote_crowd *to, const mote_crowd *from) {
    size_t count = (size_t)from->view.count;
    for (int i = 0; i < from->column_count; i++)
        if (!is_borrowed(from, i))
            memcpy(to->columns[i], from->columns[i], count * sizeof(uint32_t));

    memcpy(to->handles, from->handles, count * sizeof *to->handles);
    memcpy(to->arrivals, from->arrivals, (size_t)from->view.arrival_count * sizeof *to->arrivals);
    memcpy(to->orders.legs, from->orders.legs, (size_t)from->orders.leg_count * sizeof(order_leg));
    mote_crowd_fill_table(to);
}

// After a failure, the crowd is as it was.
static bool make_rows(mote_crowd *crowd, int capacity) {
    mote_crowd before = *crowd;
    crowd->row_memory = (arena){.context = crowd->solver->context};
    bool is_made = allocate_rows(crowd, capacity);
    if (is_made && before.handles)
        copy_rows(crowd, &before);

    mote_arena_release(is_made ? &before.row_memory : &crowd->row_memory);
    if (!is_made)
        *crowd = before;
    mote_crowd_update_view(crowd);
    return is_made;
}

bool mote_crowd_open(mote_crowd *crowd, mote_error *error) {
    return crowd->handles ||
           ((crowd->orders.cache || mote_orders_init(crowd, &crowd->solver->memory)) &&
            make_rows(crowd, crowd->solver->desc.capacity)) ||
           FAIL_MEMORY(error);
}

bool mote_crowd_grow(mote_crowd *crowd, int capacity) {
    return capacity <= MAX_AGENTS && (!crowd->handles || make_rows(crowd, capacity)) &&
           mote_crowd_solver_grow(crowd->solver, capacity);
}

// Sorting

typedef struct sort_job {
    mote_crowd *crowd;
    const int32_t *order;
    const uint32_t *column;
} sort_job;

static void gather_column(void *argument, int chunk, int worker) {
    (void)worker;
    const sort_job *job = argument;
    uint32_t *gathered = job->crowd->spare_column;
    int end = MIN((chunk + 1) * CHUNK_AGENTS, job->crowd->view.count);
    for (int row = chunk * CHUNK_AGENTS; row < end; row++)
        memcpy(gathered + row, job->column + job->order[row], sizeof *gathered);
}

// Leaves in the spare column the new row of each old one.
static void gather_handles(void *argument, int chunk, int worker) {
    (void)worker;
    const sort_job *job = argument;
    mote_crowd *crowd = job->crowd;
    int end = MIN((chunk + 1) * CHUNK_AGENTS, crowd->view.count);
    for (int row = chunk * CHUNK_AGENTS; row < end; row++) {
        crowd->spare_handles[row] = crowd->handles[job->order[row]];
        memcpy((int32_t *)crowd->spare_column + job->order[row], &row, sizeof row);
    }
}

static void renumber_table(void *argument, int chunk, int worker) {
    (void)worker;
    const mote_crowd *crowd = argument;
    const int32_t *new_rows = crowd->spare_column;
    int32_t *entries = crowd->table + chunk * CHUNK_AGENTS;
    for (int i = 0; i < CHUNK_AGENTS; i++)
        entries[i] = (new_rows[MAX(entries[i] - 1, 0)] + 1) * (entries[i] > 0);
}

const int32_t *mote_crowd_sort(mote_crowd *crowd) {
    _Static_assert(MIN_SORTED_AGENTS >= CHUNK_AGENTS, "the table is a whole number of chunks");
    const mote_context *context = crowd->solver->context;
    agent_columns agents = mote_crowd_columns(crowd);
    sort_job job = {crowd, mote_crowd_solver_order(crowd->solver, &agents), NULL};
    if (!job.order || !crowd->handles)
        return job.order;

    int chunks = DIVIDE_UP(agents.count, CHUNK_AGENTS);
    mote_parallel_for(context, chunks, gather_handles, &job);
    mote_parallel_for(context, (1 << crowd->table_bits) / CHUNK_AGENTS, renumber_table, crowd);
    mote_agent *old_handles = crowd->handles;
    crowd->handles = crowd->spare_handles;
    crowd->spare_handles = old_handles;

    for (int i = 0; i < crowd->column_count; i++) {
        if (!is_carried_along(crowd, i))
            continue;

        void *old = crowd->columns[i];
        job.column = old;
        mote_parallel_for(context, chunks, gather_column, &job);
        crowd->columns[i] = crowd->spare_column;
        crowd->spare_column = old;
    }
    return job.order;
}
