// Copies some rows between pairs of arrays. With `file_rows`, the first of each pair is a file's
// column, whose rows wrap around.

uniform uint rows, pairs, pair_count;
uniform uint file_row, file_rows;

void main() {
    uint row;
    if (!thread_row(rows, row))
        return;

    uint from = file_rows == 0u ? row : (load(file_row, 0u) + thread_index()) % file_rows;
    for (uint i = 0u; i < pair_count; i++)
        store(load(pairs, 2u * i + 1u), row, load(load(pairs, 2u * i), from));
}
