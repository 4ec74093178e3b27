// Collects a crowded point's nearest neighbours, for neighbour_grid.glsl. A shader that uses only
// some of a point's nearest defines NEAREST as their number.
#include "kd_forest.glsl"

#ifndef NEAREST
#define NEAREST MOTE_NEIGHBOUR_SAMPLE
#endif

// A match is the bits of a squared distance, which are in the same order, a row and a sorted index.
// These are a heap, with the farthest first. A point finds itself too.
uvec3 matches[NEAREST < MATCH_ROOM ? MATCH_ROOM : NEAREST + 1];

uint match_count() {
    return uint(NEAREST) + uint(seen_rows == own_rows);
}

bool is_nearer(uvec2 a, uvec2 b) {
    return a.x + uint(a.y >= b.y) <= b.x;
}

void replace_farthest(uvec3 match) {
    uint at = 0u;
    for (uint child = 1u; child < match_count(); child = 2u * at + 1u) {
        uint sibling = min(child + 1u, match_count() - 1u);
        child = is_nearer(matches[child].xy, matches[sibling].xy) ? sibling : child;
        if (!is_nearer(match.xy, matches[child].xy))
            break;
        matches[at] = matches[child];
        at = child;
    }
    matches[at] = match;
}

// No point of the node is a better match than this.
uvec2 best_in(uint words, uint node, vec3 position) {
    uint at = node * KD_BOX_WORDS;
    precise vec3 gap = max(max(load_vec3(words + uvec3(0u, 1u, 2u), at) - position, 0.0),
                           position - load_vec3(words + uvec3(3u, 4u, 5u), at));
    return uvec2(floatBitsToUint(exact_square(gap)), load(words, at + 6u));
}

// Adds the matches among the sorted points of `span`, which lies within one tile. Each round of the
// loop tries a point or visits a node, so that threads do not wait for each other.
void search_tile(uvec2 span, vec3 position) {
    uint words = kd_tile_words(forest, span.x / uint(KD_TILE));
    bool has_tree = load(words, 0u) != 0u;
    uvec2 leaf = has_tree ? uvec2(0u) : span; // what is left to try of it
    uint node = uint(has_tree);               // 0 after the last
    uint pending = 0u; // a bit for the node and each above it, set if its sibling is still to come

    while (node != 0u || leaf.x < leaf.y) {
        if (leaf.x < leaf.y) {
            uint other = has_tree ? load(words, KD_INDICES + leaf.x) : leaf.x;
            leaf.x++;
            if (other < span.x || other >= span.y)
                continue;

            float squared = exact_square(load_vec3(seen_positions, other) - position);
            uvec3 match = uvec3(floatBitsToUint(squared), load(seen_rows, other), other);
            if (is_nearer(match.xy, matches[0].xy))
                replace_farthest(match);
            continue;
        }

        bool is_near = is_nearer(best_in(words, node, position), matches[0].xy);
        if (is_near && node < KD_LEAVES) {
            node = 2u * node + uint(is_nearer(best_in(words, 2u * node + 1u, position),
                                              best_in(words, 2u * node, position)));
            pending = 2u * pending + 1u;
        } else {
            if (is_near)
                leaf = (node - KD_LEAVES + uvec2(0u, 1u)) * KD_LEAF_SIZE;
            int up = max(findLSB(pending), 0);
            node = pending == 0u ? 0u : (node >> up) ^ 1u;
            pending = (pending >> up) & ~1u;
        }
    }
}
