// A kernel's loops over neighbours on the device. Its pass gets a thread for each sorted point.
#include "base/string_builder.h"
#include "solvers/neighbour_grid/gpu/grid.h"
#include "solvers/neighbour_loop/candidates.h"

// The uniforms of candidates.glsl, which the pass's own follow.
typedef struct search_arguments {
    gpu_grid_view view;
    float radius;
} search_arguments;

typedef struct sort_arguments {
    gpu_array extent, rows;
} sort_arguments;

typedef struct gpu_neighbour_loop {
    gpu_grid grid;
    search_arguments in;
    const char *definitions;   // of the sorted arrays
    gpu_program *sort_columns; // NULL if the kernel reads only P
} gpu_neighbour_loop;

static const gpu_binding bindings[] = {GPU_BIND(gpu_neighbour_loop, in, radius), {0}};

static void define_sorted(string_builder *text, int immediate, gpu_array array) {
    mote_string_line(text, "#define SORTED_%d 0x%xu", immediate, array);
}

static bool create(void *state, const gpu_solver_call *call) {
    gpu_neighbour_loop *self = state;
    mote_gpu_make_grid(&self->grid, call, false);
    self->in.view = self->grid.view;

    string_builder sorted = {.memory = call->heap->memory};
    define_sorted(&sorted, IR_CANDIDATE_ROW, self->in.view.seen.rows);
    for (int k = 0; k < 3; k++)
        define_sorted(&sorted, IR_CANDIDATE_COLUMN(COLUMN_P + k), self->in.view.seen.position[k]);

    const column_list *columns = &call->solver->searched_columns;
    string_builder copies = {.memory = call->heap->memory};
    mote_string_print(&copies, "#define EACH_COLUMN(X)");
    for (int i = 0; i < columns->count; i++) {
        int column = columns->items[i];
        gpu_array copy = mote_gpu_array(call->heap, call->other.capacity, NULL);
        define_sorted(&sorted, IR_CANDIDATE_COLUMN(column), copy);
        mote_string_print(&copies, " X(0x%xu, 0x%xu, %s)", call->other.columns[column], copy,
                          holds_floats(call->other.system, column) ? "true" : "false");
    }
    if (sorted.failed || copies.failed)
        return false;

    self->definitions = sorted.bytes;
    if (columns->count > 0)
        self->sort_columns =
            mote_gpu_program(call->heap, "sort_columns.comp", copies.bytes, sizeof(sort_arguments));
    return true;
}

static void run(void *state, const gpu_solver_call *call) {
    const gpu_neighbour_loop *self = state;
    mote_gpu_fill_grid(&self->grid, call, self->in.radius, 0);
    sort_arguments sort = {call->other.rows, self->in.view.seen.rows};
    if (self->sort_columns)
        mote_gpu_dispatch_over(self->sort_columns, &sort, sort.extent);
}

static gpu_program *make_pass(void *state, gpu_heap *heap, const char *pass_text, size_t size) {
    const gpu_neighbour_loop *self = state;
    string_builder text = {.memory = heap->memory};
    mote_string_print(&text, "%s#include \"candidates.glsl\"\n%s", self->definitions, pass_text);
    heap->failed |= text.failed;
    return text.failed ? NULL
                       : mote_gpu_grid_program(heap, NULL, text.bytes, sizeof self->in + size);
}

static void run_pass(void *state, const gpu_program *program, const void *arguments, size_t size) {
    const gpu_neighbour_loop *self = state;
    uint32_t all[GPU_MAX_ARGUMENTS];
    memcpy(all, &self->in, sizeof self->in);
    memcpy((char *)all + sizeof self->in, arguments, size);
    mote_gpu_dispatch_over(program, all, self->in.view.extent);
}

const gpu_solver_kind mote_gpu_neighbour_loop_kind = {.name = "neighbour_loop",
                                                      .state_size = sizeof(gpu_neighbour_loop),
                                                      .bindings = bindings,
                                                      .create = create,
                                                      .run = run,
                                                      .report = mote_gpu_report_crowded,
                                                      .make_pass = make_pass,
                                                      .run_pass = run_pass};
