// The GLSL version of data/mesh_sweep_lanes.c, which explains the method. data/mesh_tree.h lays the
// tree out.

const uint TREE_WIDTH = 8u;
const int TREE_MAX_DEPTH = 24;

struct mesh_search {
    vec3 from;
    vec3 to;
    float first;
    vec4 crossed;
    vec4 nearest;
    bool is_behind;
};

vec3 tree_vector(uint tree, uint at, uint stride) {
    return vec3(load_float(tree, at), load_float(tree, at + stride),
                load_float(tree, at + 2u * stride));
}

bool pierces_triangle(vec3 path, vec3 a, vec3 b, vec3 c) {
    vec3 sides = vec3(dot(path, cross(a, b)), dot(path, cross(b, c)), dot(path, cross(c, a)));
    float tolerance = 1.5e-7 * length(path) * (dot(a, a) + dot(b, b) + dot(c, c));
    return all(lessThanEqual(sides, vec3(tolerance))) ||
           all(greaterThanEqual(sides, vec3(-tolerance)));
}

vec4 away_from_triangle(mat3 corners, vec3 normal, vec3 point, float height) {
    vec4 least = vec4(0.0, 0.0, 0.0, 1e30);
    for (int k = 0; k < 3; k++) {
        vec3 edge = corners[(k + 1) % 3] - corners[k];
        vec3 arm = point - corners[k];
        if (dot(normal, cross(edge, arm)) >= 0.0)
            continue;

        arm -= edge * clamp(dot(arm, edge) / dot(edge, edge), 0.0, 1.0);
        if (length(arm) < least.w)
            least = vec4(arm, length(arm));
    }

    if (least.w == 1e30 || least.w <= 1.0001 * abs(height))
        return height < 0.0 ? -vec4(normal, height) : vec4(normal, height);
    return vec4(least.xyz / least.w, least.w);
}

void try_triangle(inout mesh_search s, uint tree, uint at) {
    mat3 corners = mat3(tree_vector(tree, at, 1u), tree_vector(tree, at + 3u, 1u),
                        tree_vector(tree, at + 6u, 1u));
    vec3 normal = tree_vector(tree, at + 9u, 1u);
    float before = dot(s.from - corners[0], normal);
    float after = dot(s.to - corners[0], normal);
    bool changes_side = (before < 0.0) != (after < 0.0);
    if (changes_side && before / (before - after) < s.first &&
        pierces_triangle(s.to - s.from, corners[0] - s.from, corners[1] - s.from,
                         corners[2] - s.from)) {
        s.first = before / (before - after);
        s.crossed = before < 0.0 ? -vec4(normal, after) : vec4(normal, after);
    }

    if (abs(after) < s.nearest.w) {
        vec4 away = away_from_triangle(corners, normal, s.to, after);
        if (away.w < s.nearest.w) {
            s.nearest = away;
            s.is_behind = changes_side;
        }
    }
}

vec4 _sweepMesh(uint tree, vec3 from, vec3 to, float radius, float skin, int looksBack) {
    float size = dot(from, from) + dot(to, to) + radius + skin;
    if (!is_finite(size) || size >= 1e30 || radius < 0.0)
        return vec4(0.0);

    vec3 path = to - from;
    vec3 inverse_path = 1.0 / mix(path, vec3(1e-20), lessThan(abs(path), vec3(1e-20)));
    float reach = radius + skin + (looksBack != 0 ? 0.2 * length(path) : 0.0);
    mesh_search s = mesh_search(from, to, 2.0, vec4(0.0), vec4(0.0, 0.0, 0.0, reach), false);

    // For each level, the node and its next child, as the word of that child's least x. Nodes start
    // at multiples of their width.
    uint above[TREE_MAX_DEPTH];
    int levels = 1;
    above[0] = 0u;
    while (levels > 0) {
        uint at = above[levels - 1]++;
        levels -= int(at % TREE_WIDTH == TREE_WIDTH - 1u);

        reach = max(s.nearest.w, skin);
        vec3 low = (tree_vector(tree, at, TREE_WIDTH) - (from + reach)) * inverse_path;
        vec3 high =
            (tree_vector(tree, at + 3u * TREE_WIDTH, TREE_WIDTH) - (from - reach)) * inverse_path;
        vec3 enters = min(low, high);
        vec3 leaves = max(low, high);
        float limit = looksBack != 0 ? 1.0 : min(s.first, 1.0);
        if (max(max(enters.x, enters.y), max(enters.z, 0.0)) >
            min(min(leaves.x, leaves.y), min(leaves.z, limit)))
            continue;

        int child = int(load(tree, at + 6u * TREE_WIDTH));
        if (child < 0)
            try_triangle(s, tree, uint(-child));
        else if (child > 0)
            above[levels++] = uint(child);
    }

    if (looksBack != 0 && s.is_behind && dot(s.nearest.xyz, s.crossed.xyz) < -0.8)
        return -s.nearest;
    return s.first <= 1.0 ? s.crossed : s.nearest;
}
