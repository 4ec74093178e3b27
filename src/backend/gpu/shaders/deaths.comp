// Closes the gaps that dead points leave: the kth hole below the new count takes the kth survivor
// from there on. `sums` is a prefix sum of the marks' bits.

uniform uint counters, dead, sums, columns, column_count;

uint dead_before(uint row) {
    return load(sums, row / 32u) + bitCount(load(dead, row / 32u) & ((1u << row % 32u) - 1u));
}

uint find_hole(uint number) {
    uint word = search_prefix_sum(sums, extent_count(counters + MARKS), number);
    uint marks = load(dead, word);
    for (uint skipped = load(sums, word); skipped < number; skipped++)
        marks &= marks - 1u;
    return 32u * word + findLSB(marks);
}

void close_gap() {
    uint living = extent_count(counters + ROWS);
    uint row = living + thread_index();
    if (thread_index() >= extent_count(counters + TAIL) ||
        (load(dead, row / 32u) >> row % 32u & 1u) != 0u)
        return;

    uint hole = find_hole(thread_index() - (dead_before(row) - dead_before(living)));
    for (uint i = 0u; i < column_count; i++)
        store(load(columns, i), hole, load(load(columns, i), row));
}

void main() {
#ifdef CLOSE_GAPS
    close_gap();
#else
    if (thread_index() < extent_count(counters + MARKS))
        store(dead, thread_index(), 0u);
#endif
}
