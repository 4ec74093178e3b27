// Reads a value's `keys`. A few that are joined by straight lines go among the inputs, where the
// sim can integrate them. All others become a track: a table in which programs search for the time.
#include "effect/assets/assets.h"
#include "effect/fuse/fuser.h"
#include "effect/planning.h"

#include <math.h>

// A cut is two keys at one time, or else a brief move that is far faster than those around it.
#define LONGEST_CUT 0.05f // seconds
#define CUT_SPEEDUP 10

typedef enum ease_kind {
    EASE_LINEAR,
    EASE_STEP,
    EASE_SMOOTH,
    EASE_IN,
    EASE_OUT,
    EASE_IN_OUT
} ease_kind;

// A row is a time and the components. With a curved ease, it goes on with the start bends and the
// end bends of the span that ends at it, as in effect/parse/smooth_curve.c.
typedef struct key_track {
    const float *rows;
    int count, size, stride;
    int table;
    ease_kind ease;
    bool loops;
} key_track;

static const float *row_of(const key_track *track, int key) {
    return track->rows + (size_t)key * (size_t)track->stride;
}

// Of the span that ends at key `end`. In a loop, the last span comes before the first.
static slope slope_of(const key_track *track, int end, int component) {
    int spans = track->count - 1;
    if (track->loops && spans > 0)
        end = (end + spans - 1) % spans + 1;
    if (end < 1 || end > spans)
        return (slope){0};

    const float *from = row_of(track, end - 1), *to = row_of(track, end);
    double width = (double)to[0] - from[0];
    return (slope){width,
                   width > 0 ? ((double)to[1 + component] - from[1 + component]) / width : 0};
}

// A smooth track starts and ends at rest, as it holds still outside its keys.
static void bend_span(const key_track *track, int end, float *bends) {
    for (int k = 0; k < track->size; k++) {
        slope own = slope_of(track, end, k);
        double first = track->ease == EASE_OUT ? 2 * own.rise : 0;
        double last = track->ease == EASE_IN ? 2 * own.rise : 0;
        if (track->ease == EASE_SMOOTH) {
            first = mote_shared_tangent(own, slope_of(track, end - 1, k));
            last = mote_shared_tangent(own, slope_of(track, end + 1, k));
        }
        bends[k] = (float)((first - own.rise) * own.width);
        bends[track->size + k] = (float)((last - own.rise) * own.width);
    }
}

// Gives the value a track of the rows' times and of these columns.
static bool make_track(compiler *c, const key_rows *from, const int *columns, key_track track,
                       parameter_value *value) {
    track.count = from->row_count;
    track.size = value->type->size;
    track.stride = 1 + track.size * (track.ease >= EASE_SMOOTH ? 3 : 1);
    float *rows = NEW_ARRAY(c->memory, float, (size_t)track.count *(size_t)track.stride);
    key_track *kept = NEW(c->scratch, key_track);
    if (!rows || !kept)
        return false;

    track.rows = rows;
    for (size_t i = 0; i < (size_t)track.count; i++) {
        const float *row = from->values + i * (size_t)from->column_count;
        rows[i * track.stride] = row[0];
        for (int k = 0; k < track.size; k++)
            rows[i * track.stride + 1 + k] = columns[k] > 0 ? row[columns[k]] : 1;
    }
    for (int i = 1; track.ease >= EASE_SMOOTH && i < track.count; i++)
        bend_span(&track, i, rows + (size_t)i * track.stride + 1 + track.size);

    track.table =
        mote_add_table(c, (table_source){.words = rows, .count = track.count * track.stride});
    *kept = track;
    value->kind = VALUE_TRACK;
    value->track = kept;
    if (track.loops && row_of(&track, track.count - 1)[0] == rows[0])
        return FAIL_AT(c->error, value->where, "keys that loop need two different times");
    return track.table >= 0;
}

bool mote_track_columns(compiler *c, const key_rows *from, int first, parameter_value *value) {
    int columns[MAX_SOUND_BANDS];
    for (int k = 0; k < value->type->size; k++)
        columns[k] = first + k;
    return make_track(c, from, columns, (key_track){0}, value);
}

// Without `column`, a value takes those after the time. A colour may lack its alpha.
static bool choose_columns(compiler *c, const parameter *wanted, const node *map,
                           const key_rows *rows, int *columns) {
    const node *given = mote_node_get(map, "column");
    bool is_list = given && given->kind == NODE_LIST;
    int count = is_list ? given->entries.count : given ? 1 : rows->column_count - 1;
    if (count != wanted->type->size && !(wanted->is_color && count == 3))
        return FAIL_AT(c->error, (given ? given : map)->where,
                       "%s is a %s, and these are %d columns; choose them with `column`",
                       wanted->info.name, wanted->type->name, count);
    if (given && !rows->names)
        return FAIL_AT(c->error, given->where, "the file has no first row that names its columns");

    for (int k = 0; k < count; k++) {
        columns[k] = k;
        if (given && !mote_node_choice(is_list ? given->entries.items[k].value : given,
                                       rows->names + 1, "column", &columns[k], c->error))
            return false;
        columns[k]++;
    }
    return true;
}

static bool read_file(compiler *c, const parameter *wanted, const node *map, key_track track,
                      parameter_value *value) {
    const node *file = mote_node_get(map, "keys");
    key_rows rows;
    int columns[MAX_VALUE_SIZE] = {0};
    if (!c->assets->keys(c->scratch, node_text(file), file->where, &rows) ||
        !mote_digest_rows(c, file, &rows) || !choose_columns(c, wanted, map, &rows, columns))
        return false;

    for (size_t i = 0; i < (size_t)rows.row_count; i++)
        for (int k = 0; k < wanted->type->size && columns[k] > 0; k++) {
            const float *row = rows.values + i * (size_t)rows.column_count;
            if (row[columns[k]] < (float)wanted->info.min ||
                row[columns[k]] > (float)wanted->info.max)
                return FAIL_AT(
                    c->error, file->where, "%s must be from %g to %g, and the file has %g at %g s",
                    wanted->info.name, wanted->info.min, wanted->info.max, row[columns[k]], row[0]);
        }
    return make_track(c, &rows, columns, track, value);
}

bool mote_read_timed_keys(const value_site *site, const parameter *wanted, const node *map,
                          parameter_value *value) {
    static const char *const eases[] = {"linear", "step", "smooth", "in", "out", "in_out", NULL};

    compiler *c = site->compiler;
    const node *keys = mote_node_get(map, "keys");
    int ease = EASE_LINEAR;
    key_track track = {0};
    if (!mote_node_choice(mote_node_get(map, "ease"), eases, "ease", &ease, c->error) ||
        !mote_node_bool(mote_node_get(map, "loop"), "loop", &track.loops, c->error))
        return false;

    track.ease = (ease_kind)ease;
    if (keys->kind == NODE_SCALAR && !mote_node_is_number(keys))
        return read_file(c, wanted, map, track, value);
    if (mote_node_get(map, "column"))
        return FAIL_AT(c->error, mote_node_get(map, "column")->where,
                       "`column` needs `keys` that are a CSV file");
    if (!mote_read_keys(c, wanted, keys, false, value))
        return false;
    if (ease == EASE_LINEAR && !track.loops && value->key_count <= MAX_KEYS && !wanted->is_style)
        return true;

    key_rows rows = {.row_count = value->key_count, .column_count = 1 + wanted->type->size};
    size_t count = (size_t)rows.row_count * (size_t)rows.column_count;
    if (!(rows.values = NEW_ARRAY(c->scratch, float, count)))
        return false;

    int columns[MAX_VALUE_SIZE];
    for (int k = 0; k < MAX_VALUE_SIZE; k++)
        columns[k] = 1 + k;
    memcpy(rows.values, c->effect->inputs.items + value->input, count * sizeof(float));
    c->effect->inputs.count = value->input;
    return make_track(c, &rows, columns, track, value);
}

// Cuts

static double speed_of(const key_track *track, int end) {
    double squares = 0;
    for (int k = 0; k < track->size; k++)
        squares += slope_of(track, end, k).rise * slope_of(track, end, k).rise;
    return sqrt(squares);
}

bool mote_list_cuts(compiler *c, const parameter_value *value, style_value *listed) {
    for (int i = 0; i < value->component_count; i++)
        if (!mote_list_cuts(c, &value->components[i], listed))
            return false;
    if (value->kind != VALUE_TRACK)
        return true;

    const key_track *track = value->track;
    const float *first = track->rows, *last = row_of(track, track->count - 1);
    float period = track->loops ? last[0] - first[0] : 0;
    bool jumps_back =
        track->loops && memcmp(first + 1, last + 1, (size_t)track->size * sizeof *last) != 0;
    if (jumps_back && !PUSH(c->memory, listed->cuts, (value_cut){last[0], last[0], period}))
        return false;

    for (int end = 1; end < track->count; end++) {
        float to = row_of(track, end)[0];
        float from = track->ease == EASE_STEP ? to : row_of(track, end - 1)[0];
        double around = MAX(speed_of(track, end - 1), speed_of(track, end + 1));
        bool is_cut =
            from == to || (to - from <= LONGEST_CUT && speed_of(track, end) > CUT_SPEEDUP * around);
        if (is_cut && !PUSH(c->memory, listed->cuts, (value_cut){from, to, period}))
            return false;
    }
    return true;
}

// Lowering

// `row` is the index of a row's first word.
static ir_value fetch(ir_builder *ir, const key_track *track, ir_value row, int word) {
    return mote_ir_with_operand(ir, IR_FETCH, SCALAR_FLOAT, (uint32_t)track->table,
                                ir_binary(ir, IR_INT_ADD, row, ir_int(ir, (uint32_t)word)));
}

static ir_value wrap_time(ir_builder *ir, const key_track *track, ir_value at) {
    ir_value period = ir_float(ir, row_of(track, track->count - 1)[0] - track->rows[0]);
    ir_value since = ir_binary(ir, IR_SUBTRACT, at, ir_float(ir, track->rows[0]));
    ir_value turns = ir_unary(ir, IR_FLOOR, ir_binary(ir, IR_DIVIDE, since, period));
    return ir_binary(ir, IR_SUBTRACT, at, ir_binary(ir, IR_MULTIPLY, turns, period));
}

// The start of the span that holds `at`, or of the nearest span: a binary search, unrolled.
static ir_value find_span(ir_builder *ir, const key_track *track, ir_value at) {
    ir_value row = ir_int(ir, 0);
    for (int left = track->count - 1; left > 1; left -= left / 2) {
        ir_value middle =
            ir_binary(ir, IR_INT_ADD, row, ir_int(ir, (uint32_t)(left / 2 * track->stride)));
        row = ir_select(ir, ir_binary(ir, IR_LESS_EQUAL, fetch(ir, track, middle, 0), at), middle,
                        row);
    }
    return row;
}

void mote_lower_track(fuser *f, const key_track *track, ir_value at, ir_value *result) {
    ir_builder *ir = &f->ir;
    at = track->loops ? wrap_time(ir, track, at) : at;
    ir_value row = find_span(ir, track, at);
    int next = track->count > 1 ? track->stride : 0;

    ir_value zero = ir_float(ir, 0.0f), one = ir_float(ir, 1.0f);
    ir_value start = fetch(ir, track, row, 0), end = fetch(ir, track, row, next);
    ir_value t = ir_binary(ir, IR_DIVIDE, ir_binary(ir, IR_SUBTRACT, at, start),
                           ir_binary(ir, IR_SUBTRACT, end, start));
    t = track->ease == EASE_STEP ? zero : ir_select(ir, ir_binary(ir, IR_LESS, start, at), t, zero);
    t = ir_select(ir, ir_binary(ir, IR_LESS, at, end), t, one);
    ir_value rest = ir_binary(ir, IR_SUBTRACT, one, t);

    for (int k = 1; k <= track->size; k++) {
        ir_value to = fetch(ir, track, row, next + k);
        if (track->ease >= EASE_SMOOTH) {
            ir_value first = fetch(ir, track, row, next + track->size + k);
            ir_value last = fetch(ir, track, row, next + 2 * track->size + k);
            ir_value bend = ir_binary(ir, IR_SUBTRACT, ir_binary(ir, IR_MULTIPLY, first, rest),
                                      ir_binary(ir, IR_MULTIPLY, last, t));
            to = ir_multiply_add(ir, bend, rest, to);
        }
        result[k - 1] =
            ir_multiply_add(ir, to, t, ir_binary(ir, IR_MULTIPLY, fetch(ir, track, row, k), rest));
    }
}
