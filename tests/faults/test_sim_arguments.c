// Null, stale and non-finite arguments to contexts, effects, sims, pictures and files.
#include "misuse.h"

#include "mote/baked.h"
#include "mote/catalog.h"
#include "mote/drawing.h"
#include "mote/image_io.h"
#include "mote/live.h"
#include "mote/map_io.h"
#include "mote/profile.h"
#include "mote/render.h"
#include "mote/snapshot.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <limits.h>

#define SCENE                                                                              \
    "parameters: {gust: 1}\ncamera: {position: [0, 0, 5], target: [0, 0, 0]}\n" ONE_SYSTEM \
    "    emit: [point: {count: 3, speed: 1}]\n"

// The same scene, as two effects of two contexts.
static running ours, theirs;
static mote_context *context;
static mote_sim *sim;
static uint64_t first_hash;
static scratch folder;

static const mote_vec3 origin = {0, 0, 0};
static const mote_quat upright = {0, 0, 0, 1};

static int set_up(void **state) {
    (void)state;
    run_open(&ours, SCENE, NULL);
    run_open(&theirs, SCENE, NULL);
    scratch_open(&folder);
    context = ours.recorder.context;
    sim = ours.sim;
    first_hash = mote_sim_hash(sim);
    return 0;
}

static bool make_context(const void *desc) {
    mote_context *made = mote_context_create(desc, error);
    bool ok = made != NULL;
    mote_context_destroy(made);
    return ok;
}

TEST(contexts_and_errors) {
    mote_context_desc desc = mote_context_defaults();
    desc.threads = 1;
    check_desc(make_context, &desc, NULL);
    REFUSED(make_context(&(mote_context_desc){sizeof desc, .threads = -1}), "threads");
    REFUSED(make_context(&(mote_context_desc){sizeof desc, .threads = 257}), "threads");
    REFUSED(make_context(&(mote_context_desc){sizeof desc, .simd = 99}), "instruction set");

    mote_context_destroy(NULL);
    require(mote_context_threads(NULL) == 0 && mote_context_simd(NULL) == MOTE_SIMD_BEST);
    require(!mote_simd_name(-1) && !mote_simd_available(-1) && !mote_simd_available(99));

    char text[8] = "old";
    assert_string_equal(mote_error_format(NULL, text, sizeof text), "");
    assert_string_equal(mote_error_format(&(mote_error){0}, NULL, 8), "");
    assert_string_equal(mote_error_format(&(mote_error){.message = "new"}, text, 0), "");
}

TEST(the_catalogue) {
    mote_catalog *catalog = mote_catalog_create(context, NULL);
    REFUSED(mote_catalog_create(NULL, error), "NULL");
    REFUSED(mote_catalog_find(NULL, "drag", error), "NULL");
    REFUSED(mote_catalog_find(catalog, NULL, error), "NULL");
    require(!mote_catalog_operator(NULL, 0) && !mote_catalog_operator(catalog, -1) &&
            !mote_catalog_operator(catalog, INT_MAX));
    mote_catalog_destroy(catalog);
    mote_catalog_destroy(NULL);
}

static bool load(const void *desc) {
    mote_effect *made = mote_effect_load(context, "scene.yaml", desc, error);
    bool ok = made != NULL;
    mote_effect_destroy(made);
    return ok;
}

TEST(effects) {
    mote_scene_desc desc = {sizeof desc, .text = SCENE};
    check_desc(load, &desc, NULL);
    REFUSED(mote_effect_load(NULL, "scene.yaml", &desc, error), "NULL");
    REFUSED(mote_effect_load(context, NULL, &desc, error), "NULL");
    REFUSED(load(&(mote_scene_desc){sizeof desc, SCENE, .setting_count = 1}), "setting");
    REFUSED(load(&(mote_scene_desc){sizeof desc, SCENE, .setting_count = -1}), "setting");
    REFUSED(
        load(&(mote_scene_desc){sizeof desc, SCENE, (const char *[]){NULL}, .setting_count = 1}),
        "setting");

    REFUSED_AS(-1, mote_effect_find_system(NULL, "s", error), "NULL");
    REFUSED_AS(-1, mote_effect_find_system(ours.effect, "t", error), "\"t\"");
    require(!mote_effect_describe(NULL) && !mote_effect_system(NULL, 0) &&
            !mote_effect_system(ours.effect, -1) && !mote_effect_system(ours.effect, 1));
    require(!mote_effect_parameter(NULL, 0) && !mote_effect_parameter(ours.effect, -1) &&
            !mote_effect_parameter(ours.effect, INT_MAX));
    mote_effect_destroy(NULL);

    const char *path = scratch_path(&folder, "baked.c");
    REFUSED(mote_effect_bake(NULL, path, "a", error), "NULL");
    REFUSED(mote_effect_bake(ours.effect, NULL, "a", error), "NULL");
    REFUSED(mote_effect_bake(ours.effect, path, NULL, error), "NULL");
    REFUSED(mote_effect_from_baked(NULL, &(mote_baked){.release = MOTE_VERSION}, error), "NULL");
    REFUSED(mote_effect_from_baked(context, NULL, error), "NULL");
    REFUSED(mote_effect_from_baked(context, &(mote_baked){0}, error), "NULL");
}

static bool make_sim(const void *desc) {
    mote_sim *made = mote_sim_create(ours.effect, desc, error);
    bool ok = made != NULL;
    mote_sim_destroy(made);
    return ok;
}

TEST(sims_that_are_null) {
    float value = 1;
    REFUSED(mote_sim_create(NULL, NULL, error), "NULL");
    REFUSED(mote_sim_step(NULL, error), "NULL");
    REFUSED(mote_sim_advance(NULL, 1, error), "NULL");
    REFUSED(mote_sim_seek(NULL, 1, error), "NULL");
    REFUSED(mote_sim_move(NULL, origin, upright, error), "NULL");
    REFUSED(mote_sim_teleport(NULL, origin, upright, error), "NULL");
    REFUSED(mote_sim_shift_origin(NULL, origin, error), "NULL");
    REFUSED(mote_sim_set_emitting(NULL, true, error), "NULL");
    REFUSED(mote_sim_set(NULL, "gust", &value, 1, error), "NULL");
    REFUSED(mote_sim_get(NULL, "gust", &value, 1, error), "NULL");
    REFUSED(mote_sim_profile(NULL, NULL, error), "NULL");
    REFUSED_AS(-1, mote_sim_inherit(NULL, sim, error), "");
    REFUSED_AS(-1, mote_sim_inherit(sim, NULL, error), "");

    require(mote_sim_time(NULL) == 0 && mote_sim_hash(NULL) == 0 && mote_sim_is_over(NULL));
    require(!mote_sim_points(NULL, NULL) && !mote_sim_column(NULL, NULL, "P.x"));
    require(!mote_sim_cost(NULL, 0));
    mote_sim_destroy(NULL);
}

TEST(sims) {
    mote_sim_desc desc = mote_sim_defaults();
    check_desc(make_sim, &desc,
               (const number_field[]){
                   FIELD(mote_sim_desc, position.y), FIELD(mote_sim_desc, rotation.w), {0}});
    REFUSED(make_sim(&(mote_sim_desc){sizeof desc, -2, 1, .rotation = upright}), "seed");
    REFUSED(make_sim(&(mote_sim_desc){sizeof desc, 0, 0, .rotation = upright}), "max_catch_up");

    const float non_finite[] = {NAN, INFINITY, -INFINITY};
    for (const float *x = non_finite; x < non_finite + COUNT_OF(non_finite); x++) {
        REFUSED(mote_sim_advance(sim, *x, error), "advance");
        REFUSED(mote_sim_seek(sim, *x, error), "seek");
        REFUSED(mote_sim_move(sim, mote_vec3_make(0, 0, *x), upright, error), "finite");
        REFUSED(mote_sim_move(sim, origin, mote_quat_make(*x, 0, 0, 1), error), "");
        REFUSED(mote_sim_teleport(sim, mote_vec3_make(*x, 0, 0), upright, error), "finite");
        REFUSED(mote_sim_shift_origin(sim, mote_vec3_make(0, *x, 0), error), "finite");
        REFUSED(mote_sim_set(sim, "gust", x, 1, error), "gust");
    }

    float values[2] = {0};
    REFUSED(mote_sim_advance(sim, -1, error), "advance");
    REFUSED(mote_sim_seek(sim, -1, error), "seek");
    REFUSED(mote_sim_move(sim, origin, mote_quat_make(0, 0, 0, 0), error), "");
    REFUSED(mote_sim_set(sim, NULL, values, 1, error), "NULL");
    REFUSED(mote_sim_set(sim, "gust", NULL, 1, error), "NULL");
    REFUSED(mote_sim_set(sim, "gust", values, 2, error), "gust");
    REFUSED(mote_sim_set(sim, "gusty", values, 1, error), "gusty");
    REFUSED(mote_sim_get(sim, NULL, values, 1, error), "NULL");
    REFUSED(mote_sim_get(sim, "gust", NULL, 1, error), "NULL");
    REFUSED(mote_sim_get(sim, "gust", values, -1, error), "gust");
    REFUSED_AS(-1, mote_sim_inherit(sim, sim, error), "");

    require(!mote_sim_points(sim, "t") && !mote_sim_column(sim, "t", "P.x") &&
            !mote_sim_column(sim, "s", NULL) && !mote_sim_column(sim, "s", "P.w"));
    require(!mote_sim_cost(sim, 0) && !mote_sim_cost(sim, -1));
}

TEST(snapshots) {
    static char bytes[4096];
    size_t size = mote_sim_save(sim, bytes, sizeof bytes, NULL);
    const char *path = scratch_path(&folder, "a.snap");
    require(size > 0 && !mote_sim_snapshot_size(NULL) && !mote_sim_snapshot_limit(NULL));

    REFUSED(mote_sim_save(NULL, bytes, size, error), "NULL");
    REFUSED(mote_sim_save(sim, NULL, size, error), "NULL");
    REFUSED(mote_sim_save(sim, bytes, size - 1, error), "");
    REFUSED(mote_sim_restore(NULL, bytes, size, error), "NULL");
    REFUSED(mote_sim_restore(sim, NULL, size, error), "NULL");
    REFUSED(mote_sim_save_file(NULL, path, error), "NULL");
    REFUSED(mote_sim_save_file(sim, NULL, error), "NULL");
    REFUSED(mote_sim_restore_file(NULL, path, error), "NULL");
    REFUSED(mote_sim_restore_file(sim, NULL, error), "NULL");
}

static mote_renderer *renderer;
static mote_drawing *drawing;

static bool make_renderer(const void *desc) {
    mote_renderer *made = mote_renderer_create(sim, desc, error);
    bool ok = made != NULL;
    mote_renderer_destroy(made);
    return ok;
}

static bool make_drawing(const void *desc) {
    mote_drawing *made = mote_drawing_create(sim, desc, error);
    bool ok = made != NULL;
    mote_drawing_destroy(made);
    return ok;
}

static bool set_camera(const void *camera) {
    return mote_renderer_set_camera(renderer, camera, error);
}

static bool update_drawing(const void *camera) {
    return mote_drawing_update(drawing, sim, camera, 8, error);
}

static const number_field camera_fields[] = {FIELD(mote_camera, position.x),
                                             FIELD(mote_camera, target.y),
                                             FIELD(mote_camera, up.z),
                                             FIELD(mote_camera, fov),
                                             FIELD(mote_camera, aperture),
                                             FIELD(mote_camera, focus),
                                             {0}};

TEST(renderers) {
    mote_renderer_desc desc = {sizeof desc, 8, 8, .seconds = 0.1};
    mote_camera camera = mote_camera_defaults();
    renderer = mote_renderer_create(sim, &desc, NULL);
    check_desc(make_renderer, &desc,
               (const number_field[]){FIELD(mote_renderer_desc, seconds), {0}});
    check_desc(set_camera, &camera, camera_fields);

    long allocations = ours.recorder.allocations;
    REFUSED(make_renderer(&(mote_renderer_desc){sizeof desc, 0, 8, .seconds = 1}),
            "from 1 to 16384");
    REFUSED(make_renderer(&(mote_renderer_desc){sizeof desc, 8, 16385, .seconds = 1}), "16384");
    REFUSED(mote_renderer_resize(renderer, INT_MAX, INT_MAX, error), "16384");
    REFUSED(mote_renderer_resize(renderer, 8, -8, error), "16384");
    assert_int_equal(ours.recorder.allocations, allocations);

    REFUSED(make_renderer(&(mote_renderer_desc){sizeof desc, 8, 8, .system = "t"}), "\"t\"");
    REFUSED(make_renderer(&(mote_renderer_desc){sizeof desc, 8, 8, .seconds = 1e300}), "");
    REFUSED(mote_renderer_create(NULL, NULL, error), "NULL");
    REFUSED(mote_render(NULL, sim, error), "NULL");
    REFUSED(mote_render(renderer, NULL, error), "NULL");
    REFUSED(mote_render(renderer, theirs.sim, error), "another effect");
    REFUSED(mote_renderer_resize(NULL, 8, 8, error), "NULL");
    REFUSED(mote_renderer_set_camera(NULL, &camera, error), "NULL");
    require(!mote_renderer_camera(NULL) && mote_render(renderer, sim, NULL)->width == 8);
    mote_renderer_destroy(renderer);
    mote_renderer_destroy(NULL);
}

TEST(drawings) {
    mote_drawing_desc desc = {sizeof desc, 1, .seconds = 0.1};
    mote_camera camera = mote_camera_defaults();
    drawing = mote_drawing_create(sim, &desc, NULL);
    check_desc(make_drawing, &desc,
               (const number_field[]){
                   FIELD(mote_drawing_desc, aspect), FIELD(mote_drawing_desc, seconds), {0}});
    check_desc(update_drawing, &camera, camera_fields);
    camera.projection = MOTE_PROJECTION_ORTHOGRAPHIC;
    check_desc(update_drawing, &camera, (const number_field[]){FIELD(mote_camera, height), {0}});

    camera.projection = 2;
    REFUSED(update_drawing(&camera), "projection");
    REFUSED(mote_drawing_create(NULL, NULL, error), "NULL");
    REFUSED(mote_drawing_update(NULL, sim, NULL, 8, error), "NULL");
    REFUSED(mote_drawing_update(drawing, NULL, NULL, 8, error), "NULL");
    REFUSED(mote_drawing_update(drawing, theirs.sim, NULL, 8, error), "another effect");
    REFUSED(mote_drawing_update(drawing, sim, NULL, 0, error), "high");
    mote_drawing_destroy(drawing);
    mote_drawing_destroy(NULL);
}

static bool open_cache(const void *desc) {
    mote_cache *made = mote_cache_open(ours.effect, desc, scratch_path(&folder, "a.usda"), error);
    bool ok = made != NULL;
    mote_cache_abandon(made);
    return ok;
}

TEST(exports) {
    mote_export_desc desc = mote_export_defaults();
    const char *path = scratch_path(&folder, "a.csv");
    check_desc(open_cache, &desc, (const number_field[]){FIELD(mote_export_desc, fps), {0}});
    REFUSED(mote_sim_export(NULL, NULL, path, error), "NULL");
    REFUSED(mote_sim_export(sim, NULL, NULL, error), "NULL");
    REFUSED(mote_sim_export(sim, &(mote_export_desc){0}, path, error), "size");
    REFUSED(mote_sim_export(sim, &(mote_export_desc){sizeof desc, "t", .fps = 60}, path, error),
            "\"t\"");
    REFUSED(
        mote_sim_export(sim, &(mote_export_desc){sizeof desc, NULL, 99, .fps = 60}, path, error),
        "tool");
    require(!mote_tool_name(-1) && !mote_tool_name(99));

    path = scratch_path(&folder, "a.usda");
    mote_cache *cache = mote_cache_open(ours.effect, NULL, path, NULL);
    REFUSED(mote_cache_open(NULL, NULL, path, error), "effect");
    REFUSED(mote_cache_open(ours.effect, NULL, NULL, error), "effect");
    REFUSED(mote_cache_add(NULL, sim, 1, error), "effect");
    REFUSED(mote_cache_add(cache, NULL, 1, error), "effect");
    REFUSED(mote_cache_add(cache, theirs.sim, 1, error), "effect");
    mote_camera camera = mote_camera_defaults();
    REFUSED(mote_cache_add_camera(cache, &camera, 1, error), "once it has a frame");
    require(mote_cache_add(cache, sim, 1, NULL));
    REFUSED(mote_cache_add_camera(cache, &camera, NAN, error), "aspect");
    REFUSED(mote_cache_add_camera(cache, &(mote_camera){0}, 1, error), "size");
    require(mote_cache_add_camera(cache, &camera, 1, NULL));
    REFUSED(mote_cache_add_camera(cache, &camera, 1, error), "already");
    REFUSED(mote_render_passes(NULL, sim, 0, 24, error), "NULL");
    REFUSED(mote_render_passes(NULL, sim, 8, 24, error), "bits");
    REFUSED(mote_render_passes(NULL, sim, 0, NAN, error), "frames a second");
    REFUSED(mote_renderer_aim(NULL, sim, error), "NULL");
    REFUSED(mote_cache_finish(NULL, error), "NULL");
    mote_cache_abandon(cache);
    mote_cache_abandon(NULL);
}

TEST(images_videos_and_maps) {
    const uint8_t pixel[4] = {0};
    const mote_image image = {1, 1, MOTE_PIXEL_RGB8, pixel};
    const char *path = scratch_path(&folder, "a.png");
    REFUSED(mote_image_save(NULL, &image, path, error), "a context and a path");
    REFUSED(mote_image_save(context, NULL, path, error), "");
    REFUSED(mote_image_save(context, &image, NULL, error), "a context and a path");
    REFUSED(mote_image_save(context, &(mote_image){1, 1, 0, NULL}, path, error), "");
    REFUSED(mote_image_save(context, &(mote_image){1, 1, 99, pixel}, path, error), "format");
    REFUSED(mote_image_save(context, &(mote_image){1, -1, 0, pixel}, path, error), "");
    REFUSED(mote_passes_save(context, NULL, 0, path, error), "needs them");
    REFUSED(mote_sheet_save(context, NULL, 1, 1, path, error), "NULL");
    REFUSED(mote_sheet_save(context, &image, 0, 1, path, error), "no frames");
    REFUSED(mote_sheet_save(context, (mote_image[]){image, {1, 1, MOTE_PIXEL_RGBA8, pixel}}, 2, 1,
                            path, error),
            "frame 2");

    path = scratch_path(&folder, "a.mp4");
    REFUSED(mote_video_open(NULL, path, 2, 2, 30, error), "a context and a path");
    REFUSED(mote_video_open(context, NULL, 2, 2, 30, error), "a context and a path");
    REFUSED(mote_video_open(context, path, 0, 2, 30, error), "");
    REFUSED(mote_video_open(context, path, 2, 2, NAN, error), "");
    REFUSED(mote_video_open(context, path, 2, 2, INFINITY, error), "");
    REFUSED(mote_video_add(NULL, &image, error), "NULL");
    REFUSED(mote_video_finish(NULL, error), "NULL");
    mote_video_abandon(NULL);

    path = PROJECT_ROOT "/tests/faults/scenes/hall.map";
    REFUSED(mote_map_load(NULL, path, NULL, 0, error), "NULL");
    REFUSED(mote_map_load(context, NULL, NULL, 0, error), "NULL");
    REFUSED(mote_map_load(context, path, NULL, 1, error), "");
    REFUSED(mote_map_load(context, path, &(mote_map_key){".", 1}, -1, error), "");
    REFUSED(mote_map_load(context, path, &(mote_map_key){NULL, 1}, 1, error), "");
    REFUSED(mote_map_load(context, path, &(mote_map_key){".", NAN}, 1, error), "cost");
    mote_map_destroy(NULL);
}

TEST(refused_calls_change_nothing) {
    assert_int_equal(mote_sim_hash(sim), first_hash);
    assert_int_equal(scratch_count(&folder), 0);
    scratch_close(&folder);
    run_close(&theirs);
    run_close(&ours);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contexts_and_errors),
        cmocka_unit_test(the_catalogue),
        cmocka_unit_test(effects),
        cmocka_unit_test(sims_that_are_null),
        cmocka_unit_test(sims),
        cmocka_unit_test(snapshots),
        cmocka_unit_test(renderers),
        cmocka_unit_test(drawings),
        cmocka_unit_test(exports),
        cmocka_unit_test(images_videos_and_maps),
        cmocka_unit_test(refused_calls_change_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
