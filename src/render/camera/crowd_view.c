// The automatic camera, sprite size and exposure of a scene with a crowd.
#include "render/camera/crowd_view.h"

#include "sim/sim.h"
#include "solvers/crowd/operator/operator.h"

#define MARGIN 1.04f

static const crowd_setup *setup_of(const mote_effect *effect, int system) {
    const solver_instance *crowd = crowd_of(&effect->systems[system]);
    return crowd ? crowd->setup : NULL;
}

// An agent with no radius is drawn a third as wide as its share of the ground.
float mote_agent_diameter(const mote_effect *effect, int system) {
    const crowd_setup *setup = setup_of(effect, system);
    if (!setup)
        return 0;

    float radius = setup->desc.groups[0].radius;
    return radius > 0 ? 2 * radius : 0.33f / sqrtf(MIN(setup->desc.max_density, 100));
}

static void look_down(const camera_style *style, mote_vec2 size, sim_pose map, float aspect,
                      mote_camera *camera) {
    float height = MARGIN * MAX(size.y, size.x / aspect);
    if (!style->has_target && style->followed < 0)
        camera->target = pose_apply(map, mote_vec3_make(size.x / 2, size.y / 2, 0));
    if (style->height == 0)
        camera->height = height;

    // Seen from -z, x runs to the right while y runs down.
    bool has_fov = style->fov > 0;
    float distance = has_fov ? height / (2 * mote_tan(mote_radians(camera->fov) / 2)) : 10 * height;
    camera->position = mote_vec3_add(
        camera->target, mote_quat_rotate(map.rotation, mote_vec3_make(0, 0, -distance)));
    camera->up.y = -camera->up.y;
    camera->up = mote_quat_rotate(map.rotation, camera->up);
    camera->projection = has_fov ? MOTE_PROJECTION_PERSPECTIVE : MOTE_PROJECTION_ORTHOGRAPHIC;
}

int mote_find_crowd(const mote_effect *effect, int start) {
    for (int i = start; i < effect->info.system_count; i++)
        if (setup_of(effect, i))
            return i;
    return -1;
}

void mote_frame_crowd(const mote_sim *sim, int system, float aspect, mote_camera *camera) {
    const mote_effect *effect = sim->effect;
    mote_vec2 size = {0};
    for (int i = system; i >= 0; i = mote_find_crowd(effect, i + 1)) {
        const mote_crowd_desc *desc = &setup_of(effect, i)->desc;
        mote_vec2 cells = {(float)desc->map.width, (float)desc->map.height};
        if (effect->systems[i].is_local == effect->systems[system].is_local)
            size = mote_vec2_max(size, mote_vec2_scale(cells, desc->cell));
    }

    sim_pose map = system_pose(sim, &effect->systems[system]);
    look_down(&effect->style.camera, size, map, aspect, camera);
}

// A packed crowd is equally bright whatever part of the ground its discs cover.
float mote_crowd_exposure(const mote_effect *effect, int system) {
    const point_styles *styles = &effect->systems[system].styles;
    float size = styles->count > 0 && styles->items[0].has_size
                     ? styles->items[0].size
                     : mote_agent_diameter(effect, system);
    float covered = MOTE_PI / 4 * size * size * setup_of(effect, system)->desc.max_density;
    return mote_clamp(0.9f / covered, 1, 30);
}

view mote_view_of_map(view eye, const mote_sim *sim, int system) {
    if (!is_carried(sim, &sim->effect->systems[system]))
        return eye;

    sim_pose pose = system_pose(sim, &sim->effect->systems[system]);
    mote_quat back = mote_quat_inverse(pose.rotation);
    eye.position = mote_quat_rotate(back, mote_vec3_sub(eye.position, pose.position));
    eye.right = mote_quat_rotate(back, eye.right);
    eye.up = mote_quat_rotate(back, eye.up);
    eye.forward = mote_quat_rotate(back, eye.forward);
    return eye;
}
