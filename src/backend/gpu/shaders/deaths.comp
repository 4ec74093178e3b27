// Closes the gaps that dead particles leave: the kth hole below the new count takes the kth
// survivor from there on. It also clears the spare marks, which the next substep will use. There is
// a thread for each word of marks.
#include "dead_marks.glsl"

uniform uint counters, marks, spare_marks, words;
uniform uint columns, column_count;
uniform uint recounts; // only count the marks that the host has uploaded

uint dead_under(uint level, uint entry) {
    uint word = load(level_start(marks, words, level), entry);
    return level == 0u ? uint(bitCount(word)) : word;
}

uint dead_before(uint row) {
    uint sum = bitCount(load(marks, row / 32u) & ((1u << row % 32u) - 1u));
    for (uint level = 0u, entry = row / 32u; entry > 0u; level++, entry /= 32u)
        for (uint sibling = entry & ~31u; sibling < entry; sibling++)
            sum += dead_under(level, sibling);
    return sum;
}

uint find_hole(uint number) {
    uint entry = 0u;
    for (uint level = top_level(words); level-- > 0u;) {
        entry *= 32u;
        for (uint last = entry + 31u; entry < last; entry++) {
            uint dead = dead_under(level, entry);
            if (number < dead)
                break;
            number -= dead;
        }
    }

    uint bits = load(marks, entry);
    for (; number > 0u; number--)
        bits &= bits - 1u;
    return 32u * entry + findLSB(bits);
}

void close_gap(uint row, uint living) {
    if ((load(marks, row / 32u) >> row % 32u & 1u) != 0u)
        return;

    uint hole = find_hole(row - living - (dead_before(row) - dead_before(living)));
    for (uint i = 0u; i < column_count; i++)
        store(load(columns, i), hole, load(load(columns, i), row));
}

void main() {
    uint word = thread_index();
    if (word >= words)
        return;
    if (recounts != 0u) {
        count_dead(marks, words, word, dead_under(0u, word));
        return;
    }

    uint count = load(marks, 2u * words);
    uint living = count - dead_under(top_level(words), 0u);
    for (uint row = living + word; row < count; row += words)
        close_gap(row, living);

    for (uint level = 0u; level <= top_level(words) && word <= (words - 1u) >> 5u * level; level++)
        store(level_start(spare_marks, words, level), word, 0u);

    // No row is newborn afterwards.
    if (word == 0u) {
        store(spare_marks, 2u * words, living);
        set_extent(counters + ROWS, living);
        set_rows(counters + NEWBORN, living, living);
    }
}
