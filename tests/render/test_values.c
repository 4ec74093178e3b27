// `camera`, `render` and `draw` follow keys, expressions and the host.
#include "mote/render.h"
#include "support/scenes.h"

enum {
    SIZE = 32
};

typedef struct picture {
    uint8_t pixels[SIZE * SIZE * 3];
} picture;

// At 1 s. The values are the size, the colour, the camera's x and the exposure.
static picture draw(const char *layer, const char *const values[4], const char *set, float to) {
    running run;
    run_open(
        &run,
        scene_text(
            "mote: 1\nparameters: {k: 2}\nsystems:\n"
            "  - {name: s, emit: [box: {count: 9, mass: k}], draw: [%s: {size: %s, color: %s}]}\n"
            "camera: {position: [%s, 0, 5], target: [0, 0, 0]}\n"
            "render: {exposure: %s}\n",
            layer, values[0], values[1], values[2], values[3]),
        NULL);

    mote_error error;
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = desc.height = SIZE;
    mote_renderer *renderer = mote_renderer_create(run.sim, &desc, &error);
    require_ok(renderer && mote_render(renderer, run.sim, &error), error);
    run_seek(&run, 1);

    uint64_t hash = mote_sim_hash(run.sim);
    require_ok(!set || mote_sim_set(run.sim, set, &to, 1, &error), error);
    require(!set || !strchr(set, '.') || mote_sim_hash(run.sim) == hash);

    picture drawn;
    const mote_image *image = mote_render(renderer, run.sim, &error);
    require_ok(image, error);
    memcpy(drawn.pixels, image->pixels, sizeof drawn.pixels);
    mote_renderer_destroy(renderer);
    run_close(&run);
    return drawn;
}

static bool same(picture a, picture b) {
    return memcmp(a.pixels, b.pixels, sizeof a.pixels) == 0;
}

TEST(a_varying_value_draws_as_the_constant_that_it_has_reached) {
    const char *const fixed[] = {"0.5", "[1, 0.5, 0]", "1", "4"};
    const char *const varying[] = {"0.25 * k * time", "[time, 1.0 / k, 0]",
                                   "{keys: [[0, 0], [2, 2]], ease: smooth}", "k + k * time"};
    const char *const layers[] = {"sprites", "volume", "meshes"};
    for (int i = 0; i < COUNT_OF(layers); i++) {
        picture expected = draw(layers[i], fixed, NULL, 0);
        require(same(draw(layers[i], varying, NULL, 0), expected));
        require(!same(draw(layers[i], varying, "k", 3), expected));
    }
}

TEST(the_host_sets_a_constant_and_the_hash_stays) {
    picture expected = draw("sprites", (const char *[]){"0.5", "[1, 1, 1]", "1", "4"}, NULL, 0);
    const char *const small[] = {"0.1", "[1, 1, 1]", "1", "4"};
    const char *const dark[] = {"0.5", "[1, 1, 1]", "1", "1"};
    require(!same(draw("sprites", small, NULL, 0), expected));
    require(same(draw("sprites", small, "s.sprites.size", 0.5f), expected));
    require(same(draw("sprites", dark, "render.exposure", 4), expected));
}

TEST(a_value_for_each_particle_is_refused) {
    assert_contains(scene_error(ONE_SYSTEM "    emit: [point: {count: 1}]\n"
                                           "    draw: [sprites: {size: {between: [1, 2]}}]",
                                NULL)
                        .message,
                    "one value for the whole picture");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_varying_value_draws_as_the_constant_that_it_has_reached),
        cmocka_unit_test(the_host_sets_a_constant_and_the_hash_stays),
        cmocka_unit_test(a_value_for_each_particle_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
