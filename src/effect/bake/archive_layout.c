// Every field of an effect, and how it is archived.
//
// A struct's table lists all its fields in order, or this file does not compile. A field is
//
//     NUMBER          of any arithmetic type but size_t
//     ARRAY, STRUCT   of numbers, none over 32 bits
//     TEXT, PLACE, PROGRAM
//     INSIDE, type    a struct that has a table
//     SPAN, count     a pointer to so many such items
//     SPANS, count    an array of such pointers
//     ITEMS, type, count
//     LIST, type      of items that have a table, or of `word`s
//     OTHER, visitor  a pointer or a size, whose visitor gets the whole struct
//     UNKEPT          set on loading
//
// A count is an expression, in which `it` is the struct.
#include "compiler/ir/natives.h"
#include "effect/bake/archive.h"
#include "solvers/crowd/operator/operator.h"

// clang-format off
#define EFFECT(F) \
    F(info, INSIDE, mote_effect_info) F(context, UNKEPT) F(memory, UNKEPT) F(digest, NUMBER) \
    F(seed, NUMBER) F(max_iterations, NUMBER) F(warm_steps, NUMBER) F(scratch_size, UNKEPT) \
    F(inputs, LIST, word) F(parameters, LIST, live_parameter) F(tables, LIST, table_source) \
    F(programs, LIST, program_pointer) F(colliders, LIST, collider_pointer) \
    F(remembered, LIST, remembered_input) \
    F(systems, ITEMS, particle_system, it->info.system_count) F(look, INSIDE, scene_look) \
    F(library, UNKEPT) F(unload, UNKEPT)
#define EFFECT_INFO(F) \
    F(step_rate, NUMBER) F(seconds, NUMBER) F(system_count, NUMBER) F(is_native, UNKEPT)
#define PARAMETER(F) \
    F(info, INSIDE, mote_live_parameter) F(input, NUMBER) F(is_cost, NUMBER)
#define PARAMETER_INFO(F) \
    F(name, TEXT) F(type, TEXT) F(count, NUMBER) F(unit, TEXT) F(help, TEXT) F(min, NUMBER) \
    F(max, NUMBER) F(scalar_type, NUMBER)
#define TABLE_SOURCE(F) \
    F(words, SPAN, it->count) F(count, NUMBER) F(system, NUMBER) F(column, NUMBER)
#define COLLIDER(F) \
    F(system, NUMBER) F(outline, NUMBER) F(triangles, SPAN, it->triangle_count) \
    F(triangle_count, NUMBER) F(is_convex, NUMBER) F(describe, PROGRAM)
#define REMEMBERED(F) F(input, NUMBER) F(earlier, NUMBER)

// Systems

#define SYSTEM(F) \
    F(info, INSIDE, mote_system_info) F(where, PLACE) F(expected_points, NUMBER) \
    F(max_events, NUMBER) F(is_local, NUMBER) F(uses_rows, NUMBER) \
    F(kept_columns, NUMBER) F(all_columns, NUMBER) \
    F(dt_column, NUMBER) F(frame_column, NUMBER) F(emitters, LIST, emitter) \
    F(solvers, LIST, solver_pointer) F(prime, INSIDE, stage) F(step, INSIDE, stage) \
    F(events, INSIDE, system_events) F(looks, LIST, point_look) F(links, INSIDE, system_links) \
    F(identity, INSIDE, system_identity)
#define SYSTEM_INFO(F) \
    F(name, TEXT) F(capacity, NUMBER) F(substeps, NUMBER) F(column_count, NUMBER) \
    F(columns, ITEMS, text, it->column_count) F(bytes_per_point, NUMBER) F(passes, NUMBER) \
    F(instructions, NUMBER) F(column_types, SPAN, it->column_count)
#define STAGE(F) \
    F(passes, LIST, pass) F(watched, LIST, word) F(raises, NUMBER) F(event_column, NUMBER)
#define PASS(F) \
    F(name, TEXT) F(solver_runs, LIST, run_pointer) F(program, PROGRAM) F(newborn, PROGRAM) \
    F(swaps, LIST, column_swap)
#define SWAP(F) F(column, NUMBER) F(spare, NUMBER)
#define EVENTS(F) \
    F(reported, NUMBER) F(heard, NUMBER) F(listeners, LIST, listener) F(start_column, NUMBER) \
    F(hit_column, NUMBER) F(age_column, NUMBER) F(life_column, NUMBER)
#define LISTENER(F) F(system, NUMBER) F(emitter, NUMBER)
#define IDENTITY(F) \
    F(digest, NUMBER) F(columns, ITEMS, named_column, it->column_count) F(column_count, NUMBER)
#define NAMED_COLUMN(F) F(name, TEXT) F(column, NUMBER)
#define LINKS(F) F(parts, INSIDE, mesh) F(first_id, NUMBER) F(looks, LIST, link_look)

// Emitters

#define EMITTER(F) \
    F(birth, INSIDE, stage) F(count, NUMBER) F(schedule, INSIDE, birth_schedule) \
    F(source, ITEMS, birth_source, 1) F(rate_input, NUMBER) F(rate_keys, STRUCT) F(rate, PROGRAM) \
    F(is_tracked, NUMBER) F(position, PROGRAM) F(position_keys, STRUCT) F(file, INSIDE, table) \
    F(file_columns, SPAN, it->file.column_count)
#define SCHEDULE(F) \
    F(start, NUMBER) F(stop, NUMBER) F(every, NUMBER) F(burst, NUMBER) F(respawns, NUMBER) \
    F(per_metre, NUMBER)
#define SOURCE(F) \
    F(system, NUMBER) F(event, NUMBER) F(aligns, NUMBER) F(parent_column, NUMBER) \
    F(inherited, LIST, inherited_column) F(owed_column, NUMBER)
#define INHERITED(F) F(parents, NUMBER) F(own, NUMBER)
#define TABLE(F) F(columns, OTHER, visit_columns) F(column_count, NUMBER) F(row_count, NUMBER)
#define TABLE_COLUMN(F) F(name, TEXT) F(type, NUMBER) F(values, SPAN, a->table_rows)

// Solvers

#define SOLVER(F) \
    F(kind, OTHER, visit_kind) F(name, TEXT) F(where, PLACE) F(setup, OTHER, visit_setup) \
    F(other_name, UNKEPT) F(other, NUMBER) F(index, NUMBER) \
    F(fields, ITEMS, solver_field, binding_count(it->kind)) F(words, NUMBER)
#define SOLVER_FIELD(F) \
    F(size, NUMBER) F(first, NUMBER) F(is_float, NUMBER) F(min, NUMBER) F(max, NUMBER)
#define SOLVER_RUN(F) \
    F(of, ITEMS, solver_instance, 1) F(values, PROGRAM) F(per_point, INSIDE, stage) F(columns, LIST, word)
#define CROWD(F) \
    F(desc, INSIDE, mote_crowd_desc) F(own_speeds, NUMBER) F(has_sizes, NUMBER) \
    F(overlays, ARRAY) F(speed_inputs, LIST, word) F(starts_congested, NUMBER) \
    F(patches, LIST, cell_box) F(goals, LIST, mote_goal) F(program, PROGRAM)
#define CROWD_DESC(F) \
    F(size, OTHER, size_crowd) F(map, INSIDE, mote_map) F(cell, NUMBER) F(capacity, NUMBER) \
    F(speed, NUMBER) F(radius, NUMBER) F(groups, SPAN, it->group_count) F(group_count, NUMBER) \
    F(max_density, NUMBER) F(acceleration, NUMBER) F(congestion, NUMBER) F(pedestrians, NUMBER) \
    F(contacts, NUMBER) F(route_budget, NUMBER) F(iterations, NUMBER)
#define MAP(F) F(width, NUMBER) F(height, NUMBER) F(costs, SPAN, it->width * it->height)
#define CELL_BOX(F) F(left, NUMBER) F(top, NUMBER) F(right, NUMBER) F(bottom, NUMBER)
#define GOAL(F) \
    F(size, OTHER, size_goal) F(position, STRUCT) F(extent, STRUCT) F(radius, NUMBER) \
    F(group, NUMBER) F(exit, NUMBER)

// Looks

#define POINT_LOOK(F) \
    F(kind, NUMBER) F(has_size, NUMBER) F(has_color, NUMBER) F(is_alpha, NUMBER) F(size, NUMBER) \
    F(color, ARRAY) F(facing, INSIDE, facing_look) F(shape, NUMBER) F(image, INSIDE, texels) \
    F(frames, INSIDE, flipbook) F(seconds, NUMBER) F(taper, NUMBER) F(head, NUMBER) \
    F(shadow, NUMBER) F(model, NUMBER) F(model_file, INSIDE, placed_mesh)
#define FACING(F) F(kind, NUMBER) F(direction, ARRAY) F(column, TEXT)
#define FLIPBOOK(F) F(columns, NUMBER) F(rows, NUMBER) F(fps, NUMBER) F(shuffled, NUMBER)
#define TEXELS(F) \
    F(size, ARRAY) F(channels, SPANS, texel_count(it)) F(has_bounds, NUMBER) F(bounds, ARRAY)
#define MESH(F) \
    F(point_count, NUMBER) F(line_count, NUMBER) F(triangle_count, NUMBER) \
    F(lines, SPAN, 2 * it->line_count) F(triangles, SPAN, 3 * it->triangle_count)
#define PLACED_MESH(F) \
    F(parts, INSIDE, mesh) F(position, SPANS, it->parts.point_count) \
    F(corners, SPAN, 3 * it->parts.triangle_count)
#define LINK_LOOK(F) \
    F(where, PLACE) F(is_surface, NUMBER) F(has_edges, NUMBER) F(has_color, NUMBER) \
    F(width, NUMBER) F(color, ARRAY)
#define SCENE_LOOK(F) \
    F(camera, INSIDE, camera_look) F(light, INSIDE, light_look) F(has_exposure, NUMBER) \
    F(exposure, NUMBER) F(bloom, NUMBER) F(background, ARRAY) F(shutter, NUMBER) \
    F(shows_colliders, NUMBER) F(collider_color, ARRAY)
#define CAMERA(F) \
    F(position, LIST, track_key) F(target, LIST, track_key) F(fov, LIST, track_key) \
    F(height, LIST, track_key) F(focus, LIST, track_key) F(aperture, NUMBER) F(up, ARRAY) \
    F(is_orthographic, NUMBER) F(orbit, NUMBER) F(followed, NUMBER)
#define KEY(F) F(time, NUMBER) F(value, ARRAY)
#define LIGHT(F) F(has_direction, NUMBER) F(from, ARRAY) F(color, ARRAY) F(ambient, ARRAY)

#define STRUCTS(S) \
    S(mote_effect, EFFECT) S(mote_effect_info, EFFECT_INFO) S(live_parameter, PARAMETER) \
    S(mote_live_parameter, PARAMETER_INFO) S(table_source, TABLE_SOURCE) S(collider, COLLIDER) \
    S(remembered_input, REMEMBERED) S(particle_system, SYSTEM) S(mote_system_info, SYSTEM_INFO) \
    S(stage, STAGE) S(pass, PASS) S(column_swap, SWAP) S(system_events, EVENTS) \
    S(listener, LISTENER) S(system_links, LINKS) S(emitter, EMITTER) S(birth_schedule, SCHEDULE) \
    S(birth_source, SOURCE) S(inherited_column, INHERITED) S(table, TABLE) \
    S(table_column, TABLE_COLUMN) S(solver_instance, SOLVER) S(solver_field, SOLVER_FIELD) \
    S(solver_run, SOLVER_RUN) S(crowd_setup, CROWD) S(mote_crowd_desc, CROWD_DESC) \
    S(mote_map, MAP) S(cell_box, CELL_BOX) S(mote_goal, GOAL) S(point_look, POINT_LOOK) \
    S(facing_look, FACING) S(flipbook, FLIPBOOK) S(texels, TEXELS) S(mesh, MESH) \
    S(placed_mesh, PLACED_MESH) S(link_look, LINK_LOOK) S(scene_look, SCENE_LOOK) \
    S(camera_look, CAMERA) S(track_key, KEY) S(light_look, LIGHT) \
    S(system_identity, IDENTITY) S(named_column, NAMED_COLUMN)
// clang-format on

#define DECLARE(type, fields) static archive_visitor visit_##type;
STRUCTS(DECLARE)

// What the tables leave to code

typedef uint32_t word;
typedef const char *text;
typedef void *program_pointer, *collider_pointer, *solver_pointer, *run_pointer;

#define visit_text mote_archive_text
#define visit_program_pointer mote_archive_program

static void visit_word(archive *a, void *item) {
    mote_archive_plain(a, item, sizeof(word));
}

static void visit_collider_pointer(archive *a, void *item) {
    mote_archive_items(a, item, 1, sizeof(collider), visit_collider);
}

static void visit_solver_pointer(archive *a, void *item) {
    mote_archive_items(a, item, 1, sizeof(solver_instance), visit_solver_instance);
}

static void visit_run_pointer(archive *a, void *item) {
    mote_archive_items(a, item, 1, sizeof(solver_run), visit_solver_run);
}

static void visit_columns(archive *a, table *it) {
    a->table_rows = it->row_count;
    mote_archive_items(a, &it->columns, it->column_count, sizeof(table_column), visit_table_column);
}

static int binding_count(const solver_kind *kind) {
    int count = 0;
    while (kind && kind->bindings[count].name)
        count++;
    return count;
}

static void visit_kind(archive *a, solver_instance *it) {
    const char *name = is_writing(a) ? it->kind->name : NULL;
    mote_archive_text(a, &name);
    if (!is_writing(a) && name)
        it->kind = mote_find_solver_kind(name);
}

static void visit_setup(archive *a, solver_instance *it) {
    if (it->kind == &mote_crowd_kind)
        mote_archive_items(a, &it->setup, 1, sizeof(crowd_setup), visit_crowd_setup);
    else if (!it->setup || same_text(it->kind->name, "constraints"))
        mote_archive_span(a, &it->setup, 0); // it matters only whether there is one
    else
        a->failed = !FAIL(a->scratch->error, MOTE_ERROR_LIMIT, "%s cannot be baked", it->name);
}

static void size_crowd(archive *a, mote_crowd_desc *it) {
    if (!is_writing(a))
        it->size = sizeof *it;
}

static void size_goal(archive *a, mote_goal *it) {
    if (!is_writing(a))
        it->size = sizeof *it;
}

// The visitors. An error below means that a struct has changed: bring its table up to date.

// Where pointers take 8 bytes, a type that is aligned to 4 holds none.
#if defined(__GNUC__)
#define REQUIRE_PLAIN(value) _Static_assert(__alignof__(value) <= 4, "it may hold a pointer");
#else
#define REQUIRE_PLAIN(value)
#endif

// A pointer to void leads to words.
#define ITEM(pointer) *_Generic(pointer, const void * : (word *)0, default : pointer)

// clang-format off
#define VISIT_BYTES(field) mote_archive_plain(a, &it->field, sizeof it->field);
#define VISIT_NUMBER(field, ...) (void)sizeof(+it->field); VISIT_BYTES(field)
#define VISIT_ARRAY(field, ...) REQUIRE_PLAIN(it->field) VISIT_BYTES(field)
#define VISIT_STRUCT VISIT_ARRAY
#define VISIT_TEXT(field, ...) mote_archive_text(a, &it->field);
#define VISIT_PLACE(field, ...) mote_archive_place(a, &it->field);
#define VISIT_PROGRAM(field, ...) mote_archive_program(a, &it->field);
#define VISIT_INSIDE(field, type, ...) visit_##type(a, _Generic(it->field, type: &it->field));
#define VISIT_SPAN(field, count, ...) \
    REQUIRE_PLAIN(ITEM(it->field)) \
    mote_archive_span(a, &it->field, (size_t)(count) * sizeof ITEM(it->field));
#define VISIT_SPANS(field, count, ...) \
    for (int k = 0; k < COUNT_OF(it->field); k++) { VISIT_SPAN(field[k], count, ~) }
#define VISIT_ITEMS(field, type, count, ...) \
    _Static_assert(sizeof(type) == sizeof *it->field, "its items are of another type"); \
    mote_archive_items(a, &it->field, (size_t)(count), sizeof(type), visit_##type);
#define VISIT_LIST(field, type, ...) \
    VISIT_BYTES(field.count) VISIT_ITEMS(field.items, type, it->field.count, ~)
#define VISIT_OTHER(field, visitor, ...) visitor(a, it);
#define VISIT_UNKEPT(...)
// clang-format on

// EXPAND is for MSVC, which would pass the arguments on as one.
#define EXPAND(code) code
#define APPLY(prefix, field, kind, ...) EXPAND(prefix##kind(field, __VA_ARGS__))
#define VISIT(...) EXPAND(APPLY(VISIT_, __VA_ARGS__, ~))

#define DEFINE(type, fields)                           \
    static void visit_##type(archive *a, void *item) { \
        type *it = item;                               \
        fields(VISIT)                                  \
    }
STRUCTS(DEFINE)

void mote_archive_effect(archive *a, void *item) {
    visit_mote_effect(a, item);
}

// A struct is initialised from its table, so that the compiler names any field that the table
// lacks.
#if defined(__GNUC__)
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wunused-function"

#define SAME(field, ...) it->field,
#define ZEROS(...) {0},
#define PROBE_ARRAY ZEROS
#define PROBE_SPANS ZEROS
#define PROBE_NUMBER SAME
#define PROBE_STRUCT SAME
#define PROBE_TEXT SAME
#define PROBE_PLACE SAME
#define PROBE_PROGRAM SAME
#define PROBE_INSIDE SAME
#define PROBE_SPAN SAME
#define PROBE_ITEMS SAME
#define PROBE_LIST SAME
#define PROBE_OTHER SAME
#define PROBE_UNKEPT SAME

#define PROBE(...) APPLY(PROBE_, __VA_ARGS__, ~)
#define CHECK(type, fields)                           \
    static inline type check_##type(const type *it) { \
        return (type){fields(PROBE)};                 \
    }
STRUCTS(CHECK)
#endif

// The format

#define NAME_FIELD(field, ...) #field
#define NAME_FIELDS(type, fields) fields(NAME_FIELD),
#define NAME_OPERATION(name, ...) #name

static uint64_t mix_text(uint64_t hash, const char *words) {
    for (; *words; words++)
        hash = mix_hash(hash, (uint8_t)*words);
    return hash;
}

uint64_t mote_archive_format(void) {
    static const char *const names[] = {STRUCTS(NAME_FIELDS) IR_ARITHMETIC(NAME_OPERATION)};
    static const uint32_t numbers[] = {IR_END_LOOP, RESERVED_INPUTS, MOTE_KERNEL_ROWS};

    uint64_t hash = 0;
    for (int i = 0; i < COUNT_OF(names); i++)
        hash = mix_text(hash, names[i]);
    for (int i = 0; i < COUNT_OF(numbers); i++)
        hash = mix_hash(hash, numbers[i]);
    for (int i = 0; i < mote_native_count(); i++)
        hash = mix_text(hash, mote_native_prototype(i));
    return hash;
}
