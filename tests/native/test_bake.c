// A baked effect, compiled as a game would, is the effect that it was baked from.
#include "cache.h"
#include "support/examples.h"

#include "backend/native/library_cache.h"
#include "mote/baked.h"
#include "mote/drawing.h"
#include "mote/live.h"
#include "mote/render.h"

#include <dlfcn.h>
#include <stdio.h>

static scratch folder;

typedef struct baking {
    running original;
    void *library;
    const mote_baked *baked;
} baking;

static void bake(baking *made, const char *path, const char *text, const char *flag) {
    run_setup setup = {.path = path};
    run_open(&made->original, text, &setup);

    mote_error error;
    const char *file = scratch_path(&folder, "effect.c");
    require_ok(mote_effect_bake(made->original.effect, file, "baked_effect", &error), error);

    arena memory = {.context = made->original.recorder.context, .error = &error};
    string_builder code = {.memory = &memory};
    const char *written = scratch_read(&folder, "effect.c", NULL);
    mote_string_append(&code, written, strlen(written));

    const char *headers = PROJECT_ROOT "/include";
    const char *const flags[] = {"-I",      headers, "-Wall",   "-Wextra",
                                 "-Werror", "-fPIC", "-shared", flag ? "-O2" : "-O1",
                                 flag,      NULL};
    made->library = mote_load_library(&code, flags);
    require_ok(made->library, error);
    made->baked = dlsym(made->library, "baked_effect");
    require(made->baked);
    mote_arena_release(&memory);
}

static void end_baking(baking *made) {
    run_close(&made->original);
    dlclose(made->library);
}

static void open_baked(running *run, const mote_baked *baked, mote_simd simd) {
    mote_error error;
    host_open(&run->recorder, 2, simd);
    run->effect = mote_effect_from_baked(run->recorder.context, baked, &error);
    require_ok(run->effect, error);
    run->sim = mote_sim_create(run->effect, NULL, &error);
    require_ok(run->sim, error);
}

static uint64_t hash_picture(const running *run) {
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = 96;
    desc.height = 54;
    desc.seconds = mote_sim_time(run->sim);

    mote_error error;
    mote_renderer *renderer = mote_renderer_create(run->sim, &desc, &error);
    require_ok(renderer, error);
    const mote_image *image = mote_render(renderer, run->sim, &error);
    require_ok(image, error);

    uint64_t hash = 0;
    int channels = image->format == MOTE_PIXEL_RGBA8 ? 4 : 3;
    for (int i = 0; i < channels * desc.width * desc.height; i++)
        hash = mix_hash(hash, ((const uint8_t *)image->pixels)[i]);
    mote_renderer_destroy(renderer);
    return hash;
}

static void compare_runs(running *original, running *baked, const char *name) {
    run_steps(original, 12);
    run_steps(baked, 12);
    if (mote_sim_hash(original->sim) != mote_sim_hash(baked->sim))
        fail_test(__FILE__, __LINE__, "%s has another state when baked", name);
    if (hash_picture(original) != hash_picture(baked))
        fail_test(__FILE__, __LINE__, "%s has another picture when baked", name);
}

static void compare_example(const char *path, const char *text) {
    baking made;
    running run;
    bake(&made, path, text, NULL);
    open_baked(&run, made.baked, made.baked->simd);
    require(mote_effect_describe(run.effect)->is_native);
    compare_runs(&made.original, &run, path);
    run_close(&run);
    end_baking(&made);
}

TEST(every_example_keeps_its_state_and_its_picture) {
    for_each_example(4, compare_example);
}

#define WITH_ASSETS                                                               \
    "mote: 1\n"                                                                   \
    "parameters: {push: 2.0}\n"                                                   \
    "systems:\n"                                                                  \
    "  - name: '*/ \"; #error'\n"                                                 \
    "    emit: [points: {file: cloud.csv}, mesh: {file: wedge.obj, count: 60}]\n" \
    "    forces: [gravity: {}, curl: {strength: push}]\n"                         \
    "    update:\n"                                                               \
    "      - collide_mesh: {file: wedge.obj, position: [0, -1.05, 0]}\n"          \
    "      - kernel:\n"                                                           \
    "          code: 'void main() { while (push > 8.0) P.x += 1.0; }'\n"          \
    "      - collide_sphere: {radius: 0.3, position: [time, 0, 0]}\n"             \
    "    draw: [meshes: {file: wedge.obj, size: 0.1}]\n"                          \
    "max_iterations: 100\n"

// With all of this CPU's instructions, among which a compiler would gladly use fused ones. After
// the first time, the library comes from the cache.
static void bake_with_assets(baking *made) {
    const char *files[] = {
        scratch_write(&folder, "cloud.csv", "x,y,z,heat\n0,1,0,3\n0.2,0.1,0.1,4\n"),
        scratch_write(&folder, "wedge.obj",
                      "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")};
    bake(made, scratch_path(&folder, "scene.yaml"), WITH_ASSETS, "-march=native");
    for (int i = 0; i < COUNT_OF(files); i++)
        require(remove(files[i]) == 0);
}

TEST(assets_are_inside_and_parameters_stay_live) {
    baking made;
    running run;
    bake_with_assets(&made);
    open_baked(&run, made.baked, MOTE_SIMD_BEST);
    require(mote_effect_describe(run.effect)->is_native);
    assert_string_equal(mote_effect_parameter(run.effect, 0)->name, "push");
    require(mote_sim_set(made.original.sim, "push", &(float){7}, 1, NULL));
    require(mote_sim_set(run.sim, "push", &(float){7}, 1, NULL));
    compare_runs(&made.original, &run, "the scene");

    mote_error error;
    require(mote_sim_set(run.sim, "push", &(float){9}, 1, NULL));
    require(!mote_sim_step(run.sim, &error));
    assert_string_equal(error.file, "scene.yaml");
    assert_int_equal(error.line, 10);
    assert_int_equal(error.column, 32);
    run_close(&run);
    end_baking(&made);
}

#define SIDE 128
#define TEXTURED(file) \
    ONE_SYSTEM "    emit: [point: {count: 1}]\n    draw: [sprites: {texture: " file "}]\n"

static void write_noise(const char *name, int side, uint64_t seed) {
    static uint8_t bytes[SIDE * SIDE * 4];
    for (int i = 0; i < COUNT_OF(bytes); i++)
        bytes[i] = (uint8_t)(next_random(&seed) >> 56);
    scratch_write_image(&folder, name, (mote_image){side, side, MOTE_PIXEL_RGBA8, bytes});
}

TEST(a_texture_is_baked_in_a_byte_for_each_channel) {
    baking made;
    running run;
    write_noise("noise.png", SIDE, 1);
    bake(&made, scratch_path(&folder, "scene.yaml"), TEXTURED("noise.png"), NULL);
    require(remove(scratch_path(&folder, "noise.png")) == 0);
    assert_between((double)made.baked->word_count, SIDE * SIDE, 1.25 * SIDE * SIDE);

    open_baked(&run, made.baked, MOTE_SIMD_BEST);
    compare_runs(&made.original, &run, "the scene");
    run_close(&run);
    end_baking(&made);
}

TEST(effects_and_drawings_keep_equal_images_once) {
    const char *const scenes[] = {TEXTURED("twin.png"), TEXTURED("else.png")};
    write_noise("same.png", 8, 1);
    write_noise("twin.png", 8, 1);
    write_noise("else.png", 8, 2);

    running first;
    run_setup setup = {.path = scratch_path(&folder, "scene.yaml")};
    run_open(&first, TEXTURED("same.png"), &setup);
    mote_drawing *own = mote_drawing_create(first.sim, NULL, NULL);
    const mote_vec4 *texels = mote_drawing_update(own, first.sim, NULL, 90, NULL)->textures->texels;

    long blocks[2];
    for (int i = 0; i < 2; i++) {
        mote_error error;
        mote_scene_desc desc = mote_scene_defaults();
        desc.text = scenes[i];
        long before = first.recorder.live_blocks;
        mote_effect *effect = mote_effect_load(first.recorder.context, setup.path, &desc, &error);
        require_ok(effect, error);
        blocks[i] = first.recorder.live_blocks - before;

        mote_sim *sim = mote_sim_create(effect, NULL, &error);
        mote_drawing *drawing = mote_drawing_create(sim, NULL, &error);
        const mote_geometry *frame = mote_drawing_update(drawing, sim, NULL, 90, &error);
        require_ok(frame, error);
        assert_int_equal(frame->textures->texels == texels, i == 0);
        mote_drawing_destroy(drawing);
        mote_sim_destroy(sim);
        mote_effect_destroy(effect);
    }
    assert_int_equal(blocks[1] - blocks[0], 4); // one for each channel
    mote_drawing_destroy(own);
    run_close(&first);
}

static const char *refusal(mote_baked baked) {
    static mote_error error;
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    require(!mote_effect_from_baked(recorder.context, &baked, &error));
    host_close(&recorder);
    return error.message;
}

TEST(another_release_or_a_cut_archive_is_refused) {
    baking made;
    bake_with_assets(&made);

    mote_baked changed = *made.baked;
    changed.release = "0.0.7";
    assert_contains(refusal(changed), "baked by mote 0.0.7, and the library is " MOTE_VERSION);

    changed = *made.baked;
    changed.format++;
    assert_contains(refusal(changed), "bake it again");

    changed = *made.baked;
    for (changed.word_count = 0; changed.word_count < made.baked->word_count;
         changed.word_count += 53)
        assert_contains(refusal(changed), "damaged");

    mote_error error;
    require(!mote_effect_bake(made.original.effect, scratch_path(&folder, "x.c"), "a b", &error));
    assert_contains(error.message, "cannot be a name in C");
    end_baking(&made);
}

TEST(kernels_for_another_cpu_fall_back_to_the_interpreter) {
    baking made;
    running run;
    bake_with_assets(&made);

    mote_baked foreign = *made.baked;
    foreign.simd = MOTE_SIMD_WASM;
    open_baked(&run, &foreign, MOTE_SIMD_BEST);
    require(!mote_effect_describe(run.effect)->is_native);
    compare_runs(&made.original, &run, "the scene");
    run_close(&run);
    end_baking(&made);
}

TEST(each_refused_allocation_is_survived) {
    baking made;
    bake_with_assets(&made);

    mote_effect *effect = NULL;
    for (long call = 1; !effect; call++) {
        mote_error error;
        host recorder;
        host_open(&recorder, 1, MOTE_SIMD_BEST);
        recorder.refuse_at = recorder.allocations + call;
        effect = mote_effect_from_baked(recorder.context, made.baked, &error);
        require(effect ? call > 1 : error.status == MOTE_ERROR_MEMORY);
        mote_effect_destroy(effect);
        host_close(&recorder);
    }
    end_baking(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_keeps_its_state_and_its_picture),
        cmocka_unit_test(assets_are_inside_and_parameters_stay_live),
        cmocka_unit_test(a_texture_is_baked_in_a_byte_for_each_channel),
        cmocka_unit_test(effects_and_drawings_keep_equal_images_once),
        cmocka_unit_test(another_release_or_a_cut_archive_is_refused),
        cmocka_unit_test(kernels_for_another_cpu_fall_back_to_the_interpreter),
        cmocka_unit_test(each_refused_allocation_is_survived),
    };
    open_cache(&folder);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_close(&folder);
    return failures;
}
