// Gathers words and inverts permutations, before and after the sorts. `from`, `indices` and `bias`
// may be NO_ARRAY.

uniform uint task;
uniform uint extent;
uniform uint to, from, indices, bias;

void main() {
    uint i = thread_index();
    if (task == TASK_APPEND) {
        // Grows `extent` by the count of the extent `from`, and stores the first new slot in `to`.
        if (i == 0u) {
            store(to, 0u, extent_count(extent));
            set_extent(extent, extent_count(extent) + extent_count(from));
        }
    } else if (task == TASK_PLACE) {
        // Copies the first `bias` cards to their sorted places.
        uint card = i / CARD_WORDS;
        if (card < bias)
            store(to, (indices == NO_ARRAY ? card : load(indices, card)) * CARD_WORDS + i % CARD_WORDS, load(from, i));
    } else if (i < extent_count(extent)) {
        uint index = indices == NO_ARRAY ? i : load(indices, i);
        uint word = from == NO_ARRAY ? 0u : load(from, index);
        if (task == TASK_GATHER)
            store(to, i, word - (bias == NO_ARRAY ? 0u : load(bias, 0u)));
        else
            store(to, word, i);
    }
}
