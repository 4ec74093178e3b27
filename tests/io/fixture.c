// The fixture of the I/O tests, and helpers that read points from a literal.
#include "fixture.h"

#include "io/points/points.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

host recorder;
scratch folder;
arena memory;
mote_error error;

static struct rlimit usual_limit;

int set_up(void **state) {
    (void)state;
    host_open(&recorder, 3, MOTE_SIMD_BEST);
    scratch_open(&folder);
    memory = (arena){.context = recorder.context};
    return getrlimit(RLIMIT_FSIZE, &usual_limit);
}

int tear_down(void **state) {
    (void)state;
    mote_arena_release(&memory);
    scratch_close(&folder);
    host_close(&recorder);
    return setrlimit(RLIMIT_FSIZE, &usual_limit);
}

table read_points(const char *name, const char *bytes, size_t size) {
    const char *path = scratch_write_bytes(&folder, name, bytes, size);
    table points;
    require_ok(mote_read_points(&memory, path, NO_ORIGIN, NULL, &points, &error), error);
    return points;
}

static void print_column(FILE *stream, const table_column *column, int rows) {
    static const char *const types[] = {[SCALAR_FLOAT] = "", ":int", ":uint", ":bool"};
    fprintf(stream, "%s%s=", column->name, types[column->type]);

    for (int row = 0; row < rows; row++) {
        fputs(row ? "," : "", stream);
        if (column->type == SCALAR_FLOAT)
            fprintf(stream, "%g", ((const float *)column->values)[row]);
        else if (column->type == SCALAR_INT)
            fprintf(stream, "%d", ((const int32_t *)column->values)[row]);
        else
            fprintf(stream, "%u", ((const uint32_t *)column->values)[row]);
    }
}

void expect_table(table points, const char *expected) {
    char text[1024] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    require(stream);
    for (int i = 0; i < points.column_count; i++) {
        fputs(i ? " " : "", stream);
        print_column(stream, &points.columns[i], points.row_count);
    }
    fclose(stream);
    assert_string_equal(text, expected);
}

void expect_refusal(const char *name, const char *bytes, size_t size, int line, int column,
                    const char *cause) {
    const char *path = scratch_write_bytes(&folder, name, bytes, size);
    table points;
    assert_false(mote_read_points(&memory, path, NO_ORIGIN, NULL, &points, &error));
    assert_contains(error.message, cause);
    assert_string_equal(error.file, path);
    assert_int_equal(error.line, line);
    assert_int_equal(error.column, column);
}

void limit_file_size(size_t bytes) {
    struct rlimit limit = {MIN(bytes, usual_limit.rlim_max), usual_limit.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    require(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

void refuse_each_allocation(bool (*work)(void)) {
    int files = scratch_count(&folder);
    for (int turn = 1;; turn++) {
        recorder.refuse_at = recorder.allocations + turn;
        if (work()) {
            require(turn > 1 && recorder.allocations < recorder.refuse_at);
            break;
        }
        assert_int_equal(error.status, MOTE_ERROR_MEMORY);
        assert_int_equal(scratch_count(&folder), files);
    }
    recorder.refuse_at = 0;
}
