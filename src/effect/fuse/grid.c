// How the fuser serves grids: reads of other cells, samplers of attributes, and coarser levels.
#include "effect/fuse/fuser.h"

#include "data/grid.h"
#include "effect/planning.h"

// Levels

bool mote_add_level_columns(const system_plan *plan, int level, int count) {
    particle_system *system = plan->system;
    for (int i = 0; i < count; i++) {
        coarse_column added = {add_columns(system, 1), level_cell_count(system->info.grid, level),
                               NO_COLUMN};
        if (level > 0 && !PUSH(plan->compiler->memory, system->coarse_columns, added))
            return false;
    }
    return true;
}

bool mote_add_grid_columns(system_plan *plan) {
    for (int i = 0; i < plan->attributes.count; i++) {
        attribute *own = &plan->attributes.items[i];
        if (own->is_scratch)
            own->column = add_columns(plan->system, own->type->size);

        own->level_column = plan->system->all_columns;
        for (int level = 1; own->has_levels && level <= plan->coarsest_level; level++)
            if (!mote_add_level_columns(plan, level, own->type->size))
                return false;
    }
    return mote_add_pyramid_columns(plan);
}

// The two are swapped, so a coarse column's spare is as short as it is.
int mote_spare_column(fuser *f, slot *held) {
    coarse_column *coarse = find_coarse_column(f->plan->system, held->column);
    int *spare = coarse ? &coarse->spare : &held->spare;
    if (*spare != NO_COLUMN)
        return *spare;

    int added = *spare = f->plan->system->all_columns;
    if (coarse)
        f->ir.failed |= !mote_add_level_columns(f->plan, f->host.level, 1);
    else
        add_columns(f->plan->system, 1);
    return added;
}

static int column_at_level(const fuser *f, int index, int level) {
    const attribute *own = f->plan->attributes.items;
    while (own->slot + own->type->size <= index)
        own++;

    int first = own->has_levels && level > 0 ? own->level_column + (level - 1) * own->type->size
                                             : own->column;
    return first + index - own->slot;
}

void mote_fuser_set_level(fuser *f, int level) {
    if (level == f->host.level)
        return;
    if (mote_fuser_has_work(f))
        mote_fuser_cut(f);

    f->host.level = level;
    for (int i = 0; i < f->plan->slot_count && !f->ir.failed; i++) {
        slot *held = &f->slots.items[i];
        if (!held->is_state)
            continue;

        held->column = column_at_level(f, i, level);
        held->loaded = mote_ir_leaf(&f->ir, IR_LOAD, held->type, (uint32_t)held->column);
        held->value = held->loaded;
    }
}

// Other cells

// A first look sees no other cell, as those have not been updated.
static ir_value read_slot(fuser *f, int index, glsl_cell cell) {
    slot *held = &f->slots.items[index];
    if (f->current->list < LIST_FORCES)
        mote_fuser_refuse(f, f->ir.where,
                          "a grid's other cells cannot be read in `init`; move this to `update`");
    if (f->birth_dt != NO_LOAD)
        return held->value;

    f->needs_cut |= held->value != held->loaded;
    held->is_gathered |= cell.level_change == 0;
    int column = column_at_level(f, index, f->host.level + cell.level_change);
    uint32_t shifted = ir_shifted_column(column, cell.offset);
    if (ir_is_shifted(shifted) || ir_at(&f->ir, cell.row)->op == IR_ROW)
        return mote_ir_leaf(&f->ir, IR_LOAD, held->type, shifted);
    return mote_ir_with_operand(&f->ir, IR_GATHER, held->type, (uint32_t)column, cell.row);
}

// An attribute is known by its value. If several have that value, at least one has changed in this
// pass, and after the cut that this asks for they all differ.
static bool read_cell(glsl_host *host, glsl_cell cell, ir_value *value) {
    fuser *f = (fuser *)host;
    ir_value own = *value;
    bool is_known = false;
    for (int i = 0; i < f->plan->slot_count; i++) {
        const slot *held = &f->slots.items[i];
        if (held->value == own && held->is_state)
            *value = read_slot(f, i, cell);
        is_known |= held->value == own && (held->is_state || ir_is_constant(&f->ir, own));
    }
    return is_known;
}

// Samplers

static void texel(glsl_host *host, int sampler, ir_value row, ir_value *channels) {
    fuser *f = (fuser *)host;
    const parameter_value *sampled = value_of_handle(f, sampler);
    system_plan *other = &f->plan->compiler->plans[sampled->system];
    const attribute *read = &other->attributes.items[sampled->attribute];
    if (!sampled->texture->grid)
        mote_fuser_refuse(
            f, f->ir.where,
            "only a grid can be sampled; read another system's rows through `inputs`");

    for (int i = 0; i < 4; i++) {
        if (i >= read->type->size || f->ir.failed)
            channels[i] = ir_float(&f->ir, i == 3 ? 1.0f : 0.0f);
        else if (other == f->plan)
            channels[i] = read_slot(f, read->slot + i, (glsl_cell){.row = row});
        else
            channels[i] = mote_ir_with_operand(&f->ir, IR_FETCH, SCALAR_FLOAT,
                                               mote_column_table(f, other, read->column + i), row);
    }
}

// See effect/parse/origin.c. An emitter's code has the scene's coordinates.
static void texture_origin(glsl_host *host, ir_value *origin) {
    fuser *f = (fuser *)host;
    bool is_apart =
        is_shifted(f->plan->system) && f->origin != INPUT_ORIGIN && f->current->list != LIST_EMIT;
    for (int k = 0; k < 3; k++) {
        origin[k] = is_apart ? fuser_input(f, SCALAR_FLOAT, INPUT_ORIGIN + k) : ir_float(&f->ir, 0);
        if (is_apart && f->origin)
            origin[k] = ir_binary(&f->ir, IR_SUBTRACT, origin[k],
                                  fuser_input(f, SCALAR_FLOAT, f->origin + k));
    }
}

void mote_connect_grid(fuser *f) {
    f->host.grid = f->plan->system->info.grid;
    mote_find_dimensions(f->plan, f->host.dimensions);
    f->host.read_cell = read_cell;
    f->host.texel = texel;
    f->host.texture_origin = texture_origin;
}
