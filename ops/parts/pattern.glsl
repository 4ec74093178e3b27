// Picks numbers from 0 to 1, which a shape maps to its points in a way that keeps proportions.

/// How particles are distributed: at random, or each in a gap that the earlier ones left.
/// @choices random even
uniform int pattern = 0;

const int RANDOM = 0;

// The even pattern is Roberts' sequence: steps of 1/g, 1/g^2 and so on, where g^(n+1) = g + 1 in n
// dimensions. They are fractions of 2^32, so that it stays exact.
const uvec3 EVEN_STEPS[3] = uvec3[](uvec3(0x9e3779b9u, 0u, 0u), uvec3(0xc13fa9a9u, 0x91e10da5u, 0u),
                                    uvec3(0xd1b54a33u, 0xabc98389u, 0x8cb92ba7u));

// The first `dimensions` numbers follow the pattern, and the rest are random. Where `counts` is not
// 0, a number takes that many values in turn instead: the middles of equal parts.
vec3 pick(uvec3 counts, int dimensions) {
    vec3 picked = vec3(random(), random(), random());
    if (pattern != RANDOM) {
        uvec3 steps = EVEN_STEPS[dimensions - 1];
        vec3 even = vec3((birthNumber * steps + 0x80000000u) >> 8u) * (1.0 / 16777216.0);
        picked = mix(even, picked, equal(steps, uvec3(0u)));
    }

    if (counts != uvec3(0u)) {
        uvec3 sides = max(counts, 1u);
        uvec3 site = birthNumber / uvec3(1u, sides.x, sides.x * sides.y) % sides;
        picked = mix((vec3(site) + 0.5) / vec3(sides), picked, equal(counts, uvec3(0u)));
    }
    return picked;
}

// Spreads such a number's `count` values so that the first is 0 and the last is 1.
float endToEnd(float picked, uint count) {
    return count > 1u ? (picked * float(count) - 0.5) / float(count - 1u) : picked;
}

// Shifts them so that the first is 0, for a shape whose end is its start.
float aroundLoop(float picked, uint count) {
    return count > 0u ? picked - 0.5 / float(count) : picked;
}
