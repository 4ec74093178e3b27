// A system's dead rows: a bit for each row, under a tree of counts. Level 0 is the bits, and each
// entry of a higher level counts the dead under 32 entries of the level below. `words` is the
// length of level 0. See gpu_marks in backend/gpu/executor.h.

uint level_start(uint marks, uint words, uint level) {
    return marks + 2u * words - (2u * words >> level);
}

// The level whose one entry counts all the dead.
uint top_level(uint words) {
    return uint(findMSB(words - 1u)) / 5u + 1u;
}

void count_dead(uint marks, uint words, uint word, uint more) {
    for (uint level = 1u; level <= top_level(words); level++)
        atomic_add(level_start(marks, words, level), word >> 5u * level, more);
}

// Returns whether the row was alive until now.
bool mark_dead(uint marks, uint words, uint row) {
    uint bit = 1u << row % 32u;
    bool was_alive = (atomic_or(marks, row / 32u, bit) & bit) == 0u;
    if (was_alive)
        count_dead(marks, words, row / 32u, 1u);
    return was_alive;
}
