// The renderer of a compositor's passes: its bits and its memory. Their values are checked in
// readers/test_delivery.py.
#include "support/scenes.h"

#include "base/checksum.h"
#include "mote/render.h"

#define SCENE                                                                                \
    ONE_SYSTEM                                                                               \
    "    emit: [sphere: {rate: 9000, radius: 2, speed: 3, spread: 180, life: 'random()'}]\n" \
    "    draw: [meshes: {size: 0.05}, sprites: {size: 0.2, shape: smoke, blend: alpha},\n"   \
    "           ribbons: {width: 0.002}]\n"                                                  \
    "camera: {position: [0, 1, 8], target: [0, 0, 0], orbit: 20}\nrender: {exposure: 1}\n"

static mote_renderer *open_renderer(running *run, const run_setup *setup) {
    mote_error error;
    run_open(run, SCENE, setup);
    mote_renderer *renderer = mote_renderer_create(
        run->sim, &(mote_renderer_desc){sizeof(mote_renderer_desc), 61, 47, .seconds = 1}, &error);
    require_ok(renderer, error);
    return renderer;
}

static uint64_t hash_passes(mote_renderer *renderer, const mote_sim *sim) {
    mote_error error;
    const mote_passes *frame = mote_render_passes(renderer, sim, MOTE_PASS_ALL, 24, &error);
    require_ok(frame, error);

    size_t plane = sizeof(float) * frame->color.width * frame->color.height;
    uint64_t hash = mote_checksum(0, frame->color.pixels, 4 * plane);
    hash = mote_checksum(hash, frame->depth, plane);
    return mote_checksum(mote_checksum(hash, frame->normal, 3 * plane), frame->motion, 4 * plane);
}

// The second renderer has been resized, and has seen the system grow.
TEST(passes_have_the_same_bits_on_any_threads_and_after_any_other_frame) {
    running first, second;
    mote_renderer *fresh = open_renderer(&first, &(run_setup){.simd = MOTE_SIMD_SCALAR});
    mote_renderer *used = open_renderer(&second, &(run_setup){.threads = 3});
    require(mote_renderer_resize(used, 9, 80, NULL));
    hash_passes(used, second.sim);
    require(mote_renderer_resize(used, 61, 47, NULL));
    hash_passes(used, second.sim);

    run_steps(&first, 10);
    run_steps(&second, 10);
    assert_int_equal(hash_passes(fresh, first.sim), hash_passes(used, second.sim));

    long allocations = second.recorder.allocations;
    hash_passes(used, second.sim);
    assert_int_equal(second.recorder.allocations, allocations);

    mote_renderer_destroy(fresh);
    mote_renderer_destroy(used);
    run_close(&first);
    run_close(&second);
}

TEST(every_failed_allocation_is_reported_and_can_be_tried_again) {
    running run;
    mote_renderer *renderer = open_renderer(&run, NULL);
    run_steps(&run, 1);
    uint64_t expected = hash_passes(renderer, run.sim);

    int refusals = 0;
    for (bool has_failed = true; has_failed; refusals += has_failed) {
        mote_error error;
        require(mote_renderer_resize(renderer, 1, 1, NULL));
        hash_passes(renderer, run.sim);
        require(mote_renderer_resize(renderer, 61, 47, NULL));

        run.recorder.refuse_at = run.recorder.allocations + refusals + 1;
        has_failed = !mote_render_passes(renderer, run.sim, MOTE_PASS_ALL, 24, &error);
        run.recorder.refuse_at = 0;
        require(!has_failed || error.status == MOTE_ERROR_MEMORY);
        assert_int_equal(hash_passes(renderer, run.sim), expected);
    }
    assert_between(refusals, 8, 99);
    mote_renderer_destroy(renderer);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_have_the_same_bits_on_any_threads_and_after_any_other_frame),
        cmocka_unit_test(every_failed_allocation_is_reported_and_can_be_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
