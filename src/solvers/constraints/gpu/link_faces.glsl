// Contacts between points and triangles, as in solvers/constraints/faces.c: how they are stored, and
// what parts/face_contact.glsl reads of the solver.
#include "links.glsl"
#include "parts/dialect.glsl"

#define Cloth int

int cornerOf(Cloth cloth, int triangle, int corner) {
    return int(load(triangles, uint(3 * triangle + corner)));
}

// The last step's pushes have moved a point, and have carried it as far again in this step.
vec3 vectorOf(Cloth cloth, int point, int vector) {
    uint at = uint(point);
    if (vector == VECTOR_REST)
        return load_vec3(kept_columns(KEPT_REST_POSITION), at);
    if (vector == VECTOR_START)
        return load_vec3(point_columns(START), at);
    if (vector == VECTOR_MOVED)
        return moved_so_far(at) + 2.0 * pending_push(at);
    if (vector == VECTOR_TRAVEL)
        return travel_of(at) + pending_push(at);
    return load_vec3(point_columns(vector == VECTOR_PLACE ? PLACE : PATH), at);
}

int sharesOf(Cloth cloth, int point) {
    return int(atomic_load(share_column(0u), uint(point)));
}

float inverseMassOf(Cloth cloth, int point) {
    return load_float(point_column(INVERSE_MASS), uint(point));
}

#include "parts/face_contact.glsl"

// The columns of a contact.
const uint FACE_WEIGHTS = 0u, FACE_NORMAL = 3u, FACE_GAP = 6u, FACE_DISTANCE = 7u;
const uint FACE_TRIANGLE = 8u, FACE_IS_ACTIVE = 9u;

uint face_column(int number, uint column) {
    return faces + (uint(number * FACE_WORDS) + column) * point_count;
}

FaceContact contactOf(Cloth cloth, int point, int number) {
    uint at = uint(point);
    return FaceContact(int(load(face_column(number, FACE_TRIANGLE), at)),
                       load_vec3(three_columns(face_column(number, FACE_WEIGHTS), 0u), at),
                       load_vec3(three_columns(face_column(number, FACE_NORMAL), 0u), at),
                       load_float(face_column(number, FACE_GAP), at),
                       load_float(face_column(number, FACE_DISTANCE), at),
                       load(face_column(number, FACE_IS_ACTIVE), at) != 0u);
}

// For this small step, or with a `later` of 1, the next.
void activate(int point, int number, FaceContact touch, bool is_active, uint later) {
    store(face_column(number, FACE_IS_ACTIVE), uint(point), uint(is_active));
    if (!is_active)
        return;

    atomic_add(share_column(later), uint(point), uint(shareFor(1.0)));
    for (int corner = 0; corner < rolled(3); corner++)
        atomic_add(share_column(later), uint(cornerOf(0, touch.triangle, corner)),
                   uint(shareFor(touch.weights[corner])));
}

void push_point(int point, vec3 impulse) {
    vec3 units = impulse * (inverseMassOf(0, point) / (PUSH_UNIT * dt));
    ivec3 whole = ivec3(round(clamp(units, -1e9, 1e9)));
    uvec3 sums = push_columns(1u);
    atomic_add(sums.x, uint(point), uint(whole.x));
    atomic_add(sums.y, uint(point), uint(whole.y));
    atomic_add(sums.z, uint(point), uint(whole.z));
}

// Adds the pushes of a point's contacts to those that the next step will apply.
void weigh_faces(int point) {
    int count = int(load(point_column(FACE_COUNT), uint(point)));
    for (int k = 0; k < count; k++) {
        FaceContact touch = contactOf(0, point, k);
        FaceApproach approach = approachOf(0, point, touch);
        FacePush push = facePush(0, point, touch, approach, dt);
        activate(point, k, touch, isImminent(touch, approach), 1u);
        if (push.impulse == vec3(0.0))
            continue;

        push_point(point, push.impulse * push.firmness);
        for (int corner = 0; corner < rolled(3); corner++)
            push_point(cornerOf(0, touch.triangle, corner), push.impulse * -touch.weights[corner]);
    }
}
