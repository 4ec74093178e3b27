// Copies the columns that a kernel reads of its neighbours into the grid's order. EACH_COLUMN lists
// them.
uniform uint extent, rows;

void copy(uint from, uint to, bool holds_floats, uint row) {
    uint word = load(from, row);
    store(to, thread_index(), holds_floats && !is_finite(uintBitsToFloat(word)) ? 0u : word);
}

#define COPY(from, to, holds_floats) copy(from, to, holds_floats, row);

void main() {
    if (thread_index() >= extent_count(extent))
        return;

    uint row = load(rows, thread_index());
    EACH_COLUMN(COPY)
}
