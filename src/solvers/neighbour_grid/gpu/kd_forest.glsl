// The k-d trees that find a crowded point's nearest neighbours, as solvers/neighbour_grid/kd_tree.c
// does on the CPU.
//
// Each tile of KD_TILE sorted points has a tree of its own, which one work group can build. So the
// forest takes a single dispatch, and that does next to nothing unless cells are crowded.

const uint KD_LEAVES = 256u;
const uint KD_LEAF_SIZE = uint(KD_TILE) / KD_LEAVES;

// A tile's words are its nodes' boxes and then its points' indices, leaf by leaf. A box is two
// corners and the lowest row. The root is node 1, and the first word says if there is a tree.
const uint KD_BOX_WORDS = 7u;
const uint KD_INDICES = 2u * KD_LEAVES * KD_BOX_WORDS;

uint kd_tile_words(uint forest, uint tile) {
    return forest + tile * uint(KD_TILE_WORDS);
}
