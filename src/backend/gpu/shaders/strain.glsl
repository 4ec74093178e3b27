// Adds one of `count` points' strain_word, as in effect/solver.h, to a gpu_solver_call's `strain`.
void add_strain(uint sums, uint index, uint count, float own) {
    if (sums == NO_ARRAY)
        return;

    own = own > 0.0 ? min(own, MAX_STRAIN) : 0.0;
    uint word = uint(own * own * STRAIN_ONE + 0.5);
    if (word > 0u)
        atomic_add(sums, 0u, word);
    if (index == 0u)
        atomic_add(sums, 1u, count);
}
