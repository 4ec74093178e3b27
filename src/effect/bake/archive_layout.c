// Every field of an effect, and how it is archived. archive_tables.h explains the tables.
#include "compiler/ir/natives.h"
#include "effect/bake/archive_tables.h"
#include "effect/solver.h"

// clang-format off
#define EFFECT(F) \
    F(info, INSIDE, mote_effect_info) F(context, SKIPPED) F(memory, SKIPPED) F(digest, NUMBER) \
    F(rereads_files, NUMBER) \
    F(seed, NUMBER) F(max_iterations, NUMBER) F(warm_steps, NUMBER) F(loop_steps, NUMBER) \
    F(scratch_size, SKIPPED) \
    F(pool_size, SKIPPED) \
    F(inputs, LIST, plain_word) F(parameters, LIST, live_parameter) F(tables, LIST, table_source) \
    F(programs, LIST, program_pointer) F(scatters, LIST, scatter_target) \
    F(colliders, LIST, collider_pointer) \
    F(interpolated_inputs, LIST, interpolated_input) F(shifted_inputs, LIST, shifted_input) \
    F(replaceables, LIST, replaceable) \
    F(systems, ITEMS, particle_system, it->info.system_count) F(has_measures, NUMBER) \
    F(style, INSIDE, scene_style) F(bands, LIST, sound_band) \
    F(memory_left, SKIPPED) F(library, SKIPPED) F(unload, SKIPPED)
#define EFFECT_INFO(F) \
    F(step_rate, NUMBER) F(seconds, NUMBER) F(system_count, NUMBER) F(is_native, SKIPPED) \
    F(audio, SKIPPED) F(trail_seconds, NUMBER)
#define PARAMETER(F) \
    F(info, INSIDE, mote_live_parameter) F(input, NUMBER) F(is_cost, NUMBER)
#define PARAMETER_INFO(F) \
    F(name, TEXT) F(type, TEXT) F(count, NUMBER) F(unit, TEXT) F(help, TEXT) F(min, NUMBER) \
    F(max, NUMBER) F(scalar_type, NUMBER) F(osc, TEXT) F(midi, NUMBER) F(is_used, NUMBER) \
    F(is_style, NUMBER)
#define SOUND_BAND(F) \
    F(low, NUMBER) F(high, NUMBER) F(attack, NUMBER) F(release, NUMBER) F(count, NUMBER) \
    F(is_onsets, NUMBER) F(parameter, NUMBER)
#define TABLE_SOURCE(F) \
    F(words, SPAN, it->count) F(count, NUMBER) F(system, NUMBER) F(column, NUMBER)
#define SCATTER_TARGET(F) \
    F(source, NUMBER) F(system, NUMBER) F(column, NUMBER) F(kind, NUMBER) F(replaces, NUMBER)
#define COLLIDER(F) \
    F(name, TEXT) F(system, NUMBER) F(number, NUMBER) F(shape, STRUCT) F(contains, NUMBER) \
    F(is_in_other_space, NUMBER) \
    F(has_speed_limit, NUMBER) F(layer, NUMBER) F(swept_input, NUMBER) F(inputs, ARRAY) \
    F(sampler, PROGRAM) F(formula, PROGRAM)
#define SYSTEM_COLLIDERS(F) \
    F(first, NUMBER) F(count, NUMBER) F(shapes, NUMBER) F(shift_flag, NUMBER) \
    F(slices_input, NUMBER) F(general_flag, NUMBER) F(is_general, NUMBER) \
    F(has_list, NUMBER) F(has_world, NUMBER)
#define REPLACEABLE(F) \
    F(file, TEXT) F(kind, NUMBER) F(size, ARRAY) F(tables, ARRAY) F(offset, NUMBER) \
    F(is_srgb, NUMBER)
#define INTERPOLATED_INPUT(F) F(input, NUMBER) F(earlier, NUMBER)

// Systems

#define SYSTEM(F) \
    F(info, INSIDE, mote_system_info) F(where, LOCATION) F(expected_points, NUMBER) \
    F(first_capacity, NUMBER) F(may_grow, NUMBER) F(max_events, NUMBER) F(limits_events, NUMBER) \
    F(is_local, NUMBER) F(has_map, NUMBER) F(uses_rows, NUMBER) F(may_kill, NUMBER) F(reads_pose, NUMBER) \
    F(fades, NUMBER) F(steps_with_next, NUMBER) F(counts_on_cpu, NUMBER) F(varying, STRUCT) \
    F(weight, PROGRAM) \
    F(state_columns, NUMBER) F(kept_columns, NUMBER) F(all_columns, NUMBER) \
    F(dt_column, NUMBER) F(frame_column, NUMBER) F(heading_column, NUMBER) \
    F(strand_column, NUMBER) F(motion_column, NUMBER) F(looks, STRUCT) \
    F(blended, LIST, blended_column) F(coarse_columns, LIST, coarse_column) \
    F(capacity_inputs, LIST, plain_word) F(alpha_inputs, LIST, plain_word) \
    F(emitters, LIST, emitter) \
    F(solvers, LIST, solver_pointer) F(first_look, INSIDE, stage) \
    F(prime, INSIDE, stage) F(step, INSIDE, stage) F(measure, INSIDE, stage) \
    F(events, INSIDE, system_events) F(styles, LIST, point_style) \
    F(grid_styles, LIST, grid_style) F(links, INSIDE, system_links) \
    F(colliders, INSIDE, system_colliders) F(identity, INSIDE, system_identity)
#define SYSTEM_INFO(F) \
    F(name, TEXT) F(capacity, NUMBER) F(substeps, NUMBER) F(column_count, NUMBER) \
    F(columns, ITEMS, text, it->column_count) F(bytes_per_point, NUMBER) F(passes, NUMBER) \
    F(instructions, NUMBER) F(column_types, SPAN, it->column_count) F(grows, NUMBER) \
    F(grid, SPAN, 1)
#define STAGE(F) \
    F(passes, LIST, pass) F(watched, LIST, plain_word) F(scatters, LIST, plain_word) \
    F(raises, NUMBER) F(event_column, NUMBER) F(pooled, SKIPPED)
#define PASS(F) \
    F(name, TEXT) F(solver_runs, LIST, run_pointer) F(program, PROGRAM) F(newborn, PROGRAM) \
    F(general, PROGRAM) F(general_newborn, PROGRAM) \
    F(swaps, LIST, column_swap) F(level, NUMBER) F(searches, NUMBER)
#define SHIFTED_INPUT(F) F(input, NUMBER) F(anchor, NUMBER)
#define BLENDED(F) F(column, NUMBER) F(kind, NUMBER)
#define COARSE_COLUMN(F) F(column, NUMBER) F(rows, NUMBER) F(spare, NUMBER)
#define SWAP(F) F(column, NUMBER) F(spare, NUMBER)
#define EVENTS(F) \
    F(reported, NUMBER) F(subscribed, NUMBER) F(listeners, LIST, listener) F(start_column, NUMBER) \
    F(hit_column, NUMBER) F(jumps_column, NUMBER) F(age_column, NUMBER) F(life_column, NUMBER)
#define LISTENER(F) F(system, NUMBER) F(emitter, NUMBER)
#define IDENTITY(F) \
    F(digest, NUMBER) F(columns, ITEMS, named_column, it->column_count) F(column_count, NUMBER)
#define NAMED_COLUMN(F) F(name, TEXT) F(column, NUMBER)
#define LINKS(F) F(parts, INSIDE, mesh) F(first_id, NUMBER) F(styles, LIST, link_style)

// Emitters

#define EMITTER(F) \
    F(birth, INSIDE, stage) F(count, NUMBER) F(schedule, INSIDE, birth_schedule) \
    F(source, ITEMS, birth_source, 1) F(rate_input, NUMBER) F(rate_keys, STRUCT) F(rate, PROGRAM) \
    F(is_ordered, NUMBER) F(is_tracked, NUMBER) F(position, PROGRAM) F(position_keys, STRUCT) \
    F(pyramid, INSIDE, stage) F(grid, NUMBER) \
    F(lane, NUMBER) F(leads, NUMBER) F(file, INSIDE, table) \
    F(file_columns, SPAN, it->file.column_count)
#define SCHEDULE(F) \
    F(start, NUMBER) F(stop, NUMBER) F(every, NUMBER) F(burst, NUMBER) F(respawns, NUMBER) \
    F(loops, NUMBER) F(per_metre, NUMBER)
#define SOURCE(F) \
    F(system, NUMBER) F(event, NUMBER) F(aligns, NUMBER) F(parent_column, NUMBER) \
    F(inherited, LIST, inherited_column) F(remainder_column, NUMBER)
#define INHERITED(F) F(parent, NUMBER) F(child, NUMBER)
#define TABLE(F) F(columns, OTHER, visit_columns) F(column_count, NUMBER) F(row_count, NUMBER)
#define TABLE_COLUMN(F) F(name, TEXT) F(type, NUMBER) F(values, SPAN, a->table_rows)

// Solvers

#define SOLVER(F) \
    F(kind, OTHER, visit_kind) F(name, TEXT) F(where, LOCATION) F(setup, OTHER, visit_setup) \
    F(other_name, SKIPPED) F(other, NUMBER) F(index, NUMBER) \
    F(fields, ITEMS, solver_field, binding_count(it->kind)) F(words, NUMBER) \
    F(searched_columns, LIST, plain_word)
#define SOLVER_FIELD(F) \
    F(size, NUMBER) F(first, NUMBER) F(is_float, NUMBER) F(min, NUMBER) F(max, NUMBER)
#define SOLVER_RUN(F) \
    F(solver, ITEMS, solver_instance, 1) F(values, PROGRAM) F(per_point, INSIDE, stage) F(columns, LIST, plain_word)

// Render styles

#define POINT_STYLE(F) \
    F(kind, NUMBER) F(position, NUMBER) F(has_size, NUMBER) F(has_color, NUMBER) \
    F(has_blend, NUMBER) F(is_alpha, NUMBER) F(size, NUMBER) \
    F(color, ARRAY) F(facing, INSIDE, facing_style) \
    F(multiplies, NUMBER) F(scale, ARRAY) F(scale_column, TEXT) F(pivot, ARRAY) \
    F(softness, NUMBER) F(near_fade, NUMBER) F(shape, NUMBER) \
    F(image, INSIDE, sprite_image) \
    F(frames, INSIDE, flipbook) F(seconds, NUMBER) F(taper, NUMBER) \
    F(tile, NUMBER) F(radius, NUMBER) F(lines, NUMBER) F(head, NUMBER) \
    F(shadow, NUMBER) F(clarity, NUMBER) F(ripples, NUMBER) F(foam, NUMBER) \
    F(model, NUMBER) F(model_file, INSIDE, mesh_geometry) \
    F(material, INSIDE, material_style) F(cast, NUMBER) F(light, NUMBER) F(gain, NUMBER) \
    F(values, LIST, style_value)
#define FACING(F) F(kind, NUMBER) F(direction, ARRAY) F(column, TEXT)
#define FLIPBOOK(F) F(columns, NUMBER) F(rows, NUMBER) F(fps, NUMBER) F(shuffled, NUMBER)
#define SPRITE_IMAGE(F) \
    F(name, TEXT) F(size, ARRAY) F(channels, SPANS, channel_words(it)) F(has_bytes, NUMBER) \
    F(is_grey, NUMBER) F(is_linear, NUMBER) F(digest, NUMBER)
#define MESH(F) \
    F(point_count, NUMBER) F(line_count, NUMBER) F(triangle_count, NUMBER) \
    F(lines, SPAN, 2 * it->line_count) F(triangles, SPAN, 3 * it->triangle_count)
#define MESH_GEOMETRY(F) \
    F(parts, INSIDE, mesh) F(position, SPANS, it->parts.point_count) \
    F(normals, SPANS, 3 * it->parts.triangle_count) F(colors, SPANS, 3 * it->parts.triangle_count) \
    F(uvs, SPANS, 3 * it->parts.triangle_count)
#define LINK_STYLE(F) \
    F(where, LOCATION) F(is_surface, NUMBER) F(has_edges, NUMBER) F(has_color, NUMBER) \
    F(width, NUMBER) F(color, ARRAY) F(material, INSIDE, material_style) F(values, LIST, style_value)
#define GRID_STYLE(F) \
    F(is_volume, NUMBER) F(position, NUMBER) F(attribute, TEXT) F(components, NUMBER) \
    F(shows_colors, NUMBER) F(color, ARRAY) F(has_range, NUMBER) F(range, ARRAY) F(palette, ARRAY) \
    F(axis, NUMBER) F(slice, NUMBER) F(emission, TEXT) F(extinction, NUMBER) F(glow, NUMBER) \
    F(shadow, NUMBER) F(light, NUMBER) F(fade, NUMBER) F(values, LIST, style_value)
#define SCENE_STYLE(F) \
    F(camera, INSIDE, camera_style) F(lights, ARRAY) F(light_count, NUMBER) F(ambient, ARRAY) \
    F(occlusion, NUMBER) F(environment, INSIDE, sprite_image) F(environment_gain, NUMBER) \
    F(environment_rotation, NUMBER) F(ground, INSIDE, ground_style) F(has_exposure, NUMBER) \
    F(has_bloom, NUMBER) F(exposure, NUMBER) F(bloom, NUMBER) F(curve, NUMBER) \
    F(background, ARRAY) F(shutter, NUMBER) \
    F(trails, NUMBER) F(backdrop, INSIDE, sprite_image) \
    F(shows_colliders, NUMBER) F(collider_color, ARRAY) \
    F(collider_material, INSIDE, material_style) F(values, LIST, style_value)
#define CAMERA(F) \
    F(has_position, NUMBER) F(has_target, NUMBER) F(position, ARRAY) F(target, ARRAY) \
    F(fov, NUMBER) F(height, NUMBER) F(focus, NUMBER) F(aperture, NUMBER) \
    F(bokeh_sides, NUMBER) F(up, ARRAY) \
    F(is_orthographic, NUMBER) F(orbit, NUMBER) F(followed, NUMBER) F(values, LIST, style_value)
#define STYLE_VALUE(F) \
    F(offset, NUMBER) F(size, NUMBER) F(min, NUMBER) F(max, NUMBER) F(program, PROGRAM) \
    F(input, NUMBER) F(cuts, LIST, value_cut)
#define CUT(F) F(start, NUMBER) F(end, NUMBER) F(period, NUMBER)
#define GROUND(F) \
    F(is_shown, NUMBER) F(height, NUMBER) F(color, ARRAY) F(roughness, NUMBER) \
    F(reflection, NUMBER) F(radius, NUMBER)
#define MATERIAL(F) \
    F(roughness, NUMBER) F(metal, NUMBER) F(emission, NUMBER) F(translucency, NUMBER) \
    F(is_holdout, NUMBER)

#define STRUCTS(S) \
    S(mote_effect, EFFECT) S(mote_effect_info, EFFECT_INFO) S(live_parameter, PARAMETER) \
    S(mote_live_parameter, PARAMETER_INFO) S(table_source, TABLE_SOURCE) S(collider, COLLIDER) \
    S(interpolated_input, INTERPOLATED_INPUT) S(particle_system, SYSTEM) S(mote_system_info, SYSTEM_INFO) \
    S(coarse_column, COARSE_COLUMN) \
    S(stage, STAGE) S(pass, PASS) S(column_swap, SWAP) S(system_events, EVENTS) \
    S(listener, LISTENER) S(system_links, LINKS) S(emitter, EMITTER) S(birth_schedule, SCHEDULE) \
    S(birth_source, SOURCE) S(inherited_column, INHERITED) S(table, TABLE) \
    S(table_column, TABLE_COLUMN) S(solver_instance, SOLVER) S(solver_field, SOLVER_FIELD) \
    S(solver_run, SOLVER_RUN) S(point_style, POINT_STYLE) \
    S(facing_style, FACING) S(flipbook, FLIPBOOK) S(sprite_image, SPRITE_IMAGE) S(mesh, MESH) \
    S(mesh_geometry, MESH_GEOMETRY) S(link_style, LINK_STYLE) S(scene_style, SCENE_STYLE) \
    S(camera_style, CAMERA) S(style_value, STYLE_VALUE) S(value_cut, CUT) \
    S(sound_band, SOUND_BAND) S(ground_style, GROUND) S(material_style, MATERIAL) \
    S(grid_style, GRID_STYLE) \
    S(replaceable, REPLACEABLE) S(shifted_input, SHIFTED_INPUT) S(blended_column, BLENDED) \
    S(system_identity, IDENTITY) S(named_column, NAMED_COLUMN) \
    S(scatter_target, SCATTER_TARGET) S(system_colliders, SYSTEM_COLLIDERS)
// clang-format on

STRUCTS(DECLARE_VISITOR)

// What the tables leave to code

typedef const char *text;
typedef void *program_pointer, *collider_pointer, *solver_pointer, *run_pointer;

#define visit_text mote_archive_text
#define visit_program_pointer mote_archive_program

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
    if (it->kind && it->kind->archive_setup)
        it->kind->archive_setup(a, &it->setup);
    else if (it->setup)
        a->failed = !FAIL(a->scratch->error, MOTE_ERROR_LIMIT, "%s cannot be baked", it->name);
}

// The visitors. An error below means that a struct has changed: bring its table up to date.

STRUCTS(DEFINE_VISITOR)

void mote_archive_effect(archive *a, void *item) {
    visit_mote_effect(a, item);
}

// The format

#define NAME_OPERATION(name, ...) #name

static uint64_t mix_text(uint64_t hash, const char *words) {
    for (; *words; words++)
        hash = mix_hash(hash, (uint8_t)*words);
    return hash;
}

uint64_t mote_archive_format(void) {
    static const char *const names[] = {STRUCTS(FIELD_NAMES), IR_ARITHMETIC(NAME_OPERATION)};
    static const uint32_t numbers[] = {IR_END_LOOP, RESERVED_INPUTS, MOTE_KERNEL_ROWS};

    uint64_t hash = 0;
    for (int i = 0; i < COUNT_OF(names); i++)
        hash = mix_text(hash, names[i]);
    for (int i = 0; i < COUNT_OF(numbers); i++)
        hash = mix_hash(hash, numbers[i]);
    for (const solver_kind *const *kind = mote_solver_kinds; *kind; kind++)
        hash = mix_text(hash, (*kind)->setup_fields ? (*kind)->setup_fields : "");
    for (int i = 0; i < mote_native_count(); i++)
        hash = mix_text(hash, mote_native_prototype(i));
    return hash;
}
