// Writes a table's rows as text or as bytes: for CSV and PLY, and for the formats that are like
// them.
#include "io/export/writers.h"

#include "io/points/columns.h"
#include "io/text/decimal.h"
#include "math/color.h"

typedef struct row_job {
    ordered_table rows;
    const char *brackets;

    // Puts `count` rows, from the `first` in their order, and returns their end.
    char *(*encode)(const struct row_job *job, int first, int count, char *to);
    int chunk_rows;
} row_job;

static size_t encode_chunk(void *job, int chunk, int worker, char *to) {
    (void)worker;
    const row_job *all = job;
    int first = chunk * all->chunk_rows;
    int count = MIN(all->chunk_rows, all->rows.points->row_count - first);
    return all->encode(all, first, count, to) - to;
}

static void write_rows(output *file, row_job job, size_t value_size) {
    size_t max_row_size = value_size * job.rows.points->column_count;
    job.chunk_rows = rows_per_chunk(max_row_size);
    mote_output_chunks(file, DIVIDE_UP(job.rows.points->row_count, job.chunk_rows),
                       job.chunk_rows * max_row_size, encode_chunk, &job);
}

// The bits of a column's value in the row that is written `position`th.
static uint32_t value_at(ordered_table rows, const table_column *column, int position) {
    const char *values = column->values;
    size_t row = rows.order ? rows.order[position] : (size_t)position;

    // An order is mostly a shuffle, which would miss the cache at every value.
    if (rows.order && position + 16 < rows.points->row_count)
        PREFETCH(values + sizeof(uint32_t) * rows.order[position + 16]);

    uint32_t bits;
    memcpy(&bits, values + sizeof bits * row, sizeof bits);
    return column->type == SCALAR_BOOL ? bits != 0 : bits;
}

// Text

static char *put_text_value(char *to, scalar_type type, uint32_t bits) {
    if (type == SCALAR_FLOAT)
        return mote_put_float(to, float_of_bits(bits));
    return type == SCALAR_INT ? mote_put_signed(to, (int32_t)bits) : mote_put_unsigned(to, bits);
}

static char *put_text_row(char *to, ordered_table rows, int position) {
    for (int i = 0; i < rows.points->column_count; i++) {
        const table_column *column = &rows.points->columns[i];
        to = put_text_value(to, column->type, value_at(rows, column, position));
        *to++ = ',';
    }
    return to - 1;
}

static char *encode_csv_rows(const row_job *job, int first, int count, char *to) {
    for (int position = first; position < first + count; position++) {
        to = put_text_row(to, job->rows, position);
        *to++ = '\n';
    }
    return to;
}

static char *encode_listed_rows(const row_job *job, int first, int count, char *to) {
    for (int position = first; position < first + count; position++) {
        if (position > 0)
            *to++ = ',';
        if (job->brackets[0])
            *to++ = job->brackets[0];
        to = put_text_row(to, job->rows, position);
        if (job->brackets[0])
            *to++ = job->brackets[1];
    }
    return to;
}

void mote_write_listed_rows(output *file, ordered_table rows, const char *brackets) {
    row_job job = {.rows = rows, .brackets = brackets, .encode = encode_listed_rows};
    write_rows(file, job, DECIMAL_BUFFER_SIZE + sizeof ",()");
}

void mote_write_csv(output *file, ordered_table rows) {
    for (int i = 0; i < rows.points->column_count; i++) {
        mote_output_text(file, rows.points->columns[i].name);
        mote_output_text(file, i + 1 < rows.points->column_count ? "," : "\n");
    }
    write_rows(file, (row_job){.rows = rows, .encode = encode_csv_rows}, DECIMAL_BUFFER_SIZE);
}

// Bytes

typedef enum ply_storage {
    STORED_FLOAT = SCALAR_FLOAT,
    STORED_INT = SCALAR_INT,
    STORED_UINT = SCALAR_UINT,
    STORED_BOOL = SCALAR_BOOL,
    STORED_SRGB,
    STORED_ALPHA,
} ply_storage;

// meshio reads the older name "uchar" as a signed byte.
static const struct {
    const char *type;
    int size;
} ply_storages[] = {
    [STORED_FLOAT] = {"float", 4}, [STORED_INT] = {"int", 4},    [STORED_UINT] = {"uint", 4},
    [STORED_BOOL] = {"uint8", 1},  [STORED_SRGB] = {"uint8", 1}, [STORED_ALPHA] = {"uint8", 1},
};

static ply_storage storage_of(const table_column *column) {
    if (column->type != SCALAR_FLOAT || strncmp(column->name, "Cd.", 3) != 0)
        return (ply_storage)column->type;
    return same_text(column->name, "Cd.a") ? STORED_ALPHA : STORED_SRGB;
}

// A NaN gives 0.
static uint32_t byte_of_fraction(float fraction) {
    return fraction > 0 ? (uint32_t)(MIN(fraction, 1) * 255 + 0.5f) : 0;
}

static void put_binary_value(char *to, ply_storage storage, uint32_t bits) {
    if (storage == STORED_SRGB)
        bits = byte_of_fraction(mote_linear_to_srgb(float_of_bits(bits)));
    else if (storage == STORED_ALPHA)
        bits = byte_of_fraction(float_of_bits(bits));

    for (int i = 0; i < ply_storages[storage].size; i++)
        to[i] = (char)(bits >> 8 * i);
}

static char *encode_binary_rows(const row_job *job, int first, int count, char *to) {
    ordered_table rows = job->rows;
    size_t row_size = 0;
    for (int i = 0; i < rows.points->column_count; i++)
        row_size += ply_storages[storage_of(&rows.points->columns[i])].size;

    char *field = to;
    for (int i = 0; i < rows.points->column_count; i++) {
        const table_column *column = &rows.points->columns[i];
        ply_storage storage = storage_of(column);
        for (int row = 0; row < count; row++)
            put_binary_value(field + row * row_size, storage, value_at(rows, column, first + row));
        field += ply_storages[storage].size;
    }
    return to + count * row_size;
}

void mote_write_binary_rows(output *file, ordered_table rows) {
    write_rows(file, (row_job){.rows = rows, .encode = encode_binary_rows}, sizeof(uint32_t));
}

static void write_property(output *file, const table_column *column) {
    const char *standard_name = mote_ply_name(column->name);
    mote_output_print(file, "property %s ", ply_storages[storage_of(column)].type);
    mote_output_text(file, standard_name ? standard_name : column->name);
    mote_output_text(file, mote_is_ply_name(column->name) ? SCALAR_SUFFIX "\n" : "\n");
}

void mote_write_ply(output *file, ordered_table rows) {
    mote_output_print(file, "ply\nformat binary_little_endian 1.0\nelement vertex %d\n",
                      rows.points->row_count);
    for (int i = 0; i < rows.points->column_count; i++)
        write_property(file, &rows.points->columns[i]);
    mote_output_text(file, "end_header\n");
    mote_write_binary_rows(file, rows);
}
