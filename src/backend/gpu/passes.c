// Turns a stage's passes into compute shaders, and runs them with a thread for each row.
#include "backend/gpu/executor.h"
#include "compiler/emit/glsl.h"
#include "sim/colliders.h"

typedef struct pass_arguments {
    gpu_array rows, marks;
    float whole_dt;
    uint32_t given[MAX_GIVEN];
} pass_arguments;

static const glsl_table *describe_tables(const gpu_sim *device, arena *scratch) {
    const mote_effect *effect = device->sim->effect;
    glsl_table *tables = NEW_ARRAY(scratch, glsl_table, FIRST_TABLE + effect->tables.count);
    if (!tables)
        return NULL;

    tables[IR_INPUT_TABLE] = (glsl_table){device->inputs, false, effect->inputs.count};
    for (int i = 0; i < effect->tables.count; i++) {
        const table_source *from = &effect->tables.items[i];
        uint32_t length = (uint32_t)from->count;
        if (is_column_table(from))
            length = COUNTER(&device->systems[from->system], rows) + GPU_EXTENT_COUNT;
        else if (!from->words)
            length = (uint32_t)mote_collider_table(device->sim, from).count;
        tables[FIRST_TABLE + i] =
            (glsl_table){device->tables[FIRST_TABLE + i], is_column_table(from), length};
    }
    return tables;
}

// A column that is gathered from is written to its spare. The CPU swaps the two, but here the spare
// is copied back, so that a host can bind a column once.
static const gpu_array *find_targets(gpu_sim *device, const gpu_system *system, gpu_pass *result,
                                     arena *scratch) {
    int columns = system->state->system->all_columns;
    int swaps = result->fused->swaps.count;
    gpu_array *targets = NEW_ARRAY(scratch, gpu_array, columns);
    gpu_array *pairs = NEW_ARRAY(device->heap.memory, gpu_array, 2 * swaps);
    if (!targets || !pairs)
        return NULL;

    memcpy(targets, system->columns, columns * sizeof *targets);
    for (int i = 0; i < swaps; i++) {
        column_swap swap = result->fused->swaps.items[i];
        pairs[2 * i] = targets[swap.column] = system->columns[swap.spare];
        pairs[2 * i + 1] = system->columns[swap.column];
    }

    if (swaps > 0)
        result->swaps = (gpu_pairs){mote_gpu_table(device, pairs, 2 * swaps), swaps};
    return targets;
}

static int count_words_moved(const ir_function *function, const glsl_layout *layout) {
    int words = 0;
    for (int i = 0; i < function->length; i++) {
        const ir_instruction *at = &function->code[i];
        words +=
            at->op == IR_STORE || (at->op == IR_LOAD && (int)at->immediate != layout->dt_column);
    }
    return words;
}

static void write_spawn_filter(string_builder *text, const gpu_system *system,
                               const birth_source *origin) {
    const gpu_array *at = system->columns + COLUMN_P;
    mote_string_line(text, "#define POSITIONS uvec3(0x%xu, 0x%xu, 0x%xu)", at[0], at[1], at[2]);
    mote_string_print(text, "#define EACH_INHERITED(X)");
    for (int i = 0; origin && i < origin->inherited.count; i++)
        mote_string_print(text, " X(kept%d, 0x%xu)", i,
                          system->columns[origin->inherited.items[i].child]);
    mote_string_line(text, "\n%s", system->allows);
}

// `filtered` is the emitter whose spawn positions a solver may reject, or NULL.
static void write_preamble(string_builder *text, const gpu_sim *device, const gpu_system *system,
                           const emitter *filtered) {
    mote_string_print(text, "%s", device->definitions);
    mote_string_line(text, "#define COUNTERS 0x%xu", system->counters);
    mote_string_line(text, "#define MARK_WORDS %uu", system->dead.words);
    mote_string_line(text, "#define MAX_ROUNDS %du", device->sim->effect->max_iterations);
    mote_string_line(text, "#define CONSTANT_VECTORS %zu", device->heap.constant_count / 4);
    if (filtered)
        write_spawn_filter(text, system, filtered->source);
    mote_string_line(text, "#include \"pass.glsl\"");
}

static void add_grid(string_builder *text, gpu_sim *device, const mote_grid_info *finest,
                     gpu_pass *result) {
    mote_grid_info grid = grid_level(finest, result->fused->level);
    mote_string_line(text, "#define GRID_CELLS ivec3(%d, %d, %d)", grid.cells[0], grid.cells[1],
                     grid.cells[2]);
    mote_string_line(text, "#define GRID_REPEATS bool(%d)", grid.wrap == MOTE_GRID_REPEAT);
    mote_string_line(text, "#define GRID_HAS_ZEROS bool(%d)", grid.wrap == MOTE_GRID_ZERO);
    mote_string_line(text, "#include \"grid_pass.glsl\"");
    if (result->fused->level == 0)
        return;

    uint32_t *rows = NEW_ARRAY(device->heap.memory, uint32_t, GPU_EXTENT_WORDS + 1);
    if (rows)
        mote_gpu_make_extent((uint32_t)cell_count(&grid), rows);
    result->level_rows = mote_gpu_table(device, rows, GPU_EXTENT_WORDS + 1);
}

// The solver that runs a pass, or NULL.
static const gpu_solver *find_search(const gpu_system *system, const pass *fused) {
    return fused->searches ? &system->solvers[search_of(fused)->index] : NULL;
}

static size_t argument_size(const gpu_pass *of) {
    return offsetof(pass_arguments, given) + sizeof(uint32_t) * of->prologue.given.count;
}

// One program serves the newborn and the rest, as a thread does all of its own arithmetic anyway.
static bool add_pass(gpu_sim *device, gpu_system *system, const stage *passes, const pass *fused,
                     bool is_general, const emitter *filtered, arena *scratch) {
    bool is_last = fused == &passes->passes.items[passes->passes.count - 1];
    gpu_pass result = {.fused = fused};
    const effect_program *program = fused->newborn ? fused->newborn : fused->program;
    if (is_general)
        program = fused->newborn ? fused->general_newborn : fused->general;

    const mote_grid_info *grid = system->state->system->info.grid;
    ir_function function;
    glsl_layout layout = {.sources = system->columns,
                          .targets = find_targets(device, system, &result, scratch),
                          .tables = describe_tables(device, scratch),
                          .watched = passes->watched.items,
                          .watched_count = is_last ? passes->watched.count : 0,
                          .is_grid = grid != NULL,
                          .constant_inputs = (uint32_t)device->heap.constant_count,
                          .first_given = (uint32_t)device->sim->effect->inputs.count,
                          .dt_column = fused->newborn ? system->state->system->dt_column : -1,
                          .redrawn_input = filtered ? INPUT_SUBSTEP : -1,
                          .first_loop = device->loops.count};
    if (!layout.targets || !layout.tables || !mote_ir_unpack(&program->ir, scratch, &function) ||
        !mote_gpu_split_prologue(&result.prologue, &function, layout.first_given,
                                 layout.redrawn_input, device->heap.memory, scratch))
        return false;

    for (int i = 0; i < function.loop_count; i++)
        if (!PUSH(device->heap.memory, device->loops, function.loops[i]))
            return false;

    string_builder text = {.memory = scratch};
    mote_string_line(&text, "#define HAS_LOOPS %s", function.loop_count > 0 ? "true" : "false");
    write_preamble(&text, device, system, filtered);
    mote_gpu_write_scatter(&text, device, passes);
    if (grid)
        add_grid(&text, device, grid, &result);
    for (int k = 0; k < result.prologue.given.count; k++)
        mote_string_line(&text, "uniform uint given%d;", k);
    mote_write_glsl(&text, &function, &layout);
    if (text.failed)
        return false;

    const gpu_solver *search = find_search(system, fused);
    size_t size = argument_size(&result);
    result.program = search
                         ? search->kind->make_pass(search->state, &device->heap, text.bytes, size)
                         : mote_gpu_program(&device->heap, NULL, text.bytes, size);
    if (is_general)
        mote_gpu_defer(result.program);
    result.words_moved = count_words_moved(&function, &layout) + 2 * fused->swaps.count;
    return PUSH(device->heap.memory, system->passes, result);
}

static bool add_stage(gpu_sim *device, gpu_system *system, const stage *passes,
                      const emitter *filtered) {
    bool is_added = true;
    for (int i = 0; is_added && i < passes->passes.count; i++) {
        const pass *fused = &passes->passes.items[i];
        for (int k = 0; is_added && k < fused->solver_runs.count; k++) {
            const solver_run *run = fused->solver_runs.items[k];
            if (system->solvers[run->solver->index].kind)
                is_added = mote_gpu_add_stage(device, system, &run->per_point);
        }

        arena scratch = {.context = device->sim->effect->context,
                         .error = device->heap.memory->error};
        is_added =
            is_added && add_pass(device, system, passes, fused, false, filtered, &scratch) &&
            (!fused->general || add_pass(device, system, passes, fused, true, filtered, &scratch));
        mote_arena_release(&scratch);
    }
    return is_added;
}

bool mote_gpu_add_stage(gpu_sim *device, gpu_system *system, const stage *passes) {
    return add_stage(device, system, passes, NULL);
}

bool mote_gpu_add_births(gpu_sim *device, gpu_system *system, const emitter *from) {
    return add_stage(device, system, &from->birth,
                     system->allows && !from->file.columns ? from : NULL);
}

const gpu_pass *mote_gpu_find_pass(const gpu_system *system, const pass *fused) {
    const gpu_pass *found = system->passes.items;
    while (found->fused != fused)
        found++;
    return found;
}

// A pass's general form follows it in the list, and is compiled when it is first needed. If that
// fails, the step reports it.
static const gpu_pass *choose_form(gpu_sim *device, const gpu_system *system,
                                   const gpu_pass *plain) {
    if (!plain->fused->general ||
        !device->sim->inputs[system->state->system->colliders.general_flag])
        return plain;

    device->memory.error = &device->failure;
    bool is_linked = mote_gpu_link_deferred(plain[1].program);
    device->memory.error = NULL;
    return plain + is_linked;
}

void mote_gpu_run_stage(gpu_sim *device, gpu_system *system, const stage *passes, gpu_array rows) {
    bool is_step = passes == &system->state->system->step;
    for (int i = 0; i < passes->passes.count; i++) {
        const gpu_pass *next = mote_gpu_find_pass(system, &passes->passes.items[i]);
        for (int k = 0; k < next->fused->solver_runs.count; k++) {
            const solver_run *run = next->fused->solver_runs.items[k];
            mote_gpu_run_solver(device, system, run, rows);
            if (is_step)
                PROFILE_LAP(device->sim, system->state, solvers[run->solver->index]);
        }

        mote_gpu_work_on_device(device);
        next = choose_form(device, system, next);
        gpu_array range = next->fused->level > 0 ? next->level_rows : rows;
        pass_arguments arguments = {.rows = range,
                                    .marks = system->dead.now,
                                    .whole_dt = (float)substep_length(device->sim, system->state)};
        mote_gpu_run_prologue(&next->prologue, device->sim->inputs, arguments.given);
        const gpu_solver *search = find_search(system, next->fused);
        if (search)
            search->kind->run_pass(search->state, next->program, &arguments, argument_size(next));
        else
            mote_gpu_dispatch_over(next->program, &arguments, range);
        mote_gpu_copy_rows(device, next->swaps, range);
        if (i == passes->passes.count - 1)
            mote_gpu_deliver(device, system, passes);
        if (is_step)
            PROFILE_LAP(device->sim, system->state, passes[i]);
    }
}
