// Gives an operator that loops over neighbours a pass of its own, and the solver that runs it.
//
// That pass takes the points in the search's order, so each column that it loads or stores costs a
// scattered access. Other operators are better off outside it.
#include "compiler/ir/walk.h"
#include "effect/fuse/fuser.h"
#include "effect/solver.h"

#define MIN_RADIUS 1e-6f // m
#define MAX_RADIUS 1e6f

static void refuse(fuser *f, const char *why) {
    mote_fuser_refuse(f, f->current->shader->searches_at, "%s", why);
}

static system_plan *searched_plan(const fuser *f) {
    int input = f->current->shader->searched_input;
    return input ? f->current->inputs.items[input - 1] : f->plan;
}

void mote_begin_search(fuser *f, const operator_plan *op) {
    f->current = op;
    if (op->list < LIST_FORCES)
        refuse(f, "points have no neighbours while they are being born; loop over them in `forces` "
                  "or `update`");
    f->searches_apart = !f->ir.failed && mote_store_positions_for(f, searched_plan(f)->system);
    if (!f->ir.failed && !f->searches_apart && mote_fuser_has_work(f))
        mote_fuser_cut(f);
}

// These are the very instructions of `TDIn_P(input, row) - P`, so a kernel's own cost nothing.
void mote_lower_offset(glsl_host *host, ir_value row, ir_value offset[3]) {
    fuser *f = (fuser *)host;
    system_plan *searched = searched_plan(f);
    ir_value own[3];
    for (int k = 0; k < 3; k++) {
        own[k] = mote_ir_leaf(&f->ir, IR_LOAD, SCALAR_FLOAT, COLUMN_P + k);
        offset[k] = searched == f->plan
                        ? mote_ir_with_operand(&f->ir, IR_GATHER, SCALAR_FLOAT, COLUMN_P + k, row)
                        : mote_ir_with_operand(&f->ir, IR_FETCH, SCALAR_FLOAT,
                                               mote_column_table(f, searched, COLUMN_P + k), row);
    }

    if (!f->searches_apart) {
        mote_to_scene_coordinates(f, f->plan, ATTRIBUTE_P, own);
        mote_to_scene_coordinates(f, f->plan, ATTRIBUTE_P, offset);
    }
    for (int k = 0; k < 3; k++)
        offset[k] = ir_binary(&f->ir, IR_SUBTRACT, offset[k], own[k]);
}

// NULL unless the instruction reads a system's column as a table.
static const table_source *column_read_by(const fuser *f, const ir_instruction *read) {
    if ((read->op != IR_FETCH && read->op != IR_LENGTH) || read->immediate < FIRST_TABLE)
        return NULL;

    const table_source *from =
        &f->plan->compiler->effect->tables.items[read->immediate - FIRST_TABLE];
    return is_column_table(from) ? from : NULL;
}

// The pass loads from a copy of its block, so it reaches other rows through tables. A read of the
// candidate's row becomes one of a sorted array.
static void redirect_access(fuser *f, ir_instruction *read) {
    if (read->op == IR_LOAD && ir_is_shifted(read->immediate))
        refuse(
            f,
            "a kernel that loops over neighbours cannot also read nearby cells; split it in two");
    if (read->op == IR_GATHER) {
        read->op = IR_FETCH;
        read->immediate = mote_column_table(f, f->plan, (int)read->immediate);
    }

    const table_source *from =
        read->op == IR_FETCH && !f->ir.failed ? column_read_by(f, read) : NULL;
    const ir_instruction *row = ir_at(&f->ir, read->operands[0]);
    if (from && &f->plan->compiler->plans[from->system] == searched_plan(f) &&
        row->op == IR_CANDIDATE && row->immediate == IR_CANDIDATE_ROW)
        *read = (ir_instruction){.op = IR_CANDIDATE,
                                 .type = read->type,
                                 .immediate = (uint32_t)IR_CANDIDATE_COLUMN(from->column)};
}

// Takes each loop's radius off its WHILE, and returns the largest, or NO_VALUE if no loop is left.
static ir_value take_radii(fuser *f) {
    ir_value largest = NO_VALUE;
    for (ir_value i = 0; i < f->ir.code.count; i++) {
        ir_instruction *test = &f->ir.code.items[i];
        if (!takes_candidate(test))
            continue;

        test->operand_count = 1;
        ir_value radius = test->operands[1];
        largest = largest == NO_VALUE ? radius : ir_binary(&f->ir, IR_MAX, largest, radius);
    }
    return largest;
}

// A program of one row, which stores a uniform value of the pass. The CPU runs it, also for a GPU.
static const effect_program *build_radius(fuser *outer, ir_value radius) {
    fuser f;
    stage built = {0};
    ir_value *copies = NEW_ARRAY(outer->ir.memory, ir_value, (size_t)radius + 1);
    bool *reads_points = NEW_ARRAY(outer->ir.memory, bool, (size_t)radius + 1);
    if (!copies || !reads_points || !mote_fuser_begin(&f, outer->plan, &built))
        return NULL;

    for (ir_value i = 0; i <= radius; i++) {
        ir_instruction copy = *ir_at(&outer->ir, i);
        if (!copy.uniform)
            continue;

        reads_points[i] = column_read_by(outer, &copy) != NULL;
        for (int k = 0; k < copy.operand_count; k++) {
            reads_points[i] |= reads_points[copy.operands[k]];
            copy.operands[k] = copies[copy.operands[k]];
        }
        copies[i] = mote_ir_add(&f.ir, &copy);
    }
    if (reads_points[radius]) {
        refuse(outer, "the radius of a search cannot come from a point, or from another system");
        return NULL;
    }

    return mote_fuser_end_with(&f, &copies[radius], 1);
}

// An operator is lowered once for each of its passes and each stage of the integrator, and all
// share one solver.
static solver_instance *find_solver(fuser *f, const operator_plan *op) {
    const solver_kind *kind = mote_find_solver_kind("neighbour_loop");
    particle_system *system = f->plan->system;
    for (int i = 0; i < system->solvers.count; i++)
        if (system->solvers.items[i]->kind == kind && system->solvers.items[i]->name == op->name)
            return system->solvers.items[i];

    arena *memory = f->plan->compiler->memory;
    solver_instance *added = NEW(memory, solver_instance);
    solver_field *radius = NEW(memory, solver_field);
    if (!added || !radius)
        return NULL;

    int input = op->shader->searched_input;
    const node *inputs = mote_node_get(op->parameters, "inputs");
    *radius = (solver_field){.size = 1, .is_float = true, .min = MIN_RADIUS, .max = MAX_RADIUS};
    *added = (solver_instance){.kind = kind,
                               .name = op->name,
                               .where = op->shader->searches_at,
                               .other_name = input ? inputs->entries.items[input - 1].value : NULL,
                               .index = system->solvers.count,
                               .fields = radius,
                               .words = 1};
    return PUSH(memory, system->solvers, added) ? added : NULL;
}

// Every search sorts P.
static bool list_searched_columns(compiler *c, const pass *ended, solver_instance *solver) {
    ir_function function;
    if (!mote_ir_unpack(&ended->program->ir, c->scratch, &function))
        return false;

    column_list *listed = &solver->searched_columns;
    for (ir_value i = 0; i < function.length; i++) {
        const ir_instruction *read = &function.code[i];
        if (read->op != IR_CANDIDATE)
            continue;

        int column = (int)read->immediate - IR_CANDIDATE_COLUMN(0);
        bool is_new = column == COLUMN_ID || column >= COLUMN_VEL;
        for (int k = 0; is_new && k < listed->count; k++)
            is_new = listed->items[k] != column;
        if (is_new && !PUSH(c->memory, *listed, column))
            return false;
    }
    return true;
}

void mote_end_search(fuser *f, const operator_plan *op) {
    compiler *c = f->plan->compiler;
    f->searches_apart = false;
    ir_value radius = f->ir.failed ? NO_VALUE : take_radii(f);
    if (radius == NO_VALUE)
        return;

    for (ir_value i = 0; i < f->ir.code.count; i++)
        redirect_access(f, &f->ir.code.items[i]);

    solver_instance *solver = f->ir.failed ? NULL : find_solver(f, op);
    solver_run *run = solver ? NEW(c->memory, solver_run) : NULL;
    if (run)
        *run = (solver_run){.solver = solver, .values = build_radius(f, radius)};
    if (!run || !run->values || !PUSH(c->memory, f->solver_runs, run)) {
        f->ir.failed = true;
        return;
    }

    mote_fuser_cut(f);
    if (f->ir.failed)
        return;

    pass *ended = &f->stage->passes.items[f->stage->passes.count - 1];
    ended->searches = true;
    f->ir.failed = !list_searched_columns(c, ended, solver);
}
