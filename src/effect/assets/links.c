// Builds the points of the rope, cloth and cloth_mesh emitters, and their system's links.
//
// Their points are born at time 0 like a file's, so their ids are known here, and links hold ids.
#include "effect/assets/tables.h"
#include "effect/planning.h"

typedef bool mesh_maker(system_plan *plan, const operator_plan *op, arena *memory,
                        mesh_geometry *result);

static bool read_size(system_plan *plan, const operator_plan *op, const char *name, int *size) {
    const parameter *declared = mote_find_parameter(op, name);
    *size = (int)declared->default_bits[0];
    return mote_node_int(mote_node_get(op->parameters, name), (int)declared->info.min,
                         (int)declared->info.max, size, plan->compiler->error);
}

// Positions that are the points' uv, for the operator's main() to place.
static bool make_grid(arena *memory, int columns, int rows, mesh_geometry *result) {
    result->parts.point_count = columns * rows;
    for (int k = 0; k < 3; k++)
        if (!(result->position[k] = NEW_ARRAY(memory, float, result->parts.point_count)))
            return false;

    for (int i = 0; i < result->parts.point_count; i++) {
        int row = i / columns;
        result->position[0][i] = (float)(i % columns) / (float)(columns - 1);
        result->position[1][i] = (float)row / (float)MAX(rows - 1, 1);
    }
    return true;
}

static bool make_rope(system_plan *plan, const operator_plan *op, arena *memory,
                      mesh_geometry *result) {
    int count;
    if (!read_size(plan, op, "count", &count) || !make_grid(memory, count, 1, result))
        return false;

    uint32_t *ends = NEW_ARRAY(memory, uint32_t, 2 * (size_t)count);
    result->parts.lines = ends;
    result->parts.line_count = count - 1;
    for (int i = 0; ends && i < 2 * result->parts.line_count; i++)
        ends[i] = (uint32_t)(i + 1) / 2;
    return ends != NULL;
}

// The diagonals alternate, so that the cloth folds as easily one way as the other.
static bool make_cloth(system_plan *plan, const operator_plan *op, arena *memory,
                       mesh_geometry *result) {
    static const int halves[2][6] = {{0, 2, 3, 0, 3, 1}, {0, 2, 1, 1, 2, 3}};
    int columns;
    int rows;
    if (!read_size(plan, op, "columns", &columns) || !read_size(plan, op, "rows", &rows) ||
        !make_grid(memory, columns, rows, result))
        return false;

    result->parts.triangle_count = 2 * (columns - 1) * (rows - 1);
    uint32_t *corners = NEW_ARRAY(memory, uint32_t, 3 * (size_t)result->parts.triangle_count);
    result->parts.triangles = corners;
    for (int y = 0; corners && y < rows - 1; y++) {
        for (int x = 0; x < columns - 1; x++) {
            const int *half = halves[(x + y) % 2];
            for (int k = 0; k < 6; k++)
                *corners++ = (uint32_t)((y + half[k] / 2) * columns + x + half[k] % 2);
        }
    }
    return corners != NULL;
}

static bool load_mesh(system_plan *plan, const operator_plan *op, arena *memory,
                      mesh_geometry *result) {
    compiler *c = plan->compiler;
    file_reference file;
    return mote_required_file(c, op, &file) && mote_read_mesh_asset(c, memory, &file, result);
}

static const struct {
    const char *name;
    mesh_maker *make;
    int columns;
} makers[] = {{"rope", make_rope, 5}, {"cloth", make_cloth, 5}, {"cloth_mesh", load_mesh, 3}};

bool mote_emits_links(const char *built_in) {
    for (int i = 0; i < COUNT_OF(makers); i++)
        if (same_text(built_in, makers[i].name))
            return true;
    return false;
}

bool mote_make_linked_points(system_plan *plan, operator_plan *op) {
    static const char *const names[] = {"P.x", "P.y", "P.z", "uv.x", "uv.y"};
    for (int i = 0; i < COUNT_OF(makers); i++) {
        if (!is_built_in_as(op, makers[i].name))
            continue;

        mesh_geometry result = {0};
        if (!makers[i].make(plan, op, plan->compiler->scratch, &result))
            return false;

        table_column columns[COUNT_OF(names)];
        for (int k = 0; k < COUNT_OF(names); k++)
            columns[k] = (table_column){names[k], SCALAR_FLOAT, result.position[k % 3]};

        op->linked = result.parts;
        table points = {columns, makers[i].columns, result.parts.point_count};
        return mote_bind_point_columns(plan, op, &points, op->where);
    }
    return true;
}

// Puts `added` after `*all`, with its points numbered from `first`.
static bool append(arena *memory, const uint32_t **all, size_t length, const uint32_t *added,
                   size_t count, uint32_t first) {
    if (count == 0)
        return true;

    uint32_t *joined = NEW_ARRAY(memory, uint32_t, length + count);
    for (size_t i = 0; joined && i < length + count; i++)
        joined[i] = i < length ? (*all)[i] : first + added[i - length];
    *all = joined;
    return joined != NULL;
}

bool mote_add_links(system_plan *plan, const operator_plan *op) {
    compiler *c = plan->compiler;
    system_links *links = &plan->system->links;
    mesh *all = &links->parts;
    const mesh *added = &op->linked;
    if (added->point_count == 0)
        return true;

    int64_t id = 0;
    for (const operator_plan *earlier = plan->operators.items; earlier < op; earlier++)
        id += earlier->count;
    if (MAX(id + added->point_count,
            MAX(all->line_count + added->line_count, all->triangle_count + added->triangle_count)) >
        MAX_MESH_ELEMENTS)
        return FAIL_LIMIT(c->error, op->where,
                          "links can reach only a system's first %d points, lines and triangles",
                          MAX_MESH_ELEMENTS);

    if (all->point_count == 0)
        links->first_id = (uint32_t)id;
    uint32_t first = (uint32_t)id - links->first_id;
    if (!append(c->memory, &all->lines, 2 * (size_t)all->line_count, added->lines,
                2 * (size_t)added->line_count, first) ||
        !append(c->memory, &all->triangles, 3 * (size_t)all->triangle_count, added->triangles,
                3 * (size_t)added->triangle_count, first))
        return false;

    all->point_count = (int)first + added->point_count;
    all->line_count += added->line_count;
    all->triangle_count += added->triangle_count;
    plan->system->uses_rows = true;
    return true;
}

// With no `draw`, links are drawn as lines or a surface, and sprites remain only for other points.
static bool add_default_link_styles(system_plan *plan) {
    particle_system *system = plan->system;
    bool has_loose_points = false;
    for (const operator_plan *op = plan->operators.items;
         op < plan->operators.items + plan->operators.count; op++)
        has_loose_points |= op->list == LIST_EMIT && op->linked.point_count == 0;
    if (!has_loose_points)
        system->styles.count = 0;

    arena *memory = plan->compiler->memory;
    return (system->links.parts.triangle_count == 0 ||
            PUSH(memory, system->links.styles, default_link_style(true))) &&
           (system->links.parts.line_count == 0 ||
            PUSH(memory, system->links.styles, default_link_style(false)));
}

bool mote_resolve_links(system_plan *plan, const node *description) {
    mote_error *error = plan->compiler->error;
    const system_links *links = &plan->system->links;
    int needed = (int)links->first_id + links->parts.point_count;
    if (needed > plan->system->info.capacity)
        return FAIL_AT(error, mote_node_get(description, "capacity")->where,
                       "the linked points need a capacity of %d", needed);

    for (int i = 0; i < links->styles.count; i++) {
        const link_style *style = &links->styles.items[i];
        int parts = style->is_surface || style->has_edges ? links->parts.triangle_count : 0;
        if (parts == 0 && (style->is_surface || links->parts.line_count == 0))
            return FAIL_AT(error, style->where, "there is nothing to draw this way; emit a %s",
                           style->is_surface ? "`cloth` or a `cloth_mesh`" : "`rope`");
    }
    return needed == 0 || mote_node_get(description, "draw") || add_default_link_styles(plan);
}
