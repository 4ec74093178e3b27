// Keeps points from passing through triangles: see faces.h.
#include "base/threads/parallel.h"
#include "collide/dialect.h"
#include "solvers/constraints/constraints.h"

#define CHUNK 512 // points

typedef struct face_job {
    const mote_constraints *solver;
    float dt;
} face_job;

typedef const face_job *Cloth;

SHARED int cornerOf(Cloth cloth, int triangle, int corner) {
    return (int)cloth->solver->topology.triangles[3 * (size_t)triangle + corner];
}

SHARED vec3 vectorOf(Cloth cloth, int point, int vector) {
    const mote_constraints *solver = cloth->solver;
    switch (vector) {
    case VECTOR_PLACE:
        return solver->faces.corners[point].place;
    case VECTOR_PATH:
        return solver->faces.corners[point].travel;
    case VECTOR_TRAVEL:
        return travel_of(solver, (uint32_t)point);
    case VECTOR_START:
        return solver->starts[point];
    case VECTOR_MOVED:
        return moved_of(solver, (uint32_t)point);
    default:
        return rest_position_of(solver, (uint32_t)point);
    }
}

SHARED int sharesOf(Cloth cloth, int point) {
    return cloth->solver->faces.shares[point];
}

SHARED float inverseMassOf(Cloth cloth, int point) {
    return inverse_mass_of(cloth->solver, (uint32_t)point);
}

#include "solvers/constraints/parts/face_contact.glsl"

typedef struct face_list {
    int count;
    FaceContact contacts[MAX_FACE_CONTACTS];
    FacePush pushes[MAX_FACE_CONTACTS];
    bool is_imminent[MAX_FACE_CONTACTS];
} face_list;

#define rolled(count) (count)
#define triangleCount(cloth) ((cloth)->solver->topology.triangle_count)
#define topLevel(cloth) ((cloth)->solver->faces.top)
#define stepsOf(cloth) ((cloth)->solver->contacts.steps)
#define greatestThickness(cloth) ((cloth)->solver->contacts.greatest_thickness)
#define pieceOf(cloth, point) ((cloth)->solver->contacts.pieces[point])
#define contactOf(cloth, point, k) ((cloth)->solver->faces.lists[point].contacts[k])
#define markBehind(cloth, point, corner) ((cloth)->solver->faces.behind[point] = 1 + (corner))
#define keepContact(cloth, point, k, kept) (contactOf(cloth, point, k) = (kept))

SHARED float sizeOf(Cloth cloth, int point) {
    float size = cloth->solver->faces.corners[point].size;
    return size > 0 ? size : 0;
}

SHARED float thicknessFor(Cloth cloth, float size) {
    float given = cloth->solver->contacts.thickness;
    return given > 0 ? given : THICKNESS_PER_SIZE * size;
}

SHARED int sideAt(Cloth cloth, int point, int k) {
    return (int)bits_of_float(kept_column(cloth->solver, KEPT_SIDES + k)[point]);
}

SHARED void keepSide(Cloth cloth, int point, int k, int side) {
    kept_column(cloth->solver, KEPT_SIDES + k)[point] = float_of_bits((uint32_t)side);
}

// A NaN changes nothing.
FORCE_INLINE void widen(face_node *restrict node, const face_corner *least,
                        const face_corner *most) {
    for (int k = 0; k < COUNT_OF(least->values); k++) {
        node->least.values[k] = MIN(least->values[k], node->least.values[k]);
        node->most.values[k] = MAX(most->values[k], node->most.values[k]);
    }
}

#define boundsOf(cloth, index) bounds_of_node(&(cloth)->solver->faces.nodes[index])

SHARED FaceBounds bounds_of_node(const face_node *node) {
    return (FaceBounds){node->least.place, node->least.size, node->least.travel,
                        node->most.place,  node->most.size,  node->most.travel};
}

SHARED FaceBounds triangleBounds(Cloth cloth, int triangle) {
    const face_corner *corners = cloth->solver->faces.corners;
    const face_corner *first = &corners[cornerOf(cloth, triangle, 0)];
    face_node node = {*first, *first};
    UNROLL
    for (int k = 1; k < 3; k++) {
        const face_corner *corner = &corners[cornerOf(cloth, triangle, k)];
        widen(&node, corner, corner);
    }
    return bounds_of_node(&node);
}

#include "solvers/constraints/parts/face_sweep.glsl"

#include "solvers/constraints/parts/face_search.glsl"

bool mote_create_faces(mote_constraints *solver) {
    face_collision *self = &solver->faces;
    arena *memory = &solver->memory;
    int points = solver->topology.point_count;
    int triangles = solver->topology.triangle_count;
    self->behind = NEW_ARRAY(memory, int, points);
    if (triangles == 0 || !self->behind)
        return self->behind != NULL;

    self->top = level_of_at_most(triangles, 1);
    self->nodes = NEW_ARRAY(memory, face_node, nodes_below(triangles, self->top + 1));
    self->corners = NEW_ARRAY(memory, face_corner, points);
    self->lists = NEW_ARRAY(memory, face_list, points);
    self->is_alert = NEW_ARRAY(memory, bool, points);
    self->shares = NEW_ARRAY(memory, int, points);
    self->touching = NEW_ARRAY(memory, uint32_t, points);
    return self->nodes && self->corners && self->lists && self->is_alert && self->shares &&
           self->touching;
}

// Searching

static face_node empty_node(void) {
    face_node empty;
    for (int k = 0; k < COUNT_OF(empty.least.values); k++) {
        empty.least.values[k] = INFINITY;
        empty.most.values[k] = -INFINITY;
    }
    return empty;
}

// What a shove adds to a point's path in each small step.
static vec3 path_of_shove(vec3 shove, float link) {
    float weight =
        lesser(SMALL_SHOVE_WEIGHT, SHOVE_WEIGHT + link / greater(lengthOf(shove), 1e-18f));
    return scaled(shove, weight / toFloat(STEPS_PER_SEARCH));
}

static vec3 shove_in_search(const mote_constraints *solver, uint32_t point) {
    return solver->contacts.is_first ? solver->shoves[point] : vec3(0, 0, 0);
}

mote_vec3 mote_path_of(const mote_constraints *solver, uint32_t point) {
    vec3 shove = shove_in_search(solver, point);
    vec3 travel = travel_of(solver, point);
    float link = kept_column(solver, KEPT_LONGEST_LINK)[point];
    return dot(shove, shove) > 0 ? add(travel, path_of_shove(shove, link)) : travel;
}

void mote_reset_alerts(const mote_constraints *solver) {
    const face_collision *self = &solver->faces;
    int points = solver->topology.point_count;
    if (solver->topology.triangle_count == 0)
        return;

    const float *sides = kept_column(solver, KEPT_SIDES);
    bool *is_alert = self->is_alert;
    memset(self->behind, 0, points * sizeof *self->behind);
    memset(is_alert, 0, points * sizeof *is_alert);
    for (int k = 0; k < MAX_FACE_CONTACTS; k++, sides += points)
        for (int i = 0; i < points; i++)
            if (bits_of_float(sides[i]) != 0)
                is_alert[i] = true;
}

static void place_corners(const mote_constraints *solver) {
    for (uint32_t i = 0; i < (uint32_t)solver->topology.point_count; i++) {
        face_corner *corner = &solver->faces.corners[i];
        vec3 before = sub(moved_of(solver, i), travel_of(solver, i));
        corner->travel = mote_path_of(solver, i);
        corner->place = sub(add(solver->starts[i], before), shove_in_search(solver, i));
        corner->size = isnan(corner->place.x) ? NAN : kept_column(solver, KEPT_SIZE)[i];
    }
}

static void refit(const mote_constraints *solver) {
    const face_collision *self = &solver->faces;
    int triangles = solver->topology.triangle_count;
    face_node *next = self->nodes;
    for (size_t first = 0; first < (size_t)triangles; first += FACE_BRANCHES) {
        face_node node = empty_node();
        for (size_t i = 3 * first; i < 3 * MIN(first + FACE_BRANCHES, (size_t)triangles); i++) {
            const face_corner *corner = &self->corners[solver->topology.triangles[i]];
            widen(&node, corner, corner);
        }
        *next++ = node;
    }

    for (int level = 1; level < self->top; level++) {
        const face_node *below = self->nodes + nodes_below(triangles, level);
        int count = NODES_IN_LEVEL(triangles, level);
        for (int first = 0; first < count; first += FACE_BRANCHES) {
            face_node node = empty_node();
            for (int i = first; i < MIN(first + FACE_BRANCHES, count); i++)
                widen(&node, &below[i].least, &below[i].most);
            *next++ = node;
        }
    }
}

static void search_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    Cloth cloth = argument;
    const mote_constraints *solver = cloth->solver;
    for (int i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, solver->topology.point_count); i++)
        solver->faces.lists[i].count =
            solver->faces.is_alert[i] ? findFaces(cloth, i, solver->contacts.widths[i]) : 0;
}

static void add_shares(const mote_constraints *solver, int point, const FaceContact *touch,
                       int times) {
    const uint32_t *corners = solver->topology.triangles + 3 * (size_t)touch->triangle;
    solver->faces.shares[point] += times * shareFor(1);
    solver->faces.shares[corners[0]] += times * shareFor(touch->weights.x);
    solver->faces.shares[corners[1]] += times * shareFor(touch->weights.y);
    solver->faces.shares[corners[2]] += times * shareFor(touch->weights.z);
}

void mote_find_faces(mote_constraints *solver) {
    face_collision *self = &solver->faces;
    int points = solver->topology.point_count;
    if (solver->topology.triangle_count == 0)
        return;

    self->touching_count = 0;
    if (!memchr(self->is_alert, true, points))
        return;

    place_corners(solver);
    refit(solver);
    mote_parallel_for(solver->memory.context, DIVIDE_UP(points, CHUNK), search_chunk,
                      &(face_job){.solver = solver});

    memset(self->shares, 0, points * sizeof *self->shares);
    for (int i = 0; i < points; i++) {
        const face_list *list = &self->lists[i];
        if (list->count > 0)
            self->touching[self->touching_count++] = (uint32_t)i;
        for (int k = 0; k < list->count; k++)
            add_shares(solver, i, &list->contacts[k], list->contacts[k].isActive);
    }
}

// Solving

static void weigh_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    Cloth cloth = argument;
    const face_collision *self = &cloth->solver->faces;
    for (int i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, self->touching_count); i++) {
        int point = (int)self->touching[i];
        face_list *list = &self->lists[point];
        for (int k = 0; k < list->count; k++) {
            FaceApproach approach = approachOf(cloth, point, list->contacts[k]);
            list->pushes[k] = facePush(cloth, point, list->contacts[k], approach, cloth->dt);
            list->is_imminent[k] = isImminent(list->contacts[k], approach);
        }
    }
}

void mote_weigh_faces(const mote_constraints *solver, float dt) {
    mote_parallel_for(solver->memory.context, DIVIDE_UP(solver->faces.touching_count, CHUNK),
                      weigh_chunk, &(face_job){.solver = solver, .dt = dt});
}

static void push_point(const mote_constraints *solver, uint32_t point, mote_vec3 impulse,
                       float weight) {
    displace(solver, point, scaled(impulse, weight * inverse_mass_of(solver, point)));
}

void mote_push_faces(const mote_constraints *solver) {
    const face_collision *self = &solver->faces;
    for (int i = 0; i < self->touching_count; i++) {
        face_list *list = &self->lists[self->touching[i]];
        for (int k = 0; k < list->count; k++) {
            FaceContact *touch = &list->contacts[k];
            const uint32_t *corners = solver->topology.triangles + 3 * (size_t)touch->triangle;
            push_point(solver, self->touching[i], list->pushes[k].impulse,
                       list->pushes[k].firmness);
            push_point(solver, corners[0], list->pushes[k].impulse, -touch->weights.x);
            push_point(solver, corners[1], list->pushes[k].impulse, -touch->weights.y);
            push_point(solver, corners[2], list->pushes[k].impulse, -touch->weights.z);

            if (touch->isActive != list->is_imminent[k])
                add_shares(solver, (int)self->touching[i], touch, touch->isActive ? -1 : 1);
            touch->isActive = list->is_imminent[k];
        }
    }
}
