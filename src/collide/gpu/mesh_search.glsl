// Searches a mesh's tree on a GPU, as collide/mesh_lanes.c does on the CPU. collide/mesh_tree.h lays
// the tree out.
#include "parts/dialect.glsl"
#include "parts/layout.glsl"

#define Words uint
#define wordsFrom(words, index) ((words) + uint(index))
#define intAt(words, index) int(load(words, uint(index)))
#define floatAt(words, index) load_float(words, uint(index))
#define formulaAt(words, position) 0.0

#include "parts/surfaces.glsl"
#include "parts/terrain.glsl"
#include "parts/sweeps.glsl"
#include "parts/triangles.glsl"

vec3 tree_vector(uint tree, int at) {
    return vec3(floatAt(tree, at), floatAt(tree, at + TREE_WIDTH),
                floatAt(tree, at + 2 * TREE_WIDTH));
}

bool meets_child(uint tree, int at, vec3 from, float reach, vec3 inverse_path) {
    vec3 low = (tree_vector(tree, at) - (from + reach)) * inverse_path;
    vec3 high = (tree_vector(tree, at + 3 * TREE_WIDTH) - (from - reach)) * inverse_path;
    vec3 enters = min(low, high);
    vec3 leaves = max(low, high);
    return max(max(enters.x, enters.y), max(enters.z, 0.0)) <=
           min(min(leaves.x, leaves.y), min(leaves.z, 1.0));
}

// The node or leaf at which to start, from the grids; 0 if the box meets nothing.
int find_entry(uint tree, vec3 low, vec3 high) {
    vec3 least = vec3At(tree, TREE_MIN);
    vec3 most = vec3At(tree, TREE_MAX);
    if (any(greaterThan(low, most)) || any(lessThan(high, least)))
        return 0;

    float scale = floatAt(tree, TREE_CELL_SCALE);
    int grid = clamp((floatBitsToInt(magnitude(high - low) * scale) >> 23) - 125, 0, TREE_GRID_COUNT - 1);
    scale *= intBitsToFloat((127 - grid) << 23);
    ivec3 sides = ivec3((most - least) * scale) + 1;
    ivec3 cell = ivec3(max(low - least, 0.0) * scale);
    return intAt(tree, intAt(tree, TREE_GRIDS + grid) + cell.x + sides.x * (cell.y + sides.y * cell.z));
}

Plane search_tree(uint tree, MeshSweep sweep) {
    float size = dot(sweep.from, sweep.from) + dot(sweep.to, sweep.to) + sweep.radius + sweep.skin;
    if (!is_finite(size) || size >= 1e30 || sweep.radius < 0.0)
        return noContact();

    vec3 path = sweep.to - sweep.from;
    vec3 inverse_path = 1.0 / mix(path, vec3(1e-20), lessThan(abs(path), vec3(1e-20)));
    MeshSearch search = beginSearch(sweep);
    float reach = searchReach(sweep);
    int leaves = intAt(tree, TREE_LEAVES);

    // For each level, the next child or triangle, as the word of its first x. Nodes and leaves start
    // at multiples of their width.
    int above[TREE_MAX_DEPTH + 1];
    above[0] = abs(find_entry(tree, min(sweep.from, sweep.to) - reach, max(sweep.from, sweep.to) + reach));
    int levels = int(above[0] != 0);
    while (levels > 0) {
        int at = above[levels - 1]++;
        levels -= int(at % TREE_WIDTH == TREE_WIDTH - 1);
        if (at < leaves) {
            int child = intAt(tree, at + 6 * TREE_WIDTH);
            if (child != 0 && meets_child(tree, at, sweep.from, reach, inverse_path))
                above[levels++] = abs(child);
            continue;
        }

        Triangle triangle = Triangle(tree_vector(tree, at), tree_vector(tree, at + 3 * TREE_WIDTH),
                                     tree_vector(tree, at + 6 * TREE_WIDTH),
                                     tree_vector(tree, at + 9 * TREE_WIDTH));
        if (triangle.normal != vec3(0.0))
            search = tryTriangle(search, triangle, at);
    }
    return endSearch(search);
}

vec4 _searchMesh(uint shapes, int tree, vec3 from, vec3 to, float radius, float skin, float reach,
                 float side, int looksBack) {
    Plane found = search_tree(wordsFrom(shapes, tree),
                              MeshSweep(from, to, radius, skin, reach, side, looksBack != 0));
    return vec4(found.up, found.height);
}
