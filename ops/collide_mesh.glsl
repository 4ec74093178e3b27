/// Stops points at a mesh's triangles, from either side. It need not be closed.
/// @lists update
/// @tables collide_mesh
/// @key file file An OBJ, STL, glTF, PLY or other mesh.

/// Multiplies the file's positions.
/// @above 0
uniform float scale = 1.0;

/// Both as solve/bvh.h lays them out.
/// @result
uniform sampler2D nodes;
/// @result
uniform sampler2D triangles;

#include "parts/posed_collider.glsl"

const int NODE_SIZE = 8, NODE_SKIP = 6, NODE_TRIANGLE = 7, TRIANGLE_SIZE = 12;

float word(sampler2D table, int index) {
    return _texel(table, index).x;
}

vec3 words(sampler2D table, ivec3 indices) {
    return vec3(word(table, indices.x), word(table, indices.y), word(table, indices.z));
}

bool isConvex() {
    return false;
}

float give() {
    return 0.1 * point_radius;
}

// The first leaf from `node` on whose box, grown by `reach`, meets the path before `limit`; else -1.
// It leaves `node` where the search goes on.
int nextLeaf(inout int node, vec3 from, vec3 slowness, float reach, float limit) {
    bvec3 backward = lessThan(slowness, vec3(0.0));
    ivec3 nearSide = ivec3(0, 1, 2) + 3 * ivec3(backward);
    ivec3 farSide = ivec3(3, 5, 7) - nearSide;
    vec3 margin = mix(vec3(reach), vec3(-reach), backward);
    vec3 nose = from + margin;
    vec3 tail = from - margin;

    int leaf = -1;
    while (leaf < 0 && node < _size(nodes).x) {
        vec3 enters = (words(nodes, node + nearSide) - nose) * slowness;
        vec3 leaves = (words(nodes, node + farSide) - tail) * slowness;
        bool meets = max(largest(enters), 0.0) <= min(min(leaves.x, leaves.y), min(leaves.z, limit));

        int child = node + NODE_SIZE;
        int skip = NODE_SIZE * int(word(nodes, node + NODE_SKIP));
        leaf = meets && skip == child ? node : -1;
        node = meets ? child : skip;
    }
    return leaf;
}

// Whether the line through the origin along `path` passes within three corners. Two triangles get
// opposite signs for the edge between them, and the tolerance closes the gaps at corners.
bool pierces(vec3 path, vec3 a, vec3 b, vec3 c) {
    vec3 sides = vec3(dot(path, cross(a, b)), dot(path, cross(b, c)), dot(path, cross(c, a)));
    float tolerance = 4e-7 * length(path) * largest(vec3(dot(a, a), dot(b, b), dot(c, c)));
    return min(largest(sides), largest(-sides)) <= tolerance;
}

vec3 nearestOnEdge(vec3 a, vec3 b) {
    vec3 edge = b - a;
    return a - edge * clamp(dot(a, edge) / max(dot(edge, edge), 1e-30), -1.0, 0.0);
}

vec3 shorter(vec3 a, vec3 b) {
    return dot(a, a) < dot(b, b) ? a : b;
}

// The unit vector from a triangle to the origin, and their distance.
vec4 awayFrom(vec3 a, vec3 b, vec3 c, vec3 normal) {
    float height = -dot(a, normal);
    vec3 sides = vec3(dot(normal, cross(a, b - a)), dot(normal, cross(b, c - b)),
                      dot(normal, cross(c, a - c)));
    vec3 nearest = shorter(shorter(nearestOnEdge(a, b), nearestOnEdge(b, c)), nearestOnEdge(c, a));
    float gap = length(nearest);
    if (largest(-sides) <= 0.0 || gap <= 1.0001 * abs(height))
        return height < 0.0 ? vec4(-normal, -height) : vec4(normal, height);
    return vec4(-nearest / gap, gap);
}

// The plane is that of the first triangle that the centre crosses, or else of the nearest that the
// point ends too close to. Even a point with no radius keeps a skin, so its side is never in doubt.
bool sweepWithin(vec3 from, vec3 to, float slack, out vec3 up, out float height) {
    from /= scale;
    to /= scale;
    float skin = 8.0 * slack / scale;
    float radius = point_radius / scale + skin;
    vec3 path = to - from;
    vec3 slowness = 1.0 / mix(path, vec3(1e-20), lessThan(abs(path), vec3(1e-20)));

    // A point that slides in a hollow crosses more triangles than there are rounds. So the later
    // rounds look for the one that it has ended behind.
    bool looksBack = schedule.z >= 2 && schedule.z < schedule.w - 1;
    float first = 2.0;
    vec4 crossed = vec4(0.0);
    vec4 nearest = vec4(0.0, 0.0, 0.0, radius + skin + (looksBack ? 0.2 * length(path) : 0.0));
    bool isBehind = false;

    int node = length(path) < 1e18 ? 0 : _size(nodes).x;
    while (node < _size(nodes).x) {
        int leaf = nextLeaf(node, from, slowness, max(nearest.w, skin), looksBack ? 1.0 : min(first, 1.0));
        if (leaf < 0)
            break;

        ivec3 at = TRIANGLE_SIZE * int(word(nodes, leaf + NODE_TRIANGLE)) + ivec3(0, 1, 2);
        vec3 a = words(triangles, at);
        vec3 b = words(triangles, at + 3);
        vec3 c = words(triangles, at + 6);
        vec3 normal = words(triangles, at + 9);

        float before = dot(from - a, normal);
        float after = dot(to - a, normal);
        bool changesSide = (before < 0.0) != (after < 0.0);
        float part = before / (before - after);
        if (changesSide && part < first && pierces(path, a - from, b - from, c - from)) {
            first = part;
            crossed = before < 0.0 ? vec4(-normal, -after) : vec4(normal, after);
        }

        if (abs(after) < nearest.w) {
            vec4 away = awayFrom(a - to, b - to, c - to, normal);
            if (away.w < nearest.w) {
                nearest = away;
                isBehind = changesSide;
            }
        }
    }

    if (looksBack && isBehind && dot(nearest.xyz, crossed.xyz) < -0.8)
        crossed = -nearest;

    vec4 plane = first <= 1.0 ? crossed : nearest;
    up = plane.xyz;
    height = (plane.w - radius) * scale;
    return plane.xyz != vec3(0.0);
}

vec4 outline(vec3 unit) {
    return vec4(scale * unit, 0.0);
}
