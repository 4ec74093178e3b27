// Searches a list of colliders on a GPU, as collide/list_lanes.c does on the CPU. `kinds` is a
// constant, so the driver drops the code of the shapes that the list cannot hold.
#include "mesh_search.glsl"
#include "parts/records.glsl"

const int CONVEX_KINDS = (1 << SHAPE_MESH) - 1;
const int FIELD_KINDS = 1 << SHAPE_HEIGHT_MAP | 1 << SHAPE_GRID;

Touch try_record(uint list, uint shapes, int index, int kinds, Probe probe, Touch best) {
    uint record = recordOf(list, index);
    vec3 start = startOf(record, probe);
    Sweep sweep = enterRecord(record, probe, start);
    Shape shape = shapeOf(record, shapes);

    Plane plane = noContact();
    float give = 0.0;
    if ((kinds & CONVEX_KINDS) != 0 && shape.kind < SHAPE_MESH)
        plane = sweepConvex(shape, sweep);
    if ((kinds & FIELD_KINDS) != 0 && shape.kind > SHAPE_MESH) {
        if ((kinds & FIELD_KINDS) != FIELD_KINDS)
            shape.kind = findLSB(kinds & FIELD_KINDS);
        plane = sweepField(shape, sweep);
        give = fieldGive(shape);
    }

    Touch touch = leaveRecord(list, index, probe, start, plane, give);
    if (comesBefore(touch, best, probe.to))
        best = touch;
    if ((kinds & 1 << SHAPE_MESH) == 0 || intAt(record, RECORD_TREE) == NO_DATA)
        return best;

    uint tree = wordsFrom(shapes, intAt(record, RECORD_TREE));
    MeshSweep entered = enterMesh(tree, shape.size.x, floatAt(record, RECORD_SIDE), sweep);
    plane = leaveMesh(shape.size.x, entered.radius, search_tree(tree, entered));
    touch = leaveRecord(list, index, probe, start, plane, meshGive(tree, shape.size.x, sweep.radius));
    return comesBefore(touch, best, probe.to) ? touch : best;
}

mat2x4 _searchList(uint list, uint shapes, vec3 from, vec3 to, float radius, float share, float left,
                   int round, int skipped, int layers, int kinds) {
    Probe probe = Probe(from, to, radius, share, left, round);
    Touch best = Touch(false, -1, vec3(0.0), Plane(vec3(0.0), 0.0));
    float reach = radius + BOUNDS_MARGIN * max(magnitude(from), magnitude(to));
    vec3 low = min(from, to) - reach;
    vec3 high = max(from, to) + reach;
    bool is_near = round >= 0 && is_finite(dot(low, high)) &&
                   all(lessThanEqual(low, vec3At(list, LIST_MAX))) &&
                   all(lessThanEqual(vec3At(list, LIST_MIN), high));

    ivec3 begun, unended;
    for (int axis = 0; axis < 3; axis++) {
        begun[axis] = maskAt(list, axis, 0, sliceAt(list, axis, high[axis]));
        unended[axis] = maskAt(list, axis, 1, sliceAt(list, axis, low[axis]));
    }

    int words = is_near ? intAt(list, LIST_USED_WORDS) : 0;
    for (int word = 0; word < words; word++) {
        int bits = -1;
        for (int axis = 0; axis < 3; axis++)
            bits &= intAt(list, begun[axis] + word) & intAt(list, unended[axis] + word);

        for (; bits != 0; bits &= bits - 1) {
            int index = 32 * word + findLSB(bits);
            if (isWanted(recordOf(list, index), layers, round, index == skipped))
                best = try_record(list, shapes, index, kinds, probe, best);
        }
    }
    return mat2x4(best.plane.up, best.plane.height, best.start, float(best.record));
}
