// A fixture for tests of render styles: a scene, its geometry and the linear light of its cards and
// solids.
#include "scene_fixture.h"

#include "base/context.h"

void scene_fixture_open(scene_fixture *fixture, const char *text, const char *path) {
    mote_sim_desc sim = mote_sim_defaults();
    sim.interpolate = true;
    run_open(&fixture->run, text, &(run_setup){.path = path, .sim = &sim});
    sprite_fixture_open(&fixture->base, SIDE, SIDE, 1, MOTE_SIMD_BEST);

    mote_error error;
    mote_drawing_desc desc = mote_drawing_defaults();
    desc.aspect = 1;
    desc.seconds = 1;
    fixture->drawing = mote_drawing_create(fixture->run.sim, &desc, &error);
    require_ok(fixture->drawing, error);
    fixture->drawing->draw_list->finds_spots = true;

    hdr_framebuffer *framebuffer = &fixture->base.framebuffer;
    fixture->memory = (arena){.context = fixture->run.recorder.context};
    fixture->compositor = mote_compositor_create(&fixture->memory, fixture->drawing->draw_list);
    fixture->opaque = mote_mesh_pass_create(&fixture->memory, fixture->drawing);
    require(fixture->compositor && fixture->opaque &&
            mote_framebuffer_add_planes(framebuffer, true, false));
    require(mote_compositor_reserve(fixture->compositor, fixture->drawing->draw_list) &&
            mote_mesh_pass_reserve(fixture->opaque));
    require(mote_reserve_scratch(framebuffer->context, mote_compositor_scratch_size(framebuffer)));
    require(mote_mesh_pass_fit(fixture->opaque, framebuffer));
    scene_fixture_seek(fixture, 0);
}

void scene_fixture_close(scene_fixture *fixture) {
    mote_mesh_pass_destroy(fixture->opaque);
    mote_compositor_destroy(fixture->compositor);
    mote_arena_release(&fixture->memory);
    mote_drawing_destroy(fixture->drawing);
    sprite_fixture_close(&fixture->base);
    run_close(&fixture->run);
}

void scene_fixture_seek(scene_fixture *fixture, double time) {
    mote_error error;
    require_ok(mote_sim_seek(fixture->run.sim, time, &error), error);
    long allocations = fixture->run.recorder.allocations;
    const draw_list *list = fixture->drawing->draw_list;
    int room = list->faces.room;
    fixture->frame = mote_drawing_update(fixture->drawing, fixture->run.sim, NULL, SIDE, &error);
    require_ok(fixture->frame, error);

    bool has_grown = list->faces.room > room;
    require(!has_grown || mote_compositor_reserve(fixture->compositor, list));

    mote_framebuffer_clear(&fixture->base.framebuffer);
    mote_mesh_pass_draw(fixture->opaque, &fixture->base.framebuffer);
    mote_composite(fixture->compositor, &fixture->base.framebuffer, &fixture->drawing->lens.eye,
                   queue_of(list, false));
    require(has_grown || fixture->run.recorder.allocations == allocations);
}

float scene_fixture_light(const scene_fixture *fixture, int right, int up, int channel) {
    const hdr_framebuffer *framebuffer = &fixture->base.framebuffer;
    int x = SIDE / 2 + right;
    int y = SIDE / 2 - 1 - up;
    return channel == 3 ? plane_row(framebuffer, framebuffer->coverage, y)[x]
                        : framebuffer_row(&framebuffer->levels[0],
                                          y)[x + channel * framebuffer->levels[0].stride];
}

moments measure_scene(const char *text, const char *path) {
    scene_fixture fixture;
    scene_fixture_open(&fixture, text, path);
    moments found = sprite_fixture_measure(&fixture.base);
    scene_fixture_close(&fixture);
    return found;
}
