// Writes the host's values into `count` rows of a spawn batch, from its `first`. `staged` lists the
// columns, and then holds `count` values for each.

uniform uint rows, staged, column_count, first, count;

void main() {
    uint point = thread_index();
    if (point >= count || first + point >= extent_count(rows))
        return;

    uint row = load(rows, 4u) + first + point;
    for (uint i = 0u; i < column_count; i++)
        store(load(staged, i), row, load(staged, column_count + i * count + point));
}
