// One thread updates a system's counters, between the dispatches over its rows.

uniform uint task, counters, emitter, inputs, marked_row_count;
uniform uint limit;
uniform uvec2 wanted;
uniform uint file_rows, total, empties_queue;

uvec2 long_product(uint a, uint b) {
    uvec2 product;
    umulExtended(a, b, product.y, product.x);
    return product;
}

// Makes a spawn batch of as many births as fit, and drops the rest.
void admit(uvec2 births) {
    uint first = extent_count(counters + ROWS);
    uint count = births.y > 0u ? limit - first : min(births.x, limit - first);
    set_rows(counters + SPAWN_BATCH, first, first + count);
    set_rows(counters + NEWBORN, load(counters + NEWBORN, 4u), first + count);
    set_extent(counters + ROWS, first + count);
    store(marked_row_count, 0u, first + count);

    store(inputs, INPUT_FIRST_ROW, first);
    store(inputs, INPUT_FIRST_ID, atomic_add(counters, NEXT_ID, count));
    store(inputs, INPUT_FIRST_BIRTH, load(emitter, BORN));
    atomic_add_long(emitter + BORN, uvec2(count, 0u));
    atomic_add_long(counters + BIRTHS, uvec2(count, 0u));
    atomic_add_long(counters + DROPPED, births - uvec2(count, births.x < count));

    uint file_row = load(emitter, NEXT_FILE_ROW);
    store(emitter, FILE_ROW, file_row);
    store(emitter, NEXT_FILE_ROW, (file_row + count) % max(file_rows, 1u));
}

void admit_children() {
    uint waiting = extent_count(emitter + WAITING);
    store(emitter, SCANNED_REQUESTS, waiting);
    admit(long_product(total == NO_ARRAY ? waiting : load(total, waiting), wanted.x));
    if (empties_queue != 0u)
        set_extent(emitter + WAITING, 0u);
}

void add_events() {
    uint count = load(counters, EVENT_COUNT) + load(total, 0u);
    store(counters, EVENT_COUNT, min(count, limit));
    atomic_add_long(counters + DROPPED_EVENTS, uvec2(count - min(count, limit), 0u));
}

void add_requests() {
    uint count = extent_count(emitter + WAITING) + load(total, 0u);
    set_extent(emitter + WAITING, min(count, limit));
    atomic_add_long(counters + DROPPED, long_product(count - min(count, limit), wanted.x));
}

void main() {
    if (thread_index() != 0u)
        return;

    uint count = extent_count(counters + ROWS);
    if (task == TASK_ADMIT || task == TASK_TOP_UP)
        admit(task == TASK_ADMIT ? wanted : uvec2(wanted.x - min(wanted.x, count), 0u));
    else if (task == TASK_ADMIT_CHILDREN)
        admit_children();
    else if (task == TASK_ADD_EVENTS)
        add_events();
    else
        add_requests();
}
