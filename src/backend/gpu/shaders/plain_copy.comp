// Copies as fast as a GPU can, to measure against. Each thread moves RUN words, a group apart.

uniform uint from, to, count;

void main() {
    uint first = group_index() * (RUN * GROUP_SIZE) + gl_LocalInvocationIndex;
    uint words[RUN];
    for (uint k = 0u; k < RUN; k++)
        words[k] = load(from, min(first + k * GROUP_SIZE, count - 1u));
    for (uint k = 0u; k < RUN; k++)
        if (first + k * GROUP_SIZE < count)
            store(to, first + k * GROUP_SIZE, words[k]);
}
