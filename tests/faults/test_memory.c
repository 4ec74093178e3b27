// Every call that allocates reports a failed allocation, and leaks nothing.
#include "alloc_failures.h"

#include "base/context.h"
#include "effect/bake/archive.h"
#include "io/os/file.h"
#include "mote/baked.h"
#include "mote/catalog.h"
#include "mote/constraints.h"
#include "mote/draft.h"
#include "mote/drawing.h"
#include "mote/image_io.h"
#include "mote/live.h"
#include "mote/map_io.h"
#include "mote/nbody.h"
#include "mote/neighbours.h"
#include "mote/profile.h"
#include "mote/render.h"
#include "mote/snapshot.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SCENES PROJECT_ROOT "/tests/faults/scenes/"

static const char *const scenes[] = {
    SCENES "text.yaml",    SCENES "emitters.yaml", SCENES "forces.yaml", SCENES "colliders.yaml",
    SCENES "solvers.yaml", SCENES "kernels.yaml",  SCENES "crowds.yaml", SCENES "looks.yaml",
    SCENES "grids.yaml",   SCENES "values.yaml"};

static bool make_solvers(mote_context *context, const void *argument, mote_error *error) {
    (void)argument;
    mote_crowd_desc people = mote_crowd_defaults();
    people.map = (mote_map){12, 8, NULL};
    people.capacity = 20;
    people.congestion = 1;
    people.pedestrians = people.contacts = true;

    const mote_constraints_desc links = {sizeof links,
                                         7,
                                         2,
                                         (const uint32_t[]){4, 5, 5, 6},
                                         2,
                                         (const uint32_t[]){0, 1, 2, 2, 1, 3}};

    mote_crowd *crowd = mote_crowd_create(context, &people, error);
    mote_constraints *cloth = crowd ? mote_constraints_create(context, &links, error) : NULL;
    mote_grid *grid = cloth ? mote_grid_create(context, 10, 10, error) : NULL;
    mote_nbody *stars = grid ? mote_nbody_create(context, 10, 10, error) : NULL;
    mote_catalog *catalog = stars ? mote_catalog_create(context, error) : NULL;
    bool made = catalog != NULL;

    mote_catalog_destroy(catalog);
    mote_nbody_destroy(stars);
    mote_grid_destroy(grid);
    mote_constraints_destroy(cloth);
    mote_crowd_destroy(crowd);
    return made;
}

TEST(solvers_and_the_catalogue) {
    require(inject_in_forks(make_solvers, NULL) > 60);
}

static bool load_map(mote_context *context, const void *path, mote_error *error) {
    mote_map *map = mote_map_load(context, path, NULL, 0, error);
    bool loaded = map != NULL;
    mote_map_destroy(map);
    return loaded;
}

TEST(maps) {
    require(inject_in_reruns(load_map, SCENES "hall.map") > 0);
    require(inject_in_reruns(load_map, SCENES "hall.csv") > 0);
}

static double stopped_clock(void) {
    return 0;
}

static bool draw(mote_sim *sim, mote_error *error) {
    mote_renderer_desc picture = {sizeof picture, 32, 24, 0.02, .still = true};
    mote_drawing_desc geometry = {sizeof geometry, 1, .seconds = 0.02};
    mote_renderer *renderer = mote_renderer_create(sim, &picture, error);
    mote_drawing *drawing = renderer ? mote_drawing_create(sim, &geometry, error) : NULL;
    bool drawn = drawing && mote_renderer_resize(renderer, 900, 8, error) &&
                 mote_render(renderer, sim, error);

    mote_drawing_destroy(drawing);
    mote_renderer_destroy(renderer);
    return drawn;
}

// As `mote bake` and a game would pass it on, but for the kernels.
static bool bake(mote_effect *effect, mote_error *error) {
    arena memory = {.context = effect->context, .error = error};
    archive words = {.scratch = &memory};
    mote_archive_effect(&words, effect);

    mote_baked baked = {MOTE_VERSION,        mote_archive_format(), words.written.items,
                        words.written.count, MOTE_SIMD_SCALAR,      NULL};
    mote_effect *copy =
        words.failed ? NULL : mote_effect_from_baked(effect->context, &baked, error);
    bool made = copy != NULL;
    mote_effect_destroy(copy);
    mote_arena_release(&memory);
    return made;
}

static bool run_scene(mote_context *context, const void *path, mote_error *error) {
    mote_scene_desc scene = mote_scene_defaults();
    scene.settings = (const char *const[]){"seed=3", "render.background=[0, 0.1, 0]"};
    scene.setting_count = 2;
    scene.folder = SCENES;
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;

    mote_effect *effect = mote_effect_load(context, path, &scene, error);
    mote_sim *sim = effect ? mote_sim_create(effect, NULL, error) : NULL;
    mote_sim *successor = sim ? mote_sim_create(effect, &desc, error) : NULL;
    bool ran = successor && mote_sim_profile(sim, stopped_clock, error) &&
               mote_sim_step(sim, error) && mote_sim_inherit(successor, sim, error) >= 0 &&
               draw(sim, error) && bake(effect, error);

    mote_sim_destroy(successor);
    mote_sim_destroy(sim);
    mote_effect_destroy(effect);
    return ran;
}

TEST(scenes_from_their_files_to_their_pictures) {
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        int failures = inject_in_forks(run_scene, scenes[i]);
        print_message("%d refusals in %s\n", failures, strrchr(scenes[i], '/') + 1);
        require(failures > 0);
    }
}

// A draft's calls go unchecked, as its header allows.
static bool build_draft(mote_context *context, const void *argument, mote_error *error) {
    (void)argument;
    mote_draft *draft = mote_draft_create(context, error);
    if (!draft)
        return false;

    mote_draft *system = mote_draft_map(mote_draft_list(draft, "systems"), NULL);
    mote_draft *point = mote_draft_operator(system, "emit", "point");
    mote_draft_text(system, "name", "s");
    mote_draft_number(point, "count", 2);
    mote_draft_numbers(point, "position", (const float[]){1, 2, 3}, 3);

    mote_scene_desc scene = mote_scene_defaults();
    scene.draft = draft;
    scene.settings = (const char *const[]){"s.sprites.size=2", "s.point.speed=1"};
    scene.setting_count = 2;

    mote_effect *plain = mote_effect_create(draft, error);
    mote_effect *changed = plain ? mote_effect_load(context, "draft", &scene, error) : NULL;
    bool made = changed != NULL;
    mote_effect_destroy(changed);
    mote_effect_destroy(plain);
    mote_draft_destroy(draft);
    return made;
}

TEST(drafts) {
    require(inject_in_forks(build_draft, NULL) > 5);
}

static bool is_in_a_scene(arena *memory, const char *name) {
    char with_keys[80], alone[80];
    snprintf(with_keys, sizeof with_keys, " %s:", name);
    snprintf(alone, sizeof alone, "- %s\n", name);

    for (int i = 0; i < COUNT_OF(scenes); i++) {
        mote_error error;
        file_contents file;
        require_ok(mote_read_file(memory, scenes[i], MEBIBYTE, &file, &error), error);
        if (strstr(file.bytes, with_keys) || strstr(file.bytes, alone))
            return true;
    }
    return false;
}

TEST(the_fault_scenes_use_every_operator) {
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    arena memory = {.context = recorder.context};
    mote_catalog *catalog = mote_catalog_create(recorder.context, NULL);
    require(mote_catalog_operator(catalog, 0));

    const mote_operator_info *info;
    for (int i = 0; (info = mote_catalog_operator(catalog, i)); i++)
        if (!is_in_a_scene(&memory, info->name))
            fail_test(__FILE__, __LINE__, "no scene of " SCENES " uses %s", info->name);

    mote_catalog_destroy(catalog);
    mote_arena_release(&memory);
    host_close(&recorder);
}

typedef struct writer_case {
    const char *name;
    bool (*write)(mote_effect *effect, mote_sim *sim, const char *path, mote_error *error);
    const char *path;
} writer_case;

static bool write_points(mote_effect *effect, mote_sim *sim, const char *path, mote_error *error) {
    (void)effect;
    mote_export_desc desc = mote_export_defaults();
    desc.tool = MOTE_TOOL_UNREAL;
    return mote_sim_export(sim, &desc, path, error);
}

static bool write_cache(mote_effect *effect, mote_sim *sim, const char *path, mote_error *error) {
    mote_cache *cache = mote_cache_open(effect, NULL, path, error);
    if (cache && mote_cache_add(cache, sim, 1, error) && mote_cache_add(cache, sim, 2, error))
        return mote_cache_finish(cache, error);

    mote_cache_abandon(cache);
    return false;
}

static bool write_snapshot(mote_effect *effect, mote_sim *sim, const char *path,
                           mote_error *error) {
    (void)effect;
    if (!mote_sim_save_file(sim, path, error))
        return false;

    bool restored = mote_sim_restore_file(sim, path, error);
    if (!restored)
        unlink(path);
    return restored;
}

static bool write_baked(mote_effect *effect, mote_sim *sim, const char *path, mote_error *error) {
    (void)sim;
    return mote_effect_bake(effect, path, "baked", error);
}

static bool write_image(mote_effect *effect, mote_sim *sim, const char *path, mote_error *error) {
    (void)sim;
    mote_image image = {2, 1, MOTE_PIXEL_GRAY8, (const uint8_t[]){10, 200}};
    return mote_image_save(effect->context, &image, path, error);
}

static bool write_nothing(mote_effect *effect, mote_sim *sim, const char *path, mote_error *error) {
    (void)effect, (void)sim, (void)path, (void)error;
    return true;
}

static scratch folder;

// A failure that leaves a file counts as a success, which fails the test after a failed allocation.
static bool write_file(mote_context *context, const void *argument, mote_error *error) {
    const writer_case *kind = argument;
    mote_scene_desc scene = mote_scene_defaults();
    scene.text =
        ONE_SYSTEM "    space: local\n"
                   "    attributes: {hits: int}\n"
                   "    emit: [point: {count: 5, speed: 1, pscale: 2, color: \"#ff8000\"}]\n"
                   "    update:\n"
                   "      - kernel: {code: 'void main() { while (P.x < age) P.x++; }'}\n";

    mote_effect *effect = mote_effect_load(context, "scene.yaml", &scene, error);
    mote_sim *sim = effect ? mote_sim_create(effect, NULL, error) : NULL;
    bool written = sim && kind->write(effect, sim, kind->path, error);
    written |= scratch_count(&folder) > 0;

    unlink(kind->path);
    mote_sim_destroy(sim);
    mote_effect_destroy(effect);
    return written;
}

// tests/io does the same for videos.
TEST(files_that_are_written) {
    writer_case kinds[] = {
        {"a.csv", write_points, NULL},   {"a.ply", write_points, NULL},
        {"a.geo", write_points, NULL},   {"a.pcache", write_points, NULL},
        {"a.usda", write_cache, NULL},   {"a.snap", write_snapshot, NULL},
        {"a.c", write_baked, NULL},      {"a.png", write_image, NULL},
        {"grid.csv", write_image, NULL},
    };

    scratch_open(&folder);
    forget_call_sites();
    int before_writing = inject_in_reruns(
        write_file, &(writer_case){"none", write_nothing, scratch_path(&folder, "none")});

    for (int i = 0; i < COUNT_OF(kinds); i++) {
        kinds[i].path = scratch_path(&folder, kinds[i].name);
        forget_call_sites();
        int in_writer = inject_in_reruns(write_file, &kinds[i]) - before_writing;
        print_message("%d refusals in %s\n", in_writer, kinds[i].name);
        require(in_writer > 0);
    }
    scratch_close(&folder);
}

static bool load_native(mote_context *context, const void *argument, mote_error *error) {
    (void)argument;
    mote_scene_desc scene = mote_scene_defaults();
    scene.text = ONE_SYSTEM "    emit: [point: {count: 1}]\n";
    scene.native = true;

    mote_effect *effect = mote_effect_load(context, "scene.yaml", &scene, error);
    bool loaded = effect != NULL;
    mote_effect_destroy(effect);
    return loaded;
}

TEST(native_code) {
    scratch_open(&folder);
    require(setenv("XDG_CACHE_HOME", folder.path, 1) == 0);
    require(inject_in_reruns(load_native, NULL) > 0);
    scratch_close(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solvers_and_the_catalogue),
        cmocka_unit_test(maps),
        cmocka_unit_test(scenes_from_their_files_to_their_pictures),
        cmocka_unit_test(drafts),
        cmocka_unit_test(the_fault_scenes_use_every_operator),
        cmocka_unit_test(files_that_are_written),
        cmocka_unit_test(native_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
