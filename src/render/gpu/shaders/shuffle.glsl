// Moves words about, around the sorts. Any of the last three arrays may be NO_ARRAY.

uniform uint task;
uniform uint extent;
uniform uint to, from, indices, less;

void main() {
    uint i = thread_index();
    if (task == TASK_APPEND) {
        // Gives the next `from` slots of the extent to a layer, whose first goes in `to`.
        if (i == 0u) {
            store(to, 0u, extent_count(extent));
            set_extent(extent, extent_count(extent) + extent_count(from));
        }
    } else if (i < extent_count(extent)) {
        uint index = indices == NO_ARRAY ? i : load(indices, i);
        uint word = from == NO_ARRAY ? 0u : load(from, index);
        if (task == TASK_GATHER)
            store(to, i, word - (less == NO_ARRAY ? 0u : load(less, 0u)));
        else
            store(to, word, i);
    }
}
