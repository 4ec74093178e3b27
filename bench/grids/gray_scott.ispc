// The step of gray_scott.yaml. The ends of each line are apart, so that the rest needs no gather.
struct lines {
    const uniform float *uniform below;
    const uniform float *uniform own;
    const uniform float *uniform above;
};

static inline uniform lines lines_at(const uniform float cells[], uniform int side, uniform int y) {
    uniform lines found = {cells + (y + side - 1) % side * side, cells + y * side,
                           cells + (y + 1) % side * side};
    return found;
}

#define LAPLACIAN(of, left, x, right) \
    (of.own[left] + of.own[right] + of.below[x] + of.above[x] - 4 * of.own[x])

#define REACT(left, x, right)                                                                     \
    next_u[y * side + x] = u.own[x] + 0.2f * LAPLACIAN(u, left, x, right) -                       \
                           u.own[x] * v.own[x] * v.own[x] + feed * (1 - u.own[x]);                \
    next_v[y * side + x] = v.own[x] + 0.1f * LAPLACIAN(v, left, x, right) +                       \
                           u.own[x] * v.own[x] * v.own[x] - (feed + removal) * v.own[x]

export void NAME(uniform int side, uniform float feed, uniform float removal,
                 const uniform float all_u[], const uniform float all_v[], uniform float next_u[],
                 uniform float next_v[]) {
    for (uniform int y = 0; y < side; y++) {
        uniform lines u = lines_at(all_u, side, y), v = lines_at(all_v, side, y);
        uniform int last = side - 1;
        REACT(last, 0, 1);
        foreach (x = 1 ... last) {
            REACT(x - 1, x, x + 1);
        }
        REACT(last - 1, last, 0);
    }
}
