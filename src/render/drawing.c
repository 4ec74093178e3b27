// mote_drawing: chooses the render settings once, and builds the geometry of each frame.
#include "render/drawing.h"

#include "base/context.h"
#include "base/simd/float_mode.h"
#include "render/camera/rig.h"
#include "render/framebuffer_layout.h"
#include "render/geometry/textures.h"
#include "render/lighting/haze_fill.h"
#include "render/software/solid_raster.h"
#include "sim/sim.h"

#include <limits.h>

static bool check_desc(const mote_drawing_desc *desc, mote_error *error) {
    if (!(desc->aspect >= 1.0f / FRAMEBUFFER_MAX_SIZE && desc->aspect <= FRAMEBUFFER_MAX_SIZE))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "aspect must be from 1/%d to %d, not %g",
                    FRAMEBUFFER_MAX_SIZE, FRAMEBUFFER_MAX_SIZE, desc->aspect);
    if (!isfinite(desc->seconds) || desc->seconds < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "seconds must be finite and not negative, not %g",
                    desc->seconds);
    return true;
}

// Any sim of the effect may be drawn, so the room only ever grows.
static bool make_room(mote_drawing *drawing, const mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        drawing->is_short |= sim->systems[i].capacity > drawing->capacities[i];
        drawing->capacities[i] = MAX(drawing->capacities[i], sim->systems[i].capacity);
    }
    if (!drawing->is_short)
        return true;

    drawing->resizes++;
    drawing->is_short = !mote_draw_list_reserve(drawing->draw_list, drawing->capacities) ||
                        !mote_solids_reserve(drawing->opaque, drawing->capacities) ||
                        (drawing->raster && !mote_solid_raster_reserve(drawing->raster));
    return !drawing->is_short;
}

static void copy_tone(mote_drawing *drawing) {
    const tone_settings *tone = &drawing->settings.tone;
    drawing->frame.exposure = tone->exposure;
    drawing->frame.bloom = tone->bloom;
    drawing->frame.background =
        mote_vec4_from_vec3(vec3_of(tone->background), tone->is_transparent ? 0 : 1);
}

void mote_restyle_drawing(mote_drawing *drawing, const mote_sim *sim) {
    mote_update_render_settings(&drawing->settings, sim, shown_time(sim));
    mote_restyle_solids(drawing->opaque, sim);
    mote_restyle_dots(drawing->draw_list);
    copy_tone(drawing);
}

// Only mote's own renderers can make a liquid's surface, so a host gets discs that overlap.
static void find_liquid(mote_drawing *drawing, bool is_for_host) {
    for (int i = 0; i < drawing->settings.layers.count; i++) {
        render_layer *layer = &drawing->settings.layers.items[i];
        drawing->has_liquid |= is_liquid(layer) && !is_for_host;
        if (is_liquid(layer) && is_for_host)
            mote_liquid_to_sprites(layer);
    }
}

// The haze takes each sprite by the area of its texture.
static bool prepare_haze(mote_drawing *drawing) {
    const draw_list *list = drawing->draw_list;
    haze_map *haze = &drawing->lights.haze;
    for (int i = 0; i < haze->sources.count; i++)
        for (int k = 0; k < list->batches.count; k++)
            if (list->batches.items[k].layer == haze->sources.items[i].layer &&
                (haze->sources.items[i].group == 0 ||
                 list->batches.items[k].texture != MOTE_NO_TEXTURE))
                haze->sources.items[i].area = list->batches.items[k].area;
    if (!solids_shade_smoke(&drawing->lights))
        return true;

    drawing->raster = mote_solid_raster_create(&drawing->memory, drawing);
    return drawing->raster &&
           mote_reserve_scratch(drawing->effect->context,
                                mote_solid_raster_scratch_size(drawing->raster, 0));
}

// The drawing has its settings.
static bool prepare(mote_drawing *drawing, const mote_sim *sim, bool keeps_dots, bool is_for_host,
                    mote_error *error) {
    const render_settings *settings = &drawing->settings;
    find_liquid(drawing, is_for_host);
    drawing->frame =
        (mote_geometry){.camera = mote_rig_camera(settings, sim, mote_find_anchor(sim), 0),
                        .texture_stride = sizeof(mote_texture),
                        .solid_stride = sizeof(mote_solid),
                        .skin_stride = sizeof(mote_skin),
                        .dots_stride = sizeof(mote_dots),
                        .card_stride = sizeof(mote_card),
                        .vertex_stride = sizeof(mote_vertex),
                        .instance_stride = sizeof(mote_instance)};
    point_style backdrop = {
        .shape = SHAPE_FROM_FILE, .image = settings->style.backdrop, .frames = {1, 1, 0, false}};
    if (backdrop.image.size[0] > 0 &&
        !mote_make_texture(&drawing->memory, &backdrop, &drawing->frame.backdrop))
        return FAIL_MEMORY(error);

    copy_tone(drawing);
    drawing->opaque = mote_solids_create(&drawing->memory, sim, settings, &drawing->frame);
    if (drawing->opaque &&
        mote_lighting_init(&drawing->lights, &drawing->memory, settings, drawing->opaque->is_lit))
        drawing->draw_list = mote_draw_list_create(&drawing->memory, sim->effect, settings,
                                                   drawing->opaque, keeps_dots, &drawing->frame);
    drawing->capacities = NEW_ARRAY(&drawing->memory, int, sim->effect->info.system_count);
    drawing->is_short = true;
    return (drawing->draw_list && drawing->capacities && prepare_haze(drawing) &&
            make_room(drawing, sim)) ||
           FAIL_MEMORY(error);
}

static const mote_drawing_desc default_desc = {
    .size = sizeof(mote_drawing_desc), .aspect = 16.0f / 9, .seconds = 5};

void mote_drawing_desc_init(mote_drawing_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

static mote_drawing *new_drawing(const mote_effect *effect) {
    arena memory = {.context = effect->context};
    mote_drawing *drawing = NEW(&memory, mote_drawing);
    if (drawing)
        *drawing = (mote_drawing){.memory = memory, .effect = effect};
    return drawing;
}

static mote_drawing *create(const mote_sim *sim, const mote_drawing_desc *desc, bool is_for_host,
                            mote_error *error) {
    mote_drawing_desc resolved = default_desc;
    if (!sim) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");
        return NULL;
    }
    if (!mote_read_desc(&resolved, desc, error) || !check_desc(&resolved, error))
        return NULL;

    mote_drawing *drawing = new_drawing(sim->effect);
    if (!drawing) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    float_mode saved_mode = float_mode_enter();
    bool ok =
        mote_choose_render_settings(&drawing->memory, sim, &resolved, &drawing->settings, error) &&
        prepare(drawing, sim, resolved.dots, is_for_host, error);
    float_mode_leave(saved_mode);

    if (!ok) {
        mote_drawing_destroy(drawing);
        return NULL;
    }
    return drawing;
}

mote_drawing *mote_drawing_create(const mote_sim *sim, const mote_drawing_desc *desc,
                                  mote_error *error) {
    return create(sim, desc, true, error);
}

mote_drawing *mote_create_own_drawing(const mote_sim *sim, const mote_drawing_desc *desc,
                                      mote_error *error) {
    return create(sim, desc, false, error);
}

mote_drawing *mote_copy_drawing_for_passes(const mote_drawing *model, const mote_sim *sim) {
    mote_drawing *drawing = new_drawing(model->effect);
    if (!drawing ||
        !mote_copy_render_settings(&drawing->memory, &model->settings, &drawing->settings) ||
        !prepare(drawing, sim, false, true, NULL)) {
        mote_drawing_destroy(drawing);
        return NULL;
    }

    drawing->is_sharp = drawing->draw_list->leaves_slots = drawing->draw_list->finds_spots = true;
    for (int i = 0; i < drawing->opaque->sources.count; i++)
        drawing->opaque->sources.items[i].has_alpha = false;
    return drawing;
}

void mote_drawing_destroy(mote_drawing *drawing) {
    if (!drawing)
        return;

    mote_draw_list_destroy(drawing->draw_list);
    mote_solid_raster_destroy(drawing->raster);
    mote_solids_destroy(drawing->opaque);
    mote_arena_release(&drawing->memory);
}

static bool check_update(const mote_drawing *drawing, const mote_sim *sim, int height,
                         mote_error *error) {
    if (!drawing || !sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the %s is NULL", drawing ? "sim" : "drawing");
    if (sim->effect != drawing->effect)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "this sim is of another effect");
    if (height < 1)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a picture cannot be %d pixels high", height);
    return true;
}

// A host's camera stands still while the shutter is open.
static void aim(mote_drawing *drawing, const mote_sim *sim, bool is_host_camera, int height) {
    mote_restyle_drawing(drawing, sim);
    trail_stroke stroke = drawing->stroke;
    float shutter = stroke.paint > 0    ? stroke.seconds
                    : drawing->is_sharp ? 0
                                        : drawing->settings.style.shutter;
    mote_camera *camera = &drawing->frame.camera;
    mote_camera earlier = *camera;
    mote_camera own =
        drawing->settings.style.camera.followed >= 0 ? *camera : drawing->settings.camera;
    if (!is_host_camera) {
        anchor from = mote_find_anchor(sim);
        own = *camera = mote_rig_camera(&drawing->settings, sim, from, 0);
        earlier = mote_rig_camera(&drawing->settings, sim, from, shutter);
    }

    view eye = view_of(camera);
    drawing->lens =
        (frame_camera){eye, view_of(&earlier), shutter, eye.zoom * (float)height, stroke.paint};
    drawing->frame.light = mote_aim_lighting(&drawing->lights, &drawing->settings, camera, &own);
}

bool mote_aim_drawing(mote_drawing *drawing, const mote_sim *sim, const mote_camera *camera,
                      int height, mote_error *error) {
    if (!check_update(drawing, sim, height, error) ||
        (camera && !mote_read_camera(&drawing->frame.camera, camera, error)))
        return false;

    if (!make_room(drawing, sim))
        return FAIL_MEMORY(error);

    float_mode saved_mode = float_mode_enter();
    aim(drawing, sim, camera != NULL, height);
    float_mode_leave(saved_mode);
    return true;
}

// An image loses its backing for good once the host lowers its alpha. Returns whether it has one.
static bool keeps_backing(mote_drawing *drawing, const solid_source *from, const mote_sim *sim) {
    render_layer *layer = drawing->settings.layers.items;
    while (layer->grid != from->layer.grid)
        layer++;
    layer->has_backing = layer->has_backing && !has_low_alpha(&sim->systems[layer->system]);
    return layer->has_backing;
}

// Returns whether their faces had room, in a list that is sorted if it must be.
static bool update_solids(mote_drawing *drawing, const mote_sim *sim) {
    const mote_geometry *frame = &drawing->frame;
    face_list *faces = &drawing->draw_list->faces;
    bool needs_order = false;
    faces->count = 0;
    for (int i = 0; i < frame->solid_count; i++) {
        mote_update_solid(drawing->opaque, i, sim, &drawing->lens.eye, frame->camera.target);
        mote_split_off_faces(faces, drawing->opaque, i, sim, &drawing->lens, &drawing->lights);

        const solid_source *from = &drawing->opaque->sources.items[i];
        if (backs_colors(from) && !keeps_backing(drawing, from, sim)) {
            drawing->opaque->all.items[i].instance_count = 0;
            needs_order = true;
        }
    }
    return faces->count <= faces->room && (drawing->draw_list->is_sorted || !needs_order);
}

// Room for every triangle of every mesh could be vast, and most are never translucent.
static bool make_room_for_faces(mote_drawing *drawing, const mote_sim *sim) {
    face_list *faces = &drawing->draw_list->faces;
    int room = faces->room;
    drawing->is_short = true;
    if (!mote_draw_list_begin_sorting(&drawing->memory, drawing->draw_list, &drawing->settings))
        return false;

    faces->room = (int)MIN(MAX(2 * faces->count, room), INT_MAX);
    if (make_room(drawing, sim))
        return true;

    faces->room = room;
    return false;
}

static void update_haze(mote_drawing *drawing, const mote_sim *sim) {
    const lighting *lights = &drawing->lights;
    draw_list *list = drawing->draw_list;
    planar_image maps = {HAZE_SHADOW_SIDE,
                         MAX_SHADOWS * HAZE_SHADOW_SIDE,
                         {lights->haze.table + HAZE_SHADOWS},
                         .stride = HAZE_SHADOW_STRIDE};
    if (drawing->raster)
        mote_rasterise_shadows(drawing->raster, 0, &maps);
    mote_aim_grid_layers(&list->grids, sim, &drawing->lens, lights, list->textures.items);
    mote_fill_haze(lights, &list->grids, sim);
}

bool mote_update_drawn_solids(mote_drawing *drawing, const mote_sim *sim) {
    sync_particles(sim);
    bool ok = make_room(drawing, sim) && mote_reshape_colliders(drawing->opaque, sim) &&
              (update_solids(drawing, sim) ||
               (make_room_for_faces(drawing, sim) && update_solids(drawing, sim)));
    if (ok && drawing->lights.haze.table)
        update_haze(drawing, sim);
    return ok;
}

const mote_geometry *mote_drawing_update(mote_drawing *drawing, const mote_sim *sim,
                                         const mote_camera *camera, int height, mote_error *error) {
    if (!mote_aim_drawing(drawing, sim, camera, height, error))
        return NULL;

    float_mode saved_mode = float_mode_enter();
    bool ok = drawing->stroke.paint > 0 || mote_update_drawn_solids(drawing, sim);
    if (ok)
        mote_draw_list_build(drawing->draw_list, sim, &drawing->lens, &drawing->lights,
                             &drawing->frame);
    float_mode_leave(saved_mode);
    return ok || FAIL_MEMORY(error) ? &drawing->frame : NULL;
}
