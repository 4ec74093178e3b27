// Builds the meshes that show colliders: makes a template of points, and runs the collider's
// outline program to move them onto its surface.
#include "sim/colliders.h"

#include "base/simd/float_mode.h"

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

// Every step resets the time and substep inputs, so this can borrow them. The last substep is used,
// as the collider has then reached the pose that the host set.
static void run_outline_program(const mote_sim *sim, int index, float *const *columns, int count) {
    const collider *shape = sim->effect->colliders.items[index];
    uint32_t *inputs = sim->inputs;
    uint32_t kept[] = {inputs[INPUT_TIME_HIGH], inputs[INPUT_TIME_LOW], inputs[INPUT_SUBSTEP]};
    split_time(shown_time(sim), &inputs[INPUT_TIME_HIGH]);
    inputs[INPUT_SUBSTEP] = (uint32_t)sim->effect->systems[shape->system].info.substeps;

    void *rows[OUTLINE_COLUMNS];
    for (int i = 0; i < OUTLINE_COLUMNS; i++)
        rows[i] = columns[i];
    vm_job job = {.program = shape->outline_program->bytecode,
                  .inputs = inputs,
                  .tables = mote_find_tables((mote_sim *)sim),
                  .sources = rows,
                  .targets = rows,
                  .count = count,
                  .end = count,
                  .max_iterations = sim->effect->max_iterations};
    float_mode host_mode = float_mode_enter();
    mote_vm_run(sim->context, &job);
    float_mode_leave(host_mode);

    inputs[INPUT_TIME_HIGH] = kept[0];
    inputs[INPUT_TIME_LOW] = kept[1];
    inputs[INPUT_SUBSTEP] = kept[2];
}

static mote_vec3 row_of(float *const *columns, int row) {
    return mote_vec3_make(columns[0][row], columns[1][row], columns[2][row]);
}

// Transforms the origin, and a point far along each axis, so that rounding matters little.
void mote_collider_pose(const mote_sim *sim, int index, mote_vec3 *position, mote_quat *rotation) {
    float rows[OUTLINE_COLUMNS][VM_GROUP] = {{0, 1024}, {0, 0, 1024}, {0, 0, 0, 1024}};
    float *columns[OUTLINE_COLUMNS];
    for (int i = 0; i < OUTLINE_COLUMNS; i++)
        columns[i] = rows[i];
    run_outline_program(sim, index, columns, 4);

    mote_mat3 axes;
    *position = row_of(columns + OUTLINE_COLUMN_PLACED, 0);
    for (int k = 0; k < 3; k++)
        axes.columns[k] = mote_vec3_normalize(
            mote_vec3_sub(row_of(columns + OUTLINE_COLUMN_PLACED, k + 1), *position));
    *rotation = mote_quat_from_mat3(axes);
}

static bool reserve(mesh_builder *o, int points) {
    for (int i = 0; i < OUTLINE_COLUMNS; i++)
        if (!(o->columns[i] = NEW_ARRAY(o->memory, float, (size_t)points + VM_GROUP)))
            return false;
    return true;
}

static void add_point(mesh_builder *o, mote_vec3 point) {
    o->columns[0][o->count] = point.x;
    o->columns[1][o->count] = point.y;
    o->columns[2][o->count++] = point.z;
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

static bool make_sheet(mesh_builder *o, const collider *shape) {
    int side = shape->is_convex ? 2 : SHEET_SIDE;
    return reserve(o, side * side) && add_square(o, side, 1, 0);
}

static bool make_cube(mesh_builder *o, const collider *shape) {
    (void)shape;
    bool ok = reserve(o, 6 * CUBE_SIDE * CUBE_SIDE);
    for (int face = 0; face < 6 && ok; face++)
        ok = add_square(o, CUBE_SIDE, face / 2, face % 2 ? 1.0f : -1.0f);
    return ok;
}

static bool make_lattice(mesh_builder *o, const collider *shape) {
    enum {
        N = LATTICE_SIDE
    };
    (void)shape;
    bool ok = reserve(o, N * N * N);
    for (int i = 0; i < N * N * N && ok; i++)
        add_point(o, mote_vec3_make(across(i % N, N), across(i / N % N, N), across(i / N / N, N)));
    return ok;
}

static bool make_mesh(mesh_builder *o, const collider *shape) {
    bool ok = reserve(o, 3 * shape->triangle_count);
    for (int i = 0; i < 3 * shape->triangle_count && ok; i++) {
        add_point(o, shape->triangles[i / 3].corners[i % 3]);
        ok = PUSH(o->memory, o->corners, (uint32_t)i);
    }
    return ok;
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

bool mote_collider_outline(const mote_sim *sim, int index, arena *memory, mesh_geometry *outline) {
    static bool (*const templates[])(mesh_builder *, const collider *) = {
        [OUTLINE_SHEET] = make_sheet,
        [OUTLINE_CUBE] = make_cube,
        [OUTLINE_LATTICE] = make_lattice,
        [OUTLINE_MESH] = make_mesh,
    };
    const collider *shape = sim->effect->colliders.items[index];
    mesh_builder template = {.memory = memory};
    if (!templates[shape->outline](&template, shape))
        return false;

    run_outline_program(sim, index, template.columns, template.count);
    mesh_builder surface = template;
    if (shape->outline == OUTLINE_LATTICE && !find_surface(&template, &surface))
        return false;

    *outline =
        (mesh_geometry){.parts = {.point_count = surface.count,
                                  .triangle_count = surface.corners.count / 3,
                                  .triangles = surface.corners.items},
                        .position = {surface.columns[0], surface.columns[1], surface.columns[2]}};
    return true;
}
