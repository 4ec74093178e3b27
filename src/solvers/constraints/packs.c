// Puts the constraints into the packs of sweeps.h, and moves their state between the two.
#include "solvers/constraints/tiles.h"

static bool allocate_packs(mote_constraints *solver, batch *own) {
    arena *memory = &solver->memory;
    size_t count = (size_t)own->pack_count;
    own->packs = NEW_ARRAY(memory, constraint_pack, count);
    own->rows = NEW_ARRAY(memory, lane_row, count * rows_in_pack(own->arity));
    own->offsets =
        NEW_ARRAY(memory, int32_t, count * offsets_in_pack(own->arity, solver->is_tiled));
    return own->packs && own->rows && own->offsets;
}

// The batches stay as graph.c has made them.
static bool pack_in_order(mote_constraints *solver) {
    int points = solver->topology.point_count;
    solver->block_count = DIVIDE_UP(points, MAX_LANES) + 1;
    for (int i = 0; i < points; i++)
        solver->slots[i] = i;
    for (int i = 0; i < solver->constraint_count; i++)
        solver->stored_order[i] = i;

    for (int b = 0; b < solver->batches.count; b++) {
        batch *own = &solver->batches.items[b];
        own->pack_count = DIVIDE_UP(own->count, MAX_LANES);
        if (!allocate_packs(solver, own))
            return false;

        for (int i = 0; i < own->pack_count * MAX_LANES; i++) {
            int link = i < own->count ? own->first + i : -1;
            int32_t *offsets = own->offsets + (size_t)i / MAX_LANES * own->arity * MAX_LANES;
            own->packs[i / MAX_LANES].links[i % MAX_LANES] = link;
            for (int k = 0; k < own->arity; k++)
                offsets[k * MAX_LANES + i % MAX_LANES] =
                    link < 0 ? (solver->block_count - 1) * BLOCK_FLOATS
                             : offset_of(solver, solver->constraints[link].points[k]);
        }
    }
    return true;
}

// `stored` has the constraints in the order that graph.c gave them.
static void add_twins(mote_constraints *solver, const constraint *stored, const twins *added,
                      batch *own) {
    int pack = own->pack_count++;
    memcpy(own->offsets + (size_t)pack * own->arity, added->offsets, own->arity * sizeof(int32_t));
    for (int lane = 0; lane < MAX_LANES; lane++) {
        int link = added->links[lane] < 0 ? -1 : own->first + own->count++;
        own->packs[pack].links[lane] = link;
        if (link >= 0) {
            solver->constraints[link] = stored[added->links[lane]];
            solver->stored_order[added->links[lane]] = link;
        }
    }
}

// Each colour of twins becomes a batch. Distances still come last.
static bool pack_twins(mote_constraints *solver, arena *scratch, const twins_list *found) {
    constraint *stored = NEW_ARRAY(scratch, constraint, solver->constraint_count);
    if (!stored)
        return false;
    memcpy(stored, solver->constraints, solver->constraint_count * sizeof *stored);

    int counts[5][TILE_COLORS] = {0};
    for (int i = 0; i < found->count; i++)
        counts[found->items[i].arity][found->items[i].color]++;

    solver->batches.count = 0;
    for (int arity = 4, first = 0; arity >= 2; arity--) {
        for (int color = 0; color < TILE_COLORS && counts[arity][color] > 0; color++) {
            batch own = {.first = first, .arity = arity, .pack_count = counts[arity][color]};
            if (!allocate_packs(solver, &own))
                return false;

            own.pack_count = 0;
            for (int i = 0; i < found->count; i++)
                if (found->items[i].arity == arity && found->items[i].color == color)
                    add_twins(solver, stored, &found->items[i], &own);
            first += own.count;
            if (!PUSH(&solver->memory, solver->batches, own))
                return false;
        }
    }
    return true;
}

static bool create_blocks(mote_constraints *solver) {
    arena *memory = &solver->memory;
    size_t blocks = (size_t)solver->block_count;
    solver->start_blocks = NEW_ARRAY(memory, float, blocks *BLOCK_FLOATS);
    solver->moved_blocks = NEW_ARRAY(memory, float, blocks *BLOCK_FLOATS);
    solver->point_packs = NEW_ARRAY(memory, point_pack, blocks);
    solver->backstops = NEW_ARRAY(memory, backstop_pack, blocks);
    return solver->backstops && solver->start_blocks && solver->moved_blocks && solver->point_packs;
}

bool mote_create_packs(mote_constraints *solver) {
    solver->slots = NEW_ARRAY(&solver->memory, int, solver->topology.point_count);
    solver->stored_order = NEW_ARRAY(&solver->memory, int, solver->constraint_count);

    arena scratch = {.context = solver->memory.context};
    twins_list found = {0};
    bool is_packed =
        solver->slots && solver->stored_order && mote_find_tiles(solver, &scratch, &found) &&
        (solver->is_tiled ? pack_twins(solver, &scratch, &found) : pack_in_order(solver));
    mote_arena_release(&scratch);
    return is_packed && create_blocks(solver);
}

static float fold_at_rest(const mote_constraints *solver, const constraint *hinge) {
    mote_vec3 origin = rest_position_of(solver, hinge->points[0]);
    mote_vec3 sides[3];
    for (int k = 0; k < 3; k++)
        sides[k] = mote_vec3_sub(rest_position_of(solver, hinge->points[k + 1]), origin);
    return mote_vec3_dot(mote_vec3_cross(sides[0], sides[1]), sides[2]);
}

static void pack_link(const mote_constraints *solver, constraint *c, constraint_pack *pack,
                      int lane) {
    for (int k = 0; k < 4; k++)
        pack->weights[k][lane] = c->weights[k];
    pack->rest[lane] = c->rest;
    pack->last_length[lane] = c->last_length;
    if (c->kind == CONSTRAINT_HINGE)
        pack->fold[lane] = fold_at_rest(solver, c);
    else
        pack->shear[lane] = c->kind == CONSTRAINT_DIAGONAL ? 1.0f : 0.0f;
}

static void unpack_link(const mote_constraints *solver, constraint *c, constraint_pack *pack,
                        int lane) {
    (void)solver;
    c->last_length = pack->last_length[lane];
    if (pack->weights[constraint_arity(c->kind) - 1][lane] == 0) {
        memset(c->weights, 0, sizeof c->weights);
        c->rest = c->last_length = 0;
    }
}

typedef void link_visitor(const mote_constraints *solver, constraint *c, constraint_pack *pack,
                          int lane);

static void visit_links(const mote_constraints *solver, link_visitor *visit) {
    for (int b = 0; b < solver->batches.count; b++) {
        const batch *own = &solver->batches.items[b];
        for (constraint_pack *pack = own->packs; pack < own->packs + own->pack_count; pack++)
            for (int lane = 0; lane < MAX_LANES; lane++)
                if (pack->links[lane] >= 0)
                    visit(solver, &solver->constraints[pack->links[lane]], pack, lane);
    }
}

void mote_pack_constraints(mote_constraints *solver) {
    visit_links(solver, pack_link);
    solver->is_packed = true;
}

void mote_unpack_constraints(const mote_constraints *solver) {
    visit_links(solver, unpack_link);
}
