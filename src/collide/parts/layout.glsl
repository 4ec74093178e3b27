// The numbers that C and GLSL agree on: the kinds of shapes, the rounds of a substep, and the
// layout of the tables, as offsets in 32-bit words.

#define SHAPE_PLANE 0
#define SHAPE_SPHERE 1
#define SHAPE_CAPSULE 2
#define SHAPE_BOX 3
#define SHAPE_MESH 4
#define SHAPE_HEIGHT_MAP 5
#define SHAPE_HEIGHT_FORMULA 6
#define SHAPE_GRID 7
#define SHAPE_FORMULA 8

// In place of one shape: many of the scene's colliders, or the host's.
#define SHAPE_LIST 9
#define SHAPE_WORLD 10

// ops/parts/collide.glsl says what happens in each.
#define RETREAT_ROUND 8
#define SLIDE_ROUND 10
#define ANCHOR_ROUND 11
#define STILL_ROUND 12

// A height map or a grid of distances. An offset of NO_DATA leads to none.
#define NO_DATA (-1)
#define FIELD_SIZE 0     // in texels, along each axis
#define FIELD_MIN 3      // a grid's corners; for a map, y has its least and greatest value
#define FIELD_MAX 6
#define FIELD_STEEPEST 9 // a map's greatest change from one pixel to the next, along x and z
#define FIELD_TEXELS 11

// A mesh's tree: see collide/mesh_tree.h.
#define TREE_MIN 0
#define TREE_MAX 3
#define TREE_LEAF_COUNT 6
#define TREE_LEAVES 7 // the word at which they start
#define TREE_CELL_SCALE 8 // cells of the finest grid in a unit of length
#define TREE_GRIDS 9      // the word at which each starts
#define TREE_GRID_COUNT 13
#define TREE_ROOT 24
#define TREE_WIDTH 8
#define TREE_MAX_DEPTH 24

// A list of colliders: see collide/list.h.
#define LIST_MIN 0 // of all its colliders
#define LIST_MAX 3
#define LIST_SLICE_START 6
#define LIST_SLICE_SCALE 9 // slices in a metre
#define LIST_SLICES 12     // along each axis
#define LIST_MASKS 13      // where they start
#define LIST_MASK_WORDS 14 // from one mask to the next
#define LIST_USED_WORDS 15 // of each mask
#define LIST_RECORDS 16

#define RECORD_ID 0 // the value of `stuck`; 0 if the record is empty
#define RECORD_LAYERS 1
#define RECORD_SHAPE 2
#define RECORD_FLAGS 3
#define RECORD_POSITION 4
#define RECORD_POINT_RADIUS 7
#define RECORD_SIZE 8
#define RECORD_FIELD 11 // these two are offsets into the table of shapes
#define RECORD_TREE 12
#define RECORD_SIDE 13
#define RECORD_BOUNCE 14
#define RECORD_FRICTION 15
#define RECORD_AXES 16
#define RECORD_EARLIER_POSITION 25
#define RECORD_TURNING 28
#define RECORD_MIN 37 // of all that it covers during the substep
#define RECORD_MAX 40
#define RECORD_SPIN 43
#define RECORD_WORDS 48

// The low bits of an id are 1 + the index of its record.
#define ID_INDEX_BITS 16

#define FLAG_CONTAINS 1
#define FLAG_ROTATED 2
#define FLAG_DISPLACED 4 // during the substep, whether it moves or jumps
#define FLAG_MOVES 8
#define FLAG_TURNS 16

// Bounds and paths are grown by this much of their coordinates, which covers a mesh's skin.
#define BOUNDS_MARGIN 3e-5f

// Further than anything.
#define FAR 1e30f
