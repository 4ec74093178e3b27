// A scene, its geometry and the linear light of its cards and solids, for tests of looks.
#include "sitting.h"

#include "base/context.h"

void sitting_open(sitting *room, const char *text, const char *path) {
    mote_sim_desc sim = mote_sim_defaults();
    sim.interpolate = true;
    run_open(&room->run, text, &(run_setup){.path = path, .sim = &sim});
    stage_open(&room->set, SIDE, SIDE, 1, MOTE_SIMD_BEST);

    mote_error error;
    mote_drawing_desc desc = mote_drawing_defaults();
    desc.aspect = 1;
    desc.seconds = 1;
    room->drawing = mote_drawing_create(room->run.sim, &desc, &error);
    require_ok(room->drawing, error);

    hdr_framebuffer *canvas = &room->set.canvas;
    room->memory = (arena){.context = room->run.recorder.context};
    room->blender = mote_compositor_create(&room->memory, &room->drawing->frame,
                                           room->drawing->cards->capacity);
    room->opaque = mote_figures_create(&room->memory, room->drawing);
    require(room->blender && room->opaque && mote_framebuffer_add_planes(canvas, true));
    require(mote_reserve_scratch(canvas->context, mote_compositor_scratch_size(canvas)));
    require(mote_reserve_scratch(canvas->context, mote_figures_scratch_size(room->opaque, canvas)));
    sitting_seek(room, 0);
}

void sitting_close(sitting *room) {
    mote_figures_destroy(room->opaque);
    mote_compositor_destroy(room->blender);
    mote_arena_release(&room->memory);
    mote_drawing_destroy(room->drawing);
    stage_close(&room->set);
    run_close(&room->run);
}

void sitting_seek(sitting *room, double time) {
    mote_error error;
    require_ok(mote_sim_seek(room->run.sim, time, &error), error);
    long allocations = room->run.recorder.allocations;
    room->frame = mote_drawing_update(room->drawing, room->run.sim, NULL, SIDE, &error);
    require_ok(room->frame, error);

    mote_framebuffer_clear(&room->set.canvas);
    mote_draw_figures(room->opaque, &room->set.canvas);
    mote_composite(room->blender, &room->set.canvas, &room->drawing->through.eye,
                   room->frame->cards, room->frame->card_count);
    assert_int_equal(room->run.recorder.allocations, allocations);
}

float sitting_light(const sitting *room, int right, int up, int channel) {
    const hdr_framebuffer *canvas = &room->set.canvas;
    int x = SIDE / 2 + right;
    int y = SIDE / 2 - 1 - up;
    return channel == 3
               ? plane_row(canvas, canvas->cover, y)[x]
               : framebuffer_row(&canvas->levels[0], y)[x + channel * canvas->levels[0].stride];
}

moments measure_scene(const char *text, const char *path) {
    sitting room;
    sitting_open(&room, text, path);
    moments found = stage_measure(&room.set);
    sitting_close(&room);
    return found;
}
