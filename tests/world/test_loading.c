// Effects load on other threads while a world steps.
#include "mote/world.h"
#include "support/scenes.h"

#include <pthread.h>
#include <stdatomic.h>

static const char *const paths[] = {PROJECT_ROOT "/tests/faults/scenes/looks.yaml",
                                    PROJECT_ROOT "/tests/faults/scenes/crowds.yaml",
                                    PROJECT_ROOT "/tests/faults/scenes/colliders.yaml",
                                    PROJECT_ROOT "/tests/faults/scenes/looks.yaml"};

typedef struct loader {
    mote_context *context;
    const char *path;
    mote_effect *effect;
    mote_error error;
    atomic_bool is_done;
    pthread_t thread;
} loader;

static void *load(void *argument) {
    loader *own = argument;
    mote_scene_desc desc = mote_scene_defaults();
    desc.in_background = true;
    own->effect = mote_effect_load(own->context, own->path, &desc, &own->error);
    atomic_store(&own->is_done, true);
    return NULL;
}

TEST(effects_that_load_on_other_threads_are_the_same) {
    mote_error error;
    mote_context_desc two = mote_context_defaults();
    two.threads = 2;
    mote_context *context = mote_context_create(&two, &error);
    mote_effect *first = mote_effect_load(context, paths[0], NULL, &error);
    mote_world *world = mote_world_create(context, NULL, &error);
    require_ok(first && world, error);

    loader loaders[COUNT_OF(paths)] = {0};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        loaders[i].context = context;
        loaders[i].path = paths[i];
        require(pthread_create(&loaders[i].thread, NULL, load, &loaders[i]) == 0);
    }
    for (int frame = 0; frame < 20 && !atomic_load(&loaders[0].is_done); frame++)
        require_ok(mote_world_play(world, first, NULL, &error) &&
                       mote_world_advance(world, 1.0 / 60, &error),
                   error);

    for (int i = 0; i < COUNT_OF(paths); i++) {
        pthread_join(loaders[i].thread, NULL);
        require_ok(loaders[i].effect, loaders[i].error);
        mote_sim *sim = mote_sim_create(loaders[i].effect, NULL, &error);
        require_ok(sim && mote_sim_step(sim, &error) && mote_sim_step(sim, &error), error);
        assert_int_equal(mote_sim_hash(sim), hash_after(NULL, &(run_setup){.path = paths[i]}, 2));
        mote_sim_destroy(sim);
        mote_effect_destroy(loaders[i].effect);
    }
    mote_world_destroy(world);
    mote_effect_destroy(first);
    mote_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(effects_that_load_on_other_threads_are_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
