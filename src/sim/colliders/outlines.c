// Builds the meshes that show the scene's colliders, and finds their poses.
#include "backend/vm/program.h"
#include "base/simd/float_mode.h"
#include "collide/mesh_tree.h"
#include "collide/parts.h"
#include "sim/colliders/state.h"

#define PLANE_REACH 10.0f

// A point's x, y and z, and a field's value there.
#define OUTLINE_COLUMN_FIELD 3
#define OUTLINE_COLUMNS 4

// Points along a side. A cube's count is even, so that none lies between a capsule's halves.
#define SHEET_SIDE 129
#define CUBE_SIDE 20
#define LATTICE_SIDE 64

typedef LIST(uint32_t) corner_list;

typedef struct mesh_builder {
    arena *memory;
    float *columns[OUTLINE_COLUMNS];
    int count;
    corner_list corners;
} mesh_builder;

// Every step resets the inputs of time, so this can borrow them. The last substep is used, as the
// collider has then reached the pose that the host set.
typedef struct borrowed_time {
    uint32_t inputs[INPUT_END_LOW + 1];
    float_mode host_mode;
} borrowed_time;

static borrowed_time borrow_time(const mote_sim *sim, const collider *of) {
    borrowed_time kept = {.host_mode = float_mode_enter()};
    memcpy(kept.inputs, sim->inputs, sizeof kept.inputs);
    double time = scene_time(sim->effect, shown_time(sim));
    split_time(time - substep_length(sim, &sim->systems[of->system]),
               &sim->inputs[INPUT_TIME_HIGH]);
    split_time(time, &sim->inputs[INPUT_END_HIGH]);
    sim->inputs[INPUT_SUBSTEP] = (uint32_t)substep_count(&sim->systems[of->system]);
    return kept;
}

static void return_time(const mote_sim *sim, const borrowed_time *kept) {
    memcpy(sim->inputs, kept->inputs, sizeof kept->inputs);
    float_mode_leave(kept->host_mode);
}

// Whether one number gives its size. Its outline is then made at the size 1.
static bool scales_evenly(const collider *of) {
    int kind = of->shape.kind;
    return kind == SHAPE_SPHERE || kind == SHAPE_MESH || kind >= SHAPE_GRID;
}

float mote_collider_pose(const mote_sim *sim, int index, mote_vec3 *position, mote_quat *rotation) {
    const collider *of = sim->effect->colliders.items[index];
    float values[COLLIDER_VALUES];
    borrowed_time kept = borrow_time(sim, of);
    mote_evaluate_collider((mote_sim *)sim, of, values);
    *position = vector_in(values + COLLIDER_POSITION);
    *rotation = mote_quat_from_mat3(mote_collider_axes(of, values + COLLIDER_ROTATION));
    return_time(sim, &kept);
    return scales_evenly(of) ? values[COLLIDER_SIZE] : 1;
}

static mote_vec3 row_of(float *const *columns, int row) {
    return mote_vec3_make(columns[0][row], columns[1][row], columns[2][row]);
}

static bool reserve(mesh_builder *o, int points) {
    for (int i = 0; i < OUTLINE_COLUMNS; i++)
        if (!(o->columns[i] = NEW_ARRAY(o->memory, float, (size_t)points + VM_GROUP)))
            return false;
    return true;
}

static void set_point(const mesh_builder *o, int row, mote_vec3 point) {
    o->columns[0][row] = point.x;
    o->columns[1][row] = point.y;
    o->columns[2][row] = point.z;
}

static void add_point(mesh_builder *o, mote_vec3 point) {
    set_point(o, o->count++, point);
}

// The corners are in order around the quad.
static bool add_quad(mesh_builder *o, const int corners[4]) {
    static const int halves[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < COUNT_OF(halves); i++)
        if (!PUSH(o->memory, o->corners, (uint32_t)corners[halves[i]]))
            return false;
    return true;
}

static float across(int index, int side) {
    return (float)(2 * index - side + 1) / (float)(side - 1);
}

// A square of points that lies at `level` on an axis.
static bool add_square(mesh_builder *o, int side, int axis, float level) {
    for (int i = 0; i < side * side; i++) {
        float at[3];
        at[axis] = level;
        at[(axis + 1) % 3] = across(i % side, side) * (level < 0 ? -1.0f : 1.0f);
        at[(axis + 2) % 3] = across(i / side, side);

        int n = o->count;
        add_point(o, mote_vec3_make(at[0], at[1], at[2]));
        if (i % side > 0 && i >= side && !add_quad(o, (int[]){n - side - 1, n - side, n, n - 1}))
            return false;
    }
    return true;
}

static bool make_plane(mesh_builder *o) {
    bool ok = reserve(o, 4) && add_square(o, 2, 1, 0);
    for (int i = 0; ok && i < o->count; i++)
        set_point(o, i, scaled(row_of(o->columns, i), PLANE_REACH));
    return ok;
}

// A cube's points, moved onto the shape.
static bool make_convex(mesh_builder *o, Shape shape) {
    bool ok = reserve(o, 6 * CUBE_SIDE * CUBE_SIDE);
    for (int face = 0; face < 6 && ok; face++)
        ok = add_square(o, shape.kind == SHAPE_BOX ? 2 : CUBE_SIDE, face / 2,
                        face % 2 ? 1.0f : -1.0f);

    for (int i = 0; ok && i < o->count; i++) {
        vec3 unit = row_of(o->columns, i);
        vec3 round = scaled(mote_vec3_normalize(unit), shape.size.x);
        round.y += copysignf(0.5f * shape.size.y, unit.y);
        set_point(o, i,
                  shape.kind == SHAPE_BOX ? mote_vec3_mul(unit, scaled(shape.size, 0.5f)) : round);
    }
    return ok;
}

static bool make_mesh(mesh_builder *o, Words tree) {
    const tree_leaf *leaves = (const tree_leaf *)(tree + intAt(tree, TREE_LEAVES));
    int lanes = TREE_WIDTH * intAt(tree, TREE_LEAF_COUNT);
    bool ok = reserve(o, 3 * lanes);
    for (int i = 0; i < 3 * lanes && ok; i++) {
        const tree_leaf *leaf = &leaves[i / 3 / TREE_WIDTH];
        int lane = i / 3 % TREE_WIDTH;
        if (!leaf_has(leaf, lane))
            continue;

        const float(*corner)[TREE_WIDTH] = leaf->corners[i % 3];
        ok = PUSH(o->memory, o->corners, (uint32_t)o->count);
        add_point(o, vec3(corner[0][lane], corner[1][lane], corner[2][lane]));
    }
    return ok;
}

// Sets each point's value: a distance, before it is scaled, or the terrain's height.
static void sample_field(const mote_sim *sim, const collider *of, Shape shape,
                         const mesh_builder *o) {
    for (int i = 0; !of->formula && i < o->count; i++)
        o->columns[OUTLINE_COLUMN_FIELD][i] = shape.kind == SHAPE_GRID
                                                  ? gridDistance(shape, row_of(o->columns, i))
                                                  : mapHeight(shape, row_of(o->columns, i));
    if (!of->formula)
        return;

    void *columns[] = {o->columns[0], o->columns[1], o->columns[2], o->columns[3]};
    vm_job job = {.program = of->formula->bytecode,
                  .inputs = sim->inputs,
                  .tables = mote_find_tables((mote_sim *)sim),
                  .sources = columns,
                  .targets = columns,
                  .count = o->count,
                  .end = o->count,
                  .max_iterations = sim->effect->max_iterations};
    mote_vm_run(sim->context, &job);
}

static bool make_terrain(mesh_builder *o, const mote_sim *sim, const collider *of, Shape shape) {
    if (!reserve(o, SHEET_SIDE * SHEET_SIDE) || !add_square(o, SHEET_SIDE, 1, 0))
        return false;

    for (int i = 0; i < o->count; i++)
        set_point(o, i, mote_vec3_mul(row_of(o->columns, i), scaled(shape.size, 0.5f)));
    sample_field(sim, of, shape, o);
    o->columns[1] = o->columns[OUTLINE_COLUMN_FIELD];
    return true;
}

static const int lattice_strides[] = {1, LATTICE_SIDE, LATTICE_SIDE *LATTICE_SIDE};

// Adds a point at the mean of the positions where the surface cuts a cell's edges, if it does.
static void add_cell(mesh_builder *surface, const mesh_builder *lattice, int cell) {
    const float *field = lattice->columns[OUTLINE_COLUMN_FIELD];
    mote_vec3 sum = {0, 0, 0};
    int cuts = 0;
    for (int edge = 0; edge < 12; edge++) {
        int axis = edge / 4;
        int a = cell + edge % 2 * lattice_strides[(axis + 1) % 3] +
                edge / 2 % 2 * lattice_strides[(axis + 2) % 3];
        int b = a + lattice_strides[axis];
        float fraction = field[a] / (field[a] - field[b]);
        if ((field[a] < 0) == (field[b] < 0))
            continue;

        sum = mote_vec3_add(sum,
                            mote_vec3_lerp(row_of(lattice->columns, a), row_of(lattice->columns, b),
                                           isfinite(fraction) ? fraction : 0.5f));
        cuts++;
    }
    if (cuts > 0)
        add_point(surface, mote_vec3_scale(sum, 1.0f / (float)cuts));
}

// Gibson's surface nets: a point in each cell that the surface cuts, and a quad round each cut
// edge.
static bool find_surface(const mesh_builder *lattice, mesh_builder *surface) {
    const float *field = lattice->columns[OUTLINE_COLUMN_FIELD];
    int *points = NEW_ARRAY(lattice->memory, int, lattice->count);
    *surface = (mesh_builder){.memory = lattice->memory};
    if (!points || !reserve(surface, lattice->count))
        return false;

    for (int cell = 0; cell < lattice->count; cell++) {
        int at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = cell / lattice_strides[axis] % LATTICE_SIDE;
        if (MAX(MAX(at[0], at[1]), at[2]) == LATTICE_SIDE - 1)
            continue;

        points[cell] = surface->count;
        add_cell(surface, lattice, cell);
        for (int axis = 0; axis < 3; axis++) {
            bool is_inside = field[cell] < 0;
            int u = (axis + 2 - is_inside) % 3;
            int v = (axis + 1 + is_inside) % 3;
            if (at[u] == 0 || at[v] == 0 || is_inside == (field[cell + lattice_strides[axis]] < 0))
                continue;

            int du = lattice_strides[u];
            int dv = lattice_strides[v];
            if (!add_quad(surface, (int[]){points[cell], points[cell - du], points[cell - du - dv],
                                           points[cell - dv]}))
                return false;
        }
    }
    return true;
}

static bool make_level_set(mesh_builder *o, const mote_sim *sim, const collider *of, Shape shape) {
    const int n = LATTICE_SIDE;
    mesh_builder lattice = {.memory = o->memory};
    if (!reserve(&lattice, n * n * n))
        return false;

    vec3 low = vector_in(of->shape.drawn_bounds[0]);
    vec3 half = scaled(sub(vector_in(of->shape.drawn_bounds[1]), low), 0.5f);
    for (int i = 0; i < n * n * n; i++) {
        vec3 unit = vec3(across(i % n, n), across(i / n % n, n), across(i / n / n, n));
        add_point(&lattice, add(add(low, half), mote_vec3_mul(unit, half)));
    }
    sample_field(sim, of, shape, &lattice);
    return find_surface(&lattice, o);
}

static bool make_outline(mesh_builder *o, const mote_sim *sim, const collider *of) {
    float values[COLLIDER_VALUES];
    mote_evaluate_collider((mote_sim *)sim, of, values);
    if (scales_evenly(of))
        values[COLLIDER_SIZE] = 1;

    Words shapes = mote_shapes_of(sim, of);
    static const uint32_t no_field[FIELD_TEXELS] = {0};
    Words field =
        !shapes || of->formula || of->shape.field == NO_DATA ? no_field : shapes + of->shape.field;
    Shape shape = makeShape(of->shape.kind, false, vector_in(values + COLLIDER_SIZE), 0, field);
    if (shapes && of->shape.tree != NO_DATA)
        return make_mesh(o, shapes + of->shape.tree);
    if (shape.kind < SHAPE_MESH)
        return shape.kind == SHAPE_PLANE ? make_plane(o) : make_convex(o, shape);
    return (shape.kind >= SHAPE_GRID ? make_level_set : make_terrain)(o, sim, of, shape);
}

// A level set that changes has room for twice the surface of its bounds.
int mote_collider_outline_room(const mote_sim *sim, int index) {
    const collider *of = sim->effect->colliders.items[index];
    switch (of->shape.kind) {
    case SHAPE_BOX:
        return 6 * 2;
    case SHAPE_CAPSULE:
        return 6 * 2 * (CUBE_SIDE - 1) * (CUBE_SIDE - 1);
    case SHAPE_HEIGHT_MAP:
    case SHAPE_HEIGHT_FORMULA:
        return 2 * (SHEET_SIDE - 1) * (SHEET_SIDE - 1);
    case SHAPE_FORMULA:
        return of->formula->bytecode->inputs.count > 0 ? 2 * 6 * 2 * LATTICE_SIDE * LATTICE_SIDE
                                                       : 0;
    default:
        return 0;
    }
}

uint64_t mote_collider_outline_key(const mote_sim *sim, int index) {
    const collider *of = sim->effect->colliders.items[index];
    float values[COLLIDER_VALUES];
    borrowed_time kept = borrow_time(sim, of);
    mote_evaluate_collider((mote_sim *)sim, of, values);

    uint64_t key = 1;
    for (int k = 0; k < 3 && !scales_evenly(of); k++)
        key = mix_hash(key, bits_of_float(values[COLLIDER_SIZE + k]));
    for (int i = 0; of->formula && i < of->formula->bytecode->inputs.count; i++)
        key = mix_hash(key, sim->inputs[of->formula->bytecode->inputs.items[i].word]);
    return_time(sim, &kept);
    return key;
}

bool mote_collider_outline(const mote_sim *sim, int index, arena *memory, mesh_geometry *outline) {
    const collider *of = sim->effect->colliders.items[index];
    mesh_builder surface = {.memory = memory};
    borrowed_time kept = borrow_time(sim, of);
    bool is_made = make_outline(&surface, sim, of);
    return_time(sim, &kept);
    if (!is_made)
        return false;

    *outline =
        (mesh_geometry){.parts = {.point_count = surface.count,
                                  .triangle_count = surface.corners.count / 3,
                                  .triangles = surface.corners.items},
                        .position = {surface.columns[0], surface.columns[1], surface.columns[2]}};
    return true;
}
