// Bounds the triangles in a tree, and finds their contacts, as solvers/constraints/faces.c does.
#include "link_widths.glsl"

#include "link_faces.glsl"

float greatest_thickness;

#define NODES_IN_LEVEL(triangles, level) (((triangles - 1) >> (4 * (level))) + 1)

#define triangleCount(cloth) triangle_count
#define topLevel(cloth) top_level
#define stepsOf(cloth) steps
#define greatestThickness(cloth) greatest_thickness
#define thicknessFor(cloth, size) thickness_for(size)
#define pieceOf(cloth, point) load(pieces, uint(point))
#define markBehind(cloth, point, corner) store(point_column(BEHIND), uint(point), uint(1 + corner))
#define sideAt(cloth, point, k) int(load(kept_column(KEPT_SIDES + k), uint(point)))
#define keepSide(cloth, point, k, side) store(kept_column(KEPT_SIDES + k), uint(point), uint(side))

float sizeOf(Cloth cloth, int point) {
    return is_missing(uint(point)) ? 0.0 : load_float(kept_column(KEPT_SIZE), uint(point));
}

void keepContact(Cloth cloth, int point, int number, FaceContact touch) {
    uint at = uint(point);
    store_vec3(three_columns(face_column(number, FACE_WEIGHTS), 0u), at, touch.weights);
    store_vec3(three_columns(face_column(number, FACE_NORMAL), 0u), at, touch.normal);
    store_float(face_column(number, FACE_GAP), at, touch.gap);
    store_float(face_column(number, FACE_DISTANCE), at, touch.distance);
    store(face_column(number, FACE_TRIANGLE), at, uint(touch.triangle));
    activate(point, number, touch, touch.isActive, 0u);
}

// A node is four of these: the least places, the least travels, and the same for the most.
uvec3 node_words(int node, int part) {
    return nodes + uint(node * NODE_WORDS + 4 * part) + uvec3(0u, 1u, 2u);
}

FaceBounds boundsOf(Cloth cloth, int node) {
    return FaceBounds(load_vec3(node_words(node, 0), 0u), load_float(node_words(node, 0).x, 3u),
                      load_vec3(node_words(node, 1), 0u), load_vec3(node_words(node, 2), 0u),
                      load_float(node_words(node, 2).x, 3u), load_vec3(node_words(node, 3), 0u));
}

FaceBounds widen(FaceBounds a, FaceBounds b) {
    return FaceBounds(min(a.low, b.low), min(a.smallest, b.smallest),
                      min(a.leastTravel, b.leastTravel), max(a.high, b.high),
                      max(a.largest, b.largest), max(a.mostTravel, b.mostTravel));
}

FaceBounds no_bounds() {
    return FaceBounds(vec3(1e30), 1e30, vec3(1e30), vec3(-1e30), 0.0, vec3(-1e30));
}

// Gives a point's VECTOR_PLACE and VECTOR_PATH.
void trace_path(uint point, out vec3 place, out vec3 path) {
    vec3 shove = is_first_search != 0u ? load_vec3(point_columns(SHOVE), point) : vec3(0.0);
    float link = load_float(kept_column(KEPT_LONGEST_LINK), point);
    float weight = min(SMALL_SHOVE_WEIGHT, SHOVE_WEIGHT + link / max(length(shove), 1e-18));
    vec3 pushed = pending_push(point);
    path = travel_of(point) + pushed + shove * (weight / float(STEPS_PER_SEARCH));
    place = load_vec3(point_columns(START), point) +
            (load_vec3(three_columns(current, BEFORE), point) + pushed - shove);
}

// SORT stores the paths, and so cannot yet read them.
FaceBounds widen_by_point(FaceBounds box, int point) {
    vec3 place, path;
#ifdef SORT
    trace_path(uint(point), place, path);
#else
    place = vectorOf(0, point, VECTOR_PLACE);
    path = vectorOf(0, point, VECTOR_PATH);
#endif
    float size = sizeOf(0, point);
    if (size == 0.0)
        return box;
    return widen(box, FaceBounds(place, size, path, place, size, path));
}

FaceBounds triangleBounds(Cloth cloth, int triangle) {
    FaceBounds box = no_bounds();
    for (int i = 3 * triangle; i < 3 * triangle + rolled(3); i++)
        box = widen_by_point(box, cornerOf(0, 0, i));
    return box;
}

#include "parts/face_sweep.glsl"

#include "parts/face_search.glsl"

void store_node(int of_level, int index, FaceBounds box) {
    int node = index;
    for (int below = 1; below < of_level; below++)
        node += NODES_IN_LEVEL(triangle_count, below);
    if (index >= NODES_IN_LEVEL(triangle_count, of_level))
        return;

    store_vec3(node_words(node, 0), 0u, box.low);
    store_float(node_words(node, 0).x, 3u, box.smallest);
    store_vec3(node_words(node, 1), 0u, box.leastTravel);
    store_vec3(node_words(node, 2), 0u, box.high);
    store_float(node_words(node, 2).x, 3u, box.largest);
    store_vec3(node_words(node, 3), 0u, box.mostTravel);
}

#ifdef SORT
shared vec4 lows[GROUP_SIZE], highs[GROUP_SIZE], travels[GROUP_SIZE];
shared vec2 more_travels[GROUP_SIZE];

// All threads of a group call this together.
void refit_lowest_two_levels(int index) {
    int first = min(index, triangle_count / FACE_BRANCHES + 1) * FACE_BRANCHES;
    FaceBounds box = no_bounds();
    for (int i = 3 * first; i < 3 * min(first + FACE_BRANCHES, triangle_count); i++)
        box = widen_by_point(box, cornerOf(0, 0, i));
    store_node(1, index, box);

    uint lane = gl_LocalInvocationIndex;
    lows[lane] = vec4(box.low, box.smallest);
    highs[lane] = vec4(box.high, box.largest);
    travels[lane] = vec4(box.leastTravel, box.mostTravel.x);
    more_travels[lane] = box.mostTravel.yz;
    group_barrier();
    if (index % FACE_BRANCHES != 0)
        return;

    for (uint i = lane + 1u; i < lane + uint(FACE_BRANCHES); i++)
        box = widen(box, FaceBounds(lows[i].xyz, lows[i].w, travels[i].xyz, highs[i].xyz, highs[i].w,
                                    vec3(travels[i].w, more_travels[i])));
    store_node(2, index / FACE_BRANCHES, box);
}
#endif

void refit_higher_level(int index) {
    int start = 0;
    for (int below = 1; below < level - 1; below++)
        start += NODES_IN_LEVEL(triangle_count, below);

    FaceBounds box = no_bounds();
    int end = min((index + 1) * FACE_BRANCHES, NODES_IN_LEVEL(triangle_count, level - 1));
    for (int i = index * FACE_BRANCHES; i < end; i++)
        box = widen(box, boundsOf(0, start + i));
    store_node(level, index, box);
}

void prepare_faces(uint point) {
    vec3 place, path;
    trace_path(point, place, path);
    store_vec3(point_columns(PLACE), point, place);
    store_vec3(point_columns(PATH), point, path);
    atomic_store(share_column(0u), point, 0u);
}

void find_faces(uint point, float cap) {
    greatest_thickness = thickness_for(cap);
    store(point_column(BEHIND), point, 0u);
    store(point_column(FACE_COUNT), point, uint(findFaces(0, int(point), width_at(point, cap))));
}
