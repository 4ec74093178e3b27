// Keeps points from passing through triangles: see faces.h.
#include "base/threads/parallel.h"
#include "collide/dialect.h"
#include "solvers/constraints/constraints.h"

#define CHUNK 512 // points

typedef struct face_job {
    const mote_constraints *solver;
    float thickness; // of all points, or 0
    float greatest_thickness;
    float steps;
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
        return solver->displacements[point].moved;
    default:
        return rest_position_of(solver, (uint32_t)point);
    }
}

SHARED int sharesOf(Cloth cloth, int point) {
    return cloth->solver->faces.shares[point];
}

SHARED float inverseMassOf(Cloth cloth, int point) {
    return cloth->solver->displacements[point].inverse_mass;
}

#include "solvers/constraints/parts/face_contact.glsl"

typedef struct face_list {
    int count;
    FaceContact contacts[MAX_FACE_CONTACTS];
    mote_vec3 impulses[MAX_FACE_CONTACTS];
    bool is_imminent[MAX_FACE_CONTACTS];
} face_list;

#define triangleCount(cloth) ((cloth)->solver->topology.triangle_count)
#define topLevel(cloth) ((cloth)->solver->faces.top)
#define stepsOf(cloth) ((cloth)->steps)
#define greatestThickness(cloth) ((cloth)->greatest_thickness)
#define pieceOf(cloth, point) ((cloth)->solver->contacts.pieces[point])
#define contactOf(cloth, point, k) ((cloth)->solver->faces.lists[point].contacts[k])
#define markBehind(cloth, point, corner) ((cloth)->solver->faces.behind[point] = 1 + (corner))
#define keepContact(cloth, point, k, kept) (contactOf(cloth, point, k) = (kept))

SHARED float sizeOf(Cloth cloth, int point) {
    float size = cloth->solver->faces.corners[point].size;
    return size > 0 ? size : 0;
}

SHARED float thicknessFor(Cloth cloth, float size) {
    return cloth->thickness > 0 ? cloth->thickness : THICKNESS_PER_SIZE * size;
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

static void place_corners(const mote_constraints *solver, bool is_first) {
    for (int i = 0; i < solver->topology.point_count; i++) {
        face_corner *corner = &solver->faces.corners[i];
        corner->travel = travel_of(solver, (uint32_t)i);
        corner->place = add(solver->starts[i], sub(solver->displacements[i].moved, corner->travel));
        if (is_first && dot(solver->shoves[i], solver->shoves[i]) > 0) {
            corner->place = sub(corner->place, solver->shoves[i]);
            corner->travel =
                add(corner->travel,
                    path_of_shove(solver->shoves[i], kept_column(solver, KEPT_LONGEST_LINK)[i]));
        }
        corner->size = isnan(corner->place.x) ? NAN : kept_column(solver, KEPT_SIZE)[i];

        solver->faces.behind[i] = 0;

        // A rope is in no node.
        solver->faces.is_alert[i] = corner->size == 0;
        for (int k = 0; k < MAX_FACE_CONTACTS; k++)
            solver->faces.is_alert[i] |= bits_of_float(kept_column(solver, KEPT_SIDES + k)[i]) != 0;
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

static int first_corner(Cloth cloth, int leaf) {
    return cornerOf(cloth, leaf * FACE_BRANCHES, 0);
}

static int last_corner(Cloth cloth, int leaf) {
    return cornerOf(cloth, MIN((leaf + 1) * FACE_BRANCHES, triangleCount(cloth)) - 1, 0);
}

static bool is_one_wrinkle(Cloth cloth, int leaf, int other, const FaceBounds *points) {
    const int ends[] = {last_corner(cloth, leaf), first_corner(cloth, other),
                        last_corner(cloth, other)};
    int first = first_corner(cloth, leaf);
    FaceBounds box = boundsOf(cloth, other);
    for (int k = 0; k < COUNT_OF(ends); k++)
        if (pieceOf(cloth, ends[k]) != pieceOf(cloth, first))
            return false;

    vec3 apart = sub(vectorOf(cloth, first, VECTOR_REST), vectorOf(cloth, ends[1], VECTOR_REST));
    return lengthOf(apart) < WRINKLE_LENGTH * box.smallest &&
           !isCoarse(cloth, points->smallest, box.largest);
}

// Whether the corners of a leaf may need any triangle under the node.
static bool is_threatened(Cloth cloth, int leaf, const FaceBounds *points, int level, int node) {
    int triangles = triangleCount(cloth);
    if (level == 1)
        return !is_one_wrinkle(cloth, leaf, node, points);

    int start = nodes_below(triangles, level - 1);
    int end = MIN((node + 1) * FACE_BRANCHES, NODES_IN_LEVEL(triangles, level - 1));
    for (int i = node * FACE_BRANCHES; i < end; i++)
        if (mayMeet(cloth, *points, boundsOf(cloth, start + i), false, false) &&
            is_threatened(cloth, leaf, points, level - 1, i))
            return true;
    return false;
}

// It is much quicker to search for all the corners of a leaf at once, and that clears most of them.
static void alert_corners(Cloth cloth) {
    int triangles = triangleCount(cloth);
    FaceBounds root = boundsOf(cloth, nodes_below(triangles, topLevel(cloth)));
    for (int leaf = 0; leaf < NODES_IN_LEVEL(triangles, 1); leaf++) {
        FaceBounds points = boundsOf(cloth, leaf);
        points.smallest = MIN(thicknessFor(cloth, points.smallest), cloth->greatest_thickness);
        points.largest = MIN(thicknessFor(cloth, points.largest), cloth->greatest_thickness);
        if (!mayMeet(cloth, points, root, false, false) ||
            !is_threatened(cloth, leaf, &points, topLevel(cloth), 0))
            continue;

        for (int i = leaf * FACE_BRANCHES; i < MIN((leaf + 1) * FACE_BRANCHES, triangles); i++)
            for (int k = 0; k < 3; k++)
                cloth->solver->faces.is_alert[cornerOf(cloth, i, k)] = true;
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

void mote_find_faces(mote_constraints *solver, float thickness, float greatest_thickness,
                     bool is_first, int steps) {
    face_collision *self = &solver->faces;
    int points = solver->topology.point_count;
    if (solver->topology.triangle_count == 0)
        return;

    face_job job = {solver, thickness, greatest_thickness, (float)steps, 0};
    place_corners(solver, is_first);
    refit(solver);
    alert_corners(&job);
    mote_parallel_for(solver->memory.context, DIVIDE_UP(points, CHUNK), search_chunk, &job);

    memset(self->shares, 0, points * sizeof *self->shares);
    self->touching_count = 0;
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
            list->impulses[k] = faceImpulse(cloth, point, list->contacts[k], approach, cloth->dt);
            list->is_imminent[k] = isImminent(list->contacts[k], approach);
        }
    }
}

void mote_weigh_faces(const mote_constraints *solver, float dt) {
    mote_parallel_for(solver->memory.context, DIVIDE_UP(solver->faces.touching_count, CHUNK),
                      weigh_chunk, &(face_job){.solver = solver, .dt = dt});
}

static void push(displacement *moving, mote_vec3 impulse, float weight) {
    moving->moved = addScaled(moving->moved, impulse, weight * moving->inverse_mass);
}

void mote_push_faces(const mote_constraints *solver) {
    const face_collision *self = &solver->faces;
    displacement *points = solver->displacements;
    for (int i = 0; i < self->touching_count; i++) {
        face_list *list = &self->lists[self->touching[i]];
        for (int k = 0; k < list->count; k++) {
            FaceContact *touch = &list->contacts[k];
            const uint32_t *corners = solver->topology.triangles + 3 * (size_t)touch->triangle;
            push(&points[self->touching[i]], list->impulses[k], 1);
            push(&points[corners[0]], list->impulses[k], -touch->weights.x);
            push(&points[corners[1]], list->impulses[k], -touch->weights.y);
            push(&points[corners[2]], list->impulses[k], -touch->weights.z);

            if (touch->isActive != list->is_imminent[k])
                add_shares(solver, (int)self->touching[i], touch, touch->isActive ? -1 : 1);
            touch->isActive = list->is_imminent[k];
        }
    }
}
