// Brings a sub-emitter's litters to birth. SIFT marks those that are due in this substep, and LAY
// writes into each child's row what the birth stage reads of its parent.

uniform uint counters, emitter, litters, inherited, due, columns;
uniform uint litter_size, frame_size, inherited_count;
uniform uint substep, is_first_substep;

void sift() {
    uint litter = thread_index();
    if (litter >= extent_count(emitter + WAITING))
        return;

    int early = int(load(litters, litter * LITTER_WORDS + LITTER_SUBSTEP) - substep);
    store(due, litter, uint(early == 0 || (early < 0 && is_first_substep != 0u)));
}

void lay() {
    uint row;
    if (!own_row(counters + BROOD, row))
        return;

    uint litter = thread_index() / litter_size;
    if (due != NO_ARRAY)
        litter = find_term(due, load(emitter, SIFTED), litter);

    uint words = litters + litter * LITTER_WORDS;
    store(load(columns, 0u), row, load(words, LITTER_DT));
    store(load(columns, 1u), row, load(words, LITTER_PARENT));
    for (uint k = 0u; k < frame_size; k++)
        store(load(columns, 2u + k), row, load(words, LITTER_FRAME + k));
    for (uint k = 0u; k < inherited_count; k++)
        store(load(columns, 2u + frame_size + k), row, load(inherited, litter * inherited_count + k));
}

void main() {
#ifdef SIFT
    sift();
#else
    lay();
#endif
}
